from dataclasses import replace

import numpy as np
import pytest
import shapely

from engine.building.assembly import assemble
from engine.building.decor import feature_walls
from engine.catalogue.catalogue import Catalogue
from engine.geometry.gaps import leaves_of
from engine.room import Opening, Room
from engine.scene import Piece, Scene

CATALOGUE = Catalogue()
OPENINGS = (Opening("door", (0.2, 0), (1.1, 0), 0, 2.05), Opening("window", (2, 4), (3, 4), 1.1, 2.2))
ROOM = replace(Room.rectangle("bedroom", 5, 4), openings=OPENINGS)


def piece(name, model, position, yaw=0.0):
    entry = CATALOGUE.entry(f"builtin/{model}")
    return Piece(name, entry.label, entry.id, position, entry.size, yaw)


BED = piece("bed_1", "bed-panel-155", (1.05, 2, 0), 90)
DESK = piece("desk_1", "desk-140", (4.69, 2, 0), 270)
PICTURE = piece("picture_1", "picture-90", (0.015, 2, 1.4), 90)
PENDANT = piece("lamp_1", "pendant-dome-36x36x45", (2.5, 2, 2.25))
SCENE = Scene(ROOM, (BED, DESK, PICTURE, PENDANT))


def named(scene=SCENE, **options):
    return {node.name: node for node in assemble(scene, CATALOGUE, **options)}


def points_of(node):
    return np.concatenate([part.vertices for part in node.parts]) @ node.matrix[:3, :3].T + node.matrix[:3, 3]


def plan_of(node):
    return shapely.MultiPoint(points_of(node)[:, :2]).convex_hull


def test_pieces_stand_where_the_scene_says():
    bed = points_of(named()["bed_1"])
    assert bed.min(0) == pytest.approx((0, 2 - 1.55 / 2, 0), abs=1e-5)
    assert bed.max(0) == pytest.approx((2.1, 2 + 1.55 / 2, 1.0), abs=1e-5)
    assert bed[bed[:, 2] > 0.95, 0].max() < 0.1, "the headboard is at the wall"


def test_everything_but_furniture_is_named_for_its_role():
    nodes = assemble(SCENE, CATALOGUE, ceiling=True)
    assert len({node.name for node in nodes}) == len(nodes)
    assert {node.role for node in nodes} == {"piece", "floor", "wall", "ceiling", "door", "window", "decor"}
    assert all(node.name.startswith(node.role) for node in nodes if node.role != "piece")


def test_walls_ceiling_and_decor_can_be_left_out():
    assert set(named(walls=False, decor=False)) == {"floor", "bed_1", "desk_1", "picture_1", "lamp_1"}


def test_hung_pieces_know_what_they_hang_from():
    nodes = named()
    assert (nodes["picture_1"].wall, nodes["bed_1"].wall) == (3, None)
    assert [name for name, node in nodes.items() if node.overhead] == ["lamp_1"]


def test_the_wall_behind_the_bed_has_the_feature_finish():
    featured = [n.wall for n in named().values() if any(p.material.name == "feature_wall" for p in n.parts)]
    assert featured == [3]


def test_moving_a_piece_makes_no_new_meshes():
    before, after = (
        named(),
        named(replace(SCENE, pieces=(BED, replace(DESK, position=(4.69, 1.8, 0)), PICTURE))),
    )
    assert all(node.parts == before[name].parts for name, node in after.items())


def test_a_rug_lies_under_the_bed_and_shrinks_from_other_furniture():
    chest = piece("cabinet_1", "chest-80", (1.6, 0.7, 0), 180)
    whole, shrunk = (plan_of(named(replace(SCENE, pieces=p))["decor_rug"]) for p in ((BED,), (BED, chest)))
    assert whole.intersects(chest.polygon)
    assert not shrunk.intersects(chest.polygon)
    assert ROOM.polygon.contains(whole)
    assert (shrunk & BED.polygon).area > 1.5


def test_props_rest_on_their_piece_and_give_way_to_a_lamp():
    props = [node for node in named().values() if node.host == "desk_1"]
    assert {node.label for node in props} >= {"laptop", "pot_plant", "book"}
    assert min(points_of(node)[:, 2].min() for node in props) == pytest.approx(DESK.top, abs=0.001)
    assert all(DESK.polygon.contains(plan_of(node)) for node in props)
    lamp = piece("lamp_2", "lamp-drum", (4.69, 2, DESK.top))
    assert plan_of(named()["decor_desk_1_laptop_1"]).contains(shapely.Point(lamp.position[:2]))
    after = named(replace(SCENE, pieces=(DESK, lamp))).values()
    foot = shapely.Point(lamp.position[:2]).buffer(0.05)
    assert not any(plan_of(node).intersects(foot) for node in after if node.host == "desk_1")


def test_the_plant_keeps_clear_of_furniture_and_doors():
    corners = ((0.5, 3.7), (4.5, 3.7), (4.5, 0.3))
    chests = tuple(piece(f"cabinet_{i}", "chest-80", (*at, 0)) for i, at in enumerate(corners))
    assert plan_of(named(Scene(ROOM, chests[:2]))["decor_plant"]).contains(shapely.Point(4.6, 0.4))
    assert "decor_plant" not in named(Scene(ROOM, chests))


def test_a_splashback_runs_behind_the_units_and_round_the_window():
    units = (
        piece("cabinet_1", "kitchen-base-180", (1.4, 3.7, 0)),
        piece("sink_1", "sink-inset-100", (2.8, 3.7, 0)),
    )
    node = named(Scene(replace(ROOM, type="kitchen"), units))["decor_splashback_3"]
    (part,) = node.parts
    a, b, c = part.vertices[part.faces.T]
    assert points_of(node).min(0) == pytest.approx((0.5, 4, 0.9), abs=0.01)
    assert np.cross(b - a, c - a)[:, 1].sum() / 2 == pytest.approx(2.8 * 0.55 - 1.0 * 0.35, abs=0.01)


def test_the_feature_wall_stays_when_the_bed_leaves_it():
    moved = replace(BED, position=(*BED.to_room(0, -0.9), 0))
    assert feature_walls(replace(SCENE, pieces=(moved,))) == feature_walls(SCENE) == (3,)


def test_a_split_wall_is_painted_whole():
    room = replace(ROOM, outline=((0.01, 2.2), (0, 0), (5, 0), (5, 4), (0, 4)))
    assert sorted(feature_walls(replace(SCENE, room=room))) == [0, 4]


def test_no_rug_or_plant_is_in_the_way_of_a_door_or_a_passage():
    door = Opening("door", (1.7, 0), (2.9, 0), 0, 2.05, "in", "start")
    passages = (Opening("passage", (5, 0), (5, 4), 0, 2.7), Opening("passage", (0, 4), (1, 4), 0, 2.1))
    room = replace(ROOM, openings=(door, *passages))
    nodes = named(Scene(room, (BED,)))
    assert not plan_of(nodes["decor_rug"]).intersects(leaves_of(room, room.doors[0])[0].sweep)
    assert plan_of(nodes["decor_plant"]).centroid.distance(shapely.Point(0, 0)) < 0.6


def test_a_stand_in_on_a_wall_goes_with_that_wall():
    radiator = Piece("radiator", "radiator", "", (2.5, 3.95, 0.15), (1, 0.1, 0.6), fixed=True)
    column = Piece("column", "column", "", (4, 3.9, 0), (0.2, 0.2, 2.7), fixed=True)
    nodes = named(Scene(ROOM, (radiator, column)))
    assert (nodes["radiator"].wall, nodes["column"].wall) == (2, None)


def test_a_picture_across_a_slight_corner_hangs_on_a_wall():
    room = replace(ROOM, outline=((0, 0), (5, 0), (5, 4), (0, 4), (0, 2.5), (-0.05, 2), (0, 1.5)))
    assert named(Scene(room, (PICTURE,)))["picture_1"].wall in (4, 5)
