from collections import Counter

import pytest

from engine.geometry.footprints import to_local
from engine.placement.furnish import furnish
from engine.retrieval.retrieve import retrieve
from engine.room import Room

ROOM = Room.rectangle("dining_room", 5.0, 4.0)
TABLE = ("dining_table", 7, 18, 8, 13, 0, 4)


def laid(catalogue, paint_kinds, along, heads=()):
    """Where the chairs come to stand, in the table's own frame, its length along X."""
    cells = [*((x, y) for x in along for y in (6, 13)), *((x, 9) for x in heads)]
    volume = paint_kinds(ROOM, TABLE, *(("dining_chair", x, x + 2, y, y + 2, 0, 4) for x, y in cells))
    table, *chairs = furnish(retrieve(volume, catalogue), ROOM, catalogue).pieces
    assert len(chairs) == len(cells)
    return [to_local(table, chair.position) for chair in chairs]


@pytest.mark.parametrize(
    ("along", "heads"), [((7, 10, 13, 16), ()), ((8, 11, 14), (5, 18)), ((7, 10, 13, 16), (5, 18))]
)
def test_a_long_table_is_laid_as_it_was_drawn_and_its_rows_are_straight(catalogue, paint_kinds, along, heads):
    rows = Counter(round(abs(y), 3) for _, y in laid(catalogue, paint_kinds, along, heads))
    assert rows.pop(0.0, 0) == len(heads)
    assert list(rows.values()) == [2 * len(along)]
