"""Pin designs, and scrub or play between them."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from app.controllers import designing
from app.controllers.controller import Controller
from app.controllers.gallery import FRAMES, Gallery
from app.controllers.thumbnails import Thumbnails
from app.state.document import State
from app.state.draft import PIN_NAMES
from app.ui.controls import CENTRED, STRETCH, button, column, describe, draw_fitted, icon_button, label, row
from app.ui.piece_input import arrow_of
from app.ui.theme import current, icon_pixmap, set_icon, tint
from engine.room import Point2

STEP = 1 / 40  # of the way, for a key press or a frame of play
FRAME_MS = 70
MARGIN = 13  # pixels between a track's end and the scrubber's edge


class PinButton(QAbstractButton):
    """Empty, it pins the design on screen. Full, it goes to that design; its cross unpins."""

    def __init__(self, controller: Controller, thumbnails: Thumbnails, slot: int) -> None:
        super().__init__()
        self._controller, self._thumbnails, self._slot = controller, thumbnails, slot
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setFixedWidth(84)
        self.clicked.connect(self._click)
        thumbnails.arrived.connect(self.update)
        controller.document.watch(lambda state: state.draft.pins[slot], lambda _: self._show())

    def _show(self) -> None:
        name, full = PIN_NAMES[self._slot], self._controller.draft.pins[self._slot]
        describe(self, f"Pin {name}", f"Go to {name}" if full else f"Pin the design on screen as {name}")
        self.update()

    def _click(self) -> None:
        controller = self._controller
        if controller.draft.pins[self._slot]:
            controller.end_gesture()
            designing.browse(controller, (float(self._slot % 2), float(self._slot // 2)))
            controller.end_gesture()
        elif designing.can_pin(controller, controller.draft):
            designing.pin(controller, self._slot, controller.draft)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_cross = event.position().x() > self.width() - 22 and event.position().y() < 22
        if on_cross and self._controller.draft.pins[self._slot]:
            designing.pin(self._controller, self._slot, None)
        else:
            super().mousePressEvent(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        theme, pinned, name = current(), self._controller.draft.pins[self._slot], PIN_NAMES[self._slot]
        box, lit = QRectF(self.rect()).adjusted(1, 1, -1, -1), self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            style = (
                Qt.PenStyle.DashLine if not pinned else Qt.PenStyle.SolidLine if lit else Qt.PenStyle.NoPen
            )
            painter.setPen(QPen(QColor(theme.accent if lit else theme.faint), 1, style))
            painter.setBrush(QColor(theme.field if pinned else theme.panel))
            painter.drawRoundedRect(box, 7, 7)
            painter.setPen(QColor(theme.accent if pinned or lit else theme.muted))
            if pinned and pinned.scene:
                picture = self._thumbnails.of_scene(pinned.scene, pinned.azimuth)
                draw_fitted(painter, picture, box.adjusted(3, 3, -3, -3))
                draw_fitted(painter, icon_pixmap("close", theme.muted), QRectF(box.right() - 17, 4, 13, 13))
                font = self.font()
                font.setBold(True)
                painter.setFont(font)
                painter.drawText(box.adjusted(6, 2, 0, 0), name)
            else:
                middle, icon = box.center(), icon_pixmap("pin", painter.pen().color().name())
                draw_fitted(painter, icon, QRectF(middle.x() - 9, middle.y() - 19, 18, 18))
                painter.drawText(box.adjusted(0, 20, 0, 0), Qt.AlignmentFlag.AlignCenter, f"Pin {name}")


class Scrubber(QWidget):
    """A filmstrip with a slider between two pins, or a pad between four."""

    def __init__(self, controller: Controller, gallery: Gallery, thumbnails: Thumbnails) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        describe(self, "Blend", "Drag to move between the pinned designs")
        self._controller, self._gallery, self._thumbnails = controller, gallery, thumbnails
        self.is_pad = False
        self.setMinimumWidth(150)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        thumbnails.arrived.connect(self.update)
        gallery.changed.connect(lambda section: self.update() if section == "filmstrip" else None)
        controller.document.watch(
            lambda state: (state.draft.pins, state.draft.point), lambda _: self.update()
        )

    @property
    def usable(self) -> bool:
        return all(self._controller.draft.pins[: 4 if self.is_pad else 2])

    def spot(self, point: Point2) -> QPointF:
        area = QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        y = area.top() + point[1] * area.height() if self.is_pad else area.bottom() - 4
        return QPointF(area.left() + point[0] * area.width(), y)

    def _go(self, x: float, y: float) -> None:
        if self.usable:
            x, y = (round(min(max(value, 0.0), 1.0), 3) for value in (x, y))
            designing.browse(self._controller, (x, y if self.is_pad else 0.0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._controller.end_gesture()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x() - MARGIN, event.position().y() - MARGIN
        self._go(x / (self.width() - 2 * MARGIN), y / (self.height() - 2 * MARGIN))

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self._controller.end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        x, y = self._controller.draft.point or (0.0, 0.0)
        if arrow := arrow_of(event):
            self._go(x + arrow[0] * STEP, y - arrow[1] * STEP)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._go(float(event.key() == Qt.Key.Key_End), y)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        theme = current()
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        draft, point = self._controller.draft, self._controller.draft.point
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.field))
            painter.drawRoundedRect(box, 7, 7)
            if not self.usable:
                painter.setPen(QColor(theme.muted))
                painter.drawText(box.adjusted(10, 0, -10, 0), CENTRED, self._advice())
                return
            if self.is_pad:
                painter.setPen(QPen(QColor(theme.line), 1))
                for share in (0, 0.25, 0.5, 0.75, 1):
                    painter.drawLine(self.spot((share, 0)), self.spot((share, 1)))
                    painter.drawLine(self.spot((0, share)), self.spot((1, share)))
            else:
                width = (box.width() - 8) / len(FRAMES)
                for number, tile in enumerate(self._gallery.sections["filmstrip"]):
                    area = QRectF(box.left() + 4 + number * width, box.top() + 6, width, box.height() - 34)
                    if tile.scene:
                        draw_fitted(painter, self._thumbnails.of_scene(tile.scene, draft.azimuth), area)
                painter.setPen(QPen(tint(theme.accent, 0.35), 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(self.spot((0, 0)), self.spot((1, 0)))
            painter.setPen(QPen(QColor(theme.accent if point else theme.faint), 2))
            painter.setBrush(QColor(theme.accent if self.hasFocus() and point else theme.panel))
            painter.drawEllipse(self.spot(point or (0, 0)), 7, 7)

    def _advice(self) -> str:
        pins = self._controller.draft.pins
        if self._controller.state.whole:
            return "Click a room to blend its designs."
        if not any(pins):
            return f"Pin {'four' if self.is_pad else 'two'} designs, then slide between them."
        return f"Now choose another design and pin it as {PIN_NAMES[pins.index(None)]}."


class BlendPanel(QWidget):
    def __init__(
        self, controller: Controller, gallery: Gallery, thumbnails: Thumbnails, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._controller = controller
        self.pins = [PinButton(controller, thumbnails, slot) for slot in range(len(PIN_NAMES))]
        self.scrubber = Scrubber(controller, gallery, thumbnails)
        self.play = icon_button("play", "Play from A to B", self._toggle_play)
        self.keep = button(
            "Keep", self._keep, icon="check", tip="Keep this blend, or the nearest design with no faults"
        )
        self.film = icon_button("film", "Export the way from A to B as a GIF", actions["export_gif"].trigger)
        self.pad = icon_button("pad", "Blend four designs on a pad")
        self.pad.setCheckable(True)
        self.pad.toggled.connect(self._set_pad)
        self._direction = 1
        self._player = QTimer(self, interval=FRAME_MS)
        self._player.timeout.connect(self._advance)
        body = QWidget()
        body.setFixedHeight(106)
        left, right = column(*self.pins[::2], spacing=3), column(*self.pins[1::2], spacing=3)
        body.setLayout(row(left, self.scrubber, right, spacing=4))
        header = row(
            label("Blend", "heading"), STRETCH, self.play, self.pad, self.film, 4, self.keep, spacing=2
        )
        self.setLayout(column(header, body, STRETCH, spacing=8))
        controller.document.follow(lambda state: (state.draft.pins, state.draft.point), self._show)
        controller.document.watch(lambda state: not state.whole, self.setEnabled)
        controller.begun.connect(lambda: self.pad.setChecked(any(controller.draft.pins[2:])))

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def _set_pad(self, on: bool) -> None:
        self.scrubber.is_pad = on
        self.scrubber.update()
        for button_ in self.pins[2:]:
            button_.setVisible(on)

    def _show(self, state: State) -> None:
        pins, point = state.draft.pins, state.draft.point
        if any(pins[2:]):
            self.pad.setChecked(True)
        self._set_pad(self.pad.isChecked())
        self.play.setEnabled(all(pins[:2]))
        self.film.setEnabled(all(pins[:2]))
        self.keep.setEnabled(point is not None and not set(point) <= {0, 1})

    def _keep(self) -> None:
        self.stop()
        designing.keep(self._controller)

    def stop(self) -> None:
        if self.playing:
            self._toggle_play()

    def _toggle_play(self) -> None:
        self._controller.end_gesture()
        if self.playing:
            self._player.stop()
        else:
            self._player.start()
            self._step()
        set_icon(self.play, "pause" if self.playing else "play")

    def _advance(self) -> None:
        if self._controller.gesture != "blend":  # the user did something else
            self.stop()
        elif not self._controller.state.working:
            self._step()

    def _step(self) -> None:
        x, y = self._controller.draft.point or (0.0, 0.0)
        self._direction = -1 if x >= 1 else 1 if x <= 0 else self._direction
        x = round(min(max(x + self._direction * STEP, 0.0), 1.0), 3)
        designing.browse(self._controller, (x, y if all(self._controller.draft.pins) else 0.0))
