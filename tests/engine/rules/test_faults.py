from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.room import Opening, Room
from engine.rules.faults import find_faults
from engine.rules.relations import check_relations
from engine.rules.supports import support_of
from engine.scene import Piece, Scene
from engine.scene_file import scene_to_dict

DOOR = Opening("door", (0.2, 4.0), (1.1, 4.0), 0.0, 2.05)
WINDOW = Opening("window", (5.0, 1.4), (5.0, 2.6), 0.9, 2.2)
ROOM = replace(Room.rectangle("bedroom", 5.0, 4.0), openings=(DOOR, WINDOW))


def piece(name, position, size, yaw=180.0):
    return Piece(name, name.rsplit("_", 1)[0], "test/model", position, size, yaw)


SOUND = (
    piece("bed_1", (2.5, 1.05, 0), (1.6, 2.1, 1.0)),
    piece("night_stand_1", (1.45, 0.2, 0), (0.45, 0.4, 0.5)),
    piece("lamp_1", (1.45, 0.2, 0.5), (0.25, 0.25, 0.4)),
    piece("desk_1", (4.2, 3.7, 0), (1.2, 0.6, 0.75), 0),
    piece("chair_1", (4.2, 3.3, 0), (0.5, 0.5, 0.9)),
    piece("television_1", (2.5, 3.97, 1.0), (1.0, 0.06, 0.6), 0),
    piece("curtain_1", (4.92, 2.0, 0.02), (1.6, 0.12, 2.3), 270),
    piece("cabinet_1", (0.3, 1.8, 0), (1.2, 0.6, 2.1), 90),
)


def changed(name, **changes):
    return Scene(ROOM, tuple(replace(p, **changes) if p.name == name else p for p in SOUND))


def without(name):
    return Scene(ROOM, tuple(p for p in SOUND if p.name != name))


def test_a_sound_room_has_no_faults_and_all_its_relations_hold():
    scene = Scene(ROOM, SOUND)
    assert find_faults(scene) == ()
    assert [r.holds for r in check_relations(scene)] == [True] * 5
    assert support_of(SOUND[2], SOUND) == SOUND[1]


@pytest.mark.parametrize(
    ("scene", "kind", "names"),
    [
        (without("bed_1"), "missing", ()),
        (Scene(replace(ROOM, openings=(WINDOW,)), SOUND), "no door", ()),
        (without("night_stand_1"), "floating", ("lamp_1",)),
        (changed("bed_1", position=(2.45, 1.05, 0)), "collision", ("bed_1", "night_stand_1")),
        (changed("bed_1", position=(2.5, 1.0, 0)), "outside", ("bed_1",)),
        (changed("cabinet_1", size=(1.2, 0.6, 2.8)), "outside", ("cabinet_1",)),
        (changed("cabinet_1", yaw=270), "faces a wall", ("cabinet_1",)),
        (changed("cabinet_1", position=(0.3, 2.7, 0)), "blocks a door", ("cabinet_1",)),
        (changed("cabinet_1", position=(4.5, 2.0, 0), yaw=270), "hides a window", ("cabinet_1",)),
        (
            changed("television_1", position=(4.995, 1.0, 1.0), size=(1, 0.01, 0.6), yaw=270),
            "hides a window",
            ("television_1",),
        ),
        (
            changed("curtain_1", position=(2.5, 3.9, 1.7), size=(1, 0.1, 0.8), yaw=0),
            "curtain without a window",
            ("curtain_1",),
        ),
        (changed("chair_1", size=(0.5, 0.5, 1.5)), "odd size", ("chair_1",)),
    ],
)
def test_each_fault_is_found_and_named(scene, kind, names):
    assert [(fault.kind, fault.pieces) for fault in find_faults(scene)] == [(kind, names)]


@pytest.mark.parametrize(("gap", "reached"), [(0.45, False), (0.6, True)])
def test_a_person_needs_half_a_metre(gap, reached):
    barrier = piece("table_1", ((3 - gap) / 2, 3.0, 0), (3 - gap, 0.3, 0.7))
    room = Room(
        "bedroom", ((0, 0), (3, 0), (3, 4.8), (0, 4.8)), 2.7, (Opening("door", (1, 4.8), (2, 4.8), 0, 2),)
    )
    faults = find_faults(Scene(room, (piece("bed_1", (1.5, 1.0, 0), (1.6, 2.0, 1.0)), barrier)))
    assert [fault.kind for fault in faults] == ([] if reached else ["unreachable"])


@pytest.mark.parametrize(
    ("scene", "name"),
    [
        (changed("bed_1", position=(2.5, 1.5, 0)), "bed_1"),
        (changed("night_stand_1", position=(0.8, 0.2, 0)), "night_stand_1"),
        (changed("television_1", position=(0.03, 3.0, 1.0), yaw=180), "television_1"),
        (without("chair_1"), "desk_1"),
        (changed("chair_1", yaw=0), "chair_1"),
    ],
)
def test_each_broken_relation_is_found(scene, name):
    assert [relation.piece for relation in check_relations(scene) if not relation.holds] == [name]


@pytest.mark.parametrize(("x", "holds"), [(1.0, True), (1.5, False)])
def test_a_hood_belongs_over_the_stove(x, holds):
    pieces = piece("stove_1", (1, 0.3, 0), (0.6, 0.6, 0.9)), piece("hood_1", (x, 0.25, 1.6), (0.6, 0.5, 0.6))
    assert [relation.holds for relation in check_relations(Scene(ROOM, pieces))] == [holds]


nudge = st.floats(-0.05, 0.05) | st.floats(-2.5, 2.5)


@settings(max_examples=300)
@given(st.sampled_from(SOUND), nudge, nudge, st.just(0.0) | nudge, st.sampled_from([0, 0, 3, 45, 90, 180]))
def test_whatever_the_outside_judge_finds_is_found(outside_faults, moved, x, y, z, turn):
    position = tuple(a + b for a, b in zip(moved.position, (x, y, z), strict=True))
    scene = changed(moved.name, position=position, yaw=moved.yaw + turn)
    assert {kind for kind, _ in outside_faults(scene_to_dict(scene))} <= {f.kind for f in find_faults(scene)}
