"""Small parts that the panels share."""

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.ui.theme import set_icon
from engine.io.lengths import FOOT, format_length, parse_length

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QAbstractButton)
L = TypeVar("L", bound=QBoxLayout)
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
STRETCH = None
SHORT_TIP = 50  # letters
LONGEST_BARE = {False: 9.99, True: 11.9 * FOOT}  # metres, by whether the unit is imperial
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None  # (part, stretch); a number is a gap


def _filled(layout: L, items: tuple[Item, ...], spacing: int, margins: tuple[int, ...]) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*(margins * 4)[:4])
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        elif part is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
    return layout


def row(*items: Item, spacing: int = 6, margins: tuple[int, ...] = (0,)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 7, margins: tuple[int, ...] = (0,)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def frame(layout: QLayout, name: str = "") -> QFrame:
    """`name` picks its look in the style sheet."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def rule(*, upright: bool = False) -> QFrame:
    line = frame(row(), "rule")
    (line.setFixedWidth if upright else line.setFixedHeight)(1)
    return line


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def label(text: str = "", role: str = "", *, wrap: bool = False, clip: bool = False) -> QLabel:
    """Always plain text, since it may come from users' files. With `clip`, it never widens its panel."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setMinimumWidth(int(clip))
    made.setProperty("role", role)
    return made


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so plain text is made into it. Only a long one wraps."""
    style = "" if len(text) > SHORT_TIP else " style='white-space: pre'"
    return f"<p{style}>" + html.escape(text).replace("\n", "<br>") + "</p>"


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a key and a tab would start a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def describe(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip or name))
    return widget


def named(widget: W, name: str) -> W:
    """For a screen reader, where a tooltip would only repeat a label."""
    widget.setAccessibleName(name)
    return widget


def check_box(text: str, tip: str = "") -> QCheckBox:
    return _prepared(QCheckBox(literal(text)), text, tip, None)


def combo_box() -> QComboBox:
    """A long name is cut off, and does not widen the panel."""
    policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
    return QComboBox(sizeAdjustPolicy=policy, minimumContentsLength=8)


def slider(name: str, tip: str, low: int, high: int) -> QSlider:
    made = describe(QSlider(Qt.Orientation.Horizontal), name, tip)
    made.setRange(low, high)
    made.setPageStep(max((high - low) // 10, 1))
    return made


def _prepared(made: B, name: str, tip: str, click: Callable[[], object] | None) -> B:
    describe(made, name, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard where it was
    made.setIconSize(QSize(17, 17))
    if click:
        made.clicked.connect(lambda: click())
    return made


def button(
    text: str, click: Callable[[], object] | None = None, *, icon: str = "", tip: str = "", role: str = ""
) -> QPushButton:
    made = _prepared(QPushButton(literal(text), autoDefault=False), text, tip, click)
    made.setProperty("role", role)
    if icon:
        made.setText(f" {made.text()}")
        set_icon(made, icon, "on_accent" if role == "primary" else "text")
    return made


def icon_button(
    icon: str, name: str, click: Callable[[], object] | None = None, *, tip: str = ""
) -> QToolButton:
    made = _prepared(QToolButton(), name, tip, click)
    if icon:
        set_icon(made, icon)
    return made


def action_button(action: QAction, text: str = "", role: str = "") -> QAbstractButton:
    """An icon alone, or with `text`."""
    if not text:
        tool = icon_button("", action.iconText())
        tool.setDefaultAction(action)
        return tool
    made = button(text, action.trigger, icon=action.property("icon_name"), role=role)
    made.setToolTip(action.toolTip())
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def draw_fitted(painter: QPainter, pixmap: QPixmap | None, area: QRectF) -> None:
    """As large as fits, in the middle."""
    if pixmap and not pixmap.isNull():
        size = pixmap.size().toSizeF().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
        target = QRectF(area.topLeft(), size)
        target.moveCenter(area.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawPixmap(target, pixmap, QRectF(pixmap.rect()))


class Segments(QFrame):
    """A row of choices, of which one is on. `options` maps each key to its title and tooltip."""

    chosen = Signal(str)

    def __init__(
        self, options: Mapping[str, tuple[str, str]], icons: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons = {
            key: button(title, partial(self.chosen.emit, key), tip=tip, icon=(icons or {}).get(key, ""))
            for key, (title, tip) in options.items()
        }
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        self.setLayout(row(*self.buttons.values(), spacing=0, margins=(2,)))
        self.show_choice(next(iter(options)))

    def show_choice(self, key: str) -> None:
        self.buttons[key].setChecked(True)


class Field(QLineEdit):
    """Says `entered` once the user has typed something new, and otherwise shows what it is told."""

    entered = Signal(str)

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(maxLength=80)
        describe(self, name, tip)
        self.setAcceptDrops(False)  # dropped files are for the window
        self._shown = ""
        self.editingFinished.connect(self._commit)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)

    def _commit(self) -> None:
        typed, modified = self.text(), self.isModified()
        self.setText(self._shown)  # which stands if what was typed is refused
        if modified and typed != self._shown:
            self.entered.emit(typed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)


def read_length(text: str, imperial: bool) -> float:
    return parse_length(text, "ft" if imperial else "m")


def read_side(text: str, imperial: bool) -> float:
    """A piece's side. No bed is 160 m wide, so such a bare number is in centimetres or inches."""
    metres = read_length(text, imperial)
    return parse_length(text, "in" if imperial else "cm") if metres > LONGEST_BARE[imperial] else metres


def size_text(size: tuple[float, ...], imperial: bool) -> str:
    if imperial:
        return " × ".join(format_length(side, True) for side in size)
    return " × ".join(f"{side:.2f}" for side in size) + " m"
