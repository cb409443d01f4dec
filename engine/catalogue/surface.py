"""Triangles before they have a material, and ways to make them from grids of points."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


class Surface(NamedTuple):
    """Vertices [N, 3] in metres, counter-clockwise faces [M, 3], normals [N, 3] and uv [N, 2]."""

    vertices: Floats
    faces: Indices
    normals: Floats
    uv: Floats  # metres, with the grain along u; 0..1 on a sheet


def join(surfaces: Sequence[Surface]) -> Surface:
    """All in one, with no vertices merged."""
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces)])
    return Surface(
        np.concatenate([surface.vertices for surface in surfaces]),
        np.concatenate([surface.faces + start for surface, start in zip(surfaces, starts, strict=False)]),
        np.concatenate([surface.normals for surface in surfaces]),
        np.concatenate([surface.uv for surface in surfaces]),
    )


def unit(vectors: Floats) -> Floats:
    """[..., 3] scaled to length 1; zero stays zero."""
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(-1, keepdims=True)), 1e-12)


@cache
def _quads(rows: int, columns: int) -> Indices:
    """Triangles over a grid of points, facing (along a column) x (along a row)."""
    a = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    return np.stack([a, a + columns, a + columns + 1, a, a + columns + 1, a + 1], 1).reshape(-1, 3)


def grid_surface(points: Floats, normals: Floats | None, uv: Floats) -> Surface:
    """From points and normals [R, C, 3] and uv [R, C, 2]. Normals that are None are estimated."""
    if normals is None:
        normals = unit(np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1)))
    faces = _quads(*points.shape[:2])
    return Surface(points.reshape(-1, 3), faces, normals.reshape(-1, 3), uv.reshape(-1, 2))


def pairs(us: Floats, vs: Floats) -> Floats:
    """[U, V, 2]: every (u, v)."""
    pairs = np.empty((len(us), len(vs), 2))
    pairs[..., 0], pairs[..., 1] = us[:, None], vs
    return pairs
