"""An empty room. Metres; right-handed, Z up, floor at z = 0."""

from dataclasses import dataclass
from functools import cached_property
from math import dist
from typing import Literal

from shapely import Polygon

from engine.tables import DEFAULT_HEIGHT

Point2 = tuple[float, float]
Point3 = tuple[float, float, float]

DOOR_CLEARANCE = 0.8  # depth of floor that a door needs in front of it


@dataclass(frozen=True)
class Opening:
    """A door or window; `start` and `end` lie on one wall."""

    kind: Literal["door", "window"]
    start: Point2
    end: Point2
    bottom: float
    top: float


@dataclass(frozen=True)
class Wall:
    """The inner face of a wall. The room lies to the left of start -> end."""

    start: Point2
    end: Point2

    @cached_property
    def length(self) -> float:
        return dist(self.start, self.end)

    @cached_property
    def direction(self) -> Point2:
        return (self.end[0] - self.start[0]) / self.length, (self.end[1] - self.start[1]) / self.length

    @cached_property
    def inward(self) -> Point2:
        return -self.direction[1], self.direction[0]

    def point(self, along: float, out: float = 0.0) -> Point2:
        """The point `along` metres from the start and `out` metres into the room."""
        (x, y), (dx, dy) = self.start, self.direction
        return x + along * dx - out * dy, y + along * dy + out * dx

    def locate(self, point: Point2) -> Point2:
        """The inverse of `point`: (along, out)."""
        x, y, (dx, dy) = point[0] - self.start[0], point[1] - self.start[1], self.direction
        return x * dx + y * dy, y * dx - x * dy


@dataclass(frozen=True)
class Room:
    """`openings=None` leaves doors and windows to the designer; given ones are kept exactly."""

    type: str
    outline: tuple[Point2, ...]
    height: float = DEFAULT_HEIGHT
    openings: tuple[Opening, ...] | None = None

    @classmethod
    def rectangle(cls, type: str, width: float, depth: float, height: float = DEFAULT_HEIGHT) -> "Room":
        return cls(type, ((0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)), height)

    @cached_property
    def polygon(self) -> Polygon:
        return Polygon(self.outline)

    @cached_property
    def walls(self) -> tuple[Wall, ...]:
        """Counter-clockwise, whichever way the outline winds."""
        corners = self.outline if self.polygon.exterior.is_ccw else self.outline[::-1]
        return tuple(Wall(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True) if a != b)

    @property
    def doors(self) -> tuple[Opening, ...]:
        return tuple(opening for opening in self.openings or () if opening.kind == "door")

    @property
    def windows(self) -> tuple[Opening, ...]:
        return tuple(opening for opening in self.openings or () if opening.kind == "window")
