"""Which classes a room of a 0.2.0 model will hold: one switch for each, thrown by the latent and the room.

A network that is smooth in its latent draws half a desk on the way from no desk to a desk. A steep switch
makes that stretch of latents short.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.plan_features import extents

STEEPNESS = 40.0
FACT_COUNT = 6
MOST_BIAS = 4.0  # standard deviations


class Switches(nn.Module):
    """Each class's switch is a direction in the latent, and a bias from the room's size and openings."""

    def __init__(self, class_count: int, latent_size: int) -> None:
        super().__init__()
        self.directions = nn.Parameter(nn.init.orthogonal_(torch.empty(class_count, latent_size)))
        self.bias = nn.Sequential(nn.Linear(FACT_COUNT, 32), nn.Tanh(), nn.Linear(32, class_count))

    def forward(self, latents: Tensor, features: Tensor) -> Tensor:
        """Latents [B, L] to [B, C], from 0 for off to 1 for on."""
        sizes = torch.cat([extents(features[:, 0]), features[:, 0].sum((1, 2)).sqrt()[:, None]], 1)
        marks = features[:, 2:5]  # a window, whether openings are known, and the height
        facts = marks.sum((2, 3)) / marks.count_nonzero((2, 3)).clamp_min(1)
        with torch.autocast(latents.device.type, enabled=False):
            bias = MOST_BIAS * self.bias(torch.cat([(sizes - 20) / 6, facts], 1)).tanh()
            return torch.sigmoid(
                STEEPNESS * (latents.float() @ functional.normalize(self.directions).T + bias)
            )
