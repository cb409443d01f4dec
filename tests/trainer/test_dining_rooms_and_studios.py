"""The rule-made dining rooms and studios have their zones, in many arrangements."""

from random import Random

import numpy as np
import pytest

from engine.geometry.footprints import covers, wall_behind
from engine.room import Opening, Room
from engine.rules.alike import count_different
from engine.rules.relations import is_at_table
from trainer.synth.builder import RoomBuilder
from trainer.synth.rooms import sample_room, try_furnishing


def named(scene, name):
    return [piece for piece in scene.pieces if name in piece.names]


def gap_to_wall(piece, room):
    return room.polygon.exterior.distance(piece.polygon)


@pytest.fixture(scope="module")
def dining_rooms():
    rng = np.random.default_rng(0)
    return [sample_room("dining_room", rng) for _ in range(120)]


@pytest.fixture(scope="module")
def studios():
    rng = np.random.default_rng(0)
    return [sample_room("studio", rng) for _ in range(80)]


def test_a_dining_table_seats_two_to_ten_under_a_pendant(dining_rooms):
    seated = []
    for scene in dining_rooms:
        [table], [pendant] = named(scene, "dining_table"), named(scene, "pendant_lamp")
        assert covers(table, pendant.position)
        seated.append(sum(is_at_table(chair, table) for chair in named(scene, "dining_chair")))
    assert {2, 4, 6, 8, 10} <= set(seated) <= set(range(2, 11))


def test_a_dining_table_is_at_a_wall_or_leaves_a_way_round(dining_rooms):
    gaps = np.array([gap_to_wall(named(scene, "dining_table")[0], scene.room) for scene in dining_rooms])
    assert np.all((gaps < 0.01) | (gaps > 0.5))
    assert 0.3 < np.mean(gaps < 0.01) < 0.65


def test_a_studio_has_one_bed_and_most_have_a_sofa_and_a_wardrobe(studios):
    assert all(len(named(scene, "bed")) == 1 for scene in studios)
    roomy = [scene for scene in studios if scene.room.polygon.area > 18]
    assert all(named(scene, "sofa") for scene in roomy)
    assert np.mean([bool(named(scene, "wardrobe")) for scene in roomy]) > 0.9


def test_no_bed_stands_between_a_sofa_and_its_television(studios):
    watched = [scene for scene in studios if named(scene, "television")]
    assert len(watched) > len(studios) / 3
    for scene in watched:
        [sofa], [screen], [bed] = (named(scene, name) for name in ("sofa", "television", "bed"))
        line = np.linspace(sofa.position, screen.position, 30)
        assert not any(covers(bed, point) for point in line)


def test_some_studio_sofas_stand_free(studios):
    free = [not wall_behind(sofa, scene.room.walls) for scene in studios for sofa in named(scene, "sofa")]
    assert 0.05 < np.mean(free) < 0.5


@pytest.mark.parametrize(("room_type", "width", "depth"), [("dining_room", 4.4, 3.6), ("studio", 5.8, 4.2)])
def test_one_room_has_many_arrangements(room_type, width, depth):
    door, window = (
        Opening("door", (0.2, 0), (1.1, 0), 0, 2),
        Opening("window", (3, depth), (1, depth), 0.9, 2.1),
    )
    room, dice = Room.rectangle(room_type, width, depth).with_opening(door).with_opening(window), Random(0)
    scenes = [scene for _ in range(30) if (scene := try_furnishing(RoomBuilder(room, dice)))]
    assert count_different(scenes) >= 7
