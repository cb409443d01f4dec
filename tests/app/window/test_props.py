"""Props in the 3D view, and what becomes of them as the design changes."""

from dataclasses import replace

import numpy as np
import shapely

from app.controllers import designing, editing
from engine.props import is_small, props_of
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


def test_a_second_click_selects_a_small_thing_which_is_then_dragged_and_deleted(user):
    user.rest()

    def spot(prop):
        return user.on_screen((*prop.position[:2], prop.bottom + prop.size[2] / 2))

    def is_seen(prop):
        return (user.viewport.piece_at(spot(prop), {prop.name}) or [""])[0] == prop.name

    pieces, thing = user.scene.pieces, next(p for p in props_of(user.scene) if is_small(p) and is_seen(p))
    user.click(user.viewport, spot(thing))
    assert user.state.selection == thing.host
    user.click(user.viewport, spot(thing))
    assert user.state.selection == thing.name

    free = user.scene.room.polygon - shapely.union_all([p.polygon.buffer(0.3) for p in pieces if p.on_floor])
    to = (*free.point_on_surface().coords[0], thing.position[2])
    user.drag(user.viewport, spot(thing), spot(replace(thing, position=to)))
    assert user.scene.pieces == pieces and user.piece(thing.name).bottom == 0
    assert np.allclose(drawn(user)[f"decor_{thing.name}"], (*to[:2], 0), atol=0.05)
    user.press("Del")
    assert f"decor_{thing.name}" not in drawn(user)
