"""A scene reopens with its volume and λ when the weights that drew it are gone."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.designer import Designer, Request
from engine.errors import InputError
from engine.room import Room
from engine.scene_file import scene_from_dict, scene_from_text, scene_to_dict, scene_to_text
from engine.voxels.volume import Frame, PackedVolume, Volume


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


@pytest.fixture(scope="module")
def design(designer):
    return designer.design(Request(Room.rectangle("bedroom", 4.2, 3.6), 1))


def orphan(scene):
    return scene_from_text(scene_to_text(replace(scene, recipe=replace(scene.recipe, model="gone"))))


def test_every_sort_of_design_reopens_with_its_volume_and_lambda(designer, design):
    other = designer.design(Request(design.scene.room, 2, collision_weight=3))
    blend = designer.blend([design, other], [0.6, 0.4])
    for made in (design, other, blend, designer.raw(design.scene.room, 0), designer.turn(design, 2)):
        scene = orphan(made.scene)
        reopened = designer.reopen(scene)
        assert (reopened.volume.labels == made.volume.labels).all()
        assert (reopened.volume.frame, reopened.scene) == (made.volume.frame, scene)
        assert scene_to_text(reopened.scene) == scene_to_text(scene)
        assert "cannot be varied" in reopened.notes[0]
    again, first = (designer.refurnish(d, 20) for d in (designer.reopen(orphan(design.scene)), design))
    assert again.scene.pieces == first.scene.pieces


def test_it_is_small(design):
    assert len(json.dumps(scene_to_dict(design.scene)["volume"])) < 4000


def test_it_is_not_used_for_a_room_of_another_size(designer, design):
    scene = replace(orphan(design.scene), room=Room.rectangle("bedroom", 5, 5))
    assert designer.reopen(scene).volume is None


@given(st.integers(0, 1000), st.integers(1, 12), st.sampled_from([0.01, 1, 1e4]))
def test_labels_come_back_exactly_even_in_near_ties(seed, classes, evenness):
    chances = np.random.default_rng(seed).dirichlet([evenness] * (classes + 1), (4, 3, 2)).astype(np.float32)
    frame = Frame((0, 0), 0, (1, 1, 1), (4, 3, 2), 1)
    volume = Volume(chances, tuple(map(str, range(classes))), frame, np.ones((4, 3), np.uint8))
    back = PackedVolume.of(volume).unpacked(frame, volume.plan)
    assert (back.labels == volume.labels).all() and np.allclose(back.probabilities.sum(-1), 1)


@pytest.mark.parametrize(
    "damage",
    [{"voxels": "AAAA"}, {"voxels": "é"}, {"shape": [2, 2, 2]}, {"classes": ["a"]}, {"shape": [256] * 3}],
)
def test_damage_is_named(design, damage):
    data = scene_to_dict(design.scene)
    with pytest.raises(InputError, match="'volume"):
        scene_from_dict(data | {"volume": data["volume"] | damage})
