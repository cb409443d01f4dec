"""Draws a home from above: the picture under it, floors, walls, each door once, furniture and names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import shapely
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QWidget

from app.controllers.controller import Controller
from app.state.document import State
from app.state.home_edits import as_home
from app.state.messages import room_title
from app.ui import plan_painting as paint
from app.ui.plan_painting import Paper
from app.ui.plan_tools import HOME_TOOLS
from app.ui.theme import current, tint
from engine.building.site import WALL_THICKNESS
from engine.editing.home_openings import twins_of
from engine.editing.underlay import decoded
from engine.export.plan_titles import format_area
from engine.geometry.gaps import leaves_of
from engine.geometry.home_walls import home_walls
from engine.geometry.spans import clamp
from engine.home import Home, Underlay
from engine.room import Opening, Point2, Room
from engine.scene import Piece, Scene

VEIL = 0.68  # over the neighbours of the room in hand
OVER_PICTURE = 0.55  # the opacity of floors, so that what is traced shows through
SMALLEST_COPY = 400  # pixels


def home_of(state: State) -> Home:
    """A single room comes as a home of one."""
    return as_home(state.home or state.draft).home


@lru_cache(maxsize=1)
def _copies(data: bytes) -> tuple[QImage, ...]:
    """Each half as large as the last: a painter drops thin lines from a picture that it shrinks much."""
    images = [decoded(data)]
    while min(images[-1].size) > 1 and max(images[-1].size) > SMALLEST_COPY:
        images.append(images[-1].reduce(2))
    return tuple(
        QImage(i.tobytes(), *i.size, 3 * i.width, QImage.Format.Format_RGB888).copy() for i in images
    )


class HomeLayer:
    """All of a home that the pointer does not change, drawn again only when it or the view does."""

    def __init__(self, controller: Controller, widget: QWidget, *, large: bool) -> None:
        self._controller, self._widget, self._large = controller, widget, large
        self._key: object = None
        self._pixmap = QPixmap()
        self._data: bytes | None = None
        self._images: tuple[QImage, ...] = ()

    def picture_bounds(self, underlay: Underlay | None) -> tuple[float, float, float, float] | None:
        """Left, bottom, right and top in metres; None until it has been decoded, which this asks for."""
        data = underlay.image if underlay and self._large else None
        if data is not self._data:
            self._data, self._images = data, ()
            self._controller.disk.cancel("read", self)
            if data:
                self._controller.disk.submit(
                    "read",
                    lambda _: _copies(data),
                    self._take,
                    key=self,
                    failed=lambda error: self._controller.report(
                        error, "The traced picture cannot be shown."
                    ),
                )
        if not (underlay and self._images):
            return None
        (left, top), size = underlay.corner, self._images[0].size()
        return left, top - underlay.width * size.height() / size.width(), left + underlay.width, top

    def thickness_at(self, name: str, opening: Opening) -> float:
        """Metres of wall that an opening of that room goes through."""
        home = home_of(self._controller.state)
        sides = [(name, opening), *twins_of(home).get((name, opening), ())]
        holes = home_walls(home, WALL_THICKNESS).openings
        return next((hole.thickness for hole in holes if hole[:2] in sides), WALL_THICKNESS)

    def _take(self, images: tuple[QImage, ...]) -> None:
        self._images = images
        self._widget.update()

    def paint(self, painter: QPainter, paper: Paper, in_hand: str | None = None) -> None:
        """The room `in_hand` gets only its floor and walls, and the others are pale."""
        state, size, ratio = self._controller.state, self._widget.size(), self._widget.devicePixelRatioF()
        home = home_of(state)
        if in_hand:
            home = home.with_scene(in_hand, Scene(home.rooms[in_hand].room, ()))
        bounds, building = self.picture_bounds(home.underlay), None if in_hand else state.building
        if not self._large or (bounds and state.tool in HOME_TOOLS):  # furniture would hide the picture
            home = replace(Home.empty(dict(home.plan)), underlay=home.underlay)
        marks = building and (building.faults, building.unreached)
        key = home, in_hand, paper, size, ratio, bounds, marks, state.theme_serial, state.settings.imperial
        if key != self._key:
            self._key, self._pixmap = key, QPixmap(size * ratio)
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixmap) as own:
                own.setRenderHints(painter.renderHints())
                own.setFont(painter.font())
                self._draw(own, paper, home, in_hand, state)
        painter.drawPixmap(0, 0, self._pixmap)

    def _draw(self, painter: QPainter, paper: Paper, home: Home, in_hand: str | None, state: State) -> None:
        theme, walls = current(), home_walls(home, WALL_THICKNESS)
        building = None if in_hand else state.building
        traced = self._paint_picture(painter, paper, home.underlay)
        painter.fillPath(paper.path(walls.footprint), tint(theme.floor, OVER_PICTURE if traced else 1))
        painter.fillPath(paper.path(walls.solid), tint(theme.accent, 0.8) if traced else QColor(theme.wall))
        painter.fillPath(paper.path(walls.parapets), QColor(theme.faint))
        for name, scene in home.rooms.items():
            faults = building.faults.get(name, ()) if building else ()
            faulty = {piece for fault in faults for piece in fault.pieces}
            paint.paint_pieces(painter, paper, scene, state.info.entries, faulty)
        twins = twins_of(home)
        for name, opening, thickness in walls.openings:
            if in_hand not in (name, *(other for other, _ in twins.get((name, opening), ()))):
                paint.paint_opening(painter, paper, home.rooms[name].room, opening, False, thickness)
        for name, scene in home.rooms.items():
            if name != in_hand and (self._large or not in_hand):
                facts = [format_area(scene.room.polygon.area, state.settings.imperial)] * self._large
                shut = building is not None and name in building.unreached
                _paint_label(painter, paper, scene, [room_title(name), *facts, *["No way in"] * shut], shut)
        if in_hand:
            room, veil = home.rooms[in_hand].room, QPainterPath()
            own = room.polygon.buffer(WALL_THICKNESS, join_style="mitre") & (walls.solid | room.polygon)
            veil.addRect(QRectF(self._widget.rect()))
            veil.addPath(paper.path(own))
            painter.fillPath(veil, tint(theme.canvas if self._large else theme.field, VEIL))

    def _paint_picture(self, painter: QPainter, paper: Paper, underlay: Underlay | None) -> bool:
        if not (underlay and underlay.opacity and (bounds := self.picture_bounds(underlay))):
            return False
        area = QRectF(paper.at(underlay.corner), paper.at((bounds[2], bounds[1])))
        pixels = area.width() * self._widget.devicePixelRatioF()
        painter.setOpacity(underlay.opacity)
        painter.drawImage(area, next((i for i in self._images[::-1] if i.width() >= pixels), self._images[0]))
        painter.setOpacity(1.0)
        return True


@lru_cache(maxsize=256)
def _open_floor(room: Room, pieces: tuple[Piece, ...]) -> Point2:
    """The middle of the widest floor that is free of furniture and doors."""
    taken = [piece.polygon for piece in pieces if piece.bottom < paint.OVERHEAD]
    taken += [leaf.sweep for door in room.doors for leaf in leaves_of(room, door)]
    free = room.polygon - shapely.union_all([shapely.Polygon(), *taken]) or room.polygon
    widest = shapely.maximum_inscribed_circle(free, 0.02)
    middle = room.polygon.centroid
    is_free = free.contains(middle) and free.boundary.distance(middle) > 0.8 * widest.length
    x, y = (middle if is_free else widest).coords[0]
    return x, y


def _fonts(font: QFont, count: int, size: int) -> Iterator[QFont]:
    for line in range(count):
        made = QFont(font)
        made.setPixelSize(size - bool(line))
        made.setWeight(QFont.Weight.Normal if line or count == 1 else QFont.Weight.DemiBold)
        yield made


def _paint_label(painter: QPainter, paper: Paper, scene: Scene, lines: list[str], shut: bool) -> None:
    """As large as fits its room: level, or else upright. A long name is cut short."""
    theme, room = current(), paper.polygon(scene.room.outline).boundingRect()
    sizes, longest = (12, 11, 10) if paper.large else (10, 9), max(room.width(), room.height())
    for upright, size in ((upright, size) for upright in (False, True) for size in sizes):
        fonts = list(_fonts(painter.font(), len(lines), size))
        cut = QFontMetricsF(fonts[0]).elidedText(lines[0], Qt.TextElideMode.ElideRight, max(longest - 8, 70))
        texts = [" ".join(cut.split()), *lines[1:]]
        width = max(QFontMetricsF(font).horizontalAdvance(t) for font, t in zip(fonts, texts, strict=True))
        box = QSizeF(width + 6, (size + 3) * len(lines) + 2)
        half = (box.transposed() if upright else box) / 2
        if 2 * half.width() <= room.width() and 2 * half.height() <= room.height():
            break
    else:
        return
    centre = paper.at(_open_floor(scene.room, scene.pieces))
    painter.save()
    painter.translate(
        clamp(centre.x(), room.left() + half.width(), room.right() - half.width()),
        clamp(centre.y(), room.top() + half.height(), room.bottom() - half.height()),
    )
    painter.rotate(-90 * upright)
    area = QRectF(QPointF(-box.width(), -box.height()) / 2, box)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(theme.floor, 0.85))
    painter.drawRoundedRect(area, 4, 4)
    for number, (font, text) in enumerate(zip(fonts, texts, strict=True)):
        is_warning = shut and number == len(lines) - 1
        painter.setFont(font)
        painter.setPen(QColor(theme.fault if is_warning else theme.muted if number else theme.text))
        line = QRectF(area.left(), area.top() + 1 + number * (size + 3), area.width(), size + 3)
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
