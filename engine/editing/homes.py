"""Edits of a home's plan. Each gives a home whose rooms do not overlap, or raises InputError.

Only each scene's `room` changes: `following.followed` and `shifting.shifted_scene` bring the furniture along.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from statistics import mode

import shapely
from shapely import Polygon

from engine.editing import home_openings as doors
from engine.editing.home_openings import Side, cut_off, spoken, twins_of
from engine.editing.home_snapping import PARTITION
from engine.editing.openings import fills, middle, opening_carried, still_in_place
from engine.editing.outline import LONGEST_SIDE, SHORTEST_SIDE, extent, with_outline
from engine.editing.party_walls import following_outlines
from engine.editing.shifting import shifted_room
from engine.editing.wall_matching import nearest_wall, tidy
from engine.errors import InputError
from engine.geometry.neighbours import party_walls
from engine.home import MAX_ROOMS, Home
from engine.joining import joined
from engine.joining.new_openings import with_windows
from engine.room import TOUCH, Point2, Room
from engine.rules.home_check import entrance_of, is_way, passing_rank, reached_from, unreached
from engine.rules.room_check import check_room
from engine.scene import Scene, free_name
from engine.tables.room_types import DEFAULT_HEIGHT

THINNEST_WALL = 0.04
SLIVER = 0.3  # a narrower strip that is left of a drawn room is no part of it
PRIVATE = "office"  # from this type on in the household's thoroughfares, a room is no place for a front door


def with_room(home: Home, name: str, room: Room) -> Home:
    """One room has been edited by itself. Its neighbours' walls and doors follow.

    If its outline or ceiling has changed, its openings are carried over from `home`, and its own are ignored.
    """
    before = home.rooms[name].room
    if (room.outline, room.height) == (before.outline, before.height):
        openings = before.openings if room.openings is None else room.openings
        changed = doors.with_edited_openings(home, name, openings or ())
    else:
        rooms = {name: replace(room, openings=())}
        for other, points in following_outlines(home, name, room).items():
            try:
                rooms[other] = with_outline(replace(home.rooms[other].room, openings=()), points)
            except InputError as error:
                raise InputError(f"The wall of {spoken(other)} cannot follow. {error}") from error
        changed = _reshaped(home, rooms)
    doors.check_ways_in(home, changed)
    return _with_rooms(changed, {name: replace(changed.rooms[name].room, type=room.type)})


def _with_rooms(home: Home, rooms: Mapping[str, Room]) -> Home:
    return replace(home, rooms={**home.rooms, **{n: replace(home.rooms[n], room=rooms[n]) for n in rooms}})


def _reshaped(before: Home, rooms: Mapping[str, Room]) -> Home:
    """`rooms` have no openings yet. Those between rooms are placed first, as they have least choice."""
    _check_apart(before, rooms)

    def stays(side: Side) -> bool:
        name, opening = side
        old, new = before.rooms[name].room, rooms.get(name)
        return not new or (still_in_place(opening, old, new) and opening.top <= new.height)

    twins = twins_of(before)
    loose = {side for side in twins if not all(map(stays, (side, *twins[side])))}
    home = _with_rooms(doors.without(before, loose), rooms)
    for name in rooms:
        old = before.rooms[name].room
        kept = (each for each in old.openings or () if (name, each) in twins.keys() - loose)
        openings = tuple(each.under_ceiling(old.height, rooms[name].height) for each in kept)
        home = _with_rooms(home, {name: replace(rooms[name], openings=openings)})
    for (name, opening), (other, twin) in _pairs(before, loose):
        old, beyond = before.rooms[name].room, before.rooms[other].room
        whole = fills(opening, nearest_wall(old, middle(opening)))
        whole |= fills(twin, nearest_wall(beyond, middle(twin)))
        opening = opening.under_ceiling(old.height, home.rooms[name].room.height)
        try:
            home = doors.put_between(home, name, other, opening, whole=whole)
        except InputError:
            if is_way(opening):
                raise
    for name in rooms:
        old, room = before.rooms[name].room, home.rooms[name].room
        own = [each for each in old.openings or () if (name, each) not in twins]
        for opening in sorted(own, key=lambda each: not still_in_place(each, old, room)):
            room = opening_carried(opening, old, room)
        home = _with_rooms(home, {name: room})
    return doors.uncovered(home, before)


def _pairs(home: Home, sides: Iterable[Side]) -> list[tuple[Side, Side]]:
    """Each hole that has one of these sides, once, with its narrower side first."""
    twins, order = twins_of(home), list(home.rooms)

    def key(side: Side) -> tuple[object, ...]:
        return round(side[1].width, 1), order.index(side[0]), side[1].start, side[1].bottom

    pairs = {(min(side, twin, key=key), max(side, twin, key=key)) for side in sides for twin in twins[side]}
    return sorted(pairs, key=lambda pair: (not is_way(pair[0][1]), key(pair[0]), key(pair[1])))


def _is_narrow(floor: Polygon) -> bool:
    return bool(floor.buffer(TOUCH - SHORTEST_SIDE / 2).is_empty)


def _check_apart(before: Home, rooms: Mapping[str, Room]) -> None:
    """Rooms that their file had closer than a wall's thickness may stay so."""
    old = {name: room.polygon for name, room in before.plan}
    new = old | {name: room.polygon for name, room in rooms.items()}
    for name in rooms:
        if _is_narrow(new[name]) and not _is_narrow(old[name]):
            raise InputError(f"That would leave too little of {spoken(name)}.")
        for other in (each for each in new if each != name and new[each].dwithin(new[name], THINNEST_WALL)):
            least = min(THINNEST_WALL, old[name].distance(old[other]) - TOUCH)
            if new[name].distance(new[other]) < least or new[name].buffer(-2 * TOUCH).intersects(new[other]):
                raise InputError(f"That would put {spoken(name)} into {spoken(other)}.")


def free_outline(home: Home, corners: Iterable[Point2]) -> tuple[Point2, ...]:
    """What the other rooms and their walls leave of a drawn outline, counter-clockwise."""
    points = list(corners)
    if len(set(points)) < 3 or not (floor := Polygon(points)).is_valid:
        raise InputError("A room needs three corners or more, and walls that do not cross.")
    if in_the_way := [room.polygon for _, room in home.plan if room.polygon.dwithin(floor, THINNEST_WALL)]:
        left = floor - shapely.union_all(shapely.buffer(in_the_way, PARTITION, join_style="mitre"))
        left &= left.buffer(-SLIVER / 2, join_style="mitre").buffer(SLIVER / 2 + 1e-6, join_style="mitre")
        floor = max(shapely.get_parts(left), key=lambda part: part.area, default=Polygon())
        if _is_narrow(floor):
            raise InputError("There is a room there already.")
        if floor.interiors:
            raise InputError("A room cannot lie all round another.")
        floor = shapely.simplify(floor.normalize(), TOUCH / 2)
    if _is_narrow(floor):
        raise InputError(f"A room must be at least {SHORTEST_SIDE * 100:.0f} cm wide.")
    outline = tuple(map(tidy, shapely.orient_polygons(floor).exterior.coords[:-1]))
    if max(extent(Room("", outline))) > LONGEST_SIDE:
        raise InputError(f"A room can be at most {LONGEST_SIDE:.0f} m across.")
    return outline


def room_added(home: Home, room_type: str, corners: Iterable[Point2]) -> Home:
    """It comes last, named for its type, with a way in and with a window in an outer wall.

    A hall gets a door to each neighbour that has none to a hall. The front door moves to the first hall, and
    out of a bedroom or the like. A room whose last window is covered gets one in another wall.
    """
    if len(home.rooms) >= MAX_ROOMS:
        raise InputError(f"A home can have at most {MAX_ROOMS} rooms.")
    height = mode([room.height for _, room in home.plan] or [DEFAULT_HEIGHT])
    check_room(room := Room(room_type, free_outline(home, corners), height))
    firsts = {room_type, f"{room_type}_1"}
    name = free_name(room_type, {*home.rooms, *firsts}) if firsts & home.rooms.keys() else room_type
    added = doors.uncovered(home.with_scene(name, Scene(replace(room, openings=()), ())), home)
    dark = [each for each, old in home.plan if old.windows and not added.rooms[each].room.windows]
    added = with_windows(added, dark)
    if room_type == "hall":
        added = _with_doors_to_hall(added, name)
    front = entrance_of(added)
    if front and _takes_front_door(room_type, added.rooms[front[0]].room.type):
        moved = _with_openings_planned(doors.without(added, [front]), name)
        if not set(cut_off(moved)) - set(cut_off(home)):
            return moved
    return doors.check_ways_in(home, _with_a_way_in(_with_openings_planned(added, name), name))


def _takes_front_door(room_type: str, holder: str) -> bool:
    least = 1 if room_type == "hall" else passing_rank(PRIVATE)
    return passing_rank(room_type) < least <= passing_rank(holder)


def _with_openings_planned(home: Home, name: str) -> Home:
    """So far it has only the twins of its neighbours' openings, which joining gives it again."""
    return joined(_with_rooms(home, {name: replace(home.rooms[name].room, openings=None)}))


def _with_doors_to_hall(home: Home, hall: str) -> Home:
    for other in dict.fromkeys(party.other for party in party_walls(home)[hall]):
        leads_to = (n for side, twins in twins_of(home).items() if side[0] == other for n, _ in twins)
        if not doors.may_have_window(home, hall, other) and not any(
            home.rooms[each].room.type == "hall" and (each == hall or home.rooms[other].room.type != "hall")
            for each in leads_to
        ):
            with suppress(InputError):
                home = doors.door_added(home, other, hall)
    return home


def _with_a_way_in(home: Home, name: str) -> Home:
    """From the likeliest neighbour that can be reached, or else by a front door in the likeliest room."""

    def rank(each: str) -> tuple[int, str]:
        return passing_rank(home.rooms[each].room.type), each

    if name in unreached(home):
        neighbours = {party.other for party in party_walls(home)[name]} - set(reached_from(home, name))
        for other in sorted(neighbours, key=rank):
            with suppress(InputError):
                if name not in cut_off(connected := doors.door_added(home, name, other)):
                    return connected
    if name not in cut_off(home):
        return home
    for each in sorted(reached_from(home, name), key=rank):
        with suppress(InputError):
            return doors.door_added(home, each, None)
    raise InputError(f"No wall would have room for a door that leads to {spoken(name)}.")


def without_room(home: Home, name: str) -> Home:
    """The doors that led to it go too, but for those that are now the only way into a room."""
    twins = [twin for side, found in twins_of(home).items() if side[0] == name for twin in found]
    return _closed(home.without(name), twins)


def _closed(home: Home, sides: Iterable[Side]) -> Home:
    """These have lost their twins. Windows stay, and of the ways a hall's is the last to go."""
    inner = twins_of(home)
    ways = [side for side in dict.fromkeys(sides) if side[1].kind != "window" and side not in inner]
    for name, way in sorted(ways, key=lambda side: -passing_rank(home.rooms[side[0]].room.type)):
        closed = doors.without(home, [(name, way)])
        if len(cut_off(closed)) == len(cut_off(home)):
            home = closed
        elif way.kind == "passage":
            with suppress(InputError):
                home = doors.door_added(closed, name, None)
    return home


def room_moved(home: Home, name: str, shift: Point2) -> Home:
    """It keeps the doors to those rooms that it still lies beside, and gets one if it needs one."""
    if shift == (0, 0):
        return home
    old, twins = home.rooms[name].room, twins_of(home)
    own = tuple(each for each in old.openings or () if (name, each) not in twins or each.kind == "window")
    room = shifted_room(replace(old, openings=own), shift)
    check_room(room)
    _check_apart(home, {name: room})
    moved, left = _with_rooms(home, {name: room}), []
    for other, twin in dict.fromkeys(twin for side in twins if side[0] == name for twin in twins[side]):
        try:
            moved = doors.put_between(doors.without(moved, [(other, twin)]), other, name, twin)
        except InputError:
            left.append((other, twin))
    moved = doors.uncovered(_closed(moved, left), _with_rooms(home, {name: replace(old, openings=())}))
    for each in (name, *(each for each in cut_off(moved) if each not in cut_off(home))):
        moved = _with_a_way_in(moved, each)
    return moved
