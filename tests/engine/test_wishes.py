import pytest

from engine.errors import InputError
from engine.scene import Piece
from engine.wishes import Wish, parse_wishes


def test_lists_as_people_type_them():
    assert parse_wishes(" Desk, chair : 4;Night stand,", "television,lamp:3") == (
        Wish("desk"),
        Wish("chair", 4),
        Wish("night_stand"),
        Wish.forbid("television"),
        Wish("lamp", 0, 2),
    )
    assert parse_wishes("chair:2", "chair:3") == (Wish("chair", 2, 2),)
    assert parse_wishes("chair:0") == (Wish.forbid("chair"),)


@pytest.mark.parametrize(
    ("require", "forbid"), [("desk", "desk"), ("chair:x", ""), ("chair:-1", ""), ("chair:999", "")]
)
def test_impossible_lists_are_refused(require, forbid):
    with pytest.raises(InputError):
        parse_wishes(require, forbid)


def test_kinds_are_counted_by_their_full_name():
    kinds = [("chair", "desk"), ("lamp", "table"), ("cabinet", "wardrobe"), ("cabinet", "chest")]
    pieces = [Piece(kind, label, "", (0, 0, 0), (1, 1, 1), kind=kind) for label, kind in kinds]
    counts = {
        name: Wish(name).count(pieces) for name in ("desk", "desk_chair", "table", "wardrobe", "cabinet")
    }
    assert counts == {"desk": 0, "desk_chair": 1, "table": 0, "wardrobe": 1, "cabinet": 2}
