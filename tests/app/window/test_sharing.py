"""Comparing designs, naming and pinning favourites, and printing."""

import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdfium2 import PdfDocument
from PySide6.QtGui import QPageSize
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication

from app.controllers.picture_process import PictureProcess
from app.state import favourites
from app.ui.compare_dialog import CompareDialog
from app.ui.export_dialog import ExportDialog
from engine.scene_file import read_scene_with_pins
from tests.app.window.driver import wait_until
from tests.app.window.monkey_sharing import choose_from_tile, name_favourite, tile_menu
from tests.pdfs import pdf_texts, printed_width

STORED = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def starred(user, tmp_path, monkeypatch):
    """The favourites, in an empty folder."""
    monkeypatch.setattr(favourites, "data_folder", lambda _: tmp_path)

    def reload():
        user.click(user.window.gallery_strip.tabs.buttons["favourites"])
        user.settle()
        return user.window.gallery.sections["favourites"]

    reload()
    yield reload
    monkeypatch.undo()
    user.window.gallery.load_favourites()


@pytest.fixture
def red_pictures(monkeypatch):
    """test_processes.py tries the real process."""
    monkeypatch.setattr(PictureProcess, "render", lambda *_: Image.new("RGB", (40, 30), "red"))


def test_four_designs_are_compared_at_one_scale_and_one_is_taken(user, starred, tmp_path):
    first = user.scene
    shutil.copy(STORED / "0.2.0/shipped/living_room.json", tmp_path)
    starred()
    user.window.gallery_strip.open_section("ideas")
    user.rest()
    ideas = [tile.scene for tile in user.window.gallery.sections["ideas"] if tile.scene != first]
    release = threading.Event()
    user.controller.engine.submit("design", lambda _: release.wait(60), key="held")
    try:  # it opens and answers while the engine is busy
        choose_from_tile(user, 1, "Compare…")
        dialog = user.dialog(CompareDialog)
        user.click_row(dialog.tiles, 2)
        user.click(dialog.sources.buttons["favourites"])
        user.click_row(dialog.tiles, 0)
        user.click(dialog.sources.buttons["ideas"])
        user.click_row(dialog.tiles, 3)
        assert len(dialog.columns) == 4 and "Leave one out" in dialog.advice.text()
    finally:
        release.set()
    wait_until(lambda: all(each.floor.text() and each.picture.picture() for each in dialog.columns))
    assert list(dialog.compared)[:3] == [first, *ideas[:2]]
    scales = [each.plan.height() / each.plan.svg.viewBoxF().height() for each in dialog.columns]
    assert scales == pytest.approx(scales[:1] * 4, rel=1e-3)
    assert np.ptp([each.plan.width() for each in dialog.columns]) <= 1
    assert "No faults" in dialog.columns[0].floor.text() and "Extra:" in dialog.columns[3].differences.text()
    user.click(dialog.columns[1].remove)
    user.click(dialog.columns[1].take)
    user.settle()
    assert user.scene == ideas[1]
    user.press("Ctrl+Z")
    assert user.scene == first


def test_the_key_compares_the_pins(user):
    a, b = user.pin_two()
    user.press("C")
    dialog = user.dialog(CompareDialog)
    assert list(dialog.compared) == [b.scene, a.scene]
    user.click(dialog.columns[1].take)
    user.settle()
    assert user.scene == a.scene and all(user.controller.draft.pins[:2])


def test_a_favourite_is_named_renamed_and_pinned(user, starred):
    first = user.scene
    user.press("F")
    for name in ("By the window", "<b>Zoë & Tom</b>"):
        name_favourite(user, 0, name)
        assert [(tile.caption, tile.scene) for tile in starred()] == [(name, first)]
    user.leave_fields()
    user.press("G")
    user.settle()
    second = user.scene
    choose_from_tile(user, 0, "Pin as B")
    wait_until(lambda: user.controller.draft.pins[1])
    pin = user.controller.draft.pins[1]
    assert (pin.scene, pin.has_volume, user.scene) == (first, True, second)
    user.press("Ctrl+Z")
    assert not any(user.controller.draft.pins)


def test_favourites_of_earlier_releases_open_whole_and_stay_so_when_named(user, starred, tmp_path):
    files = [STORED / "0.2.0/blend-with-pins.json", STORED / "0.1.0/shipped/kitchen.json"]
    copies = [shutil.copy(file, tmp_path / f"{9 - number}.json") for number, file in enumerate(files)]
    contents = [read_scene_with_pins(file) for file in files]
    assert [tile.scene for tile in starred()] == [scene for scene, _ in contents]
    assert not tile_menu(user, 1)["Pin as A"].isEnabled(), "a kitchen does not blend with a bedroom"
    QApplication.activePopupWidget().close()
    for number in range(2):
        name_favourite(user, number, f"Old {number}")
    assert [tile.caption for tile in starred()] == ["Old 0", "Old 1"]
    assert [read_scene_with_pins(copy) for copy in copies] == contents
    assert not any(read_scene_with_pins(copy)[0].notes for copy in copies)


def test_a_favourite_whose_model_is_gone_says_why_it_cannot_be_pinned(user, starred):
    recipe = replace(user.scene.recipe, model="gone")
    user.window.gallery.toggle_favourite(replace(user.scene, recipe=recipe, volume=None))
    choose_from_tile(user, 0, "Pin as A")
    wait_until(lambda: user.notices)
    assert "model that drew it" in user.notices and not any(user.controller.draft.pins)


def test_the_pdf_and_the_list_are_exported(user, red_pictures, tmp_path):
    user.window.commands["export_pdf"].trigger()
    dialog = user.dialog(ExportDialog)
    user.click(dialog.paper.buttons["Letter"])
    user.type(dialog.path, str(tmp_path / "room"))
    wait_until(lambda: not QApplication.activeModalWidget())
    data = (tmp_path / "room.pdf").read_bytes()
    assert PdfDocument(data)[0].get_size() == pytest.approx((612, 792))
    assert "Night stand" in " ".join(pdf_texts(data))
    user.type(user.open_export().path, str(tmp_path / "room.csv"))
    wait_until(lambda: not QApplication.activeModalWidget())
    assert "Night stand" in (tmp_path / "room.csv").read_text("utf-8-sig")


def test_a_print_is_true_to_scale(user, red_pictures, tmp_path):
    user.press("Ctrl+P")
    dialog = user.dialog(QPrintDialog)
    printer = dialog.printer()
    printer.setOutputFileName(str(tmp_path / "print.pdf"))
    printer.setPageSize(QPageSize.PageSizeId.A3)
    dialog.done(1)  # Print, without reading the dialog's own file name back
    wait_until(lambda: "Sent" in user.notices)
    pages, (left, _, right, _) = PdfDocument(tmp_path / "print.pdf"), user.scene.room.polygon.bounds
    assert "1:20" in pages[0].get_textpage().get_text_bounded()
    assert printed_width(pages[0]) == pytest.approx(1000 * (right - left + 0.24) / 20, abs=0.5)
    last = np.asarray(pages[len(pages) - 1].render(0.3).to_pil().convert("RGB"), int)
    assert (np.abs(last - (255, 0, 0)).max(-1) < 9).mean() > 0.02
