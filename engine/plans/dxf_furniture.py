"""Furniture and fixtures from a drawing's named blocks. Metres."""

from collections.abc import Iterator, Sequence
from math import dist

import numpy as np
import shapely
from shapely import Geometry

from engine.geometry.footprints import yaw_facing
from engine.plans.dxf_marks import ROLES, Array, Block, check_count, through, within
from engine.plans.furniture import recognised
from engine.room import Wall
from engine.scene import Piece

MAX_BLOCKS = 5000
_LARGEST = 5.0  # a wider block is a group, or a whole plan
_AT_WALL = 0.15
_END_ON = ("bed", "toilet")  # these have a short side at the wall


def furniture_of(blocks: Sequence[Block], floor: Geometry, walls: Geometry) -> Iterator[Piece | str]:
    """For each block on the floor its piece; or its name, if only its layer says that it is furniture."""
    waiting, tried = list(blocks), 0
    for block in waiting:
        marks = block.marks
        if ROLES[block.role] in ("note", "door", "window", "opening") or not len(marks.lines):
            continue
        (left, low), (right, high) = marks.lines.min((0, 1)), marks.lines.max((0, 1))
        corners = through(np.array([(right, high), (left, high), (left, low), (right, low)]), block.matrix)
        sides = dist(*corners[:2]), dist(*corners[1:3])
        if not floor.intersects(shapely.multipoints(corners).convex_hull):
            continue
        check_count(tried := tried + 1, MAX_BLOCKS, "blocks on a level")
        is_thing = min(sides) > 0.01 and max(sides) < _LARGEST and not len(marks.lines_of("wall", "door"))
        if is_thing and (piece := _piece(block.name, corners, walls)):
            yield piece
        elif marks.blocks:
            waiting += [each._replace(matrix=within(each.matrix, block.matrix)) for each in marks.blocks]
        elif is_thing and ROLES[block.role] == "furniture":
            yield block.name


def _piece(name: str, corners: Array, walls: Geometry) -> Piece | None:
    """Blocks face any way, so its back is a side that is at a wall, or else the top of the block."""
    points, (x, y) = [tuple(corner) for corner in corners.tolist()], corners.mean(0).tolist()
    sides = list(map(Wall, points, points[1:] + points[:1]))

    def with_back(back: Wall) -> Piece | None:
        out = back.locate((x, y))[1]
        front = (back.inward[0] * np.sign(out), back.inward[1] * np.sign(out))
        size = round(back.length, 3), round(2 * abs(out), 3), 0.0
        return recognised(name, (round(x, 3), round(y, 3), 0.0), size, round(yaw_facing(front), 2))

    if not (piece := with_back(sides[0])):
        return None
    backs = [side for side in sides if walls.dwithin(shapely.Point(side.point(side.length / 2)), _AT_WALL)]
    if not backs or piece.label in ("chair", "table"):
        return piece
    choose = min if piece.label in _END_ON else max
    return with_back(choose(backs, key=lambda side: round(side.length, 1)))
