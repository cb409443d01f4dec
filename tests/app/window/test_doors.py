"""Doors and drawers that open in the 3D view."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from app.controllers import doors as doors_controller
from app.controllers import gallery
from app.state import doors
from app.state.camera import Eye
from app.state.draft import Saved
from app.state.home_draft import SavedHome
from engine.props import props_of
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from tests.app.window.driver import RIGHT, wait_until
from tests.app.window.monkey_homes import small_flat


@pytest.fixture
def user(user, monkeypatch):
    monkeypatch.setattr(gallery, "PAGE", 0)
    monkeypatch.setattr(doors, "SECONDS", 0.001)  # one frame
    return user


def piece(user, kind, x, y):
    entry = next(e for e in user.state.info.entries.values() if e.kind == kind and "slid" not in e.id)
    return Piece(kind, entry.label, entry.id, (x, y - entry.size[1] / 2, 0.0), entry.size, 0.0, kind=kind)


def moved(user):
    """The doors and drawers that are not where they are when shut."""
    user.settle()
    wait_until(lambda: user.viewport.doors.idle)
    nodes = {node.name: node for node in user.viewport.nodes}
    parts = ((name, name.partition("/")[0]) for name in nodes if "/" in name)
    return {name for name, body in parts if not np.allclose(nodes[name].matrix, nodes[body].matrix)}


def double_click(user, point):
    user.click(user.viewport, user.on_screen(point), double=True)
    return moved(user)


def test_a_double_click_opens_what_is_under_it_and_another_shuts_it(user, monkeypatch):
    threads, mesh = set(), doors.jointed_parts
    monkeypatch.setattr(
        doors_controller,
        "jointed_parts",
        lambda *all: threads.add(threading.current_thread().name) or mesh(*all),
    )
    wardrobe, chest = piece(user, "wardrobe", 0.7, 3), piece(user, "chest", 2.0, 3)
    room = Room.rectangle("bedroom", 4, 3).with_opening(Opening("door", (3.8, 3), (3, 3), 0.0, 2.05))
    user.window.files.load(Saved(Scene(room, (wardrobe, chest), clutter=1.0)), None)
    user.settle()
    user.controller.document.update(viewpoint="inside", eye=Eye((2, 0.2), 90))
    scene = user.scene

    left = (*wardrobe.to_room(-0.2, -wardrobe.size[1] / 2), 1.2)
    assert double_click(user, left) == {"wardrobe/door_1"}
    assert double_click(user, left) == set()
    assert double_click(user, (3.4, 3, 1.2)) == {"door_1/leaf_1"}
    user.click(user.viewport, user.on_screen((3.4, 3, 1.2)), RIGHT)
    user.click(QApplication.activePopupWidget())
    assert moved(user) == set()

    (drawer,) = double_click(user, (*chest.to_room(0.1, -chest.size[1] / 2), 0.8 * chest.top))
    nodes = {node.name: node.matrix[:3, 3] for node in user.viewport.nodes}
    shifts = {p.inside: nodes[f"decor_{p.name}"] - p.position for p in props_of(scene) if p.host == "chest"}
    assert shifts.pop(drawer.partition("/")[2]) == pytest.approx(nodes[drawer] - nodes["chest"])
    assert not np.any(list(shifts.values()))
    assert "Double-click" in (
        user.hover(user.viewport, user.on_screen(left)) or user.window.canvas.hint.text()
    )

    user.select("wardrobe")
    user.press("D")
    assert moved(user) == {drawer, "wardrobe/door_1", "wardrobe/door_2"}
    assert threads == {"engine"} and user.scene == scene and user.controller.history.isClean()
    user.press("G")
    assert moved(user) == set()


def test_in_a_home_a_double_click_opens_and_a_single_one_takes_the_room(user):
    flat = small_flat()
    rooms = {name: replace(s, pieces=(piece(user, "chest", 0.8, 1),)) for name, s in flat.rooms.items()}
    rooms["office"] = replace(rooms["office"], pieces=(chest := piece(user, "chest", 3.2, 2),))
    rooms["bedroom"] = replace(rooms["bedroom"], pieces=(piece(user, "chest", 2, 6),))
    user.window.files.load(SavedHome(replace(flat, rooms=rooms), {}), None)
    user.settle()
    top = (*chest.to_room(0.3, -0.15), chest.top)
    assert double_click(user, top) > {"office_chest/drawer_1"} and user.state.whole
    user.click(user.viewport, user.on_screen((*chest.position[:2], chest.top)))
    wait_until(lambda: user.state.room == "office")
    assert "chest/drawer_1" in moved(user)

    user.controller.take(None)
    user.settle()
    user.controller.document.update(viewpoint="inside", eye=Eye((0.8, 1.5), 90))
    (door,) = (n for n in user.viewport.nodes if n.role == "door" and n.matrix[1, 3] > 2.9)
    points = np.concatenate([part.vertices for part in door.parts])
    edge = points[points[:, 1] > 0.75].mean(0)  # of the leaf, which stands open
    double_click(user, (door.matrix @ (edge[0], 0.4, 1.3, 1))[:3])
    leaf = next(node for node in user.viewport.nodes if node.name == f"{door.name}/leaf_1")
    assert np.allclose(leaf.matrix, door.matrix) and user.state.whole
