"""The tools of a home's plan: one draws rooms, and others measure, and scale or move the picture."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from app.controllers import homes, tracing
from app.controllers.controller import Controller
from app.ui import plan_painting as paint
from app.ui import plan_tools
from app.ui.controls import Field, read_length
from app.ui.plan_home_menus import type_menu
from app.ui.plan_measures import paint_ruler
from app.ui.plan_painting import Paper
from app.ui.plan_targets import REACH
from app.ui.theme import current, tint
from engine.editing import home_snapping, underlay
from engine.editing.clearances import ruler_end
from engine.editing.home_snapping import Snapped
from engine.editing.homes import free_outline, room_added
from engine.editing.wall_matching import tidy
from engine.errors import InputError
from engine.export.plan_titles import format_area
from engine.geometry.footprints import distance_to_wall
from engine.io.lengths import format_length
from engine.room import Point2, Room, Wall


class Pointer(NamedTuple):
    """Where it is, and how it snaps: metres."""

    at: Point2
    paper: Paper
    grid: float
    reach: float


class Tool:
    """What the pointer does on a home's plan. A step may raise InputError, which is shown as a hint."""

    cursor = Qt.CursorShape.CrossCursor
    hint = ""

    def __init__(self, controller: Controller, plan: QWidget) -> None:
        self.controller, self.plan = controller, plan

    def point(self, pointer: Pointer | None) -> None:
        """With no button down; None once it has left."""

    def grab(self, pointer: Pointer) -> bool:
        """False leaves the drag to pan the plan."""
        return True

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        """Each step of a drag."""

    def drop(self, pointer: Pointer) -> None:
        """The end of a drag."""

    def click(self, pointer: Pointer) -> None:
        """A press that did not become a drag."""

    def finish(self) -> None:
        """Enter, or a double click."""

    def take_back(self) -> bool:
        """Its last step; False if there is none."""
        return False

    def paint(self, painter: QPainter, paper: Paper) -> None:
        """Over the home."""

    def put_down(self) -> None:
        """Another tool takes its place."""

    @property
    def rooms(self) -> list[Room]:
        return [room for _, room in homes.home_before(self.controller).plan]


def paint_guides(painter: QPainter, paper: Paper, guides: Sequence[Wall]) -> None:
    """The lines that something has snapped to."""
    painter.setPen(QPen(QColor(current().changed), 1, Qt.PenStyle.DashLine))
    for guide in guides:
        beyond = 24 / paper.scale
        painter.drawLine(paper.at(guide.point(-beyond)), paper.at(guide.point(guide.length + beyond)))


def paint_ghost(painter: QPainter, paper: Paper, outline: Sequence[Point2], *, refused: bool) -> None:
    """A room that is not there yet."""
    colour = current().fault if refused else current().accent
    painter.setPen(QPen(QColor(colour), 2, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(tint(colour, 0.18))
    painter.drawPolygon(paper.polygon(outline))


class RoomPen(Tool):
    """A drag draws a rectangle, and clicks draw a polygon. A menu then asks for the room's type."""

    def __init__(self, controller: Controller, plan: QWidget) -> None:
        super().__init__(controller, plan)
        self.corners: list[Point2] = []
        self.outline: tuple[Point2, ...] = ()  # of the rectangle, or of the room that waits for its type
        self._next, self._refused = Snapped(()), False
        self._reach, self._spot = 0.0, QPointF()  # of the last click

    def point(self, pointer: Pointer | None) -> None:
        self._next = Snapped(())
        if pointer:
            self._next = home_snapping.snapped_corner(self.rooms, self.corners, pointer.at, *pointer[2:])
            if len(self.corners) > 2 and dist(pointer.at, self.corners[0]) < REACH / pointer.paper.scale:
                self._next = Snapped((self.corners[0],))

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if self.corners:
            self.point(pointer)
            return
        self.outline, guides = home_snapping.snapped_rectangle(self.rooms, start.at, pointer.at, *pointer[2:])
        self._next, self._refused = Snapped((), guides), True
        if self.outline:
            self.outline = free_outline(homes.home_before(self.controller), self.outline)
            self._refused = False

    def drop(self, pointer: Pointer) -> None:
        drawn, self.outline = self.outline, ()
        if drawn:
            self._ask_type(drawn, pointer.paper.at(pointer.at))
        else:  # the hand slipped
            self.click(pointer)

    def click(self, pointer: Pointer) -> None:
        self.point(pointer)
        (corner,), self._reach = self._next.points, pointer.reach
        self._spot = pointer.paper.at(corner)
        if len(self.corners) > 2 and corner == self.corners[0]:
            self.finish()
        elif corner not in self.corners:
            self.corners.append(corner)

    def finish(self) -> None:
        if len(self.corners) > 2:
            self._ask_type(home_snapping.snapped_polygon(self.rooms, self.corners, self._reach), self._spot)

    def take_back(self) -> bool:
        return bool(self.corners and self.corners.pop())

    def _ask_type(self, corners: Sequence[Point2], spot: QPointF) -> None:
        self._next = Snapped(())
        self.outline = outline = free_outline(homes.home_before(self.controller), corners)
        self.corners, self._refused = [], False

        def add(room_type: str) -> None:
            try:
                home = room_added(homes.home_before(self.controller), room_type, outline)
                homes.apply(self.controller, "Add a room", home)
            except InputError as error:
                self.controller.report(error)

        menu = type_menu(self.controller, self.plan, add)
        menu.aboutToHide.connect(self._forget)
        menu.popup(self.plan.mapToGlobal(spot.toPoint()))

    def _forget(self) -> None:
        self.outline = ()
        self.plan.update()

    def paint(self, painter: QPainter, paper: Paper) -> None:
        theme, imperial = current(), self.controller.state.settings.imperial
        paint_guides(painter, paper, self._next.guides)
        path = [*self.corners, *self._next.points]
        walls = [wall for wall in map(Wall, path, path[1:]) if wall.length]
        if self.outline:
            room = Room("", self.outline)
            paint_ghost(painter, paper, self.outline, refused=self._refused)
            centre = paper.at(room.polygon.point_on_surface().coords[0])
            walls = list(room.walls[2:] if len(room.walls) == 4 else room.walls)
            area = format_area(room.polygon.area, imperial)
            paint.paint_text(painter, Wall((0, 0), (1, 0)), centre, area, theme.accent, theme.accent_soft)
        else:
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.drawPolyline(paper.polygon(path))
            for corner in path:
                paint.paint_handle(painter, paper.at(corner), 4, path.count(corner) > 1)
        for wall in (each for each in walls if each.length * paper.scale > 24):
            centre, text = paper.beside(wall, wall.length / 2, 14), format_length(wall.length, imperial)
            paint.paint_text(painter, wall, centre, text, theme.on_accent, theme.accent)


class Ruler(Tool):
    """Between two clicks, or along a drag. It stays until the next."""

    def __init__(self, controller: Controller, plan: QWidget) -> None:
        super().__init__(controller, plan)
        self.ends: list[Point2] = []
        self._laid = False

    def end_at(self, pointer: Pointer, first: Point2 | None) -> Point2:
        scenes = homes.home_before(self.controller).rooms.values()
        nearest = min(
            scenes, key=lambda s: min(distance_to_wall(w, pointer.at) for w in s.room.walls), default=None
        )
        return ruler_end(nearest, pointer.at, pointer.reach, first) if nearest else pointer.at

    def point(self, pointer: Pointer | None) -> None:
        if pointer and self.ends and not self._laid:
            self.ends[1:] = [self.end_at(pointer, self.ends[0])]

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if self._laid or not self.ends:
            self.ends, self._laid = [self.end_at(start, None)], False
        self.point(pointer)

    def drop(self, pointer: Pointer) -> None:
        self.point(pointer)
        self._laid = True

    def click(self, pointer: Pointer) -> None:
        if self._laid or not self.ends:
            self.drag(pointer, pointer)
        else:
            self.drop(pointer)

    def paint(self, painter: QPainter, paper: Paper) -> None:
        if len(set(self.ends)) == 2:
            paint_ruler(painter, paper, Wall(*self.ends), self.controller.state.settings.imperial)


class PictureScale(Ruler):
    """A ruler on the picture, whose true length is then typed."""

    def __init__(self, controller: Controller, plan: QWidget) -> None:
        super().__init__(controller, plan)
        self.field = Field("True length", "Type the true length, such as 3.45, 345 cm or 11' 4\"")
        self.field.setParent(plan)
        self.field.setPlaceholderText("True length")
        self.field.entered.connect(self._take)

    def put_down(self) -> None:
        self.field.hide()
        self.field.deleteLater()

    def end_at(self, pointer: Pointer, first: Point2 | None) -> Point2:
        """Level or upright, if it nearly is."""
        pairs = zip(pointer.at, first or pointer.at, strict=True)
        return tidy(start if abs(value - start) < pointer.reach else value for value, start in pairs)

    def grab(self, pointer: Pointer) -> bool:
        self.field.hide()
        return True

    def drop(self, pointer: Pointer) -> None:
        super().drop(pointer)
        centre = ((pointer.paper.at(self.ends[0]) + pointer.paper.at(self.ends[1])) / 2).toPoint()
        self.field.setGeometry(centre.x() - 48, centre.y() - 13, 96, 26)
        self.field.show()
        self.field.setFocus()

    def _take(self, text: str) -> None:
        if not self.field.hasFocus() or not (picture := homes.home_before(self.controller).underlay):
            return  # a click elsewhere gives up
        try:
            length = read_length(text, self.controller.state.settings.imperial)
            scaled = underlay.scaled(picture, self.ends[0], self.ends[1], length)
        except InputError as error:
            self.controller.report(error)
            return
        self.plan.setFocus()
        tracing.set_picture(self.controller, "Scale the picture", scaled)
        self.controller.document.update(tool=plan_tools.PICTURE if self.rooms else plan_tools.ROOM)

    def paint(self, painter: QPainter, paper: Paper) -> None:
        """With no figure, which would be wrong as yet."""
        painter.setPen(QPen(QColor(current().accent), 2))
        painter.drawPolyline(paper.polygon(self.ends))
        for end in self.ends:
            paint.paint_handle(painter, paper.at(end), 3.5, False)


class PictureMover(Tool):
    cursor = Qt.CursorShape.SizeAllCursor

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if picture := homes.home_before(self.controller, "picture").underlay:
            shift = pointer.at[0] - start.at[0], pointer.at[1] - start.at[1]
            tracing.set_picture(
                self.controller, "Move the picture", underlay.moved(picture, shift), "picture"
            )
