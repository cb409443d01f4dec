"""The dimensions of a home's plan: a chain of its rooms along each side, and its overall size."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from engine.export.plan_openings import strip, walls_of
from engine.geometry.footprints import dot
from engine.geometry.home_walls import is_outdoors
from engine.geometry.walls import straight_runs
from engine.home import Home
from engine.room import Room, Wall

_SHORTEST = 0.8  # a room that shows less of itself to a side is not measured there
_SAME_MARK = 0.03


class Row(NamedTuple):
    """A line to measure along, the marks on it in metres, and how far to its left the row is drawn."""

    line: Wall
    marks: list[float]
    out: float


def axis_of(rooms: list[Room]) -> Wall:
    """A metre from the origin along the way that most walls run, within 45° of X."""
    walls = [wall for room in rooms for wall in straight_runs(room)]
    turns = (np.degrees([np.arctan2(*wall.direction[::-1]) for wall in walls]) + 45) % 90 - 45
    lengths = np.array([wall.length for wall in walls])
    alike = max((abs(turns - turn) < 1 for turn in range(-45, 46)), key=lambda chosen: lengths[chosen].sum())
    turn = np.average(turns[alike], weights=lengths[alike])
    turn = np.radians(turn if abs(turn) > 0.7 else 0)
    return Wall((0, 0), (float(np.cos(turn)), float(np.sin(turn))))


def chains_of(home: Home, tier: float) -> list[Row]:
    """Between inner wall faces, outside everything, in rows `tier` metres apart. Balconies are left out."""
    every = [scene.room for scene in home.rooms.values()]
    rooms = [room for room in every if not is_outdoors(room)] or every
    axis, built = axis_of(rooms), shapely.get_coordinates(walls_of(home).footprint).tolist()
    xs, ys = zip(*(axis.locate(corner) for room in rooms for corner in room.outline), strict=True)
    corners = [axis.point(x(xs), y(ys)) for x, y in ((min, min), (max, min), (max, max), (min, max))]
    rows = []
    for number, side in enumerate(map(Wall, corners, corners[1:] + corners[:1])):
        marks: list[float] = []
        for mark in sorted(_room_ends(side, rooms)):
            marks += [mark] * (not marks or mark > marks[-1] + _SAME_MARK)
        overall = [[0.0, side.length]] * (number in (0, 3))
        repeats = overall and len(marks) == 2 and marks[1] - marks[0] > side.length - 2 * _SAME_MARK
        edge = min(side.locate(point)[1] for point in built)
        for count, own in enumerate([marks] * (len(marks) > 1 and not repeats) + overall):
            line = Wall(side.point(own[0]), side.point(own[-1]))
            inner = [mark - own[0] for mark in own[:-1]]
            rows.append(Row(line, [*inner, line.length], edge - tier * (count + 1.3)))
    return rows


def _room_ends(side: Wall, rooms: list[Room]) -> Iterator[float]:
    """Where along a side of the home each room that lies at that side begins and ends."""
    floors = shapely.STRtree([room.polygon for room in rooms])
    for room in rooms:
        ends = []
        for wall in straight_runs(room):
            (start, near), (end, far) = side.locate(wall.start), side.locate(wall.end)
            if dot(wall.direction, side.direction) > 0.7:
                margin = min(0.2, (end - start) / 3)
                view = strip(side, start + margin, end - margin, min(near, far) - 0.05, -1)
                ends += [] if len(floors.query(view, "intersects")) else [start, end]
        if ends and max(ends) - min(ends) > _SHORTEST:
            yield from (min(ends), max(ends))
