import contextlib
import io
import json
import subprocess
import sys
import types
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from app.cli import main
from engine.networks.model_file import load_model, save_model, shipped_model_path
from engine.tables.room_types import room_types

ROOM = {"type": "bedroom", "outline": [[0, 0], [4.4, 0], [4.4, 3.7], [0, 3.7]]}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in an empty folder; gives the exit code and the lines on standard error."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        return main([*line.split(), *more]), capsys.readouterr().err.splitlines()

    return run


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def load(path):
    return json.loads(Path(path).read_text())


def test_a_rectangle_as_people_type_it(run):
    assert run("generate --seed 3 --count 2 --height 2,5 --format JSON,glb --out a --size", "4,2 x 3,6") == (
        0,
        [],
    )
    assert names("a") == ["bedroom-3.glb", "bedroom-3.json", "bedroom-4.glb", "bedroom-4.json"]
    room = load("a/bedroom-4.json")["room"]
    assert (room["outline"], room["height"]) == ([[0, 0], [4.2, 0], [4.2, 3.6], [0, 3.6]], 2.5)


def test_a_scene_depends_on_its_seed_not_on_its_batch_or_process(run):
    assert run("generate --count 6 --jobs 2 --out batch") == run("generate --seed 3 --out alone") == (0, [])
    assert len(names("batch")) == 6
    assert Path("batch/bedroom-3.json").read_bytes() == Path("alone/bedroom-3.json").read_bytes()


def test_a_picture_needs_no_display(tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    subprocess.run(
        [sys.executable, "-m", "app.cli", "generate", "--format", "png", "--out", tmp_path], check=True
    )
    assert Image.open(tmp_path / "bedroom-0.png").entropy() > 5


def test_the_other_rooms_are_written_when_one_fails(run):
    Path("tiny.json").write_text(json.dumps(ROOM | {"outline": [[0, 0], [1.5, 0], [1.5, 1.5], [0, 1.5]]}))
    Path("chambre é.json").write_text(json.dumps(ROOM))
    code, (line,) = run("generate tiny.json --out a", "chambre é.json")
    assert code == 1
    assert "tiny.json" in line
    assert "too small for a bed" in line
    assert names("a") == ["chambre é-0.json"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--size 4200x3600", "millimetres"),
        ("--size 14x4", "sides of up to 12.8 m"),
        ("--size 13x12", "If those are feet"),
        ("--size big", "'big'"),
        ("--type garage", "garage"),
        ("--count 0", "--count"),
        ("--lambda -1", "Lambda"),
        ("--lambda much", "--lambda"),
        ("--format fbx", "fbx"),
        ("--require piano", "piano"),
        ("--device tpu", "tpu"),
        ("--model none.safetensors", "none.safetensors"),
        ("--keep sofa", "sofa"),
        ("--colour red", "--colour"),
        ("missing.json", "missing.json"),
        ("a/room.json b/Room.json", "same names"),
        ("room.json --size 4x3", "not both"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(run, options, cause):
    code, (line,) = run(f"generate --out out {options}")
    assert code == 2
    assert cause in line
    assert not Path("out").exists()


def test_a_file_that_holds_something_else_needs_force(run):
    assert run("generate --out a") == run("generate --out a") == (0, [])
    Path("a/bedroom-0.json").write_text("mine")
    code, (line,) = run("generate --out a --format glb,json")
    assert (code, "--force" in line, names("a")) == (2, True, ["bedroom-0.json"])
    assert Path("a/bedroom-0.json").read_text() == "mine"
    assert run("generate --out a --force") == (0, [])
    assert load("a/bedroom-0.json")["format"] == "roomsmith-scene"


def test_a_model_s_type_cannot_lead_out_of_the_folder(run):
    model = load_model(Path(__file__).parents[1] / "fixtures/0.1.0/model.safetensors")
    save_model(Path("m"), replace(model.card, room_type="../up"), model.generator)
    assert run("generate --model m --size 4x4 --out a") == (0, [])
    assert (names("."), names("a")) == (["a", "m"], [".._up-0.json"])


def test_windows_leaves_wildcards_to_us_and_gives_a_pipe_a_code_page(run, monkeypatch):
    Path("房间.json").write_text(json.dumps(ROOM))
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr("engine.io.command_line.sys", types.SimpleNamespace(platform="win32", stdout=pipe))
    with contextlib.redirect_stdout(pipe):
        assert run("export *.json 图.json") == (0, [])
    assert pipe.buffer.getvalue().strip() == b"Wrote \\u56fe.json"


def test_keep_wishes_and_like(run):
    assert run("generate --forbid picture --out .") == (0, [])
    first = load("bedroom-0.json")
    assert "picture" not in {piece["label"] for piece in first["objects"]}

    def beds(scene):
        return [(piece["position"], piece["model"]) for piece in scene["objects"] if piece["label"] == "bed"]

    assert run("generate bedroom-0.json --keep Bed --seed 1 --out .") == (0, [])
    assert run("generate bedroom-0-1.json --seed 2 --out .") == (0, [])  # the lock is in the file
    redone = load("bedroom-0-1-2.json")
    assert (beds(redone), redone["room"]) == (beds(first), first["room"])

    assert run("generate --like bedroom-0.json --strength 0,1 --seed 5 --out .") == (0, [])
    assert load("bedroom-0-5.json")["recipe"]["latent"] == pytest.approx(first["recipe"]["latent"], abs=1.5)


def test_no_command_opens_the_application(run, monkeypatch):
    opened = []
    monkeypatch.setitem(
        sys.modules, "app.launch", types.SimpleNamespace(run=lambda path: opened.append(path) or 0)
    )
    Path("my.json").write_text(json.dumps(ROOM))
    assert run("") == run("my.json") == (0, [])
    assert opened == [None, Path("my.json")]
    assert run("generat")[0] == 2


def test_help_imports_nothing_heavy():
    script = "import sys; from app.cli import main; main(['generate', '--help']); print(*sys.modules)"
    words = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    ).stdout.split()
    assert "--require" in words and set(room_types()) <= {word.strip(",") for word in words}
    assert not {"torch", "numpy", "shapely", "PySide6", "rich"} & set(words)


def test_a_model_of_high_rooms_needs_no_height(run, tmp_path):
    model = load_model(shipped_model_path("bedroom"))
    save_model(tmp_path / "high.safetensors", replace(model.card, heights=(3.0, 3.2)), model.generator)
    assert run("generate --model high.safetensors --out rooms")[0] == 0
    assert json.loads((tmp_path / "rooms" / "bedroom-0.json").read_text())["room"]["height"] == 3


@pytest.mark.parametrize(("size", "height", "metres"), [("13x12ft", "8", 2.4384), ("420x360cm", "2.5", 2.5)])
def test_a_bare_height_goes_with_the_size(run, size, height, metres):
    assert run(f"generate --size {size} --height {height} --out .") == (0, [])
    assert load("bedroom-0.json")["room"]["height"] == metres


def test_fixed_pieces_always_stay_and_unknown_keys_are_named(run):
    column = {
        "name": "c",
        "label": "Pillar",
        "position": [0.1, 0.1, 0],
        "size": [0.3, 0.3, 2.7],
        "fixed": True,
    }
    Path("r.json").write_text(json.dumps(ROOM | {"objects": [column], "wallpaper": "blue"}))
    code, (warning, note) = run("generate r.json --keep none --out .")
    assert (code, "'wallpaper'" in warning, "c reaches outside" in note) == (0, True, True)
    assert load("r-0.json")["objects"][0].items() >= (column | {"label": "column"}).items()
