"""A plan cut along the edges of many shapes, into cells that each lie wholly in or out of every shape."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
import shapely
from shapely import Geometry, Polygon

from engine.room import Point2

GRID = 1e-6  # corners are rounded to it, so that edges which should meet do


class Cells:
    """Neighbours share their corners exactly, so what is built on them has no cracks and no overlaps."""

    def __init__(self, *groups: Iterable[Geometry]) -> None:
        lines = shapely.union_all(shapely.boundary([*chain(*groups)]), grid_size=GRID)
        self.plans = shapely.orient_polygons(shapely.get_parts(shapely.polygonize([lines])))
        self.points = shapely.point_on_surface(self.plans)
        # A point in a cell's hairline tail would seem to be in the shape beside that.
        for index in np.flatnonzero(shapely.dwithin(self.points, shapely.boundary(self.plans), 5 * GRID)):
            if core := self.plans[index].buffer(-5 * GRID):
                self.points[index] = core.point_on_surface()
        self._tree = shapely.STRtree(self.points)

    def within(self, shapes: Sequence[Geometry]) -> list[list[int]]:
        """For each cell, the shapes that it lies in, by index. A hairline beside a shape counts as in it."""
        found: list[list[int]] = [[] for _ in self.plans]
        for shape, cell in self._tree.query(np.array(shapes, object), "dwithin", 3 * GRID).T.tolist():
            found[cell].append(shape)
        return found

    def edges(self) -> Iterator[tuple[Point2, Point2, int, int | None]]:
        """Every edge of every cell: its ends, the cell on its left, and any on its right."""
        rings, cells = shapely.get_rings(self.plans, return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        corners, owners = list(map(tuple, points.tolist())), cells[ring].tolist()
        left = {
            (corners[i], corners[i + 1]): owners[i] for i in np.flatnonzero(ring[1:] == ring[:-1]).tolist()
        }
        return ((a, b, cell, left.get((b, a))) for (a, b), cell in left.items())

    def joined(self, cells: Sequence[int]) -> Geometry:
        """Those cells as one area, which is the same in whatever order they come."""
        return shapely.coverage_union_all(self.plans[list(cells)]).normalize() if cells else Polygon()
