"""The plan of a whole home. It zooms and pans, and hands the pointer to the tool in hand."""

from collections.abc import Callable
from dataclasses import replace

import shapely
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.controllers.controller import Controller
from app.state.document import State
from app.ui import plan_painting as paint
from app.ui import plan_tools
from app.ui.piece_input import arrow_of, is_free
from app.ui.plan_home_hand import Hand, target_at
from app.ui.plan_home_menus import fill_for_home
from app.ui.plan_home_painting import HomeLayer, home_of
from app.ui.plan_home_tools import PictureMover, PictureScale, Pointer, RoomPen, Ruler, Tool
from app.ui.plan_painting import Paper
from app.ui.plan_targets import REACH
from engine.errors import InputError
from engine.geometry.spans import clamp

Key, Button = Qt.Key, Qt.MouseButton
TOOLS: dict[str | None, type[Tool]] = {
    plan_tools.ROOM: RoomPen,
    plan_tools.RULER: Ruler,
    plan_tools.SCALE: PictureScale,
    plan_tools.PICTURE: PictureMover,
}
ZOOM_KEYS = {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1}
ZOOM_STEP, SCALES = 1.2, (1.0, 1000.0)  # a notch of the wheel; pixels a metre
SPACE_TO_DRAW = 3.0  # metres round the home
EMPTY_SHEET = (0.0, 0.0, 8.0, 4.0)
FINE_GRID = 0.01  # with Shift down, and over a picture


class HomePlan(QWidget):
    """The small one only shows the home, and takes a room in hand."""

    hinted = Signal(str)

    def __init__(self, controller: Controller, *, large: bool) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Plan of the home" if large else "Small plan of the home")
        self._controller, self._large = controller, large
        self._layer = HomeLayer(controller, self, large=large)
        self.tool: Tool = Hand(controller, self)
        self._view: Paper | None = None  # once the user has zoomed or panned
        self._pressed: Pointer | None = None  # its paper holds until the button is let go
        self._panning = self._dragged = False
        watch = controller.document.watch
        watch(self._drawn, lambda _: self.update())
        watch(lambda state: state.tool if large else None, self._pick_up)
        watch(_picture_size, lambda _: self.reset())
        controller.begun.connect(self.reset)

    @staticmethod
    def _drawn(state: State) -> object:
        marks = state.pointed_room, state.building, state.eye_on_plan, state.tool
        return state.home or state.draft, marks, state.settings.imperial, state.theme_serial

    def _pick_up(self, tool: str | None) -> None:
        self.tool.put_down()
        self.tool, self._pressed = TOOLS.get(tool, Hand)(self._controller, self), None
        self.setCursor(self.tool.cursor)

    def reset(self) -> None:
        """See all of it."""
        self._view = None
        self.update()

    @property
    def paper(self) -> Paper:
        if self._pressed and not self._panning:
            return self._pressed.paper
        return self._view or self._fitting()

    def _fitting(self) -> Paper:
        home = home_of(self._controller.state)
        picture = self._layer.picture_bounds(home.underlay)
        shapes = [room.polygon for _, room in home.plan] + ([shapely.box(*picture)] if picture else [])
        space = SPACE_TO_DRAW if not shapes or (isinstance(self.tool, RoomPen) and not picture) else 0.0
        left, bottom, right, top = shapely.total_bounds(shapes).tolist() if shapes else EMPTY_SHEET
        area = QRectF(self.rect()).adjusted(*((30, 24, -52, -50) if self._large else (12, 12, -12, -12)))
        sides = right - left + 2 * space, top - bottom + 2 * space
        scale = min(max(area.width(), 20) / sides[0], max(area.height(), 20) / sides[1])
        return Paper(scale, area.center() - QPointF(left + right, -bottom - top) * scale / 2, self._large, ())

    def _zoom(self, steps: float, about: QPointF) -> None:
        if self._large and not self._pressed:
            paper = self.paper
            scale = clamp(paper.scale * ZOOM_STEP**steps, *SCALES)
            self._view = replace(
                paper, scale=scale, origin=about + (paper.origin - about) * scale / paper.scale
            )
            self.update()

    def _pan(self, paper: Paper, pixels: QPointF) -> None:
        if self._large:
            self._view = replace(paper, origin=paper.origin + pixels)
            self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        paper = self.paper
        with QPainter(self) as painter:
            paint.paint_ground(painter, self, self._large)
            self._layer.paint(painter, paper)
            self.tool.paint(painter, paper)
            if eye := self._controller.state.eye_on_plan:
                paint.paint_eye(painter, paper, eye)

    def _pointer(self, event: QMouseEvent) -> Pointer:
        """Over a picture it snaps less, so that walls can be traced as thick as they are."""
        paper, home = self.paper, self._controller.home
        is_traced = bool(home and home.underlay and home.underlay.opacity)
        grid = FINE_GRID if is_free(event) or is_traced else plan_tools.grid_of(self._controller)
        reach = 0.0 if is_free(event) else REACH / paper.scale / (1 + is_traced)
        return Pointer(paper.metres(event.position()), paper, grid, reach)

    def _step(self, step: Callable[[], object], *, final: bool = False) -> None:
        """A refusal is a hint while the hand can still mend it, and then a notice."""
        try:
            step()
            self.hinted.emit(self.tool.hint)
        except InputError as error:
            if final:
                self._controller.report(error)
            else:
                self.hinted.emit(str(error))
        self.setCursor(self.tool.cursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Button.LeftButton, Button.MiddleButton) and not self._pressed:
            pointer, self._dragged = self._pointer(event), False
            self._panning = event.button() == Button.MiddleButton or not self.tool.grab(pointer)
            self._pressed = pointer

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (start := self._pressed):
            self._step(lambda: self.tool.point(self._pointer(event)))
            return
        way = QLineF(start.paper.at(start.at), event.position())
        self._dragged |= way.length() > 4
        if self._dragged and self._panning:
            self._pan(start.paper, way.p2() - way.p1())
        elif self._dragged:
            self._step(lambda: self.tool.drag(start, self._pointer(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pointer, pressed, self._pressed = self._pointer(event), self._pressed, None
        if pressed and not self._panning:
            self._step(lambda: (self.tool.drop if self._dragged else self.tool.click)(pointer), final=True)
        self._controller.end_gesture()

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self._step(self.tool.finish, final=True)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / 120, event.position())
        event.setAccepted(self._large)

    def leaveEvent(self, _: QEvent) -> None:
        if not self._pressed:
            self._step(lambda: self.tool.point(None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        if key in (Key.Key_Return, Key.Key_Enter):
            self._step(self.tool.finish, final=True)
        elif key in (Key.Key_Backspace, Key.Key_Escape) and self.tool.take_back():
            while key == Key.Key_Escape and self.tool.take_back():
                pass
            self.update()
        elif key in ZOOM_KEYS:
            self._zoom(ZOOM_KEYS[key], QRectF(self.rect()).center())
        elif arrow := arrow_of(event):
            self._pan(self.paper, QPointF(-arrow[0], arrow[1]) * 60)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._controller.state.whole and not self._pressed:
            point, menu = self.paper.metres(QPointF(event.pos())), QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            fill_for_home(menu, self._controller, target_at(self._controller.state, self.paper, point), point)
            menu.popup(event.globalPos())


def _picture_size(state: State) -> object:
    picture = state.home and state.home.underlay
    return picture and (picture.image, picture.width)
