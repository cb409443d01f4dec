from dataclasses import replace
from math import cos, sin, tau

import numpy as np
import pytest
import shapely

from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.styles import finish
from engine.room import Opening, Room
from engine.scene import Piece, Scene

BATHROOM = replace(Room.rectangle("bathroom", 2.3, 1.7), openings=(Opening("door", (0.2, 0), (1, 0), 0, 2),))


def circle(radius, corners):
    return tuple((radius * cos(tau * i / corners), radius * sin(tau * i / corners)) for i in range(corners))


def parts_by_finish(scene):
    found = {}
    for node in assemble(scene, Catalogue()):
        for part in node.parts:
            found.setdefault(part.material.name, []).append((node, part))
    return found


def placed(node, part):
    """Its corners in the room, and their places in its pattern, both in metres."""
    points = part.vertices @ node.matrix[:3, :3].T + node.matrix[:3, 3]
    return points, part.uv * finish(None, part.material.name).repeat


def test_a_bathroom_is_tiled_down_to_the_floor_and_gets_no_paint_or_splashback():
    sink = Piece("sink", "sink", "", (1.6, 1.4, 0), (0.8, 0.6, 0.9))
    bed = Piece("bed", "bed", "", (1, 0.5, 0), (0.9, 2, 0.5), 90)
    found = parts_by_finish(Scene(BATHROOM, (sink, bed)))
    assert len(found["tiled_wall"]) == 4 and len(found["bath_floor"]) == 1
    assert not {"feature_wall", "splashback"} & found.keys()
    assert all(part.vertices[:, 1].max() < 0.003 for node, part in found["trim"] if node.role == "wall")


def test_tiles_are_centred_on_each_wall_and_on_the_floor_with_level_courses():
    found = parts_by_finish(Scene(BATHROOM, ()))
    for points, uv in (placed(*each) for each in found["tiled_wall"]):
        assert uv[:, 0].min() == pytest.approx(-uv[:, 0].max(), abs=1e-5)
        assert uv[:, 1] == pytest.approx(points[:, 2], abs=1e-5)
    points, uv = placed(*found["bath_floor"][0])
    assert np.abs(uv) == pytest.approx(np.abs(points[:, :2] - (1.15, 0.85)), abs=1e-5)


def test_tiles_run_on_round_a_curve():
    walls = parts_by_finish(Scene(Room("bathroom", circle(1.5, 24)), ()))["tiled_wall"]
    spans = np.array([(uv[:, 0].min(), uv[:, 0].max()) for _, uv in (placed(*each) for each in walls)])
    assert spans[1:, 0] == pytest.approx(spans[:-1, 1], abs=1e-5)


@pytest.mark.parametrize(("room_type", "finishes"), [("bathroom", {"tiled_wall"}), ("den", {"wall", "trim"})])
@pytest.mark.parametrize("footprint", [None, circle(0.2, 16), circle(0.2, 16)[::-1]])
def test_a_column_has_its_own_plan_and_the_finish_of_the_walls(room_type, finishes, footprint):
    column = Piece("column", "column", "", (1, 1, 0), (0.4, 0.4, 2.7), footprint=footprint, fixed=True)
    node = assemble(Scene(replace(BATHROOM, type=room_type), (column,)), Catalogue())[0]
    assert {part.material.name for part in node.parts} == {*finishes, "section"}
    points, normals = (
        np.concatenate([getattr(p, key) for p in node.parts]) for key in ("vertices", "normals")
    )
    assert shapely.MultiPoint(points[:, :2] + 1).convex_hull.hausdorff_distance(column.polygon) < 1e-5
    assert points[:, 2].max() == pytest.approx(2.7)
    sides = normals[:, 2] == 0
    outwards = (points * normals).sum(1)[sides] / np.linalg.norm(points[sides, :2], axis=1)
    assert outwards == pytest.approx(1 if footprint else 0.5**0.5, abs=1e-4)
