"""`roomsmith render`: its files, going on after a break, and refusals."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.cli import main
from engine.catalogue.catalogue import Catalogue
from engine.rendering.frame_files import folder_names
from engine.scene import Piece, Scene
from engine.scene_file import read_scene, write_scene
from trainer.cli import main as trainer

BED = {"name": "bed_1", "label": "bed", "position": [2, 2.5, 0], "size": [1.6, 2, 0.9]}
RENDER = "render --size 48x36 --cameras 2 --out frames"


def scene(left=0.0, **bed):
    outline = [[left, 0], [left + 4, 0], [left + 4, 3.5], [left, 3.5]]
    piece = BED | {"position": [left + 2, 2.5, 0]} | bed
    return {"room": {"type": "bedroom", "outline": outline}, "objects": [piece], "automatic_props": []}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In a folder with a.json and b.json; gives the exit code and all that was printed."""
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        Path(f"{name}.json").write_text(json.dumps(scene()))
    return lambda line: (main(line.split()), "".join(capsys.readouterr()))


def files(folder="frames"):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def load(path):
    return json.loads(Path(path).read_text())


def test_the_files_back_project_onto_the_room_and_the_trainer_takes_every_frame(run, capsys):
    assert run(f"{RENDER} a.json b.json") == (0, "Wrote 4 frames to frames\n")
    lens, table = load("frames/camera.json"), load("frames/a/instances.json")
    depth, labels, instances, colour = (
        np.asarray(Image.open(f"frames/a/{kind}/0001.png"))
        for kind in ("depth", "labels", "instances", "color")
    )
    assert colour.shape == (*depth.shape, 3) == (36, 48, 3)
    v, u = np.indices(depth.shape)
    rays = np.dstack([(u - lens["cx"]) / lens["fx"], (v - lens["cy"]) / lens["fy"], np.ones_like(u)])
    pose = np.loadtxt("frames/a/poses/0001.txt")
    points = rays * depth[..., None] / lens["depth_scale"] @ pose[:3, :3].T + pose[:3, 3]
    names = np.vectorize(lambda number: lens["labels"][str(number)])(labels)
    assert (names == np.vectorize(lambda number: table[str(number)]["label"])(instances)).all()
    assert 0 < np.abs(points[names == "floor", 2]).max() < 0.001
    assert (np.abs(points[names == "bed"] - (2, 2.5, 0.45)).max(0) < (0.802, 1.002, 0.452)).all()

    assert trainer(["import", "folder", "frames", "--type", "bedroom", "--out", "views"]) == 0
    printed = capsys.readouterr().out
    assert "2 training and 2 held-out views" in printed and "Skipped" not in printed


def test_a_broken_run_goes_on_to_the_same_files_as_a_whole_one_on_two_cores(run):
    run(f"{RENDER} a.json b.json --cameras 3 --jobs 2 --out whole")
    run(f"{RENDER} a.json")
    Path("frames/a/depth/0001.png").rename("frames/a/depth/.roomsmith-1.part")  # as a kill leaves it
    first = Path("frames/a/color/0000.png").stat()
    assert run(f"{RENDER} a.json b.json --cameras 3") == (
        0,
        "Wrote 5 frames to frames, and kept 1 that it had\n",
    )
    assert Path("frames/a/color/0000.png").stat().st_ino == first.st_ino
    assert files() == files("whole")


def test_a_changed_scene_loses_its_old_frames_and_classes_keep_their_numbers(run):
    Path("a.json").write_text(json.dumps(scene(label="zither")))
    run(f"{RENDER} a.json b.json --cameras 3")
    before, classes = files(), load("frames/camera.json")["labels"]
    Path("frames/b/depth/notes.txt").write_text("mine")
    Path("b.json").write_text(json.dumps(scene(label="anvil")))
    assert run(f"{RENDER} b.json") == (0, "Wrote 2 frames to frames\n")
    assert sorted(files("frames/b/depth")) == ["0000.png", "0001.png", "notes.txt"]
    assert files()["b/labels/0000.png"] != before["b/labels/0000.png"]
    assert load("frames/camera.json")["labels"] == classes | {str(len(classes) + 1): "anvil"}


def test_other_settings_are_refused_and_with_force_no_frame_of_them_stays(run):
    run(f"{RENDER} a.json b.json")
    before = files()
    code, printed = run(f"{RENDER} a.json --fov 60")
    assert code == 2 and "fov 90.0, not 60.0" in printed and files() == before
    run(f"{RENDER} a.json --fov 60 --no-color --force")
    run(f"{RENDER} a.json --fov 60 --no-color --out fresh")
    assert files() == files("fresh") and not Path("frames/a/color").exists()


@pytest.mark.parametrize("own", ["camera.json", "a/depth/0000.png"])
def test_a_users_own_captures_are_never_touched(run, own):
    (path := Path("frames", own)).parent.mkdir(parents=True)
    path.write_text("mine")
    code, printed = run(f"{RENDER} a.json --force")
    assert code == 2 and "not rendered here" in printed and path.read_text() == "mine"


def test_a_home_has_a_folder_for_each_room_and_one_table(run):
    rooms = [{"name": "guest"} | scene(), {"name": "own"} | scene(4.1)]
    Path("home.json").write_text(json.dumps({"format": "roomsmith-home", "version": 1, "rooms": rooms}))
    assert run(f"{RENDER} home.json")[0] == 0
    table = load("frames/home/instances.json")
    for room, left in (("guest", 0), ("own", 4.1)):
        assert load(f"frames/home/{room}/room.json")["outline"][0] == [left, 0]
        assert left < np.loadtxt(f"frames/home/{room}/poses/0001.txt")[0, 3] < left + 4
        shown = [table[str(n)] for n in np.unique(Image.open(f"frames/home/{room}/instances/0001.png"))]
        assert [each["room"] for each in shown if each["name"] == "bed_1"] == [room]


def test_a_file_is_drawn_with_just_the_props_that_it_lists(run):
    bare = read_scene("a.json")
    desk = Piece("desk_1", "desk", "", (2, 3.1, 0), (1.4, 0.7, 0.75))
    desk = replace(desk, model=Catalogue().entry_of(desk).id)
    write_scene("a.json", cluttered := Scene(bare.room, (desk,), clutter=1))
    run(f"{RENDER} a.json")
    drawn = {
        (r["name"], r.get("host")) for r in load("frames/a/instances.json").values() if r["role"] == "prop"
    }
    assert len(drawn) > 3 and drawn == {(p["name"], p.get("host")) for p in load("a.json")["props"]}
    assert read_scene("a.json") == cluttered


def test_names_become_folders_of_their_own_inside_the_output():
    names = ["../up", "..", "Hall", "hall", "depth", "CON", "camera.json", "é" * 300, "Küche 1"]
    folders = ["_._up", "__", "Hall", "hall_", "depth_", "CON_", "camera.json_", "é" * 120, "Küche 1"]
    assert list(folder_names(names).values()) == folders


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--size 320", "a width and a height"),
        ("--size 4.2x3.6", "whole pixels"),
        ("--size 0x240", "18 to 4096 pixels, not 0x240"),
        ("--size 99999x99999", "18 to 4096"),
        ("--cameras 0", "1 to 10,000 cameras, not 0"),
        ("--cameras 1000000", "1 to 10,000"),
        ("--fov nan", "field of view"),
        ("--eye-height 160", "0.05 to 3 m"),
        ("--eye-height tall", "takes metres"),
        ("--seed -1", "0 or more"),
        ("--out b.json", "is a file"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(run, words, cause):
    code, printed = run(f"{RENDER} a.json {words}")
    assert code == 2 and cause in printed and not Path("frames").exists()


def test_one_bad_file_does_not_stop_the_others(run):
    Path("a.json").write_text("{")
    code, printed = run(f"{RENDER} a.json b.json")
    assert code == 2 and "a.json" in printed and "Wrote 2 frames" in printed
