"""A home as undo steps through it: a draft for each room, and what holds for them all."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import mode
from typing import NamedTuple

from app.state.draft import Draft
from app.state.memory import without_volume
from app.state.rooms import in_room
from app.state.tasks import Redraw
from engine.design import Request
from engine.home import Home, Underlay
from engine.room import Room
from engine.scene import DEFAULT_CLUTTER, Scene

ON_DEMAND = (Redraw(),)  # the tasks of a room whose volume is not drawn again until it is needed
_NO_ROOM = Room.rectangle("bedroom", 4, 4)


class SavedHome(NamedTuple):
    """What of a home goes into a file."""

    home: Home
    pins: Mapping[str, Sequence[Scene | None]] = {}


@dataclass(frozen=True, eq=False)
class HomeDraft:
    """Every room states its openings, and asks for the style that runs through the home."""

    rooms: Mapping[str, Draft]
    seed: int | None = 0  # of the latest design for the whole; None if that is not known
    style: str | None = None  # None lets that seed pick
    collision_weight: float = 1.0
    guessed: frozenset[str] = frozenset()  # rooms whose type a reader guessed, until the user has set it
    underlay: Underlay | None = None

    @cached_property
    def home(self) -> Home:
        """The rooms as they are asked for, with their pieces so far."""
        return Home({name: _scene_of(draft) for name, draft in self.rooms.items()}, underlay=self.underlay)

    @cached_property
    def overview(self) -> Draft:
        """Stands for the draft while no room is in hand. It has no design, so no edit applies to it."""
        room = next((draft.request.room for draft in self.rooms.values()), _NO_ROOM)
        request = Request(room, self.seed or 0, collision_weight=self.collision_weight, style=self.style)
        return Draft(request).with_clutter(self.clutter)

    @property
    def clutter(self) -> float:
        """That of most of its rooms."""
        return mode([draft.request.clutter for draft in self.rooms.values()] or [DEFAULT_CLUTTER])

    @property
    def shown_style(self) -> str | None:
        return self.style or next(filter(None, (draft.request.style for draft in self.rooms.values())), None)

    @property
    def saved(self) -> SavedHome | None:
        if not (self.rooms or self.underlay):
            return None
        rooms = {name: saved for name, draft in self.rooms.items() if (saved := draft.saved)}
        scenes = {
            name: replace(scene, pieces=rooms[name].scene.pieces) if name in rooms else scene
            for name, scene in self.home.rooms.items()
        }
        pins = {name: saved.pins for name, saved in rooms.items() if saved.pins}
        return SavedHome(replace(self.home, rooms=scenes), pins)

    def due(self, in_hand: str | None) -> list[str]:
        """The rooms that wait for the engine."""
        return [
            name
            for name, draft in self.rooms.items()
            if draft.tasks and (name == in_hand or draft.tasks != ON_DEMAND)
        ]

    def with_rooms(self, rooms: Mapping[str, Draft]) -> HomeDraft:
        """Those drafts take the places of their namesakes. It is the same object if none is new."""
        if all(self.rooms[name] is draft for name, draft in rooms.items()):
            return self
        return replace(self, rooms={**self.rooms, **rooms})

    def with_draft(self, name: str, draft: Draft) -> HomeDraft:
        """Work in one room. Whatever its source, it changes neither the home's plan nor its style."""
        room = replace(self.rooms[name].request.room, type=draft.request.room.type)
        return self.with_rooms({name: restyled(in_room(draft, room), self.shown_style)})

    def in_style(self, style: str | None) -> HomeDraft:
        return self.with_rooms({name: restyled(draft, style) for name, draft in self.rooms.items()})


Work = Draft | HomeDraft  # what a document holds


def drafts_of(work: Work) -> tuple[Draft, ...]:
    return tuple(work.rooms.values()) if isinstance(work, HomeDraft) else (work,)


def for_each_room(work: Work, change: Callable[[Draft], Draft]) -> Work:
    if isinstance(work, Draft):
        return change(work)
    return work.with_rooms({name: change(draft) for name, draft in work.rooms.items()})


def subject_of(work: Work) -> Scene | Home | None:
    """What an export shows."""
    return work.scene if isinstance(work, Draft) else work.home if work.rooms else None


def piece_of(room: str, name: str) -> str:
    """Tells a piece from its namesakes in other rooms."""
    return f"{room}\n{name}"


def without_volumes(work: Work) -> Work:
    return without_volume(work) if isinstance(work, Draft) else for_each_room(work, shelved)


def shelved(draft: Draft) -> Draft:
    """A room of a home, without its volume until it is taken in hand."""
    return replace(without_volume(draft), tasks=ON_DEMAND) if draft.has_volume and not draft.tasks else draft


def restyled(draft: Draft, style: str | None) -> Draft:
    if style and draft.request.style != style:
        draft = replace(draft, request=replace(draft.request, style=style))
    if style and draft.scene and draft.scene.style != style:
        draft = draft.with_scene(replace(draft.scene, style=style))
    return draft


def _scene_of(draft: Draft) -> Scene:
    room = draft.request.room
    scene = draft.scene or Scene(room, (), draft.request.style)
    return scene if scene.room == room else replace(scene, room=room)
