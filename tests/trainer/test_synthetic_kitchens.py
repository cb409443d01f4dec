from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from engine.geometry.footprints import covers, is_near
from engine.room import Opening, Room
from engine.rules.room_check import check_room
from engine.tables.classes import kind_name
from engine.tables.room_types import room_types
from trainer.synth.builder import RoomBuilder
from trainer.synth.kitchen_shells import open_kitchen
from trainer.synth.rooms import sample_room, try_furnishing
from trainer.synth.voxelise import voxelise

CLASSES = room_types()["kitchen"].kinds
APPLIANCES = ("sink", "stove", "refrigerator")
DOOR = Opening("door", (0.2, 0.0), (1.0, 0.0), 0.0, 2.05)


@pytest.fixture(scope="module")
def kitchens():
    rng = np.random.default_rng(0)
    return [sample_room("kitchen", rng) for _ in range(80)]


def named(scene, *names):
    return [
        piece for piece in scene.pieces if kind_name(piece.label, piece.kind) in names or piece.label in names
    ]


def furnished(width, depth, *openings, way_in=DOOR, seeds=10):
    room = Room.rectangle("kitchen", width, depth)
    for opening in (way_in, *openings):
        room = room.with_opening(opening)
    return [scene for seed in range(seeds) if (scene := try_furnishing(RoomBuilder(room, Random(seed))))]


def test_every_listed_kind_occurs(kitchens):
    assert {name for name in CLASSES if not any(named(scene, name) for scene in kitchens)} <= {"column"}


def test_runs_take_one_two_or_three_walls(kitchens):
    assert {len({unit.yaw for unit in named(scene, "kitchen_base")}) for scene in kitchens} == {1, 2, 3}


def test_every_kitchen_has_a_light_and_a_hob_that_is_safe_to_use(kitchens):
    for scene in kitchens:
        (stove,), (hood,) = named(scene, "stove"), named(scene, "hood")
        assert covers(stove, hood.position)
        assert any(is_near(stove, unit, 0.01) for unit in named(scene, "kitchen_base", "dishwasher"))
        assert not any(is_near(stove, other, 0.2) for other in named(scene, "curtain", "sink"))
        assert named(scene, "ceiling_lamp", "pendant_lamp")


def test_only_a_few_tight_kitchens_have_the_stove_at_the_refrigerator(kitchens):
    pairs = [named(scene, "stove", "refrigerator") for scene in kitchens]
    assert sum(is_near(*pair, 0.29) for pair in pairs) <= len(kitchens) / 8


def test_the_working_triangle_is_compact_in_a_large_room():
    scenes = furnished(6.4, 6.0)
    assert len(scenes) >= 8
    for scene in scenes:
        assert all(is_near(a, b, 3.1) for a, b in combinations(named(scene, *APPLIANCES), 2))


def test_about_half_have_a_dishwasher_and_it_is_next_to_the_sink(kitchens):
    pairs = [named(scene, "sink", "dishwasher") for scene in kitchens if named(scene, "dishwasher")]
    assert 0.3 < len(pairs) / len(kitchens) < 0.7
    assert all(is_near(*pair, 0.01) and pair[0].yaw == pair[1].yaw for pair in pairs)


@pytest.mark.parametrize(("length", "depth"), [(2.2, 1.0), (2.6, 1.1), (3.6, 1.3)])
def test_a_niche_has_one_run_that_faces_its_open_side(length, depth):
    scenes = furnished(length, depth, way_in=Opening("passage", (0, 0), (length, 0), 0, 2.7))
    assert len(scenes) >= 5
    assert {piece.yaw for scene in scenes for piece in named(scene, *APPLIANCES)} == {0}


def test_a_peninsula_leaves_a_way_in_and_has_nothing_over_it():
    scenes = furnished(4.0, 3.0, way_in=Opening("passage", (0, 0), (4.0, 0), 0, 2.7), seeds=20)
    along = [[p for p in scene.pieces if p.yaw == 180 and p.rule.in_run] for scene in scenes]
    assert any(along)
    for pieces in along:
        assert all(piece.on_floor and piece.top < 1 for piece in pieces)
        assert sum(piece.size[0] for piece in pieces) <= 3.01


def test_open_kitchens_are_valid_rooms_with_one_to_three_open_sides():
    rooms = [open_kitchen(Room.rectangle("kitchen", 4, 3), Random(seed)) for seed in range(200)]
    for room in rooms:
        check_room(room)
    assert {len(room.passages) for room in rooms} == {1, 2, 3}


def test_each_seat_is_a_blob_of_its_own(kitchens):
    for scene in kitchens:
        labels = voxelise(scene, classes=CLASSES).labels
        for name in ("dining_chair", "stool"):
            assert ndimage.label(labels == CLASSES.index(name) + 1)[1] == len(named(scene, name))


def test_one_room_gets_many_arrangements_and_often_the_sink_at_its_window():
    scenes = furnished(4.0, 3.4, Opening("window", (2.6, 3.4), (1.4, 3.4), 1.0, 2.1))
    places = [[named(s, name)[0].position for name in APPLIANCES] for s in scenes]
    alike = {b for a, b in combinations(range(10), 2) if np.allclose(places[a], places[b], atol=0.6)}
    assert len(alike) <= 4
    assert 3 <= sum(np.allclose(sink[:2], (2.0, 3.1), atol=0.46) for sink, *_ in places) < 10


def test_a_narrow_galley_is_furnished():
    assert len(furnished(1.55, 3.6)) >= 8
