"""Walls as Sweet Home 3D has them: straight centre lines, each with one thickness."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np
import shapely
from shapely import Geometry, Polygon

from engine.building.fittings import RAILING
from engine.building.site import WALL_THICKNESS
from engine.geometry.footprints import distance_to_wall
from engine.geometry.home_walls import PARAPET, home_walls
from engine.geometry.neighbours import THICKEST_WALL, party_walls
from engine.geometry.spans import Span, free_spans, overlap, widened
from engine.geometry.walls import stretches
from engine.home import Home
from engine.room import Point2, Room, Wall
from engine.tables.household import is_outdoors

THINNEST = 0.004  # between outlines that touch
SHORTEST = 0.005
_HAIR = 0.001

Face = tuple[str, int]  # a room's name, and an index into its `Room.walls`


@dataclass(frozen=True)
class CentreLine:
    """It stands behind `span` of the `face` of its `left` room. Metres."""

    left: Face
    face: Wall
    span: Span
    thickness: float
    height: float
    right: Face | None = None
    before: Wall | None = None  # the face of the wall that it is mitred to, which is listed just before it
    after: Wall | None = None

    @property
    def ends(self) -> tuple[Point2, Point2]:
        start, end = (self.face.point(along, -self.thickness / 2) for along in self.span)
        return (
            _corner(self.before, self.face, self.thickness) if self.before else start,
            _corner(self.face, self.after, self.thickness) if self.after else end,
        )

    @property
    def plan(self) -> Polygon:
        return _strip(self.face, self.span, 0, self.thickness)


def _corner(before: Wall, after: Wall, thickness: float) -> Point2:
    a, b = np.array(before.inward), np.array(after.inward)
    x, y = after.start - (a + b) / max(1 + a @ b, 0.05) * thickness / 2
    return x, y


def _strip(face: Wall, span: Span, near: float, far: float) -> Polygon:
    (low, high), point = span, face.point
    return shapely.polygons([point(low, -near), point(low, -far), point(high, -far), point(high, -near)])


def _within(shape: Geometry, face: Wall, strip: Polygon) -> list[np.ndarray]:
    """The corners [N, 2] of each part of `shape` in the strip, as (along, out) of the face."""
    parts = (part for part in shapely.get_parts(shape & strip) if part.area > _HAIR**2)
    return [np.transpose(face.locate(tuple(shapely.get_coordinates(part).T))) for part in parts]


def centre_lines(rooms: Mapping[str, Room]) -> list[CentreLine]:
    """A wall between two rooms is there once, as thick as the gap between them."""
    home = Home.empty(rooms)
    shared = list(_shared(home))
    taken = shapely.STRtree([*(room.polygon for room in rooms.values()), *(line.plan for line in shared)])
    lines = [*shared]
    for name, room in rooms.items():
        near = shapely.union_all(taken.geometries[taken.query(room.polygon, "dwithin", THICKEST_WALL)])
        others = Polygon() if len(rooms) == 1 else near - room.polygon.buffer(_HAIR / 2)
        lines += _mitred(
            list(_outer(name, room, others, len(rooms) > 1 and is_outdoors(room.type))), room, others
        )
    return _extended(lines, home_walls(home, WALL_THICKNESS).solid) if len(rooms) > 1 else lines


def _shared(home: Home) -> Iterator[CentreLine]:
    rooms, order = dict(home.plan), list(home.rooms)
    for name, parties in party_walls(home).items():
        room = rooms[name]
        for party in (each for each in parties if order.index(name) < order.index(each.other)):
            face, beyond = room.walls[party.wall], rooms[party.other]
            for stretch in stretches(room):
                if (
                    stretch.number != party.wall
                    or overlap(party.span, (stretch.low, stretch.high)) < SHORTEST
                ):
                    continue
                span = max(party.span[0], stretch.low), min(party.span[1], stretch.high)
                inner = _strip(face, (span[0] + _HAIR, span[1] - _HAIR), -0.05, party.thickness + _HAIR)
                gaps = (-part[:, 1].max() for part in _within(beyond.polygon, face, inner))
                middle = face.point(sum(span) / 2, -party.thickness)
                behind = min(
                    range(len(beyond.walls)), key=lambda i: distance_to_wall(beyond.walls[i], middle)
                )
                thickness, height = (
                    max(min(party.thickness, *gaps, inf), THINNEST),
                    max(room.height, beyond.height),
                )
                line = CentreLine((name, party.wall), face, span, thickness, height, (party.other, behind))
                # A third room may lie between the two.
                core = line.plan.buffer(-0.01)
                if not any(core.intersects(each.polygon) for each in rooms.values()):
                    yield line


def _outer(name: str, room: Room, others: Geometry, is_parapet: bool) -> Iterator[CentreLine]:
    """Behind every stretch that has none of the `others` there yet, and no thicker than they allow."""
    usual, height = (PARAPET, RAILING) if is_parapet else (WALL_THICKNESS, room.height)
    for index, low, high, *_ in stretches(room):
        face = room.walls[index]
        touching = _within(others, face, _strip(face, (low, high), 0, 0.02))
        for span in free_spans((low, high), [(part[:, 0].min(), part[:, 0].max()) for part in touching]):
            if span[1] - span[0] >= SHORTEST or not touching:
                behind = _within(others, face, _strip(face, (span[0] + _HAIR, span[1] - _HAIR), 0, usual))
                # A stub of wall has the same room on both sides, and each takes half.
                own = _within(
                    room.polygon, face, _strip(face, widened((sum(span) / 2,) * 2, _HAIR), _HAIR, 2 * usual)
                )
                free = [*(-part[:, 1].max() for part in behind), *(-part[:, 1].max() / 2 for part in own)]
                thickness = max(round(min([usual, *free]), 4), THINNEST)
                yield CentreLine((name, index), face, span, thickness, height)


def _mitred(lines: Sequence[CentreLine], room: Room, others: Geometry) -> Iterator[CentreLine]:
    def meet(first: CentreLine, second: CentreLine) -> bool:
        return (
            (first.left[1] + 1) % len(room.walls) == second.left[1]
            and (first.span[1], second.span[0], first.thickness) == (first.face.length, 0, second.thickness)
            and not others.dwithin(
                shapely.Point(_corner(first.face, second.face, first.thickness)), first.thickness / 2.1
            )
        )

    for n, line in enumerate(lines):
        before, after = lines[n - 1], lines[(n + 1) % len(lines)]
        yield replace(
            line,
            before=before.face if meet(before, line) else None,
            after=after.face if meet(line, after) else None,
        )


def _extended(lines: Sequence[CentreLine], solid: Geometry) -> list[CentreLine]:
    """Each loose end runs on for as long as it fills a part of `solid` that no other wall does."""
    bare, found = solid - shapely.union_all([line.plan for line in lines]), []
    for line in lines:
        span = [*line.span]
        for side, sign, joint in ((0, -1, line.before), (1, 1, line.after)):
            end = span[side]
            reach = (end + sign * _HAIR, end + sign * THICKEST_WALL)
            strip = _strip(line.face, reach, 2 * _HAIR, line.thickness - _HAIR)
            if joint or not bare.intersects(strip):
                continue
            blocked = [np.abs(part[:, 0] - end).min() for part in _within(strip - bare, line.face, strip)]
            if (more := min(blocked, default=THICKEST_WALL)) > SHORTEST:
                span[side] = end + sign * more
                bare -= _strip(line.face, (end, span[side]), 0, line.thickness)
        found.append(replace(line, span=(span[0], span[1])))
    return found
