"""Measuring, moving several pieces, and drawing fixed things, in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from app.controllers import editing
from app.state.document import Notice
from app.ui import plan_tools
from app.ui.opening_dialog import OpeningDialog
from app.ui.plan_measures import figures_of, handles_of
from engine.editing import measures
from engine.geometry.footprints import boxes_meet
from engine.props import props_of
from engine.scene import Piece
from tests.app.window.driver import wait_until
from tests.app.window.test_editing import load_plain_room

PICTURE = Piece("picture_1", "picture", "", (2.1, 3.585, 1.5), (0.8, 0.03, 0.5))


@pytest.fixture
def plan(user):
    load_plain_room(user)
    user.press("6")
    return user.window.canvas.plan


def click(user, plan, point, **how):
    user.click(plan, plan.paper.at(point), **how)


def drag(user, plan, start, end, **how):
    user.drag(plan, plan.paper.at(start), plan.paper.at(end), **how)


def choose(user, title):
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == title))
    user.press("Return")


def undone(user, steps=1):
    for _ in range(steps):
        user.press("Ctrl+Z")
    return user.scene


def test_a_gap_is_typed_and_keys_nudge_in_three_steps(user, plan):
    before, bed = user.scene, user.first("bed")
    click(user, plan, bed.position[:2])

    def type_right_gap(text):
        figure = max(figures_of(user.state.gaps, plan.paper), key=lambda figure: figure.area.x())
        user.click(plan, figure.area.center())
        user.type(QApplication.focusWidget(), text)

    type_right_gap("60")
    assert user.scene == before and "no room" in user.notices
    type_right_gap("60 cm")
    assert user.first("bed").polygon.bounds[2] == pytest.approx(3.6)
    for keys in ("Left", "Shift+Left", "Ctrl+Right"):
        user.press(keys)
    assert user.first("bed").polygon.bounds[2] == pytest.approx(3.6 - 0.29)
    assert undone(user, 2) == before


def test_a_piece_dragged_to_a_wall_turns_its_back_while_the_plan_shows_where_it_suits(user, plan):
    before, bed = user.scene, user.first("bed")
    drag(user, plan, bed.position[:2], (0.2, 1.6), each=lambda: wait_until(lambda: user.state.suitability))
    assert user.first("bed").yaw == 90 and user.first("bed").polygon.bounds[0] == pytest.approx(0)
    assert user.state.suitability is None
    assert undone(user) == before


def test_several_pieces_move_turn_lock_and_go_together(user, plan):
    before = user.scene
    bed, stand, lamp = before.pieces
    drag(user, plan, (3.9, 1.2), (0.2, 3.5))
    assert user.state.selected_names == {bed.name, stand.name, lamp.name}
    click(user, plan, bed.position[:2])
    assert user.state.selected_names == {bed.name}
    click(user, plan, stand.to_room(0.17, -0.15), held=Qt.KeyboardModifier.ControlModifier)
    assert user.state.selected_names == {bed.name, stand.name}

    drag(user, plan, bed.position[:2], np.add(bed.position[:2], (0.6, -0.6)))
    shifts = [
        np.subtract(new.position, old.position)
        for old, new in zip(before.pieces, user.scene.pieces, strict=True)
    ]
    assert np.array(shifts) == pytest.approx(np.array([[0.6, -0.6, 0]] * 3), abs=0.02)
    user.press("R")
    assert [piece.yaw for piece in user.scene.pieces] == [90] * 3
    user.press("L")
    user.press("O")
    assert [(piece.locked, piece.owned) for piece in user.scene.pieces] == [(True, True)] * 2 + [
        (False, False)
    ]
    user.press("Del")
    assert user.scene.pieces == ()
    assert undone(user, 5) == before


def test_a_rug_is_moved_and_deleted_without_its_bed(user, plan):
    before, rug = user.scene, props_of(user.scene)[0]
    corner = rug.to_room(rug.size[0] * 0.3, 0.1 - rug.size[1] / 2)
    click(user, plan, corner)
    drag(user, plan, corner, np.add(corner, (0, -0.4)))
    assert user.piece("rug").position[1] == pytest.approx(rug.position[1] - 0.4, abs=0.02)
    user.press("Del")
    assert not user.piece("rug") and user.scene.pieces == before.pieces
    assert undone(user, 2) == before


def test_a_picture_is_dragged_and_keyed_up_its_wall(user):
    load_plain_room(user)
    before = replace(user.scene, pieces=(*user.scene.pieces, PICTURE))
    editing.commit(user.controller, "", before)
    user.settle()
    user.pixels()
    user.drag(user.viewport, user.on_screen((2.1, 3.57, 1.75)), user.on_screen((2.6, 3.57, 2.05)))
    hung = user.piece(PICTURE.name).position
    assert hung == pytest.approx((2.6, 3.585, 1.8), abs=0.03)
    assert "above the floor" in user.window.canvas.hint.text()
    for keys in ("Down", "PgDown", "Right"):
        user.press(keys)
    assert np.subtract(user.piece(PICTURE.name).position, hung) == pytest.approx((0.05, 0, -0.1))
    assert undone(user, 2) == before


def test_the_ruler_snaps_to_walls_and_furniture(user, plan, monkeypatch):
    lines, before = [], user.scene
    monkeypatch.setattr(plan_tools, "paint_ruler", lambda _painter, _paper, line, _unit: lines.append(line))
    edge = user.first("bed").polygon.bounds[2]
    user.click(user.window.canvas.ruler)
    drag(user, plan, (edge + 0.03, 2.5), (4.17, 2.53))
    user.hover(plan)
    plan.repaint()
    assert lines[-1].length == pytest.approx(4.2 - edge) and user.scene == before
    user.press("Esc")
    assert user.state.tool is None


def test_a_radiator_is_drawn_resized_and_moved_and_designs_are_made_around_it(user, plan):
    before = user.scene
    user.window.canvas.fixtures.menu().popup(QPoint())
    choose(user, "Radiator")
    drag(user, plan, (0.1, 1.0), (0.1, 1.8))
    radiator = user.state.selected_piece
    assert radiator.fixed and radiator.polygon.bounds == pytest.approx((0, 1.0, 0.1, 1.8))
    handle = handles_of(user.state, user.scene.room, plan.paper)[measures.RIGHT]
    user.drag(plan, handle, plan.paper.at((0.05, 2.2)))
    assert user.state.selected_piece.polygon.bounds == pytest.approx((0, 1.0, 0.1, 2.2))
    drag(user, plan, (0.07, 1.6), (1.5, 0.1))
    radiator = user.state.selected_piece
    assert radiator.fixed and radiator.yaw == 180
    user.press("G")
    user.settle()
    assert [piece for piece in user.scene.pieces if boxes_meet(piece, radiator)] == [radiator]
    assert undone(user, 4) == before


def test_a_door_is_swung_by_hand_and_changed_from_its_menu(user, plan):
    def way():
        (door,) = user.controller.draft.request.room.openings
        return door.kind, door.swing, door.hinge

    before = way()
    drag(user, plan, (3.6, 0.3), (3.1, -0.3))
    assert way() == ("door", "out", "start")
    click(user, plan, (3.2, -0.3), double=True)
    user.dialog(OpeningDialog).hinge.setFocus()
    user.press("End")
    user.press("Return")
    assert way() == ("door", "out", "both")
    for title, expected in (
        ("One leaf", ("door", "out", "start")),
        ("Hinge on the other side", ("door", "out", "end")),
        ("Opens by sliding", ("door", "slide", "end")),
        ("No door: a passage", ("passage", None, None)),
    ):
        spot = plan.paper.at((3.45, 0)).toPoint()
        QApplication.sendEvent(
            plan, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, plan.mapToGlobal(spot))
        )
        choose(user, title)
        assert way() == expected
    undone(user, 6)
    assert way() == before


def test_a_notice_covers_no_length(user, plan):
    user.controller.tell(Notice("A long complaint. " * 20, alarming=True))
    covered = user.window.canvas.notices.geometry()
    for wall in user.scene.room.walls:
        assert plan.mapToParent(plan.paper.length_centre(wall) + QPointF(0, 8)).y() < covered.top()


def test_a_chimney_breasts_depth_is_shown_and_typed(user, plan):
    user.click(user.window.room_panel.shapes["chimney"])
    user.click(plan, plan.paper.length_centre(user.scene.room.walls[5]))
    user.type(QApplication.focusWidget(), "35 cm")
    lengths = [wall.length for wall in user.scene.room.walls]
    assert lengths == pytest.approx([4.2, 3.6, 1.5, 0.35, 1.2, 0.35, 1.5, 3.6])
