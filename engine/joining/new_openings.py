"""Doors and windows for the rooms of a home that came without any."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from engine.geometry.gaps import gap_of
from engine.geometry.neighbours import party_walls
from engine.geometry.spans import Span, free_spans, overlap, widened
from engine.home import Home
from engine.joining.twins import twin_in, with_added, with_openings
from engine.room import USUAL_HEIGHTS, Opening, OpeningKind, Room
from engine.rules.home_check import entrance_of, passing_rank, reached_from
from engine.tables.household import is_outdoors
from engine.tables.room_types import room_type_for, room_types

DOOR, NARROW_DOOR, FRONT_DOOR = 0.85, 0.7, 0.95
JAMB = 0.12  # of wall beside an opening
BESIDE_WINDOW, LEAST_WINDOW = 0.3, 0.5
GLASS_A_SQUARE_METRE = 0.12  # metres of window


def with_doors(home: Home, unplanned: Collection[str]) -> Home:
    """A front door if there is none, then a door to each room that cannot be reached, from the best one."""
    start = (entrance_of(home) or [None])[0]
    for name in sorted(unplanned, key=lambda name: passing_rank(home.rooms[name].room.type)):
        room = home.rooms[name].room
        # The shortest outer wall that has space for it: the long ones are for windows.
        spans = [row for row in _outer_spans(home, name, False) if _length(row[1]) >= FRONT_DOOR]
        if start is None and spans and not is_outdoors(room.type):
            wall, span = min(spans, key=lambda row: _length(row[1]))
            door = _opening("door", room, wall, _door_span(room, wall, span, FRONT_DOOR))
            home, start = with_added(home, [(name, replace(door, swing="in"))]), name
    reached = set(reached_from(home, start or next(iter(unplanned))))
    walls = party_walls(home)  # openings do not change them
    while True:
        choices = (
            (_detour(home, name, party.other, unplanned), -_length(span), name, party, span)
            for name in reached
            for party in walls[name]
            if party.other not in reached and (name in unplanned or party.other in unplanned)
            for span in _free(home.rooms[name].room, party.wall, party.span)
            if _length(span) >= NARROW_DOOR
        )
        if not (best := min(choices, default=None)):
            return home
        *_, name, party, span = best
        room, beyond = home.rooms[name].room, home.rooms[party.other].room
        width = min(NARROW_DOOR if beyond.is_tight else DOOR, _length(span))
        places = (span[0], span[0] + width), (span[1] - width, span[1])
        doors = [_opening("door", room, party.wall, place) for place in places]
        twins = [twin_in(beyond, door, (door.start, door.end), room.height) for door in doors]
        door, twin = min(zip(doors, twins, strict=True), key=lambda pair: _from_corner(beyond, pair[1]))
        home = with_added(home, [(name, door), (party.other, twin)])
        reached.update([party.other] if beyond.openings is None else reached_from(home, party.other))


def _detour(home: Home, name: str, other: str, unplanned: Collection[str]) -> float:
    """How odd it would be to reach `other` through that room."""
    through, to = (passing_rank(home.rooms[each].room.type) for each in (name, other))
    return through + to / 100 + 20 * (other not in unplanned) + (name not in unplanned) / 2


def _door_span(room: Room, wall: int, span: Span, width: float) -> Span:
    """At the end of the stretch that is nearer to a corner, or in the middle of a short one."""
    if _length(span) < 2 * width:
        return widened((sum(span) / 2,) * 2, width / 2)
    is_first = span[0] <= room.walls[wall].length - span[1]
    return (span[0], span[0] + width) if is_first else (span[1] - width, span[1])


def _from_corner(room: Room, door: Opening) -> float:
    return min(
        min(low, room.walls[wall].length - high) for wall, (low, high) in gap_of(room, door).spans.items()
    )


def with_windows(home: Home, unplanned: Collection[str]) -> Home:
    """One in the longest outer wall of each room that people stay in; it may look onto a balcony."""
    added = []
    for name in unplanned:
        room = home.rooms[name].room
        wall, span = max(_outer_spans(home, name, True), key=lambda row: _length(row[1]), default=(0, (0, 0)))
        rules, area = room_type_for(room.type), room.polygon.area
        wanted = rules.placement.window_width * max(1.0, min(area * GLASS_A_SQUARE_METRE / 1.5, 1.8))
        width = min(wanted, _length(span) - 2 * BESIDE_WINDOW)
        if room.type in room_types() and area > rules.placement.window_over and width >= LEAST_WINDOW:
            window = _opening("window", room, wall, widened((sum(span) / 2,) * 2, width / 2))
            sill = max(rules.synthetic.sills) if rules.synthetic else window.bottom
            added.append((name, replace(window, bottom=min(sill, window.top - LEAST_WINDOW))))
    home = with_added(home, added)
    for name in (name for name in unplanned if home.rooms[name].room.openings is None):
        home = with_openings(home, name, ())
    return home


def _outer_spans(home: Home, name: str, over_balconies: bool) -> Iterator[tuple[int, Span]]:
    """The stretches of a room's walls that have neither an opening nor a room behind them."""
    room = home.rooms[name].room
    parties = [
        party
        for party in party_walls(home)[name]
        if not (over_balconies and is_outdoors(home.rooms[party.other].room.type))
    ]
    for index, wall in enumerate(room.walls):
        # The end of a neighbour's wall may stand beside a party wall.
        taken = [widened(party.span, 2 * JAMB) for party in parties if party.wall == index]
        for outer in free_spans((0, wall.length), taken):
            yield from ((index, span) for span in _free(room, index, outer))


def _free(room: Room, wall: int, span: Span) -> list[Span]:
    holes = (gap_of(room, opening).spans.get(wall) for opening in room.openings or ())
    taken = [widened(hole, JAMB) for hole in holes if hole and overlap(hole, span) > -JAMB]
    return free_spans(widened(span, -JAMB), taken)


def _opening(kind: OpeningKind, room: Room, wall: int, span: Span) -> Opening:
    start, end = ((round(x, 4), round(y, 4)) for x, y in map(room.walls[wall].point, span))
    bottom, top = USUAL_HEIGHTS[kind]
    return Opening(kind, start, end, bottom, min(top, room.height - 0.1))


def _length(span: Span) -> float:
    return span[1] - span[0]
