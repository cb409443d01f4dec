"""Colliders that give way where the meshes overlap: a cushion in a sofa, or a chair that grazes a wall."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import inf, prod

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.export.simulation.links import corners_of, own_corners
from engine.geometry.mesh import Collider, Node
from engine.room import TOUCH
from engine.tables.classes import rule_for

CONTACT = 0.0005  # metres of overlap that are left alone
MOST_SQUEEZED = 0.7  # of a collider's thickness
HEAP = 30  # a collider that meets more is in a heap of pieces, which no squeezing would part


def squeezed(nodes: Sequence[Node]) -> list[Node]:
    """The same, with the pieces' colliders out of the shell, and out of those of larger pieces.

    Only the overlap that placement allows is taken away. More is a fault of the scene, and stays.
    """
    rows = [(node, each) for node in nodes if not node.mass for each in node.colliders]
    corners = [corners_of(each, node) for node, each in rows]
    low, high = (np.array([end(each, axis=0) for each in corners]).reshape(-1, 3) for end in (np.min, np.max))
    pieces = sorted((node for node in nodes if node.role == "piece"), key=_bulk)
    ranks = {node: rank for rank, node in enumerate(pieces)}
    rank = np.array([ranks.get(node, inf) for node, _ in rows])
    normals = cache(_normals)
    changed: dict[tuple[Node, Collider], Collider] = {}
    plans = shapely.STRtree(shapely.box(*low[:, :2].T, *high[:, :2].T))
    for index in np.flatnonzero(rank < inf):
        node, collider = row = rows[index]
        near = np.sort(plans.query(plans.geometries[index]))
        near = near[((low[index] + CONTACT < high[near]) & (low[near] + CONTACT < high[index])).all(1)]
        near = near[rank[near] > rank[index]]
        # Twice, as a hull that is pressed from one side may bulge into what it had cleared on another.
        for other in (*near, *near) if len(near) <= HEAP else ():
            ways = np.concatenate([normals(*rows[other]), -normals(*row)])
            reach = (corners[other] @ ways.T).max(0)
            depths = (reach - corners_of(collider, node) @ ways.T).clip(0)
            best = depths.max(0).argmin()
            if CONTACT < depths[:, best].max() <= 2 * TOUCH + rule_for(node.label, None).sinks_in:
                way = ways[best] @ (node.matrix @ collider.matrix)[:3, :3]
                changed[row] = collider = _pressed(collider, way, depths[:, best])
    touched = {node for node, _ in changed}
    return [
        replace(node, colliders=tuple(changed.get((node, each), each) for each in node.colliders))
        if node in touched
        else node
        for node in nodes
    ]


def _bulk(node: Node) -> float:
    return sum(prod(each.half) for each in node.colliders)


def _normals(node: Node, collider: Collider) -> NDArray[np.float64]:
    """[N, 3]: of its faces, outwards, in the scene's coordinates."""
    from scipy.spatial import ConvexHull  # slow to import

    if collider.shape == "box":
        own = np.concatenate([np.eye(3), -np.eye(3)])
    else:
        own = ConvexHull(own_corners(collider), qhull_options="QJ").equations[:, :3]
    return own @ (node.matrix @ collider.matrix)[:3, :3].T


def _pressed(collider: Collider, way: NDArray[np.float64], depths: NDArray[np.float64]) -> Collider:
    """Thinner along one of its own axes, so that each corner retreats by its depth along `way` [3]."""
    axis, half, matrix = int(np.abs(way).argmax()), np.array(collider.half), collider.matrix.copy()
    side, points = np.sign(way[axis]), collider.points
    levers = (half[axis] - side * own_corners(collider)[:, axis]) * abs(way[axis])
    share = (depths / levers.clip(1e-9)).max()
    if share > MOST_SQUEEZED:
        return collider
    matrix[:3, 3] += matrix[:3, axis] * side * share * half[axis]
    scale = 1 - share * np.eye(3)[axis]
    if collider.shape == "cylinder" and axis < 2:  # it stays round, and where it is
        scale[:2], matrix = 1 - depths.max() / half[0], collider.matrix
    x, y, z = (half * scale.clip(1 - MOST_SQUEEZED)).tolist()
    return replace(collider, matrix=matrix, half=(x, y, z), points=None if points is None else points * scale)
