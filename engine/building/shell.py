"""The empty room: floor, walls, ceiling, doors and windows. Walls stand outside the outline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import accumulate, pairwise
from math import atan2, degrees

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry, Polygon

from engine.building.faces import (
    Triangles,
    by_finish,
    flat_surfaces,
    level_face,
    rings_of,
    side_face,
    upright_face,
)
from engine.building.fittings import ARCHITRAVE, LEAF, PROUD, architrave, door, lining, window
from engine.building.glazing import glazed_doors
from engine.catalogue.blueprint import Sketch, Solid, Span, around
from engine.catalogue.meshing import dress, mesh_sketch
from engine.catalogue.styles import Finish, finish
from engine.catalogue.surface import Surface, join, unit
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

Hole = tuple[Geometry, float, float]  # its plan, bottom and top


def wall_frame(wall: Wall, along: float = 0.0, up: float = 0.0) -> NDArray[np.float64]:
    """X runs along the wall's inner face and Y points into the room."""
    return placement((*wall.point(along), up), degrees(atan2(wall.direction[1], wall.direction[0])))


def span_on(wall: Wall, opening: Opening) -> Span:
    """The stretch of a wall that lies beside an opening."""
    low, high = sorted(map(wall.nearest, (opening.start, opening.end)))
    return low, high


@lru_cache(maxsize=16)
def floor_node(room: Room, style: str | None, own: Finish | None = None) -> Node:
    """The outline, filled, in `own` or else in the floor finish of the room's type."""
    own = own or finish(style, room_type_for(room.type).floor)
    return _room_node(
        "floor", "floor", room, [(own.material.name, level_face(room.polygon, 0, 1))], style, own
    )


@lru_cache(maxsize=16)
def ceiling_node(room: Room, style: str | None) -> Node:
    """One face, seen only from below, so that it never hides the room from above."""
    return _room_node(
        "ceiling", "ceiling", room, [("ceiling", level_face(room.polygon, room.height, -1))], style
    )


def is_tiled(room: Room) -> bool:
    """Whether its type gives the walls a finish other than paint. Such walls have no skirting."""
    return room_type_for(room.type).wall != "wall"


@lru_cache(maxsize=16)
def wall_nodes(room: Room, style: str | None, finishes: tuple[Finish, ...] = ()) -> tuple[Node, ...]:
    """Walls, their doors and windows, and the slab under them. `finishes` are those of the inner faces."""
    finishes = finishes or (finish(style, room_type_for(room.type).wall),) * len(room.walls)
    nodes = [_room_node("wall_base", "wall", room, _slab(room), style)]
    for index, (wall, start) in enumerate(zip(room.walls, _pattern_starts(room), strict=True)):
        surfaces = flat_surfaces(_wall(room, index, finishes[index].material.name))
        for surface in surfaces.values():
            surface.uv[:, 0] += start
        parts = dress(surfaces, style, finishes[index])
        nodes.append(Node(f"wall_{index + 1}", "wall", parts, wall_frame(wall), index))
    for name, opening in fittings(room).items():
        gap = gap_of(room, opening)
        frame = wall_frame(gap.sill, gap.sill.length / 2, opening.bottom)
        parts = dress(
            {name: join(group) for name, group in by_finish(_fitting(room, opening)).items()}, style
        )
        node = Node(name, "window" if opening.kind == "window" else "door", parts, frame, gap.main_wall)
        nodes.append(replace(node, extras=opening.swing and {"swing": opening.swing, "hinge": opening.hinge}))
    return tuple(node for node in nodes if node.parts)  # an opening may take up a whole wall


def _pattern_starts(room: Room) -> list[float]:
    """Metres into its pattern at which each wall starts.

    Tiles run on round slight bends, and are centred between sharp corners, so that both ends are cut alike.
    """
    walls = room.walls
    corners = [i for i, wall in enumerate(walls) if abs(turn_between(walls[i - 1], wall)) > SHARP] or [0]
    starts = [0.0] * len(walls)
    for first, after in pairwise([*corners, corners[0] + len(walls)]):
        run = [index % len(walls) for index in range(first, after)]
        *marks, length = accumulate((walls[index].length for index in run), initial=0.0)
        for index, mark in zip(run, marks, strict=True):
            starts[index] = mark - length / 2
    return starts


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
        door(filling, leaves_of(room, opening), glazed=opening in glazed_doors(room))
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


def _room_node(
    name: str, role: Role, room: Room, faces: Iterable[tuple[str, Triangles]], style: str | None, *own: Finish
) -> Node:
    """About the room's first corner, as single precision cannot hold a far-off room."""
    corner, surfaces = (*room.outline[0], 0.0), flat_surfaces(faces)
    boards = max(straight_runs(room), key=lambda wall: wall.length)
    axes = np.array([boards.direction, boards.inward]).T
    plan = (np.array(room.outline) - boards.start) @ axes
    # Floor tiles are centred as the walls' are, so that their joints meet.
    origin = (plan.min(0) + plan.max(0)) / 2 if is_tiled(room) else 0
    for surface in surfaces.values():
        surface.uv[:] = (surface.vertices[:, :2] - boards.start) @ axes - origin
        surface.vertices[:] -= corner
    return Node(name, role, dress(surfaces, style, *own), placement(corner, 0))


def wall_lining(area: Geometry, y: float, name: str, style: str | None) -> tuple[Part, ...]:
    """An area (along, up) of a wall as a face of that finish `y` metres before it, in `wall_frame`."""
    return dress(flat_surfaces([(name, upright_face(area, y, 1))]), style)


def _slab(room: Room) -> Iterator[tuple[str, Triangles]]:
    """What is left of a wall that is cut away, with a threshold wherever one can walk through."""
    outer = shapely.orient_polygons(room.polygon.buffer(WALL_THICKNESS, join_style="mitre", mitre_limit=2.7))
    yield "section", level_face(outer, -SLAB, -1)
    for ring in (outer.exterior, *outer.interiors):
        yield from (("section", side_face(a, b, -SLAB, 0)) for a, b in pairwise(ring.coords))
    ways = (each for each in fittings(room).values() if each.kind == "door" or each.bottom <= ROUNDING)
    doorways = [band(room, gap_of(room, way), 0.01, _THROUGH) for way in ways]
    rim, is_open = outer - room.polygon, any(is_wall_less(room, each) for each in room.passages)
    walled = rim & wall_plan(room, 1.01 * WALL_THICKNESS).buffer(1e-4) if is_open else rim
    under_walls = reduce(shapely.difference, doorways, walled)
    yield "section", level_face(under_walls, 0, 1)
    yield "threshold", level_face(rim - under_walls.buffer(_GRID, quad_segs=1), 0, 1)


def _wall(room: Room, index: int, inside: str) -> Iterator[tuple[str, Triangles]]:
    """In its own frame, with skirting unless it is tiled."""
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
            if not is_tiled(room):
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
        for ring, *_ in rings_of(shapely.orient_polygons(course)):
            for a, b in pairwise(ring.tolist()):
                y = next((y for y in broad if abs(a[1] - y) + abs(b[1] - y) < 4 * _GRID), None)
                if y is not None:
                    broad[y].append(shapely.box(a[0], bottom, b[0], top))
                    continue
                middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
                is_joint = any(distance_to_wall(joint, middle) <= 4 * _GRID for joint in joints)
                yield "section" if is_joint else "trim", side_face(a, b, bottom, top)
    yield "trim", level_face(courses[0], 0, -1)
    for z, (below, above) in zip(levels[1:], pairwise(courses), strict=False):
        yield from (("trim", level_face(below - above, z, 1)), ("trim", level_face(above - below, z, -1)))
    yield "section" if inside else "trim", level_face(courses[-1], height, 1)
    if inside:
        yield inside, upright_face(shapely.union_all(broad[0]).simplify(0), 0, 1)
        yield "wall", upright_face(shapely.union_all(broad[out]).simplify(0), out, -1)
