"""Loss terms. Volumes are [1 + C, 16, B, X, Y], as the generator gives them."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.autograd.function import FunctionCtx, once_differentiable
from torch.nn import functional

from engine.projection import under_ceiling
from engine.voxels.volume import EMPTY
from trainer.training.settings import GanSettings

LOGIT_RANGE = 5.0


class Drawing(NamedTuple):
    """The generator's logits as probabilities, from `draw`."""

    volumes: Tensor  # nearly one class a voxel, as in a design, with the plain softmax's gradients
    occupancy: Tensor  # [16, B, X, Y]


class _Softmax(torch.autograd.Function):
    """Softmax over classes. Torch's own backward pass is ten times slower along a leading axis."""

    @staticmethod
    def forward(ctx: FunctionCtx, logits: Tensor, sharpness: float) -> tuple[Tensor, ...]:
        soft, volumes = logits.softmax(0), (logits * sharpness).softmax(0)
        ctx.save_for_backward(soft)
        ctx.set_materialize_grads(False)
        # A sum of the classes, as 1 - P(empty) would lose all its digits in 16 bits.
        return volumes, volumes[1:].sum(0)

    @staticmethod
    @once_differentiable
    def backward(ctx: FunctionCtx, by_volumes: Tensor, by_occupancy: Tensor | None) -> tuple[Tensor, None]:
        (soft,) = ctx.saved_tensors  # type: ignore[attr-defined]
        weighted = by_volumes * soft
        if by_occupancy is not None:
            weighted[1:].addcmul_(soft[1:], by_occupancy)
        return weighted.addcmul_(soft, weighted.sum(0), value=-1), None


def draw(logits: Tensor, sharpness: float) -> Drawing:
    """A generator that may show faint voxels makes its frequencies right with pieces that never appear."""
    return Drawing(*_Softmax.apply(logits, sharpness))


def reconstruction_loss(logits: Tensor, evidence: Tensor, solid_weight: float) -> Tensor:
    """Cross-entropy over the voxels that a view saw, for each view."""
    by_class = -(logits.log_softmax(0) * evidence).flatten(1).sum(1, dtype=torch.float32)
    return (by_class[EMPTY] + solid_weight * by_class[1:].sum()) / logits.shape[2]


def above_ceiling(logits: Tensor, layers: Tensor) -> Tensor:
    """How solid it is over each room. No ray goes there, but taller rooms share the same weights."""
    lowest = int(layers.min())
    top = logits[:, lowest:]
    above = ~under_ceiling(layers, logits.shape[1]).T[lowest:, :, None, None]
    excess = functional.relu(top[1:] - top[EMPTY] + LOGIT_RANGE) * above
    return excess.sum(dtype=torch.float32) / logits[0].numel()


def shape_penalty(logits: Tensor, probabilities: Tensor, inside: Tensor, settings: GanSettings) -> Tensor:
    """Keeps the softmax from saturating, and prefers decided voxels and boxy shapes, seen or not."""

    def energy(tensor: Tensor) -> Tensor:
        return (tensor * tensor).sum().float()

    inside = inside.to(logits.dtype).contiguous()
    excess = functional.softshrink(logits - logits.mean(0), LOGIT_RANGE) * inside
    solid = probabilities[1:] * inside
    # A face against a wall is free, so that what no ray sees behind a wardrobe's doors may be filled in.
    along_x, along_y = inside[:, 1:] * inside[:, :-1], inside[:, :, 1:] * inside[:, :, :-1]
    across_x, across_y = solid.diff(dim=3) * along_x, solid.diff(dim=4) * along_y
    upright_edges = across_x.diff(dim=4) * (along_x[:, :, 1:] * along_x[:, :, :-1])
    faces = across_x, across_y, solid.diff(dim=1)
    edges = across_x.diff(dim=1), across_y.diff(dim=1), upright_edges
    tidiness = settings.smoothness / 2 * sum(map(energy, faces))
    tidiness += settings.squareness * sum(map(energy, edges))
    tidiness += settings.corners * energy(upright_edges.diff(dim=1))
    tidiness += settings.decisiveness * ((1 - (probabilities * probabilities).sum(0).float()) * inside).sum()
    return settings.logit_cap * energy(excess) / logits.numel() + tidiness / len(inside)
