"""The meshes of an empty room: floor, walls, ceiling, doors and windows. Walls stand outside the outline."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
import shapely
from shapely import Geometry

from engine.building.cells import GRID
from engine.building.faces import Triangles, flat_surfaces, level_face, side_face, upright_face, wall_frame
from engine.building.fittings import ARCHITRAVE, PROUD, RAILING, railing
from engine.building.joinery import fitting_node
from engine.building.site import walls_beside
from engine.building.structure import Structure, structure_of
from engine.catalogue.blueprint import Sketch, Span
from engine.catalogue.meshing import dress, mesh_sketch
from engine.catalogue.styles import Finish, finish
from engine.catalogue.surface import join
from engine.geometry.gaps import gap_of
from engine.geometry.mesh import CUT_HEIGHT, Node, Part, Role, placement
from engine.geometry.spans import free_spans, span_within
from engine.geometry.walls import (
    REMEMBERED_ROOMS,
    SHARP,
    Stretch,
    band,
    fittings,
    straight_runs,
    stretches,
    turn_between,
)
from engine.room import Opening, Point2, Room, Wall
from engine.tables.household import is_outdoors
from engine.tables.room_types import room_type_for

SLAB = 0.12
SKIRTING = 0.09

Faces = Iterator[tuple[str, Triangles]]  # each with its finish


def span_on(wall: Wall, opening: Opening) -> Span:
    """The stretch of a wall that lies beside an opening."""
    low, high = sorted(map(wall.nearest, (opening.start, opening.end)))
    return low, high


@lru_cache(maxsize=REMEMBERED_ROOMS)
def floor_node(
    room: Room, style: str | None, own: Finish | None = None, share: Structure | None = None
) -> Node:
    """In `own` or else in the floor finish of the room's type. `share` is its share of a home."""
    own = own or finish(style, room_type_for(room.type).floor)
    faces = [(own.material.name, level_face(share.floor if share else room.polygon, 0, 1))]
    return _room_node("floor", "floor", room, faces, style, own, boards=share.boards if share else None)


@lru_cache(maxsize=REMEMBERED_ROOMS)
def ceiling_node(room: Room, style: str | None, share: Structure | None = None) -> Node:
    """One face, seen only from below, so that it never hides the room from above."""
    face = level_face(share.ceiling if share else room.polygon, room.height, -1)
    return _room_node("ceiling", "ceiling", room, [("ceiling", face)], style)


def is_tiled(room: Room) -> bool:
    """Whether its type gives the walls a finish other than paint. Such walls have no skirting."""
    return room_type_for(room.type).wall != "wall"


@lru_cache(maxsize=REMEMBERED_ROOMS)
def wall_nodes(
    room: Room, style: str | None, finishes: tuple[Finish, ...] = (), share: Structure | None = None
) -> tuple[Node, ...]:
    """Walls, their doors and windows, and the slab under them. `finishes` are those of the inner faces."""
    finishes = finishes or (finish(style, room_type_for(room.type).wall),) * len(room.walls)
    share = share or structure_of(room)
    nodes = [_room_node("wall_base", "wall", room, _slab(share), style), _railing_node(share, style)]
    bare = is_tiled(room) or (is_outdoors(room.type) and not share.alone)
    for index, (wall, start) in enumerate(zip(room.walls, _pattern_starts(room), strict=True)):
        faces = [
            *_wall(share, index, finishes[index].material.name),
            *(() if bare else _skirting(room, index, share.alone)),
        ]
        hidden = [("section", face) for name, face in faces if not name]
        surfaces = flat_surfaces(face for face in faces if face[0])
        for surface in surfaces.values():
            surface.uv[:, 0] += start
        parts, section = dress(surfaces, style, finishes[index]), dress(flat_surfaces(hidden), style)
        nodes.append(Node(f"wall_{index + 1}", "wall", parts, wall_frame(wall), index, section=section))
    nodes += (fitting_node(room, fitting, style) for fitting in share.fittings)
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


def _room_node(
    name: str,
    role: Role,
    room: Room,
    faces: Iterable[tuple[str, Triangles]],
    style: str | None,
    *own: Finish,
    boards: Wall | None = None,
) -> Node:
    """About the room's first corner, as single precision cannot hold a far-off room."""
    corner, surfaces = (*room.outline[0], 0.0), flat_surfaces(faces)
    centred = is_tiled(room) and not boards
    boards = boards or max(straight_runs(room), key=lambda wall: wall.length)
    axes = np.array([boards.direction, boards.inward]).T
    plan = (np.array(room.outline) - boards.start) @ axes
    # Floor tiles are centred as the walls' are, so that their joints meet.
    origin = (plan.min(0) + plan.max(0)) / 2 if centred else 0
    for surface in surfaces.values():
        surface.uv[:] = (surface.vertices[:, :2] - boards.start) @ axes - origin
        surface.vertices[:] -= corner
    return Node(name, role, dress(surfaces, style, *own), placement(corner, 0))


def wall_lining(area: Geometry, y: float, name: str, style: str | None) -> tuple[Part, ...]:
    """An area (along, up) of a wall as a face of that finish `y` metres before it, in `wall_frame`."""
    return dress(flat_surfaces([(name, upright_face(area, y, 1))]), style)


def _slab(share: Structure) -> Faces:
    """What is left of a wall that is cut away, with a threshold wherever one can walk through."""
    yield "section", level_face(share.slab, -SLAB, -1)
    yield from (("section", side_face(a, b, -SLAB, 0)) for a, b in share.slab_edges)
    yield "section", level_face(share.footings, 0, 1)
    yield "threshold", level_face(share.thresholds, 0, 1)


def _wall(share: Structure, index: int, inside: str) -> Faces:
    """In its own frame. The faces of `Node.section` have the finish ""."""
    wall, alone = share.room.walls[index], share.alone
    finishes = {"room": inside, "reveal": "trim"}
    finishes |= {"outside": "wall", "joint": "section"} if alone else {"outside": "facade", "joint": ""}
    # Broad faces are made whole, so that no seams show round their holes.
    broad = defaultdict(list)
    for facing, start, end, bottom, top in share.sides[index]:
        a, b = wall.locate(start), wall.locate(end)
        if facing in ("room", "outside") and abs(a[1] - b[1]) < 8 * GRID < abs(a[0] - b[0]):
            broad[finishes[facing], round(a[1], 4), 1 if b[0] < a[0] else -1].append(
                (a[0], bottom, b[0], top)
            )
        else:
            yield "trim" if alone and facing == "outside" else finishes[facing], side_face(a, b, bottom, top)
    for (name, y, looks), boxes in broad.items():
        yield name, upright_face(shapely.union_all(shapely.box(*np.transpose(boxes))).simplify(0), y, looks)
    frame = wall_frame(wall)
    for block in share.blocks[index]:
        up = (level_face(block.plan.simplify(2 * GRID), 0, 1) - frame[:3, 3]) @ frame[:3, :3]
        for bottom, top in block.heights:
            yield "section" if top == share.room.height else "trim", up + np.array((0, 0, top))
            if bottom or alone:
                yield "trim", up[:, ::-1] + (0, 0, bottom)
            if bottom < CUT_HEIGHT < top and not alone:
                yield "", up + np.array((0, 0, CUT_HEIGHT))


def _skirting(room: Room, index: int, alone: bool) -> Faces:
    """In its wall's frame. It stops at architraves."""
    wall = room.walls[index]
    low = [each for each in fittings(room).values() if each.bottom < SKIRTING + ARCHITRAVE]
    cuts = [
        band(room, gap_of(room, e), 2.2 * PROUD, -PROUD, ARCHITRAVE)
        for e in low
        if index in walls_beside(room, e)
    ]
    taken = [span for cut in cuts if (span := span_within(cut.exterior.coords[:], wall, 0.0, PROUD))]
    for stretch in (each for each in stretches(room) if each.number == index):
        for span in free_spans((stretch.low, stretch.high), taken):
            a, b, c, d = (part := stretch.part(span)).corners(PROUD)
            yield "trim", np.array([[(*p, SKIRTING) for p in corners] for corners in ((a, c, b), (a, d, c))])
            for p, q, joint in ((d, c, part.after), (c, b, None), (b, a, part.before)):
                if alone or joint is None:
                    yield "trim", side_face(p, q, 0, SKIRTING)


def railing_line(room: Room, stretch: Stretch) -> tuple[Point2, Point2]:
    """The ends of its middle, on the rim of the slab. At a corner it meets the next."""
    count, wall = len(room.walls), room.walls[stretch.number]
    before = turn_between(room.walls[stretch.number - 1], wall)
    after = turn_between(wall, room.walls[(stretch.number + 1) % count])
    whole = Stretch(stretch.number, 0.0, wall.length, before, after)
    _, start, end, _ = whole.part((stretch.low, stretch.high + 1e-4)).corners(-0.025)
    return wall.point(*start), wall.point(*end)


def _railing_node(share: Structure, style: str | None) -> Node:
    corner, surfaces = placement((*share.room.outline[0], 0.0), 0), []
    for number, stretch in enumerate(share.railings):
        line = Wall(*railing_line(share.room, stretch))
        if line.length:
            # Neighbours differ by a hair in height, as their rails overlap at the corner.
            railing(sketch := Sketch((line.length, 0.04, RAILING - 0.001 * (number % 2))))
            surface, matrix = (
                mesh_sketch(sketch)["railing"],
                np.linalg.inv(corner) @ wall_frame(line, line.length / 2),
            )
            turn = matrix[:3, :3].T
            surfaces.append(
                surface._replace(
                    vertices=surface.vertices @ turn + matrix[:3, 3], normals=surface.normals @ turn
                )
            )
    parts = dress({"railing": join(surfaces)}, style) if surfaces else ()
    return Node("wall_railing", "wall", parts, corner)
