"""A room being furnished by rules: what stands in it, and the space that must stay free."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import atan2, degrees, dist
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from engine.room import DOOR_CLEARANCE, Opening, Point2, Point3, Room, Wall
from engine.scene import Piece, Scene
from trainer.synth.shells import is_main

TOUCH = 0.005
APART = 0.2  # between pieces that do not belong together
SLIT = 0.35
JITTER = 0.25  # how far a piece strays from its usual place
HEADROOM = 1.3  # a way to walk must be free up to here; wall units may hang above it


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: Sequence[Point2], bottom: float, top: float) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys), bottom, top)

    @classmethod
    def of(cls, piece: Piece, *, front: float = 0, sides: float = 0, back: float = 0) -> "Box":
        x, y = piece.size[0] / 2 + sides, piece.size[1] / 2
        corners = [piece.to_room(a, b) for a in (-x, x) for b in (-y - front, y + back)]
        return cls.around(corners, piece.bottom, piece.top)

    @classmethod
    def along(cls, wall: Wall, start: float, end: float, depth: float, bottom: float, top: float) -> "Box":
        return cls.around([wall.point(a, out) for a in (start, end) for out in (0, depth)], bottom, top)

    def meets(self, other: "Box") -> bool:
        return (
            self.x0 + TOUCH < other.x1
            and other.x0 + TOUCH < self.x1
            and self.y0 + TOUCH < other.y1
            and other.y0 + TOUCH < self.y1
            and self.bottom + TOUCH < other.top
            and other.bottom + TOUCH < self.top
        )


def way_round(piece: Piece, *, front: float, sides: float = 0, back: float = 0) -> Box:
    """The floor that a person needs about a piece."""
    return Box.of(piece, front=front, sides=sides, back=back)._replace(bottom=0.0, top=HEADROOM)


def at_wall(wall: Wall, along: float, label: str, kind: str, size: Point3, bottom: float = 0) -> Piece:
    yaw = degrees(atan2(wall.direction[1], wall.direction[0])) + 180
    position = (*wall.point(along, size[1] / 2), bottom)
    return Piece(label, label, f"synthetic/{kind}", position, size, round(yaw, 6) % 360, kind=kind)


def beside(anchor: Piece, offset: Point3, label: str, kind: str, size: Point3, turn: float = 0) -> Piece:
    """A piece at `offset` in the anchor's own frame (its front is -Y); z counts from the floor."""
    position = (*anchor.to_room(offset[0], offset[1]), offset[2])
    return Piece(label, label, f"synthetic/{kind}", position, size, (anchor.yaw + turn) % 360, kind=kind)


class RoomBuilder:
    def __init__(self, room: Room, rng: Random) -> None:
        self.room, self.rng = room, rng
        self.area: float = room.polygon.area
        self.walls = [wall for wall in room.walls if min(map(abs, wall.direction)) < 1e-9]
        self.main_wall = max(filter(is_main, self.walls), key=lambda wall: wall.length)
        self.pieces: list[Piece] = []
        self._solid: list[Box] = []
        self._free = [self._before(door, DOOR_CLEARANCE + 0.05, 0.05) for door in room.doors]
        self._daylight = [self._before(window, 0.6, 0.05) for window in room.windows]
        self._floor = room.polygon.buffer(TOUCH, join_style="mitre")
        shapely.prepare(self._floor)

    @staticmethod
    def _before(opening: Opening, depth: float, margin: float) -> Box:
        sill = Wall(opening.start, opening.end)
        return Box.along(sill, -margin, sill.length + margin, depth, opening.bottom, opening.top)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def inside(self, box: Box) -> bool:
        return box.top <= self.room.height + TOUCH and self._floor.contains(shapely.box(*box[:4]))

    def add(self, *group: Piece, free: Sequence[Box] = (), apart: float = 0) -> bool:
        """Add all or none. A group's own pieces may nest; `free` is floor that it needs kept clear."""
        boxes = [Box.of(piece) for piece in group]
        for piece, box in zip(group, boxes, strict=True):
            daylight = [] if piece.label == "curtain" else self._daylight
            if any(map(box.meets, self._free + daylight)):
                return False
            if any(map(Box.of(piece, front=apart, sides=apart, back=apart).meets, self._solid)):
                return False
        if any(way.meets(solid) for way in free for solid in self._solid):
            return False
        if not all(map(self.inside, [*boxes, *free])):
            return False
        self.pieces += group
        self._solid += boxes
        self._free += free
        return True

    def keep_free(self, way: Box) -> None:
        self._free.append(way)

    def attach(self, *group: Piece) -> None:
        """Add pieces that sit on, or in, one that is already there."""
        if not any(Box.of(piece).meets(window) for piece in group for window in self._daylight):
            self.pieces += group
            self._solid += map(Box.of, group)

    def spans(self, wall: Wall, depth: float, bottom: float, top: float) -> Iterator[tuple[float, float]]:
        """The stretches of a wall where something of this depth and height meets nothing."""
        strip = Box.along(wall, 0, wall.length, depth, bottom, top)
        blocked = [
            sorted(wall.locate(corner)[0] for corner in ((box.x0, box.y0), (box.x1, box.y1)))
            for box in self._solid + self._free + self._daylight
            if strip.meets(box)
        ]
        reached = 0.0
        for start, end in [*sorted(blocked), [wall.length, wall.length]]:
            if start - reached > 0.2:
                yield reached, start
            reached = max(reached, end)

    def place_on_a_wall(
        self,
        label: str,
        kind: str,
        size: Point3,
        near: Point2,
        *,
        front: float = 0.6,
        bottom: float = 0,
        company: Callable[[Piece], list[Piece]] = lambda piece: [],
    ) -> Piece | None:
        """At the free place that is closest to `near`, a point given in shares of the room's box."""
        width, depth, height = size
        _, _, across, deep = self.room.polygon.bounds
        wish = near[0] * across + self.rng.gauss(0, JITTER), near[1] * deep + self.rng.gauss(0, JITTER)
        places = []
        for wall in self.walls:
            for start, end in self.spans(wall, depth, bottom, bottom + height):
                # Pictures keep out of corners; what stands goes right into one rather than leave a slit.
                first = max(start + APART * (start > 0), SLIT * bool(bottom)) + width / 2
                last = min(end - APART * (end < wall.length), wall.length - SLIT * bool(bottom)) - width / 2
                if first <= last:
                    along = min(max(wall.locate(wish)[0], first), last)
                    nearest_end = min((first, last), key=lambda place: abs(place - along))
                    along = nearest_end if abs(nearest_end - along) < SLIT and not bottom else along
                    places += [(wall, place) for place in {along, first, last}]
        for wall, along in sorted(places, key=lambda place: dist(place[0].point(place[1]), wish)):
            piece = at_wall(wall, along, label, kind, size, bottom)
            free = [way_round(piece, front=front)] if front else []
            if self.add(piece, *company(piece), free=free, apart=APART):
                return piece
        return None

    def free_spots(self, box: Box) -> list[Point2]:
        """The shifts, on a coarse grid, that put `box` on floor that nothing else has or needs."""
        _, _, width, depth = self.room.polygon.bounds
        shifts = np.meshgrid(np.arange(-box.x0, width - box.x1, 0.2), np.arange(-box.y0, depth - box.y1, 0.2))
        x, y = (axis.reshape(-1, 1) for axis in shifts)
        x0, y0, x1, y1, bottom, _ = np.array(self._solid + self._free).T
        meets = (x + box.x0 < x1) & (x0 < x + box.x1) & (y + box.y0 < y1) & (y0 < y + box.y1)
        clear = ~(meets & (bottom < box.top)).any(1)
        x, y = x[clear, 0], y[clear, 0]
        inside = shapely.contains(self._floor, shapely.box(x + box.x0, y + box.y0, x + box.x1, y + box.y1))
        return list(zip(x[inside].tolist(), y[inside].tolist(), strict=True))

    def facing_wall(self, piece: Piece) -> tuple[Wall, float, float] | None:
        """The wall ahead of a piece: (wall, distance along it, distance from the piece's centre)."""
        hits = [
            (wall, *wall.locate(piece.position[:2]))
            for wall in self.walls
            if wall.inward[0] * piece.front[0] + wall.inward[1] * piece.front[1] < -0.9
        ]
        ahead = [hit for hit in hits if 0 <= hit[1] <= hit[0].length and hit[2] > 0]
        return min(ahead, key=lambda hit: hit[2], default=None)

    def scene(self) -> Scene:
        counts: Counter[str] = Counter()
        named = []
        for piece in self.pieces:
            counts[piece.label] += 1
            named.append(replace(piece, name=f"{piece.label}_{counts[piece.label]}"))
        return Scene(self.room, tuple(named))
