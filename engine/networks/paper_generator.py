"""The paper's generator: HoloGAN's 3D network, steered by an encoder of the room (its section 4.1)."""

from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.network import SLOPE, Network, check_channels
from engine.networks.plan_features import extents
from engine.projection import room_masks
from engine.voxels.volume import EMPTY, GRID, INSIDE, LARGE_GRID, Grid

BLOCKS = 4
SHRINKAGE = 2**BLOCKS  # of the first volume's sides against the grid's, and of the last one's channels


@dataclass(frozen=True)
class PaperArchitecture:
    """The sizes of the paper's network, by default as published."""

    network: ClassVar[str] = "paper"
    inputs: ClassVar[tuple[str, ...]] = ("latent", "outline", "height")
    grids: ClassVar[tuple[Grid, ...]] = (GRID, LARGE_GRID)

    latent_size: int = 128
    width: int = 512  # channels of the first volume; each block halves them

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        check_channels(record["latent_size"], record["width"])
        if record["width"] % (2 * SHRINKAGE):
            raise ValueError(f"width must be a multiple of {2 * SHRINKAGE}")
        return cls(record["latent_size"], record["width"])

    def build(self, class_count: int, grid: Grid) -> "PaperGenerator":
        return PaperGenerator(class_count, self, grid)


class AdaIN(nn.Module):
    """Each channel is normalised over its volume, then scaled and shifted by an MLP of the latent."""

    def __init__(self, channels: int, latent_size: int) -> None:
        super().__init__()
        self.style = nn.Sequential(
            nn.Linear(latent_size, latent_size), nn.LeakyReLU(SLOPE), nn.Linear(latent_size, 2 * channels)
        )

    def forward(self, cells: Tensor, latents: Tensor) -> Tensor:
        scale, shift = (part.flatten() for part in self.style(latents).float().chunk(2, 1))
        # As one sample with everyone's channels, so that a single kernel normalises, scales and shifts.
        channels = cells.reshape(1, len(scale), -1)
        return functional.batch_norm(channels, None, None, 1 + scale, shift, training=True).view(cells.shape)


def resampled(strided: nn.Module, cells: Tensor) -> Tensor:
    """Low volumes stay in float32: AMX gets bfloat16 wrong at one voxel high (pytorch issue 169688)."""
    if cells.shape[-1] > 2:
        return strided(cells)
    with torch.autocast(cells.device.type, enabled=False):
        return strided(cells.float())


class RoomEncoder(nn.Module):
    """Reads a room's shape, for the generator to multiply into its latent and its volumes."""

    def __init__(self, widths: list[int], first_shape: list[int], latent_size: int) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(nn.Conv3d(a, b, 3, 2, 1) for a, b in pairwise([1, *widths]))
        self.code = nn.Linear(widths[-1] * prod(first_shape), latent_size)
        # Every output is a factor, so each starts near 1.
        for layer in (*self.blocks, self.code):
            assert isinstance(layer, nn.Conv3d | nn.Linear) and layer.bias is not None
            nn.init.ones_(layer.bias)

    def forward(self, rooms: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Masks [B, X, Y, Z] to the code z_r, and a feature volume at each resolution, coarsest first."""
        volumes = [rooms[:, None].float()]
        for block in self.blocks:
            volumes.append(functional.leaky_relu(resampled(block, volumes[-1]), SLOPE))
        return self.code(volumes[-1].flatten(1)), volumes[:0:-1]


class PaperGenerator(Network):
    """It draws the whole grid, with the room in the middle of its floor."""

    def __init__(self, class_count: int, architecture: PaperArchitecture, grid: Grid) -> None:
        super().__init__()
        self.architecture, self.grid = architecture, grid
        widths = [architecture.width // 2**block for block in range(BLOCKS + 1)]
        first_shape, latent_size = [side // SHRINKAGE for side in grid], architecture.latent_size
        self.constant = nn.Parameter(torch.randn(1, widths[0], *first_shape))
        self.room_encoder = RoomEncoder([width // 4 for width in widths[-2::-1]], first_shape, latent_size)
        self.doublings = nn.ModuleList(nn.ConvTranspose3d(a, b, 3, 2, 1, 1) for a, b in pairwise(widths))
        self.styles = nn.ModuleList(AdaIN(width, latent_size) for width in widths)
        self.head = nn.Conv3d(widths[-1], 1 + class_count, 3, padding=1)
        # Random kernels draw a checkerboard that takes long to unlearn, so each starts as an interpolation.
        tent = torch.tensor([0.5, 1, 0.5])
        with torch.no_grad():
            for layer in (*self.doublings, self.head):
                assert isinstance(layer, nn.ConvTranspose3d | nn.Conv3d)
                mixture = layer.weight[..., :1, :1, :1] * (1 if layer is self.head else 4)
                layer.weight.copy_(mixture * tent.view(3, 1, 1) * tent.view(3, 1) * tent)
            assert self.head.bias is not None
            self.head.bias[EMPTY] += 5  # a room that started out solid would stop every ray at the lens

    def forward(self, latents: Tensor, rooms: Tensor) -> Tensor:
        """Latents [B, L] and `room_masks` to logits [B, 1 + C, X, Y, Z]."""
        code, room_volumes = self.room_encoder(rooms)
        latents = latents * code
        cells = self.constant.expand(len(latents), -1, -1, -1, -1)
        for style, room, doubling in zip(self.styles[:-1], room_volumes, self.doublings, strict=True):
            cells = functional.leaky_relu(style(cells, latents), SLOPE)
            # The room scales the first quarter of the channels.
            factors = functional.pad(room, (0, 0, 0, 0, 0, 0, 0, cells.shape[1] - room.shape[1]), value=1)
            cells = resampled(doubling, cells * factors)
        cells = functional.leaky_relu(self.styles[-1](cells, latents), SLOPE)
        return self.head(cells)

    def room_logits(self, latents: Tensor, plans: Tensor, layers: Tensor, sketches: object = None) -> Tensor:
        middled, offsets = centred(plans, self.grid)
        logits = self(latents, room_masks(middled, layers, self.grid[2]))
        return _shifted(logits.movedim(1, -1), offsets, *plans.shape[1:]).permute(4, 3, 0, 1, 2)


def centred(plans: Tensor, grid: Grid) -> tuple[Tensor, Tensor]:
    """Floor plans moved from the grid's corner to its middle, and by how many voxels [B, 2]."""
    offsets = (grid[0] - extents(plans & INSIDE).long()) // 2
    padded = functional.pad(plans, (0, grid[1] - plans.shape[2], 0, grid[0] - plans.shape[1]))
    return _shifted(padded, -offsets, *grid[:2]), offsets


def _shifted(cells: Tensor, starts: Tensor, nx: int, ny: int) -> Tensor:
    """[B, nx, ny, ...] of `cells`, each from its own start, wrapping round."""
    rows, x, y = (torch.arange(count, device=cells.device) for count in (len(cells), nx, ny))
    x, y = (starts[:, :1] + x) % cells.shape[1], (starts[:, 1:] + y) % cells.shape[2]
    return cells[rows[:, None, None], x[:, :, None], y[:, None]]
