"""Where a person can go in a furnished room."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely import Polygon

from engine.geometry.footprints import zone_of
from engine.room import DOOR_CLEARANCE, TOUCH, Opening, Point2, Room
from engine.scene import Piece

BODY_RADIUS = 0.256  # half a metre across, and a little for the polygons that stand in for arcs
REACH = 0.595  # from the body's centre
DUCKS_UNDER = 1.2  # what starts higher than this is in nobody's way


def is_obstacle(piece: Piece) -> bool:
    """Whether a person has to walk round it."""
    return piece.bottom < DUCKS_UNDER and piece.rule.in_the_way


def doorstep(door: Opening) -> Polygon:
    """The floor on both sides of a way in that a walk may start from."""
    return zone_of(door, DOOR_CLEARANCE / 2).polygon


@lru_cache(maxsize=32)
def _doorsteps(room: Room) -> tuple[Polygon, ...]:
    """One for each way in. Passages that adjoin, as round the corner of an open kitchen, are one way."""
    passages = shapely.union_all([doorstep(passage).buffer(TOUCH) for passage in room.passages])
    return *map(doorstep, room.doors), *(shapely.get_parts(passages) & room.polygon)


@lru_cache(maxsize=32)
def standing_floor(room: Room) -> Polygon:
    """The floor, and a step beyond each passage: a kitchen niche is used from the room that it opens on."""
    if not room.passages:
        return room.polygon
    return shapely.union_all([room.polygon, *(zone_of(way, DOOR_CLEARANCE).polygon for way in room.passages)])


def walkable_floor(room: Room, pieces: Sequence[Piece]) -> Polygon:
    """Where a body's centre can go from the first way in; with none, the largest such area."""
    return _walkable(room, tuple(piece.corners for piece in pieces if is_obstacle(piece)))


@lru_cache(maxsize=8)  # placement, the faults and the props each ask for it
def _walkable(room: Room, obstacles: tuple[tuple[Point2, ...], ...]) -> Polygon:
    taken = shapely.union_all([shapely.polygons(corners) for corners in obstacles])
    areas = shapely.get_parts((standing_floor(room) - taken).buffer(-BODY_RADIUS, quad_segs=4))
    if ways := room.entrances:
        first = room.passages if ways[0].kind == "passage" else ways[:1]
        areas = areas[shapely.intersects(areas[:, None], [*map(doorstep, first)]).any(1)]
    return max(areas, key=lambda area: area.area, default=Polygon())


def linked_entrances(room: Room, obstacles: Sequence[Piece], width: float) -> int:
    """How many pairs of ways in are joined by a way of that width."""
    taken, steps = shapely.union_all([piece.polygon for piece in obstacles]), _doorsteps(room)
    areas = shapely.get_parts((standing_floor(room) - taken).buffer(TOUCH - width / 2, quad_segs=4))
    reached = shapely.dwithin(areas[:, None], steps, width / 4).astype(int)
    return int(np.triu(reached.T @ reached > 0, 1).sum())


def out_of_reach(floor: Polygon, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces that are used in place and that nobody standing on `floor` can touch."""
    visited = [piece for piece in pieces if piece.bottom < DUCKS_UNDER and piece.rule.used]
    near = shapely.dwithin(floor, [piece.polygon for piece in visited], REACH) if visited else ()
    return [piece for piece, reached in zip(visited, near, strict=True) if not reached]


def doors_cut_off(floor: Polygon, room: Room) -> int:
    """How many ways in do not lead onto `floor`."""
    return sum(not floor.intersects(step) for step in _doorsteps(room))
