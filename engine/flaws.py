"""What a designer would mind in a sound room, by its classes' rules and its type's aims."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import inf

from engine.design import Design
from engine.geometry.footprints import aisle_of, bearing, box_depth, covers, is_near, plans_overlap, zone_of
from engine.room import Room
from engine.rules.relations import check_relations, is_at_table
from engine.scene import Piece, Scene
from engine.tables.room_types import room_type_for
from engine.wishes import Wish

GLARING = 1.2  # the cost of anything that one sees at a glance
UNCLEAN = 1.0  # the least cost that keeps a design from being clean
PER_METRE_CRAMPED = 5.0
HUDDLE = 0.3  # metres between two seats that stand at no table
AHEAD = 70.0  # degrees from straight on
SIDEBOARD = 1.0  # a kitchen unit this long may stand by itself
CHAIRS_A_METRE = 2.2  # of a table's length, that it looks laid with

PiecesByName = Mapping[str, list[Piece]]


@dataclass(frozen=True)
class Flaw:
    """One such thing. Its cost counts against the room in the search."""

    kind: str
    cost: float
    pieces: tuple[Piece, ...] = ()  # the one most to blame comes first


def find_flaws(scene: Scene, wishes: Sequence[Wish] = (), kept: Collection[Piece] = ()) -> list[Flaw]:
    """Nothing is a flaw that was wished for, or that the `kept` pieces have among themselves."""
    room, wished = scene.room, {wish.name for wish in wishes}
    named = _by_name(scene)
    flaws = [Flaw(f"no {name}", cost) for name, cost in expected(room, wishes).items() if not named[name]]
    for name, most in usual_counts(room, wishes).items():
        flaws += [Flaw("one too many", GLARING, (piece, *named[name])) for piece in named[name][:-most]]
    flaws += _cramped(scene.pieces)
    flaws += _crowded(scene.pieces, named)
    flaws += _isolated(scene, named)
    flaws += _undersized(scene)
    flaws += _badly_seated(scene.pieces, counted="chair" not in wished)
    return [flaw for flaw in flaws if not (flaw.pieces and all(piece in kept for piece in flaw.pieces))]


def flaws_of_position(piece: Piece, scene: Scene) -> list[Flaw]:
    """Those that one of the scene's pieces has a part in by being too near to others, or too far."""
    named = _by_name(scene)
    flaws = (*_cramped(scene.pieces), *_crowded(scene.pieces, named), *_isolated(scene, named))
    return [flaw for flaw in flaws if piece in flaw.pieces]


def _by_name(scene: Scene) -> PiecesByName:
    """Smallest first, with the room's doors and middle. Any other name has an empty list."""
    named: defaultdict[str, list[Piece]] = defaultdict(list)
    for piece in sorted(scene.pieces, key=lambda piece: piece.size[0] * piece.size[1]):
        for name in piece.names:
            named[name].append(piece)
    named["door"] = [zone_of(door, 0.01) for door in scene.room.doorways]
    middle = scene.room.polygon.centroid
    named["middle"] = [Piece("", "", "", (middle.x, middle.y, 0.0), (0.01, 0.01, 0.0))]
    return named


def is_clean(design: Design) -> bool:
    """No fault, broken relation or dropped instance, and no flaw of cost 1 or more but a missing piece."""
    scene = design.scene
    wishes = scene.recipe.wishes if scene.recipe else ()
    flaws = find_flaws(scene, wishes, [piece for piece in scene.pieces if piece.stays])
    return (
        not design.faults
        and not (design.furnishing and design.furnishing.dropped)
        and all(relation.holds for relation in check_relations(scene))
        and not any(flaw.pieces and flaw.cost >= UNCLEAN for flaw in flaws)
    )


def _roominess(room: Room) -> float:
    """1, or less where the room is too small for all that its type is expected to have."""
    return min(1.0, room.polygon.area / room_type_for(room.type).aims.roomy) ** 2


def expected(room: Room, wishes: Sequence[Wish]) -> dict[str, float]:
    """What such a room should have, unless a wish speaks of it or its class, with the cost of having none."""
    spoken_of = {wish.name for wish in wishes}
    limited = {wish.name for wish in wishes if wish.most is not None}
    return {
        name: cost * _roominess(room)
        for label, names in room_type_for(room.type).aims.missed.items()
        for name, cost in names.items()
        if name not in spoken_of and label not in limited
    }


def usual_counts(room: Room, wishes: Sequence[Wish]) -> dict[str, int]:
    """The most pieces of each name that look right, or as many as were wished for."""
    asked, aims = {wish.name: wish.least for wish in wishes}, room_type_for(room.type).aims
    return {
        name: max(most + int(room.polygon.area / aims.one_more_per.get(name, inf)), asked.get(name, 0))
        for name, most in aims.usual.items()
    }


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


def _undersized(scene: Scene) -> Iterator[Flaw]:
    """Pieces too short for their kind, and kitchen units that are part of no run."""
    standing = [piece for piece in scene.pieces if piece.on_floor]
    for piece in scene.pieces:
        rule = piece.rule
        if not piece.on_floor:
            lone = rule.fills and not any(covers(other, piece.position) for other in standing)
        else:
            short = rule.fills and piece.size[0] < SIDEBOARD
            lone = short and not any(is_near(piece, other, 0.05) for other in standing)
        if lone or (max(piece.size[:2]) < rule.stub and not piece.owned):
            yield Flaw("stunted", GLARING * _roominess(scene.room), (piece,))


def _badly_seated(pieces: Sequence[Piece], *, counted: bool) -> Iterator[Flaw]:
    """Seats at no table that belong at one or that huddle, and tables that are short of chairs."""
    tables = [piece for piece in pieces if piece.rule.seats]
    seats = [piece for piece in pieces if piece.rule.sits_at]
    drawn_up = [(seat, table) for seat, table in product(seats, tables) if is_at_table(seat, table)]
    for seat in seats:
        if all(seat is not other for other, _ in drawn_up) and (
            seat.rule.alone or any(is_near(seat, other, HUDDLE) for other in seats)
        ):
            yield Flaw("stray seat", GLARING, (seat,))
    for table in tables:
        chairs = [seat for seat, other in drawn_up if other is table]
        kinds = Counter(chair.kind for chair in chairs)
        if len(kinds) > 1:
            yield Flaw("odd chair", GLARING, (min(chairs, key=lambda chair: kinds[chair.kind]), table))
        enough = max(2, min(int(CHAIRS_A_METRE * max(table.size[:2])), 4))
        if counted and table.rule.company and len(chairs) < enough:
            yield Flaw("short of chairs", GLARING if len(chairs) < 2 else GLARING / 3, (table,))
