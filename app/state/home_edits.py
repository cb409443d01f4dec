"""What becomes of a home's drafts when its plan is edited, or when it is furnished as a whole."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from app.state.draft import Draft
from app.state.home_draft import ON_DEMAND, HomeDraft, Work
from app.state.rooms import in_room, resampled
from app.state.tasks import Redraw, Sample, sampled, weighted
from engine.design import Design, Request
from engine.home import Home
from engine.room import Room
from engine.scene import Scene


@dataclass(frozen=True, eq=False)
class WithHome(Sample):
    """A sample that minds the other rooms. `home_tasks.run_home` draws those of all rooms in one go."""


def as_home(work: Work) -> HomeDraft:
    """A single room becomes a home of one, and keeps the doors and windows that it shows."""
    if isinstance(work, HomeDraft):
        return work
    request, room = work.request, work.shown_room
    draft = replace(work, request=replace(request, room=room))
    home = HomeDraft({room.type: draft}, None, request.style, request.collision_weight)
    return home.in_style(request.style or (work.scene.style if work.scene else None))


def unfurnished(scene: Scene, home: HomeDraft) -> Draft:
    """A room that is yet to be furnished, around what it holds."""
    request = Request(
        scene.room, collision_weight=home.collision_weight, style=home.shown_style, clutter=scene.clutter
    )
    return Draft(request, Design(scene, None, None, None, ()), (WithHome(),), as_generated=not scene.pieces)


def changed_to(before: HomeDraft, home: Home, renamed: Mapping[str, str] | None = None) -> HomeDraft:
    """New rooms are furnished, and changed ones follow. The others keep their very drafts.

    `renamed` leads from old names to new.
    """
    from engine.joining import joined

    home, renamed = joined(home), renamed or {}
    known = {renamed.get(name, name): draft for name, draft in before.rooms.items()}
    rooms = {
        name: _in_room(known[name], scene.room)
        if name in known
        else unfurnished(replace(scene, clutter=before.clutter), before)
        for name, scene in home.rooms.items()
    }
    guessed = (renamed.get(name, name) for name in before.guessed)
    still = frozenset(
        name
        for name in guessed
        if name in rooms and rooms[name].request.room.type == known[name].request.room.type
    )
    return replace(before, rooms=rooms, guessed=still, underlay=home.underlay)


def _in_room(draft: Draft, room: Room) -> Draft:
    before = draft.request.room
    if room == before:
        return draft
    draft = in_room(_with_volume(draft), replace(room, type=before.type))
    if room.type == before.type:
        return draft
    draft = replace(draft, request=replace(draft.request, room=room, wishes=(), like=None, rearrange=False))
    return resampled(draft) if draft.edited else sampled(draft, WithHome())


def _with_volume(draft: Draft) -> Draft:
    return replace(draft, tasks=(Redraw(),)) if draft.tasks == ON_DEMAND else draft


def furnished_anew(home: HomeDraft, seed: int) -> HomeDraft:
    """Every room, around its fixed, locked and owned pieces, and with the user's wishes for it."""
    rooms = {
        name: sampled(replace(draft, arranged=()), WithHome(), like=None, rearrange=False)
        for name, draft in home.rooms.items()
    }
    return replace(home, rooms=rooms, seed=seed)


def all_weighted(home: HomeDraft, weight: float) -> HomeDraft:
    """Every room at that λ."""
    rooms = {name: weighted(draft, weight) for name, draft in home.rooms.items()}
    return replace(home, rooms=rooms, collision_weight=weight)
