"""What the engine can be asked to do to a draft. Tasks run on the engine's thread."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from app.render.views import best_azimuth
from app.state.draft import Cancelled, DesignSource, Draft, Sampled
from engine.design import MAX_SEED, Design, NoDesignError
from engine.editing.pieces import find, posed
from engine.errors import CannotFurnishError, InputError
from engine.room import Point2
from engine.rules.alike import are_alike
from engine.rules.faults import find_oddities
from engine.scene import Piece, Scene

if TYPE_CHECKING:
    from engine.placement.furnish import Alternative

ARRANGEMENTS = 8  # that are remembered, and seeds that are tried for one unlike them


@dataclass(frozen=True, eq=False)
class Sample:
    """A new design with the kept pieces. `around_edits` also keeps those placed by hand, and the style."""

    around_edits: bool = False

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        from engine.rules.supports import with_supports

        request = draft.sample_request()
        if self.around_edits and (old := draft.scene) and not request.rearrange:
            placed = with_supports([p for p in old.pieces if p.stays or p.name in draft.edited], old)
            keep = tuple(piece for piece in old.pieces if piece in placed or piece.owned)
            request = replace(request, keep=keep, style=draft.request.style or old.style)
        try:
            design = backend.design(request, cancelled)
        except (InputError, CannotFurnishError) as error:
            if request.rearrange:
                return _as_it_was(draft, f"Nothing was moved. {error}")
            # The room as it now is, and never the design of the room as it was.
            bare = Design(Scene(request.room, request.keep, request.style), None, None, None, ())
            closest = error.closest if isinstance(error, NoDesignError) else None
            draft = draft.with_design(closest or bare, str(error))
        else:
            # Designs that are to be compared are seen from one side.
            azimuth = draft.azimuth if request.like or draft.guide else best_azimuth(design.scene)
            draft = replace(draft.with_design(design), azimuth=azimuth)
        sampled = None if self.around_edits else Sampled(request.keep, draft.kept)
        return replace(draft, as_generated=bool(draft.problem) or not request.keep, sampled=sampled)


@dataclass(frozen=True, eq=False)
class Rearrange(Sample):
    """From the request's seed on, the first arrangement that is unlike those shown; else the least recent."""

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        assert draft.scene
        shown, first = (draft.scene, *draft.arranged)[:ARRANGEMENTS], draft.request.seed
        found: dict[int, Draft] = {}  # by how long ago its like was shown
        for seed in range(first, min(first + ARRANGEMENTS, MAX_SEED + 1)):
            made = Sample().run(backend, replace(draft, request=replace(draft.request, seed=seed)), cancelled)
            if made.problem or not (scene := made.scene):
                found.setdefault(-1, made)
                break
            age = next((age for age, other in enumerate(shown) if are_alike(scene, other)), len(shown))
            found.setdefault(age, made)
            if age == len(shown):
                break
        return replace(found[max(found)], arranged=shown)


def _as_it_was(draft: Draft, problem: str) -> Draft:
    """With the seed and λ of the design that stays on screen."""
    request, recipe = draft.request, draft.scene and draft.scene.recipe
    if recipe:
        request = replace(request, seed=recipe.seed or 0, collision_weight=recipe.collision_weight)
    return replace(draft, request=request, problem=problem)


@dataclass(frozen=True, eq=False)
class Refurnish:
    """Retrieve again with the request's λ. Whatever the user moved, swapped, added or deleted stays so."""

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        from engine.editing.handiwork import refurnished

        design, weight = draft.design, draft.request.collision_weight
        if not design or not design.furnishing:
            return draft
        if draft.as_generated and not draft.problem:
            fresh = backend.designer.refurnish(design, weight)
        else:
            fresh = refurnished(backend.designer, design, weight, draft.edited)
        return replace(draft, design=fresh)


@dataclass(frozen=True, eq=False)
class Place:
    """Move a new piece to where the planner would put it, unless the user has moved it first."""

    piece: Piece

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        if not (scene := draft.scene) or self.piece not in scene.pieces:
            return draft
        try:
            placed = backend.designer.place(scene, self.piece, cancelled=cancelled)
        except (InputError, CannotFurnishError):  # it stays in the first free place, or shows its fault
            return draft
        return draft.with_scene(posed(scene, self.piece, placed))


@dataclass(frozen=True, eq=False)
class Swap:
    name: str
    alternative: Alternative

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        from engine.editing.swapping import swap

        if not draft.scene or not find(draft.scene, self.name):
            return draft
        return draft.with_scene(swap(draft.scene, self.name, self.alternative, backend.designer.catalogue))


@dataclass(frozen=True, eq=False)
class Turn:
    quarter_turns: int
    mirror: bool

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        if not draft.design or not draft.has_volume:
            return draft
        # At the user's λ, even if this design had to fall back to another.
        recipe = replace(draft.design.drawn()[0], collision_weight=draft.request.collision_weight)
        recipe = replace(recipe, rearranged=draft.request.rearrange)
        try:
            turned = backend.designer.turn(
                replace(draft.design, scene=replace(draft.design.scene, recipe=recipe)),
                self.quarter_turns,
                mirror=self.mirror,
                room=draft.sample_request().room,
                wishes=draft.request.wishes,
                cancelled=cancelled,
            )
        except NoDesignError as error:  # which speaks of layouts that the user never sees
            way = "mirrored" if self.mirror else "turned"
            return replace(draft, problem=f"This design stays, as it does not work when {way}. {error}")
        return draft.with_design(turned)


@dataclass(frozen=True, eq=False)
class Blend:
    """Go to `point` of the pad whose corners are the pins. Its top edge runs from A to B."""

    point: Point2

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        from engine.search.mixing import pad_weights  # brings in torch

        shares = zip(draft.pins, pad_weights(*self.point), strict=True)
        pins = [(pin, weight) for pin, weight in shares if pin and weight > 0]
        if len(pins) == 1:
            return replace(draft.showing(pins[0][0]), point=self.point, azimuth=draft.azimuth)
        blend = backend.designer.blend(
            [pin.design for pin, _ in pins if pin.design],
            [weight for _, weight in pins],
            previous=draft.design if draft.has_volume else None,
            collision_weight=draft.request.collision_weight,
        )
        return replace(draft.with_design(blend), point=self.point)


@dataclass(frozen=True, eq=False)
class Keep:
    """Leave the way between the pins for the nearest sound design."""

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        if not draft.design or not draft.has_volume:
            return draft
        design = backend.designer.edited(draft.design, draft.design.scene)
        sound = backend.designer.nearest_sound(design, wishes=draft.request.wishes, cancelled=cancelled)
        return replace(draft, point=None) if sound is design else draft.with_design(sound)


@dataclass(frozen=True, eq=False)
class Redraw:
    """Draw the volume and retrieve again, for the scene as it is."""

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        if not (old := draft.design):
            return draft
        design = backend.designer.reopen(old.scene)
        # What a wall has just made odd is red already, and a note would cover the plan.
        odd = tuple(oddity.message for oddity in find_oddities(old.scene))
        notes = tuple(note for note in design.notes if note in old.notes or not note.endswith(odd))
        return replace(draft, design=replace(design, notes=notes))


@dataclass(frozen=True, eq=False)
class Reopen:
    """Find the volume of a scene that was read from a file, and which of its pieces were placed by hand."""

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft:
        from engine.editing.handiwork import made_by_hand

        assert draft.scene
        design = backend.designer.reopen(draft.scene)
        edited = made_by_hand(backend.designer, design)
        return replace(draft.with_design(design), edited=edited, azimuth=best_azimuth(draft.scene))


def sampled(draft: Draft, sample: Sample | None = None, **changes: Any) -> Draft:
    """A new sample makes earlier tasks pointless, but for those that change a piece that it may keep."""
    tasks = (*(task for task in draft.tasks if isinstance(task, Place | Swap)), sample or Sample())
    return replace(draft, request=replace(draft.request, **changes), tasks=tasks, point=None)


def weighted(draft: Draft, weight: float) -> Draft:
    """At another λ."""
    tasks = (*(task for task in draft.tasks if not isinstance(task, Refurnish)), Refurnish())
    return replace(draft, request=replace(draft.request, collision_weight=weight), tasks=tasks)
