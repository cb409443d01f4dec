"""A door and windows for a room that came without them, where the layout leaves room."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist, inf

import numpy as np
from shapely import Point, Polygon, shortest_line

from engine.geometry.footprints import Corners, Span, box_depth, free_spans, span_within, zone_of
from engine.placement.jobs import Job
from engine.placement.lanes import FRAME, clamp, lane, sill_span
from engine.placement.site import Site, chords
from engine.room import DOOR_CLEARANCE, Opening, Point2, Wall
from engine.rules.faults import WINDOW_DEPTH, blocks_door, hides
from engine.rules.walking import doorstep
from engine.tables.classes import rule_for

Choices = list[tuple[float, int, Opening]]  # cost, then the order found

DOOR_WIDTHS, DOOR_TOP = (0.86, 0.72), 2.05
JAMB = FRAME + 0.02
WINDOW_WIDTHS = (0.6, 1.5, 2.8)  # least, usual, most
SILLS, WINDOW_TOP = (0.9, 1.3), 2.2  # usual and highest
BEHIND_A_TAP = 1.05
BESIDE_WINDOW = 0.2  # curtain, or bare wall


def _lines(site: Site) -> tuple[Wall, ...]:
    """Where an opening may go: in a wall, or across the facets of a curve."""
    return *site.walls, *chords(site.walls)


def _ends(site: Site, line: Wall, span: Span) -> tuple[Point2, Point2]:
    """A stretch of one of those lines, with its ends on the outline."""
    start, end = map(line.point, span)
    if line not in site.walls:
        start, end = (shortest_line(site.room.polygon.exterior, Point(at)).coords[0] for at in (start, end))
    return start, end


def _door(site: Site, wall: Wall, start: float, width: float) -> Opening:
    top = min(DOOR_TOP, site.room.height - 0.1)
    return Opening("door", *_ends(site, wall, (start, start + width)), 0.0, top, "in")


def _door_spans(site: Site, wall: Wall) -> list[Span]:
    size = (DOOR_WIDTHS[0], DOOR_WIDTHS[0] + 0.01, DOOR_TOP + 0.1)
    return lane(site, wall, size, 0.0, replace(rule_for(""), gap=JAMB)).spans


def find_door(site: Site, floor: Polygon, before: Opening | None) -> Opening | None:
    """A free place that opens onto `floor`: as `before` if that will do, else near a corner."""
    hung = [job.instance.corners for job in site.waiting if job.instance.mounts[0] == "wall"]
    main = max(site.placed, key=lambda placed: placed.piece.size[0] * placed.piece.size[1], default=None)
    choices = Choices()
    for wall in _lines(site):
        spans, wanted = _door_spans(site, wall), _spans_of(hung, wall, DOOR_CLEARANCE)
        old = sill_span(before, wall) if before else None
        for width in DOOR_WIDTHS:
            for low, high in spans:
                starts = {
                    low,
                    high - width,
                    *(end + JAMB for _, end in wanted),
                    *(a - JAMB - width for a, _ in wanted),
                }
                for start in sorted(starts | ({old[0]} if old else set())):
                    if low - 1e-6 <= start <= high - width + 1e-6:
                        cost = 4 * (DOOR_WIDTHS[0] - width) - 2 * bool(old and abs(start - old[0]) < 1e-6)
                        cost += sum(
                            4 * max(min(b, start + width + JAMB) - max(a, start - JAMB), 0) for a, b in wanted
                        )
                        cost += 0.3 * min(start, wall.length - start - width, 1.5) - 0.1 * min(
                            high - low, 2.5
                        )
                        if main:  # people enter away from the bed or the sofa
                            head = main.piece.to_room(0, main.piece.size[1] / 2)
                            cost += (main.wall is wall) - 0.25 * dist(wall.point(start + width / 2), head)
                        choices.append((round(cost, 6), len(choices), _door(site, wall, start, width)))
    free = (
        door for *_, door in sorted(choices) if not any(blocks_door(p, door, site.room) for p in site.pieces)
    )
    return next((door for door in free if floor.intersects(doorstep(door))), None)


def least_harmful_door(site: Site, floor: Polygon) -> Opening | None:
    """Where no wall is free: the door that displaces least, for the room to be furnished again around it."""
    kept = replace(site, placed=[placed for placed in site.placed if placed.job is None])
    width, choices = DOOR_WIDTHS[1], Choices()
    for wall in _lines(site):
        for low, high in _door_spans(kept, wall):
            if (play := high - low - width) < 0:
                continue
            for start in np.linspace(low, low + play, int(play / 0.15) + 2).tolist():
                zone = zone_of(door := _door(site, wall, start, width), DOOR_CLEARANCE)
                harm = sum(max(box_depth(zone, p.piece), 0) * 20 / p.rule.order for p in site.placed)
                away = 0 if floor.is_empty else floor.distance(Point(wall.point(start + width / 2, 0.5)))
                choices.append((round(harm + away, 6), len(choices), door))
    return min(choices)[2] if choices else None


def _spans_of(outlines: Sequence[Corners], wall: Wall, depth: float) -> list[Span]:
    return [span for corners in outlines if (span := span_within(corners, wall, 0.003, depth))]


def _window_spans(site: Site, wall: Wall) -> list[Span]:
    """Stretches with nothing tall before them, and no other opening."""
    tall = [
        p.corners
        for p in site.placed
        if p.piece.top > SILLS[1] and not p.rule.at_window and p.piece.bottom < 2.0
    ]
    taken = _spans_of(tall, wall, WINDOW_DEPTH + 0.01)
    for opening in site.room.openings or ():
        if span := sill_span(opening, wall):
            taken.append((span[0] - JAMB, span[1] + JAMB))
    return free_spans((0.0, wall.length), taken)


def _window(site: Site, wall: Wall, span: Span) -> Opening | None:
    """A window over a stretch of wall, with its sill above whatever stands there."""
    sill = SILLS[0]
    for other in site.placed:
        own = None if other.rule.at_window else span_within(other.corners, wall, 0.003, WINDOW_DEPTH + 0.01)
        if own and own[0] < span[1] + FRAME and own[1] > span[0] - FRAME and other.piece.top <= SILLS[1]:
            sill = max(sill, min(other.piece.top + 0.06, BEHIND_A_TAP if other.rule.likes_a_window else inf))
    top = min(WINDOW_TOP, site.room.height - 0.25)
    window = Opening("window", *_ends(site, wall, span), sill, top)
    hidden = any(not p.rule.at_window and hides(p.piece, window, site.room) for p in site.placed)
    return window if top - sill > 0.5 and not hidden else None


def window_behind(site: Site, wall: Wall, curtain: Span) -> Opening | None:
    """A window for a curtain over this stretch of wall, or as near to it as is free."""
    middle, best = (curtain[0] + curtain[1]) / 2, None
    wanted = clamp(curtain[1] - curtain[0] - 2 * BESIDE_WINDOW, 0.8, WINDOW_WIDTHS[2])
    for low, high in _window_spans(site, wall):
        half = min(wanted, high - low - 2 * BESIDE_WINDOW) / 2
        centre = clamp(middle, low + BESIDE_WINDOW + half, high - BESIDE_WINDOW - half)
        cost = abs(centre - middle) - 2 * half
        if 2 * half >= WINDOW_WIDTHS[0] and abs(centre - middle) < 1.0 and (best is None or cost < best[0]):
            best = (cost, (centre - half, centre + half))
    return _window(site, wall, best[1]) if best else None


def windows_for_curtains(site: Site) -> Iterator[Opening]:
    """Each is found with the earlier ones already open."""
    for placed in site.placed:
        if (
            placed.rule.at_window
            and placed.wall
            and (span := span_within(placed.corners, placed.wall, 0, 0.5))
        ):
            yield from filter(None, [window_behind(site, placed.wall, span)])
    curtains: list[Job] = [job for job in site.waiting if job.rule.at_window and job.backings]
    for job in sorted(curtains, key=lambda job: -job.instance.count):
        backing = job.backings[0]
        spans = filter(None, (sill_span(window, backing.wall) for window in site.room.windows))
        if not any(a - 0.5 < backing.middle < b + 0.5 for a, b in spans):
            yield from filter(None, [window_behind(site, backing.wall, backing.span)])


def window_on_a_free_wall(site: Site) -> Opening | None:
    """Over the sink, or amid the widest bare stretch; rather not by the door, nor behind a headboard."""
    choices = Choices()
    for wall in _lines(site):
        hung = [p.corners for p in site.placed if p.piece.bottom > 0.1 and p.piece.top > SILLS[0]]
        liked = [
            wall.locate(p.piece.position[:2])[0]
            for p in site.placed
            if p.rule.likes_a_window and p.wall is wall
        ]
        shared = any(sill_span(door, wall) for door in site.room.entrances)
        for span in _window_spans(site, wall):
            for low, high in free_spans(span, _spans_of(hung, wall, 0.3)):
                over = [along for along in liked if low + 0.3 < along < high - 0.3]
                half = min(WINDOW_WIDTHS[1], high - low - BESIDE_WINDOW) / 2
                middle = clamp(over[0], low + half + JAMB, high - half - JAMB) if over else (low + high) / 2
                if 2 * half >= WINDOW_WIDTHS[0] and (
                    window := _window(site, wall, (middle - half, middle + half))
                ):
                    cost = shared + 3 * (window.bottom - SILLS[0]) - min(high - low, 3.0) - 3 * bool(over)
                    choices.append((round(cost, 6), len(choices), window))
    return min(choices)[2] if choices else None
