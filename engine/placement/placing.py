"""Send a job to the way of fitting that suits it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import copysign, inf

import numpy as np

from engine.geometry.footprints import distance_to_box
from engine.placement import tuning
from engine.placement.along_walls import against_wall, backing_of
from engine.placement.curtains import curtain_at, hang_curtain, window_of
from engine.placement.in_the_open import looking_away, on_open_floor, turn_costs, under_ceiling
from engine.placement.jobs import Job, Option
from engine.placement.model_order import Stance, kinship, purpose, ranked, wide_enough
from engine.placement.on_supports import on_a_support
from engine.placement.runs import is_run, lay_run
from engine.placement.seating import seat_at, table_for
from engine.placement.site import Placed, Site
from engine.tables.room_types import room_type_for
from engine.tables.rule import Mount


def place(site: Site, job: Job) -> None:
    """Add the job's piece, or pieces, to the site if any way can be found."""
    label, rule = job.instance.label, room_type_for(site.room.type).placement
    if not job.owned and len(site.labelled([label])) >= rule.most.get(label, inf):
        return
    if rule.run and is_run(job):
        lay_run(site, job, rule.run)
        return
    for mount in job.instance.mounts:
        if placed := _mounted(site, job, mount):
            site.placed.append(placed)
            return


def part_of(site: Site, job: Job) -> Placed | None:
    """The piece that a blob is only a fragment of: a desk's other leg, a curtain's other half."""
    instance = job.instance
    if job.owned:
        return None
    if job.rule.at_window:
        at = window_of(site, job)
        return curtain_at(site, *at) if at else None
    for placed in site.labelled([instance.label]):
        piece = placed.piece
        level = piece.bottom - site.stride <= instance.centre[2] <= piece.top + site.stride
        within = tuning.FRAGMENTS if job.rule.split == "never" else 0.0 if job.rule.twins else site.stride / 4
        if level and distance_to_box(piece, instance.centre) < within:
            return placed
    return None


def _mounted(site: Site, job: Job, mount: Mount) -> Placed | None:
    rule = job.rule
    if rule.at_window:
        at = window_of(site, job)
        return hang_curtain(site, job, *at) if at else None
    if mount == "surface":
        return on_a_support(site, job)
    if mount == "ceiling":
        options = ranked(job, kinship(site, job, mount), [Stance(0)])
        return site.cheapest(options, lambda option: under_ceiling(site, job, option))
    if rule.beside or rule.above:
        return _with_its_host(site, job, mount)
    if rule.sits_at and (table := table_for(site, job)):
        return seat_at(site, job, table)

    def fit(option: Option) -> Iterator[Placed]:
        return against_wall(site, job, option) if option.backing else on_open_floor(site, job, option)

    sizes = tuning.FEW_SIZES if rule.wall == "never" else tuning.SIZES_TRIED
    costs = kinship(site, job, mount) + purpose(site, job)
    if mount == "wall" and rule.spans and (below := _below(site, job)):
        costs += wide_enough(job, rule.spans * below.piece.size[0])
    return site.cheapest(ranked(job, costs, _stances(site, job, mount), sizes), fit)


def _below(site: Site, job: Job) -> Placed | None:
    """The piece at a wall that a blob hangs over."""
    hosts = (host for host in site.labelled(job.rule.centres_on) if host.wall and host.piece.on_floor)
    return next((host for host in hosts if job.gap_to(host.piece) == 0), None)


def _stances(site: Site, job: Job, mount: Mount) -> list[Stance]:
    stock = job.match.stock
    if mount == "wall":
        return [Stance(b.turn, b.cost, b) for b in job.backings if b.gap <= 2 * tuning.WALL_REACH["often"]]
    always = stock.where("always", lambda _, rule: rule.wall == "always")
    never = stock.where("never", lambda _, rule: rule.wall == "never")
    reach = tuning.IN_THE_RUN if job.rule.in_run else tuning.WALL_REACH["often"]
    always, never = always | ~job.match.suits, never | ~job.match.suits
    backings = [] if never.all() else job.backings
    # A corner sofa may have either arm at a wall, so what it looks at tells which is its back.
    away = looking_away(site, job) if site.by_kind and not always.all() else [0.0] * stock.turns
    stances = [
        Stance(b.turn, b.cost + away[b.turn], b, ~never if b.gap <= reach else always) for b in backings
    ]
    if (
        always.all()
        or (job.owned and job.rule.needs and backings)
        or (job.rule.in_run and any(b.gap <= reach for b in backings))
    ):
        return stances
    backed = {backing.turn for backing in backings if backing.gap < site.stride}
    for turn, cost in enumerate(turn_costs(site, job)):
        cost += 0 if never.all() else tuning.BACK_TO_A_WALL if turn in backed else tuning.OFF_THE_WALL
        stances.append(Stance(turn, cost, None, ~always))
    return stances


def _with_its_host(site: Site, job: Job, mount: Mount) -> Placed | None:
    """A night stand by its bed, a hood over its stove."""
    hosts = site.labelled(job.rule.beside + job.rule.above)
    for host in sorted(hosts, key=lambda host: job.gap_to(host.piece)):
        backing = backing_of(job, host)
        if backing and job.gap_to(host.piece) <= tuning.MOST_SHIFT:
            costs = kinship(site, job, mount, host)
            if job.rule.above:  # as wide as what it hangs over
                costs += np.abs(job.match.stock.plans[:, 0, 0] - host.piece.size[0] / site.stride) / 2
            options = ranked(job, costs, [Stance(backing.turn, backing=backing)])
            if placed := site.cheapest(options, partial(against_wall, site, job, host=host)):
                _match_twin(site, placed)
                return placed
    return None


def _match_twin(site: Site, new: Placed) -> None:
    """Where the second night stand had to be smaller, the first follows suit."""
    if new.piece.owned or not (new.host and new.wall and new.entry and new.rule.twins):
        return
    width, depth, _ = new.piece.size
    for twin in site.labelled([new.piece.label]):
        if twin.job and not twin.piece.owned and twin.host is new.host and twin.piece.size != new.piece.size:
            along, middle = (new.wall.locate(p.piece.position[:2])[0] for p in (twin, new.host))
            along += copysign(1, middle - along) * (twin.piece.size[0] - width) / 2
            position = (*new.wall.point(along, depth / 2), twin.piece.bottom)
            piece = replace(new.piece, name=twin.piece.name, position=position)
            site.exchange(twin, replace(twin, piece=piece, entry=new.entry))
