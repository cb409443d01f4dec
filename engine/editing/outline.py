"""Edits of a room's walls and ceiling, in metres. Corner i is the start of `room.walls[i]`.

Each gives a room that a scene file can hold, or raises InputError.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from math import dist

import numpy as np
from numpy.typing import NDArray
from shapely import Polygon

from engine.editing.openings import opening_carried
from engine.editing.wall_matching import GRID, on_grid, tidy
from engine.errors import InputError
from engine.geometry.footprints import dot
from engine.geometry.spans import clamp
from engine.io.lengths import format_length
from engine.room import TOUCH, Point2, Room, Wall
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


def _preset(shape: str, size: Point2) -> NDArray[np.float64]:
    """[N, 2] corners from (0, 0) to `size`. A feature is in the middle of a side, or at its far end."""
    table = read_table("room_shapes")[shape]
    shares = np.array(table["corners"], float)
    points = shares * size
    for axis, side in enumerate(size):
        inner = sorted(set(shares[:, axis]) - {0, 1})
        if inner:
            low, high = (*inner, 1.0)[:2]
            least, most = table.get("least", (0, 0))[axis], table.get("most", size)[axis]
            feature = on_grid(clamp((high - low) * side, least, most), 2 * GRID)
            start = side - feature if high == 1 else on_grid((side - feature) / 2, GRID)
            points[shares[:, axis] == low, axis] = start
            points[shares[:, axis] == high, axis] = start + feature
    return points


def shaped(room: Room, shape: str, size: Point2 | None = None) -> Room:
    """A preset outline, of the same overall size unless another is given."""
    table, size = read_table("room_shapes")[shape], size or extent(room)
    width, depth = table.get("smallest", (0, 0))
    if size[0] < width - 1e-6 or size[1] < depth - 1e-6:
        raise InputError(f"The shape “{table['title']}” needs a room of at least {width} × {depth} m.")
    return with_outline(room, _preset(shape, size) + room.polygon.bounds[:2])


def _shape_of(room: Room) -> str | None:
    """The preset that it still is."""
    own = np.array(corners(room)) - room.polygon.bounds[:2]
    presets = ((shape, _preset(shape, extent(room))) for shape in read_table("room_shapes"))
    return next(
        (shape for shape, at in presets if at.shape == own.shape and np.allclose(at, own, 0, 1e-4)), None
    )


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
    """With that width, depth or height, for `axis` 0, 1 or 2. A preset's feature keeps a likely size."""
    if not SHORTEST_SIDE <= length <= LONGEST_SIDE:
        raise InputError(
            f"A room cannot measure {format_length(length)}. For another unit, write it: 420 cm."
        )
    if axis == 2:
        return with_height(room, length)
    width, depth = extent(room)
    size = (length, depth) if axis == 0 else (width, length)
    shape = _shape_of(room) if len(room.walls) > 4 else None
    return shaped(room, shape, size) if shape else resized(room, *size)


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
    """The wall at one of its ends moves: one that is in line with no other, and for choice an inner one.

    So a chimney breast's or an alcove's depth moves its face, and the room keeps its overall size if it can.
    """
    walls, following = room.walls, (index + 1) % len(room.walls)
    wall = walls[index]
    slopes = {
        end: abs(dot(wall.direction, walls[end].inward)) for end in (following, (index - 1) % len(walls))
    }
    if slopes[following] <= LEAST_SLOPE:
        points = corners(room)
        points[following] = wall.point(length)
        return with_outline(room, points)

    def moved(end: int) -> Room:
        way = dot(wall.direction, walls[end].inward) * (1 if end == following else -1)
        return wall_moved(room, end, (length - wall.length) * way)

    ends = [end for end, slope in slopes.items() if slope > LEAST_SLOPE]
    ends = [end for end in ends if not _in_line_with_another(room, walls[end])] or ends
    *preferred, last = sorted(ends, key=lambda end: _is_outermost(room, walls[end]))
    for end in preferred:
        with suppress(InputError):
            return moved(end)
    return moved(last)


def _in_line_with_another(room: Room, wall: Wall) -> bool:
    parallel = (other for other in room.walls if other != wall and dot(other.inward, wall.inward) > 0.999)
    return any(abs(wall.locate(other.start)[1]) < TOUCH for other in parallel)


def _is_outermost(room: Room, wall: Wall) -> bool:
    return all(wall.locate(corner)[1] > -TOUCH for corner in room.outline)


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
