import json
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine.errors import CancelledError, InputError
from engine.io import archives, images
from engine.libraries import limits
from engine.libraries.index import index_path
from engine.libraries.registry import add_library, distinct, open_library, registrations, remove_library
from engine.libraries.storage import Folder
from tests.made_up_models import (
    CHAIR_SIZE,
    assert_is_the_chair,
    block,
    chair,
    chair_gltf,
    obj_text,
    only_parts,
    png,
    write_sh3f,
    write_tree,
)

TEXTURED = obj_text(chair(), material="m")


@pytest.fixture
def root(tmp_path):
    return write_tree(tmp_path / "Mes meubles é", {f"chair/{name}.obj": obj_text(chair()) for name in "abc"})


def indexed(path):
    """How many models opening the library had to read."""
    totals = [0]
    open_library(path, lambda done, total: totals.append(total))
    return totals[-1]


def test_a_library_is_indexed_once_and_meshes_load_only_when_shown(root, monkeypatch):
    steps, read = [], []
    open_library(root, lambda *step: steps.append(step))
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]
    original = Folder.read
    monkeypatch.setattr(Folder, "read", lambda self, path: read.append(path) or original(self, path))
    library = open_library(root)
    assert library.shapes(library.entries).shape == (3, 16, 16, 16) and not read
    assert_is_the_chair(library)
    assert read == ["chair/a.obj"]


def test_only_what_changed_is_indexed_again(root):
    assert [indexed(root), indexed(root)] == [3, 0]
    write_tree(root, {"chair/a.obj": obj_text(block(0.5, 0.5, 0.8)), "chair/d.obj": obj_text(chair())})
    (root / "chair/b.obj").unlink()
    assert indexed(root) == 2
    assert [entry.size for entry in open_library(root).entries] == [(0.5, 0.5, 0.8), CHAIR_SIZE, CHAIR_SIZE]
    write_tree(root, {"library.json": json.dumps({"models": {"chair/c.obj": {"front": "-z"}}})})
    assert indexed(root) == 1


@pytest.mark.parametrize(
    "damage",
    [lambda d: b"", lambda d: d[:-40], lambda d: d[:60] + bytes(20) + d[80:]],
    ids=["empty", "cut", "holed"],
)
def test_a_damaged_index_is_rebuilt(root, damage):
    index = index_path(open_library(root).path)
    index.write_bytes(damage(index.read_bytes()))
    assert [indexed(root), indexed(root)] == [3, 0]
    assert_is_the_chair(open_library(root))


def test_the_index_of_an_earlier_version_is_replaced(root):
    index = index_path(open_library(root).path)
    earlier = index.rename(index.with_name(index.name.rpartition("-")[0] + "-1.zip"))
    assert indexed(root) == 3 and not earlier.exists()


def test_kinds_are_judged_anew_at_each_opening(root):
    assert open_library(root).entries[0].kind == "dining"
    write_tree(root, {"library.json": '{"kind": "desk"}'})
    assert indexed(root) == 0 and open_library(root).entries[0].kind == "desk"


def test_a_cache_that_cannot_be_written_only_costs_time(root, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert [indexed(root), indexed(root)] == [3, 3]


def test_cancelling_keeps_the_work_done_and_adds_nothing(root):
    def stop(done, total):
        if done == 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        add_library(root, stop)
    assert (registrations(), indexed(root)) == ({}, 1)


def test_adding_again_sees_a_texture_that_has_turned_up(tmp_path):
    root = write_tree(tmp_path / "a", {"chair/a.obj": TEXTURED, "chair/model.mtl": "newmtl m\nmap_Kd t.png"})
    assert add_library(root).warnings
    assert not add_library(write_tree(root, {"chair/t.png": png("red")})).warnings


def test_a_model_that_vanishes_is_shown_as_a_box(root):
    library = open_library(root)
    (root / "chair/a.obj").unlink()
    (part,) = library.parts(library.entries[0], (0.5, 0.5, 1.0), None)
    assert np.ptp(part.vertices, axis=0) == pytest.approx((0.5, 0.5, 1.0))
    assert "chair/a.obj is missing" in str(library.warnings[0])


@pytest.mark.parametrize("by_name", [True, False])
def test_add_and_remove(root, by_name):
    add_library(root)
    add_library(root / "chair" / "..")
    assert registrations() == {"mes-meubles-é": root.resolve()}
    remove_library("Mes Meubles É" if by_name else root)
    assert not registrations() and not index_path(root.resolve()).exists() and (root / "chair/a.obj").exists()
    with pytest.raises(InputError, match="No library is called"):
        remove_library(root)


def test_two_libraries_of_one_name_are_refused_unless_the_first_has_moved(root, tmp_path):
    twin = write_tree(tmp_path / "elsewhere" / root.name, {"chair/a.obj": obj_text(chair())})
    first = add_library(root)
    assert len(distinct([first, open_library(root)])) == 1
    for attempt in (lambda: add_library(twin), lambda: distinct([first, open_library(twin)])):
        with pytest.raises(InputError, match="also called"):
            attempt()
    root.rename(tmp_path / "gone")
    assert add_library(twin).path == registrations()[first.name] == twin.resolve()


def test_a_damaged_registration_is_ignored(root, tmp_path):
    add_library(root)
    write_tree(tmp_path / "config/libraries", {"empty.path": b"", "noise.path": b"/\xff\0\0"})
    assert list(registrations().values()) == [root.resolve()]


@pytest.mark.parametrize(
    ("files", "opened", "message"),
    [
        ({}, "nothing", "no such file"),
        ({"a/readme.txt": ""}, "a", "holds no models"),
        ({"a/oak.obj": ""}, "a", "such as chair_oak.obj or chair/oak.obj"),
        ({"a/x.sh3f": ""}, "a", "give each file"),
        ({"a.sh3f": "text"}, "a.sh3f", "not a zip archive"),
        ({"a.zip": ""}, "a.zip", "not a zip archive"),
        ({"chair.obj": ""}, "chair.obj", "give its folder"),
        ({"a/model_info.json": "{}"}, "a", "list of models"),
    ],
)
def test_what_is_no_library_is_refused(tmp_path, files, opened, message):
    with pytest.raises(InputError, match=message):
        open_library(write_tree(tmp_path, files) / opened)


@pytest.mark.parametrize("way", ["relative", "backslashes", "absolute", "file address", "link"])
def test_a_texture_outside_the_library_is_not_read(tmp_path, library_of, way):
    outside = write_tree(tmp_path, {"outside.png": png("red")}) / "outside.png"
    references = {"relative": "../../outside.png", "backslashes": "..\\..\\outside.png", "link": "link.png"}
    references |= {"absolute": str(outside), "file address": outside.as_uri()}
    (tmp_path / "mine/chair").mkdir(parents=True)
    (tmp_path / "mine/chair/link.png").symlink_to(outside)
    library = library_of({"chair/a.obj": TEXTURED, "chair/model.mtl": f"newmtl m\nmap_Kd {references[way]}"})
    assert only_parts(library)[0].material.texture is None and library.warnings


@pytest.mark.parametrize("reference", ["C:\\Users\\Ana\\t.png", "https://example.invalid/maps/t.png"])
def test_an_absolute_path_or_an_address_means_the_file_beside_the_model(library_of, reference):
    files = {
        "chair/a.obj": TEXTURED,
        "chair/model.mtl": f"newmtl m\nmap_Kd {reference}",
        "chair/t.png": png("red"),
    }
    assert only_parts(library_of(files))[0].material.texture.getpixel((0, 0)) == (255, 0, 0)


def test_nothing_is_fetched(tmp_path, library_of):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        document, data = chair_gltf(images=[{"uri": f"{url}/t.png"}], textures=[{"source": 0}])
        document["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
        document["meshes"][0]["primitives"][0]["material"] = 0
        files = {
            "chair/a.obj": f"mtllib {url}/far.mtl\n{TEXTURED}",
            "chair/model.mtl": f"newmtl m\nmap_Kd {url}/t.png",
            "chair/b.gltf": json.dumps(document | {"buffers": [{"uri": f"{url}/b.bin"}]}),
            "chair/b.bin": data,
            "chair/c.ply": f"ply\nformat ascii 1.0\ncomment TextureFile {url}/t.png\nend_header\n",
        }
        library = library_of(files)
        assert [library.parts(e, e.size, None)[0].material.texture for e in library.entries] == [None, None]
        piece = {"name": "Chair", "model": f"jar:{url}/a.zip!/a.obj", "width": 46, "depth": 50, "height": 90}
        assert "is missing" in open_library(write_sh3f(tmp_path / "a.sh3f", [piece], {})).skipped[0].reason
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_links_that_lead_out_or_in_a_circle_are_named(tmp_path, root):
    outside = write_tree(tmp_path / "outside", {"a.obj": obj_text(chair()), "a.json": "{}"})
    links = {"chair/in.obj": "a.obj", "chair/loop.obj": "loop.obj", "chair/out.obj": outside / "a.obj"}
    for name, target in (links | {"stools": outside}).items():
        (root / name).symlink_to(target)
    library = open_library(root)
    assert len(library.entries) == 4
    assert [problem.model for problem in library.skipped] == ["stools", "chair/loop.obj", "chair/out.obj"]
    (root / "library.json").symlink_to(outside / "a.json")
    for path in (root, root / "chair/loop.obj", "~nobody of that name/models"):
        with pytest.raises(InputError, match=r"outside the library|no such file"):
            open_library(path)


def test_copies_that_add_libraries_at_once_lose_none(tmp_path):
    roots = [write_tree(tmp_path / name, {"chair/a.obj": obj_text(chair())}) for name in "abc"]
    with ThreadPoolExecutor(6) as pool:
        assert all(library.entries for library in pool.map(add_library, roots * 2))
    assert list(registrations()) == ["a", "b", "c"] and not any(map(indexed, roots))


def test_a_changed_gltf_buffer_is_indexed_again(tmp_path):
    document, data = chair_gltf(buffers=[{"uri": "a.bin"}])
    root = write_tree(tmp_path / "a", {"chair/a.gltf": json.dumps(document), "chair/a.bin": data})
    assert [indexed(root), indexed(root), indexed(write_tree(root, {"chair/a.bin": data + b" "}))] == [
        1,
        0,
        1,
    ]


def test_a_name_from_macos_gives_the_same_id(library_of):
    assert library_of({"chair/che\u0302ne.obj": obj_text(chair())}).entries[0].id == "mine/chair/ch\xeane.obj"


def test_one_mesh_at_two_sizes_and_a_rotation_that_is_none(tmp_path):
    piece = {"name": "Chair", "model": "/a.obj", "width": 46, "depth": 50, "height": 90}
    pieces = [piece | {"modelRotation": "1 0 0"}, piece | {"width": 50}]
    library = open_library(write_sh3f(tmp_path / "a.sh3f", pieces, {"a.obj": obj_text(chair())}))
    assert [(entry.id, entry.size[0]) for entry in library.entries] == [("a/a", 0.46), ("a/a-2", 0.5)]
    assert_is_the_chair(library)


def test_meshes_and_buffers_outside_the_library_are_not_read(tmp_path):
    write_tree(tmp_path, {"outside/raw_model.obj": obj_text(chair())})
    info = json.dumps([{"model_id": "../outside", "category": "Dining Chair"}])
    document = json.dumps(chair_gltf()[0] | {"buffers": [{"uri": "..%2F..%2Foutside/raw_model.obj"}]})
    for name, files in {"a": {"model_info.json": info}, "b": {"chair/a.gltf": document}}.items():
        library = open_library(write_tree(tmp_path / name, files))
        assert not library.entries and "outside the library" in library.skipped[0].reason


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("TRIANGLES", 30, "30 triangles"),
        ("FILE_BYTES", 500, "larger than"),
        ("MAX_PIXELS", 60, "60 pixels"),
    ],
)
def test_limits(library_of, monkeypatch, limit, value, message):
    monkeypatch.setattr(images if limit == "MAX_PIXELS" else limits, limit, value)
    files = {"chair/a.obj": TEXTURED, "chair/model.mtl": "newmtl m\nmap_Kd t.png", "chair/t.png": png("red")}
    library = library_of(files)
    (problem,) = library.skipped + library.warnings
    assert message in problem.reason


def test_a_large_texture_is_scaled_down(library_of):
    files = {"chair/a.obj": TEXTURED, "chair/model.mtl": "newmtl m\nmap_Kd t.png"}
    library = library_of(files | {"chair/t.png": png("red", (4096, 64))})
    assert only_parts(library)[0].material.texture.size == (2048, 32)


def test_an_archive_that_expands_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "FREE_BYTES", 100_000)
    with pytest.raises(InputError, match="100 times its size"):
        open_library(write_sh3f(tmp_path / "a.sh3f", [], {"a.obj": bytes(1_000_000)}))


def test_a_damaged_member_of_an_archive_is_skipped(tmp_path):
    piece = {"name": "Chair", "model": "/a.obj", "width": 46, "depth": 50, "height": 90}
    path = write_sh3f(tmp_path / "a.sh3f", [piece], {"a.obj": obj_text(chair())})
    with zipfile.ZipFile(path) as archive:
        start = archive.getinfo("a.obj").header_offset + 50
    data = path.read_bytes()
    path.write_bytes(data[:start] + bytes(20) + data[start + 20 :])
    assert "damaged" in open_library(path).skipped[0].reason
