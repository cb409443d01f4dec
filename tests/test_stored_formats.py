"""What earlier releases stored opens whole. See fixtures/README.md."""

import json
import lzma
import os
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from engine.designer import Designer, Request
from engine.libraries.registry import open_library, registrations
from engine.model_file import read_card
from engine.room import Room
from engine.scene_file import read_scene, scene_to_dict
from engine.view import read_view
from tests.made_up_models import assert_is_the_chair
from trainer.cli import main as trainer
from trainer.view_set import load_view_set

STORED = Path(__file__).parent / "fixtures" / "0.1.0"
CLASSES = ("cabinet", "bed", "chair", "picture", "desk", "curtain", "television", "night_stand", "lamp")


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu", models=[STORED / "model.safetensors"], libraries=[STORED / "furniture"])


def test_a_scene_reopens_with_its_models_and_the_same_volume(designer):
    stored = json.loads((STORED / "scene.json").read_text())
    design = designer.reopen(read_scene(STORED / "scene.json"))
    assert design.notes == ()
    kept = scene_to_dict(design.scene)
    assert [kept[key] for key in ("room", "objects", "style")] == [
        stored[key] for key in ("room", "objects", "style")
    ]
    assert kept["recipe"].items() >= stored["recipe"].items()
    assert (design.volume.labels == np.load(STORED / "scene-volume.npz")["labels"]).all()


@pytest.mark.parametrize("room_type", ["bedroom", "living_room", "kitchen"])
def test_a_scene_of_a_model_that_is_no_longer_the_default_reopens_with_its_volume(room_type):
    scene = read_scene(STORED / "shipped" / f"{room_type}.json")
    design = Designer(device="cpu").reopen(scene)
    assert (design.notes, design.scene.pieces) == ((), scene.pieces)
    assert (design.volume.labels == np.load(STORED / "shipped" / "volumes.npz")[room_type]).all()


def test_a_model_designs(designer):
    card = read_card(STORED / "model.safetensors")
    assert (card.room_type, card.classes, card.training["steps"]) == ("bedroom", CLASSES, 500)
    design = designer.design(Request(Room.rectangle("bedroom", 4, 4), seed=5))
    assert design.scene.recipe.model == read_scene(STORED / "scene.json").recipe.model
    assert not design.faults
    assert {"bed", "night_stand", "cabinet"} <= {piece.label for piece in design.scene.pieces}


def test_a_view_opens():
    view = read_view(STORED / "view.json")
    assert (view.depth.shape, view.classes, view.camera.yaw) == ((18, 32), CLASSES, 45)


def test_a_library_opens_as_its_manifest_says():
    library = open_library(STORED / "furniture")
    bed, chair = library.entries
    assert (bed.id, bed.size, bed.credit.licence) == ("atelier/bed/slab.obj", (1.6, 2.05, 0.6), "CC0")
    assert (chair.id, chair.title) == ("atelier/seats/oak.obj", "Oak chair")
    assert_is_the_chair(library, chair)


def test_an_added_library_is_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr("appdirs.user_config_dir", lambda *_: str(tmp_path))
    (tmp_path / "libraries").mkdir()
    (tmp_path / "libraries" / "atelier.path").write_bytes(os.fsencode(STORED / "furniture"))
    assert registrations() == {"atelier": STORED / "furniture"}


def test_a_view_set_trains(tmp_path):
    views = load_view_set(STORED / "views")
    stored = safetensors.torch.load_file(STORED / "views" / "views.safetensors")
    for name, tensor in stored.items():
        split, column = name.split(".")
        assert torch.equal(getattr(getattr(views, split), column), tensor)
    assert trainer(["train", str(STORED / "views"), "--out", str(tmp_path), "--steps", "2"]) == 0
    assert read_card(tmp_path / "model.safetensors").classes == CLASSES


def test_a_checkpoint_resumes_from_its_own_weights(tmp_path):
    path = tmp_path / "checkpoint.safetensors"
    path.write_bytes(lzma.decompress((STORED / "checkpoint.safetensors.xz").read_bytes()))
    before = safetensors.torch.load(path.read_bytes())
    assert trainer(["train", str(STORED / "views"), "--out", str(tmp_path), "--resume"]) == 0
    card = read_card(tmp_path / "model.safetensors")
    assert (card.training["steps"], card.architecture.widths) == (8, (32, 8, 8))
    after = safetensors.torch.load(path.read_bytes())
    assert after["generator/0.0.step"] == before["generator/0.0.step"] + 2
    for name in ("generator.head.weight", "discriminator.encoder.wide.weight"):
        assert 0 < (after[f"networks/{name}"] - before[f"networks/{name}"]).abs().max() < 0.02
