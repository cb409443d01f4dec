"""Commands on the selected piece, door or window."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isfinite

from app.controllers.controller import Controller, guarded
from app.controllers.designing import set_room
from app.state.messages import title_of
from engine.editing import measures, openings, pieces
from engine.errors import InputError
from engine.room import Opening, Point2, Point3
from engine.scene import Piece, Scene


def _commit(controller: Controller, text: str, scene: Scene, gesture: str | None = None) -> None:
    if scene != controller.draft.scene:
        controller.commit(text, controller.draft.with_scene(scene), gesture)


def select(controller: Controller, selection: str | Opening | None) -> None:
    controller.end_gesture()
    controller.document.update(selection=selection, group=frozenset())


def select_several(controller: Controller, names: Sequence[str]) -> None:
    """The last becomes `State.selection`."""
    controller.end_gesture()
    controller.document.update(selection=names[-1] if names else None, group=frozenset(names))


def toggle_selected(controller: Controller, name: str) -> None:
    names = sorted(controller.state.selected_names)
    select_several(controller, [each for each in names if each != name] if name in names else [*names, name])


def _titled(verb: str, chosen: Sequence[Piece]) -> str:
    return f"{verb} {title_of(chosen[0]).lower() if len(chosen) == 1 else f'{len(chosen)} pieces'}"


def _edit(controller: Controller, verb: str, edit: Callable[[Scene, Piece, pieces.Entries], Scene]) -> None:
    if (piece := controller.state.selected_piece) and (scene := controller.draft.scene):
        _commit(controller, _titled(verb, [piece]), edit(scene, piece, controller.state.info.entries))


@guarded
def set_size(controller: Controller, size: Point3) -> None:
    """Width, depth and height in metres."""
    _edit(controller, "Resize", lambda scene, piece, entries: measures.resized(scene, piece, size, entries))


@guarded
def set_position(controller: Controller, point: Point2) -> None:
    """Of its centre, in the room's coordinates."""
    _edit(controller, "Move", lambda scene, piece, entries: measures.positioned(scene, piece, point, entries))


@guarded
def set_yaw(controller: Controller, degrees: float) -> None:
    if not isfinite(degrees):
        raise InputError("A turn is a number of degrees.")
    _edit(
        controller, "Rotate", lambda s, piece, entries: pieces.turned(s, piece, degrees - piece.yaw, entries)
    )


@guarded
def set_elevation(controller: Controller, bottom: float) -> None:
    """Metres from the floor to its underside."""
    _edit(controller, "Hang", lambda scene, piece, entries: measures.raised(scene, piece, bottom, entries))


@guarded
def rename(controller: Controller, name: str) -> None:
    draft, piece = controller.draft, controller.state.selected_piece
    if not piece or not draft.scene or (scene := pieces.renamed(draft.scene, piece, name)) == draft.scene:
        return
    (new,) = (b.name for a, b in zip(draft.scene.pieces, scene.pieces, strict=True) if a != b)
    names = {piece.name: new}
    draft = replace(
        draft,
        edited=frozenset(names.get(each, each) for each in draft.edited),
    )
    controller.commit(_titled("Rename", [piece]), draft.with_scene(scene))
    select(controller, new)


def set_owned(controller: Controller, own: bool) -> None:
    """Of all the selected pieces."""
    if (chosen := controller.state.selected_pieces) and (scene := controller.draft.scene):
        scene = pieces.owned(scene, controller.state.selected_names, own)
        _commit(controller, _titled("Mark" if own else "Unmark", chosen) + " as mine", scene)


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
        pieces.check_movable(self._scene, piece)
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


def _insert(controller: Controller, verb: str, scene: Scene) -> None:
    _commit(controller, f"{verb} {title_of(scene.pieces[-1]).lower()}", scene)
    select(controller, scene.pieces[-1].name)


def toggle_lock(controller: Controller, name: object) -> None:
    if (piece := pieces.find(controller.draft.scene, name)) and (scene := controller.draft.scene):
        verb = "Free" if piece.fixed else "Unlock" if piece.locked else "Lock"
        _commit(controller, f"{verb} {title_of(piece).lower()}", pieces.locked(scene, piece, not piece.stays))
