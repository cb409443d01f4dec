"""Frames against geometry that is known exactly."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from engine.camera import Camera
from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.geometry.mesh import Material, Node, Part, placement
from engine.rendering.frames import Renderer
from engine.rendering.instances import class_names
from engine.rendering.shading import colour_of_rays
from engine.rendering.triangles import Triangles, pixel_rays
from engine.room import Opening, Room
from engine.scene import Look, Piece, Prop, Scene

FAR_OFF = np.array([500_000.0, -4_000_000.0, 0])  # as a survey's coordinates are
X, Y, _ = FAR_OFF
WINDOW = Opening("window", (X + 5, Y + 1), (X + 5, Y + 3), 0.9, 2.1)
DOOR = Opening("door", (X, Y + 0.3), (X, Y + 1.2), 0, 2.05)
ROOM = Room("bedroom", ((X, Y), (X + 5, Y), (X + 5, Y + 4), (X, Y + 4)), 2.6, (DOOR, WINDOW))
CRATE = Piece("crate_1", "crate", "lost/crate", (X + 3, Y + 2, 0), (1.2, 0.8, 1.0), 30)  # drawn as a box
TIN = Prop("tin_1", "tin", "lost/tin", (X + 3, Y + 2, 1.0), (0.3, 0.3, 0.3), host="crate_1")
SCENE = Scene(ROOM, (CRATE,), props=(TIN,), automatic_props=())


@pytest.fixture(scope="module")
def renderer():
    return Renderer(SCENE)


def points_of(frame):
    """[H, W, 3] in the scene, as a user would back-project them."""
    rows, columns = np.indices(frame.depth.shape)
    rays = np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(frame.intrinsics).T
    pose = frame.camera.pose
    return rays * frame.depth[..., None] @ pose[:3, :3].T + pose[:3, 3]


@settings(max_examples=12)
@given(
    seed=st.integers(0, 2**32),
    size=st.tuples(st.integers(30, 90), st.integers(30, 90)),
    fov=st.floats(70, 130),
)
def test_depth_and_poses_put_each_pixel_on_what_its_masks_name(renderer, seed, size, fov):
    frame = renderer.frame(renderer.cameras(1, seed=seed, fov=fov, size=size)[0], size, colour=False)
    points, labels = points_of(frame) - FAR_OFF, np.array(["", *renderer.classes])[frame.labels]
    assert frame.depth.all()
    assert (labels == np.array(["", *(each.label for each in renderer.instances)])[frame.instances]).all()
    assert points[labels == "floor", 2] == pytest.approx(0, abs=1e-4)
    assert points[labels == "ceiling", 2] == pytest.approx(2.6, abs=1e-4)
    x, y, _ = points[(labels == "wall") & (points[..., 2] > 2.2)].T
    assert np.abs([x, x - 5, y, y - 4]).min(0) == pytest.approx(0, abs=1e-4)
    to_crate = np.linalg.inv(placement((3, 2, 0.5), 30))
    on_crate = points[labels == "crate"] @ to_crate[:3, :3].T + to_crate[:3, 3]
    beyond = (np.abs(on_crate) - (0.6, 0.4, 0.5)).max(1)
    assert len(beyond) > 10 and beyond.max() < 1e-4 and beyond.min() > -0.006  # its edges are eased


def test_the_image_is_upright_and_not_mirrored(renderer):
    frame = renderer.frame(Camera((X + 0.5, Y + 3, 1.5), yaw=0), (64, 48))
    rows, columns = np.nonzero(frame.labels == renderer.classes.index("crate") + 1)
    assert rows.min() > 24 and columns.min() > 32


def test_instances_have_the_names_and_hosts_of_the_scene(renderer):
    rows = {each.name: (each.label, each.role, each.host) for each in renderer.instances}
    assert rows["crate_1"] == ("crate", "piece", None) and rows["tin_1"] == ("tin", "prop", "crate_1")
    assert rows["window_1"] == ("window", "shell", None) and rows["floor"] == ("floor", "shell", None)


def test_classes_have_the_same_numbers_in_every_scene_of_built_in_things():
    desk = Piece("desk_1", "desk", "", (X + 3, Y + 3.6, 0), (1.4, 0.7, 0.75))
    desk = replace(desk, model=Catalogue().entry_of(desk).id)
    cluttered = Renderer(Scene(ROOM, (desk,), clutter=1))
    assert sum(each.host == "desk_1" for each in cluttered.instances) > 3
    assert cluttered.classes == class_names(Scene(ROOM, ()))


def test_colour_changes_on_the_very_pixel_that_the_masks_do():
    painted = replace(SCENE, pieces=(replace(CRATE, look=Look("#ff0000")),))
    renderer = Renderer(painted)
    frame = renderer.frame(Camera((X + 0.7, Y + 0.9, 1.5), 25, -15, 80), (160, 120))
    is_red = (frame.colour[..., 0] > 60) & (frame.colour[..., 1:] < 20).all(-1)
    assert is_red.sum() > 500 and (is_red == (frame.labels == renderer.classes.index("crate") + 1)).all()


def test_a_pane_has_its_own_depth_and_class_and_the_sky_shows_through_it(renderer):
    frame = renderer.frame(Camera((X + 4, Y + 1.35, 1.3), 0, 10, 20), (18, 18))
    assert renderer.classes[frame.labels[9, 9] - 1] == "window"
    assert 5.05 < points_of(frame)[9, 9, 0] - X < 5.12
    red, _, blue = frame.colour[9, 9].astype(int)
    assert blue > red + 20 > 200


@pytest.mark.parametrize("heights", [(1.35, 1.7), (0.3, 0.3)])
def test_cameras_stand_clear_on_every_side_and_see_the_furniture(renderer, heights):
    cameras = renderer.cameras(12, eye_height=heights)
    places = np.array([camera.position for camera in cameras])
    feet = shapely.points(places[:, :2])
    assert shapely.distance(feet, CRATE.polygon).min() > 0.22
    assert shapely.within(feet, ROOM.polygon.buffer(-0.25)).all()
    assert (heights[0] <= places[:, 2]).all() and (places[:, 2] <= heights[1]).all()
    assert len({(x > X + 2.5, y > Y + 2) for x, y, _ in places}) == 4
    crate = renderer.classes.index("crate") + 1
    assert all(
        (renderer.frame(each, (32, 24), colour=False).labels == crate).mean() > 0.02 for each in cameras
    )
    assert renderer.cameras([7], eye_height=heights) == [cameras[7]] != renderer.cameras([7], seed=1)


def test_a_room_with_no_floor_to_spare_still_gets_cameras():
    full = Scene(Room.rectangle("bathroom", 0.8, 1.0), (replace(CRATE, position=(0.4, 0.5, 0), yaw=90),))
    (camera,) = Renderer(full).cameras(1)
    assert full.room.polygon.contains(shapely.Point(camera.position[:2]))


@pytest.mark.parametrize("size", [(0, 240), (320, 5000), (320.5, 240), (320,)])
def test_a_bad_size_is_refused(renderer, size):
    with pytest.raises(InputError, match="18 to 4096 pixels"):
        renderer.frame(Camera((X + 1, Y + 1, 1), 0), size)


def sheet(x, material):
    """Two metres square, across the X axis. Seen from the origin's side, U runs right and V up."""
    corners = np.array([(x, 1, -1), (x, -1, -1), (x, -1, 1), (x, 1, 1)], np.float32)
    uv, normals = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32), np.float32([(-1, 0, 0)] * 4)
    return Node(
        "sheet", "piece", (Part(corners, np.int32([(0, 1, 2), (0, 2, 3)]), normals, material, uv),), np.eye(4)
    )


def seen(*nodes):
    """The depth and the strongest primary in each quarter: top left, top right, bottom left, bottom right."""
    triangles, eye, size = Triangles(nodes), np.zeros(3, np.float32), (20, 20)
    rays = pixel_rays(Camera((0, 0, 0), 0, fov=30), size)
    hits = triangles.cast(eye, rays.T)
    colour = colour_of_rays(triangles, np.zeros((16, 3), np.float32), eye, rays, hits, size, 37)
    quarters = np.s_[3::13, 3::13]
    depths = hits.distance.reshape(size)[quarters].ravel().round(3).tolist()
    return depths, "".join("rgb"[index] for index in colour[quarters].argmax(-1).ravel())


def test_a_texture_is_the_right_way_up_and_its_holes_are_holes_in_depth_too():
    texels = np.uint8([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 255, 0, 255), (255, 0, 0, 0)]])
    leaf = Material("leaf", (1, 1, 1), texture=Image.fromarray(texels.repeat(6, 0).repeat(5, 1)))
    assert seen(sheet(1, leaf), sheet(2, Material("blue", (0, 0, 1)))) == ([1, 1, 1, 2], "rggb")


def test_a_mirror_has_its_own_depth_and_shows_what_is_behind_the_camera():
    mirror = Material("mirror", (0.9, 0.9, 0.9), roughness=0.05, metallic=1)
    assert seen(sheet(1, mirror), sheet(-1, Material("green", (0, 1, 0)))) == ([1] * 4, "gggg")
