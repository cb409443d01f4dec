"""What a tape measure would say: the free floor on each side of a piece, and between two points."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from math import dist, hypot

import numpy as np
import shapely

from engine.editing.outline import extent
from engine.geometry.spans import Span, free_spans, overlap
from engine.room import TOUCH, Point2, Wall
from engine.rules.supports import hangs_on_wall
from engine.scene import Piece, Scene

BESIDE = 0.035  # a neighbour this near leaves no gap worth a figure
NARROWEST_VIEW = 0.1  # of a side, from which the wall is measured past a neighbour


@dataclass(frozen=True)
class Clearance:
    """`line` runs square from a side of the piece to a wall, or to the piece `neighbour`."""

    line: Wall
    neighbour: Piece | None

    def shift_for(self, length: float) -> Point2:
        """The move of the piece that would make it that long."""
        (x, y), by = self.line.direction, self.line.length - length
        return x * by, y * by


def clearances(scene: Scene, piece: Piece, ignored: Collection[str] = ()) -> list[Clearance]:
    """On each side, to the nearest piece at its height, and to the wall where that can be seen past it."""
    others = [
        other
        for other in scene.pieces
        if other.name not in (piece.name, *ignored)
        and not other.rule.at_window
        and overlap((piece.bottom, piece.top), (other.bottom, other.top)) > TOUCH
    ]
    x, y = piece.size[0] / 2, piece.size[1] / 2
    left_back, right_back, right_front, left_front = (
        piece.to_room(*at) for at in ((-x, y), (x, y), (x, -y), (-x, -y))
    )
    sides = [Wall(left_front, left_back), Wall(right_back, right_front)]  # each has the outside to its left
    if not hangs_on_wall(piece, scene.room):
        sides += [Wall(left_back, right_back), Wall(right_front, left_front)]
    return [found for side in sides if side.length > TOUCH for found in _from_side(side, scene, others)]


def _from_side(side: Wall, scene: Scene, others: list[Piece]) -> Iterator[Clearance]:
    def nearest(shape: shapely.Geometry, span: Span, reach: float) -> tuple[float, float, Span] | None:
        """How far off it is, where along the side, and the stretch that it takes up."""
        low, high = span[0] + TOUCH / 3, span[1] - TOUCH / 3
        ahead = ((low, -TOUCH), (high, -TOUCH), (high, reach), (low, reach))
        inside = shapely.get_coordinates(shape & shapely.Polygon([side.point(*at) for at in ahead]))
        if not len(inside):
            return None
        alongs, outs = np.array([side.locate(point) for point in inside.tolist()]).T
        closest = alongs[outs < outs.min() + 1e-4]
        return float(outs.min()), float(closest.min() + closest.max()) / 2, (alongs.min(), alongs.max())

    whole, walls, far = (0.0, side.length), scene.room.polygon.exterior, hypot(*extent(scene.room))
    if not (wall := nearest(walls, whole, far)) or wall[0] < TOUCH / 2:
        return
    before_wall = [(found, p) for p in others if (found := nearest(p.polygon, whole, wall[0] - TOUCH / 2))]
    if before_wall:
        (out, along, _), neighbour = min(before_wall, key=lambda each: each[0])
        if out > BESIDE:
            yield Clearance(Wall(side.point(along), side.point(along, out)), neighbour)
        views = free_spans(whole, [found[2] for found, _ in before_wall])
        view = max(views, key=lambda span: span[1] - span[0], default=(0.0, 0.0))
        wall = nearest(walls, view, far) if view[1] - view[0] > NARROWEST_VIEW else None
    if wall:
        yield Clearance(Wall(side.point(wall[1]), side.point(wall[1], wall[0])), None)


def ruler_end(scene: Scene, point: Point2, reach: float, start: Point2 | None = None) -> Point2:
    """A corner or edge of the room or a piece within `reach` metres, or else `point`.

    A ruler that runs from `start` nearly along X or Y does so exactly, unless it ends on a corner.
    """
    rings = [scene.room.polygon.exterior, *(piece.polygon.exterior for piece in scene.pieces)]
    jambs = [end for opening in scene.room.openings or () for end in (opening.start, opening.end)]
    x, y = min([*shapely.get_coordinates(rings).tolist(), *jambs], key=lambda corner: dist(corner, point))
    if dist((x, y), point) < reach:
        return x, y
    edges = shapely.MultiLineString(rings)
    if start and dist(start, point) > reach and min(offs := np.abs(np.subtract(point, start))) < reach:
        point = (start[0], point[1]) if offs[0] < offs[1] else (point[0], start[1])
        edges &= shapely.LineString([start, Wall(start, point).point(dist(start, point) + reach)])
    if edges.is_empty or edges.distance(shapely.Point(point)) > reach:
        return point
    x, y = shapely.shortest_line(edges, shapely.Point(point)).coords[0]
    return x, y
