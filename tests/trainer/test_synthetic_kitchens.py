from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from engine.geometry.footprints import covers, is_near
from engine.room import Opening, Room
from engine.tables.classes import kind_name
from engine.tables.room_types import room_types
from trainer.synth.builder import RoomBuilder
from trainer.synth.rooms import sample_room, try_furnishing
from trainer.synth.voxelise import voxelise

CLASSES = room_types()["kitchen"].kinds
DOOR = Opening("door", (0.2, 0.0), (1.0, 0.0), 0.0, 2.05)


@pytest.fixture(scope="module")
def kitchens():
    rng = np.random.default_rng(0)
    return [sample_room("kitchen", rng) for _ in range(80)]


def named(scene, *names):
    return [
        piece for piece in scene.pieces if kind_name(piece.label, piece.kind) in names or piece.label in names
    ]


def furnished(width, depth, *openings):
    room = Room.rectangle("kitchen", width, depth)
    for opening in (DOOR, *openings):
        room = room.with_opening(opening)
    return [scene for seed in range(10) if (scene := try_furnishing(RoomBuilder(room, Random(seed))))]


def test_every_listed_kind_occurs(kitchens):
    assert {name for name in CLASSES if not any(named(scene, name) for scene in kitchens)} <= {"column"}


def test_runs_take_one_two_or_three_walls(kitchens):
    assert {len({unit.yaw for unit in named(scene, "kitchen_base")}) for scene in kitchens} == {1, 2, 3}


def test_every_kitchen_has_a_light_and_a_hob_that_is_safe_to_use(kitchens):
    for scene in kitchens:
        (stove,), (hood,) = named(scene, "stove"), named(scene, "hood")
        assert covers(stove, hood.position)
        assert sum(is_near(stove, unit, 0.01) for unit in named(scene, "kitchen_base")) >= 2
        assert not any(
            is_near(stove, other, 0.29) for other in named(scene, "curtain", "sink", "refrigerator")
        )
        assert named(scene, "ceiling_lamp", "pendant_lamp")


def test_each_seat_is_a_blob_of_its_own(kitchens):
    for scene in kitchens:
        labels = voxelise(scene, classes=CLASSES).labels
        for name in ("dining_chair", "stool"):
            assert ndimage.label(labels == CLASSES.index(name) + 1)[1] == len(named(scene, name))


def test_one_room_gets_many_arrangements_and_often_the_sink_at_its_window():
    scenes = furnished(4.0, 3.4, Opening("window", (2.6, 3.4), (1.4, 3.4), 1.0, 2.1))
    places = [[named(s, name)[0].position for name in ("sink", "stove", "refrigerator")] for s in scenes]
    alike = {b for a, b in combinations(range(10), 2) if np.allclose(places[a], places[b], atol=0.6)}
    assert len(alike) <= 3
    assert 3 <= sum(np.allclose(sink[:2], (2.0, 3.1), atol=0.46) for sink, *_ in places) < 10


def test_a_narrow_galley_is_furnished():
    assert len(furnished(1.55, 3.6)) >= 8
