from dataclasses import replace

import pytest

from engine.flaws import find_flaws
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.wishes import Wish


def piece(label, kind, x, y, size, yaw=0, bottom=0.0):
    return Piece(f"{kind} at {x}, {y}", label, "builtin/any", (x, y, bottom), size, yaw, kind=kind)


BEDROOM = Room.rectangle("bedroom", 4.4, 3.8)
WARDROBE = piece("cabinet", "wardrobe", 0.3, 1.0, (2.0, 0.6, 2.1), 90)
GOOD = (
    piece("bed", "double", 2.4, 2.75, (1.6, 2.1, 1.0)),
    piece("night_stand", "night_stand", 3.45, 3.6, (0.45, 0.4, 0.5)),
    piece("lamp", "table", 3.45, 3.6, (0.3, 0.3, 0.4), bottom=0.5),
    WARDROBE,
)
LOUNGE = Room.rectangle("living_room", 6, 5).with_opening(Opening("window", (1, 0), (3, 0), 0.9, 2.1))
SOFA = piece("sofa", "straight", 2, 3, (2.2, 0.9, 0.8))
TABLE = piece("table", "dining", 4.8, 2, (1.0, 1.0, 0.75))
CHAIRS = tuple(piece("chair", "dining", 4.8, y, (0.45, 0.45, 0.8), yaw) for y, yaw in ((2.6, 0), (1.4, 180)))


def blamed(room, *pieces, **options):
    return {(f.kind, f.pieces[0]) for f in find_flaws(Scene(room, pieces), **options) if f.pieces}


def test_a_good_bedroom_has_none():
    picture = piece("picture", "picture", 2.4, 3.78, (1.0, 0.04, 0.6), bottom=1.3)
    assert find_flaws(Scene(BEDROOM, (*GOOD, picture))) == []


@pytest.mark.parametrize(
    ("kind", "extra"),
    [
        ("crowded", piece("cabinet", "chest", 4.05, 3.58, (0.7, 0.44, 0.8))),
        ("stunted", piece("cabinet", "chest", 3.0, 0.22, (0.5, 0.44, 0.8), 180)),
        ("one too many", piece("cabinet", "wardrobe", 3.8, 0.3, (1.2, 0.6, 2.1), 180)),
        ("cramped", piece("chair", "armchair", 1.5, 0.45, (0.8, 0.8, 0.8), 180)),
        ("adrift", piece("lamp", "floor", 2.6, 0.9, (0.4, 0.4, 1.6))),
        ("stray seat", piece("chair", "desk", 4.0, 0.4, (0.5, 0.5, 0.9), 180)),
    ],
)
def test_the_odd_piece_is_blamed(kind, extra):
    assert blamed(BEDROOM, *GOOD, extra) == {(kind, extra)}
    assert blamed(BEDROOM, *GOOD, extra, kept=(*GOOD, extra)) == set()


def test_a_wardrobe_is_missed_unless_a_wish_or_the_rooms_size_excuses_it():
    def cost(room=BEDROOM, *wishes):
        return sum(f.cost for f in find_flaws(Scene(room, GOOD[:-1]), wishes) if f.kind == "no wardrobe")

    assert cost() > 1 > 2 * cost(Room.rectangle("bedroom", 2.4, 2.6)) > 0
    assert cost(BEDROOM, Wish.forbid("wardrobe")) == cost(BEDROOM, Wish.forbid("cabinet")) == 0


def test_what_was_wished_for_is_not_too_many():
    second = replace(WARDROBE, name="second", position=(3.4, 0.3, 0.0), yaw=180)
    assert blamed(BEDROOM, *GOOD, second, wishes=[Wish("wardrobe", 2)]) == set()


def test_a_dining_table_needs_two_chairs():
    assert blamed(LOUNGE, TABLE, *CHAIRS) == set()
    assert blamed(LOUNGE, TABLE, CHAIRS[0]) == {("short of chairs", TABLE)}
    assert blamed(LOUNGE, TABLE, wishes=[Wish.forbid("chair")]) == set()


def test_a_coffee_table_belongs_before_its_sofa():
    before, behind = (piece("table", "coffee", 2, y, (1.0, 0.6, 0.4)) for y in (1.9, 4.1))
    assert blamed(LOUNGE, SOFA, before) == set()
    assert blamed(LOUNGE, SOFA, behind) == {("adrift", behind)}
