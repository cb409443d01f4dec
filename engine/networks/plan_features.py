"""What the networks are told about a room, for each column of voxels."""

import torch
from torch import Tensor
from torch.nn import functional

from engine.voxels.volume import DOOR, INSIDE, WINDOW

FEATURE_COUNT = 15
OPENING_FEATURES = slice(1, 4)
BLOCK = 4  # plans are padded to a multiple of this, the networks' coarsest cell


def plan_features(plans: Tensor, layers: Tensor) -> Tensor:
    """[B, 15, X, Y], padded and zero outside the room. Channel 0 is the inside mask.

    The others: door, window, whether openings are known, height, position across the room's box, and the
    distance to the wall in each of four directions, both as it is and as a sharp nearness.
    """
    plans = functional.pad(plans, (0, -plans.shape[2] % BLOCK, 0, -plans.shape[1] % BLOCK))
    inside, door, window = ((plans & bit).bool().float() for bit in (INSIDE, DOOR, WINDOW))
    channels = [inside, door, window, door.amax((1, 2), keepdim=True), (layers.view(-1, 1, 1) - 13) / 3]
    for axis in (1, 2):
        place = torch.arange(1, plans.shape[axis] + 1).to(inside).view(-1, 1, 1).movedim(0, axis)
        channels.append((2 * place - 1) / (place * inside).amax((1, 2), keepdim=True).clamp_min(1) - 1)
        for flipped in ((), (axis,)):
            last_outside = (place * (1 - inside.flip(flipped))).cummax(axis).values
            distance = (place - last_outside - 1).clamp_min(0).flip(flipped)
            channels += [distance / 10, torch.exp(-distance / 1.5)]
    stacked = torch.stack(torch.broadcast_tensors(*channels), -1) * inside[..., None]
    return stacked.permute(0, 3, 1, 2)  # channels last in memory, which CPU convolutions prefer


def extents(inside: Tensor) -> Tensor:
    """Masks [B, X, Y] of 0 and 1 to [B, 2]: the size of each room's box in voxels."""
    filled = inside.amax(2), inside.amax(1)
    return torch.stack([(row * torch.arange(1, row.shape[1] + 1).to(row)).amax(1) for row in filled], 1)
