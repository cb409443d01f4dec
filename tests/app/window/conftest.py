import logging
import os
import sys

import pytest
from PySide6.QtWidgets import QApplication

from app.controllers import designing, gallery
from app.launch import ask_for_opengl, open_window, prepare
from app.state.camera import Orbit
from app.state.settings import UserSettings
from app.state.volume_display import VoxelOptions
from engine.room import Room
from tests.app.window.driver import Driver

SMALLEST_SCREEN = (1280, 720)


@pytest.fixture(scope="session")
def application(request):
    if sys.platform == "linux" and not os.getenv("DISPLAY"):
        pytest.fail("The window's tests need a display: run them under xvfb-run.")
    ask_for_opengl()
    application, interval = request.getfixturevalue("qapp"), sys.getswitchinterval()
    prepare(application)
    yield application
    sys.setswitchinterval(interval)


@pytest.fixture(scope="session")
def shared_window(application):
    """One for all tests: an OpenGL context and its shaders take seconds in software."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gallery, "PAGE", 4)  # every change of room refills it
        window = open_window()
        window.resize(*SMALLEST_SCREEN)
        yield window
        window.close_without_asking()


@pytest.fixture
def user(shared_window, qtbot, caplog):
    """A person at a window that shows a new bedroom. An exception in any slot or job fails the test."""
    driver, controller = Driver(shared_window), shared_window.controller
    driver.settle()
    controller.document.update(
        content="furnished",
        viewpoint="orbit",
        voxels=VoxelOptions(),
        show_eye=False,
        tool=None,
        notices=(),
        hover=None,
        settings=UserSettings(),
    )
    controller.begin(designing.fresh(Room.rectangle("bedroom", 4, 4)))  # a new room is of the present type
    shared_window.files.new()
    shared_window.gallery_strip.open_section("ideas")
    driver.settle()
    driver.viewport.aim(Orbit())
    driver.leave_fields()
    yield driver
    left_open = []
    while dialog := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        left_open.append(type(dialog).__name__)
        dialog.close()
    driver.settle()
    assert not left_open
    assert [
        record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR
    ] == []
