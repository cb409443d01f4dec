"""Whether pieces stand to each other as people would put them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.geometry.footprints import (
    bearing,
    box_depth,
    corners_of,
    distance_to_box,
    distance_to_wall,
    to_local,
)
from engine.room import Room
from engine.scene import Piece, Scene

WALL_GAP = 0.2  # leaves room for a curtain behind a headboard
BESIDE = 0.3
AT_TABLE = 0.4  # a chair this near a table belongs to it
SIDE_TABLE = 0.65  # a table shorter than this stands beside a seat, not before it
VIEWING_ANGLE = 45.0


@dataclass(frozen=True)
class Relation:
    kind: str
    piece: str
    holds: bool


def check_relations(scene: Scene) -> tuple[Relation, ...]:
    """Every relation that the scene's pieces call for, held or not."""
    return tuple(
        relation for piece in scene.pieces for relation in relations_of(piece, scene.pieces, scene.room)
    )


def relations_of(piece: Piece, pieces: Sequence[Piece], room: Room) -> Iterator[Relation]:
    rule, name = piece.rule, piece.name

    def among(labels: Sequence[str]) -> list[Piece]:
        return [other for other in pieces if other.label in labels]

    if rule.backs_onto_wall:
        yield Relation("backs onto a wall", name, _backs_onto_wall(piece, room))
    if rule.beside:
        holds = any(gap_between(piece, other) <= BESIDE for other in among(rule.beside))
        yield Relation(f"stands by the {rule.beside[0]}", name, holds)
    if rule.watched_from:
        holds = any(is_watched_from(piece, seat) for seat in among(rule.watched_from))
        yield Relation("faces a bed or seat", name, holds)
    if rule.needs:
        holds = any(_stands_before(other, piece) for other in among(rule.needs))
        yield Relation(f"has a {rule.needs[0]}", name, holds)
    if tables := [table for table in among(rule.sits_at) if is_at_table(piece, table)]:
        yield Relation("faces its table", name, any(faces(piece, table) for table in tables))
    if rule.above:
        holds = any(
            piece.bottom > other.top and distance_to_box(other, piece.position) == 0
            for other in among(rule.above)
        )
        yield Relation(f"hangs over the {rule.above[0]}", name, holds)


def gap_between(a: Piece, b: Piece) -> float:
    return float(a.polygon.distance(b.polygon))


def is_at_table(chair: Piece, table: Piece) -> bool:
    wide = max(table.size[:2]) >= SIDE_TABLE
    return wide and box_depth(chair, table) >= -AT_TABLE and gap_between(chair, table) <= AT_TABLE


def faces(piece: Piece, other: Piece) -> bool:
    """Whether the other's centre or its nearest point is ahead."""
    x, y = to_local(other, piece.position)
    w, d = other.size[0] / 2, other.size[1] / 2
    targets = [other.position[:2]]
    if abs(x) > w or abs(y) > d:
        targets.append(other.to_room(min(max(x, -w), w), min(max(y, -d), d)))
    return any(bearing(piece, target) <= VIEWING_ANGLE + 1e-6 for target in targets)


def is_watched_from(screen: Piece, seat: Piece) -> bool:
    """Whether the seat's centre, or the middle of one of its sides, is before the screen."""
    corners = corners_of(seat)
    middles = [
        ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)
        for a, b in zip(corners, corners[1:] + corners[:1], strict=True)
    ]
    return any(bearing(screen, point) <= VIEWING_ANGLE for point in (seat.position[:2], *middles))


def _backs_onto_wall(piece: Piece, room: Room) -> bool:
    back = [piece.to_room(share * piece.size[0], piece.size[1] / 2) for share in (-0.3, 0.3)]
    x, y = piece.front
    behind = [wall for wall in room.walls if wall.inward[0] * x + wall.inward[1] * y > 0.95]
    return all(any(distance_to_wall(wall, point) <= WALL_GAP for wall in behind) for point in back)


def _stands_before(guest: Piece, host: Piece) -> bool:
    return to_local(host, guest.position)[1] < 0 and gap_between(guest, host) <= AT_TABLE
