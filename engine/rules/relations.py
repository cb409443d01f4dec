"""Whether pieces stand to each other as people would put them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.geometry.footprints import (
    AT_WALL,
    bearing,
    covers,
    distance_to_wall,
    has_back_to,
    is_near,
    to_local,
)
from engine.geometry.spans import clamp
from engine.room import Room
from engine.scene import Piece, Scene

BESIDE = 0.3  # metres between a night stand and its bed
AT_TABLE = 0.4  # a chair this near a table belongs to it
SIDE_TABLE = 0.65  # a table shorter than this stands beside a seat, not before it
VIEWING_ANGLE = 45.0


@dataclass(frozen=True)
class Relation:
    """One thing that a piece's rule asks for, such as "backs onto a wall"."""

    kind: str
    piece: str
    holds: bool


def check_relations(scene: Scene) -> tuple[Relation, ...]:
    """Every relation that the scene's pieces call for, held or not."""
    pieces = scene.pieces
    return tuple(relation for piece in pieces for relation in relations_of(piece, pieces, scene.room))


def relations_of(piece: Piece, pieces: Sequence[Piece], room: Room) -> Iterator[Relation]:
    """Those that one piece calls for, among `pieces`."""
    rule, name = piece.rule, piece.name

    def among(labels: Sequence[str]) -> list[Piece]:
        return [other for other in pieces if other.label in labels]

    if rule.backs_onto_wall:
        yield Relation("backs onto a wall", name, _backs_onto_wall(piece, room))
    if rule.beside:
        holds = any(is_near(piece, other, BESIDE) for other in among(rule.beside))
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
        holds = any(piece.bottom > other.top and covers(other, piece.position) for other in among(rule.above))
        yield Relation(f"hangs over the {rule.above[0]}", name, holds)


def is_at_table(chair: Piece, table: Piece) -> bool:
    """Whether the chair is within `AT_TABLE` of a table that is long enough to sit at."""
    return max(table.size[:2]) >= SIDE_TABLE and is_near(chair, table, AT_TABLE)


def faces(piece: Piece, other: Piece) -> bool:
    """Whether the other's centre or its nearest point is ahead."""
    x, y = to_local(other, piece.position)
    w, d = other.size[0] / 2, other.size[1] / 2
    targets = [other.position[:2]]
    if abs(x) > w or abs(y) > d:
        targets.append(other.to_room(clamp(x, -w, w), clamp(y, -d, d)))
    return any(bearing(piece, target) <= VIEWING_ANGLE + 1e-6 for target in targets)


def is_watched_from(screen: Piece, seat: Piece) -> bool:
    """Whether the seat's centre, or the middle of one of its sides, is before the screen."""
    sides = pairwise((*seat.corners, seat.corners[0]))
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in sides]
    return any(bearing(screen, point) <= VIEWING_ANGLE for point in (seat.position[:2], *middles))


def _backs_onto_wall(piece: Piece, room: Room) -> bool:
    back = [piece.to_room(share * piece.size[0], piece.size[1] / 2) for share in (-0.3, 0.3)]
    behind = [wall for wall in room.walls if has_back_to(piece, wall)]
    return all(any(distance_to_wall(wall, point) <= AT_WALL for wall in behind) for point in back)


def _stands_before(guest: Piece, host: Piece) -> bool:
    return to_local(host, guest.position)[1] < 0 and is_near(guest, host, AT_TABLE)
