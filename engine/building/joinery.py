"""The nodes of doors, windows and doorways, bent to follow their walls."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from engine.building.faces import wall_frame
from engine.building.fittings import ARCHITRAVE, LEAF, architrave, door_leaf, leaf_places, lining, window
from engine.building.leaves import Fitting, leaf_joints, set_back
from engine.building.site import WALL_THICKNESS
from engine.catalogue.blueprint import Sketch, Solid, around
from engine.catalogue.meshing import dress, mesh_sketch
from engine.catalogue.surface import Surface, unit
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.mesh import Node, Part, Role
from engine.geometry.walls import ROUNDING, face_of
from engine.room import Point2, Room

Surfaces = list[tuple[str, Surface]]


def fitting_node(room: Room, fitting: Fitting, style: str | None) -> Node:
    """About the middle of its sill. It follows the wall, but a leaf is flat if it can be."""
    opening, gap = fitting.opening, gap_of(room, fitting.opening)
    headroom, height = max(0.0, room.height - opening.top), min(opening.top, room.height) - opening.bottom
    frame = Sketch((gap.sill.length, fitting.depth, height))
    face = tuple((x - frame.x, y) for x, y in face_of(room, gap, 2 * ARCHITRAVE))
    if framed := opening.kind != "passage" or headroom > ROUNDING:  # over a half wall there is nothing
        architrave(frame, headroom, opening.bottom)
    if fitting.leads and opening.kind == "window":
        frame.d = WALL_THICKNESS if fitting.depth > 0.09 else 0.085  # sashes stand out of a thin wall
        window(frame, gap, "clear_glass" if fitting.is_shared else "glass")
    elif fitting.leads and opening.kind == "passage":
        lining(frame, head=framed)
    parts = _dressed(_bent(tuple(frame.solids), face), style)
    matrix = wall_frame(gap.sill, gap.sill.length / 2, opening.bottom)
    if not fitting.leads:
        return Node(f"wall_architrave_{fitting.name}", "wall", parts, matrix, gap.main_wall)
    if opening.kind == "door":
        parts += tuple(_leaves(room, fitting, height, face, style))
    role: Role = "window" if opening.kind == "window" else "door"
    extras: dict[str, object] | None = opening.swing and {"swing": opening.swing, "hinge": opening.hinge}
    return Node(fitting.name, role, parts, matrix, gap.main_wall, extras=extras)


def _leaves(
    room: Room, fitting: Fitting, height: float, face: tuple[Point2, ...], style: str | None
) -> Iterable[Part]:
    gap, leaves = gap_of(room, fitting.opening), leaves_of(room, fitting.opening)
    glass = "clear_glass" if fitting.is_shared else "glass"
    places = leaf_places(leaves, fitting.frame_depth)
    for leaf, place, joint in zip(leaves, places, leaf_joints(room, fitting), strict=True):
        sketch = Sketch((gap.sill.length, fitting.frame_depth, height))
        door_leaf(sketch, place, leaf.side, glass if fitting.glazed else None, single=len(leaves) == 1)
        is_flat = np.ptp(gap.bulge) < (fitting.frame_depth - LEAF - 0.004 if leaf.side else 0.004)
        line = tuple((x, set_back(room, fitting)) for x in sketch.xs) if is_flat else face
        yield from (replace(part, joint=joint) for part in _dressed(_bent(tuple(sketch.solids), line), style))


def _dressed(surfaces: Surfaces, style: str | None) -> tuple[Part, ...]:
    return dress(dict(surfaces), style)


@lru_cache(maxsize=128)  # doors and windows keep their shapes while walls are dragged
def _bent(solids: tuple[Solid, ...], points: tuple[Point2, ...]) -> Surfaces:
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
