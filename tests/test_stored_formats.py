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
from engine.networks.model_file import load_model, read_card
from engine.plans import open_plan
from engine.room import Room
from engine.scene_file import read_scene, read_scene_with_pins, scene_to_dict, scene_to_text
from engine.scene_file.homes import home_to_text
from engine.view import read_view
from tests.made_up_models import assert_is_the_chair
from trainer.cli import main as trainer
from trainer.data.view_set import load_view_set

STORED = Path(__file__).parent / "fixtures" / "0.1.0"
RELEASES = ("0.1.0", "0.2.0")
CLASSES = ("cabinet", "bed", "chair", "picture", "desk", "curtain", "television", "night_stand", "lamp")


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu", models=[STORED / "model.safetensors"], libraries=[STORED / "furniture"])


def holds(now, stored):
    """Whether all that was stored is still there. A later release may have added keys."""
    if isinstance(stored, dict):
        return all(key in now and holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_a_scene_reopens_with_its_models_and_the_same_volume(designer):
    stored = json.loads((STORED / "scene.json").read_text())
    design = designer.reopen(read_scene(STORED / "scene.json"))
    assert design.notes == ()
    assert holds(scene_to_dict(design.scene), stored)
    assert (design.volume.labels == np.load(STORED / "scene-volume.npz")["labels"]).all()


@pytest.mark.parametrize("room_type", ["bedroom", "living_room", "kitchen"])
@pytest.mark.parametrize("release", RELEASES)
def test_a_scene_of_a_shipped_model_reopens_with_its_volume(release, room_type):
    folder = STORED.with_name(release) / "shipped"
    scene = read_scene(folder / f"{room_type}.json")
    design = Designer(device="cpu").reopen(scene)
    assert (design.notes, design.scene.pieces) == ((), scene.pieces)
    assert (design.volume.labels == np.load(folder / "volumes.npz")[room_type]).all()


def test_a_blend_reopens_with_its_pins_locks_and_wishes():
    path = STORED.with_name("0.2.0") / "blend-with-pins.json"
    scene, pins = read_scene_with_pins(path)
    designer = Designer(device="cpu")
    design, *pinned = map(designer.reopen, filter(None, (scene, *pins)))
    assert holds(json.loads(scene_to_text(design.scene, pins)), json.loads(path.read_text()))
    assert (design.volume.labels == np.load(path.with_name("volumes.npz"))["blend"]).all()
    assert designer.blend(pinned, (0.5, 0.5)).scene.pieces


def test_a_home_reopens_with_its_props_pins_and_picture():
    path = STORED.with_name("0.3.0") / "home.json"
    plan, designer = open_plan(path), Designer(device="cpu")
    assert holds(json.loads(home_to_text(plan.subject, plan.pins)), json.loads(path.read_text()))
    assert plan.subject.underlay and plan.pins["Bed room"][0].pieces
    for scene in plan.subject.rooms.values():
        design = designer.reopen(scene)
        assert design.volume and design.scene == scene


def test_a_trained_model_draws_the_volume_that_it_drew():
    stored = STORED.with_name("0.2.0")
    designer = Designer(device="cpu", models=[stored / "model.safetensors"])
    volume = designer.reopen(read_scene(stored / "scene.json")).volume
    assert np.allclose(volume.probabilities, np.load(stored / "volumes.npz")["scene"], atol=1e-3)


def test_a_planned_model_expects_and_draws_what_it_did():
    stored = STORED.with_name("0.3.0")
    model, then = load_model(stored / "model.safetensors"), np.load(stored / "outputs.npz")
    plan, box, planner = torch.from_numpy(then["plan"])[None], (2, 0, 0, 8, 9, 4), model.generator.planner
    layout = planner.with_boxes(
        planner.empty(plan, torch.tensor([12])), torch.tensor([1]), torch.tensor([box])
    )
    assert np.allclose(planner.read(layout.cells)[1], then["odds"], atol=0.01)
    drawn = model.probabilities(torch.ones(1, model.latent_size), plan, 12, [[(1, box)]])
    assert np.allclose(drawn, then["volume"], atol=1e-3)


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


@pytest.mark.parametrize("release", [*RELEASES, "0.3.0"])
def test_a_checkpoint_resumes_from_its_own_weights(tmp_path, release):
    stored = STORED.with_name(release)
    path = tmp_path / "checkpoint.safetensors"
    path.write_bytes(lzma.decompress((stored / "checkpoint.safetensors.xz").read_bytes()))
    before = safetensors.torch.load(path.read_bytes())
    assert trainer(["train", str(stored / "views"), "--out", str(tmp_path), "--resume"]) == 0
    card = read_card(tmp_path / "model.safetensors")
    assert (card.training["steps"], card.architecture.widths) == (8, (32, 8, 8))
    after = safetensors.torch.load(path.read_bytes())
    assert after["generator/0.0.step"] == before["generator/0.0.step"] + 2
    head = "generator.drawing.head.weight" if release == "0.3.0" else "generator.head.weight"
    for name in (head, "discriminator.encoder.wide.weight"):
        assert 0 < (after[f"networks/{name}"] - before[f"networks/{name}"]).abs().max() < 0.02
