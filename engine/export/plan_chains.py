"""The dimensions of a home's plan: a chain of its rooms along each side, and its overall size."""

from cmath import phase, rect
from collections.abc import Iterator
from math import pi
from typing import NamedTuple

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
    turn = phase(sum(rect(w.length, 4 * phase(complex(*w.direction))) for r in rooms for w in r.walls)) / 4
    end = rect(1, turn if abs(turn) > pi / 180 else 0)
    return Wall((0, 0), (end.real, end.imag))


def chains_of(home: Home, tier: float) -> list[Row]:
    """Between inner wall faces, outside everything, in rows `tier` metres apart. Balconies are left out."""
    every = [scene.room for scene in home.rooms.values()]
    rooms = [room for room in every if not is_outdoors(room)] or every
    axis, built = axis_of(rooms), shapely.get_coordinates(walls_of(home).footprint).tolist()
    xs, ys = zip(*(axis.locate(corner) for room in rooms for corner in room.outline), strict=True)
    corners = [axis.point(x(xs), y(ys)) for x, y in ((min, min), (max, min), (max, max), (min, max))]
    rows = []
    for number, side in enumerate(map(Wall, corners, corners[1:] + corners[:1])):
        marks = [0.0]
        for mark in sorted(_room_ends(side, rooms)):
            if marks[-1] + _SAME_MARK < mark < side.length - _SAME_MARK:
                marks.append(mark)
        tiers = [[*marks, side.length]] * (len(marks) > 1) + [[0.0, side.length]] * (number in (0, 3))
        edge = min(side.locate(point)[1] for point in built)
        rows += [Row(side, own, edge - tier * (count + 1.3)) for count, own in enumerate(tiers)]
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
