"""Drawn pixels. They are drawn in a process of their own, since a plain plotter cannot live beside Qt's."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image

SIZE = (320, 240)
CAMERAS = {
    "level": ((0.5, 0.6, 1.5), 30, -15, 70),
    "down": ((2, 2, 2.5), 90, -90, 110),
    "down_and_turned": ((2, 2, 2.5), 200, -90, 110),
}


def draw_all(path):
    from app.render import picture
    from app.render.views import orbit_view
    from engine.building.assembly import assemble
    from engine.catalogue.catalogue import Catalogue
    from engine.home import Home
    from engine.projection import Camera, view_volume
    from engine.room import Room
    from engine.scene import Piece, Scene
    from engine.voxels.gridding import floor_plan, frame_for
    from engine.voxels.volume import Volume

    catalogue, room = Catalogue(), Room.rectangle("study", 4, 4)
    stage = picture.offscreen_stage()
    bed = Piece("bed_1", "bed", "builtin/bed-panel-155", (2, 2.95, 0), (1.55, 2.1, 1.0))
    block = Piece("block", "cabinet", "gone/block", (2, 2, 0), (1, 1, 1))
    scene, shots = Scene(room, (bed,)), {}

    def shoot(name, scene, camera=None):
        shots[name] = np.asarray(picture.render_scene(scene, catalogue, size=SIZE, camera=camera))

    def actors():
        return list(stage.renderer.GetActors())

    shoot("bedroom", scene)
    shots["actors"] = len(actors())
    shoot("loft", replace(scene, style="loft"))
    stage.highlight("selected", ["bed_1"], (1, 0, 1))
    shoot("selected", scene)
    stage.highlight("selected", [], (1, 0, 1))
    shoot("from_behind", scene, orbit_view(scene, 4 / 3, azimuth=90, elevation=10))
    shoot("inside", scene, ((2, 0.4, 1.5), (2, 4, 1.5), 96))

    above = ((2, 1.99, 12), (2, 2, 0), 26.5)
    shoot("empty", Scene(room, ()), above)
    shoot("block", Scene(room, (block,)), above)
    before = actors()
    shoot("moved", Scene(room, (replace(block, name="other", position=(1, 2, 0)),)), above)
    shots["reused"] = actors() == before

    frame = frame_for(room, 0.2)
    labels = np.zeros(frame.shape, np.uint8)
    labels[6:14, 10:, :3] = 1
    volume = Volume.of_labels(labels, ("bed",), frame, floor_plan(room, frame))
    shots["volume"] = np.asarray(picture.render_volume(volume, scene, catalogue, size=SIZE))
    for name, row in (("near_curtain", 0), ("far_curtain", -1), ("no_curtain", slice(0))):
        labels = np.zeros(frame.shape, np.uint8)
        labels[6:14, row, :11] = 1
        hung = Volume.of_labels(labels, ("curtain",), frame, floor_plan(room, frame))
        shots[name] = np.asarray(picture.render_volume(hung, scene, catalogue, size=SIZE))
    aside = Scene(room, (replace(block, position=(2.9, 2.7, 0)),))
    cube = np.zeros(frame.shape, np.uint8)
    cube[12:17, 11:16, :5] = 1
    cube = Volume.of_labels(cube, ("cabinet",), frame, floor_plan(room, frame))
    stage.highlight("selected", ["block"], (1, 0, 1), 1)
    for name, camera in CAMERAS.items():
        shoot(name, aside, Camera(*camera))
        shots[f"{name}_traced"] = view_volume(cube, Camera(*camera), SIZE)[1][..., 1].numpy() > 0.5
    shoot("down_by_points", aside, ((2, 2, 2.5), (2, 2, 0), 110))
    stage.highlight("selected", [], (1, 0, 1))
    shoot("plan", scene, ((2, 2, 12), (2, 2, 0), 30))
    shoot("nearly_plan", scene, ((2, 1.999, 12), (2, 2, 0), 30))
    shoot("up", scene, Camera((2, 2, 0.3), 90, 90))
    shoot("nearly_up", scene, Camera((2, 2, 0.3), 90, 89.9))
    shots["piece"] = np.asarray(picture.render_piece(bed, catalogue, size=SIZE))
    for _ in range(3):
        stage.show(assemble(replace(scene, style="coastal"), catalogue), room)
        shoot("bedroom_again", scene)
    shots["actors_again"] = len(actors())
    shots["sheet"] = np.asarray(picture.contact_sheet([("é", Image.new("RGB", (90, 60), "red"))] * 3, 2))

    other = Room("hall", ((4.1, 0), (6, 0), (6, 4), (4.1, 4)))
    home = Home({"a": scene, "b": Scene(other, ())})
    shoot("home", home, over := ((3, 1.9, 16), (3, 2, 0), 26))
    shoot("room_between", scene)
    stage.show(
        assemble(
            home.with_scene("b", Scene(other, (replace(block, position=(5, 2, 0)),))),
            catalogue,
            ceiling=True,
            open_doors=True,
        ),
        home,
    )
    stage.look(orbit_view(home, 4 / 3, elevation=89))
    shots["baked"] = [light.room.type for light, _, _ in stage.shade_job()().shades]
    with patch.object(stage, "show", partial(stage.show, focus="a")):
        shoot("home_in_focus", home, over)
    np.savez(path, **shots)


@pytest.fixture(scope="module")
def shots(tmp_path_factory):
    path = tmp_path_factory.mktemp("shots") / "shots.npz"
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run([sys.executable, __file__, path], env=headless, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    with np.load(path) as saved:
        return {
            name: value.astype(int) if value.dtype == np.uint8 else value for name, value in saved.items()
        }


def mustard(pixels):
    """The share of a picture that shows the first style's throw."""
    red, green, blue = np.moveaxis(pixels, -1, 0)
    return ((red > 1.2 * green) & (green > 1.7 * blue) & (red > 150)).mean()


def test_a_room_is_drawn_whole_bright_and_in_colour(shots):
    pixels = shots["bedroom"]
    assert pixels.shape == (240, 320, 3)
    assert min(edge.min() for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])) > 215
    assert 150 < pixels[60:180, 100:220].mean() < 225
    assert mustard(pixels) > 0.004
    assert mustard(shots["piece"]) > 0.02


def test_a_style_changes_the_picture(shots):
    assert (np.abs(shots["loft"] - shots["bedroom"]).max(-1) > 20).mean() > 0.2


def test_a_highlight_tints_its_piece_alone(shots):
    change = shots["selected"] - shots["bedroom"]
    tinted = np.abs(change).max(-1) > 10
    assert 0.02 < tinted.mean() < 0.12
    assert change[tinted][:, 1].mean() < -20 < 0 < change[tinted][:, 2].mean()


def test_the_wall_behind_the_bed_is_cut_from_outside_and_stands_from_inside(shots):
    def sage(pixels):
        return ((pixels[..., 1] > pixels[..., 0] + 6) & (pixels[..., 1] > pixels[..., 2] + 4)).mean()

    assert sage(shots["inside"]) > 0.1
    assert sage(shots["from_behind"]) < 0.01


def test_shadows_follow_a_piece_that_moves(shots):
    beside_middle, beside_left = np.s_[110:130, 192:197], np.s_[110:130, 133:138]

    def darkening(name, patch):
        return shots["empty"][patch].mean() - shots[name][patch].mean()

    assert darkening("block", beside_middle) > 12
    assert abs(darkening("moved", beside_middle)) < 3
    assert darkening("moved", beside_left) > 12


@pytest.mark.parametrize("name", CAMERAS)
def test_a_camera_frames_the_picture_as_it_frames_the_traced_view(shots, name):
    drawn, traced = shots[name][..., 0] > shots[name][..., 1] + 60, shots[f"{name}_traced"]
    assert (drawn & traced).sum() > 0.9 * (drawn | traced).sum() > 1000


def test_a_camera_may_look_straight_down_or_up(shots):
    assert np.array_equal(shots["down_by_points"], shots["down"])
    assert mustard(shots["plan"][:120]) > 0.004 and shots["up"].std() > 3
    for name in ("plan", "up"):
        assert np.abs(shots[name] - shots[f"nearly_{name}"]).mean() < 1


def test_actors_are_reused_and_never_pile_up(shots):
    assert shots["reused"]
    assert shots["actors_again"] == shots["actors"]


def test_a_picture_does_not_depend_on_those_before_it(shots):
    assert np.array_equal(shots["bedroom_again"], shots["bedroom"])


def test_a_volume_shows_in_its_class_colour(shots):
    red, green, _ = np.moveaxis(shots["volume"], -1, 0)
    assert 0.03 < (red > 2 * green).mean() < 0.15


def test_a_contact_sheet_is_filled_in_rows(shots):
    assert shots["sheet"].shape == (120, 180, 3)
    assert shots["sheet"][65, [80, 170]].tolist() == [[255, 0, 0], [255, 255, 255]]


def test_a_volumes_curtain_goes_with_its_wall(shots):
    assert np.array_equal(shots["near_curtain"], shots["no_curtain"])
    assert not np.array_equal(shots["far_curtain"], shots["no_curtain"])


def test_only_the_room_of_a_home_that_changed_is_baked_again(shots):
    assert shots["baked"].tolist() == ["hall"]


def test_the_rooms_beside_the_one_in_focus_are_paler(shots):
    change = (shots["home_in_focus"] - shots["home"])[120, :, 2]
    assert change[120] == 0 and change[250] > 10


if __name__ == "__main__":
    draw_all(sys.argv[1])
