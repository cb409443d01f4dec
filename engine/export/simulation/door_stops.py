"""How far the doors of a home open, where a leaf at a right angle would stand across a corridor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import radians

import numpy as np
import shapely
from shapely import Geometry, Polygon

from engine.export.simulation.links import corners_of
from engine.export.simulation.navigation import RADIUS, floor_of, main_part, obstacles_of, way_in
from engine.geometry.mesh import Collider, Joint, Node
from engine.home import Home

PASSER = RADIUS + 0.035  # a map's pixels take the rest
STEP, WIDEST, NARROWEST = radians(10), radians(165), radians(40)
DOOR_TOP = 1.9  # under any lintel
GRAZE = 0.001
Hung = tuple[Node, Collider]


def with_door_stops(nodes: Sequence[Node], home: Home) -> list[Node]:
    """A leaf that bars the way to a room opens wider if it has the space, or else less wide."""
    doors = [(node, each) for node in nodes if node.role == "door" for each in node.colliders]
    others = [node for node in nodes if node.role != "door"]
    clear = (floor_of(nodes) - obstacles_of(others)).buffer(-PASSER, quad_segs=4)
    entrance, floors = way_in(home)[0], shapely.buffer([room.polygon for _, room in home.plan], -0.05)
    limits = {door: door[1].joint.limit if door[1].joint else 0.0 for door in doors}
    bars = {door: _bar(door, limit) for door, limit in limits.items()}

    def reached(floor: Geometry) -> int:
        return int(shapely.intersects(main_part(floor, entrance), floors).sum())

    most, count = reached(clear), reached(clear - shapely.union_all(list(bars.values())))
    solid = obstacles_of(others, DOOR_TOP).buffer(-GRAZE) if count < most else Polygon()
    for door in doors * 2:  # one leaf may stand behind another
        if count == most or not door[1].joint or door[1].joint.kind != "hinge":
            continue
        floor = clear - shapely.union_all([bar for other, bar in bars.items() if other != door])
        if reached(floor) > count:
            leaves = [_leaf(other, limits[other]) for other in doors if other != door]
            for angle in _angles(door, shapely.union_all([solid, *leaves])):
                if (gained := reached(floor - (bar := _bar(door, angle)))) > count:
                    count, limits[door], bars[door] = gained, angle, bar
    return [_limited(node, limits) if node.role == "door" else node for node in nodes]


def _leaf(door: Hung, limit: float) -> Geometry:
    node, collider = door
    stopped = replace(collider, joint=collider.joint and replace(collider.joint, limit=limit))
    return shapely.linestrings(corners_of(stopped, node, opened=True)[:, :2]).convex_hull


def _bar(door: Hung, limit: float) -> Geometry:
    return _leaf(door, limit).buffer(PASSER, quad_segs=4)


def _angles(door: Hung, solid: Geometry) -> Iterator[float]:
    """Wider and wider for as long as it swings freely, then narrower and narrower."""
    assert door[1].joint
    own = door[1].joint.limit
    for angle in np.arange(own + STEP, WIDEST, STEP).tolist():
        if _leaf(door, angle).intersects(solid):
            break
        yield angle
    yield from np.arange(own - STEP, NARROWEST, -STEP).tolist()


def _limited(node: Node, limits: dict[Hung, float]) -> Node:
    joints: dict[Joint | None, Joint] = {
        each.joint: replace(each.joint, limit=limits[node, each])
        for each in node.colliders
        if each.joint and limits[node, each] != each.joint.limit
    }
    if not joints:
        return node
    return replace(
        node,
        parts=tuple(replace(each, joint=joints.get(each.joint, each.joint)) for each in node.parts),
        colliders=tuple(replace(each, joint=joints.get(each.joint, each.joint)) for each in node.colliders),
    )
