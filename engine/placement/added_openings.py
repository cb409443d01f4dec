"""A door and windows for a room that came without them, where the layout leaves room."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from math import dist, inf

import numpy as np
from shapely import Point, Polygon, shortest_line

from engine.geometry.footprints import box_depth, zone_of
from engine.geometry.spans import Span, clamp, free_spans, overlap, span_within, spans_within, widened
from engine.placement import tuning
from engine.placement.lanes import lane, sill_span
from engine.placement.site import Site, chords
from engine.room import DOOR_CLEARANCE, TOUCH, USUAL_HEIGHTS, Opening, Point2, Wall
from engine.rules.faults import WINDOW_DEPTH, blocks_door, hides
from engine.rules.walking import doorstep
from engine.tables.classes import rule_for
from engine.tables.room_types import room_type_for

DOOR_TOP = USUAL_HEIGHTS["door"][1]


def _cheapest_first(choices: Iterable[tuple[float, Opening]]) -> Iterator[Opening]:
    return (opening for _, opening in sorted(choices, key=lambda choice: round(choice[0], 6)))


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
    return Opening(
        "door", *_ends(site, wall, (start, start + width)), 0.0, top, "out" if site.room.is_tight else "in"
    )


def _door_widths(site: Site) -> tuple[float, float]:
    return tuning.TIGHT_DOOR_WIDTHS if site.room.is_tight else tuning.DOOR_WIDTHS


def _door_spans(site: Site, wall: Wall) -> list[Span]:
    width = _door_widths(site)[0]
    size = (width, _door(site, wall, 0.0, width).clearance + 0.01, DOOR_TOP + 0.1)
    return lane(site, wall, size, 0.0, replace(rule_for(""), gap=tuning.JAMB)).spans


def find_door(site: Site, floor: Polygon, before: Opening | None) -> Opening | None:
    """A free place that opens onto `floor`: as `before` if that will do, else near a corner."""
    doors = _cheapest_first(choice for wall in _lines(site) for choice in _doors_in(site, wall, before))
    free = (door for door in doors if not any(blocks_door(piece, door, site.room) for piece in site.pieces))
    return next((door for door in free if floor.intersects(doorstep(door))), None)


def _doors_in(site: Site, wall: Wall, before: Opening | None) -> Iterator[tuple[float, Opening]]:
    """With their costs: at the ends of each free stretch, beside what is yet to be hung, and as before."""
    hung = (job.instance.corners for job in site.waiting if job.mount == "wall")
    wanted, jamb = spans_within(hung, wall, tuning.EDGE, DOOR_CLEARANCE), tuning.JAMB
    main = max(site.placed, key=lambda placed: placed.piece.size[0] * placed.piece.size[1], default=None)
    widths = _door_widths(site)
    old = (before and sill_span(before, wall)) or ()
    for width, (low, high) in product(widths, _door_spans(site, wall)):
        starts = {
            low,
            high - width,
            *old[:1],
            *(at for a, b in wanted for at in (b + jamb, a - jamb - width)),
        }
        for start in sorted(at for at in starts if low - 1e-6 <= at <= high - width + 1e-6):
            framed = widened((start, start + width), jamb)
            lost = widths[0] - width + sum(max(overlap(span, framed), 0) for span in wanted)
            cost = tuning.PER_METRE_OF_DOOR * lost - tuning.PER_METRE_FREE * min(high - low, 2.5)
            cost += tuning.PER_METRE_FROM_CORNER * min(start, wall.length - start - width, 1.5)
            cost -= tuning.SAME_DOOR * any(abs(start - at) < 1e-6 for at in old[:1])
            if main:
                head = main.piece.to_room(0, main.piece.size[1] / 2)
                cost += (main.wall is wall) - tuning.PER_METRE_FROM_MAIN * dist(
                    wall.point(start + width / 2), head
                )
            yield cost, _door(site, wall, start, width)


def least_harmful_door(site: Site, floor: Polygon) -> Opening | None:
    """Where no wall is free: the door that displaces least, for the room to be furnished again around it."""
    kept = replace(site, placed=[placed for placed in site.placed if placed.job is None])
    width, choices = _door_widths(site)[1], []
    for wall in _lines(site):
        for low, high in _door_spans(kept, wall):
            if (play := high - low - width) < 0:
                continue
            for start in np.linspace(low, low + play, int(play / 0.15) + 2).tolist():
                door = _door(site, wall, start, width)
                zone = zone_of(door, door.clearance)
                harm = sum(max(box_depth(zone, p.piece), 0) * 20 / p.rule.order for p in site.placed)
                away = 0 if floor.is_empty else floor.distance(Point(wall.point(start + width / 2, 0.5)))
                choices.append((harm + away, door))
    return next(_cheapest_first(choices), None)


def _window_spans(site: Site, wall: Wall) -> list[Span]:
    """Stretches with nothing tall before them, and no other opening."""
    solid = (placed.piece for placed in site.placed if not placed.rule.at_window)
    tall = (piece.corners for piece in solid if piece.top > tuning.SILLS[1] and piece.bottom < 2.0)
    taken = spans_within(tall, wall, tuning.EDGE, WINDOW_DEPTH + TOUCH)
    taken += [
        widened(span, tuning.JAMB) for each in site.room.openings or () if (span := sill_span(each, wall))
    ]
    return free_spans((0.0, wall.length), taken)


def _window(site: Site, wall: Wall, span: Span) -> Opening | None:
    """A window over a stretch of wall, with its sill above whatever stands there."""
    sill, solid = tuning.SILLS[0], [piece for piece in site.pieces if not piece.rule.at_window]
    for piece in solid:
        own = span_within(piece.corners, wall, tuning.EDGE, WINDOW_DEPTH + TOUCH)
        if own and overlap(own, widened(span, tuning.FRAME)) > 0 and piece.top <= tuning.SILLS[1]:
            sill = max(sill, min(piece.top + 0.06, tuning.BEHIND_A_TAP if piece.rule.likes_a_window else inf))
    top = min(tuning.WINDOW_TOP, site.room.height - 0.25)
    window = Opening("window", *_ends(site, wall, span), sill, top)
    return (
        window
        if top - sill > tuning.LEAST_GLASS and not any(hides(p, window, site.room) for p in solid)
        else None
    )


def _window_behind(site: Site, wall: Wall, curtain: Span) -> Opening | None:
    """A window for a curtain over this stretch of wall, or as near to it as is free."""
    middle, margin, (least, most) = sum(curtain) / 2, tuning.BESIDE_WINDOW, tuning.WINDOW_WIDTHS
    wanted, choices = clamp(curtain[1] - curtain[0] - 2 * margin, 0.8, most), []
    for low, high in _window_spans(site, wall):
        half = min(wanted, high - low - 2 * margin) / 2
        centre = clamp(middle, low + margin + half, high - margin - half)
        if 2 * half >= least and abs(centre - middle) < tuning.AT_WINDOW:
            choices.append((abs(centre - middle) - 2 * half, (centre - half, centre + half)))
    return _window(site, wall, min(choices)[1]) if choices else None


def open_windows_for_curtains(site: Site) -> None:
    """Behind the kept curtains, then behind the blobs of others, largest first."""
    for placed in site.placed:
        if placed.rule.at_window and placed.wall:
            for span in spans_within([placed.piece.corners], placed.wall, 0, 0.5):
                site.open(_window_behind(site, placed.wall, span))
    curtains = [job for job in site.waiting if job.rule.at_window and job.backings]
    for job in sorted(curtains, key=lambda job: -job.instance.count):
        backing = job.backings[0]
        spans = filter(None, (sill_span(window, backing.wall) for window in site.room.windows))
        if not any(a - 0.5 < backing.middle < b + 0.5 for a, b in spans):
            site.open(_window_behind(site, backing.wall, backing.span))


def window_on_a_free_wall(site: Site) -> Opening | None:
    """Over the sink, or amid the widest bare stretch; rather not by the door, nor behind a headboard."""
    choices, least, jamb = [], tuning.WINDOW_WIDTHS[0], tuning.JAMB
    usual = room_type_for(site.room.type).placement.window_width
    hung = [piece.corners for piece in site.pieces if not piece.on_floor and piece.top > tuning.SILLS[0]]
    for wall in _lines(site):
        sinks = [p.piece for p in site.placed if p.rule.likes_a_window and p.wall is wall]
        liked = [wall.locate(sink.position[:2])[0] for sink in sinks]
        shared = any(sill_span(door, wall) for door in site.room.entrances)
        for span in _window_spans(site, wall):
            for low, high in free_spans(span, spans_within(hung, wall, tuning.EDGE, 0.3)):
                over = [along for along in liked if low + 0.3 < along < high - 0.3]
                half = min(usual, high - low - tuning.BESIDE_WINDOW) / 2
                middle = clamp(over[0], low + half + jamb, high - half - jamb) if over else (low + high) / 2
                if 2 * half >= least and (window := _window(site, wall, (middle - half, middle + half))):
                    cost = shared + tuning.PER_METRE_OF_SILL * (window.bottom - tuning.SILLS[0])
                    choices.append((cost - min(high - low, 3.0) - tuning.OVER_THE_SINK * bool(over), window))
    return next(_cheapest_first(choices), None)
