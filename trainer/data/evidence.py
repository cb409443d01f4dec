"""A view, spread back over the voxels that its rays reached: what it says about each of them."""

import torch
from torch import Tensor

from engine.projection import Rays
from trainer.data.view_set import DEPTH_STEPS, Views

THICKNESS, GUESS_WEIGHT = 2.5, 0.4  # in voxels; against 1 for what was seen


def count_in_voxels(weights: Tensor, rays: Rays) -> Tensor:
    """Sum weights [K, B, R] of ray steps into their voxels [Z, B, X, Y]."""
    sums = weights.new_zeros(rays.shape).view(-1).scatter_add(0, rays.voxels.view(-1), weights.view(-1))
    return sums.view(rays.shape).movedim(-1, 0).contiguous()


def seen_share(reached: Tensor, rays: Rays, aimed: Tensor) -> Tensor:
    """The share of the `aimed` rays through each voxel that get as far as it."""
    return count_in_voxels(reached * rays.live, rays) / aimed


def rays_aimed(rays: Rays) -> Tensor:
    """[Z, B, X, Y]: how many rays would cross each voxel of an empty room, and at least 1."""
    return count_in_voxels(rays.live, rays).clamp_min(1)


def label_in_voxels(voxels: Tensor, labels: Tensor, rays: Rays) -> Tensor:
    """[1, Z, B, X, Y]: the greatest of the labels that fall in each voxel, or 0."""
    found = torch.zeros(rays.shape, dtype=torch.long, device=voxels.device)
    found.view(-1).scatter_reduce_(0, voxels.view(-1), labels.reshape(-1).long(), "amax")
    return found.movedim(-1, 0).contiguous()[None]


def recorded_evidence(views: Views, rays: Rays, aimed: Tensor, channels: int, dtype: torch.dtype) -> Tensor:
    """[channels, Z, B, X, Y]: each voxel's label, times how well the view saw it. Zero where it did not."""
    depths, labels = views.depths.flatten(1) / DEPTH_STEPS, views.labels.flatten(1)
    reached = (depths + 0.5 / DEPTH_STEPS - rays.entries).sign().clamp_min(0) * rays.live
    last = (reached.sum(0, keepdim=True).long() - 1).clamp_min(0)
    found = label_in_voxels(rays.voxels.gather(0, last), labels, rays)
    evidence = aimed.new_zeros(channels, *aimed.shape, dtype=dtype)
    return evidence.scatter_(0, found, seen_share(reached, rays, aimed).to(dtype)[None])


def thickened(evidence: Tensor, views: Views, rays: Rays) -> Tensor:
    """With each surface carried on into the unseen voxels right behind it.

    The inside of a wardrobe is only ever seen when there is no wardrobe, so from surfaces alone a network
    learns that it is empty.
    """
    depths, labels = views.depths.flatten(1) / DEPTH_STEPS, views.labels.flatten(1)
    behind = (rays.entries < depths + THICKNESS) * rays.live.long() * labels
    found = label_in_voxels(rays.voxels, behind, rays)
    guessed = (found > 0) & (evidence.amax(0) == 0)
    return evidence.scatter_add(0, found, GUESS_WEIGHT * guessed.to(evidence.dtype))
