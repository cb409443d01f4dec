"""Where along a line a box can stand. Sliding in one dimension is exact, so pieces end up snug."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from engine.geometry.footprints import Corners, Span, corners_of, free_spans, span_within, zone_of
from engine.placement.site import Placed, Site
from engine.room import Opening, Wall
from engine.rules.faults import MOST_HIDDEN, WINDOW_DEPTH
from engine.tables.rule import Rule

EDGE = 0.003  # what only grazes a lane is not in it
FRAME = 0.08  # width of a door's or window's frame
SEEN_OVER = 1.3
TALL = 0.5  # a piece that rises over this share of a window keeps clear of it altogether


@dataclass(frozen=True)
class Lane:
    spans: list[Span]
    firm: frozenset[float]  # ends of spans that are a wall or a piece, and so worth standing against


@lru_cache(maxsize=256)
def _zone(opening: Opening, depth: float) -> Corners:
    return corners_of(zone_of(opening, depth))


@lru_cache(maxsize=512)
def _walls_across(walls: tuple[Wall, ...], line: Wall, depth: float) -> tuple[Span, ...]:
    spans = (span_within((wall.start, wall.end), line, EDGE, depth - EDGE) for wall in walls)
    return tuple(span for span in spans if span)


def sill_span(opening: Opening, line: Wall) -> Span | None:
    """The stretch of `line` that an opening takes, if it is on that line."""
    (a, out_a), (b, out_b) = line.locate(opening.start), line.locate(opening.end)
    return (min(a, b), max(a, b)) if abs(out_a) < 0.06 and abs(out_b) < 0.06 else None


def lane(
    site: Site,
    line: Wall,
    size: tuple[float, float, float],
    bottom: float,
    rule: Rule,
    *,
    roomy: bool = False,
    aisles: bool = False,
    whole: Span | None = None,
) -> Lane:
    """The free stretches for a box whose back is on `line`.

    `roomy` also keeps elbow room, and floor free before this piece and the others; with `aisles`, all the
    floor that those are used in comfort with. `whole` is for a line that is no wall.
    """
    _, depth, height = size
    top, gap = bottom + height, rule.gap
    firm = [(a - gap, b + gap) for a, b in _walls_across(site.walls, line, depth)]
    loose = list(_openings_across(site, line, size, bottom, rule, roomy))
    for other in site.placed:
        piece = other.piece
        headroom = 0 if piece.label in rule.above else other.rule.headroom
        if piece.bottom < top + rule.headroom - EDGE and piece.top + headroom > bottom + EDGE:
            if span := span_within(other.corners, line, EDGE, depth - EDGE):
                apart = 0 if other.rule.in_run and bottom < 0.1 else gap
                firm.append((span[0] - apart, span[1] + apart))
                if roomy and (elbow := _elbow_room(rule, bottom, top, other)):
                    loose.append((span[0] - apart - elbow, span[1] + apart + elbow))
            elif roomy and rule.clearance and piece.label not in rule.needs:
                loose += filter(None, [span_within(other.corners, line, depth, depth + rule.clearance)])
        if roomy and max(bottom, piece.bottom) < 0.1 and other.wall is not line and not other.host:
            before = other.aisle if aisles and other.rule.aisle else other.rule.clearance and other.front_zone
            if before and (span := span_within(before, line, EDGE, depth - EDGE)):
                loose.append(span)
    if whole is None:
        whole = (gap, line.length - gap)
        firm.append((whole[1], whole[0]))
        if roomy and bottom:  # a picture keeps out of corners
            loose += [(0.0, gap + rule.elbow), (line.length - gap - rule.elbow, line.length)]
        edges = frozenset(end for span in firm for end in span)
        return Lane(free_spans(whole, firm[:-1] + loose), edges)
    return Lane(free_spans(whole, firm + loose), frozenset())


def _elbow_room(rule: Rule, bottom: float, top: float, other: Placed) -> float:
    if bottom:  # a hung piece does not mind a lamp or a headboard that ends below its own top
        return rule.elbow if other.piece.top >= top or (other.wall and other.piece.bottom) else 0.0
    return 0.0 if other.piece.bottom else max(rule.elbow, other.rule.elbow * bool(rule.used))


def _openings_across(
    site: Site, line: Wall, size: tuple[float, float, float], bottom: float, rule: Rule, roomy: bool
) -> Iterator[Span]:
    width, depth, height = size
    top = bottom + height
    for door in site.room.entrances:
        clearance = door.clearance
        if door not in site.room.doorways:
            # A sofa or a run may stand along an open side, but not what needs a wall or would shut it off.
            if not (bottom or top > SEEN_OVER or rule.backs_onto_wall):
                continue
            clearance = clearance if not bottom else FRAME
        if bottom < door.top + FRAME and (span := span_within(_zone(door, clearance), line, 0, depth)):
            margin = FRAME if sill_span(door, line) else EDGE
            yield span[0] - margin, span[1] + margin
    for window in () if rule.at_window else site.room.windows:
        rise = (min(top, window.top) - max(bottom, window.bottom)) / (window.top - window.bottom)
        if own := sill_span(window, line):
            hung = bottom > 0.1 and rise > -0.02
            if hung or rise > TALL or (roomy and (rule.headroom or rise > TALL * 0.7)):
                yield own[0] - FRAME, own[1] + FRAME
            elif rise > 0 and (may := (MOST_HIDDEN - 0.01) / rise * (own[1] - own[0])) < min(
                width, own[1] - own[0]
            ):
                yield min(own[0] + may, own[1] - may), max(own[0] + may, own[1] - may)
        elif rise > 0 and (span := span_within(_zone(window, WINDOW_DEPTH), line, 0, depth)):
            outs = sorted(line.locate(end)[1] for end in (window.start, window.end))
            across = (min(outs[1], depth) - max(outs[0], 0)) / max(outs[1] - outs[0], 1e-6)
            if rise * across > MOST_HIDDEN - 0.01 or outs[1] - outs[0] < 0.01 < rise - TALL:
                yield span[0] - EDGE, span[1] + EDGE
            elif bottom > 0.1 and (span := span_within(_zone(window, FRAME), line, 0, depth)):
                yield span


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def nearest_slot(spans: list[Span], middle: float, width: float, least: float) -> Span | None:
    """The stretch nearest to `middle` that is `width` long, or failing that at least `least`."""
    best, best_cost = None, float("inf")
    for low, high in spans:
        if high - low >= least:
            half = min(width, high - low) / 2
            centre = clamp(middle, low + half, high - half)
            if (cost := abs(centre - middle) + width - 2 * half) < best_cost:
                best, best_cost = (centre - half, centre + half), cost
    return best


def span_around(slot: Span, spans: list[Span]) -> Span:
    return next(span for span in spans if span[0] <= slot[0] + 1e-9 and slot[1] - 1e-9 <= span[1])
