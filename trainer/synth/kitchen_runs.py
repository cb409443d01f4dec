"""Where a kitchen's appliances and tall units stand, and the worktops that follow from them.

Only the appliances and tall units are drawn by chance. The generator has to infer the worktops from their
boxes, and draws ragged halves wherever it has a choice.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations
from math import dist
from random import Random
from typing import NamedTuple

import shapely

from engine.geometry.footprints import aisle_of, boxes_meet, dot
from engine.geometry.spans import Span, clamp, free_spans, widened
from engine.room import TOUCH, Point3, Wall
from engine.scene import Piece
from trainer.synth.builder import RoomBuilder, at_wall, way_round

DEPTH, WORKTOP, TOP = 0.6, 0.9, 2.15
AISLE = 0.9
BETWEEN = 0.45  # the least worktop between the sink and the stove
PAST = 1.4  # how far a worktop goes past its last appliance, if nothing ends it within `LEFT_OVER` more
LEFT_OVER = 0.7
LONGEST_WALK = 3.5  # between two appliances
WIDEST_GALLEY = 3.2  # from wall to wall
HOOD_BOTTOM = 1.55
TALL_WIDTH = 0.6
TALL_UNIT = ("cabinet", "kitchen_tall", (TALL_WIDTH, DEPTH, TOP))
REFRIGERATORS = ((0.6, 0.65, 1.85), (0.6, 0.65, 1.85), (0.74, 0.7, 1.85), (0.82, 0.7, 1.82))
TRIES = 30


@dataclass(frozen=True)
class Run:
    """A stretch of wall, in metres from its start."""

    wall: Wall
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def piece(self, label: str, kind: str, depth: float, bottom: float, top: float) -> Piece:
        """A piece as long as the stretch."""
        size = (self.length, depth, top - bottom)
        return at_wall(self.wall, (self.start + self.end) / 2, label, kind, size, bottom)


class Unit(NamedTuple):
    """A piece on trial, `along` a wall. It is much quicker to make than a `Piece`."""

    along: float
    label: str
    kind: str
    size: Point3
    bottom: float = 0.0


@dataclass
class KitchenSide:
    """A free stretch of wall while appliances are tried on it."""

    free: Run
    lofty: list[Span]  # where the wall is free above the worktop too
    landing: float  # the least worktop beside an appliance, a blind corner not counted
    # At its start and its end: how far along its wall the corner is where it meets another side, if it does.
    corners: list[float | None] = field(default_factory=lambda: [None, None])
    units: list[Unit] = field(default_factory=list)

    @property
    def usable(self) -> Span:
        """Clear of blind corners."""
        before, after = self.corners
        return (
            self.free.start if before is None else before + DEPTH + self.landing,
            self.free.end if after is None else after - DEPTH - self.landing,
        )

    def taken(self, *labels: str) -> list[Span]:
        """By its units of those classes."""
        return [widened((u.along, u.along), u.size[0] / 2) for u in self.units if u.label in labels]


@dataclass(frozen=True)
class KitchenLayout:
    """The appliances, the hood, tall units and base units, with the worktops that they make up."""

    runs: list[Run]
    pieces: list[Piece]
    aisles: list[Piece]

    def add_to(self, builder: RoomBuilder) -> bool:
        """False, with nothing added, if it does not fit."""
        if not builder.add(*self.pieces, free=self.aisles):
            return False
        for aisle in self.aisles:  # more for what is placed later, which the networks may put a voxel off
            builder.keep_free(way_round(aisle, front=0.1, sides=0.15))
        return True


def layouts(builder: RoomBuilder, *, snug: bool) -> Iterator[KitchenLayout]:
    """Random ones that are likely to fit. `snug` ones have the narrowest of everything, and no tall units."""
    rng = builder.rng
    stretches = [Run(wall, *span) for wall, span in builder.stretches(DEPTH, 0, WORKTOP, least=DEPTH)]
    long = [run for run in stretches if run.length >= 1.2]
    if not long or sum(run.length for run in stretches) < (2.4 if snug else 3.4):
        return
    lofty = {run: builder.spans(run.wall, DEPTH + 0.1, WORKTOP, TOP) for run in stretches}
    windows = {run: _window_middles(builder, run) for run in long}
    lit, weights = [run for run in long if windows[run]], [run.length for run in long]
    cornered = [run for run in stretches if any(_at_inner_corner(builder, run, end) for end in (0, 1))]
    at_window, talls = bool(lit) and builder.chance(0.5), 0 if snug else rng.choices([0, 1, 2], [3, 4, 3])[0]
    for attempt in range(TRIES):
        under_window = at_window and attempt < TRIES / 2
        wet = rng.choice(lit) if under_window else rng.choices(long, weights)[0]
        hot = rng.choices(long, weights)[0]
        cold = rng.choice([wet, hot, *rng.choices(cornered or long, k=2)])
        sides = {run: KitchenSide(run, lofty[run], 0.3 if snug else 0.4) for run in (wet, hot, cold)}
        _join(list(sides.values()))
        if wet != hot and sides[wet].corners == [None, None] and _across(wet, hot) > WIDEST_GALLEY:
            continue
        bank = [("refrigerator", "refrigerator", REFRIGERATORS[0] if snug else rng.choice(REFRIGERATORS))]
        if (
            talls and attempt < 0.8 * TRIES
        ):  # mostly outermost, so that the refrigerator opens clear of a wall
            bank.insert(builder.chance(0.2), TALL_UNIT)
        if (
            _put_bank(builder, sides[cold], bank, (wet, hot).count(cold))
            and _put_sink(sides[wet], rng, windows[wet] if under_window else [], snug=snug)
            and _put_stove(sides[hot], rng, builder.room.height, snug=snug)
            and _longest_walk(sides.values()) <= LONGEST_WALK
        ):
            if talls > 1:
                _end_with_tall_unit(sides[rng.choice([wet, hot])])
            if layout := _with_base_units(list(sides.values())):
                yield layout


def _longest_walk(sides: Iterable[KitchenSide]) -> float:
    spots = [s.free.wall.point(u.along, DEPTH) for s in sides for u in s.units if u.label != "cabinet"]
    return max(dist(a, b) for a, b in combinations(spots, 2))


def _at_inner_corner(builder: RoomBuilder, run: Run, end: int) -> bool:
    """Whether a wall stands across its start (0) or its end (1)."""
    beyond = run.wall.point(run.end + 0.1 if end else run.start - 0.1, DEPTH / 2)
    return not shapely.contains_xy(builder.room.polygon, *beyond)


def _window_middles(builder: RoomBuilder, run: Run) -> list[float]:
    middles = (run.wall.locate(window.sill.point(window.width / 2)) for window in builder.room.windows)
    return [along for along, out in middles if abs(out) < 0.05 and run.start < along < run.end]


def _across(a: Run, b: Run) -> float:
    return a.wall.locate(b.wall.point((b.start + b.end) / 2))[1]


def _join(sides: Sequence[KitchenSide]) -> None:
    """Note the inner corners where two sides meet, if need be round a duct or a column."""
    for before, after in permutations(sides, 2):
        a, b = before.free, after.free
        if dot(a.wall.inward, b.wall.direction) > 0.999:
            on_a, on_b = a.wall.locate(b.wall.start)[0], b.wall.locate(a.wall.end)[0]
            if all(-TOUCH <= gap <= DEPTH + TOUCH for gap in (on_a - a.end, b.start - on_b)):
                before.corners[1], after.corners[0] = on_a, on_b


def _within(span: Span, spans: Sequence[Span]) -> bool:
    return any(low - TOUCH <= span[0] and span[1] <= high + TOUCH for low, high in spans)


def _put_bank(
    builder: RoomBuilder, side: KitchenSide, bank: Sequence[tuple[str, str, Point3]], appliances: int
) -> bool:
    """Tall pieces, outermost first, at an open end of a side that will have so many other appliances."""
    ends = [end for end in (0, 1) if side.corners[end] is None]
    stops_short = len(ends) == 1
    if not (appliances or stops_short):  # with no worktop beside them, they belong in a corner
        ends = [end for end in ends if _at_inner_corner(builder, side.free, end)]
    if not ends:
        return False
    rng = builder.rng
    end, (low, high) = rng.choice(ends), side.usable
    width = sum(size[0] for *_, size in bank)
    spare = high - low - width - 1.2 * appliances
    if width > high - low:
        return False
    stops_short = stops_short and spare > rng.uniform(0.9, 1.8)
    inset = rng.uniform(max(0.9, spare - 1.0), spare) if stops_short else 0.0
    edge, inwards = (high - inset, -1) if end else (low + inset, 1)
    if not _within((min(edge, edge + inwards * width), max(edge, edge + inwards * width)), side.lofty):
        return False
    for label, kind, size in bank:
        side.units.append(Unit(edge + inwards * size[0] / 2, label, kind, size))
        edge += inwards * size[0]
    return True


def _between_tall_units(side: KitchenSide) -> Span:
    """The usable part that lies on the worktop's side of them."""
    (low, high), tall = side.usable, side.taken("refrigerator", "cabinet")
    if not tall:
        return low, high
    first, last = min(tall)[0], max(tall)[1]
    worktop_first = side.corners[0] is not None or (side.corners[1] is None and first - low > high - last)
    return (low, first) if worktop_first else (last, high)


def _with_landings(side: KitchenSide) -> Span:
    low, high = _between_tall_units(side)
    return low + side.landing * (side.corners[0] is None), high - side.landing * (side.corners[1] is None)


def _somewhere(span: Span, width: float, rng: Random) -> float:
    """A middle for something so wide, often at one end, which leaves the most for the rest."""
    first, last = widened(span, -width / 2)
    return clamp(rng.uniform(first - 0.2, last + 0.2), first, last)


def _put_sink(side: KitchenSide, rng: Random, windows: Sequence[float], *, snug: bool) -> bool:
    """Under one of the `windows`, if any are given. In a snug kitchen it may end the run."""
    width, span = 0.6 if snug else rng.choice([0.6, 0.8, 0.8, 1.0]), _with_landings(side)
    if snug and rng.random() < 0.6:
        low, high = _between_tall_units(side)
        span = rng.choice([(low, min(low + width, high)), (max(high - width, low), high)])
    if span[1] - span[0] < width - TOUCH:
        return False
    along = _somewhere(span, width, rng)
    if windows:
        window = rng.choice(windows)
        along = clamp(window, *widened(span, -width / 2))
        if abs(along - window) > 0.45:
            return False
    side.units.append(Unit(along, "sink", "sink", (width, DEPTH, WORKTOP)))
    return True


def _put_stove(side: KitchenSide, rng: Random, ceiling: float, *, snug: bool) -> bool:
    """With its hood, so never at a window."""
    width, (low, high) = 0.6 if snug else rng.choice([0.6, 0.6, 0.6, 0.75, 0.9]), _with_landings(side)
    sinks = [widened(span, side.landing if snug else BETWEEN) for span in side.taken("sink")]
    windows = [widened(span, 0.15) for span in free_spans((low, high), side.lofty)]
    spans = [span for span in free_spans((low, high), sinks + windows) if span[1] - span[0] >= width]
    if not spans:
        return False
    along = _somewhere(rng.choice(spans), width, rng)
    side.units.append(Unit(along, "stove", "stove", (width, DEPTH, WORKTOP)))
    side.units.append(
        Unit(along, "hood", "hood", (width, 0.48, min(0.65, ceiling - HOOD_BOTTOM)), HOOD_BOTTOM)
    )
    return True


def _end_with_tall_unit(side: KitchenSide) -> None:
    """Where the worktop would end at a wall or a door, if that leaves some of it beside the appliances."""
    run, others = _worktop(side), side.taken("sink", "stove", "refrigerator", "cabinet")
    for end, span in enumerate([(run.start, run.start + TALL_WIDTH), (run.end - TALL_WIDTH, run.end)]):
        at_the_end = side.corners[end] is None and span[end] == (side.free.start, side.free.end)[end]
        clear = free_spans(side.usable, [widened(other, BETWEEN) for other in others])
        if at_the_end and _within(span, side.lofty) and _within(span, clear):
            side.units.append(Unit(sum(span) / 2, *TALL_UNIT))
            return


def _worktop(side: KitchenSide) -> Run:
    """From the sink, the stove or the corner on to what ends it. A refrigerator by itself has none."""
    free, tall = side.free, side.taken("refrigerator", "cabinet")
    fixed = [at for span in side.taken("sink", "stove") for at in span]
    fixed += [edge for edge, at in zip((free.start, free.end), side.corners, strict=True) if at is not None]
    if not fixed:
        return replace(free, end=free.start)
    first, last = min(fixed), max(fixed)
    start = free.start if first - free.start < PAST + LEFT_OVER else first - PAST
    end = free.end if free.end - last < PAST + LEFT_OVER else last + PAST
    start = max((high for _, high in tall if high <= first + TOUCH), default=start)
    end = min((low for low, _ in tall if low >= last - TOUCH), default=end)
    return Run(free.wall, start, end)


def _with_base_units(sides: Sequence[KitchenSide]) -> KitchenLayout | None:
    """None if one would be a sliver, or a piece would stand in another's aisle."""
    runs, pieces, aisles = [], [], []
    for side in sides:
        run, (before, after) = _worktop(side), side.corners
        start = run.start if before is None else before + DEPTH  # the run before it fills the corner
        gaps = free_spans((start, run.end), side.taken("sink", "stove"))
        units = [Run(run.wall, *gap) for gap in gaps if gap[1] - gap[0] > TOUCH]
        own = [at_wall(run.wall, *unit) for unit in side.units]
        if any(unit.length < side.landing - TOUCH for unit in units):
            return None
        pieces += own + [unit.piece("cabinet", "kitchen_base", DEPTH, 0, WORKTOP) for unit in units]
        fronts = [piece for piece in own if piece.label in ("refrigerator", "cabinet")]
        if run.length:
            runs.append(run)
            open_run = Run(run.wall, start, run.end if after is None else after - DEPTH)
            fronts.append(open_run.piece("cabinet", "", DEPTH, 0, WORKTOP))
        # Inset at the sides, which a radiator or a deeper refrigerator may graze.
        ways = (aisle_of(front, DEPTH + AISLE - front.size[1]) for front in fronts)
        aisles += [way_round(way, front=0, sides=-0.08) for way in ways]
    cramped = any(boxes_meet(aisle, piece) for aisle in aisles for piece in pieces if piece.on_floor)
    has_worktop = any(piece.kind == "kitchen_base" for piece in pieces)
    return KitchenLayout(runs, pieces, aisles) if has_worktop and not cramped else None
