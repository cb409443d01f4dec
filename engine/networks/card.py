"""What a model file says of itself: the rooms that it knows, and the network that draws them."""

import re
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from engine.networks.generator import Architecture
from engine.networks.network import NetworkArchitecture
from engine.networks.paper_generator import PaperArchitecture
from engine.networks.planned_generator import PlannedArchitecture
from engine.voxels.volume import GRID, LARGE_GRID, Grid

MOST_CLASSES = {GRID: 254, LARGE_GRID: 40}  # a volume holds a number for every class in every voxel
NETWORKS: dict[str, type[NetworkArchitecture]] = {
    "planned": PlannedArchitecture,
    "compact": Architecture,
    "paper": PaperArchitecture,
}


@dataclass(frozen=True)
class Domain:
    """The rooms that a view set shows, and so those that its model knows. Lengths are in metres."""

    room_type: str
    classes: tuple[str, ...]
    stride: float  # of a voxel
    sides: tuple[float, float]  # least and most
    heights: tuple[float, float]

    @classmethod
    def fields_in(cls, record: dict[str, Any]) -> dict[str, Any]:
        """Those of its fields that a header has, with JSON's lists as tuples."""
        found = {each.name: record[each.name] for each in fields(cls) if each.name in record}
        return {name: tuple(value) if isinstance(value, list) else value for name, value in found.items()}

    def check(self, grid: Grid) -> None:
        """Raises a ValueError that says what is wrong with values from a file."""
        if not all(isinstance(value, tuple) for value in (self.classes, self.sides, self.heights)):
            raise ValueError("its classes, sides and heights must be lists")
        names = self.room_type, *self.classes
        if not all(isinstance(name, str) and re.fullmatch("[^\ud800-\udfff]+", name) for name in names):
            raise ValueError("its room type and classes must be names")
        if not 0 < len(set(self.classes)) == len(self.classes) <= MOST_CLASSES[grid]:
            raise ValueError(f"it must have 1 to {MOST_CLASSES[grid]} classes, each with a name of its own")
        lengths = self.stride, *self.sides, *self.heights
        if not all(isinstance(length, int | float) and 0.001 < length < 1000 for length in lengths):
            raise ValueError("its stride, sides and ceiling heights must be metres")
        if len(self.sides) != 2 or not self.sides[0] <= self.sides[1] <= self.stride * grid[0] + 1e-6:
            raise ValueError("its sides are no range, or do not fit its grid")
        if len(self.heights) != 2 or self.heights[0] > self.heights[1]:
            raise ValueError("its heights are no range")


@dataclass(frozen=True)
class ModelCard(Domain):
    """`training` is the run's record, for people to read."""

    architecture: NetworkArchitecture
    training: dict[str, Any] = field(default_factory=dict, compare=False)
    grid: Grid = GRID

    def as_record(self) -> dict[str, Any]:
        """For a file's header."""
        return {"network": self.architecture.network, "inputs": self.architecture.inputs, **asdict(self)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """Raises KeyError, TypeError or ValueError. Version 1 named no network or grid; 0.2.0 no inputs."""
        kind, grid = NETWORKS[record.get("network", "compact")], tuple(record.get("grid", GRID))
        if grid not in kind.grids or tuple(record.get("inputs", kind.inputs)) != kind.inputs:
            raise ValueError(f"its grid or its inputs are not those of the {kind.network} network")
        card = cls(
            **Domain.fields_in(record),
            architecture=kind.from_record(record["architecture"]),
            training=dict(record["training"]),
            grid=kind.grids[kind.grids.index(grid)],
        )
        card.check(card.grid)
        return card
