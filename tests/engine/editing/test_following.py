"""Pieces follow their walls."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.editing import openings, outline
from engine.editing.following import followed
from engine.errors import InputError
from engine.geometry.footprints import AT_WALL, wall_behind
from engine.room import Opening, Room
from engine.rules.faults import find_faults
from engine.rules.room_check import check_room
from engine.rules.supports import support_of
from engine.scene import Piece, Scene
from engine.tables.reading import read_table

DOOR, WINDOW = Opening("door", (0.2, 0), (1, 0), 0, 2.05), Opening("window", (0, 3), (0, 1.8), 0.9, 2.1)
ROOM = replace(Room.rectangle("bedroom", 5, 4, 2.6), openings=(DOOR, WINDOW))
SOUTH, EAST, NORTH, WEST = range(4)
SCENE = Scene(
    ROOM,
    (
        Piece("bed", "bed", "", (3.7, 3, 0), (1.6, 2, 0.9)),
        Piece("stand", "night_stand", "", (4.75, 3.8, 0), (0.4, 0.4, 0.5)),
        Piece("lamp", "lamp", "", (4.75, 3.8, 0.5), (0.2, 0.2, 0.4), kind="table"),
        Piece("desk", "desk", "", (3, 0.3, 0), (1.2, 0.6, 0.75), 180),
        Piece("chair", "chair", "", (3, 0.9, 0), (0.5, 0.5, 0.9)),
        Piece("curtain", "curtain", "", (0.06, 2.4, 0.02), (1.6, 0.1, 2.5), 90),
        Piece("pendant", "lamp", "", (1.8, 2, 2.2), (0.4, 0.4, 0.4), kind="ceiling"),
        Piece("radiator", "radiator", "", (1.5, 3.95, 0), (0.8, 0.1, 0.6), fixed=True),
        Piece("column", "column", "", (1.7, 1.3, 0), (0.3, 0.3, 2.6), fixed=True),
    ),
)
BY_THE_BED = ("bed", "stand", "lamp")


def moves(room, scene=SCENE):
    after = followed(scene, room).pieces
    shifts = {a.name: np.subtract(b.position, a.position) for a, b in zip(scene.pieces, after, strict=True)}
    return {name: tuple(shift.round(4).tolist()) for name, shift in shifts.items() if shift.any()}


@pytest.mark.parametrize("inward", [-0.5, 0.2])
@pytest.mark.parametrize(
    ("wall", "names"),
    [
        (NORTH, (*BY_THE_BED, "radiator")),
        (EAST, BY_THE_BED),
        (SOUTH, ("desk", "chair")),
        (WEST, ("curtain",)),
    ],
)
def test_a_wall_takes_its_own_pieces_and_no_others(wall, names, inward):
    room = outline.wall_moved(ROOM, wall, inward)
    assert moves(room) == dict.fromkeys(names, (*np.multiply(ROOM.walls[wall].inward, inward), 0))
    assert find_faults(followed(SCENE, room)) == find_faults(SCENE) == ()


def test_a_wall_pushes_what_it_reaches_unless_that_is_fixed():
    assert moves(outline.wall_moved(ROOM, EAST, 1.6))["chair"] == (-0.2, 0, 0)
    assert not {"column", "radiator"} & moves(outline.wall_moved(ROOM, WEST, 1.7)).keys()


def test_a_wall_pushes_a_group_clear_of_itself():
    wide = replace(SCENE, room=outline.wall_moved(ROOM, EAST, -1))
    assert moves(outline.wall_moved(wide.room, EAST, 1.7), wide) == dict.fromkeys(BY_THE_BED, (-0.65, 0, 0))


def test_a_piece_turns_with_its_wall():
    room = outline.corner_moved(ROOM, 2, (5, 4.6), 0.05, 0.1, free=True)
    bed, stand, lamp, *_ = pieces = followed(SCENE, room).pieces
    assert wall_behind(bed, room.walls, 1e-4) == wall_behind(stand, room.walls, 1e-4) == room.walls[NORTH]
    assert support_of(lamp, pieces) == stand


def test_part_of_a_wall_takes_only_what_stands_at_it():
    split = outline.wall_split(ROOM, NORTH, (2.5, 4), 0.05)
    assert moves(split) == {}
    assert moves(outline.wall_moved(split, NORTH, -0.6)) == dict.fromkeys(BY_THE_BED, (0, 0.6, 0))


def test_a_run_between_two_walls_stays_whole():
    units = [Piece(f"unit_{i}", "cabinet", "", (i + 0.5, 3.7, 0), (1, 0.6, 0.9)) for i in range(5)]
    scene = Scene(ROOM, tuple(units))
    assert moves(outline.resized(ROOM, 5.5, 4), scene) == {}
    faults = find_faults(followed(scene, outline.resized(ROOM, 4.8, 4)))
    assert [(fault.kind, fault.pieces) for fault in faults if fault.pieces] == [("outside", ("unit_4",))]


@pytest.mark.parametrize("height", [2.45, 2.65])
def test_what_meets_the_ceiling_goes_with_it(height):
    room = outline.with_height(ROOM, height)
    scene = followed(SCENE, room)
    assert moves(room) == {"pendant": (0, 0, round(height - 2.6, 4))}
    assert scene.pieces[-1].top == pytest.approx(height)
    assert find_faults(scene) == ()


def test_a_curtain_goes_with_its_window():
    room = openings.opening_moved(ROOM, WINDOW, (5, 1), 0.05)
    assert moves(room).keys() == {"curtain"}
    assert find_faults(followed(SCENE, room)) == ()


def test_the_designers_openings_follow_beside_the_users():
    own = replace(ROOM, openings=(WINDOW,))
    for asked in (own, replace(ROOM, openings=None)):
        scene = followed(SCENE, outline.wall_moved(asked, SOUTH, -1), replaced=asked)
        assert set(scene.room.openings) == {WINDOW, replace(DOOR, start=(0.2, -1), end=(1, -1))}


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 20), st.floats(-1, 6), st.floats(-1, 5)), max_size=5)
)
def test_no_edit_loses_a_piece_or_takes_a_lamp_off_its_stand(edits):
    scene, shapes = SCENE, list(read_table("room_shapes"))
    for kind, number, *point in edits:
        room = scene.room
        index = number % len(room.walls)
        with suppress(InputError):
            match kind:
                case 0:
                    room = outline.corner_moved(room, index, point, 0.05, 0.1, free=True)
                case 1:
                    room = outline.wall_moved(room, index, point[0] / 4)
                case 2:
                    room = outline.wall_split(room, index, point, 0.05)
                case 3:
                    room = outline.corner_removed(room, index)
                case 4:
                    room = outline.shaped(room, shapes[number % len(shapes)])
                case 5:
                    room = outline.with_height(room, 2 + number / 10)
        column, free = (
            scene.pieces[-1],
            scene.room.polygon.exterior.distance(scene.pieces[-1].polygon) > AT_WALL,
        )
        inside = scene.room.polygon.contains(column.polygon)
        scene = followed(scene, room)
        check_room(scene.room)
        assert scene.room == room
        assert [(p.name, p.size[:2], p.fixed) for p in scene.pieces] == [
            (p.name, p.size[:2], p.fixed) for p in SCENE.pieces
        ]
        assert support_of(scene.pieces[2], scene.pieces[:2]).name == "stand"
        assert not (free and inside) or scene.pieces[-1].position == column.position
