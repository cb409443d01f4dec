"""Flat faces, as triangles, from areas and lines in plan or elevation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from math import atan2, degrees
from typing import TypeVar

import mapbox_earcut
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from engine.catalogue.surface import Floats, Surface, unit
from engine.geometry.mesh import placement
from engine.room import Point2, Wall

T = TypeVar("T")
Triangles = NDArray[np.float64]  # [N, 3 corners, 3], counter-clockwise

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def by_finish(faces: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    """Pairs of a finish and a face, gathered."""
    groups = defaultdict(list)
    for finish, face in faces:
        groups[finish].append(face)
    return groups


def flat_surfaces(faces: Iterable[tuple[str, Triangles]]) -> dict[str, Surface]:
    """Flat faces by finish, without slivers. Textures lie along X and Y on level ones, else X and Z."""
    surfaces = {}
    for finish, group in by_finish(faces).items():
        corners = np.concatenate(group)
        u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        cross = u[:, _NEXT] * v[:, _LAST] - u[:, _LAST] * v[:, _NEXT]  # np.cross is slow on few rows
        if (whole := np.abs(cross).max(1) > 1e-10).any():
            points, normals = corners[whole].reshape(-1, 3), unit(cross[whole]).repeat(3, 0)
            uv = np.where(np.abs(normals[:, 2:]) > 0.5, points[:, :2], points[:, ::2])
            surfaces[finish] = Surface(points, np.arange(len(points)).reshape(-1, 3), normals, uv)
    return surfaces


def rings_of(area: Geometry) -> Iterator[list[Floats]]:
    """The closed rings, each [N, 2], of every polygon in an area that is more than a speck."""
    for part in getattr(area, "geoms", [area]):
        if part.area > 1e-6:
            rings = shapely.get_rings(part) if shapely.get_num_interior_rings(part) else [part]
            yield [shapely.get_coordinates(ring) for ring in rings]


def level_face(area: Geometry, z: float, facing: int) -> Triangles:
    """An area at height `z`, facing up (1) or down (-1)."""
    found = [np.empty((0, 3, 2))]
    for rings in rings_of(area):
        points, ends = np.concatenate(rings), np.array([*accumulate(map(len, rings))], np.uint32)
        found.append(points[mapbox_earcut.triangulate_float64(points, ends).reshape(-1, 3)])
    plan = np.concatenate(found)[:, ::facing]  # earcut winds counter-clockwise, whatever it is given
    return np.concatenate([plan, np.full((len(plan), 3, 1), z)], 2)


def upright_face(area: Geometry, y: float, facing: int) -> Triangles:
    """An area of a wall's elevation (along, up), `y` out from the wall, facing the room (1) or away (-1)."""
    return level_face(area, y, -facing)[..., (0, 2, 1)]


def side_face(a: Point2, b: Point2, bottom: float, top: float) -> Triangles:
    """An upright face over the line from `a` to `b`, looking to its right."""
    return np.array([[(*a, bottom), (*b, bottom), (*b, top)], [(*a, bottom), (*b, top), (*a, top)]], float)


def wall_frame(wall: Wall, along: float = 0.0, up: float = 0.0) -> NDArray[np.float64]:
    """X runs along the wall's inner face and Y points into the room."""
    return placement((*wall.point(along), up), degrees(atan2(wall.direction[1], wall.direction[0])))
