"""Draws a room from above: walls, openings, furniture, lengths and the camera."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from math import dist
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from app.render.views import heading
from app.state.camera import EYE_FOV, Eye
from app.state.document import State
from app.state.messages import kind_of, title_of
from app.ui.controls import CENTRED, size_text
from app.ui.theme import current, icon_pixmap, tint
from engine.building.columns import is_masonry
from engine.building.shell import span_on
from engine.editing.pieces import Entries
from engine.export.plan_openings import Mark, symbol_of
from engine.export.plan_symbols import Ink, Symbol, in_room, piece_symbol
from engine.geometry.footprints import wall_of
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.walls import turn_between, wall_plan
from engine.io.lengths import format_length
from engine.props import floor_props
from engine.room import DOOR_CLEARANCE, Opening, Point2, Room, Wall
from engine.scene import Piece, Prop, Scene
from engine.tables.classes import label_colour
from engine.tables.room_types import room_type_for

SOLID = Qt.PenStyle.SolidLine
EYE_REACH = 34  # pixels from the camera to the handle that aims it
OVERHEAD = 1.25  # a piece that starts above this is drawn as an outline
NEIGHBOURS = 26  # pixels more round a room of a home
DETAILED = 38  # pixels a metre, below which a symbol's lines would run together


class Caption(NamedTuple):
    area: QRectF
    upright: bool
    text: str


@dataclass(frozen=True)
class Paper:
    """Metres to pixels and back."""

    scale: float
    origin: QPointF  # where (0, 0) is drawn
    large: bool
    walls: tuple[Wall, ...]

    @classmethod
    def fitting(cls, room: Room, size: QSizeF, large: bool, *, in_home: bool = False) -> "Paper":
        swings = [leaf.sweep for door in room.doors for leaf in leaves_of(room, door) if leaf.side < 0]
        left, bottom, right, top = shapely.total_bounds([room.polygon, *swings]).tolist()
        margin = 74 + NEIGHBOURS * in_home if large else 27
        across, down = max(size.width() - 2 * margin, 20), max(size.height() - 2 * margin, 20)
        scale = min(across / (right - left), down / (top - bottom))
        if room.openings is None and room.polygon.area < room_type_for(room.type).doors_open_out_under:
            # Space for a door on any side, so that the plan keeps still from one design to the next.
            spans = np.array([right - left, top - bottom]) + 2 * DOOR_CLEARANCE
            scale = min(scale, *(np.maximum(size.toTuple(), 20) / spans).tolist())
        x, y = size.width() / 2 - scale * (left + right) / 2, size.height() / 2 + scale * (bottom + top) / 2
        return cls(scale, QPointF(x, y - (11 if large else 0)), large, room.walls)

    @property
    def wall_width(self) -> float:
        return 9 if self.large else 5

    def at(self, point: Iterable[float]) -> QPointF:
        x, y = point
        return self.origin + QPointF(x, -y) * self.scale

    def metres(self, point: QPointF) -> Point2:
        return (point.x() - self.origin.x()) / self.scale, (self.origin.y() - point.y()) / self.scale

    def polygon(self, points: Iterable[Iterable[float]]) -> QPolygonF:
        return QPolygonF([self.at(point) for point in points])

    def path(self, shape: shapely.Geometry) -> QPainterPath:
        path = QPainterPath()
        for part in shapely.get_parts(shape):
            for line in shapely.get_rings(part) if isinstance(part, shapely.Polygon) else [part]:
                path.addPolygon(self.polygon(line.coords))
        return path

    def beside(self, wall: Wall, along: float, outside: float) -> QPointF:
        """`outside` pixels behind a wall's inner face."""
        return self.at(wall.point(along, -outside / self.scale))

    def length_centre(self, wall: Wall) -> QPointF:
        """It steps aside from an inner corner, where two lengths would meet."""
        start, end = self.length_span(wall)
        if self.is_cramped(wall):
            clear = max(wall.length / 2, 26 / self.scale)  # of the wall that it runs into
            return self.beside(wall, wall.length - clear if start else clear, -13)
        return self.beside(wall, (start + end) / 2, self.length_offset)

    @property
    def length_offset(self) -> float:
        return 30 if self.large else 15

    def length_span(self, wall: Wall) -> tuple[float, float]:
        """The stretch of a wall that is free for its length to be written beside."""
        gap = (self.length_offset + 6) / self.scale
        before = any(other.end == wall.start and wall.locate(other.start)[1] < -1e-3 for other in self.walls)
        after = any(other.start == wall.end and wall.locate(other.end)[1] < -1e-3 for other in self.walls)
        return gap * before, wall.length - gap * after

    def _is_on_curve(self, wall: Wall) -> bool:
        beside = (other for other in self.walls if wall.start == other.end or wall.end == other.start)
        return any(abs(turn_between(wall, other)) < 0.5 for other in beside)

    def is_cramped(self, wall: Wall) -> bool:
        """Whether its length is written in the room, for want of space behind it, as in a chimney breast."""
        start, end = self.length_span(wall)
        no_space = (end - start) * self.scale <= 8 < wall.length * self.scale
        return self.large and no_space and not self._is_on_curve(wall)

    def shows_length(self, wall: Wall) -> bool:
        start, end = self.length_span(wall)
        # Along a curve, the figures of short walls would run into each other.
        least = 26 if not self.large else 48 if self._is_on_curve(wall) else 8
        return (end - start) * self.scale > least or self.is_cramped(wall)

    def aim(self, eye: Eye) -> QPointF:
        return self.at(eye.place + heading(eye.yaw, 0)[:2] * EYE_REACH / self.scale)


def _pen(colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = SOLID) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.MiterJoin)


def paint_ground(painter: QPainter, widget: QWidget, large: bool) -> str:
    """Begins a plan, and returns the colour that it lies on."""
    ground, font, sheet = current().canvas if large else current().field, widget.font(), QPainterPath()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    sheet.addRoundedRect(QRectF(widget.rect()), 8, 8)
    painter.fillPath(sheet, QColor(ground))
    font.setPixelSize(12 if large else 10)
    painter.setFont(font)
    return ground


def paint_shell(painter: QPainter, paper: Paper, room: Room) -> None:
    painter.fillPath(paper.path(room.polygon), QColor(current().floor))
    painter.fillPath(paper.path(wall_plan(room, paper.wall_width / paper.scale)), QColor(current().wall))


def paint_wall(painter: QPainter, paper: Paper, wall: Wall) -> None:
    """Lit up, under the pointer."""
    painter.setPen(_pen(current().accent, paper.wall_width))
    painter.drawLine(*(paper.beside(wall, along, paper.wall_width / 2) for along in (0, wall.length)))


def paint_furniture(painter: QPainter, paper: Paper, room: Room, state: State) -> None:
    """Faintly, while it belongs to the room as it was."""
    if not (scene := state.draft.scene):
        return
    scene, faulty = state.glide.shown(scene), state.faulty
    painter.setOpacity(1.0 if scene.room.outline == room.outline else 0.3)
    for prop in floor_props(scene):
        _paint_prop(painter, paper, prop, lit=prop.name == state.hover)
        _paint_marks(painter, paper, prop, state, False)
    nameless = set()  # a symbol says what it is
    for piece in _bottom_up(scene):
        symbol = piece_symbol(piece, state.info.entries.get(piece.model), room)
        _paint_piece(painter, paper, piece, symbol, lit=piece.name == state.hover)
        _paint_marks(painter, paper, piece, state, piece.name in faulty)
        is_plain = is_masonry(piece) or any(ink in ("hollow", "glass", "masonry") for ink, _ in symbol)
        if is_plain and len(_titles(piece)) == 1:
            nameless.add(piece.name)
    named = [piece for piece in scene.pieces if piece.name not in nameless]
    captions = place_captions(paper, named, QFontMetricsF(painter.font())) if paper.large else {}
    for piece in scene.pieces:
        _paint_caption(painter, paper, piece, captions.get(piece.name))
    painter.setOpacity(1.0)


def _bottom_up(scene: Scene) -> list[Piece]:
    return sorted(scene.pieces, key=lambda piece: (piece.fixed, piece.bottom, piece.top))


def paint_pieces(
    painter: QPainter, paper: Paper, scene: Scene, entries: Entries, faulty: Container[str]
) -> None:
    """For a home's plan: with no names, and without what hangs overhead."""
    for piece in (each for each in _bottom_up(scene) if each.bottom <= OVERHEAD or each.name in faulty):
        _paint_piece(
            painter, paper, piece, piece_symbol(piece, entries.get(piece.model), scene.room), lit=False
        )
        if piece.name in faulty:
            painter.setBrush(tint(current().fault, 0.25))
            painter.setPen(_pen(current().fault, 2))
            painter.drawPolygon(paper.polygon(piece.corners))


def _paint_prop(painter: QPainter, paper: Paper, prop: Prop, *, lit: bool) -> None:
    """Quietly, since it is no furniture."""
    is_rug = prop.label == "rug"
    colour = QColor(current().muted) if is_rug else QColor(*label_colour(prop.label))
    painter.setBrush(tint(colour, (0.07 if is_rug else 0.25) * (1 + lit)))
    painter.setPen(_pen(tint(colour, 0.7), 0.9, Qt.PenStyle.DotLine if is_rug else SOLID))
    painter.drawPolygon(paper.polygon(prop.corners))


def paint_outline(painter: QPainter, paper: Paper, piece: Piece) -> None:
    """Of one that is about to be added."""
    painter.setBrush(tint(current().accent, 0.3))
    painter.setPen(_pen(current().accent, 1.6))
    painter.drawPolygon(paper.polygon(piece.corners))


def paint_size(painter: QPainter, paper: Paper, piece: Piece, imperial: bool) -> None:
    """Its width and depth, in front of it."""
    ahead = -piece.size[1] / 2 - 18 / paper.scale
    front, text = Wall(piece.to_room(-1, ahead), piece.to_room(1, ahead)), size_text(piece.size[:2], imperial)
    paint_text(painter, front, paper.at(front.point(1)), text, current().on_accent, current().accent)


def _paint_piece(painter: QPainter, paper: Paper, piece: Piece, symbol: Symbol, *, lit: bool) -> None:
    theme, colour = current(), QColor(*label_colour(piece.label))
    plan, overhead = paper.polygon(piece.corners), piece.bottom > OVERHEAD
    if is_masonry(piece):
        painter.fillPath(paper.path(piece.polygon), QColor(theme.wall))
        return
    if symbol and not overhead and paper.scale > DETAILED:
        _paint_symbol(painter, paper, piece, symbol, lit=lit)
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(theme.floor, 0.0 if overhead else 0.9))
    painter.drawPolygon(plan)
    painter.setBrush(tint(colour, 0.12 if overhead else 0.45 if lit else 0.28))
    painter.setPen(_pen(colour, 1.1, Qt.PenStyle.DashLine if overhead else SOLID))
    painter.drawPolygon(plan)
    width, depth, _ = piece.size
    if piece.fixed:
        painter.fillPath(paper.path(piece.polygon), QBrush(tint(colour, 0.8), Qt.BrushStyle.BDiagPattern))
    elif not overhead and depth * paper.scale > 12 and not piece.footprint:  # a band marks its back
        band = min(0.09, depth / 6)
        painter.setPen(_pen(tint(colour, 0.55), band * paper.scale))
        painter.drawLine(*(paper.at(piece.to_room(x, (depth - band) / 2)) for x in (-width / 2, width / 2)))


def _paint_symbol(painter: QPainter, paper: Paper, piece: Piece, symbol: Symbol, *, lit: bool) -> None:
    theme, colour = current(), QColor(*label_colour(piece.label))
    ground, hatching = QColor(theme.floor), QBrush(tint(colour, 0.8), Qt.BrushStyle.BDiagPattern)
    fills: dict[Ink, list[QColor | QBrush]] = {
        "body": [ground, tint(colour, 0.45 if lit else 0.28), *[hatching] * piece.fixed],
        "hollow": [ground],
        "glass": [QColor(theme.glass)],
        "masonry": [QColor(theme.wall)],
    }
    for ink, shape in symbol:
        path, style = paper.path(in_room(piece, shape)), Qt.PenStyle.DashLine if ink == "hidden" else SOLID
        for fill in fills.get(ink, ()):
            painter.fillPath(path, fill)
        painter.strokePath(path, _pen(colour.darker(115), 1.1 if ink == "body" else 0.8, style))


def _paint_marks(painter: QPainter, paper: Paper, piece: Piece, state: State, faulty: bool) -> None:
    """That it has just changed, is selected, or is at fault."""
    theme, plan = current(), paper.polygon(piece.corners)
    marks = (
        (piece.name in (state.changed or ()), theme.changed),
        (piece.name in state.selected_names, theme.accent),
        (faulty, theme.fault),
    )
    for grow, mark in enumerate(colour for on, colour in marks if on):
        painter.setBrush(tint(mark, 0.0 if mark == theme.accent else 0.25))
        painter.setPen(_pen(mark, 3.0 - grow * 1.5 if paper.large else 2.0))
        painter.drawPolygon(plan)


def _titles(piece: Piece) -> list[str]:
    """A name that a person gave it, and its kind for where that is too long."""
    numbered = re.fullmatch(r"[a-z_]+(_\d+)?", piece.name) and piece.name.startswith(
        (piece.label, *piece.names)
    )
    return [kind_of(piece)] if numbered else [title_of(piece), kind_of(piece)]


def place_captions(paper: Paper, pieces: Iterable[Piece], metrics: QFontMetricsF) -> dict[str, Caption]:
    """For pieces on the floor, large ones first: level, or else upright, and never over another.

    A fixed piece, or one with no model, is named at any height, and in front of it if it is too thin.
    """
    placed: dict[str, Caption] = {}
    for piece in sorted(pieces, key=lambda p: -p.size[0] * p.size[1]):
        box = paper.polygon(piece.corners).boundingRect().adjusted(1, 0, -1, 0)
        places = []
        for text, upright in product(_titles(piece), (False, True)) if piece.bottom < 0.05 else ():
            needed = metrics.boundingRect(box.transposed() if upright else box, CENTRED, text)
            area = needed.transposed() if upright else needed
            area.moveCenter(box.center())
            places += [Caption(area, upright, text)] * box.contains(area)
        for row in (0.6, 1.9, 3.2) if piece.fixed or not (piece.model or places) else ():
            needed, upright = metrics.boundingRect(kind_of(piece)), abs(piece.front[0]) > 0.71
            area = needed.transposed() if upright else needed
            ahead = piece.size[1] / 2 + row * needed.height() / paper.scale
            area.moveCenter(paper.at(piece.to_room(0, -ahead)))
            places.append(Caption(area, upright, kind_of(piece)))
        for place in places:
            if not any(place.area.adjusted(-2, -1, 2, 1).intersects(other.area) for other in placed.values()):
                placed[piece.name] = place
                break
    return placed


def _paint_caption(painter: QPainter, paper: Paper, piece: Piece, caption: Caption | None) -> None:
    if caption:
        box = (caption.area.transposed() if caption.upright else caption.area).adjusted(-1, -1, 1, 1)
        box.moveCenter(QPointF())
        painter.save()
        painter.translate(caption.area.center())
        painter.rotate(-90 * caption.upright)
        painter.setPen(QColor(current().text))
        painter.drawText(box, CENTRED, caption.text)
        painter.restore()
    if piece.locked and not piece.fixed:
        side, above = 16 if paper.large else 12, caption.area.height() / 2 + 8 if caption else 0
        spot = QRectF(0, 0, side, side)
        spot.moveCenter(paper.at(piece.position[:2]) - QPointF(0, above))
        painter.drawPixmap(spot.toRect(), icon_pixmap("lock", current().text))


def paint_opening(
    painter: QPainter, paper: Paper, room: Room, opening: Opening, lit: bool, thickness: float = 0.0
) -> None:
    """`thickness` is its wall's in a home, in metres. A single room's walls are so many pixels thick."""
    theme, none = current(), QPen(Qt.PenStyle.NoPen)
    thickness = thickness or paper.wall_width / paper.scale
    colour = theme.accent if lit else theme.glass if opening.kind == "window" else theme.muted
    floor, glass = QColor(theme.floor), theme.accent if lit else theme.glass
    looks: dict[Mark, tuple[QPen, list[QColor]]] = {
        "hole": (_pen(floor), [floor]),
        "frame": (none, [floor, tint(colour, 0.35)]),
        "glass": (none, [QColor(colour)]),
        "overhead": (_pen(colour, 1.1, Qt.PenStyle.DashLine), []),
        "sweep": (none, [tint(colour, 0.12)]),
        "arc": (_pen(colour, 0.9), []),
        "leaf": (_pen(colour, 0.9), [QColor(colour)]),
        "glazed_leaf": (_pen(glass, 0.9), [QColor(glass)]),
        "arrow": (_pen(colour, 0.9), []),
    }
    for mark, shape in symbol_of(room, opening, thickness):
        (pen, fills), path = looks[mark], paper.path(shape)
        for fill in fills:
            painter.fillPath(path, fill)
        painter.strokePath(path, pen)
    if lit:
        sill = gap_of(room, opening).sill
        for along in (0, sill.length):
            paint_handle(painter, paper.at(sill.point(along, -thickness / 2)), 3.5, False)


def paint_opening_measures(
    painter: QPainter, paper: Paper, room: Room, opening: Opening, imperial: bool, ground: str
) -> None:
    """Its width and its distances from both corners, in place of its wall's length."""
    wall = wall_of(room, opening)
    stops, gap = [0.0, *span_on(wall, opening), wall.length], gap_of(room, opening)
    if len(gap.spans) > 1:  # beyond the lengths of the walls that it crosses
        out = gap.bulge[0] - (18 if paper.large else 10) / paper.scale
        wall = Wall(wall.point(0, out), wall.point(wall.length, out))
    _paint_dimension_line(painter, paper, wall, stops)
    for start, end in pairwise(stops):
        text = format_length(end - start, imperial)
        if (end - start) * paper.scale > QFontMetricsF(painter.font()).horizontalAdvance(text) * 0.8:
            centre = paper.beside(wall, (start + end) / 2, paper.length_offset)
            paint_text(painter, wall, centre, text, current().accent, ground)


def paint_length(painter: QPainter, paper: Paper, wall: Wall, imperial: bool, lit: bool, ground: str) -> None:
    theme = current()
    if not paper.is_cramped(wall):
        _paint_dimension_line(painter, paper, wall, [0, wall.length])
    colour = theme.accent if lit else theme.text if paper.large else theme.muted
    paint_text(painter, wall, paper.length_centre(wall), format_length(wall.length, imperial), colour, ground)


def _paint_dimension_line(painter: QPainter, paper: Paper, wall: Wall, stops: list[float]) -> None:
    if paper.large:
        out = paper.length_offset
        painter.setPen(_pen(current().faint))
        painter.drawLine(paper.beside(wall, 0, out), paper.beside(wall, wall.length, out))
        for along in stops:
            painter.drawLine(paper.beside(wall, along, out - 5), paper.beside(wall, along, out + 5))


def paint_text(painter: QPainter, wall: Wall, centre: QPointF, text: str, colour: str, ground: str) -> None:
    """Along the wall, and never upside down."""
    angle = -np.degrees(np.arctan2(wall.direction[1], wall.direction[0]))
    size = QFontMetricsF(painter.font()).size(0, text) + QSizeF(8, 0)
    box = QRectF(-size.width() / 2, -size.height() / 2, size.width(), size.height())
    painter.save()
    painter.translate(centre)
    painter.rotate((angle + 90.5) % 180 - 90.5)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(ground))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def paint_handle(painter: QPainter, centre: QPointF, radius: float, lit: bool) -> None:
    painter.setPen(_pen(current().accent, 1.6))
    painter.setBrush(QColor(current().accent if lit else current().panel))
    painter.drawEllipse(centre, radius, radius)


def paint_eye(painter: QPainter, paper: Paper, eye: Eye) -> None:
    centre, aim = paper.at(eye.place), paper.aim(eye)
    reach = dist(centre.toTuple(), aim.toTuple())
    cone = QPainterPath(centre)
    cone.arcTo(
        QRectF(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach), eye.yaw - EYE_FOV / 2, EYE_FOV
    )
    painter.fillPath(cone, tint(current().accent, 0.3))
    paint_handle(painter, centre, 6, True)
    paint_handle(painter, aim, 3.5, False)


def paint_viewer(painter: QPainter, paper: Paper, area: QRectF, bearing: float) -> None:
    """An eye at the edge, on the side from which the 3D view looks. It steps aside from a length."""
    lengths = [paper.length_centre(wall) for wall in paper.walls if paper.shows_length(wall)]
    spot = QRectF(0, 0, 15, 15)
    for aside in (0, 6, -6, 12, -12, 18, -18, 0):
        x, y, _ = heading(bearing + aside, 0).tolist()
        reach = 1 / max(abs(x) / (area.width() / 2 - 12), abs(y) / (area.height() / 2 - 10))
        spot.moveCenter(area.center() + QPointF(x, -y) * reach)
        if all(QLineF(spot.center(), length).length() > 27 for length in lengths):
            break
    painter.drawPixmap(spot.toRect(), icon_pixmap("eye", current().accent))
