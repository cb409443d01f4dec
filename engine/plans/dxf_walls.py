"""Rooms from loose lines, in metres: between close lines is wall, and a gap in a wall is an opening."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import degrees

import numpy as np
import shapely
from shapely import Geometry, LineString, Point, Polygon

from engine.geometry.footprints import dot
from engine.geometry.spans import Span, free_spans, overlap
from engine.geometry.walls import turn_between
from engine.plans.dxf_marks import Array
from engine.plans.openings import REACH
from engine.plans.survey import LooseOpening, WallLine
from engine.plans.tracing import SLIT, bodies, masonry, room_outlines
from engine.room import Wall

CLOSEST = 0.52  # lines that are closer are the faces of one wall; no door is so narrow
SINGLE_LINE = 0.1  # the thickness given to walls that are drawn as one line
_DUCT = 4.0  # square metres
_THICKEST = 0.65
_WIDEST_GAP = 8.0  # that doors and windows fill
_WIDEST_PASSAGE, _DOORWAY = 2.6, 1.2  # of an empty gap: between two jambs, and from one to a wall
_FRAME = 0.15  # between a symbol and its jamb
_NICHE = 2.5  # square metres
_LINTEL = 2.05


def solid_walls(lines: Array, *, single: bool = False) -> tuple[Geometry, bool]:
    """The walls' bodies from lines [N, 2, 2], and whether those were `single` lines, not pairs of faces."""
    ordered = [sorted(map(tuple, line)) for line in lines.round(4).tolist()]
    walls = [WallLine(a, b, SINGLE_LINE * single) for a, b in dict.fromkeys(map(tuple, ordered))]
    drawn = masonry(walls)
    closed = _grown(shapely.union_all([Polygon(), *bodies(walls, CLOSEST / 2)]), -CLOSEST / 2)
    solid = _grown(_grown(closed, -0.005), 0.005)
    length = np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1).sum()
    if not single and solid.area < 0.015 * length:
        return solid_walls(lines, single=True)
    # What is left is lone lines, as round a duct or a pier that is too thick to have closed.
    lone = _grown(drawn - _grown(solid, 0.01), 0.011)
    parts = shapely.get_parts(solid := solid | lone)
    holes = [Polygon(ring) for part in parts for ring in part.interiors if Polygon(ring).area < _DUCT]
    ducts = [hole for hole in holes if (hole.exterior & _grown(lone, 0.001)).length > hole.length / 4]
    return shapely.union_all([solid, *ducts]).simplify(0.001), single


def _grown(shape: Geometry, metres: float) -> Geometry:
    return shape.buffer(metres, join_style="mitre", mitre_limit=2)


def _jambs(solid: Geometry) -> Iterator[tuple[Wall, float, bool]]:
    """Each end of a wall: a metre on from its middle, its thickness, and whether the wall is longer."""
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(solid.simplify(0.008)))):
        corners = list(shapely.remove_repeated_points(ring).coords)
        edges = list(map(Wall, corners, corners[1:]))
        for before, edge, after in zip(edges[-1:] + edges, edges, edges[1:] + edges[:1], strict=False):
            turns = degrees(turn_between(before, edge)), degrees(turn_between(edge, after))
            if 0.02 < edge.length < _THICKEST and all(abs(turn - 90) < 30 for turn in turns):
                sides = (before.length, before.direction, 1), (after.length, after.direction, -1)
                length, (x, y), sign = max(sides)
                if length < edge.length or min(abs(turn - 90) for turn in turns) > 5:
                    (x, y), sign = edge.inward, -1
                start = edge.point(edge.length / 2)
                ahead = Wall(start, (start[0] + sign * x, start[1] + sign * y))
                yield ahead, edge.length, length > edge.length


def _gaps(solid: Geometry) -> Iterator[tuple[Wall, float, bool]]:
    """From each jamb to the next wall: the middle line, the thickness, and whether it may be a doorway."""
    jambs = list(_jambs(solid))
    starts = shapely.STRtree([Point(ahead.start) for ahead, _, _ in jambs])
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(solid)))
    faces = shapely.STRtree([LineString(ends) for ring in rings for ends in pairwise(ring)])
    for ahead, thickness, is_long in jambs:
        reaches = []
        for share in (-0.3, 0, 0.3):
            ray = LineString([ahead.point(along, share * thickness) for along in (0.05, _WIDEST_GAP)])
            hits = shapely.intersection(ray, faces.geometries[faces.query(ray, "intersects")])
            reaches += [ahead.locate(hit)[0] for hit in shapely.get_coordinates(hits).tolist()]
        if reaches:
            line = Wall(ahead.start, ahead.point(min(reaches)))
            opposite = (jambs[i] for i in starts.query(Point(line.end), "dwithin", 0.06))
            is_faced = any(long and dot(ahead.direction, way.direction) < -0.98 for way, _, long in opposite)
            yield line, thickness, is_long and line.length < (_WIDEST_PASSAGE if is_faced else _DOORWAY)


def sealed(solid: Geometry, symbols: Sequence[LooseOpening]) -> tuple[Geometry, list[LooseOpening]]:
    """The walls carried on through their gaps; and the openings, out to their jambs and with the passages."""
    openings, plugs = list(symbols), list[Geometry]()
    tree = shapely.STRtree([LineString([each.start, each.end]) for each in symbols])
    gaps, plugged = [], set[int]()
    for line, thickness, is_doorway in _gaps(solid):
        near = tree.query(LineString([line.start, line.end]), "dwithin", thickness / 2 + _FRAME).tolist()
        spans = {i: span for i in near if (span := _span_in(symbols[i], line, thickness))}
        empty = sum(high - low for low, high in free_spans((0, line.length), spans.values()))
        if (spans and empty < max(0.3 * line.length, 2 * _FRAME)) or (is_doorway and not spans):
            gaps.append((line, thickness, spans))
    for line, thickness, spans in sorted(
        gaps, key=lambda gap: (not gap[2], gap[1] if gap[2] else gap[0].length)
    ):
        if spans and spans.keys() <= plugged:  # from its other jamb, which is no wider
            continue
        plugged |= spans.keys()
        plug = bodies([WallLine(line.point(-SLIT), line.point(line.length + SLIT), thickness)])[0]
        if not spans:
            inner = LineString([line.point(0.1 * line.length), line.point(0.9 * line.length)])
            if shapely.dwithin(inner, [*plugs, *tree.geometries], _FRAME).any():
                continue
            openings.append(LooseOpening("passage", line.start, line.end, top=_LINTEL))
        plugs.append(plug)
        for index, (low, high) in spans.items():
            ends = (
                line.point(low * (low > _FRAME)),
                line.point(high if high < line.length - _FRAME else line.length),
            )
            is_same_way = dot(line.direction, Wall(symbols[index].start, symbols[index].end).direction) > 0
            openings[index] = replace(symbols[index], start=ends[not is_same_way], end=ends[is_same_way])
    whole = shapely.union_all([solid, *plugs])
    shapely.prepare(whole)
    return whole | masonry([_stopgap(each) for each in openings if _is_open(each, whole)]), openings


def _span_in(symbol: LooseOpening, line: Wall, thickness: float) -> Span | None:
    (a, p), (b, q) = sorted(map(line.locate, (symbol.start, symbol.end)))
    is_within = max(abs(p), abs(q)) < thickness / 2 + _FRAME and abs(p - q) < 0.2 * (b - a)
    return (a, b) if is_within and overlap((a, b), (0, line.length)) > 0.6 * (b - a) else None


def _is_open(opening: LooseOpening, walls: Geometry) -> bool:
    return not walls.dwithin(LineString([opening.start, opening.end]).centroid, 0.1)


def _stopgap(opening: LooseOpening) -> WallLine:
    """A thin wall for a symbol that has no jamb to go by, as in a corner window. A door hangs on its face."""
    line = Wall(opening.start, opening.end)
    out = {"left": -0.5, "right": 0.5}.get(opening.swing or "", 0) * SINGLE_LINE
    return WallLine(line.point(-_FRAME, out), line.point(line.length + _FRAME, out), SINGLE_LINE)


def enclosed(barriers: Geometry) -> list[Polygon]:
    """The spaces within them, but for one that has others in it, as a sheet's border has."""
    closed = _grown(_grown(barriers, SLIT), -SLIT) | barriers
    parts = (part for part in shapely.get_parts(closed) if part.area)
    filled = shapely.union_all([Polygon(), *(Polygon(part.exterior) for part in parts)])
    floors = room_outlines(filled - closed)
    tree = shapely.STRtree(floors)
    return [floor for floor in floors if len(tree.query(Polygon(floor.exterior), "covers")) <= 1]


def with_niches(floors: Sequence[Polygon], ways: Sequence[LooseOpening], named: Geometry) -> list[Polygon]:
    """A small space that has no name and only one empty gap to it is part of the room beside it."""
    floors, crossings = list(floors), [across(way) for way in ways]
    for niche in [floor for floor in floors if floor.area < _NICHE and not floor.intersects(named)]:
        own = [way for way, line in zip(ways, crossings, strict=True) if niche.intersects(line)]
        if [way.kind for way in own if way.kind != "window"] == ["passage"] and niche in floors:
            way = next(way for way in own if way.kind == "passage")
            parts = [floor for floor in floors if floor.intersects(across(way))]
            strip = LineString([way.start, way.end]).buffer(_THICKEST / 2, cap_style="flat")
            gap = _grown(_grown(shapely.union_all(parts), CLOSEST / 2), -CLOSEST / 2) & strip
            floors = [f for f in floors if f not in parts] + room_outlines(shapely.union_all([*parts, gap]))
    return floors


def across(opening: LooseOpening) -> LineString:
    """A line through its middle, into the rooms on both sides."""
    line = Wall(opening.start, opening.end)
    return LineString([line.point(line.length / 2, out) for out in (-REACH, REACH)])
