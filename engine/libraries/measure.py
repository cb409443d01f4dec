"""What retrieval needs to know of a mesh, so that the mesh itself can stay on disk."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_fill_holes

from engine.catalogue.entry import SHAPE_CELLS
from engine.errors import InputError
from engine.libraries.listing import Measurement, Model
from engine.libraries.readers.meshes import all_corners, extent_of, read_surfaces
from engine.libraries.readers.source_mesh import Floats
from engine.libraries.storage import Companions, Storage

_POINTS_AT_ONCE = 500_000
_RAYS = np.linspace(0.23, 0.77, 5)  # across the middle of the plan, clear of arms and headboards


def measure(model: Model, storage: Storage) -> Measurement:
    """A mesh that cannot be read gives a measurement with an `error`."""
    companions = Companions(storage)
    try:
        corners = all_corners(read_surfaces(model, companions))
    except InputError as error:
        return Measurement(error=str(error))
    extent = extent_of(corners)
    in_box = (corners - (corners.min((0, 1)) + corners.max((0, 1))) / 2) / extent + 0.5
    shape = _shape(in_box)
    return Measurement(
        extent=tuple(extent.tolist()),
        surface=_surface(in_box),
        notch=_notch(shape.max(2)),
        notes=tuple(dict.fromkeys(companions.notes)),
        shape=np.packbits(shape).tobytes(),
    )


def _shape(in_box: Floats) -> NDArray[np.bool_]:
    """The cells that the triangles touch or enclose, from points half a cell apart on each."""
    corners = in_box * SHAPE_CELLS
    steps = (
        np.ceil(2 * np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(1)).astype(int).clip(1)
    )
    cells = np.zeros((SHAPE_CELLS,) * 3, bool)
    for count in np.unique(steps):
        row, column = np.tril_indices(count + 1)
        weights = np.column_stack([count - row, row - column, column]) / count
        chosen = corners[steps == count]
        for some in np.array_split(chosen, len(chosen) * len(weights) // _POINTS_AT_ONCE + 1):
            i, j, k = (weights @ some).astype(int).clip(0, SHAPE_CELLS - 1).T
            cells[i, j, k] = True
    return binary_fill_holes(cells)


def _surface(in_box: Floats) -> float | None:
    """The share of its height at which things dropped on its middle come to rest."""
    origin, a, b = in_box[:, 0], in_box[:, 1] - in_box[:, 0], in_box[:, 2] - in_box[:, 0]
    area = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    origin, a, b, area = (values[np.abs(area) > 1e-12] for values in (origin, a, b, area))
    heights = []
    for x in _RAYS:
        for y in _RAYS:
            dx, dy = x - origin[:, 0], y - origin[:, 1]
            u, v = (dx * b[:, 1] - dy * b[:, 0]) / area, (dy * a[:, 0] - dx * a[:, 1]) / area
            hit = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9)
            if hit.any():
                heights.append((origin[hit, 2] + u[hit] * a[hit, 2] + v[hit] * b[hit, 2]).max())
    if not heights:
        return None
    share = float(np.quantile(heights, 0.4, method="lower"))
    return 1.0 if share > 0.985 else round(share, 4)


def _notch(plan: NDArray[np.bool_]) -> tuple[float, float] | None:
    """The largest empty front corner, as shares of width (negative from the left) and depth."""
    best, found = SHAPE_CELLS**2 // 12, None
    for side, cells in ((-1, plan), (1, plan[::-1])):
        areas = (cells.cumsum(0).cumsum(1) == 0) * np.outer(*[np.arange(1, SHAPE_CELLS + 1)] * 2)
        if areas.max() > best:
            best, (across, deep) = int(areas.max()), divmod(int(areas.argmax()), SHAPE_CELLS)
            found = side * (across + 1) / SHAPE_CELLS, (deep + 1) / SHAPE_CELLS
    return found
