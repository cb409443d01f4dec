"""The pieces of the design, and the selected one with its alternatives."""

from collections import defaultdict
from collections.abc import Mapping

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QResizeEvent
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
from app.ui.controls import action_button, column, label, row, tooltip
from app.ui.piece_details import PieceDetails
from app.ui.piece_input import FIXED_HINT, lock_icon, piece_menu
from app.ui.status import MOST_FAULTS
from app.ui.theme import current, icon_pixmap
from app.ui.tiles import Index
from engine.editing.pieces import find
from engine.props import floor_props
from engine.scene import Piece, Prop, Scene
from engine.tables.classes import label_colour

NAME = Qt.ItemDataRole.UserRole
ROW_HEIGHT = 25
MARK_WIDTH = 24  # the lock, and left of it the tag
LOCK_TITLES = {"lock": "Locked", "fixed": "Fixed"}
KEEP_TIP = "The lock keeps it in this place. The tag makes it yours: kept at this size, in any place."


def listed(scene: Scene | None) -> tuple[Piece, ...]:
    """The furniture, then the rugs and plants."""
    return (*scene.pieces, *floor_props(scene)) if scene else ()


def _can_be_owned(piece: Piece) -> bool:
    return not (piece.fixed or isinstance(piece, Prop))


class _Row(QStyledItemDelegate):
    """A dot in the class's colour, the name, and marks for a fault, the user's own, and a lock."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        state, theme, box = self._controller.state, current(), option.rect
        if not (piece := find(state.draft.scene, index.data(NAME))):
            return
        selected = piece.name in state.selected_names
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
        place = box.adjusted(26, 0, -MARK_WIDTH * (2 + faulty), 0)
        title = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, place.width())
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, title)
        if (kind := kind_of(piece)).lower() not in index.data().lower():
            place.setLeft(place.left() + option.fontMetrics.horizontalAdvance(title) + 8)
            painter.setPen(QColor(theme.muted))
            kind = option.fontMetrics.elidedText(kind, Qt.TextElideMode.ElideRight, place.width())
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, kind)
        mark = QRect(box.right() - 21, box.center().y() - 7, 16, 16)
        idle = theme.muted if selected or pointed else theme.faint
        lock = (lock_icon(piece), theme.accent if piece.stays else idle)
        if not isinstance(piece, Prop):
            painter.drawPixmap(mark, icon_pixmap(*lock))
        if piece.owned or ((selected or pointed) and _can_be_owned(piece)):
            tag = icon_pixmap("mine", theme.accent if piece.owned else idle)
            painter.drawPixmap(mark.translated(-MARK_WIDTH, 0), tag)
        if faulty:
            painter.drawPixmap(mark.translated(-2 * MARK_WIDTH, 0), icon_pixmap("warning", theme.fault))
        painter.restore()


class PieceList(QListWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.setAccessibleName("Pieces")
        self.setItemDelegate(_Row(controller, self))
        self.setMouseTracking(True)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setMinimumHeight(2 * ROW_HEIGHT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self.itemSelectionChanged.connect(self._select)
        self.itemEntered.connect(lambda item: controller.document.update(hover=item.data(NAME)))
        watch = controller.document.watch
        controller.document.follow(
            lambda state: (state.draft.design, state.drawable, state.selected_names), self._show
        )
        watch(lambda state: state.selection, lambda _: self._scroll_to_selection())
        watch(lambda state: (state.hover, state.changed), lambda _: self.viewport().update())

    def _show(self, state: State) -> None:
        pieces = listed(state.draft.scene)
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
            marks = LOCK_TITLES.get(lock_icon(piece), "") + " Mine" * piece.owned
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, marks.strip())
            tip = FIXED_HINT if piece.fixed else KEEP_TIP
            item.setToolTip(tooltip("\n".join(map(fault_text, faults[piece.name][:MOST_FAULTS])) or tip))
            if piece.name == state.selection:
                self.setCurrentItem(item, QItemSelectionModel.SelectionFlag.NoUpdate)
            item.setSelected(piece.name in state.selected_names)
        self.blockSignals(False)
        self.viewport().update()

    def _select(self) -> None:
        chosen = sorted(self.selectedItems(), key=lambda item: item is self.currentItem())
        editing.select_several(self._controller, [item.data(NAME) for item in chosen])

    def _show_menu(self, position: QPoint) -> None:
        if self.itemAt(position):
            piece_menu(self).popup(self.viewport().mapToGlobal(position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        piece = find(self._controller.draft.scene, item.data(NAME)) if item else None
        mark = (self.viewport().width() - event.position().x()) // MARK_WIDTH
        if piece and mark == 0:
            editing.toggle_lock(self._controller, piece.name)
        elif piece and mark == 1 and _can_be_owned(piece):
            editing.select(self._controller, piece.name)
            editing.set_owned(self._controller, not piece.owned)
        else:
            super().mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The selected piece's details take space from the list."""
        super().resizeEvent(event)
        self._scroll_to_selection()

    def _scroll_to_selection(self) -> None:
        if self.selectedItems():
            self.scrollTo(self.currentIndex())

    def leaveEvent(self, _: QEvent) -> None:
        self._controller.document.update(hover=None)


class PiecesPanel(QWidget):
    def __init__(
        self, controller: Controller, thumbnails: Thumbnails, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self.list = PieceList(controller)
        self._advice = label("Click a piece to move, resize, swap or keep it.", "small", wrap=True)
        add = action_button(actions["add"], "Add")
        self.rearrange = action_button(actions["rearrange"], "Rearrange")
        self.my_furniture = action_button(actions["my_furniture"], "My furniture")
        self.redo_rest = action_button(actions["redo_rest"], "Redo the rest")
        self.details = PieceDetails(controller, thumbnails, actions)
        buttons = column(row(add, self.rearrange), self.my_furniture, self.redo_rest, spacing=5)
        self.setLayout(column((self.list, 2), self._advice, buttons, (self.details, 5), spacing=5))
        controller.document.watch(lambda state: state.selected_piece is None, self._show_advice)
        actions["redo_rest"].enabledChanged.connect(self.redo_rest.setVisible)

    def _show_advice(self, shown: bool) -> None:
        self._advice.setVisible(shown)
        self.my_furniture.setVisible(shown)
