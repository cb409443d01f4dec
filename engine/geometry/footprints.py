"""Pieces and openings seen from above: the predicates that rules, placement and edits share.

Metres, in the room's frame. Plain floats where they are quicker than a call into GEOS.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import atan2, cos, degrees, hypot, inf, radians, sin

import shapely
from shapely import Polygon

from engine.geometry.gaps import gap_of
from engine.geometry.spans import Span, free_spans, spans_within
from engine.room import TOUCH, Opening, Point2, Room, Wall
from engine.scene import Piece

AT_WALL = 0.2  # a piece this near a wall is at it; a curtain has room behind a headboard
AISLE_INSET = 0.05  # at each side, so that what stands flush beside a piece is not in its aisle


def dot(a: Point2, b: Point2) -> float:
    """For unit vectors, the cosine between them."""
    return a[0] * b[0] + a[1] * b[1]


def to_local(piece: Piece, point: Sequence[float]) -> Point2:
    """The inverse of `Piece.to_room`."""
    x, y = point[0] - piece.position[0], point[1] - piece.position[1]
    c, s = cos(radians(piece.yaw)), sin(radians(piece.yaw))
    return x * c + y * s, y * c - x * s


def distance_to_box(piece: Piece, point: Sequence[float]) -> float:
    """Metres in plan from a piece's box; 0 within it."""
    x, y = to_local(piece, point)
    return hypot(max(abs(x) - piece.size[0] / 2, 0), max(abs(y) - piece.size[1] / 2, 0))


def covers(piece: Piece, point: Sequence[float]) -> bool:
    """Whether the point is in the piece's box, in plan."""
    return distance_to_box(piece, point) == 0


def yaw_facing(direction: Point2) -> float:
    """The yaw of a piece whose front looks that way."""
    return round(degrees(atan2(direction[0], -direction[1])), 6) % 360


def bearing(piece: Piece, point: Sequence[float]) -> float:
    """Degrees, 0..180, between a piece's front and the way to a point."""
    x, y = to_local(piece, point)
    return abs(degrees(atan2(x, -y)))


def box_depth(a: Piece, b: Piece) -> float:
    """How deep two boxes overlap in plan; negative when they are apart."""
    turn = radians(b.yaw - a.yaw)
    c, s = abs(cos(turn)), abs(sin(turn))
    depth = inf
    for one, other in ((a, b), (b, a)):
        x, y = to_local(one, other.position)
        w, d = other.size[0] / 2, other.size[1] / 2
        depth = min(depth, one.size[0] / 2 + w * c + d * s - abs(x), one.size[1] / 2 + w * s + d * c - abs(y))
    return depth


def plans_overlap(a: Piece, b: Piece, by: float = TOUCH) -> bool:
    """Whether two footprints enter each other by more than `by` metres, at whatever heights."""
    reach = (a.size[0] + a.size[1] + b.size[0] + b.size[1]) / 2
    if abs(a.position[0] - b.position[0]) > reach or abs(a.position[1] - b.position[1]) > reach:
        return False
    if box_depth(a, b) <= by:
        return False
    if a.footprint is None and b.footprint is None:
        return True
    shared = a.polygon & b.polygon
    return not shared.is_empty and not shared.buffer(-by / 2, quad_segs=1).is_empty


def boxes_meet(a: Piece, b: Piece) -> bool:
    """Whether two pieces do more than touch, both in plan and in height."""
    za, zb = a.position[2], b.position[2]
    return za + a.size[2] - zb > TOUCH and zb + b.size[2] - za > TOUCH and plans_overlap(a, b)


def is_near(a: Piece, b: Piece, metres: float) -> bool:
    """Whether two different pieces' plans are no farther apart than that."""
    return a is not b and box_depth(a, b) >= -metres and bool(a.polygon.distance(b.polygon) <= metres)


def grown(piece: Piece, front: float = 0.0, sides: float = 0.0, back: float = 0.0) -> Piece:
    """A piece's box, with its faces moved out by so many metres."""
    width, depth, height = piece.size
    position = (*piece.to_room(0, (back - front) / 2), piece.bottom)
    return Piece("", "", "", position, (width + 2 * sides, depth + back + front, height), piece.yaw)


def aisle_of(piece: Piece, depth: float) -> Piece:
    """The box that reaches `depth` out from a piece's front."""
    return grown(piece, depth, -min(AISLE_INSET, piece.size[0] / 4), -piece.size[1])


def runs_along(wall: Wall, pieces: Iterable[Piece]) -> list[Span]:
    """The stretches of a wall that pieces stand flush against. Those that all but touch are one."""
    whole, behind = (0.0, wall.length), spans_within((piece.corners for piece in pieces), wall, -0.02, 0.05)
    return free_spans(whole, [gap for gap in free_spans(whole, behind) if gap[1] - gap[0] > 2 * TOUCH])


def distance_to_wall(wall: Wall, point: Point2) -> float:
    """Metres from the nearest point between the wall's ends."""
    along, out = wall.locate(point)
    return hypot(max(-along, along - wall.length, 0), out)


def wall_of(room: Room, opening: Opening) -> Wall:
    """The wall that an opening is in. Several that it crosses count as one, in line with its sill."""
    gap = gap_of(room, opening)
    walls, sill = [room.walls[index] for index in gap.spans] or [gap.sill], gap.sill
    if len(walls) == 1:
        return walls[0]
    return Wall(sill.point(sill.locate(walls[0].start)[0]), sill.point(sill.locate(walls[-1].end)[0]))


def wall_behind(piece: Piece, walls: Sequence[Wall], within: float = AT_WALL) -> Wall | None:
    """The wall that the middle of a piece's back is at, and square to."""
    back = piece.to_room(0, piece.size[1] / 2)
    square = (wall for wall in walls if dot(wall.inward, piece.front) > 0.999)
    return next((wall for wall in square if distance_to_wall(wall, back) <= within), None)


def has_back_to(piece: Piece, wall: Wall) -> bool:
    """Whether it faces away from the wall, to within 18 degrees, however far off it is."""
    return dot(wall.inward, piece.front) > 0.95


@lru_cache(maxsize=256)
def zone_of(opening: Opening, depth: float) -> Piece:
    """The space within `depth` of an opening, as a box. It reaches both ways, so needs no wall."""
    sill = opening.sill
    position = (*sill.point(sill.length / 2), opening.bottom)
    size = (sill.length, 2 * depth, opening.top - opening.bottom)
    return Piece(opening.kind, opening.kind, "", position, size, yaw_facing(sill.inward))


@lru_cache(maxsize=32)
def lenient_floor(outline: tuple[Point2, ...]) -> Polygon:
    """The floor, with room for what only touches its walls. Prepared for quick tests."""
    floor = Polygon(outline).buffer(TOUCH, join_style="mitre", mitre_limit=1.4)
    shapely.prepare(floor)
    return floor


def within_walls(room: Room, piece: Piece) -> bool:
    """Whether the piece's plan lies within the outline, or no more than touches it."""
    return bool(lenient_floor(room.outline).contains(piece.polygon))


def is_inside(room: Room, piece: Piece) -> bool:
    """Whether it is within the walls, and between the floor and the ceiling."""
    return piece.bottom >= -TOUCH and piece.top <= room.height + TOUCH and within_walls(room, piece)
