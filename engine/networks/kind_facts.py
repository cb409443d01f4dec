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
    usual: Tensor  # [K, 2]: its usual ones
    layers: Tensor  # [K, 16]: those that it usually takes
    hangs: Tensor  # [K]: its `layers` count down from the ceiling
    hollow: Tensor  # [K, 16]: the layers that it fills only in part
    clashes: Tensor  # [K, K + 3]: the kinds, and then the OPENING_BITS, with which it never shares floor
    implies: Tensor  # [K, K]: the earlier kinds that it hardly comes without

    def __init__(self, count: int) -> None:
        super().__init__()
        self.register_buffer("rank", torch.arange(count))
        self.register_buffer("channel", torch.full((count,), SKETCHED))
        self.register_buffer("usual", torch.ones(count, 2, dtype=torch.long))
        self.register_buffer("longest", torch.full((count, 2), LONGEST))
        truths = {"added": (), "hangs": (), "layers": GRID[2:], "hollow": GRID[2:], "implies": (count,)}
        for name, shape in (truths | {"clashes": (count + len(OPENING_BITS),)}).items():
            self.register_buffer(name, torch.zeros(count, *shape, dtype=torch.bool))

    def check(self, unplanned: int) -> None:
        """Raises a ValueError that says what is wrong with values from a file."""
        if sorted(self.rank.tolist()) != list(range(len(self.rank))):
            raise ValueError("its kinds' ranks are no order")
        if not all(SKETCHED <= channel <= SKETCHED + unplanned for channel in self.channel.tolist()):
            raise ValueError("a kind has a channel that its generator lacks")
        if self.longest.min() < 0 or self.usual.min() < 1 or self.longest.maximum(self.usual).max() > LONGEST:
            raise ValueError(f"a kind's sides are not 1 to {LONGEST} voxels")
        if (self.added & ((self.channel != SKETCHED) | (self.longest[:, 0] == 0))).any():
            raise ValueError("it would sketch a kind that is not planned")

    def usual_layers(self, ceilings: Tensor) -> Tensor:
        """[B, K, 16], for ceilings [B] in voxels."""
        at = torch.arange(GRID[2], device=ceilings.device)
        down = ceilings[:, None] - 1 - at
        hanging = self.layers[:, down.clamp_min(0)].transpose(0, 1) & (down >= 0)[:, None]
        return torch.where(self.hangs[:, None], hanging, self.layers)

    def in_sight(self, reached: Tensor, ceilings: Tensor) -> Tensor:
        """[B, K, X, Y]: the chance that a ray of `Sightings.reached` would meet a piece centred there."""
        bits = (self.usual_layers(ceilings) << torch.arange(GRID[2], device=reached.device)).sum(2).int()
        met = (reached.int()[:, None] & bits[..., None, None] > 0).float()

        def bands(length: int) -> Tensor:
            at, sides = torch.arange(length, device=reached.device), self.usual[..., None, None]
            offsets = at - at[:, None] + sides // 2
            return ((offsets >= 0) & (offsets < sides)).float()

        within = torch.einsum("koxi,bkij,koyj->bkoxy", bands(met.shape[2]), met, bands(met.shape[3]).flip(1))
        return within.clamp_max(1).mean(2)
