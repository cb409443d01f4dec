"""Pieces and openings seen from above. Plain floats where they are quicker than a call into GEOS."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import atan2, cos, degrees, hypot, inf, radians, sin

import shapely
from shapely import Polygon

from engine.geometry.gaps import gap_of
from engine.room import Opening, Point2, Room, Wall
from engine.scene import Piece

TOUCH = 0.01  # contact no deeper than this is touching
Corners = Sequence[Point2]
Span = tuple[float, float]


def corners_of(piece: Piece) -> list[Point2]:
    x, y, c, s = *piece.position[:2], cos(radians(piece.yaw)), sin(radians(piece.yaw))
    w, d = piece.size[0] / 2, piece.size[1] / 2
    plan = piece.footprint or ((-w, -d), (w, -d), (w, d), (-w, d))
    return [(x + u * c - v * s, y + u * s + v * c) for u, v in plan]


def to_local(piece: Piece, point: Sequence[float]) -> Point2:
    """The inverse of `Piece.to_room`."""
    x, y = point[0] - piece.position[0], point[1] - piece.position[1]
    c, s = cos(radians(piece.yaw)), sin(radians(piece.yaw))
    return x * c + y * s, y * c - x * s


def distance_to_box(piece: Piece, point: Sequence[float]) -> float:
    x, y = to_local(piece, point)
    return hypot(max(abs(x) - piece.size[0] / 2, 0), max(abs(y) - piece.size[1] / 2, 0))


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
    za, zb = a.position[2], b.position[2]
    return za + a.size[2] - zb > TOUCH and zb + b.size[2] - za > TOUCH and plans_overlap(a, b)


def span_within(corners: Corners, wall: Wall, near: float, far: float) -> Span | None:
    """The stretch of `wall` beside the part of an outline that lies `near` to `far` metres out from it."""
    (x0, y0), (dx, dy) = wall.start, wall.direction
    outs = [(y - y0) * dx - (x - x0) * dy for x, y in corners]
    if min(outs) >= far or max(outs) <= near:
        return None
    alongs = [(x - x0) * dx + (y - y0) * dy for x, y in corners]
    found = []
    a0, o0 = alongs[-1], outs[-1]
    for a1, o1 in zip(alongs, outs, strict=True):
        if near <= o1 <= far:
            found.append(a1)
        if (o0 < near) != (o1 < near):
            found.append(a0 + (a1 - a0) * (near - o0) / (o1 - o0))
        if (o0 < far) != (o1 < far):
            found.append(a0 + (a1 - a0) * (far - o0) / (o1 - o0))
        a0, o0 = a1, o1
    return min(found), max(found)


def free_spans(whole: Span, taken: Iterable[Span]) -> list[Span]:
    spans, (start, end) = [], whole
    for low, high in sorted(taken):
        if min(low, end) > start:
            spans.append((start, min(low, end)))
        start = max(start, high)
    return [*spans, (start, end)] if end > start else spans


def joined_spans(whole: Span, spans: Iterable[Span]) -> list[Span]:
    """Spans that touch, or all but touch, as one."""
    return free_spans(whole, [gap for gap in free_spans(whole, spans) if gap[1] - gap[0] > 2 * TOUCH])


def distance_to_wall(wall: Wall, point: Point2) -> float:
    along, out = wall.locate(point)
    return hypot(max(-along, along - wall.length, 0), out)


def wall_of(room: Room, opening: Opening) -> Wall:
    """The wall that an opening is in. Several that it crosses count as one, in line with its sill."""
    gap = gap_of(room, opening)
    walls, sill = [room.walls[index] for index in gap.spans] or [gap.sill], gap.sill
    if len(walls) == 1:
        return walls[0]
    return Wall(sill.point(sill.locate(walls[0].start)[0]), sill.point(sill.locate(walls[-1].end)[0]))


def wall_behind(piece: Piece, walls: Sequence[Wall], within: float = 0.2) -> Wall | None:
    back, (x, y) = piece.to_room(0, piece.size[1] / 2), piece.front
    for wall in walls:
        if wall.inward[0] * x + wall.inward[1] * y > 0.999 and distance_to_wall(wall, back) <= within:
            return wall
    return None


@lru_cache(maxsize=256)
def zone_of(opening: Opening, depth: float) -> Piece:
    """The space within `depth` of an opening, as a box. It reaches both ways, so needs no wall."""
    sill = Wall(opening.start, opening.end)
    position = (*sill.point(sill.length / 2), opening.bottom)
    size = (sill.length, 2 * depth, opening.top - opening.bottom)
    return Piece(opening.kind, opening.kind, "", position, size, yaw_facing(sill.inward))


@lru_cache(maxsize=32)
def _lenient_floor(outline: tuple[Point2, ...]) -> Polygon:
    floor = Polygon(outline).buffer(TOUCH, join_style="mitre", mitre_limit=1.4)
    shapely.prepare(floor)
    return floor


def on_floor(room: Room, piece: Piece) -> bool:
    """Whether the piece's plan lies within the walls."""
    return bool(_lenient_floor(room.outline).contains(piece.polygon))
