"""What the shipped hall and office models make of rooms that people have."""

import pytest

from benchmarks.flats import lacks
from benchmarks.hall_space import has_space
from engine.designer import Designer, Request
from engine.geometry.footprints import wall_behind
from engine.room import Opening, Room
from engine.rules.alike import count_different
from engine.rules.relations import check_relations
from engine.wishes import Wish


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


def door(start, end):
    return Opening("door", start, end, 0, 2.05)


def room(room_type, width, length, *openings):
    return Room(room_type, Room.rectangle(room_type, width, length).outline, 2.6, openings)


def corridor(width, length):
    return room("hall", width, length, *(door((0.05, y), (0.95, y)) for y in (0, length)))


@pytest.mark.parametrize(
    ("hall", "coats", "shoes"),
    [
        (corridor(1.05, 4), False, False),
        (corridor(1.1, 4), True, False),
        (corridor(1.15, 4), True, True),
        (room("hall", 1.2, 1.2, door((0.1, 0), (1.1, 0)), door((0.1, 1.2), (1.1, 1.2))), False, False),
    ],
)
def test_space_is_wall_that_leaves_the_way_and_the_doors_free(hall, coats, shoes):
    assert (has_space(hall, "coats"), has_space(hall, "shoes")) == (coats, shoes)


@pytest.mark.parametrize(("width", "lacking"), [(1.0, 2), (1.25, 0), (1.6, 0)])
def test_a_corridor_has_coats_and_shoes_where_they_leave_the_way_free(designer, width, lacking):
    scene = designer.design(Request(corridor(width, 4.5), 0)).scene
    assert len(lacks(scene)) == lacking
    assert all(width - piece.size[1] > 0.87 for piece in scene.pieces if piece.bottom < 1.2)


def test_a_long_corridor_has_several_lamps(designer):
    scene = designer.design(Request(corridor(1.3, 10), 0)).scene
    rows = [piece.position[1] for piece in scene.pieces if piece.kind == "ceiling"]
    assert min(rows) < 2.5 and max(rows) > 7.5


def test_a_box_room_holds_a_desk_and_its_chair(designer):
    scene = designer.design(Request(room("office", 1.6, 2.4, door((0.1, 0), (0.9, 0))), 0)).scene
    assert {"desk", "desk_chair"} <= {name for piece in scene.pieces for name in piece.names}


def test_seeds_put_the_desk_at_walls_and_facing_the_room(designer):
    study = room(
        "office", 4.2, 3.8, door((0.2, 0), (1.1, 0)), Opening("window", (1.3, 3.8), (2.9, 3.8), 0.9, 2.1)
    )
    scenes = [designer.design(Request(study, seed)).scene for seed in range(10)]
    desks = [piece for scene in scenes for piece in scene.pieces if piece.label == "desk"]
    assert {wall_behind(desk, study.walls) is None for desk in desks} == {True, False}
    assert all(relation.holds for scene in scenes for relation in check_relations(scene))
    assert count_different(scenes) >= 5


def test_an_office_with_no_armchair_keeps_its_desk(designer):
    pieces = designer.design(
        Request(Room.rectangle("office", 4.5, 4), 0, (Wish.forbid("armchair"),))
    ).scene.pieces
    assert Wish("desk").count(pieces) and not Wish("armchair").count(pieces)
