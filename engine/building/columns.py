"""A column is built as the walls are, from its own plan, which may be round."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely import affinity

from engine.building.faces import flat_surfaces, level_face, side_face
from engine.building.shell import SKIRTING, is_tiled
from engine.catalogue.looks import chosen_finish
from engine.catalogue.meshing import dress
from engine.catalogue.styles import Finish
from engine.catalogue.surface import Surface, join, unit
from engine.geometry.mesh import Part
from engine.room import Point2
from engine.scene import Piece, Scene
from engine.tables.room_types import room_type_for

SLIMMER = 0.95  # than its skirting
SMOOTH = 35  # degrees; sides that turn by less are shaded as one curve


def is_masonry(piece: Piece) -> bool:
    """Whether it is a column that names no model."""
    return piece.label == "column" and not piece.model


def column_plan(piece: Piece) -> tuple[Point2, ...]:
    """In its own frame."""
    x, y = piece.size[0] / 2, piece.size[1] / 2
    return piece.footprint or ((-x, -y), (x, -y), (x, y), (-x, y))


def column_parts(piece: Piece, scene: Scene) -> tuple[Part, ...]:
    """In its own frame, within its own plan, and finished as the room's walls are."""
    skirted = piece.on_floor and piece.size[2] > SKIRTING and not is_tiled(scene.room)
    finish = chosen_finish(scene.style, room_type_for(scene.room.type).wall, piece.look or scene.looks.walls)
    return _column(column_plan(piece), piece.size[2], finish, skirted, scene.style)


@lru_cache(maxsize=32)
def _column(
    plan: tuple[Point2, ...], height: float, finish: Finish, skirted: bool, style: str | None
) -> tuple[Part, ...]:
    foot = shapely.orient_polygons(shapely.remove_repeated_points(shapely.Polygon(plan)))
    shaft = affinity.scale(foot, SLIMMER, SLIMMER) if skirted else foot
    surfaces = {finish.material.name: _sides(shaft, height)} | flat_surfaces(
        [("section", level_face(shaft, height, 1))]
    )
    if skirted:
        ledge = flat_surfaces([("trim", level_face(foot, SKIRTING, 1))])
        surfaces["trim"] = join([*ledge.values(), _sides(foot, SKIRTING)])
    return dress(surfaces, style, finish)


def _sides(plan: shapely.Polygon, height: float) -> Surface:
    """With the pattern running on round them."""
    ring = shapely.get_coordinates(plan.exterior)
    steps = np.diff(ring, axis=0)
    outwards = unit(np.c_[steps[:, 1], -steps[:, 0], np.zeros(len(steps))])
    ends = []
    for shift in (1, -1):
        beside = np.roll(outwards, shift, 0)
        is_slight = (beside * outwards).sum(1, keepdims=True) > np.cos(np.radians(SMOOTH))
        ends.append(unit(outwards + beside * is_slight))
    at_end = np.array([0, 1, 1, 0, 1, 0])  # for each corner that `side_face` gives
    points = np.concatenate([side_face(a, b, 0, height) for a, b in pairwise(ring.tolist())]).reshape(-1, 3)
    marks = np.r_[0, np.linalg.norm(steps, axis=1).cumsum()]
    along = marks[np.arange(len(steps))[:, None] + at_end].ravel()
    normals = np.stack(ends, 1)[:, at_end].reshape(-1, 3)
    return Surface(points, np.arange(len(points)).reshape(-1, 3), normals, np.c_[along, points[:, 2]])
