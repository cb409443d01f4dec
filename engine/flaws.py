"""What a designer would mind in a sound room, by its classes' rules and its type's aims."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import inf

from engine.design import Design
from engine.geometry.footprints import covers, is_near
from engine.room import Room
from engine.rules.relations import check_relations, is_at_table
from engine.rules.spacing import GLARING, Flaw, by_name, spacing_flaws
from engine.rules.use import use_flaws
from engine.scene import Piece, Scene
from engine.tables.classes import label_and_kind
from engine.tables.room_types import Wanted, room_type_for
from engine.wishes import Wish

UNCLEAN = 1.0  # the least cost that keeps a design from being clean
HUDDLE = 0.3  # metres between two seats that stand at no table
SIDEBOARD = 1.0  # a kitchen unit this long may stand by itself
CHAIRS_A_METRE = 2.2  # of a table's length, that it looks laid with


def find_flaws(scene: Scene, wishes: Sequence[Wish] = (), kept: Collection[Piece] = ()) -> list[Flaw]:
    """Nothing is a flaw that was wished for, or that the `kept` pieces have among themselves."""
    room, wished = scene.room, {wish.name for wish in wishes}
    named = by_name(scene)
    flaws = [Flaw(f"no {name}", cost) for name, cost in expected(room, wishes).items() if not named[name]]
    for wanted in wanted_in(room, wishes):
        flaws += [Flaw(f"no {wanted.any[0]}", wanted.cost)] * (not any(named[name] for name in wanted.any))
    for name, most in usual_counts(room, wishes).items():
        flaws += [Flaw("one too many", GLARING, (piece, *named[name])) for piece in named[name][:-most]]
    flaws += spacing_flaws(scene, named)
    flaws += use_flaws(scene)
    flaws += _undersized(scene)
    flaws += _badly_seated(scene.pieces, counted="chair" not in wished)
    return [flaw for flaw in flaws if not (flaw.pieces and all(piece in kept for piece in flaw.pieces))]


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


def wanted_in(room: Room, wishes: Sequence[Wish]) -> list[Wanted]:
    """The type's `aims.wanted` for a room of this size, without the names that a wish forbids."""
    forbidden, found = {wish.name for wish in wishes if wish.most == 0}, []
    for wanted in room_type_for(room.type).aims.wanted:
        left = tuple(name for name in wanted.any if not forbidden & {name, label_and_kind(name)[0]})
        if left and room.polygon.area > wanted.over:
            found.append(replace(wanted, any=left))
    return found


def usual_counts(room: Room, wishes: Sequence[Wish]) -> dict[str, int]:
    """The most pieces of each name that look right, or as many as were wished for."""
    asked, aims = {wish.name: wish.least for wish in wishes}, room_type_for(room.type).aims
    return {
        name: max(most + int(room.polygon.area / aims.one_more_per.get(name, inf)), asked.get(name, 0))
        for name, most in aims.usual.items()
    }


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
