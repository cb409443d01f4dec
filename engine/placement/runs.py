"""Kitchen runs: corner units first, made-to-measure units between the appliances, fillers last."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.geometry.footprints import Span, joined_spans, span_within, yaw_facing
from engine.placement.along_walls import UNDER_CEILING, snapped
from engine.placement.jobs import Job, Option
from engine.placement.lanes import Lane, lane, nearest_slot, span_around
from engine.placement.model_order import SET, kinship
from engine.placement.site import MOST_SHIFT, SQUEEZE, STRETCH, Placed, Site, propose
from engine.room import Wall
from engine.tables.room_types import RunKinds

DEPTH = 0.6
AT_CORNER = 1.05  # a run that comes this near a corner goes into it
NARROWEST_UNIT = 0.25  # anything narrower is a filler
NARROWEST_HUNG = 0.15
WIDEST_FILLER = 0.45
LONGEST_STRETCH = 0.95  # of a unit, to close a gap between two pieces
IN_LINE = 0.62  # the most that a wall unit grows or shrinks to line up
HAIRLINE = 0.004


def is_run(job: Job) -> bool:
    """Whether the job's best model is a unit that takes up whatever length of its run is free."""
    backing = next(iter(job.backings), None)
    if backing is None or backing.gap > 0.45:
        return False
    stock, mount = job.match.stock, job.instance.mounts[0]
    suits = stock.where(("backed", mount), lambda entry, rule: entry.mount == mount and rule.wall != "never")
    row = int(np.where(suits, job.scores[:, backing.turn], np.inf).argmin())
    return bool(stock.where("fills", lambda _, rule: rule.fills)[row])


def _model(site: Site, job: Job, kind: str | None, turn: int) -> Option | None:
    """The best model of a kind (or else any unit), in the kitchen's design."""
    stock, mount = job.match.stock, job.instance.mounts[0]
    suits = stock.of_kind(kind) if kind else stock.where("fills", lambda _, rule: rule.fills)
    scores = job.scores[:, turn]
    costs = np.where(suits, kinship(site, job, mount) + np.where(np.isfinite(scores), scores, 0), np.inf)
    for other in site.placed:  # one height and depth all round the kitchen
        if (row := stock.row_of.get(other.piece.model)) is not None and other.piece.bottom:
            costs[row] -= SET
    row = int(costs.argmin())
    return Option(stock.entries[row], turn, float(costs[row])) if costs[row] < np.inf else None


def _add(site: Site, job: Job, option: Option, wall: Wall, slot: Span, bottom: float = 0.0) -> bool:
    _, depth, height = option.entry.size
    position = (*wall.point((slot[0] + slot[1]) / 2, depth / 2), bottom)
    unit = propose(
        job, option, position, (slot[1] - slot[0], depth, height), yaw_facing(wall.inward), wall=wall
    )
    if admitted := site.admits(unit):
        site.placed.append(unit)
    return admitted


def _fill(
    site: Site, job: Job, option: Option, wall: Wall, slot: Span, kinds: RunKinds, bottom: float
) -> None:
    """One unit cut to length; or as many of a library's fixed units as go in, and a filler."""
    start, end = slot
    if end - start >= (NARROWEST_HUNG if bottom else NARROWEST_UNIT):
        width = end - start
        if not option.entry.made_to_measure:
            natural = option.entry.size[0]
            width = min(width / max(1, int(width / (natural * SQUEEZE))), natural * (1 + STRETCH) - 1e-3)
        while end - start > width - 1e-6 and width >= option.entry.size[0] * SQUEEZE * (
            not option.entry.made_to_measure
        ):
            _add(site, job, option, wall, (start, start + width), bottom)
            start += width
    if not bottom and end - start > HAIRLINE and (filler := _model(site, job, kinds.filler, option.turn)):
        _add(site, job, filler, wall, (start, end))


def lay_run(site: Site, job: Job, kinds: RunKinds) -> None:
    """Units along every free part of the blob's stretch of wall."""
    backing = job.backings[0]
    if (option := _model(site, job, None, backing.turn)) is None:
        return
    rule, size = option.rule, option.entry.size
    bottom = (
        0.0
        if option.entry.mount == "floor"
        else min(rule.hung_at[0], site.room.height - size[2] - UNDER_CEILING)
    )
    free, count = lane(site, backing.wall, size, bottom, rule, roomy=not bottom), len(site.placed)

    def lay(slot: Span, span: Span) -> None:
        low, high = snapped(slot, span, free, (rule.snap, rule.snap), stretch=True)
        if bottom:
            low, high = _over_its_run(site, backing.wall, (low, high), span, free)
        elif high - low > 0.1 and (low in free.firm) != (high in free.firm):
            more = max(NARROWEST_UNIT + 0.05 - (high - low), 0)  # the end of a run gets a whole door
            low, high = (
                (low, min(high + more, span[1])) if low in free.firm else (max(low - more, span[0]), high)
            )
        wedged = low in free.firm and high in free.firm and (not bottom or high - low >= NARROWEST_HUNG)
        if wedged or high - low >= NARROWEST_UNIT + 0.03:
            _fill(site, job, option, backing.wall, (low, min(high, low + rule.length[1])), kinds, bottom)

    for span in free.spans:
        slot = (max(span[0], backing.span[0]), min(span[1], backing.span[1]))
        if slot[1] - slot[0] > -0.1:
            lay(slot, span)
    if len(site.placed) == count and not bottom:  # an appliance has taken its place, so it goes beside that
        width = max(backing.span[1] - backing.span[0], NARROWEST_UNIT + 0.05)
        beside = nearest_slot(free.spans, backing.middle, width, NARROWEST_UNIT + 0.05)
        if (
            beside
            and abs(sum(beside) / 2 - backing.middle) <= MOST_SHIFT
            and not free.firm.isdisjoint(span := span_around(beside, free.spans))
        ):
            lay(beside, span)


def _over_its_run(site: Site, wall: Wall, slot: Span, around: Span, free: Lane) -> Span:
    """A wall unit's ends, moved to where the worktop ends, or to the next thing on the wall, if near."""
    whole = (0.0, wall.length)
    standing = (p.corners for p in site.placed if p.rule.in_run and not p.piece.bottom)
    units = filter(None, (span_within(corners, wall, -0.02, 0.05) for corners in standing))
    for run in joined_spans(whole, units):
        if min(run[1], slot[1]) - max(run[0], slot[0]) > NARROWEST_UNIT:
            edges = max(run[0], around[0]), min(run[1], around[1])
            low, high = (
                edge if abs(edge - end) <= IN_LINE and (edge in free.firm or edge in run) else end
                for end, edge in zip(slot, edges, strict=True)
            )
            return (low, high) if high - low >= NARROWEST_UNIT + 0.03 else slot
    return slot


def place_corners(site: Site, kinds: RunKinds) -> None:
    """Where two runs meet, a blind unit takes the corner, so that no appliance ends up behind another."""
    members = [j for j in site.waiting if j.instance.mounts[0] == "floor" and j.rule.used and j.backings]
    for before, after in pairwise((*site.walls, site.walls[0])):
        if before.inward[0] * after.direction[0] + before.inward[1] * after.direction[1] < 0.9999:
            continue  # not a square, inward corner
        arms = [list(_near_corner(members, before, before.length)), list(_near_corner(members, after, 0.0))]
        near = sorted((*arms[0], *arms[1]), key=lambda row: row[0])
        units = [job for _, _, job in near if is_run(job)]
        taken = any(gap < DEPTH / 2 and job not in units for gap, _, job in near)
        if not units or taken or not all(any(far > DEPTH + 0.1 for _, far, _ in arm) for arm in arms):
            continue
        if corner := _model(site, units[0], kinds.corner, units[0].turn_of(yaw_facing(after.inward))):
            _add(site, units[0], corner, after, (0.0, corner.entry.size[0]))


def _near_corner(jobs: list[Job], wall: Wall, corner: float) -> Iterator[tuple[float, float, Job]]:
    """The jobs on a wall near one of its ends, with their least and greatest distances from that end."""
    for job in jobs:
        backing = job.backings[0]
        near, far = sorted(abs(end - corner) for end in backing.span)
        if backing.wall is wall and backing.gap < 0.45 and near < AT_CORNER:
            yield near, far, job


def close_gaps(site: Site, kinds: RunKinds) -> None:
    """Fill what is left between the members of each run, and between a run and the wall at its end."""
    donor = next((p.job for p in site.placed if p.job and p.piece.kind in (kinds.unit, kinds.corner)), None)
    if donor is None:
        return
    for wall in site.walls:
        if not _members(site, wall):
            continue
        if unit := _model(site, donor, kinds.unit, donor.turn_of(yaw_facing(wall.inward))):
            free = lane(site, wall, unit.entry.size, 0.0, unit.rule, roomy=True)
            for low, high in free.spans:
                longest = LONGEST_STRETCH if low > HAIRLINE and high < wall.length - HAIRLINE else DEPTH
                if not (HAIRLINE < high - low <= longest and low in free.firm and high in free.firm):
                    continue
                beside = [
                    (member, (min(own[0], low), max(own[1], high)))
                    for member, own in _members(site, wall)
                    if min(abs(own[1] - low), abs(own[0] - high)) < HAIRLINE
                ]
                if (
                    beside
                    and not any(_lengthen(site, *pair) for pair in beside)
                    and high - low <= WIDEST_FILLER
                ):
                    _fill(site, donor, unit, wall, (low, high), kinds, 0.0)


def _members(site: Site, wall: Wall) -> list[tuple[Placed, Span]]:
    standing = [p for p in site.placed if p.wall is wall and p.rule.in_run and not p.piece.bottom]
    return [(p, span) for p in standing if (span := span_within(p.corners, wall, 0, DEPTH))]


def _lengthen(site: Site, unit: Placed, slot: Span) -> bool:
    """Make a made-to-measure unit take up the gap beside it."""
    if not (unit.job and unit.wall and unit.entry and unit.entry.made_to_measure):
        return False
    _, depth, height = unit.piece.size
    position = (*unit.wall.point((slot[0] + slot[1]) / 2, depth / 2), 0.0)
    longer = replace(
        unit, piece=replace(unit.piece, position=position, size=(slot[1] - slot[0], depth, height))
    )
    return site.exchange(unit, longer)
