"""A damaged file costs that frame, room or house, or gets one line of explanation; never a traceback."""

import io
import json
import re
import zipfile

import h5py
import numpy as np
import pytest

from engine.errors import InputError
from engine.scene_file import scene_to_dict
from tests.damage import cases, damaged_bytes, damaged_tree
from tests.trainer.importing import made_up_captures as made
from tests.trainer.importing.test_commands import scene
from trainer.cli import main
from trainer.data.view_set import load_view_set
from trainer.importing.file_tree import FileTree
from trainer.importing.sources.matterport3d import read_categories

SHOT = made.shoot(80.0, (64, 36))
POSE = [[0.5, 0, 0.866, 1.25], [0, 1, 0, -2.5], [-0.866, 0, 0.5, 1.47], [0, 0, 0, 1]]


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def folder_files():
    room = made.bedroom()[0]
    files = made.folder_files([SHOT], world=np.eye(4), width=64, depth_scale=1000)
    files |= {"room.json": json.dumps({"type": "bedroom", "outline": room.outline, "height": room.height})}
    files |= {"b/depth/1.npy": npy(SHOT.depth * 1000), "b/labels/1.npy": npy(SHOT.labels)}
    return files | {"c.zip": made.zipped(made.folder_files([SHOT], world=np.eye(4)))}


def matterport3d_files():
    rows = [f"{number}\tthing\t\t{number}" for number in made.NYU_NAMES]
    files = {"category_mapping.tsv": "\n".join(["index\tcategory\tnyuClass\tnyu40id", *rows])}
    for data in made.matterport3d_files([SHOT], np.eye(4), {n: n for n in made.NYU_NAMES}).values():
        archive = zipfile.ZipFile(io.BytesIO(data))
        files |= {name: archive.read(name) for name in archive.namelist()}
    return files


def structured3d_files():
    annotation, views = made.structured3d_files([SHOT], np.eye(4))
    return annotation | {name: data for name, data in views.items() if "/845/" in name}


SOURCES = {
    "folder": folder_files,
    "matterport3d": matterport3d_files,
    "structured3d": structured3d_files,
    "nyuv2": lambda: made.nyu_export_files(SHOT, "sunrgbd"),
    "layouts": lambda: {"a.json": json.dumps(scene_to_dict(scene(4)))},
}


@pytest.mark.parametrize("source", SOURCES)
def test_any_damage_gives_a_view_set_or_a_message(tmp_path, source, monkeypatch):
    monkeypatch.setattr("trainer.importing.sources.layouts.VIEWS_WANTED", 1)
    files = {
        name: data.encode() if isinstance(data, str) else data for name, data in SOURCES[source]().items()
    }
    words = ["import", source, str(tmp_path / "in"), "--type", "bedroom", "--out", str(tmp_path), "--force"]
    made.write(tmp_path / "in", files)
    assert main(words) == 0
    for rng in cases(12):
        name = rng.choice(sorted(files))
        if name.endswith(".json"):
            data = json.dumps(damaged_tree(json.loads(files[name]), rng))
        else:
            data = damaged_bytes(files[name], rng)
        made.write(tmp_path / "in", files | {name: data})
        assert main(words) == 2 or load_view_set(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "# camera to world\n" + "\n".join(" ".join(map(str, row)) for row in POSE),
        "\ufeff" + "\r\n".join(",".join(map(str, row)) for row in POSE),
        "\n".join(";".join(map(str, row)).replace(".", ",") for row in POSE),
        "\n".join("\t".join(f'"{value}"' for value in row).replace(".", ",") for row in POSE),
        json.dumps(POSE),
        str(np.array(POSE)),
    ],
)
def test_poses_as_programs_and_spreadsheets_write_them(tmp_path, text):
    numbers = FileTree(made.write(tmp_path, {"a.txt": text}), "").numbers("a.txt")
    assert numbers.reshape(4, 4).tolist() == POSE


def test_whole_numbers_between_commas_are_not_decimals(tmp_path):
    assert FileTree(made.write(tmp_path, {"a.txt": "1,0,0,2\n"}), "").numbers("a.txt").tolist() == [
        1,
        0,
        0,
        2,
    ]


def test_a_category_table_that_a_spreadsheet_saved():
    text = '\ufeff"Index"\t category \tnyuClass\tnyu40id\r\n2\t"cot"\t\t4\r\n\t\t\r\n3\twardrobe\r\n'
    assert read_categories(text.encode()) == ("", "", "bed", "wardrobe;")
    with pytest.raises(InputError, match="Line 2"):
        read_categories(text.replace("4\r", "-4\r").encode())


def test_matterport3d_as_its_documentation_describes_it(tmp_path, run_import):
    """The column has another name there, and a region may have several surfaces."""
    files = matterport3d_files()
    whole = run_import("matterport3d", made.write(tmp_path / "a", files))[0]
    house, mesh = (next(name for name in files if name.endswith(end)) for end in (".house", ".ply"))
    corners = "".join(f"V 9 7 F {x} {y} 0\n" for x, y in ((1, 1), (2, 1), (2, 2))).encode()
    files[house] = b"S 7 1 0 F\n" + corners + files[house]
    files[mesh] = files[mesh].replace(b"category_id", b"face_category")
    again = run_import("matterport3d", made.write(tmp_path / "b", files), out="again")[0]
    assert again.training.plans.equal(whole.training.plans) and again.training.labels.equal(
        whole.training.labels
    )


def test_a_room_that_is_no_room_costs_only_its_frames(tmp_path, refusal):
    files = matterport3d_files()
    house = next(name for name in files if name.endswith(".house"))
    files[house] = re.sub(rb"(?m)^(V  1 0 F) \S+", rb"\1 1e308", files[house])
    words = "import", "matterport3d", made.write(tmp_path, files), "--type", "bedroom", "--out", tmp_path
    assert "1 unreadable or incomplete" in refusal(*words)


def test_a_picture_in_postscript_starts_no_program(tmp_path):
    archive = FileTree(
        made.write(tmp_path, {"a.png": "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n"}), ""
    )
    with pytest.raises(InputError, match="not a readable image"):
        archive.image("a.png")


@pytest.mark.parametrize("way", ["link", "storage"])
def test_a_mat_file_cannot_point_to_other_files(tmp_path, refusal, way):
    shot = made.kinect_shot()
    path, other = (made.write_nyu_mat(tmp_path / name, [shot], ["bedroom_1"]) for name in ("a.mat", "b.mat"))
    with h5py.File(path, "r+") as file:
        del file["labels"]
        if way == "link":
            file["labels"] = h5py.ExternalLink(other, "labels")
        else:
            file.create_dataset("labels", (1, 160, 120), "u2", external=[(other, 0, 38400)])
    assert "other files" in refusal("import", "nyuv2", path, "--type", "bedroom", "--out", tmp_path / "v")
