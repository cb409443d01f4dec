"""A mesh seen from above as a few outlines: the plan symbol of any model, built in or imported."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely import Geometry

from engine.geometry.mesh import Part

_MOST_SOLIDS = 48
_MOST_TRIANGLES = 4000  # of a solid whose exact outline is worth finding
_LEAST_AREA = 0.0015  # square metres; knobs and handles would only be specks
_DETAIL = 0.004


def top_view(parts: Sequence[Part]) -> list[Geometry]:
    """The outlines of the mesh's separate solids that show from above, the lowest first."""
    solids = [solid for part in parts if len(part.faces) for solid in _solids(part)]
    solids.sort(key=lambda solid: -np.ptp(solid[..., :2], axis=(0, 1)).prod())
    outlines: list[Geometry] = []
    covered = shapely.Polygon()
    for solid in sorted(solids[:_MOST_SOLIDS], key=lambda solid: -solid[..., 2].max()):
        outline = _outline(solid)
        if outline.difference(covered).area > _LEAST_AREA or not outlines:
            outlines.append(outline)
            covered |= outline
    return outlines[::-1]


def _solids(part: Part) -> Iterator[np.ndarray]:
    """[M, 3, 3] for each set of triangles that hang together."""
    steps = np.round((part.vertices - part.vertices.min(0)) * 1e4).astype(np.int64)
    _, welded = np.unique(steps @ [1 << 42, 1 << 21, 1], return_inverse=True)
    faces, count = welded[part.faces], len(welded)
    links = coo_array(
        (np.ones(faces.size, bool), (faces.ravel(), faces[:, [1, 2, 0]].ravel())), (count, count)
    )
    solid = connected_components(links, directed=False)[1][faces[:, 0]]
    order = np.argsort(solid, kind="stable")
    yield from np.split(part.vertices[part.faces[order]], np.flatnonzero(np.diff(solid[order])) + 1)


def _outline(solid: np.ndarray) -> Geometry:
    flat = solid[..., :2].astype(float)
    hull = shapely.convex_hull(shapely.linestrings(flat.reshape(-1, 2)))
    a, b = flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]
    areas = (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2
    side = max(areas > 1e-7, areas < -1e-7, key=lambda chosen: np.abs(areas[chosen]).sum())
    # The hull is far quicker, and right unless the faces cover less than it does.
    if np.abs(areas[side]).sum() < 0.97 * hull.area and 0 < side.sum() <= _MOST_TRIANGLES:
        hull = shapely.union_all(shapely.polygons(flat[side]), grid_size=1e-4)
    return hull.buffer(_DETAIL / 4, quad_segs=1).simplify(_DETAIL / 2)
