"""The planner's part of a latent.

Each choice is a quantile of what the planner expects, so a latent that moves a little moves its pieces a
little. A place's quantile is an angle, with the cells in order round the room: pieces slide along the walls,
and a blend takes the short way round.
"""

from collections.abc import Mapping
from math import atan2, tau

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

# For each kind, two sets of: whether there is one, its place as a point about the origin, and its size.
NUMBERS = (2, 4)
GOLDEN = 0.618034


def with_angles(numbers: NDArray[np.float64], angles: Mapping[int, float]) -> NDArray[np.float64]:
    """The numbers, with the first piece of each of these kinds that share of the way round the room."""
    table = numbers.reshape(-1, *NUMBERS).copy()
    for kind, share in angles.items():
        table[kind, 0, 1:3] = np.hypot(*table[kind, 0, 1:3]) * np.array(
            [np.cos(tau * share), np.sin(tau * share)]
        )
    return table.ravel()


def quantiles_for(numbers: NDArray[np.float64], turn: int) -> tuple[float, float, float]:
    """Uniform numbers for whether a kind's piece number `turn` is there, for its place and for its size."""
    presence, x, y, size = numbers[min(turn, 1)]
    later = max(turn - 1, 0) * GOLDEN  # they share the second set
    return (ndtr(presence) + later) % 1, (atan2(y, x) / tau + later) % 1, ndtr(size)


def sharpened(odds: NDArray, power: float, rare: float) -> NDArray[np.float64]:
    """Shares in proportion to a power of the odds, without those under `rare` times the best."""
    relative = odds.astype(float) / odds.max()
    kept = np.power(relative, power, out=np.zeros_like(relative), where=relative >= rare)
    return kept / kept.sum()


def at_quantile(shares: NDArray[np.float64], order: NDArray[np.intp], quantile: float) -> int:
    """The index at which the shares, taken in this order, add up to the quantile."""
    return int(order[np.searchsorted(shares[order].cumsum(), min(max(quantile, 1e-9), 1 - 1e-9))])
