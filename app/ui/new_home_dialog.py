"""The built-in plans from which a home can start."""

from collections.abc import Callable, Mapping
from functools import partial

import shapely
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from app.controllers.controller import Controller
from app.controllers.thumbnails import Thumbnails
from app.state.draft import Cancelled
from app.state.messages import home_facts, room_title
from app.ui.controls import CENTRED, STRETCH, button, column, label, row
from app.ui.theme import current
from app.ui.tiles import Card, Tiles
from engine.geometry.gaps import gap_of
from engine.home import Home
from engine.room import Point2
from engine.tables.household import is_outdoors

TILE = QSize(270, 226)
PREVIEW = QSize(252, 180)
WALL = 0.22  # metres, as the previews draw it
SHARPNESS = 2


def _read(_: Cancelled) -> Mapping[str, Home]:
    from engine.editing.built_in_homes import built_in_homes  # brings in pydantic

    return built_in_homes()


def _preview(home: Home) -> QPixmap:
    """Walls, openings and the rooms' names."""
    theme, pixmap = current(), QPixmap(PREVIEW * SHARPNESS)
    pixmap.fill(Qt.GlobalColor.transparent)
    left, bottom, right, top = shapely.total_bounds([room.polygon for _, room in home.plan]).tolist()
    scale = min(pixmap.width() / (right - left + 4 * WALL), pixmap.height() / (top - bottom + 4 * WALL))

    def at(point: Point2) -> QPointF:
        from_middle = QPointF(point[0] - (left + right) / 2, (bottom + top) / 2 - point[1])
        return QRectF(pixmap.rect()).center() + from_middle * scale

    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rooms = sorted((room for _, room in home.plan), key=lambda room: not is_outdoors(room.type))
        painter.setBrush(QColor(theme.floor))
        for room in rooms:
            width = 3 if is_outdoors(room.type) else 2 * WALL * scale
            painter.setPen(QPen(QColor(theme.wall), width, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawPolygon([at(corner) for corner in room.outline])
        painter.setPen(Qt.PenStyle.NoPen)
        for room in rooms:
            painter.drawPolygon([at(corner) for corner in room.outline])
        font = painter.font()
        font.setPixelSize(8 * SHARPNESS)
        painter.setFont(font)
        for name, room in home.plan:
            for opening in room.openings or ():
                sill, colour = (
                    gap_of(room, opening).sill,
                    theme.glass if opening.kind == "window" else theme.floor,
                )
                painter.setPen(QPen(QColor(colour), WALL * scale + 2, c=Qt.PenCapStyle.FlatCap))
                painter.drawLine(at(sill.point(0, -WALL / 2)), at(sill.point(sill.length, -WALL / 2)))
            circle = shapely.maximum_inscribed_circle(room.polygon, 0.05)
            middle = room.polygon.centroid if len(room.outline) == 4 else shapely.get_point(circle, 0)
            west, _, east, _ = room.polygon.bounds
            place = QRectF(0, 0, (east - west) * scale, 2 * circle.length * scale)
            place.moveCenter(at((middle.x, middle.y)))
            if painter.boundingRect(place, CENTRED, room_title(name)).width() <= place.width():
                painter.setPen(QColor(theme.muted))
                painter.drawText(place, CENTRED, room_title(name))
    return pixmap


class NewHomeDialog(QDialog):
    def __init__(
        self,
        controller: Controller,
        thumbnails: Thumbnails,
        parent: QWidget,
        chosen: Callable[[Home], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("New home")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._chosen = controller, chosen
        self._homes: list[Home] = []
        self.tiles = Tiles("Plans", thumbnails, TILE, wrap=True)
        self.tiles.setFixedSize(2 * TILE.width() + 12, 2 * TILE.height() + 4)
        self.tiles.chosen.connect(lambda number: self._take(self._homes[number]))
        self.empty = button("Draw my own", partial(self._take, Home({})), icon="plan")
        advice = label("Pick the nearest plan. Its walls and rooms can all be changed.", "muted")
        footer = row(self.empty, STRETCH, button("Cancel", self.reject), margins=(3, 0, 3, 0))
        layout = column(row(advice, margins=(3, 0, 0, 0)), self.tiles, footer, spacing=10, margins=(16,))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        controller.disk.submit("read", _read, self._show, key="built-in homes")
        self.finished.connect(lambda: controller.disk.cancel("read", "built-in homes"))

    def _show(self, homes: Mapping[str, Home]) -> None:
        self._homes, imperial = list(homes.values()), self._controller.state.settings.imperial
        self.tiles.show_cards(
            [
                Card(f"{title}\n{home_facts(home, imperial)}", partial(QPixmap, _preview(home)))
                for title, home in homes.items()
            ]
        )
        self.tiles.setCurrentRow(0)

    def _take(self, home: Home) -> None:
        self.accept()
        self._chosen(home)
