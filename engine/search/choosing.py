"""From a request and its series of candidates to the design."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from engine.catalogue.catalogue import Catalogue
from engine.design import Design, NoDesignError, Request
from engine.geometry.footprints import wall_behind
from engine.networks.conditions import Brief
from engine.networks.drawing import RoomSampler
from engine.networks.model_file import LayoutModel
from engine.pipeline import furnish_volume, refurnish_volume
from engine.placement.belongings import Belongings
from engine.rules.faults import find_faults
from engine.rules.supports import riders, with_supports
from engine.scene import Piece, Recipe, Scene
from engine.search.brief import brief_for, with_implied
from engine.search.candidates import Candidate, Series, style_of_seed
from engine.search.loop import Cancelled, Patience, search
from engine.search.seen import SeenRoom
from engine.search.verdict import Verdict, explain_failure, judge

GIVEN_UP = 3  # candidates in which a piece was the trouble, after which it stays where it was
ATTEMPTS = 2  # further ones, for the pieces of a rearrangement that found no place


def designs(
    request: Request, model: LayoutModel, series: Series, catalogue: Catalogue, *, raw: bool = False
) -> Iterator[tuple[Design, float]]:
    """Each candidate furnished, with its penalty and its disagreement with the request's view.

    Always at the default λ and method, so that the user's never change which volume wins. In a rearrangement
    the pieces that found no place are planned again, among the others.
    """
    room, wishes = request.room, with_implied(request.wishes, request.keep)
    sampler = RoomSampler(model, room)
    seen = SeenRoom(request.view, sampler) if request.view else None
    style = request.style or style_of_seed(request.seed)

    @lru_cache(maxsize=ATTEMPTS + 1)
    def briefed(own: Belongings) -> Brief:
        return brief_for(sampler, catalogue, own.stand_ins, wishes, seen, adds=not request.rearrange)

    def furnished(candidate: Candidate, own: Belongings) -> Design:
        sampler.brief = briefed(own)
        draw = sampler.sketched(
            candidate.draw, candidate.leanings, partly=candidate.leans_partly, spread=candidate.is_spread
        )
        recipe = Recipe(
            model.identity,
            draw.latent,
            draw.orientation,
            request.seed,
            openings=draw.openings,
            wishes=wishes,
            sketch=draw.sketch,
            rearranged=request.rearrange,
        )
        start = Scene(own.room, own.pieces, style, recipe)
        return furnish_volume(
            start, sampler.volume(draw), catalogue, settled=own.settled, raw=raw, attempt=own.attempt
        )

    first, troubles = belongings_of(request, model, catalogue), Counter[str]()
    for candidate in series:
        design = furnished(candidate, first)
        for attempt in range(ATTEMPTS * request.rearrange):
            if len(placed := design.scene.pieces) == len(request.keep):
                break
            pieces = with_the_homeless(design.scene, request.keep).pieces
            own = replace(first, pieces=pieces, room=design.scene.room, settled=placed, attempt=attempt)
            design = furnished(replace(candidate, draw=replace(candidate.draw, sketch=None)), own)
        if request.rearrange:
            stuck = [piece.name for piece in first.settled if piece.on_floor]
            note = f"No other place was found for {', '.join(stuck)}."
            design = replace(design, notes=(note,) * bool(stuck))
            troubles.update(_in_trouble(design, first))
            first = _settling(first, [name for name, count in troubles.items() if count >= GIVEN_UP])
        yield design, candidate.penalty + (seen.disagreement(design.drawn()[1]) if seen else 0.0)


def _in_trouble(design: Design, own: Belongings) -> set[str]:
    """The names of the moving pieces that found no place or are at fault, and of what carries those."""
    placed = {piece.name for piece in design.scene.pieces}
    blamed = {name for fault in design.faults for name in fault.pieces}
    found = [piece for piece in own.moving if piece.name in blamed or piece.name not in placed]
    return {piece.name for piece in with_supports(found, Scene(own.room, own.pieces))}


def _settling(own: Belongings, names: Collection[str]) -> Belongings:
    """With those pieces left where they were, if that was a good place."""
    settled = list(own.settled)
    for piece in (piece for piece in own.moving if piece.name in names):
        others = [other for other in own.pieces if other not in own.moving or other in settled]
        faults = find_faults(
            Scene(own.room, (*{*others, *with_supports([piece], Scene(own.room, own.pieces))},))
        )
        is_adrift = piece.rule.wall == "always" and not wall_behind(piece, own.room.walls)
        if not (
            is_adrift or any(piece.name in fault.pieces and fault.kind != "odd size" for fault in faults)
        ):
            settled += [piece, *riders(own.pieces, piece.name)]
    return own if len(settled) == len(own.settled) else replace(own, settled=settled)


def belongings_of(request: Request, model: LayoutModel, catalogue: Catalogue) -> Belongings:
    return Belongings(request.keep, request.room, model.card.classes, catalogue, request.rearrange)


def with_the_homeless(scene: Scene, keep: Sequence[Piece]) -> Scene:
    """With the kept pieces that found no place back where they were: nothing of the user's is ever lost."""
    placed, given = {piece.name: piece for piece in scene.pieces}, {piece.name for piece in keep}
    others = (piece for piece in scene.pieces if piece.name not in given)
    return replace(scene, pieces=(*(placed.get(piece.name, piece) for piece in keep), *others))


def choose(
    request: Request,
    model: LayoutModel,
    series: Series,
    patience: Patience,
    catalogue: Catalogue,
    cancelled: Cancelled | None,
) -> Design:
    """The best candidate, furnished as the request asks. Raises NoDesignError if none passes."""
    wishes, moving = (
        with_implied(request.wishes, request.keep),
        belongings_of(request, model, catalogue).moving,
    )
    placed = tuple(piece for piece in request.keep if piece not in moving)
    # Nothing that is generated can mend a kept piece that stands in a doorway.
    excused = (
        {fault for fault in find_faults(Scene(request.room, placed)) if fault.pieces} if placed else set()
    )

    if request.rearrange:  # nor can any arrangement bring a bed that is not there
        excused |= {
            fault for fault in find_faults(Scene(request.room, request.keep)) if fault.kind == "missing"
        }

    def verdict_on(design: Design) -> Verdict:
        return judge(design, wishes, excused, request.keep, moving)

    judged = ((verdict_on(design), cost) for design, cost in designs(request, model, series, catalogue))
    verdicts = search(judged, patience, cancelled or (lambda: False))
    best = verdicts[0].design.storing_volume()
    if verdicts[0].failures:
        whole = with_the_homeless(best.scene, request.keep)
        closest = replace(best, scene=whole, faults=find_faults(whole))
        raise NoDesignError(explain_failure(verdicts, bool(placed)), closest)
    if (request.collision_weight, request.method) == (1, "shape"):
        return best
    asked = refurnish_volume(best, catalogue, request.collision_weight, request.method, placed)
    if verdict_on(asked).failures:
        return replace(best, notes=("The room is furnished by shape at λ = 1: as asked, it was not sound.",))
    return asked
