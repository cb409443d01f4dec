from dataclasses import replace
from math import dist, pi

import pytest
import shapely
from hypothesis import given

from engine.geometry.gaps import gap_of, leaves_of
from engine.room import Opening, Room
from engine.rules.room_check import check_room
from tests.uneven_rooms import uneven_rooms

SPLIT = Room("bedroom", ((2, 0), (4, 0), (4, 3), (0, 3), (0, 0)))


@given(uneven_rooms())
def test_an_opening_keeps_its_width_and_faces_the_room(room):
    check_room(room)
    gap = gap_of(room, room.openings[0])
    assert gap.sill.length == pytest.approx(room.openings[0].width, abs=1e-5)
    assert shapely.contains_xy(room.polygon, *gap.sill.point(gap.sill.length / 2, 0.3))
    crossed = sum(high - low for low, high in gap.spans.values())
    assert crossed == pytest.approx(shapely.LineString(gap.path).length)
    assert gap.sill.length - 1e-9 <= crossed < 1.05 * gap.sill.length


@given(uneven_rooms().filter(lambda room: room.doors))
def test_leaves_fill_the_door_and_swing_from_its_hinges(room):
    (door,) = room.doors
    leaves = leaves_of(room, door)
    jambs = {"start": [door.start], "end": [door.end], "both": [door.start, door.end]}[door.hinge]
    assert [leaf.width for leaf in leaves] == pytest.approx([door.width / len(jambs)] * len(jambs), abs=1e-5)
    for jamb in jambs:
        assert min(dist(jamb, leaf.sill.point(leaf.hinge)) for leaf in leaves) < 1e-5
    for leaf in leaves:
        assert leaf.sweep.area == pytest.approx((door.swing != "slide") * pi / 4 * leaf.width**2, rel=0.01)
        if door.swing != "slide":
            assert room.polygon.contains(leaf.sweep.centroid) == (door.swing == "in")


@pytest.mark.parametrize(
    ("start", "end", "spans"),
    [
        ((1.55, 0), (2.4, 0), {4: (1.55, 2), 0: (0, 0.4)}),  # past the outline's first corner
        ((2.03, 0.02), (1.2, 0.02), {4: (1.2, 2), 0: (0, 0.03)}),
        ((0, 0.03), (0.8, 0.03), {4: (0, 0.8)}),  # its end touches the wall beside it
        ((2, 0), (4, 0), {0: (0, 2)}),
    ],
)
def test_the_walls_that_an_opening_crosses(start, end, spans):
    door = Opening("door", start, end, 0, 2)
    check_room(replace(SPLIT, openings=(door,)))
    found = gap_of(SPLIT, door).spans
    assert list(found) == list(spans)
    assert list(found.values()) == [pytest.approx(span) for span in spans.values()]
