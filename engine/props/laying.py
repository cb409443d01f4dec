"""Lay groups of things on one piece. Nothing here depends on where in the room the piece stands."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice, product
from math import cos, hypot, radians, sin
from random import Random
from typing import NamedTuple

from engine.catalogue.blueprint import Block, divide, fit
from engine.props.groups import Thing, drawn_group, pick, turned
from engine.props.packing import Packer, anchored, origins
from engine.props.recipes import Arrangement, Spot, recipes
from engine.props.sorts import SORTS
from engine.props.surfaces import TALLEST, LevelSurface, blocks_of, drawers_of, shelves_of, tops_of
from engine.room import Point3
from engine.scene import Piece

LOWEST = 0.03  # metres above the floor; what stands lower would count as furniture in the way
FROM_EDGE = 0.03  # of a piece, for a group at one end of its top
MOST_REMOTE = 0.35  # from its spot to the surface that a group takes
MOST_RANKS = 3  # of slots, one behind another
SLOT_GAP = 0.012
GOLDEN = 0.618034  # its multiples spread evenly, so neighbouring slots are filled at unlike clutters


class HostFacts(NamedTuple):
    """All that the things on a piece depend on, besides the clutter."""

    shape: Piece  # as `shape_of` gives it
    names: frozenset[str]  # that arrangements know it by
    room_type: str
    seed: str
    headroom: float  # from its base to the ceiling, as far as that matters
    blocks: tuple[Block, ...]  # other pieces
    chairs: tuple[Point3, ...]  # x, y and degrees
    spots: tuple[Spot, ...]  # its share of those that are once in a room
    most: int  # things


class Laid(NamedTuple):
    """A thing on its host."""

    name: str  # such as "book_3"; the same at every clutter
    thing: Thing
    under: str | None  # the name of the one that it stands on
    inside: str | None  # as `Prop.inside`


Job = Callable[[Random], tuple[list[Thing], str | None]]  # lays one group, and says what it is inside


@cache
def arrangement_for(use: str, names: frozenset[str], room_type: str) -> Arrangement | None:
    """The first that fits a surface of that use, on a piece of those names."""
    fitting = (
        arrangement
        for arrangement in recipes().arrangements
        if use in arrangement.on
        and (not arrangement.hosts or names.intersection(arrangement.hosts))
        and (not arrangement.rooms or room_type in arrangement.rooms)
    )
    return next(fitting, None)


@lru_cache(maxsize=1024)
def lay(facts: HostFacts, clutter: float) -> tuple[Laid, ...]:
    """Groups are laid in the order in which they appear, each with room to grow: more clutter only adds."""
    laid, counts = [], Counter[str]()
    for start, key, job in sorted(_Host(facts).jobs(clutter), key=lambda job: job[:2]):
        if start > clutter or counts.total() >= facts.most:
            break
        things, inside = job(Random(f"{facts.seed} {key}"))
        names: list[str] = []
        for thing in things[: facts.most - counts.total()]:
            counts[label := SORTS[thing.sort].label or thing.sort] += 1
            names.append(f"{label}_{counts[label]}")
            if thing.late * (1 - start) <= clutter - start:
                laid.append(Laid(names[-1], thing, None if thing.on is None else names[thing.on], inside))
    return tuple(laid)


class _Host:
    """One piece while it is being laid."""

    def __init__(self, facts: HostFacts) -> None:
        self.facts = facts
        self.packers: dict[LevelSurface, Packer] = {}
        self.taken: list[Block] = []
        self.mirror = pick(Random(facts.seed), (-1, 1))

    def jobs(self, clutter: float) -> Iterator[tuple[float, str, Job]]:
        """Each with the clutter that it appears at, and a key for its chances."""
        facts = self.facts
        arranged = partial(arrangement_for, names=facts.names, room_type=facts.room_type)
        for use in ("top", "seat"):
            if not (own := arranged(use)):
                continue
            spots = [(name, across * self.mirror, back, start) for name, across, back, start in own.spots]
            for index, (name, across, back, start) in enumerate((*spots, *facts.spots * (use == "top"))):
                yield start, f"{use} {index} {name}", partial(self.at_spot, use, name, across, back)
            if own.seated and facts.chairs:
                yield own.seated_from, "chairs", partial(self.before_chairs, own.seated)
        # Finding shelves takes milliseconds, which most pieces can be spared.
        fills = (own for use in recipes().shelf_uses if (own := arranged(use)) and own.clutter[0] <= clutter)
        surfaces = shelves_of(facts.shape, facts.room_type) if any(fills) else ()
        if (own := arranged("drawer")) and own.clutter[0] <= clutter:
            surfaces += drawers_of(facts.shape, facts.room_type)
        for use in dict.fromkeys(surface.use for surface in surfaces):
            if (own := arranged(use)) and own.clutter[0] <= clutter:
                yield from self.slots(own, use, [surface for surface in surfaces if surface.use == use])

    def slots(
        self, arrangement: Arrangement, use: str, surfaces: Sequence[LevelSurface]
    ) -> Iterator[tuple[float, str, Job]]:
        chance, (low, high) = Random(f"{self.facts.seed} {use}"), arrangement.clutter
        deck, share, index = sorted(arrangement.fill, key=lambda _: chance.random()), chance.random(), 0
        for surface in surfaces:
            left, front, z, right, back, top = surface.space
            columns = divide((left, right), fit(right - left, arrangement.slot[0]), SLOT_GAP)
            deep = min(MOST_RANKS, fit(back - front, arrangement.slot[1]))
            ranks = divide((front, back), deep, SLOT_GAP * (deep > 1))
            for ys, (column, xs) in product(ranks, enumerate(columns)):
                index += 1
                start = low + (high - low) * ((share + index * GOLDEN) % 1)
                groups = deck[index % len(deck) :] + deck[: index % len(deck)]
                side = (
                    1 if column and xs is columns[-1] else -1 if len(columns) > 1 else pick(chance, (-1, 1))
                )
                slot = (xs[0], ys[0], z, xs[1], ys[1], top)
                yield start, f"{use} {index}", partial(self.in_slot, surface, slot, groups, side)

    def packer(self, surface: LevelSurface) -> Packer:
        if surface not in self.packers:
            facts, space = self.facts, surface.space
            low = facts.shape.bottom + space[2] < LOWEST
            bounded = surface._replace(space=(*space[:5], space[2] if low else min(space[5], facts.headroom)))
            blocks = (*blocks_of(facts.shape, facts.room_type), *facts.blocks, *self.taken)
            self.packers[surface] = Packer(bounded, blocks)
        return self.packers[surface]

    def faces(self, use: str) -> list[Packer]:
        return [self.packer(s) for s in tops_of(self.facts.shape, self.facts.room_type) if s.use == use]

    def on_face(self, packer: Packer | None, things: list[Thing]) -> tuple[list[Thing], None]:
        """Faces may overlap, so each learns of what is laid on another."""
        blocks = [thing.block for thing in things]
        self.taken += blocks
        for other in self.packers.values():
            other.blocks += blocks * (other is not packer and other.surface.use in ("top", "seat"))
        return things, None

    def at_spot(
        self, use: str, name: str, across: float, back: float, chance: Random
    ) -> tuple[list[Thing], None]:
        width, depth, _ = self.facts.shape.size
        if not (things := drawn_group(recipes().groups[name], (width, depth, TALLEST), chance)):
            return [], None
        x, y = width / 2 - FROM_EDGE, depth / 2 - FROM_EDGE
        x, y = anchored(things, (-x, -y, 0, x, y, 0), across, back)

        def remoteness(packer: Packer) -> float:
            (left, right), (front, rear) = origins(things, packer.surface.space)
            return hypot(max(left - x, 0, x - right), max(front - y, 0, y - rear))

        for packer in sorted(self.faces(use), key=remoteness):
            if remoteness(packer) < MOST_REMOTE and (
                placed := packer.put(things, packer.around(things, (x, y)))
            ):
                return self.on_face(packer, placed)
        return [], None

    def before_chairs(self, names: Sequence[str], chance: Random) -> tuple[list[Thing], None]:
        """The same group for all: the first of those that fit before the most chairs."""
        best: list[list[Thing]] = []
        for name, top in product(names, self.faces("top")):
            things = drawn_group(recipes().groups[name], (1, 1, TALLEST), chance)
            trial = Packer(top.surface, top.blocks)
            laid = [own for chair in self.facts.chairs if (own := _before(chair, things, trial))]
            best = max(best, laid, key=len)
            if len(best) == len(self.facts.chairs):
                break
        joined: list[Thing] = []
        for own in best:
            joined += [t if t.on is None else t._replace(on=t.on + len(joined)) for t in own]
        return self.on_face(None, joined)

    def in_slot(
        self, surface: LevelSurface, slot: Block, groups: Sequence[str], side: int, chance: Random
    ) -> tuple[list[Thing], str | None]:
        """The first of the groups that fits. Books and files stand against one side."""
        packer = self.packer(surface)
        room = (slot[3] - slot[0], slot[4] - slot[1], packer.surface.space[5] - slot[2] - 0.01)
        for name in dict.fromkeys(groups):
            group = recipes().groups[name]
            if things := drawn_group(group, room, chance):
                tight = group.gap < 0.005
                if tight and side > 0:
                    things = [t._replace(at=(-t.at[0], *t.at[1:])) for t in things]
                xs, ys = origins(things, slot)
                points = [anchored(things, slot, side * tight, back) for back in (-0.6, 0.2)]
                if xs[0] <= xs[1] and ys[0] <= ys[1] and (placed := packer.put(things, points)):
                    return placed, surface.inside
        return [], None


def _before(chair: Point3, things: Sequence[Thing], packer: Packer) -> list[Thing]:
    """As near to the chair as the table's edge allows."""
    x, y, yaw = chair
    things, u, v = turned(things, yaw + 180), sin(radians(yaw)), -cos(radians(yaw))
    blocks, bare = [thing.block for thing in things], Packer(packer.surface, ())
    points = ((x + u * step * 0.02, y + v * step * 0.02) for step in range(5, 40))
    return packer.put(things, islice((point for point in points if bare.holds(blocks, *point)), 1))
