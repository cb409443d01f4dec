"""Stand a piece on, or in, another: a lamp on a table, a television in its niche, a pillow on a sofa."""

from collections.abc import Iterator
from functools import partial
from math import dist

from engine.geometry.footprints import distance_to_box, to_local
from engine.placement.contact import room_to_enter
from engine.placement.jobs import Job, Option
from engine.placement.lanes import clamp
from engine.placement.model_order import kinship, ranked, wide_enough
from engine.placement.site import SQUEEZE, Placed, Site, propose

WITHIN = 0.6  # metres between a blob and the support that it was meant for
LEVEL = 0.65  # and between its base and that support's surface
OVERHANG = 0.06  # of a lamp's shade or a screen, beyond its support
SMALL_TOP = 0.7  # on a support narrower than this there is one place: the middle


def on_a_support(site: Site, job: Job) -> Placed | None:
    hosts = []
    for host in site.labelled(job.rule.stands_on):
        if (level := _surface(host, job)) is not None:
            gap, rise = distance_to_box(host.piece, job.instance.centre), abs(level - job.instance.bottom)
            if gap < WITHIN and rise < LEVEL:
                hosts.append((gap + rise / 2, level, host))
    for _, level, host in sorted(hosts, key=lambda row: row[0])[:2]:
        turns = job.match.stock.turns
        facings = [job.turn_of(host.piece.yaw)]
        if job.rule.has_front and not (host.wall or host.rule.has_front):
            facings = list(range(0, turns, turns // 4))
        costs = kinship(site, job, "surface", host) + wide_enough(job, job.rule.spans * host.piece.size[0])
        options = ranked(job, costs, [(turn, 0.0, None, None) for turn in facings])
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
    blob_x, blob_y = to_local(below, job.instance.centre)
    for scale in (1.0, SQUEEZE):
        size = (entry.size[0] * scale, entry.size[1] * scale, entry.size[2] * scale)
        width, depth = (size[1], size[0]) if quarters % 2 else size[:2]
        play_x, play_y = (below.size[0] - width) / 2, (below.size[1] - depth) / 2
        if min(play_x, play_y) < -OVERHANG:
            continue
        centred = below.size[0] < SMALL_TOP or (rule.has_front and abs(blob_x) < 0.45)
        reach = max(play_x - (below.size[0] / 4 if below.footprint and not rule.sinks_in else 0.05), 0)
        first = 0.0 if centred else clamp(blob_x, -reach, reach)
        places = dict.fromkeys(
            clamp(first + step, -reach, reach) for step in (0, -0.1, 0.1, -0.25, 0.25, -0.5, 0.5)
        )
        for x in places if reach > 0.05 else (0.0, -0.04, 0.04):
            if level < below.top:
                y = _pushed_in(site, option, host, size, x, level)
            elif play_y < 0:
                y = play_y if host.wall else 0.0  # forward, so that it clears the wall
            elif below.size[1] < SMALL_TOP or below.footprint:
                y = min(play_y * 0.5, max(play_y - 0.03, 0)) if host.wall else 0.0
            else:
                y = clamp(blob_y, -play_y * 0.8, play_y * 0.8)
            if y is not None:
                spot = below.to_room(x, y)
                cost = site.shift_cost(abs(x - first)) + (0.3 if min(play_x, play_y) < 0 else 0)
                if dist(spot, job.instance.centre[:2]) < 2 * WITHIN:
                    yield propose(
                        job, option, (*spot, level), size, below.yaw + 90 * quarters, extra=cost, host=host
                    )


def _pushed_in(
    site: Site, option: Option, host: Placed, size: tuple[float, float, float], x: float, level: float
) -> float | None:
    """Where a guest stops when slid in from the host's front; None if it does not go in."""
    assert host.entry
    below, sinks_in = host.piece, option.rule.sinks_in
    outer, inner = site.catalogue.shapes([host.entry, option.entry])
    slim = (size[0] - 2 * sinks_in, size[1], size[2])
    entered = room_to_enter(outer, below.size, inner, slim, x, level - below.bottom + sinks_in)
    entered = min(entered + (sinks_in or -0.01), below.size[1] - 0.02)
    at_the_back = entered > below.size[1] - 0.65
    return (
        entered - (below.size[1] + size[1]) / 2 if entered >= size[1] + sinks_in * 2 and at_the_back else None
    )
