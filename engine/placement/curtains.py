"""Fit a curtain to the window that its blob is at."""

from collections.abc import Iterator

from engine.geometry.footprints import TOUCH, distance_to_wall, span_within, yaw_facing
from engine.geometry.gaps import gap_of
from engine.placement.jobs import Job, Option
from engine.placement.lanes import lane, sill_span
from engine.placement.model_order import kinship, ranked
from engine.placement.site import SQUEEZE, STRETCH, Placed, Site, propose
from engine.room import Opening, Wall

WITHIN = 1.0  # metres between a blob's middle and its window
PAST_WINDOW = 0.22  # at each side
ABOVE_WINDOW = 0.2
OFF_WALL = 0.03  # clear of the frame
HEM = 0.02
COVERS = 0.75  # the least share of the window's width


def window_of(site: Site, job: Job) -> tuple[Opening, Wall] | None:
    here = job.instance.centre[:2]

    def gap(window: Opening) -> float:
        return distance_to_wall(Wall(window.start, window.end), here)

    window = min(site.room.windows, key=gap, default=None)
    if window is None or gap(window) > WITHIN:
        return None
    hole = gap_of(site.room, window)
    for wall in site.walls:
        if max(distance_to_wall(wall, point) for point in hole.path) < TOUCH:
            return window, wall
    # It crosses a corner, so the rail runs straight across, clear of whatever juts into the room.
    sill, out = hole.sill, hole.bulge[1]
    return window, Wall(sill.point(-PAST_WINDOW, out), sill.point(sill.length + PAST_WINDOW, out))


def curtain_at(site: Site, window: Opening, wall: Wall) -> Placed | None:
    """The curtain that already hangs at a window."""
    span = sill_span(window, wall)
    for placed in site.placed:
        own = span_within(placed.corners, wall, 0, 0.3) if placed.rule.at_window else None
        if span and own and own[0] < (span[0] + span[1]) / 2 < own[1]:
            return placed
    return None


def hang_curtain(site: Site, job: Job, window: Opening, wall: Wall) -> Placed | None:
    stance = (job.turn_of(yaw_facing(wall.inward)), 0.0, None, None)
    options = ranked(job, kinship(site, job, "wall"), [stance])
    return site.cheapest(options, lambda option: _hung(site, job, option, window, wall))


def _hung(site: Site, job: Job, option: Option, window: Opening, wall: Wall) -> Iterator[Placed]:
    """To the floor if the blob is and nothing is in the way; else to the sill, or clear of the furniture."""
    entry, rule = option.entry, option.rule
    if (glass := sill_span(window, wall)) is None:
        return
    top, depth = min(window.top + ABOVE_WINDOW, site.room.height - 0.03), entry.size[1]
    wanted, middle = (glass[0] - PAST_WINDOW, glass[1] + PAST_WINDOW), (glass[0] + glass[1]) / 2
    tops = [
        other.piece.top + HEM
        for other in site.placed
        if (own := span_within(other.corners, wall, 0, depth + OFF_WALL))
        and own[0] < wanted[1]
        and own[1] > wanted[0]
    ]
    short = max(window.bottom - 0.1, HEM)
    bottoms = [short, *sorted(level for level in tops if short < level <= top - rule.height[0])]
    for index, bottom in enumerate([HEM, *bottoms] if job.instance.bottom < 0.5 else [*bottoms, HEM]):
        size = (wanted[1] - wanted[0], depth + OFF_WALL, top - bottom)
        for low, high in lane(site, wall, size, bottom, rule).spans:
            low, high = max(low, wanted[0]), min(high, wanted[1])
            covered = (min(high, glass[1]) - max(low, glass[0])) / (glass[1] - glass[0])
            if covered < COVERS or not low < middle < high:
                continue
            width, height = high - low, top - bottom
            if not entry.made_to_measure:
                width = min(width, entry.size[0] * (1 + STRETCH) - 1e-3)
                height = min(height, entry.size[2] * (1 + STRETCH) - 1e-3)
                if width < entry.size[0] * SQUEEZE or height < entry.size[2] * SQUEEZE:
                    continue
            position = (*wall.point((low + high) / 2, OFF_WALL + depth / 2), top - height)
            cost = 0.1 * index + 2 * (size[0] - width)
            yield propose(
                job, option, position, (width, depth, height), yaw_facing(wall.inward), extra=cost, wall=wall
            )
