"""Where an opening lies on the outline, which it may follow round corners, and where a door's leaves go."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, product
from math import dist

import numpy as np
from shapely import LineString, Polygon

from engine.room import Opening, Point2, Room, Wall

ON_WALL = 0.05  # how far an opening's end may lie from the outline: measurements are rounded
_DETOUR = 1.5  # an end moves this much farther rather than take the opening a little way round a corner


@dataclass(frozen=True)
class Gap:
    """The stretch of the outline that an opening takes, counter-clockwise."""

    sill: Wall  # straight from jamb to jamb, with the room on its left
    spans: dict[int, tuple[float, float]]  # from and to, along each of `Room.walls` that it crosses, in order
    path: tuple[Point2, ...]  # the jambs and the corners between them

    @cached_property
    def bulge(self) -> tuple[float, float]:
        """The least and the most metres by which the outline lies on the room's side of the sill."""
        outs = [self.sill.locate(point)[1] for point in self.path]
        return min(outs), max(outs)

    @property
    def main_wall(self) -> int:
        """The index of the wall that its middle is in."""
        lengths = list(accumulate(high - low for low, high in self.spans.values()))
        return list(self.spans)[bisect_left(lengths, lengths[-1] / 2)]


@dataclass(frozen=True)
class Leaf:
    """A door's leaf, shut, in metres along `sill`. A sliding one opens towards its `hinge`."""

    sill: Wall
    hinge: float
    latch: float
    side: int  # it swings into the room (1) or out of it (-1), or slides (0)

    @property
    def width(self) -> float:
        return abs(self.latch - self.hinge)

    def arc(self, out: float = 0.0) -> list[Point2]:
        """The way of its edge from shut to square open, if it is hung `out` metres into the room."""
        turn = np.linspace(0, np.pi / 2, 19)
        alongs = self.hinge + (self.latch - self.hinge) * np.cos(turn)
        outs = out + self.side * self.width * np.sin(turn)
        return list(map(self.sill.point, alongs.tolist(), outs.tolist()))

    @property
    def sweep(self) -> Polygon:
        """The floor that it passes over, which is none if it slides."""
        return Polygon([self.sill.point(self.hinge), *self.arc()] if self.side else None)


def gap_of(room: Room, opening: Opening) -> Gap:
    """Its ends are moved onto the outline, and joined the shorter way round."""
    return _gap(room.outline, opening.start, opening.end)


def leaves_of(room: Room, opening: Opening) -> tuple[Leaf, ...]:
    """One or two for a door of a room, and none for another opening."""
    if opening.kind != "door":
        return ()
    sill = gap_of(room, opening).sill
    side = {"in": 1, "out": -1, "slide": 0}[opening.swing or "in"]
    if opening.hinge == "both":
        return tuple(Leaf(sill, hinge, sill.length / 2, side) for hinge in (0.0, sill.length))
    jamb = opening.end if opening.hinge == "end" else opening.start
    hinge = 0.0 if dist(jamb, sill.start) < dist(jamb, sill.end) else sill.length
    return (Leaf(sill, hinge, sill.length - hinge, side),)


@lru_cache(maxsize=4096)
def _gap(outline: tuple[Point2, ...], start: Point2, end: Point2) -> Gap:
    walls = Room("", outline).walls
    *marks, perimeter = accumulate((wall.length for wall in walls), initial=0.0)

    def feet(point: Point2) -> list[tuple[int, float]]:
        """The nearest place on each wall that the point may belong to."""
        places = [(i, wall.nearest(point)) for i, wall in enumerate(walls)]
        offs = [dist(point, walls[i].point(along)) for i, along in places]
        reach = max(ON_WALL, min(offs))
        return [place for off, place in sorted(zip(offs, places, strict=True))[:6] if off <= reach]

    def reading(a: tuple[int, float], b: tuple[int, float]) -> tuple[float, int, float, float]:
        """Its misfit, its first wall, how far along that it starts, and its length."""
        p, q = walls[a[0]].point(a[1]), walls[b[0]].point(b[1])
        ahead = (marks[b[0]] + b[1] - marks[a[0]] - a[1]) % perimeter
        length, first = min((ahead, a), (perimeter - ahead, b))
        return dist(p, start) + dist(q, end) + _DETOUR * (length - dist(p, q)), *first, length

    _, index, low, left = min(reading(a, b) for a, b in product(feet(start), feet(end)))
    spans, path = {}, [walls[index].point(low)]
    while left > 1e-6:
        high = min(low + left, walls[index].length)
        if high - low > 1e-6:
            spans[index] = low, high
            path.append(walls[index].point(high))
        index, low, left = (index + 1) % len(walls), 0.0, left - (high - low)
    return Gap(Wall(path[0], path[-1]) if spans else Wall(start, end), spans, tuple(path))


def straightened(gap: Gap) -> list[Wall]:
    """The walls that it crosses, without the steps and wobbles that are within the error of measuring."""
    points = LineString(gap.path).simplify(ON_WALL).coords
    return list(map(Wall, points, points[1:]))
