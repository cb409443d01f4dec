"""Fit a curtain to the window that its blob is at."""

from collections.abc import Iterator

from engine.geometry.footprints import distance_to_wall, yaw_facing
from engine.geometry.gaps import gap_of
from engine.geometry.spans import overlap, span_within, widened
from engine.placement import tuning
from engine.placement.jobs import Job, Option
from engine.placement.lanes import lane, sill_span
from engine.placement.model_order import Stance, kinship, ranked
from engine.placement.site import Placed, Site, propose
from engine.room import TOUCH, Opening, Wall


def window_of(site: Site, job: Job) -> tuple[Opening, Wall] | None:
    """The window that a blob is at, and the line for its curtain's rail."""
    gaps = {window: distance_to_wall(window.sill, job.instance.centre[:2]) for window in site.room.windows}
    window = min(gaps, key=gaps.__getitem__, default=None)
    if window is None or gaps[window] > tuning.AT_WINDOW:
        return None
    hole = gap_of(site.room, window)
    for wall in site.walls:
        if max(distance_to_wall(wall, point) for point in hole.path) < TOUCH:
            return window, wall
    # It crosses a corner, so the rail runs straight across, clear of whatever juts into the room.
    sill, out = hole.sill, hole.bulge[1]
    return window, Wall(*(sill.point(along, out) for along in widened((0, sill.length), tuning.PAST_WINDOW)))


def curtain_at(site: Site, window: Opening, wall: Wall) -> Placed | None:
    """The curtain that already hangs at a window."""
    span = sill_span(window, wall)
    for placed in site.placed:
        own = span_within(placed.piece.corners, wall, 0, 0.3) if placed.rule.at_window else None
        if span and own and own[0] < (span[0] + span[1]) / 2 < own[1]:
            return placed
    return None


def hang_curtain(site: Site, job: Job, window: Opening, wall: Wall) -> Placed | None:
    """The best curtain for that window, on the line `wall`."""
    options = ranked(job, kinship(site, job, "wall"), [Stance(job.turn_of(yaw_facing(wall.inward)))])
    return site.cheapest(options, lambda option: _hung(site, job, option, window, wall))


def _hung(site: Site, job: Job, option: Option, window: Opening, wall: Wall) -> Iterator[Placed]:
    """To the floor if the blob is and nothing is in the way; else to the sill, or clear of the furniture."""
    entry, rule, yaw = option.entry, option.rule, yaw_facing(wall.inward)
    if (glass := sill_span(window, wall)) is None:
        return
    top, depth = min(window.top + tuning.ABOVE_WINDOW, site.room.height - 0.03), entry.size[1]
    wanted, middle, hem = widened(glass, tuning.PAST_WINDOW), sum(glass) / 2, tuning.HEM
    before = ((piece, span_within(piece.corners, wall, 0, depth + tuning.OFF_WALL)) for piece in site.pieces)
    tops = [piece.top + hem for piece, own in before if own and overlap(own, wanted) > 0]
    short = max(window.bottom - 0.1, hem)
    bottoms = [short, *sorted(level for level in tops if short < level <= top - rule.height[0])]
    bottoms.insert(0 if job.instance.bottom < tuning.TO_THE_FLOOR else len(bottoms), hem)
    for index, bottom in enumerate(bottoms):
        size = (wanted[1] - wanted[0], depth + tuning.OFF_WALL, top - bottom)
        for low, high in lane(site, wall, size, bottom, rule).spans:
            low, high = max(low, wanted[0]), min(high, wanted[1])
            covered = overlap((low, high), glass) / (glass[1] - glass[0])
            if covered < tuning.COVERS or not low < middle < high:
                continue
            width, height = high - low, top - bottom
            if job.owned:
                width, _, height = entry.size
            elif not entry.made_to_measure:
                width = min(width, entry.size[0] * (1 + tuning.STRETCH) - 1e-3)
                height = min(height, entry.size[2] * (1 + tuning.STRETCH) - 1e-3)
                if width < entry.size[0] * tuning.SQUEEZE or height < entry.size[2] * tuning.SQUEEZE:
                    continue
            position = (*wall.point((low + high) / 2, tuning.OFF_WALL + depth / 2), top - height)
            cost = tuning.PER_SHORTER * index + tuning.PER_METRE_NARROWER * (size[0] - width)
            yield propose(job, option, position, (width, depth, height), yaw, extra=cost, wall=wall)
