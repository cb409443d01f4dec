"""The plan: shape the room, put doors, windows and fixed things in it, and move and measure furniture."""

from collections.abc import Callable
from functools import cached_property, partial
from math import atan2, degrees
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QMenu, QWidget

from app.controllers import designing, editing
from app.controllers.controller import Controller
from app.controllers.dragging import Grab
from app.state.document import State
from app.ui import plan_measures, plan_menus, plan_tools
from app.ui import plan_painting as paint
from app.ui.controls import Field, read_length
from app.ui.opening_dialog import OpeningDialog
from app.ui.piece_input import is_adding, is_free, nudge_by_key, piece_menu
from app.ui.plan_targets import HINTS, REACH, Target, banded, target_at
from engine.editing import openings, outline
from engine.editing.clearances import Clearance
from engine.editing.groups import bearers, box_around
from engine.editing.pieces import find
from engine.errors import InputError
from engine.geometry.footprints import wall_of
from engine.io.lengths import format_length
from engine.room import Opening, Point2, Room
from engine.scene import Prop

if TYPE_CHECKING:
    from app.ui.plan_home_painting import HomeLayer

Cursor = Qt.CursorShape
FREE_MARGIN = 46  # pixels below the large plan's lengths


class PlanView(QWidget):
    hinted = Signal(str)

    def __init__(self, controller: Controller, *, large: bool) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Plan" if large else "Small plan")
        self._controller, self._large = controller, large
        self._target: Target | None = None
        self._stroke: tuple[Point2, Point2] | None = None  # of the tool in hand; one point while it hovers
        self._pressed: QPointF | None = None
        self._drag: Callable[[Point2, bool], None] | None = None
        self._grab: Grab | None = None
        self._band: QRectF | None = None
        self._held: paint.Paper | None = None  # the scale stays put while something is dragged
        self._covered = 0
        self._typed: Callable[[float], None] | None = None  # takes the length in the editor
        self._editor = Field("Length", "Type a length, such as 3.45 or 11' 4\"")
        self._editor.setParent(self)
        self._editor.hide()
        self._editor.entered.connect(self._take_length)
        self._editor.editingFinished.connect(self._editor.hide)
        controller.document.watch(self._drawn, lambda _: self.update())
        controller.document.watch(lambda state: state.room, lambda _: setattr(self, "_target", None))
        controller.document.watch(lambda state: state.suitability, self._explain_glow)
        controller.document.watch(lambda state: state.tool, lambda _: setattr(self, "_stroke", None))

    @staticmethod
    def _drawn(state: State) -> object:
        marks = (
            state.selection,
            state.group,
            state.hover,
            state.changed,
            state.tool,
            state.drawable,
            state.glide,
        )
        cameras = state.bearing, state.viewpoint, state.eye_on_plan
        return (
            state.work,
            state.room,
            marks,
            cameras,
            state.suitability,
            state.settings.imperial,
            state.theme_serial,
        )

    @property
    def paper(self) -> paint.Paper:
        size = QSizeF(self.width(), self.height() - self._covered)
        room, in_home = self._controller.draft.request.room, self._controller.home is not None
        return self._held or paint.Paper.fitting(room, size, self._large, in_home=in_home)

    @cached_property
    def _neighbours(self) -> "HomeLayer":
        from app.ui.plan_home_painting import HomeLayer  # a single room needs none of it

        return HomeLayer(self._controller, self, large=self._large)

    @property
    def _tool(self) -> str | None:
        tool = self._controller.state.tool
        return None if tool in plan_tools.HOME_TOOLS else tool

    def keep_clear(self, pixels: int) -> None:
        """Of something that covers so much of its lower edge."""
        self._covered = max(pixels - FREE_MARGIN, 0)
        self.update()

    def _explain_glow(self, glow: object) -> None:
        if glow and self._grab:
            self.hinted.emit("The glow shows where its middle would suit.  Shift does not snap.")

    def paintEvent(self, _: QPaintEvent) -> None:
        state, room, paper = self._controller.state, self._controller.draft.shown_room, self.paper
        with QPainter(self) as painter:
            ground = paint.paint_ground(painter, self, self._large)
            if state.room:
                self._neighbours.paint(painter, paper, state.room)
            else:
                paint.paint_shell(painter, paper, room)
            paint.paint_furniture(painter, paper, room, state)
            if state.suitability:
                plan_measures.paint_suitability(painter, paper, room, state.suitability)
            self._paint_lengths(painter, paper, room, ground)
            self._paint_handles(painter, paper, room)
            self._paint_measures(painter, paper, room)
            if eye := state.eye_on_plan:
                paint.paint_eye(painter, paper, eye)
            if state.viewpoint == "orbit" and state.bearing is not None:
                paint.paint_viewer(painter, paper, QRectF(self.rect()), state.bearing)

    def _paint_lengths(self, painter: QPainter, paper: paint.Paper, room: Room, ground: str) -> None:
        state, measured = self._controller.state, None
        imperial, opening = state.settings.imperial, state.selection
        if state.tool in plan_tools.OPENINGS and self._stroke:
            opening = plan_tools.opening_at(self._controller, state.tool, self._stroke[1])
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
            thickness = self._neighbours.thickness_at(state.room, opening) if state.room else 0.0
            paint.paint_opening(painter, paper, room, opening, lit, thickness)
        for index, wall in enumerate(room.walls):
            lit = target == Target("corner", index)
            paint.paint_handle(painter, paper.at(wall.start), 5 if self._large else 3.5, lit)

    def _paint_measures(self, painter: QPainter, paper: paint.Paper, room: Room) -> None:
        """Of the selection, and of the tool in hand. The small plan has gaps only while a piece moves."""
        state, target = self._controller.state, self._target
        if self._large or self._controller.gesture == "move":
            if len(own := bearers(scene, state.selected_pieces) if (scene := state.draft.scene) else []) > 1:
                plan_measures.paint_band(painter, paper.polygon(box_around(own).corners), filled=False)
            figures = plan_measures.figures_of(state.gaps, paper)
            plan_measures.paint_gaps(
                painter, paper, figures, target and target.subject, state.settings.imperial
            )
        for side, spot in plan_measures.handles_of(state, room, paper).items():
            lit = target == (Target("side", side) if side else Target("swing", state.selection))
            paint.paint_handle(painter, spot, 4, lit)
            if lit and (piece := state.selected_piece):
                paint.paint_size(painter, paper, piece, state.settings.imperial)
        if self._stroke:
            plan_tools.paint_stroke(painter, paper, self._controller, *self._stroke)
        if self._band:
            plan_measures.paint_band(painter, QPolygonF(self._band), filled=True)

    def _target_at(self, position: QPointF) -> Target | None:
        return target_at(position, self.paper, self._controller.draft.shown_room, self._controller.state)

    def _point_at(self, position: QPointF) -> None:
        room = self._controller.draft.request.room
        target, point = None if self._tool else self._target_at(position), self.paper.metres(position)
        if self._tool and not self._has_measured:
            self._stroke = point, point
        if target != self._target or self._tool:
            self._target = target
            self.hinted.emit(HINTS[target.kind] if target else "")
            self.update()
        cursor = Cursor.CrossCursor if self._tool else Cursor.OpenHandCursor if target else Cursor.ArrowCursor
        if target and target.kind == "wall":
            x, y = room.walls[target.subject].direction
            cursor = Cursor.SizeVerCursor if abs(x) > abs(y) else Cursor.SizeHorCursor
        elif target and target.kind == "neighbour":
            cursor = Cursor.PointingHandCursor
        self.setCursor(Cursor.IBeamCursor if target and target.kind in ("length", "gap") else cursor)
        self._controller.document.update(hover=target.subject if target and target.kind == "piece" else None)

    @property
    def _has_measured(self) -> bool:
        """The ruler stays where it was laid, until the next press."""
        laid = self._stroke is not None and self._stroke[0] != self._stroke[1]
        return laid and self._controller.state.tool == plan_tools.RULER

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        controller, point, self._stroke = self._controller, self.paper.metres(event.position()), None
        self._point_at(event.position())
        state, target = controller.state, self._target
        if target and target.kind in ("length", "gap"):
            (self._type_length if target.kind == "length" else self._type_gap)(target.subject)
            return
        self._pressed = event.position()
        piece = find(state.draft.scene, target.subject) if target and target.kind == "piece" else None
        # A rug fills much of the floor, where a rubber band starts.
        is_floor = isinstance(piece, Prop) and piece.label == "rug" and piece.name not in state.selected_names
        if self._tool:
            self._drag = lambda to, _: setattr(self, "_stroke", (point, to))
        elif not target or is_floor or target.kind == "neighbour":
            self._drag = partial(self._pull_band, point, sorted(state.selected_names) * is_adding(event))
            if piece:
                self._grab = Grab(controller, piece.name, adding=is_adding(event))
            elif not is_adding(event):
                editing.select(controller, None)
        else:
            if target.kind in ("opening", "swing"):
                editing.select(controller, target.subject)
            elif target.kind == "piece":
                self._grab = Grab(controller, target.subject, adding=is_adding(event))
            elif target.kind == "side":
                self._grab = Grab(controller, str(state.selection))
            self._drag = self._dragging(target, point)

    def _pull_band(self, start: Point2, kept: list[str], end: Point2, _free: bool) -> None:
        self._grab, self._band = None, QRectF(self.paper.at(start), self.paper.at(end)).normalized()
        editing.select_several(
            self._controller, [*kept, *banded(self._band, self.paper, self._controller.state)]
        )

    def _dragging(self, target: Target, grip: Point2) -> Callable[[Point2, bool], None]:
        """What dragging `target` does, given the pointer and whether Shift is down."""
        controller, grab = self._controller, self._grab
        grid = plan_tools.grid_of(controller)
        reach = REACH / self.paper.scale
        subject = target.subject
        room = controller.draft.request.room
        shown = controller.draft.shown_room
        snapped = partial(outline.snapped_shift, room)
        if controller.home and (name := controller.state.room):
            from engine.editing.home_snapping import snapped_wall

            snapped = partial(snapped_wall, controller.home.home, name)
        set_opening = partial(plan_tools.set_opening, controller, gesture="opening")

        def drag(point: Point2, free: bool) -> None:
            eye = controller.state.eye
            if grab and target.kind == "side":
                grab.stretch(subject, point, grid)
            elif grab:
                grab.move((point[0] - grip[0], point[1] - grip[1]), snap=not free)
            elif target.kind == "corner":
                moved = outline.corner_moved(room, subject, point, grid, reach, free=free)
                designing.set_room(controller, moved, "Move a corner", "outline")
            elif target.kind == "wall":
                wall = room.walls[subject]
                shift = wall.locate(point)[1] - wall.locate(grip)[1]
                moved = outline.wall_moved(room, subject, snapped(subject, shift, grid, reach))
                designing.set_room(controller, moved, "Move a wall", "outline")
            elif target.kind == "opening":
                x, y = (openings.middle(subject)[axis] + point[axis] - grip[axis] for axis in (0, 1))
                set_opening(openings.opening_moved(shown, subject, (x, y), grid), "Move")
            elif target.kind == "swing":
                set_opening(openings.opening_swung_to(shown, subject, point), "Change")
            elif target.kind == "end":
                set_opening(openings.opening_stretched(shown, subject[0], subject[1], point, grid), "Resize")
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
            try:
                self._drag(self._held.metres(event.position()), is_free(event))
            except InputError as error:  # it stays where it last could be
                self.hinted.emit(str(error))
            self.update()

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        controller, tool, target = self._controller, self._tool, self._target
        if self._grab:
            self._grab.release()
        elif self._drag and tool and tool != plan_tools.RULER and self._stroke:
            plan_tools.use(controller, tool, *self._stroke)
        elif self._drag and not self._held and target and target.kind == "neighbour":
            controller.take(target.subject)
        self._drag = self._grab = self._band = self._pressed = self._held = self._target = None
        controller.end_gesture()
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        target = None if self._controller.state.tool else self._target_at(event.position())
        if target and target.kind == "wall":
            plan_menus.split_wall(self._controller, target.subject, self.paper.metres(event.position()))
        elif target and target.kind in ("opening", "swing"):
            OpeningDialog(self._controller, target.subject, self).open()

    def leaveEvent(self, _: QEvent) -> None:
        self._target, self._stroke = None, self._stroke if self._has_measured else None
        self._controller.document.update(hover=None)
        self.hinted.emit("")
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._editor.isVisible():
            self.setFocus()  # which hides it
        elif self._editor.isVisible() or not nudge_by_key(self._controller, event):
            super().keyPressEvent(event)  # the window takes Escape

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        controller, point = self._controller, self.paper.metres(QPointF(event.pos()))
        target = self._target_at(QPointF(event.pos())) or Target("floor")
        kind, subject = target.kind, target.subject
        if kind in ("opening", "swing") or (
            kind == "piece" and subject not in controller.state.selected_names
        ):
            editing.select(controller, subject)
        menu = piece_menu(self) if kind in ("piece", "side", "gap") else QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if kind in ("wall", "length"):
            menu.addAction("Type its length…", partial(self._type_length, subject))
            plan_menus.fill_for_place(menu, controller, point, subject)
        elif kind == "floor":
            plan_menus.fill_for_place(menu, controller, point, None)
        elif kind == "piece":  # a curtain or a bed may lie where a radiator belongs
            menu.addSeparator()
            plan_menus.fill_for_place(menu.addMenu("Add here"), controller, point, None)
        elif kind == "corner":
            plan_menus.fill_for_corner(menu, controller, subject)
        elif kind in ("opening", "swing", "end"):
            plan_menus.fill_for_opening(menu, controller, subject[0] if kind == "end" else subject, self)
        if controller.state.room:
            from app.ui.plan_home_menus import add_for_room_in_hand

            add_for_room_in_hand(menu, controller, target, point)
        menu.popup(event.globalPos())

    def _type_length(self, index: int) -> None:
        def take(length: float) -> None:
            room = self._controller.draft.request.room
            changed = outline.with_wall_length(room, index % len(room.walls), length)
            designing.set_room(self._controller, changed, "Set a wall's length")

        wall = self._controller.draft.request.room.walls[index]
        self._edit(wall.length, self.paper.length_centre(wall), take)

    def _type_gap(self, gap: Clearance) -> None:
        def take(length: float) -> None:
            if gap in self._controller.state.gaps:  # or the design has changed meanwhile
                editing.set_gap(self._controller, gap, length)

        self._edit(gap.line.length, self.paper.at(gap.line.point(gap.line.length / 2)), take)

    def _edit(self, length: float, spot: QPointF, take: Callable[[float], None]) -> None:
        editor, centre, self._typed = self._editor, spot.toPoint(), take
        editor.show_text(format_length(length, self._controller.state.settings.imperial))
        editor.setGeometry(min(max(centre.x() - 38, 0), self.width() - 76), max(centre.y() - 13, 0), 76, 26)
        editor.show()
        editor.selectAll()
        editor.setFocus()

    def _take_length(self, text: str) -> None:
        try:
            if self._typed:
                self._typed(read_length(text, self._controller.state.settings.imperial))
        except InputError as error:
            self._controller.report(error)
        self.setFocus()
