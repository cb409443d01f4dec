"""Points between pinned designs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf

import numpy as np

from engine.design import Design
from engine.errors import InputError
from engine.room import Opening
from engine.scene import Draw, Recipe


def pad_weights(x: float, y: float) -> tuple[float, float, float, float]:
    """Weights of the pins at (0, 0), (1, 0), (0, 1) and (1, 1) of a square pad."""
    return (1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y


def shares_of(pins: Sequence[Design], weights: Sequence[float]) -> tuple[Design, list[float]]:
    """The nearest pin, and the weights scaled to add up to 1."""
    if len(pins) != len(weights) or not all(weight >= 0 for weight in weights) or not 0 < sum(weights) < inf:
        raise InputError("A blend needs one weight for each pin, none below zero and not all zero.")
    return pins[int(np.argmax(weights))], np.divide(weights, sum(weights)).tolist()


def recipe_between(
    pins: Sequence[Design], shares: Sequence[float], comparable: Callable[[Recipe, Draw], Draw]
) -> Recipe:
    """With the λ, method and wishes of the nearest pin, and no sketch. `comparable` readies each draw for `mix`."""
    recipes = [pin.drawn()[0] for pin in pins]
    if len({(room.type, room.outline, room.height) for room in (pin.scene.room for pin in pins)}) > 1:
        raise InputError("Only designs of one room can be blended.")
    main, *others = mix(
        [
            (replace(comparable(recipe, draw), model=draw.model or recipe.model), share * draw.weight)
            for recipe, share in zip(recipes, shares, strict=True)
            for draw in recipe.draws
            if share * draw.weight > 0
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
        sketch=None,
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
        draws += (Draw(latent, orientation, shown, share, model) for shown, share in by_openings.items())
    return tuple(sorted(draws, key=lambda draw: -draw.weight))
