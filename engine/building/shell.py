"""The empty room: floor, walls, ceiling, doors and windows. Walls stand outside the outline."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from math import atan2

import mapbox_earcut
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry, LineString, Polygon

from engine.building.fittings import ARCHITRAVE, LEAF, PROUD, architrave, door, lining, window
from engine.catalogue.meshing import dress, mesh_sketch, without_slivers
from engine.catalogue.sketch import Sketch, Span, around
from engine.catalogue.surface import Floats, Surface, join, unit
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.mesh import Node, Part, placement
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

Faces = defaultdict[str, list[Surface]]  # by finish


def wall_frame(wall: Wall, along: float = 0.0, up: float = 0.0) -> NDArray[np.float64]:
    """X runs along the wall's inner face and Y points into the room."""
    return placement((*wall.point(along), up), float(np.degrees(atan2(wall.direction[1], wall.direction[0]))))


def span_on(wall: Wall, opening: Opening) -> Span:
    low, high = sorted(min(max(wall.locate(end)[0], 0), wall.length) for end in (opening.start, opening.end))
    return low, high


@lru_cache(maxsize=16)
def floor_node(room: Room, style: str | None) -> Node:
    surface = _level(room, room.polygon, 0, 1)
    finish = room_type_for(room.type).floor
    return Node("floor", "floor", *_from_corner(room, {finish: surface}, style))


@lru_cache(maxsize=16)
def ceiling_node(room: Room, style: str | None) -> Node:
    """One face, seen only from below, so that it never hides the room from above."""
    surface = _level(room, room.polygon, room.height, -1)
    return Node("ceiling", "ceiling", *_from_corner(room, {"ceiling": surface}, style))


@lru_cache(maxsize=16)
def wall_nodes(room: Room, style: str | None, feature: tuple[int, ...] = ()) -> tuple[Node, ...]:
    """Walls, their doors and windows, and the slab under them. The `feature` walls have their own finish."""
    nodes = [_slab(room, style)]
    for index, wall in enumerate(room.walls):
        surfaces = _wall(room, index, "feature_wall" if index in feature else "wall")
        nodes.append(Node(f"wall_{index + 1}", "wall", dress(surfaces, style), wall_frame(wall), index))
    for name, opening in fittings(room).items():
        gap = gap_of(room, opening)
        frame = wall_frame(gap.sill, gap.sill.length / 2, opening.bottom)
        parts = dress(_fitting(room, opening), style)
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


def _fitting(room: Room, opening: Opening) -> dict[str, Surface]:
    """About the middle of its sill. It follows the wall, but a hinged leaf is flat if it can be."""
    gap, headroom = gap_of(room, opening), max(0.0, room.height - opening.top)
    size = (gap.sill.length, WALL_THICKNESS, min(opening.top, room.height) - opening.bottom)
    frame, filling = Sketch(size), Sketch(size)
    face = line = np.array(face_of(room, gap, 2 * ARCHITRAVE)) - (frame.x, 0)
    if framed := opening.kind != "passage" or headroom > ROUNDING:  # over a half wall there is nothing
        architrave(frame, headroom, opening.bottom)
    if opening.kind == "door":
        door(filling, leaves_of(room, opening))
        if opening.swing != "slide" and np.ptp(gap.bulge) < WALL_THICKNESS - LEAF - 0.004:
            line = np.array([(x, gap.bulge[opening.swing == "out"]) for x in frame.xs])
    elif opening.kind == "window":
        window(filling, gap)
    else:
        lining(filling, head=framed)
    faces: Faces = defaultdict(list)
    for finish, surface in (*_bent(frame, face), *_bent(filling, line)):
        faces[finish].append(surface)
    return _joined(faces)


def _bent(sketch: Sketch, line: Floats) -> Iterator[tuple[str, Surface]]:
    """Its surfaces, sheared so that Y = 0 follows a line: points [N, 2] with rising x."""
    knots, slopes = line[1:-1, 0], np.diff(line[:, 1]) / np.diff(line[:, 0])
    pieces = Sketch((sketch.w, sketch.d, sketch.h))
    for solid in sketch.solids:
        half = solid.arguments[0] if solid.form == "box" else (0, 0, 0)
        (left, right), ys, zs = (
            around(*axis) for axis in zip(solid.centre, np.multiply(half, 2), strict=True)
        )
        if cuts := [x for x in knots if left < x < right]:
            for xs in pairwise((left, *cuts, right)):
                pieces.box(solid.finish, xs, ys, zs, 0)  # with eased edges, the joints would show
        else:
            pieces.solids.append(solid)
    for finish, (vertices, faces, normals, uv) in mesh_sketch(pieces).items():
        slope = np.zeros(len(vertices))
        slope[faces] = slopes[np.searchsorted(knots, vertices[faces, 0].mean(1))][:, None]
        vertices[:, 1] += np.interp(vertices[:, 0], *line.T)
        normals[:, 0] -= slope * normals[:, 1]
        yield finish, Surface(vertices, faces, unit(normals), uv)


def _joined(faces: Faces) -> dict[str, Surface]:
    surfaces = {finish: without_slivers(join(group)) for finish, group in faces.items() if group}
    return {finish: surface for finish, surface in surfaces.items() if len(surface.faces)}


def _from_corner(
    room: Room, surfaces: dict[str, Surface], style: str | None
) -> tuple[tuple[Part, ...], NDArray[np.float64]]:
    """Parts about the room's first corner, and their matrix: single precision cannot hold a far-off room."""
    corner = (*room.outline[0], 0.0)
    near = {name: surface._replace(vertices=surface.vertices - corner) for name, surface in surfaces.items()}
    return dress(near, style), placement(corner, 0)


def _triangles(shape: Polygon) -> tuple[Floats, NDArray[np.int64]]:
    """Points and counter-clockwise triangles."""
    rings = [np.array(ring.coords)[:-1] for ring in (shape.exterior, *shape.interiors)]
    points = np.concatenate(rings)
    ends = np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
    faces = mapbox_earcut.triangulate_float64(points, ends).reshape(-1, 3).astype(np.int64)
    u, v = points[faces[:, 1]] - points[faces[:, 0]], points[faces[:, 2]] - points[faces[:, 0]]
    clockwise = u[:, 0] * v[:, 1] < u[:, 1] * v[:, 0]
    faces[clockwise] = faces[clockwise, ::-1]
    return points, faces


def _level(room: Room, shape: Polygon, z: float, facing: int) -> Surface:
    """A level face whose boards run along the longest wall."""
    points, faces = _triangles(shape)
    along = max(straight_runs(room), key=lambda wall: wall.length)
    uv = (points - along.start) @ np.array([along.direction, along.inward]).T
    normals = np.tile([0.0, 0.0, facing], (len(points), 1))
    return Surface(np.c_[points, np.full(len(points), z)], faces[:, ::facing], normals, uv)


def upright(shape: Geometry, y: float) -> Surface:
    """An area of a wall's elevation (along, up) as a face towards the room, `y` out from the wall."""
    faces = []
    for polygon in _polygons(shape):
        points, triangles = _triangles(polygon)
        inward = np.tile([0.0, 1.0, 0.0], (len(points), 1))
        faces.append(Surface(np.insert(points, 1, y, axis=1), triangles[:, ::-1], inward, points))
    return join(faces)


def _side(a: Point2, b: Point2, bottom: float, top: float) -> Surface:
    """An upright face over the line from `a` to `b`, looking to its right."""
    points = np.array([(*a, bottom), (*b, bottom), (*b, top), (*a, top)], float)
    normal = unit(np.array([b[1] - a[1], a[0] - b[0], 0.0]))
    return Surface(points, np.array([(0, 1, 2), (0, 2, 3)]), np.tile(normal, (4, 1)), points[:, [0, 2]])


def _slab(room: Room, style: str | None) -> Node:
    """What is left of a wall that is cut away, with a threshold wherever one can walk through."""
    outer = shapely.orient_polygons(room.polygon.buffer(WALL_THICKNESS, join_style="mitre", mitre_limit=2.7))
    faces: Faces = defaultdict(list, section=[_level(room, outer, -SLAB, -1)])
    for ring in (outer.exterior, *outer.interiors):
        faces["section"] += [_side(a, b, -SLAB, 0) for a, b in pairwise(ring.coords)]
    doorways = [
        band(room, gap_of(room, opening), 0.01, _THROUGH)
        for opening in fittings(room).values()
        if opening.kind == "door" or opening.bottom <= ROUNDING
    ]
    rim = outer - room.polygon
    walled = (
        wall_plan(room, 1.01 * WALL_THICKNESS) if any(is_wall_less(room, o) for o in room.passages) else outer
    )
    under_walls = (rim & walled.buffer(1e-4)) - shapely.union_all([Polygon(), *doorways])
    for finish, area in (("section", under_walls), ("threshold", rim - under_walls.buffer(_GRID))):
        faces[finish] += [_level(room, shape, 0, 1) for shape in _polygons(area)]
    return Node("wall_base", "wall", *_from_corner(room, _joined(faces), style))


def _polygons(shape: Geometry) -> list[Polygon]:
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and part.area > 1e-6]


def _wall(room: Room, index: int, inside: str) -> dict[str, Surface]:
    """In its own frame, with skirting."""
    wall, count = room.walls[index], len(room.walls)

    def plan(opening: Opening, near: float, beyond: float = 0.0) -> Geometry:
        hole = band(room, gap_of(room, opening), near, _THROUGH, beyond)
        return shapely.set_precision(
            shapely.transform(hole, lambda at: np.transpose(wall.locate(at.T))), _GRID
        )

    # A hole near a slight or a jutting corner also takes from the next wall's mitre.
    steps = (
        step for step in (-1, 0, 1) if step * turn_between(wall, room.walls[(index + step) % count]) < SHARP
    )
    beside = {(index + step) % count for step in steps}
    openings = [each for each in fittings(room).values() if beside & gap_of(room, each).spans.keys()]
    holes = [(plan(each, 0.002), each.bottom, min(each.top, room.height)) for each in openings]
    low = [each for each in openings if each.bottom < SKIRTING + ARCHITRAVE]
    no_skirting = [(plan(each, 2.2 * PROUD, ARCHITRAVE), 0.0, SKIRTING) for each in low]
    faces: Faces = defaultdict(list, {inside: []})
    for stretch in stretches(room):
        if stretch.number == index:
            _raise(faces, stretch, -WALL_THICKNESS, room.height, holes, inside)
            _raise(faces, stretch, PROUD, SKIRTING, no_skirting, None)
    return _joined(faces)


def _raise(
    faces: Faces,
    stretch: Stretch,
    out: float,
    height: float,
    holes: Sequence[tuple[Geometry, float, float]],
    inside: str | None,
) -> None:
    """Add a wall whose face has the finish `inside`, or else skirting. A hole is a plan, bottom and top."""
    corners = stretch.corners(out)
    whole = shapely.set_precision(Polygon(corners).buffer(0), _GRID)
    ends = ((corners[:2], stretch.before), (corners[2:], stretch.after))
    joints = [LineString(end) for end, turn in ends if turn is not None]
    levels = sorted({0.0, height, *(z for _, bottom, top in holes for z in (bottom, top))})
    courses = [
        whole - shapely.union_all([Polygon(), *(hole for hole, bottom, top in holes if bottom <= z < top)])
        for z in levels[:-1]
    ]
    elevations: dict[float, list[Polygon]] = {0.0: [], out: []} if inside else {}
    for course, (bottom, top) in zip(courses, pairwise(levels), strict=True):
        for shape in _polygons(shapely.orient_polygons(course)):
            for a, b in pairwise(shape.exterior.coords):
                y = next((y for y in elevations if abs(a[1] - y) + abs(b[1] - y) < 4 * _GRID), None)
                if y is not None:
                    elevations[y].append(shapely.box(a[0], bottom, b[0], top))
                    continue
                cut = inside and shapely.dwithin(joints, LineString([a, b]).centroid, 4 * _GRID).any()
                faces["section" if cut else "trim"].append(_side(a, b, bottom, top))
    for z, below, above in zip(levels, [Polygon(), *courses], [*courses, Polygon()], strict=True):
        for area, facing in ((below - above, 1), (above - below, -1)):
            for points, triangles in map(_triangles, _polygons(area)):
                up = np.tile([0.0, 0.0, facing], (len(points), 1))
                level = Surface(np.insert(points, 2, z, axis=1), triangles[:, ::facing], up, points)
                faces["section" if inside and z == height else "trim"].append(level)
    for y, boxes in elevations.items():
        if _polygons(elevation := shapely.union_all([Polygon(), *boxes]).simplify(0)):
            face = upright(elevation, y)
            outer = face._replace(faces=face.faces[:, ::-1], normals=-face.normals)
            faces["wall" if y else str(inside)].append(outer if y else face)
