"""The clutter slider, and rugs that are added by hand."""

import pytest

from app.controllers import designing, editing, gallery, homes
from app.controllers.exporting import Export
from app.state.home_draft import SavedHome
from app.ui.catalogue_dialog import CatalogueDialog
from engine.designer import Designer
from engine.editing.homes import without_room
from engine.home import scenes_of
from engine.props import floor_props, props_of
from tests.app.window.monkey_homes import small_flat


@pytest.fixture
def user(user, monkeypatch):
    """On the plan and with no ideas, as frames and searches take most of the time."""
    monkeypatch.setattr(gallery, "PAGE", 0)
    user.controller.document.update(viewpoint="plan")
    return user


def clutters(user):
    user.settle()
    return [scene.clutter for scene in scenes_of(user.state.subject).values()]


def reopen(user, path):
    user.window.files.save(path)
    user.settle()
    user.window.files.open(path)
    user.settle()
    user.leave_fields()


def test_a_drag_is_one_step_and_costs_no_search(user, monkeypatch):
    user.rest()
    before, slider = user.scene, user.window.design_panel.clutter
    monkeypatch.setattr(Designer, "design", lambda *_, **__: pytest.fail("it searched"))
    user.slide(slider, 1)
    assert clutters(user) == [1] and user.scene.pieces == before.pieces
    assert len(props_of(user.state.drawable.scene)) > 3 * len(props_of(before))
    assert user.controller.history.count() == 1 and user.controller.draft.as_generated
    designing.set_seed(user.controller, "0")
    assert clutters(user) == [1] and user.scene.pieces == before.pieces
    user.slide(slider, 0)
    assert not props_of(user.scene)
    user.controller.history.setIndex(0)
    assert user.scene == before and slider.value() == 6


def test_it_lasts_through_designs_blends_batches_and_files(user, tmp_path):
    user.pin_two()
    user.press("G")
    user.slide(user.window.design_panel.clutter, 1)  # before that design has arrived
    assert clutters(user) == [1]
    for share in (0.0, 0.4):
        designing.browse(user.controller, (share, 0.0))
        assert clutters(user) == [1]
    assert Export(tmp_path / "room.json", 2).batch(user.state.work).request.clutter == 1
    reopen(user, tmp_path / "room.json")
    user.press("G")
    assert clutters(user) == [1] and user.window.design_panel.clutter.value() == 20


def test_a_home_takes_it_whole_or_room_by_room(user, tmp_path):
    user.window.files.load(SavedHome(without_room(small_flat(), "office")), None)
    user.settle()
    user.slide(user.window.design_panel.clutter, 1)
    assert Export(tmp_path / "home.json", 2).batch(user.state.work).request.clutter == 1
    homes.apply(user.controller, "Add a room", small_flat())
    assert clutters(user) == [1, 1, 1]
    homes.retype(user.controller, "office", "storeroom")
    user.controller.take("hall")
    user.slide(user.window.design_panel.clutter, 0)
    reopen(user, tmp_path / "home.json")
    user.press("G")
    assert clutters(user) == [0, 1, 1]


def test_a_deleted_rug_is_added_again_and_the_list_shows_it(user):
    def add(title):
        user.leave_fields()
        user.press("A")
        dialog = user.dialog(CatalogueDialog)
        user.type(dialog.search, "rug", enter=False)
        user.click_row(dialog.tiles, [entry.title for entry in dialog.entries].index(title))
        user.settle()
        return user.state.selected_piece

    rug, pieces = user.piece("rug"), user.window.pieces_panel.list
    editing.select(user.controller, "rug")
    user.press("Del")
    assert add("Fitted rug") == rug
    runner = add("Runner")
    assert user.scene.room.polygon.buffer(1e-6).contains(runner.polygon) and runner in floor_props(user.scene)
    for name in (user.scene.pieces[0].name, "rug"):
        pieces.scrollToTop()
        editing.select(user.controller, name)
        user.reveal(pieces)
        assert pieces.viewport().rect().contains(pieces.visualItemRect(*pieces.selectedItems()).center())
    user.controller.history.undo()
    assert runner not in floor_props(user.scene)
