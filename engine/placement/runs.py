"""Kitchen runs: corner units first, made-to-measure units between the appliances, fillers last."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.geometry.footprints import dot, runs_along, yaw_facing
from engine.geometry.spans import Span, free_spans, overlap, span_within, spans_within
from engine.placement import tuning
from engine.placement.along_walls import snapped
from engine.placement.jobs import Backing, Job, Option
from engine.placement.lanes import Lane, lane, nearest_slot, sill_span, span_around
from engine.placement.model_order import kinship
from engine.placement.run_spacing import part_appliances
from engine.placement.site import Placed, Site, propose
from engine.room import Wall
from engine.tables.room_types import RunKinds

WAY_IN = 0.8  # m that a run leaves of the widest open side


def is_run(job: Job) -> bool:
    """Whether the job's best model is a unit that takes up whatever length of its run is free."""
    backing = next(iter(job.backings), None)
    if job.owned or backing is None or backing.gap > tuning.WALL_REACH["often"]:
        return False
    stock, mount = job.match.stock, job.mount
    suits = stock.where(("backed", mount), lambda entry, rule: entry.mount == mount and rule.wall != "never")
    row = int(np.where(suits, job.scores[:, backing.turn], np.inf).argmin())
    return bool(stock.where("fills", lambda _, rule: rule.fills)[row])


def _model(site: Site, job: Job, kind: str | None, turn: int) -> Option | None:
    """The best model of a kind (or else any unit), in the kitchen's design."""
    stock, mount = job.match.stock, job.mount
    suits = stock.of_kind(kind) if kind else stock.where("fills", lambda _, rule: rule.fills)
    scores = job.scores[:, turn]
    costs = np.where(suits, kinship(site, job, mount) + np.where(np.isfinite(scores), scores, 0), np.inf)
    for other in site.placed:  # one height and depth all round the kitchen
        if (row := stock.row_of.get(other.piece.model)) is not None and not other.piece.on_floor:
            costs[row] -= tuning.SET
    row = int(costs.argmin())
    return Option(stock.entries[row], turn, float(costs[row])) if costs[row] < np.inf else None


def _add(site: Site, job: Job, option: Option, wall: Wall, slot: Span, bottom: float = 0.0) -> None:
    _, depth, height = option.entry.size
    position, size = (*wall.point(sum(slot) / 2, depth / 2), bottom), (slot[1] - slot[0], depth, height)
    unit = propose(job, option, position, size, yaw_facing(wall.inward), wall=wall)
    if site.admits(unit):
        site.placed.append(unit)


def _fill(
    site: Site, job: Job, option: Option, wall: Wall, slot: Span, kinds: RunKinds, bottom: float
) -> None:
    """One unit cut to length; or as many of a library's fixed units as go in, and a filler."""
    start, end = slot
    if end - start >= (tuning.NARROWEST_HUNG if bottom else tuning.NARROWEST_UNIT):
        width, least = end - start, 0.0
        if not option.entry.made_to_measure:
            least, most = option.entry.size[0] * tuning.SQUEEZE, option.entry.size[0] * (1 + tuning.STRETCH)
            width = min(width / max(1, int(width / least)), most - 1e-3)
        while end - start > width - 1e-6 and width >= least:
            _add(site, job, option, wall, (start, start + width), bottom)
            start += width
    if (
        not bottom
        and end - start > tuning.HAIRLINE
        and (filler := _model(site, job, kinds.filler, option.turn))
    ):
        _add(site, job, filler, wall, (start, end))


def lay_run(site: Site, job: Job, kinds: RunKinds) -> None:
    """Units along every free part of the blob's stretch of wall. One in a corner has two walls to try."""
    part_appliances(site)  # they are all in place by now
    if site.by_kind and job.mount == "wall":
        close_gaps(site, kinds)
    count, (likeliest, *others) = len(site.placed), job.backings
    for backing in (likeliest, *(other for other in others if other.gap < site.stride / 2)):
        if len(site.placed) == count:
            _lay_along(site, job, kinds, backing)


def _lay_along(site: Site, job: Job, kinds: RunKinds, backing: Backing) -> None:
    if (option := _model(site, job, None, backing.turn)) is None:
        return
    rule, size = option.rule, option.entry.size
    highest = site.room.height - size[2] - tuning.UNDER_CEILING
    bottom = 0.0 if option.entry.mount == "floor" else min(rule.hung_at[0], highest)
    free, count = lane(site, backing.wall, size, bottom, rule, roomy=not bottom), len(site.placed)
    if not bottom and (way := _way_in(site, backing.wall, backing.middle)):
        free = replace(free, spans=[rest for span in free.spans for rest in free_spans(span, [way])])
    if bottom and site.by_kind:  # nothing hangs where there is no worktop
        bare = free_spans((0.0, backing.wall.length), _runs_at(site, backing.wall))
        free = replace(free, spans=[rest for span in free.spans for rest in free_spans(span, bare)])

    def lay(slot: Span, span: Span) -> None:
        low, high = snapped(slot, span, free, (rule.snap, rule.snap), stretch=True)
        if bottom:
            low, high = _over_its_run(site, backing.wall, (low, high), span, free)
        elif high - low > 0.1 and (low in free.firm) != (high in free.firm):
            more = max(tuning.END_UNIT - (high - low), 0)
            if low in free.firm:
                high = min(high + more, span[1])
            else:
                low = max(low - more, span[0])
        wedged = (
            low in free.firm and high in free.firm and (not bottom or high - low >= tuning.NARROWEST_HUNG)
        )
        ends_a_run = site.by_kind and not bottom and not free.firm.isdisjoint((low, high))
        if wedged or high - low >= (tuning.NARROWEST_HUNG if ends_a_run else tuning.LONE_UNIT):
            _fill(site, job, option, backing.wall, (low, min(high, low + rule.length[1])), kinds, bottom)

    for span in free.spans:
        slot = (max(span[0], backing.span[0]), min(span[1], backing.span[1]))
        if slot[1] - slot[0] > -0.1:
            lay(slot, span)
    if len(site.placed) == count and not bottom:  # an appliance has taken its place, so it goes beside that
        width = max(backing.span[1] - backing.span[0], tuning.END_UNIT)
        beside = nearest_slot(free.spans, backing.middle, width, tuning.END_UNIT)
        if beside and abs(sum(beside) / 2 - backing.middle) <= tuning.MOST_SHIFT:
            span = span_around(beside, free.spans)
            if not free.firm.isdisjoint(span):
                lay(beside, span)


def _way_in(site: Site, wall: Wall, run_at: float) -> Span | None:
    """What stays free of a wall that holds the room's widest passage: the part farthest from the run."""
    passage = max(site.room.passages, key=lambda each: each.width, default=None)
    if not (passage and (whole := sill_span(passage, wall))):
        return None
    others = [piece.corners for piece in site.pieces if piece.on_floor]
    others += [job.instance.corners for job in site.waiting if job.mount == "floor"]
    gaps = free_spans(whole, spans_within(others, wall, 0, tuning.RUN_DEPTH))
    low, high = max(gaps, key=lambda gap: gap[1] - gap[0], default=whole)
    return (low, min(low + WAY_IN, high)) if run_at > (low + high) / 2 else (max(high - WAY_IN, low), high)


def _runs_at(site: Site, wall: Wall) -> list[Span]:
    return runs_along(wall, (piece for piece in site.pieces if piece.rule.in_run and piece.on_floor))


def _over_its_run(site: Site, wall: Wall, slot: Span, around: Span, free: Lane) -> Span:
    """A wall unit's ends, moved to where the worktop ends, or to the next thing on the wall, if near."""
    for run in _runs_at(site, wall):
        if overlap(run, slot) > (tuning.HAIRLINE if site.by_kind else tuning.NARROWEST_UNIT):
            edges = max(run[0], around[0]), min(run[1], around[1])
            low, high = (
                edge if abs(edge - end) <= tuning.IN_LINE and (edge in free.firm or edge in run) else end
                for end, edge in zip(slot, edges, strict=True)
            )
            return (low, high) if high - low >= tuning.LONE_UNIT else slot
    return slot


def place_corners(site: Site, kinds: RunKinds) -> None:
    """Where two runs meet, a blind unit takes the corner, so that no appliance ends up behind another."""
    members = [j for j in site.waiting if j.mount == "floor" and j.rule.used and j.backings]
    for before, after in pairwise((*site.walls, site.walls[0])):
        if dot(before.inward, after.direction) < 0.9999:
            continue  # not a square, inward corner
        arms = [list(_near_corner(members, before, before.length)), list(_near_corner(members, after, 0.0))]
        near = sorted((*arms[0], *arms[1]), key=lambda row: row[0])
        units = [job for _, _, job in near if is_run(job)]
        taken = any(gap < tuning.RUN_DEPTH / 2 and job not in units for gap, _, job in near)
        if (
            not units
            or taken
            or not all(any(far > tuning.RUN_DEPTH + 0.1 for _, far, _ in arm) for arm in arms)
        ):
            continue
        if corner := _model(site, units[0], kinds.corner, units[0].turn_of(yaw_facing(after.inward))):
            _add(site, units[0], corner, after, (0.0, corner.entry.size[0]))


def _near_corner(jobs: list[Job], wall: Wall, corner: float) -> Iterator[tuple[float, float, Job]]:
    """The jobs on a wall near one of its ends, with their least and greatest distances from that end."""
    for job in jobs:
        backing = job.backings[0]
        near, far = sorted(abs(end - corner) for end in backing.span)
        if backing.wall is wall and backing.gap < tuning.WALL_REACH["often"] and near < tuning.AT_CORNER:
            yield near, far, job


def close_gaps(site: Site, kinds: RunKinds) -> None:
    """Fill what is left between the members of each run, and between a run and the wall at its end."""
    units = (p for p in site.placed if p.piece.kind in (kinds.unit, kinds.corner) and not p.piece.owned)
    donor = next((unit.job for unit in units if unit.job), None)
    if donor is None:
        return
    for wall in site.walls:
        turn = donor.turn_of(yaw_facing(wall.inward))
        if not (_members(site, wall) and (unit := _model(site, donor, kinds.unit, turn))):
            continue
        free = lane(site, wall, unit.entry.size, 0.0, unit.rule, roomy=True)
        open_sides = [sill_span(passage, wall) for passage in site.room.passages]
        for low, high in filter(free.firm.issuperset, free.spans):
            between_pieces = min(low, wall.length - high) > tuning.HAIRLINE
            is_a_way = any(overlap(side, (low, high)) > 0 for side in open_sides if side)
            longest = tuning.LONGEST_STRETCH if between_pieces and not is_a_way else tuning.RUN_DEPTH
            if not tuning.HAIRLINE < high - low <= longest:
                continue
            beside = [
                (member, (min(own[0], low), max(own[1], high)))
                for member, own in _members(site, wall)
                if min(abs(own[1] - low), abs(own[0] - high)) < tuning.HAIRLINE
            ]
            closed = any(_lengthen(site, *pair) for pair in beside)
            if beside and not closed and high - low <= tuning.WIDEST_FILLER:
                _fill(site, donor, unit, wall, (low, high), kinds, 0.0)


def _members(site: Site, wall: Wall) -> list[tuple[Placed, Span]]:
    standing = [p for p in site.placed if p.wall is wall and p.rule.in_run and p.piece.on_floor]
    return [(p, span) for p in standing if (span := span_within(p.piece.corners, wall, 0, tuning.RUN_DEPTH))]


def _lengthen(site: Site, unit: Placed, slot: Span) -> bool:
    """Make a made-to-measure unit take up the gap beside it."""
    if not (unit.job and unit.wall and unit.entry and unit.entry.made_to_measure):
        return False
    _, depth, height = unit.piece.size
    position, size = (*unit.wall.point(sum(slot) / 2, depth / 2), 0.0), (slot[1] - slot[0], depth, height)
    return site.exchange(unit, replace(unit, piece=replace(unit.piece, position=position, size=size)))
