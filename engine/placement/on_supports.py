"""Stand a piece on, or in, another: a lamp on a table, a television in its niche, a pillow on a sofa."""

from collections.abc import Iterator
from functools import partial
from math import dist

from engine.geometry.footprints import to_local
from engine.geometry.spans import clamp
from engine.placement import tuning
from engine.placement.contact import room_to_enter
from engine.placement.jobs import Job, Option
from engine.placement.model_order import Stance, kinship, ranked, wide_enough
from engine.placement.site import Placed, Site, propose
from engine.room import Point3


def on_a_support(site: Site, job: Job) -> Placed | None:
    """The best piece on one of the two nearest supports."""
    hosts = []
    for host in site.labelled(job.rule.stands_on):
        if (level := _surface(host, job)) is not None:
            gap, rise = job.gap_to(host.piece), abs(level - job.instance.bottom)
            if site.by_kind and host.job:  # it follows the support that it was drawn on
                gap = min(gap, host.job.instance.gap_to(job.instance.centre))
                # No view shows where a lamp ends and its support begins, so its box may run on down.
                rise *= not job.instance.bottom < level < job.instance.top
            if gap < tuning.SUPPORT_NEAR and rise < tuning.SUPPORT_LEVEL:
                hosts.append((gap + rise / 2, level, host))
    for _, level, host in sorted(hosts, key=lambda row: row[0])[:2]:
        turns = job.match.stock.turns
        facings = [job.turn_of(host.piece.yaw)]
        if job.rule.has_front and not (host.wall or host.rule.has_front):
            facings = list(range(0, turns, turns // 4))
        costs = kinship(site, job, "surface", host) + wide_enough(job, job.rule.spans * host.piece.size[0])
        options = ranked(job, costs, [Stance(turn) for turn in facings])
        if stood := site.cheapest(options, partial(_stood, site, job, host=host, level=level)):
            return stood
    return None


def _surface(host: Placed, job: Job) -> float | None:
    """The height at which the job's piece could stand on the host."""
    # Of a plain box only the top is known, and that of a sofa's box is no seat.
    share = host.entry.surface if host.entry else None if job.rule.sinks_in else 1.0
    if share is None or (share < 0.995 and host.piece.label not in job.rule.nests_in):
        return None
    return host.piece.top if share >= 0.995 else host.piece.bottom + share * host.piece.size[2]


def _stood(site: Site, job: Job, option: Option, host: Placed, level: float) -> Iterator[Placed]:
    entry, rule, below = option.entry, option.rule, host.piece
    quarters = round((job.yaw_of(option.turn) - below.yaw) / 90) % 4
    yaw, (blob_x, blob_y) = below.yaw + 90 * quarters, to_local(below, job.instance.centre)
    for scale in (1.0, tuning.SQUEEZE):
        size = (entry.size[0] * scale, entry.size[1] * scale, entry.size[2] * scale)
        width, depth = (size[1], size[0]) if quarters % 2 else size[:2]
        play_x, play_y = (below.size[0] - width) / 2, (below.size[1] - depth) / 2
        if min(play_x, play_y) < -tuning.OVERHANG:
            continue
        centred = below.size[0] < tuning.SMALL_TOP or (rule.has_front and abs(blob_x) < tuning.CENTRES_ON_TOP)
        reach = max(play_x - (below.size[0] / 4 if below.footprint and not rule.sinks_in else 0.05), 0)
        first = 0.0 if centred else clamp(blob_x, -reach, reach)
        places = dict.fromkeys(clamp(first + step, -reach, reach) for step in tuning.ALONG_THE_TOP)
        for x in places if reach > 0.05 else (0.0, -0.04, 0.04):
            if level < below.top:
                y = _pushed_in(site, option, host, size, x, level)
            elif play_y < 0:
                y = play_y if host.wall else 0.0  # forward, so that it clears the wall
            elif below.size[1] < tuning.SMALL_TOP or below.footprint:
                y = min(play_y * 0.5, max(play_y - 0.03, 0)) if host.wall else 0.0
            else:
                y = clamp(blob_y, -play_y * 0.8, play_y * 0.8)
            if (
                y is not None
                and dist(spot := below.to_room(x, y), job.instance.centre[:2]) < 2 * tuning.SUPPORT_NEAR
            ):
                cost = site.shift_cost(abs(x - first)) + tuning.OVERHANGING * (min(play_x, play_y) < 0)
                yield propose(job, option, (*spot, level), size, yaw, extra=cost, host=host)


def _pushed_in(
    site: Site, option: Option, host: Placed, size: Point3, x: float, level: float
) -> float | None:
    """Where a guest stops when slid in from the host's front; None if it does not go in."""
    assert host.entry
    below, sinks_in = host.piece, option.rule.sinks_in
    outer, inner = site.catalogue.shapes([host.entry, option.entry])
    slim = (size[0] - 2 * sinks_in, size[1], size[2])
    entered = room_to_enter(outer, below.size, inner, slim, x, level - below.bottom + sinks_in)
    entered = min(entered + (sinks_in or -0.01), below.size[1] - 0.02)
    goes_in = entered >= size[1] + sinks_in * 2 and entered > below.size[1] - tuning.AT_THE_BACK
    return entered - (below.size[1] + size[1]) / 2 if goes_in else None
