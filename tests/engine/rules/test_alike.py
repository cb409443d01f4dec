from dataclasses import replace

import pytest

from engine.room import Room
from engine.rules.alike import are_alike, count_different
from engine.scene import Piece, Scene

BED = Piece("bed", "bed", "", (2, 2, 0), (1.6, 2.1, 1), kind="double")
WARDROBE = Piece("wardrobe", "cabinet", "", (5, 1, 0), (1.2, 0.6, 2), kind="wardrobe")
TABLE = Piece("table", "table", "", (4, 4, 0), (1.6, 0.9, 0.75), kind="dining")


def scene(*pieces, room_type="bedroom"):
    return Scene(Room.rectangle(room_type, 6, 6), pieces)


def moved(piece, by):
    return replace(piece, position=(piece.position[0] + by, *piece.position[1:]))


@pytest.mark.parametrize(
    ("pieces", "alike"),
    [
        ((moved(BED, 0.69), replace(WARDROBE, yaw=316)), True),
        ((replace(BED, kind="single"), WARDROBE, TABLE), True),
        ((moved(BED, 0.71), WARDROBE), False),
        ((BED, replace(WARDROBE, yaw=46)), False),
        ((replace(BED, yaw=180), WARDROBE), False),
        ((BED, replace(WARDROBE, kind="chest"), moved(WARDROBE, -2)), False),
        ((BED,), True),
    ],
)
def test_main_pieces_decide(pieces, alike):
    one, other = scene(BED, WARDROBE), scene(*pieces)
    assert are_alike(one, other) == are_alike(other, one) == alike


@pytest.mark.parametrize(
    ("changes", "alike"),
    [
        ({"yaw": 180}, True),
        ({"yaw": 90}, False),
        ({"yaw": 270, "size": (0.9, 1.6, 0.75)}, True),
        ({"yaw": 90, "size": (1.1, 1.1, 0.75)}, True),
    ],
)
def test_a_table_has_no_front(changes, alike):
    assert are_alike(*(scene(t, room_type="kitchen") for t in (TABLE, replace(TABLE, **changes)))) == alike


def test_the_largest_pieces_are_main_in_a_type_that_names_none():
    first = scene(BED, TABLE, WARDROBE, room_type="cabin")
    assert are_alike(first, scene(BED, TABLE, moved(WARDROBE, -2), room_type="cabin"))
    assert not are_alike(first, scene(BED, moved(TABLE, -2), WARDROBE, room_type="cabin"))


def test_designs_are_counted_against_those_that_were_kept():
    assert count_different(scene(moved(BED, by)) for by in (0, 0.5, 1, 0.1, 3)) == 3
    assert count_different([]) == 0
