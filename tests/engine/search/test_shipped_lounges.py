"""What the shipped dining room, studio and living room models give for ordinary rooms."""

import pytest

from engine.designer import Designer, Request
from engine.geometry.footprints import covers
from engine.room import Opening, Room
from engine.rules.alike import count_different
from engine.rules.relations import is_at_table
from engine.rules.use import looks_at
from engine.scene import Piece


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


def scenes(designer, room_type, width, depth, seeds, keep=()):
    door = Opening("door", (0.2, 0), (1.1, 0), 0, 2.05)
    window = Opening("window", (width / 2 + 0.7, depth), (width / 2 - 0.7, depth), 0.9, 2.1)
    room = Room.rectangle(room_type, width, depth).with_opening(door).with_opening(window)
    return [designer.design(Request(room, seed, keep=keep)).scene for seed in range(seeds)]


def named(scene, name):
    return [piece for piece in scene.pieces if name in piece.names]


def test_dining_rooms_differ_and_have_a_laid_and_lit_table(designer):
    made = scenes(designer, "dining_room", 4.4, 3.6, 10)
    assert count_different(made) >= 5
    for scene in made:
        [table] = named(scene, "dining_table")
        assert sum(is_at_table(chair, table) for chair in named(scene, "dining_chair")) >= 2
        assert any(covers(table, lamp.position) for lamp in named(scene, "pendant_lamp"))
        assert named(scene, "cabinet")


def test_a_dining_room_may_be_two_metres_wide(designer):
    assert all(len(named(scene, "dining_chair")) >= 2 for scene in scenes(designer, "dining_room", 2, 4, 2))


def test_studios_differ_and_have_a_bed_a_sofa_and_a_wardrobe(designer):
    made = scenes(designer, "studio", 5.8, 4.2, 7)
    assert count_different(made) >= 5
    assert all(len(named(scene, name)) == 1 for scene in made for name in ("bed", "sofa", "wardrobe"))


def test_a_long_living_room_has_a_sitting_zone_and_a_dining_zone(designer):
    for scene in scenes(designer, "living_room", 12, 4, 3):
        assert all(named(scene, name) for name in ("sofa", "television", "dining_table", "dining_chair"))


def test_a_seat_turns_to_a_fireplace(designer):
    fireplace = Piece("fireplace_1", "fireplace", "", (5.8, 2.2, 0.0), (1.3, 0.4, 1.1), 270, fixed=True)
    for scene in scenes(designer, "living_room", 6, 4.5, 3, (fireplace,)):
        seats = *named(scene, "sofa"), *named(scene, "armchair")
        assert any(looks_at(seat, fireplace, scene.room) for seat in seats)
