"""Kitchens that are a part of a living room: niches, and small rooms that are open on one to three sides."""

from dataclasses import replace
from random import Random

from engine.room import USUAL_HEIGHTS, Opening, Point2, Room, Wall
from engine.tables.room_types import room_type_for

# Lengths and depths, and the weight of each: a niche, a corner of the living room, and a larger part of it.
SIZES = {
    ((2.1, 4.2), (1.0, 1.5)): 4,
    ((1.6, 2.6), (1.5, 2.2)): 1.5,
    ((2.4, 4.4), (1.6, 2.6)): 9,
    ((3.0, 5.6), (2.4, 3.8)): 5,
}
ENDS = ({"wall": 5, "passage": 5}, {"wall": 9, "window": 6, "door": 4, "passage": 1})  # weights
DOOR_WIDTH = 0.8


def open_kitchen(room: Room, rng: Random) -> Room:
    """With the room's type and height. Its front is open, and its back is a wall, at times with a duct."""
    length, depth = (
        round(rng.uniform(*each), 3) for each in rng.choices(list(SIZES), list(SIZES.values()))[0]
    )
    duct = min(length / 3, depth) > 0.9 and rng.random() < 0.25
    along, out = (round(rng.uniform(0.15, 0.6), 3) if duct else 0.0 for _ in "xy")
    back = [(length, depth - out), (length - along, depth - out), (length - along, depth), (0.0, depth)]
    outline = tuple(dict.fromkeys([(0.0, 0.0), (length, 0.0), *back]))
    pier = rng.uniform(0.2, 0.9) if length > 2.8 and rng.random() < 0.15 else 0.0
    openings = [Opening("passage", (0.0, 0.0), (length - pier, 0.0), 0.0, room.height)]
    for wall, weights in zip((Wall(outline[0], outline[-1]), Wall(*outline[1:3])), ENDS, strict=True):
        openings += _at_an_end(room, wall, rng.choices(list(weights), list(weights.values()))[0], rng)
    mirrored, flipped, turned = (rng.random() < 0.5 for _ in range(3))

    def moved(point: Point2) -> Point2:
        x, y = length - point[0] if mirrored else point[0], depth - point[1] if flipped else point[1]
        return (y, x) if turned else (x, y)

    cut = tuple(replace(each, start=moved(each.start), end=moved(each.end)) for each in openings)
    return Room(room.type, tuple(map(moved, outline)), room.height, cut)


def _at_an_end(room: Room, wall: Wall, kind: str, rng: Random) -> list[Opening]:
    """An opening of that kind, if there is space for it. The wall starts at the open front."""
    if kind == "passage" and wall.length > 1.3:
        stub = rng.uniform(0.6, 0.8) if rng.random() < 0.25 else 0.0  # a wall that hides the run's end
        return [Opening("passage", wall.start, wall.point(wall.length - stub), 0.0, room.height)]
    if kind == "door" and wall.length > DOOR_WIDTH + 0.8:
        start = rng.uniform(0.05, wall.length - DOOR_WIDTH - 0.72)
        return [Opening("door", wall.point(start), wall.point(start + DOOR_WIDTH), *USUAL_HEIGHTS["door"])]
    if kind == "window" and (rules := room_type_for(room.type).synthetic):
        width = min(rng.uniform(0.8, 1.5), wall.length)
        start, top = rng.uniform(0, wall.length - width), min(2.2, room.height - 0.2)
        return [
            Opening("window", wall.point(start), wall.point(start + width), rng.uniform(*rules.sills), top)
        ]
    return []
