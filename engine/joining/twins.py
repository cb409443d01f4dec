"""An opening between two rooms is in both, and both say the same of it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import dist

import shapely

from engine.geometry.gaps import ON_WALL, gap_of
from engine.geometry.neighbours import party_walls, shared_openings
from engine.geometry.spans import overlap
from engine.home import Home
from engine.room import Hinge, Opening, Point2, Room, Swing
from engine.rules.room_check import LEAST_WIDTH

OPPOSITE: dict[Swing | None, Swing] = {"in": "out", "out": "in", "slide": "slide"}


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
    return hung_as(twin, opening) if opening.swing else twin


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


def hung_as(door: Opening, twin: Opening) -> Opening:
    """The door, agreeing with what its other side says."""
    return replace(door, swing=OPPOSITE[twin.swing], hinge=same_hinge(door, twin))


def same_hinge(door: Opening, twin: Opening) -> Hinge:
    """The end of the door that lies at its twin's hinge."""
    if twin.hinge == "both":
        return "both"
    jamb = twin.start if twin.hinge == "start" else twin.end
    return "start" if dist(jamb, door.start) <= dist(jamb, door.end) else "end"
