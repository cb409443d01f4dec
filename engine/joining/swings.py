"""Which way each door of a home swings: into one of its rooms, and if possible in nobody's way."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import shapely

from engine.geometry.footprints import zone_of
from engine.geometry.gaps import ON_WALL, gap_of, leaves_of
from engine.geometry.neighbours import shared_openings
from engine.home import Home
from engine.joining.twins import OPPOSITE, hung_as
from engine.room import Hinge, Opening, Room
from engine.tables.household import is_outdoors
from engine.tables.room_types import room_types

DoorAt = tuple[str, int]  # a room, and the index of one of its openings
Stated = tuple[str, int, str]  # the same, and "swing" or "hinge"
Rooms = Mapping[str, Room]

SMALL = 5.0  # square metres, from which a leaf would take too much
TOO_SMALL = 4.2  # and in which it would leave no space for a bath, a basin and a toilet
PASSER = 0.24  # the radius of whoever squeezes past an open leaf, with half of its thickness
CROSSING = 0.3  # the cost of two open leaves that meet, where that of a barred door is 1
OTHER_HINGE: dict[Hinge | None, Hinge] = {"start": "end", "end": "start", "both": "both"}
NO_SPACE, UNWELCOME = -3.0, -2.0


def with_doors_hung(home: Home, stated: Collection[Stated], undecided: Collection[DoorAt]) -> Home:
    """Both sides of each door agree. Those that did not, and `undecided` ones, keep the ways clear."""
    rooms, free = dict(home.plan), []
    for sides in _doors(home):
        doors = [_door(rooms, side) for side in sides]
        agree = len(sides) == 1 or OPPOSITE[doors[0].swing] == doors[1].swing
        is_stated = {key: [side for side in sides if (*side, key) in stated] for key in ("swing", "hinge")}
        if agree:
            first = min(sides, key=lambda side: _door(rooms, side).swing != "in")
        else:
            first = max(is_stated["swing"] or sides, key=lambda s: _welcome(rooms[s[0]], _door(rooms, s)))
        door = _door(rooms, first)
        if not (agree or is_stated["swing"]) and door.swing == "out":
            door = replace(door, swing="in")
        if is_stated["hinge"] and first not in is_stated["hinge"]:
            door = replace(door, hinge=hung_as(door, _door(rooms, is_stated["hinge"][0])).hinge)
        rooms |= _rehung(rooms, sides, first, door)
        if not agree or all(side in undecided for side in sides):
            free.append((sides, not is_stated["swing"], not is_stated["hinge"]))
    for sides, may_swing, may_flip in free * 2:  # one door's change may free another
        if _obstruction(rooms[name] for name, _ in sides):
            rooms |= min(
                _choices(rooms, sides, may_swing, may_flip), key=lambda new: _obstruction(new.values())
            )
    changed = {n: replace(s, room=rooms[n]) if rooms[n] != s.room else s for n, s in home.rooms.items()}
    return replace(home, rooms=changed)


def _doors(home: Home) -> Iterator[tuple[DoorAt, ...]]:
    """The two sides of each door between rooms, and the one of each that leads out."""
    rooms, shared = dict(home.plan), set[DoorAt]()
    for name, door, other, twin in shared_openings(home):
        sides = tuple((n, (rooms[n].openings or ()).index(each)) for n, each in ((name, door), (other, twin)))
        # A glazed front may run on past a partition, and so be two doors on its other side.
        is_one = max(door.width, twin.width) <= 1.5 * min(door.width, twin.width)
        if door.kind == twin.kind == "door" and is_one and shared.isdisjoint(sides):
            yield sides
        shared.update(sides)
    for name, room in home.plan:
        doors = ((name, index) for index, each in enumerate(room.openings or ()) if each.kind == "door")
        yield from ((side,) for side in doors if side not in shared)


def _door(rooms: Rooms, side: DoorAt) -> Opening:
    return (rooms[side[0]].openings or ())[side[1]]


def _rehung(rooms: Rooms, sides: Collection[DoorAt], first: DoorAt, door: Opening) -> dict[str, Room]:
    """The door's rooms, with `door` as its `first` side."""
    found = {}
    for name, index in sides:
        openings = list(rooms[name].openings or ())
        openings[index] = door if (name, index) == first else hung_as(openings[index], door)
        found[name] = replace(rooms[name], openings=tuple(openings))
    return found


def _choices(rooms: Rooms, sides: tuple[DoorAt, ...], may_swing: bool, may_flip: bool) -> Iterator[Rooms]:
    """The door as it is, then at its other jamb, then into its other room."""
    for side in sorted(sides, key=lambda side: _door(rooms, side).swing != "in"):
        room, door = rooms[side[0]], _door(rooms, side)
        if door.swing == "out" and len(sides) == 2:
            if not may_swing or (room.is_tight and room.polygon.area < TOO_SMALL):
                continue
            door = replace(door, swing="in")
        for hinge in (door.hinge, OTHER_HINGE[door.hinge])[: 1 + may_flip]:
            hung = replace(door, hinge=hinge)
            if hung == _door(rooms, side) or _welcome(room, hung) > NO_SPACE:
                yield _rehung(rooms, sides, side, hung)


def _obstruction(rooms: Iterable[Room]) -> float:
    """How many more parts the open leaves cut the rooms' ways into, and whether they cross."""
    cost = 0.0
    for room in (room for room in rooms if len(room.entrances) > 1):
        inward = (leaf for door in room.doors if door.swing == "in" for leaf in leaves_of(room, door))
        if leaves := [shapely.LineString([leaf.sill.point(leaf.hinge), leaf.arc()[-1]]) for leaf in inward]:
            floor = shapely.union_all([room.polygon, *(zone_of(way, 0.3).polygon for way in room.entrances)])
            blocked = shapely.union_all(leaves).buffer(PASSER, quad_segs=3)
            areas = shapely.get_parts(floor.buffer(0.03 - PASSER, quad_segs=3) - blocked)
            sills = [shapely.LineString(gap_of(room, way).path) for way in room.entrances]
            cost += len(sills) - shapely.intersects(areas[:, None], sills).sum(1).max(initial=0)
            cost += CROSSING * sum(a.dwithin(b, ON_WALL) for a, b in combinations(leaves, 2))
    return cost


def _welcome(room: Room, door: Opening) -> float:
    """The higher, the better a leaf opens into this room: a bedroom before a hall, and that before a WC."""
    leaves, floor = leaves_of(room, replace(door, swing="in")), room.polygon.buffer(ON_WALL)
    if not all(floor.contains(leaf.sweep) for leaf in leaves):
        return NO_SPACE
    if is_outdoors(room.type) or room.type not in room_types() or room.is_tight:
        return UNWELCOME + room.polygon.area / 1000
    if room.type == "hall":
        return room.polygon.area / 1000
    return -1.0 if room.polygon.area < SMALL else 1 + 1 / room.polygon.area
