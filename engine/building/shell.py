"""The empty room: floor, walls, ceiling, doors and windows. Walls stand outside the outline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import accumulate, pairwise
from math import atan2, degrees
from typing import TypeVar

import mapbox_earcut
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry, Polygon

from engine.building.fittings import ARCHITRAVE, LEAF, PROUD, architrave, door, lining, window
from engine.catalogue.blueprint import Sketch, Solid, Span, around
from engine.catalogue.meshing import dress, mesh_sketch
from engine.catalogue.surface import Floats, Surface, join, unit
from engine.geometry.footprints import distance_to_wall
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.mesh import Node, Part, Role, placement
from engine.geometry.walls import (
    ROUNDING,
    SHARP,
    Stretch,
    band,
    face_of,
    is_wall_less,
    straight_runs,
    stretches,
    turn_between,
    wall_plan,
)
from engine.room import Opening, Point2, Room, Wall
from engine.tables.room_types import room_type_for

WALL_THICKNESS = 0.12
SLAB = 0.12
SKIRTING = 0.09
_THROUGH = -2.2 * WALL_THICKNESS  # a hole this deep gets through a wall at any slant that a room may have
_GRID = 1e-6  # plans are rounded to it, so that edges which should meet do

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])

T = TypeVar("T")
Triangles = NDArray[np.float64]  # [N, 3 corners, 3], counter-clockwise
Hole = tuple[Geometry, float, float]  # its plan, bottom and top


def wall_frame(wall: Wall, along: float = 0.0, up: float = 0.0) -> NDArray[np.float64]:
    """X runs along the wall's inner face and Y points into the room."""
    return placement((*wall.point(along), up), degrees(atan2(wall.direction[1], wall.direction[0])))


def span_on(wall: Wall, opening: Opening) -> Span:
    """The stretch of a wall that lies beside an opening."""
    low, high = sorted(map(wall.nearest, (opening.start, opening.end)))
    return low, high


@lru_cache(maxsize=16)
def floor_node(room: Room, style: str | None) -> Node:
    """The outline, filled, in the floor finish of the room's type."""
    return _room_node(
        "floor", "floor", room, [(room_type_for(room.type).floor, _level(room.polygon, 0, 1))], style
    )


@lru_cache(maxsize=16)
def ceiling_node(room: Room, style: str | None) -> Node:
    """One face, seen only from below, so that it never hides the room from above."""
    return _room_node("ceiling", "ceiling", room, [("ceiling", _level(room.polygon, room.height, -1))], style)


@lru_cache(maxsize=16)
def wall_nodes(room: Room, style: str | None, feature: tuple[int, ...] = ()) -> tuple[Node, ...]:
    """Walls, their doors and windows, and the slab under them. The `feature` walls have their own finish."""
    nodes = [_room_node("wall_base", "wall", room, _slab(room), style)]
    for index, wall in enumerate(room.walls):
        surfaces = _surfaces(_wall(room, index, "feature_wall" if index in feature else "wall"))
        nodes.append(Node(f"wall_{index + 1}", "wall", dress(surfaces, style), wall_frame(wall), index))
    for name, opening in fittings(room).items():
        gap = gap_of(room, opening)
        frame = wall_frame(gap.sill, gap.sill.length / 2, opening.bottom)
        parts = dress({name: join(group) for name, group in _grouped(_fitting(room, opening)).items()}, style)
        node = Node(name, "window" if opening.kind == "window" else "door", parts, frame, gap.main_wall)
        nodes.append(replace(node, extras=opening.swing and {"swing": opening.swing, "hinge": opening.hinge}))
    return tuple(node for node in nodes if node.parts)  # an opening may take up a whole wall


def fittings(room: Room) -> dict[str, Opening]:
    """The openings that are holes in a wall, by the names of their nodes."""
    named, counts = {}, Counter[str]()
    for opening in room.openings or ():
        is_hole = min(opening.top, room.height) > opening.bottom and gap_of(room, opening).spans
        if is_hole and not is_wall_less(room, opening):
            counts[word := opening.kind.replace("passage", "doorway")] += 1
            named[f"{word}_{counts[word]}"] = opening
    return named


def _fitting(room: Room, opening: Opening) -> Iterable[tuple[str, Surface]]:
    """About the middle of its sill. It follows the wall, but a hinged leaf is flat if it can be."""
    gap, headroom = gap_of(room, opening), max(0.0, room.height - opening.top)
    size = (gap.sill.length, WALL_THICKNESS, min(opening.top, room.height) - opening.bottom)
    frame, filling = Sketch(size), Sketch(size)
    face = line = tuple((x - frame.x, y) for x, y in face_of(room, gap, 2 * ARCHITRAVE))
    if framed := opening.kind != "passage" or headroom > ROUNDING:  # over a half wall there is nothing
        architrave(frame, headroom, opening.bottom)
    if opening.kind == "door":
        door(filling, leaves_of(room, opening))
        if opening.swing != "slide" and np.ptp(gap.bulge) < WALL_THICKNESS - LEAF - 0.004:
            line = tuple((x, gap.bulge[opening.swing == "out"]) for x in frame.xs)
    elif opening.kind == "window":
        window(filling, gap)
    else:
        lining(filling, head=framed)
    return _bent(tuple(frame.solids), face) + _bent(tuple(filling.solids), line)


@lru_cache(maxsize=64)  # doors and windows keep their shapes while walls are dragged
def _bent(solids: tuple[Solid, ...], points: tuple[Point2, ...]) -> list[tuple[str, Surface]]:
    """Their surfaces, sheared so that Y = 0 follows a line through points of rising x."""
    line, pieces = np.array(points), Sketch((0, 0, 0))
    knots, slopes = line[1:-1, 0], np.diff(line[:, 1]) / np.diff(line[:, 0])
    for solid in solids:
        half = solid.arguments[0] if solid.form == "box" else (0, 0, 0)
        (left, right), ys, zs = (around(at, 2 * side) for at, side in zip(solid.centre, half, strict=True))
        cuts = [x for x in knots if left < x < right]
        # Eased edges would show the joints, and turn inside out under a shear of over 45 degrees.
        if cuts or (left < right and np.abs(slopes).max() > 1):
            for xs in pairwise((left, *cuts, right)):
                pieces.box(solid.finish, xs, ys, zs, 0)
        else:
            pieces.solids.append(solid)
    surfaces = mesh_sketch(pieces)
    for vertices, faces, normals, _ in surfaces.values():
        slope = np.zeros(len(vertices))
        slope[faces] = slopes[np.searchsorted(knots, vertices[faces, 0].mean(1))][:, None]
        vertices[:, 1] += np.interp(vertices[:, 0], *line.T)
        normals[:, 0] -= slope * normals[:, 1]
        normals[:] = unit(normals)
    return list(surfaces.items())


def _grouped(faces: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for finish, face in faces:
        groups[finish].append(face)
    return groups


def _surfaces(faces: Iterable[tuple[str, Triangles]]) -> dict[str, Surface]:
    """Flat faces by finish, without slivers. Textures lie along X and Y on level ones, else X and Z."""
    surfaces = {}
    for finish, group in _grouped(faces).items():
        corners = np.concatenate(group)
        u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        cross = u[:, _NEXT] * v[:, _LAST] - u[:, _LAST] * v[:, _NEXT]  # np.cross is slow on few rows
        if (whole := np.abs(cross).max(1) > 1e-10).any():
            points, normals = corners[whole].reshape(-1, 3), unit(cross[whole]).repeat(3, 0)
            uv = np.where(np.abs(normals[:, 2:]) > 0.5, points[:, :2], points[:, ::2])
            surfaces[finish] = Surface(points, np.arange(len(points)).reshape(-1, 3), normals, uv)
    return surfaces


def _room_node(
    name: str, role: Role, room: Room, faces: Iterable[tuple[str, Triangles]], style: str | None
) -> Node:
    """About the room's first corner, as single precision cannot hold a far-off room."""
    corner, surfaces = (*room.outline[0], 0.0), _surfaces(faces)
    boards = max(straight_runs(room), key=lambda wall: wall.length)
    for surface in surfaces.values():
        surface.uv[:] = (surface.vertices[:, :2] - boards.start) @ np.array(
            [boards.direction, boards.inward]
        ).T
        surface.vertices[:] -= corner
    return Node(name, role, dress(surfaces, style), placement(corner, 0))


def _outlines(area: Geometry) -> Iterator[list[Floats]]:
    """The closed rings, each [N, 2], of every polygon in an area that is more than a speck."""
    for part in getattr(area, "geoms", [area]):
        if part.area > 1e-6:
            rings = shapely.get_rings(part) if shapely.get_num_interior_rings(part) else [part]
            yield [shapely.get_coordinates(ring) for ring in rings]


def _level(area: Geometry, z: float, facing: int) -> Triangles:
    """An area at height `z`, facing up (1) or down (-1)."""
    found = [np.empty((0, 3, 2))]
    for rings in _outlines(area):
        points, ends = np.concatenate(rings), np.array([*accumulate(map(len, rings))], np.uint32)
        found.append(points[mapbox_earcut.triangulate_float64(points, ends).reshape(-1, 3)])
    plan = np.concatenate(found)[:, ::facing]  # earcut winds counter-clockwise, whatever it is given
    return np.concatenate([plan, np.full((len(plan), 3, 1), z)], 2)


def _upright(area: Geometry, y: float, facing: int) -> Triangles:
    """An area of a wall's elevation (along, up), `y` out from the wall, facing the room (1) or away (-1)."""
    return _level(area, y, -facing)[..., (0, 2, 1)]


def wall_lining(area: Geometry, y: float, finish: str, style: str | None) -> tuple[Part, ...]:
    """An area (along, up) of a wall as a face `y` metres before it, in `wall_frame`."""
    return dress(_surfaces([(finish, _upright(area, y, 1))]), style)


def _side(a: Point2, b: Point2, bottom: float, top: float) -> Triangles:
    """An upright face over the line from `a` to `b`, looking to its right."""
    return np.array([[(*a, bottom), (*b, bottom), (*b, top)], [(*a, bottom), (*b, top), (*a, top)]], float)


def _slab(room: Room) -> Iterator[tuple[str, Triangles]]:
    """What is left of a wall that is cut away, with a threshold wherever one can walk through."""
    outer = shapely.orient_polygons(room.polygon.buffer(WALL_THICKNESS, join_style="mitre", mitre_limit=2.7))
    yield "section", _level(outer, -SLAB, -1)
    for ring in (outer.exterior, *outer.interiors):
        yield from (("section", _side(a, b, -SLAB, 0)) for a, b in pairwise(ring.coords))
    ways = (each for each in fittings(room).values() if each.kind == "door" or each.bottom <= ROUNDING)
    doorways = [band(room, gap_of(room, way), 0.01, _THROUGH) for way in ways]
    rim, is_open = outer - room.polygon, any(is_wall_less(room, each) for each in room.passages)
    walled = rim & wall_plan(room, 1.01 * WALL_THICKNESS).buffer(1e-4) if is_open else rim
    under_walls = reduce(shapely.difference, doorways, walled)
    yield "section", _level(under_walls, 0, 1)
    yield "threshold", _level(rim - under_walls.buffer(_GRID, quad_segs=1), 0, 1)


def _wall(room: Room, index: int, inside: str) -> Iterator[tuple[str, Triangles]]:
    """In its own frame, with skirting."""
    wall, count = room.walls[index], len(room.walls)

    def plan(opening: Opening, near: float, beyond: float = 0.0) -> Geometry:
        hole = band(room, gap_of(room, opening), near, _THROUGH, beyond)
        return shapely.set_precision(shapely.transform(hole, lambda at: np.array(wall.locate(at.T)).T), _GRID)

    # A hole near a slight or a jutting corner also takes from the next wall's mitre.
    turns = {step: turn_between(wall, room.walls[(index + step) % count]) for step in (-1, 0, 1)}
    beside = {(index + step) % count for step, turn in turns.items() if step * turn < SHARP}
    openings = [each for each in fittings(room).values() if beside & gap_of(room, each).spans.keys()]
    holes = [(plan(each, 0.002), each.bottom, min(each.top, room.height)) for each in openings]
    low = [each for each in openings if each.bottom < SKIRTING + ARCHITRAVE]
    no_skirting = [(plan(each, 2.2 * PROUD, ARCHITRAVE), 0.0, SKIRTING) for each in low]
    for stretch in stretches(room):
        if stretch.number == index:
            yield from _extruded(stretch, -WALL_THICKNESS, room.height, holes, inside)
            yield from _extruded(stretch, PROUD, SKIRTING, no_skirting, None)


def _extruded(
    stretch: Stretch, out: float, height: float, holes: Sequence[Hole], inside: str | None
) -> Iterator[tuple[str, Triangles]]:
    """A wall whose face has the finish `inside`, or else skirting."""
    corners = stretch.corners(out)
    whole = shapely.set_precision(shapely.polygons(corners).buffer(0), _GRID)
    ends = ((corners[:2], stretch.before), (corners[2:], stretch.after))
    joints = [Wall(*end) for end, turn in ends if inside and turn is not None]
    levels = sorted({0.0, height, *(z for _, bottom, top in holes for z in (bottom, top))})
    courses = [
        reduce(shapely.difference, (at for at, a, b in holes if a <= z < b), whole) for z in levels[:-1]
    ]
    # The two broad faces are made whole, so that no seams show between the courses.
    broad: dict[float, list[Polygon]] = {0.0: [], out: []} if inside else {}
    for course, (bottom, top) in zip(courses, pairwise(levels), strict=True):
        for ring, *_ in _outlines(shapely.orient_polygons(course)):
            for a, b in pairwise(ring.tolist()):
                y = next((y for y in broad if abs(a[1] - y) + abs(b[1] - y) < 4 * _GRID), None)
                if y is not None:
                    broad[y].append(shapely.box(a[0], bottom, b[0], top))
                    continue
                middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
                is_joint = any(distance_to_wall(joint, middle) <= 4 * _GRID for joint in joints)
                yield "section" if is_joint else "trim", _side(a, b, bottom, top)
    yield "trim", _level(courses[0], 0, -1)
    for z, (below, above) in zip(levels[1:], pairwise(courses), strict=False):
        yield from (("trim", _level(below - above, z, 1)), ("trim", _level(above - below, z, -1)))
    yield "section" if inside else "trim", _level(courses[-1], height, 1)
    if inside:
        yield inside, _upright(shapely.union_all(broad[0]).simplify(0), 0, 1)
        yield "wall", _upright(shapely.union_all(broad[out]).simplify(0), out, -1)
