"""Points between pinned designs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import dist, inf

import numpy as np

from engine.design import Design
from engine.errors import InputError
from engine.networks.drawing import Leaning
from engine.room import Opening
from engine.scene import Draw, Recipe
from engine.voxels.volume import SketchBox

LEANING_POWER = 8  # of a pin's share: so pieces change over in the middle of a blend


def pad_weights(x: float, y: float) -> tuple[float, float, float, float]:
    """Weights of the pins at (0, 0), (1, 0), (0, 1) and (1, 1) of a square pad."""
    return (1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y


def shares_of(pins: Sequence[Design], weights: Sequence[float]) -> tuple[Design, list[float]]:
    """The nearest pin, and the weights scaled to add up to 1."""
    if len(pins) != len(weights) or not all(weight >= 0 for weight in weights) or not 0 < sum(weights) < inf:
        raise InputError("A blend needs one weight for each pin, none below zero and not all zero.")
    return pins[int(np.argmax(weights))], np.divide(weights, sum(weights)).tolist()


def recipe_between(pins: Sequence[Design], shares: Sequence[float]) -> Recipe:
    """With the λ, method and wishes of the nearest pin. A latent in between has no sketch yet."""
    recipes = [pin.drawn()[0] for pin in pins]
    if len({(room.type, room.outline, room.height) for room in (pin.scene.room for pin in pins)}) > 1:
        raise InputError("Only designs of one room can be blended.")
    weighted = [
        (replace(draw, model=draw.model or recipe.model), share * draw.weight)
        for recipe, share in zip(recipes, shares, strict=True)
        for draw in recipe.draws
        if share * draw.weight > 0
    ]
    # A planner has a latent between any two of its own, as the pins' sketches hold their places.
    planned = Counter(draw.model for draw, _ in weighted if draw.sketch is not None)
    openings = pins[int(np.argmax(shares))].scene.room.openings
    main, *others = mix(
        [
            (replace(draw, orientation=0, openings=openings) if planned[draw.model] > 1 else draw, share)
            for draw, share in weighted
        ]
    )
    assert main.model
    return replace(
        recipes[int(np.argmax(shares))],
        model=main.model,
        latent=main.latent,
        orientation=main.orientation,
        openings=main.openings,
        faded_in=tuple(replace(draw, model=None) if draw.model == main.model else draw for draw in others),
        seed=None,
        sketch=main.sketch,
    )


def leanings(pins: Sequence[Design], shares: Sequence[float]) -> Iterator[Leaning]:
    """The boxes that a blend prefers, each with its kind and weight: those of the pins.

    A piece that is in line with its like in another pin slides towards it. With no preference, a sofa would
    visit every place between its two, and rearrange the room at each.
    """
    planned = [
        (draw.sketch, share * draw.weight)
        for pin, share in zip(pins, shares, strict=True)
        for draw in pin.drawn()[0].draws
        if draw.sketch and share * draw.weight > 0
    ]
    if not planned:
        return
    sketches, shares = zip(*planned, strict=True)
    weights = np.power(shares, LEANING_POWER)
    for sketch, weight in zip(sketches, weights / weights.sum(), strict=True):
        for box in sketch:
            likes = [[other for other in some if _is_in_line(box, other)] for some in sketches]
            nearest = [min(some or [box], key=partial(_apart, box)) for some in likes]
            plan = np.average([other.low[:2] + other.high[:2] for other in nearest], 0, shares)
            yield box.name, tuple(plan.tolist()), weight


def _apart(a: SketchBox, b: SketchBox) -> float:
    return dist(a.low, b.low)


def _is_in_line(a: SketchBox, b: SketchBox) -> bool:
    """Of one kind, with the same back or front, and less than three times its length apart."""
    return a.name == b.name and any(
        abs(a.low[axis] - b.low[axis]) + abs(a.high[axis] - b.high[axis]) <= 1
        and _apart(a, b) < 3 * (a.high[1 - axis] - a.low[1 - axis])
        for axis in (0, 1)
    )


def mix(weighted: Sequence[tuple[Draw, float]]) -> tuple[Draw, ...]:
    """Draws for a point between some that name their models, heaviest first.

    Latents of one model and orientation are interpolated. Different models, orientations and openings have
    no latent between them, so each keeps a draw of its own and the volumes are cross-faded.
    """
    groups: defaultdict[tuple[str | None, int], list[tuple[Draw, float]]] = defaultdict(list)
    for draw, share in weighted:
        groups[draw.model, draw.orientation].append((draw, share))
    draws: list[Draw] = []
    for (model, orientation), group in groups.items():
        latents = np.array([draw.latent for draw, _ in group])
        shares = [share for _, share in group]
        # A plain mean of latents is shorter than any that the generator has seen.
        mean = np.average(latents, 0, shares)
        length = np.average(np.linalg.norm(latents, axis=1), weights=shares)
        latent = tuple((mean * length / max(np.linalg.norm(mean), 1e-9)).round(4).tolist())
        by_openings: defaultdict[tuple[Opening, ...] | None, float] = defaultdict(float)
        for draw, share in group:
            by_openings[draw.openings] += share
        sketch = group[0][0].sketch if len(group) == 1 else None
        draws += (Draw(latent, orientation, at, share, model, sketch) for at, share in by_openings.items())
    return tuple(sorted(draws, key=lambda draw: -draw.weight))
