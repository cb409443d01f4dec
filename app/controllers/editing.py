"""Commands on the selected pieces, door or window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import dist, isfinite

from app.controllers.controller import Controller, guarded
from app.controllers.designing import set_room
from app.state.messages import title_of
from engine.editing import groups, measures, openings, pieces
from engine.editing.clearances import Clearance
from engine.errors import InputError
from engine.geometry.spans import clamp
from engine.room import TOUCH, Opening, Point2, Point3
from engine.scene import Piece, Prop, Scene


def commit(controller: Controller, text: str, scene: Scene, gesture: str | None = None) -> None:
    """An edit by hand as one undo step, if it changes anything."""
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


def titled(verb: str, chosen: Sequence[Piece]) -> str:
    return f"{verb} {title_of(chosen[0]).lower() if len(chosen) == 1 else f'{len(chosen)} pieces'}"


def _edit(controller: Controller, verb: str, edit: Callable[[Scene, Piece, pieces.Entries], Scene]) -> None:
    if (piece := controller.state.selected_piece) and (scene := controller.draft.scene):
        commit(controller, titled(verb, [piece]), edit(scene, piece, controller.state.info.entries))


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
    if piece := controller.state.selected_piece:
        rotate(controller, degrees - piece.yaw)


@guarded
def set_elevation(controller: Controller, bottom: float) -> None:
    """Metres from the floor to its underside."""
    _edit(controller, "Hang", lambda scene, piece, entries: measures.raised(scene, piece, bottom, entries))


@guarded
def rename(controller: Controller, name: str) -> None:
    draft, piece = controller.draft, controller.state.selected_piece
    if not piece or not draft.scene or (scene := pieces.renamed(draft.scene, piece, name)) == draft.scene:
        return
    new = pieces.checked_name(name)
    draft = replace(draft, edited=frozenset(new if each == piece.name else each for each in draft.edited))
    controller.commit(titled("Rename", [piece]), draft.with_scene(scene))
    select(controller, new)


def set_owned(controller: Controller, own: bool) -> None:
    """Of all the selected pieces."""
    if (chosen := controller.state.selected_pieces) and (scene := controller.draft.scene):
        scene = pieces.owned(scene, controller.state.selected_names, own)
        commit(controller, titled("Mark" if own else "Unmark", chosen) + " as mine", scene)


@guarded
def nudge(controller: Controller, step: Point2) -> None:
    """Successive nudges share an undo step."""
    if (chosen := controller.state.selected_pieces) and (scene := controller.draft.scene):
        scene = groups.moved_by(scene, chosen, step, controller.state.info.entries, snap=False)
        commit(controller, titled("Move", chosen), scene, "move")


@guarded
def lift(controller: Controller, step: float) -> None:
    """Up the wall, or down it, as far as the ceiling and the floor allow."""
    if (chosen := controller.state.selected_pieces) and (scene := controller.draft.scene):
        step = clamp(step, -min(p.bottom for p in chosen), scene.room.height - max(p.top for p in chosen))
        for piece in groups.bearers(scene, chosen):
            scene = measures.raised(scene, piece, piece.bottom + step, controller.state.info.entries)
        commit(controller, titled("Move", chosen), scene, "move")


@guarded
def set_gap(controller: Controller, gap: Clearance, length: float) -> None:
    """Move the selection until that gap is so long."""
    if length < 0:
        raise InputError("A gap cannot be below zero.")
    if (chosen := controller.state.selected_pieces) and (scene := controller.draft.scene):
        shift, entries = gap.shift_for(length), controller.state.info.entries
        moved = groups.moved_by(scene, chosen, shift, entries, snap=False)
        first = groups.bearers(scene, chosen)[0]
        wanted = first.position[0] + shift[0], first.position[1] + shift[1]
        if dist((pieces.find(moved, first.name) or first).position[:2], wanted) > TOUCH:
            raise InputError("There is no room for such a gap. For another unit, write it: 60 cm.")
        commit(controller, titled("Move", chosen), moved)


@guarded
def rotate(controller: Controller, degrees: float) -> None:
    if (chosen := controller.state.selected_pieces) and (scene := controller.draft.scene):
        turned = groups.turned_by(scene, chosen, degrees, controller.state.info.entries)
        commit(controller, titled("Rotate", chosen), turned)


@guarded
def delete(controller: Controller) -> None:
    if isinstance(opening := controller.state.selection, Opening):
        room = openings.opening_removed(controller.draft.shown_room, opening)
        set_room(controller, room, f"Delete the {opening.kind}")
    elif (chosen := controller.state.selected_pieces) and (scene := controller.draft.scene):
        commit(controller, titled("Delete", chosen), pieces.deleted(scene, *chosen))


@guarded
def duplicate(controller: Controller) -> None:
    if (chosen := controller.state.selected_pieces) and (before := controller.draft.scene):
        scene, copies = before, []
        for piece in chosen:
            scene, copy = pieces.duplicated(scene, piece, controller.state.info.entries)
            copies.append(copy)
        commit(controller, titled("Duplicate", chosen), scene)
        select_several(controller, copies)


def toggle_lock(controller: Controller, name: object) -> None:
    """With the rest of the selection, if it is part of that. A fixed piece is freed only by itself."""
    state, scene = controller.state, controller.draft.scene
    if not scene or not (piece := pieces.find(scene, name)):
        return
    loose = [each for each in state.selected_pieces if not (each.fixed or isinstance(each, Prop))]
    chosen = loose if loose and name in state.selected_names else [piece]
    lock = not all(each.stays for each in chosen)
    for each in chosen:
        scene = pieces.locked(scene, each, lock)
    commit(controller, titled("Lock" if lock else "Free" if chosen[0].fixed else "Unlock", chosen), scene)
