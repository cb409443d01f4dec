"""What a planner knows of each kind besides its weights. Training measures it on the views."""

import torch
from torch import Tensor, nn

from engine.networks.lifting import LONGEST
from engine.voxels.volume import DOOR, GRID, PASSAGE, WINDOW

OPENING_BITS = (DOOR, WINDOW, PASSAGE)
SKETCHED = 1  # the generator's channel for whatever kind the sketch has at a voxel


class KindFacts(nn.Module):
    """Small whole numbers and truth values, for K kinds. Lengths are in voxels."""

    rank: Tensor  # [K]: its place in the order of planning
    channel: Tensor  # [K]: SKETCHED, or a later channel for a kind that is left to the generator
    added: Tensor  # [K]: a sketch may gain one; a radiator, or a kind that no view showed, is only ever given
    longest: Tensor  # [K, 2]: its greatest length and breadth; 0 if it is not planned
    core: Tensor  # [K]: the side of a square of its usual area
    layers: Tensor  # [K, 16]: those that it usually takes
    hangs: Tensor  # [K]: its `layers` count down from the ceiling
    hollow: Tensor  # [K, 16]: the layers that it fills only in part
    clashes: Tensor  # [K, K + 3]: the kinds, and then the OPENING_BITS, with which it never shares floor
    implies: Tensor  # [K, K]: the earlier kinds that it hardly comes without

    def __init__(self, count: int) -> None:
        super().__init__()
        numbers = {"rank": torch.arange(count), "channel": SKETCHED, "core": 1}
        for name, value in numbers.items():
            self.register_buffer(name, torch.zeros(count, dtype=torch.long) + value)
        self.register_buffer("longest", torch.full((count, 2), LONGEST))
        truths = {"added": (), "hangs": (), "layers": GRID[2:], "hollow": GRID[2:], "implies": (count,)}
        for name, shape in (truths | {"clashes": (count + len(OPENING_BITS),)}).items():
            self.register_buffer(name, torch.zeros(count, *shape, dtype=torch.bool))

    def usual_layers(self, ceilings: Tensor) -> Tensor:
        """[B, K, 16], for ceilings [B] in voxels."""
        at = torch.arange(GRID[2], device=ceilings.device)
        down = ceilings[:, None] - 1 - at
        hanging = self.layers[:, down.clamp_min(0)].transpose(0, 1) & (down >= 0)[:, None]
        return torch.where(self.hangs[:, None], hanging, self.layers)

    def in_sight(self, reached: Tensor, ceilings: Tensor) -> Tensor:
        """[B, K, X, Y]: where views with these `Sightings.reached` would have met a piece centred there."""
        bits = (self.usual_layers(ceilings) << torch.arange(GRID[2], device=reached.device)).sum(2).int()
        met = (reached.int()[:, None] & bits[..., None, None] > 0).float()
        bands = []
        for length in reached.shape[1:]:
            at = torch.arange(length, device=reached.device)
            offsets = at - at[:, None] + self.core.view(-1, 1, 1) // 2
            bands.append(((offsets >= 0) & (offsets < self.core.view(-1, 1, 1))).float())
        return torch.einsum("kxi,bkij,kyj->bkxy", bands[0], met, bands[1]) > 0
