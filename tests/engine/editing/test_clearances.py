"""Gaps, drags to walls, groups and fixed things."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.builtin import builtin_library
from engine.editing import fixtures, groups, measures, outline, pieces
from engine.editing.clearances import clearances
from engine.errors import InputError
from engine.geometry.footprints import is_inside, wall_behind
from engine.room import Room
from engine.scene import Piece, Scene
from engine.tables.reading import read_table
from engine.tables.room_types import room_types

ENTRIES = {entry.id: entry for entry in builtin_library().entries}
ROOM = Room.rectangle("bedroom", 5, 4, 2.5)
BED = Piece("bed", "bed", "", (2, 3, 0), (1.6, 2, 0.9))
STAND = Piece("stand", "night_stand", "", (3.3, 3.8, 0), (0.4, 0.4, 0.5))
PICTURE = Piece("picture", "picture", "", (2, 3.985, 1.4), (0.6, 0.03, 0.5))
SCENE = Scene(ROOM, (BED, STAND, PICTURE))
points = st.tuples(st.floats(-1, 6), st.floats(-1, 5))


def test_gaps_run_to_neighbours_and_past_them_to_walls():
    found = [(gap.neighbour, round(gap.line.length, 6)) for gap in clearances(SCENE, BED)]
    assert found == [(None, 1.2), (STAND, 0.3), (None, 2.2), (None, 2.0)]
    breast = Scene(outline.shaped(ROOM, "chimney"), ())
    assert min(
        gap.line.length for gap in clearances(breast, replace(STAND, position=(3.8, 3.8, 0)))
    ) == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("point", "yaw"), [((-1, 3), 0), ((0.85, 2), 0), ((0.4, 2), 90), ((2, 1.1), 180), ((4.9, 2), 270)]
)
def test_a_bed_turns_to_a_wall_that_it_faces_or_is_pushed_into_but_not_in_a_corner(point, yaw):
    assert pieces.dragged(SCENE, BED, point, {}).yaw == yaw


@given(points, st.sampled_from([0, 90, 15]))
def test_a_group_stays_in_the_room_and_its_picture_on_a_wall(point, degrees):
    scene = groups.moved_by(SCENE, SCENE.pieces, (point[0] - 2, point[1] - 3), {}, snap=True)
    bed, stand, picture = groups.turned_by(scene, scene.pieces, degrees, {}).pieces
    assert all(is_inside(ROOM, piece) for piece in (bed, stand, picture))
    assert bed.polygon.distance(stand.polygon) == pytest.approx(0.3) and wall_behind(
        picture, ROOM.walls, 1e-6
    )


@pytest.mark.parametrize("name", read_table("fixtures"))
def test_a_click_gives_a_fixed_thing_of_its_usual_size(name):
    assert set(read_table("fixtures")[name].get("rooms", ())) <= set(room_types())
    (piece,) = fixtures.fixture_added(Scene(ROOM, ()), name, (2, 0.1), (2, 0.1), 0.05, ENTRIES).pieces
    assert piece.fixed and wall_behind(piece, ROOM.walls, 1e-6)
    assert piece.size == (ENTRIES[piece.model].size if piece.model else (0.3, 0.3, 2.5))


@given(st.sampled_from(list(read_table("fixtures"))), points, points, points)
def test_a_fixed_thing_is_drawn_and_stretched_within_the_room(name, start, end, pull):
    with suppress(InputError):
        scene = fixtures.fixture_added(Scene(ROOM, ()), name, start, end, 0.05, ENTRIES)
        assert is_inside(ROOM, scene.pieces[0])
        (piece,) = measures.stretched(scene, scene.pieces[0], measures.LEFT, pull, 0.05, ENTRIES).pieces
        assert is_inside(ROOM, piece)
        still = measures.middle_of(scene.pieces[0], measures.RIGHT)
        assert measures.middle_of(piece, measures.RIGHT) == pytest.approx(still, abs=1e-5)


@pytest.mark.parametrize("locked", [False, True])
def test_a_curtain_ends_above_a_new_radiator_unless_it_is_locked(locked):
    curtain = Piece("curtain_1", "curtain", "", (2, 0.09, 0.02), (2, 0.12, 2.3), 180, locked=locked)
    scene = fixtures.fixture_added(Scene(ROOM, (curtain,)), "radiator", (2, 0.1), (2, 0.1), 0.05, ENTRIES)
    hung, radiator = scene.pieces
    assert hung.top == pytest.approx(curtain.top)
    assert hung.bottom == pytest.approx(0.02 if locked else radiator.top + 0.02)
