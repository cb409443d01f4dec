"""A home's plan in the real window: drawing rooms, dragging them and their walls, and tracing a picture."""

from dataclasses import replace

import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QSlider

from app.controllers import editing, gallery
from app.state.home_draft import SavedHome
from app.ui.plan_picture import PageDialog
from engine.editing import underlay
from engine.editing.home_openings import twins_of
from engine.geometry.walls import is_wall_less
from engine.home import Underlay
from tests.app.window import monkey_home_plan
from tests.app.window.driver import NO_KEY, wait_until
from tests.app.window.monkey import Monkey, check_screen
from tests.app.window.monkey_homes import small_flat


@pytest.fixture(scope="module")
def furnished():
    """Filled by the first test that asks, and never changed."""
    return []


@pytest.fixture
def user(user, monkeypatch):
    monkeypatch.setattr(gallery, "PAGE", 1)
    user.press("6")
    return user


@pytest.fixture
def plan(user, furnished):
    """Of the small flat: a hall 1.6 m wide, an office east of it, and a bedroom north of both."""
    if furnished:
        user.window.files.begin(furnished[0])
    else:
        user.window.files.load(SavedHome(small_flat()), None)
    user.settle()
    furnished.append(user.controller.home)
    user.leave_fields()
    return user.window.canvas.home_plan


def home(user):
    return user.controller.home.home


def bounds(user, name, within=1e-6):
    return pytest.approx(home(user).rooms[name].room.polygon.bounds, abs=within)


def door(user, name, other):
    return next(o for (n, o), twins in twins_of(home(user)).items() if (n, twins[0][0]) == (name, other))


def drag(user, plan, start, end, **options):
    user.drag(plan, plan.paper.at(start), plan.paper.at(end), **{"steps": 2} | options)


def choose(user, title):
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(next(a for a in menu.actions() if a.text() == title)).center())


def right_click(user, plan, point, title):
    spot = plan.paper.at(point).toPoint()
    QApplication.sendEvent(
        plan, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, plan.mapToGlobal(spot))
    )
    choose(user, title)


def undoes_to(user, before):
    """In one step."""
    user.settle()
    check_screen(user)
    assert home(user) != before
    user.controller.history.undo()
    return home(user) == before


def test_a_single_room_becomes_a_home_when_a_second_is_drawn(user):
    user.press("N")
    plan, pieces = user.window.canvas.home_plan, user.scene.pieces
    drag(user, plan, (-0.04, 0.04), (-2.1, 1.9))
    user.press("Esc")
    assert not user.controller.home and not plan.tool.outline
    drag(user, plan, (0.03, -0.03), (4.17, -1.6))
    choose(user, "Hall")
    assert bounds(user, "hall", 0.03) == (0, -1.6, 4.2, -0.1)
    assert door(user, "bedroom", "hall")
    user.settle()
    check_screen(user)
    assert home(user).rooms["hall"].pieces
    user.press("Ctrl+Z")
    assert not user.controller.home and user.scene.pieces == pieces
    user.press("Esc")
    assert user.window.canvas.plan.isVisible()


def test_a_room_is_drawn_corner_by_corner(user, plan):
    before = home(user)
    user.click(user.window.home_panel.add_room)
    for corner in ((4.75, 0), (6.8, 0.04), (7.5, 1), (6.8, 2), (5.8, 3.03), (4.75, 3), (4.8, 0)):
        user.click(plan, plan.paper.at(corner))
        if corner == (7.5, 1):
            user.press("Backspace")
    choose(user, "Balcony")
    assert len(home(user).rooms["balcony"].room.walls) == 5
    assert bounds(user, "balcony", 0.06) == (4.8, 0, 6.8, 3)
    assert door(user, "office", "balcony")
    assert undoes_to(user, before)
    drag(user, plan, (1, 4), (3, 6))
    assert "a room there already" in user.notices


def test_a_party_wall_is_dragged_and_stops_at_a_door(user, plan):
    before = home(user)
    drag(user, plan, (1.65, 2.5), (2.15, 2.5))
    assert (bounds(user, "hall"), bounds(user, "office")) == ((0, 0, 2.1, 3), (2.2, 0, 4.7, 3))
    assert undoes_to(user, before)
    hints = []
    drag(user, plan, (1.65, 2.5), (0.35, 2.5), each=lambda: hints.append(user.window.canvas.hint.text()))
    assert home(user).rooms["hall"].room.polygon.bounds[2] == pytest.approx(0.95, abs=0.06)
    assert "too little of the hall" in hints[-1]


def test_a_room_is_moved_with_its_furniture(user, plan):
    user.controller.mark_kept()
    before = home(user)
    for _ in range(3):
        user.press("-")
    drag(user, plan, (3, 1.5), (2, 1.5))
    assert "would put the office into the hall" in user.notices and home(user) == before
    drag(user, plan, (3, 1.5), (3.02, 0.5))
    assert bounds(user, "office", 0.03) == (1.7, -1, 4.7, 2)
    shift = home(user).rooms["office"].room.polygon.bounds[1]
    user.settle()
    for old, new in zip(before.rooms["office"].pieces, home(user).rooms["office"].pieces, strict=True):
        assert new.position == pytest.approx((old.position[0], old.position[1] + shift, old.bottom), abs=1e-5)
    assert undoes_to(user, before)


def test_doors_and_walls_are_changed_on_both_sides(user, plan):
    before = home(user)
    drag(user, plan, (1.65, 1.4), (1.65, 2.2))
    assert door(user, "hall", "office").start[1] == door(user, "office", "hall").start[1] > 1.7
    assert undoes_to(user, before)
    right_click(user, plan, (1.65, 1.4), "Delete")
    assert "leave the office with no way in" in user.notices
    for point, title, holds in (
        ((1.65, 1.4), "Opens by sliding", lambda: door(user, "hall", "office").swing == "slide"),
        ((3, 3.05), "Add a door here", lambda: door(user, "bedroom", "office")),
        ((3, 1.5), "Remove the room", lambda: len(home(user).rooms["hall"].room.doors) == 2),
    ):
        right_click(user, plan, point, title)
        assert holds() and undoes_to(user, before)
    right_click(user, plan, (1.62, 2.6), "Open the wall to the office")
    assert is_wall_less(home(user).rooms["office"].room, door(user, "office", "hall"))
    drag(user, plan, (1.62, 2.6), (2.02, 2.6))
    assert bounds(user, "hall") == (0, 0, 2, 3)
    right_click(user, plan, (2.02, 2.6), "Put the wall back")
    assert door(user, "office", "hall").kind == "door"


def test_a_room_in_hand_is_edited_among_its_neighbours(user, plan):
    before, own = home(user), user.window.canvas.plan
    user.click(plan, plan.paper.at((1.65, 1.4)))
    assert own.isVisible() and user.state.selection in before.rooms[user.state.room].room.doors
    editing.delete(user.controller)
    assert "no way in" in user.notices
    user.controller.take("office")
    drag(user, own, (3.2, 3.03), (3.2, 2.53))
    assert bounds(user, "bedroom") == (0, 2.6, 4.7, 6.6)
    assert undoes_to(user, before)
    user.click(own, own.paper.at((1.1, 0.6)))
    assert user.state.room == "hall"
    user.press("Esc")
    assert plan.isVisible()
    small = user.window.home_panel.plan
    user.click(small, small.paper.at((2, 5)))
    assert user.state.room == "bedroom"


def test_the_plan_zooms_about_the_pointer_pans_and_measures(user, plan):
    fitted, spot = plan.paper, plan.paper.at((1, 5))
    wheel = QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(plan, QWheelEvent(spot, plan.mapToGlobal(spot), *wheel))
    assert plan.paper.scale > fitted.scale and plan.paper.metres(spot) == pytest.approx((1, 5))
    user.drag(plan, QPoint(10, 100), QPoint(40, 120))
    assert plan.paper.metres(spot + QPointF(30, 20)) == pytest.approx((1, 5))
    user.press("0")
    assert plan.paper == fitted and user.controller.history.count() == 0
    user.click(user.window.canvas.ruler)
    drag(user, plan, (0.03, 0.03), (4.67, 0.03))
    assert plan.tool.ends == [(0, 0), (4.7, 0)]


def sketch():
    """A room of 4 x 3 m at 100 pixels a metre, on red paper."""
    image = Image.new("RGB", (600, 500), "red")
    ImageDraw.Draw(image).rectangle((90, 90, 509, 409), outline="black", width=10)
    return image


def test_a_picture_is_scaled_traced_moved_faded_and_saved(user, tmp_path):
    def on_picture(x, y):
        (left, top), metres = home(user).underlay.corner, home(user).underlay.width / 600
        return left + x * metres, top - y * metres

    def redness():
        colour = plan.grab().toImage().pixelColor(plan.paper.at(on_picture(40, 250)).toPoint())
        return colour.red() - colour.green()

    def from_menu():
        (menu := user.window.canvas.picture.menu()).popup(plan.mapToGlobal(QPoint(50, 50)))
        return menu

    sketch().save(tmp_path / "flat.png")
    user.drop(tmp_path / "flat.png")
    plan = user.window.canvas.home_plan
    assert plan.isVisible() and not home(user).rooms
    assert user.window.canvas.hint.isVisible() and "both ends" in user.window.canvas.hint.text()
    wait_until(lambda: redness() > 100)
    for x in (100, 500):
        user.click(plan, plan.paper.at(on_picture(x, 400)))
    user.type(plan.tool.field, "400")
    assert "another unit" in user.notices
    user.type(plan.tool.field, "400 cm")
    assert home(user).underlay.width == pytest.approx(6, rel=0.01)
    drag(user, plan, on_picture(100, 100), on_picture(500, 400))
    choose(user, "Office")
    assert home(user).rooms["office"].room.polygon.area == pytest.approx(12, rel=0.03)
    user.settle()
    traced = home(user)

    from_menu()
    choose(user, "Move it")
    drag(user, plan, on_picture(300, 250), on_picture(400, 250))
    assert home(user).underlay.corner[0] == pytest.approx(traced.underlay.corner[0] + 1, abs=0.03)
    assert undoes_to(user, traced)
    user.slide((menu := from_menu()).findChild(QSlider), 0.1)
    menu.close()
    assert 0 < redness() < 50 and undoes_to(user, traced)
    from_menu()
    choose(user, "Remove it")
    assert not user.state.tool and undoes_to(user, traced)

    user.window.files.save(tmp_path / "flat.json")
    user.window.files.open(tmp_path / "flat.json")
    user.settle()
    assert home(user) == traced and redness() > 100


def test_a_page_of_a_pdf_goes_under_the_home(user, plan, tmp_path, monkeypatch):
    monkeypatch.setattr(underlay, "LONGEST_SIDE", 300)
    before, path = home(user), tmp_path / "brochure.pdf"
    path.write_text("no picture")
    user.drop(path)
    assert "brochure.pdf" in user.notices and home(user) == before
    Image.new("RGB", (100, 200)).save(path, save_all=True, append_images=[sketch()])
    user.window.commands["trace"].trigger()
    user.choose_file(path)
    dialog = user.dialog(PageDialog)
    user.click_titled(dialog, "Next")
    wait_until(dialog.trace.isEnabled)
    user.click(dialog.trace)
    assert underlay.decoded(home(user).underlay.image).size == (300, 250)
    assert home(user).rooms == before.rooms and user.state.tool == "scale"
    assert undoes_to(user, before) and not user.state.tool


def test_a_damaged_picture_in_a_file_is_reported_and_kept(user, plan):
    picture = Underlay(b"no picture", (0, 0), 5)
    user.controller.commit("Spoil", replace(user.controller.home, underlay=picture))
    wait_until(lambda: "picture cannot be shown" in user.notices)
    assert user.controller.home.saved.home.underlay == picture


def test_random_work_on_the_plan(user, plan, tmp_path):
    monkey = Monkey(user, 3, tmp_path)
    for action in monkey_home_plan.whole_actions(monkey):
        for _ in range(2):
            user.controller.take(None)
            action()
    user.settle()
    check_screen(user)
    assert user.controller.history.count() >= 3
