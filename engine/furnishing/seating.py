"""Draw chairs up to a desk, a table or an island."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import dist

import numpy as np

from engine.faults import WORKTOP
from engine.furnishing.contact import room_to_enter
from engine.furnishing.jobs import Job, Option
from engine.furnishing.lanes import clamp
from engine.furnishing.ranking import FEW_SIZES, kinship, ranked
from engine.furnishing.site import MOST_SHIFT, SQUEEZE, Placed, Site, propose
from engine.plan_geometry import distance_to_box, to_local
from engine.relations import SIDE_TABLE
from engine.room import Point2

DRAWN_UP = 0.7  # metres from a table within which a chair's middle makes it that table's
ELBOW_ROOM = 0.5
TUCK = 0.16  # how far a chair goes under, if it can
KNUCKLE = 0.04  # kept between chair and table, since a shape is only as fine as its cells
LOWEST_TABLE = 0.65
WRONG_KIND = 1.0


@dataclass(frozen=True)
class Side:
    """One side of a host: 0 is its front, and the rest follow counter-clockwise."""

    host: Placed
    index: int

    @property
    def size(self) -> tuple[float, float, float]:
        width, depth, height = self.host.piece.size
        return (depth, width, height) if self.index % 2 else (width, depth, height)

    def locate(self, point: Point2) -> Point2:
        """(across, out): from the side's middle, and away from its face."""
        x, y = to_local(self.host.piece, point)
        for _ in range(self.index):
            x, y = y, -x
        return x, -y - self.size[1] / 2

    def point(self, across: float, out: float) -> Point2:
        x, y = across, -out - self.size[1] / 2
        for _ in range(self.index):
            x, y = -y, x
        return self.host.piece.to_room(x, y)


def table_for(site: Site, job: Job) -> Placed | None:
    """The table that a chair's blob belongs to. A desk with no chair of its own reaches farther."""
    rule, found = job.rule, []
    for host in site.labelled(rule.sits_at + rule.tucks_under):
        piece = host.piece
        if not host.rule.seats or piece.top < LOWEST_TABLE or max(piece.size[:2]) < SIDE_TABLE:
            continue
        gap, reach = distance_to_box(piece, job.instance.centre), DRAWN_UP
        if host.rule.needs:
            rivals = [
                j for j in site.waiting if j.rule.sits_at and distance_to_box(piece, j.instance.centre) < gap
            ]
            taken = len(rivals) + sum(other.host is host and not other.piece.bottom for other in site.placed)
            reach = MOST_SHIFT if not taken else 0.45 if taken == 1 and piece.size[0] > 1.9 else 0.0
        if gap < reach:
            found.append((gap, host))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def seat_at(site: Site, job: Job, host: Placed) -> Placed | None:
    stock, here = job.match.stock, job.instance.centre[:2]
    costs = kinship(site, job, "floor", host)
    costs += WRONG_KIND * ~stock.where(host.rule.seats, lambda entry, _: entry.kind in host.rule.seats)
    costs += 0.2 * ~stock.where(host.rule.seats[:1], lambda entry, _: entry.kind == host.rule.seats[0])
    for side in _sides(host, here):
        yaw = host.piece.yaw + 90 * side.index + 180
        options = ranked(job, costs, [(job.turn_of(yaw), 0.0, None, None)], FEW_SIZES)
        if seated := site.cheapest(options, partial(_drawn_up, site, job, side=side)):
            return seated
    return None


def _sides(host: Placed, point: Point2) -> list[Side]:
    """Nearest first."""
    if host.rule.needs:
        return [Side(host, 0)]
    return sorted((Side(host, index) for index in range(4)), key=lambda side: -side.locate(point)[1])


def _places(site: Site, job: Job, side: Side) -> list[float]:
    """Evenly spaced places along a side, as many as it or the side opposite has chairs; nearest first."""
    host, length = side.host, side.size[0]
    chairs = [
        other.piece.position[:2] for other in site.placed if other.host is host and not other.piece.bottom
    ]
    chairs += [
        other.instance.centre[:2]
        for other in (job, *site.waiting)
        if other.rule.sits_at and distance_to_box(host.piece, other.instance.centre) < DRAWN_UP
    ]
    sides = [_sides(host, chair)[0].index for chair in chairs]
    most = max(1, int((length - 0.1) / ELBOW_ROOM))
    if _is_round(site, host):
        return [0.0]
    count = min(most, max(1, sides.count(side.index), sides.count((side.index + 2) % 4)))
    pitch = min(max((length - 0.15) / count, ELBOW_ROOM), 0.8)
    across = side.locate(job.instance.centre[:2])[0]
    places = sorted(((i - (count - 1) / 2) * pitch for i in range(count)), key=lambda at: abs(at - across))
    play = max(length / 2 - 0.3, 0)
    return [*places, *dict.fromkeys(clamp(at, -play, play) for at in (across, -0.2, 0.2, -play, play))]


def _is_round(site: Site, host: Placed) -> bool:
    width, depth, _ = host.piece.size
    return bool(
        host.entry and abs(width - depth) < 0.1 and not site.catalogue.shapes([host.entry])[0][1, 1].any()
    )


def _drawn_up(site: Site, job: Job, option: Option, side: Side) -> Iterator[Placed]:
    host, entry, places = side.host, option.entry, _places(site, job, side)
    yaw = host.piece.yaw + 90 * side.index + 180
    may_enter = host.piece.label in job.rule.nests_in or WORKTOP[0] <= host.piece.top <= WORKTOP[1]
    if host.entry and may_enter:
        table, chair = site.catalogue.shapes([host.entry, entry])
        table, chair = np.rot90(table, -side.index), chair[::-1, ::-1]
    for scale in (1.0, SQUEEZE):
        size = (entry.size[0] * scale, entry.size[1] * scale, entry.size[2])
        for index, across in enumerate(places):
            free = (
                room_to_enter(table, side.size, chair, size, across, 0.0) if host.entry and may_enter else 0.0
            )
            most = min(
                free - KNUCKLE,
                size[1] * 0.7,
                0.13 / size[0] if host.piece.label in job.rule.tucks_under else 1,
            )
            for tuck in dict.fromkeys((min(most, TUCK), most)):
                spot = side.point(across, size[1] / 2 - tuck)
                if dist(spot, job.instance.centre[:2]) <= MOST_SHIFT:
                    # At a desk the knee space matters more than the middle does.
                    cost = 0.03 * index + (0.4 if host.rule.needs and most < 0.1 else 0)
                    yield propose(job, option, (*spot, 0.0), size, yaw, extra=cost, host=host)
