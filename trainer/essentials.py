"""The classes that every room of a type has.

A view shows only part of a room, so a discriminator cannot tell a room with no sink from one whose sink is
out of sight. This term asks for each such class somewhere, as densely as the views typically show it.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from engine.tables import room_types
from trainer.batches import Batch
from trainer.view_set import ViewSet

PATCH = 3  # voxels a side
MEASURED_VIEWS = 256


def densest_patch(volumes: Tensor) -> Tensor:
    """Volumes [C, 16, B, X, Y] to [C, B]: the most voxels that a class has over one patch of floor."""
    columns = volumes.sum(1).float()
    return functional.avg_pool2d(columns, PATCH, 1, divisor_override=1).amax((2, 3))


@dataclass(frozen=True)
class Essentials:
    channels: Tensor
    heights: (
        Tensor  # [C, 16, 1, 1, 1]: 1 where views show the class, so that it cannot count from a hiding place
    )
    densities: Tensor

    @classmethod
    def of(cls, views: ViewSet, device: torch.device) -> "Essentials":
        classes, row = views.subject.classes, room_types().get(views.subject.room_type)
        evidence = Batch(views.training[:MEASURED_VIEWS], 1 + len(classes)).evidence
        by_height = evidence.sum((2, 3, 4), keepdim=True)
        heights = (by_height > 0.15 * by_height.amax(1, keepdim=True)).float()
        seen = densest_patch(evidence * heights)
        wanted = [classes.index(name) + 1 for name in (row.essential if row else ()) if name in classes]
        channels = torch.tensor([channel for channel in wanted if seen[channel].any()], dtype=torch.long)
        densities = seen[channels].where(seen[channels] > 0, torch.nan).nanmedian(1, keepdim=True).values
        return cls(channels.to(device), heights[channels].to(device), densities.to(device))

    def shortfall(self, probabilities: Tensor, inside: Tensor) -> Tensor:
        """For each room. A logarithm, so that a class that has all but vanished is pulled back as hard."""
        if not len(self.channels):
            return inside.new_zeros(())
        chosen = probabilities.index_select(0, self.channels)
        found = densest_patch(chosen * (self.heights * inside).to(chosen.dtype))
        return functional.relu(self.densities.log() - (found + 1e-6).log()).sum() / len(inside)
