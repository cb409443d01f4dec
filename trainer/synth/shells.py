"""Random empty rooms: outline, height, doors, passages and windows. No direction is special."""

from dataclasses import replace
from random import Random

from engine.geometry.spans import Span, free_spans, widened
from engine.room import USUAL_HEIGHTS, Opening, OpeningKind, Point2, Room, Swing, Wall
from engine.tables.room_types import RoomType, SyntheticRooms

PLAIN = 0.45  # the share of rectangles
SHAPES = {"ell": 3, "notch": 4, "entry": 3, "alcove": 1.5, "breast": 1, "cut": 1, "slant": 1}  # weights
SWINGS: tuple[Swing, ...] = ("in", "out", "slide")
PIER = 0.45  # the least wall between two openings
ENTRY = (1.0, 1.5)  # widths of an entry passage


def sample_size(room_type: RoomType, rules: SyntheticRooms, rng: Random) -> tuple[float, float, float]:
    """Mostly everyday sizes, with narrow rooms and enough extremes to cover the type's whole range."""
    low, high = room_type.sides
    typical, anywhere = sum(room_type.default_size) / 2, rng.random() < 0.18

    def side() -> float:
        while True:
            length = rng.uniform(low, high * 1.05) if anywhere else rng.gauss(typical, 0.2 * typical)
            if length >= low:
                return min(length, high)

    sides = [side(), side()]
    if rules.narrow and rng.random() < rules.narrow_share:
        sides[rng.randrange(2)] = rng.uniform(*rules.narrow)
    height = rng.uniform(*room_type.heights) if rng.random() < 0.4 else rng.uniform(2.4, 2.8)
    return sides[0], sides[1], height


def sample_outline(width: float, depth: float, longest: float, rng: Random) -> tuple[Point2, ...]:
    """A rectangle, often with `SHAPES` at corners. Its box starts at 0; no side is over `longest`."""
    corners = [(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)]
    count = 0 if rng.random() < PLAIN else rng.choices([1, 2, 3], [6, 3, 1])[0]
    while True:
        changed, points = rng.sample(range(4), count), []
        for index, corner in enumerate(corners):
            hand = rng.choice([1, -1])
            before, after = corners[(index - hand) % 4], corners[(index + hand) % 4]
            points += _shaped(corner, before, after, count, rng)[::hand] if index in changed else [corner]
        left, front = map(min, zip(*points, strict=True))
        outline = tuple((round(x - left, 3), round(y - front, 3)) for x, y in points)
        floor = Room("", outline).polygon
        if max(floor.bounds) <= longest and floor.is_valid and floor.minimum_clearance > 0.1:
            return outline


def _shaped(corner: Point2, before: Point2, after: Point2, count: int, rng: Random) -> list[Point2]:
    """What replaces one of `count` changed corners, from the wall to `before` round to that to `after`."""
    back, ahead = Wall(corner, before), Wall(corner, after)
    roomy = min(back.length, ahead.length) >= 2.4
    shape = rng.choices(list(SHAPES), list(SHAPES.values()))[0] if roomy else "notch"
    most = 0.5 if count == 1 else 0.33
    along, out = (wall.length * rng.uniform(0.2, most) for wall in (ahead, back))
    if shape == "notch":
        along, out = (rng.uniform(0.15, min(0.8, wall.length / 3)) for wall in (ahead, back))
    steps = [(0.0, out), (along, out), (along, 0.0)]
    if shape == "cut":
        steps = [(0.0, min(out, 1.6)), (min(along, 1.6), 0.0)]
    elif shape == "slant" and count == 1:
        steps = [(0.0, min(out, 1.2))]
    elif shape == "entry":
        along, out = rng.uniform(*ENTRY), -rng.uniform(0.5, 1.8)
        steps = [(0.0, out), (along, out), (along, 0.0)]
    elif shape in ("alcove", "breast"):
        span = rng.uniform(0.6, min(1.6, ahead.length / 2.5)) * (1.5 if shape == "alcove" else 1)
        out = -rng.uniform(0.4, 0.9) if shape == "alcove" else rng.uniform(0.25, 0.5)
        start = (ahead.length - span) * rng.uniform(0.3, 0.6)
        steps = [(0.0, 0.0), (start, 0.0), (start, out), (start + span, out), (start + span, 0.0)]
    (ax, ay), (bx, by) = ahead.direction, back.direction
    return [(corner[0] + a * ax + b * bx, corner[1] + a * ay + b * by) for a, b in steps]


class Openings:
    """The openings of a room, as they are cut one by one."""

    def __init__(self, room: Room, rng: Random) -> None:
        self.room, self.rng = room, rng
        self.cut: list[Opening] = []
        self.taken: dict[Wall, list[Span]] = {wall: [] for wall in room.walls}

    def add(
        self, kind: OpeningKind, wall: Wall, span: Span, levels: Span, swing: Swing | None = None
    ) -> None:
        self.taken[wall].append(widened(span, PIER))
        self.cut.append(Opening(kind, wall.point(span[0]), wall.point(span[1]), *levels, swing))

    def stretch(self, least: float, shared: float) -> tuple[Wall, float, float] | None:
        """Unbroken wall at least that long. `shared` weighs the walls that have an opening already."""
        found = [
            (wall, start, end)
            for wall, taken in self.taken.items()
            for start, end in free_spans((0.0, wall.length), taken)
            if end - start >= least
        ]
        weights = [(end - start) * (shared if self.taken[wall] else 1) for wall, start, end in found]
        return self.rng.choices(found, weights)[0] if found else None

    def open_side(self) -> None:
        """All or much of a wall is missing, as between a kitchen and a living room."""
        if stretch := self.stretch(1.4, 0.01):
            wall, start, end = stretch
            width = min(end - start, self.rng.uniform(1.2, 4.5))
            width = end - start if end - start - width < 0.5 else width
            start = self.rng.choice([start, end - width])
            self.add("passage", wall, (start, start + width), (0.0, self.room.height))

    def way_in(self) -> None:
        """A door or a doorless gap, mostly near a corner, or at the end of an entry passage."""
        rng, walls = self.rng, self.room.walls
        dead_ends = [
            (wall, 0.0, wall.length)
            for before, wall, after in zip(walls[-1:] + walls, walls, walls[1:] + walls[:1], strict=False)
            if ENTRY[0] <= wall.length <= ENTRY[1] and not self.taken[wall]
            if wall.locate(before.start)[1] > 0.4 and wall.locate(after.end)[1] > 0.4
        ]
        if stretch := rng.choice(dead_ends) if dead_ends and rng.random() < 0.85 else self.stretch(1.05, 0.5):
            wall, start, end = stretch
            width = rng.uniform(0.75, min(1.0, end - start - 0.1))
            slack = end - start - width
            margin = min(rng.choice([rng.uniform(0.05, 0.3), rng.uniform(0.05, 0.8)]), slack / 2)
            start += rng.choice([margin, slack - margin, rng.uniform(margin, slack - margin)])
            if rng.random() < 0.08:
                self.add("passage", wall, (start, start + width), USUAL_HEIGHTS["door"])
            else:
                swing = rng.choices(SWINGS, [16, 3, 1])[0]
                self.add("door", wall, (start, start + width), USUAL_HEIGHTS["door"], swing)

    def glazing(self, kind: OpeningKind, levels: Span) -> None:
        """A window, or a door to a balcony."""
        if stretch := self.stretch(1.3, 0.15):
            wall, start, end = stretch
            width = self.rng.uniform(0.75, min(3.0, max(0.9, (end - start) * 0.68)))
            slack = end - start - width
            start += slack / 2 if self.rng.random() < 0.4 else self.rng.uniform(0.2, slack - 0.2)
            self.add(kind, wall, (start, start + width), levels)


def add_openings(room: Room, rules: SyntheticRooms, rng: Random) -> Room:
    """The room with its ways in and its windows. Larger rooms have more of both."""
    openings, area = Openings(room, rng), room.polygon.area
    if rng.random() < rules.open_plan:
        for _ in range(1 + (rng.random() < 0.2)):
            openings.open_side()
    if not openings.cut or rng.random() < area / 25:
        openings.way_in()
    for share in (min(0.45, area / 90), min(0.25, (area - 15) / 100), *rules.further_doors):
        if rng.random() < share:
            openings.way_in()
    if balcony := rng.random() < min(0.3, area / 130):
        openings.glazing("door", USUAL_HEIGHTS["door"])
    levels = rng.uniform(*rules.sills), min(rng.uniform(2.1, 2.3), room.height - 0.2)
    for share in (rules.windows * (0.64 if balcony else 1), min(0.55, area / 75), min(0.4, (area - 20) / 80)):
        if rng.random() < share:
            openings.glazing("window", levels)
    return replace(room, openings=tuple(openings.cut))
