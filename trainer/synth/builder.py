"""A room being furnished by rules: what stands in it, and the space that must stay free."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import product
from math import dist
from random import Random

import numpy as np
import shapely

from engine.geometry.footprints import boxes_meet, dot, grown, is_inside, lenient_floor, yaw_facing, zone_of
from engine.geometry.spans import Span, clamp, free_spans, overlap, spans_within
from engine.room import DOOR_CLEARANCE, STEP_IN, TOUCH, Point2, Point3, Room, Wall
from engine.rules.faults import WINDOW_DEPTH
from engine.rules.walking import standing_floor
from engine.scene import Piece, Scene, free_name
from engine.tables.room_types import room_type_for

APART = 0.2  # between pieces that do not belong together
ELBOW = 0.25  # and along a wall
SLIT = 0.35
JITTER = 0.25  # how far a piece strays from the place that is asked for
WAY = 0.9  # the width that is kept free in the middle of an open side
LOW = 1.0  # nothing taller stands before a radiator
HEADROOM = 1.3  # a way to walk must be free up to here; wall units may hang above it


def way_round(piece: Piece, *, front: float, sides: float = 0, back: float = 0) -> Piece:
    """The floor that a person needs about a piece, as a box."""
    box = grown(piece, front, sides, back)
    return replace(box, position=(*box.position[:2], 0.0), size=(*box.size[:2], HEADROOM))


def _meet(these: Iterable[Piece], those: Iterable[Piece]) -> bool:
    return any(boxes_meet(a, b) for a, b in product(these, those))


def at_wall(wall: Wall, along: float, label: str, kind: str, size: Point3, bottom: float = 0) -> Piece:
    """A piece with its back to a wall, and its middle `along` metres from the wall's start."""
    position = (*wall.point(along, size[1] / 2), bottom)
    return Piece(label, label, f"synthetic/{kind}", position, size, yaw_facing(wall.inward), kind=kind)


def beside(anchor: Piece, offset: Point3, label: str, kind: str, size: Point3, turn: float = 0) -> Piece:
    """A piece at `offset` in the anchor's own frame (its front is -Y); z counts from the floor."""
    position = (*anchor.to_room(offset[0], offset[1]), offset[2])
    return Piece(label, label, f"synthetic/{kind}", position, size, (anchor.yaw + turn) % 360, kind=kind)


class RoomBuilder:
    """Pieces stand only at `walls`, those that are square to the grid."""

    def __init__(self, room: Room, rng: Random) -> None:
        self.room, self.rng = room, rng
        self.area: float = room.polygon.area
        self.walls = [wall for wall in room.walls if min(map(abs, wall.direction)) < 1e-9]
        self.pieces: list[Piece] = []
        self._solid: list[Piece] = []
        is_tight = bool(room_type_for(room.type).doors_open_out_under)
        least, spare = (0.0, 0.02) if is_tight else (DOOR_CLEARANCE, 0.05)
        self._free = [
            grown(zone_of(way, max(way.clearance, least) + spare), sides=spare) for way in room.doorways
        ]
        # Furniture may stand along an open side, but nothing backs onto it.
        self._steps_in = [grown(zone_of(p, STEP_IN), sides=min(0, WAY - p.width) / 2) for p in room.passages]
        self._free += [*(zone_of(passage, 0.03) for passage in room.passages), *self._steps_in]
        self._standing_floor = lenient_floor(tuple(standing_floor(room).exterior.coords))
        self._ways_in = tuple(self._free)
        self._daylight = [grown(zone_of(window, WINDOW_DEPTH), sides=0.05) for window in room.windows]

    def copy(self) -> "RoomBuilder":
        """The same room so far, to be furnished further without changing this one."""
        other = copy(self)
        other.pieces, other._solid = [*self.pieces], [*self._solid]
        other._free, other._daylight = [*self._free], [*self._daylight]
        return other

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def add(self, *group: Piece, free: Sequence[Piece] = (), apart: float = 0) -> bool:
        """Add all or none. A group's own pieces may nest; `free` is floor that it needs kept clear."""
        boxes, opaque = list(map(grown, group)), (grown(piece) for piece in group if not piece.rule.at_window)
        needed = [*(grown(piece, apart, apart, apart) for piece in group), *free]
        # One brushes past a curtain or a picture, so they need keep clear only of the ways in.
        ways = self._free if any(piece.rule.in_the_way for piece in group) else self._ways_in
        if _meet(needed, self._solid) or _meet(boxes, ways) or _meet(opaque, self._daylight):
            return False
        if not all(is_inside(self.room, box) for box in boxes):
            return False
        if not all(self._standing_floor.contains(way.polygon) for way in free):
            return False
        self.pieces += group
        self._solid += boxes
        self._free += free
        return True

    def keep_free(self, way: Piece) -> None:
        self._free.append(way)

    def free_open_sides(self) -> None:
        """Stop keeping the middle of each passage free, for rules that leave a way in by themselves."""
        self._free = [way for way in self._free if way not in self._steps_in]

    def keep_low(self, floor: Piece) -> None:
        """Nothing taller than `LOW` may stand there, curtains aside."""
        position, size = (*floor.position[:2], LOW), (*floor.size[:2], HEADROOM - LOW)
        self._daylight.append(replace(floor, position=position, size=size))

    def attach(self, *group: Piece) -> None:
        """Add pieces that sit on, or in, one that is already there."""
        if not _meet(group, self._daylight):
            self.pieces += group
            self._solid += map(grown, group)

    def spans(self, wall: Wall, depth: float, bottom: float, top: float) -> list[Span]:
        """The stretches of a wall where something of this depth and height meets nothing."""
        boxes = self._solid + self._free + self._daylight
        level = (box.corners for box in boxes if overlap((box.bottom, box.top), (bottom, top)) > TOUCH)
        taken = spans_within(level, wall, TOUCH, depth - TOUCH)
        return [(low, high) for low, high in free_spans((0.0, wall.length), taken) if high - low > APART]

    def stretches(self, depth: float, bottom: float, top: float, *, least: float) -> list[tuple[Wall, Span]]:
        """The `spans` of all walls that are at least so long, shuffled: longer ones tend to be first."""
        walls = (wall for wall in self.walls if wall.length >= least)
        found = [(w, (a, b)) for w in walls for a, b in self.spans(w, depth, bottom, top) if b - a >= least]
        return sorted(found, key=lambda each: self.rng.expovariate(each[1][1] - each[1][0]))

    def place_on_a_wall(
        self,
        label: str,
        kind: str,
        size: Point3,
        near: Point2 | None = None,
        *,
        front: float = 0.6,
        bottom: float = 0,
        company: Callable[[Piece], list[Piece]] = lambda piece: [],
    ) -> Piece | None:
        """At any free place, or the one closest to `near`, a point given in shares of the room's box."""
        width, depth, height = size
        rng, (_, _, across, deep) = self.rng, self.room.polygon.bounds
        wish = near and (near[0] * across + rng.gauss(0, JITTER), near[1] * deep + rng.gauss(0, JITTER))
        places = []
        for wall, (start, end) in self.stretches(depth, bottom, bottom + height, least=width):
            # Pictures keep out of corners; what stands goes right into one rather than leave a slit.
            first = max(start + ELBOW * (start > 0), SLIT * bool(bottom)) + width / 2
            last = min(end - ELBOW * (end < wall.length), wall.length - SLIT * bool(bottom)) - width / 2
            if first <= last:
                usual = (first + last) / 2 if bottom else rng.choice([first, last, (first + last) / 2])
                along = clamp(wall.locate(wish)[0], first, last) if wish else usual
                nearest_end = min((first, last), key=lambda place: abs(place - along))
                along = nearest_end if abs(nearest_end - along) < SLIT and not bottom else along
                places += [(wall, place) for place in dict.fromkeys((along, first, last))]
        if wish:
            places.sort(key=lambda place: dist(place[0].point(place[1]), wish))
        for wall, along in places:
            piece = at_wall(wall, along, label, kind, size, bottom)
            free = [way_round(piece, front=front)] if front else []
            if self.add(piece, *company(piece), free=free, apart=APART):
                return piece
        return None

    def free_spots(self, box: Piece) -> list[Point2]:
        """The shifts, on a coarse grid, that put `box` on floor that nothing else has or needs."""
        (*_, width, depth), (left, front, right, back) = self.room.polygon.bounds, box.polygon.bounds
        shifts = np.meshgrid(np.arange(-left, width - right, 0.2), np.arange(-front, depth - back, 0.2))
        x, y = (axis.reshape(-1, 1) for axis in shifts)
        x0, y0, x1, y1 = shapely.bounds([p.polygon for p in self._solid + self._free if p.bottom < box.top]).T
        clear = ~((x + left < x1) & (x0 < x + right) & (y + front < y1) & (y0 < y + back)).any(1)
        x, y, floor = x[clear, 0], y[clear, 0], lenient_floor(self.room.outline)
        inside = shapely.contains(floor, shapely.box(x + left, y + front, x + right, y + back))
        return list(zip(x[inside].tolist(), y[inside].tolist(), strict=True))

    def facing_wall(self, piece: Piece) -> tuple[Wall, float, float] | None:
        """The wall ahead of a piece: (wall, distance along it, distance from the piece's centre)."""
        opposite = (wall for wall in self.walls if dot(wall.inward, piece.front) < -0.9)
        hits = [(wall, *wall.locate(piece.position[:2])) for wall in opposite]
        ahead = [hit for hit in hits if 0 <= hit[1] <= hit[0].length and hit[2] > 0]
        return min(ahead, key=lambda hit: hit[2], default=None)

    def scene(self) -> Scene:
        named: dict[str, Piece] = {}
        for piece in self.pieces:
            name = free_name(piece.label, named)
            named[name] = replace(piece, name=name)
        return Scene(self.room, tuple(named.values()))
