"""An empty room. Metres; right-handed, Z up, floor at z = 0."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress, product
from math import dist, inf
from typing import Literal

from shapely import Polygon

from engine.tables.room_types import DEFAULT_HEIGHT, name_meant, room_type_for

Point2 = tuple[float, float]
Point3 = tuple[float, float, float]

OpeningKind = Literal["door", "window", "passage"]
Swing = Literal["in", "out", "slide"]
Hinge = Literal["start", "end", "both"]

TOUCH = 0.01  # contact no deeper than this, and a gap no wider, is touching
USUAL_HEIGHTS = {"door": (0.0, 2.05), "window": (0.9, 2.1), "passage": (0.0, inf)}  # bottom and top
DOOR_CLEARANCE = 0.8  # depth of floor that a door needs on the side that it swings to, besides its arc
STEP_IN = 0.5  # and that any other way in needs
WIDEST_LEAF = 1.2  # unless it is told otherwise, a wider door has two leaves
WIDEST_HINGED_DOOR = 1.8  # and a wider one slides
ADJOINING = 0.15  # between the ends of two passages that are one


@dataclass(frozen=True, eq=False)
class Opening:
    """A door, a window or a passage, which has no leaf. `start` and `end` lie on the outline.

    Only a door has a `swing` and a `hinge`. Its room fills in those that are None.
    """

    kind: OpeningKind
    start: Point2
    end: Point2
    bottom: float
    top: float
    swing: Swing | None = None
    hinge: Hinge | None = None

    @cached_property
    def sill(self) -> "Wall":
        """The line from `start` to `end`. The room may lie on either side of it."""
        return Wall(self.start, self.end)

    @property
    def width(self) -> float:
        return self.sill.length

    @property
    def clearance(self) -> float:
        """Metres of floor before it that a door or passage needs, the whole sweep of its leaves included."""
        return (
            max(DOOR_CLEARANCE, self.width / (1 + (self.hinge == "both"))) if self.swing == "in" else STEP_IN
        )

    def under_ceiling(self, before: float, after: float) -> "Opening":
        """When the ceiling moves, a passage that reached it still does. Others are cut down if need be."""
        top = after if self.kind == "passage" and self.top >= before - TOUCH else min(self.top, after)
        return self if top == self.top else replace(self, bottom=min(self.bottom, top - 0.2), top=top)

    @property
    def _hole(self) -> tuple[object, ...]:
        return self.kind, self.start, self.end, self.bottom, self.top

    def __eq__(self, other: object) -> bool:
        """A door still equals itself once a room has filled in its swing and hinge."""
        if not isinstance(other, Opening):
            return NotImplemented
        pairs = (self.swing, other.swing), (self.hinge, other.hinge)
        return self._hole == other._hole and all(a == b or None in (a, b) for a, b in pairs)

    def __hash__(self) -> int:
        return hash(self._hole)


def _hung(opening: Opening, room: "Room") -> Opening:
    """A door with its usual swing and hinge where it has none. One leaf opens towards the nearer corner."""
    if opening.kind != "door" or (opening.swing and opening.hinge):
        return opening
    width, outline = round(opening.width, 3), room.outline
    start, end = (min(map(partial(dist, jamb), outline), default=0) for jamb in (opening.start, opening.end))
    return replace(
        opening,
        swing=opening.swing or ("slide" if width > WIDEST_HINGED_DOOR else "out" if room.is_tight else "in"),
        hinge=opening.hinge or ("both" if width > WIDEST_LEAF else "start" if start <= end else "end"),
    )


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

    def nearest(self, point: Point2) -> float:
        """How far along it the place nearest to `point` is."""
        return min(max(self.locate(point)[0], 0.0), self.length)


@dataclass(frozen=True)
class Room:
    """`openings=None` leaves doors and windows to the designer; given ones are kept exactly."""

    type: str
    outline: tuple[Point2, ...]
    height: float = DEFAULT_HEIGHT
    openings: tuple[Opening, ...] | None = None

    def __post_init__(self) -> None:
        if self.openings:
            object.__setattr__(self, "openings", tuple(_hung(each, self) for each in self.openings))

    @classmethod
    def rectangle(cls, type: str, width: float, depth: float, height: float = DEFAULT_HEIGHT) -> "Room":
        """With a corner at the origin, `width` along X and `depth` along Y."""
        return cls(type, ((0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)), height)

    def with_height(self, height: float) -> "Room":
        """Openings that reached the ceiling go with it, as `Opening.under_ceiling` says. No other changes."""
        old = self.height
        openings = (
            each.under_ceiling(old, height) if each.top >= old else each for each in self.openings or ()
        )
        return replace(self, height=height, openings=self.openings and tuple(openings))

    def with_opening(self, opening: Opening) -> "Room":
        """With one more, unchecked."""
        return replace(self, openings=(*(self.openings or ()), opening))

    @cached_property
    def polygon(self) -> Polygon:
        return Polygon(self.outline)

    @property
    def is_tight(self) -> bool:
        """Whether it is so small for its type that a door opens out of it, unless told otherwise."""
        limit = room_type_for(name_meant(self.type)).doors_open_out_under
        return bool(limit) and len(self.outline) > 2 and self.polygon.area < limit

    @cached_property
    def walls(self) -> tuple[Wall, ...]:
        """Counter-clockwise, whichever way the outline winds."""
        corners = self.outline if self.polygon.exterior.is_ccw else self.outline[::-1]
        return tuple(Wall(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True) if a != b)

    @property
    def doors(self) -> tuple[Opening, ...]:
        return tuple(opening for opening in self.openings or () if opening.kind == "door")

    @property
    def passages(self) -> tuple[Opening, ...]:
        return tuple(opening for opening in self.openings or () if opening.kind == "passage")

    @property
    def entrances(self) -> tuple[Opening, ...]:
        """Doors and passages."""
        return tuple(opening for opening in self.openings or () if opening.kind != "window")

    @cached_property
    def doorways(self) -> tuple[Opening, ...]:
        """The ways in that are kept clear from jamb to jamb: doors, and passages no wider than one.

        Passages that adjoin, as round the corner of an open kitchen, count with their whole width.
        """

        def is_narrow(way: Opening) -> bool:
            ends = [product((way.start, way.end), (other.start, other.end)) for other in self.passages]
            adjoin = (any(dist(a, b) < ADJOINING for a, b in pairs) for pairs in ends)
            return sum(other.width for other in compress(self.passages, adjoin)) <= WIDEST_HINGED_DOOR

        return tuple(way for way in self.entrances if way.kind == "door" or is_narrow(way))

    @property
    def windows(self) -> tuple[Opening, ...]:
        return tuple(opening for opening in self.openings or () if opening.kind == "window")
