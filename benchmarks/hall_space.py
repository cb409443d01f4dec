"""Whether an empty hall has space for coats or shoes, by trying every place along its walls.

It shares none of the designer's geometry, so it can tell a hall that is too tight from one that was missed.
Lengths are in metres.
"""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely import LineString, Point, Polygon

from engine.room import Opening, Room

SMALLEST = {"coats": (0.45, 0.2), "shoes": (0.5, 0.22)}  # width and depth of the built-in pieces
WAY = 0.9
FRAME = 0.08  # of wall beside an opening
STEP_IN = 0.5  # of floor before any way in
SLACK, STEP = 0.01, 0.02


def has_space(room: Room, purpose: str) -> bool:
    """Whether the smallest piece for "coats" or "shoes" can stand at a wall and leave `WAY` to pass."""
    beyond = (_before(passage, WAY) for passage in room.passages)
    floor = shapely.union_all([room.polygon, *beyond]).buffer(SLACK, join_style="mitre")
    needed = shapely.union_all([_space_of(opening) for opening in room.openings or ()])
    linked = _linked(floor, room)
    return any(
        floor.contains(with_way) and not needed.intersects(piece) and _linked(floor - piece, room) >= linked
        for piece, with_way in _places(room, *SMALLEST[purpose])
    )


def _places(room: Room, width: float, depth: float) -> Iterator[tuple[Polygon, Polygon]]:
    """The piece's plan at each step along each wall, and that with the way before it."""
    for wall in room.walls:
        for start in np.arange(SLACK, wall.length - width, STEP):
            back = LineString([wall.point(start), wall.point(start + width)])
            yield back.buffer(depth, single_sided=True), back.buffer(depth + WAY, single_sided=True)


def _before(opening: Opening, depth: float) -> Polygon:
    return LineString([opening.start, opening.end]).buffer(depth, cap_style="flat")


def _space_of(opening: Opening) -> Polygon:
    """Its frame and, for a way in, a step of floor and the sweep of its leaves."""
    parts = [LineString([opening.start, opening.end]).buffer(FRAME)]
    if opening.kind != "window":
        parts.append(_before(opening, STEP_IN))
    if opening.swing == "in":
        hinges = {"start": [opening.start], "end": [opening.end], "both": [opening.start, opening.end]}
        pivots = hinges[opening.hinge or "both"]
        leaf = opening.width / len(pivots)
        parts += [Point(pivot).buffer(leaf) & _before(opening, leaf) for pivot in pivots]
    return shapely.union_all(parts)


def _linked(floor: Polygon, room: Room) -> int:
    """The most ways in that one area joins, for a body as wide as `WAY`."""
    steps = [_before(way, STEP_IN + SLACK) for way in room.entrances]
    areas = shapely.get_parts(floor.buffer(-WAY / 2))
    return max((int(shapely.intersects(area, steps).sum()) for area in areas), default=0)
