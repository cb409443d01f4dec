"""A home's cut-away, light and merging, without OpenGL."""

from dataclasses import replace

import numpy as np
import pytest

from app.render.dolls_house import cut_open
from app.render.lowering import shown_parts
from app.render.merging import Merger
from app.render.shade_grid import glazing_of, grid_for
from app.render.software_render import room_thumbnail
from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.geometry.mesh import CUT_HEIGHT, placement
from engine.home import Home
from engine.room import Opening
from engine.scene import Piece
from tests.engine.building.test_homes import area, of_finish, pair
from tests.shell_checks import area_vectors, triangles_of

PICTURES = tuple(
    Piece(name, "picture", "", (x, 1.5, 1.4), (0.6, 0.03, 0.5), yaw)
    for name, x, yaw in (("outer", 0.015, 90), ("inner", 2.985, -90))
)
BARE = pair(0.1, span=(0.1, 1))
HOME = BARE.with_scene("a", replace(BARE.rooms["a"], pieces=PICTURES))
NODES = assemble(HOME, Catalogue(), ceiling=True)


def cut_from(camera):
    direction = np.subtract((2.5, 1.5, 0), camera)
    return cut_open(NODES, HOME, camera, direction / np.linalg.norm(direction))


def test_only_far_walls_that_hide_no_room_keep_their_height_and_pictures():
    cut = cut_from((15, -10, 18))
    walls = {node.name for node in NODES if node.wall is not None and node.role != "piece"}
    assert walls - cut.lowered == {"a_wall_3", "a_wall_4", "b_wall_3"}
    assert cut.hidden == {"a_ceiling", "b_ceiling", "a_inner"}
    assert cut_from((2.5, 1.4, 20)).lowered == walls


@pytest.mark.parametrize("camera", [(1, 1, 1.6), (3.05, 0.5, 1.6)])
def test_nothing_is_cut_from_within_a_room_or_a_doorway(camera):
    assert not any(cut_from(camera))


def test_lowered_walls_and_doors_end_at_the_cut_and_are_closed_there():
    cut = cut_from((2.5, 1.4, 20))
    low = {n.name: replace(n, parts=shown_parts(n, cut)) for n in NODES if n.name in cut.lowered}
    assert triangles_of(low.values())[..., 2].max() == pytest.approx(CUT_HEIGHT)
    assert area(of_finish(low.values(), "section")) == pytest.approx(5.34 * 3.24 - 15 - 0.9 * 0.1, abs=1e-3)
    leaf = of_finish([low["b_door_1"]], "door")
    tops = area_vectors(leaf[leaf[..., 2].min(1) > CUT_HEIGHT - 1e-4])[:, 2]
    assert tops.min() > -1e-8 and 0.016 * 0.89 < tops.sum() < 0.04 * 0.9


def test_merged_nodes_keep_their_triangles_and_are_not_merged_again_to_move():
    walls, merger = [node for node in NODES if node.role == "wall"], Merger()
    (merged,) = merger.merge({"walls": [(node, node.parts) for node in walls]})
    assert len(merged.parts) == len({part.material for node in walls for part in node.parts})
    for part in merged.parts:
        name = part.material.name
        assert of_finish([merged], name) == pytest.approx(of_finish(walls, name), abs=1e-5)
    moved = [(replace(node, matrix=placement((1, 2, 0), 30) @ node.matrix), node.parts) for node in walls]
    assert merger.merge({"walls": moved})[0].parts is merged.parts
    moved[1] = walls[1], walls[1].parts
    assert merger.merge({"walls": moved})[0].parts is not merged.parts


@pytest.mark.parametrize(("top", "is_lit"), [(9, True), (2.05, False)])
def test_rooms_with_no_wall_between_them_share_their_daylight(top, is_lit):
    rooms = dict(pair(0, "passage", other="hall", span=(0, 3), top=top).plan)
    rooms["a"] = rooms["a"].with_opening(Opening("window", (1, 3), (2.5, 3), 0.9, 2.2))
    assert grid_for(rooms["b"], glazing_of(Home.empty(rooms).plan)["b"]).daylight.any() == is_lit


def test_a_homes_thumbnail_shows_the_floor_of_each_room():
    def thumbnail(without=None):
        return np.asarray(room_thumbnail([n for n in NODES if n.name != without], HOME, -30, (80, 60)), int)

    for floor in ("a_floor", "b_floor"):
        assert (np.abs(thumbnail() - thumbnail(floor)).max(-1) > 20).mean() > 0.04
