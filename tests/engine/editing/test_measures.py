"""Typed sizes, places, heights and names."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.editing import measures, pieces
from engine.errors import InputError
from engine.geometry.footprints import wall_behind, within_walls
from engine.room import Room
from engine.rules.supports import support_of
from engine.scene import Piece, Scene

CHEST = Piece("chest", "cabinet", "", (0.5, 3.75, 0), (1, 0.5, 0.8))
LAMP = Piece("lamp_1", "lamp", "", (0.85, 3.8, 0.8), (0.2, 0.2, 0.4))
PICTURE = Piece("picture", "picture", "", (3, 3.985, 1.2), (0.6, 0.03, 0.8))
SCENE = Scene(Room.rectangle("bedroom", 5, 4, 2.5), (CHEST, LAMP, PICTURE))


@given(st.tuples(st.floats(0.3, 3), st.floats(0.2, 2), st.floats(0.2, 2)))
def test_a_resized_piece_keeps_its_wall_and_what_it_carries(size):
    chest, lamp, picture = after = measures.resized(SCENE, CHEST, size, {}).pieces
    assert chest.size == size and picture == PICTURE
    assert within_walls(SCENE.room, chest) and wall_behind(chest, SCENE.room.walls, 1e-6)
    assert support_of(lamp, after) == chest


@pytest.mark.parametrize("size", [(0, 1, 1), (-1, 1, 1), (160, 2, 1), (1, 1, 2.6)])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(InputError):
        measures.resized(SCENE, CHEST, size, {})


def test_a_picture_goes_up_and_down_its_wall_and_stays_under_the_ceiling():
    assert measures.raised(SCENE, PICTURE, 1.5, {}).pieces[2].position == (3, 3.985, 1.5)
    assert measures.resized(SCENE, PICTURE, (1, 0.03, 2), {}).pieces[2].top == 2.5
    for piece, bottom in ((PICTURE, 1.8), (PICTURE, -0.1), (LAMP, 1.0)):
        with pytest.raises(InputError):
            measures.raised(SCENE, piece, bottom, {})
    chest, lamp, _ = measures.raised(SCENE, CHEST, 0.3, {}).pieces
    assert (chest.bottom, lamp.bottom) == pytest.approx((0.3, 1.1))


def test_a_typed_place_is_exact_or_refused():
    assert measures.positioned(SCENE, CHEST, (2.03, 3.7), {}).pieces[0].position == (2.03, 3.7, 0)
    with pytest.raises(InputError, match="outside"):
        measures.positioned(SCENE, CHEST, (160, 2), {})


def test_a_name_is_any_line_of_text_that_no_other_piece_has():
    name = "<b>Oma's</b> & 衣柜"
    assert pieces.renamed(SCENE, CHEST, f" {name}\n").pieces[0] == replace(CHEST, name=name)
    for bad in ("", "  ", "Lamp 1", "x" * 81, "a\0b"):
        with pytest.raises(InputError):
            pieces.renamed(SCENE, CHEST, bad)
