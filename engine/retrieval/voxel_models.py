"""Catalogue models on the volume's grid."""

from functools import cache
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.entry import SHAPE_CELLS
from engine.retrieval.matching import Mask, VoxelModel
from engine.room import Point3
from engine.voxels.volume import LARGE_GRID

LEAST_FILL = 0.24  # share of a voxel: a table top is enough
OVERREACH = 0.1  # of a voxel
SAMPLES = 3  # a side of a voxel, for a model that stands diagonally


def _cells_along(length: float, stride: float) -> int:
    return min(max(1, int(length / stride + 0.5)), LARGE_GRID[0])


@cache
def _pooling(count: int) -> NDArray[np.float32]:
    """[count, 16]: the share of each of `count` voxels that each cell of a shape takes up."""
    voxel, cell = np.arange(count)[:, None], np.arange(SHAPE_CELLS) * count / SHAPE_CELLS
    overlap = np.minimum(voxel + 1, cell + count / SHAPE_CELLS) - np.maximum(voxel, cell)
    return overlap.clip(0).astype(np.float32)


def _filled(shares: NDArray[np.floating]) -> Mask:
    """A layer that holds only legs or a stem keeps its fullest voxels, so that a wiry model stays whole."""
    return shares >= np.clip(0.5 * shares.max((0, 1)), 1e-6, LEAST_FILL)


def voxelise_model(shape: Mask, size: Point3, stride: float) -> Mask:
    """A 16³ shape at the given size, over a whole number of voxels, with its front to -Y."""
    x, y, z = (_pooling(_cells_along(side, stride)) for side in size)
    layers = y @ (shape.astype(np.float32) @ z.T)
    return _filled((x @ layers.reshape(SHAPE_CELLS, -1)).reshape(len(x), len(y), len(z)))


def voxelise_diagonally(shape: Mask, size: Point3, stride: float) -> Mask:
    """The same, turned 45 degrees counter-clockwise."""
    count = _cells_along((size[0] + size[1]) / sqrt(2), stride)
    layers = shape.astype(np.float32) @ _pooling(_cells_along(size[2], stride)).T
    at = ((np.arange(count * SAMPLES) + 0.5) / SAMPLES - count / 2) * stride / sqrt(2)
    i = np.floor(((at[None] + at[:, None]) / size[0] + 0.5) * SHAPE_CELLS).astype(int)
    j = np.floor(((at[None] - at[:, None]) / size[1] + 0.5) * SHAPE_CELLS).astype(int)
    within = (np.minimum(i, j) >= 0) & (np.maximum(i, j) < SHAPE_CELLS)
    samples = layers[i % SHAPE_CELLS, j % SHAPE_CELLS] * within[..., None]
    return _filled(samples.reshape(count, SAMPLES, count, SAMPLES, -1).mean((1, 3)))


def touched_voxels(voxels: Mask, size: Point3, stride: float) -> Mask:
    """With the voxels that the model reaches into where its size was rounded down."""
    x, y, z = (int(side / stride > count + OVERREACH) for side, count in zip(size, voxels.shape, strict=True))
    rows = [
        np.arange(-before, count + after).clip(0, count - 1)
        for count, before, after in zip(voxels.shape, (x, y, 0), (x, y, z), strict=True)
    ]
    return voxels[np.ix_(*rows)] if x or y or z else voxels


def turned_models(shape: Mask, size: Point3, stride: float, turns: int) -> list[VoxelModel]:
    """A model at each of 4 or 8 equal turns counter-clockwise."""
    upright = voxelise_model(shape, size, stride)
    models = [VoxelModel(upright, touched_voxels(upright, size, stride))]
    if turns == 8:
        diagonal = voxelise_diagonally(shape, size, stride)
        models.append(VoxelModel(diagonal, diagonal))
    while len(models) < turns:  # rot90, without its checks
        models.append(VoxelModel(*(mask[:, ::-1].swapaxes(0, 1) for mask in models[-turns // 4])))
    return models
