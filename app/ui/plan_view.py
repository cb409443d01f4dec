"""The plan: shape the room, put doors and windows on its walls, and move furniture."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import atan2, degrees

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.controllers import designing, editing
from app.controllers.controller import Controller
from app.state.document import State
from app.state.rooms import room_to_open
from app.ui import plan_painting as paint
from app.ui.controls import Field, read_length
from app.ui.opening_dialog import OpeningDialog
from app.ui.piece_input import FIXED_HINT, NUDGE, arrow_of, piece_menu
from app.ui.plan_targets import HINTS, REACH, Target, target_at
from app.ui.theme import current, tint
from engine.editing import openings, outline, wall_matching
from engine.editing.pieces import find
from engine.errors import InputError
from engine.geometry.footprints import wall_of
from engine.io.lengths import format_length
from engine.room import Opening, OpeningKind, Point2, Room

Cursor = Qt.CursorShape


class PlanView(QWidget):
    hinted = Signal(str)

    def __init__(self, controller: Controller, *, large: bool) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Plan" if large else "Small plan")
        self._controller, self._large = controller, large
        self._target: Target | None = None
        self._preview: Opening | None = None  # where the door or window tool would put one
        self._pressed: QPointF | None = None
        self._drag: Callable[[Point2, bool], None] | None = None
        self._held: paint.Paper | None = None  # the scale stays put while something is dragged
        self._wall_typed = 0
        self._editor = Field("Wall length", "Type a length, such as 3.45 or 11' 4\"")
        self._editor.setParent(self)
        self._editor.hide()
        self._editor.entered.connect(self._set_length)
        self._editor.editingFinished.connect(self._editor.hide)
        controller.document.watch(self._drawn, lambda _: self.update())

    @staticmethod
    def _drawn(state: State) -> object:
        marks = state.selection, state.hover, state.changed, state.tool, state.drawable, state.glide
        cameras = state.bearing, state.viewpoint, state.eye_on_plan
        return state.draft, marks, cameras, state.settings.imperial, state.theme_serial

    @property
    def paper(self) -> paint.Paper:
        return self._held or paint.Paper.fitting(
            self._controller.draft.request.room, QSizeF(self.size()), self._large
        )

    @property
    def _grid(self) -> float:
        return wall_matching.IMPERIAL_GRID if self._controller.state.settings.imperial else wall_matching.GRID

    def paintEvent(self, _: QPaintEvent) -> None:
        state, room, paper = self._controller.state, self._controller.draft.shown_room, self.paper
        ground = current().canvas if self._large else current().field
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(ground, 1))
            painter.drawRoundedRect(self.rect(), 8, 8)
            font = self.font()
            font.setPixelSize(12 if self._large else 10)
            painter.setFont(font)
            self._paint_lengths(painter, paper, room, ground)
            paint.paint_shell(painter, paper, room)
            paint.paint_furniture(painter, paper, room, state)
            self._paint_handles(painter, paper, room)
            if eye := state.eye_on_plan:
                paint.paint_eye(painter, paper, eye)
            if state.viewpoint == "orbit" and state.bearing is not None:
                paint.paint_viewer(painter, paper, QRectF(self.rect()), state.bearing)

    def _paint_lengths(self, painter: QPainter, paper: paint.Paper, room: Room, ground: str) -> None:
        state, measured = self._controller.state, None
        imperial, opening = state.settings.imperial, self._preview if state.tool else state.selection
        if isinstance(opening, Opening) and (self._large or self.underMouse()):
            measured = wall_of(room, opening)
            paint.paint_opening_measures(painter, paper, room, opening, imperial, ground)
        for index, wall in enumerate(room.walls):
            if wall is not measured and paper.shows_length(wall):
                paint.paint_length(
                    painter, paper, wall, imperial, self._target == Target("length", index), ground
                )

    def _paint_handles(self, painter: QPainter, paper: paint.Paper, room: Room) -> None:
        """All of the room that can be dragged: the wall under the pointer, doors, windows and corners."""
        state, target = self._controller.state, self._target
        if target and target.kind in ("wall", "length") and target.subject < len(room.walls):
            paint.paint_wall(painter, paper, room.walls[target.subject])
        for opening in room.openings or ():
            lit = opening == state.selection or target == Target("opening", opening)
            paint.paint_opening(painter, paper, room, opening, lit)
        if state.tool and self._preview:
            paint.paint_opening(painter, paper, room, self._preview, True)
        for index, wall in enumerate(room.walls):
            lit = target == Target("corner", index)
            paint.paint_handle(painter, paper.at(wall.start), 5 if self._large else 3.5, lit)

    def _target_at(self, position: QPointF) -> Target | None:
        return target_at(position, self.paper, self._controller.draft.shown_room, self._controller.state)

    def _point_at(self, position: QPointF) -> None:
        state, room = self._controller.state, self._controller.draft.request.room
        target, self._preview = None if state.tool else self._target_at(position), None
        if state.tool:
            with suppress(InputError):
                self._preview = _last(self._with_opening(state.tool, self.paper.metres(position)))
        if target != self._target or state.tool:
            self._target = target
            piece = find(state.draft.scene, target.subject) if target else None
            self.hinted.emit(FIXED_HINT if piece and piece.fixed else HINTS[target.kind] if target else "")
            self.update()
        cursor = Cursor.CrossCursor if state.tool else Cursor.OpenHandCursor if target else Cursor.ArrowCursor
        if target and target.kind == "wall":
            x, y = room.walls[target.subject].direction
            cursor = Cursor.SizeVerCursor if abs(x) > abs(y) else Cursor.SizeHorCursor
        self.setCursor(Cursor.IBeamCursor if target and target.kind == "length" else cursor)
        self._controller.document.update(hover=target.subject if target and target.kind == "piece" else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        controller, point = self._controller, self.paper.metres(event.position())
        self._point_at(event.position())
        target = self._target
        if kind := controller.state.tool:
            self._add_opening(kind, point)
        elif target and target.kind == "length":
            self._type_length(target.subject)
        else:
            if not target or target.kind in ("piece", "opening"):
                editing.select(controller, target.subject if target else None)
            self._pressed, self._drag = event.position(), self._grab(target, point) if target else None

    def _grab(self, target: Target, grip: Point2) -> Callable[[Point2, bool], None]:
        """What dragging `target` does, given the pointer and whether Shift is down."""
        controller = self._controller
        grid = self._grid
        reach = REACH / self.paper.scale
        subject = target.subject
        room = controller.draft.request.room
        shown = controller.draft.shown_room
        piece = editing.Drag(controller, grip)

        def drag(point: Point2, free: bool) -> None:
            eye = controller.state.eye
            if target.kind == "piece":
                piece.to(point, snap=not free)
            elif target.kind == "corner":
                moved = outline.corner_moved(room, subject, point, grid, reach, free=free)
                designing.set_room(controller, moved, "Move a corner", "outline")
            elif target.kind == "wall":
                wall = room.walls[subject]
                shift = wall.locate(point)[1] - wall.locate(grip)[1]
                moved = outline.wall_moved(
                    room, subject, outline.snapped_shift(room, subject, shift, grid, reach)
                )
                designing.set_room(controller, moved, "Move a wall", "outline")
            elif target.kind == "opening":
                x, y = (openings.middle(subject)[axis] + point[axis] - grip[axis] for axis in (0, 1))
                self._set_opening(openings.opening_moved(shown, subject, (x, y), grid), "Move", "opening")
            elif target.kind == "end":
                stretched = openings.opening_stretched(shown, subject[0], subject[1], point, grid)
                self._set_opening(stretched, "Resize", "opening")
            elif eye and target.kind == "eye":
                controller.document.update(eye=eye.placed(room, point))
            elif eye:
                yaw = degrees(atan2(point[1] - eye.place[1], point[0] - eye.place[0]))
                controller.document.update(eye=eye.turned(yaw - eye.yaw, 0))

        return drag

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._drag or self._pressed is None:
            self._point_at(event.position())
        elif self._held or QLineF(self._pressed, event.position()).length() > 3:
            self._held = self.paper
            free = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            try:
                self._drag(self._held.metres(event.position()), free)
            except InputError as error:  # it stays where it last could be
                self.hinted.emit(str(error))

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self._drag = self._pressed = self._held = self._target = None
        self._controller.end_gesture()
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        target = self._target_at(event.position())
        if target and target.kind == "wall":
            self._split(target.subject, self.paper.metres(event.position()))
        elif target and target.kind == "opening":
            OpeningDialog(self._controller, target.subject, self).open()

    def leaveEvent(self, _: QEvent) -> None:
        self._target = self._preview = None
        self._controller.document.update(hover=None)
        self.hinted.emit("")
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._editor.hide()
            self._controller.document.update(tool=None, selection=None)
        elif arrow := arrow_of(event):
            editing.nudge(self._controller, (arrow[0] * NUDGE, arrow[1] * NUDGE))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        controller, point = self._controller, self.paper.metres(QPointF(event.pos()))
        if not (target := self._target_at(QPointF(event.pos()))):
            return
        if target.kind in ("piece", "opening"):
            editing.select(controller, target.subject)
        menu = piece_menu(self) if target.kind == "piece" else QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if target.kind in ("wall", "length"):
            menu.addAction("Type its length…", partial(self._type_length, target.subject))
            menu.addAction("Add a door here", partial(self._add_opening, "door", point))
            menu.addAction("Add a window here", partial(self._add_opening, "window", point))
            menu.addAction("Add a corner here", partial(self._split, target.subject, point))
        elif target.kind == "corner":
            remove = partial(outline.corner_removed, index=target.subject)
            menu.addAction(
                "Remove this corner", partial(designing.change_room, controller, "Remove a corner", remove)
            )
        elif target.kind == "opening":
            menu.addAction(
                "Type its measures…", lambda: OpeningDialog(controller, target.subject, self).open()
            )
            menu.addAction("Delete", partial(editing.delete, controller))
        menu.popup(event.globalPos())

    def _with_opening(self, kind: OpeningKind, point: Point2) -> Room:
        return openings.opening_added(room_to_open(self._controller.draft), kind, point, self._grid)

    def _add_opening(self, kind: OpeningKind, point: Point2) -> None:
        try:
            self._set_opening(self._with_opening(kind, point), "Add")
            self._controller.document.update(tool=None)
        except InputError as error:
            self._controller.report(error)

    def _set_opening(self, room: Room, verb: str, gesture: str | None = None) -> None:
        designing.set_room(self._controller, room, f"{verb} a {_last(room).kind}", gesture)
        self._controller.document.update(selection=_last(room))

    def _split(self, index: int, point: Point2) -> None:
        designing.change_room(
            self._controller, "Add a corner", lambda room: outline.wall_split(room, index, point, self._grid)
        )

    def _type_length(self, index: int) -> None:
        wall, editor, self._wall_typed = self._controller.draft.request.room.walls[index], self._editor, index
        centre = self.paper.length_centre(wall).toPoint()
        editor.show_text(format_length(wall.length, self._controller.state.settings.imperial))
        editor.setGeometry(min(max(centre.x() - 38, 0), self.width() - 76), max(centre.y() - 13, 0), 76, 26)
        editor.show()
        editor.selectAll()
        editor.setFocus()

    def _set_length(self, text: str) -> None:
        def change(room: Room) -> Room:
            length = read_length(text, self._controller.state.settings.imperial)
            return outline.with_wall_length(room, self._wall_typed % len(room.walls), length)

        designing.change_room(self._controller, "Set a wall's length", change)
        self.setFocus()


def _last(room: Room) -> Opening:
    assert room.openings
    return room.openings[-1]
