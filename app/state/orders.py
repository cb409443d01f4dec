"""What the engine can be asked to do to a draft. Orders run on the engine's thread."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import dist
from typing import TYPE_CHECKING

from app.render.views import best_azimuth
from app.state.draft import Cancelled, Draft, Saved, request_of, same_shape
from engine.design import Design, NoDesignError
from engine.editing.pieces import find
from engine.errors import CannotFurnishError, InputError
from engine.room import Point2
from engine.scene import Piece, Scene
from engine.search.mixing import pad_weights

if TYPE_CHECKING:
    from app.state.workshop import Workshop
    from engine.furnishing.furnish import Alternative


def alike(a: Piece, b: Piece | None) -> bool:
    """The same model in the same place, to within what a scene file rounds away."""
    return (
        b is not None
        and a.model == b.model
        and dist((*a.position, *a.size), (*b.position, *b.size)) < 2e-3
        and abs((a.yaw - b.yaw + 180) % 360 - 180) < 0.01
    )


def changed_pieces(before: Scene, after: Scene) -> frozenset[str]:
    return frozenset(p.name for p in after.pieces if not any(alike(p, old) for old in before.pieces))


@dataclass(frozen=True, eq=False)
class Sample:
    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        request = draft.sample_request()
        try:
            design = workshop.design(request, cancelled)
        except (InputError, CannotFurnishError) as error:
            # The room as it now is, and never the design of the room as it was.
            bare = Design(Scene(request.room, request.keep, request.style), None, None, None, ())
            closest = error.closest if isinstance(error, NoDesignError) else None
            return draft.with_design(closest or bare, str(error))
        # Designs that are to be compared are seen from one side.
        azimuth = draft.azimuth if request.like or draft.pins[0] else best_azimuth(design.scene)
        return replace(draft.with_design(design), azimuth=azimuth)


@dataclass(frozen=True, eq=False)
class Refurnish:
    """Retrieve again with the request's λ. Whatever the user moved, swapped, added or deleted stays so."""

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        design = draft.design
        if not design or not design.furnishing:
            return draft
        scene, proposed, instance_of = design.scene, design.furnishing.pieces, design.furnishing.instance_of
        edited = draft.edited | changed_pieces(replace(scene, pieces=proposed), scene)
        skipped = draft.skipped | {
            instance_of[piece.name]
            for piece in proposed
            if piece.name in instance_of and not alike(piece, find(scene, piece.name))
        }
        # The other units of a blob that is no longer furnished stay too.
        edited |= {piece.name for piece in scene.pieces if instance_of.get(piece.name) in skipped}
        keep = tuple(piece for piece in scene.pieces if piece.locked or piece.name in edited)
        fresh = workshop.designer.refurnish(design, draft.request.collision_weight, keep=keep, skip=skipped)
        assert fresh.furnishing
        kept = {piece.name: draft.alternatives.get(piece.name, ()) for piece in keep}
        return replace(
            draft,
            design=fresh,
            edited=frozenset(edited & kept.keys()),
            skipped=skipped,
            alternatives={**fresh.furnishing.alternatives, **kept},
        )


@dataclass(frozen=True, eq=False)
class Swap:
    name: str
    alternative: Alternative

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        from engine.furnishing.swapping import swap

        if not draft.scene or not find(draft.scene, self.name):
            return draft
        return draft.with_scene(swap(draft.scene, self.name, self.alternative, workshop.designer.catalogue))


@dataclass(frozen=True, eq=False)
class Turn:
    quarter_turns: int
    mirror: bool

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        if not draft.design or not draft.has_volume:
            return draft
        turned = workshop.designer.turn(
            draft.design,
            self.quarter_turns,
            mirror=self.mirror,
            room=draft.sample_request().room,
            wishes=draft.request.wishes,
            cancelled=cancelled,
        )
        return draft.with_design(turned)


@dataclass(frozen=True, eq=False)
class Blend:
    """Go to `point` of the pad whose corners are the pins. Its top edge runs from A to B."""

    point: Point2

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        shares = zip(draft.pins, pad_weights(*self.point), strict=True)
        pins = [(pin, weight) for pin, weight in shares if pin and weight > 0]
        if len(pins) == 1:
            return replace(draft.showing(pins[0][0]), point=self.point, azimuth=draft.azimuth)
        blend = workshop.designer.blend(
            [pin.design for pin, _ in pins if pin.design],
            [weight for _, weight in pins],
            previous=draft.design if draft.has_volume else None,
            collision_weight=draft.request.collision_weight,
        )
        return replace(draft.with_design(blend), point=self.point)


@dataclass(frozen=True, eq=False)
class Keep:
    """Leave the way between the pins for the nearest sound design."""

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        if not draft.design or not draft.has_volume:
            return draft
        design = workshop.designer.edited(draft.design, draft.design.scene)
        sound = workshop.designer.nearest_sound(design, wishes=draft.request.wishes, cancelled=cancelled)
        return replace(draft, point=None) if sound is design else draft.with_design(sound)


@dataclass(frozen=True, eq=False)
class Revive:
    """Draw the volume and retrieve again, for the scene as it is."""

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        return replace(draft, design=workshop.designer.reopen(draft.scene)) if draft.scene else draft


@dataclass(frozen=True, eq=False)
class Reopen:
    saved: Saved

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft:
        def opened(onto: Draft, scene: Scene) -> Draft:
            return replace(onto.with_design(workshop.designer.reopen(scene)), azimuth=best_azimuth(scene))

        pins = list(draft.pins)
        for slot, scene in enumerate(self.saved.pins):
            if scene and same_shape(scene.room, self.saved.scene.room):
                pins[slot] = opened(Draft(request_of(scene)), scene)
        return replace(opened(draft, self.saved.scene), pins=tuple(pins))
