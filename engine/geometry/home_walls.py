"""A home's walls in plan: what fills the gaps between its outlines and runs round them, and their holes.

`outer` is the thickness in metres of a wall that has no room behind it.
"""

from collections.abc import Iterable
from functools import lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry, LineString, Point, Polygon

from engine.geometry.gaps import gap_of
from engine.geometry.neighbours import THICKEST_WALL, Plan, shared_openings
from engine.geometry.walls import LONGEST_MITRE, ROUNDING, band, is_wall_less
from engine.home import Home
from engine.room import Opening, Room
from engine.tables import household

PARAPET = 0.06  # thickness
_SHAFT = 1.5  # square metres; a smaller space that rooms enclose is solid
_HAIRLINE = 0.004  # half of the thinnest wall: outlines that should touch are rounded
_SAME_WIDTH = 0.2


class WallOpening(NamedTuple):
    """An opening as the room of that name has it, and the metres of wall that it goes through."""

    room: str
    opening: Opening
    thickness: float


class HomeWalls(NamedTuple):
    """Polygons in the home's frame. They overlap neither each other nor a room."""

    solid: Geometry  # as under the ceiling: whole above doors and windows, and absent at wall-less passages
    parapets: Geometry  # round the open sides of outdoor rooms
    openings: tuple[WallOpening, ...]  # each hole once: a door from the room that it swings into
    footprint: Geometry  # rooms, walls and thresholds together
    building: Geometry  # and that without the parapets


def home_walls(home: Home, outer: float) -> HomeWalls:
    """Remembered for as long as the rooms stay as they are, whatever their furniture."""
    return _home_walls(home.plan, outer)


def is_outdoors(room: Room) -> bool:
    """Whether it has a parapet, not a wall, where no room lies beside it."""
    return household.is_outdoors(room.type)


def hole_of(room: Room, opening: Opening, thickness: float) -> Polygon:
    """The plan of an opening from jamb to jamb, and a little beyond both faces of its wall."""
    gap = gap_of(room, opening)
    return band(room, gap, ROUNDING, -thickness - ROUNDING) if gap.spans else Polygon()


@lru_cache(maxsize=8)
@np.errstate(divide="ignore", invalid="ignore")  # GEOS sets these flags for harmless mitres
def _home_walls(plan: Plan, outer: float) -> HomeWalls:
    rooms = dict(plan)
    floors = _union(room.polygon for room in rooms.values())
    indoors = _union(room.polygon for room in rooms.values() if not is_outdoors(room))
    closed = _closed(floors)
    building = _without_shafts(_union([closed, _grown(_closed(indoors), outer)]))
    filled = _tidied(building - floors)
    railed = _tidied(_grown(closed, PARAPET) - building)
    built = filled | railed
    openings = tuple(
        WallOpening(name, opening, _thickness(rooms[name], opening, built))
        for name, opening in _each_once(plan)
    )
    absent = _union(
        hole_of(rooms[name], opening, thickness)
        for name, opening, thickness in openings
        if is_wall_less(rooms[name], opening)
    )
    return HomeWalls(
        _tidied(filled - absent), _tidied(railed - absent), openings, building | railed, building
    )


def _union(shapes: Iterable[Geometry]) -> Geometry:
    return shapely.union_all([Polygon(), *shapes])


def _grown(shape: Geometry, metres: float) -> Geometry:
    return shape.buffer(metres, join_style="mitre", mitre_limit=LONGEST_MITRE)


def _closed(floors: Geometry) -> Geometry:
    """With every gap filled that is narrow enough to be a wall."""
    return _grown(_grown(floors, THICKEST_WALL / 2), -THICKEST_WALL / 2) | floors


def _without_shafts(shape: Geometry) -> Geometry:
    return _union(
        Polygon(part.exterior, [ring for ring in part.interiors if Polygon(ring).area > _SHAFT])
        for part in shapely.get_parts(shape)
    )


def _tidied(walls: Geometry) -> Geometry:
    """Without hairlines."""
    kept = shapely.get_parts(walls & _grown(_grown(walls, -_HAIRLINE), 1.01 * _HAIRLINE))
    return shapely.MultiPolygon([part.simplify(1e-5) for part in kept if part.area > _HAIRLINE**2])


def _each_once(plan: Plan) -> list[tuple[str, Opening]]:
    rooms = dict(plan)

    def claim(name: str, opening: Opening, twin: Opening) -> tuple[bool, ...]:
        is_wider = opening.width > twin.width + _SAME_WIDTH
        return is_wider, opening.kind == "door", opening.swing == "in", not is_outdoors(rooms[name])

    repeats = {
        (name, opening) if claim(name, opening, twin) < claim(other, twin, opening) else (other, twin)
        for name, opening, other, twin in shared_openings(Home.empty(rooms))
    }
    return [
        (name, each) for name, room in plan for each in room.openings or () if (name, each) not in repeats
    ]


def _thickness(room: Room, opening: Opening, walls: Geometry) -> float:
    """Measured at several places, as another wall may meet this one behind the opening."""
    sill = gap_of(room, opening).sill

    def at(along: float) -> float:
        ray = LineString([sill.point(along, 2 * THICKEST_WALL * side) for side in (0.1, -1)])
        crossings = shapely.get_parts(shapely.line_merge(ray & walls))
        near = (part for part in crossings if part.dwithin(Point(sill.point(along)), 3 * ROUNDING))
        return max((part.length for part in near), default=0.0)

    return min(median(at(share * sill.length) for share in (0.15, 0.5, 0.85)), THICKEST_WALL)
