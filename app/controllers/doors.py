"""Opens and shuts the doors and drawers on screen, frame by frame."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.controllers.controller import Controller
from app.controllers.frame_clock import FrameClock
from app.state.backend import Building, Drawable
from app.state.camera import Ray
from app.state.doors import Ajar, identity_of, jointed_parts
from engine.geometry.mesh import Node, Part
from engine.home import scenes_of

MOST_OPEN = 12  # pieces and room doors, as each costs actors; the one that was opened first gives way


class Doors(QObject):
    moved = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._open: list[Ajar] = []  # also in a home's rooms that are not on screen
        self._clock = FrameClock(self._advance, self)
        controller.begun.connect(self._forget)
        controller.document.watch(lambda state: state.shown, self._mesh_again)

    @property
    def idle(self) -> bool:
        return not (self._clock.isActive() or self._controller.engine.busy("insides"))

    def stop(self) -> None:
        self._clock.stop()

    def toggle(self, node: Node, ray: Ray | None = None) -> None:
        """Of a node on screen: the door or drawer that the ray meets, or else all that it has."""
        if not (shown := self._controller.state.shown):
            return
        identity = identity_of(shown.subject, node)

        def move(parts: tuple[Part, ...]) -> None:
            ajar = self._find(identity) or Ajar.untouched(identity, node, parts)
            others = [other for other in self._open if other is not ajar]
            self._open = [*others, ajar.toggled(node, ray)][-MOST_OPEN:]
            self._clock.ask()

        self._mesh(shown, node, move, key=object())

    def toggle_selected(self) -> None:
        state = self._controller.state
        for node in state.drawable.nodes if state.drawable else ():
            if state.drawable and node.name in state.drawable.opening & state.selected_names:
                self.toggle(node)

    def posed(self, nodes: Iterable[Node]) -> tuple[tuple[Node, ...], dict[str, str]]:
        """The nodes on screen with their doors as they stand; and `moving`, for the stage."""
        nodes, shown = tuple(nodes), self._controller.state.shown
        moving: dict[str, str] = {}
        changed: dict[str, tuple[Node, ...]] = {}
        for node, ajar in self._among(nodes):
            assert shown
            changed[node.name] = ajar.nodes(node)
            moving |= {part.name: node.name for part in changed[node.name]}
            for rider in ajar.riders(node, scenes_of(shown.subject)[node.room], nodes):
                changed[rider.name], moving[rider.name] = (rider,), rider.name
        return tuple(each for node in nodes for each in changed.get(node.name, (node,))), moving

    def shut(self, nodes: Iterable[Node]) -> list[Node]:
        """Those of the nodes that are open, as they would be if shut."""
        return [replace(node, parts=ajar.parts) for node, ajar in self._among(nodes)]

    def _among(self, nodes: Iterable[Node]) -> list[tuple[Node, Ajar]]:
        if not (self._open and (shown := self._controller.state.shown)):
            return []
        opening = (node for node in nodes if node.name in shown.opening)
        return [(node, ajar) for node in opening if (ajar := self._find(identity_of(shown.subject, node)))]

    def _find(self, identity: object) -> Ajar | None:
        return next((ajar for ajar in self._open if ajar.identity == identity), None)

    def _mesh(
        self, shown: Drawable | Building, node: Node, then: Callable[[tuple[Part, ...]], None], key: object
    ) -> None:
        backend = self._controller.backend
        self._controller.engine.submit(
            "insides", lambda _: jointed_parts(shown.subject, node, backend.designer.catalogue), then, key=key
        )

    def _mesh_again(self, shown: Drawable | Building | None) -> None:
        """What is open may have another style or colour now."""

        def repaint(identity: object, parts: tuple[Part, ...]) -> None:
            if (old := self._find(identity)) and old.parts != parts:
                self._open = [replace(old, parts=parts) if ajar is old else ajar for ajar in self._open]
                self.moved.emit()

        for node, ajar in self._among(shown.nodes) if shown else ():
            assert shown
            self._mesh(shown, node, partial(repaint, ajar.identity), key=node.name)

    def _forget(self) -> None:
        if self._open:
            self._open = []
            self.moved.emit()

    def _advance(self, seconds: float) -> None:
        self._open = [ajar for each in self._open if not (ajar := each.advanced(seconds)).is_usual]
        if any(ajar.progress < 1 for ajar in self._open):
            self._clock.ask()
        self.moved.emit()
