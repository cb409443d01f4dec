"""Keys, hints and the context menu that the viewport, the plan and the list share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QInputEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.controllers import editing
from app.controllers.controller import Controller
from engine.io.lengths import FOOT, INCH
from engine.room import Point2
from engine.scene import Piece

Modifier = Qt.KeyboardModifier
METRIC_STEPS, IMPERIAL_STEPS = (0.01, 0.05, 0.25), (INCH / 2, 2 * INCH, FOOT)
FIXED_HINT = "It is fixed to the building: move it on the plan.  L frees it, Delete removes it."
PIECE_ACTIONS = ("doors", "mine", "lock", "rotate", "rotate_back", "duplicate", "delete")
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_LIFTS = {Qt.Key.Key_PageUp: 1, Qt.Key.Key_PageDown: -1}


def lock_icon(piece: Piece | None) -> str:
    """The name of the icon that says what holds it."""
    return "unlock" if not (piece and piece.stays) else "fixed" if piece.fixed else "lock"


def arrow_of(event: QKeyEvent) -> tuple[int, int] | None:
    """Right and up."""
    return _ARROWS.get(Qt.Key(event.key()))


def is_adding(event: QInputEvent) -> bool:
    """Whether a click adds to the selection."""
    return bool(event.modifiers() & (Modifier.ShiftModifier | Modifier.ControlModifier))


def is_free(event: QInputEvent) -> bool:
    """Whether a drag is not to snap."""
    return bool(event.modifiers() & Modifier.ShiftModifier)


def nudge_by_key(
    controller: Controller, event: QKeyEvent, right: Point2 = (1, 0), *, upright: bool = False
) -> bool:
    """False for any other key. `right` is that way on screen. With `upright`, up is up the wall."""
    fine, usual, coarse = IMPERIAL_STEPS if controller.state.settings.imperial else METRIC_STEPS
    step = coarse if is_free(event) else fine if event.modifiers() & Modifier.ControlModifier else usual
    across, up = arrow_of(event) or (0, 0)
    rise = _LIFTS.get(Qt.Key(event.key()), up * upright)
    if not controller.state.selected_piece or not (across or up or rise):
        return False
    if rise:
        editing.lift(controller, rise * step)
    else:
        x, y = right
        editing.nudge(controller, ((across * x - up * y) * step, (across * y + up * x) * step))
    return True


def piece_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name in PIECE_ACTIONS:
        action = parent.window().findChild(QAction, name)
        if action and (action.isEnabled() or name != "doors"):  # most pieces have none
            menu.addAction(action)
    return menu
