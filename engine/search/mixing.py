"""Points between pinned designs."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from engine.room import Opening
from engine.scene import Draw, Recipe


def pad_weights(x: float, y: float) -> tuple[float, float, float, float]:
    """Weights of the pins at (0, 0), (1, 0), (0, 1) and (1, 1) of a square pad."""
    return (1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y


def mix(recipes: Sequence[Recipe], weights: Sequence[float]) -> tuple[Draw, ...]:
    """Draws for a point between recipes, heaviest first.

    Latents of one orientation are interpolated. Different orientations, and different openings, have no
    latent between them, so each keeps a draw of its own and the volumes are cross-faded.
    """
    groups: defaultdict[int, list[tuple[Draw, float]]] = defaultdict(list)
    for recipe, weight in zip(recipes, weights, strict=True):
        for draw in recipe.draws:
            if (share := weight * draw.weight) > 0:
                groups[draw.orientation].append((draw, share))
    draws = []
    for orientation, group in groups.items():
        latents = np.array([draw.latent for draw, _ in group])
        shares = [share for _, share in group]
        # A plain mean of latents is shorter than any that the generator has seen.
        mean = np.average(latents, 0, shares)
        length = np.average(np.linalg.norm(latents, axis=1), weights=shares)
        latent = tuple((mean * length / max(np.linalg.norm(mean), 1e-9)).round(4).tolist())
        by_openings: defaultdict[tuple[Opening, ...] | None, float] = defaultdict(float)
        for draw, share in group:
            by_openings[draw.openings] += share
        draws += [Draw(latent, orientation, openings, share) for openings, share in by_openings.items()]
    return tuple(sorted(draws, key=lambda draw: -draw.weight))
