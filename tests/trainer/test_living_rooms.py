"""The rule-made living rooms are full and varied, and their pieces stay apart as voxels."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from engine.geometry.footprints import covers, wall_behind
from engine.room import Opening, Room
from engine.rules.faults import find_faults
from engine.tables.classes import kind_name
from engine.tables.room_types import room_types
from trainer.synth.builder import RoomBuilder
from trainer.synth.living_room import furnish
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

CLASSES = room_types()["living_room"].kinds


@pytest.fixture(scope="module")
def rooms():
    rng = np.random.default_rng(0)
    return [sample_room("living_room", rng) for _ in range(200)]


def name_of(piece):
    return "sofa" if piece.label == "sofa" else kind_name(piece.label, piece.kind)


def named(scene, name):
    return [piece for piece in scene.pieces if name_of(piece) == name]


def test_the_classes_are_what_occurs(rooms):
    rare = {"refrigerator"}  # in about one room of a hundred
    assert {name_of(piece) for scene in rooms for piece in scene.pieces} | rare == set(CLASSES)
    assert len(CLASSES) <= 24


def test_sofas_are_of_both_kinds_and_some_stand_free(rooms):
    sofas = [(named(scene, "sofa")[0], scene.room) for scene in rooms]
    assert {sofa.kind for sofa, _ in sofas} == {"straight", "corner"}
    assert 0.2 < np.mean([not wall_behind(sofa, room.walls) for sofa, room in sofas]) < 0.65


@pytest.mark.parametrize(("least", "most", "pieces"), [(24, 30, 14.3), (40, 100, 20)])
def test_rooms_are_as_full_as_they_are_large(rooms, least, most, pieces):
    chosen = [scene for scene in rooms if least < scene.room.polygon.area < most]
    assert np.mean([sum(not piece.fixed for piece in scene.pieces) for scene in chosen]) >= pieces


def test_every_room_is_lit_from_above_and_so_is_its_dining_table(rooms):
    for scene in rooms:
        pendants = named(scene, "pendant_lamp")
        assert pendants or named(scene, "ceiling_lamp")
        for table in named(scene, "dining_table"):
            assert any(covers(table, lamp.position) for lamp in pendants)


def test_each_seat_is_a_blob_of_its_own(rooms):
    for scene in rooms:
        labels = voxelise(scene, classes=CLASSES).labels
        counts = Counter(map(name_of, scene.pieces))
        for name in ("dining_chair", "armchair", "sofa"):
            assert ndimage.label(labels == CLASSES.index(name) + 1)[1] == counts[name]


def test_one_room_has_many_arrangements():
    openings = Opening("door", (0.3, 0), (1.2, 0), 0, 2.05), Opening("window", (4, 4.5), (2, 4.5), 0.9, 2.1)
    room = Room("living_room", ((0, 0), (6, 0), (6, 4.5), (0, 4.5)), 2.6, openings)
    arrangements = []
    for seed in range(40):
        builder = RoomBuilder(room, Random(seed))
        if furnish(builder) and not find_faults(scene := builder.scene()):
            main = named(scene, "sofa")[:1] + named(scene, "dining_table")
            arrangements.append(tuple((p.yaw, p.position[0] // 1.5, p.position[1] // 1.5) for p in main))
    assert np.mean([len(set(arrangements[first : first + 10])) for first in (0, 10, 20)]) >= 7
