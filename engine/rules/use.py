"""The flaws of a room that does not work: doors that cannot open, beds and ways that are hard to get into."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import shapely

from engine.geometry.footprints import aisle_of, bearing, grown, plans_overlap, within_walls, zone_of
from engine.room import Room
from engine.rules.spacing import GLARING, Flaw
from engine.rules.walking import is_obstacle, linked_entrances, standing_floor, walkable_floor
from engine.scene import Piece, Scene
from engine.tables.room_types import room_type_for
from engine.tables.rule import Rule

GRAZE = 0.03  # metres that a piece may enter the space that another needs
LOW = 1.0  # nothing taller stands before a radiator
BEDSIDE = (0.38, 0.6)  # the floor from which one gets into a bed, half-way along it
FOR_TWO = 1.3  # the width of a double bed
WAY_ROUND = 0.6  # beside and beyond a double bed, in a room that allows it
IN_VIEW, VIEW_ANGLE = 6.0, 55.0  # metres and degrees within which a seat looks at something
BARRED_WAY = 2.5  # the cost, which outweighs that of doing without the piece


def use_flaws(scene: Scene) -> Iterator[Flaw]:
    """All of them."""
    room, pieces = scene.room, scene.pieces
    obstacles = [piece for piece in pieces if is_obstacle(piece) and piece.on_floor]
    for piece in pieces:
        rule = piece.rule
        if rule.door_reach or rule.warms:
            for other in (other for other in obstacles if hinders(other, piece)):
                yield Flaw(
                    "door cannot open" if rule.door_reach else "covers a radiator", GLARING, (other, piece)
                )
        if rule.door_reach and not _is_on_the_floor(aisle_of(piece, rule.door_reach), room):
            yield Flaw("door cannot open", GLARING, (piece,))
        if rule.slept_in:
            yield from _bedside_flaws(piece, obstacles, room)
        if rule.faces and not any(looks_at(piece, sight, room) for sight in _sights(piece, scene)):
            yield Flaw("faces nothing", GLARING, (piece,))
        seats = [seat for seat in obstacles if seat.names & {*rule.gathers}]
        if seats and not any(looks_at(seat, piece, room) for seat in seats):
            yield Flaw("turned away", GLARING, (seats[0], piece))
    yield from _narrowed_ways(room, [piece for piece in pieces if is_obstacle(piece)])


def hinders(piece: Piece, other: Piece) -> bool:
    """Whether it stands where the other's doors open, or is tall and stands before a radiator."""
    rule = other.rule
    if piece is other or not piece.on_floor or not piece.rule.in_the_way:
        return False
    if rule.door_reach:
        return plans_overlap(piece, aisle_of(other, rule.door_reach), GRAZE)
    # Plans seldom say which way a radiator faces.
    return (
        bool(rule.warms)
        and piece.top > LOW
        and plans_overlap(piece, grown(other, rule.warms, 0, rule.warms), GRAZE)
    )


def looks_at(seat: Piece, sight: Piece, room: Room) -> bool:
    """Whether it is ahead of the seat, with no wall between. A corner sofa looks along either arm."""
    line = shapely.linestrings([seat.position[:2], sight.position[:2]])
    angle = VIEW_ANGLE + 35 * (seat.footprint is not None)
    return (
        bearing(seat, sight.position) <= angle
        and line.length <= IN_VIEW
        and (line - room.polygon).length < 0.1
    )


def _sights(seat: Piece, scene: Scene) -> Iterator[Piece]:
    names = {*seat.rule.faces}
    yield from (other for other in scene.pieces if other is not seat and other.names & names)
    views = (
        each for each in scene.room.openings or () if each not in scene.room.doorways or each.hinge == "both"
    )
    yield from (zone_of(view, 0.01) for view in views if "window" in names)


def _is_on_the_floor(box: Piece, room: Room) -> bool:
    return within_walls(room, box) or (box.polygon - standing_floor(room)).area < GRAZE * box.size[0]


def _bedside_flaws(bed: Piece, obstacles: Sequence[Piece], room: Room) -> Iterator[Flaw]:
    """A bed needs one side to get in at, and a double bed both if its wall and the room are long enough."""
    width = bed.size[0]
    places = (bed.to_room(way * (width + BEDSIDE[0]) / 2, -0.1) for way in (-1, 1))
    sides = [replace(grown(bed), position=(*place, 0.0), size=(*BEDSIDE, 1.0)) for place in places]
    others = [other for other in obstacles if other is not bed and not other.rule.sits_at]
    free = [
        side
        for side in sides
        if within_walls(room, side) and not any(plans_overlap(side, other, GRAZE) for other in others)
    ]
    if any(other.rule.slept_in for other in others):
        floor = walkable_floor(room, obstacles)
        free = [side for side in free if shapely.dwithin(floor, side.polygon, BEDSIDE[0])]
    if not free:
        yield Flaw("wedged in", GLARING, (bed,))
    elif len(free) == 1 and needs_both_sides(bed.rule, width, room):
        yield from [Flaw("one-sided bed", GLARING, (bed,))] * _has_space_round(bed, room)


def needs_both_sides(rule: Rule, width: float, room: Room) -> bool:
    """Whether it is a bed for two, in a type of room that does not put such in corners."""
    return rule.slept_in and width >= FOR_TWO and not room_type_for(room.type).aims.beds_in_corners


def _has_space_round(bed: Piece, room: Room) -> bool:
    """Whether sliding along its wall would give a way round it, and leave a wardrobe's depth to spare."""
    island = grown(bed, WAY_ROUND, 1.5 * WAY_ROUND)
    for step in (0.3, -0.3, 0.6, -0.6, 0.9, -0.9, 0.0):
        moved = replace(island, position=(*island.to_room(step, 0), 0.0))
        if within_walls(room, moved):
            slid = replace(grown(bed), position=(*bed.to_room(step, 0), 0.0))
            if not any(plans_overlap(slid, zone_of(way, way.clearance)) for way in room.doorways):
                return True
    return False


def narrows_corridor(piece: Piece, others: Sequence[Piece], room: Room) -> bool:
    """Whether the room is a corridor, and less than its type's `way` is left before the piece."""
    aims = room_type_for(room.type).aims
    if not (aims.is_corridor and is_obstacle(piece)):
        return False
    way = aisle_of(piece, aims.way)
    # What is over or under it, as shoes are under coats, has its own way before it.
    across = (other for other in others if is_obstacle(other) and not plans_overlap(piece, other))
    return not _is_on_the_floor(way, room) or any(plans_overlap(way, other, GRAZE) for other in across)


def _narrowed_ways(room: Room, obstacles: Sequence[Piece]) -> Iterator[Flaw]:
    """Pieces that leave less than the type's `way` between two entrances, or before them in a corridor."""
    aims = room_type_for(room.type).aims
    for piece in obstacles:
        if narrows_corridor(piece, obstacles, room):
            yield Flaw("in the way", BARRED_WAY, (piece,))
    fixed = tuple(piece for piece in obstacles if piece.stays)
    if len(room.entrances) < 2 or not (links := _links_at_best(room, fixed, aims.way)):
        return
    if (left := linked_entrances(room, obstacles, aims.way)) < links:
        movable = sorted((piece for piece in obstacles if not piece.stays), key=lambda p: -p.rule.order)
        for piece in movable:
            if linked_entrances(room, [other for other in obstacles if other is not piece], aims.way) > left:
                break
        yield Flaw("in the way", BARRED_WAY, (piece,))


@lru_cache(maxsize=32)
def _links_at_best(room: Room, fixed: tuple[Piece, ...], width: float) -> int:
    return linked_entrances(room, fixed, width)
