"""Where a kitchen's appliances and tall units stand. Only these are drawn by chance."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from math import dist
from random import Random

import shapely

from engine.geometry.footprints import dot, wall_of
from engine.geometry.spans import Span, clamp, free_spans, widened
from engine.room import TOUCH, Point3, Wall
from engine.rules.walking import standing_floor
from trainer.synth.builder import RoomBuilder
from trainer.synth.kitchen_worktops import (
    DEPTH,
    ROOMY,
    SLIVER,
    TINY,
    TOP,
    WORKTOP,
    Fit,
    KitchenLayout,
    KitchenSide,
    Run,
    Unit,
    with_base_units,
)

# Between the middles of their fronts: from the sink to the stove, and from either to the refrigerator.
SINK_TO_STOVE, LONGEST_WALK = (0.6, 2.4), 3.1
WIDEST_GALLEY = 3.0  # from wall to wall
WAY_PAST = 1.0  # what a peninsula leaves of its open side
OFF_THE_LINE = 0.035  # how far a peninsula stands within it
HOOD_BOTTOM = 1.55
TALL_WIDTH = 0.6
TALL_UNIT = ("cabinet", "kitchen_tall", (TALL_WIDTH, DEPTH, TOP))
REFRIGERATORS = ((0.6, 0.65, 1.85), (0.6, 0.65, 1.85), (0.74, 0.7, 1.85), (0.82, 0.7, 1.82))
DISHWASHERS = (0.45, 0.6)  # widths
TRIES = 100


def layouts(builder: RoomBuilder, fit: Fit, *, plumbed: bool = False) -> Iterator[KitchenLayout]:
    """Random ones that are likely to fit. All but `ROOMY` ones have the narrowest of everything.

    A `plumbed` sink is at one random place, however unhandy, and the rest is arranged around it.
    """
    rng = builder.rng
    stretches = [Run(wall, *span) for wall, span in builder.stretches(DEPTH, 0, WORKTOP, least=DEPTH)]
    long = [run for run in stretches if run.length >= 1.2]
    if not long or sum(run.length for run in stretches) < 3 * DEPTH + fit.between + 2 * fit.landing:
        return
    lofty = {run: builder.spans(run.wall, DEPTH + 0.1, WORKTOP, TOP) for run in stretches}
    weights, liked = [run.length for run in long], _places_for_a_sink(builder, long, plumbed=plumbed)
    talls = rng.choices([0, 1, 2], [2, 4, 3])[0] if fit is ROOMY else 0
    has_dishwasher = fit is not TINY and builder.chance(0.68)
    unbroken, walls = builder.chance(0.65), rng.choices([1, 2, 3], [4, 3, 3])[0] if fit is ROOMY else 1
    for attempt in range(TRIES):
        choosy = attempt < 0.7 * TRIES
        wet, at = (
            rng.choice(liked) if liked and (plumbed or attempt % 2 or attempt < TRIES / 4) else (None, None)
        )
        wet, hot = wet or rng.choices(long, weights)[0], rng.choices(long, weights)[0]
        cold = rng.choice([wet if wet in lofty else hot, hot, rng.choice(stretches)])
        if fit is TINY and attempt < TRIES / 3:  # it has no worktop to lose in a blind corner
            wet, at, cold = hot, None, hot
        if attempt < 0.4 * TRIES and walls > 1:  # left to chance, a single wall would mostly win
            cold = rng.choice(stretches)
            if len({wet, hot, cold}) < walls:
                continue
        sides = {run: KitchenSide(run, lofty.get(run, []), fit) for run in (wet, hot, cold)}
        _join(list(sides.values()))
        galley = not (unbroken and attempt < 0.45 * TRIES)
        strays = [run for run, side in sides.items() if not (side.is_joined or (galley and side.faces_a_run))]
        if len(sides) > 1 and strays and (choosy or any(run not in lofty for run in strays)):
            continue
        bank = [("refrigerator", "refrigerator", rng.choice(REFRIGERATORS[: None if fit is ROOMY else 1]))]
        if talls and attempt % 4 < 3:  # mostly outermost, so that the refrigerator opens clear of a wall
            bank.insert(builder.chance(0.2), TALL_UNIT)
        if (
            _put_bank(builder, sides[cold], bank, (wet, hot).count(cold))
            and _put_sink(sides[wet], rng, at, may_end_the_run=plumbed or fit is not ROOMY)
            and _put_stove(sides[hot], rng, builder.room.height)
            and _is_compact(sides.values())
        ):
            if talls > 1:
                _end_with_tall_unit(sides[rng.choice([wet, hot])])
            if has_dishwasher:
                _put_dishwasher(sides[wet])
            if layout := with_base_units(list(sides.values())):
                yield layout


def _places_for_a_sink(
    builder: RoomBuilder, runs: Sequence[Run], *, plumbed: bool
) -> list[tuple[Run, float | None]]:
    """Those to try first, if any, each perhaps with how far along: in a peninsula, or under a window."""
    if plumbed:
        run = builder.rng.choices(runs, [run.length for run in runs])[0]
        return [(run, _somewhere((run.start, run.end), DEPTH, builder.rng))]
    if builder.chance(0.35) and (peninsulas := list(_peninsulas(builder))):
        return [(run, None) for run in peninsulas]
    windows = builder.room.windows if builder.chance(0.55) else ()
    middles = ((run, *run.wall.locate(each.sill.point(each.width / 2))) for run in runs for each in windows)
    return [(run, along) for run, along, out in middles if abs(out) < 0.05 and run.start < along < run.end]


def _peninsulas(builder: RoomBuilder) -> Iterator[Run]:
    """Stretches along an open side that start at a wall, and leave a way in."""
    room = builder.room
    open_sides = [passage for passage in room.passages if passage not in room.doorways]
    for passage in open_sides:
        wall = wall_of(room, passage)
        line = Wall(wall.point(0, OFF_THE_LINE), wall.point(wall.length, OFF_THE_LINE))
        low, high = sorted(wall.locate(end)[0] for end in (passage.start, passage.end))
        way = 0.0 if any(other.width > passage.width for other in open_sides) else WAY_PAST
        for start, end in builder.spans(line, DEPTH, 0, WORKTOP) if wall in builder.walls else ():
            for at, run in enumerate(
                [Run(line, start, min(end, high - way)), Run(line, max(start, low + way), end)]
            ):
                if run.length >= 1.2 and _at_inner_corner(builder, run, at):
                    yield run


def _is_compact(sides: Iterable[KitchenSide]) -> bool:
    """Whether the working triangle is."""
    spots = {unit.label: side.free.wall.point(unit.along, DEPTH) for side in sides for unit in side.units}
    sink, stove, refrigerator = spots["sink"], spots["stove"], spots["refrigerator"]
    handy = SINK_TO_STOVE[0] <= dist(sink, stove) <= SINK_TO_STOVE[1]
    return handy and max(dist(refrigerator, sink), dist(refrigerator, stove)) <= LONGEST_WALK


def _at_inner_corner(builder: RoomBuilder, run: Run, end: int) -> bool:
    """Whether a wall stands across its start (0) or its end (1)."""
    beyond = run.wall.point(run.end + 0.1 if end else run.start - 0.1, DEPTH / 2)
    return not shapely.contains_xy(standing_floor(builder.room), *beyond)


def _join(sides: Sequence[KitchenSide]) -> None:
    """Note which sides face each other, and where two meet, if need be round a duct or a column."""
    for before, after in permutations(sides, 2):
        a, b = before.free, after.free
        if dot(a.wall.inward, b.wall.inward) < -0.999:
            before.faces_a_run |= 0 < a.wall.locate(b.wall.start)[1] <= WIDEST_GALLEY
        elif dot(a.wall.inward, b.wall.direction) > 0.999:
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
    if not (
        appliances or stops_short or side.faces_a_run
    ):  # with no worktop beside them, they belong in a corner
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


def _with_landings(side: KitchenSide) -> Span:
    (low, high), landing = side.beside_tall_units(), side.fit.landing
    return low + landing * (side.corners[0] is None), high - landing * (side.corners[1] is None)


def _somewhere(span: Span, width: float, rng: Random) -> float:
    """A middle for something so wide, often at one end, which leaves the most for the rest."""
    first, last = widened(span, -width / 2)
    return clamp(rng.uniform(first - 0.2, last + 0.2), first, last)


def _put_sink(side: KitchenSide, rng: Random, at: float | None, *, may_end_the_run: bool) -> bool:
    """About so far along its wall, if `at` is given."""
    width, span = rng.choice([0.6, 0.8, 0.8, 1.0]) if side.fit is ROOMY else 0.6, _with_landings(side)
    if may_end_the_run and rng.random() < 0.6:
        low, high = side.beside_tall_units()
        span = rng.choice([(low, min(low + width, high)), (max(high - width, low), high)])
    if span[1] - span[0] < width - TOUCH:
        return False
    along = _somewhere(span, width, rng) if at is None else clamp(at, *widened(span, -width / 2))
    side.units.append(Unit(along, "sink", "sink", (width, DEPTH, WORKTOP)))
    return at is None or abs(along - at) <= 0.4


def _put_stove(side: KitchenSide, rng: Random, ceiling: float) -> bool:
    """With its hood, so never at a window."""
    width = rng.choice([0.6, 0.6, 0.6, 0.75, 0.9]) if side.fit is ROOMY else 0.6
    whole, sinks = _with_landings(side), [widened(span, side.fit.between) for span in side.taken("sink")]
    windows = [widened(span, 0.15) for span in free_spans(whole, side.lofty)]
    spans = [span for span in free_spans(whole, sinks + windows) if span[1] - span[0] >= width]
    if not spans:
        return False
    along, hood = _somewhere(rng.choice(spans), width, rng), (width, 0.48, min(0.65, ceiling - HOOD_BOTTOM))
    side.units.append(Unit(along, "stove", "stove", (width, DEPTH, WORKTOP)))
    side.units.append(Unit(along, "hood", "hood", hood, HOOD_BOTTOM))
    return True


def _put_dishwasher(side: KitchenSide) -> None:
    """Next to the sink, on the side with more worktop, if there is enough. It takes up a sliver too."""
    run, (first, last), (sink,) = side.worktop(), side.clear_of_corners(SLIVER), side.taken("sink")
    gaps = free_spans((max(run.start, first), min(run.end, last)), side.taken("sink", "stove"))
    beside = [(high - low, -1, high) for low, high in gaps if high == sink[0]]
    beside += [(high - low, 1, low) for low, high in gaps if low == sink[1]]
    space, way, edge = max(beside, default=(0.0, 0, 0.0))
    if space >= DISHWASHERS[0] - TOUCH:
        width = DISHWASHERS[1] if space >= DISHWASHERS[1] + SLIVER else space
        side.units.append(Unit(edge + way * width / 2, "dishwasher", "dishwasher", (width, DEPTH, WORKTOP)))


def _end_with_tall_unit(side: KitchenSide) -> None:
    """Where the worktop would end at a wall or a door, if that leaves some of it beside the appliances."""
    run, others = side.worktop(), side.taken("sink", "stove", "refrigerator", "cabinet")
    for end, span in enumerate([(run.start, run.start + TALL_WIDTH), (run.end - TALL_WIDTH, run.end)]):
        at_the_end = side.corners[end] is None and span[end] == (side.free.start, side.free.end)[end]
        clear = free_spans(side.usable, [widened(other, side.fit.between) for other in others])
        if at_the_end and _within(span, side.lofty) and _within(span, clear):
            side.units.append(Unit(sum(span) / 2, *TALL_UNIT))
            return
