"""Colliders from corners and points, and for models of which only the triangles are known."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from engine.catalogue.surface import Floats, unit
from engine.geometry.mesh import Collider, Part

THINNEST = 0.004  # metres; a flat hull is made as thick
MOST_CORNERS = 64
MOST_HULLS = 32
WELD = 1e-4  # metres between vertices that count as one
NEARLY_A_BOX = 0.97  # of its bounds' volume
CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
# Steep ones find the rim of a level top, and its underside.
_AROUND = np.exp(2j * np.pi * np.arange(16) / 16)
_DIRECTIONS = np.array(
    [(way.real, way.imag, rise) for rise in (-6, 0, 6) for way in _AROUND]
    + [(way.real, way.imag, rise) for rise in (-1, 1) for way in _AROUND[::2]]
)


def box_collider(low: ArrayLike, high: ArrayLike) -> Collider:
    """Between two corners [3]."""
    matrix = np.eye(4)
    matrix[:3, 3] = np.add(low, high) / 2
    x, y, z = (np.subtract(high, low) / 2).tolist()
    return Collider("box", matrix, (x, y, z))


def hull_collider(points: Floats) -> Collider:
    """Of points [N, 3], with at most `MOST_CORNERS` corners; a box if it all but fills one."""
    from scipy.spatial import ConvexHull  # slow to import

    centred = points - points.mean(0)
    for normal in np.linalg.eigh(centred.T @ centred)[1].T:
        if (lack := THINNEST - np.ptp(points @ normal)) > 0:
            # Downwards, so that a top keeps its height; what lies on the floor grows upwards.
            shift = normal * np.copysign(lack, -normal[2])
            points = np.vstack([points, points + shift * (1 if points[:, 2].min() >= -shift[2] else -1)])
    if len(points) > MOST_CORNERS:
        ways = unit(_DIRECTIONS / np.ptp(points, axis=0))
        points = points[np.unique([(points @ way).argmax() for way in ways])]
    box, hull = box_collider(points.min(0), points.max(0)), ConvexHull(points, qhull_options="QJ")
    if hull.volume > NEARLY_A_BOX * 8 * np.prod(box.half):
        return box
    return Collider(
        "hull", box.matrix, box.half, np.unique(points[hull.vertices], axis=0) - box.matrix[:3, 3]
    )


@lru_cache(maxsize=96)
def part_colliders(parts: tuple[Part, ...]) -> tuple[Collider, ...]:
    """A hull for each connected set of triangles. Past `MOST_HULLS`, small ones join the nearest."""
    from scipy.sparse import coo_array  # slow to import
    from scipy.sparse.csgraph import connected_components

    starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    faces = np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=False)])
    vertices = np.concatenate([part.vertices for part in parts]).astype(float)
    cells = np.rint((vertices - vertices.min(0)) / WELD).astype(np.int64)
    keys = np.ravel_multi_index(tuple(cells.T), cells.max(0) + 1)
    _, first, welded = np.unique(keys, return_index=True, return_inverse=True)
    used, corners = np.unique(welded[faces], return_inverse=True)
    points, corners = vertices[first[used]], corners.reshape(-1, 3)
    edges = corners[:, :2].ravel(), corners[:, 1:].ravel()
    graph = coo_array((np.ones(len(edges[0]), bool), edges), shape=(len(points),) * 2)
    count, owners = connected_components(graph, directed=False)

    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(low, owners, points)
    np.maximum.at(high, owners, points)
    kept = np.argsort(-((high - low) * np.roll(high - low, 1, 1)).sum(1), kind="stable")[:MOST_HULLS]
    growth = [(np.maximum(low[each] - low, 0) + np.maximum(high - high[each], 0)).sum(1) for each in kept]
    joins = np.argmin(growth, axis=0)
    joins[kept] = np.arange(len(kept))
    return tuple(hull_collider(points[joins[owners] == index]) for index in range(len(kept)))
