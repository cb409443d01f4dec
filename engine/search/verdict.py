"""How good a furnished candidate is, and what to tell the user when none is good enough."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from engine.design import Design
from engine.faults import Fault
from engine.labels import rule_for
from engine.relations import check_relations, gap_between, is_at_table
from engine.room import Room
from engine.scene import Piece, Scene
from engine.tables import read_table
from engine.wishes import Wish, names_of

BROKEN_RELATION, DROPPED, SURPLUS, UNUSUAL = 1.5, 0.3, 0.5, 1.0
BARE, LOPSIDED, STRAY = 5.0, 4.0, 1.2
HUDDLE = 0.2  # metres between two seats that stand at no table
CENTRED = 0.25  # how far furniture's centre may be from the room's, as a share of the room's side


@dataclass(frozen=True, eq=False)
class Verdict:
    design: Design
    faults: tuple[Fault, ...]  # without those that the kept pieces have by themselves
    unmet: tuple[Wish, ...]
    blemish: float  # what a designer would still mind; 0 is nothing

    @property
    def failures(self) -> int:
        return len(self.faults) + sum(wish.miss(wish.count(self.design.scene.pieces)) for wish in self.unmet)


def judge(design: Design, wishes: Sequence[Wish], excused: Collection[Fault] = ()) -> Verdict:
    scene = design.scene
    counts = {wish: wish.count(scene.pieces) for wish in wishes}
    faults = tuple(fault for fault in design.faults if fault not in excused)
    blemish = (
        BROKEN_RELATION
        * (sum(not relation.holds for relation in check_relations(scene)) + len(design.faults))
        + DROPPED * (len(design.furnishing.dropped) if design.furnishing else 0)
        # Whoever asks for four chairs would rather have four than six.
        + SURPLUS * sum(max(count - wish.least, 0) for wish, count in counts.items() if wish.least > 1)
        + BARE * bareness(scene)
        + oddness(scene, wishes)
        + STRAY * stray_seats(scene)
        + LOPSIDED * max(lopsidedness(scene) - CENTRED, 0)
    )
    return Verdict(design, faults, tuple(wish for wish, count in counts.items() if wish.miss(count)), blemish)


def complete_count(room: Room) -> float | None:
    """The number of pieces with which the room feels complete, if its type has a row in the table."""
    aim = read_table("search").get(room.type)
    return aim["pieces"][0] + aim["pieces"][1] * room.polygon.area if aim else None


def bareness(scene: Scene) -> float:
    """The share of pieces, and of covered floor, that the room lacks to feel complete."""
    if not (complete := complete_count(scene.room)):
        return 0.0
    area, aim = scene.room.polygon.area, read_table("search")[scene.room.type]
    covered = sum(piece.size[0] * piece.size[1] for piece in _standing(scene)) / area
    too_few = max(0.0, 1 - len(scene.pieces) / complete)
    return too_few + max(0.0, 1 - covered / aim["covered"]) / 2


def missed_names(room_type: str, wishes: Sequence[Wish]) -> dict[str, float]:
    """What such a room is expected to have, unless a wish speaks of it, with the blemish of having none."""
    expected = read_table("search").get(room_type, {}).get("missed", {})
    return {name: cost for name, cost in expected.items() if all(wish.name != name for wish in wishes)}


def oddness(scene: Scene, wishes: Sequence[Wish]) -> float:
    """Nowhere for clothes, two televisions, a table with one chair: unless that was the wish."""
    aim, wished = read_table("search").get(scene.room.type, {}), {wish.name for wish in wishes}
    found = Counter(name for piece in scene.pieces for name in names_of(piece))
    missed = sum(cost for name, cost in missed_names(scene.room.type, wishes).items() if not found[name])
    extra = sum(
        max(found[name] - most, 0) for name, most in aim.get("usual", {}).items() if name not in wished
    )
    seats = sum(found[name] * count for name, count in aim.get("chairs", {}).items())
    return missed + UNUSUAL * (extra + (0 if "chair" in wished else max(seats - found["chair"], 0)))


def stray_seats(scene: Scene) -> int:
    """Seats at no table that belong at one, or that crowd another seat."""
    tables = [piece for piece in scene.pieces if rule_for(piece.label, piece.kind).seats]
    seats = [piece for piece in scene.pieces if rule_for(piece.label).sits_at]
    return sum(
        bool(rule_for(seat.label, seat.kind).alone)
        or any(other is not seat and gap_between(seat, other) < HUDDLE for other in seats)
        for seat in seats
        if not any(is_at_table(seat, table) for table in tables)
    )


def _standing(scene: Scene) -> list[Piece]:
    return [piece for piece in scene.pieces if piece.bottom < 0.05]


def lopsidedness(scene: Scene) -> float:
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
    around = " around the locked pieces" if kept else ""
    if sound := [verdict for verdict in verdicts if not verdict.faults]:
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
