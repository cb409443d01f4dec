"""The room-conditioned generator: a latent and a floor plan to class logits for every voxel."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.network import SLOPE, Network, check_channels
from engine.networks.plan_features import BLOCK, FEATURE_COUNT, OPENING_FEATURES, extents, plan_features
from engine.networks.switches import Switches
from engine.voxels.volume import EMPTY, GRID, Grid

SKETCH = 5  # cells a side of the latent's first map, which is stretched over the room


@dataclass(frozen=True)
class Architecture:
    """The sizes of the compact network."""

    network: ClassVar[str] = "compact"
    inputs: ClassVar[tuple[str, ...]] = ("latent", "outline", "height", "openings")
    grids: ClassVar[tuple[Grid, ...]] = (GRID,)

    latent_size: int = 40
    style_size: int = 192
    widths: tuple[int, int, int] = (128, 64, 48)  # channels at a quarter, a half and full resolution
    switches: bool = False  # as the models of 0.2.0 have; see `Switches`

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        coarse, middle, fine = record["widths"]
        check_channels(record["latent_size"], record["style_size"], coarse, middle, fine)
        switches = bool(record.get("switches"))  # version 1 had none
        return cls(record["latent_size"], record["style_size"], (coarse, middle, fine), switches)

    def build(self, class_count: int, grid: Grid) -> "Generator":
        return Generator(class_count, self)


class Modulated(nn.Module):
    """A convolution whose output the style scales and shifts."""

    def __init__(self, convolution: nn.Conv2d | nn.ConvTranspose2d, style_size: int) -> None:
        super().__init__()
        self.convolution = convolution
        self.modulation = nn.Linear(style_size, 2 * convolution.out_channels)

    def forward(self, cells: Tensor, style: Tensor, room: Tensor | None = None) -> Tensor:
        scale, shift = self.modulation(style)[..., None, None].chunk(2, 1)
        cells = self.convolution(cells)
        cells = torch.addcmul(shift, cells if room is None else cells + room, 1 + scale)
        return functional.leaky_relu(cells, SLOPE)


class Generator(Network):
    """A 2D network over the plan, whose last layer gives every height and class of a column.

    It works on the room's own box, not on the whole 32 x 32 grid. Cells outside the room are zeroed before
    each convolution, so the result does not depend on how far a plan is padded.
    """

    def __init__(
        self, class_count: int, architecture: Architecture, feature_count: int = FEATURE_COUNT
    ) -> None:
        super().__init__()
        self.architecture = architecture
        style, (coarse, middle, fine) = architecture.style_size, architecture.widths

        def same(channels: int) -> Modulated:
            return Modulated(nn.Conv2d(channels, channels, 3, padding=1), style)

        def double(channels_in: int, channels_out: int) -> Modulated:
            return Modulated(nn.ConvTranspose2d(channels_in, channels_out, 4, 2, 1), style)

        self.room_inputs = nn.ModuleList(
            nn.Conv2d(feature_count, width, cell, cell)
            for width, cell in ((coarse, 4), (middle, 2), (fine, 1))
        )
        # Model files name the switches' weights `inventory.*`.
        self.inventory = Switches(class_count, architecture.latent_size) if architecture.switches else None
        self.mapping = nn.Sequential(
            nn.Linear(architecture.latent_size + coarse + 2 + class_count * architecture.switches, style),
            nn.LeakyReLU(SLOPE),
            nn.Linear(style, style),
            nn.LeakyReLU(SLOPE),
        )
        self.sketch = nn.Linear(style, SKETCH * SKETCH * coarse)
        self.coarse = nn.ModuleList(same(coarse) for _ in range(3))
        self.doublings = nn.ModuleList([double(coarse, middle), double(middle, fine)])
        self.refinements = nn.ModuleList([same(middle), same(fine)])
        self.head = nn.Conv2d(fine, (1 + class_count) * GRID[2], 1)
        with torch.no_grad():
            for layer in (self.mapping[0], self.mapping[2]):
                assert isinstance(layer, nn.Linear)
                nn.init.kaiming_normal_(layer.weight, SLOPE)
            for layer in self.room_inputs:  # a model that was never shown openings then ignores them
                assert isinstance(layer, nn.Conv2d)
                layer.weight[:, OPENING_FEATURES] = 0
            assert self.head.bias is not None
            self.head.bias.view(-1, GRID[2])[EMPTY] += 5
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, latents: Tensor, features: Tensor) -> Tensor:
        """Latents [B, L] and `plan_features` to logits [1 + C, 16, B, X, Y].

        Classes and heights come first, so that work across them runs over long rows of memory.
        """
        rooms = [layer(features) for layer in self.room_inputs]
        masks = [functional.max_pool2d(features[:, :1], cell).to(rooms[0].dtype) for cell in (4, 2, 1)]
        size = extents(features[:, 0])
        summary = (functional.relu(rooms[0]) * masks[0]).sum((2, 3)) / masks[0].sum((2, 3)).clamp_min(1)
        inputs = [latents, summary, (size - 20) / 6]
        if self.inventory:
            inputs.append(4 * self.inventory(latents, features) - 2)
        style = self.mapping(torch.cat(inputs, 1))

        sketch = self.sketch(style).view(len(latents), SKETCH, SKETCH, -1)
        across, down = (stretch(size[:, axis], rooms[0].shape[2 + axis]) for axis in (0, 1))
        cells = torch.einsum("bxi,byj,bijc->bxyc", across, down, sketch).contiguous().permute(0, 3, 1, 2)
        cells = functional.leaky_relu(cells + rooms[0], SLOPE)
        for layer in self.coarse:
            cells = cells + layer(cells * masks[0], style)
        for level, (doubling, refinement) in enumerate(zip(self.doublings, self.refinements, strict=True)):
            cells = doubling(cells * masks[level], style, rooms[level + 1])
            cells = cells + refinement(cells * masks[level + 1], style)
        assert self.head.bias is not None
        columns = cells.permute(0, 2, 3, 1)
        logits = torch.addmm(self.head.bias[:, None], self.head.weight.flatten(1), columns.flatten(0, 2).T)
        return logits.view(-1, GRID[2], *columns.shape[:3])

    def room_logits(self, latents: Tensor, plans: Tensor, layers: Tensor, sketches: object = None) -> Tensor:
        return self(latents, plan_features(plans, layers))


def stretch(lengths: Tensor, cells: int) -> Tensor:
    """[B, cells, SKETCH]: linear interpolation weights that span the sketch over each room's length."""
    centres = (torch.arange(cells).to(lengths) + 0.5) * BLOCK
    place = (centres / lengths[:, None] * SKETCH - 0.5).clamp(0, SKETCH - 1)
    return functional.relu(1 - (place[..., None] - torch.arange(SKETCH).to(lengths)).abs())
