"""One real picture, and what becomes of a tracer that fails or is cancelled."""

import json
from pathlib import Path

import numpy as np
import psutil
import pytest

from app.cli import main
from app.render.photographs import camera_of
from app.render.views import RenderCamera
from engine.camera import Camera
from engine.errors import CancelledError, RoomsmithError
from engine.home import Home
from engine.photograph import photograph as module
from engine.photograph.lights import daylight_openings, lit_rooms
from engine.photograph.photograph import photograph
from engine.photograph.tone_mapping import develop
from engine.photograph.viewpoint import best_camera
from engine.rendering.frames import Renderer
from engine.room import Opening, Room
from engine.scene import Look, Piece, Scene

WINDOW = Opening("window", (104, 1), (104, 2.4), 0.9, 2.1)
ROOM = Room("living_room", ((100, 0), (104, 0), (104, 3.5), (100, 3.5)), 2.6, (WINDOW,))
CRATE = Piece("crate_1", "crate", "lost/crate", (103, 2.6, 0), (0.8, 0.8, 0.8), look=Look("#ff0000"))
SCENE = Scene(ROOM, (CRATE,), automatic_props=())
CAMERA, SIZE = Camera((100.4, 1.5, 1.3), 5, -9, 70), (64, 40)


def test_a_picture_shows_the_cameras_view_in_true_colours_though_a_back_end_aborts(monkeypatch, tmp_path):
    pytest.importorskip("mitsuba_oidn")
    (script := tmp_path / "tracer.py").write_text(
        "import os, runpy, sys\n"
        "if sys.argv[1] == 'llvm_ad_rgb':\n"
        "    print('llvm_ad_rgb', end='', file=open('variant', 'w'), flush=True)\n"
        "    os._exit(134)\n"
        f"runpy.run_path({str(module.TRACER)!r}, run_name='__main__')\n"
    )
    monkeypatch.setattr(module, "TRACER", script)
    monkeypatch.setattr(module, "VARIANTS", ("llvm_ad_rgb", "scalar_rgb"))
    shares = []
    picture = np.asarray(
        photograph(SCENE, camera=CAMERA, size=SIZE, samples=8, upright=True, progress=shares.append)
    )
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == 1

    renderer = Renderer(SCENE)
    labels = np.array(["", *renderer.classes])[renderer.frame(CAMERA, SIZE, colour=False).labels]
    is_red = picture[..., 0] > 2.0 * picture[..., 1]
    assert (is_red & (labels == "crate")).sum() > 0.7 * (is_red | (labels == "crate")).sum()
    wall, pane = (np.median(picture[labels == name], 0) for name in ("wall", "window"))
    assert 140 < wall.min() <= wall.max() < 240 and np.ptp(wall) < 45 and pane.min() > wall.max()


def test_cancelling_ends_the_tracer_and_leaves_no_files(monkeypatch, tmp_path):
    (script := tmp_path / "tracer.py").write_text("import time; time.sleep(600)")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(module, "TRACER", script)
    monkeypatch.setattr(module, "check_installed", lambda: None)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    before, running = set(psutil.Process().children()), set()

    def cancelled():
        running.update(set(psutil.Process().children()) - before)
        return True

    with pytest.raises(CancelledError):
        photograph(SCENE, camera=CAMERA, size=SIZE, cancelled=cancelled)
    assert [child.is_running() for child in running] == [False] and not any(scratch.iterdir())

    script.write_text("raise SystemExit('no such plugin')")
    with pytest.raises(RoomsmithError, match="exit code 1: no such plugin"):
        photograph(SCENE, camera=CAMERA, size=SIZE)


def test_the_default_camera_is_in_the_room_and_shows_the_furniture_and_the_window():
    renderer = Renderer(SCENE)
    camera = best_camera(renderer, "", SIZE)
    labels = np.array(["", *renderer.classes])[renderer.frame(camera, SIZE, colour=False).labels]
    assert 100 < camera.position[0] < 104 and 0 < camera.position[1] < 3.5
    assert (labels == "crate").mean() > 0.03 and (labels == "window").mean() > 0.03


def test_light_comes_through_passages_but_not_through_shut_doors():
    def room(left, *kinds):
        sides = zip((left, left + 3), kinds, strict=True)
        openings = tuple(Opening(kind, (x, 1), (x, 1.9), 0, 2.05) for x, kind in sides)
        return Room("hall", ((left, 0), (left + 3, 0), (left + 3, 3), (left, 3)), 2.6, openings)

    kinds = "window", "passage", "passage", "door", "window"
    home = Home.empty({name: room(3.1 * n, *kinds[n : n + 2]) for n, name in enumerate("abcd")})
    assert list(lit_rooms(home, "a")) == ["a", "b", "c"]
    assert [[each.kind for each, _ in daylight_openings(home, name)] for name in "abc"] == [
        ["window"],
        [],
        [],
    ]


def test_the_windows_camera_keeps_its_view():
    camera = camera_of(RenderCamera.of(CAMERA, 1.6), SIZE)
    assert (camera.yaw, camera.pitch, camera.fov) == pytest.approx((5, -9, 70))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("out.exr", "must end in .png"),
        ("out.png --size 8x8", "18 to 4096"),
        ("out.png --quality superb", "draft, good, best"),
        ("out.png --quality 0", "1 to 16,384 samples"),
        ("out.png --exposure nan", "within 10 stops"),
        ("out.png --fov 0", "field of view"),
        ("out.png --from 1,1,1", "go together"),
        ("out.png --from 1,1 --towards 2,2,1", "three numbers"),
        ("out.png --outside --room a", "only one of"),
        ("out.png --room attic", "no room 'attic'"),
        ("room.json/out.png", "cannot be written"),
    ],
)
def test_bad_options_are_refused_with_their_cause(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(module, "check_installed", lambda: None)
    Path("room.json").write_text(json.dumps({"type": "bedroom", "outline": ROOM.outline}))
    assert main(["photograph", "room.json", *words.split()]) == 2 and cause in capsys.readouterr().err


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    with pytest.raises(RoomsmithError, match=r'pip install "\.\[photograph\]"'):
        photograph(SCENE)


def test_the_outlook_is_painted_where_nothing_was_met_but_not_into_creases():
    light, albedo, normals = np.full((3, 20, 20, 3), 0.5, np.float32)
    normals[:] = 0, 0, 1
    normals[3, 3] = normals[10:, 10:] = albedo[10:, 10:] = 0
    picture = np.asarray(develop(light, albedo, normals, 0, np.zeros_like(light) + np.array([0, 0, 1])))
    is_blue = picture[..., 2] > picture[..., 0] + 20.0
    assert is_blue[10:, 10:].all() and is_blue.sum() == 100
