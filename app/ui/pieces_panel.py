"""The pieces of the design, and the selected one with its alternatives."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from app.controllers import editing
from app.controllers.controller import Controller
from app.controllers.thumbnails import Thumbnails
from app.state.document import State
from app.state.messages import fault_text, kind_of, title_of
from app.ui.controls import STRETCH, action_button, column, label, row, rule, size_text, tooltip
from app.ui.piece_input import FIXED_HINT, PIECE_ACTIONS, lock_icon, piece_menu
from app.ui.status import MOST_FAULTS
from app.ui.theme import current, icon_pixmap
from app.ui.tiles import Card, Index, Tiles
from engine.editing.pieces import find
from engine.tables.classes import label_colour

NAME = Qt.ItemDataRole.UserRole
ROW_HEIGHT = 25
LOCK_WIDTH = 28
LOCK_TITLES = {"lock": "Locked", "fixed": "Fixed"}
SCORES_TIP = "Distance: from the generated shape, in voxels. Collision: overlap with its neighbours."
LOCK_TIP = "Click the lock to keep this piece when you generate again."


class _Row(QStyledItemDelegate):
    """A dot in the class's colour, the name, and marks for a fault and a lock."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        state, theme, box = self._controller.state, current(), option.rect
        if not (piece := find(state.draft.scene, index.data(NAME))):
            return
        selected = piece.name == state.selection
        pointed = piece.name == state.hover or option.state & QStyle.StateFlag.State_HasFocus
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        if selected or pointed:
            painter.setBrush(QColor(theme.accent_soft if selected else theme.field))
            painter.drawRoundedRect(box, 6, 6)
        painter.setBrush(QColor(*label_colour(piece.label)))
        painter.drawRoundedRect(box.left() + 8, box.center().y() - 4, 10, 10, 3, 3)
        faulty = piece.name in state.faulty
        changed = piece.name in (state.changed or ())
        painter.setPen(QColor(theme.fault if faulty else theme.changed if changed else theme.text))
        place = box.adjusted(26, 0, -LOCK_WIDTH - 20 * faulty, 0)
        title = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, place.width())
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, title)
        if (kind := kind_of(piece)) != piece.label.replace("_", " "):
            place.setLeft(place.left() + option.fontMetrics.horizontalAdvance(title) + 8)
            painter.setPen(QColor(theme.muted))
            kind = option.fontMetrics.elidedText(kind, Qt.TextElideMode.ElideRight, place.width())
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, kind)
        mark = QRect(box.right() - 21, box.center().y() - 7, 16, 16)
        idle = theme.muted if selected or pointed else theme.faint
        lock = (lock_icon(piece), theme.accent if piece.stays else idle)
        painter.drawPixmap(mark, icon_pixmap(*lock))
        if faulty:
            painter.drawPixmap(mark.translated(-22, 0), icon_pixmap("warning", theme.fault))
        painter.restore()


class PieceList(QListWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.setAccessibleName("Pieces")
        self.setItemDelegate(_Row(controller, self))
        self.setMouseTracking(True)
        self.setMinimumHeight(2 * ROW_HEIGHT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self.itemSelectionChanged.connect(self._select)
        self.itemEntered.connect(lambda item: controller.document.update(hover=item.data(NAME)))
        watch = controller.document.watch
        controller.document.follow(
            lambda state: (state.draft.design, state.drawable, state.selection), self._show
        )
        watch(lambda state: (state.hover, state.changed), lambda _: self.viewport().update())

    def _show(self, state: State) -> None:
        pieces = state.draft.scene.pieces if state.draft.scene else ()
        faults = defaultdict(list)
        for fault in state.drawable.faults if state.drawable else ():
            for name in fault.pieces:
                faults[name].append(fault)
        self.blockSignals(True)
        while self.count() > len(pieces):
            self.takeItem(self.count() - 1)
        self.clearSelection()
        for number, piece in enumerate(pieces):
            item = self.item(number) or QListWidgetItem(self)
            item.setText(title_of(piece))
            item.setData(NAME, piece.name)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, LOCK_TITLES.get(lock_icon(piece), ""))
            tip = FIXED_HINT if piece.fixed else LOCK_TIP
            item.setToolTip(tooltip("\n".join(map(fault_text, faults[piece.name][:MOST_FAULTS])) or tip))
            if piece.name == state.selection:
                self.setCurrentItem(item)
        self.blockSignals(False)
        self.viewport().update()

    def _select(self) -> None:
        editing.select(self._controller, next((item.data(NAME) for item in self.selectedItems()), None))

    def _show_menu(self, position: QPoint) -> None:
        if self.itemAt(position):
            piece_menu(self).popup(self.viewport().mapToGlobal(position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if item and event.position().x() > self.viewport().width() - LOCK_WIDTH:
            editing.toggle_lock(self._controller, item.data(NAME))
        else:
            super().mousePressEvent(event)

    def leaveEvent(self, _: QEvent) -> None:
        self._controller.document.update(hover=None)


class PiecesPanel(QWidget):
    def __init__(
        self, controller: Controller, thumbnails: Thumbnails, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._controller, self._thumbnails = controller, thumbnails
        self.list = PieceList(controller)
        self.redo_rest = action_button(actions["redo_rest"], "Redo the rest")
        self._title, self._size = label(role="strong", clip=True), label(role="small")
        self.alternatives = Tiles("Alternatives", thumbnails, QSize(80, 88), wrap=True)
        self.alternatives.setMinimumHeight(90)
        self.alternatives.empty_text = "No other model fits here."
        self.alternatives.chosen.connect(self._swap)
        tools = [action_button(actions[name]) for name in PIECE_ACTIONS]
        self._details = QWidget()
        heading = column(self._title, self._size, spacing=1)
        swaps = (label("Swap for", "small"), self.alternatives)
        self._details.setLayout(
            column(rule(), 2, heading, row(*tools, STRETCH, spacing=3), *swaps, spacing=4)
        )
        self._advice = label("Click a piece to move, swap or lock it.", "small", wrap=True)
        buttons = row(action_button(actions["add"], "Add"), self.redo_rest)
        self.setLayout(column((self.list, 2), self._advice, buttons, (self._details, 3)))
        controller.document.follow(self._shown, self._show)

    @staticmethod
    def _shown(state: State) -> object:
        style = state.draft.scene and state.draft.scene.style
        return state.selected_piece, id(state.draft.alternatives), style, state.settings.imperial, state.info

    def _show(self, state: State) -> None:
        piece = state.selected_piece
        self._details.setVisible(piece is not None)
        self._advice.setVisible(piece is None)
        if not piece:
            return
        entry = state.info.entries.get(piece.model)
        self._title.setText(entry.title if entry else title_of(piece))
        self._title.setToolTip(tooltip(piece.model))
        self._size.setText(size_text(piece.size, state.settings.imperial) + "  ·  fixed" * piece.fixed)
        cards = []
        for other in state.draft.alternatives.get(piece.name, ()):
            caption = f"distance {other.chamfer:.2f}\ncollision {other.collision:.0%}"
            tip = f"{other.entry.title}\n{size_text(other.entry.size, state.settings.imperial)}\n{SCORES_TIP}"
            picture = partial(self._thumbnails.of_model, other.entry)
            cards.append(Card(caption, picture, tip, current=other.entry.id == piece.model))
        self.alternatives.show_cards(cards)

    def _swap(self, number: int) -> None:
        if piece := self._controller.state.selected_piece:
            editing.swap(self._controller, self._controller.draft.alternatives[piece.name][number])
