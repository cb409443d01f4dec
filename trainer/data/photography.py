"""Take training views of labelled volumes."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt
from torch import Tensor

from engine.projection import FIELD_OF_VIEW, Rays, render_labels, trace
from engine.voxels.volume import GRID, INSIDE, Grid, Volume, grid_holding
from trainer.data.view_set import DEPTH_STEPS, Views

WALL_GAP = 0.62  # metres; clear of any wardrobe
EYE = (1.35, 1.7)
PITCH = (-24.0, 2.0)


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
    heights, pitches = rng.uniform(*EYE, count) / stride, rng.uniform(*PITCH, count)
    return np.column_stack([places, heights, yaws, pitches, np.full(count, FIELD_OF_VIEW)])


def render_views(labels: Tensor, cameras: Tensor, plans: Tensor, layers: Tensor) -> Views:
    """One view of each volume of labels [N, X, Y, Z]."""
    depths, images = render_labels(labels, trace_views(cameras, plans, layers))
    dtype = torch.int16 if labels.shape[3] == GRID[2] else torch.int32  # the large grid's diagonal overflows
    return Views((depths * DEPTH_STEPS).round().to(dtype), images, cameras, plans, layers)


def photograph(
    volumes: Sequence[Volume], views_a_room: int, rng: np.random.Generator, grid: Grid = GRID
) -> Views:
    labels = np.zeros((len(volumes), *grid), np.uint8)
    plans = np.zeros((len(volumes), *grid[:2]), np.uint8)
    for index, volume in enumerate(volumes):
        nx, ny, nz = volume.frame.shape
        labels[index, :nx, :ny, :nz], plans[index, :nx, :ny] = volume.labels, volume.plan
    layers = np.array([volume.frame.shape[2] for volume in volumes], np.uint8)
    cameras = np.concatenate([sample_cameras(v.plan, v.frame.stride, views_a_room, rng) for v in volumes])
    rooms = [torch.from_numpy(array.repeat(views_a_room, 0)) for array in (labels, plans, layers)]
    return render_views(rooms[0], torch.from_numpy(cameras).float(), rooms[1], rooms[2])
