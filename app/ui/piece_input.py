"""Keys and the context menu that the viewport, the plan and the list share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from engine.scene import Piece

NUDGE = 0.05  # metres a key press
FIXED_HINT = "It is fixed to the building.  L frees it, Delete removes it."
PIECE_ACTIONS = ("lock", "rotate", "rotate_back", "duplicate", "delete")
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


def lock_icon(piece: Piece | None) -> str:
    """The name of the icon that says what holds it."""
    return "unlock" if not (piece and piece.stays) else "fixed" if piece.fixed else "lock"


def arrow_of(event: QKeyEvent) -> tuple[int, int] | None:
    """Right and up."""
    return _ARROWS.get(Qt.Key(event.key()))


def piece_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions(
        [action for name in PIECE_ACTIONS if (action := parent.window().findChild(QAction, name))]
    )
    return menu
