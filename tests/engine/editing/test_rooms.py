"""Edits of walls, ceilings and openings."""

from contextlib import suppress
from dataclasses import replace
from math import dist
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.editing import openings, outline, wall_matching
from engine.errors import InputError
from engine.geometry.gaps import gap_of, leaves_of
from engine.room import Opening, Room
from engine.rules.room_check import MAX_CORNERS, check_room
from engine.scene_file import read_room
from engine.tables.reading import read_table

CASES = Path(__file__).parents[2] / "cases" / "rooms"
ROOM = openings.opening_added(Room.rectangle("bedroom", 5, 4), "door", (4.3, 0), wall_matching.GRID)
shapes = st.sampled_from(list(read_table("room_shapes")))
points = st.tuples(st.floats(-2, 7), st.floats(-2, 6))


@given(shapes, st.lists(st.tuples(st.integers(0, 6), st.integers(0, 20), points), max_size=10))
def test_no_edit_makes_an_invalid_room_or_loses_the_door(shape, moves):
    room = outline.shaped(ROOM, shape)
    for kind, number, point in moves:
        index = number % len(room.walls)
        with suppress(InputError):
            match kind:
                case 0 | 1:
                    room = outline.corner_moved(room, index, point, 0.05, 0.1, free=bool(kind))
                case 2:
                    room = outline.wall_moved(room, index, point[0] / 4)
                case 3:
                    room = outline.wall_split(room, index, point, 0.05)
                case 4:
                    room = outline.corner_removed(room, index)
                case 5:
                    room = openings.opening_added(room, "window", point, 0.05)
                case 6:
                    room = outline.with_height(room, number * 1.5)
        check_room(room)
        assert dist(room.doors[0].start, room.doors[0].end) == pytest.approx(0.8, abs=1e-5)


def test_no_edit_makes_a_room_that_could_be_saved_but_not_opened():
    (door,) = ROOM.doors
    check_room(openings.opening_stretched(ROOM, door, door.start, door.start, 0.05))
    circle = [
        (5 * np.cos(a), 5 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, MAX_CORNERS + 1, endpoint=False)
    ]
    for edit in (
        lambda: openings.opening_measured(ROOM, door, 1, 0.35, 0, 2),
        lambda: outline.with_height(ROOM, 25),
        lambda: outline.with_outline(replace(ROOM, openings=None), circle),
    ):
        with pytest.raises(InputError):
            edit()


@given(shapes, st.integers(0, 7), st.floats(-0.2, 0.3))
def test_a_typed_length_is_exact(shape, number, change):
    room = outline.shaped(ROOM, shape)
    index = number % len(room.walls)
    length = room.walls[index].length + change
    assert outline.with_wall_length(room, index, length).walls[index].length == pytest.approx(
        length, abs=1e-5
    )


@pytest.mark.parametrize("shape", ["chimney", "alcove"])
@pytest.mark.parametrize("side", [3, 5])
def test_a_features_depth_moves_its_face_from_either_side(shape, side):
    room = outline.shaped(ROOM, shape)
    typed = outline.with_wall_length(room, side, 0.55)
    assert [typed.walls[index].length for index in (3, 5)] == pytest.approx([0.55, 0.55])
    assert [typed.walls[index] for index in (0, 1, 2, 6, 7)] == [
        room.walls[index] for index in (0, 1, 2, 6, 7)
    ]


def test_a_presets_feature_has_a_likely_size_in_any_room():
    hall = outline.shaped(Room.rectangle("bedroom", 16, 9), "chimney")
    grown = outline.with_side(outline.with_side(outline.shaped(ROOM, "chimney"), 0, 16), 1, 9)
    assert grown.outline == hall.outline
    assert [wall.length for wall in hall.walls[3:6]] == pytest.approx([0.4, 1.6, 0.4])
    assert outline.shaped(Room.rectangle("bathroom", 1.4, 2), "alcove").walls[4].length == pytest.approx(0.9)
    with pytest.raises(InputError, match="at least"):
        outline.shaped(Room.rectangle("bathroom", 0.9, 1.5), "alcove")


def test_half_of_a_split_wall_makes_a_step_and_goes_back():
    split = outline.wall_split(ROOM, 2, (3, 4), 0.05)
    stepped = outline.wall_moved(split, 2, 1.0)
    assert stepped.outline == ((0, 0), (5, 0), (5, 3), (3, 3), (3, 4), (0, 4))
    assert outline.wall_moved(stepped, 2, -1.0).polygon.equals(ROOM.polygon)


@pytest.mark.parametrize("ends", [((1, 0), (1.9, 0)), ((1.9, 0), (1, 0))])
@pytest.mark.parametrize("hinge", ["start", "end"])
def test_a_door_keeps_its_swing_and_its_hand_through_every_edit(ends, hinge):
    door = Opening("door", *ends, 0, 2.05, "out", hinge)
    room = replace(ROOM, openings=(door,))

    def hanging(room):
        (leaf,) = leaves_of(room, room.doors[0])
        return leaf.side, leaf.hinge < leaf.latch

    for edited in (
        outline.wall_moved(room, 0, 0.3),
        outline.resized(room, 1.5, 4),
        outline.shaped(room, "alcove"),
        outline.with_height(room, 2),
        openings.opening_moved(room, door, (5, 2), 0.05),
        openings.opening_stretched(room, door, (1, 0), (2.2, 0), 0.05),
        openings.opening_measured(room, door, 2, 0.8, 0, 2),
    ):
        assert hanging(edited) == hanging(room)


@pytest.mark.parametrize("case", ["split-wall", "curve-door", "bed_curvewin", "liv_wobble", "round40"])
def test_openings_across_corners_keep_their_widths(case):
    room = read_room(CASES / f"{case}.json")
    width, depth = outline.extent(room)
    assert outline.with_height(room, room.height + 0.05).openings == room.openings
    for edited in (outline.resized(room, width + 0.3, depth), outline.resized(room, width, depth - 0.2)):
        for old, new in zip(room.openings or (), edited.openings or (), strict=True):
            assert new.width == pytest.approx(old.width, abs=0.002)
            assert dist(openings.middle(old), openings.middle(new)) < 0.45
    for opening in room.openings or ():
        offset, width, bottom, _ = openings.opening_measures(room, opening)
        lowered = openings.opening_measured(room, opening, offset, width, bottom, 1.95)
        assert lowered.openings[-1] == replace(opening, top=1.95)


def test_a_corner_may_be_added_in_a_door_and_a_door_moved_across_one():
    split = outline.wall_split(outline.wall_split(ROOM, 0, (4.3, 0), 0.05), 0, (2, 0), 0.05)
    assert split.doors == ROOM.doors
    (door,) = openings.opening_moved(split, split.doors[0], (2.1, 0), 0.05).doors
    assert (door.start, door.end) == ((1.7, 0), (2.5, 0))
    with pytest.raises(InputError, match="past the end"):
        openings.opening_measured(ROOM, ROOM.doors[0], 4.25, 0.8, 0, 2)


def test_a_bay_window_stays_in_its_bay():
    bay = ((0, 0), (5, 0), (5, 4), (3.5, 4), (3.1, 4.4), (1.9, 4.4), (1.5, 4), (0, 4))
    room = Room("bedroom", bay, 2.7, (Opening("window", (3.4, 4.1), (1.6, 4.1), 0.9, 2.1),))
    check_room(room)
    for edited in (
        outline.resized(room, 5.5, 4.4),
        outline.resized(room, 5, 5),
        outline.wall_moved(room, 0, 1),
    ):
        assert list(gap_of(edited, edited.windows[0]).spans) == [3, 4, 5]


def test_an_open_side_stays_open():
    room = replace(ROOM, openings=(Opening("passage", (5, 0), (5, 4), 0, ROOM.height),))
    for width, depth in ((6, 4.5), (5, 4.5), (5, 3)):
        edited = outline.with_height(outline.resized(room, width, depth), 3)
        assert edited.openings == (Opening("passage", (width, 0), (width, depth), 0, 3),)


def test_a_plan_and_an_edit_agree_on_openings_that_reached_the_ceiling():
    tall = Opening("passage", (1, 0), (2, 0), 0, 2.7), Opening("window", (1, 3), (2, 3), 0, 2.7)
    room = replace(Room.rectangle("bedroom", 4, 3), openings=tall)
    for height, tops in ((3.0, [3.0, 2.7]), (2.4, [2.4, 2.4])):
        assert room.with_height(height) == outline.with_height(room, height)
        assert [opening.top for opening in room.with_height(height).openings] == tops


@pytest.mark.parametrize("axis", range(3))
def test_a_typed_side_changes_alone_and_one_in_the_wrong_unit_is_refused(axis):
    room, expected = outline.with_side(ROOM, axis, 3.1), [5, 4, ROOM.height]
    expected[axis] = 3.1
    assert [*outline.extent(room), room.height] == pytest.approx(expected)
    for length in (0.4, 420):
        with pytest.raises(InputError, match="For another unit"):
            outline.with_side(ROOM, axis, length)
