"""The empty room: floor, walls, ceiling, doors and windows. Walls stand outside the outline."""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, tan

import mapbox_earcut
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon

from engine.catalogue.meshing import dress, mesh_sketch, without_slivers
from engine.catalogue.openings import ARCHITRAVE, PROUD, door, window
from engine.catalogue.sketch import Sketch, Span
from engine.catalogue.surface import Floats, Surface, join, unit
from engine.mesh import Node, Part, placement
from engine.plan_geometry import free_spans, wall_of
from engine.room import Opening, Room, Wall
from engine.tables import read_table

WALL_THICKNESS = 0.12
SLAB = 0.12
SKIRTING = 0.09
LONGEST_MITRE = 2.5  # wall thicknesses; a sharper corner is left open on the outside


def wall_frame(wall: Wall, along: float = 0.0, up: float = 0.0) -> NDArray[np.float64]:
    """X runs along the wall's inner face and Y points into the room."""
    return placement((*wall.point(along), up), float(np.degrees(atan2(wall.direction[1], wall.direction[0]))))


def span_on(wall: Wall, opening: Opening) -> Span:
    low, high = sorted(min(max(wall.locate(end)[0], 0), wall.length) for end in (opening.start, opening.end))
    return low, high


@lru_cache(maxsize=16)
def floor_node(room: Room, style: str | None) -> Node:
    surface = _level(room, room.polygon, 0, 1)
    finish = read_table("decor")["floors"].get(room.type, "floor")
    return Node("floor", "floor", *_from_corner(room, {finish: surface}, style))


@lru_cache(maxsize=16)
def ceiling_node(room: Room, style: str | None) -> Node:
    """One face, seen only from below, so that it never hides the room from above."""
    surface = _level(room, room.polygon, room.height, -1)
    return Node("ceiling", "ceiling", *_from_corner(room, {"ceiling": surface}, style))


@lru_cache(maxsize=16)
def wall_nodes(room: Room, style: str | None, feature: int | None = None) -> tuple[Node, ...]:
    """Walls, their doors and windows, and the slab under them. The `feature` wall has its own finish."""
    nodes, counts = [_slab(room, style)], {"door": 0, "window": 0}
    homes = [(opening, wall_of(room, opening)) for opening in room.openings or ()]
    for index, wall in enumerate(room.walls):
        surfaces = _wall(room, index, [opening for opening, home in homes if home is wall], index == feature)
        nodes.append(Node(f"wall_{index + 1}", "wall", dress(surfaces, style), wall_frame(wall), index))
    for opening, wall in homes:
        low, high = span_on(wall, opening)
        size = (high - low, WALL_THICKNESS, min(opening.top, room.height) - opening.bottom)
        if min(size) <= 0:
            continue
        sketch, headroom = Sketch(size), max(0.0, room.height - opening.top)
        if opening.kind == "door":
            door(sketch, headroom, hinge=-1 if hinged_at_start(wall, opening) else 1)
        else:
            window(sketch, headroom, opening.bottom)
        counts[opening.kind] += 1
        frame = wall_frame(wall, (low + high) / 2, opening.bottom)
        parts = dress(mesh_sketch(sketch), style)
        nodes.append(
            Node(f"{opening.kind}_{counts[opening.kind]}", opening.kind, parts, frame, room.walls.index(wall))
        )
    return tuple(node for node in nodes if node.parts)  # an opening may take up a whole wall


def hinged_at_start(wall: Wall, opening: Opening) -> bool:
    """Whether a door hangs on the jamb nearer its wall's start. It opens towards the nearer corner."""
    return sum(span_on(wall, opening)) <= wall.length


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
    along = max(room.walls, key=lambda wall: wall.length)
    uv = (points - along.start) @ np.array([along.direction, along.inward]).T
    normals = np.tile([0.0, 0.0, facing], (len(points), 1))
    return Surface(np.c_[points, np.full(len(points), z)], faces[:, ::facing], normals, uv)


def upright(shape: shapely.Geometry, y: float) -> Surface:
    """An area of a wall's elevation (along, up) as a face towards the room, `y` out from the wall."""
    faces = []
    for polygon in _polygons(shape):
        points, triangles = _triangles(polygon)
        inward = np.tile([0.0, 1.0, 0.0], (len(points), 1))
        faces.append(Surface(np.insert(points, 1, y, axis=1), triangles[:, ::-1], inward, points))
    return join(faces)


def _quad(corners: Sequence[Sequence[float]]) -> Surface:
    points = np.array(corners, float)
    normal = unit(np.cross(points[2] - points[0], points[3] - points[1]))
    return Surface(points, np.array([(0, 1, 2), (0, 2, 3)]), np.tile(normal, (4, 1)), points[:, [0, 2]])


def _slab(room: Room, style: str | None) -> Node:
    """What is left of a wall that is cut away, with a threshold at each door."""
    outer = shapely.orient_polygons(room.polygon.buffer(WALL_THICKNESS, join_style="mitre", mitre_limit=2.7))
    sections, sills = [_level(room, outer, -SLAB, -1)], []
    for ring in (outer.exterior, *outer.interiors):
        for a, b in zip(ring.coords, ring.coords[1:], strict=False):
            sections.append(_quad([(*a, -SLAB), (*b, -SLAB), (*b, 0), (*a, 0)]))
    rim = outer - room.polygon
    for opening in room.doors:
        wall = wall_of(room, opening)
        low, high = span_on(wall, opening)
        ends = ((low, 0.01), (low, -2 * WALL_THICKNESS), (high, -2 * WALL_THICKNESS), (high, 0.01))
        doorway = Polygon([wall.point(*end) for end in ends])
        sills += [_level(room, shape, 0, 1) for shape in _polygons(rim & doorway)]
        rim -= doorway
    sections += [_level(room, shape, 0, 1) for shape in _polygons(rim)]
    groups = {"section": sections, "threshold": sills}
    surfaces = {finish: without_slivers(join(group)) for finish, group in groups.items() if group}
    return Node("wall_base", "wall", *_from_corner(room, surfaces, style))


def _polygons(shape: shapely.Geometry) -> list[Polygon]:
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and part.area > 1e-8]


def _mitre(first: Wall, second: Wall) -> float:
    """How far the outer face runs past a corner, for each metre of thickness."""
    (a, b), (c, d) = first.direction, second.direction
    return float(np.clip(tan(atan2(a * d - b * c, a * c + b * d) / 2), -LONGEST_MITRE, LONGEST_MITRE))


def _wall(room: Room, index: int, openings: list[Opening], feature: bool) -> dict[str, Surface]:
    walls, wall = room.walls, room.walls[index]
    before, after = _mitre(walls[index - 1], wall), _mitre(wall, walls[(index + 1) % len(walls)])
    start, end = -before * WALL_THICKNESS, wall.length + after * WALL_THICKNESS
    if start > end:
        start = end = (start + end) / 2

    def outer(x: float) -> float:
        return start if x < 1e-9 else end if x > wall.length - 1e-9 else min(max(x, start), end)

    spans = [span_on(wall, opening) for opening in openings]
    holes = [shapely.box(low, o.bottom, high, o.top) for (low, high), o in zip(spans, openings, strict=True)]
    elevation = shapely.box(0, 0, wall.length, room.height) - shapely.union_all([Polygon(), *holes])
    inside = "feature_wall" if feature else "wall"
    groups: dict[str, list[Surface]] = {inside: [], "wall": [], "section": [], "trim": []}
    for shape in _polygons(shapely.orient_polygons(elevation)):
        face = upright(shape, 0)
        groups[inside].append(face)
        behind = np.array([(outer(x), -WALL_THICKNESS, z) for x, z in face.uv])
        groups["wall"].append(Surface(behind, face.faces[:, ::-1], -face.normals, face.uv))
        for ring in (shape.exterior, *shape.interiors):
            for (x, z), (u, w) in zip(ring.coords, ring.coords[1:], strict=False):
                cut = z == w == room.height or (x == u and not 1e-9 < x < wall.length - 1e-9)
                edge = [(x, 0, z), (u, 0, w), (outer(u), -WALL_THICKNESS, w), (outer(x), -WALL_THICKNESS, z)]
                groups["section" if cut else "trim"].append(_quad(edge))

    sketch = Sketch((wall.length, WALL_THICKNESS, room.height))
    gaps = [
        (low - ARCHITRAVE, high + ARCHITRAVE)
        for (low, high), opening in zip(spans, openings, strict=True)
        if opening.bottom < SKIRTING + ARCHITRAVE
    ]
    for xs in free_spans((0, wall.length - PROUD * min(after, 0)), gaps):
        sketch.box("trim", xs, (0, PROUD), (0, SKIRTING), 0)
    groups["trim"] += mesh_sketch(sketch).values()
    surfaces = {finish: without_slivers(join(group)) for finish, group in groups.items() if group}
    return {finish: surface for finish, surface in surfaces.items() if len(surface.faces)}
