"""What a plan shows only when wanted: gaps, the ruler, the rubber band and where a piece would suit."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTransform

from app.state.document import State, Suitability
from app.ui.plan_painting import Paper, paint_text
from app.ui.theme import current, tint
from engine.editing import measures
from engine.editing.clearances import Clearance
from engine.geometry.footprints import wall_behind
from engine.geometry.gaps import leaves_of
from engine.io.lengths import format_length
from engine.room import Opening, Room, Wall
from engine.scene import Prop

FIGURE = (46, 15)  # pixels that a length takes up
STRONGEST = 0.5  # the opacity of the best place for a piece


class Figure(NamedTuple):
    """Where a gap's length is written."""

    gap: Clearance
    along: Wall  # the way that it reads
    area: QRectF


def figures_of(gaps: list[Clearance], paper: Paper) -> list[Figure]:
    """Along its line, or across a short one. One that would cover another is left out."""
    figures: list[Figure] = []
    for gap in gaps:
        line = gap.line
        along = line if line.length * paper.scale > FIGURE[0] + 8 else Wall(line.start, line.point(0, 1))
        area = QRectF(0, 0, *(FIGURE if abs(along.direction[0]) > 0.7 else FIGURE[::-1]))
        area.moveCenter(paper.at(line.point(max(line.length / 2, (FIGURE[1] / 2 + 3) / paper.scale))))
        if not any(area.intersects(other.area) for other in figures):
            figures.append(Figure(gap, along, area))
    return figures


def handles_of(state: State, room: Room, paper: Paper) -> dict[measures.Side | None, QPointF]:
    """On the large plan: the sides by which a fixed piece or prop is resized; None is a door's open edge."""
    if not paper.large:
        return {}
    if isinstance(door := state.selection, Opening):
        leaves = leaves_of(room, door)
        return {None: paper.at(leaves[0].arc()[-1])} if leaves and leaves[0].side else {}
    piece = state.selected_piece
    if not piece or len(state.selected_names) > 1 or not (piece.fixed or isinstance(piece, Prop)):
        return {}
    sides = [measures.LEFT, measures.RIGHT] if piece.size[0] * paper.scale > 20 else []
    if piece.size[1] * paper.scale > 20:  # or there would be nothing left to drag it by
        sides += [measures.FRONT] if wall_behind(piece, room.walls, 0.02) else [measures.FRONT, measures.BACK]
    return {side: paper.at(measures.middle_of(piece, side)) for side in sides}


def _paint_line(painter: QPainter, paper: Paper, line: Wall, colour: str, width: float) -> None:
    painter.setPen(QPen(QColor(colour), width))
    painter.drawLine(paper.at(line.start), paper.at(line.end))
    for along in (0, line.length):
        painter.drawLine(paper.beside(line, along, -4), paper.beside(line, along, 4))


def paint_gaps(painter: QPainter, paper: Paper, figures: list[Figure], lit: object, imperial: bool) -> None:
    theme = current()
    for figure in figures:
        _paint_line(painter, paper, figure.gap.line, theme.accent, 1.0)
    for gap, along, area in figures:
        colours = (theme.on_accent, theme.accent) if gap == lit else (theme.accent, theme.accent_soft)
        paint_text(painter, along, area.center(), format_length(gap.line.length, imperial), *colours)


def paint_ruler(painter: QPainter, paper: Paper, line: Wall, imperial: bool) -> None:
    theme, aside = current(), 12 * (line.length * paper.scale < FIGURE[0] + 16)
    _paint_line(painter, paper, line, theme.changed, 1.6)
    centre = paper.beside(line, line.length / 2, aside)
    paint_text(painter, line, centre, format_length(line.length, imperial), theme.on_accent, theme.changed)


def paint_band(painter: QPainter, band: QPolygonF, *, filled: bool) -> None:
    """The rubber band, or the box from which the gaps of several pieces are measured."""
    painter.setPen(QPen(QColor(current().accent), 1, Qt.PenStyle.DashLine))
    painter.setBrush(tint(current().accent, 0.1 * filled))
    painter.drawPolygon(band)


def paint_suitability(painter: QPainter, paper: Paper, room: Room, suitability: Suitability) -> None:
    """A soft glow on the floor."""
    odds, colour = suitability.odds, QColor(current().star)
    pixels = np.empty((*odds.T.shape, 4), np.uint8)
    pixels[..., :3] = colour.red(), colour.green(), colour.blue()
    pixels[..., 3] = 255 * STRONGEST * odds.T**0.3  # or only the very best would show
    image = QImage(pixels.data, odds.shape[0], odds.shape[1], QImage.Format.Format_RGBA8888)
    origin, x, y = (paper.at(at[:2]) for at in suitability.frame.to_room([(0, 0, 0), (1, 0, 0), (0, 1, 0)]))
    across, up = x - origin, y - origin
    painter.save()
    painter.setClipPath(paper.path(room.polygon))
    painter.setTransform(QTransform(across.x(), across.y(), up.x(), up.y(), origin.x(), origin.y()), True)
    painter.drawImage(0, 0, image)
    painter.restore()
