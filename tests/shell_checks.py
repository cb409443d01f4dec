"""Measures of a home's meshes that know nothing of how they were built."""

import numpy as np
import shapely

from engine.building.shell import SKIRTING
from engine.tables.household import is_outdoors


def triangles_of(nodes):
    """[N, 3, 3], in the home's frame."""
    placed = [
        part.vertices[part.faces].astype(float) @ node.matrix[:3, :3].T + node.matrix[:3, 3]
        for node in nodes
        for part in node.parts
    ]
    return np.concatenate([np.empty((0, 3, 3)), *placed])


def masonry_of(nodes):
    """The triangles of walls, slabs and floors. Skirting, which has no back, is left out."""
    trim = ("wall_architrave", "wall_railing")
    corners = triangles_of(
        n for n in nodes if n.role in ("wall", "floor") and not n.own_name.startswith(trim)
    )
    return corners[np.abs(corners[..., 2].max(1) - SKIRTING) > 1e-5]


def area_vectors(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def doubled_area(corners, apart=0.001):
    """Square metres in which two faces lie on each other, whichever way they look."""
    vectors = area_vectors(corners)
    sizes = np.linalg.norm(vectors, axis=1)
    corners, normals = corners[sizes > 1e-6], (vectors / sizes.clip(1e-12)[:, None])[sizes > 1e-6]
    low, high = corners.min(1) - apart, corners.max(1) + apart
    boxes = shapely.box(*low.T[:2], *high.T[:2])
    a, b = shapely.STRtree(boxes).query(boxes)
    near = (a < b) & (np.abs((normals[a] * normals[b]).sum(1)) > 0.9999)
    a, b = a[near], b[near]
    flush = np.abs(np.einsum("nij,nj->ni", corners[b] - corners[a, :1], normals[a])).max(1) < apart
    a, b = a[flush], b[flush]
    u = corners[a, 1] - corners[a, 0]
    u /= np.linalg.norm(u, axis=1, keepdims=True)
    plane = np.stack([u, np.cross(normals[a], u)], -1)
    first, second = (shapely.polygons((corners[each] - corners[a, :1]) @ plane) for each in (a, b))
    return float(shapely.area(shapely.intersection(first, second, grid_size=1e-7)).sum())


def open_area(corners):
    """Square metres that a surface lacks, at least: a closed one faces each way alike."""
    return float(np.abs(area_vectors(corners).sum(0)).sum())


def doors_in_doorways(home, nodes):
    """For each door of each indoor room, how many doors stand in its wall."""
    plans = [
        shapely.multipoints(triangles_of([n])[..., :2].reshape(-1, 2)).convex_hull
        for n in nodes
        if n.role == "door"
    ]
    rooms = [scene.room for scene in home.rooms.values() if not is_outdoors(scene.room.type)]
    counts = []
    for room in rooms:
        for door in room.doors:
            sill, middle = door.sill, door.width / 2
            outwards = -1 if room.polygon.contains(shapely.Point(sill.point(middle, 0.1))) else 1
            ray = shapely.LineString([sill.point(middle, outwards * out) for out in (-0.05, 0.65)])
            counts.append(sum(plan.intersects(ray) and plan.length > door.width for plan in plans))
    return counts
