"""Commands on the selected piece, door or window."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from app.controllers.controller import Controller, guarded
from app.controllers.designing import set_room
from app.state.messages import title_of
from app.state.tasks import Swap
from engine.catalogue.entry import Entry
from engine.editing import openings, pieces
from engine.room import Opening, Point2
from engine.scene import Scene

if TYPE_CHECKING:
    from engine.placement.furnish import Alternative


def _commit(controller: Controller, text: str, scene: Scene, gesture: str | None = None) -> None:
    if scene != controller.draft.scene:
        controller.commit(text, controller.draft.with_scene(scene), gesture)


def select(controller: Controller, selection: str | Opening | None) -> None:
    controller.end_gesture()
    controller.document.update(selection=selection)


class Drag:
    """Moves the selected piece from where it was grabbed, so that nothing sticks to it on the way."""

    def __init__(self, controller: Controller, grip: Point2) -> None:
        self._controller, self._grip = controller, grip
        self._scene = self._latest = controller.draft.scene
        self._piece = controller.state.selected_piece

    def to(self, point: Point2, *, snap: bool = True) -> None:
        """Raises InputError for a fixed piece."""
        controller, piece = self._controller, self._piece
        if not piece or not self._scene or controller.draft.scene != self._latest:
            return  # another design arrived under the pointer
        x, y = (piece.position[axis] + point[axis] - self._grip[axis] for axis in (0, 1))
        scene = pieces.moved(self._scene, piece, (x, y), controller.state.info.entries, snap=snap)
        _commit(controller, f"Move {title_of(piece).lower()}", scene, "move")
        self._latest = controller.draft.scene


@guarded
def nudge(controller: Controller, step: Point2) -> None:
    Drag(controller, (0.0, 0.0)).to(step, snap=False)


@guarded
def rotate(controller: Controller, degrees: float) -> None:
    if (piece := controller.state.selected_piece) and (scene := controller.draft.scene):
        turned = pieces.turned(scene, piece, degrees, controller.state.info.entries)
        _commit(controller, f"Rotate {title_of(piece).lower()}", turned)


def delete(controller: Controller) -> None:
    if isinstance(opening := controller.state.selection, Opening):
        room = openings.opening_removed(controller.draft.shown_room, opening)
        set_room(controller, room, f"Delete the {opening.kind}")
    elif (piece := controller.state.selected_piece) and (scene := controller.draft.scene):
        _commit(controller, f"Delete {title_of(piece).lower()}", pieces.deleted(scene, piece))


@guarded
def duplicate(controller: Controller) -> None:
    if (piece := controller.state.selected_piece) and (scene := controller.draft.scene):
        _insert(controller, "Duplicate", pieces.duplicated(scene, piece, controller.state.info.entries))


@guarded
def add(controller: Controller, entry: Entry) -> None:
    if scene := controller.draft.scene:
        _insert(controller, "Add", pieces.added(scene, entry, controller.state.info.entries))


def _insert(controller: Controller, verb: str, scene: Scene) -> None:
    _commit(controller, f"{verb} {title_of(scene.pieces[-1]).lower()}", scene)
    select(controller, scene.pieces[-1].name)


def toggle_lock(controller: Controller, name: object) -> None:
    if (piece := pieces.find(controller.draft.scene, name)) and (scene := controller.draft.scene):
        verb = "Free" if piece.fixed else "Unlock" if piece.locked else "Lock"
        _commit(controller, f"{verb} {title_of(piece).lower()}", pieces.locked(scene, piece, not piece.stays))


@guarded
def swap(controller: Controller, alternative: Alternative) -> None:
    if (piece := controller.state.selected_piece) and (scene := controller.draft.scene):
        pieces.check_movable(scene, piece)
        draft = replace(controller.draft, tasks=(*controller.draft.tasks, Swap(piece.name, alternative)))
        controller.commit(f"Swap {title_of(piece).lower()}", draft)
