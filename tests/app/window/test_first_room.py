"""The room that is shown at a launch while the engine loads."""

from dataclasses import replace

import pytest

from app.controllers import first_room
from app.controllers.controller import Controller
from app.launch import open_window
from engine.room import Room
from engine.scene_file import read_scene, write_scene
from tests.app.window.driver import Driver, wait_until


@pytest.fixture
def launch(application, tmp_path, monkeypatch):
    """Gives the scene on screen when the engine was started, if any, and the one that it then designed."""
    monkeypatch.setattr(first_room, "cache_folder", lambda: tmp_path)
    early, start = [], Controller.start_engine
    monkeypatch.setattr(
        Controller, "start_engine", lambda self: (early.append(self.state.drawable), start(self))
    )

    def launched():
        early.clear()
        user = Driver(window := open_window())
        try:
            wait_until(lambda: early)
            user.settle()
            return early[0] and early[0].design.scene, user.scene
        finally:
            window.close_without_asking()

    return launched


def test_the_next_launch_shows_it_first_and_only_if_it_is_the_room_that_is_asked_for(launch, tmp_path):
    path = tmp_path / "first-room.json"
    path.write_text("{")
    early, scene = launch()
    assert early is None and read_scene(path) == scene
    assert launch() == (scene, scene)
    write_scene(path, replace(scene, room=Room.rectangle("bedroom", 6, 6), volume=None, recipe=None))
    assert launch() == (None, scene) and read_scene(path) == scene
