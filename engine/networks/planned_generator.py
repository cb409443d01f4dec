"""The planned network: a planner turns the latent into a sketch, and a generator draws the volume from it.

The generator does not choose among the planned kinds. Within a box it carves the piece's shape, and anywhere
it may draw the few kinds that are not planned, such as kitchen runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.conditions import Brief, Placed
from engine.networks.generator import Architecture, Generator
from engine.networks.kind_facts import SKETCHED
from engine.networks.lifting import NONE
from engine.networks.network import Network, check_channels
from engine.networks.plan_features import FEATURE_COUNT, plan_features
from engine.networks.planner import Planner
from engine.networks.quantiles import NUMBERS
from engine.networks.sketching import Sketcher
from engine.voxels.volume import EMPTY, GRID, PASSAGE, Grid

SHARED_FEATURES = FEATURE_COUNT + 1 + GRID[2]  # of `sketch_features`, before the one for each kind
SKETCH_LAYERS = slice(SHARED_FEATURES - GRID[2], SHARED_FEATURES)
KIND_FEATURES, MOST_UNPLANNED = 12, 8
IN_A_BOX, RULED_OUT = 8.0, 12.0  # logits for the sketch's kind: so a box is solid until it is carved


@dataclass(frozen=True)
class PlannedArchitecture:
    """The sizes of the planned network."""

    network: ClassVar[str] = "planned"
    inputs: ClassVar[tuple[str, ...]] = ("latent", "outline", "height", "openings", "pieces")
    grids: ClassVar[tuple[Grid, ...]] = (GRID,)

    latent_size: int = 16  # the generator's; the planner's numbers for each kind follow them
    style_size: int = 48
    widths: tuple[int, int, int] = (48, 32, 32)
    planner_width: int = 64
    unplanned: int = 2  # the most kinds that are left to the generator

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        generator = Architecture.from_record(record)
        check_channels(record["planner_width"], record["unplanned"])
        if record["unplanned"] > MOST_UNPLANNED:
            raise ValueError(f"at most {MOST_UNPLANNED} kinds can be left to the generator")
        sizes = generator.latent_size, generator.style_size, generator.widths
        return cls(*sizes, record["planner_width"], record["unplanned"])

    def build(self, class_count: int, grid: Grid) -> "PlannedGenerator":
        return PlannedGenerator(class_count, self)


def sketch_features(plans: Tensor, layers: Tensor, kinds: Tensor, boxes: Tensor, kind_count: int) -> Tensor:
    """`plan_features`, then passages, the layers that boxes [B, N, 6] take, and each kind's footprints."""
    room = plan_features(plans, layers).permute(0, 2, 3, 1)
    nx, ny = room.shape[1:3]
    x, y, z = (_spans(boxes, axis, length) for axis, length in enumerate((nx, ny, GRID[2])))
    marks = (
        torch.cat([z, functional.one_hot(kinds.clamp_min(0), kind_count).float()], -1)
        * (kinds != NONE)[..., None]
    )
    sketch = ((x[..., None] * y[:, :, None]).flatten(2).mT @ marks).clamp_max(1).view(len(plans), nx, ny, -1)
    passages = functional.pad(
        (plans & PASSAGE).bool().float(), (0, ny - plans.shape[2], 0, nx - plans.shape[1])
    )
    return torch.cat([room, passages[..., None], sketch * room[..., :1]], -1).permute(0, 3, 1, 2)


def sketched_voxels(features: Tensor) -> Tensor:
    """[16, B, X, Y] of 0 and 1, from `sketch_features`."""
    return features[:, SKETCH_LAYERS].transpose(0, 1).contiguous()


def _spans(boxes: Tensor, axis: int, length: int) -> Tensor:
    at = torch.arange(length, device=boxes.device)
    return ((at >= boxes[..., axis, None]) & (at < boxes[..., 3 + axis, None])).float()


class SketchGenerator(Generator):
    """Its channels are `EMPTY`, `SKETCHED` and the unplanned kinds."""

    def __init__(self, kind_count: int, architecture: PlannedArchitecture) -> None:
        sizes = architecture.latent_size, architecture.style_size, architecture.widths
        super().__init__(
            SKETCHED + architecture.unplanned, Architecture(*sizes), SHARED_FEATURES + KIND_FEATURES
        )
        self.kind_looks = nn.Parameter(torch.empty(kind_count, KIND_FEATURES).normal_())

    def forward(self, latents: Tensor, features: Tensor) -> Tensor:
        """Latents [B, L] and `sketch_features` to logits [channels, 16, B, X, Y]."""
        cells = features.permute(0, 2, 3, 1)
        cells = torch.cat([cells[..., :SHARED_FEATURES], cells[..., SHARED_FEATURES:] @ self.kind_looks], -1)
        empty, sketched, *others = super().forward(latents, cells.permute(0, 3, 1, 2))
        sketched = torch.where(sketched_voxels(features) > 0, sketched + IN_A_BOX, empty.detach() - RULED_OUT)
        return torch.stack([empty, sketched, *others])


class PlannedGenerator(Network):
    architecture: PlannedArchitecture
    planner: Planner

    def __init__(self, kind_count: int, architecture: PlannedArchitecture) -> None:
        super().__init__()
        self.architecture, self.kind_count = architecture, kind_count
        self.planner = Planner(kind_count, architecture.planner_width)
        self.drawing = SketchGenerator(kind_count, architecture)

    @property
    def latent_size(self) -> int:
        return self.architecture.latent_size + self.kind_count * prod(NUMBERS)

    def room_logits(
        self,
        latents: Tensor,
        plans: Tensor,
        layers: Tensor,
        sketches: Sequence[Sequence[Placed]] | None = None,
    ) -> Tensor:
        own = self.architecture.latent_size
        if sketches is None:
            rooms = zip(
                plans.cpu().numpy(), layers.tolist(), latents[:, own:].cpu().double().numpy(), strict=True
            )
            sketches = [
                Sketcher(self.planner, plan, top, Brief(adds_fixtures=True)).sketch(numbers)
                for plan, top, numbers in rooms
            ]
        table = torch.full((len(sketches), max(map(len, sketches)) + 1, 7), NONE)
        owners = torch.zeros(
            len(plans), *(side + GRID[2] for side in plans.shape[1:]), GRID[2], dtype=torch.long
        )
        for row, sketch in enumerate(sketches):
            table[row, : len(sketch)] = torch.tensor([(kind, *box) for kind, box in sketch]).view(-1, 7)
            _paint(owners[row], sketch)
        table = table.to(self.device)
        features = sketch_features(plans, layers, table[..., 0], table[..., 1:], self.kind_count)
        drawn = self.drawing(latents[:, :own], features)
        owners = owners[:, : drawn.shape[3], : drawn.shape[4]].movedim(-1, 0).to(self.device)
        channels = functional.pad(self.planner.facts.channel, (1, 0), value=EMPTY)
        others = (channels == SKETCHED).view(-1, 1, 1, 1, 1) & (
            torch.arange(len(channels)).to(owners).view(-1, 1, 1, 1, 1) != owners
        )
        return drawn[channels].masked_fill(others, -50.0)


def _paint(owners: Tensor, sketch: Sequence[Placed]) -> None:
    """Give each voxel [X, Y, Z] its kind, from 1.

    Where boxes meet, as a chair's does its desk's, the smaller has the voxel. One that stands on another,
    as a lamp does, starts above it.
    """
    for kind, (x0, y0, z0, x1, y1, z1) in sorted(sketch, key=lambda placed: -_size(placed[1])):
        owners[x0:x1, y0:y1, z0:z1] = kind + 1
    for kind, (x0, y0, z0, x1, y1, z1) in sketch:
        for other, (a0, b0, c0, a1, b1, c1) in sketch:
            if z0 < c0 < z1 < c1:
                shared = owners[max(x0, a0) : min(x1, a1), max(y0, b0) : min(y1, b1), c0:z1]
                shared[shared == other + 1] = kind + 1


def _size(box: Sequence[int]) -> int:
    return prod(box[3 + axis] - box[axis] for axis in range(3))
