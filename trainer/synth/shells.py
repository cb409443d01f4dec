"""Random empty rooms: outline, height, doors and windows. The main wall lies on y = 0."""

from dataclasses import replace
from random import Random

from engine.room import USUAL_HEIGHTS, Opening, Point2, Room, Wall
from engine.tables.room_types import RoomType


def sample_size(room_type: RoomType, rng: Random) -> tuple[float, float, float]:
    """Mostly everyday sizes, with enough extremes to cover the type's whole range."""
    low, high = room_type.sides
    typical, anywhere = sum(room_type.default_size) / 2, rng.random() < 0.25

    def side() -> float:
        while True:
            length = rng.uniform(low, high) if anywhere else rng.gauss(typical, 0.22 * typical)
            if low <= length <= high:
                return length

    height = rng.uniform(*room_type.heights) if rng.random() < 0.4 else rng.uniform(2.4, 2.8)
    return side(), side(), height


def sample_outline(width: float, depth: float, rng: Random) -> tuple[Point2, ...]:
    """Counter-clockwise: a rectangle, or one with an L, a notch, a cut corner or a chimney breast."""
    corners = [(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)]
    if min(width, depth) < 2.4 or rng.random() < 0.58:
        return tuple(corners)
    changed = rng.sample(range(4), 2 if rng.random() < 0.2 else 1)
    outline: list[Point2] = []
    for index, corner in enumerate(corners):
        back, ahead = Wall(corner, corners[index - 1]), Wall(corner, corners[(index + 1) % 4])
        shape = rng.choices(["ell", "notch", "cut", "breast"], [4, 2, 2, 2 * (len(changed) == 1)])[0]
        if index not in changed:
            outline.append(corner)
        elif shape == "breast":
            span, out = rng.uniform(0.6, min(1.6, ahead.length / 2.5)), rng.uniform(0.25, 0.5)
            start = (ahead.length - span) * rng.uniform(0.35, 0.65)
            steps = (start, 0.0), (start, out), (start + span, out), (start + span, 0.0)
            outline += [corner, *(ahead.point(*step) for step in steps)]
        else:
            most = 0.5 if len(changed) == 1 else 0.33
            a, b = (
                rng.uniform(0.25, 0.8) if shape == "notch" else wall.length * rng.uniform(0.2, most)
                for wall in (back, ahead)
            )
            if shape == "cut":
                outline += [back.point(min(a, 1.6)), ahead.point(min(b, 1.6))]
            else:
                outline += [back.point(a), ahead.point(b, a), ahead.point(b)]
    return tuple(outline)


def is_main(wall: Wall) -> bool:
    return wall.start[1] == wall.end[1] == 0


def add_openings(room: Room, rng: Random, *, sills: tuple[float, float], main_window: float) -> Room:
    """One door, sometimes two, and windows. `main_window` weighs the main wall as a window's place."""
    taken: list[tuple[Wall, float, float]] = []
    openings: list[Opening] = []

    def claim(wall: Wall, start: float, width: float) -> bool:
        if any(wall == other and start < b + 0.5 and a - 0.5 < start + width for other, a, b in taken):
            return False
        taken.append((wall, start, start + width))
        return True

    area = room.polygon.area
    walls = [wall for wall in room.walls if wall.length >= 1.05]
    for _ in range(1 + (rng.random() < min(0.3, area / 120))):
        wall = rng.choices(walls, [0.3 if is_main(wall) else 1.0 for wall in walls])[0]
        width = rng.uniform(0.75, 0.9)
        slack = wall.length - width
        margin = min(rng.uniform(0.08, 0.3), slack / 2)
        start = rng.choice([margin, slack - margin, rng.uniform(margin, slack - margin)])
        if claim(wall, start, width):
            ends = wall.point(start), wall.point(start + width)
            openings.append(Opening("door", *ends, *USUAL_HEIGHTS["door"]))

    walls = [wall for wall in walls if wall.length >= 1.4]
    for _ in range((rng.random() < 0.97) + (rng.random() < min(0.6, area / 70))):
        used = [wall for wall, _, _ in taken]
        weights = [w.length * (main_window if is_main(w) else 1) * (0.1 if w in used else 1) for w in walls]
        wall = rng.choices(walls, weights)[0]
        width = rng.uniform(0.8, min(2.4, max(0.9, wall.length * 0.55)))
        slack = wall.length - width
        start = slack / 2 if rng.random() < 0.5 else rng.uniform(0.25, slack - 0.25)
        if claim(wall, start, width):
            ends = wall.point(start), wall.point(start + width)
            openings.append(Opening("window", *ends, rng.uniform(*sills), min(2.2, room.height - 0.2)))
    return replace(room, openings=tuple(openings))


def lit_from_the_left(room: Room) -> Room:
    """The room or its mirror image, whichever has its first window nearer to x = 0."""
    width = room.polygon.bounds[2]
    if not room.windows or room.windows[0].start[0] + room.windows[0].end[0] <= width:
        return room

    def across(point: Point2) -> Point2:
        return width - point[0], point[1]

    openings = tuple(replace(o, start=across(o.end), end=across(o.start)) for o in room.openings or ())
    return replace(room, outline=tuple(map(across, room.outline[::-1])), openings=openings)
