"""Someone who is moving house: their own pieces, at their own sizes, in several arrangements."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QToolButton

from app.controllers import designing, editing, furnishing
from app.state.settings import data_folder
from app.ui.controls import Field, size_text
from app.ui.my_furniture_dialog import MyFurnitureDialog
from engine.editing.own_furniture import OwnPiece, read_own_piece, write_own_piece
from engine.rules.alike import count_different
from engine.wishes import Wish
from tests.app.window.driver import wait_until
from tests.app.window.monkey import check_screen
from tests.app.window.monkey_furniture import OWN


@pytest.fixture
def folder(user):
    yield data_folder("furniture")
    shutil.rmtree(data_folder("furniture"), ignore_errors=True)


def inventory(scene):
    return {piece.name: piece.size for piece in scene.pieces}


def press(user, keys):
    user.leave_fields()
    user.press(keys)
    user.settle()


def offers_for(user, name):
    user.select(name)
    user.settle()
    wait_until(lambda: not user.controller.engine.busy("probe"))
    return user.window.pieces_panel.details.offers


def test_a_typed_piece_of_mine_is_in_every_design_and_each_step_is_undone(user):
    details, start = user.window.pieces_panel.details, user.scene
    user.select(user.first("bed").name)
    user.type(details.name, "Our IKEA bed")
    user.type(details.sides["Width"], "160")
    user.type(details.sides["Depth"], "2,0")
    user.click(details.pages.buttons["place"])
    user.type(details.places["Turn"], "45")
    user.type(details.places["From left"], "0.6", enter=False)
    user.click(details.mine)
    user.click(details.pages.buttons["swap"])
    bed = user.piece("Our IKEA bed")
    assert (bed.size[:2], bed.yaw, bed.owned, bed.locked) == ((1.6, 2.0), 45, True, False)
    assert bed.polygon.bounds[0] == pytest.approx(0.6)
    assert (details.name.text(), details.mine.isChecked()) == (bed.name, True)
    user.type(details.sides["Height"], "tall")
    assert "Cannot read" in user.notices
    press(user, "G")
    assert user.piece(bed.name).size == bed.size and user.piece(bed.name).yaw != 45
    for _ in range(7):
        press(user, "Ctrl+Z")
    assert user.scene == start


def test_rearranging_keeps_to_the_pieces_until_generate(user):
    start, gallery = user.scene, user.window.gallery
    user.click(user.window.pieces_panel.rearrange)
    user.rest()
    assert user.scene.pieces != start.pieces
    assert (inventory(user.scene), user.scene.room, user.scene.style) == (
        inventory(start),
        start.room,
        start.style,
    )
    ideas = gallery.sections["ideas"]
    assert [inventory(tile.scene) for tile in ideas] == [inventory(start)] * len(ideas) != []
    press(user, "P")
    gallery.choose(ideas[2])
    user.settle()
    assert user.scene.pieces == ideas[2].scene.pieces
    press(user, "P")
    designing.browse(user.controller, (0.4, 0.0))
    press(user, "T")
    assert inventory(user.scene) == inventory(start)
    press(user, "G")
    assert inventory(user.scene) != inventory(start)
    assert not user.scene.recipe.rearranged


def test_a_piece_that_cannot_fit_is_named_and_nothing_is_lost(user):
    user.select(user.first("bed").name)
    editing.rename(user.controller, "Giant")
    editing.set_size(user.controller, (1.6, 2.0, 2.6))
    user.type(user.window.room_panel.sides[2], "2.4")
    user.settle()
    before = user.scene
    press(user, "Shift+G")
    assert "Giant" in user.controller.draft.problem in user.notices
    assert user.scene == before
    check_screen(user)
    user.select("Giant")
    press(user, "Del")
    assert "Giant" not in user.notices


def test_the_list_is_typed_in_renamed_and_arranged(user, folder):
    start = user.scene
    user.press("Shift+A")
    dialog = user.dialog(MyFurnitureDialog)
    for kind, name, sides in (
        ("Double bed", "Bed 1", ("160", "200")),
        ("Wardrobe", "PAX", ("150", "60", "236")),
    ):
        dialog.kind.setCurrentText(kind)
        for field, text in zip((dialog.name, *dialog.sides), (name, *sides), strict=False):
            user.type(field, text, enter=False)
        user.press("Return")
        user.settle()

    def last(kind, index=0):
        return list(dialog.ticks.values())[-1].parent().findChildren(kind)[index]

    user.type(last(Field), "bed_1")
    user.settle()
    assert "already" in dialog.message.text()
    user.type(last(Field), "Old PAX")
    user.settle()
    user.click(last(QToolButton, -1))
    user.settle()
    assert len(list(folder.iterdir())) == 1
    user.click(dialog.put_back)
    user.settle()
    assert [read_own_piece(path).name for path in sorted(folder.iterdir())] == ["Bed 1", "Old PAX"]
    user.click(dialog.arrange)
    user.settle()
    furniture = {p.name: p.size[:2] for p in user.scene.pieces if p.label != "curtain"}
    assert furniture == {"Bed 1": (1.6, 2.0), "Old PAX": (1.5, 0.6)}
    assert (user.state.drawable.faults, user.notices) == ((), "")
    press(user, "Ctrl+Z")
    assert user.scene == start


def test_a_side_that_is_corrected_in_the_list_is_corrected_in_the_room(user, folder):
    write_own_piece(folder / "pax.json", OwnPiece("PAX", "cabinet", "wardrobe", (1.505, 0.6, 2.36)))

    def opened():
        user.press("Shift+A")
        dialog = user.dialog(MyFurnitureDialog)
        user.settle()
        return dialog, dialog.ticks[folder / "pax.json"].parent().findChildren(Field)[1:]

    user.click(opened()[0].arrange)
    user.settle()
    dialog, (_, depth, height) = opened()
    assert not dialog.bring.isEnabled()
    user.type(depth, "deep")
    assert "deep" in dialog.message.text()
    user.type(depth, "35")
    user.settle()
    user.type(height, "201", enter=False)
    user.click(dialog.bring)
    user.settle()
    assert read_own_piece(folder / "pax.json").size == inventory(user.scene)["PAX"] == (1.505, 0.35, 2.01)
    press(user, "Ctrl+Z")
    assert inventory(user.scene)["PAX"] == (1.505, 0.6, 2.36)
    user.click(opened()[0].arrange)
    user.settle()
    assert inventory(user.scene)["PAX"] == (1.505, 0.35, 2.01)


def test_kinds_are_typed_in_everyday_words_and_a_second_of_one_gets_a_number(user, folder):
    user.press("Shift+A")
    dialog = user.dialog(MyFurnitureDialog)

    def typed(kind, *texts):
        dialog.kind.setFocus()
        dialog.kind.setCurrentText(kind)
        dialog.name.setFocus()
        for field, text in zip((dialog.name, *dialog.sides), texts, strict=False):
            user.type(field, text, enter=False)
        user.click(dialog.add)
        user.settle()
        return dialog.message.text()

    assert "building" in typed("Radiator") and "kind" in typed(" ") and "three sides" in typed("Piano")
    assert "with Add" in typed("Rugs")
    assert typed("Piano", "Yamaha", "150", "60", "120") == typed("bookcase", "Billy") == ""
    assert typed("BOOK", "billy") == typed("chest of drawers") == typed("tv stand") == ""
    user.click(list(dialog.ticks.values())[2].parent().findChild(QToolButton))
    user.settle()
    assert [(p.name, p.label) for p in map(read_own_piece, sorted(folder.iterdir()))] == [
        ("Yamaha", "piano"),
        ("Billy", "shelves"),
        ("billy 2", "shelves"),
        ("My chest of drawers", "cabinet"),
        ("My TV stand", "cabinet"),
        ("billy 3", "shelves"),
    ]
    dialog.kind.completer().setCompletionPrefix("ouc")
    assert dialog.kind.completer().currentCompletion() == "Corner couch"
    user.click(dialog.bring)
    user.settle()
    assert inventory(user.scene)["Yamaha"] == (1.5, 0.6, 1.2)


def test_saving_keeps_what_another_window_stored_and_a_damaged_file(user, folder):
    user.select(user.first("bed").name)
    press(user, "O")
    write_own_piece(folder / "0-other.json", OWN[2])
    (folder / "1-damaged.json").write_text('{"format": "roomsmith-furn')
    for width in (1.4, 1.5):
        editing.set_size(user.controller, (width, 2.0, 1.0))
        user.click(user.window.pieces_panel.details.save)
        user.settle()
    press(user, "Shift+A")
    dialog = user.dialog(MyFurnitureDialog)
    assert [piece.size for piece in user.window.my_furniture.pieces.values()] == [
        OWN[2].size,
        (1.5, 2.0, 1.0),
    ]
    assert "1-damaged.json" in dialog.message.text() and (folder / "1-damaged.json").exists()
    before = inventory(user.scene)
    user.click(dialog.bring)
    user.settle()
    assert inventory(user.scene) == before | {"Piano": OWN[2].size}


def test_a_room_is_designed_around_my_pieces_and_each_press_arranges_them_anew(user, folder):
    start, shown = user.scene, []
    for number, own in enumerate(OWN[:2]):
        write_own_piece(folder / f"{number}.json", own)
    press(user, "Shift+A")
    user.click(user.dialog(MyFurnitureDialog).around)
    user.settle()
    assert {p.name: p.size for p in user.scene.pieces if p.owned} == {own.name: own.size for own in OWN[:2]}
    assert (Wish("bed").count(user.scene.pieces), user.state.drawable.faults) == (1, ())
    press(user, "Ctrl+Z")
    assert user.scene == start
    furnishing.arrange_only(user.controller, OWN[:2])
    for _ in range(5):
        user.settle()
        shown.append(user.scene)
        user.press("Shift+G")
    assert count_different(shown) == 5


def test_add_asks_the_planner_and_fixes_a_radiator(user):
    entries, stand = user.state.info.entries, user.first("night_stand")
    user.select(stand.name)
    press(user, "Del")
    before = user.scene
    furnishing.add(user.controller, entries[stand.model])
    first_free = user.scene.pieces[-1]
    user.rest()
    assert user.scene.pieces[-1] == user.controller.backend.designer.place(before, first_free) != first_free
    press(user, "Ctrl+Z")
    assert user.scene == before
    furnishing.add(user.controller, next(e for e in entries.values() if e.kind == "radiator"))
    assert user.state.selected_piece.fixed


def test_swap_for_follows_the_piece(user):
    bed, details = user.first("bed"), user.window.pieces_panel.details
    other, tiles = offers_for(user, bed.name)[1], details.alternatives
    assert tiles.item(1).text() == f"{other.entry.title}\n{size_text(other.entry.size, False)}"
    user.click(details.scores)
    assert tiles.item(1).text() == f"distance {other.chamfer:.2f}\ncollision {other.collision:.0%}"
    user.click(details.scores)
    user.click_row(tiles, 1)
    own = offers_for(user, bed.name)[0]
    assert (own.entry.id, own.chamfer) == (user.piece(bed.name).model, 0) == (other.entry.id, 0)
    editing.set_size(user.controller, (0.95, 2.05, 0.9))
    assert all(offer.entry.size[0] < 1.2 for offer in offers_for(user, bed.name)[1:4])
    furnishing.bring(user.controller, OWN[1:2])
    assert {offer.entry.kind for offer in offers_for(user, "PAX")[:4]} == {"wardrobe"}
    user.click_row(tiles, 1)
    user.settle()
    assert (user.piece("PAX").size, user.piece("PAX").owned) == (OWN[1].size, True)


def test_exactly_one_double_bed_outlasts_a_blend_a_file_and_a_turn(user, tmp_path):
    (menu,) = (a.menu() for a in user.window.design_panel.wish_menu.actions() if a.text() == "Double bed")
    assert [each.text() for each in menu.actions()] == [
        "Must have",
        "Must not have",
        "Exactly one",
        "Exactly 2",
    ]
    menu.actions()[2].trigger()
    user.settle()
    user.pin_two()
    designing.browse(user.controller, (0.45, 0.0))
    user.settle()
    user.select(user.first("bed").name)
    press(user, "O")
    press(user, "T")
    user.window.files.save(tmp_path / "blend.json")
    user.settle()
    user.window.files.open(tmp_path / "blend.json")
    user.settle()
    assert user.controller.draft.request.wishes == (Wish("double_bed", 1, 1),)
    before = user.first("bed")
    press(user, "T")
    assert user.controller.draft.problem is None
    assert user.first("bed") != before == replace(user.first("bed"), position=before.position, yaw=before.yaw)
