import numpy as np
import pytest
import torch

from engine.networks.drawing import RoomSampler, to_model, to_room, turned, volume_of
from engine.networks.model_file import load_model, shipped_model_path
from engine.room import Opening, Room
from engine.scene import Draw, Recipe
from engine.search.mixing import mix, pad_weights

CELLS = torch.arange(12).view(3, 4)
DOOR = Opening("door", (0.2, 0.0), (1.0, 0.0), 0.0, 2.0)


def test_the_eight_orientations_differ_and_can_be_undone():
    assert len({str(to_room(CELLS, orientation)) for orientation in range(8)}) == 8
    assert all(to_model(to_room(CELLS, orientation), orientation).equal(CELLS) for orientation in range(8))


@pytest.mark.parametrize("orientation", range(8))
def test_turning_acts_on_what_is_seen_in_the_room(orientation):
    seen = to_room(CELLS, orientation)
    assert to_room(CELLS, turned(orientation, 0, True)).equal(seen.flip(0))
    anticlockwise = to_room(CELLS, turned(orientation, 1, False))
    assert anticlockwise[-1, 0] == seen[0, 0]  # the south-west corner goes to the south-east
    assert anticlockwise.equal(seen.rot90(1))


def test_a_volume_is_the_same_in_any_batch_and_empty_outside_the_room():
    model = load_model(shipped_model_path("bedroom"))
    sampler = RoomSampler(
        model, Room("bedroom", ((0, 0), (5, 0), (5, 2.6), (3, 2.6), (3, 4), (0, 4)), 9.0, (DOOR,))
    )
    latents = np.random.default_rng(0).standard_normal((8, model.latent_size)).tolist()
    draws = [Draw(tuple(latent), orientation, (DOOR,)) for orientation, latent in enumerate(latents)]
    for draw, row in zip(draws, sampler.probabilities(draws), strict=True):
        alone = volume_of([(model, draw)], sampler.room)
        assert np.allclose(alone.probabilities, sampler.volume(row).probabilities, atol=1e-3)
        assert alone.labels.shape == (25, 20, 16)
        assert not alone.labels[15:, 13:].any()


def test_latents_of_one_orientation_are_interpolated_at_their_length():
    (draw,) = mix([Recipe("m", (2.0, 0.0), 3), Recipe("m", (0.0, 2.0), 3)], [0.5, 0.5])
    assert draw == Draw((1.4142, 1.4142), 3, None, 1.0, "m")


def test_other_orientations_and_openings_are_cross_faded():
    recipes = [
        Recipe("m", (1.0, 0.0), 0),
        Recipe("m", (0.0, 1.0), 1),
        Recipe("m", (1.0, 0.0), 0, openings=(DOOR,)),
    ]
    assert mix(recipes, [0.2, 0.5, 0.3]) == (
        Draw((0.0, 1.0), 1, None, 0.5, "m"),
        Draw((1.0, 0.0), 0, (DOOR,), 0.3, "m"),
        Draw((1.0, 0.0), 0, None, 0.2, "m"),
    )


def test_a_pads_corners_are_its_pins():
    assert [pad_weights(x, y) for y in (0, 1) for x in (0, 1)] == list(map(tuple, np.eye(4)))
