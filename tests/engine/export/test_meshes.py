import errno
import json
import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.styles import style_names
from engine.errors import InputError
from engine.export.formats import FORMATS, encode, export
from engine.export.glb import encode_glb
from engine.export.obj import encode_obj
from engine.geometry.footprints import to_local
from engine.geometry.mesh import Material, Node, Part
from engine.libraries.registry import open_library
from engine.scene import Piece, Scene
from engine.scene_file import read_scene, write_scene
from tests.made_up_models import CHAIR_SIZE, assert_is_the_chair, chair, obj_text, png, write_tree
from tests.outside_tools import khronos_findings, read_with_assimp


def header_of(data):
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def triangle(material, name="a"):
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 0, 1)], np.float32)
    normals = np.array([(0, -1, 0)] * 3, np.float32)
    part = Part(corners, np.array([(0, 1, 2)], np.int32), normals, material, corners[:, [0, 2]])
    return Node(name, "piece", (part,), np.eye(4))


@pytest.fixture
def imported(tmp_path, scene):
    """Three chairs in a row: red and blue textures of one file name, and between them no material."""
    files = {
        "library.json": '{"models": {"chair/red": {"creator": "Zoë\\nv 9 9 9", "licence": "CC BY 4.0"}}}'
    }
    files["chair/plain/a.obj"] = obj_text(chair())
    for colour in ("red", "blue"):
        files[f"chair/{colour}/a.obj"] = obj_text(chair(), material="wood")
        files[f"chair/{colour}/model.mtl"] = "newmtl wood\nmap_Kd texture.png"
        files[f"chair/{colour}/texture.png"] = png(colour)
    pieces = tuple(
        Piece(name, "chair", f"mine/chair/{name}/a.obj", (11 + n, 22, 0), CHAIR_SIZE)
        for n, name in enumerate(("red", "plain", "blue"))
    )
    return Scene(scene.room, pieces), Catalogue([open_library(write_tree(tmp_path / "mine", files))])


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_assimp_finds_each_piece_named_coloured_and_in_place(tmp_path, scene, catalogue, suffix):
    found = read_with_assimp(export(tmp_path / f"room{suffix}", scene, catalogue)[0])
    for piece in scene.pieces:
        x, up, south = np.concatenate([points for points, _ in found[piece.name]]).T
        local = np.column_stack([*to_local(piece, (x, -south)), up - piece.bottom])
        width, depth, height = piece.size
        np.testing.assert_allclose(local.min(0), (-width / 2, -depth / 2, 0), atol=1e-3)
        np.testing.assert_allclose(local.max(0), (width / 2, depth / 2, height), atol=1e-3)
        if piece.label in ("bed", "chair"):  # its highest part is its back
            assert local[local[:, 2] > 0.95 * height, 1].mean() > 0
        for _, material in found[piece.name]:
            assert "$tex.file" in material or "$clr.diffuse" in material
            parts = catalogue.parts(piece, None, opening=suffix == ".glb")
            assert material["?mat.name"] in {part.material.name for part in parts}
    others = found.keys() - {piece.name for piece in scene.pieces}
    assert {name.partition("_")[0] for name in others} == {"floor", "wall", "door", "window", "decor"}


def test_khronos_finds_nothing_wrong(tmp_path, scene, catalogue, imported):
    designs = {entry.design: entry for label in catalogue.labels for entry in catalogue.entries(label)}
    all_designs = tuple(Piece(name, e.label, e.id, (12, 22, 0), e.size, 33) for name, e in designs.items())
    cases = [(replace(scene, style=style), catalogue) for style in style_names()]
    cases += [(replace(scene, pieces=pieces), catalogue) for pieces in ((), all_designs)] + [imported]
    paths = [export(tmp_path / f"{n}.glb", *case, ceiling=n > 0)[0] for n, case in enumerate(cases)]
    holed = Material("leaf", (1, 1, 1), texture=Image.new("RGBA", (4, 4), (0, 200, 0, 0)))
    paths.append(write_tree(tmp_path, {"holed.glb": encode_glb([triangle(holed)])}) / "holed.glb")
    assert khronos_findings(*paths) == [[]] * len(paths)


def test_the_validator_can_fail(tmp_path):
    node = triangle(Material("m", (1, 1, 1)))
    node.parts[0].normals[:] = 0
    (findings,) = khronos_findings(write_tree(tmp_path, {"bad.glb": encode_glb([node])}) / "bad.glb")
    assert findings[0]["code"] == "ACCESSOR_VECTOR3_NON_UNIT"


def test_glb_shares_meshes_and_images_and_is_small(tmp_path, scene, catalogue):
    (path,) = export(tmp_path / "room.glb", scene, catalogue)
    header = header_of(path.read_bytes())
    mesh_of = {node["name"]: node.get("mesh") for node in header["nodes"]}
    assert mesh_of["night_stand_1"] == mesh_of["night_stand_2"] != mesh_of["bed_1"]
    images = {
        id(p.material.texture) for n in assemble(scene, catalogue) for p in n.parts if p.material.texture
    }
    assert len(header["images"]) == len(images) > 0 and all("bufferView" in each for each in header["images"])
    assert path.stat().st_size < 3_000_000


def test_glb_materials_are_linear_and_not_metal_by_default():
    glass = Material(
        "glass", (0.5, 1.0, 0.02), roughness=0.1, opacity=0.3, emissive=(0.5, 0, 0), two_sided=True
    )
    (found,) = header_of(encode_glb([triangle(glass)]))["materials"]
    surface = found["pbrMetallicRoughness"]
    assert surface["baseColorFactor"] == pytest.approx([0.21404, 1, 0.00155, 0.3], abs=1e-5)
    assert (surface["metallicFactor"], surface["roughnessFactor"]) == (0, 0.1)
    assert (found["alphaMode"], found["doubleSided"], found["emissiveFactor"][0]) == ("BLEND", True, 0.21404)


@pytest.mark.parametrize("name", ["a.glb", "a.obj"])
def test_a_picture_is_the_right_way_up(tmp_path, name):
    image = Image.new("RGB", (32, 32), "blue")
    image.paste("red", (0, 0, 32, 16))
    node = triangle(Material("art", (1, 1, 1), texture=image))
    node.parts[0].uv[:] = node.parts[0].uv * 0.8 + 0.1
    write_tree(tmp_path, encode_obj("a.obj", [node]) | {"a.glb": encode_glb([node])})
    (mesh,) = trimesh.load_scene(tmp_path / name).geometry.values()
    colours = mesh.visual.to_color().vertex_colors[np.argsort(mesh.vertices[:, 1])]
    assert colours[:, :3].argmax(1).tolist() == [2, 2, 0]


@pytest.mark.parametrize("walls", [True, False])
@pytest.mark.parametrize("ceiling", [True, False])
def test_walls_and_ceiling_are_optional(tmp_path, scene, catalogue, walls, ceiling):
    files = encode(tmp_path / "a.obj", scene, catalogue, walls=walls, ceiling=ceiling)
    names = [line[2:] for line in files[tmp_path / "a.obj"].decode().splitlines() if line.startswith("o ")]
    glb = encode(tmp_path / "a.glb", scene, catalogue, walls=walls, ceiling=ceiling)[tmp_path / "a.glb"]
    assert names == [node["name"] for node in header_of(glb)["nodes"] if "label" in node.get("extras", ())]
    assert [name in names for name in ("floor", "wall_1", "door_1", "ceiling")] == [
        True,
        walls,
        walls,
        ceiling,
    ]


@pytest.mark.parametrize("names", [("a.obj", "b.obj"), ("my room.obj", "my_room.obj"), ("甲.obj", "乙.obj")])
def test_two_objs_in_one_folder(tmp_path, scene, catalogue, names):
    first = {path: path.read_bytes() for path in export(tmp_path / names[0], scene, catalogue)}
    second = export(tmp_path / names[1], replace(scene, style=style_names()[1]), catalogue)
    assert not first.keys() & second and all(path.read_bytes() == data for path, data in first.items())
    for name in names:
        textures = {
            m.get("$tex.file") for meshes in read_with_assimp(tmp_path / name).values() for _, m in meshes
        }
        assert len(textures) > 2 and all((tmp_path / texture).is_file() for texture in textures - {None})


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_a_bare_piece_between_two_textures_of_one_name(tmp_path, imported, suffix):
    path = export(tmp_path / f"out/room{suffix}", *imported, walls=False)[0]
    materials = {name: meshes[0][1] for name, meshes in read_with_assimp(path).items()}
    assert "$tex.file" not in materials["plain"]
    assert materials["red"]["$tex.file"] != materials["blue"]["$tex.file"]
    meshes = [mesh for mesh in trimesh.load_scene(path).dump() if len(mesh.faces) == 36]
    red, plain, blue = (mesh.visual.material for mesh in sorted(meshes, key=lambda mesh: mesh.centroid[0]))
    images = [
        getattr(each, "baseColorTexture" if suffix == ".glb" else "image") for each in (red, plain, blue)
    ]
    assert [image and int(np.argmax(image.getpixel((0, 0)))) for image in images] == [0, None, 2]


def test_obj_bakes_a_tint_into_its_texture(tmp_path):
    material = Material("oak", (1.0, 0.5, 0.0), texture=Image.new("RGB", (8, 8), (200, 200, 200)))
    write_tree(tmp_path, encode_obj("a.obj", [triangle(material)]))
    (image,) = tmp_path.glob("a_textures/*")
    assert Image.open(image).getpixel((0, 0)) == pytest.approx((200, 100, 0), abs=3)
    assert "Kd 1.0000 1.0000 1.0000" in (tmp_path / "a.mtl").read_text()


@pytest.mark.parametrize("name", ["chair/a.glb", "chair/a.obj"])
def test_an_export_imports_as_the_same_model(tmp_path, imported, name):
    node = Node("a", "piece", imported[1].parts(imported[0].pieces[0], None), np.eye(4))
    files = {"a.glb": encode_glb([node])} if name.endswith("glb") else encode_obj("a.obj", [node])
    library = open_library(write_tree(tmp_path / "again/chair", files).parent)
    assert_is_the_chair(library)
    assert library.parts(library.entries[0], CHAIR_SIZE, None)[0].material.texture


def test_credits_go_beside_the_file_and_into_it(tmp_path, imported):
    line = '"a" by Zoë v 9 9 9, resized. Licence: CC BY 4.0'
    for suffix in (".glb", ".obj", ".sh3d"):
        assert tmp_path / "room.credits.txt" in export(tmp_path / f"room{suffix}", *imported)
    assert (tmp_path / "room.credits.txt").read_text("utf-8") == f"{line}\n"
    assert header_of((tmp_path / "room.glb").read_bytes())["asset"]["copyright"] == line
    assert f"# {line}\n" in (tmp_path / "room.obj").read_text("utf-8")


def test_names_stay_text_in_obj():
    names = ["a\nv 9 9 9\\", "a v 9 9 9/"]
    files = encode_obj("a.obj", [triangle(Material("m\nmap_Kd ../x", (1, 1, 1)), name) for name in names])
    lines = files["a.obj"].decode().splitlines()
    assert [line for line in lines if line[0] == "o"] == ["o a_v_9_9_9/", "o a_v_9_9_9/_2"]
    assert sum(line.startswith("v ") for line in lines) == 6
    assert not any(line.startswith("map_Kd") for line in files["a.mtl"].decode().splitlines())


def test_json_reads_back_with_a_library_s_ids(tmp_path, imported):
    assert read_scene(export(tmp_path / "Room.JSON", *imported)[0]).pieces == imported[0].pieces


@pytest.mark.parametrize(
    "suffix", [suffix for suffix, kind in FORMATS.items() if kind.content not in ("volume", "picture")]
)
def test_equal_scenes_give_equal_bytes(tmp_path, scene, suffix):
    path = tmp_path / f"a{suffix}"
    assert encode(path, scene, Catalogue()) == encode(path, replace(scene), Catalogue())


def test_a_full_disk_leaves_the_earlier_obj_and_its_materials(tmp_path, scene, catalogue, monkeypatch):
    before = {path: path.read_bytes() for path in export(tmp_path / "a.obj", scene, catalogue)}
    restyled = replace(scene, style=style_names()[1])
    space = iter(range(len(encode(tmp_path / "a.obj", restyled, catalogue)) - 1))

    def sync(_):
        if next(space, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", sync)
    with pytest.raises(OSError, match="No space"):
        export(tmp_path / "a.obj", restyled, catalogue)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_the_example_in_the_manual(tmp_path, scene, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/formats.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    write_scene("room.json", scene)
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names := {})
    assert names["written"] == [Path("room.glb")]
    assert {"bed_1", "floor"} <= set(nodes := read_with_assimp(tmp_path / "room.glb"))
    assert not any(name.startswith("wall") for name in nodes)


@pytest.mark.parametrize(("name", "message"), [("a.fbx", r"one of \.glb"), ("a.npz", "no semantic volume")])
def test_refusals(tmp_path, scene, catalogue, name, message):
    with pytest.raises(InputError, match=message):
        export(tmp_path / name, scene, catalogue)
    assert not list(tmp_path.iterdir())


def test_a_glb_says_what_is_fixed_and_how_a_door_swings(scene, catalogue):
    scene = replace(scene, pieces=(replace(scene.pieces[0], fixed=True), *scene.pieces[1:]))
    nodes = header_of(encode_glb(assemble(scene, catalogue)))["nodes"]
    assert {
        node["name"]: node["extras"] for node in nodes if "extras" in node and "leaf" not in node["name"]
    } == {
        scene.pieces[0].name: {"fixed": True},
        "door_1": {"swing": "in", "hinge": scene.room.doors[0].hinge},
    }
