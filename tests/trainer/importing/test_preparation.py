from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from engine.errors import InputError
from engine.room import Room
from engine.scene import Piece, Scene
from tests.trainer.importing.made_up_captures import NYU40, bedroom, shoot
from trainer.importing.capture import Capture, Intrinsics
from trainer.importing.classes import DROPPED, FLOOR, UNLABELLED, choose_table, read_class_table, vocabulary
from trainer.importing.omissions import Reason
from trainer.importing.orientation import quarter_turns, turn_cameras
from trainer.importing.pipeline import fitting_stride
from trainer.importing.preparation import ImportSettings, prepare_visit
from trainer.importing.records import Visit
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

TABLE = choose_table(None, "folder", "bedroom")
SHOT = shoot()
BED, CLOTHES = NYU40["bed"], 21


def prepared(*, known=False, **changes):
    lens = Intrinsics(SHOT.focal, SHOT.focal, *SHOT.centre)
    capture = Capture(SHOT.depth, SHOT.labels, vocabulary("nyu40"), lens, SHOT.pose if known else None)
    visit = Visit("room", {"frame": lambda: replace(capture, **changes)}, bedroom()[0] if known else None)
    return prepare_visit(visit, ImportSettings("bedroom", TABLE, 0.2))


def relabelled(old, new):
    return np.where(SHOT.labels == old, new, SHOT.labels)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"depth": SHOT.depth * np.nan}, Reason.LITTLE_DEPTH),
        ({"depth": SHOT.depth * 1000}, Reason.SCALE),
        ({"depth": SHOT.depth * 2}, Reason.SCALE),
        ({"depth": SHOT.depth * 0.8, "known": True}, Reason.SCALE),
        ({"depth": SHOT.depth * (1 + 0.2 * np.sin(np.arange(160) / 6))}, Reason.WARPED),
        ({"labels": SHOT.labels * 0 + 255}, Reason.FEW_LABELS),
        ({"labels": relabelled(NYU40["floor"], CLOTHES)}, Reason.NO_FLOOR),
        ({"lens": Intrinsics(500, 500, 320, 240)}, Reason.UNREADABLE),
        ({"pose": SHOT.pose.T}, Reason.BAD_POSE),
        ({"pose": SHOT.pose @ np.diag([1, -1, 1, 1])}, Reason.BAD_POSE),
        ({"pose": SHOT.pose + np.eye(4, k=3) * 20, "known": True}, Reason.OUTSIDE),
    ],
)
def test_a_bad_frame_is_left_out_with_its_reason(changes, reason):
    outcome = prepared(**changes)
    assert outcome.views is None and [case.reason for case in outcome.omissions] == [reason]


def test_a_dropped_class_is_seen_through():
    whole, bare = prepared(known=True).views, prepared(known=True, labels=relabelled(BED, CLOTHES))
    bed = TABLE.code("bed")
    assert not (bare.views.labels == bed).any()
    assert (bare.views.depths > whole.depths)[whole.labels == bed].float().mean() > 0.98


@pytest.mark.parametrize("flaw", ["no depth", "clothes"])
def test_a_patch_on_the_bed_leaves_no_hole(flaw):
    row, column = np.median(np.argwhere(SHOT.labels == BED), 0).astype(int)
    patch = np.zeros_like(SHOT.labels, bool)
    patch[row - 6 : row + 6, column - 7 : column + 7] = True
    changes = (
        {"labels": np.where(patch, CLOTHES, SHOT.labels)}
        if flaw == "clothes"
        else {"depth": SHOT.depth * ~patch}
    )
    assert (prepared(known=True, **changes).views.labels != prepared(known=True).views.labels).sum() <= 1


@pytest.mark.parametrize("angles", [(90, 0, 0), (10, 170, -60), (-130, 20, 45)])
def test_any_world_gives_the_same_camera(angles):
    world = np.eye(4)
    world[:3] = np.column_stack([Rotation.from_euler("xyz", angles, degrees=True).as_matrix(), (40, -3, 9)])
    camera = prepared(pose=world @ SHOT.pose).views.cameras[0, 2:] * torch.tensor([0.2, 1, 1, 1])
    assert camera.tolist() == pytest.approx(SHOT.camera[2:], abs=0.2)


@pytest.mark.parametrize(("room_type", "least"), [("bedroom", 11), ("living_room", 9), ("kitchen", 9)])
def test_rooms_are_turned_so_that_the_main_pieces_face_along_y(room_type, least):
    table, rng, right = choose_table(None, "folder", room_type), np.random.default_rng(0), 0
    for _ in range(12):
        volume, widths = voxelise(scene := sample_room(room_type, rng)), np.zeros(4)
        turns = quarter_turns(volume.labels, volume.plan, np.zeros((0, 6)), table, table.stride)
        for piece in scene.pieces:
            if piece.label in table.main:
                widths[(round((piece.yaw - volume.frame.angle) / 90) + turns) % 4] += piece.size[0]
        right += widths.argmax() == 2
    assert right >= least


def test_a_main_piece_out_of_sight_is_put_behind_the_camera():
    camera, empty = np.array([[3, 3, 7, 170.0, 0, 60]]), np.zeros((20, 10, 13), np.uint8)
    turns = quarter_turns(empty, empty[..., 0] + 1, camera, TABLE, 0.2)
    assert turn_cameras(camera, empty.shape, turns)[0, 3] == 80


@given(st.integers(0, 6), st.integers(0, 3), st.integers(0, 3))
def test_a_camera_turns_with_its_voxel(x, y, turns):
    grid = np.zeros((7, 4))
    grid[x, y] = 1
    camera = turn_cameras(np.array([[x + 0.5, y + 0.5, 1, 0, 0, 60]]), grid.shape, turns)[0]
    assert np.rot90(grid, turns)[int(camera[0]), int(camera[1])] == 1


@given(st.floats(0, 360))
def test_a_piece_is_drawn_at_its_own_yaw(yaw):
    bed = Piece("bed_1", "bed", "", (2.5, 2.5, 0), (1.4, 2.0, 1.0), yaw)
    labels = voxelise(
        Scene(Room.rectangle("den", 5, 5), (bed,)), classes=("bed",), stride=0.2, any_yaw=True
    ).labels
    assert np.count_nonzero(labels[..., 0]) == pytest.approx(70, abs=12)
    head = (np.argwhere(labels[..., 4]).mean(0) + 0.5) * 0.2
    assert np.linalg.norm(head - bed.to_room(0, 0.9)) < 0.3


def test_the_stride_fits_all_but_the_odd_hall():
    assert fitting_stride([(4, 6.4, 2.7)] * 40 + [(30, 9, 5)], 0.2) == 0.2
    assert fitting_stride([(4, 4, 2.7), (3, 7.9, 2.7)], 0.2) == 0.25


def test_the_paper_s_tables_have_its_numbers_of_classes():
    pairs = [("structured3d", kind) for kind in ("bedroom", "living_room", "kitchen")]
    pairs += [("matterport3d", "bedroom"), ("photos", "bedroom")]
    assert [len(choose_table(None, *pair).classes) for pair in pairs] == [9, 11, 5, 8, 10]


def test_names_merge_by_what_the_table_keeps():
    living_room, photos = choose_table(None, "folder", "living_room"), choose_table(None, "photos", "bedroom")
    ade_table = vocabulary("ade20k")[16]
    for table, name, kept in [
        (TABLE, "Night Stand", "night_stand"),
        (TABLE, "pillow", "bed"),
        (photos, "cushion", "pillow"),
        (photos, "bookshelf", "cabinet"),
        (living_room, "bookshelf", "shelves"),
        (photos, ade_table, "night_stand"),
        (living_room, ade_table, "table"),
    ]:
        assert table.classes[table.code(name) - 1] == kept
    assert [TABLE.code(name) for name in ("toilet", "", "floor mat")] == [DROPPED, UNLABELLED, FLOOR]


def test_a_written_table_reads_back(tmp_path):
    (path := tmp_path / "classes.toml").write_text(TABLE.as_toml(), encoding="utf-8-sig", newline="\r\n")
    assert read_class_table(path, "other").as_toml() == TABLE.as_toml()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[classes", "not TOML"),
        ("stride = 0.2", "'classes' is missing"),
        ("stride = 20\n[classes]\nbed = []", "stride"),
        ("strid = 0.3\n[classes]\nbed = []", "strid"),
        ("main = ['cot']\n[classes]\nbed = []", "cot"),
        ("[classes]\nbed = []\nBed = []", "a name of its own"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, text, cause):
    (path := tmp_path / "classes.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_class_table(path, "bedroom")
