"""Edits of pieces."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.catalogue import Catalogue
from engine.editing import groups, openings, outline, pieces, wall_matching
from engine.errors import InputError
from engine.geometry.footprints import within_walls
from engine.room import Room
from engine.rules.faults import find_faults
from engine.scene import Piece, Scene
from engine.tables.reading import read_table

CATALOGUE = Catalogue()
ENTRIES = {entry.id: entry for label in CATALOGUE.labels for entry in CATALOGUE.entries(label)}
ROOM = openings.opening_added(Room.rectangle("bedroom", 5, 4), "door", (4.3, 0), wall_matching.GRID)
shapes = st.sampled_from(list(read_table("room_shapes")))
points = st.tuples(st.floats(-2, 7), st.floats(-2, 6))


@given(shapes, st.sampled_from(list(ENTRIES.values())), points)
def test_pieces_are_added_soundly_and_dragged_within_the_walls(shape, entry, point):
    room = outline.shaped(ROOM, shape)
    scene = pieces.added(Scene(room, ()), entry, ENTRIES)
    # An empty room has no window for a curtain, and nothing for a lamp to stand on.
    assert entry.label == "curtain" or {fault.kind for fault in find_faults(scene) if fault.pieces} <= {
        "floating"
    }
    scene = pieces.added(Scene(ROOM, ()), entry, ENTRIES)
    moved = pieces.dragged(scene, scene.pieces[0], point, ENTRIES)
    assert within_walls(ROOM, moved)


def test_a_lamp_lands_on_what_it_is_dragged_over_and_locks_it():
    scene = Scene(ROOM, ())
    for label, kind in (("night_stand", "night_stand"), ("lamp", "table")):
        scene = pieces.added(scene, next(e for e in CATALOGUE.entries(label) if e.kind == kind), ENTRIES)
    stand, lamp = scene.pieces
    assert lamp.bottom == pytest.approx(stand.top)
    assert [piece.locked for piece in pieces.locked(scene, lamp, True).pieces] == [True, True]
    assert pieces.dragged(scene, lamp, (2.5, 2), ENTRIES).position == (2.5, 2, 0)


def test_furniture_does_not_carry_a_fixed_piece_away():
    unit = Piece("unit", "cabinet", "", (1, 3.7, 0), (1, 0.6, 0.9))
    sink = Piece("sink", "sink", "", (1, 3.7, 0.9), (0.5, 0.4, 0.2), fixed=True)
    scene = Scene(ROOM, (unit, sink))
    with pytest.raises(InputError, match="fixed"):
        groups.moved_by(scene, [unit], (1, -1), ENTRIES, snap=True)
    with pytest.raises(InputError, match="fixed"):
        groups.turned_by(scene, [unit], 90, ENTRIES)
    assert pieces.locked(scene, unit, False) == scene
    moved = groups.moved_by(pieces.locked(scene, sink, False), [unit], (1, -1), ENTRIES, snap=True)
    assert moved.pieces[1].position[:2] == pytest.approx((2, 2.7))
