"""Empty halls: a corridor or a lobby with arms and alcoves, and many ways in. Lengths are in metres."""

from dataclasses import replace
from random import Random

import shapely

from engine.geometry.spans import Span, clamp, free_spans, widened
from engine.room import USUAL_HEIGHTS, Opening, Point2, Room, Wall
from engine.tables.room_types import room_type_for
from trainer.synth.shells import SWINGS

USUAL_SHELLS = 0.1  # the share that keep the outline of any other room, which may have slanted walls
LOBBIES, PLAIN = 0.2, 0.4  # shares of the rest
# What may open off a long side: its weight, and the ranges of its width along that side and of its depth.
BAYS = {
    "arm": (3.0, (1.05, 1.8), (0.9, 3.6)),
    "alcove": (2.5, (0.6, 2.0), (0.35, 0.75)),
    "widening": (2.5, (1.3, 3.2), (0.2, 1.3)),
}
PIER = 0.14  # the least wall between two doors
DEAD_END = (1.0, 2.3)  # widths
ALCOVE = 0.8  # a shallower bay leads nowhere


def special_shell(room: Room, rng: Random) -> Room | None:
    """A hall of the same height as `room`, with two to seven ways in, and seldom a window."""
    if rng.random() < USUAL_SHELLS:
        return None
    while True:
        hall = replace(room, outline=_outline(room_type_for(room.type).sides[1], rng))
        if hall.polygon.minimum_clearance > 0.1 and len(openings := _openings(hall, rng)) >= 2:
            return replace(hall, openings=openings)


def _outline(longest: float, rng: Random) -> tuple[Point2, ...]:
    width = rng.uniform(2.0, 3.7) if rng.random() < LOBBIES else rng.triangular(1.0, 2.3, 1.3)
    length = min(longest, max(width, 1.6) + rng.uniform(0, rng.choice([2.5, 5.5, 5.5])))
    boxes, spare = [shapely.box(0, 0, length, width)], longest - width
    for side in rng.sample([-1, 1], 0 if rng.random() < PLAIN else rng.choice([1, 1, 2])):
        _, widths, depths = rng.choices(list(BAYS.values()), [bay[0] for bay in BAYS.values()])[0]
        along, out = min(rng.uniform(*widths), length - 0.4), min(rng.uniform(*depths), spare)
        start, spare = (length - along) * rng.choice([0, 1, rng.uniform(0.2, 0.8)]), spare - out
        boxes.append(shapely.box(start, -out * (side < 0), start + along, width + out * (side > 0)))
    corners = shapely.get_coordinates(shapely.union_all(boxes, grid_size=0.001).simplify(0.002))[:-1]
    corners = (corners - corners.min(0)).round(3).clip(0, longest)[:, :: rng.choice([1, -1])]
    return tuple((x, y) for x, y in corners.tolist())


def _openings(room: Room, rng: Random) -> tuple[Opening, ...]:
    """Most dead ends lead on, by a door or with no wall at all. Further doors go anywhere but in alcoves."""
    walls, cut = room.walls, []
    taken: dict[Wall, list[Span]] = {wall: [] for wall in walls}

    def add(wall: Wall, span: Span, opening: str) -> None:
        taken[wall].append(widened(span, PIER))
        ends = wall.point(span[0]), wall.point(span[1])
        if opening == "passage":
            cut.append(Opening("passage", *ends, 0.0, room.height))
        elif opening == "window":
            cut.append(Opening("window", *ends, *USUAL_HEIGHTS["window"]))
        else:
            cut.append(Opening("door", *ends, *USUAL_HEIGHTS["door"], rng.choices(SWINGS, [16, 4, 1])[0]))

    def add_within(wall: Wall, span: Span, opening: str, width: float) -> None:
        slack = span[1] - span[0] - width
        margin = min(rng.uniform(0.04, 0.25), slack / 2)
        start = span[0] + rng.choice([margin, slack - margin, rng.uniform(margin, slack - margin)])
        add(wall, (start, start + width), opening)

    for before, wall, after in zip(walls[-1:] + walls, walls, walls[1:] + walls[:1], strict=False):
        depth = min(wall.locate(before.start)[1], wall.locate(after.end)[1])
        if 0 < depth < ALCOVE and wall.length < DEAD_END[1] and rng.random() < 0.8:
            del taken[wall]
        elif depth > ALCOVE and DEAD_END[0] <= wall.length <= DEAD_END[1] and len(cut) < 4:
            if (roll := rng.random()) < 0.2:
                add(wall, (0.0, wall.length), "passage")
            elif roll < 0.8:
                add_within(wall, (0.0, wall.length), "door", rng.uniform(0.8, min(1.05, wall.length - 0.08)))
    count = round(clamp(rng.gauss(2.2 + room.polygon.length / 5, 1.2), 2, 7))
    for _ in range(count - len(cut)):
        opening = rng.choices(["door", "passage", "window"], [30, 3, 0.6 * (len(cut) > 1)])[0]
        wide = opening != "door" or rng.random() < 0.03
        width = rng.uniform(0.9, 3.2 if opening == "passage" else 2.2) if wide else rng.uniform(0.7, 1.0)
        free = [(wall, span) for wall in taken for span in free_spans((0.0, wall.length), taken[wall])]
        if fitting := [(wall, span) for wall, span in free if span[1] - span[0] > width + 0.08]:
            add_within(*rng.choices(fitting, [b - a for _, (a, b) in fitting])[0], opening, width)
    return tuple(cut)
