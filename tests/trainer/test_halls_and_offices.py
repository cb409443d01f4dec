"""The rule-made halls keep their way free, and the offices have desks in every usual position."""

from collections import Counter
from random import Random

import numpy as np
import pytest
import shapely

from engine.geometry.footprints import aisle_of, covers, wall_behind, zone_of
from engine.room import Opening, Room
from engine.tables.classes import kind_name
from engine.tables.room_types import room_types
from trainer.synth.builder import RoomBuilder
from trainer.synth.hall_shells import special_shell
from trainer.synth.rooms import sample_room, try_furnishing


def sampled(room_type):
    rng = np.random.default_rng(0)
    return [sample_room(room_type, rng) for _ in range(120)]


@pytest.fixture(scope="module")
def halls():
    return sampled("hall")


@pytest.fixture(scope="module")
def offices():
    return sampled("office")


def named(scene, *names):
    return [piece for piece in scene.pieces if piece.names & {*names}]


def corridor(width, length):
    ends = (Opening("door", (0.05, y), (0.95, y), 0, 2.05) for y in (0, length))
    return Room("hall", ((0, 0), (width, 0), (width, length), (0, length)), 2.6, tuple(ends))


def test_the_kinds_are_what_occurs(halls, offices):
    for scenes in (halls, offices):
        names = {kind_name(piece.label, piece.kind) for scene in scenes for piece in scene.pieces}
        assert {name.removeprefix("straight_") for name in names} == {
            *room_types()[scenes[0].room.type].kinds
        }


def test_shells_are_narrow_bent_and_full_of_doors():
    rng = Random(0)
    shells = list(filter(None, (special_shell(corridor(2, 2), rng) for _ in range(300))))
    assert {len(room.entrances) for room in shells} >= {2, 3, 4, 5, 6, 7}
    assert np.mean([bool(room.windows) for room in shells]) < 0.1
    assert np.mean([room.polygon.buffer(-0.7).is_empty for room in shells]) > 0.1
    assert np.mean([room.polygon.area < 0.7 * room.polygon.envelope.area for room in shells]) > 0.1


def test_nearly_every_hall_has_places_for_coats_and_shoes(halls):
    assert np.mean([bool(named(scene, "coat_rack", "closet")) for scene in halls]) > 0.9
    assert np.mean([bool(named(scene, "shoe_rack", "shoe_cabinet", "closet")) for scene in halls]) > 0.85


def test_a_shoe_rack_stands_under_the_coats(halls):
    racks = [(rack, scene) for scene in halls for rack in named(scene, "shoe_rack")]
    assert len(racks) > 20
    assert all(covers(named(scene, "coat_rack")[0], rack.position) for rack, scene in racks)


@pytest.mark.parametrize(("width", "has_coats"), [(1.05, False), (1.15, True)])
def test_a_corridor_has_coats_only_if_they_leave_the_way_free(width, has_coats):
    tries = (try_furnishing(RoomBuilder(corridor(width, 4), Random(seed))) for seed in range(10))
    scenes = list(filter(None, tries))
    assert len(scenes) >= 5
    for scene in scenes:
        assert bool(named(scene, "coat_rack")) == has_coats
        assert all(width - piece.size[1] > 0.89 for piece in scene.pieces if piece.bottom < 1.2)


@pytest.mark.parametrize(("length", "rows"), [(3, [1.5]), (6, [1.5, 4.5]), (9, [1.5, 4.5, 7.5])])
def test_lamps_are_evenly_spaced_along_a_corridor(length, rows):
    scene = try_furnishing(RoomBuilder(corridor(1.2, length), Random(0)))
    spots = np.array([lamp.position[:2] for lamp in named(scene, "ceiling_lamp")])
    assert spots == pytest.approx(np.array([(0.6, y) for y in rows]))


def test_desks_stand_at_walls_under_windows_and_facing_the_room(offices):
    def position(desk, room):
        if not wall_behind(desk, room.walls):
            return "free"
        back = desk.to_room(0, desk.size[1] / 2)
        return "window" if any(covers(zone_of(window, 0.2), back) for window in room.windows) else "wall"

    found = Counter(position(desk, scene.room) for scene in offices for desk in named(scene, "desk"))
    assert min(found[name] for name in ("free", "window", "wall")) > found.total() / 15


def test_each_desk_has_a_chair_that_can_roll_back(offices):
    assert {len(named(scene, "desk")) for scene in offices} == {1, 2, 3}
    for scene in offices:
        assert len(named(scene, "desk")) == len(named(scene, "desk_chair"))
        others = shapely.union_all([p.polygon for p in scene.pieces if p.on_floor and p.kind != "desk"])
        for desk in named(scene, "desk"):
            assert (aisle_of(desk, 0.9).polygon & others).area < 0.02
