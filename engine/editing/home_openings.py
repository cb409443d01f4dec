"""The doors, passages and windows of a home whose rooms are edited. Both sides of a wall always agree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import dist

from engine.editing.openings import middle, with_opening
from engine.editing.wall_matching import tidy
from engine.errors import InputError
from engine.geometry.gaps import ON_WALL, gap_of
from engine.geometry.neighbours import PartyWall, Plan, facing, party_walls, shared_openings
from engine.geometry.spans import Span, clamp, free_spans, overlap, widened
from engine.home import Home
from engine.joining.new_openings import DOOR, JAMB, NARROW_DOOR
from engine.joining.twins import twin_in, with_openings
from engine.room import TOUCH, USUAL_HEIGHTS, Opening, Point2, Room, Wall
from engine.rules.home_check import is_way, passing_rank, reached_from
from engine.tables.household import is_outdoors

Side = tuple[str, Opening]  # an opening, and the name of its room


def spoken(name: str) -> str:
    """A room's name for a sentence: "the living room", but "bedroom 2"."""
    words = name.replace("_", " ")
    return words if words[-1].isdigit() or not words.islower() else f"the {words}"


def without(home: Home, sides: Iterable[Side]) -> Home:
    """Exactly these openings go. Their twins stay."""
    for name, opening in sides:
        home = with_openings(home, name, (o for o in home.rooms[name].room.openings or () if o != opening))
    return home


def twins_of(home: Home) -> Mapping[Side, Sequence[Side]]:
    """For each opening that leads to another room."""
    return _twins(home.plan)


@lru_cache(maxsize=8)
def _twins(plan: Plan) -> dict[Side, list[Side]]:
    twins: dict[Side, list[Side]] = {}
    for name, opening, other, twin in shared_openings(Home.empty(dict(plan))):
        twins.setdefault((name, opening), []).append((other, twin))
        twins.setdefault((other, twin), []).append((name, opening))
    return twins


def rooms_behind(home: Home, name: str, opening: Opening) -> dict[str, float]:
    """The rooms that lie behind an opening, and behind how many metres of it."""
    spans, found = gap_of(home.rooms[name].room, opening).spans, dict[str, float]()
    for party in party_walls(home)[name]:
        if party.wall in spans and (length := overlap(spans[party.wall], party.span)) > 0:
            found[party.other] = found.get(party.other, 0.0) + length
    return {other: length for other, length in found.items() if length > ON_WALL}


def may_have_window(home: Home, name: str, other: str) -> bool:
    """In the wall between them."""
    return any(is_outdoors(home.rooms[each].room.type) for each in (name, other))


def cut_off(home: Home) -> list[str]:
    """The rooms that no way leads to from outside."""
    inner, reached = twins_of(home), set[str]()
    for name, room in home.plan:
        if name not in reached and any(is_way(way) and (name, way) not in inner for way in room.entrances):
            reached.update(reached_from(home, name))
    return [name for name in home.rooms if name not in reached]


def check_ways_in(before: Home, after: Home) -> Home:
    """`after`, unless it has cut a room off."""
    if lost := [name for name in cut_off(after) if name not in cut_off(before)]:
        whom = "the home" if len(lost) == len(after.rooms) > 1 else spoken(lost[0])
        raise InputError(f"That would leave {whom} with no way in. Add another door first.")
    return after


def _free_stretches(home: Home, name: str, other: str | None) -> Iterator[tuple[Wall, Span]]:
    """Of the walls between two rooms, or of one room's outer walls, with no opening on either side."""
    room, parties = home.rooms[name].room, party_walls(home)[name]
    beyond = home.rooms[other].room if other else room
    for index, wall in enumerate(room.walls):
        own = [party for party in parties if party.wall == index]
        outer = free_spans((0, wall.length), (widened(party.span, JAMB) for party in own))
        holes = [gap_of(room, opening).spans.get(index) for opening in room.openings or ()]
        holes += [facing(wall, gap_of(beyond, opening).sill) for opening in beyond.openings or ()]
        for span in [party.span for party in own if party.other == other] if other else outer:
            yield from ((wall, free) for free in free_spans(span, filter(None, holes)))


def put_between(home: Home, name: str, other: str | None, opening: Opening, *, whole: bool = False) -> Home:
    """In the wall between two rooms, or with None in an outer wall, as near to where it is as it fits.

    A passage is narrowed if need be, and with `whole` takes all of the wall. Raises InputError.
    """
    least = min(opening.width, NARROW_DOOR) if opening.kind == "passage" else opening.width
    places = []
    for wall, (low, high) in _free_stretches(home, name, other):
        width = high - low if whole else min(opening.width, high - low)
        start = wall.locate(middle(opening))[0] - width / 2
        if not low - TOUCH <= start <= high - width + TOUCH:
            jamb = min(JAMB, (high - low - width) / 2)
            start = clamp(start, low + jamb, high - width - jamb)
        start = clamp(start, low, high - width)
        if width >= least - ON_WALL:
            first, last = sorted(map(wall.point, (start, start + width)), key=opening.sill.locate)
            places.append((dist(wall.point(start + width / 2), middle(opening)), tidy(first), tidy(last)))
    for _, first, last in sorted(places):
        with suppress(InputError):
            return _in_both(home, name, other, replace(opening, start=first, end=last))
    between = f"between {spoken(name)} and {spoken(other)}" if other else f"of {spoken(name)}"
    raise InputError(f"The wall {between} would have no room for the {opening.kind}.")


def _in_both(home: Home, name: str, other: str | None, opening: Opening) -> Home:
    room = home.rooms[name].room
    if other and opening.top < room.height - TOUCH:
        opening = opening.under_ceiling(room.height, min(room.height, home.rooms[other].room.height))
    openings = with_opening(room, opening).openings or ()
    if other:
        beyond, opening = home.rooms[other].room, openings[-1]
        twin = twin_in(beyond, opening, (opening.start, opening.end), room.height)
        home = with_openings(home, other, with_opening(beyond, twin).openings or ())
    return with_openings(home, name, openings)


def _new_opening(room: Room, near: Point2, width: float) -> Opening:
    ends = (near[0] - width / 2, near[1]), (near[0] + width / 2, near[1])
    return Opening("door", *ends, 0.0, min(USUAL_HEIGHTS["door"][1], room.height - 0.1))


def door_added(home: Home, name: str, other: str | None) -> Home:
    """Towards a corner. It opens into the more private of the two rooms. Raises InputError."""

    def privacy(each: str) -> int:
        return -1 if is_outdoors(kind := home.rooms[each].room.type) else passing_rank(kind)

    if other and privacy(other) > privacy(name):
        name, other = other, name
    room = home.rooms[name].room
    stretches = _free_stretches(home, name, other)
    wall, span = max(stretches, key=lambda each: each[1][1] - each[1][0], default=(room.walls[0], (0, 0)))
    end = span[0] if span[0] <= wall.length - span[1] else span[1]
    width = NARROW_DOOR if room.is_tight or span[1] - span[0] < DOOR + JAMB else DOOR
    return put_between(home, name, other, _new_opening(room, wall.point(end), width))


def uncovered(home: Home, before: Home) -> Home:
    """Where an outer wall has come to have a room behind it, its windows go, and its doors lead there."""
    for name, room in home.plan:
        for opening in room.openings or ():
            behind = rooms_behind(home, name, opening)
            was_there = name in before.rooms and opening in (before.rooms[name].room.openings or ())
            if behind.keys() <= (rooms_behind(before, name, opening) if was_there else {}).keys():
                continue
            twins, suits = twins_of(home).get((name, opening), ()), _suits(home, name, opening, behind)
            is_gone = opening not in (home.rooms[name].room.openings or ())  # with its twin
            if is_gone or (twins and suits and max(behind.values()) > opening.width - ON_WALL):
                continue
            home = without(home, [(name, opening), *twins])
            if suits:
                with suppress(InputError):
                    home = put_between(home, name, max(behind, key=behind.__getitem__), opening)
    return home


def _suits(home: Home, name: str, opening: Opening, behind: Iterable[str]) -> bool:
    return opening.kind != "window" or all(may_have_window(home, name, other) for other in behind)


def with_edited_openings(home: Home, name: str, openings: tuple[Opening, ...]) -> Home:
    """That room has these in place of its own, and the other sides of its walls agree. Raises InputError."""
    old, twins = home.rooms[name].room.openings or (), twins_of(home)
    gone = [opening for opening in old if opening not in openings]
    home = without(home, (twin for opening in gone for twin in twins.get((name, opening), ())))
    home = with_openings(home, name, openings)
    room = home.rooms[name].room
    for opening in (each for each in openings if each not in old):
        if any((each.start, each.end) == (opening.start, opening.end) for each in gone):
            _check_heights(home, name, opening)  # it may lie as oddly as its file had it
        else:
            _check_place(home, name, opening)
        for other, length in rooms_behind(home, name, opening).items():
            beyond = home.rooms[other].room
            if length >= min(opening.width - ON_WALL, NARROW_DOOR):
                twin = twin_in(beyond, opening, (opening.start, opening.end), room.height)
                home = with_openings(home, other, with_opening(beyond, twin).openings or ())
    return home


def _check_heights(home: Home, name: str, opening: Opening) -> None:
    for other in rooms_behind(home, name, opening):
        if opening.kind != "passage" and opening.top > home.rooms[other].room.height + TOUCH:
            raise InputError(f"The {opening.kind} would reach above the ceiling of {spoken(other)}.")


def _check_place(home: Home, name: str, opening: Opening) -> None:
    _check_heights(home, name, opening)
    for other, length in rooms_behind(home, name, opening).items():
        if not _suits(home, name, opening, [other]):
            raise InputError(f"A window needs an outer wall, and behind this one is {spoken(other)}.")
        if length < opening.width - ON_WALL:
            raise InputError(f"Only a part of the {opening.kind} would lead to {spoken(other)}.")


def wall_opened(home: Home, name: str, party: PartyWall) -> Home:
    """A passage from floor to ceiling takes the place of that wall, and of the doors in it."""
    room, twins = home.rooms[name].room, twins_of(home)
    spans = ((each, gap_of(room, each).spans.get(party.wall)) for each in room.openings or ())
    gone = [(name, each) for each, span in spans if span and overlap(span, party.span) > ON_WALL]
    home = without(home, [*gone, *(twin for side in gone for twin in twins.get(side, ()))])
    start, end = (tidy(room.walls[party.wall].point(along)) for along in party.span)
    return put_between(home, name, party.other, Opening("passage", start, end, 0.0, room.height), whole=True)


def wall_closed(home: Home, name: str, passage: Opening) -> Home:
    """The wall is put back, with a door if a room would otherwise have no way in."""
    twins = twins_of(home).get((name, passage), [])
    closed = without(home, [(name, passage), *twins])
    beyond: list[str | None] = [other for other, _ in twins]
    for other in beyond or [None]:
        if set(cut_off(closed)) - set(cut_off(home)):
            closed = door_added(closed, name, other)
    return closed
