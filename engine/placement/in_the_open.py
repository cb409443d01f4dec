"""Fit a piece that needs no wall: on the open floor, or under the ceiling."""

from collections.abc import Iterator
from math import cos, dist, radians, sin

from engine.geometry.footprints import box_depth, covers, to_local, yaw_facing
from engine.geometry.spans import clamp
from engine.placement import tuning
from engine.placement.jobs import Job, Option
from engine.placement.lanes import lane, nearest_slot
from engine.placement.site import Placed, Site, propose
from engine.room import Point2, Point3, Wall
from engine.rules.relations import SIDE_TABLE
from engine.tables.rule import Rule


def turn_costs(site: Site, job: Job) -> list[float]:
    """What each turn costs, where the blob's shape leaves the facing open."""
    turns, instance = job.match.stock.turns, job.instance
    costs = looking_away(site, job)
    for turn in range(turns):
        quarter, askew = divmod(turn * 4, turns)
        cost = job.rule.askew if askew else 0.0
        if job.rule.has_front or job.rule.sits_at:
            hemmed = instance.hemmed[quarter:] + instance.hemmed[:quarter]  # from this turn's front
            cost += tuning.HEMMED_IN * max(hemmed[0], hemmed[bool(askew)])
            cost += tuning.HEMMED_IN / 3 * (max(hemmed) - hemmed[2])
        costs[turn] += cost + _crosswise(site, job, turn)
    return costs


def _crosswise(site: Site, job: Job, turn: int) -> float:
    """What it costs for the user's coffee table to end at its sofa: a deep one's blob is often square."""
    if not job.owned or job.rule.has_front:
        return 0.0
    for other in site.labelled(job.rule.centres_on):
        if other.rule.has_front and -2 < to_local(other.piece, job.instance.centre)[1] < 0:
            along = job.yaw_of(turn) + 90 * (job.owned.size[1] > job.owned.size[0])
            return tuning.CROSSWISE * abs(sin(radians(along - other.piece.yaw)))
    return 0.0


def looking_away(site: Site, job: Job) -> list[float]:
    """What each turn costs for not facing what such a piece looks at."""
    turns, (x, y, _) = range(job.match.stock.turns), job.instance.centre
    if (target := _looked_at(site, job)) is None:
        return [0.0 for _ in turns]
    wanted = yaw_facing((target[0] - x, target[1] - y))
    return [tuning.LOOKING_AWAY * (1 - cos(radians(job.yaw_of(turn) - wanted))) / 2 for turn in turns]


def _looked_at(site: Site, job: Job) -> Point2 | None:
    here = job.instance.centre[:2]
    things = [(p.piece.label, p.rule, p.piece.position[:2], max(p.piece.size[:2])) for p in site.placed]
    blobs = (other.instance for other in site.waiting)
    things += [(blob.label, blob.rule, blob.centre[:2], dist(*blob.corners[::2]) * 0.75) for blob in blobs]

    def draws_the_eye(rule: Rule, length: float) -> bool:
        if site.by_kind and (rule.seats or rule.near):  # of the tables, only one that stands before a seat
            return bool(rule.centres_on)
        return length >= SIDE_TABLE or bool(job.rule.needs)

    for label in job.rule.looks_at:
        spots = [at for name, rule, at, length in things if name == label and draws_the_eye(rule, length)]
        if spots and dist(nearest := min(spots, key=lambda at: dist(at, here)), here) < tuning.IN_SIGHT:
            return nearest
    return site.room.polygon.centroid.coords[0] if job.rule.sits_at else None


def on_open_floor(site: Site, job: Job, option: Option) -> Iterator[Placed]:
    """Where the blob is if there is room; else slid along one of its own axes, then along both."""
    entry, rule, yaw = option.entry, option.rule, job.yaw_of(option.turn)
    width, depth, height = entry.size
    if entry.made_to_measure:
        width = clamp(job.extent_across(yaw), max(depth, 1.5 * rule.narrowest), rule.length[1])
    centre = _lined_up(site, job, option)
    tight = tuning.CRAMPED if rule.margin else 0.0
    at_wall = site.by_kind and any(backing.gap < site.stride / 2 for backing in job.backings)
    ways = [(1.0, True, rule.gap if at_wall else rule.margin, 0.0)] if rule.margin else []
    ways += [(1.0, True, 0.0, tight), (tuning.SQUEEZE, True, 0.0, tight)]
    if not rule.sits_at:  # a chair at no table is better left out than wedged in
        ways.append((tuning.SQUEEZE, False, 0.0, tight + tuning.CRAMPED))

    def slid(size: Point3, yaw: float, aside: float, roomy: bool, margin: float) -> Point2 | None:
        size = (size[0] + 2 * margin, size[1] + 2 * margin, size[2])
        c, s, back = cos(radians(yaw)), sin(radians(yaw)), size[1] / 2 + aside
        start = (centre[0] - s * back, centre[1] + c * back)
        line, reach = Wall(start, (start[0] - c, start[1] - s)), size[0] / 2 + tuning.MOST_SHIFT * 0.6
        free = lane(site, line, size, 0.0, rule, roomy=roomy, aisles=margin > 0, whole=(-reach, reach))
        slot = nearest_slot(free.spans, 0.0, size[0], size[0])
        return line.point(sum(slot) / 2, size[1] / 2) if slot else None

    for scale, roomy, margin, cost in ways:
        size = (width * scale, depth * scale, height)
        per_metre = site.shift_cost(0.5 if margin and not (site.by_kind and rule.sits_at) else 1.0)
        least_cost = option.cost + cost + tuning.PER_SQUEEZE * (1 - scale)
        for aside in tuning.ASIDE[: 1 + 4 * job.latitude]:
            if least_cost + per_metre * abs(aside) >= site.to_beat:
                break
            spots = []
            for quarter in (0, 1):
                turned = (size[quarter], size[1 - quarter], height)
                if spot := slid(turned, yaw + 90 * quarter, aside, roomy, margin):
                    spots.append(spot)
                    if dist(spot, centre) < 0.01:
                        break
            if spots:
                spot = min(spots, key=lambda spot: dist(spot, centre))
                extra = cost + per_metre * dist(spot, centre)
                yield propose(job, option, (*spot, 0.0), size, yaw, extra=extra)
                if dist(spot, centre) < abs(aside) + 0.3:
                    break


def _lined_up(site: Site, job: Job, option: Option) -> Point2:
    """The blob's centre, or the nearest point on the centre line of what it nearly lines up with."""
    for other in site.labelled(option.rule.centres_on):
        x, y = to_local(other.piece, job.instance.centre)
        if (
            other.rule.has_front
            and not other.piece.footprint
            and abs(x) < tuning.CENTRES_BEFORE
            and -2 < y < 0
        ):
            return other.piece.to_room(0, y)
    return job.instance.centre[:2]


def under_ceiling(site: Site, job: Job, option: Option) -> Iterator[Placed]:
    """Centred over a table, or in the room, if it nearly is; never in the way of a head."""
    here, yaw, reach = job.instance.centre[:2], job.yaw_of(option.turn), tuning.TO_THE_MIDDLE
    tables = [p for p in site.placed if p.piece.label in option.rule.centres_on or p.rule.seats]
    centres = [(p.piece.position[:2], tuning.TO_A_TABLE if p.rule.margin else reach) for p in tables]
    centres.sort(key=lambda centre: dist(centre[0], here))
    centres.append((site.room.polygon.centroid.coords[0], reach))
    near = [at for at, reach in centres if dist(at, here) < reach]
    steps = [(0.0, 0.0)] + [
        (x * d, y * d) for d in (0.25, 0.5) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))
    ]
    c, s = cos(radians(job.frame.angle)), sin(radians(job.frame.angle))
    spots = near[:1] + [(here[0] + x * c - y * s, here[1] + x * s + y * c) for x, y in steps]
    width, depth, height = option.entry.size
    for index, spot in enumerate(spots):
        fitted = height if job.owned else min(height, site.room.height - _headroom(site, option, spot))
        if fitted >= height * tuning.SQUEEZE:
            position, size = (*spot, site.room.height - fitted), (width, depth, fitted)
            cost = site.shift_cost(dist(spot, here)) if index else 0
            lamp = propose(job, option, position, size, yaw, extra=cost)
            if all(piece.top < position[2] or box_depth(piece, lamp.piece) < -0.1 for piece in site.pieces):
                yield lamp


def _headroom(site: Site, option: Option, spot: Point2) -> float:
    """The lowest that a lamp may hang at a spot: lower over a table than where people walk."""
    beneath = (piece for piece in site.pieces if piece.on_floor and covers(piece, spot))
    top = max((piece.top for piece in beneath if piece.label not in option.rule.nests_in), default=0.0)
    if tuning.LOWEST_TABLE < top < tuning.HIGHEST_TABLE:
        return max(tuning.EYE_LINE, top + tuning.OVER_A_TABLE)
    return tuning.HEAD_HEIGHT
