"""Where along a line a box can stand. Sliding in one dimension is exact, so pieces end up snug."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from math import inf

from engine.geometry.footprints import dot, zone_of
from engine.geometry.spans import Span, clamp, free_spans, overlap, span_within, spans_within, widened
from engine.placement import tuning
from engine.placement.site import Placed, Site
from engine.room import TOUCH, Opening, Point3, Room, Wall
from engine.rules.faults import MOST_HIDDEN, WINDOW_DEPTH, share_of_height
from engine.tables.rule import Rule


@dataclass(frozen=True)
class Lane:
    """The stretches of a line that are free for a box, in metres along it."""

    spans: list[Span]
    firm: frozenset[float]  # ends of spans that are a wall or a piece, and so worth standing against


@lru_cache(maxsize=512)
def _walls_across(walls: tuple[Wall, ...], line: Wall, depth: float) -> tuple[Span, ...]:
    return tuple(
        spans_within(((wall.start, wall.end) for wall in walls), line, tuning.EDGE, depth - tuning.EDGE)
    )


def sill_span(opening: Opening, line: Wall) -> Span | None:
    """The stretch of `line` that an opening takes, if it is on that line."""
    (a, out_a), (b, out_b) = line.locate(opening.start), line.locate(opening.end)
    return (min(a, b), max(a, b)) if max(abs(out_a), abs(out_b)) < tuning.ON_LINE else None


def lane(
    site: Site,
    line: Wall,
    size: Point3,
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
    top, gap, standing = bottom + height, rule.gap, bottom <= TOUCH
    near, far = tuning.EDGE, depth - tuning.EDGE
    firm = [widened(span, gap) for span in _walls_across(site.walls, line, depth)]
    loose = list(_before_doors(site, line, size, bottom, rule))
    loose += _before_windows(site.room, line, size, bottom, rule, roomy)
    for other in site.placed:
        piece = other.piece
        headroom = 0 if piece.label in rule.above else other.rule.headroom
        if piece.bottom < top + rule.headroom - near and piece.top + headroom > bottom + near:
            if span := span_within(piece.corners, line, near, far):
                firm.append(widened(span, 0 if other.rule.in_run and standing else gap))
                if roomy and (elbow := _elbow_room(rule, bottom, top, other)):
                    loose.append(widened(firm[-1], elbow))
            elif roomy and rule.clearance and piece.label not in rule.needs:
                loose += spans_within([piece.corners], line, depth, depth + rule.clearance)
        if roomy and standing and piece.on_floor and other.wall is not line and not other.host:
            before = other.aisle if aisles and other.rule.aisle else other.front_zone
            loose += spans_within([before.corners], line, near, far) if before.size[1] else ()
    if whole:
        return Lane(free_spans(whole, firm + loose), frozenset())
    if roomy and not standing:  # a picture keeps out of corners
        loose += [(0.0, gap + rule.elbow), (line.length - gap - rule.elbow, line.length)]
    whole = (gap, line.length - gap)
    return Lane(free_spans(whole, firm + loose), frozenset(chain(whole, *firm)))


def _elbow_room(rule: Rule, bottom: float, top: float, other: Placed) -> float:
    if bottom:  # a hung piece does not mind a lamp or a headboard that ends below its own top
        return rule.elbow if other.piece.top >= top or (other.wall and not other.piece.on_floor) else 0.0
    return max(rule.elbow, other.rule.elbow * rule.used) if other.piece.on_floor else 0.0


def _before_doors(site: Site, line: Wall, size: Point3, bottom: float, rule: Rule) -> Iterator[Span]:
    # A sofa or a run may stand along an open side, but not what needs a wall or would shut it off.
    room, needs_a_wall = site.room, bottom or size[2] > tuning.SEEN_OVER or rule.backs_onto_wall
    for door in room.entrances if needs_a_wall else room.doorways:
        square = line in site.walls and abs(dot(line.direction, door.sill.direction)) < tuning.SIDE_ON
        facing = line in site.walls and (rule.in_run or rule.built_in) and not sill_span(door, line)
        if site.by_kind and (square or facing) and door not in room.doorways:
            continue  # a wall is furnished right up to the open side that it ends at, or faces in a niche
        zone = zone_of(door, tuning.FRAME if bottom and door not in room.doorways else door.clearance)
        if bottom < door.top + tuning.FRAME and (span := span_within(zone.corners, line, 0, size[1])):
            yield widened(span, tuning.FRAME if sill_span(door, line) else tuning.EDGE)


def _before_windows(
    room: Room, line: Wall, size: Point3, bottom: float, rule: Rule, roomy: bool
) -> Iterator[Span]:
    (width, depth, height), most_hidden, tall = size, MOST_HIDDEN - 0.01, tuning.TALL
    for window in () if rule.at_window else room.windows:
        rise = share_of_height(window, bottom, bottom + height)
        if own := sill_span(window, line):
            glass, hung_over = own[1] - own[0], bottom > TOUCH and rise > -0.02
            if hung_over or rise > tall or (roomy and (rule.headroom or rise > tall * 0.7)):
                yield widened(own, tuning.FRAME)
            elif rise > 0 and (may := most_hidden / rise * glass) < min(width, glass):
                yield min(own[0] + may, own[1] - may), max(own[0] + may, own[1] - may)
        elif rise > 0 and (span := span_within(zone_of(window, WINDOW_DEPTH).corners, line, 0, depth)):
            near, far = sorted(line.locate(end)[1] for end in (window.start, window.end))
            across = overlap((near, far), (0, depth)) / max(far - near, 1e-6)
            if rise * across > most_hidden or far - near < 0.01 < rise - tall:
                yield widened(span, tuning.EDGE)
            elif bottom > TOUCH:
                yield from spans_within([zone_of(window, tuning.FRAME).corners], line, 0, depth)


def nearest_slot(spans: list[Span], middle: float, width: float, least: float) -> Span | None:
    """The stretch nearest to `middle` that is `width` long, or failing that at least `least`."""
    best, best_cost = None, inf
    for low, high in spans:
        if high - low >= least:
            half = min(width, high - low) / 2
            centre = clamp(middle, low + half, high - half)
            if (cost := abs(centre - middle) + width - 2 * half) < best_cost:
                best, best_cost = (centre - half, centre + half), cost
    return best


def span_around(slot: Span, spans: list[Span]) -> Span:
    """The one of `spans` that holds the slot."""
    return next(span for span in spans if span[0] <= slot[0] + 1e-9 and slot[1] - 1e-9 <= span[1])
