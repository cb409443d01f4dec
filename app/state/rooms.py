"""What becomes of a draft when its room is edited. All that the user placed, locked or kept stays."""

from dataclasses import replace

from app.state.draft import Draft, Task, changed
from app.state.memory import without_volume
from app.state.tasks import Redraw, Refurnish, Reopen, Sample
from engine.editing.following import followed, sketched_for
from engine.editing.shifting import shift_between, shifted_recipe, shifted_room, shifted_scene
from engine.room import Point2, Room
from engine.rules.faults import find_faults


def may_be_redrawn(draft: Draft) -> bool:
    """Whether it holds no work of the user's, even when the engine has caught up."""
    return draft.as_generated and all(isinstance(o, Sample | Refurnish | Redraw) for o in draft.tasks)


def room_to_open(draft: Draft) -> Room:
    """The room that a new door or window joins. In a design that stays, so do the designer's own."""
    return draft.request.room if may_be_redrawn(draft) else draft.shown_room


def resampled(draft: Draft) -> Draft:
    """A new design around all that the user placed."""
    pending = bool(draft.tasks) and isinstance(draft.tasks[-1], Sample)
    return replace(draft, tasks=draft.tasks if pending else (*draft.tasks, Sample(True)), point=None)


def in_room(draft: Draft, room: Room) -> Draft:
    """The design and the pins follow the room. One that is as generated is drawn again if it must be."""
    before = draft.request.room
    if room == before:
        return draft
    if shift := shift_between(before, room):
        return in_room(_shifted(draft, shift), replace(room, outline=shifted_room(before, shift).outline))
    pins = tuple(
        _followed(pin, before, room) if pin and _shell(pin.request.room) == _shell(before) else pin
        for pin in draft.pins
    )
    moved = _followed(draft.as_furnished(), before, room)
    freed = room.openings is None and before.openings is not None
    if not moved.scene or (
        may_be_redrawn(draft)
        and (room.outline != before.outline or freed or draft.problem or find_faults(moved.scene))
    ):
        request = replace(draft.request, room=room, like=moved.request.like)
        return resampled(replace(moved, request=request, tasks=draft.tasks, pins=pins))
    return replace(moved, problem=None, pins=pins)


def _shell(room: Room) -> object:
    return room.outline, room.height


def _shifted(draft: Draft, shift: Point2) -> Draft:
    """The whole room has been moved, so its design and pins stay as they are within it."""
    like, design = draft.request.like, draft.design
    room = shifted_room(draft.request.room, shift)
    request = replace(draft.as_furnished().request, room=room, like=like and shifted_recipe(like, shift))
    draft = replace(draft, request=request, pins=tuple(pin and _shifted(pin, shift) for pin in draft.pins))
    if not design:
        return draft
    return _drawn_again(replace(draft, design=replace(design, scene=shifted_scene(design.scene, shift))))


def _followed(draft: Draft, before: Room, room: Room) -> Draft:
    like = draft.request.like and sketched_for(draft.request.like, before, room)
    request = replace(draft.request, room=replace(room, type=draft.request.room.type), like=like)
    if not (design := draft.design):
        return replace(draft, request=request)
    scene = followed(design.scene, room, replaced=before)
    draft = replace(draft, request=request, design=changed(design, scene))
    return draft if _shell(scene.room) == _shell(design.scene.room) else _drawn_again(draft)


def _drawn_again(draft: Draft) -> Draft:
    """The volume lies in the old room. Even a design that had none may have one in the new room."""
    tasks: tuple[Task, ...] = draft.tasks
    if not any(isinstance(task, Redraw | Reopen) for task in tasks[:1]):
        tasks = (Redraw(), *tasks)
    return replace(without_volume(draft), tasks=tasks)
