"""Commands on a home's plan: its rooms, their names and their types."""

import re
from collections.abc import Mapping
from dataclasses import replace

from app.controllers.controller import Controller, guarded
from app.state.home_draft import HomeDraft
from app.state.home_edits import as_home, changed_to
from app.state.messages import room_title
from engine.editing.pieces import as_read, checked_name
from engine.errors import InputError
from engine.home import Home
from engine.scene import free_name


def home_before(controller: Controller, gesture: str | None = None) -> Home:
    """What an edit of the plan starts from. A single room comes as a home of one."""
    return as_home(controller.work_before(gesture)).home


def apply(
    controller: Controller,
    text: str,
    home: Home,
    gesture: str | None = None,
    *,
    renamed: Mapping[str, str] | None = None,
) -> None:
    """An edited plan as one undo step. Of rooms that were there before, only the `Room` is read.

    A single room becomes a home, seen whole.
    """
    if (now := controller.home) and (now.home.plan, now.underlay) == (home.plan, home.underlay):
        return
    changed = changed_to(as_home(controller.work_before(gesture)), home, renamed)
    controller.commit(text, changed, gesture, renamed=renamed)


@guarded
def rename(controller: Controller, name: str, new: str) -> None:
    home, new = home_before(controller), checked_name(new)
    if name not in home.rooms or new == name:
        return
    if any(as_read(other) == as_read(new) for other in home.rooms if other != name):
        raise InputError(f"Another room is called {room_title(new)}.")
    apply(controller, f"Rename {room_title(name).lower()}", _renamed(home, name, new), renamed={name: new})


@guarded
def retype(controller: Controller, name: str, room_type: str) -> None:
    """It is furnished anew, and a name that only told its type follows. The same type confirms a guess."""
    if not (draft := controller.home) or name not in draft.rooms:
        return
    home, scene = draft.home, draft.home.rooms[name]
    if room_type == scene.room.type:
        if name in draft.guessed:
            controller.commit("Confirm the room type", replace(draft, guessed=draft.guessed - {name}))
        return
    home, new = home.with_scene(name, replace(scene, room=replace(scene.room, type=room_type))), name
    if re.fullmatch(rf"{re.escape(as_read(scene.room.type))}( \d+)?", as_read(name)):
        taken = {as_read(other).replace(" ", "_") for other in home.rooms}
        new = free_name(room_type, {*taken, f"{room_type}_1"}) if room_type in taken else room_type
    apply(controller, "Change the room type", _renamed(home, name, new), renamed={name: new})


@guarded
def remove(controller: Controller, name: str) -> None:
    from engine.editing.homes import without_room

    if (draft := controller.home) and name in draft.rooms:
        apply(controller, f"Remove {room_title(name).lower()}", without_room(draft.home, name))


def restore(controller: Controller, other: HomeDraft, text: str) -> None:
    """Go back to a home as it was left, and see it whole. The pins stay where their room is the same."""
    present = controller.home.rooms if controller.home else {}
    pinned = {
        name: replace(draft, pins=present[name].pins)
        for name, draft in other.rooms.items()
        if name in present and present[name].request.room == draft.request.room and any(present[name].pins)
    }
    controller.take(None)
    controller.commit(text, other.with_rooms(pinned))


def _renamed(home: Home, name: str, new: str) -> Home:
    return replace(home, rooms={new if each == name else each: scene for each, scene in home.rooms.items()})
