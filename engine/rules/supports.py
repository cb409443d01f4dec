"""What holds a piece up: the floor, a wall, the ceiling or another piece."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import shapely

from engine.geometry.footprints import boxes_meet, covers, zone_of
from engine.room import TOUCH, Room
from engine.scene import Piece, Scene

WORKTOP = (0.85, 1.15)  # heights at which a stool may be tucked under an edge
MOST_TUCKED = 0.14  # square metres


def may_nest(guest: Piece, host: Piece) -> bool:
    """Whether the guest may enter the host's box, as a chair does a desk's."""
    if host.label in guest.rule.tucks_under:
        return WORKTOP[0] <= host.top <= WORKTOP[1] and (guest.polygon & host.polygon).area < MOST_TUCKED
    return host.label in guest.rule.nests_in


def hangs_on_wall(piece: Piece, room: Room) -> bool:
    """Whether it is off the floor, of a kind that may hang, and near enough to a wall."""
    may_hang = not piece.on_floor and piece.size[2] <= piece.rule.hangs_up_to
    return may_hang and _solid_walls(room).distance(piece.polygon) <= piece.rule.hangs_within


@lru_cache(maxsize=32)
def _solid_walls(room: Room) -> shapely.Geometry:
    gaps = [zone_of(passage, 0.06).polygon for passage in room.passages]
    return room.polygon.exterior - shapely.union_all(gaps) if gaps else room.polygon.exterior


def is_mounted(piece: Piece, room: Room) -> bool:
    """Whether the floor, the ceiling or a wall holds it."""
    on_ceiling = piece.rule.hangs_from_ceiling and piece.top >= room.height - TOUCH
    return piece.on_floor or on_ceiling or hangs_on_wall(piece, room)


def support_of(piece: Piece, pieces: Sequence[Piece]) -> Piece | None:
    """The piece that this one rests on or in."""
    for host in () if piece.on_floor else pieces:
        if host.name != piece.name and host.bottom < piece.bottom and covers(host, piece.position):
            on_top = abs(host.top - piece.bottom) <= TOUCH
            held = on_top or (boxes_meet(piece, host) and may_nest(piece, host))
            if held and host.polygon.contains(piece.polygon.centroid):
                return host
    return None


def riders(pieces: Sequence[Piece], name: str) -> tuple[Piece, ...]:
    """What stands on or in the named piece, and what stands on those."""
    named = [piece for piece in pieces if piece.name == name]
    direct = [piece for piece in pieces if support_of(piece, named) and support_of(piece, pieces) in named]
    return (*direct, *(rider for piece in direct for rider in riders(pieces, piece.name)))


def with_supports(chosen: Collection[Piece], scene: Scene) -> tuple[Piece, ...]:
    """The chosen pieces and whatever they stand on: a kept lamp cannot float where its table was."""
    kept = set()
    for piece in chosen:
        support: Piece | None = piece
        while support and support not in kept:
            kept.add(support)
            support = None if is_mounted(support, scene.room) else support_of(support, scene.pieces)
    return tuple(piece for piece in scene.pieces if piece in kept)


def locked_pieces(scene: Scene) -> tuple[Piece, ...]:
    """What the next design holds too: the locked and fixed pieces with their supports, and the owned ones.

    A rearrangement holds all of its pieces.
    """
    if scene.recipe and scene.recipe.rearranged:
        return scene.pieces
    staying = with_supports([piece for piece in scene.pieces if piece.stays], scene)
    return tuple(piece for piece in scene.pieces if piece.owned or piece in staying)


def pieces_to_place(keep: Sequence[Piece], room: Room) -> tuple[Piece, ...]:
    """The owned ones of some kept pieces, but for those that are locked or fixed, or carry one that stays."""
    staying = with_supports([piece for piece in keep if not piece.seeks_place], Scene(room, tuple(keep)))
    return tuple(piece for piece in keep if piece not in staying)
