"""Edits of a room's walls and ceiling, in metres. Corner i is the start of `room.walls[i]`.

Each gives a room that a scene file can hold, or raises InputError.
"""

from collections.abc import Iterable
from dataclasses import replace
from math import dist

import numpy as np
from shapely import Polygon

from engine.editing.openings import opening_carried
from engine.editing.wall_matching import GRID, on_grid, tidy
from engine.errors import InputError
from engine.geometry.footprints import dot
from engine.io.lengths import format_length
from engine.room import Point2, Room
from engine.rules.room_check import MAX_HEIGHT, check_room
from engine.tables.reading import read_table

SHORTEST_WALL = 0.1
SHORTEST_SIDE, LONGEST_SIDE = 0.5, 30.0
LEAST_SLOPE = 0.2  # the sine of the angle below which a neighbouring wall runs straight on


def corners(room: Room) -> list[Point2]:
    """Counter-clockwise."""
    return [wall.start for wall in room.walls]


def extent(room: Room) -> Point2:
    """The room's size along X and Y."""
    left, bottom, right, top = room.polygon.bounds
    return right - left, top - bottom


def _with_openings(before: Room, after: Room) -> Room:
    after = replace(after, openings=before.openings and ())
    check_room(after)
    for opening in before.openings or ():
        after = opening_carried(opening, before, after)
    return after


def with_outline(room: Room, points: Iterable[Iterable[float]]) -> Room:
    """Doors and windows follow their walls. Refuses an outline that is no room."""
    outline = tuple(map(tidy, points))
    if len(outline) < 3 or not Polygon(outline).is_valid or not Polygon(outline).exterior.is_ccw:
        raise InputError("Walls cannot cross each other.")
    changed = replace(room, outline=outline, openings=None)
    shortest = min(SHORTEST_WALL, *(wall.length / 2 for wall in room.walls))  # a curve has short facets
    if any(dist(a, b) < shortest - 1e-6 for a, b in zip(outline, np.roll(outline, 1, 0), strict=True)):
        raise InputError(f"A wall must be at least {SHORTEST_WALL * 100:.0f} cm long.")
    if max(extent(changed)) > LONGEST_SIDE:
        raise InputError(f"A room can be at most {LONGEST_SIDE:.0f} m across.")
    return _with_openings(room, changed)


def shaped(room: Room, shape: str) -> Room:
    """A preset outline of the same overall size."""
    shares = np.array(read_table("room_shapes")[shape]["corners"], float)
    inner = np.round(shares * extent(room) / (2 * GRID)) * (2 * GRID)
    return with_outline(room, np.where(shares == 1, extent(room), inner) + room.polygon.bounds[:2])


def resized(room: Room, width: float, depth: float) -> Room:
    """Scaled along X and Y from the lowest corner of its bounds."""
    origin = np.array(room.polygon.bounds[:2])
    scaled = (np.array(corners(room)) - origin) * (width, depth) / extent(room)
    return with_outline(room, scaled + origin)


def with_height(room: Room, height: float) -> Room:
    """Openings that would reach through the ceiling are cut down."""
    if not 1.0 <= height <= MAX_HEIGHT:
        raise InputError(f"The ceiling must be between 1 and {MAX_HEIGHT:.0f} m high.")
    return _with_openings(room, replace(room, height=height))


def with_side(room: Room, axis: int, length: float) -> Room:
    """With that width, depth or height, for `axis` 0, 1 or 2."""
    if not SHORTEST_SIDE <= length <= LONGEST_SIDE:
        raise InputError(
            f"A room cannot measure {format_length(length)}. For another unit, write it: 420 cm."
        )
    if axis == 2:
        return with_height(room, length)
    width, depth = extent(room)
    return resized(room, length, depth) if axis == 0 else resized(room, width, length)


def wall_moved(room: Room, index: int, inward: float) -> Room:
    """Its neighbours stretch along their own lines; where one runs straight on, a step appears."""
    wall, points, following = room.walls[index], corners(room), (index + 1) % len(room.walls)
    groups = [[point] for point in points]
    for number, other, way in ((index, index - 1, 1), (following, following, -1)):
        corner, direction = np.array(points[number]), room.walls[other].direction
        if abs(slope := dot(direction, wall.inward)) > LEAST_SLOPE:
            groups[number] = [tidy(corner + np.multiply(direction, inward) / slope)]
        else:
            groups[number] = [tidy(corner), tidy(corner + np.multiply(wall.inward, inward))][::way]
    moved = [tidy(point) for group in groups for point in group]
    # A step that is pushed flat again disappears.
    return with_outline(room, [point for i, point in enumerate(moved) if dist(point, moved[i - 1]) > 1e-4])


def snapped_shift(room: Room, index: int, inward: float, grid: float, reach: float) -> float:
    """Line a dragged wall up with another corner within `reach`, or make its neighbour a round length."""
    wall = room.walls[index]
    offsets = [wall.locate(corner)[1] for corner in corners(room)]
    for offset in sorted(offsets, key=lambda offset: abs(offset - inward)):
        # Its own line pulls less, or a small move would be impossible.
        if abs(offset - inward) < (reach if abs(offset) > 1e-4 else grid / 2):
            return offset
    return offsets[index - 1] + on_grid(inward - offsets[index - 1], grid)


def corner_moved(room: Room, index: int, point: Point2, grid: float, reach: float, *, free: bool) -> Room:
    """A right angle stays one, by moving both its walls, unless `free`."""
    before, after = room.walls[index - 1], room.walls[index]
    points = corners(room)
    if not free and abs(dot(before.direction, after.direction)) < 1e-3:
        for number in (index, (index - 1) % len(points)):
            wall = room.walls[number]
            shift = snapped_shift(room, number, wall.locate(point)[1], grid, reach)
            for end in (number, (number + 1) % len(points)):
                points[end] = tidy(np.array(points[end]) + np.array(wall.inward) * shift)
        return with_outline(room, points)
    snapped = []
    for axis in (0, 1):
        values = [corner[axis] for number, corner in enumerate(points) if number != index]
        gap, nearest = min((abs(value - point[axis]), value) for value in values)
        snapped.append(nearest if gap < reach else nearest + on_grid(point[axis] - nearest, grid))
    points[index] = tidy(snapped)
    return with_outline(room, points)


def with_wall_length(room: Room, index: int, length: float) -> Room:
    """The next wall moves."""
    wall, following = room.walls[index], (index + 1) % len(room.walls)
    slope = dot(wall.direction, room.walls[following].inward)
    if abs(slope) > LEAST_SLOPE:
        return wall_moved(room, following, (length - wall.length) * slope)
    points = corners(room)
    points[following] = wall.point(length)
    return with_outline(room, points)


def wall_split(room: Room, index: int, point: Point2, grid: float) -> Room:
    """With a new corner on that wall, beside `point`."""
    wall, points = room.walls[index], corners(room)
    points.insert(index + 1, wall.point(on_grid(wall.locate(point)[0], grid)))
    return with_outline(room, points)


def corner_removed(room: Room, index: int) -> Room:
    """Its two walls become one."""
    if len(room.walls) <= 3:
        raise InputError("A room needs at least three corners.")
    return with_outline(room, [point for number, point in enumerate(corners(room)) if number != index])
