"""Give loose triangles one winding and good normals."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.libraries.readers.source_mesh import Floats, face_normals

Indices = NDArray[np.intp]

_SMOOTH = np.cos(np.radians(35))  # edges that bend more stay sharp


def row_numbers(rows: NDArray[np.generic]) -> tuple[Indices, Indices]:
    """The first of each set of equal rows, and each row's set."""
    packed = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, inverse = np.unique(packed, return_index=True, return_inverse=True)
    return first, inverse


def weld(corners: Floats) -> Indices:
    """[M, 3] vertex numbers, equal where corners lie within a hundredth of a millimetre."""
    return row_numbers(np.round(corners.reshape(-1, 3) * 1e5).astype(np.int32))[1].reshape(-1, 3)


def unit(vectors: Floats) -> Floats:
    """[..., 3] scaled to length 1, however tiny the triangle that they come from."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def backed_faces(faces: Indices) -> NDArray[np.bool_]:
    """Faces with a reversed twin, as SketchUp writes them so that each side has its own material."""
    _, group = row_numbers(np.sort(faces, axis=1))
    rising = (faces < np.roll(faces, -1, axis=1)).sum(1) == 2
    return ((np.bincount(group, rising) > 0) & (np.bincount(group, ~rising) > 0))[group]


def inside_out(corners: Floats, faces: Indices) -> NDArray[np.bool_]:
    """The faces to reverse so that each connected sheet winds one way, and outwards."""
    first, second = _shared_edges(faces)
    agree = faces.ravel()[first] != faces.ravel()[second]  # neighbours run along their edge in turn
    # Each face is two nodes, as it is and reversed. A sheet that can be oriented becomes two groups.
    count, a, b = len(faces), first // 3, second // 3
    groups = _groups(np.r_[a, a + count], np.r_[b + count * ~agree, b + count * agree], 2 * count)
    kept, reversed_ = groups[:count], groups[count:]
    sheet, sign = np.minimum(kept, reversed_), np.where(kept > reversed_, -1.0, 1.0)
    centres = corners.mean(1)
    middles = _sums(sheet, centres)[sheet] / np.bincount(sheet)[sheet, None]
    normals = face_normals(corners) * sign[:, None]
    volume = np.bincount(sheet, np.einsum("mk,mk->m", centres - middles, normals))
    # A flat sheet encloses nothing, and keeps the way that most of it faces.
    vote = np.bincount(sheet, sign * np.linalg.norm(normals, axis=1))
    return sign * np.where(np.abs(volume) > 1e-9, volume, vote)[sheet] < 0


def creased_normals(corners: Floats, faces: Indices) -> Floats:
    """[M, 3, 3]: smooth across gentle edges, sharp across the others."""
    normals = face_normals(corners)
    first, second = _shared_edges(faces)
    smooth = np.einsum("ek,ek->e", unit(normals[first // 3]), unit(normals[second // 3])) > _SMOOTH
    smooth &= faces.ravel()[first] != faces.ravel()[second]
    first, second = first[smooth], second[smooth]
    fans = _groups(np.r_[first, _next(first)], np.r_[_next(second), second], faces.size)
    sums = _sums(fans, normals.repeat(3, axis=0))[fans]
    sums[np.linalg.norm(sums, axis=1) < 1e-25] = (0, 0, 1)
    return unit(sums).reshape(-1, 3, 3)


def _next(corner: Indices) -> Indices:
    return corner - corner % 3 + (corner + 1) % 3


def _shared_edges(faces: Indices) -> tuple[Indices, Indices]:
    """For each edge of exactly two faces, the corner that it starts from in each."""
    start, end = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(start, end).astype(np.int64) * (faces.max() + 1) + np.maximum(start, end)
    order = np.argsort(keys, kind="stable")
    _, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return order[first[counts == 2]], order[first[counts == 2] + 1]


def _groups(a: Indices, b: Indices, count: int) -> Indices:
    return connected_components(
        coo_array((np.ones(len(a), bool), (a, b)), shape=(count, count)), directed=False
    )[1]


def _sums(groups: Indices, vectors: Floats) -> Floats:
    return np.column_stack([np.bincount(groups, column) for column in vectors.T])
