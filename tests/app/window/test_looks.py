"""Choosing colours and materials, and shadows that belong to the design on show."""

import threading

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QColorDialog

from app.render import stage
from app.ui.look_picker import LookButton, LookPicker
from engine.building.room_finishes import wall_looks
from engine.scene import Look, RoomLooks
from tests.app.window.driver import RIGHT, wait_until


def picker():
    wait_until(lambda: isinstance(QApplication.activePopupWidget(), LookPicker), 20)
    return QApplication.activePopupWidget()


def materials(user, name):
    user.settle()
    return {part.material.name for node in user.viewport.nodes if node.name == name for part in node.parts}


def test_a_piece_takes_a_colour_and_a_material_and_undo_takes_them_back(user):
    name = user.first("bed").name
    user.select(name)
    button = user.window.findChild(LookButton)
    user.click(button)
    user.click(picker().colours["#3c5070"])
    user.click(picker().materials["stripes"])
    assert "stripes_3c5070" in materials(user, name)
    user.click(picker().custom)
    dialog = user.dialog(QColorDialog)
    dialog.setCurrentColor(QColor("#123456"))
    dialog.accept()
    user.slide(user.window.design_panel.weight, 0.9)
    assert "stripes_123456" in materials(user, name)
    user.click(button)
    user.click(picker().reset)
    picker().close()
    assert user.piece(name).look is None
    user.controller.history.undo()
    assert user.piece(name).look == Look("#123456", "stripes")


def test_walls_and_the_floor_keep_their_looks_in_a_new_design(user):
    user.rest()
    hidden = user.viewport.stage.cut().hidden
    index, wall = next((i, w) for i, w in enumerate(user.scene.room.walls) if f"wall_{i + 1}" not in hidden)
    spots = (user.on_screen((*wall.point(along), 2.55)) for along in (2, 1, 3, 0.2))
    user.click(user.viewport, next(at for at in spots if not user.viewport.piece_at(at)), RIGHT)
    user.click(picker().materials["brick"])
    picker().close()
    user.window.commands["floor"].trigger()
    user.click(picker().materials["terrazzo"])
    picker().close()
    before = user.scene
    user.leave_fields()
    user.press("G")
    assert "brick_b48872" in materials(user, f"wall_{index + 1}") and user.scene.pieces != before.pieces
    assert materials(user, "floor") == {"terrazzo_dedbd4"}
    assert [look is not None for look in wall_looks(user.scene)] == [i == index for i in range(4)]
    for _ in range(3):
        user.press("Ctrl+Z")
    assert user.scene.looks == RoomLooks()


def test_no_frame_of_a_new_design_has_the_shadows_of_the_last(user, monkeypatch):
    user.rest()
    gate, bake = threading.Event(), stage.bake

    def late(*arguments):
        if threading.current_thread() is not threading.main_thread():
            gate.wait(60)
        return bake(*arguments)

    monkeypatch.setattr(stage, "bake", late)
    view = user.viewport.stage
    try:
        user.press("G")
        user.settle()
        user.viewport.plotter.render_window.Render()  # as when the window system asks for a repaint
        bed = next(node for node in user.viewport.nodes if node.name == user.first("bed").name)
        assert not view.lacks_shade and bed.parts[0] in view._lights[""].shade.samples
    finally:
        gate.set()
