"""Both terms of the paper's equation 3, for one blob against many voxelised models at once.

A model is laid over a blob with their bases level and their middle columns (index n // 2) together.
Distances are in voxels.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Mask = NDArray[np.bool_]
Cell = tuple[int, ...]
Terms = tuple[NDArray[np.float32], NDArray[np.float32]]

FAR = 20000  # more than any squared distance on the grid, and small enough to add to within int16
MARGIN = 2  # voxels of distances kept beyond what is needed now, to spare the next blob the work


class VoxelModel(NamedTuple):
    """A catalogue model at one turn, as bool [X, Y, Z] masks."""

    filled: Mask  # its shape, for the Chamfer distance
    touched: Mask  # those and the voxels that it only reaches into, for collision


def squared_distances(masks: Mask, corner: Cell, low: Cell, high: Cell) -> NDArray[np.int16]:
    """The exact distance transform over cells low..high, of masks [X, Y, Z, ...] starting at `corner`."""
    field = np.where(masks, np.int16(0), np.int16(FAR))
    for axis in (2, 1, 0):
        sources = np.arange(corner[axis], corner[axis] + field.shape[axis], dtype=np.int16)
        steps = (sources[:, None] - np.arange(low[axis], high[axis], dtype=np.int16)) ** 2
        rows = field.reshape(int(np.prod(field.shape[:axis])), len(sources), 1, -1)
        if rows.size * steps.shape[1] < 2**18:
            nearest = (rows + steps[:, :, None]).min(1)
        else:  # a slice at a time, to stay in the cache
            nearest = rows[:, 0] + steps[0, :, None]
            for index in range(1, len(sources)):
                np.minimum(nearest, rows[:, index] + steps[index, :, None], out=nearest)
        field = nearest.reshape(*field.shape[:axis], -1, *field.shape[axis + 1 :])
    return field


def corner_of(shape: Sequence[int]) -> Cell:
    """Where a mask of this shape starts, from its middle column's base."""
    return -(shape[0] // 2), -(shape[1] // 2), 0


def crop(grid: Mask, low: Cell, shape: Sequence[int]) -> Mask:
    """Part of a grid; False beyond its edges."""
    part = np.zeros(shape, bool)
    inner = [(max(a, 0), max(min(a + n, most), 0)) for a, n, most in zip(low, shape, grid.shape, strict=True)]
    if all(a < b for a, b in inner):
        target = tuple(slice(a - start, b - start) for (a, b), start in zip(inner, low, strict=True))
        part[target] = grid[tuple(slice(a, b) for a, b in inner)]
    return part


def _distinct(masks: Iterable[Mask]) -> tuple[list[Mask], NDArray[np.intp]]:
    """The different masks, and which of them each given one is."""
    numbers: dict[tuple[Cell, bytes], int] = {}
    which = np.array([numbers.setdefault((mask.shape, mask.tobytes()), len(numbers)) for mask in masks])
    return [np.frombuffer(data, bool).reshape(shape) for shape, data in numbers], which


class ModelBank:
    """Voxelised models, ready to be matched. Equal ones are worked out once."""

    def __init__(self, models: Sequence[VoxelModel]) -> None:
        filled, self._filled_of = _distinct(model.filled for model in models)
        touched, self._touched_of = _distinct(model.touched for model in models)
        boxes, self._box_of = _distinct(np.ones(mask.shape, bool) for mask in touched)
        self._shape = tuple(max(box.shape[axis] for box in boxes) for axis in range(3))
        self._corner = corner_of(self._shape)
        self._filled, self._touched, self._boxes = map(self._stack, (filled, touched, boxes))
        self._filled_counts = np.diff(self._filled.indptr).astype(np.float32)
        self._touched_counts = np.diff(self._touched.indptr).astype(np.float32)
        self._low = self._high = (0, 0, 0)
        self._field = np.zeros((0, 0, 0, len(filled)), np.int16)

    def _stack(self, masks: Sequence[Mask]) -> csr_array:
        """One row of the common canvas's cells for each mask."""
        canvas, rows = np.arange(np.prod(self._shape), dtype=np.int32).reshape(self._shape), []
        for mask in masks:
            x, y, _ = (own - common for own, common in zip(corner_of(mask.shape), self._corner, strict=True))
            rows.append(canvas[x : x + mask.shape[0], y : y + mask.shape[1], : mask.shape[2]][mask])
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        ones = np.ones(starts[-1], np.float32)
        return csr_array((ones, np.concatenate(rows), starts), shape=(len(masks), canvas.size))

    def _distances_over(self, low: Cell, shape: Sequence[int]) -> NDArray[np.int16]:
        """[*shape, models]: squared distances to each model. The stored field grows as needed."""
        high = [start + size for start, size in zip(low, shape, strict=True)]
        if any(low[a] < self._low[a] or high[a] > self._high[a] for a in range(3)):
            x, y = (max(-low[a] + MARGIN, high[a] + MARGIN, self._high[a]) for a in range(2))
            self._low, self._high = (-x, -y, min(low[2], 0)), (x, y, max(high[2] + MARGIN, self._high[2]))
            masks = self._filled.astype(bool).T.toarray(order="C").reshape(*self._shape, -1)
            self._field = squared_distances(masks, self._corner, self._low, self._high)
        return self._field[tuple(slice(a - o, b - o) for a, b, o in zip(low, high, self._low, strict=True))]

    def match(self, blob: Mask, corner: Cell, anchor: Cell, others: Mask) -> Terms:
        """Chamfer distance and collision for each model.

        `blob` starts at grid cell `corner`, models are laid at `anchor`, and `others` marks the grid's
        voxels of other classes. Collision is the IoU of a model with those of them that are in its box.
        """
        start = tuple(a - b for a, b in zip(corner, anchor, strict=True))
        to_models = np.sqrt(self._distances_over(start, blob.shape)[blob], dtype=np.float32).mean(0)
        end = tuple(a + n for a, n in zip(self._corner, self._shape, strict=True))
        to_blob = np.sqrt(squared_distances(blob, start, self._corner, end).ravel(), dtype=np.float32)
        chamfer = to_models + self._filled @ to_blob / self._filled_counts
        low = tuple(a + b for a, b in zip(anchor, self._corner, strict=True))
        around = crop(others, low, self._shape).ravel().astype(np.float32)
        shared = self._touched @ around
        collision = shared / (self._touched_counts + (self._boxes @ around)[self._box_of] - shared)
        return chamfer[self._filled_of], collision[self._touched_of]
