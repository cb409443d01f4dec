"""The photograph's dialog. tests/engine/photograph tries the tracer, and test_processes.py closing."""

import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication

from app.render import photographs
from engine.errors import CancelledError
from engine.photograph import photograph as engine
from tests.app.window.driver import wait_until


@pytest.fixture
def dialog(user):
    user.controller.document.update(viewpoint="inside")
    user.press("Shift+P")
    yield user.window.photograph_dialog
    user.window.photograph_dialog.close()


def test_one_is_taken_while_the_window_is_used_then_saved_and_copied(user, dialog, monkeypatch, tmp_path):
    asked, finish, stopped = [], threading.Event(), threading.Event()

    def trace(subject, _, *, camera, size, samples, progress, cancelled, **__):
        asked.append((subject, camera.position, samples))
        progress(0.5)
        while not finish.wait(0.01):
            if cancelled():
                stopped.set()
                raise CancelledError
        return Image.new("RGB", size, "red")

    monkeypatch.setattr(photographs, "photograph", trace)
    user.click(dialog.take)
    wait_until(lambda: dialog.progress.value() == 50)
    user.click(dialog.cancel)
    wait_until(stopped.is_set)
    assert not dialog.save.isVisible()

    scene, eye = user.scene, user.state.eye.position(user.scene.room)
    dialog.picture_size.setCurrentIndex(1)
    user.click(dialog.quality.buttons["good"])
    user.click(dialog.take)
    user.leave_fields()
    user.press("T")
    user.settle()
    assert user.scene != scene and dialog.photographer.busy
    finish.set()
    wait_until(dialog.preview.isVisible)
    assert asked[1] == (scene, pytest.approx(eye), engine.QUALITIES["good"])
    user.click(dialog.copy)
    assert QGuiApplication.clipboard().image().size().toTuple() == (800, 500)
    for name, said in (("room.txt", "must end in"), ("room.png", "Saved room.png")):
        user.click(dialog.save)
        user.choose_file(tmp_path / name)
        wait_until(lambda said=said: said in dialog.message.text())
    assert (np.asarray(Image.open(*tmp_path.glob("room.*"))) == (255, 0, 0)).all()


def test_without_the_extra_it_says_how_to_get_it(dialog, monkeypatch):
    monkeypatch.setattr(engine, "find_spec", lambda _: None)
    dialog.offer()
    wait_until(lambda: not dialog.take.isEnabled())
    assert 'pip install ".[photograph]"' in dialog.message.text()
    monkeypatch.undo()
    dialog.offer()
    wait_until(dialog.take.isEnabled)
    assert "pip" not in dialog.message.text()
