"""Ten consecutive seeds that arrange the user's pieces share one search, so that each gets another idea."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count, islice

from engine.catalogue.catalogue import Catalogue
from engine.design import Design, NoDesignError, Request
from engine.errors import CancelledError
from engine.networks.model_file import LayoutModel
from engine.rules.alike import are_alike, are_twins, main_pieces
from engine.scene import Scene
from engine.search.candidates import fresh, style_of_seed
from engine.search.choosing import Chooser
from engine.search.lived_in import FILLED
from engine.search.loop import FEWEST, Cancelled, Patience
from engine.search.verdict import Verdict, unavoidable

SEEDS = 10
WORK, MOST_CANDIDATES = 240, 80  # the search ends after so many pieces have been moved, or candidates tried
GOOD_ENOUGH, AT_WORST = 0.6, 2.5  # the avoidable blemish of an idea: at first, and as the work runs out


def turns_on_own_pieces(request: Request) -> bool:
    """Whether two or three owned pieces make its idea. Alone, most seeds find the same places for them."""
    owned = tuple(piece for piece in request.keep if piece.seeks_place)
    return not request.view and len(owned) < FILLED and len(main_pieces(Scene(request.room, owned))) > 1


def arrangement(
    request: Request,
    model: LayoutModel,
    patience: Patience,
    catalogue: Catalogue,
    cancelled: Cancelled | None,
) -> Design:
    """A sound one that is unlike those of the nine other seeds, as long as the shared search finds such.

    After that the seed has a search of its own; if a rearrangement then repeats an idea, it gets one in
    which at least a lesser piece stands elsewhere. Raises NoDesignError if no search finds any.
    """
    slot, style = request.seed % SEEDS, request.style or style_of_seed(request.seed)
    shared = replace(
        request, seed=request.seed - slot, collision_weight=1.0, method="shape", style=None, clutter=0.0
    )
    ideas, variants, steps = _search(shared, model, catalogue)
    chooser = Chooser(request, model, catalogue)
    while len(ideas) <= slot and (found := _advance(steps, cancelled)) is not None:
        ideas += found
    if len(ideas) <= slot:
        series = fresh(request.seed, model, request.orientation, request.room.openings, has_locks=True)
        try:
            alone = chooser.choose(series, patience[: FEWEST if ideas else None], cancelled)
            has_variant = request.rearrange and slot < len(ideas) + len(variants)
            if not (has_variant and _repeats(alone, ideas, are_alike)):
                return alone
        except NoDesignError:
            if not ideas:
                raise
        ideas = ideas + variants
        slot %= len(ideas)
    scene, (recipe, _) = ideas[slot].scene, ideas[slot].drawn()
    own = replace(scene, style=style, clutter=request.clutter, recipe=replace(recipe, seed=request.seed))
    return chooser.as_asked(replace(ideas[slot], scene=own))


def _repeats(design: Design, others: Iterable[Design], same: Callable[[Scene, Scene], bool]) -> bool:
    return any(same(design.scene, other.scene) for other in others)


def _advance(steps: Iterator[list[Design]], cancelled: Cancelled | None) -> list[Design] | None:
    if cancelled and cancelled():
        raise CancelledError("The design was cancelled.")
    try:
        return next(steps, None)
    except BaseException:  # a search that was cut short would give other ideas than a whole one
        _search.cache_clear()
        raise


@lru_cache(maxsize=2)
def _search(
    request: Request, model: LayoutModel, catalogue: Catalogue
) -> tuple[list[Design], list[Design], Iterator[list[Design]]]:
    """The ideas so far, their variants, and the search that goes on to find more."""
    variants: list[Design] = []
    return [], variants, _steps(Chooser(request, model, catalogue), model, variants)


def _steps(chooser: Chooser, model: LayoutModel, variants: list[Design]) -> Iterator[list[Design]]:
    """After each candidate, those that have now become ideas. It adds to `variants` as it goes."""
    request, budget = chooser.request, min(WORK // max(len(chooser.moving), 1), MOST_CANDIDATES)
    seeds = count(request.seed * MOST_CANDIDATES)
    series = (next(fresh(seed, model, request.orientation, request.room.openings)) for seed in seeds)
    # Each run starts afresh, so that a piece which was given up on gets another chance.
    judged = chain.from_iterable(chooser.judged(islice(series, SEEDS)) for _ in count())
    passing, waiting, taken = list[Verdict](), list[Verdict](), list[Design]()
    for step, (verdict, _) in zip(range(1, budget + 1), judged, strict=False):
        if not verdict.failures:
            passing.append(replace(verdict, design=Design(verdict.design.scene, None, None, None, ())))
            waiting.append(verdict)
        limit, known = (
            GOOD_ENOUGH + (AT_WORST - GOOD_ENOUGH) * step / budget + unavoidable(passing),
            len(taken),
        )
        if step == budget and passing:
            limit = max(limit, AT_WORST + min(each.blemish for each in passing))
        for each in sorted(waiting, key=lambda each: each.blemish):
            if each.blemish > limit:
                continue
            waiting.remove(each)
            if not _repeats(each.design, taken, are_alike):
                taken.append(each.design)
            elif len(variants) < SEEDS and not _repeats(each.design, taken + variants, are_twins):
                variants.append(each.design)
        yield taken[known:]
