"""Part appliances that have ended up too close, so that worktop goes between them."""

from dataclasses import replace
from itertools import permutations

from engine.geometry.footprints import is_near
from engine.geometry.spans import clamp, overlap, widened
from engine.placement import tuning
from engine.placement.lanes import lane
from engine.placement.site import Placed, Site
from engine.rules.spacing import flaws_of_position
from engine.scene import Scene


def part_appliances(site: Site) -> None:
    """Each slides along its wall, away from what its rule keeps it apart from, as far as there is space."""
    rows = [index for index, placed in enumerate(site.placed) if placed.rule.built_in]
    for a, b in permutations(rows, 2):
        for names, *_ in site.placed[a].rule.apart:
            for mover, other in ((b, a), (a, b)) if site.placed[b].piece.names & {*names} else ():
                if is_near(site.placed[a].piece, site.placed[b].piece, tuning.NARROWEST_UNIT):
                    _slide_away(site, site.placed[mover], site.placed[other])


def _slide_away(site: Site, mover: Placed, other: Placed) -> None:
    """With its hood. Nothing moves if that would be no better."""
    if not (mover.job and (wall := mover.wall)):
        return
    piece, guests, before = mover.piece, site.guests_of(mover), list(site.placed)
    rest = replace(site, placed=[placed for placed in before if placed not in (mover, *guests)])
    along, half = wall.locate(piece.position[:2])[0], piece.size[0] / 2
    spans = lane(rest, wall, piece.size, 0.0, mover.rule, roomy=True).spans
    span = max(spans, key=lambda span: overlap(span, (along - half, along + half)), default=None)
    if span is None or span[1] - span[0] < piece.size[0]:
        return
    step = tuning.END_UNIT - piece.polygon.distance(other.piece.polygon)
    away = step if along > wall.locate(other.piece.position[:2])[0] else -step
    shift = clamp(along + away, *widened(span, -half)) - along

    def slid(placed: Placed, host: Placed | None) -> Placed:
        (x, y, z), (dx, dy) = placed.piece.position, wall.direction
        return replace(
            placed, piece=replace(placed.piece, position=(x + shift * dx, y + shift * dy, z)), host=host
        )

    cost, moved = _cost(site, mover), slid(mover, mover.host)
    changes = [(mover, moved), *((guest, slid(guest, moved)) for guest in guests)]
    if (
        abs(shift) > tuning.END_UNIT
        or not all(site.exchange(*each) for each in changes)
        or _cost(site, moved) > cost
    ):
        site.placed[:] = before


def _cost(site: Site, placed: Placed) -> float:
    return sum(flaw.cost for flaw in flaws_of_position(placed.piece, Scene(site.room, tuple(site.pieces))))
