"""Differentiable ray consistency: depth and label images of a semantic volume.

A ray visits every voxel that it crosses, stops in each with the probability that the voxel is not empty,
and otherwise ends where it leaves the room, with the label `EMPTY`. Depth is metres along the optical axis.
"""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from engine.camera import Camera
from engine.voxels.volume import EMPTY, INSIDE, Volume

IMAGE_SIZE = (32, 18)  # width, height
Triple = tuple[float, float, float]  # metres along X, Y and Z


@dataclass(frozen=True)
class Rays:
    """For K steps of B views with R pixels: the voxels crossed, in order. They depend on no volume."""

    voxels: Tensor  # [K, B, R] indices into the flattened `shape`; meaningless where not `live`
    live: Tensor  # [K, B, R] 1.0 until the ray leaves the room
    entries: Tensor  # [K, B, R] depth at which it enters each voxel
    exits: Tensor  # [B, R] depth at which it leaves the room
    shape: tuple[int, int, int, int]  # rooms, X, Y, Z
    size: tuple[int, int]  # the images' width and height


def resampled(image: NDArray, shape: tuple[int, ...]) -> NDArray:
    """[H, W] to `shape`, by the nearest pixel: a mean across an edge would belong to neither side."""
    picks = (((np.arange(n) + 0.5) * had / n).astype(int) for n, had in zip(shape, image.shape, strict=True))
    return image[np.ix_(*picks)]


def under_ceiling(layers: Tensor, height: int) -> Tensor:
    """Ceiling heights [B] in voxels to a mask [B, height]."""
    return torch.arange(height, device=layers.device) < layers[:, None]


def room_masks(plans: Tensor, layers: Tensor, height: int) -> Tensor:
    """[B, X, Y, height]: true between the walls of floor plans [B, X, Y] and under their ceilings [B]."""
    return (plans & INSIDE).bool()[..., None] & under_ceiling(layers, height)[:, None, None]


def pixel_directions(cameras: Tensor, size: tuple[int, int]) -> Tensor:
    """[B, R, 3], row by row from the top left, each one metre long along the optical axis."""
    yaw, pitch, fov = cameras[:, 3:].deg2rad().unbind(1)
    forward = torch.stack([yaw.cos() * pitch.cos(), yaw.sin() * pitch.cos(), pitch.sin()], 1)
    right = torch.stack([yaw.sin(), -yaw.cos(), torch.zeros_like(yaw)], 1)
    down = torch.linalg.cross(forward, right)
    columns, rows = ((torch.arange(n).to(cameras) + 0.5 - n / 2) * 2 / size[0] for n in size)
    offsets = torch.cartesian_prod(rows, columns) * (fov / 2).tan()[:, None, None]
    # No matrix product: autocast and TF32 would round it, and the rays would miss their voxels.
    return forward[:, None] + offsets[..., :1] * down[:, None] + offsets[..., 1:] * right[:, None]


@torch.no_grad()
def trace(
    cameras: Tensor,
    plans: Tensor,
    layers: Tensor | int,
    pitch: Triple,
    *,
    height: int | None = None,
    size: tuple[int, int] = IMAGE_SIZE,
) -> Rays:
    """Exact voxel traversal (Amanatides and Woo) for cameras [B, 6] in floor plans [B, X, Y].

    With fewer plans than cameras, each plan takes as many cameras in a row.
    `layers` is each room's height in voxels, `pitch` a voxel's size in metres, and `height` the Z of the
    volumes that will be projected (the most layers, unless given).
    """
    count, nx, ny = plans.shape
    layers = torch.as_tensor(layers, device=plans.device).expand(count)
    nz = height or int(layers.max())
    in_room = room_masks(plans, layers, nz)
    # Rays walk a grid with a border of -1, so one look-up gives the voxel and says if it is in the room.
    numbered = torch.arange(in_room.numel(), device=plans.device, dtype=torch.int32).view_as(in_room)
    table = functional.pad(numbered.masked_fill(~in_room, -1), (1,) * 6, value=-1)

    scale = cameras.new_tensor(pitch)
    origins = (cameras[:, :3] / scale).T[..., None]
    directions = (pixel_directions(cameras, size) / scale).permute(2, 0, 1).contiguous()
    cells = origins.floor().clamp(-torch.ones_like(origins), cameras.new_tensor([nx, ny, nz]).view(3, 1, 1))
    strides = cameras.new_tensor(table.stride()[1:]).view(3, 1, 1)
    spacing = 1 / directions.abs().clamp_min(1e-12)
    crossing = (spacing * torch.where(directions > 0, cells + 1 - origins, origins - cells)).unbind(0)
    moves = torch.where(directions > 0, strides, -strides)
    rooms = torch.arange(len(cameras), device=plans.device, dtype=torch.int32) // (len(cameras) // count)
    firsts = rooms[:, None] * table.stride(0)
    # Floats, as arithmetic on 0/1 floats is much quicker than `where`; they are exact at these sizes.
    at = ((cells + 1) * strides).sum(0).expand_as(moves[0]).clone()

    depth, exits, alive = torch.zeros_like(at), torch.zeros_like(at), torch.ones_like(at)
    voxels, live, entries = [], [], []
    for step in range(nx + ny + nz):
        voxel = table.view(-1).index_select(0, (at.int() + firsts).view(-1)).view_as(at)
        alive = alive * (voxel + 1).clamp_max(1)
        if step % 4 == 3 and not alive.any():
            break
        voxels.append(voxel)
        live.append(alive)
        entries.append(depth)
        depth = torch.minimum(torch.minimum(crossing[0], crossing[1]), crossing[2])
        exits = torch.maximum(exits, depth * alive)
        undecided = alive
        for axis in range(3):
            chosen = undecided * (1 + (depth - crossing[axis]).sign())
            undecided = undecided - chosen
            crossing[axis].addcmul_(chosen, spacing[axis])
            at.addcmul_(chosen, moves[axis])
    steps = torch.stack(voxels).clamp_min(0).long()
    return Rays(steps, torch.stack(live), torch.stack(entries), exits, (count, nx, ny, nz), size)


class _Transmittance(torch.autograd.Function):
    """A running product down the first axis. `cumprod` is several times slower, above all backwards."""

    @staticmethod
    def forward(ctx: torch.autograd.function.FunctionCtx, passes: Tensor) -> Tensor:
        reached = passes.new_ones(len(passes) + 1, *passes.shape[1:])
        for step, chance in enumerate(passes):
            torch.mul(reached[step], chance, out=reached[step + 1])
        ctx.save_for_backward(passes, reached)
        return reached

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: torch.autograd.function.FunctionCtx, gradient: Tensor) -> Tensor:
        passes, reached = ctx.saved_tensors  # type: ignore[attr-defined]
        behind = gradient[1:].clone()
        for step in reversed(range(len(passes) - 1)):
            behind[step].addcmul_(behind[step + 1], passes[step + 1])
        return behind * reached[:-1]


def transmittance(occupancy: Tensor, rays: Rays) -> Tensor:
    """Occupancy [B, X, Y, Z] to [K + 1, B, R]: the chance that a ray reaches each voxel, and the wall."""
    stops = occupancy.reshape(-1).gather(0, rays.voxels.view(-1)).view_as(rays.voxels) * rays.live
    return _Transmittance.apply(1 - stops)


def project(probabilities: Tensor, rays: Rays) -> tuple[Tensor, Tensor]:
    """Volumes [B, X, Y, Z, 1 + C] to expected depth [B, H, W] and label probabilities [B, H, W, 1 + C]."""
    reached = transmittance(1 - probabilities[..., EMPTY], rays)
    depth = ((reached[:-1] - reached[1:]) * rays.entries).sum(0) + reached[-1] * rays.exits
    # Most steps lie beyond a wall, so only the others are summed, ray by ray.
    ray, step = rays.live.flatten(1).T.nonzero().unbind(1)
    steps, lengths = step * rays.exits.numel() + ray, rays.live.sum(0).flatten().long()
    classes = functional.embedding_bag(
        rays.voxels.view(-1).gather(0, steps),
        probabilities[..., 1:].reshape(-1, probabilities.shape[-1] - 1),
        lengths.cumsum(0) - lengths,
        per_sample_weights=reached.view(-1).gather(0, steps),
        mode="sum",
    )
    labels = torch.cat([reached[-1].reshape(-1, 1), classes], 1)
    image = (len(rays.exits), rays.size[1], rays.size[0])
    return depth.view(image), labels.view(*image, -1)


def render_labels(labels: Tensor, rays: Rays) -> tuple[Tensor, Tensor]:
    """`project` for volumes of plain labels [B, X, Y, Z]: depth and label images, each [B, H, W]."""
    met = labels.reshape(-1)[rays.voxels] * rays.live.to(labels.dtype)
    depth, label = rays.exits, torch.zeros_like(met[0])
    for step in reversed(range(len(met))):
        solid = met[step].bool()
        depth, label = torch.where(solid, rays.entries[step], depth), torch.where(solid, met[step], label)
    image = (len(rays.exits), rays.size[1], rays.size[0])
    return depth.view(image), label.view(image)


def view_volume(volume: Volume, camera: Camera, size: tuple[int, int] = IMAGE_SIZE) -> tuple[Tensor, Tensor]:
    """Depth [H, W] and label probabilities [H, W, 1 + C] of one volume, from a camera in the room."""
    frame = volume.frame
    plans = torch.tensor(volume.plan)[None]
    rays = trace(camera.in_grid(frame)[None], plans, frame.shape[2], frame.pitch, size=size)
    depth, labels = project(torch.tensor(volume.probabilities)[None], rays)
    return depth[0], labels[0]
