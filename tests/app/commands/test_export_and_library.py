import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from app.cli import main
from engine.room import Room
from engine.scene import Piece, Scene
from engine.scene_file import read_scene_with_pins, write_scene
from tests.cases import ROOMS
from tests.made_up_models import CHAIR_SIZE, block, chair, obj_text, write_tree


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the exit code, standard output and standard error, in a folder with a library and a scene."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("appdirs.user_config_dir", lambda *_: str(tmp_path / "config"))
    files = {"chair/a.obj": obj_text(chair()), "chair/b.obj": "", "library.json": '{"creator": "Ana"}'}
    beds = {"bed/single.obj": (1.0, 2.05, 0.6), "bed/double.obj": (1.6, 2.1, 0.6)}
    write_tree(tmp_path / "mine", files | {name: obj_text(block(*size)) for name, size in beds.items()})
    seat = Piece("chair_1", "chair", "mine/chair/a.obj", (2, 2, 0), CHAIR_SIZE)
    write_scene("scene.json", Scene(Room.rectangle("bedroom", 4, 3), (seat,)))
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_add_list_and_remove(run):
    assert "No libraries yet" in run("library list")[1]
    code, out, err = run("library add nothing mine")
    assert (code, err) == (2, "roomsmith: nothing: There is no such file or folder.\n")
    assert "Models: 3 (bed 2, chair 1)" in out and "chair/b.obj: It has no triangles." in out
    assert "b.obj" not in run("library list")[1] and "b.obj" in run("library list --problems")[1]
    assert run("library remove mine")[0] == 0 and "No libraries yet" in run("library list")[1]
    assert run("library remove mine")[0] == 2


def test_export_uses_given_and_added_libraries_and_says_when_a_model_is_missing(run):
    code, _, err = run("export scene.json a.glb")
    assert code == 0 and "mine/chair/a.obj" in err and not Path("a.credits.txt").exists()
    assert "chair/b.obj" in run("export scene.json b.glb --library mine")[2]
    run("library add mine")
    assert run("export scene.json c.glb")[::2] == (0, "")
    assert Path("b.glb").read_bytes() == Path("c.glb").read_bytes() != Path("a.glb").read_bytes()
    assert "Ana" in Path("c.credits.txt").read_text()


def test_an_added_library_that_has_gone_is_not_fatal(run):
    run("library add mine")
    shutil.rmtree("mine")
    assert "mine: not available" in run("library list")[1]
    code, _, err = run("export scene.json a.glb")
    assert code == 0 and "Going on without the library mine" in err
    assert run("export scene.json a.glb --library mine")[0] == 2


def test_several_formats_and_their_options(run):
    assert run("export scene.json out/a.OBJ out/a.svg --no-walls --ceiling --imperial")[0] == 0
    text = Path("out/a.OBJ").read_text()
    assert "o ceiling" in text and "o wall" not in text and "13' 1.5" in Path("out/a.svg").read_text("utf-8")


def test_a_generated_scene_uses_the_library_and_gives_its_volume_again(run):
    assert run("generate --size 4.2x3.6 --library mine --format json,npz --out rooms")[0] == 0
    pieces = json.loads(Path("rooms/bedroom-0.json").read_text("utf-8"))["objects"]
    assert {piece["model"].split("/")[0] for piece in pieces if piece["label"] == "bed"} == {"mine"}
    assert run("export rooms/bedroom-0.json again.npz")[0] == 0
    with np.load("rooms/bedroom-0.npz") as first, np.load("again.npz") as again:
        np.testing.assert_allclose(again["probabilities"], first["probabilities"], atol=1e-3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export scene.json a.glb a.fbx", "must end in one of"),
        ("export scene.json a.glb a.npz", "no recipe"),
        ("export nothing.json a.glb", "nothing.json"),
        ("export scene.json scene.json/a.glb", "scene.json"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(run, line, message):
    run("library add mine")
    code, _, err = run(line)
    assert code == 2 and message in err and err.count("\n") == 1 and not Path("a.glb").exists()


@pytest.fixture
def scenes(run):
    for name, width in zip("abc", (4, 5, 6), strict=True):
        write_scene(f"rooms/{name}.json", Scene(Room.rectangle("bedroom", width, 3), ()))
    return lambda: {path.name: path.read_bytes() for path in Path("rooms").iterdir()}


@pytest.mark.parametrize(
    "line",
    [
        "rooms/a.json rooms/b.json rooms/c.json all.glb",
        "rooms/a.json rooms/b.json rooms/c.json all.glb --force",
        "rooms/a.json rooms/b.json all.glb",
        "other/b.json --format glb,json --out rooms",
    ],
)
def test_no_scene_is_replaced_by_another(run, scenes, line):
    before = scenes()
    write_scene("other/b.json", Scene(Room.rectangle("kitchen", 3, 3), ()))
    code, _, err = run(f"export {line}")
    assert (code, scenes(), Path("all.glb").exists()) == (2, before, False)
    assert "--format glb --out DIR" in err


def test_force_replaces_one_scene(run, scenes):
    assert run("export rooms/a.json rooms/b.json --force")[0] == 0
    assert read_scene_with_pins("rooms/b.json") == read_scene_with_pins("rooms/a.json")


def test_many_scenes_go_to_a_folder_and_a_bad_one_stops_no_other(run, scenes):
    Path("rooms/b.json").write_text("{")
    code, _, err = run("export rooms/a.json rooms/b.json rooms/c.json --format GLB,svg --out meshes")
    assert (code, "rooms/b.json" in err) == (2, True)
    assert sorted(path.name for path in Path("meshes").iterdir()) == ["a.glb", "a.svg", "c.glb", "c.svg"]
    assert Path("meshes/a.glb").read_bytes() != Path("meshes/c.glb").read_bytes()
    assert "go together" in run("export rooms/a.json --format glb")[2]


def test_a_copy_keeps_the_pins(run):
    shutil.copy(ROOMS / "pinned.json", ".")
    assert run("export pinned.json copy.json")[0] == 0
    scene, pins = read_scene_with_pins("copy.json")
    assert any(pins) and (scene, pins) == read_scene_with_pins("pinned.json")
