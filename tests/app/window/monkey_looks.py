"""The random-action run's choices of colours and materials."""

from PySide6.QtWidgets import QApplication

from app.controllers.looks import LookTarget
from app.ui.look_picker import LookPicker


def choose_look(monkey):
    """For the selection, the floor, one wall or all."""
    user, random = monkey.user, monkey.random
    if not user.scene:
        return
    wall = random.choice(user.scene.room.walls)
    targets = [LookTarget("wall"), LookTarget("wall", wall.point(wall.length / 2)), LookTarget("floor")]
    picker = LookPicker(user.window, user.controller, random.choice([*targets, *[LookTarget("piece")] * 2]))
    picker.popup(user.window.geometry().center())
    QApplication.processEvents()
    for _ in range(2):
        random.choice([*picker.colours.values(), *picker.materials.values(), picker.reset]).click()
    picker.close()
