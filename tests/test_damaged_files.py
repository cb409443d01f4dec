"""Fuzz tests: a damaged file gives an InputError, or a result that the rest of the product can use."""

import json
import lzma
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from engine.catalogue.catalogue import Catalogue
from engine.designer import Designer, Request
from engine.errors import InputError, RoomsmithError
from engine.export.formats import encode
from engine.libraries.index import index_path
from engine.libraries.registry import open_library
from engine.room import Room
from engine.scene_file import read_room, scene_from_text, scene_to_text
from engine.view import read_view
from tests.damage import cases, damaged_bytes, damaged_tree
from tests.made_up_models import chair, obj_text, write_sh3f, write_tree
from trainer.cli import main as trainer
from trainer.data.batches import Sampler
from trainer.data.view_set import load_view_set
from trainer.importing.classes import choose_table, read_class_table
from trainer.importing.collection import describe
from trainer.importing.preview import exhibits_of, preview_sheet

STORED = Path(__file__).parent / "fixtures" / "0.1.0"


def damaged_json(text, rng):
    if rng.random() < 0.2:
        return damaged_bytes(text, rng)
    return json.dumps(damaged_tree(json.loads(text), rng)).encode()


def damaged_safetensors(data, rng):
    """Its description, one of its tensors, or its bytes."""
    way, tensors = rng.random(), safetensors.torch.load(data)
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]["roomsmith"]
    if way < 0.15:
        return damaged_bytes(data, rng)
    if way < 0.7:
        header = json.dumps(damaged_tree(json.loads(header), rng))
    else:
        old = tensors[name := rng.choice(sorted(tensors))]
        changes = (
            lambda: old.to(rng.choice((torch.float64, torch.float16, torch.int64, torch.int8, torch.bool))),
            lambda: torch.full(old.shape, rng.choice((0, -1, 200, 1e30, float("nan")))).to(old.dtype),
            lambda: rng.choice((old[None], old.flatten()[1:], old.flatten()[0])).clone(),
        )
        tensors[name] = rng.choice(changes)()
    return safetensors.torch.save(tensors, {"roomsmith": header})


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu", models=[STORED / "model.safetensors"], libraries=[STORED / "furniture"])


def test_a_scene_reopens_and_exports(designer):
    scenes = [json.loads((STORED / name).read_text()) for name in ("scene.json", "every-field.json")]
    scenes[0]["objects"] = scenes[0]["objects"][::3]
    for rng in cases(150):
        try:
            scene = scene_from_text(damaged_json(json.dumps(rng.choice(scenes)).encode(), rng))
        except InputError:
            continue
        assert scene_from_text(scene_to_text(scene)) == scene
        assert designer.reopen(scene).scene == scene
        for data in encode(Path(rng.choice(("a.glb", "a.svg", "a.svg"))), scene, designer.catalogue).values():
            assert b"nan " not in data[:1000]


def test_a_room_is_furnished_or_refused(designer, tmp_path):
    room = json.dumps(json.loads((STORED / "scene.json").read_text())["room"]).encode()
    for rng in cases(150):
        (tmp_path / "room.json").write_bytes(damaged_json(room, rng))
        with suppress(RoomsmithError):
            assert designer.raw(read_room(tmp_path / "room.json"), 0).volume


def test_a_view_opens_or_is_refused(tmp_path):
    for rng in cases(100):
        (tmp_path / "view.json").write_bytes(damaged_json((STORED / "view.json").read_bytes(), rng))
        with suppress(InputError):
            assert np.isfinite(read_view(tmp_path / "view.json").depth).all()


def assert_opens_or_is_refused(path):
    with suppress(InputError):
        library = open_library(path)
        for entry in library.entries:
            assert 0 < min(entry.size) <= max(entry.size) < 10
            assert all(np.isfinite(part.vertices).all() for part in library.parts(entry, entry.size, None))
        Catalogue([library]).shapes(library.entries)


def test_a_manifest(tmp_path):
    root = shutil.copytree(STORED / "furniture", tmp_path / "mine")
    for rng in cases(100):
        write_tree(
            root, {"library.json": damaged_json((STORED / "furniture/library.json").read_bytes(), rng)}
        )
        assert_opens_or_is_refused(root)


def test_a_3d_future_list(tmp_path):
    info = json.dumps([{"model_id": "a", "category": "Dining Chair", "style": None}] * 2).encode()
    for rng in cases(50):
        files = {"a/raw_model.obj": obj_text(chair()), "model_info.json": damaged_json(info, rng)}
        assert_opens_or_is_refused(write_tree(tmp_path / "mine", files))


def test_a_sweet_home_3d_library(tmp_path):
    piece = {"name": "Chair", "model": "/a.obj", "width": 46, "depth": 50, "height": 90, "elevation": 0}
    piece |= {"id": "Me#1", "modelRotation": "1 0 0 0 1 0 0 0 1"}
    rows = "\n".join(f"{key}#1={value}" for key, value in piece.items()).encode()
    for rng in cases(150):
        in_text = rng.random() < 0.5
        text = damaged_bytes(rows, rng) if in_text else rows
        path = write_sh3f(tmp_path / "a.sh3f", [], {"a.obj": obj_text(chair())}, text.decode("latin-1"))
        if not in_text:
            path.write_bytes(damaged_bytes(path.read_bytes(), rng))
        assert_opens_or_is_refused(path)


def test_a_library_s_index_is_rebuilt(tmp_path):
    whole = open_library(root := shutil.copytree(STORED / "furniture", tmp_path / "mine"))
    data = (index := index_path(whole.path)).read_bytes()
    for rng in cases(30):
        index.write_bytes(damaged_bytes(data, rng))
        again = open_library(root)
        assert again.entries == whole.entries
        assert (again.shapes(again.entries) == whole.shapes(whole.entries)).all()


def test_a_class_table_is_refused_or_can_be_written_again(tmp_path):
    path, text = tmp_path / "a.toml", choose_table(None, "structured3d", "bedroom").as_toml().encode()
    for rng in cases(200):
        path.write_bytes(damaged_bytes(text, rng))
        try:
            table = read_class_table(path, "bedroom")
        except InputError:
            continue
        path.write_bytes(table.as_toml().encode())
        assert read_class_table(path, "bedroom").as_toml() == table.as_toml()


def test_a_view_set_gives_batches_or_is_refused(tmp_path):
    for rng in cases(100):
        data = damaged_safetensors((STORED / "views/views.safetensors").read_bytes(), rng)
        try:
            views = load_view_set(write_tree(tmp_path, {"views.safetensors": data}))
        except InputError:
            continue
        assert describe(views) and views.fingerprint()
        assert Sampler(views, torch.device("cpu")).draw(2, torch.Generator()).evidence.isfinite().all()
        assert preview_sheet(exhibits_of(views.held_out[:1], views.subject), views.subject)


@pytest.mark.parametrize("release", ["0.1.0", "0.3.0"])
def test_a_model_draws_or_is_refused(tmp_path, release):
    for rng in cases(40):
        data = damaged_safetensors((STORED.with_name(release) / "model.safetensors").read_bytes(), rng)
        (path := tmp_path / "model.safetensors").write_bytes(data)
        with suppress(RoomsmithError):
            designer = Designer(device="cpu", models=[path])
            room = Room.rectangle(designer.added_types[0], 4, 4)
            designer.check(Request(room))
            assert scene_from_text(scene_to_text(designer.raw(room, 0).scene))


@pytest.mark.parametrize("release", ["0.1.0", "0.3.0"])
def test_a_checkpoint_resumes_or_is_refused(tmp_path, release):
    stored = STORED.with_name(release)
    data = lzma.decompress((stored / "checkpoint.safetensors.xz").read_bytes())
    for number, rng in enumerate(cases(6)):
        run = write_tree(tmp_path / str(number), {"checkpoint.safetensors": damaged_safetensors(data, rng)})
        words = ["train", str(stored / "views"), "--out", str(run), "--resume", "--steps", "7"]
        assert trainer(words) in (0, 1, 2)
        shutil.rmtree(run)
