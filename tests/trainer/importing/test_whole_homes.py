"""Bathrooms, halls and offices, under the names that data sets give them and their fixtures."""

import json

import numpy as np
import pytest

from engine.room import Room
from engine.scene import Piece, Scene
from engine.scene_file import scene_to_dict
from engine.tables.room_types import room_types
from tests.trainer.importing.made_up_captures import NYU40, shoot
from trainer.importing.capture import Capture, Intrinsics
from trainer.importing.classes import FLOOR, OPENING, WALL, choose_table, is_of_type, table_of, vocabulary
from trainer.importing.cloud import back_project
from trainer.importing.preparation import drawable
from trainer.importing.sources.matterport3d import read_categories

BATHROOM, BEDROOM = (choose_table(None, "folder", name) for name in ("bathroom", "bedroom"))
MIRROR = vocabulary("nyu40").index("mirror")


def class_of(name, table):
    return table.classes[table.code(name) - 1] if table.code(name) > 0 else table.code(name)


def test_a_name_goes_to_the_class_that_the_room_keeps():
    assert (class_of("mirror", BATHROOM), class_of("mirror", BEDROOM)) == ("mirror", OPENING)
    for kept, merged in ((["cabinet", "dishwasher"], "dishwasher"), (["cabinet"], "cabinet")):
        assert class_of("dishwasher", table_of(kept, 0.2, "kitchen")) == merged


def test_ade20k_numbers_are_those_of_its_own_table(shared):
    rows = (shared / "samples/ade20k/objectInfo150.csv").read_text().splitlines()[1:]
    theirs = {row.split(",")[-1].split(";")[0]: int(row.split(",")[0]) for row in rows}
    names = ["toilet", "sink", "bathtub", "shower", "mirror", "radiator", "washer"]
    found = [class_of(vocabulary("ade20k")[theirs[name]], BATHROOM) for name in names]
    assert found == [*names[:-1], "washing_machine"]


def test_matterport_showers_are_their_floors_and_walls(shared):
    names = read_categories((shared / "samples/matterport3d/metadata/category_mapping.tsv").read_bytes())
    assert {class_of(name, BATHROOM) for name in names} >= set(BATHROOM.classes)
    shower = [name for name in names if name.startswith(("shower floor;", "shower wall;"))]
    assert {class_of(name, BATHROOM) for name in shower} == {"shower"}
    assert {class_of(name, BEDROOM) for name in shower} == {FLOOR, WALL}


def test_structured3d_has_rooms_of_every_type(shared):
    theirs = (shared / "samples/structured3d/metadata/room_types.txt").read_text().splitlines()
    assert all(any(is_of_type(name, ours) for name in theirs) for ours in room_types())
    assert all(sum(is_of_type(name, ours) for ours in room_types()) <= 1 for name in theirs)


@pytest.mark.parametrize(
    ("room_type", "label", "bottom", "size", "name"),
    [
        ("bathroom", "washbasin", 0, (0.9, 0.46, 0.95), "basin"),
        ("bathroom", "sink", 0, (1.0, 0.46, 1.0), "vanity"),
        ("bathroom", "sink", 0.6, (0.55, 0.4, 0.25), "basin"),
        ("bathroom", "WC", 0, (0.4, 0.6, 0.8), "toilet"),
        ("bathroom", "cabinet", 0, (0.4, 0.33, 1.7), "bath_cabinet"),
        ("hall", "coat hooks", 1.0, (0.8, 0.2, 0.9), "coat_rack"),
        ("hall", "shelves", 0, (0.8, 0.3, 0.45), "shoe_rack"),
        ("office", "cabinet", 0, (0.42, 0.55, 0.7), "filing_cabinet"),
    ],
)
def test_a_layouts_piece_gets_its_kind(room_type, label, bottom, size, name):
    (found,) = drawable(
        [Piece("it", label, "", (1, 1, bottom), size)], choose_table(None, "layouts", room_type)
    )
    assert name in found.names


def test_layouts_of_a_wc_give_views_of_a_bathroom(run_import, tmp_path):
    pieces = (
        Piece("a", "toilet", "", (0.5, 1.3, 0), (0.4, 0.6, 0.8)),
        Piece("b", "mirror", "", (0.5, 1.585, 1.1), (0.6, 0.03, 0.7)),
    )
    (tmp_path / "wc.json").write_text(json.dumps(scene_to_dict(Scene(Room.rectangle("wc", 1, 1.6), pieces))))
    views, _ = run_import("layouts", tmp_path / "wc.json", "--views", 24, room_type="bathroom")
    seen = {
        views.subject.classes[channel - 1] for channel in views.training.labels.unique().tolist() if channel
    }
    assert seen == {"toilet", "wall_mirror"}


def seen_in_a_mirror(reflected, *, wall_round_it=True):
    """The true depth of a picture's face, and what becomes of it as a mirror."""
    shot = shoot()
    patch = shot.labels == NYU40["picture"]
    assert patch.sum() > 100
    labels = np.where(patch, MIRROR, shot.labels)
    if not wall_round_it:
        labels[labels == NYU40["wall"]] = NYU40["cabinet"]
    lens = Intrinsics(shot.focal, shot.focal, *shot.centre)
    depth = np.where(patch, shot.depth * reflected, shot.depth)
    cloud = back_project(Capture(depth, labels, vocabulary("nyu40"), lens), BATHROOM)
    return shot.depth[patch], cloud.depth[patch], set(cloud.image[patch].tolist())


@pytest.mark.parametrize(("reflected", "behind"), [(1.8, (0, 0.26)), (0, (0, 0.26)), (1, (0, 0))])
def test_a_mirror_lies_on_its_wall_whatever_it_reflects(reflected, behind):
    """The picture stands a voxel proud of its wall."""
    true, found, codes = seen_in_a_mirror(reflected)
    assert behind[0] - 0.021 <= (found - true).min() <= (found - true).max() <= behind[1] + 1e-6
    assert codes == {BATHROOM.code("mirror")}


def test_a_mirror_with_no_wall_in_view_is_not_believed():
    assert seen_in_a_mirror(1.8, wall_round_it=False)[2] == {OPENING}
