import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from engine.networks.model_file import load_model
from engine.room import Room
from engine.scene import Piece, Scene
from engine.scene_file import scene_to_dict, write_scene
from engine.voxels.volume import labels_among
from tests.trainer.importing import made_up_captures as made
from trainer.cli import main
from trainer.data.view_set import load_view_set
from trainer.importing.collection import merge_view_sets, relabelled


def scene(width, room_type="bedroom"):
    """Its bed backs onto the wall at x = 0."""
    bed = Piece("bed_1", "bed", "", (1.0, 1.6, 0), (1.4, 2.0, 1.0), 90)
    chest = Piece("chest_1", "dresser", "", (width - 0.3, 1.6, 0), (1.2, 0.6, 1.2), 270)
    return Scene(Room.rectangle(room_type, width, 3.2, 2.6), (bed, chest))


@pytest.fixture
def layouts(tmp_path):
    lines = [json.dumps(scene_to_dict(scene(3.6 + 0.2 * n))) for n in range(9)]
    lines += ["", '{"room": ', json.dumps(scene_to_dict(scene(4, "kitchen")))]
    folder = made.write(tmp_path / "rooms", {"many.jsonl": "\ufeff" + "\r\n".join(lines)})
    write_scene(folder / "saved.json", scene(5.6))
    return folder


def test_layouts_become_a_view_set_that_trains(tmp_path, layouts, run_import):
    view_set, printed = run_import("layouts", layouts, "--views", 4, "--held-out", 0.2)
    training, held_out, subject = view_set.training, view_set.held_out, view_set.subject
    assert (len(training), len(held_out)) == (32, 8)
    assert (subject.sides, subject.heights, subject.source) == ((3.2, 5.6), (2.6, 2.6), "layouts: rooms")
    assert (training.extents()[:, 0] == 16).all(), "the bed's wall is now y = 0"
    assert not set(training.extents()[:, 1].tolist()) & set(held_out.extents()[:, 1].tolist())
    assert {subject.classes[channel - 1] for channel in training.labels.unique()[1:]} == {"bed", "chest"}
    assert "1 unreadable or incomplete (such as many.jsonl:11" in printed and "1 another type" in printed
    assert Image.open(tmp_path / "views/preview.png").convert("L").getextrema()[0] < 100

    assert main(["train", str(tmp_path / "views"), "--out", str(tmp_path / "run"), "--steps", "2"]) == 0
    assert load_model(tmp_path / "run/model.safetensors").card.sides == subject.sides


def test_threads_do_not_change_the_views(layouts, run_import):
    one, three = (run_import("layouts", layouts, "--views", 1, "--jobs", jobs)[0] for jobs in (1, 3))
    assert one.fingerprint() == three.fingerprint()


def test_the_stride_grows_for_large_rooms_unless_it_is_given(layouts, run_import):
    write_scene(layouts / "hall.json", scene(9.5))
    view_set, _ = run_import("layouts", layouts, "--views", 1)
    assert (view_set.subject.stride, view_set.subject.sides[1]) == (0.3, 9.5)
    view_set, printed = run_import("layouts", layouts, "--views", 1, "--stride", 0.2)
    assert view_set.subject.sides[1] == 5.6 and "1 room larger than the grid" in printed


def test_a_new_room_type_with_its_own_classes(tmp_path, run_import):
    write_scene(tmp_path / "cabin.json", scene(4, "ship's cabin"))
    (table := tmp_path / "cabin.toml").write_text('stride = 0.15\n[classes]\n"Bunk" = ["bed"]')
    options = "--classes", table, "--views", 3
    view_set, printed = run_import("layouts", tmp_path / "cabin.json", *options, room_type="Ship's cabin")
    assert (view_set.subject.classes, view_set.subject.stride) == (("bunk",), 0.15)
    assert view_set.training.labels.max() == 1 and "does not tell rooms apart" in printed


def test_a_wrong_depth_scale_stops_the_import_and_names_the_right_one(tmp_path, refusal, run_import):
    shot = made.shoot()
    data = made.write(tmp_path / "data", made.folder_files([replace(shot, depth=shot.depth * 5)]))
    message = refusal("import", "folder", data, "--type", "bedroom", "--out", tmp_path / "views")
    assert "--depth-scale 5000" in message and not (tmp_path / "views/views.safetensors").exists()
    assert run_import("folder", data, "--depth-scale", 5000)[0].training.cameras[0, 2] == pytest.approx(
        7.35, 0.01
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"camera.json": '{"labels": "nyu40"}'}, "either 'fx'"),
        ({"camera.json": '{"fov": 60, "labels": "coco"}'}, "'labels' should be"),
        ({"camera.json": '{"fov": 60, "labels": "nyu40", "depthscale": 5}'}, "depthscale"),
        ({"room.json": '{"type": "bedroom", "outline": [[0, 0], [4000, 0], [0, 4000]]}'}, "millimetres"),
        ({"depth/0.png": made.png(np.full((90, 160), 99, np.uint8))}, "16 bits"),
        ({"labels/0.png": made.png(np.full((90, 160, 3), (9, 8, 7), np.uint8))}, "not colours"),
        ({"labels/0.png": made.png(np.ones((160, 90), np.uint8))}, "do not cover"),
        ({"poses/0.txt": "-inf " * 16}, "unusable pose"),
    ],
)
def test_a_bad_folder_is_explained(tmp_path, refusal, changes, cause):
    data = made.write(tmp_path / "data", made.folder_files([made.shoot()]) | changes)
    assert cause in refusal("import", "folder", data, "--type", "bedroom", "--out", tmp_path / "views")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("scannet", "There is no source"),
        ("layouts", "no .json or .jsonl"),
        ("structured3d", "perspective_full"),
        ("matterport3d", "no Matterport3D house"),
        ("nyuv2", "nyu_depth_v2_labeled.mat"),
        ("folder", "depth/ and labels/"),
        ("photos", "no JPEG"),
        ("layouts --depth-scale 5", "does not apply"),
        ("folder --depth-scale inf", "finite"),
        ("folder --classes coco", "structured3d_bedroom"),
        ("folder --type attic", "--classes"),
    ],
)
def test_a_wrong_request_is_explained(tmp_path, refusal, words, cause):
    source, *options = words.split()
    assert cause in refusal(
        "import", source, tmp_path, "--type", "bedroom", "--out", tmp_path / "v", *options
    )


def test_merge_and_inspect(tmp_path, layouts, view_folder, view_set, run_import, refusal, capsys):
    other, _ = run_import("layouts", layouts, "--views", 1, "--stride", 0.3)
    views, both = tmp_path / "views", tmp_path / "both"
    assert "--like" in refusal("merge", view_folder, views, "--out", both)
    assert "--force" in refusal("import", "layouts", layouts, "--type", "bedroom", "--out", views)
    assert "the same views" in refusal("merge", views, views / "views.safetensors", "--out", both)

    other, _ = run_import("layouts", layouts, "--views", 1, "--like", view_folder)
    assert other.subject.classes == view_set.subject.classes
    assert main(["merge", str(view_folder), str(views), "--out", str(both)]) == 0
    count = len(view_set.training) + len(other.training)
    assert len(load_view_set(both).training) == count
    capsys.readouterr()
    assert main(["inspect", str(both), "--sheet", str(tmp_path / "sheet.png")]) == 0
    printed = capsys.readouterr().out
    assert f"{count} training" in printed and "synthetic + layouts: rooms" in printed
    assert Image.open(tmp_path / "sheet.png").height > 1000


def test_captures_like_a_set_of_kinds_get_whole_classes(tmp_path, view_folder, view_set, run_import):
    data = made.write(tmp_path / "data", made.folder_files([made.shoot()]))
    classes = run_import("folder", data, "--like", view_folder)[0].subject.classes
    assert classes == labels_among(view_set.subject.classes) != view_set.subject.classes


def test_merging_matches_classes_by_name(view_set):
    count = len(view_set.subject.classes)
    splits = [
        replace(v, labels=(count + 1 - v.labels) * (v.labels > 0))
        for v in (view_set.training, view_set.held_out)
    ]
    reverse = type(view_set)(replace(view_set.subject, classes=view_set.subject.classes[::-1]), *splits)
    merged = merge_view_sets({"a": view_set, "b": reverse})
    assert torch.equal(
        merged.training.labels.flatten().bincount(), 2 * view_set.training.labels.flatten().bincount()
    )


def test_kinds_become_classes_when_merged_with_classes(view_set):
    kinds, labels = view_set.subject.classes, labels_among(view_set.subject.classes)
    splits = (relabelled(views, kinds, labels) for views in (view_set.training, view_set.held_out))
    whole = type(view_set)(replace(view_set.subject, classes=labels), *splits)
    merged = merge_view_sets({"kinds": view_set, "classes": whole})
    cabinets = [channel for channel, name in enumerate(kinds, 1) if labels_among((name,)) == ("cabinet",)]
    pixels = torch.isin(view_set.training.labels, torch.tensor(cabinets)).sum()
    assert merged.subject.classes == labels
    assert (merged.training.labels == labels.index("cabinet") + 1).sum() == 2 * pixels > 0


def test_a_layout_s_labels_are_left_to_the_class_table(tmp_path, run_import):
    closet = Piece("closet", "wardrobe", "", (2, 3.7, 0), (3, 0.6, 2.2))
    write_scene(tmp_path / "rooms" / "a.json", Scene(Room.rectangle("bedroom", 4, 4), (closet,)))
    (tmp_path / "classes.toml").write_text("[classes]\nwardrobe = []\n")
    view_set, _ = run_import(
        "layouts", tmp_path / "rooms", "--views", 8, "--classes", tmp_path / "classes.toml"
    )
    assert view_set.training.labels.any()
