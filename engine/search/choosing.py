"""From a request and its series of candidates to the design."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.styles import style_names
from engine.design import Design, NoDesignError, Request
from engine.networks.drawing import RoomSampler
from engine.networks.model_file import LayoutModel
from engine.pipeline import furnish_volume, refurnish_volume
from engine.rules.faults import find_faults
from engine.rules.supports import pieces_to_place
from engine.scene import Recipe, Scene
from engine.search.brief import brief_for, with_implied
from engine.search.candidates import Series
from engine.search.loop import Cancelled, Patience, search
from engine.search.seen import SeenRoom
from engine.search.verdict import Verdict, explain_failure, judge


def designs(
    request: Request, model: LayoutModel, series: Series, catalogue: Catalogue, *, raw: bool = False
) -> Iterator[tuple[Design, float]]:
    """Each candidate furnished, with its penalty and its disagreement with the request's view.

    Always at the default λ and method, so that the user's never change which volume wins.
    """
    sampler, wishes, styles = (
        RoomSampler(model, request.room),
        with_implied(request.wishes, request.keep),
        style_names(),
    )
    seen = SeenRoom(request.view, sampler) if request.view else None
    sampler.brief = brief_for(sampler, catalogue, request.keep, wishes, seen)
    style = request.style or styles[np.random.default_rng([request.seed, 2]).integers(len(styles))]
    for candidate in series:
        draw = sampler.sketched(candidate.draw, candidate.leanings, partly=candidate.leans_partly)
        recipe = Recipe(
            model.identity,
            draw.latent,
            draw.orientation,
            request.seed,
            openings=draw.openings,
            wishes=wishes,
            sketch=draw.sketch,
        )
        volume = sampler.volume(draw)
        design = furnish_volume(Scene(request.room, request.keep, style, recipe), volume, catalogue, raw=raw)
        yield design, candidate.penalty + (seen.disagreement(volume) if seen else 0.0)


def choose(
    request: Request,
    model: LayoutModel,
    series: Series,
    patience: Patience,
    catalogue: Catalogue,
    cancelled: Cancelled | None,
) -> Design:
    """The best candidate, furnished as the request asks. Raises NoDesignError if none passes."""
    wishes, unplaced = with_implied(request.wishes, request.keep), pieces_to_place(request.keep, request.room)
    placed = tuple(piece for piece in request.keep if piece not in unplaced)
    # Nothing that is generated can mend a kept piece that stands in a doorway.
    excused = (
        {fault for fault in find_faults(Scene(request.room, placed)) if fault.pieces} if placed else set()
    )

    def verdict_on(design: Design) -> Verdict:
        return judge(design, wishes, excused, request.keep)

    judged = ((verdict_on(design), cost) for design, cost in designs(request, model, series, catalogue))
    verdicts = search(judged, patience, cancelled or (lambda: False))
    best = verdicts[0].design.storing_volume()
    if verdicts[0].failures:
        raise NoDesignError(explain_failure(verdicts, bool(placed)), best)
    if (request.collision_weight, request.method) == (1, "shape"):
        return best
    asked = refurnish_volume(best, catalogue, request.collision_weight, request.method, placed)
    if verdict_on(asked).failures:
        return replace(best, notes=("The room is furnished by shape at λ = 1: as asked, it was not sound.",))
    return asked
