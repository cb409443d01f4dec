"""The sketch over the volume, and pieces that glide."""

from dataclasses import replace

import numpy as np

from app.state.glide import SECONDS, Glide
from engine.props import props_of
from tests.app.window.driver import TICK, share_changed, wait_until


def show_volume(user, volume):
    draft = user.controller.draft
    user.controller.commit("Volume", replace(draft, design=replace(draft.design, volume=volume)))
    user.settle()


def test_the_sketch_shows_over_the_volume_and_follows_the_legend(user):
    panel = user.window.volume_panel
    user.press("2")
    for view in "432":
        user.press(view)
        bare = user.pixels()
        user.click(panel.sketch, TICK)
        assert share_changed(bare, user.pixels()) > 0.002
        user.click(panel.sketch, TICK)

    state = user.state
    hidden = frozenset(state.draft.design.volume.classes)
    user.controller.document.update(voxels=replace(state.voxels, hidden=hidden))
    empty = user.pixels()
    user.click(panel.sketch, TICK)
    assert panel.sketch.isChecked()
    assert share_changed(empty, user.pixels()) == 0

    show_volume(user, replace(state.draft.design.volume, sketch=()))
    assert not (panel.sketch.isEnabled() or panel.sketch.isChecked())
    assert "no sketch" in panel.sketch.toolTip()


def test_pieces_glide_to_a_pin_with_their_props_and_come_to_rest_exactly(user, monkeypatch):
    user.pin_two()
    assert not user.state.glide.starts, "a new design is there at once"
    plan, document = user.window.room_panel.plan, user.controller.document
    with monkeypatch.context() as patch:
        patch.setattr(Glide, "advanced", lambda glide, _: glide)  # the test keeps the time
        user.click(user.window.blend_panel.pins[0])
        user.settle()
    glide, at_rest = user.state.glide, {node.name: node.matrix for node in user.state.drawable.nodes}
    document.update(glide=glide.advanced(SECONDS / 3))
    shifts = {node.name: node.matrix @ np.linalg.inv(at_rest[node.name]) for node in user.viewport.nodes}
    moving = {name for name, shift in shifts.items() if not np.allclose(shift, np.eye(4))}
    assert moving >= {piece.name for piece in glide.starts} != set()
    hosts = {node.name: node.host for node in user.viewport.nodes if node.host in shifts}
    hosts |= {f"decor_{rug.name}": rug.host for rug in props_of(user.state.drawable.scene) if rug.host}
    assert all(np.allclose(shifts[name], shifts[host]) for name, host in hosts.items())
    under_way = plan.grab().toImage()

    wait_until(lambda: user.viewport.idle)
    assert all(np.array_equal(node.matrix, at_rest[node.name]) for node in user.viewport.nodes)
    assert plan.grab().toImage() != under_way
    assert user.viewport.stage.shade_job() is None
