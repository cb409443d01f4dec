"""The paper's multi-view discriminator (its section 4.3), and the variants of its table 2."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm

from engine.projection import IMAGE_SIZE
from trainer.training.settings import PaperSettings

BLOCKS = 4
CELLS = -(-IMAGE_SIZE[0] // 2**BLOCKS) * -(-IMAGE_SIZE[1] // 2**BLOCKS)  # what is left of an image
DEPTH, LABELS, BOTH = slice(0, 1), slice(1, None), slice(None)
# For each variant its judges, and for each judge the channels that each of its encoders reads.
JUDGES = {
    "joint": [[DEPTH, LABELS]],
    "single_view": [[DEPTH, LABELS]],
    "one_encoder": [[BOTH]],
    "separate": [[DEPTH], [LABELS]],
}


def normed(layer: nn.Conv2d | nn.Linear) -> nn.Module:
    """With orthogonal weights and spectral normalisation."""
    # With all its singular values equal, a layer loses nothing by being divided by the greatest.
    nn.init.orthogonal_(layer.weight)
    return spectral_norm(layer)


def encoder(channels: int, width: int) -> nn.Sequential:
    """Images [N, channels, H, W] to features [N, F]."""
    layers: list[nn.Module] = []
    for before, after in pairwise([channels, *(width * 2**block for block in range(BLOCKS))]):
        layers += [normed(nn.Conv2d(before, after, 3, 2, 1)), nn.ReLU()]
    return nn.Sequential(*layers, nn.Flatten())


class Judge(nn.Module):
    """One score for each `views` images in a row, from all their features side by side."""

    def __init__(self, parts: list[slice], channels: int, views: int, width: int) -> None:
        super().__init__()
        self.parts, features = parts, CELLS * width * 2 ** (BLOCKS - 1)
        self.joined = views * len(parts) * features
        self.encoders = nn.ModuleList(encoder(len(range(channels)[part]), width) for part in parts)
        self.score = nn.Sequential(
            normed(nn.Linear(self.joined, features // 4)), nn.ReLU(), normed(nn.Linear(features // 4, 1))
        )

    def forward(self, images: Tensor) -> Tensor:
        features = [read(images[:, part]) for read, part in zip(self.encoders, self.parts, strict=True)]
        return self.score(torch.cat(features, 1).view(-1, self.joined))


class MultiViewDiscriminator(nn.Module):
    def __init__(self, class_count: int, settings: PaperSettings) -> None:
        super().__init__()
        views = 1 if settings.variant == "single_view" else settings.views
        self.judges = nn.ModuleList(
            Judge(parts, 2 + class_count, views, settings.discriminator_width)
            for parts in JUDGES[settings.variant]
        )

    def forward(self, images: Tensor) -> Tensor:
        """Images [B, views, H, W, depth + 1 + C] to scores [B, S], each of which has a loss of its own."""
        stack = images.flatten(0, 1).movedim(-1, 1)
        return torch.cat([judge(stack).view(len(images), -1) for judge in self.judges], 1)
