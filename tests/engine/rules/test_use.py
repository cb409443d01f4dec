"""Rooms that are sound but do not work."""

from dataclasses import replace

import pytest

from engine.flaws import find_flaws
from engine.room import Opening, Room
from engine.rules.faults import find_faults
from engine.rules.use import use_flaws
from engine.scene import Piece, Scene


def piece(label, x, y, size, yaw=0, kind=None, bottom=0.0):
    return Piece(f"{label} at {x}, {y}", label, "builtin/any", (x, y, bottom), size, yaw, kind=kind)


def room(room_type, width, depth, *openings):
    return replace(Room.rectangle(room_type, width, depth), openings=openings)


def door(start, end, **more):
    return Opening("door", start, end, 0.0, 2.05, **more)


def blamed(shell, *pieces):
    return {(flaw.kind, flaw.pieces[0]) for flaw in use_flaws(Scene(shell, pieces))}


BEDROOM = room("bedroom", 4.4, 3.8, door((0.2, 0), (1.0, 0)))


@pytest.mark.parametrize(
    ("label", "kind"),
    [("cabinet", "wardrobe"), ("refrigerator", None), ("stove", None), ("dishwasher", None)],
)
def test_doors_need_the_floor_before_them(label, kind):
    opened = piece(label, 2, 3.5, (0.6, 0.6, 1.8), kind=kind)
    near, far = (piece("cabinet", 2.4, y, (0.6, 0.6, 0.9)) for y in (2.6, 2.2))
    assert blamed(BEDROOM, opened, near) == {("door cannot open", near)}
    assert blamed(BEDROOM, opened, far) == set()
    at_a_wall = replace(opened, position=(2, 0.7, 0))
    assert blamed(BEDROOM, at_a_wall) == {("door cannot open", at_a_wall)}


def test_a_double_bed_has_two_sides_where_the_room_allows():
    cornered, free = (piece("bed", x, 2.75, (1.6, 2.1, 1.0)) for x in (0.8, 2.2))
    assert blamed(BEDROOM, cornered) == {("one-sided bed", cornered)}
    assert blamed(BEDROOM, free) == blamed(room("bedroom", 2.5, 3.8), cornered) == set()
    assert blamed(BEDROOM, piece("bed", 0.5, 2.75, (1.0, 2.1, 1.0))) == set()


def test_a_bed_behind_another_is_wedged_in():
    behind, before = (piece("bed", x, 2.75, (1.0, 2.1, 1.0)) for x in (0.5, 1.7))
    assert blamed(BEDROOM, behind, before) == {("wedged in", behind)}
    assert blamed(BEDROOM, behind, replace(before, position=(2.2, 2.75, 0))) == set()


@pytest.mark.parametrize("yaw", [0, 180])
def test_nothing_tall_stands_before_a_radiator_whichever_way_the_plan_turned_it(yaw):
    radiator = piece("radiator", 2, 3.75, (1.0, 0.1, 0.6), yaw, bottom=0.1)
    tall, low = (piece("shelves", 2, 3.5, (0.8, 0.3, height)) for height in (1.9, 0.8))
    assert blamed(BEDROOM, radiator, tall) == {("covers a radiator", tall)}
    assert blamed(BEDROOM, radiator, low) == set()


def test_a_sofa_faces_something_and_a_fireplace_has_a_seat():
    lounge, sofa = room("living_room", 5, 4), piece("sofa", 2.5, 3.5, (2.0, 0.9, 0.8))
    screen = piece("television", 2.5, 0.05, (1.2, 0.1, 0.7), 180, bottom=1.0)
    ahead, aside = piece("fireplace", 2, 0.2, (1, 0.4, 1), 180), piece("fireplace", 0.2, 3.3, (1, 0.4, 1), 90)
    assert blamed(lounge, sofa) == {("faces nothing", sofa)}
    assert blamed(lounge, sofa, screen) == blamed(lounge, sofa, ahead) == set()
    assert blamed(lounge.with_opening(Opening("window", (2, 0), (3, 0), 0.9, 2.1)), sofa) == set()
    assert blamed(lounge, sofa, screen, aside) == {("turned away", sofa)}


def test_the_way_between_two_doors_keeps_its_width():
    through = room("living_room", 2, 5, door((0.6, 0), (1.4, 0)), door((0.6, 5), (1.4, 5)))
    wide, narrow = (piece("table", width / 2, 2.5, (width, 0.8, 0.75)) for width in (1.42, 1.2))
    assert not any(fault.kind == "unreachable" for fault in find_faults(Scene(through, (wide,))))
    assert blamed(through, wide) == {("in the way", wide)}
    assert blamed(through, narrow) == set()


def test_no_curtain_hangs_beside_a_hob():
    stove = piece("stove", 1, 2.7, (0.6, 0.6, 0.9))
    for x, is_flawed in ((1.95, True), (2.4, False)):
        curtain = piece("curtain", x, 2.94, (1.2, 0.1, 1.3), bottom=1.0)
        flaws = find_flaws(Scene(room("kitchen", 3.2, 3), (stove, curtain)))
        assert any(flaw.pieces == (curtain, stove) for flaw in flaws) == is_flawed


def test_a_toilet_needs_standing_room():
    toilet = piece("toilet", 0.5, 1.7, (0.4, 0.6, 0.8))

    def faults(depth, *others):
        shell = room("bathroom", 2, depth, door((2, 0.2), (2, 0.9)))
        moved = replace(toilet, position=(0.5, depth - 0.3, 0))
        return {fault.kind for fault in find_faults(Scene(shell, (moved, *others)))}

    assert faults(2.0) == set()
    assert faults(1.0) == faults(2.0, piece("table", 0.5, 0.9, (0.4, 0.4, 0.5))) == {"no room before it"}


def test_a_niche_is_used_from_beyond_its_passage_which_must_stay_open():
    niche = room("store", 2.4, 1.0, Opening("passage", (0, 0), (2.4, 0), 0.0, 2.7))
    at_the_back, across = (piece("cabinet", 1.2, y, (2.4, 0.6, 0.9)) for y in (0.7, 0.3))
    assert not find_faults(Scene(niche, (at_the_back,)))
    assert [fault.kind for fault in find_faults(Scene(niche, (across,)))] == ["unreachable"]


def test_a_small_bathroom_s_door_opens_out_unless_told_otherwise():
    way = door((0.1, 0), (0.8, 0))
    assert room("bathroom", 1.5, 2, way).doors[0].swing == "out"
    assert room("bathroom", 3, 3, way).doors[0].swing == room("bedroom", 1.5, 2, way).doors[0].swing == "in"
    assert room("bathroom", 1.5, 2, replace(way, swing="in")).doors[0].swing == "in"
