"""Give each room the doors, windows and passages that lie in its walls."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import cos, radians
from typing import NamedTuple

import shapely
from shapely import Geometry

from engine.errors import InputError
from engine.geometry.footprints import dot
from engine.geometry.spans import Span, free_spans, overlap
from engine.plans.survey import LooseOpening
from engine.plans.tracing import SLIT
from engine.room import USUAL_HEIGHTS, Opening, Point2, Room, Swing, Wall
from engine.rules.room_check import LEAST_WIDTH, MAX_OPENINGS, check_room

REACH = 0.7  # from an opening to the face of its wall
INSIDE = 0.15  # and how far it may stand before that face
SLANT = cos(radians(35))  # between the two
STEP = 0.12  # faces that are no farther behind the nearest are the same wall's
NEAR_WALL = 0.3  # a room that was drawn by hand may stop this short of its wall
LEAST_PASSAGE = 0.3
TO_CEILING = 0.03  # a lower lintel is none


class _Face(NamedTuple):
    """The part of a room's wall that lies beside an opening."""

    room: str
    wall: Wall
    span: Span  # along the opening
    away: float


def fitted_openings(
    rooms: Mapping[str, Room], openings: Sequence[LooseOpening]
) -> tuple[dict[str, Room], list[LooseOpening]]:
    """The rooms with the openings that lie in their walls, and the openings that lie in none."""
    names, placed, astray = list(rooms), dict(rooms), []
    tree = shapely.STRtree([room.polygon for room in rooms.values()])
    # Where two overlap, as a door and the fanlight over it, the way in is kept.
    for loose in sorted(openings, key=lambda each: each.kind == "window"):
        line, fitted = Wall(loose.start, loose.end), False
        if line.length < LEAST_WIDTH["window"]:
            continue
        near = [
            names[i] for i in sorted(tree.query(shapely.LineString([line.start, line.end]), "dwithin", REACH))
        ]
        sides = {side: _faces(line, side, {name: rooms[name] for name in near}) for side in (1, -1)}
        for side, by_room in sides.items():
            for name, faces in by_room.items():
                if opening := _fitted(loose, side, faces, placed[name]):
                    placed[name], fitted = _added(placed[name], opening), True
        if not fitted:
            astray.append(loose)
    return placed, astray


def _span(faces: Sequence[_Face]) -> Span:
    return min(face.span[0] for face in faces), max(face.span[1] for face in faces)


def _faces(line: Wall, side: int, rooms: Mapping[str, Room]) -> dict[str, list[_Face]]:
    """By room, the nearest faces on the left (1) or the right (-1) of `line` that look away from it."""
    found = []
    for name, room in rooms.items():
        for wall in room.walls:
            if side * dot(wall.inward, line.inward) > SLANT:
                (a, p), (b, q) = sorted((line.locate(wall.start), line.locate(wall.end)))
                low, high = max(a, 0.0), min(b, line.length)
                away = side * (p + (q - p) * ((low + high) / 2 - a) / (b - a))
                if high - low > 1e-3 and -INSIDE <= away <= REACH:
                    found.append(_Face(name, wall, (low, high), away))
    nearest: dict[str, list[_Face]] = {}
    for face in found:
        if not any(
            other.away < face.away - STEP and overlap(other.span, face.span) > 0.05 for other in found
        ):
            nearest.setdefault(face.room, []).append(face)
    return nearest


def _fitted(loose: LooseOpening, side: int, faces: list[_Face], room: Room) -> Opening | None:
    """Across all the faces; or, where the outline turns too sharply for that, in the longest."""
    line, usual = Wall(loose.start, loose.end), USUAL_HEIGHTS[loose.kind]
    top = min(usual[1] if loose.top is None else loose.top, room.height)
    top = room.height if loose.kind == "passage" and room.height - top < TO_CEILING else top
    bottom = max(usual[0] if loose.bottom is None else loose.bottom, 0.0)
    swing: Swing | None = None
    if loose.swing:
        swing = (
            "slide" if loose.swing == "slide" else "in" if (loose.swing == "left") == (side > 0) else "out"
        )

    def jamb(along: float) -> Point2:
        wall = min(faces, key=lambda face: max(face.span[0] - along, along - face.span[1])).wall
        share = (along - line.locate(wall.start)[0]) / dot(wall.direction, line.direction)
        x, y = wall.point(min(max(share, 0.0), wall.length))
        return round(x, 4) + 0.0, round(y, 4) + 0.0

    for low, high in (_span(faces), max((face.span for face in faces), key=lambda each: each[1] - each[0])):
        opening = Opening(loose.kind, jamb(low), jamb(high), round(bottom, 4), round(top, 4))
        if loose.kind == "door":
            opening = replace(opening, swing=swing, hinge=loose.hinge)
        if opening.width >= min(line.length / 2, 0.6):
            with suppress(InputError):
                check_room(replace(room, openings=(opening,)))
                return opening
    return None


def _added(room: Room, opening: Opening) -> Room:
    """Unless the room has one in that place already."""
    for other in room.openings or ():
        (a, p), (b, q) = sorted(map(opening.sill.locate, (other.start, other.end)))
        stacked = overlap((other.bottom, other.top), (opening.bottom, opening.top)) < 0.05
        if (
            max(abs(p), abs(q)) < 0.1
            and overlap((a, b), (0, opening.width)) > opening.width / 2
            and not stacked
        ):
            return room
    if len(room.openings or ()) == MAX_OPENINGS:
        raise InputError(f"One of its rooms has more than {MAX_OPENINGS} doors and windows.")
    return room.with_opening(opening)


def open_edges(room: Room, solids: Geometry) -> list[LooseOpening]:
    """A passage for each stretch of the outline that has none of the walls' `solids` behind it."""
    solids, found = solids & room.polygon.buffer(2 * NEAR_WALL), []
    for wall in room.walls:
        touching = _shadows(solids, wall, SLIT)
        # Of walls farther back, only those count that run along the edge.
        near = [span for span in _shadows(solids, wall, NEAR_WALL) if span[1] - span[0] > 2 * NEAR_WALL]
        near = [
            span for span in near if sum(max(overlap(span, each), 0) for each in touching) < LEAST_PASSAGE
        ]
        for low, high in free_spans((0, wall.length), touching + near):
            if high - low >= LEAST_PASSAGE:
                found.append(Wall(wall.point(low), wall.point(high)))
    joined = shapely.line_merge(
        shapely.set_precision(shapely.MultiLineString([(w.start, w.end) for w in found]), 1e-4)
    )
    lines = (part.simplify(SLIT).coords for part in shapely.get_parts(joined))
    return [LooseOpening("passage", a, b) for line in lines for a, b in pairwise(line)]


def _shadows(solids: Geometry, wall: Wall, depth: float) -> list[Span]:
    """The stretches of `wall` that have something within `depth` metres behind them."""
    strip = [wall.point(*at) for at in ((0, 1e-3), (0, -depth), (wall.length, -depth), (wall.length, 1e-3))]
    parts = shapely.get_parts(solids & shapely.polygons(strip))
    alongs = [[wall.locate(point)[0] for point in part.exterior.coords] for part in parts if part.area]
    return [(min(each), max(each)) for each in alongs]
