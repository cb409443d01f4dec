"""Teaches the generator's switches what each one means, and how often it is on.

A view shows only part of a room, so a discriminator cannot tell a room with no sink from one whose sink is
out of sight, and it is slow to mind half a desk. So a class that is on must be somewhere, as densely as the
views show it, and one that is off nowhere. The switches are on as often as it takes for generated views to
show each pair of classes as often as real ones. A room type's essential classes are always on.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.projection import under_ceiling
from engine.tables.room_types import room_type_for
from engine.voxels.volume import GRID
from trainer.data.batches import Batch
from trainer.data.view_set import ViewSet
from trainer.training.compact.losses import Drawing

PATCH = 5  # voxels a side
MEASURED_VIEWS = 512
WHOLE = 0.3  # the quantile of the densities in view that counts as a whole piece
FIRST_VISIBILITY = 0.7
STUCK_LEVEL = 2.8
MEMORY = 100  # tallies


def densest_patch(columns: Tensor) -> Tensor:
    """Voxels a column [C, B, X, Y] to [C, B]: the most that a class has over one patch of floor."""
    patches = functional.avg_pool2d(functional.pad(columns.float(), (1,) * 4), PATCH, 1, divisor_override=1)
    return patches.amax((2, 3))


def buried(drawing: Drawing, inside: Tensor) -> Tensor:
    """1 where a class would be out of all sight: touching no air, under a stack that another class tops."""
    tops, solid = drawing.volumes.detach().clone(), drawing.occupancy.detach()
    for z in reversed(range(len(solid) - 1)):
        tops[:, z].lerp_(tops[:, z + 1], solid[z + 1])
    air = functional.pad((1 - solid) * inside.to(solid.dtype), (1, 1, 1, 1))
    along_x = air[..., 2:, 1:-1], air[..., :-2, 1:-1]
    along_y = air[..., 1:-1, 2:], air[..., 1:-1, :-2]
    return (1 - tops) * (1 - torch.stack([air[..., 1:-1, 1:-1], *along_x, *along_y]).amax(0))


def pairs(holds: Tensor) -> Tensor:
    """Independent chances [..., C] to those of each pair [..., C, C]."""
    return (holds[..., :, None] * holds[..., None, :]).diagonal_scatter(holds, 0, -2, -1)


class Presence(nn.Module):
    heights: Tensor
    densities: Tensor
    essential: Tensor
    tallies: Tensor  # [2, C, C], of generated rooms: each pair on and in view, and on

    def __init__(self, views: ViewSet, *, switches: bool) -> None:
        super().__init__()
        classes, row = views.subject.classes, room_type_for(views.subject.room_type)
        batch = Batch(views.training[:MEASURED_VIEWS], 1 + len(classes))
        # A class counts only at the heights where views show it, and so not from a hiding place.
        by_height = batch.evidence.sum((2, 3, 4), keepdim=True)
        heights = by_height > 0.15 * by_height.amax(1, keepdim=True)
        seen = densest_patch((batch.thick_evidence.bool() & heights).sum(1))[1:]
        densities = seen.where(seen > 0, torch.nan).nanquantile(WHOLE, 1, keepdim=True).nan_to_num(0)
        essential = torch.tensor([name in row.essential for name in classes]) & seen.any(1)
        for name, value in {"heights": heights, "densities": densities, "essential": essential}.items():
            self.register_buffer(name, value, persistent=False)
        visible = pairs(torch.where(essential, 1.0, FIRST_VISIBILITY))
        self.register_buffer("tallies", torch.stack([visible, torch.ones_like(visible)]), persistent=switches)

    def in_view(self, evidence: Tensor) -> Tensor:
        """[B, C] of 0 and 1. Essential classes are known to be there."""
        return ((evidence.detach().amax(1).amax((2, 3))[1:].T > 0.5) | self.essential).float()

    def switch_loss(
        self, drawing: Drawing, inside: Tensor, layers: Tensor, switches: Tensor | None
    ) -> Tensor:
        """For each room. With no switches, only the essential classes are asked for."""
        on = self.essential[:, None] if switches is None else ((switches > 0.5) | self.essential).T
        on = on & (self.densities > 0)
        dtype, off = drawing.volumes.dtype, ~functional.pad(on, (0, 0, 1, 0))[:, None, :, None, None]
        counted = ((self.heights | off) & under_ceiling(layers, GRID[2]).T[..., None, None]).to(dtype)
        counted = counted - buried(drawing, inside) * (counted * ~off)
        drawn, likely = ((v * counted).sum(1)[1:].float() * inside for v in (drawing.volumes, drawing.soft))
        found = densest_patch(drawn.detach())
        wanting = (2 * (1 - found / self.densities.clamp_min(1))).clamp(0, 1)
        push = torch.where(on, -wanting, found.clamp_max(1) * (switches is not None))
        # A logarithm of the soft volume, so that a class that has all but vanished is pulled back as hard.
        return (push * (densest_patch(drawn - drawn.detach() + likely) + 1e-6).log()).sum() / len(inside)

    def count(self, evidence: Tensor, switches: Tensor) -> Tensor:
        """One batch's part of the `tallies`."""
        on = ((switches > 0.5) | self.essential).float()
        return pairs(torch.stack([self.in_view(evidence) * on, on])).mean(1)

    def tally(self, counts: Tensor) -> None:
        self.tallies.lerp_(counts, 1 / MEMORY)

    def misfit(self, levels: Tensor, in_view: Tensor) -> Tensor:
        """Of the chance that each view shows each pair of classes, from many draws' levels [N, B, C]."""
        on = torch.sigmoid(6 * levels).unflatten(0, (2, -1))
        together = torch.einsum("hnbi,hnbj->hbij", on, on) / on.shape[1]
        together = together.diagonal_scatter(on.mean(1), 0, -2, -1)
        visibility = self.tallies[0] / self.tallies[1].clamp_min(1e-4)
        errors = together * visibility - pairs(in_view)
        weights = 1 + len(self.essential) * torch.eye(len(self.essential)).to(errors)
        # A switch that no draw ever throws would get no gradient, and so stay stuck.
        stuck = functional.softshrink(levels.mean(0), STUCK_LEVEL).square().sum()
        # Two independent estimates, as the square of one would also reward a small variance.
        return ((errors[0] * errors[1] * weights).sum() + stuck) / len(in_view)
