"""Scores one view, laid out over its room's plan, where a bed is the same size from every camera."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.network import SLOPE
from engine.networks.plan_features import BLOCK, FEATURE_COUNT
from engine.voxels.volume import EMPTY, GRID

Widths = tuple[int, int, int, int]
FREE_SPACE_WEIGHT = 0.3  # a view holds far more free voxels than surface ones


class PlanEncoder(nn.Module):
    """Evidence [1 + C, 16, B, X, Y] and plan features to local features and one vector for the view."""

    def __init__(self, class_count: int, feature_count: int, widths: Widths) -> None:
        super().__init__()
        fine, middle, coarse, self.width = widths
        self.local_width = coarse
        gains = torch.ones(1 + class_count, GRID[2])
        gains[EMPTY] = FREE_SPACE_WEIGHT
        self.gains: Tensor
        self.register_buffer("gains", gains.view(-1), persistent=False)
        self.columns = nn.Linear(gains.numel(), fine, bias=False)
        self.room = nn.Linear(feature_count, fine)
        self.halvings = nn.ModuleList([nn.Conv2d(fine, middle, 4, 2, 1), nn.Conv2d(middle, coarse, 4, 2, 1)])
        self.refinements = nn.ModuleList(nn.Conv2d(width, width, 3, 1, 1) for width in (middle, coarse))
        self.wide = nn.Conv2d(coarse, self.width, 3, 2, 1)
        with torch.no_grad():
            nn.init.normal_(self.columns.weight, std=0.25)
            for layer in (*self.halvings, self.wide):
                assert isinstance(layer, nn.Conv2d)
                nn.init.kaiming_normal_(layer.weight, 1.0)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, evidence: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        cells = (self.columns.weight * self.gains @ evidence.flatten(2).flatten(0, 1)).T.contiguous()
        cells = cells.view(*evidence.shape[2:], -1) + self.room(features.permute(0, 2, 3, 1))
        cells = functional.leaky_relu(cells, SLOPE).permute(0, 3, 1, 2)
        for halving, refinement in zip(self.halvings, self.refinements, strict=True):
            cells = functional.leaky_relu(halving(cells), SLOPE)
            cells = cells + functional.leaky_relu(refinement(cells), SLOPE)
        wide = functional.leaky_relu(self.wide(cells), SLOPE)
        return cells, torch.cat([wide.sum((2, 3)) / 6, wide.amax((2, 3))], 1)


class Discriminator(nn.Module):
    """One score for the whole view, and one for each block of the plan: shapes are judged where they lie."""

    def __init__(
        self, class_count: int, feature_count: int = FEATURE_COUNT, widths: Widths = (48, 64, 96, 128)
    ) -> None:
        super().__init__()
        self.encoder = PlanEncoder(class_count, feature_count, widths)
        width = self.encoder.width
        self.local = nn.Conv2d(self.encoder.local_width, 1, 1)
        self.whole = nn.Sequential(nn.Linear(2 * width + 8, width), nn.LeakyReLU(SLOPE), nn.Linear(width, 1))

    def forward(self, evidence: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Scores [B, 1 + blocks] and their weights; the whole view weighs as much as all its blocks."""
        cells, summary = self.encoder(evidence, features)
        # The spread over the batch gives away a generator that repeats itself.
        spread = (summary.float().var(0, correction=0) + 1e-6).sqrt().view(8, -1).mean(1)
        whole = self.whole(torch.cat([summary, spread.expand(len(summary), -1)], 1))
        inside = functional.avg_pool2d(features[:, :1], BLOCK).flatten(1)
        weights = torch.cat([torch.ones_like(inside[:, :1]), inside / inside.sum(1, keepdim=True)], 1) / 2
        return torch.cat([whole, self.local(cells).flatten(1)], 1).float(), weights
