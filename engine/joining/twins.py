"""An opening between two rooms is in both, and both say the same of it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from math import dist

import shapely

from engine.geometry.gaps import ON_WALL, gap_of, leaves_of
from engine.geometry.neighbours import party_walls, shared_openings
from engine.geometry.spans import overlap
from engine.home import Home
from engine.room import Hinge, Opening, Point2, Room, Swing
from engine.rules.room_check import LEAST_WIDTH
from engine.tables.household import is_outdoors
from engine.tables.room_types import room_types

Stated = tuple[str, int, str]  # a room, the index of one of its openings, and "swing" or "hinge"
OPPOSITE: dict[Swing | None, Swing] = {"in": "out", "out": "in", "slide": "slide"}
SMALL = 5.0  # square metres, from which a leaf would take too much


def with_openings(home: Home, name: str, openings: Iterable[Opening]) -> Home:
    """That room has these in place of its own."""
    scene = home.rooms[name]
    return home.with_scene(name, replace(scene, room=replace(scene.room, openings=tuple(openings))))


def with_added(home: Home, added: Iterable[tuple[str, Opening]]) -> Home:
    """With more openings, each in the room of its name."""
    rooms = dict(home.rooms)
    for name, opening in added:
        rooms[name] = replace(rooms[name], room=rooms[name].room.with_opening(opening))
    return replace(home, rooms=rooms)


def with_twins(home: Home) -> Home:
    """An opening that only one side of a party wall has is given to the other side too."""
    return with_added(home, _missing_twins(home))


def twin_in(room: Room, opening: Opening, ends: Iterable[Point2], height: float) -> Opening:
    """The stretch between `ends` of an opening of a room of that `height`, on the outline of `room`."""
    outline = room.polygon.exterior
    start, end = (outline.interpolate(outline.project(shapely.Point(at))).coords[0] for at in ends)
    start, end = ((round(x, 4), round(y, 4)) for x, y in (start, end))
    twin = replace(opening.under_ceiling(height, room.height), start=start, end=end)
    return _hung_as(twin, opening) if opening.swing else twin


def _missing_twins(home: Home) -> Iterator[tuple[str, Opening]]:
    pairs, walls = shared_openings(home), party_walls(home)
    paired = {row for a, first, b, second in pairs for row in ((a, first, b), (b, second, a))}
    for name, room in home.plan:
        for opening in room.openings or ():
            spans = gap_of(room, opening).spans
            for party in (each for each in walls[name] if each.wall in spans):
                own, beyond = spans[party.wall], home.rooms[party.other].room
                least = LEAST_WIDTH["door"] if opening.kind == "passage" else 0.8 * opening.width
                if (name, opening, party.other) in paired or overlap(own, party.span) < least:
                    continue
                ends = map(room.walls[party.wall].point, sorted((*own, *party.span))[1:3])
                twin = twin_in(beyond, opening, ends, room.height)
                if twin.width >= LEAST_WIDTH[twin.kind] and not _is_taken(beyond, twin):
                    yield party.other, twin


def _is_taken(room: Room, new: Opening) -> bool:
    spans = gap_of(room, new).spans
    return any(
        overlap(span, spans[wall]) > ON_WALL
        for opening in room.openings or ()
        for wall, span in gap_of(room, opening).spans.items()
        if wall in spans
    )


def with_doors_hung(home: Home, stated: Collection[Stated] = ()) -> Home:
    """Each shared door swings into one of its rooms, from one jamb."""
    doors = {name: list(room.openings or ()) for name, room in home.plan}
    rooms, settled = dict(home.plan), set[tuple[str, int]]()
    for name, opening, other, twin in shared_openings(home):
        if not opening.kind == twin.kind == "door":
            continue
        sides = [(n, (rooms[n].openings or ()).index(door)) for n, door in ((name, opening), (other, twin))]
        if settled & set(sides) or max(opening.width, twin.width) > 1.5 * min(opening.width, twin.width):
            continue  # such as a glazed front that runs on past a partition
        settled.update(sides)
        if OPPOSITE[opening.swing] != twin.swing:
            sides.sort(key=lambda s: ((*s, "swing") not in stated, -_welcome(rooms[s[0]], doors[s[0]][s[1]])))
            if (*sides[0], "swing") not in stated and doors[sides[0][0]][sides[0][1]].swing == "out":
                doors[sides[0][0]][sides[0][1]] = replace(doors[sides[0][0]][sides[0][1]], swing="in")
        else:
            sides.sort(key=lambda s: doors[s[0]][s[1]].swing != "in")
        (a, i), (b, j) = sides
        if (b, j, "hinge") in stated and (a, i, "hinge") not in stated:
            doors[a][i] = replace(doors[a][i], hinge=_same_hinge(doors[a][i], doors[b][j]))
        doors[b][j] = _hung_as(doors[b][j], doors[a][i])
    for name, room in home.plan:
        if doors[name] != list(room.openings or ()):
            home = with_openings(home, name, doors[name])
    return home


def _hung_as(door: Opening, twin: Opening) -> Opening:
    return replace(door, swing=OPPOSITE[twin.swing], hinge=_same_hinge(door, twin))


def _same_hinge(door: Opening, twin: Opening) -> Hinge:
    if twin.hinge == "both":
        return "both"
    jamb = twin.start if twin.hinge == "start" else twin.end
    return "start" if dist(jamb, door.start) <= dist(jamb, door.end) else "end"


def _welcome(room: Room, door: Opening) -> float:
    """The higher, the better a leaf opens into this room: a bedroom before a hall, and that before a WC."""
    leaves, floor = leaves_of(room, replace(door, swing="in")), room.polygon.buffer(ON_WALL)
    if not all(floor.contains(leaf.sweep) for leaf in leaves):
        return -3.0
    if is_outdoors(room.type) or room.type not in room_types() or room.is_tight:
        return -2.0 + room.polygon.area / 1000
    if room.type == "hall":
        return room.polygon.area / 1000
    return -1.0 if room.polygon.area < SMALL else 1 + 1 / room.polygon.area
