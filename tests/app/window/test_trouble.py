"""Damaged files, full disks, a second running copy and odd text, in the real window."""

import errno
import os
import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QWidget

from app.controllers import designing
from app.controllers.controller import Controller
from app.controllers.files import Files, write_saved
from app.controllers.gallery import Gallery
from app.controllers.recovery import Recovery
from app.state.draft import Saved
from app.state.settings import UserSettings, data_folder, read_settings, settings_path, write_settings
from engine.networks.model_file import shipped_model_path
from engine.scene_file import read_scene
from engine.wishes import Wish
from tests.app.window.driver import wait_until


@pytest.fixture
def other(user):
    """A second copy of the program, with no widgets and no engine. Its locks are its own."""
    controller = Controller(read_settings())
    controller.files, controller.gallery = Files(controller), Gallery(controller)
    controller.recovery = Recovery(controller, controller.files, lambda then: then())
    yield controller
    controller.gallery.close()
    controller.recovery.close()
    controller.close()


def start_up(controller):
    """What it then has to say."""
    controller.ready.emit()
    wait_until(lambda: controller.idle)
    return " ".join(notice.text for notice in controller.state.notices)


@contextmanager
def full_disk():
    """The system refuses to let any file grow past 100 bytes."""
    resource = pytest.importorskip("resource", reason="only Unix can limit the size of files")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_on_a_full_disk_nothing_is_lost_and_nothing_nags(user, tmp_path):
    path, window, first = tmp_path / "room.json", user.window, user.scene
    window.files.save(path)
    user.rest()
    with full_disk():
        user.press("G")
        wait_until(lambda: "cannot be kept safe from a crash" in user.notices)
        user.press("F")
        user.settle()
        assert "favourites could not be changed" in user.notices
        assert not window.gallery.favourite_of(user.scene)
        user.press("G")
        user.press("Ctrl+S")
        user.rest()
        assert "not saved" in user.notices
        assert f"{os.strerror(errno.EFBIG)}: {path}" in user.notices
    assert window.isWindowModified()
    assert (list(tmp_path.iterdir()), read_scene(path)) == ([path], first)
    user.press("Ctrl+S")
    wait_until(lambda: not window.isWindowModified())
    assert read_scene(path) == user.scene


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_batch_that_the_disk_stops_says_how_far_it_got(user, tmp_path, monkeypatch, code):
    """With a simulated refusal, since no folder is read-only to an administrator."""
    earlier, fsync = tmp_path / "room-2.glb", os.fsync
    earlier.write_text("mine")

    def refuse_the_third(file):
        if (tmp_path / "room-1.glb").exists():
            raise OSError(code, os.strerror(code))
        fsync(file)

    dialog = user.open_export()
    user.click(dialog.scope.buttons["batch"])
    user.type(dialog.path, str(tmp_path / "room.glb"))
    wait_until(lambda: dialog.start.text() == "Replace")
    monkeypatch.setattr(os, "fsync", refuse_the_third)
    user.click(dialog.start)
    wait_until(dialog.start.isEnabled)
    assert dialog.message.text() == f"It stopped after 2 of the designs. {os.strerror(code)}: {earlier}."
    assert (len(list(tmp_path.iterdir())), earlier.read_text()) == (3, "mine")
    user.click(dialog.cancel)


def test_preferences_that_cannot_be_kept_still_apply_and_are_mentioned_once(
    user, other, tmp_path, monkeypatch
):
    user.rest()
    (tmp_path / "file").touch()
    monkeypatch.setattr("app.state.settings.appdirs.user_config_dir", lambda *_: tmp_path / "file")
    for imperial, told in ((True, 1), (False, 0)):
        other.document.update(notices=())
        other.prefer(imperial=imperial)
        wait_until(lambda: other.idle)
        assert (other.state.settings.imperial, len(other.state.notices)) == (imperial, told)


def test_two_copies_keep_each_others_settings_and_favourites(user, other, tmp_path):
    scene = user.scene
    write_settings(UserSettings())
    settings_path().write_text('{"recent": ["cut off')
    settings_path().with_suffix(".lock").touch()
    for controller, files, name in ((user.controller, user.window.files, "a"), (other, other.files, "b")):
        write_saved(tmp_path / f"{name}.json", Saved(scene))
        files.open(tmp_path / f"{name}.json")
        wait_until(lambda controller=controller: not controller.disk.busy())
    for number in range(1, 21):  # both threads write at once
        for controller in (user.controller, other):
            controller.amend(
                lambda kept, n=number: replace(kept, hidden_panels=[*kept.hidden_panels, str(n)])
            )
    user.settle()
    wait_until(lambda: other.idle)
    assert read_settings().recent == [str(tmp_path / "b.json"), str(tmp_path / "a.json")]
    assert len(read_settings().hidden_panels) == 40
    user.controller.amend(lambda _: UserSettings())

    theirs, strip = replace(user.scene, pieces=user.scene.pieces[:1]), user.window.gallery_strip
    other.gallery.toggle_favourite(theirs)
    wait_until(lambda: other.idle)
    (data_folder("favourites") / "0.json").write_bytes(b"\0" * 100)
    user.click(strip.tabs.buttons["favourites"])
    wait_until(lambda: user.window.gallery.favourite_of(theirs))
    for gallery in (other.gallery, user.window.gallery):  # the second finds it gone already
        gallery.toggle_favourite(theirs)
    user.settle()
    assert (user.window.gallery.favourite_of(theirs), user.notices) == (None, "")


def test_a_save_asks_before_it_replaces_what_another_copy_saved(user, tmp_path):
    path, theirs = tmp_path / "room.json", replace(user.scene, pieces=user.scene.pieces[:1])
    user.window.files.save(path)
    user.settle()
    write_saved(path, Saved(theirs))
    user.press("G")
    user.press("Ctrl+S")
    wait_until(lambda: "changes from outside" in user.notices)
    assert (read_scene(path), user.window.isWindowModified()) == (theirs, True)
    user.click_titled(user.window.canvas.notices, "Replace it")
    user.settle()
    assert (read_scene(path), user.window.isWindowModified()) == (user.scene, False)


def test_only_the_work_of_a_dead_copy_is_offered_back_however_damaged_its_lock(user, other):
    folder = data_folder("recovery")
    user.press("G")
    user.settle()
    wait_until(lambda: any(read_scene(copy) == user.scene for copy in folder.glob("*.json")))
    (living,) = folder.glob("*.json")
    assert start_up(other) == ""

    shutil.copy(living, folder / "dead.json")
    os.utime(folder / "dead.json", (1e9, 1e9))
    (folder / "dead.lock").touch()
    (folder / "torn.json").write_bytes(living.read_bytes()[:200])
    said = start_up(other)
    assert "torn.damaged" in said
    assert "closed last time" in said
    dict(other.state.notices[-1].choices)["Discard it"]()
    wait_until(lambda: other.idle)
    assert {path.name for path in folder.iterdir()} == {living.name, f"{living.stem}.lock", "torn.damaged"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("photo.png", b"\x89PNG\r\n\x1a\n\xff", "is not a readable image"),
        ("letter.doc", b"\xd0\xcf\x11\xe0", "is not a file that Roomsmith opens"),
        ("cut.json", b'{"room": {', "not valid JSON"),
        ("list.JSON", b'{"type": "bedroom"}', "'outline' is missing"),
        ("gone.json", None, os.strerror(errno.ENOENT)),
        ("half.safetensors", b"\xff" * 64, "model"),
        ("text.sh3f", b"no archive", "zip"),
    ],
)
def test_a_bad_file_names_its_cause_and_costs_no_work(user, tmp_path, name, content, cause):
    designing.set_style(user.controller, list(user.state.info.styles)[-1])
    scene = user.scene
    if content:
        (tmp_path / name).write_bytes(content)
    user.drop(tmp_path / name)
    assert name in user.notices
    assert cause.lower() in user.notices.lower()
    assert (user.scene, user.state.settings.models) == (scene, [])
    if dialog := QApplication.activeModalWidget():
        assert not isinstance(dialog, QMessageBox), "no question about unsaved work"
        dialog.close()


def test_a_training_run_can_be_dropped_and_a_model_that_goes_bad_is_left_out(user, tmp_path):
    (run := tmp_path / "run 7").mkdir()
    shutil.copy(shipped_model_path("kitchen"), run / "model.safetensors")
    user.drop(run)
    user.click_titled(QApplication.activeModalWidget(), "Done")
    user.click_titled(user.window.canvas.notices, "Design with it")
    user.settle()
    assert (user.scene.room.type, user.controller.draft.has_volume) == ("kitchen", True)
    assert "run 7" in user.window.room_panel.type.currentText()

    Image.new("RGB", (4, 4)).save(run / "model.safetensors", "PNG")
    user.controller.start_engine()
    user.settle()
    assert "run 7 was left out" in user.notices
    assert user.window.room_panel.type.currentText() == "Kitchen"
    user.window.sources.remove_model(run / "model.safetensors")


def test_users_text_stays_text(user):
    name, window = "<h1>a&b</h1>", user.window
    scene = replace(user.scene, pieces=(replace(user.scene.pieces[0], name=name, model=name),))
    window.files.load(Saved(replace(scene, recipe=replace(scene.recipe, wishes=(Wish(name),)))), None)
    user.settle()
    user.select(name)
    user.press("L")
    assert "<h1>a&&b</h1>" in window.commands["undo"].text()
    tips = [each.toolTip() for each in window.findChildren(QWidget) if "h1" in each.toolTip()]
    labels = [each for each in window.findChildren(QLabel) if "<h1>" in each.text()]
    assert tips and len(labels) >= 2
    assert all(name in QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips)
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
