"""Carries out what the rooms of a home wait for, on the engine's thread."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, replace

from app.render.views import best_azimuth
from app.state.draft import Cancelled, DesignSource, Draft
from app.state.home_draft import HomeDraft, shelved
from app.state.home_edits import WithHome
from app.state.tasks import Sample
from engine.design import Design, HomeDesign, HomeRequest
from engine.home import Home
from engine.scene import Scene

MOST_VOLUMES = 12  # rooms of one home that keep theirs


@dataclass(frozen=True, eq=False)
class _Take:
    """One room's part of a design for the home. With wishes of the user's, it is drawn again."""

    made: HomeDesign
    name: str

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        scene, problem = self.made.home.rooms[self.name], self.made.problems.get(self.name)
        own = tuple(wish for wish in draft.request.wishes if wish not in draft.assigned)
        asked = self.made.requests.get(self.name, draft.request)
        assigned = tuple(wish for wish in asked.wishes if all(wish.name != each.name for each in own))
        request = replace(asked, room=scene.room, keep=(), wishes=(*assigned, *own), style=scene.style)
        request = replace(request, clutter=draft.request.clutter)
        draft = replace(draft, request=request, assigned=assigned, sampled=None)
        if own and not problem:
            return Sample().run(backend, draft, cancelled)
        design = self.made.designs.get(self.name) or Design(scene, None, None, None, ())
        return replace(
            draft.with_design(design, problem),
            as_generated=not draft.kept and (self.name in self.made.designs or not scene.pieces),
            azimuth=best_azimuth(scene),
        )


def home_request(home: HomeDraft) -> HomeRequest:
    """For all of its rooms anew."""
    return HomeRequest(
        home.home,
        home.seed or 0,
        collision_weight=home.collision_weight,
        style=home.style,
        clutter=home.clutter,
    )


def run_home(backend: DesignSource, home: HomeDraft, in_hand: str | None, cancelled: Cancelled) -> HomeDraft:
    """Afterwards no room is due."""
    if marked := {name: draft for name, draft in home.rooms.items() if _turn_of(draft) is not None}:
        home = _furnished_together(backend, home, marked, cancelled)
    spared = {in_hand, *list(home.rooms)[:MOST_VOLUMES]}
    done = {}
    for name in home.due(in_hand):
        draft = backend.run_tasks(home.rooms[name], cancelled)
        done[name] = draft if name in spared else shelved(draft)
    return home.with_rooms(done)


def _turn_of(draft: Draft) -> int | None:
    return next((turn for turn, task in enumerate(draft.tasks) if isinstance(task, WithHome)), None)


def _to_furnish(draft: Draft, modelled: Container[str]) -> Scene:
    """With the pieces that stay. In a room that no model furnishes, all are the user's."""
    room, scene = draft.request.room, draft.scene
    if scene and scene.room.type == room.type and room.type not in modelled:
        return replace(scene, room=room, style=None)
    return Scene(room, draft.kept)


def _furnished_together(
    backend: DesignSource, home: HomeDraft, marked: dict[str, Draft], cancelled: Cancelled
) -> HomeDraft:
    """The marked rooms have their earlier tasks behind them, and their part of the new design before them."""
    turns = {name: _turn_of(draft) or 0 for name, draft in marked.items()}
    ready = {
        name: backend.run_tasks(replace(draft, tasks=draft.tasks[: turns[name]]), cancelled)
        for name, draft in marked.items()
    }
    kept = {name: _to_furnish(draft, backend.designer.room_types) for name, draft in ready.items()}
    request = replace(home_request(home), home=Home({**home.home.rooms, **kept}))
    if len(marked) < len(home.rooms):
        request = replace(request, style=home.shown_style, only=frozenset(marked))
    made = backend.design_home(request, cancelled)
    rooms = {
        name: replace(draft, tasks=(_Take(made, name), *marked[name].tasks[turns[name] + 1 :]))
        for name, draft in ready.items()
    }
    return home.with_rooms(rooms).in_style(made.home.rooms[next(iter(marked))].style)
