"""The room that a launch begins with, kept from the last launch: torch takes a second longer than VTK."""

from collections.abc import Callable
from contextlib import suppress

from app.controllers.controller import Controller
from app.render.views import best_azimuth
from app.state.backend import Drawable
from app.state.draft import Cancelled
from app.state.settings import cache_folder
from engine.design import Design
from engine.errors import RoomsmithError


class FirstRoom:
    """The same request gives the same room, so the engine's answer then changes nothing on screen."""

    def __init__(self, controller: Controller) -> None:
        self._controller, self._asked = controller, controller.draft
        self._path = cache_folder() / "first-room.json"
        self._known: Design | None = None
        controller.document.watch(lambda state: state.draft.design, self._remember)

    def show(self, then: Callable[[bool], object]) -> None:
        """`then` hears whether there is a room to see."""
        controller = self._controller

        def arrive(drawable: Drawable | None) -> None:
            if drawable and controller.draft is self._asked:
                self._known = drawable.design
                controller.document.update(drawable=drawable)
            then(bool(self._known))

        controller.engine.submit("viewport", self._read, arrive, key=self, failed=lambda _: then(False))

    def _read(self, _: Cancelled) -> Drawable | None:
        if not self._path.is_file():
            return None
        from engine.building.assembly import assemble
        from engine.catalogue.catalogue import Catalogue
        from engine.scene_file import read_scene

        scene, catalogue, room = read_scene(self._path), Catalogue(), self._asked.request.room
        is_asked_for = (scene.room.type, scene.room.outline) == (room.type, room.outline)
        if not (is_asked_for and all(catalogue.entry(piece.model) for piece in scene.pieces)):
            return None
        design, nodes = Design(scene, None, None, None, ()), assemble(scene, catalogue, ceiling=True)
        return Drawable(design, best_azimuth(scene), nodes, (), "", None, None)

    def _remember(self, design: Design | None) -> None:
        draft, known = self._controller.draft, self._known
        is_first = draft.as_generated and draft.request == self._asked.request and not draft.problem
        if not (design and is_first) or (known and known.scene == design.scene):
            return
        self._known = design

        def write(_: Cancelled) -> None:
            from engine.scene_file import write_scene

            with suppress(OSError, RoomsmithError):  # the next launch is only slower
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_scene(self._path, design.scene)

        self._controller.disk.submit("write", write, key=self)
