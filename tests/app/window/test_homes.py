"""Homes in the real window: the whole, a room in hand, the list of rooms, and files."""

from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QMessageBox, QToolButton
from shapely import Point

from app.controllers import designing, editing, furnishing, gallery, homes
from app.controllers.files import read_saved
from app.controllers.picture_process import PictureProcess
from app.state import favourites, memory
from app.state.home_draft import SavedHome
from app.state.walking import room_at
from app.ui.compare_dialog import CompareDialog
from app.ui.new_home_dialog import NewHomeDialog
from engine import plans
from engine.editing import openings
from engine.editing.homes import room_added
from engine.export.formats import export
from engine.scene_file.homes import read_home
from engine.wishes import Wish
from tests.app.window.driver import wait_until
from tests.app.window.monkey import Monkey, check_screen
from tests.app.window.monkey_homes import box, choose_type, small_flat


@pytest.fixture(scope="module")
def furnished():
    """Filled by the first test that asks, and never changed."""
    return []


@pytest.fixture
def no_ideas(monkeypatch):
    monkeypatch.setattr(gallery, "PAGE", 0)


@pytest.fixture
def drawn():
    """Asks for the 3D view, whose frames take most of the time."""


@pytest.fixture
def user(user, furnished, no_ideas, request):
    """At the small flat, seen whole, on its plan."""
    if furnished:
        user.window.files.begin(furnished[0])
    else:
        user.window.files.load(SavedHome(small_flat()), None)
    user.controller.document.update(viewpoint="orbit" if "drawn" in request.fixturenames else "plan")
    user.settle()
    furnished.append(user.controller.home)
    user.leave_fields()
    return user


def rooms(user):
    user.settle()
    check_screen(user)
    return user.controller.home.home.rooms


def changed(user, before):
    return {name for name, scene in rooms(user).items() if scene != before.get(name)}


def row(user, name):
    return next(each for each in user.window.rooms_panel.rows if each.room == name)


def take(user, name):
    user.click(row(user, name).enter)
    user.settle()
    user.leave_fields()


def test_a_clicked_room_is_worked_on_while_the_others_stay(user, drawn):
    first, window = rooms(user), user.window
    assert all(scene.pieces for scene in first.values()) and not window.room_panel.isVisible()
    user.click(user.viewport, user.on_screen((3.2, 4.8, 0)))
    user.settle()
    assert user.state.room == "bedroom" and window.room_panel.isVisible() and user.state.draft.has_volume
    assert user.scene.room.polygon.contains(Point(user.state.eye.place).buffer(0.1))
    user.click(window.design_panel.wishes.itemAt(0).widget().findChild(QToolButton))  # its part in the home
    assert not user.state.draft.request.wishes
    user.press("Ctrl+Z")
    user.press("G")
    assert changed(user, first) == {"bedroom"}
    user.click(window.canvas.in_hand.back)
    second = rooms(user)
    assert user.state.whole and window.rooms_panel.isVisible() and not window.canvas.in_hand.isVisible()
    user.press("Ctrl+Z")
    assert rooms(user) == first and user.state.room == "bedroom"  # undo shows where it happens
    user.press("Ctrl+Y")
    style = next(name for name in user.state.info.styles if name != user.scene.style)
    designing.set_style(user.controller, style)
    assert rooms(user) == {name: replace(scene, style=style) for name, scene in second.items()}
    user.press("Esc")
    assert user.state.whole


def test_a_shared_door_and_wall_reach_the_neighbour_in_one_step(user):
    first = rooms(user)
    take(user, "office")
    room = user.scene.room
    moved = openings.opening_moved(room, room.doors[0], (1.7, 2.2), 0.05)
    designing.set_room(user.controller, moved, "Move the door")
    assert changed(user, first) == {"office", "hall"}
    assert any(door.start[0] == 1.6 and door.start[1] > 1.5 for door in rooms(user)["hall"].room.doors)
    user.type(user.window.room_panel.sides[1], "3.4")
    assert rooms(user)["bedroom"].room.outline != first["bedroom"].room.outline
    user.leave_fields()
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert rooms(user) == first


def test_the_whole_is_generated_around_locks_and_wishes_and_has_ideas(user, monkeypatch):
    first, controller = rooms(user), user.controller
    take(user, "office")
    designing.set_wish(controller, "shelves", Wish.forbid("shelves"))
    user.settle()
    editing.toggle_lock(controller, (desk := user.first("desk")).name)
    monkeypatch.setattr(gallery, "PAGE", 2)
    user.press("H")
    user.rest()
    idea = user.window.gallery.sections["ideas"][1]
    user.click_row(user.window.gallery_strip.tiles, 1)
    assert rooms(user) == idea.scene.rooms and changed(user, first) == set(first)
    assert replace(desk, locked=True) in rooms(user)["office"].pieces
    assert Wish.forbid("shelves") in controller.home.rooms["office"].request.wishes
    assert user.window.design_panel.seed.text() == "1"
    user.slide(user.window.design_panel.weight, 1.0)
    assert {scene.recipe.collision_weight for scene in rooms(user).values()} == {20}


def test_the_list_renames_retypes_and_removes_and_says_what_is_amiss(user, monkeypatch):
    monkeypatch.setattr(memory, "VOLUME_BYTES", 1)  # so that undo meets rooms without their volumes
    first = rooms(user)
    assert (row(user, "office").area.text(), row(user, "office").type.text()) == ("9.0 m²", "Office")
    user.type(row(user, "bedroom").name, "Hall")
    assert "Another room is called Hall" in user.notices
    user.type(row(user, "bedroom").name, "<b>Zoë's")
    assert rooms(user)["<b>Zoë's"] == first["bedroom"]
    choose_type(user, row(user, "office"), "Bedroom")
    assert changed(user, first) == {"<b>Zoë's", "bedroom"}
    assert not Wish("double_bed").count(rooms(user)["bedroom"].pieces)  # the main bedroom has that
    choose_type(user, row(user, "bedroom"), "Storeroom")
    assert not rooms(user)["storeroom"].pieces and not row(user, "storeroom").trouble.isVisible()
    take(user, "storeroom")
    furnishing.add(user.controller, next(e for e in user.state.info.entries.values() if e.label == "shelves"))
    user.press("H")
    shelves = rooms(user)["storeroom"].pieces
    user.click(row(user, "hall").remove)
    designing.generate(user.controller)
    assert rooms(user)["storeroom"].pieces == shelves != ()
    assert list(rooms(user)) == ["<b>Zoë's", "storeroom"]
    far = user.controller.home.home.with_scene(
        "cell", replace(first["hall"], room=box("bedroom", 8, 0, 9.3, 1.3), pieces=())
    )
    homes.apply(user.controller, "Add a room", far)
    user.settle()
    trouble = row(user, "cell").trouble.text()
    assert "No door or passage" in trouble and user.controller.home.rooms["cell"].problem[:50] in trouble
    user.controller.history.setIndex(0)
    assert rooms(user) == first
    take(user, "office")
    assert user.state.draft.has_volume and user.scene == first["office"]


def test_a_walk_leads_from_the_entrance_through_a_door(user, drawn):
    user.press("7")
    home = user.controller.home.home
    assert user.state.eye.place == pytest.approx((0.8, 0.3))
    user.controller.document.update(eye=replace(user.state.eye, yaw=90))
    user.viewport._approach(15)
    user.press("Up")
    assert room_at(home, user.state.eye.place) == "bedroom"
    assert user.viewport.stage.renderer.GetActiveCamera().GetPosition() == pytest.approx((0.8, 4.3, 1.5))
    user.click(user.viewport, double=True)
    assert user.state.room == "bedroom"


def test_a_single_room_becomes_a_home_and_back(user):
    user.window.files.new()
    user.settle()
    single, controller = user.scene, user.controller
    assert not user.window.canvas.in_hand.isVisible() and not user.window.rooms_panel.isVisible()
    right = single.room.polygon.bounds[2] + 0.1
    corners = box("bathroom", right, 0, right + 2.2, 2.4).outline
    homes.apply(controller, "Add a room", room_added(homes.home_before(controller), "bathroom", corners))
    assert [bool(scene.pieces) for scene in rooms(user).values()] == [True, True] and user.state.whole
    user.press("Ctrl+Z")
    user.settle()
    assert user.scene == single and not controller.home


def test_new_home_offers_the_built_in_plans(user):
    user.press("Ctrl+Shift+N")
    dialog = user.dialog(NewHomeDialog)
    wait_until(dialog.tiles.count)
    assert dialog.tiles.item(0).text().startswith("Studio flat") and dialog.tiles.count() == 4
    user.click_row(dialog.tiles, 0)
    assert Wish("bed").count(rooms(user)["studio"].pieces)
    user.press("Ctrl+Shift+N")
    user.click(user.dialog(NewHomeDialog).empty)
    assert not rooms(user) and user.state.viewpoint == "plan" and not user.window.commands["save"].isEnabled()


def test_a_home_is_saved_and_kept_from_a_crash_with_its_pins_and_edits(user, tmp_path):
    take(user, "bedroom")
    user.press("P")
    editing.select(user.controller, name := user.first("bed").name)
    user.press("Left")
    before, copy = rooms(user), user.window.recovery._path
    wait_until(lambda: copy.exists() and read_saved(copy) == user.controller.home.saved)
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "flat.json")
    wait_until(user.controller.history.isClean)
    user.drop(tmp_path / "flat.json")
    assert rooms(user) == before and user.state.whole and user.window.files.path == tmp_path / "flat.json"
    bedroom = user.controller.home.rooms["bedroom"]
    assert (
        bedroom.pins[0].has_volume
        and name in bedroom.edited
        and len(bedroom.edited) < len(bedroom.scene.pieces)
    )


def test_another_program_s_plan_shows_its_notes_guesses_and_levels_and_is_never_saved_over(
    user, tmp_path, monkeypatch
):
    (scan := tmp_path / "scan.json").write_text("the scan")
    home = user.controller.home.home

    def read(_, level):
        subject = home.without("bedroom") if level == "Attic" else home
        return plans.Plan(
            subject,
            ("Ground", "Attic"),
            level or "Ground",
            ("office",),
            ("A stair was left out.",),
            imported=True,
        )

    monkeypatch.setattr(plans, "open_plan", read)
    user.drop(scan)
    assert "A stair was left out." in user.notices
    assert [each.guess.isVisible() for each in user.window.rooms_panel.rows] == [False, False, True]
    user.click_titled(user.window.canvas.notices, "Open Attic")
    assert list(rooms(user)) == ["hall", "office"]
    assert [action.text() for action in user.window.file_menu.levels.actions()] == ["Ground"]
    user.click(row(user, "office").guess)
    assert not row(user, "office").guess.isVisible() and user.window.files.path is None
    user.window.files.save(scan, may_replace=True)
    user.settle()
    assert scan.read_text() == "the scan" and "Choose another name" in user.notices


@pytest.mark.parametrize("suffix", [".dxf", ".sh3d"])
def test_a_dropped_plan_opens_as_a_home(user, tmp_path, suffix):
    export(path := tmp_path / f"flat{suffix}", small_flat(), user.controller.backend.designer.catalogue)
    user.drop(path)
    assert {scene.room.type for scene in rooms(user).values() if scene.pieces} == {
        "hall",
        "bedroom",
        "office",
    }
    assert user.window.windowTitle().startswith(f"From flat{suffix}")


def test_a_home_is_starred_compared_exported_and_printed(user, tmp_path, monkeypatch):
    monkeypatch.setattr(favourites, "data_folder", lambda _: tmp_path / "starred")
    monkeypatch.setattr(PictureProcess, "render", lambda *_: Image.new("RGB", (40, 30), "red"))
    first, window = rooms(user), user.window
    user.press("F")
    user.press("G")
    second = rooms(user)
    user.click(window.gallery_strip.tabs.buttons["favourites"])
    user.settle()
    user.press("C")
    dialog = user.dialog(CompareDialog)
    wait_until(lambda: dialog.columns[1].floor.text())
    assert "Unlike the first" in dialog.columns[1].differences.text()
    user.click(dialog.columns[1].take)
    assert rooms(user) == first

    take(user, "hall")
    dialog = user.open_export()
    user.click(dialog.whole)
    user.click(dialog.scope.buttons["batch"])
    dialog.count.setValue(2)
    user.type(dialog.path, str(tmp_path / "flat.json"))
    wait_until(lambda: not QApplication.activeModalWidget())
    assert read_home(tmp_path / "flat-1.json").rooms == second
    user.press("H")
    user.press("Ctrl+P")
    dialog = user.dialog(QPrintDialog)
    dialog.printer().setOutputFileName(str(tmp_path / "print.pdf"))
    dialog.done(1)
    wait_until(lambda: "Sent" in user.notices)
    assert int(user.notices.split()[1]) > len(first)

    window.files.new()
    user.press("G")
    user.click_row(window.gallery_strip.tiles, 0)  # a home does not take a room's place unasked
    user.click_titled(user.dialog(QMessageBox), "Cancel")
    assert not user.controller.home
    monkeypatch.undo()
    window.gallery.load_favourites()


def test_random_actions_in_a_home(user, tmp_path):
    monkey = Monkey(user, 1, tmp_path)
    for count in range(40):
        monkey.act()
        if count >= 7 and monkey.while_busy:
            break
    user.settle()
    check_screen(user)
    assert monkey.while_busy
