"""Whole jobs, done with the mouse and keyboard in the real window."""

from dataclasses import replace
from math import dist

import numpy as np
import pytest
import trimesh
from PySide6.QtWidgets import QApplication, QMessageBox

from app.controllers import designing
from app.state import memory
from app.ui.export_dialog import ExportDialog
from engine.editing.pieces import alike
from engine.scene_file import read_scene
from engine.tables.classes import label_colour
from tests.app.window.driver import share_changed, wait_until


def export(user, path):
    user.click(user.window.toolbar.export)
    user.type(user.dialog(ExportDialog).path, str(path))
    wait_until(lambda: not QApplication.activeModalWidget())
    assert f"Exported {path.name}" in user.notices
    user.leave_fields()


def test_sample_lambda_interpolate_export(user, tmp_path):
    first, first_pixels = user.scene, user.pixels()
    assert len(first.pieces) >= 3
    assert share_changed(first_pixels, first_pixels[:1, :1]) > 0.2, "the room fills a good part of the view"
    assert len(np.unique(first_pixels // 16 @ (1, 16, 256))) > 60, "it is lit and shaded, not flat"

    user.click(user.window.toolbar.generate)
    user.settle()
    assert user.scene.recipe.latent != first.recipe.latent
    assert share_changed(first_pixels, user.pixels()) > 0.03

    user.click(user.window.toolbar.contents.buttons["volume"])
    with_bed = user.pixels()
    user.click(user.window.volume_panel.legend.boxes["bed"])
    gone = with_bed[np.abs(with_bed - user.pixels()).max(-1) > 40]
    hue = np.median(gone / gone.sum(1, keepdims=True), 0)
    assert len(gone) > 1000
    assert hue == pytest.approx(np.divide(label_colour("bed"), sum(label_colour("bed"))), abs=0.03)
    user.click(user.window.toolbar.contents.buttons["furnished"])

    before = user.controller.draft.design
    user.slide(user.window.design_panel.weight, 1.0)
    user.settle()
    after = user.controller.draft.design
    assert after.volume is before.volume
    assert after.furnishing is not before.furnishing
    assert (before.scene.recipe.collision_weight, after.scene.recipe.collision_weight) == (1, 20)

    a, b = user.pin_two()
    at_b, scrubber = user.pixels(), user.window.blend_panel.scrubber
    user.drag(scrubber, scrubber.spot((1, 0)), scrubber.spot((0.5, 0)))
    user.settle()
    middle = user.controller.draft.design.volume.probabilities
    assert min(np.abs(middle - end.volume.probabilities).sum() for end in (a, b)) > 1
    assert share_changed(at_b, user.pixels()) > 0.005

    for name in ("room.glb", "room.obj"):
        export(user, tmp_path / name)
    loaded = trimesh.load_scene(tmp_path / "room.glb")
    for piece in user.scene.pieces:
        nodes = {piece.name, *loaded.graph.transforms.successors(piece.name)} & set(
            loaded.graph.nodes_geometry
        )
        points = np.vstack(
            [
                trimesh.transform_points(loaded.geometry[loaded.graph[n][1]].vertices, loaded.graph[n][0])
                for n in nodes
            ]
        )
        left, front, right, back = piece.polygon.bounds
        assert points.min(0) == pytest.approx((left, piece.bottom, -back), abs=0.1)
        assert points.max(0) == pytest.approx((right, piece.top, -front), abs=0.1)
        assert f"o {piece.name}\n" in (tmp_path / "room.obj").read_text()


def test_my_l_shaped_bedroom_with_a_door_and_a_window(user):
    panel, plan = user.window.room_panel, user.window.canvas.plan
    user.type(panel.sides[0], "5,2")
    user.type(panel.sides[1], "440 cm")
    user.click(panel.shapes["l_shape"])
    user.click(user.window.toolbar.viewpoints.buttons["plan"])
    notch = user.controller.draft.request.room.outline[3]
    user.drag(plan, plan.paper.at(notch), plan.paper.at((3.61, 3.01)))
    user.click(plan, plan.paper.length_centre(user.controller.draft.request.room.walls[0]))
    user.type(QApplication.focusWidget(), "5.35")
    for kind, point in (("door", (4.6, 0)), ("window", (0, 2.0))):
        user.click(panel.tools[kind])
        user.click(plan, plan.paper.at(point))
    user.settle()

    room = user.scene.room
    assert room.outline == ((0, 0), (5.35, 0), (5.35, 3), (3.6, 3), (3.6, 4.4), (0, 4.4))
    (door,), (window,) = room.doors, room.windows
    assert (door.start, door.end) == ((4.2, 0), (5.0, 0))
    assert (window.start, window.end) == ((0, 2.6), (0, 1.4))
    assert user.first("bed")
    assert (user.state.drawable.faults, user.notices) == ((), "")
    assert all(room.polygon.buffer(0.02).contains(piece.polygon) for piece in user.scene.pieces)


def test_lock_the_bed_and_redo_the_rest(user):
    panel, bed = user.window.pieces_panel, user.first("bed")
    assert not panel.redo_rest.isEnabled()
    user.click_row(panel.list, user.scene.pieces.index(bed), x=panel.list.viewport().width() - 10)
    layouts = {user.scene.pieces}
    for _ in range(2):
        user.click(panel.redo_rest)
        user.settle()
        assert [piece for piece in user.scene.pieces if piece.label == "bed"] == [replace(bed, locked=True)]
        assert user.state.drawable.faults == ()
        layouts.add(user.scene.pieces)
    assert len(layouts) == 3


def test_browse_from_a_to_b_and_keep_the_middle(user):
    a, b = user.pin_two()
    assert b.scene.recipe.orientation == a.scene.recipe.orientation
    assert b.scene.room == a.scene.room
    panel, volumes = user.window.blend_panel, []

    def note_volume():
        user.settle()
        volumes.append(user.controller.draft.design.volume.probabilities)

    user.drag(
        panel.scrubber, panel.scrubber.spot((1, 0)), panel.scrubber.spot((0, 0)), steps=8, each=note_volume
    )
    assert user.scene is a.scene
    # How evenly a model gets from one to the other is its own affair; the slider must show the way there.
    from_a, from_b = (np.abs(volumes - end.volume.probabilities).sum((1, 2, 3, 4)) for end in (a, b))
    assert from_b[0] < from_a[0] and from_a[-2] < from_b[-2]
    assert (np.minimum(from_a, from_b) > 0).any()
    user.press("End")
    user.settle()
    assert user.scene is b.scene
    assert not panel.keep.isEnabled()

    user.click(panel.scrubber, panel.scrubber.spot((0.5, 0)))
    user.click(panel.keep)
    user.settle()
    assert user.scene.recipe.latent not in (a.scene.recipe.latent, b.scene.recipe.latent)
    assert (user.state.drawable.faults, user.controller.draft.point, user.controller.draft.problem) == (
        (),
        None,
        None,
    )


def test_edits_outlast_lambda_and_style(user):
    bed, plan = user.first("bed"), user.window.room_panel.plan
    doomed = next(piece for piece in reversed(user.scene.pieces) if piece.label != "bed")
    user.select(doomed.name)
    user.press("Del")
    centre = user.scene.room.polygon.centroid.coords[0]
    grip = bed.to_room(bed.size[0] / 3, bed.size[1] / 4)
    user.drag(plan, plan.paper.at(grip), plan.paper.at(np.add(grip, centre) - bed.position[:2]))
    moved = user.piece(bed.name)
    assert dist(moved.position[:2], centre) < 0.05

    for share in (0.0, 1.0):
        user.slide(user.window.design_panel.weight, share)
        user.settle()
    choice = user.window.design_panel.style_choice
    choice.setFocus()
    user.press("End")
    user.settle()
    assert user.scene.style == choice.currentData() is not None
    assert [piece for piece in user.scene.pieces if piece.label == "bed"] == [moved]
    assert not any(
        p.label == doomed.label and dist(p.position, doomed.position) < 0.15 for p in user.scene.pieces
    )


def test_undo_all_the_way(user):
    start, start_pixels, name = user.scene, user.pixels(), user.first("bed").name
    user.select(name)
    for keys in ("R", "Ctrl+D", "Del", "G", "T", "P", "G", "P"):
        user.press(keys)
        user.settle()
    user.slide(user.window.design_panel.weight, 0.1)
    user.type(user.window.room_panel.sides[0], "4.8")  # before λ has been answered
    user.click(user.window.room_panel.shapes["cut_corner"])
    user.settle()
    user.leave_fields()
    end = user.scene
    assert user.controller.history.count() == 11

    while user.window.commands["undo"].isEnabled():
        user.press("Ctrl+Z")
    user.press("Esc")
    user.settle()
    assert user.scene is start
    assert not user.window.isWindowModified()
    assert user.window.room_panel.sides[0].text() == "4.20 m"
    assert share_changed(start_pixels, user.pixels()) < 1e-4  # a few pixels of shadow may round otherwise

    for _ in range(10):
        user.press("Ctrl+Shift+Z")
    user.settle()
    assert user.scene.room.outline == ((0, 0), (4.8, 0), (4.8, 3.6), (0, 3.6)), (
        "the step that was overtaken is done now"
    )
    user.press("Ctrl+Y")
    assert user.scene is end


def test_old_steps_give_up_their_volumes_and_get_them_back(user, monkeypatch):
    monkeypatch.setattr(memory, "VOLUME_BYTES", 1)
    user.press("6")
    user.select(user.first("bed").name)
    user.press("]")
    user.settle()
    edited, bed, before = user.scene, user.first("bed"), user.controller.draft.design.volume.probabilities
    user.press("G")
    user.settle()
    history = user.window.gallery.sections["history"]
    assert sum(tile.draft.has_volume for tile in history) <= 1
    user.controller.history.undo()
    assert user.scene is edited
    assert not user.controller.draft.has_volume
    designing.set_collision_weight(user.controller, 5)
    user.settle()
    assert np.allclose(user.controller.draft.design.volume.probabilities, before, atol=1e-3)
    assert (user.first("bed"), user.scene.recipe.collision_weight) == (bed, 5)


def test_save_reopen_export(user, tmp_path):
    path = tmp_path / "Zoë's 4.2 m room.json"
    pinned = user.pin_two()
    user.select(user.first("bed").name)
    for keys in ("]", "L"):
        user.press(keys)
    user.settle()
    saved, volume = user.scene, user.controller.draft.design.volume

    user.press("Ctrl+N")
    user.click_titled(user.dialog(QMessageBox), "Cancel")
    assert user.scene is saved
    user.press("Ctrl+N")
    user.click_titled(user.dialog(QMessageBox), "Save")
    user.choose_file(path.with_suffix(""))
    wait_until(lambda: user.scene is not saved)
    user.settle()
    assert read_scene(path) == saved

    user.press("Ctrl+O")
    user.choose_file(path)
    wait_until(lambda: user.window.files.path)
    user.settle()
    assert user.scene == saved
    assert np.allclose(user.controller.draft.design.volume.probabilities, volume.probabilities, atol=1e-3)
    assert user.window.windowTitle().startswith(path.name)
    assert user.state.settings.recent == [str(path)]

    user.slide(user.window.design_panel.weight, 0.0)
    user.settle()
    (bed,) = (piece for piece in user.scene.pieces if piece.label == "bed")
    assert alike(bed, next(piece for piece in saved.pieces if piece.label == "bed"))
    export(user, tmp_path / "again.glb")
    assert {piece.name for piece in user.scene.pieces} <= set(
        trimesh.load_scene(tmp_path / "again.glb").graph.nodes
    )

    assert [pin and pin.scene for pin in user.controller.draft.pins] == [
        pinned[0].scene,
        pinned[1].scene,
        None,
        None,
    ]
    scrubber = user.window.blend_panel.scrubber
    user.click(scrubber, scrubber.spot((0.5, 0)))
    user.settle()
    assert (user.scene.recipe.seed, user.controller.draft.problem) == (None, None)
