"""The Help menu's two boxes."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QWidget

from app.ui.controls import STRETCH, button, column, label, row

GESTURES = {
    "Design": {
        "G": "A new design, with your own and the locked pieces",
        "Shift+G": "Rearrange exactly these pieces",
        "M": "More like this",
        "P": "Pin this design for blending",
        "C": "Compare designs side by side",
        "1 to 4": "Furnished, volume, both, side by side",
        "5, 6, 7": "3D, plan, inside",
    },
    "Home": {
        "Click a room": "Work on it; the others stay as they are",
        "H or Esc": "Back to the whole home",
        "N, then drag or click corners": "Draw a room on the plan; Backspace takes a corner back",
        "7, then arrows or scroll": "Walk through it from the entrance",
    },
    "3D view": {
        "Drag the background": "Turn the room",
        "Right-drag or Shift-drag": "Pan",
        "Scroll, + and −": "Zoom; inside, walk",
        "Right-click a wall or the floor": "Choose its colour or material",
        "Double-click a door or drawer": "Open or shut it; D for all of the selected piece's",
        "0, Shift+P": "Reset the view, take a photograph",
    },
    "Pieces": {
        "Drag": "Move; Shift turns snapping off",
        "Arrows, Page Up and Down": "Nudge and raise; Shift is coarse, Ctrl fine",
        "Shift-click, or a band on the plan": "Select several",
        "R, Shift+R, [ and ]": "Rotate by 90° or 15°",
        "O": "Mine: kept at this size, in any place",
        "L": "Lock: kept in this place",
        "A, Shift+A": "Add from the catalogue, or from My furniture",
        "Ctrl+D, Delete": "Duplicate, delete",
    },
    "Plan": {
        "Drag a corner or wall": "Reshape; Shift frees a right angle",
        "Click a length or a gap": "Type it exactly",
        "Right-click": "Add a fixed thing, or change a door",
        "Double-click a wall": "Add a corner",
        "Double-click a door or window": "Type its measures",
    },
}


def _show(parent: QWidget, title: str, body: QLayout) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(body, row(STRETCH, button("Close", dialog.accept)), spacing=14, margins=(20,)))
    dialog.open()


def show_keys(parent: QWidget) -> None:
    forms = [QFormLayout(horizontalSpacing=22, verticalSpacing=4) for _ in range(2)]
    for number, (heading, gestures) in enumerate(GESTURES.items()):
        form, title = forms[2 * number // len(GESTURES)], label(heading, "heading")
        title.setContentsMargins(0, 10 if form.rowCount() else 0, 0, 0)
        form.addRow(title)
        for gesture, effect in gestures.items():
            form.addRow(label(gesture), label(effect, "muted"))
    _show(parent, "Mouse and keys", row(*forms, spacing=36))


def show_about(parent: QWidget) -> None:
    text = (
        "Give it a room and it furnishes it. A generative network draws the room as labelled voxels, "
        "and each blob becomes a piece of furniture."
    )
    heading = label(f"Roomsmith {version('roomsmith')}", "heading")
    _show(parent, "About Roomsmith", column(heading, label(text, wrap=True)))
