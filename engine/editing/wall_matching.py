"""What the edits of rooms share: the grid, and which wall is which."""

from collections.abc import Iterable
from math import hypot

from engine.geometry.footprints import distance_to_wall, dot
from engine.room import Point2, Room, Wall

GRID = 0.05
IMPERIAL_GRID = 0.0254
SAME_WAY = 0.5  # the cosine between walls that face the same side of a room
PAST_THE_END = 10  # a wall that stops short of a point counts as this much farther from it


def on_grid(value: float, grid: float) -> float:
    """The nearest multiple of `grid`."""
    return round(value / grid) * grid


def tidy(point: Iterable[float]) -> Point2:
    """Plain floats, rounded to micrometres."""
    x, y = point
    return round(float(x), 6), round(float(y), 6)


def nearest_wall(room: Room, point: Point2) -> Wall:
    """Of `room.walls`; the first, if several are as near."""
    return min(room.walls, key=lambda wall: distance_to_wall(wall, point))


def successor(wall: Wall, point: Point2, before: Room, after: Room) -> Wall | None:
    """The wall of `after` that the part of `wall` beside `point` has become; None if none faces that way."""
    facing = [other for other in after.walls if dot(other.direction, wall.direction) > SAME_WAY]
    if len(before.walls) == len(after.walls) and (same := after.walls[before.walls.index(wall)]) in facing:
        return same
    foot = wall.point(wall.nearest(point))

    def remoteness(other: Wall) -> float:
        along, out = other.locate(foot)
        return hypot(PAST_THE_END * max(-along, along - other.length, 0), out)

    return min(facing, key=remoteness, default=None)
