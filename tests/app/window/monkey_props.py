"""Random actions on clutter, rugs, doors and drawers, and photographs."""

from functools import partial

from app.controllers import furnishing
from app.render.boxes import box_of
from engine.editing.rugs import rug_entries
from engine.home import scenes_of


def actions(monkey):
    """For a room or a whole home, with their weights."""
    return {partial(slide_clutter, monkey): 2, partial(open_door, monkey): 3, partial(photograph, monkey): 1}


def slide_clutter(monkey):
    def furniture():
        return (
            [scene.pieces for scene in scenes_of(user.state.subject).values()] if user.state.subject else []
        )

    user = monkey.user
    settled, before = not user.state.working, furniture()
    user.slide(monkey.window.design_panel.clutter, monkey.random.choice((0, 1, monkey.random.random())))
    assert not settled or furniture() == before


def add_rug(monkey):
    if scene := monkey.user.scene:
        for entry in monkey.random.sample(offered := rug_entries(scene), min(len(offered), 1)):
            furnishing.add(monkey.controller, entry)


def open_door(monkey):
    user, view = monkey.user, monkey.user.viewport
    opening = [node for node in view.nodes if user.state.shown and node.name in user.state.shown.opening]
    if view.isVisible() and opening:
        node = monkey.random.choice(opening)
        spot = user.on_screen((node.matrix @ (*box_of(node).mean(0), 1))[:3]).toPoint()
        user.click(view, spot if view.rect().contains(spot) else None, double=True)


def photograph(monkey):
    """It is called off after one more action, as a whole one takes many seconds."""
    user = monkey.user
    if user.state.shown:
        user.leave_fields()
        user.press("Shift+P")
        dialog = monkey.window.photograph_dialog
        dialog.take.click()
        assert dialog.photographer.busy
        monkey.undo_or_redo()
        dialog.close()
        assert not dialog.photographer.busy
