"""Draw chairs up to a desk, a table or an island."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from math import dist, inf

import numpy as np
from shapely import contains_xy

from engine.geometry.footprints import distance_to_box, to_local
from engine.geometry.spans import clamp
from engine.placement import tuning
from engine.placement.contact import room_to_enter
from engine.placement.jobs import Job, Option
from engine.placement.model_order import Stance, kinship, ranked
from engine.placement.site import Placed, Site, propose
from engine.room import Point2, Point3
from engine.rules.relations import AT_TABLE, SIDE_TABLE
from engine.rules.supports import MOST_TUCKED, WORKTOP


@dataclass(frozen=True)
class Side:
    """One side of a host: 0 is its front, and the rest follow counter-clockwise."""

    host: Placed
    index: int

    @property
    def size(self) -> Point3:
        width, depth, height = self.host.piece.size
        return (depth, width, height) if self.index % 2 else (width, depth, height)

    @property
    def seat_yaw(self) -> float:
        return self.host.piece.yaw + 90 * self.index + 180

    def locate(self, point: Point2) -> Point2:
        """(across, out): from the side's middle, and away from its face."""
        x, y = to_local(self.host.piece, point)
        for _ in range(self.index):
            x, y = y, -x
        return x, -y - self.size[1] / 2

    def point(self, across: float, out: float) -> Point2:
        """The inverse of `locate`."""
        x, y = across, -out - self.size[1] / 2
        for _ in range(self.index):
            x, y = -y, x
        return self.host.piece.to_room(x, y)


@dataclass(frozen=True)
class Places:
    """Where a chair may go along a side, best first, in metres from its middle."""

    side: Side
    across: list[float]
    row: tuple[float, ...] = ()  # those of the chairs that it stays in line with


def _spot(job: Job, host: Placed) -> Point2:
    """Where a chair's blob is, having followed a free-standing table to wherever that went."""
    x, y, _ = job.instance.centre
    if host.job is None or host.wall:
        return x, y
    (now_x, now_y, _), (then_x, then_y, _) = host.piece.position, host.job.instance.centre
    return x + now_x - then_x, y + now_y - then_y


def table_for(site: Site, job: Job) -> Placed | None:
    """The table that a chair's blob belongs to.

    One that is made for the chair's kind reaches farther, as does a desk with no chair of its own.
    """
    rule, found = job.rule, []
    if not _takes_a_seat(job):
        return None
    for host in site.labelled(rule.sits_at + rule.tucks_under):
        piece = host.piece
        if not host.rule.seats or piece.top < tuning.LOWEST_TABLE or max(piece.size[:2]) < SIDE_TABLE:
            continue
        gap, reach = distance_to_box(piece, _spot(job, host)), AT_TABLE + tuning.SEAT_REACH
        suited = job.instance.kind in host.rule.seats
        reach = tuning.MOST_SHIFT if suited else reach
        if host.rule.needs:
            taken = sum(other.gap_to(piece) < gap for other in site.waiting if _takes_a_seat(other))
            taken += sum(guest.piece.on_floor for guest in site.guests_of(host))
            for_two = taken == 1 and piece.size[0] > tuning.DESK_FOR_TWO
            reach = tuning.MOST_SHIFT if not taken else tuning.SECOND_SEAT if for_two else 0.0
        if gap < reach:
            found.append((gap + tuning.SEAT_REACH * (not suited), host))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _takes_a_seat(job: Job) -> bool:
    """Whether it may be drawn up to a table, as a blob that is known for an armchair may not."""
    return bool(job.rule.sits_at and (job.rule.alone or not job.instance.kind))


def seat_at(site: Site, job: Job, host: Placed) -> Placed | None:
    """The best chair at that table: in its place among the others if it can be, else on any side."""
    stock = job.match.stock
    costs = kinship(site, job, "floor", host)
    costs += tuning.WRONG_KIND * ~stock.where(host.rule.seats, lambda entry, _: entry.kind in host.rule.seats)
    costs += tuning.SECOND_KIND * ~stock.of_kind(host.rule.seats[0])
    even = [] if host.rule.has_front else _laid_evenly(site, job, host)
    anywhere = (Places(side, _places(site, job, side)) for side in _sides(host, _spot(job, host)))
    for places in chain(even, anywhere):
        options = ranked(job, costs, [Stance(job.turn_of(places.side.seat_yaw))], tuning.FEW_SIZES)
        if seated := site.cheapest(options, partial(_drawn_up, site, job, places)):
            return seated
    return None


def _sides(host: Placed, point: Point2) -> list[Side]:
    """Nearest first."""
    if host.rule.needs:
        return [Side(host, 0)]
    return sorted((Side(host, index) for index in range(4)), key=lambda side: -side.locate(point)[1])


def _party(site: Site, job: Job, host: Placed) -> list[Job]:
    """The chairs of a table, whether already seated or not."""
    seated = [p.job for p in site.guests_of(host) if p.job and p.rule.sits_at]
    waiting = [other for other in site.waiting if other.rule.sits_at and table_for(site, other) is host]
    return sorted((*seated, job, *waiting), key=lambda other: other.id)


def _most_along(site: Site, side: Side) -> int:
    return 1 if _is_round(site, side.host) else max(1, int((side.size[0] - 0.1) / tuning.ELBOW_ROOM))


def _evenly(side: Side, count: int) -> list[float]:
    pitch = clamp((side.size[0] - 0.15) / max(count, 1), tuning.ELBOW_ROOM, tuning.WIDEST_PITCH)
    return [(index - (count - 1) / 2) * pitch for index in range(count)]


def _chairs_a_side(chairs: int, most_along: int) -> Iterator[tuple[int, int, int, int]]:
    """The ways to share them out round a table, starting at a long side."""
    pairs = min(chairs // 2, most_along)
    ends = min(chairs - 2 * pairs, 2)
    yield (pairs, min(ends, 1), pairs, ends // 2) if pairs else (1, 0, 0, 0)
    if pairs > 2 and not ends:  # a long table may have a chair at each end though its sides could take more
        yield pairs - 1, 1, pairs - 1, 1


def _laid_evenly(site: Site, job: Job, host: Placed) -> list[Places]:
    """The job's place, if any, when chairs face each other in pairs, and the rest take the table's ends.

    Of the ways to lay it so, the one that moves the chairs least.
    """
    party, sides = _party(site, job, host), [Side(host, index) for index in range(4)]
    best: tuple[float, dict[int, tuple[Side, float]]] = (inf, {})
    layings = (
        (first, counts)
        for first, long in enumerate(sides)
        if long.size[0] >= long.size[1] - tuning.OBLONG
        for counts in _chairs_a_side(len(party), _most_along(site, long))
    )
    for first, counts in layings:
        places = [
            (side, across, side.point(across, tuning.SEAT_OUT))
            for side, count in zip(sides[first:] + sides[:first], counts, strict=True)
            for across in _evenly(side, count)
        ]
        behind = (side.point(across, 3 * tuning.SEAT_OUT) for side, across, _ in places)
        cost = 9.0 * sum(not contains_xy(site.room.polygon, *point) for point in behind)
        seats: dict[int, tuple[Side, float]] = {}
        moves = [(dist(_spot(j, host), spot), j.id, s, at) for j, (s, at, spot) in product(party, places)]
        for metres, guest, side, across in sorted(moves, key=lambda move: move[0]):
            if guest not in seats and (side, across) not in seats.values():
                seats[guest], cost = (side, across), cost + metres
        if cost < best[0] - 1e-6:
            best = cost, seats
    if job.id not in best[1]:
        return []
    side, across = best[1][job.id]
    return [Places(side, [across], tuple(at for other, at in best[1].values() if other == side))]


def _places(site: Site, job: Job, side: Side) -> list[float]:
    """Evenly spaced places along a side, as many as it has chairs, nearest first; then any others."""
    host, most = side.host, _most_along(site, side)
    if _is_round(site, host):
        return [0.0]
    count = sum(_sides(host, _spot(guest, host))[0] == side for guest in _party(site, job, host))
    across, play = side.locate(_spot(job, host))[0], max(side.size[0] / 2 - 0.3, 0)
    places = sorted(_evenly(side, min(most, max(1, count))), key=lambda at: abs(at - across))
    return [*places, *dict.fromkeys(clamp(at, -play, play) for at in (across, -0.2, 0.2, -play, play))]


def _is_round(site: Site, host: Placed) -> bool:
    width, depth, _ = host.piece.size
    if not host.entry or abs(width - depth) >= 0.1:
        return False
    return not site.catalogue.shapes([host.entry])[0][1, 1].any()


def _drawn_up(site: Site, job: Job, places: Places, option: Option) -> Iterator[Placed]:
    side = places.side
    host, entry, label = side.host, option.entry, side.host.piece.label
    may_enter = host.entry and (label in job.rule.nests_in or WORKTOP[0] <= host.piece.top <= WORKTOP[1])
    if host.entry and may_enter:
        table, chair = site.catalogue.shapes([host.entry, entry])
        table, chair = np.rot90(table, -side.index), chair[::-1, ::-1]
    for scale, (index, across) in product((1.0, tuning.SQUEEZE), enumerate(places.across)):
        size = (entry.size[0] * scale, entry.size[1] * scale, entry.size[2])
        # A leg that stops one chair of a row stops them all, or the row would be ragged.
        stops = (room_to_enter(table, side.size, chair, size, at, 0.0) for at in {across, *places.row})
        free = min(stops) if may_enter else 0.0
        allowed = (MOST_TUCKED - 0.01) / size[0] if label in job.rule.tucks_under else inf
        most = min(free - tuning.KNUCKLE, size[1] * 0.7, allowed)
        for tuck in dict.fromkeys((min(most, tuning.TUCK), most)):
            spot = side.point(across, size[1] / 2 - tuck)
            if dist(spot, _spot(job, host)) <= tuning.MOST_SHIFT:
                cost = 0.03 * index + (tuning.NO_KNEE_SPACE if host.rule.needs and most < 0.1 else 0)
                yield propose(job, option, (*spot, 0.0), size, side.seat_yaw, extra=cost, host=host)
