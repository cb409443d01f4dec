"""Whether rooms make a home: none overlaps another, and each can be reached from the entrance."""

from collections import defaultdict

import shapely

from engine.errors import InputError
from engine.geometry.gaps import ON_WALL
from engine.geometry.neighbours import shared_openings
from engine.home import MAX_ROOMS, Home
from engine.io.json_input import naming
from engine.room import Opening
from engine.rules.room_check import check_room
from engine.tables.household import household, is_outdoors

STEP_OVER = 0.4  # a passage with a higher sill is a hatch


def check_home(home: Home) -> None:
    """Raise InputError for a malformed room, and for rooms that overlap by more than measuring explains."""
    if not 0 < len(home.rooms) <= MAX_ROOMS:
        raise InputError(f"A home must have from 1 to {MAX_ROOMS} rooms, not {len(home.rooms)}.")
    for name, room in home.plan:
        if not name.strip():
            raise InputError("Each room of a home needs a name.")
        with naming(f"Room {name!r}"):
            check_room(room)
    names, cores = list(home.rooms), [room.polygon.buffer(-ON_WALL / 2) for _, room in home.plan]
    for a, b in shapely.STRtree(cores).query(cores, "intersects").T:
        if a < b:
            raise InputError(
                f"The rooms {names[a]!r} and {names[b]!r} overlap: a home is one floor, "
                "and all its outlines lie in one frame."
            )


def is_way(opening: Opening) -> bool:
    """Whether one can walk through it."""
    return opening.kind != "window" and opening.bottom <= STEP_OVER


def passing_rank(room_type: str) -> int:
    """0 for a hall, and the higher the less a way should lead through such a room."""
    types = household().thoroughfares
    return types.index(room_type) if room_type in types else len(types) + is_outdoors(room_type)


def entrance_of(home: Home) -> tuple[str, Opening] | None:
    """The front door and its room: of the ways that lead to no other room, a hall's before any other."""
    inner = {side for pair in shared_openings(home) for side in (pair[:2], pair[2:])}
    outer = [
        (name, way)
        for name, room in home.plan
        for way in room.entrances
        if is_way(way) and (name, way) not in inner
    ]
    return min(
        outer,
        key=lambda row: (
            passing_rank(home.rooms[row[0]].room.type),
            row[1].kind != "door",
            row[1].swing == "slide",
        ),
        default=None,
    )


def reached_from(home: Home, start: str) -> list[str]:
    """That room, and all that doors and passages lead to from it, the nearest first."""
    beyond = defaultdict(list)
    for name, opening, other, twin in shared_openings(home):
        if is_way(opening) and is_way(twin):
            beyond[name].append(other)
            beyond[other].append(name)
    found, seen = [start], {start}
    for name in found:
        found += (fresh := [other for other in dict.fromkeys(beyond[name]) if other not in seen])
        seen.update(fresh)
    return found


def unreached(home: Home) -> tuple[str, ...]:
    """The rooms that no way leads to from the entrance, or from the likeliest room if there is none."""
    if not home.rooms:
        return ()
    entrance = entrance_of(home)
    start = entrance[0] if entrance else min(home.rooms, key=lambda n: passing_rank(home.rooms[n].room.type))
    reached = set(reached_from(home, start))
    return tuple(name for name in home.rooms if name not in reached)
