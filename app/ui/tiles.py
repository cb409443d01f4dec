"""A list of thumbnails with captions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.controllers.thumbnails import Thumbnails
from app.ui.controls import CENTRED, draw_fitted, tooltip
from app.ui.theme import current, icon_pixmap

LINE = 14
Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class Card:
    caption: str  # one or more lines
    picture: Callable[[], QPixmap | None]  # asked for only when the card is on screen
    tip: str = ""
    current: bool = False
    placeholder: str = ""  # an icon to show while there is no picture


class _Delegate(QStyledItemDelegate):
    def __init__(self, tiles: "Tiles") -> None:
        super().__init__(tiles)
        self._tiles = tiles

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._tiles.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, card = current(), self._tiles.cards[index.row()]
        box = QRectF(option.rect).adjusted(3, 2, -3, -2)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        hovered = option.state & QStyle.StateFlag.State_MouseOver
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(
            QColor(theme.accent_soft if card.current else theme.hover if hovered else theme.field)
        )
        outline = theme.accent if card.current else theme.muted
        painter.setPen(QPen(QColor(outline), 1.5) if card.current or focused else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 7, 7)
        lines = card.caption.split("\n")
        area = box.adjusted(3, 3, -3, -3 - LINE * len(lines))
        if picture := card.picture():
            draw_fitted(painter, picture, area)
        elif card.placeholder:
            margin = (area.height() - 22) / 2
            draw_fitted(
                painter, icon_pixmap(card.placeholder, theme.faint), area.adjusted(0, margin, 0, -margin)
            )
        font = self._tiles.font()
        font.setPixelSize(10)
        painter.setFont(font)
        for number, line in enumerate(lines):
            painter.setPen(
                QColor(theme.text if card.current or (number == 0 and len(lines) > 1) else theme.muted)
            )
            text = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(area.width()))
            place = QRectF(area.left(), area.bottom() + number * LINE, area.width(), LINE)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


class Tiles(QListWidget):
    chosen = Signal(int)  # by a click, Enter or Space

    def __init__(self, name: str, thumbnails: Thumbnails, size: QSize, *, wrap: bool) -> None:
        super().__init__()
        self.cards: Sequence[Card] = ()
        self.empty_text = ""
        self.setAccessibleName(name)
        self.setItemDelegate(_Delegate(self))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(wrap)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setGridSize(size)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        unused = self.setHorizontalScrollBarPolicy if wrap else self.setVerticalScrollBarPolicy
        unused(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))
        thumbnails.arrived.connect(self.viewport().update)

    def show_cards(self, cards: Sequence[Card]) -> None:
        """Rows are reused, so the scroll position and the keyboard's place stay."""
        while self.count() > len(cards):
            self.takeItem(self.count() - 1)
        self.cards = cards
        for number, card in enumerate(cards):
            item = self.item(number) or QListWidgetItem(self)
            item.setText(card.caption)
            item.setToolTip(tooltip(card.tip) if card.tip else "")
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cards:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(current().muted))
                painter.drawText(self.viewport().rect().adjusted(12, 0, -12, 0), CENTRED, self.empty_text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.currentRow() >= 0:
            self.chosen.emit(self.currentRow())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.isWrapping():
            super().wheelEvent(event)
        else:
            bar = self.horizontalScrollBar()
            bar.setValue(bar.value() - event.angleDelta().x() - event.angleDelta().y())
