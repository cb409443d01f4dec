"""The walls in plan, outside the outline: which of them stand, how they meet, and the holes in them."""

from collections import Counter
from functools import lru_cache
from math import atan2, radians, tan
from typing import NamedTuple

import shapely
from shapely import Geometry, Polygon

from engine.geometry.gaps import Gap, gap_of
from engine.geometry.spans import Span, clamp, free_spans
from engine.home import MAX_ROOMS
from engine.room import Opening, Point2, Room, Wall

REMEMBERED_ROOMS = MAX_ROOMS + 56  # a cache that held fewer than a home has would never be hit
LONGEST_MITRE = 2.5  # wall thicknesses; a sharper corner is left open on the outside
SHARP = radians(50)  # mouldings do not follow a wall round a sharper corner
ROUNDING = 0.02  # of measurements: no more wall than this beside a passage, or above it, is none
FACET, FACET_TURN = 0.7, radians(25)  # shorter walls that meet at slighter angles make a curve
WOBBLE = 0.03  # the most that a straight wall strays from its line
WOBBLE_TURN = radians(4)  # and turns at a corner


class Stretch(NamedTuple):
    """A length of `Room.walls[number]` that stands, with the turn in radians at each joined end."""

    number: int
    low: float
    high: float
    before: float | None
    after: float | None

    def part(self, span: Span) -> "Stretch":
        """What of it lies within `span`. New ends are square."""
        low, high = max(self.low, span[0]), min(self.high, span[1])
        before, after = self.before if low == self.low else None, self.after if high == self.high else None
        return Stretch(self.number, low, high, before, after)

    def corners(self, out: float) -> list[Point2]:
        """The plan, as (along, out), of a layer from the inner face to `out` metres into the room."""
        turns = self.before, self.after
        before, after = (clamp(tan((turn or 0) / 2), -LONGEST_MITRE, LONGEST_MITRE) for turn in turns)
        start, end = self.low + before * out, self.high - after * out
        if start > end:
            start = end = (start + end) / 2
        return [(self.low, 0), (start, out), (end, out), (self.high, 0)]


def turn_between(first: Wall, second: Wall) -> float:
    """Radians to the left: positive at an ordinary corner of a room."""
    (a, b), (c, d) = first.direction, second.direction
    return atan2(a * d - b * c, a * c + b * d)


def is_wall_less(room: Room, opening: Opening) -> bool:
    """Whether it is a passage from floor to ceiling."""
    return opening.kind == "passage" and max(opening.bottom, room.height - opening.top) <= ROUNDING


def fittings(room: Room) -> dict[str, Opening]:
    """The openings that are holes in a wall, by the names of their nodes."""
    named, counts = {}, Counter[str]()
    for opening in room.openings or ():
        is_hole = min(opening.top, room.height) > opening.bottom and gap_of(room, opening).spans
        if is_hole and not is_wall_less(room, opening):
            counts[word := opening.kind.replace("passage", "doorway")] += 1
            named[f"{word}_{counts[word]}"] = opening
    return named


@lru_cache(maxsize=REMEMBERED_ROOMS)
def stretches(room: Room) -> tuple[Stretch, ...]:
    """All the walls, counter-clockwise, but for where a passage leaves none."""
    walls, gaps = room.walls, [gap_of(room, each) for each in room.passages if is_wall_less(room, each)]
    spans = []
    for index, wall in enumerate(walls):
        taken = [gap.spans[index] for gap in gaps if index in gap.spans]
        standing = free_spans((0, wall.length), taken)
        spans.append([(a, b) for a, b in standing if b - a > ROUNDING or not taken])

    def joint(index: int) -> float | None:
        """At the start of that wall."""
        last, first = spans[index - 1], spans[index]
        meet = last and first and last[-1][1] == walls[index - 1].length and first[0][0] == 0
        return turn_between(walls[index - 1], walls[index]) if meet else None

    return tuple(
        Stretch(i, a, b, None if a else joint(i), None if b < wall.length else joint((i + 1) % len(walls)))
        for i, wall in enumerate(walls)
        for a, b in spans[i]
    )


@lru_cache(maxsize=16)
def wall_plan(room: Room, thickness: float) -> Geometry:
    """The walls that stand, seen from above."""
    plans = [
        Polygon([room.walls[each.number].point(*corner) for corner in each.corners(-thickness)])
        for each in stretches(room)
    ]
    # Growing them a little closes the hairlines at their joints.
    return shapely.union_all([Polygon(), *shapely.buffer(plans, 1e-5, join_style="bevel")]) - room.polygon


def face_of(room: Room, gap: Gap, beyond: float = 0.0) -> list[Point2]:
    """The walls' inner face as (along, out) from the sill, from `beyond` one jamb to as far beyond the other.

    Where the outline turns a sharp corner before that, the face runs straight on.
    """
    sill, walls, crossed = gap.sill, room.walls, list(gap.spans)
    corners = [*gap.path]
    for index, step in ((crossed[0], -1), (crossed[-1], 1)) if beyond else ():
        wall = walls[index]
        further = [(wall.start, wall.end)[step > 0]]
        if abs(turn_between(sill, after := walls[(index + step) % len(walls)])) < SHARP:
            wall = after
        further.append(wall.point(wall.length + beyond * 2 if step > 0 else -beyond * 2))
        corners = [*corners, *further] if step > 0 else [*further[::-1], *corners]
    face: list[Point2] = []
    for along, out in map(sill.locate, corners):
        if not face or along > face[-1][0] + 1e-6:  # the sides of a small step may lean back
            face.append((along, out))
    line = shapely.clip_by_rect(shapely.linestrings(face), -beyond, -1e3, sill.length + beyond, 1e3)
    return sorted(map(tuple, shapely.get_coordinates(line.simplify(0.001)).tolist()))


def band(room: Room, gap: Gap, near: float, far: float, beyond: float = 0.0) -> Polygon:
    """The plan between two lines that follow the walls' face, `near` and `far` metres into the room.

    Its ends are square to the sill, and `beyond` the jambs.
    """
    face = face_of(room, gap, beyond)
    sides = [(x, y + near) for x, y in face] + [(x, y + far) for x, y in face[::-1]]
    return shapely.polygons([gap.sill.point(*point) for point in sides])


@lru_cache(maxsize=REMEMBERED_ROOMS)
def straight_runs(room: Room, wobble: float = WOBBLE) -> dict[Wall, tuple[int, ...]]:
    """Walls that stray no more than `wobble` metres from one line: that line, and their indices."""
    walls = room.walls
    turns = [abs(turn_between(walls[index - 1], wall)) for index, wall in enumerate(walls)]
    first = turns.index(max(turns))
    runs = [[first]]
    for index in (*range(first + 1, len(walls)), *range(first)):
        line = Wall(walls[runs[-1][0]].start, walls[index].end)
        if turns[index] < WOBBLE_TURN and all(abs(line.locate(walls[i].end)[1]) <= wobble for i in runs[-1]):
            runs[-1].append(index)
        else:
            runs.append([index])
    return {Wall(walls[run[0]].start, walls[run[-1]].end): tuple(run) for run in runs}


def uncurved(room: Room) -> list[Wall]:
    """The lines of the straight runs that are no part of a curve, and so are worth a dimension."""
    runs = straight_runs(room)
    lines = list(runs)
    slight = [abs(turn_between(lines[index - 1], line)) < FACET_TURN for index, line in enumerate(lines)]
    return [
        line
        for line, *ends in zip(lines, slight, slight[1:] + slight[:1], strict=True)
        if not ((any(ends) and line.length < FACET) or (all(ends) and len(runs[line]) > 2))
    ]


def with_whole_openings(room: Room, cut: set[int]) -> set[int]:
    """Indices of walls to cut, where all that an opening crosses stay or go with the one at its middle."""
    crossing = [gap for each in room.openings or () if len((gap := gap_of(room, each)).spans) > 1]
    gone = cut.union(*(gap.spans for gap in crossing if gap.main_wall in cut))
    return gone.difference(*(gap.spans for gap in crossing if gap.main_wall not in cut))
