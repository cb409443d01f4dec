"""From a request and its series of candidates to the design."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.styles import style_names
from engine.design import Design, NoDesignError, Request
from engine.networks.drawing import RoomSampler
from engine.networks.model_file import LayoutModel
from engine.pipeline import furnish_volume, refurnish_volume
from engine.scene import Draw, Recipe, Scene
from engine.search.candidates import Series
from engine.search.goal import RequestGoal, with_implied
from engine.search.loop import Cancelled, Round, search
from engine.search.verdict import explain_failure, judge
from engine.search.vocabulary import Vocabulary
from engine.voxels.volume import Volume


def scene_to_furnish(request: Request, model: LayoutModel, draw: Draw) -> Scene:
    """Always at the default λ and method, so that the user's never change which volume wins."""
    recipe = Recipe(model.identity, draw.latent, draw.orientation, request.seed, openings=draw.openings)
    styles = style_names()
    style = request.style or styles[np.random.default_rng([request.seed, 2]).integers(len(styles))]
    return Scene(request.room, request.keep, style, replace(recipe, wishes=with_implied(request)))


def choose(
    request: Request,
    model: LayoutModel,
    series: Series,
    rounds: Sequence[Round],
    catalogue: Catalogue,
    vocabulary: Vocabulary,
    cancelled: Cancelled | None,
) -> Design:
    """The best candidate, furnished as the request asks. Raises NoDesignError if none passes."""

    def furnished(draw: Draw, volume: Volume) -> Design:
        return furnish_volume(scene_to_furnish(request, model, draw), volume, catalogue)

    sampler = RoomSampler(model, request.room)
    goal = RequestGoal(request, sampler, vocabulary, furnished)
    verdicts = search(sampler, series, goal, rounds, cancelled or (lambda: False))
    best = verdicts[0].design.storing_volume()
    if verdicts[0].failures:
        raise NoDesignError(explain_failure(verdicts, bool(request.keep)), best)
    if (request.collision_weight, request.method) == (1, "shape"):
        return best
    asked = refurnish_volume(best, catalogue, request.collision_weight, request.method, request.keep)
    if judge(asked, goal.wishes, goal.excused).failures:
        return replace(best, notes=("The room is furnished by shape at λ = 1: as asked, it was not sound.",))
    return asked
