"""What `roomsmith library add` shows."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from app.cli import main
from engine.errors import RoomsmithError

PACK = str(Path(__file__).parents[2] / "cases/libraries/pack-scale/lib")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda *words: (main(["library", *words]), *capsys.readouterr())


def test_add_names_each_model_and_draws_a_sheet(run):
    # In a process of its own: a plain plotter here could leave the window's tests without OpenGL.
    out = subprocess.check_output([sys.executable, "-m", "app.cli", "library", "add", PACK], text=True)
    assert re.search(r"Scale: 2\.0\d m to a unit\n +Resized to suit their kind: 2", out)
    assert re.search(
        r"lamp/lamp_table.obj +lamp \(table\) +on furniture +0.3\d x 0.3\d x 0.3\d m +resized", out
    )
    sheet = Path(out.rpartition("front right: ")[2].strip())
    with Image.open(sheet) as picture:
        assert picture.size == (4 * 320, 260) and len(picture.getcolors(10**6)) > 100
    assert "lamp_table" not in run("list")[1] and "lamp_table" in run("list", "--models")[1]
    assert run("remove", "lib")[0] == 0 and not sheet.exists()


def test_a_library_is_added_though_no_sheet_can_be_drawn(run, monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise RoomsmithError("Pictures need OpenGL 3.2.")

    monkeypatch.setattr("app.render.picture.render_piece", refuse)
    assert run("add", PACK, "--no-sheet")[::2] == (0, "")
    code, _, err = run("add", PACK, "--sheets", str(tmp_path))
    assert code == 0 and "No contact sheet: Pictures need OpenGL" in err and "Models: 4" in run("list")[1]
