"""Where a robot or a player can go while the doors stand open, and where it starts."""

from collections.abc import Iterable, Sequence
from math import atan2, degrees
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry, Point, Polygon
from shapely.ops import nearest_points, polylabel

from engine.export.simulation.links import corners_of
from engine.geometry.gaps import gap_of
from engine.geometry.mesh import Node
from engine.home import Home
from engine.room import Point2, Room
from engine.rules.home_check import entrance_of, is_way
from engine.scene import Scene

RADIUS = 0.2  # metres, of the body that `walkable` is for
STEPS_OVER, HEADROOM = 0.02, 1.5  # whatever reaches between them is in the way
STEP_IN = 0.6  # from the entrance to the spawn point
ELBOW_ROOM = (0.15, 0.05, 0.005)  # beyond `RADIUS` round the spawn point: the most that can be had


class Navigation(NamedTuple):
    """Areas of the plan, in the scene's coordinates."""

    floor: Geometry
    obstacles: Geometry
    walkable: Polygon  # where the centre of a body of `RADIUS` can get to from the spawn point
    spawn: Point2
    yaw: float  # degrees from +X, anticlockwise: into the room


def navigation_of(nodes: Sequence[Node], subject: Scene | Home) -> Navigation:
    """From nodes that have colliders."""
    floor, obstacles, (room, start, yaw) = floor_of(nodes), obstacles_of(nodes), way_in(subject)
    walkable = main_part((floor - obstacles).buffer(-RADIUS, quad_segs=4), room)
    places = (walkable.buffer(-more) & within for within in (room.polygon, floor) for more in ELBOW_ROOM)
    spawn = nearest_points(
        next((place for place in places if place.area), polylabel(room.polygon, 0.1)), start
    )[0]
    return Navigation(floor, obstacles, walkable, (round(spawn.x, 3), round(spawn.y, 3)), round(yaw, 3))


def floor_of(nodes: Sequence[Node]) -> Geometry:
    """The plan of the floors' colliders, which run on under walls."""
    slabs = _plan(corners_of(each, node) for node in nodes if node.role == "floor" for each in node.colliders)
    return slabs.buffer(0.002, join_style="mitre")  # those of rooms meet only to within rounding


def obstacles_of(nodes: Sequence[Node], height: float = HEADROOM) -> Geometry:
    """The plan of the colliders that reach below `height` metres, with the rooms' doors open."""
    solids = (corners_of(each, node, node.role == "door") for node in nodes for each in node.colliders)
    return _plan(each for each in solids if each[:, 2].max() > STEPS_OVER and each[:, 2].min() < height)


def main_part(area: Geometry, room: Room) -> Polygon:
    """The part with the most of that room. A pocket behind its open door may be nearer to the way in."""
    parts = shapely.get_parts(area)
    return max(parts, key=lambda part: ((part & room.polygon).area, part.area), default=Polygon())


def _plan(solids: Iterable[NDArray[np.float64]]) -> Geometry:
    """The largest come first, as most of the others stand on them or in them, and so add nothing."""
    hulls = shapely.convex_hull([shapely.linestrings(corners[:, :2]) for corners in solids])
    is_large = shapely.area(hulls) > 0.1
    shapely.prepare(large := shapely.union_all(hulls[is_large]))
    return shapely.union_all([large, *hulls[~is_large & ~shapely.covers(large, hulls)]])


def way_in(subject: Scene | Home) -> tuple[Room, Point, float]:
    """The first room, the place a step inside it, and the way that one faces there."""
    if isinstance(subject, Scene):
        room, way = subject.room, next(filter(is_way, subject.room.entrances), None)
    elif entrance := entrance_of(subject):
        room, way = subject.rooms[entrance[0]].room, entrance[1]
    else:
        room, way = max((room for _, room in subject.plan), key=lambda room: room.polygon.area), None
    if not way:
        return room, polylabel(room.polygon, 0.1), 90.0
    sill = gap_of(room, way).sill
    return room, Point(sill.point(sill.length / 2, STEP_IN)), degrees(atan2(*sill.inward[::-1]))
