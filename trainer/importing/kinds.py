"""Tell the kind of a layout's piece, such as a wardrobe from a chest, by its size and how high it is."""

from collections.abc import Collection
from math import log

from engine.geometry.footprints import covers
from engine.scene import Piece
from engine.tables.classes import furniture_classes, rule_for
from engine.tables.library_kind import LibraryKind

SLACK = 0.3  # metres; other programs' boxes seldom touch what holds them
HIGHEST_SURFACE = 1.6
RESTING = 0.1  # metres over what it stands on


def likeliest_kind(
    piece: Piece, label: str, kinds: Collection[str], others: Collection[Piece], ceiling: float
) -> str | None:
    """Among these kinds of the class `label`. None if the tables give the sizes of none of them."""
    known = furniture_classes().get(label)
    usual = [each for each in (known.library.values() if known else ()) if each.kind in kinds]
    carried = any(
        host.bottom < piece.bottom <= host.top + RESTING and covers(host, piece.position) for host in others
    )

    def unlikeliness(each: LibraryKind) -> tuple[float, ...]:
        return not _could_be(piece, each, ceiling), carried and each.mount != "surface", *_misfit(piece, each)

    return min(usual, key=unlikeliness).kind if usual else None


def _could_be(piece: Piece, usual: LibraryKind, ceiling: float) -> bool:
    """Whether it is at a height for such a piece. A drawer of a base unit is off the floor, but low."""
    return {
        "floor": piece.bottom < SLACK or piece.top <= usual.height[2],
        "surface": SLACK <= piece.bottom < HIGHEST_SURFACE,
        "wall": piece.bottom >= rule_for(usual.label, usual.kind).hung_at[0] - SLACK,
        "ceiling": piece.top >= ceiling - SLACK,
    }[usual.mount]


def _misfit(piece: Piece, usual: LibraryKind) -> tuple[float, float]:
    """How far its sides are outside the kind's ranges, then from its typical ones, in logarithms."""
    sides = list(zip(piece.size, usual.ranges, strict=True))[usual.made_to_measure :]
    outside = sum(max(log(least / side), log(side / most), 0) for side, (least, _, most) in sides)
    return outside, sum(log(side / typical) ** 2 for side, (_, typical, _) in sides)
