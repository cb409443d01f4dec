"""What makes a furnished room unsound. Judged on boxes and footprints, not meshes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import shapely

from engine.geometry.footprints import (
    TOUCH,
    boxes_meet,
    corners_of,
    distance_to_box,
    on_floor,
    plans_overlap,
    span_within,
    zone_of,
)
from engine.geometry.gaps import leaves_of
from engine.room import DOOR_CLEARANCE, Opening, Room, Wall
from engine.rules.walking import doors_cut_off, out_of_reach, walkable_floor
from engine.scene import Piece, Scene
from engine.tables.room_types import room_type_for

WORKTOP = (0.85, 1.15)  # heights at which a stool may be tucked under an edge
MOST_TUCKED = 0.14  # square metres
STEP_AHEAD = 0.3  # a front needs this much room before a wall
WINDOW_DEPTH = 0.6  # a piece this near a window can hide it
GRAZE = 0.004  # into the floor that a door needs
MOST_HIDDEN = 0.245  # share of a window


@dataclass(frozen=True)
class Fault:
    kind: str
    pieces: tuple[str, ...]  # names; none where the fault is the room's
    message: str


def find_faults(scene: Scene) -> tuple[Fault, ...]:
    """Everything wrong with a scene; nothing if it is sound. Locked and fixed pieces are never at fault."""
    found = _problems(scene)
    given, staying = _given(scene) if found else (), {piece.name for piece in scene.pieces if piece.stays}
    # What is left and names only such pieces is the doing of others, which bar the way to them.
    return tuple(
        replace(fault, pieces=()) if staying.issuperset(fault.pieces) else fault
        for fault in found
        if fault not in given
    )


def find_oddities(scene: Scene) -> tuple[Fault, ...]:
    """What would be faults of the locked and fixed pieces, had the user not said that they are so."""
    given = _given(scene)
    return tuple(fault for fault in _problems(scene) if fault in given) if given else ()


def _given(scene: Scene) -> set[Fault]:
    """The problems that the locked and fixed pieces have in an otherwise empty room."""
    staying = tuple(piece for piece in scene.pieces if piece.stays)
    found = _problems(Scene(scene.room, staying)) if staying else ()
    return {fault for fault in found if fault.kind not in ("missing", "no door")}


def _problems(scene: Scene) -> tuple[Fault, ...]:
    room, pieces = scene.room, scene.pieces
    faults = list(_room_faults(room, pieces))
    for a, b in combinations(pieces, 2):
        if collide(a, b):
            faults.append(Fault("collision", (a.name, b.name), f"{a.name} and {b.name} overlap."))
    for piece in pieces:
        problems = list(own_faults(piece, room))
        if not (is_mounted(piece, room) or support_of(piece, pieces)):
            problems.append(("floating", "rests on nothing"))
        faults += [Fault(kind, (piece.name,), f"{piece.name} {words}.") for kind, words in problems]
    return tuple(faults)


def missing_labels(room_type: str, pieces: Sequence[Piece]) -> list[str]:
    """What a room of this type cannot do without, and these pieces lack."""
    essential = room_type_for(room_type).essential
    return [label for label in essential if all(piece.label != label for piece in pieces)]


def _room_faults(room: Room, pieces: Sequence[Piece]) -> Iterator[Fault]:
    for label in missing_labels(room.type, pieces):
        yield Fault("missing", (), f"The room has no {label.replace('_', ' ')}.")
    if not room.entrances:
        yield Fault("no door", (), "The room has no door.")
    floor = walkable_floor(room, pieces)
    if doors_cut_off(floor, room):
        yield Fault("unreachable", (), "There is no way through the room to one of its doors.")
    for piece in out_of_reach(floor, pieces):
        yield Fault("unreachable", (piece.name,), f"Nobody can walk up to {piece.name}.")


def own_faults(piece: Piece, room: Room) -> Iterator[tuple[str, str]]:
    """The faults that no other piece has a part in, as (kind, the end of a sentence)."""
    rule = piece.rule
    if not (rule.length[0] <= max(piece.size[:2]) <= rule.length[1]) or not (
        rule.height[0] <= piece.size[2] <= rule.height[1]
    ):
        yield "odd size", f"is an odd size for a {piece.label.replace('_', ' ')}"
    if piece.bottom < -TOUCH or piece.top > room.height + TOUCH or not on_floor(room, piece):
        yield "outside", "reaches outside the room"
    if piece.top > 0 and not rule.top[0] <= piece.top <= rule.top[1]:
        yield "not at worktop height", "is not at worktop height"
    ahead = piece.to_room(0, -piece.size[1] / 2 - STEP_AHEAD)
    if rule.has_front and not shapely.contains_xy(room.polygon, *ahead):
        yield "faces a wall", "faces a wall"
    if any(blocks_door(piece, door, room) for door in room.doors):
        yield "blocks a door", "is in the way of a door"
    if rule.at_window:
        if not any(piece.polygon.distance(zone_of(window, 0.3).polygon) < 0.29 for window in room.windows):
            yield "curtain without a window", "hangs where there is no window"
    elif any(hides(piece, window, room) for window in room.windows):
        yield "hides a window", "is in the way of a window"


def hides(piece: Piece, window: Opening, room: Room) -> bool:
    """Whether it covers much of a window, or hangs over any of it."""
    if hidden_share(window, piece) > MOST_HIDDEN:
        return True
    return piece.bottom > TOUCH and boxes_meet(piece, zone_of(window, 0.06)) and hangs_on_wall(piece, room)


def blocks_door(piece: Piece, door: Opening, room: Room) -> bool:
    """Whether it stands where one steps in, or in the arc of a leaf."""
    if piece.bottom >= door.top or not plans_overlap(piece, zone_of(door, door.clearance), by=GRAZE):
        return False
    return plans_overlap(piece, zone_of(door, min(door.clearance, DOOR_CLEARANCE)), by=GRAZE) or any(
        leaf.sweep.buffer(-GRAZE).intersects(piece.polygon) for leaf in leaves_of(room, door)
    )


def hidden_share(window: Opening, piece: Piece) -> float:
    rise = min(piece.top, window.top) - max(piece.bottom, window.bottom)
    if rise <= 0:
        return 0.0
    sill = Wall(window.start, window.end)
    span = span_within(corners_of(piece), sill, -WINDOW_DEPTH, WINDOW_DEPTH)
    across = max(min(span[1], sill.length) - max(span[0], 0), 0) if span else 0
    return across / sill.length * rise / (window.top - window.bottom)


def may_nest(guest: Piece, host: Piece) -> bool:
    rule = guest.rule
    if host.label in rule.tucks_under:
        return WORKTOP[0] <= host.top <= WORKTOP[1] and (guest.polygon & host.polygon).area < MOST_TUCKED
    return host.label in rule.nests_in


def collide(a: Piece, b: Piece) -> bool:
    return boxes_meet(a, b) and not (may_nest(a, b) or may_nest(b, a))


def hangs_on_wall(piece: Piece, room: Room) -> bool:
    rule = piece.rule
    return (
        piece.bottom > TOUCH
        and piece.size[2] <= rule.hangs_up_to
        and solid_walls(room).distance(piece.polygon) <= rule.hangs_within
    )


@lru_cache(maxsize=32)
def solid_walls(room: Room) -> shapely.Geometry:
    """The outline, less its passages."""
    gaps = [zone_of(passage, 0.06).polygon for passage in room.passages]
    return room.polygon.exterior - shapely.union_all(gaps) if gaps else room.polygon.exterior


def is_mounted(piece: Piece, room: Room) -> bool:
    """Whether the floor, the ceiling or a wall holds it."""
    on_ceiling = piece.rule.hangs_from_ceiling and piece.top >= room.height - TOUCH
    return piece.bottom <= TOUCH or on_ceiling or hangs_on_wall(piece, room)


def support_of(piece: Piece, pieces: Sequence[Piece]) -> Piece | None:
    """The piece that this one rests on or in."""
    if piece.bottom <= TOUCH:
        return None
    for host in pieces:
        if (
            host.name == piece.name
            or host.bottom >= piece.bottom
            or distance_to_box(host, piece.position) > 0
        ):
            continue
        on_top = abs(host.top - piece.bottom) <= TOUCH
        held = on_top or (boxes_meet(piece, host) and may_nest(piece, host))
        if held and host.polygon.contains(piece.polygon.centroid):
            return host
    return None


def riders(pieces: Sequence[Piece], name: str) -> tuple[Piece, ...]:
    """What stands on or in the named piece, and what stands on those."""
    named = [piece for piece in pieces if piece.name == name]
    above = (piece for piece in pieces if support_of(piece, named))
    direct = [piece for piece in above if support_of(piece, pieces) in named]
    return (*direct, *(rider for piece in direct for rider in riders(pieces, piece.name)))
