"""How good a furnished candidate is, and what to tell the user when none is good enough."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from engine.design import Design
from engine.flaws import find_flaws
from engine.geometry.footprints import AT_WALL, bearing
from engine.room import TOUCH, Room
from engine.rules.faults import Fault
from engine.rules.relations import check_relations, is_at_table, is_watched_from
from engine.rules.spacing import AHEAD
from engine.scene import Piece, Scene
from engine.search.awkward import awkward_pieces
from engine.tables.classes import label_and_kind
from engine.tables.room_types import room_type_for
from engine.wishes import Wish

BROKEN_RELATION, SURPLUS, UNLIT, AWKWARD = 4.0, 0.5, 4.0, 1.2
FIRST_DROP, FURTHER_DROP = 0.3, 0.7
STRANDED, PARTED = 2.6, 1.3
NEAR_A_WALL = 0.45  # metres
DIM = 1.5  # for each metre
BARE, LOPSIDED = 4.0, 4.0
OF_THE_INVENTORY = ("one too many", "odd chair")  # flaws that no other place would mend
CONVINCING = 7  # rooms that must share a blemish for it to count as unavoidable
CENTRED = 0.25  # how far furniture's centre may be from the room's, as a share of the room's side


@dataclass(frozen=True, eq=False)
class Verdict:
    """A furnished candidate. It passes if it has no `failures`, and ranks by its `blemish`."""

    design: Design
    faults: tuple[Fault, ...]  # without those that the kept pieces have by themselves
    unmet: tuple[Wish, ...]
    blemishes: Mapping[str, float]  # the cost of each kind of thing that a designer would still mind
    homeless: tuple[Piece, ...] = ()  # owned pieces that found no place

    @property
    def blemish(self) -> float:
        return sum(self.blemishes.values())

    @property
    def failures(self) -> int:
        return (
            len(self.faults)
            + len(self.homeless)
            + sum(wish.miss(wish.count(self.design.scene.pieces)) for wish in self.unmet)
        )


def judge(
    design: Design,
    wishes: Sequence[Wish],
    excused: Collection[Fault] = (),
    kept: Collection[Piece] = (),
    moving: Collection[Piece] = (),
) -> Verdict:
    """`excused` faults do not count, nor do the flaws of `kept` pieces, but for where `moving` ones stand."""
    scene = design.scene
    counts = {wish: wish.count(scene.pieces) for wish in wishes}
    faults = tuple(fault for fault in design.faults if fault not in excused)
    dropped = len(design.furnishing.dropped) if design.furnishing else 0
    broken = sum(not relation.holds for relation in check_relations(scene))
    blemishes = {
        "unsound": BROKEN_RELATION * (broken + len(faults)),
        "dropped": FIRST_DROP + FURTHER_DROP * (dropped - 1) if dropped else 0.0,
        # Whoever asks for four chairs would rather have four than six.
        "surplus": SURPLUS * sum(max(n - wish.least, 0) for wish, n in counts.items() if wish.least > 1),
        "bare": BARE * bareness(scene),
        "dim": DIM * _beyond_the_lights(scene),
        "lopsided": LOPSIDED * max(lopsidedness(scene) - CENTRED, 0),
    }
    given, names = ({piece.name for piece in pieces} for pieces in (kept, scene.pieces))
    moved, is_rearranged = {piece.name for piece in moving}, bool(scene.recipe and scene.recipe.rearranged)
    placed = [piece for piece in scene.pieces if piece.name in given - moved]
    if is_rearranged:
        del blemishes["bare"]
    for flaw in find_flaws(scene, wishes, placed):
        if (flaw.kind in OF_THE_INVENTORY and flaw.pieces[0].name in moved) or (
            is_rearranged and not flaw.pieces
        ):
            continue
        blemishes[flaw.kind] = blemishes.get(flaw.kind, 0.0) + flaw.cost
    blemishes["stranded"] = STRANDED * sum(_is_stranded(piece, scene) for piece in moving)
    before = [piece for piece in kept if piece.name in moved]
    blemishes["parted"] = PARTED * len(_at_tables(before) - _at_tables(scene.pieces))
    blemishes["unused"] = BROKEN_RELATION * sum(_is_unused(piece, scene) for piece in placed)
    awkward = {*awkward_pieces(scene), *(piece for piece in scene.pieces if _is_unused(piece, scene))}
    blemishes["awkward"] = AWKWARD * len(awkward - set(placed))
    blemishes["unlit"] = UNLIT * bool(
        not is_rearranged and design.volume and design.volume.sketch and _is_unlit(scene, wishes)
    )
    unmet = tuple(wish for wish, n in counts.items() if wish.miss(n))
    return Verdict(design, faults, unmet, blemishes, tuple(p for p in kept if p.name not in names))


def _is_stranded(before: Piece, scene: Scene) -> bool:
    """Whether a piece that the user kept at a wall, and that is no seat or dining table, now stands free."""
    now = next((piece for piece in scene.pieces if piece.name == before.name), None)
    if not (now and now.on_floor) or now.rule.sits_at or now.rule.margin:
        return False
    was, is_now = scene.room.polygon.exterior.distance([before.polygon, now.polygon])
    return bool(was < NEAR_A_WALL and is_now > max(was, AT_WALL) + TOUCH)


def _at_tables(pieces: Sequence[Piece]) -> set[str]:
    """The names of the seats that are drawn up to a table."""
    seats, tables = [p for p in pieces if p.rule.sits_at], [p for p in pieces if p.rule.seats]
    return {seat.name for seat in seats if any(is_at_table(seat, table) for table in tables)}


def _is_unused(piece: Piece, scene: Scene) -> bool:
    """A table with no chair, or a screen that no seat is turned to."""
    rule = piece.rule
    if rule.seats and rule.company:
        return not any(is_at_table(chair, piece) for chair in scene.pieces if chair.rule.sits_at)
    seats = [seat for seat in scene.pieces if seat.label in rule.watched_from and seat.rule.has_front]
    return bool(seats) and not any(
        is_watched_from(piece, s) and bearing(s, piece.position) <= AHEAD for s in seats
    )


def _is_unlit(scene: Scene, wishes: Sequence[Wish]) -> bool:
    lights = set(room_type_for(scene.room.type).aims.lights)
    limited = {wish.name for wish in wishes if wish.most is not None}
    unwanted = lights <= limited or any(label_and_kind(name)[0] in limited for name in lights)
    return not (unwanted or any(piece.names & lights for piece in scene.pieces))


def _beyond_the_lights(scene: Scene) -> float:
    """Metres by which the darkest wall is too far from a ceiling light, in a type that spaces them out."""
    aims = room_type_for(scene.room.type).aims
    lights = [piece.position[:2] for piece in scene.pieces if piece.names & {*aims.lights}]
    if not (aims.light_every and lights):
        return 0.0
    walls = shapely.points(shapely.segmentize(scene.room.polygon.exterior, 0.5).coords)
    return max(
        0.0, float(shapely.distance(walls, shapely.multipoints(lights)).max()) - 0.6 * aims.light_every
    )


def unavoidable(verdicts: Sequence[Verdict]) -> float:
    """The blemish that all passing rooms share, counted the more surely the more of them there are.

    A box room has no place for a wardrobe, and a model leaves a hall half empty: searching on would not help.
    """
    passing = [verdict.blemishes for verdict in verdicts if not verdict.failures]
    # A seed's first candidates share their main places, so an unused lock says little of the later ones.
    kinds = (kind for kind in next(iter(passing), ()) if kind != "unused")
    shared = sum(min(other.get(kind, 0.0) for other in passing) for kind in kinds)
    return shared * min(len(passing) / CONVINCING, 1.0) ** 2


def complete(room: Room, measure: Literal["pieces", "covered"]) -> float | None:
    """The pieces, or square metres under furniture, with which the room feels complete, if its type says."""
    line = getattr(room_type_for(room.type).aims, measure)
    return line[0] + line[1] * room.polygon.area if line else None


def bareness(scene: Scene) -> float:
    """The shares of pieces, and of covered floor, that the room lacks to feel complete."""
    pieces, floor = complete(scene.room, "pieces"), complete(scene.room, "covered")
    if not (pieces and floor):
        return 0.0
    covered = sum(piece.size[0] * piece.size[1] for piece in _standing(scene))
    return max(0.0, 1 - len(scene.pieces) / pieces) + max(0.0, 1 - covered / floor)


def _standing(scene: Scene) -> list[Piece]:
    return [piece for piece in scene.pieces if piece.on_floor]


def lopsidedness(scene: Scene) -> float:
    """How far the furniture's centre is from the room's, as a share of the room's side."""
    standing = _standing(scene)
    if not standing:
        return 0.0
    weights = np.sqrt([piece.size[0] * piece.size[1] for piece in standing])
    centre = np.average([piece.position[:2] for piece in standing], 0, weights)
    floor = scene.room.polygon
    return float(floor.centroid.distance(shapely.Point(centre)) / np.sqrt(floor.area))


def explain_failure(verdicts: Sequence[Verdict], kept: bool) -> str:
    """One sentence on the part of a request that no candidate met. `verdicts` are best first."""
    tried = f"none of the {len(verdicts)} best layouts"
    around = " around the pieces that stay" if kept else ""
    if verdicts[0].homeless:
        often = Counter(piece for verdict in verdicts for piece in verdict.homeless)
        piece = max(verdicts[0].homeless, key=lambda piece: (piece.on_floor, often[piece]))
        size = " x ".join(f"{side:.2f}" for side in piece.size)
        return f"Could not find a place for {piece.name} ({size} m): {tried}{around} has one."
    if sound := [verdict for verdict in verdicts if not (verdict.faults or verdict.homeless)]:
        never = [wish for wish in sound[0].unmet if all(wish in verdict.unmet for verdict in sound)]
        pieces = sound[0].design.scene.pieces
        if never:
            wishes = " or ".join(f"{wish} (the closest has {wish.count(pieces)})" for wish in never)
            return f"Could not meet the wish for {wishes}: {tried}{around} does."
        wishes = " and ".join(dict.fromkeys(str(wish) for verdict in sound for wish in verdict.unmet))
        return f"Could not meet the wishes for {wishes} together: {tried}{around} does."
    # The commonest fault says more about the room than the closest layout's does.
    messages = Counter(fault.message for verdict in verdicts for fault in verdict.faults)
    fault = max(verdicts[0].faults, key=lambda fault: messages[fault.message])
    return f"Could not furnish the room{around}: {tried} is sound. In the closest: {fault.message}"
