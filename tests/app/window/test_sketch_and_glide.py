"""The sketch over the volume, and pieces that glide."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint
from scipy import ndimage

from app.state.glide import SECONDS, Glide
from engine.tables.room_types import room_types
from engine.voxels.volume import SketchBox
from tests.app.window.driver import share_changed, wait_until
from trainer.synth.voxelise import voxelise

TICK = QPoint(8, 8)  # of a check box that is wider than its text


def show_sketched(user):
    """Give the design on screen a volume of kinds, with a box round each blob."""
    draft, room_type = user.controller.draft, room_types()[user.scene.room.type]
    kinds = voxelise(draft.scene, classes=room_type.kinds)
    sketch = tuple(
        SketchBox(name, tuple(span.start for span in spans), tuple(span.stop for span in spans))
        for channel, name in enumerate(kinds.classes, 1)
        for spans in ndimage.find_objects(ndimage.label(kinds.labels == channel)[0])
    )
    show_volume(user, replace(kinds, sketch=sketch).merged(room_type.classes))


def show_volume(user, volume):
    draft = user.controller.draft
    user.controller.commit("Volume", replace(draft, design=replace(draft.design, volume=volume)))
    user.settle()


def test_the_sketch_shows_over_the_volume_and_follows_the_legend(user):
    panel = user.window.volume_panel
    user.press("2")
    show_sketched(user)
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
    assert all(np.allclose(shifts[node.name], shifts[node.host]) for node in user.viewport.nodes if node.host)
    under_way = plan.grab().toImage()

    wait_until(lambda: user.viewport.idle)
    assert all(np.array_equal(node.matrix, at_rest[node.name]) for node in user.viewport.nodes)
    assert plan.grab().toImage() != under_way
    assert user.viewport.stage.shade_job() is None
