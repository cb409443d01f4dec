"""Whether two designs for one room are the same idea: their main pieces stand alike."""

from collections.abc import Iterable
from math import dist

from engine.scene import Piece, Scene
from engine.tables.room_types import room_type_for

SAME_PLACE = 0.7  # metres
SAME_FACING = 45.0  # degrees
OBLONG = 1.15  # a plan with a lower ratio of sides looks the same after a quarter turn
LARGEST = 2  # standing pieces that are main in a type of room that names none


def main_pieces(scene: Scene) -> list[tuple[str, Piece]]:
    """Each with the name by which it is main, such as "bed" or "wardrobe"."""
    if main := room_type_for(scene.room.type).main:
        return [(name, piece) for name in main for piece in scene.pieces if name in piece.names]
    standing = (piece for piece in scene.pieces if piece.on_floor and not piece.fixed)
    return [(piece.label, piece) for piece in sorted(standing, key=lambda p: -p.polygon.area)[:LARGEST]]


def are_alike(a: Scene, b: Scene) -> bool:
    """Whether every main piece of either has a like piece in the other, within 0.7 m and 45°."""
    return _is_matched(main_pieces(a), b) or _is_matched(main_pieces(b), a)


def are_twins(a: Scene, b: Scene) -> bool:
    """For two arrangements of the same pieces: whether that holds for all that stands on the floor."""
    return _is_matched([(piece.label, piece) for piece in a.pieces if piece.on_floor], b)


def count_different(scenes: Iterable[Scene]) -> int:
    """How many are left when each, in turn, is dropped if it is alike to one that was kept."""
    kept: list[Scene] = []
    for scene in scenes:
        if not any(are_alike(scene, other) for other in kept):
            kept.append(scene)
    return len(kept)


def _is_matched(pieces: Iterable[tuple[str, Piece]], other: Scene) -> bool:
    return all(
        any(name in {like.label, *like.names} and _stand_alike(piece, like) for like in other.pieces)
        for name, piece in pieces
    )


def _stand_alike(a: Piece, b: Piece) -> bool:
    return dist(a.position[:2], b.position[:2]) <= SAME_PLACE and _turn_between(a, b) <= SAME_FACING


def _turn_between(a: Piece, b: Piece) -> float:
    """Degrees. A table has no front, so only the direction of its long side counts, if it has one."""
    if a.label != "table":
        return abs((a.yaw - b.yaw + 180) % 360 - 180)
    if any(max(piece.size[:2]) < OBLONG * min(piece.size[:2]) for piece in (a, b)):
        return 0.0
    one, other = (piece.yaw + 90 * (piece.size[1] > piece.size[0]) for piece in (a, b))
    return abs((one - other + 90) % 180 - 90)
