"""Selecting and editing, the gallery and the volume's views, in the real window."""

from dataclasses import replace
from itertools import pairwise
from math import dist

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSizeF
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication, QLineEdit

from app.controllers import designing
from app.state.draft import Saved
from app.state.messages import title_of
from app.ui.catalogue_dialog import CatalogueDialog
from app.ui.opening_dialog import OpeningDialog
from app.ui.plan_painting import Paper, place_captions
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from tests.app.window.driver import RIGHT, share_changed, wait_until

DOOR = Opening("door", (3.0, 0.0), (3.9, 0.0), 0.0, 2.05)


def load_plain_room(user):
    """A bed, and a lamp on a night stand: a scene that does not depend on the layout model."""
    entries = user.state.info.entries.values()

    def piece(label, kind, x, z=0.0):
        entry = next(entry for entry in entries if entry.label == label and entry.kind == kind)
        return Piece(
            f"{label}_1", label, entry.id, (x, 3.6 - max(entry.size[1] / 2, 0.2), z), entry.size, kind=kind
        )

    stand = piece("night_stand", "night_stand", 0.6)
    pieces = piece("bed", "double", 2.1), stand, piece("lamp", "table", 0.6, stand.top)
    room = Room("bedroom", ((0, 0), (4.2, 0), (4.2, 3.6), (0, 3.6)), 2.7, (DOOR,))
    user.window.files.load(Saved(Scene(room, pieces)), None)
    user.settle()
    user.pixels()  # VTK's projection is only right once it has drawn
    return pieces


def check_picking(user):
    bed, stand, _ = load_plain_room(user)
    for piece in (bed, stand):
        user.click(user.viewport, user.on_screen((*piece.to_room(0, -piece.size[1] / 2), 0.3)))
        assert user.state.selection == piece.name
        assert [item.text() for item in user.window.pieces_panel.list.selectedItems()] == [title_of(piece)]
    user.click(user.viewport, user.on_screen((2.1, 0.5, 0)))
    assert user.state.selection is None

    grip = np.array([*bed.position[:2], 0.55])
    user.drag(user.viewport, user.on_screen(grip), user.on_screen(grip + np.array([0.5, -0.6, 0])))
    assert np.subtract(user.piece(bed.name).position, bed.position) == pytest.approx((0.5, -0.6, 0), abs=0.05)


def test_picking_and_dragging_in_3d(user):
    check_picking(user)


def test_a_drag_snaps_to_walls_carries_riders_and_shows_faults(user):
    bed, stand, lamp = load_plain_room(user)
    user.press("6")
    plan, corner = user.window.canvas.plan, np.multiply(stand.size[:2], (-0.45, 0.45))

    def drag_stand(target, each=None):
        start = user.piece(stand.name).position[:2]
        user.drag(plan, plan.paper.at(start - corner), plan.paper.at(target - corner), each=each)

    drag_stand(np.array([stand.size[0] / 2 + 0.09, 1.5]))
    moved = user.piece(stand.name)
    assert moved.polygon.bounds[0] == pytest.approx(0, abs=1e-6)
    assert np.subtract(user.piece(lamp.name).position, moved.position) == pytest.approx(
        np.subtract(lamp.position, stand.position)
    )
    assert user.controller.history.count() == 1

    seen = []
    drag_stand(np.array(bed.position[:2]), lambda: (user.settle(), seen.append(user.state.faulty)))
    assert {bed.name, stand.name} <= seen[-1], "before the button was let go"
    assert "night stand 1" in user.window.status.faults.toolTip().lower()
    user.press("Ctrl+Z")
    user.settle()
    assert "No faults" in user.window.status.faults.text()


def test_add_rotate_duplicate_and_delete(user):
    load_plain_room(user)
    user.press("A")
    dialog = user.dialog(CatalogueDialog)
    user.type(dialog.search, "wc", enter=False)
    assert {entry.label for entry in dialog.entries} == {"toilet"}
    user.type(dialog.search, "armchair", enter=False)
    entry = dialog.entries[0]
    user.click_row(dialog.tiles, 0)
    user.leave_fields()
    added = user.state.selected_piece
    assert added.model == entry.id
    user.press("Ctrl+D")
    user.settle()
    assert [piece.model for piece in user.scene.pieces].count(entry.id) == 2
    assert user.state.drawable.faults == ()
    yaw = user.state.selected_piece.yaw
    user.press("R")
    assert user.state.selected_piece.yaw == (yaw + 90) % 360
    user.select("night_stand_1")
    user.press("Del")
    assert [piece.label for piece in user.scene.pieces] == ["bed", "chair", "chair"]


def test_doors_are_dragged_measured_and_deleted(user):
    load_plain_room(user)
    user.press("6")
    plan = user.window.canvas.plan
    user.drag(plan, plan.paper.at((3.45, 0)), plan.paper.at((4.2, 1.25)))
    assert user.controller.draft.request.room.doors == (Opening("door", (4.2, 0.8), (4.2, 1.7), 0, 2.05),)
    user.click(plan, plan.paper.at((4.2, 1.25)), double=True)
    user.type(user.dialog(OpeningDialog).findChildren(QLineEdit)[1], "76 cm")
    assert user.controller.draft.request.room.doors == (Opening("door", (4.2, 0.8), (4.2, 1.56), 0, 2.05),)
    for keys, expected in (("Down", ("door", "out")), ("End", ("passage", None)), ("Up", ("door", "slide"))):
        user.click(plan, plan.paper.at((4.2, 1.2)), double=True)
        user.dialog(OpeningDialog).opens.setFocus()
        user.press(keys)
        user.press("Return")
        assert [(way.kind, way.swing) for way in user.controller.draft.request.room.openings] == [expected]
    user.click(plan, plan.paper.at((4.2, 1.2)))
    user.press("Del")
    assert user.controller.draft.request.room.openings == ()


def test_the_plan_of_a_wc_has_space_for_its_door_on_any_side():
    paper = Paper.fitting(Room.rectangle("bathroom", 0.8, 1.1), QSizeF(240, 240), False)
    assert all(0 <= along <= 240 for at in ((-0.75, -0.75), (1.55, 1.85)) for along in paper.at(at).toTuple())


def test_names_on_the_plan_turn_to_fit_and_never_meet(user):
    pieces = [
        Piece("wardrobe", "cabinet", "", (0.2, 2, 0), (1.6, 0.4, 2), 90, kind="wardrobe"),
        Piece("desk", "desk", "", (3, 2, 0), (1.4, 0.7, 0.7)),
        Piece("chair", "chair", "", (3, 1.95, 0), (0.7, 0.7, 0.9)),
    ]
    paper = Paper.fitting(Room.rectangle("bedroom", 4, 4), QSizeF(500, 500), True)
    captions = place_captions(paper, pieces, QFontMetricsF(user.window.font()))
    assert {name: caption.upright for name, caption in captions.items()} == {"wardrobe": True, "desk": False}


def test_a_wardrobe_in_the_way_is_seen_and_clicked_through(user):
    bed, *_ = load_plain_room(user)
    scene, spot = user.scene, (*bed.to_room(0, -bed.size[1] / 2), 0.3)
    without = user.pixels()
    x, y, _ = user.viewport.lens.position
    across = spot[0] + (x - spot[0]) * (0.3 - spot[1]) / (y - spot[1])  # on the line of sight
    wardrobe = Piece("screen", "cabinet", "gone/box", (across, 0.3, 0), (1.2, 0.6, 2.4), 180)
    user.controller.commit(
        "", user.controller.draft.with_scene(replace(scene, pieces=(*scene.pieces, wardrobe)))
    )
    user.settle()
    place = user.on_screen(spot).toPoint()

    def change():
        return np.abs(user.pixels() - without)[
            place.y() - 9 : place.y() + 9, place.x() - 9 : place.x() + 9
        ].mean()

    faint = change()
    assert user.viewport.piece_at(place.toPointF())[0] == bed.name
    user.select("screen")
    assert 0 < faint < change() / 2, "it is solid once it is selected"


def test_the_gallery_fills_and_remembers(user):
    strip, gallery, first = user.window.gallery_strip, user.window.gallery, user.scene
    wait_until(lambda: len(strip.tiles.cards) > 2 and strip.tiles.cards[2].picture())
    shown = gallery.sections["ideas"][2].scene
    user.click_row(strip.tiles, 2)
    user.settle()
    assert (user.scene, user.window.design_panel.seed.text()) == (shown, "2")
    user.click(user.window.design_panel.copy_seed)
    assert QApplication.clipboard().text() == "2"
    user.press("F")
    user.type(user.window.design_panel.seed, "0")
    user.settle()
    assert user.scene == first

    for section in ("favourites", "history"):
        user.click(strip.tabs.buttons[section])
        user.click_row(strip.tiles, [tile.scene for tile in gallery.sections[section]].index(shown))
        user.settle()
        assert user.scene == shown
        assert user.controller.draft.has_volume
        user.leave_fields()
        user.press("Ctrl+Z")

    user.press("M")
    user.click_row(strip.tiles, 0)
    user.settle()
    assert (
        0
        < dist(user.scene.recipe.latent, first.recipe.latent)
        < dist(shown.recipe.latent, first.recipe.latent)
    )


def test_a_wish_is_met_and_can_be_dropped(user):
    panel = user.window.design_panel
    label = next(piece.label for piece in reversed(user.scene.pieces) if piece.label != "bed")
    submenu = next(
        action.menu()
        for action in panel.wish_menu.actions()
        if action.text().lower() == label.replace("_", " ")
    )
    submenu.actions()[1].trigger()
    user.settle()
    assert label not in {piece.label for piece in user.scene.pieces}
    user.click(panel.wishes.itemAt(0).widget().children()[-1])
    user.settle()
    assert user.first(label)


def test_four_pins_make_a_pad_and_play_goes_from_a_to_b(user):
    panel, strip = user.window.blend_panel, user.window.gallery_strip
    ideas = user.window.gallery.sections
    wait_until(lambda: len(ideas["ideas"]) > 3 and ideas["ideas"][3].draft)
    drafts = [tile.draft for tile in ideas["ideas"][:4]]
    user.click_row(strip.tiles, 3, button=RIGHT)
    for keys in ("Down",) * 5 + ("Return",):  # past "Compare…" to "Pin as D"
        user.press(keys)
    for slot in range(3):
        designing.pin(user.controller, slot, drafts[slot])
    wait_until(lambda: ideas["ideas"])
    assert [tile.request.seed for tile in ideas["ideas"]] == [1, 2, 3, 4], "A's own seed is no new idea"
    for corner, draft in zip(((0, 0), (1, 0), (0, 1), (1, 1)), drafts, strict=True):
        user.drag(panel.scrubber, panel.scrubber.spot((0.5, 0.5)), panel.scrubber.spot(corner), steps=1)
        user.settle()
        assert user.scene is draft.scene

    user.click(panel.pins[0])
    user.click(panel.play)
    wait_until(lambda: user.controller.draft.point[0] > 0.06)
    user.press("G")
    wait_until(lambda: not panel.playing)
    assert user.controller.draft.point is None

    user.controller.begin(designing.reopened(Saved(drafts[0].scene, (drafts[0].scene, drafts[1].scene))))
    assert panel.scrubber.usable and not panel.pad.isChecked()


def test_the_volume_can_be_inspected(user):
    panel, furnished = user.window.volume_panel, user.pixels()
    user.press("2")
    pictures = [furnished, user.pixels()]
    bed = user.first("bed")
    user.hover(user.viewport, user.on_screen((*bed.position[:2], 0.2)))
    assert user.window.canvas.hint.text().startswith("Voxel")
    assert "%" in user.window.canvas.hint.text()
    for change in (
        lambda: user.click(panel.colouring.buttons["instance"]),
        lambda: user.click(panel.colouring.buttons["confidence"]),
        lambda: user.slide(panel.slice, 0.0),
        lambda: user.press("3"),
        lambda: user.press("4"),
        lambda: user.drag(user.viewport, QPoint(20, 100), QPoint(160, 100), steps=1),
    ):
        change()
        pictures.append(user.pixels())
    assert all(share_changed(a, b) > 0.005 for a, b in pairwise(pictures))
    assert not user.viewport.voxels[:, :, 1:].any()
    cameras = [
        stage.renderer.GetActiveCamera().GetPosition()
        for stage in (user.viewport.stage, user.viewport.beside)
    ]
    assert cameras[0] == cameras[1]

    user.click(panel.camera)
    wait_until(lambda: not panel.images["Depth"].pixmap().isNull())
    before, plan = panel.images["Depth"].pixmap().toImage(), user.window.room_panel.plan
    user.drag(plan, plan.paper.at(user.state.eye.place), plan.paper.at((2.1, 1.8)))
    wait_until(lambda: panel.images["Depth"].pixmap().toImage() != before)
    assert user.state.eye.place == pytest.approx((2.1, 1.8), abs=0.05)


def test_inside_one_walks_but_not_through_walls(user):
    user.press("7")
    start, before = user.state.eye.place, user.pixels()
    assert share_changed(before, np.array([[[0xEE, 0xED, 0xE9]]])) > 0.5
    for _ in range(30):
        user.press("Up")
    assert dist(user.state.eye.place, start) > 1
    assert 0 < user.state.eye.place[0] < 4.2
    assert 0 < user.state.eye.place[1] < 3.6
    assert share_changed(before, user.pixels()) > 0.2
