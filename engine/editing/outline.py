"""Edits of a room's walls, doors and windows. Corner i is the start of `room.walls[i]`.

Each gives a room that a scene file can hold, or raises InputError.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import dist
from typing import Literal

import numpy as np
from shapely import LineString, Polygon

from engine.catalogue.shell import span_on
from engine.errors import InputError
from engine.plan_geometry import distance_to_wall, wall_of
from engine.room import Opening, Point2, Room, Wall
from engine.room_check import LEAST_WIDTH, MAX_HEIGHT, check_room
from engine.tables import read_table

GRID = 0.05
IMPERIAL_GRID = 0.0254
SHORTEST_WALL = 0.1
LONGEST_SIDE = 30.0
NARROWEST = {kind: max(least + 0.05, 0.3) for kind, least in LEAST_WIDTH.items()}  # less is hard to grab
# width, bottom, top
OPENING_SIZES = {"door": (0.8, 0.0, 2.05), "window": (1.2, 0.9, 2.1)}


def corners(room: Room) -> list[Point2]:
    return [wall.start for wall in room.walls]


def extent(room: Room) -> Point2:
    left, bottom, right, top = room.polygon.bounds
    return right - left, top - bottom


def on_grid(value: float, grid: float) -> float:
    return round(value / grid) * grid


def nearest_wall(walls: Sequence[Wall], point: Point2) -> int:
    distances = [distance_to_wall(wall, point) for wall in walls]
    return distances.index(min(distances))


def middle(opening: Opening) -> Point2:
    return (opening.start[0] + opening.end[0]) / 2, (opening.start[1] + opening.end[1]) / 2


def _tidy(point: Iterable[float]) -> Point2:
    x, y = point
    return round(float(x), 6), round(float(y), 6)


def with_outline(room: Room, points: Iterable[Iterable[float]]) -> Room:
    """Doors and windows follow their walls. Refuses an outline that is no room."""
    outline = tuple(map(_tidy, points))
    if len(outline) < 3 or not Polygon(outline).is_valid or not Polygon(outline).exterior.is_ccw:
        raise InputError("Walls cannot cross each other.")
    if any(dist(a, b) < SHORTEST_WALL - 1e-6 for a, b in zip(outline, np.roll(outline, 1, 0), strict=True)):
        raise InputError(f"A wall must be at least {SHORTEST_WALL * 100:.0f} cm long.")
    changed = replace(room, outline=outline, openings=room.openings and ())
    if max(extent(changed)) > LONGEST_SIDE:
        raise InputError(f"A room can be at most {LONGEST_SIDE:.0f} m across.")
    check_room(changed)
    for opening in room.openings or ():
        centre, width = middle(opening), dist(opening.start, opening.end)
        index = nearest_wall(room.walls, centre)
        if len(outline) == len(room.walls) and changed.walls[index].length >= width:
            walls = [changed.walls[index]]
        else:
            walls = [wall for wall in changed.walls if wall.length >= width]
        if not walls:
            raise InputError(f"No wall would be long enough for the {opening.kind}.")
        wall = walls[nearest_wall(walls, centre)]
        changed = _with_opening(changed, _on_wall(opening, wall, wall.locate(centre)[0], width))
    return changed


def shaped(room: Room, shape: str) -> Room:
    """A preset outline of the same overall size."""
    shares = np.array(read_table("room_shapes")[shape]["corners"], float)
    inner = np.round(shares * extent(room) / (2 * GRID)) * (2 * GRID)
    return with_outline(room, np.where(shares == 1, extent(room), inner) + room.polygon.bounds[:2])


def resized(room: Room, width: float, depth: float) -> Room:
    origin = np.array(room.polygon.bounds[:2])
    scaled = (np.array(corners(room)) - origin) * (width, depth) / extent(room)
    return with_outline(room, scaled + origin)


def with_height(room: Room, height: float) -> Room:
    """Openings that would reach through the ceiling are cut down."""
    if not 1.0 <= height <= MAX_HEIGHT:
        raise InputError(f"The ceiling must be between 1 and {MAX_HEIGHT:.0f} m high.")
    openings = room.openings and tuple(
        replace(opening, top=min(opening.top, height), bottom=min(opening.bottom, height - 0.2))
        for opening in room.openings
    )
    return replace(room, height=height, openings=openings)


def wall_moved(room: Room, index: int, inward: float) -> Room:
    """Its neighbours stretch along their own lines; where one runs straight on, a step appears."""
    wall, points = room.walls[index], corners(room)
    ends: list[list[Iterable[float]]] = []
    for corner, other in ((wall.start, index - 1), (wall.end, (index + 1) % len(points))):
        direction = np.array(room.walls[other].direction)
        slope = float(direction @ wall.inward)
        if abs(slope) > 0.2:
            ends.append([corner + direction * inward / slope])
        else:
            ends.append([corner, corner + np.array(wall.inward) * inward] if inward else [corner])
    groups: list[list[Iterable[float]]] = [[point] for point in points]
    groups[index], groups[(index + 1) % len(points)] = ends[0], ends[1][::-1]
    moved = [_tidy(point) for group in groups for point in group]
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
    if not free and abs(np.dot(before.direction, after.direction)) < 1e-3:
        for number in (index, (index - 1) % len(points)):
            wall = room.walls[number]
            shift = snapped_shift(room, number, wall.locate(point)[1], grid, reach)
            for end in (number, (number + 1) % len(points)):
                points[end] = _tidy(np.array(points[end]) + np.array(wall.inward) * shift)
        return with_outline(room, points)
    snapped = []
    for axis in (0, 1):
        values = [corner[axis] for number, corner in enumerate(points) if number != index]
        gap, nearest = min((abs(value - point[axis]), value) for value in values)
        snapped.append(nearest if gap < reach else nearest + on_grid(point[axis] - nearest, grid))
    points[index] = _tidy(snapped)
    return with_outline(room, points)


def with_wall_length(room: Room, index: int, length: float) -> Room:
    """The next wall moves."""
    wall, following = room.walls[index], (index + 1) % len(room.walls)
    slope = float(np.dot(wall.direction, room.walls[following].inward))
    if abs(slope) > 0.2:
        return wall_moved(room, following, (length - wall.length) * slope)
    points = corners(room)
    points[following] = wall.point(length)
    return with_outline(room, points)


def wall_split(room: Room, index: int, point: Point2, grid: float) -> Room:
    wall, points = room.walls[index], corners(room)
    points.insert(index + 1, wall.point(on_grid(wall.locate(point)[0], grid)))
    return with_outline(room, points)


def corner_removed(room: Room, index: int) -> Room:
    if len(room.walls) <= 3:
        raise InputError("A room needs at least three corners.")
    return with_outline(room, [point for number, point in enumerate(corners(room)) if number != index])


def _on_wall(opening: Opening, wall: Wall, along: float, width: float) -> Opening:
    if width > wall.length + 1e-6:
        raise InputError(f"That wall is too short for the {opening.kind}.")
    start = min(max(along - width / 2, 0.0), wall.length - width)
    return replace(opening, start=_tidy(wall.point(start)), end=_tidy(wall.point(start + width)))


def _with_opening(room: Room, opening: Opening) -> Room:
    line = LineString([opening.start, opening.end]).buffer(0.005, cap_style="flat")
    for other in room.openings or ():
        level = min(other.top, opening.top) > max(other.bottom, opening.bottom)
        if level and line.intersection(LineString([other.start, other.end])).length > 0.01:
            raise InputError(f"The {opening.kind} would overlap a {other.kind}.")
    check_room(changed := replace(room, openings=(*(room.openings or ()), opening)))
    return changed


def opening_removed(room: Room, opening: Opening) -> Room:
    return replace(room, openings=tuple(other for other in room.openings or () if other != opening))


def _placed(room: Room, opening: Opening, point: Point2, width: float, grid: float) -> Room:
    wall = room.walls[nearest_wall(room.walls, point)]
    along = on_grid(wall.locate(point)[0] - width / 2, grid) + width / 2
    return _with_opening(room, _on_wall(opening, wall, along, width))


# Each of the following leaves the opening that it made last in `openings`.


def opening_added(room: Room, kind: Literal["door", "window"], point: Point2, grid: float) -> Room:
    width, bottom, top = OPENING_SIZES[kind]
    space = room.walls[nearest_wall(room.walls, point)].length - 0.1
    opening = Opening(kind, point, point, bottom, min(top, room.height))
    return _placed(room, opening, point, min(width, max(space, 0.7)), grid)


def opening_moved(room: Room, opening: Opening, point: Point2, grid: float) -> Room:
    return _placed(opening_removed(room, opening), opening, point, dist(opening.start, opening.end), grid)


def opening_stretched(room: Room, opening: Opening, fixed: Point2, point: Point2, grid: float) -> Room:
    """One end stays at `fixed`, and the other goes towards `point`."""
    wall = wall_of(room, opening)
    anchor = wall.locate(fixed)[0]
    end = min(max(anchor + on_grid(wall.locate(point)[0] - anchor, grid), 0.0), wall.length)
    stretched = _on_wall(opening, wall, (anchor + end) / 2, max(abs(end - anchor), NARROWEST[opening.kind]))
    return _with_opening(opening_removed(room, opening), stretched)


def opening_measures(room: Room, opening: Opening) -> tuple[float, float, float, float]:
    """Its distance from the start of its wall, width, bottom and top."""
    wall = wall_of(room, opening)
    start, end = span_on(wall, opening)
    return start, end - start, opening.bottom, opening.top


def opening_measured(
    room: Room, opening: Opening, offset: float, width: float, bottom: float, top: float
) -> Room:
    wall = wall_of(room, opening)
    if width < (least := NARROWEST[opening.kind]):
        raise InputError(f"The {opening.kind} must be at least {least * 100:.0f} cm wide.")
    if offset + width > wall.length + 1e-3:
        raise InputError(f"The {opening.kind} would run past the end of its wall.")
    if not 0 <= bottom < top <= room.height:
        raise InputError(f"The top of the {opening.kind} must lie between its bottom and the ceiling.")
    measured = _on_wall(replace(opening, bottom=bottom, top=top), wall, offset + width / 2, width)
    return _with_opening(opening_removed(room, opening), measured)
