"""Pieces glide between the steps of a blend."""

from dataclasses import replace
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.state.glide import SECONDS, Glide
from engine.editing.pieces import yaw_difference
from engine.room import Room
from engine.scene import Piece, Scene


def piece(name, x, yaw=0.0, z=0.0, kind=None):
    return Piece(name, name.split("_")[0], "", (x, 2.0, z), (0.5, 0.5, 0.5), yaw, kind=kind)


def scene(*pieces):
    return Scene(Room.rectangle("bedroom", 6, 4), pieces)


def starting_places(before, after):
    return {each.name: each.position[0] for each in Glide().towards(before, after).shown(after).pieces}


def test_each_piece_sets_out_from_the_nearest_of_its_class_whatever_its_name():
    before = scene(piece("chair_1", 1), piece("chair_2", 4), piece("desk_1", 4.3))
    after = scene(piece("chair_1", 4.3), piece("chair_2", 1.2), piece("chair_3", 2), piece("bed_1", 5))
    expected = {"chair_1": 4, "chair_2": 1, "chair_3": 2, "bed_1": 5}
    assert starting_places(before, after) == pytest.approx(expected)


def test_lamps_keep_to_their_kind_and_a_new_one_rides_on_its_table():
    before = scene(piece("lamp_1", 1, kind="floor"), piece("lamp_2", 2, kind="table"))
    assert starting_places(before, scene(piece("lamp_1", 1.2, kind="table"))) == pytest.approx({"lamp_1": 2})
    assert not Glide().towards(before, scene(piece("lamp_1", 3, z=2, kind="ceiling"))).starts
    after = scene(piece("lamp_1", 4.1, z=0.5, kind="table"), piece("desk_1", 4))
    assert starting_places(scene(piece("desk_1", 1)), after) == pytest.approx({"lamp_1": 1.1, "desk_1": 1})


@given(st.floats(0, 359), st.floats(0, 359), st.floats(0, 0.99))
def test_the_way_is_straight_and_the_turn_is_the_short_one(first, last, share):
    old, new = piece("bed_1", 1, first), piece("bed_1", 4, last)
    now = Glide().towards(scene(old), scene(new)).advanced(share * SECONDS).posed(new)
    assert dist(old.position, now.position) + dist(now.position, new.position) == pytest.approx(3)
    turned = yaw_difference(old, now) + yaw_difference(now, new)
    assert turned == pytest.approx(yaw_difference(old, new), abs=1e-6)


def test_a_step_in_mid_glide_carries_on_from_the_present_place_and_ends_exactly():
    a, b, c = (scene(piece("bed_1", x, yaw)) for x, yaw in ((1, 350), (5, 90), (2.1, 180)))
    first = Glide().towards(a, b).advanced(SECONDS / 2)
    second = first.towards(b, c)
    (was,), (now,) = first.shown(b).pieces, second.shown(c).pieces
    assert 1 < was.position[0] < 5
    assert (*now.position, now.yaw) == pytest.approx((*was.position, was.yaw))
    assert (second.far, second.advanced(0.9 * SECONDS).far) == ({"bed_1"}, set())
    assert second.advanced(SECONDS).shown(c) is c


def test_a_piece_that_is_edited_under_way_is_where_it_was_put():
    bed = piece("bed_1", 4)
    dragged = replace(bed, position=(3, 3, 0))
    assert Glide().towards(scene(piece("bed_1", 1)), scene(bed)).posed(dragged) is dragged
