"""Rugs and house plants: laid around the pieces until they are edited, and then the user's."""

from dataclasses import replace

import numpy as np
import pytest

from engine.building.assembly import assemble, parts_of
from engine.catalogue.catalogue import Catalogue
from engine.editing.following import followed
from engine.errors import InputError
from engine.props import props_of, with_prop, without_prop
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.scene_file import scene_from_dict, scene_from_text, scene_to_dict, scene_to_text

CATALOGUE = Catalogue()
ROOM = replace(Room.rectangle("bedroom", 5, 4), openings=(Opening("door", (0.2, 0), (1.1, 0), 0, 2.05),))
BED = Piece("bed_1", "bed", "builtin/bed-panel-155", (3.95, 2, 0), (1.55, 2.1, 1.0), 270)
SCENE = Scene(ROOM, (BED,))
RUG, PLANT = props_of(SCENE)
SHIFTED = replace(BED, position=(3.95, 2.2, 0))


def test_a_rug_goes_with_its_bed_until_it_is_moved():
    assert (RUG.name, RUG.host, PLANT.name) == ("rug", "bed_1", "plant")
    without_plant = without_prop(SCENE, "plant")
    (rug,) = props_of(replace(without_plant, pieces=(SHIFTED,)))
    assert rug.position[1] == pytest.approx(RUG.position[1] + 0.2)
    mine = replace(RUG, position=(2, 2, 0), size=(1, 2, 0.008))
    scene = replace(with_prop(without_plant, mine), pieces=(SHIFTED,))
    assert props_of(scene) == (mine,)
    (node,) = (node for node in assemble(scene, CATALOGUE) if node.host == "rug")
    assert np.ptp(node.parts[0].vertices, axis=0)[:2] == pytest.approx((1, 2))
    assert node.matrix[:2, 3] == pytest.approx((2, 2))


@pytest.mark.parametrize(
    "scene",
    [
        SCENE,
        without_prop(SCENE, "rug"),
        without_prop(without_prop(SCENE, "rug"), "plant"),
        with_prop(with_prop(SCENE, replace(PLANT, yaw=30)), replace(RUG, name="runner")),
        Scene(ROOM, ()),
    ],
)
def test_a_file_lists_every_prop_and_opens_as_it_was(scene):
    assert [each["name"] for each in scene_to_dict(scene)["props"]] == [p.name for p in props_of(scene)]
    assert scene_from_text(scene_to_text(scene)) == scene


def test_a_file_with_no_props_gets_them_and_an_empty_list_gets_none():
    data = {key: value for key, value in scene_to_dict(SCENE).items() if "props" not in key}
    assert props_of(scene_from_dict(data)) == (RUG, PLANT)
    assert props_of(scene_from_dict(data | {"props": []})) == ()


def test_edits_of_the_file_count():
    data = scene_to_dict(SCENE)
    rug, plant = data["props"]
    assert props_of(scene_from_dict(data | {"props": [plant]})) == (PLANT,)
    assert props_of(scene_from_dict(data | {"props": [rug | {"yaw": 10}, plant]}))[0].yaw == 10
    assert props_of(scene_from_dict(data | {"objects": []})) == (), "the rug goes with its bed"
    with pytest.raises(InputError, match="2 objects are named 'bed_1'"):
        scene_from_dict(data | {"props": [rug | {"name": "bed_1"}]})
    with pytest.raises(InputError, match=r"props\[0\].position"):
        scene_from_dict(data | {"props": [rug | {"position": None}]})


def test_a_prop_gives_up_its_name_to_a_piece():
    scene = Scene(ROOM, (replace(BED, name="rug"),))
    assert [prop.name for prop in props_of(scene)] == ["rug_2", "plant"]


def test_props_follow_their_host_or_their_walls_and_a_deleted_one_stays_away():
    narrow = replace(ROOM, outline=((0, 0), (4.5, 0), (4.5, 4), (0, 4)))
    scene = with_prop(with_prop(SCENE, replace(RUG, yaw=271)), replace(PLANT, position=(4.7, 0.3, 0)))
    rug, plant = props_of(followed(scene, narrow))
    assert rug.position[0] == pytest.approx(RUG.position[0] - 0.5)
    assert plant.position[:2] == pytest.approx((4.2, 0.3))
    assert [prop.label for prop in props_of(followed(without_prop(SCENE, "rug"), narrow))] == ["plant"]


def test_the_plant_never_closes_the_only_way(outside_faults):
    room = replace(ROOM, outline=((0, 0), (3, 0), (3, 4.2), (0, 4.2)), openings=())
    bed = replace(BED, position=(1.05, 0.9 + 1.55 / 2, 0), yaw=90)
    scene = Scene(replace(room, openings=(Opening("door", (0.3, 4.2), (1.1, 4.2), 0, 2.05),)), (bed,))
    chest = Piece("chest", "cabinet", "", (0.2, 0.42, 0), (0.8, 0.4, 0.8), 90)
    scene = replace(scene, pieces=(bed, chest))
    (plant,) = (prop for prop in props_of(scene) if prop.label == "plant")
    assert outside_faults(scene_to_dict(scene)) == []
    in_the_way = with_prop(scene, replace(plant, position=(2.59, 0.41, 0)))
    assert outside_faults(scene_to_dict(in_the_way)) == [("unreachable", "chest")]


@pytest.mark.parametrize(
    ("size", "bottom"), [((0.5, 0.5, 1.8), 0), ((0.4, 0.3, 0.5), 0), ((0.2, 0.2, 0.3), 0.7)]
)
def test_a_piece_that_is_a_plant_has_leaves(size, bottom):
    parts = parts_of(Piece("fern", "plant", "", (1, 1, bottom), size, owned=True), SCENE, CATALOGUE)
    assert "leaf" in {part.material.name for part in parts}
    assert np.ptp(np.concatenate([part.vertices for part in parts]), axis=0) == pytest.approx(size, abs=1e-5)
