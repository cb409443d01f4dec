"""Edits of a room's doors, windows and passages, in metres.

Each gives a room that a scene file can hold, or raises InputError. The opening that it made comes last.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import dist

import numpy as np
from shapely import LineString, Point

from engine.editing.wall_matching import nearest_wall, on_grid, successor, tidy
from engine.errors import InputError
from engine.geometry.footprints import distance_to_wall, dot
from engine.geometry.gaps import ON_WALL, gap_of
from engine.geometry.spans import clamp, overlap
from engine.room import TOUCH, USUAL_HEIGHTS, Hinge, Opening, OpeningKind, Point2, Room, Swing, Wall
from engine.rules.room_check import LEAST_WIDTH, check_room

NARROWEST = {kind: max(least + 0.05, 0.3) for kind, least in LEAST_WIDTH.items()}  # less is hard to grab
USUAL_WIDTHS = {"door": 0.8, "window": 1.2}
GENTLE_BEND = 0.8  # the cosine between walls whose corner an opening may cross
MOST_BULGE = 0.1  # of its width, by which the wall may curve away from it


def middle(opening: Opening) -> Point2:
    """The point half way between its jambs."""
    return (opening.start[0] + opening.end[0]) / 2, (opening.start[1] + opening.end[1]) / 2


def _backwards(room: Room, opening: Opening) -> bool:
    """Whether it runs against its wall. A door's `hinge` names an end, so each edit must keep this."""
    sill = gap_of(room, opening).sill
    return sill.locate(opening.start)[0] > sill.locate(opening.end)[0]


def _first_wall(room: Room, opening: Opening) -> tuple[Wall, float]:
    """The wall that it starts on, going anticlockwise, and how far along."""
    index, (offset, _) = next(iter(gap_of(room, opening).spans.items()))
    return room.walls[index], offset


def _ends(room: Room, wall: Wall, along: float, width: float) -> tuple[Point2, Point2] | None:
    """Round about `along`, reaching on to the next walls where they run nearly straight on."""
    if not width / 2 <= along <= wall.length - width / 2:
        ring = LineString([*(each.start for each in room.walls), room.walls[0].start])
        centre, arc = ring.project(Point(wall.point(along))), width
        for _ in range(3):  # a chord is shorter than its arc
            a, b = (ring.interpolate((centre + side * arc / 2) % ring.length).coords[0] for side in (-1, 1))
            arc *= width / max(dist(a, b), width / 2)
        bend = dot(nearest_wall(room, a).direction, nearest_wall(room, b).direction)
        crosses = max(distance_to_wall(wall, end) for end in (a, b)) > 1e-6
        bulge = max(ON_WALL, MOST_BULGE * width)
        if crosses and bend > GENTLE_BEND and ring.buffer(bulge).covers(LineString([a, b])):
            return a, b
    if width > wall.length + 1e-6:
        return None
    start = clamp(along - width / 2, 0.0, wall.length - width)
    return wall.point(start), wall.point(start + width)


def _put(room: Room, opening: Opening, wall: Wall, along: float, width: float, *, backwards: bool) -> Room:
    if not (ends := _ends(room, wall, along, width)):
        raise InputError(f"That wall is too short for the {opening.kind}.")
    return _between(room, opening, ends, backwards=backwards)


def _between(room: Room, opening: Opening, ends: tuple[Point2, Point2], *, backwards: bool) -> Room:
    start, end = map(tidy, ends[::-1] if backwards else ends)
    return with_opening(room, replace(opening, start=start, end=end))


def _put_again(room: Room, old: Opening, new: Opening, wall: Wall, along: float, width: float) -> Room:
    return _put(opening_removed(room, old), new, wall, along, width, backwards=_backwards(room, old))


def with_opening(room: Room, opening: Opening) -> Room:
    """Exactly that opening, unless it overlaps another or lies on no wall."""
    line = LineString([opening.start, opening.end]).buffer(ON_WALL, cap_style="flat")
    for other in room.openings or ():
        level = overlap((other.bottom, other.top), (opening.bottom, opening.top)) > 0
        shared = line.intersection(LineString([other.start, other.end])).length
        if level and shared > ON_WALL + TOUCH:
            raise InputError(f"The {opening.kind} would overlap a {other.kind}.")
    check_room(changed := room.with_opening(opening))
    return changed


def opening_removed(room: Room, opening: Opening) -> Room:
    """The room keeps a tuple of openings, so the designer adds no window in its place."""
    return replace(room, openings=tuple(other for other in room.openings or () if other != opening))


def opening_added(room: Room, kind: OpeningKind, point: Point2, grid: float) -> Room:
    """Of the usual size, on the wall nearest to `point`."""
    width, (bottom, top), wall = USUAL_WIDTHS[kind], USUAL_HEIGHTS[kind], nearest_wall(room, point)
    if wall.length > 0.5:  # a shorter one is a facet of a longer wall, or takes no opening
        width = min(width, max(wall.length - 0.1, 0.7))
    opening = Opening(kind, point, point, bottom, min(top, room.height))
    return _put(room, opening, wall, _snapped(wall, point, width, grid), width, backwards=False)


def opening_moved(room: Room, opening: Opening, point: Point2, grid: float) -> Room:
    """To the wall nearest to `point`."""
    wall, width = nearest_wall(room, point), opening.width
    return _put_again(room, opening, opening, wall, _snapped(wall, point, width, grid), width)


def _snapped(wall: Wall, point: Point2, width: float, grid: float) -> float:
    return on_grid(wall.locate(point)[0] - width / 2, grid) + width / 2


def opening_stretched(room: Room, opening: Opening, fixed: Point2, point: Point2, grid: float) -> Room:
    """One end stays at `fixed`, and the other goes towards `point`."""
    wall = nearest_wall(room, middle(opening))
    anchor = wall.locate(fixed)[0]
    end = anchor + on_grid(wall.locate(point)[0] - anchor, grid)
    if dot(nearest_wall(room, point).direction, wall.direction) < GENTLE_BEND:
        end = clamp(end, 0.0, wall.length)
    width = max(abs(end - anchor), NARROWEST[opening.kind])
    return _put_again(room, opening, opening, wall, (anchor + end) / 2, width)


def opening_measures(room: Room, opening: Opening) -> tuple[float, float, float, float]:
    """Its distance from the start of the wall that it starts on, its width, bottom and top."""
    return _first_wall(room, opening)[1], opening.width, opening.bottom, opening.top


def opening_measured(
    room: Room, opening: Opening, offset: float, width: float, bottom: float, top: float
) -> Room:
    """The inverse of `opening_measures`."""
    if not 0 <= bottom < top <= room.height:
        raise InputError(f"The top of the {opening.kind} must lie between its bottom and the ceiling.")
    measured = replace(opening, bottom=bottom, top=top)
    if (offset, width) == opening_measures(room, opening)[:2]:
        return with_opening(opening_removed(room, opening), measured)
    if width < (least := NARROWEST[opening.kind]):
        raise InputError(f"The {opening.kind} must be at least {least * 100:.0f} cm wide.")
    wall, _ = _first_wall(room, opening)
    ends = _ends(room, wall, offset + width / 2, width)
    if not ends or dist(ends[0], wall.point(offset)) > TOUCH:
        raise InputError(f"The {opening.kind} would run past the end of its wall.")
    return _put_again(room, opening, measured, wall, offset + width / 2, width)


def opening_rehung(room: Room, opening: Opening, swing: Swing | None, hinge: Hinge | None = None) -> Room:
    """As a door that opens that way, or with None as a passage. Its hinge stays unless another is given."""
    kind: OpeningKind = "door" if swing else "passage"
    rehung = replace(opening, kind=kind, swing=swing, hinge=swing and (hinge or opening.hinge))
    return with_opening(opening_removed(room, opening), rehung)


def opening_swung_to(room: Room, door: Opening, point: Point2) -> Room:
    """It opens to the side of its wall that `point` is on. A single leaf hangs at the nearer jamb."""
    inside = gap_of(room, door).sill.locate(point)[1] >= 0
    nearer: Hinge = "start" if dist(point, door.start) <= dist(point, door.end) else "end"
    return opening_rehung(room, door, "in" if inside else "out", None if door.hinge == "both" else nearer)


def opening_carried(opening: Opening, before: Room, after: Room) -> Room:
    """`after`, with an opening of `before` where its wall has gone and under the new ceiling."""
    opening = opening.under_ceiling(before.height, after.height)
    if still_in_place(opening, before, after):
        return after.with_opening(opening)
    backwards = _backwards(before, opening)
    with suppress(InputError):
        if ends := _round_the_same_corners(opening, before, after):
            return _between(after, opening, ends, backwards=backwards)
    for wall, along, width in _places(opening, before, after):
        with suppress(InputError):
            return _put(after, opening, wall, along, width, backwards=backwards)
    raise InputError(f"No wall would have room for the {opening.kind}.")


def still_in_place(opening: Opening, before: Room, after: Room) -> bool:
    """Whether its wall is where it was. A passage as wide as its wall must also still be that."""
    points = [Point(opening.sill.point(along)) for along in np.linspace(0, opening.width, 9)]
    old, new = (room.polygon.exterior.distance(points) for room in (before, after))
    wall = nearest_wall(before, middle(opening))
    return bool(np.allclose(old, new, atol=1e-5)) and (wall in after.walls or not fills(opening, wall))


def _round_the_same_corners(opening: Opening, before: Room, after: Room) -> tuple[Point2, Point2] | None:
    """The ends of a corner or bay window, each as far from its corner as it was."""
    spans = list(gap_of(before, opening).spans.items())
    (first, (start, _)), (last, (_, end)) = spans[0], spans[-1]
    bend = dot(before.walls[first].direction, before.walls[last].direction)
    if len(before.walls) != len(after.walls) or bend > GENTLE_BEND:
        return None
    a, b = after.walls[first], after.walls[last]
    return a.point(max(a.length - (before.walls[first].length - start), 0)), b.point(min(end, b.length))


def fills(opening: Opening, wall: Wall) -> bool:
    """Whether it is a passage as wide as that wall."""
    return opening.kind == "passage" and abs(opening.width - wall.length) <= TOUCH


def _places(opening: Opening, before: Room, after: Room) -> Iterator[tuple[Wall, float, float]]:
    """Places as (wall, along, width): on what its wall has become, then on the others, nearest first."""
    centre = middle(opening)
    old = nearest_wall(before, centre)
    if own := successor(old, centre, before, after):
        if fills(opening, old):
            yield own, own.length / 2, own.length
        yield own, own.nearest(centre), opening.width
    for wall in sorted(after.walls, key=lambda wall: distance_to_wall(wall, centre)):
        yield wall, wall.nearest(centre), opening.width
