"""Scenes that name a model which is no longer the shipped one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.designer import Designer, Request
from engine.errors import InputError
from engine.networks import layout_models
from engine.networks.drawing import cross_faded
from engine.networks.layout_models import LayoutModels
from engine.networks.model_file import load_model, save_model, shipped_model_path
from engine.room import Room
from engine.scene import Draw, Recipe
from engine.scene_file import read_scene, scene_from_text, scene_to_text

ROOM = Room.rectangle("bedroom", 4.2, 3.6)
RELEASED = {  # with the numbers in a latent: those of 0.1.0, then those of 0.2.0
    **dict.fromkeys(("bedroom-783fd4005a56", "living_room-35d599e22e4e", "kitchen-5897644f0306"), 32),
    **dict.fromkeys(("bedroom-660a6145993d", "living_room-a488489b0e61", "kitchen-14b8dbf36bab"), 40),
}
SCENE_OF_0_2_0 = Path(__file__).parents[2] / "fixtures" / "0.2.0" / "shipped" / "bedroom.json"


@pytest.mark.parametrize("identity", RELEASED)
def test_every_model_that_was_ever_shipped_is_still_found(identity):
    draw, room_type = Draw((0.0,) * RELEASED[identity], 0), identity.partition("-")[0]
    assert (
        LayoutModels("cpu").for_draw(draw, Recipe(identity, draw.latent, 0), room_type).identity == identity
    )


@pytest.mark.parametrize("share", [0.3, 0.7])
def test_a_scene_of_0_2_0_is_cross_faded_with_a_planned_design(share):
    designer = Designer()
    old = designer.reopen(read_scene(SCENE_OF_0_2_0))
    new = designer.design(Request(old.scene.room, 4).holding(old))
    assert new.volume.sketch and not old.volume.sketch
    blend = designer.blend((old, new), (1 - share, share))
    expected = cross_faded([(old.volume, 1 - share), (new.volume, share)])
    for volume in (blend.volume, reopened(designer, blend).volume):
        channels = [0, *(1 + volume.classes.index(label) for label in expected.classes)]
        assert np.allclose(volume.probabilities[..., channels], expected.probabilities, atol=1e-3)
    assert not designer.nearest_sound(blend).faults


@pytest.fixture(scope="module")
def retired(tmp_path_factory):
    """A design by a model that has since been retired, and the folder that holds that model."""
    folder, shipped = tmp_path_factory.mktemp("earlier"), load_model(shipped_model_path("bedroom"))
    save_model(folder / "new", replace(shipped.card, training={"retired": True}), shipped.generator)
    design = Designer(models=[folder / "new"]).design(Request(ROOM, 3))
    (folder / "new").rename(folder / f"{design.scene.recipe.model}.safetensors")
    (folder / "bedroom-unused.safetensors").write_bytes(b"would fail if it were read")
    return design, folder


@pytest.fixture
def made(retired, monkeypatch):
    """That design, and a designer that was not told of its model."""
    design, folder = retired
    monkeypatch.setattr(layout_models, "EARLIER", folder)
    return design, Designer()


def reopened(designer, design):
    return designer.reopen(scene_from_text(scene_to_text(design.scene)))


def test_it_reopens_whole_and_is_varied_by_its_own_model(made):
    design, designer = made
    old, identity = reopened(designer, design), design.scene.recipe.model
    assert (old.scene, old.notes) == (design.scene, ())
    assert np.allclose(old.volume.probabilities, design.volume.probabilities, atol=1e-3)
    variation = designer.design(Request(ROOM, 1, like=old.scene.recipe))
    for changed in (designer.refurnish(old, 5.0), designer.turn(old, 2, room=ROOM), variation):
        assert changed.scene.recipe.model == identity


def test_the_rest_of_its_room_is_generated_by_todays_model(made):
    design, designer = made
    keep = tuple(replace(piece, locked=True) for piece in design.scene.pieces if piece.label == "bed")
    fresh = designer.design(Request(design.scene.room, 1, keep=keep))
    assert fresh.scene.recipe.model != design.scene.recipe.model
    assert set(keep) < set(fresh.scene.pieces)


@pytest.mark.parametrize("share", [0.3, 0.7])
def test_it_is_cross_faded_with_a_design_by_todays_model(made, share):
    design, designer = made
    pins = reopened(designer, design), designer.design(Request(ROOM, 4).holding(design))
    blend = designer.blend(pins, (1 - share, share))
    expected = (1 - share) * pins[0].volume.probabilities + share * pins[1].volume.probabilities
    assert np.allclose(blend.volume.probabilities, expected, atol=1e-3)
    assert np.allclose(reopened(designer, blend).volume.probabilities, expected, atol=1e-3)
    assert not designer.nearest_sound(blend).faults


def test_an_identity_is_no_path_and_no_other_room_types_model(made):
    design, designer = made
    recipe = design.scene.recipe
    for model, room_type in (
        (f"../{layout_models.EARLIER.name}/{recipe.model}", "bedroom"),
        (recipe.model, "kitchen"),
    ):
        with pytest.raises(InputError, match="not loaded"):
            designer.check(Request(replace(ROOM, type=room_type), like=replace(recipe, model=model)))
