"""The flaws of pieces that stand too near to others, or too far."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from engine.geometry.footprints import aisle_of, bearing, box_depth, is_near, plans_overlap, zone_of
from engine.scene import Piece, Scene

GLARING = 1.2  # the cost of anything that one sees at a glance
PER_METRE_CRAMPED = 5.0
AHEAD = 70.0  # degrees from straight on

PiecesByName = Mapping[str, list[Piece]]


@dataclass(frozen=True)
class Flaw:
    """One such thing. Its cost counts against the room in the search."""

    kind: str
    cost: float
    pieces: tuple[Piece, ...] = ()  # the one most to blame comes first


def spacing_flaws(scene: Scene, named: PiecesByName) -> list[Flaw]:
    """Those of all the scene's pieces. `named` is from `by_name`."""
    return [*_cramped(scene.pieces), *_crowded(scene.pieces, named), *_isolated(scene, named)]


def flaws_of_position(piece: Piece, scene: Scene) -> list[Flaw]:
    """Those that one of the scene's pieces has a part in."""
    return [flaw for flaw in spacing_flaws(scene, by_name(scene)) if piece in flaw.pieces]


def by_name(scene: Scene) -> PiecesByName:
    """Smallest first, with the room's doors and middle. Any other name has an empty list."""
    named: defaultdict[str, list[Piece]] = defaultdict(list)
    for piece in sorted(scene.pieces, key=lambda piece: piece.size[0] * piece.size[1]):
        for name in piece.names:
            named[name].append(piece)
    named["door"] = [zone_of(door, 0.01) for door in scene.room.doorways]
    middle = scene.room.polygon.centroid
    named["middle"] = [Piece("", "", "", (middle.x, middle.y, 0.0), (0.01, 0.01, 0.0))]
    return named


def _cramped(pieces: Sequence[Piece]) -> Iterator[Flaw]:
    """Pieces that stand in another's aisle."""
    standing = [(piece, piece.rule) for piece in pieces if piece.on_floor]
    for piece, rule in standing:
        if not rule.aisle:
            continue
        aisle = aisle_of(piece, rule.aisle)
        for other, theirs in standing:
            fitted = (rule.in_run or rule.built_in) and (theirs.in_run or theirs.built_in)
            if other is piece or fitted or other.label in rule.needs or not plans_overlap(aisle, other, 0.05):
                continue
            cost = min(PER_METRE_CRAMPED * box_depth(aisle, other), GLARING)
            lesser_first = (theirs.order, -other.size[2]) > (rule.order, -piece.size[2])
            yield Flaw("cramped", cost, (other, piece) if lesser_first else (piece, other))


def _crowded(pieces: Sequence[Piece], named: PiecesByName) -> Iterator[Flaw]:
    """Of two pieces of one name, the smaller is to blame."""
    for piece in pieces:
        for names, metres, cost in piece.rule.apart:
            rows = (named[name] for name in names)
            others = (p for row in rows for p in row[row.index(piece) + 1 if piece in row else 0 :])
            if other := next((p for p in others if is_near(piece, p, metres)), None):
                yield Flaw("crowded", cost, (piece, other))


def _isolated(scene: Scene, named: PiecesByName) -> Iterator[Flaw]:
    """Pieces that are far from all that they belong with, or behind it."""
    for piece in (piece for piece in scene.pieces if piece.rule.near):
        at_wall = scene.room.polygon.exterior.distance(piece.polygon) < piece.rule.near.get("wall", 0)
        faced_by = piece.rule.centres_on if piece.on_floor else ()
        if not at_wall and not any(
            is_near(piece, other, metres)
            and (other.label not in faced_by or bearing(other, piece.position) < AHEAD)
            for companion, metres in piece.rule.near.items()
            for other in named[companion]
        ):
            yield Flaw("adrift", GLARING, (piece,))
