from dataclasses import replace
from math import cos, radians, sin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import CannotFurnishError, InputError
from engine.room import Opening, Room
from engine.rules.room_check import check_room
from engine.tables.room_types import room_types

BEDROOM = room_types()["bedroom"]
ROOM = Room.rectangle("bedroom", 4.2, 3.6)


def with_opening(kind, start, end, **more):
    return replace(ROOM, openings=(Opening(kind, start, end, 0.0, 2.0, **more),))


def with_door(start, end, bottom=0.0, top=2.0):
    return replace(ROOM, openings=(Opening("door", start, end, bottom, top),))


@pytest.mark.parametrize(
    ("room", "words"),
    [
        (Room("bedroom", ((0, 0), (4, 3), (4, 0), (0, 3))), r"crosses itself at \(2, 1.5\)"),
        (Room("bedroom", ((0, 0), (4, 0))), "three different corners"),
        (Room("bedroom", ((0, 0), (2, 0), (4, 0))), "no floor"),
        (Room("bedroom", ((0, 0), (4, 0), (float("nan"), 3))), "must be numbers"),
        (Room("bedroom", tuple((cos(i / 50), sin(i / 50)) for i in range(300))), "the most is 200"),
        (Room.rectangle("bedroom", 4200, 3600, 2700), "millimetres"),
        (Room.rectangle("bedroom", 420, 360), "centimetres"),
        (replace(ROOM, height=2700), "give it in metres"),
        (replace(ROOM, height=1.5), "ceilings of 2 m or more"),
        (Room.rectangle("bedroom", 13, 4), r"13 x 4 m.*sides of up to 12.8 m and floors of up to 61 m²\.$"),
        (Room.rectangle("bedroom", 12, 10), "If those are feet"),
        (with_door((1, 1), (1.9, 1)), "door .* is on no wall"),
        (with_door((3.6, 0), (4.2, 0.6)), "on no wall"),
        (with_door((3.8, 0), (4.7, 0)), "on no wall"),
        (with_door((2, 0), (2, 3.6)), "on no wall: the outline turns a sharp corner"),
        (with_door((2, 0), (4.2, 0.2)), "on no wall: the outline turns a sharp corner"),
        (with_opening("window", (3.6, 0), (4.2, 0.6)), "window .* strays 0.42 m .* the most is 0.21 m"),
        (with_opening("window", (1, 0), (2, 0), swing="in"), "window .* has a swing, which only a door"),
        (with_opening("passage", (1, 0), (2, 0), hinge="end"), "passage .* has a hinge, which only a door"),
        (with_opening("door", (1, 0), (2, 0), swing="up"), "unknown swing 'up': use in, out, slide"),
        (with_opening("door", (1, 0), (2, 0), hinge="left"), "unknown hinge 'left': use start, end, both"),
        (with_opening("hatch", (1, 0), (2, 0)), "hatch .* no known kind: use door, window, passage"),
        (with_door((1, 0), (1, 0)), "narrower"),
        (with_door((1, 0), (2, 0), top=2050), "above the ceiling"),
        (with_door((1, 0), (2, 0), bottom=2.1), "a top above"),
    ],
)
def test_each_slip_has_its_own_message(room, words):
    with pytest.raises(InputError, match=words):
        check_room(room, BEDROOM)


@pytest.mark.parametrize(
    "outline", [((0, 0), (1.6, 0), (1.6, 1.8), (0, 1.8)), ((0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4))]
)
def test_a_room_too_small_for_a_bed(outline):
    with pytest.raises(CannotFurnishError, match="too small for a bed"):
        check_room(Room("bedroom", outline), BEDROOM)


@given(
    st.floats(-180, 180),
    st.floats(-1000, 1000),
    st.booleans(),
    st.sampled_from([(1.8, 2.4), (7.5, 7.5), (2.4, 12.8)]),
)
def test_the_range_holds_at_any_angle_origin_and_winding(angle, shift, clockwise, size):
    c, s = cos(radians(angle)), sin(radians(angle))
    corners = [(shift + x * c - y * s, x * s + y * c) for x, y in Room.rectangle("bedroom", *size).outline]
    rounded = tuple((round(x, 3), round(y, 3)) for x, y in corners)
    assert check_room(Room("bedroom", rounded[::-1] if clockwise else rounded, height=6.2), BEDROOM) is None


def test_a_model_with_no_planner_keeps_to_the_sides_that_it_learned():
    with pytest.raises(InputError, match=r"7.3 x 4 m.*range is sides of 2.4 to 6.4 m"):
        check_room(Room.rectangle("bedroom", 7.3, 4), replace(BEDROOM, any_shape=False))


def test_a_window_may_go_round_a_bay_and_a_flat_door_may_not():
    outline = ((0, 0), (1, 0), (1.5, -0.5), (2.7, -0.5), (3.2, 0), (4, 0), (4, 3), (0, 3))
    window = Opening("window", (1, 0), (3.2, 0), 0, 2.0)
    assert check_room(Room("bedroom", outline, openings=(window,))) is None
    with pytest.raises(InputError, match=r"door .* strays 0\.50 m"):
        check_room(Room("bedroom", outline, openings=(replace(window, kind="door"),)))
