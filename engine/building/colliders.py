"""Convex solids for the shell: floors, ceilings, walls, panes, leaves, railings and columns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import atan2, degrees

import numpy as np
import shapely
from shapely import Geometry, Polygon

from engine.building.fittings import LEAF, RAILING, leaf_places
from engine.building.leaves import PIN, Fitting, leaf_joints, set_back
from engine.building.shell import SLAB, railing_line
from engine.building.site import WALL_THICKNESS
from engine.building.structure import Structure
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.mesh import Collider, Node, placement
from engine.geometry.spans import Span
from engine.geometry.walls import band
from engine.room import Room

FINEST = 0.001  # metres of detail; a thinner sliver has no hull that an engine can compute
UNDERCUT = 0.005  # a leaf clears the floor, the head and the jambs by about this
PANE = 0.035


def shell_colliders(node: Node, structure: Structure) -> tuple[Collider, ...]:
    """For a node of that room's shell, in its own frame. Mouldings have none."""
    room = structure.room
    fitting = next((each for each in structure.fittings if each.name == node.own_name), None)
    solids: list[tuple[Geometry, Span]] = []
    if fitting and fitting.opening.kind == "door":
        return tuple(_leaves(room, fitting))
    if fitting and fitting.opening.kind == "window":
        back = min(fitting.depth, WALL_THICKNESS) / 2
        pane = band(room, gap_of(room, fitting.opening), -back, -back - PANE)
        solids = [(pane, (fitting.opening.bottom, min(fitting.opening.top, room.height)))]
    elif node.role == "floor":  # it runs on level under thresholds and walls
        solids = [(structure.slab, (-SLAB, 0.0))]
    elif node.role == "ceiling":
        solids = [(structure.slab, (room.height, room.height + SLAB))]
    elif node.own_name == "wall_railing":
        lines = (shapely.linestrings(railing_line(room, each)) for each in structure.railings)
        solids = [(line.buffer(0.02, cap_style="square"), (0.0, RAILING)) for line in lines]
    elif node.wall is not None and node.own_name == f"wall_{node.wall + 1}":
        solids = [(block.plan, span) for block in structure.blocks[node.wall] for span in block.bearing]
    to_own = np.linalg.inv(node.matrix)
    return tuple(replace(each, matrix=to_own @ each.matrix) for solid in solids for each in prisms(*solid))


def prisms(area: Geometry, heights: Span) -> Iterator[Collider]:
    """Any area, holes and all, as upright boxes and hulls between two heights."""
    z, rise = sum(heights) / 2, (heights[1] - heights[0]) / 2
    for plan in convex_parts(area) if rise > FINEST else ():
        corners = shapely.get_coordinates(plan)[:-1]
        steps = np.roll(corners, -1, 0) - corners
        dx, dy = max(steps.tolist(), key=lambda step: np.hypot(*step))
        turn = placement((corners[0, 0], corners[0, 1], z), degrees(atan2(dy, dx)))
        own = (corners - corners[0]) @ turn[:2, :2]
        middle, (x, y) = (own.min(0) + own.max(0)) / 2, (np.ptp(own, axis=0) / 2).tolist()
        matrix = turn @ placement((middle[0], middle[1], 0), 0)
        if plan.area > 4 * x * y - FINEST * min(x + y, 1) / 2:
            yield Collider("box", matrix, (x, y, rise))
        else:
            points = np.concatenate([np.c_[own - middle, [side] * len(own)] for side in (-rise, rise)])
            yield Collider("hull", matrix, (x, y, rise), points)


def convex_parts(area: Geometry) -> Iterable[Polygon]:
    """Triangles, joined across their longest edges first for as long as they stay convex."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(area.simplify(FINEST / 2)))
    parts = dict(enumerate(triangles))
    merged_into = list(parts)
    first, second = shapely.STRtree(triangles).query(triangles, "intersects")
    shared = shapely.length(shapely.intersection(triangles[first], triangles[second]))
    for length, *pair in sorted(zip(shared.tolist(), first.tolist(), second.tolist(), strict=True))[::-1]:
        a, b = (merged_into[index] for index in pair)
        if length and a != b:
            hull = shapely.geometrycollections([parts[a], parts[b]]).convex_hull
            if hull.area < parts[a].area + parts[b].area + 1e-6:
                parts[a] = hull
                del parts[b]
                merged_into = [a if each == b else each for each in merged_into]
    return [part for part in parts.values() if part.area > FINEST * part.length / 2]


def _leaves(room: Room, fitting: Fitting) -> Iterator[Collider]:
    opening, leaves = fitting.opening, leaves_of(room, fitting.opening)
    rise = (min(opening.top, room.height) - opening.bottom) / 2
    places = leaf_places(leaves, fitting.frame_depth)
    for leaf, (hinge, latch, y), joint in zip(leaves, places, leaf_joints(room, fitting), strict=True):
        matrix = placement(((hinge + latch - leaf.sill.length) / 2, y + set_back(room, fitting), rise), 0)
        half = max(abs(latch - hinge) / 2 - PIN, FINEST), LEAF / 2, max(rise - UNDERCUT, FINEST)
        yield Collider("box", matrix, half, joint=joint)
