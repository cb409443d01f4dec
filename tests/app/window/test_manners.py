"""Files, exports, errors, themes and accessibility, in the real window."""

import shutil
from dataclasses import replace

import pytest
import torch
import trimesh
from PIL import Image
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox, QScrollArea

from app import batches
from app.controllers import exporting
from app.state.settings import read_settings
from engine.networks.layout_models import LayoutModels
from engine.networks.model_file import LayoutModel, shipped_model_path
from engine.scene_file import read_scene, read_scene_with_pins, write_scene
from tests.app.window.driver import wait_until


def test_a_design_reopens_without_its_model_or_library(user, tmp_path):
    bed, *others = user.scene.pieces
    lost = replace(
        user.scene,
        pieces=(replace(bed, model="gone/<b>bed"), *others),
        recipe=replace(user.scene.recipe, model="gone"),
    )
    write_scene(tmp_path / "lost.json", lost)
    user.drop(tmp_path / "lost.json")
    assert user.scene == read_scene(tmp_path / "lost.json")
    assert "A box stands in" in user.notices
    assert "'gone'" in user.notices
    assert len(next(node for node in user.viewport.nodes if node.name == bed.name).parts) == 1
    user.slide(user.window.design_panel.weight, 1.0)
    user.settle()
    assert (user.scene.recipe.collision_weight, user.scene.pieces[0]) == (20, lost.pieces[0])


def test_bad_input_gets_a_sentence_and_loses_nothing(user, tmp_path):
    scene = user.scene
    (tmp_path / "broken.json").write_text("{")
    user.drop(tmp_path / "broken.json")
    assert "broken.json" in user.notices
    for field, text, words in (
        (user.window.room_panel.sides[0], "wide", "Cannot read 'wide'"),
        (user.window.room_panel.sides[0], "4200", "cannot measure"),
        (user.window.design_panel.seed, "-1", "whole number"),
    ):
        shown = field.text()
        user.type(field, text)
        assert words in user.notices
        assert field.text() == shown
    assert user.scene is scene

    user.type(user.window.room_panel.sides[0], "1.2")
    user.settle()
    assert "too small" in user.notices
    assert user.scene.pieces == (), "the old room's furniture is not shown in the new one"


def test_a_failed_save_keeps_the_window_and_the_work(user, tmp_path):
    (tmp_path / "file").write_text("not a folder")
    user.window.files.path = tmp_path / "file" / "room.json"
    user.press("G")
    user.window.close()
    user.click_titled(user.dialog(QMessageBox), "Save")
    wait_until(lambda: str(tmp_path / "file") in user.notices)
    assert user.window.isVisible()
    assert user.window.isWindowModified()


def test_a_batch_asks_before_replacing_and_can_be_cancelled(user, tmp_path):
    (tmp_path / "room-1.json").write_text("mine")
    dialog = user.open_export()
    user.click(dialog.scope.buttons["batch"])
    dialog.count.setValue(5000)
    user.type(dialog.path, str(tmp_path / "room.json"))
    wait_until(lambda: "room-1.json already exists" in dialog.message.text())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    user.click_titled(dialog, "Replace")
    wait_until(lambda: dialog.progress.value() >= 3)
    user.click(dialog.cancel)
    user.rest()
    assert 3 <= len(list(tmp_path.iterdir())) < 100
    assert [read_scene(tmp_path / f"room-{seed}.json").recipe.seed for seed in range(3)] == [0, 1, 2]


def test_a_room_file_is_replaced_only_after_asking(user, tmp_path):
    (path := tmp_path / "room.json").write_text("mine")
    dialog = user.open_export()
    user.type(dialog.path, str(path))
    wait_until(lambda: "room.json already exists" in dialog.message.text())
    assert path.read_text() == "mine"
    user.click_titled(dialog, "Replace")
    wait_until(lambda: not QApplication.activeModalWidget())
    assert read_scene(path) == user.scene


def test_a_scene_that_is_saved_while_a_batch_runs_is_kept(user, tmp_path, monkeypatch):
    late, encode = tmp_path / "room-1.json", batches.encode

    def save_meanwhile(*args, **options):
        late.write_text("mine")
        return encode(*args, **options)

    monkeypatch.setattr(batches, "encode", save_meanwhile)
    dialog = user.open_export()
    user.click(dialog.scope.buttons["batch"])
    user.type(dialog.path, str(tmp_path / "room.json"))
    wait_until(lambda: "It stopped after 1 of the designs" in dialog.message.text())
    assert late.read_text() == "mine"
    user.click(dialog.cancel)


def test_every_format_exports(user, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "ANIMATION_FRAMES", 3)
    user.pin_two()
    for number, suffix in enumerate(exporting.EXPORTS):
        dialog = user.open_export()
        user.type(dialog.path, str(tmp_path / "room"), enter=False)
        dialog.format.setCurrentIndex(number)
        dialog.picture_size.setCurrentText("800 × 600")
        user.click(dialog.start)
        wait_until(lambda: not QApplication.activeModalWidget())
        assert (tmp_path / f"room{suffix}").stat().st_size > (100 if suffix in (".csv", ".yaml") else 500)
    assert all(read_scene_with_pins(tmp_path / "room.json")[1][:2])
    with Image.open(tmp_path / "room.png") as picture, Image.open(tmp_path / "room.gif") as animation:
        assert picture.size == (800, 600)
        assert len(picture.getcolors(10**6)) > 2000
        assert animation.n_frames == 4  # there and back


def test_libraries_and_models_come_and_go(user, tmp_path):
    (tmp_path / "mine" / "bed").mkdir(parents=True)
    trimesh.creation.box((1.6, 0.6, 2.1)).export(tmp_path / "mine" / "bed" / "slab.obj")
    user.drop(tmp_path / "mine")
    dialog = QApplication.activeModalWidget()
    assert "Added mine with 1 model" in user.notices
    assert "mine" in {name.split("/")[0] for name in user.state.info.entries}

    shutil.copy(shipped_model_path("bedroom"), tmp_path / "own.safetensors")
    user.click_titled(dialog, "Add a model")
    user.choose_file(tmp_path / "own.safetensors")
    wait_until(lambda: read_settings().models == [str(tmp_path / "own.safetensors")])
    for paths in (dialog.libraries, dialog.models):
        user.click_row(paths, 0)
        user.click(paths.remove_button)
        wait_until(lambda paths=paths: not paths.count())
    user.click_titled(dialog, "Done")
    user.settle()
    assert {name.split("/")[0] for name in user.state.info.entries} == {"builtin"}
    assert user.controller.draft.has_volume


def test_the_status_bar_says_when_work_moves_to_the_cpu(user, monkeypatch):
    """With a simulated failure: the device is only named cuda."""
    designer, run, probabilities = (
        user.controller.backend.designer,
        LayoutModels.run,
        LayoutModel.probabilities,
    )
    user.rest()

    def start_on_a_gpu(models, work):
        monkeypatch.setattr(LayoutModels, "run", run)
        monkeypatch.setattr(models, "device", "cuda")
        monkeypatch.setattr(models, "device_note", None)
        return run(models, work)

    def out_of_memory(model, *args, **kwargs):
        if designer.device != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory")
        return probabilities(model, *args, **kwargs)

    monkeypatch.setattr(LayoutModel, "probabilities", out_of_memory)
    monkeypatch.setattr(LayoutModels, "run", start_on_a_gpu)
    user.type(user.window.design_panel.seed, "987")
    user.settle()
    assert user.scene.recipe.seed == 987
    assert "GPU" in user.window.status.device.text()
    assert "CPU" in user.window.status.device.text()


def test_themes_and_units_apply_and_are_remembered(user):
    window = user.window
    for name, dark in (("light", False), ("dark", True)):
        window.commands[name].trigger()
        assert (user.pixels()[0, 0].mean() < 60) == dark
        assert (window.toolbar.grab().toImage().pixelColor(3, 3).lightness() < 60) == dark
    user.click(window.room_panel.units)
    assert window.room_panel.sides[0].text() == "13' 9.5\""
    user.type(window.room_panel.sides[0], "14")
    user.settle()
    assert user.scene.room.polygon.bounds[2] == pytest.approx(4.2672)
    assert (read_settings().theme, read_settings().imperial) == ("dark", True)


def test_everything_fits_1280_by_720(user):
    user.select(user.first("bed").name)
    user.rest()
    assert user.window.size().toTuple() == (1280, 720)
    for area in user.window.centralWidget().findChildren(QScrollArea):
        if area.isVisible():
            assert area.widget().size() == area.viewport().size()
    for each in user.window.findChildren(QAbstractButton):
        if each.isVisible():
            assert each.width() >= each.sizeHint().width(), each.text()
            assert user.window.rect().contains(each.mapTo(user.window, each.rect().bottomRight()))


def test_tab_visits_named_controls_panel_by_panel(user):
    window, visited = user.window, []
    window.toolbar.generate.setFocus()
    while (widget := QApplication.focusWidget()) not in visited:
        visited.append(widget)
        user.press("Tab")
    assert [
        type(widget).__name__ for widget in visited if not (widget.accessibleName() or widget.text())
    ] == []
    panels = [
        window.toolbar,
        window.room_panel,
        window.design_panel,
        window.canvas,
        window.pieces_panel,
        window.gallery_strip,
        window.blend_panel,
    ]
    order = [
        number for widget in visited for number, panel in enumerate(panels) if panel.isAncestorOf(widget)
    ]
    assert order == sorted(order)
    assert set(order) == set(range(len(panels)))
