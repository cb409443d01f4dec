"""Fit a piece that needs no wall: on the open floor, or under the ceiling."""

from collections.abc import Iterator
from math import cos, dist, radians, sin

from engine.geometry.footprints import box_depth, distance_to_box, to_local, yaw_facing
from engine.placement.jobs import HEMMED_IN, Job, Option
from engine.placement.lanes import clamp, lane, nearest_slot
from engine.placement.site import CRAMPED, MOST_SHIFT, PER_SQUEEZE, SQUEEZE, Placed, Site, propose
from engine.room import Point2, Point3, Wall
from engine.rules.relations import SIDE_TABLE

NEARLY_CENTRED = 0.35  # metres
TO_A_TABLE, TO_THE_MIDDLE = 1.0, 0.55  # metres that a lamp moves to hang over a dining table, or other middle
ASIDE = (0.0, 0.15, -0.15, 0.35, -0.35, 0.6, -0.6, 0.9, -0.9)  # metres across the line that it slides on
IN_SIGHT = 3.0  # metres within which a seat turns to what it looks at
LOOKING_AWAY = 1.0  # cost of turning its back on that
HEAD_HEIGHT = 1.95
OVER_A_TABLE = 0.65  # the least that a lamp hangs above what stands under it


def turn_costs(site: Site, job: Job) -> list[float]:
    """What each turn costs, where the blob's shape leaves the facing open."""
    turns, instance = job.match.stock.turns, job.instance
    target = _looked_at(site, job)
    wanted = target and yaw_facing((target[0] - instance.centre[0], target[1] - instance.centre[1]))
    costs = []
    for turn in range(turns):
        quarter, askew = divmod(turn * 4, turns)
        cost = job.rule.askew if askew else 0.0
        if job.rule.has_front or job.rule.sits_at:
            cost += HEMMED_IN * max(instance.hemmed[quarter], instance.hemmed[(quarter + bool(askew)) % 4])
            cost += HEMMED_IN / 3 * (max(instance.hemmed) - instance.hemmed[(quarter + 2) % 4])
        if wanted is not None:
            cost += LOOKING_AWAY * (1 - cos(radians(job.yaw_of(turn) - wanted))) / 2
        costs.append(cost)
    return costs


def _looked_at(site: Site, job: Job) -> Point2 | None:
    here = job.instance.centre[:2]
    things = [(p.piece.label, p.piece.position[:2], max(p.piece.size[:2])) for p in site.placed]
    things += [
        (other.instance.label, other.instance.centre[:2], dist(*other.instance.corners[::2]) * 0.75)
        for other in site.waiting
    ]
    for label in job.rule.looks_at:
        spots = [at for name, at, length in things if name == label and length >= SIDE_TABLE]
        if spots and dist(nearest := min(spots, key=lambda at: dist(at, here)), here) < IN_SIGHT:
            return nearest
    return site.room.polygon.centroid.coords[0] if job.rule.sits_at else None


def on_open_floor(site: Site, job: Job, option: Option) -> Iterator[Placed]:
    """Where the blob is if there is room; else slid along one of its own axes, then along both."""
    entry, rule, yaw = option.entry, option.rule, job.yaw_of(option.turn)
    width, depth, height = entry.size
    if entry.made_to_measure:
        width = clamp(job.extent_across(yaw), max(depth, 1.5 * rule.narrowest), rule.length[1])
    centre = _lined_up(site, job, option)
    tight = CRAMPED if rule.margin else 0.0
    ways = [(1.0, True, rule.margin, 0.0)] if rule.margin else []
    ways += [(1.0, True, 0.0, tight), (SQUEEZE, True, 0.0, tight)]
    if not rule.sits_at:  # a chair at no table is better left out than wedged in
        ways.append((SQUEEZE, False, 0.0, tight + CRAMPED))
    for scale, roomy, margin, cost in ways:
        size = (width * scale, depth * scale, height)
        per_metre = site.shift_cost(0.5 if margin else 1.0)
        for aside in ASIDE[: 1 + 4 * job.latitude]:
            if option.cost + cost + PER_SQUEEZE * (1 - scale) + per_metre * abs(aside) >= site.to_beat:
                break
            spots = []
            for quarter in (0, 1):
                turned = (size[quarter], size[1 - quarter], height)
                if spot := _slide(site, option, centre, turned, yaw + 90 * quarter, aside, roomy, margin):
                    spots.append(spot)
                    if dist(spot, centre) < 0.01:
                        break
            if spots:
                spot = min(spots, key=lambda spot: dist(spot, centre))
                extra = cost + per_metre * dist(spot, centre)
                yield propose(job, option, (*spot, 0.0), size, yaw, extra=extra)
                if dist(spot, centre) < abs(aside) + 0.3:
                    break


def _slide(
    site: Site,
    option: Option,
    centre: Point2,
    size: Point3,
    yaw: float,
    aside: float,
    roomy: bool,
    margin: float,
) -> Point2 | None:
    size = (size[0] + 2 * margin, size[1] + 2 * margin, size[2])
    c, s, back = cos(radians(yaw)), sin(radians(yaw)), size[1] / 2 + aside
    start = (centre[0] - s * back, centre[1] + c * back)
    line, reach = Wall(start, (start[0] - c, start[1] - s)), size[0] / 2 + MOST_SHIFT * 0.6
    free = lane(site, line, size, 0.0, option.rule, roomy=roomy, aisles=margin > 0, whole=(-reach, reach))
    slot = nearest_slot(free.spans, 0.0, size[0], size[0])
    return line.point((slot[0] + slot[1]) / 2, size[1] / 2) if slot else None


def _lined_up(site: Site, job: Job, option: Option) -> Point2:
    """The blob's centre, or the nearest point on the centre line of what it nearly lines up with."""
    for other in site.labelled(option.rule.centres_on):
        x, y = to_local(other.piece, job.instance.centre)
        if other.rule.has_front and not other.piece.footprint and abs(x) < NEARLY_CENTRED and -2 < y < 0:
            return other.piece.to_room(0, y)
    return job.instance.centre[:2]


def under_ceiling(site: Site, job: Job, option: Option) -> Iterator[Placed]:
    """Centred over a table, or in the room, if it nearly is; never in the way of a head."""
    here, yaw = job.instance.centre[:2], job.yaw_of(option.turn)
    tables = [p for p in site.placed if p.piece.label in option.rule.centres_on or p.rule.seats]
    centres = [(p.piece.position[:2], TO_A_TABLE if p.rule.margin else TO_THE_MIDDLE) for p in tables]
    centres.sort(key=lambda centre: dist(centre[0], here))
    centres.append((site.room.polygon.centroid.coords[0], TO_THE_MIDDLE))
    near = [at for at, reach in centres if dist(at, here) < reach]
    steps = [
        (0.0, 0.0),
        *((x * d, y * d) for d in (0.25, 0.5) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))),
    ]
    c, s = cos(radians(job.frame.angle)), sin(radians(job.frame.angle))
    spots = near[:1] + [(here[0] + x * c - y * s, here[1] + x * s + y * c) for x, y in steps]
    width, depth, height = option.entry.size
    for index, spot in enumerate(spots):
        beneath = [p.piece for p in site.placed if not p.piece.bottom and distance_to_box(p.piece, spot) == 0]
        over_table = [
            piece.top for piece in beneath if piece.top > 0.65 and piece.label not in option.rule.nests_in
        ]
        lowest = (
            max(1.5, max(over_table) + OVER_A_TABLE) if over_table and max(over_table) < 1.0 else HEAD_HEIGHT
        )
        fitted = min(height, site.room.height - lowest)
        if fitted >= height * SQUEEZE:
            position, size = (spot[0], spot[1], site.room.height - fitted), (width, depth, fitted)
            proposal = propose(
                job, option, position, size, yaw, extra=site.shift_cost(dist(spot, here)) if index else 0
            )
            if all(
                p.piece.top < proposal.piece.bottom or box_depth(p.piece, proposal.piece) < -0.1
                for p in site.placed
            ):
                yield proposal
