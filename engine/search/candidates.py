"""The fixed series of candidates that a seed stands for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, cycle, repeat

import numpy as np

from engine.networks.drawing import ORIENTATIONS, as_latent, varied
from engine.room import Opening
from engine.scene import Draw

FIRST_PLACES = (0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7)  # in a seed's order of orientations
ORIENTATION_BIAS = 0.9  # how much a seed cares for its own orientations, in units of cost
WIDENING = 64  # candidates after which a search about a latent has doubled its reach
DISTANCE_COST = 12.0  # cost of ending up at an unrelated latent when the nearest was asked for


@dataclass(frozen=True)
class Candidate:
    draw: Draw
    penalty: float = 0.0  # added to every cost of it


Series = Iterator[Candidate]


def fresh(seed: int, size: int, orientation: int | None, openings: tuple[Opening, ...] | None) -> Series:
    """Independent latents in all orientations, of which each seed has its favourites.

    Without favourites, the orientation that suits the doors best would win for every seed. Consecutive
    seeds start from different ones.
    """
    rng = np.random.default_rng(seed)
    order = sorted(rng.permutation(ORIENTATIONS).tolist(), key=lambda other: other != seed % ORIENTATIONS)
    places = chain(FIRST_PLACES, cycle(range(ORIENTATIONS)))
    if orientation is not None:
        order, places = [orientation], chain(repeat(0))
    for place in places:
        latent = as_latent(rng.standard_normal(size))
        yield Candidate(Draw(latent, order[place], openings), ORIENTATION_BIAS * place**0.5)


def variations(seed: int, original: Draw, strength: float, openings: tuple[Opening, ...] | None) -> Series:
    """Latents at one distance from the original; only a long search goes further."""
    rng = np.random.default_rng([seed, 1])
    # A generator that is told of openings for the first time draws another room, so at first it is not.
    as_before = None if original.openings is None else openings
    for index in count():
        late = max(0.0, index / WIDENING - 0.5)
        reach = min(1.0, strength + late * max(strength, 0.2))
        latent = varied(original.latent, rng.standard_normal(len(original.latent)), reach)
        shown = openings if late and index % 2 else as_before
        yield Candidate(Draw(latent, original.orientation, shown), DISTANCE_COST * (reach - strength) / 4)


def neighbours(original: Draw, openings: tuple[Opening, ...] | None) -> Series:
    """The original, then latents ever further from it, at a growing penalty."""
    rng = np.random.default_rng(0)
    for index in count():
        reach = min(1.0, 0.06 * index**0.5)
        latent = varied(original.latent, rng.standard_normal(len(original.latent)), reach)
        shown = openings if index % 2 or original.openings is not None else None
        yield Candidate(Draw(latent, original.orientation, shown), DISTANCE_COST * reach)
