"""How alike the layouts of a set of rooms are. Higher means less variety."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.projection import resampled

CELLS = 24


def layout_map(labels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The lowest piece in each column of a room's volume, stretched to a square."""
    lowest = np.take_along_axis(labels, (labels > 0).argmax(2)[..., None], 2)[..., 0]
    return resampled(lowest, (CELLS, CELLS)).ravel()


def layout_similarity(volumes: Sequence[NDArray[np.uint8]]) -> float:
    """Mean likeness of each room to its nearest other: cells of equal class over cells either fills."""
    maps = np.array([layout_map(labels) for labels in volumes])

    def shared(mask: NDArray[np.bool_]) -> NDArray[np.float32]:
        return mask.astype(np.float32) @ mask.T.astype(np.float32)

    both = shared(maps > 0)
    either = both.diagonal()[:, None] + both.diagonal() - both
    equal = sum((shared(maps == label) for label in np.unique(maps[maps > 0])), np.zeros_like(both))
    likeness = equal / np.maximum(either, 1)
    np.fill_diagonal(likeness, 0)
    return float(likeness.max(1).mean())
