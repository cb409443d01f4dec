"""What makes a furnished room unsound. Judged on boxes and footprints, not meshes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import shapely

from engine.geometry.footprints import aisle_of, boxes_meet, is_inside, plans_overlap, zone_of
from engine.geometry.gaps import leaves_of
from engine.geometry.spans import overlap, span_within
from engine.room import DOOR_CLEARANCE, Opening, Room
from engine.rules.supports import hangs_on_wall, is_mounted, may_nest, support_of
from engine.rules.walking import DUCKS_UNDER, doors_cut_off, out_of_reach, walkable_floor
from engine.scene import Piece, Scene
from engine.tables.room_types import room_type_for

STEP_AHEAD = 0.3  # a front needs this much room before a wall
STANDING_WIDTH = 0.34
WINDOW_DEPTH = 0.6  # a piece this near a window can hide it
GRAZE = 0.004  # into the floor that a door needs
MOST_HIDDEN = 0.245  # share of a window


@dataclass(frozen=True)
class Fault:
    """Something that makes a room unsound, with a sentence for the user."""

    kind: str
    pieces: tuple[str, ...]  # names; none where the fault is the room's
    message: str


def find_faults(scene: Scene) -> tuple[Fault, ...]:
    """Everything wrong with a scene; nothing if it is sound. Locked and fixed pieces are never at fault."""
    found, staying = list(_problems(scene)), {piece.name for piece in scene.pieces if piece.stays}
    given = _given(scene) if found else ()
    # What is left and names only such pieces is the doing of others, which bar the way to them.
    return tuple(replace(f, pieces=()) if staying >= {*f.pieces} else f for f in found if f not in given)


def find_oddities(scene: Scene) -> tuple[Fault, ...]:
    """What would be faults of the locked and fixed pieces, had the user not said that they are so."""
    given = _given(scene)
    return tuple(fault for fault in _problems(scene) if fault in given) if given else ()


def _given(scene: Scene) -> set[Fault]:
    """The problems that the locked and fixed pieces have in an otherwise empty room."""
    staying = tuple(piece for piece in scene.pieces if piece.stays)
    found = _problems(Scene(scene.room, staying)) if staying else ()
    return {fault for fault in found if fault.kind not in ("missing", "no door")}


def _problems(scene: Scene) -> Iterator[Fault]:
    room, pieces = scene.room, scene.pieces
    for label in missing_labels(room.type, pieces):
        yield Fault("missing", (), f"The room has no {label.replace('_', ' ')}.")
    if not room.entrances:
        yield Fault("no door", (), "The room has no door.")
    floor = walkable_floor(room, pieces)
    if doors_cut_off(floor, room):
        yield Fault("unreachable", (), "There is no way through the room to one of its doors.")
    for piece in out_of_reach(floor, pieces):
        yield Fault("unreachable", (piece.name,), f"Nobody can walk up to {piece.name}.")
    for a, b in combinations(pieces, 2):
        if boxes_meet(a, b) and not (may_nest(a, b) or may_nest(b, a)):
            yield Fault("collision", (a.name, b.name), f"{a.name} and {b.name} overlap.")
    for piece in pieces:
        for kind, words in own_faults(piece, room):
            yield Fault(kind, (piece.name,), f"{piece.name} {words}.")
        if not (is_mounted(piece, room) or support_of(piece, pieces)):
            yield Fault("floating", (piece.name,), f"{piece.name} rests on nothing.")
        for other in (other for other in pieces if takes_standing_room(other, piece)):
            yield Fault("no room before it", (piece.name, other.name), f"{other.name} bars {piece.name}.")


def missing_labels(room_type: str, pieces: Sequence[Piece]) -> list[str]:
    """What a room of this type cannot do without, and these pieces lack."""
    essential = room_type_for(room_type).essential
    return [label for label in essential if all(piece.label != label for piece in pieces)]


def own_faults(piece: Piece, room: Room) -> Iterator[tuple[str, str]]:
    """The faults that no other piece has a part in, as (kind, the end of a sentence)."""
    rule = piece.rule
    if is_odd_size(piece):
        yield "odd size", f"is an odd size for a {piece.label.replace('_', ' ')}"
    if not is_inside(room, piece):
        yield "outside", "reaches outside the room"
    if piece.top > 0 and not rule.top[0] <= piece.top <= rule.top[1]:
        yield "not at worktop height", "is not at worktop height"
    ahead = piece.to_room(0, -piece.size[1] / 2 - STEP_AHEAD)
    if rule.has_front and not (
        shapely.contains_xy(room.polygon, *ahead)
        or (room.passages and shapely.contains_xy(walkable_floor(room, ()), *ahead))
    ):
        yield "faces a wall", "faces a wall"
    if rule.standing_room and not is_inside(room, _standing_room(piece)):
        yield "no room before it", "has no room to stand before it"
    if any(blocks_door(piece, door, room) for door in room.doors):
        yield "blocks a door", "is in the way of a door"
    if rule.at_window:
        if not any(piece.polygon.distance(zone_of(window, 0.3).polygon) < 0.29 for window in room.windows):
            yield "curtain without a window", "hangs where there is no window"
    elif any(hides(piece, window, room) for window in room.windows):
        yield "hides a window", "is in the way of a window"


def is_odd_size(piece: Piece) -> bool:
    """Whether it is outside its class's limits. The user's own may be of any size."""
    (shortest, longest), (lowest, highest) = piece.rule.length, piece.rule.height
    return not (
        piece.owned or (shortest <= max(piece.size[:2]) <= longest and lowest <= piece.size[2] <= highest)
    )


def _standing_room(piece: Piece) -> Piece:
    """The floor that its user takes."""
    floor = aisle_of(piece, piece.rule.standing_room)
    return replace(floor, size=(STANDING_WIDTH, *floor.size[1:]))


def takes_standing_room(piece: Piece, fixture: Piece) -> bool:
    """Whether the piece is where one stands to use a toilet or a basin."""
    if not fixture.rule.standing_room or piece is fixture or piece.bottom >= DUCKS_UNDER:
        return False
    return plans_overlap(piece, _standing_room(fixture), by=GRAZE) and not may_nest(fixture, piece)


def hides(piece: Piece, window: Opening, room: Room) -> bool:
    """Whether it covers much of a window, or hangs over any of it."""
    hangs_over = (
        not piece.on_floor and boxes_meet(piece, zone_of(window, 0.06)) and hangs_on_wall(piece, room)
    )
    return hangs_over or _hidden_share(window, piece) > MOST_HIDDEN


def blocks_door(piece: Piece, door: Opening, room: Room) -> bool:
    """Whether it stands where one steps in, or in the arc of a leaf."""
    if piece.bottom >= door.top or not plans_overlap(piece, zone_of(door, door.clearance), by=GRAZE):
        return False
    return plans_overlap(piece, zone_of(door, min(door.clearance, DOOR_CLEARANCE)), by=GRAZE) or any(
        leaf.sweep.buffer(-GRAZE).intersects(piece.polygon) for leaf in leaves_of(room, door)
    )


def share_of_height(window: Opening, bottom: float, top: float) -> float:
    """How much of a window's height lies between those levels; negative if they miss it."""
    return overlap((bottom, top), (window.bottom, window.top)) / (window.top - window.bottom)


def _hidden_share(window: Opening, piece: Piece) -> float:
    rise = share_of_height(window, piece.bottom, piece.top)
    span = rise > 0 and span_within(piece.corners, window.sill, -WINDOW_DEPTH, WINDOW_DEPTH)
    return rise * overlap(span, (0, window.width)) / window.width if span else 0.0
