"""Fit a piece with its back to a wall: standing on the floor, or hung."""

from collections.abc import Iterator, Sequence

from engine.geometry.footprints import dot, yaw_facing
from engine.geometry.spans import Span, clamp, overlap, span_within, widened
from engine.placement import tuning
from engine.placement.jobs import Backing, Job, Option
from engine.placement.lanes import Lane, lane, nearest_slot, span_around
from engine.placement.site import Placed, Site, propose
from engine.rules.relations import SIDE_TABLE
from engine.rules.use import needs_both_sides


def against_wall(site: Site, job: Job, option: Option, host: Placed | None = None) -> Iterator[Placed]:
    """Proposals, likeliest first. `host` is the piece that this one belongs beside or above."""
    backing, entry, rule = option.backing, option.entry, option.rule
    assert backing
    wall, yaw, (width, depth, height) = backing.wall, yaw_facing(backing.wall.inward), entry.size
    if entry.made_to_measure:
        width = clamp(backing.span[1] - backing.span[0], 1.5 * rule.narrowest, rule.length[1])
    middle, lined_up = _target(site, option, width, host)
    for bottom, fitted_height in _levels(site, job, option, (middle - width / 2, middle + width / 2), height):
        for fitted_depth in (depth,) if rule.in_run or bottom else (depth, depth * tuning.SQUEEZE):
            squeezed = tuning.PER_SQUEEZE * (1 - fitted_depth / depth)
            needed = (width, max(depth, tuning.IN_VIEW) if bottom else fitted_depth, fitted_height)
            likes_room = rule.elbow or not bottom
            for roomy in (True, False) if likes_room else (False,):
                tight = tuning.CRAMPED if likes_room and not roomy else 0.0
                if option.cost + tight + squeezed >= site.to_beat:
                    break
                free = lane(site, wall, needed, bottom, rule, roomy=roomy)
                if roomy and needs_both_sides(rule, width, site.room):
                    free = _with_bedsides(free, width)
                for (low, high), cost in _slots(site, job, option, free, middle, width, snaps=not lined_up):
                    position = (*wall.point((low + high) / 2, fitted_depth / 2), bottom)
                    size = (high - low, fitted_depth, fitted_height)
                    yield propose(job, option, position, size, yaw, extra=cost + tight, wall=wall, host=host)


def _with_bedsides(free: Lane, width: float) -> Lane:
    """The long stretches, less the floor from which one gets into a bed at a wall or a wardrobe."""
    spans = [
        (low + tuning.BEDSIDE * (low in free.firm), high - tuning.BEDSIDE * (high in free.firm))
        if high - low >= width + 2 * tuning.BEDSIDE
        else (low, high)
        for low, high in free.spans
    ]
    return Lane(spans, free.firm)


def backing_of(job: Job, host: Placed) -> Backing | None:
    """The wall that a host backs onto, if the job's blob is near enough to the host to share it."""
    if host.wall is None:
        return None
    alongs, outs = zip(*map(host.wall.locate, job.instance.corners), strict=True)
    if min(outs) > tuning.MOST_SHIFT:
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
    if rule.standing_room and wall.length < tuning.FOR_ONE:
        return wall.length / 2, True
    for label in rule.centres_on:
        for other in site.labelled([label]):
            along, out = wall.locate(other.piece.position[:2])
            squarely = abs(dot(other.piece.front, wall.direction)) < 0.1
            across = (option.entry.mount == "floor" or rule.watched_from) and other.wall is not wall
            near = out < other.piece.size[1] / 2 + 0.3 or (across and out < tuning.CENTRES_ACROSS)
            over = other.wall is wall and rule.spans and abs(along - middle) < other.piece.size[0] / 2
            if near and squarely and (over or abs(along - middle) <= tuning.CENTRES_ALONG):
                return along, True
    return middle, False


def _levels(site: Site, job: Job, option: Option, span: Span, height: float) -> list[tuple[float, float]]:
    """The (bottom, height) pairs to try."""
    assert option.backing
    rule, wall, ceiling = option.rule, option.backing.wall, site.room.height
    if option.entry.mount == "floor":
        fitted = min(height, ceiling - tuning.UNDER_CEILING)
        return [(0.0, fitted)] if fitted >= height * tuning.SQUEEZE else []
    bottom = clamp(job.instance.centre[2] - height / 2, *rule.hung_at)
    if rule.hangs_from_ceiling and rule.above:  # a chimney goes up to the ceiling if it can
        bottom = clamp(ceiling - height, *rule.hung_at)
        if not job.owned and tuning.SQUEEZE <= (ceiling - bottom) / height < 1 + tuning.STRETCH:
            return [(bottom, ceiling - bottom)]
        return [(bottom, height)] if bottom + height <= ceiling else []
    if height > rule.hangs_up_to:
        return []
    highest = ceiling - height - (tuning.UNDER_CEILING if rule.in_run else tuning.ABOVE)
    bottom = min(bottom, highest)
    if rule.in_run:
        return [(bottom, height)]
    clear = bottom
    for piece in site.pieces:
        own = piece.top < bottom + height * 0.75 and span_within(piece.corners, wall, 0, tuning.IN_VIEW)
        if own and overlap(own, span) > 0 and piece.top + tuning.ABOVE <= highest:
            clear = max(clear, piece.top + tuning.ABOVE)
    return [(level, height) for level in dict.fromkeys((clear, bottom))]


def _slots(
    site: Site, job: Job, option: Option, free: Lane, middle: float, width: float, *, snaps: bool
) -> Iterator[tuple[Span, float]]:
    """Stretches of the lane, with their costs: first one that leaves room for the pieces to come."""
    backing, entry, rule = option.backing, option.entry, option.rule
    assert backing
    least = max(rule.narrowest, width * 0.4) if entry.made_to_measure else width * tuning.SQUEEZE
    least = width if job.owned else max(least, min(width, rule.length[0]))
    considerate = free.spans
    if entry.mount == "floor":
        considerate = [_less_what_others_need(site, backing, span) for span in free.spans]
    for spans, cost in ((considerate, 0.0), (free.spans, tuning.CRAMPED))[: 1 + (considerate != free.spans)]:
        if entry.made_to_measure:
            slot = _cut_to_fit(spans, middle, width, least)
        else:
            slot = nearest_slot(spans, middle, width, least)
        if slot is None or (shift := abs(sum(slot) / 2 - middle)) > tuning.MOST_SHIFT * job.latitude:
            continue
        if entry.made_to_measure:
            cost += site.shift_cost(width - slot[1] + slot[0]) / 2
        if snaps:
            around = span_around(slot, spans)
            ends = around[0] < tuning.AT_THE_END, around[1] > backing.wall.length - tuning.AT_THE_END
            reaches = [max(rule.snap, rule.corner * end) for end in ends]
            closes = (
                rule.wall_to_wall and not job.owned and around[1] - around[0] < width * (1 + tuning.STRETCH)
            )
            slot = snapped(slot, around, free, reaches, stretch=entry.made_to_measure or closes)
        yield slot, cost + site.shift_cost(shift)


def _cut_to_fit(spans: list[Span], middle: float, width: float, least: float) -> Span | None:
    """Made to measure: give up a little width before moving far from the blob."""
    low, high = widened((middle - width / 2, middle + width / 2), tuning.CUT_BEFORE_MOVING)
    near = [(max(a, low), min(b, high)) for a, b in spans]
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
        out = own.wall.locate(job.instance.centre[:2])[1]
        stands_free = job.rule.wall == "never" and (
            job.instance.length > SIDE_TABLE or out > tuning.AT_ITS_SIDE
        )
        if job.mount != "floor" or job.rule.sits_at or stands_free:
            continue
        for backing in job.backings[: 2 if job.rule.beside else 1]:
            at_wall = backing.wall is own.wall and backing.gap < tuning.NEIGHBOUR_GAP
            if at_wall and span[0] - 0.2 < backing.middle < span[1] + 0.2:
                width, is_whole = backing.span[1] - backing.span[0], job.rule.split in ("never", "oversize")
                need = max(tuning.NEIGHBOUR_WIDTH, width * 0.85) if is_whole else width * 0.5
                low, high = (low + need, high) if backing.middle < own.middle else (low, high - need)
    return low, high
