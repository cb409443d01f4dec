"""Holes, glass, clamping, instances and compression: as drawn, and as drawn again from each export."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from engine.catalogue.catalogue import Catalogue
from engine.export.formats import export
from engine.geometry.mesh import Material, Node, placement
from engine.libraries.listing import rotation_for
from engine.libraries.readers.meshes import drawable_parts, read_surfaces
from engine.libraries.registry import open_library
from engine.libraries.storage import Companions
from engine.scene_file import read_scene
from tests.made_up_models import InMemory
from tests.outside_tools import khronos_findings

CASES = Path(__file__).parents[2] / "cases/libraries"
NAMES = "cutout-holes", "glass-opaque", "tr1-invisible", "clamp", "instancing"
WAYS = "png", "glb", "obj", "sh3d"


def parts_from(files, size):
    storage = InMemory(files)
    model = storage.model._replace(rotation=rotation_for("+y", "+z"))
    return drawable_parts(read_surfaces(model, Companions(storage)), size)


def draw_all(folder):
    """In a process of its own, since a plain plotter cannot live beside Qt's."""
    from dataclasses import replace

    import appdirs
    from PIL import Image

    from app.render import picture
    from app.render.views import RenderCamera
    from engine.export.glb import encode_glb
    from engine.export.obj import encode_obj

    appdirs.user_cache_dir = lambda *_: str(folder / "cache")
    picture.offscreen_stage().set_background((0, 1, 0))
    shots = {}

    def shoot(name, parts, eye=(0, -20, 0)):
        """The picture spans the model's height. From above, it shows the middle of the model."""
        height = max(part.vertices[:, 2].max() for part in parts)
        focus, fov = np.array((1.5, 1.5, height / 2)), np.degrees(height / 20)
        node = Node(name, "piece", parts, placement((1.5, 1.5, 0), 0))
        shots[name] = np.asarray(
            picture.render_nodes([node], scene.room, RenderCamera(focus + eye, focus, fov), (100, 100))
        )

    for name in NAMES:
        scene, catalogue = (
            read_scene(CASES / name / "scene.json"),
            Catalogue([open_library(CASES / name / "lib")]),
        )
        (piece,) = scene.pieces
        nodes = [Node("a", "piece", catalogue.parts(piece, None), np.eye(4))]
        with zipfile.ZipFile(export(folder / f"{name}.sh3d", scene, catalogue)[0]) as home:
            in_home = {"0/model.obj": b""} | {member: home.read(member) for member in home.namelist()}
        (folder / f"{name}.glb").write_bytes(glb := encode_glb(nodes))
        exports = {"a.glb": glb}, {"a.obj": b""} | encode_obj("a.obj", nodes), in_home
        versions = nodes[0].parts, *(parts_from(files, piece.size) for files in exports)
        for way, parts in zip(WAYS, versions, strict=True):
            shoot(f"{name} {way}", parts, (0, -3, 20) if name == "glass-opaque" else (0, -20, 0))
    gauze = Material("gauze", (1, 1, 1), texture=Image.new("RGBA", (2, 2), (255, 0, 0, 60)), cutoff=None)
    shoot("gauze", tuple(replace(p, material=gauze, uv=p.vertices[:, :2].copy()) for p in nodes[0].parts))
    np.savez(folder / "shots.npz", **shots)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("looks")
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    headless["PYTHONPATH"] = str(CASES.parents[2])
    done = subprocess.run([sys.executable, __file__, folder], env=headless, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return folder


@pytest.fixture(params=WAYS)
def shot(request, folder):
    with np.load(folder / "shots.npz") as shots:
        yield lambda name: shots[f"{name} {request.param}"].astype(int)


def background(pixels):
    return np.abs(pixels - (0, 255, 0)).max(-1) < 40


def test_the_background_shows_through_the_holes_of_a_cane_back(shot):
    assert 0.25 < background(shot("cutout-holes")[5:40, 28:72]).mean() < 0.65


def test_the_red_shelf_shows_through_a_glass_top(shot):
    red, green, blue = shot("glass-opaque")[40:60, 40:60].mean((0, 1))
    assert red > green + 30 and min(green, blue) > 90


def test_tr_1_hides_nothing(shot):
    assert not background(shot("tr1-invisible")[5:40, 28:72]).any()


def test_a_clamped_texture_shows_its_edge(shot):
    red, _, blue = shot("clamp")[5:40, 28:72].T
    assert (red > blue + 100).all()


def test_instanced_legs_stand_on_both_sides(shot):
    solid = ~background(shot("instancing")[85])
    assert solid[:35].any() and solid[65:].any() and not solid[35:65].any()


def test_a_half_clear_texture_blends(folder):
    with np.load(folder / "shots.npz") as shots:
        red, green, _ = shots["gauze"][20, 50]
    assert 30 < red < 100 < green < 225


def test_the_glb_files_are_valid_and_keep_glass_as_glass(folder):
    assert khronos_findings(*folder.glob("*.glb")) == [[]] * len(NAMES)
    assert b'"transmissionFactor":1' in (folder / "glass-opaque.glb").read_bytes()


def test_there_are_four_legs():
    (part,) = parts_from({"a.gltf": (CASES / "instancing/lib/chair/legs.gltf").read_bytes()}, (1, 1, 1))
    assert len(np.unique(part.vertices[part.vertices[:, 2] < 0.01, :2] > 0, axis=0)) == 4


@pytest.mark.parametrize("name", ["draco.glb", "meshopt.glb"])
def test_a_compressed_model_is_the_plain_one(name):
    paths = CASES / "compressed/plain.gltf", CASES / "compressed/lib/chair" / name
    (plain,), (packed,) = (parts_from({path.name: path.read_bytes()}, (1, 1, 1)) for path in paths)
    a, b = (part.vertices[part.faces].mean(1) for part in (plain, packed))
    assert len(a) == len(b) and np.linalg.norm(a[:, None] - b, axis=2).min(1).max() < 1e-3
    assert packed.material.colour == plain.material.colour


if __name__ == "__main__":
    draw_all(Path(sys.argv[1]))
