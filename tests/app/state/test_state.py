"""The Qt-free half: outlines, edits, cameras, thumbnails and settings."""

from contextlib import suppress
from dataclasses import replace
from math import dist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.render.sketch import sketch_model
from app.state.camera import Ray, first_eye, pick
from app.state.draft import Draft
from app.state.orders import Sample
from app.state.settings import Settings, read_settings, settings_path, write_settings
from app.state.voxels import voxel_on
from engine.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.design import Design, Request
from engine.editing import outline, pieces
from engine.errors import InputError
from engine.faults import find_faults
from engine.gridding import frame_for
from engine.mesh import Material, Part
from engine.plan_geometry import on_floor
from engine.room import Room
from engine.room_check import MAX_CORNERS, check_room
from engine.scene import Piece, Scene
from engine.tables import read_table

CATALOGUE = Catalogue()
ENTRIES = {entry.id: entry for label in CATALOGUE.labels for entry in CATALOGUE.entries(label)}
ROOM = outline.opening_added(Room.rectangle("bedroom", 5, 4), "door", (4.3, 0), outline.GRID)
shapes = st.sampled_from(list(read_table("room_shapes")))
points = st.tuples(st.floats(-2, 7), st.floats(-2, 6))


@given(shapes, st.lists(st.tuples(st.integers(0, 6), st.integers(0, 20), points), max_size=10))
def test_no_edit_makes_an_invalid_room_or_loses_the_door(shape, moves):
    room = outline.shaped(ROOM, shape)
    for kind, number, point in moves:
        index = number % len(room.walls)
        with suppress(InputError):
            match kind:
                case 0 | 1:
                    room = outline.corner_moved(room, index, point, 0.05, 0.1, free=bool(kind))
                case 2:
                    room = outline.wall_moved(room, index, point[0] / 4)
                case 3:
                    room = outline.wall_split(room, index, point, 0.05)
                case 4:
                    room = outline.corner_removed(room, index)
                case 5:
                    room = outline.opening_added(room, "window", point, 0.05)
                case 6:
                    room = outline.with_height(room, number * 1.5)
        check_room(room)
        assert dist(room.doors[0].start, room.doors[0].end) == pytest.approx(0.8, abs=1e-5)


def test_no_edit_makes_a_room_that_could_be_saved_but_not_opened():
    (door,) = ROOM.doors
    check_room(outline.opening_stretched(ROOM, door, door.start, door.start, 0.05))
    circle = [
        (5 * np.cos(a), 5 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, MAX_CORNERS + 1, endpoint=False)
    ]
    for edit in (
        lambda: outline.opening_measured(ROOM, door, 1, 0.35, 0, 2),
        lambda: outline.with_height(ROOM, 25),
        lambda: outline.with_outline(replace(ROOM, openings=None), circle),
    ):
        with pytest.raises(InputError):
            edit()


def test_a_door_that_the_designer_added_can_be_grabbed_but_a_moved_one_leaves_no_twin():
    own = outline.opening_added(replace(ROOM, openings=None), "window", (0, 2), 0.05)
    furnished = replace(own, openings=(*ROOM.doors, *own.windows))
    draft = Draft(Request(own), Design(Scene(furnished, ()), None, None, None, ()))
    assert set(draft.shown_room.openings) == set(furnished.openings)
    moved = outline.opening_moved(draft.shown_room, ROOM.doors[0], (1, 0), 0.05)
    assert replace(draft, request=Request(moved), orders=(Sample(),)).shown_room == moved

    elsewhere = replace(draft, request=Request(moved), pins=(draft, None, None, None))
    assert elsewhere.sample_request().room == moved, "pin A does not override the user's own door"


@given(shapes, st.integers(0, 7), st.floats(-0.2, 0.3))
def test_a_typed_length_is_exact(shape, number, change):
    room = outline.shaped(ROOM, shape)
    index = number % len(room.walls)
    length = room.walls[index].length + change
    assert outline.with_wall_length(room, index, length).walls[index].length == pytest.approx(
        length, abs=1e-5
    )


def test_half_of_a_split_wall_makes_a_step_and_goes_back():
    split = outline.wall_split(ROOM, 2, (3, 4), 0.05)
    stepped = outline.wall_moved(split, 2, 1.0)
    assert stepped.outline == ((0, 0), (5, 0), (5, 3), (3, 3), (3, 4), (0, 4))
    assert outline.wall_moved(stepped, 2, -1.0).polygon.equals(ROOM.polygon)


@given(shapes, st.sampled_from(list(ENTRIES.values())), points)
def test_pieces_are_added_soundly_and_dragged_within_the_walls(shape, entry, point):
    room = outline.shaped(ROOM, shape)
    scene = pieces.added(Scene(room, ()), entry, ENTRIES)
    # An empty room has no window for a curtain, and nothing for a lamp to stand on.
    assert entry.label == "curtain" or {fault.kind for fault in find_faults(scene) if fault.pieces} <= {
        "floating"
    }
    scene = pieces.added(Scene(ROOM, ()), entry, ENTRIES)
    (moved,) = pieces.moved(scene, scene.pieces[0], point, ENTRIES).pieces
    assert on_floor(ROOM, moved)


def test_a_lamp_lands_on_what_it_is_dragged_over_and_locks_it():
    scene = Scene(ROOM, ())
    for label, kind in (("night_stand", "night_stand"), ("lamp", "table")):
        scene = pieces.added(scene, next(e for e in CATALOGUE.entries(label) if e.kind == kind), ENTRIES)
    stand, lamp = scene.pieces
    assert lamp.bottom == pytest.approx(stand.top)
    assert [piece.locked for piece in pieces.locked(scene, lamp, True).pieces] == [True, True]
    assert pieces.moved(scene, lamp, (2.5, 2), ENTRIES).pieces[1].position == (2.5, 2, 0)


def test_picking_finds_the_nearest_surface():
    boxes = [Piece(name, "box", "none", (x, 2, 0), (1, 1, 1), 45) for name, x in (("far", 4), ("near", 2))]
    nodes = assemble(Scene(ROOM, tuple(boxes)), CATALOGUE, decor=False)
    name, point = pick(nodes, Ray(np.array([0, 2.2, 0.5]), np.array([1.0, 0, 0])))
    assert (name, point[0]) == ("near", pytest.approx(2.2 - 0.5**0.5, abs=1e-3))
    assert pick(nodes, Ray(np.array([0, 2.2, 0.5]), np.array([-1.0, 0, 0]))) is None


def test_one_enters_a_room_on_free_floor_and_not_on_the_desk():
    place = first_eye(Scene(ROOM, ()), ()).place
    desk = Piece("desk", "desk", "none", (*place, 0), (0.8, 0.8, 0.75))
    assert dist(first_eye(Scene(ROOM, (desk,)), ()).place, place) > 0.5


def test_the_first_voxel_on_a_ray():
    frame = frame_for(ROOM, 0.2)
    shown = np.zeros(frame.shape, bool)
    shown[3, 4, [1, 5]] = True
    assert voxel_on(frame, shown, np.array([0.7, 0.9, 9]), np.array([0, 0, -1.0])) == (3, 4, 5)
    assert voxel_on(frame, shown, np.array([0.9, 0.9, 9]), np.array([0, 0, -1.0])) is None


def test_a_thumbnail_shows_the_nearer_surface_whatever_the_order():
    def square(z, colour):
        vertices = np.array([(0, 0, z), (1, 0, z), (1, 1, z), (0, 1, z)], np.float32)
        return Part(
            vertices,
            np.array([(0, 1, 2), (0, 2, 3)]),
            np.tile(np.float32([0, 0, 1]), (4, 1)),
            Material("", colour),
        )

    parts = [square(0.02, (1, 0, 0)), square(0, (0, 0, 1))]
    for order in (parts, parts[::-1]):
        picture = sketch_model(order, (60, 40))
        red, _, blue, alpha = picture.getpixel((30, 20))
        assert (red > 200, blue, alpha, picture.getpixel((0, 0))[3]) == (True, 0, 255, 0)


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff\xfe",
        b"[1]",
        b"7",
        b"[" * 100_000,
        b'{"recent": [1], "imperial": "yes"}',
        b'{"models": ["a\\u0000"], "theme": []}',
        b'{"theme": "plan"}',
    ],
    ids=lambda data: repr(data[:12]),
)
def test_damaged_settings_are_rebuilt(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    write_settings(Settings())
    settings_path().write_bytes(damage)
    assert read_settings() == Settings()
    write_settings(changed := replace(read_settings(), theme="dark", imperial=True))
    assert read_settings() == changed
