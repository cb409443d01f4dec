"""Rugs and plants in the 3D view, and what becomes of them as the design changes."""

from dataclasses import replace

import numpy as np

from app.controllers import designing, editing
from engine.props import props_of
from engine.room import Room
from tests.app.window.driver import wait_until


def drawn(user):
    user.settle()
    return {node.name: node.matrix[:3, 3] for node in user.viewport.nodes}


def test_a_rug_is_dragged_alone_and_once_deleted_stays_away_until_a_new_design(user, tmp_path):
    user.rest()
    pieces, rug = user.scene.pieces, user.piece("rug")
    width, depth, _ = rug.size
    edge = (rug.to_room(x * width, y * depth) for x in (-0.45, 0.45, 0) for y in (-0.45, 0, 0.45))
    x, y = next(at for at in edge if (user.viewport.piece_at(user.on_screen((*at, 0))) or [""])[0] == "rug")
    user.click(user.viewport, user.on_screen((x, y, 0)))
    assert user.state.selection == "rug"

    def shown_under_the_hand():
        def shown():
            return next(node for node in user.viewport.nodes if node.name == "decor_rug").matrix[:3, 3]

        wait_until(lambda: np.allclose(shown(), user.piece("rug").position))

    towards = np.add((x, y), np.multiply(rug.front, 0.3))
    user.drag(
        user.viewport, user.on_screen((x, y, 0)), user.on_screen((*towards, 0)), each=shown_under_the_hand
    )
    assert user.scene.pieces == pieces and not np.allclose(drawn(user)["decor_rug"], rug.position, atol=0.1)

    user.press("Del")
    user.slide(user.window.design_panel.weight, 0.9)
    designing.set_style(user.controller, "loft")
    room = user.controller.draft.request.room
    designing.set_room(
        user.controller, replace(room, outline=Room.rectangle("bedroom", 5, 4).outline), "Widen"
    )
    user.settle()
    user.window.files.save(tmp_path / "bare.json")
    user.settle()
    user.window.files.open(tmp_path / "bare.json")
    wait_until(lambda: not user.controller.history.count())
    assert "decor_rug" not in drawn(user)
    editing.select(user.controller, None)
    user.leave_fields()
    user.press("G")
    assert "decor_rug" in drawn(user) and props_of(user.scene)[0].host == user.first("bed").name
