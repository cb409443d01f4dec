"""Finding room for things on a surface. Metres, in the host's frame."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import hypot

from engine.catalogue.blueprint import Block
from engine.geometry.spans import clamp
from engine.props.groups import Thing
from engine.props.surfaces import LEVEL, LevelSurface, meet
from engine.room import Point2

CLEARANCE = 0.004  # from the piece's own parts, from other pieces and from other groups
_NEAREST_FIRST = sorted(product(range(-4, 5), range(-2, 3)), key=lambda step: hypot(*step))
STEP = 0.05


class Packer:
    """A surface, with what is in the way on it."""

    def __init__(self, surface: LevelSurface, blocks: Iterable[Block]) -> None:
        self.surface = surface
        left, front, z, right, back, top = surface.space
        near = (left - CLEARANCE, front - CLEARANCE, z, right + CLEARANCE, back + CLEARANCE, top + CLEARANCE)
        self.blocks = [block for block in blocks if meet(block, near)]

    def holds(self, blocks: Sequence[Block], x: float, y: float) -> bool:
        """Whether these boxes fit with their origin at that point of the surface."""
        left, front, z, right, back, top = self.surface.space
        for a, b, low, c, d, high in blocks:
            a, b, c, d = a + x, b + y, c + x, d + y
            if (
                a < left - LEVEL
                or b < front - LEVEL
                or c > right + LEVEL
                or d > back + LEVEL
                or z + high > top
            ):
                return False
            wide = (a - CLEARANCE, b - CLEARANCE, z + low, c + CLEARANCE, d + CLEARANCE, z + high + CLEARANCE)
            if any(meet(wide, other) for other in self.blocks):
                return False
            if any(max(u * a, u * c) + max(v * b, v * d) > w for u, v, w in self.surface.sides):
                return False
        return True

    def put(self, things: Sequence[Thing], points: Iterable[Point2]) -> list[Thing]:
        """The things with their origin at the first point where they fit; none if there is no such point."""
        blocks, z = [thing.block for thing in things], self.surface.space[2]
        for x, y in points:
            if self.holds(blocks, x, y):
                placed = [t._replace(at=(t.at[0] + x, t.at[1] + y, t.at[2] + z)) for t in things]
                self.blocks += [
                    (a + x, b + y, low + z, c + x, d + y, high + z) for a, b, low, c, d, high in blocks
                ]
                return placed
        return []

    def around(self, things: Sequence[Thing], point: Point2) -> Iterator[Point2]:
        """Origins that keep the things within the surface's bounds, from the nearest to `point` outwards."""
        xs, ys = origins(things, self.surface.space)
        x, y = clamp(point[0], *xs), clamp(point[1], *ys)
        steps = _NEAREST_FIRST if xs[0] <= xs[1] and ys[0] <= ys[1] else ()
        tried = set()
        for across, back in steps:
            if (at := (clamp(x + across * STEP, *xs), clamp(y + back * STEP, *ys))) not in tried:
                tried.add(at)
                yield at


def origins(things: Sequence[Thing], space: Block) -> tuple[Point2, Point2]:
    """The spans, across and back, of the origins that keep the things within that space."""
    lefts, fronts, _, rights, backs, _ = zip(*(thing.block for thing in things), strict=True)
    return (space[0] - min(lefts), space[3] - max(rights)), (space[1] - min(fronts), space[4] - max(backs))


def anchored(things: Sequence[Thing], space: Block, across: float, back: float) -> Point2:
    """The origin that puts the things there; -1 and 1 are as near an edge of the space as they can be."""
    (left, right), (front, rear) = origins(things, space)
    return (left + right + across * (right - left)) / 2, (front + rear + back * (rear - front)) / 2
