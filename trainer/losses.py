"""Loss terms. Volumes are [1 + C, 16, B, X, Y], as the generator gives them."""

from itertools import combinations

import torch
from torch import Tensor
from torch.nn import functional

from engine.volume import EMPTY
from trainer.settings import Settings

SPACE = (1, 3, 4)
LOGIT_RANGE = 5.0


class _Softmax(torch.autograd.Function):
    """Softmax over classes. Torch's own backward pass is ten times slower along a leading axis."""

    @staticmethod
    def forward(ctx: torch.autograd.function.FunctionCtx, logits: Tensor) -> Tensor:
        probabilities = logits.softmax(0)
        ctx.save_for_backward(probabilities)
        return probabilities

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: torch.autograd.function.FunctionCtx, gradient: Tensor) -> Tensor:
        (probabilities,) = ctx.saved_tensors  # type: ignore[attr-defined]
        weighted = gradient * probabilities
        return weighted.addcmul_(probabilities, weighted.sum(0), value=-1)


def class_probabilities(logits: Tensor) -> Tensor:
    return _Softmax.apply(logits)


def reconstruction_loss(logits: Tensor, evidence: Tensor, solid_weight: float) -> Tensor:
    """Cross-entropy over the voxels that a view saw, for each view."""
    by_class = -(logits.log_softmax(0) * evidence).flatten(1).sum(1, dtype=torch.float32)
    return (by_class[EMPTY] + solid_weight * by_class[1:].sum()) / logits.shape[2]


def shape_penalty(logits: Tensor, probabilities: Tensor, inside: Tensor, settings: Settings) -> Tensor:
    """Keeps the softmax from saturating, and prefers decided voxels and few faces and edges, seen or not."""

    def energy(tensor: Tensor) -> Tensor:
        return (tensor * tensor).sum().float()

    inside = inside.to(logits.dtype).contiguous()
    excess = functional.softshrink(logits - logits.mean(0), LOGIT_RANGE) * inside
    solid = probabilities[1:] * inside
    faces = {axis: solid.diff(dim=axis) for axis in SPACE}
    edges = [faces[first].diff(dim=second) for first, second in combinations(SPACE, 2)]
    tidiness = settings.smoothness / 2 * sum(map(energy, faces.values()))
    tidiness += settings.squareness * sum(map(energy, edges))
    tidiness += settings.decisiveness * ((1 - (probabilities * probabilities).sum(0).float()) * inside).sum()
    return settings.logit_cap * energy(excess) / logits.numel() + tidiness / len(inside)
