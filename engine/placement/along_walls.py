"""Fit a piece with its back to a wall: standing on the floor, or hung."""

from collections.abc import Iterator, Sequence

from engine.geometry.footprints import Span, span_within, yaw_facing
from engine.placement.jobs import Backing, Job, Option
from engine.placement.lanes import Lane, clamp, lane, nearest_slot, span_around
from engine.placement.site import CRAMPED, MOST_SHIFT, PER_SQUEEZE, SQUEEZE, STRETCH, Placed, Site, propose
from engine.rules.relations import SIDE_TABLE

UNDER_CEILING = 0.02
NEARLY_CENTRED = 0.4  # metres
AT_ITS_SIDE = 0.65  # a lamp or side table this near a wall needs its share of that wall
AT_THE_END = 0.05  # of a wall
IN_VIEW = 0.22  # nothing may be this near the wall before a hung piece
ABOVE = 0.14  # between a hung piece and what stands below it


def against_wall(site: Site, job: Job, option: Option, host: Placed | None = None) -> Iterator[Placed]:
    """Proposals, likeliest first. `host` is the piece that this one belongs beside or above."""
    backing, entry, rule = option.backing, option.entry, option.rule
    assert backing
    wall, (width, depth, height) = backing.wall, entry.size
    if entry.made_to_measure:
        width = clamp(backing.span[1] - backing.span[0], 1.5 * rule.narrowest, rule.length[1])
    middle, lined_up = _target(site, option, width, host)
    for bottom, fitted_height in _levels(site, job, option, (middle - width / 2, middle + width / 2), height):
        for fitted_depth in (depth,) if rule.in_run or bottom else (depth, depth * SQUEEZE):
            size, seen = (width, fitted_depth, fitted_height), (width, max(depth, IN_VIEW), fitted_height)
            for roomy in (True, False) if rule.elbow or not bottom else (False,):
                tight = CRAMPED * (not roomy and (rule.elbow > 0 or not bottom))
                if option.cost + tight + PER_SQUEEZE * (1 - fitted_depth / depth) >= site.to_beat:
                    break
                free = lane(site, wall, seen if bottom else size, bottom, rule, roomy=roomy)
                for slot, cost in _slots(site, job, option, free, middle, width, snaps=not lined_up):
                    along = (slot[0] + slot[1]) / 2
                    position = (*wall.point(along, fitted_depth / 2), bottom)
                    fitted = (slot[1] - slot[0], fitted_depth, fitted_height)
                    yaw = yaw_facing(wall.inward)
                    yield propose(
                        job, option, position, fitted, yaw, extra=cost + tight, wall=wall, host=host
                    )


def backing_of(job: Job, host: Placed) -> Backing | None:
    """The wall that a host backs onto, if the job's blob is near enough to the host to share it."""
    if host.wall is None:
        return None
    alongs, outs = zip(*map(host.wall.locate, job.instance.corners), strict=True)
    if min(outs) > MOST_SHIFT:
        return None
    return Backing(host.wall, job.turn_of(host.piece.yaw), (min(alongs), max(alongs)), min(outs), 0.0)


def _target(site: Site, option: Option, width: float, host: Placed | None) -> tuple[float, bool]:
    """Where along the wall the piece wants its middle, and whether that lines it up with another."""
    backing, rule = option.backing, option.rule
    assert backing
    wall, middle = backing.wall, backing.middle
    if host:
        centre = wall.locate(host.piece.position[:2])[0]
        reach = (host.piece.size[0] + width) / 2 + rule.gap if rule.beside else 0
        return centre + (reach if middle > centre else -reach), True
    for label in rule.centres_on:
        for other in site.labelled([label]):
            along, out = wall.locate(other.piece.position[:2])
            squarely = (
                abs(other.piece.front[0] * wall.direction[0] + other.piece.front[1] * wall.direction[1]) < 0.1
            )
            across = option.entry.mount == "floor" or rule.watched_from
            near = out < other.piece.size[1] / 2 + 0.3 or (across and other.wall is not wall and out < 5)
            over = other.wall is wall and rule.spans and abs(along - middle) < other.piece.size[0] / 2
            if near and squarely and (over or abs(along - middle) <= NEARLY_CENTRED):
                return along, True
    return middle, False


def _levels(site: Site, job: Job, option: Option, span: Span, height: float) -> list[tuple[float, float]]:
    """The (bottom, height) pairs to try."""
    rule, ceiling = option.rule, site.room.height
    assert option.backing
    if option.entry.mount == "floor":
        fitted = min(height, ceiling - UNDER_CEILING)
        return [(0.0, fitted)] if fitted >= height * SQUEEZE else []
    bottom = clamp(job.instance.centre[2] - height / 2, *rule.hung_at)
    if rule.hangs_from_ceiling and rule.above:  # a chimney goes up to the ceiling if it can
        bottom = clamp(ceiling - height, *rule.hung_at)
        if SQUEEZE <= (ceiling - bottom) / height < 1 + STRETCH:
            return [(bottom, ceiling - bottom)]
        return [(bottom, height)] if bottom + height <= ceiling else []
    if height > rule.hangs_up_to:
        return []
    highest = ceiling - height - (UNDER_CEILING if rule.in_run else ABOVE)
    bottom = min(bottom, highest)
    if rule.in_run:
        return [(bottom, height)]
    clear = bottom
    for other in site.placed:
        beneath = other.piece.top < bottom + height * 0.75 and span_within(
            other.corners, option.backing.wall, 0, IN_VIEW
        )
        if beneath and beneath[0] < span[1] and beneath[1] > span[0] and other.piece.top + ABOVE <= highest:
            clear = max(clear, other.piece.top + ABOVE)
    return [(level, height) for level in dict.fromkeys((clear, bottom))]


def _slots(
    site: Site, job: Job, option: Option, free: Lane, middle: float, width: float, *, snaps: bool
) -> Iterator[tuple[Span, float]]:
    """Stretches of the lane, with their costs: first one that leaves room for the pieces to come."""
    backing, entry, rule = option.backing, option.entry, option.rule
    assert backing
    least = max(rule.narrowest, width * 0.4) if entry.made_to_measure else width * SQUEEZE
    least = max(least, min(width, rule.length[0]))
    considerate = free.spans
    if entry.mount == "floor":
        considerate = [_less_what_others_need(site, backing, span) for span in free.spans]
    for spans, cost in ((considerate, 0.0), (free.spans, CRAMPED))[: 1 + (considerate != free.spans)]:
        if entry.made_to_measure:
            slot = _cut_to_fit(spans, middle, width, least)
        else:
            slot = nearest_slot(spans, middle, width, least)
        if slot is None or (shift := abs((slot[0] + slot[1]) / 2 - middle)) > MOST_SHIFT * job.latitude:
            continue
        if entry.made_to_measure:
            cost += site.shift_cost(width - slot[1] + slot[0]) / 2
        if snaps:
            around = span_around(slot, spans)
            ends = around[0] < AT_THE_END, around[1] > backing.wall.length - AT_THE_END
            reaches = [max(rule.snap, rule.corner * end) for end in ends]
            slot = snapped(slot, around, free, reaches, stretch=entry.made_to_measure)
        yield slot, cost + site.shift_cost(shift)


def _cut_to_fit(spans: list[Span], middle: float, width: float, least: float) -> Span | None:
    """Made to measure: give up a little width before moving far from the blob."""
    near = [(max(a, middle - width / 2 - 0.3), min(b, middle + width / 2 + 0.3)) for a, b in spans]
    return nearest_slot(near, middle, width, least) or nearest_slot(spans, middle, least, least)


def snapped(slot: Span, around: Span, free: Lane, reaches: Sequence[float], *, stretch: bool) -> Span:
    """Close a small gap to a wall or neighbour, by stretching to both or by sliding to the nearer."""
    gaps = [
        edge - end if edge in free.firm and abs(edge - end) <= reach else None
        for end, edge, reach in zip(slot, around, reaches, strict=True)
    ]
    if stretch:
        return slot[0] + (gaps[0] or 0), slot[1] + (gaps[1] or 0)
    move = min((gap for gap in gaps if gap is not None), key=abs, default=0.0)
    return slot[0] + move, slot[1] + move


def _less_what_others_need(site: Site, own: Backing, span: Span) -> Span:
    """A free stretch, less the room that blobs still waiting on either side will need."""
    low, high = span
    for job in site.waiting:
        if job.instance.mounts[0] != "floor" or job.rule.sits_at:
            continue
        if job.rule.wall == "never" and (
            job.instance.length > SIDE_TABLE or own.wall.locate(job.instance.centre[:2])[1] > AT_ITS_SIDE
        ):
            continue
        for backing in job.backings[: 2 if job.rule.beside else 1]:
            if (
                backing.wall is own.wall
                and backing.gap < 0.35
                and span[0] - 0.2 < backing.middle < span[1] + 0.2
            ):
                width = backing.span[1] - backing.span[0]
                need = max(0.42, width * 0.85) if job.rule.split in ("never", "oversize") else width * 0.5
                low, high = (low + need, high) if backing.middle < own.middle else (low, high - need)
    return low, high
