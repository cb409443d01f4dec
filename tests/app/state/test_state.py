"""The Qt-free half: drafts, cameras, thumbnails and settings."""

from dataclasses import replace
from math import dist
from types import SimpleNamespace

import numpy as np
import pytest
from shapely import LineString, Point

from app.render.software_render import model_thumbnail
from app.render.views import heading
from app.state.camera import Ray, pick
from app.state.draft import Draft
from app.state.entrance import first_eye
from app.state.rooms import in_room
from app.state.settings import UserSettings, read_settings, settings_path, write_settings
from app.state.tasks import Sample
from app.state.volume_display import VoxelOptions, shown_sketch, voxel_on, voxel_text
from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.design import Design, Request
from engine.editing import openings, outline, wall_matching
from engine.geometry.mesh import Material, Part
from engine.room import Room
from engine.scene import Draw, Piece, Recipe, Scene
from engine.voxels.gridding import frame_for
from engine.voxels.volume import SketchBox, Volume

CATALOGUE = Catalogue()
ROOM = openings.opening_added(Room.rectangle("bedroom", 5, 4), "door", (4.3, 0), wall_matching.GRID)


def test_a_door_that_the_designer_added_can_be_grabbed_but_a_moved_one_leaves_no_twin():
    own = openings.opening_added(replace(ROOM, openings=None), "window", (0, 2), 0.05)
    furnished = replace(own, openings=(*ROOM.doors, *own.windows))
    draft = Draft(Request(own), Design(Scene(furnished, ()), None, None, None, ()))
    assert set(draft.shown_room.openings) == set(furnished.openings)
    moved = openings.opening_moved(draft.shown_room, ROOM.doors[0], (1, 0), 0.05)
    assert replace(draft, request=Request(moved), tasks=(Sample(),)).shown_room == moved

    elsewhere = replace(draft, request=Request(moved), pins=(draft, None, None, None))
    assert elsewhere.sample_request().room == moved, "pin A does not override the user's own door"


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


def test_in_a_wc_one_sees_the_toilet():
    room = Room.rectangle("bathroom", 0.8, 1.1)
    toilet = Piece("toilet", "toilet", "none", (0.4, 0.84, 0), (0.38, 0.52, 0.78))
    ray = first_eye(Scene(room, (toilet,)), ()).lens(room, 3 / 2).ray(0.5, 1)
    assert ray.at_height(0.42)[1] < 0.58, "the picture reaches down to the front of its seat"


def test_in_a_bent_hall_one_sees_its_furniture_and_no_wall_close_by():
    room = Room("hall", ((0, 0), (5, 0), (5, 4), (3.8, 4), (3.8, 1.3), (0, 1.3)))
    shoes = Piece("shoes", "cabinet", "none", (4.88, 2.5, 0), (0.8, 0.24, 1), 270)
    eye = first_eye(Scene(room, (shoes,)), ())
    assert room.polygon.contains(LineString([eye.place, shoes.position[:2]]))
    ahead, to_shoes = heading(eye.yaw, 0)[:2], np.subtract(shoes.position[:2], eye.place)
    assert room.polygon.contains(LineString([eye.place, eye.place + 1.2 * ahead]))
    assert ahead @ to_shoes > 0.8 * np.linalg.norm(to_shoes)


def test_one_can_stand_in_a_room_with_no_space():
    room = Room.rectangle("den", 0.25, 0.25)
    assert room.polygon.contains(Point(first_eye(Scene(room, ()), ()).place))


def test_the_first_voxel_on_a_ray():
    frame = frame_for(ROOM, 0.2)
    shown = np.zeros(frame.shape, bool)
    shown[3, 4, [1, 5]] = True
    assert voxel_on(frame, shown, np.array([0.7, 0.9, 9]), np.array([0, 0, -1.0])) == (3, 4, 5)
    assert voxel_on(frame, shown, np.array([0.9, 0.9, 9]), np.array([0, 0, -1.0])) is None


def square(z, colour, opacity=1.0):
    vertices = np.array([(0, 0, z), (1, 0, z), (1, 1, z), (0, 1, z)], np.float32)
    faces, normals = np.array([(0, 1, 2), (0, 2, 3)]), np.tile(np.float32([0, 0, 1]), (4, 1))
    return Part(vertices, faces, normals, Material("", colour, opacity=opacity))


def test_a_thumbnail_shows_what_is_behind_glass():
    def middle(*parts):
        return model_thumbnail(parts, (60, 40)).getpixel((30, 20))

    red, _, blue, alpha = middle(square(0, (1, 0, 0)), square(0.02, (0, 0, 1), 0.3))
    assert (red / blue, alpha) == (pytest.approx(0.7 / 0.3, rel=0.1), 255)
    assert middle(square(0.02, (1, 0, 0)), square(0, (0, 0, 1), 0.3))[2] == 0
    assert middle(square(0, (0, 0, 1), 0.3))[3] == 76


def test_a_thumbnail_shows_the_nearer_surface_whatever_the_order():
    parts = [square(0.02, (1, 0, 0)), square(0, (0, 0, 1))]
    for order in (parts, parts[::-1]):
        picture = model_thumbnail(order, (60, 40))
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
    write_settings(UserSettings())
    settings_path().write_bytes(damage)
    assert read_settings() == UserSettings()
    write_settings(changed := replace(read_settings(), theme="dark", imperial=True))
    assert read_settings() == changed


SKETCH = (SketchBox("wardrobe", (0, 0, 0), (3, 5, 10)), SketchBox("bed", (5, 5, 0), (9, 9, 3)))


def test_a_volume_of_kinds_names_them_and_its_sketch_follows_the_legend_and_the_slice():
    frame = frame_for(ROOM, 0.2)
    kinds = Volume.of_labels(np.ones(frame.shape, np.uint8), ("wardrobe",), frame, np.ones(frame.shape[:2]))
    volume = replace(kinds, sketch=SKETCH).merged(("cabinet", "bed"))
    assert voxel_text(volume, (1, 1, 1)).endswith("wardrobe 100%")
    assert voxel_text(replace(volume, by_kind=None), (1, 1, 1)).endswith("cabinet 100%")
    assert shown_sketch(volume, VoxelOptions()) == ()
    assert shown_sketch(volume, VoxelOptions(sketch=True, hidden=frozenset({"cabinet"}))) == SKETCH[1:]
    assert [box.high[2] for box in shown_sketch(volume, VoxelOptions(sketch=True, layers=4))] == [4, 3]


@pytest.mark.parametrize("as_generated", [False, True])
@pytest.mark.parametrize(
    ("room", "expected"),
    [
        (outline.resized(ROOM, 6, 4), None),
        (outline.with_height(ROOM, 3), None),
        (openings.opening_added(ROOM, "window", (0, 2), 0.05), SKETCH),
    ],
)
def test_sketches_last_as_long_as_the_outline_and_the_height(room, expected, as_generated):
    recipe = Recipe("model", (0.0,), 0, faded_in=(Draw((1.0,), 0, weight=0.5, sketch=SKETCH),), sketch=SKETCH)
    design = Design(Scene(ROOM, (), recipe=recipe), None, None, None, ())
    pin = Draft(Request(ROOM, like=recipe), design)
    draft = in_room(replace(pin, pins=(pin, None, None, None), as_generated=as_generated), room)
    recipes = [found for each in (draft, draft.pins[0]) for found in (each.scene.recipe, each.request.like)]
    assert {draw.sketch for each in recipes for draw in each.draws} == {expected}


@pytest.mark.parametrize("around_edits", [False, True])
def test_an_owned_piece_is_asked_for_in_each_new_design_without_what_it_stood_on(around_edits):
    desk = Piece("desk", "desk", "none", (2, 2, 0), (1.2, 0.6, 0.75))
    lamp = Piece("lamp", "lamp", "none", (2, 2, 0.75), (0.2, 0.2, 0.4), kind="table", owned=True)
    design, asked = Design(Scene(ROOM, (desk, lamp)), None, None, None, ()), []
    backend = SimpleNamespace(design=lambda request, _: asked.append(request.keep) or design)
    Sample(around_edits).run(backend, Draft(Request(ROOM), design), lambda: False)
    assert asked == [(lamp,)]
