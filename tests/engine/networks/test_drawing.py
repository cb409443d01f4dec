from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.catalogue import Catalogue
from engine.editing.outline import shaped
from engine.networks.drawing import RoomSampler, as_latent, to_model, to_room, turned
from engine.networks.layout_models import EARLIER
from engine.networks.model_file import load_model, shipped_model_path
from engine.room import Opening, Room
from engine.scene import Draw
from engine.search.brief import brief_for
from engine.search.mixing import mix, pad_weights
from engine.tables.classes import label_and_kind, rule_for
from engine.tables.reading import read_table
from engine.voxels.volume import INSIDE
from tests.uneven_rooms import uneven_rooms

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


@pytest.mark.parametrize(
    "path",
    [shipped_model_path("bedroom"), EARLIER / "bedroom-660a6145993d.safetensors"],
    ids=["planned", "compact"],
)
def test_a_volume_is_the_same_whatever_came_before_and_empty_outside_the_room(path):
    model = load_model(path)
    room = Room("bedroom", ((0, 0), (5, 0), (5, 2.6), (3, 2.6), (3, 4), (0, 4)), 9.0, (DOOR,))
    sampler, latents = RoomSampler(model, room), np.random.default_rng(0).normal(size=(8, model.latent_size))
    for orientation, latent in enumerate(latents):
        draw = Draw(as_latent(latent), orientation, (DOOR,))
        alone = RoomSampler(model, room).volume(draw)
        assert np.allclose(alone.probabilities, sampler.volume(draw).probabilities, atol=1e-3)
        assert alone.labels.shape == (25, 20, 16)
        assert not alone.labels[15:, 13:].any()


@cache
def shipped(room_type):
    return load_model(shipped_model_path(room_type))


def stands_alone(box):
    rule = rule_for(*label_and_kind(box.name))
    return rule.mounts == ("floor",) and not (rule.nests_in or rule.tucks_under)


sides = st.floats(3, 6.3)
shaped_rooms = st.builds(
    shaped,
    st.builds(Room.rectangle, st.just("bedroom"), sides, sides),
    st.sampled_from(list(read_table("room_shapes"))),
)


@given(
    shaped_rooms | uneven_rooms().filter(lambda room: room.polygon.area < 28),
    st.sampled_from(["bedroom", "living_room", "kitchen"]),
    st.integers(0, 10**6),
)
def test_a_sketch_s_boxes_stay_in_the_room_and_off_each_other(room, room_type, seed):
    sampler = RoomSampler(shipped(room_type), replace(room, type=room_type))
    sampler.brief = brief_for(sampler, Catalogue())
    latent = as_latent(np.random.default_rng(seed).normal(size=sampler.model.latent_size))
    sketch = sampler.sketched(Draw(latent, seed % 8, room.openings)).sketch
    assert sketch
    for _, low, high in sketch:
        assert all(0 <= a < b <= side for a, b, side in zip(low, high, sampler.frame.shape, strict=True))
        assert (sampler.plan(room.openings)[low[0] : high[0], low[1] : high[1]] & INSIDE).all()
    for a, b in combinations(filter(stands_alone, sketch), 2):
        if {a.name, b.name} == {"sofa", "coffee_table"}:
            continue  # a corner sofa's box holds its table
        assert (np.maximum(a.low, b.low) >= np.minimum(a.high, b.high)).any(), (a, b)


def test_latents_of_one_orientation_are_interpolated_at_their_length():
    (draw,) = mix([(Draw((2.0, 0.0), 3, model="m"), 0.5), (Draw((0.0, 2.0), 3, model="m"), 0.5)])
    assert draw == Draw((1.4142, 1.4142), 3, None, 1.0, "m")


def test_other_orientations_and_openings_are_cross_faded():
    weighted = [
        (Draw((1.0, 0.0), 0, model="m"), 0.2),
        (Draw((0.0, 1.0), 1, model="m"), 0.5),
        (Draw((1.0, 0.0), 0, (DOOR,), model="m"), 0.3),
    ]
    assert mix(weighted) == (
        Draw((0.0, 1.0), 1, None, 0.5, "m"),
        Draw((1.0, 0.0), 0, (DOOR,), 0.3, "m"),
        Draw((1.0, 0.0), 0, None, 0.2, "m"),
    )


def test_a_pads_corners_are_its_pins():
    assert [pad_weights(x, y) for y in (0, 1) for x in (0, 1)] == list(map(tuple, np.eye(4)))
