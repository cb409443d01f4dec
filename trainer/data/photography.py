"""Take training views of labelled volumes."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt
from torch import Tensor

from engine.camera import FIELD_OF_VIEW
from engine.projection import Rays, render_labels, trace
from engine.voxels.volume import GRID, INSIDE, Grid, Volume, grid_holding
from trainer.data.view_set import DEPTH_STEPS, Views

WALL_GAP = 0.62  # metres; clear of any wardrobe
EYE = (1.35, 1.7)
PITCH = (-24.0, 2.0)
SMALL_ROOM, TILT = (
    2.8,
    18.0,
)  # for each metre that a room is smaller, one looks so many degrees more up and down
VIEWS_A_BATCH = 64


def trace_views(cameras: Tensor, plans: Tensor, layers: Tensor) -> Rays:
    """A view set's cameras are in voxels, and so are the depths of these rays."""
    return trace(cameras, plans, layers.long(), (1.0, 1.0, 1.0), height=grid_holding(plans.shape[1])[2])


def sample_cameras(plan: NDArray[np.uint8], stride: float, count: int, rng: np.random.Generator) -> NDArray:
    """[count, 6], towards the room's edge and within 45 degrees of facing its centre.

    Only the outline decides. Cameras that dodged furniture would teach the generator to dodge cameras.
    """
    inside = (plan & INSIDE).astype(bool)
    gaps = (distance_transform_edt(np.pad(inside, 1))[1:-1, 1:-1] - 1) * stride
    cells = np.argwhere(inside & (gaps >= min(WALL_GAP - stride / 2, gaps.max())))
    centre = np.argwhere(inside).mean(0)
    weights = ((cells - centre) ** 2).sum(1) + 1
    places = rng.choice(cells, count, p=weights / weights.sum()) + rng.uniform(0.1, 0.9, (count, 2))
    dx, dy = (centre + 0.5 - places).T
    yaws = np.degrees(np.arctan2(dy, dx)) + rng.uniform(-45, 45, count)
    tilt = TILT * max(0.0, SMALL_ROOM - stride * inside.sum() ** 0.5)
    heights, pitches = rng.uniform(*EYE, count) / stride, rng.uniform(PITCH[0] - tilt, PITCH[1] + tilt, count)
    return np.column_stack([places, heights, yaws, pitches, np.full(count, FIELD_OF_VIEW)])


def render_views(labels: Tensor, cameras: Tensor, plans: Tensor, layers: Tensor) -> Views:
    """One view of each volume of labels [N, X, Y, Z]. The other arguments are as in `Views`."""
    dtype = torch.int16 if labels.shape[3] == GRID[2] else torch.int32  # the large grid's diagonal overflows
    batches, parts = [tensor.split(VIEWS_A_BATCH) for tensor in (labels, cameras, plans, layers)], []
    for volumes, *rooms in zip(*batches, strict=True):
        depths, images = render_labels(volumes, trace_views(*rooms))
        parts.append(Views((depths * DEPTH_STEPS).round().to(dtype), images, *rooms))
    return Views.join(parts)


def views_in_grid(rooms: Sequence[tuple[NDArray, NDArray]], cameras: NDArray, grid: Grid) -> Views:
    """What cameras [N, 6] see, each of its own labels [X, Y, Z] and floor plan [X, Y]."""
    if len(rooms) > VIEWS_A_BATCH:  # thousands of whole grids would not fit in memory
        batches = (slice(start, start + VIEWS_A_BATCH) for start in range(0, len(rooms), VIEWS_A_BATCH))
        return Views.join([views_in_grid(rooms[rows], cameras[rows], grid) for rows in batches])
    labels, plans = np.zeros((len(rooms), *grid), np.uint8), np.zeros((len(rooms), *grid[:2]), np.uint8)
    for row, (volume, plan) in enumerate(rooms):
        nx, ny, nz = volume.shape
        labels[row, :nx, :ny, :nz], plans[row, :nx, :ny] = volume, plan
    layers = np.array([volume.shape[2] for volume, _ in rooms], np.uint8)
    return render_views(*map(torch.from_numpy, (labels, cameras.astype(np.float32), plans, layers)))


def photograph(volumes: Sequence[Volume], each: int, rng: np.random.Generator, grid: Grid = GRID) -> Views:
    """`each` views in a row of every volume, from random cameras."""
    cameras = np.concatenate([sample_cameras(v.plan, v.frame.stride, each, rng) for v in volumes])
    return views_in_grid([(v.labels, v.plan) for v in volumes for _ in range(each)], cameras, grid)
