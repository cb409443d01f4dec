"""Walls, doors and windows as a doll's house shows them: cut off at `CUT_HEIGHT`, and closed."""

from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from numpy.typing import NDArray

from app.render.cutaway import Cut
from engine.building.faces import level_face
from engine.geometry.mesh import CUT_HEIGHT, Node, Part

Corners = NDArray[np.float64]  # [N, 3 corners, 8]: position, normal and uv

_LOWERED: WeakKeyDictionary[Node, tuple[Part, ...]] = WeakKeyDictionary()


def shown_parts(node: Node, cut: Cut) -> tuple[Part, ...]:
    """What is left of it, in its own frame."""
    if node.name in cut.hidden:
        return ()
    if node.name not in cut.lowered:
        return node.parts + node.section if cut.lowered else node.parts
    if node not in _LOWERED:
        height = CUT_HEIGHT - float(node.matrix[2, 3])
        parts = (_lowered(part, height, capped=not node.section) for part in node.parts)
        # Its joints stay hidden, and would only slow each frame.
        caps = (
            replace(part, faces=part.faces[part.normals[part.faces[:, 0], 2] > 0.5]) for part in node.section
        )
        _LOWERED[node] = tuple(part for part in (*parts, *caps) if len(part.faces))
    return _LOWERED[node]


def _lowered(part: Part, height: float, *, capped: bool) -> Part:
    uv = np.zeros((len(part.vertices), 2)) if part.uv is None else part.uv
    corners = np.hstack([part.vertices, part.normals, uv], dtype=float)[part.faces]
    is_above = corners[..., 2] > height + 1e-5
    kept, edges = [corners[~is_above.any(1)]], []
    for triangles, edge in _crossing(corners, is_above, height):
        kept.append(triangles)
        edges.append(edge)
    if capped and len(lines := shapely.linestrings(np.concatenate(edges)[..., :2])):
        area = shapely.polygonize([shapely.union_all(lines, grid_size=1e-5)])
        cap = level_face(area, height, 1)
        kept.append(np.concatenate([cap, np.broadcast_to((0, 0, 1), cap.shape), cap[..., :2]], 2))
    points = np.concatenate(kept).reshape(-1, 8).astype(np.float32)
    vertices, normals, uv = (np.ascontiguousarray(each) for each in np.split(points, [3, 6], 1))
    faces = np.arange(len(points), dtype=np.int32).reshape(-1, 3)
    return replace(part, vertices=vertices, faces=faces, normals=normals, uv=None if part.uv is None else uv)


def _crossing(
    corners: Corners, is_above: NDArray[np.bool_], height: float
) -> Iterator[tuple[Corners, Corners]]:
    """What is under `height` of the triangles that cross it, and the [N, 2] ends of the cuts."""
    for count in (1, 2):
        chosen = is_above.sum(1) == count
        alone = (is_above[chosen] == (count == 1)).argmax(1)  # the corner that is on its own side
        order = (alone[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(corners[chosen], order[..., None], 1).transpose(1, 0, 2)
        p, q = (a + (end - a) * (height - a[:, 2:3]) / (end - a)[:, 2:3] for end in (b, c))
        triangles = [(p, b, c), (p, c, q)] if count == 1 else [(a, p, q)]
        yield np.concatenate([np.stack(each, 1) for each in triangles]), np.stack([p, q], 1)
