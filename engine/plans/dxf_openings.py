"""Doors and windows from their symbols: a leaf's arc, or lines that run along a wall. Metres."""

from collections.abc import Iterator, Sequence
from math import dist
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry, Point

from engine.geometry.footprints import dot
from engine.geometry.spans import overlap
from engine.plans.dxf_marks import Array, Marks, check_count
from engine.plans.survey import LooseOpening
from engine.room import Hinge, OpeningKind, Point2, Wall

MAX_SYMBOLS = 2000  # doors' arcs; and windows, and sliding doors
MAX_SYMBOL_LINES = 20_000
_NARROWEST = 0.35  # a leaf or a pane
_WIDEST_LEAF = 1.4
_NEAR_WALL = 0.25  # a hinge, which may sit on a frame
_DEEPEST = 0.55  # from one line of a symbol to another
_MEETING = 0.08


class _Arc(NamedTuple):
    hinge: Point2
    middle: Point2
    ends: tuple[Point2, Point2]


def radii(arcs: Array) -> Array:
    """Of `Marks.arcs`."""
    return np.linalg.norm(arcs[:, 1] - arcs[:, 0], axis=1)


def sweeps(arcs: Array) -> Array:
    """Degrees that each of `Marks.arcs` turns through."""
    start, middle = ((arcs[:, i] - arcs[:, 0]) @ np.array([1, 1j]) for i in (1, 2))
    return 2 * np.abs(np.angle(middle * start.conj(), deg=True))


def swings_of(marks: Marks, *, named: bool = True) -> Array:
    """The arcs that may be doors'. Those on layers `named` for doors may be drawn ajar."""
    sure, others = marks.arcs_of(*("door", "opening") * named), marks.arcs_of("other", "wall")
    arcs = np.concatenate([sure[abs(sweeps(sure) - 62) < 48], others[abs(sweeps(others) - 90) < 8]])
    arcs = arcs[(radii(arcs) > _NARROWEST) & (radii(arcs) < _WIDEST_LEAF)]
    check_count(len(arcs), MAX_SYMBOLS, "doors")
    return arcs[np.sort(np.unique(arcs[:, [0, 2]].round(2), axis=0, return_index=True)[1])]


def outside_swings(lines: Array, arcs: Array, margin: float = 0.07) -> Array:
    """Without the lines of those arcs and of their leaves, which lie within `margin` of their sectors."""
    if not len(arcs):
        return lines
    beyond = arcs[:, :1] + 1.2 * (arcs - arcs[:, :1])
    fans = shapely.convex_hull(shapely.multipoints(beyond))
    sectors = shapely.intersection(
        fans, shapely.buffer(shapely.points(arcs[:, 0]), radii(arcs), quad_segs=16)
    )
    inside = shapely.STRtree(shapely.linestrings(lines)).query(
        shapely.buffer(sectors, margin, quad_segs=2), "contains"
    )
    return np.delete(lines, inside[1], axis=0)


def hinged_doors(arcs: Array, walls: Geometry, glazing: Geometry, leaves: Array) -> list[LooseOpening]:
    """An arc runs from the shut leaf, which spans a gap in `walls`, to the open one, which is in `leaves`.

    A door may also hang from the `glazing` beside it.
    """
    jambs = shapely.GeometryCollection([walls, glazing])
    drawn = shapely.STRtree(shapely.linestrings(leaves))
    left = [
        _Arc(hinge, middle, (start, end))
        for hinge, start, middle, end in (map(tuple, a) for a in arcs.tolist())
    ]
    doors, paired = [], set[int]()
    hinges = shapely.points(arcs[:, 0])
    for i, j in shapely.STRtree(hinges).query(hinges, "dwithin", 2 * _WIDEST_LEAF).T.tolist():
        one, other = left[i], left[j]
        if i < j and not paired & {i, j} and dist(one.hinge, other.hinge) > 2 * _NARROWEST:
            line = Wall(one.hinge, other.hinge)
            tips = [a for a in one.ends for b in other.ends if dist(a, b) < _MEETING]
            sides = [line.locate(arc.middle)[1] > 0 for arc in (one, other)]
            if not tips or abs(line.locate(tips[0])[1]) > _MEETING or sides[0] != sides[1]:
                continue
            # Two doors may also shut against one thin wall.
            if walls.distance(Point(tips[0])) > _MEETING or walls.contains(Point(tips[0])):
                paired |= {i, j}
                doors.append(_door(line, one, "both"))

    def shutness(arc: _Arc, end: Point2) -> float:
        middle = Point(np.mean([arc.hinge, end], 0))
        is_drawn = len(drawn.query(middle, "dwithin", 0.03)) > 0
        clear = 0.3 if walls.contains(middle) else min(walls.distance(middle), 0.3)
        return float(clear - 2 * jambs.distance(Point(end)) - 0.25 * is_drawn)

    for arc in (arc for number, arc in enumerate(left) if number not in paired):
        if jambs.dwithin(Point(arc.hinge), _NEAR_WALL):
            shut = max(arc.ends, key=lambda end: shutness(arc, end))
            doors += [_door(Wall(arc.hinge, shut), arc, "start")] * jambs.dwithin(Point(shut), _NEAR_WALL)
    return doors


def _door(line: Wall, arc: _Arc, hinge: Hinge) -> LooseOpening:
    is_left = line.locate(arc.middle)[1] > 0
    return LooseOpening("door", line.start, line.end, swing="left" if is_left else "right", hinge=hinge)


def panes(lines: Array, kind: OpeningKind, taken: Sequence[LooseOpening]) -> Iterator[LooseOpening]:
    """One opening for each bundle of lines, along its longest, where none is `taken`. Doors slide."""
    lines = lines[np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1) > _NARROWEST]
    check_count(len(lines), MAX_SYMBOL_LINES, "lines in its doors and windows")
    every = sorted((Wall(tuple(a), tuple(b)) for a, b in lines.tolist()), key=lambda line: -line.length)
    every = [Wall(each.start, each.end) for each in taken] + every
    shapes = shapely.linestrings(np.reshape([(line.start, line.end) for line in every], (-1, 2, 2)))
    tree, used, count = shapely.STRtree(shapes), set[int](), 0
    for index, line in enumerate(every):
        if index in used:
            continue
        check_count(count := count + 1, MAX_SYMBOLS, "doors and windows")
        span, outs = (0.0, line.length), [0.0]
        for other in sorted(set(tree.query(shapes[index], "dwithin", _DEEPEST).tolist()) - used):
            (a, p), (b, q) = sorted(map(line.locate, (every[other].start, every[other].end)))
            if other <= index or other < len(taken) or max(abs(p), abs(q)) > _DEEPEST:
                continue
            # Sliding leaves pass each other; panes only meet.
            is_along = abs(dot(line.direction, every[other].direction)) > 0.99
            if is_along and overlap(span, (a, b)) > (0.01 if index >= len(taken) else (b - a) / 2):
                span, outs = (min(span[0], a), max(span[1], b)), [*outs, p]
                used.add(other)
            elif a > span[0] - _MEETING and b < span[1] + _MEETING:
                used.add(other)
        if index >= len(taken):
            start, end = (line.point(along, float(np.median(outs))) for along in span)
            slides = kind == "door" or span[1] - span[0] > 1.3 * line.length
            yield LooseOpening(kind, start, end, swing="slide" if slides else None)
