"""Rooms written in each source's own conventions come back as the views that the trainer takes of them."""

import json
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
import torch
from scipy.ndimage import rotate

from engine.voxels.volume import DOOR, INSIDE
from tests.trainer.importing import made_up_captures as made
from tests.trainer.importing.made_up_captures import (
    bedroom,
    kinect_shot,
    placed,
    placing,
    shoot,
    write,
    zipped,
)
from trainer.data.view_set import DEPTH_STEPS, Views

CLASSES = bedroom()[1].classes


def assert_same_views(view_set, shots, *, exact_room=True, least=0.97):
    """Where the room had to be estimated its grid lies elsewhere, so faces may move by half a voxel."""
    views = Views.join([view_set.training, view_set.held_out])[: len(shots)]
    names = np.array(["", *view_set.subject.classes])
    for shot in shots:
        row = int(((views.cameras[:, 3] - shot.camera[3] + 180) % 360 - 180).abs().argmin())
        view = views[row : row + 1]
        true = shot.true_view(float(view.cameras[0, 5]))
        true_names = np.array(["", *CLASSES])[true.labels]
        true_names[~np.isin(true_names, names)] = ""
        assert (true_names == "bed").mean() > 0.1
        assert (names[view.labels] == true_names).mean() >= least
        errors = (view.depths - true.depths).abs() / DEPTH_STEPS
        if exact_room:
            assert torch.allclose(view.cameras, true.cameras, atol=0.02)
            assert torch.equal(view.plans & INSIDE, true.plans & INSIDE) and view.layers == true.layers
            assert (errors < 0.05).float().mean() >= least
        else:
            assert torch.allclose(view.cameras[:, 2:5], true.cameras[:, 2:5], atol=0.5)
            assert abs(view.cameras[0, 2] - true.cameras[0, 2]) * 0.2 < 0.02
            assert errors.median() < 0.6


def assert_alike(view_set, shots):
    assert_same_views(view_set, shots, exact_room=False, least=0.85)


@pytest.mark.parametrize(("ray", "rgb", "angle"), [(False, False, 90), (True, True, 203)])
def test_structured3d(tmp_path, run_import, ray, rgb, angle):
    shots = [shoot(), shoot(turn=-15.0)]
    files = made.structured3d_files([*shots, shoot(turn=60.0)], placing(angle, -3, 8), ray=ray, rgb=rgb)
    zips = {"Structured3D_annotation_3d.zip": files[0], "Structured3D_perspective_full_00.zip": files[1]}
    content = files[0] | files[1] if ray else {name: zipped(members) for name, members in zips.items()}
    view_set, printed = run_import("structured3d", write(tmp_path / "data", content))
    assert_same_views(view_set, shots)
    assert view_set.training.cameras[0, 5] == pytest.approx(80, abs=0.01)
    assert f"--depth-kind {'ray' if ray else 'z'}" in printed
    assert "1 not facing the room's centre" in printed and "1 another type of room" in printed
    depth = bedroom()[1].frame.shape[1]
    door = (view_set.training.plans[0] & DOOR).nonzero()
    assert door.amin(0).tolist() == [5, depth - 4] and door.amax(0).tolist() == [8, depth - 1]


def test_structured3d_counts_what_is_damaged_or_listed_as_faulty(tmp_path, run_import):
    files = {}
    for number in (1, 2, 3, 4, 1155):
        for part in made.structured3d_files([shoot()], np.eye(4), number=number):
            files |= part
    files["Structured3D/scene_00002/annotation_3d.json"] = '{"junctions": ['
    cut = "Structured3D/scene_00003/2D_rendering/845/perspective/full/0/depth.png"
    files |= {
        cut: files[cut][:200],
        "half.zip": zipped(files)[:999],
        "errata.txt": "# x\nscene_00004_room_845\n",
    }
    _, printed = run_import("structured3d", write(tmp_path / "data", files))
    assert "3 unreadable or incomplete" in printed and "2 listed as faulty" in printed


def matterport3d(tmp_path, category_of, table):
    # Its lens is not centred, so a cy counted from the wrong edge shows.
    shots = [shoot(70.0, (120, 110), turn).cropped(0, 0, 96, 120) for turn in (0.0, -15.0)]
    files = made.matterport3d_files(shots, placing(-61, 5, 2, 3.1), category_of)
    return shots, write(tmp_path / "data", files | table)


def test_matterport3d(tmp_path, run_import):
    rows = [f"{100 - number}\tthing\t\t{number}" for number in made.NYU_NAMES]
    table = {"category_mapping.tsv": "\n".join(["index\tcategory\tnyuClass\tnyu40id", *rows])}
    shots, path = matterport3d(tmp_path, {number: 100 - number for number in made.NYU_NAMES}, table)
    assert_same_views(
        run_import("matterport3d", path, "--classes", "structured3d_bedroom")[0], shots, least=0.95
    )


def test_matterport3d_with_its_real_categories(tmp_path, run_import, refusal, shared):
    table = shared / "samples/matterport3d/metadata/category_mapping.tsv"
    rows = [line.split("\t") for line in table.read_text(encoding="utf-8").splitlines()[1:]]
    shots, path = matterport3d(tmp_path, {int(row[5] or 0): int(row[0]) for row in reversed(rows)}, {})
    words = "import", "matterport3d", path, "--type", "bedroom", "--out", tmp_path / "none"
    assert "--categories" in refusal(*words)
    assert "depth is wrong" in refusal(*words, "--categories", table, "--depth-scale", 1000)
    view_set, _ = run_import("matterport3d", path, "--categories", table, "--classes", "structured3d_bedroom")
    assert_same_views(view_set, shots, least=0.95)


def test_nyuv2_mat_file(tmp_path, run_import):
    scenes = "bedroom_0001a", "kitchen_0001", "bedroom_0001b", "bedroom_0002"
    path = made.write_nyu_mat(tmp_path / "nyu_depth_v2_labeled.mat", [kinect_shot()] * 4, scenes)
    view_set, printed = run_import("nyuv2", path)
    assert_alike(view_set, [kinect_shot()])
    assert "1 another type of room (such as frame 2: kitchen)" in printed
    assert sorted([len(view_set.training), len(view_set.held_out)]) == [1, 2]


@pytest.mark.parametrize("layout", ["nicr", "vainf", "drsleep", "sunrgbd"])
def test_nyuv2_exports(tmp_path, run_import, layout):
    path = write(tmp_path / "data", {"nyu.zip": zipped(made.nyu_export_files(kinect_shot(), layout))})
    assert_alike(run_import("nyuv2", path / "nyu.zip")[0], [kinect_shot()])


def test_nicr_s_export_gives_room_types_and_raw_depth(tmp_path, run_import):
    shot, files = kinect_shot(), {}
    for number, room_type in enumerate(["bedroom", "kitchen", "living_room", None]):
        files[f"train/depth/{number:04}.png"] = made.depth_png(shot.depth * 3, 1000)
        files[f"train/depth_raw/{number:04}.png"] = made.depth_png(shot.depth, 1000)
        files[f"train/semantic_40/{number:04}.png"] = made.png(shot.labels)
        files |= {f"train/scene_class/{number:04}.txt": room_type} if room_type else {}
    view_set, printed = run_import("nyuv2", write(tmp_path / "data", files))
    assert_alike(view_set, [shot])
    assert len(view_set.training) == 1 and "names no room types" not in printed
    assert "2 another type of room (such as train/depth_raw/0001.png: kitchen)" in printed
    assert "no file in scene_class" in printed


def room_file(world):
    room = bedroom()[0]
    outline = placed(world, [(*corner, 0) for corner in room.outline])[:, :2].tolist()
    return {"room.json": json.dumps({"type": "Bedroom", "outline": outline, "height": room.height})}


def test_folder_with_poses_and_a_room(tmp_path, run_import):
    shots, world = [shoot(), shoot(turn=-15.0)], placing(140, 1, 1)
    files = made.folder_files(shots, world=world) | room_file(world)
    assert_same_views(run_import("folder", write(tmp_path / "data", files))[0], shots)


def test_folder_with_a_phone_s_poses_and_no_room(tmp_path, run_import):
    shots = [shoot(), shoot(turn=-15.0)]
    y_up = np.array([[1, 0, 0, 0], [0, 0, 1, -1.2], [0, -1, 0, 0], [0, 0, 0, 1]]) @ placing(25, 0, 0)
    flipped = [replace(shot, pose=shot.pose @ np.diag([1, -1, -1, 1])) for shot in shots]
    files = made.folder_files(flipped, world=y_up, axes="OpenGL")
    assert_alike(run_import("folder", write(tmp_path / "data", files))[0], shots)


def test_folder_with_a_room_s_size_and_no_poses(tmp_path, run_import):
    files = made.folder_files([shoot()]) | room_file(placing(90, 7, 7))
    view_set, _ = run_import("folder", write(tmp_path / "data", files))
    assert_alike(view_set, [shoot()])
    *sides, layers = bedroom()[1].frame.shape
    assert sorted(view_set.training.extents()[0]) == sorted(sides) and view_set.training.layers == layers


def test_folder_of_narrow_rolled_noisy_frames_with_holes(tmp_path, run_import):
    shot, rng = shoot(80.0, (232, 200)), np.random.default_rng(0)
    depth, labels = (rotate(image, 7, reshape=False, order=0) for image in (shot.depth, shot.labels))
    depth = (depth + rng.normal(size=depth.shape) * 0.002 * depth**2) * (rng.random(depth.shape) > 0.1)
    narrow = replace(shot, depth=depth, labels=labels).cropped(40, 36, 120, 160)
    view_set, _ = run_import("folder", write(tmp_path / "data", made.folder_files([narrow])))
    assert_alike(view_set, [shot])
    assert 55 < view_set.training.cameras[0, 5] < 60


def test_folder_as_people_save_it(tmp_path, run_import):
    shot, array = shoot(), BytesIO()
    np.save(array, shot.ray_lengths)
    names = {str(number + 300): name.title() for number, name in made.NYU_NAMES.items()}
    camera = {"FX": shot.focal * 3, "width": 480, "depth_kind": "Ray", "labels": names}
    files = {
        "camera.json": "\ufeff" + json.dumps(camera, indent=1).replace("\n", "\r\n"),
        "chambre d'été/Depth/IMG 1.NPY": array.getvalue(),
        "chambre d'été/Labels/img 1.png": made.png(
            (shot.labels.astype(np.uint16) + 300).repeat(2, 0).repeat(2, 1)
        ),
        "chambre d'été/Depth/._IMG 1.NPY": "left by macOS",
    }
    view_set, printed = run_import("folder", write(tmp_path / "mes pièces", files))
    assert_alike(view_set, [shot])
    assert "Skipped" not in printed
