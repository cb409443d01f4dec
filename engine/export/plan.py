"""A dimensioned floor plan as SVG."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.shell import WALL_THICKNESS, span_on
from engine.export.common import door_leaves
from engine.export.plan_furniture import draw_labels, draw_list, draw_symbols, items_of
from engine.export.sheet import FAINT, INK, PAPER, SCALE, Sheet, text_box, upright
from engine.lengths import FOOT, INCH, format_length
from engine.plan_geometry import wall_of
from engine.room import Opening, Point2, Room, Wall
from engine.scene import Piece, Scene

_FLOOR, _GLASS = "#faf8f4", "#d6e9f5"
_TIER = 0.28  # between rows of dimensions


def encode_plan(scene: Scene, catalogue: Catalogue, *, imperial: bool = False) -> bytes:
    room = scene.room
    title = room.type.replace("_", " ").capitalize()
    sheet = Sheet(room.polygon.bounds[:2], title)
    sheet.layer("floor")
    sheet.shape(room.polygon, fill=_FLOOR, line="none")
    sheet.layer("furniture")
    draw_symbols(sheet, scene, catalogue)
    sheet.layer("walls")
    solid = room.polygon.buffer(WALL_THICKNESS, join_style="mitre", mitre_limit=3)
    sheet.shape(solid - room.polygon, fill=INK, line="none")
    sheet.layer("openings")
    swings = list(_draw_openings(sheet, room))
    sheet.layer("dimensions")
    figures = _draw_dimensions(sheet, room, solid, imperial)
    sheet.layer("labels")
    items = items_of(scene)
    draw_labels(sheet, scene, items, [*swings, *figures])

    def size_text(piece: Piece) -> str:
        unit, name = (INCH, "in") if imperial else (0.01, "cm")
        return f"{' × '.join(f'{side / unit:.0f}' for side in piece.size)} {name}"

    sheet.layer("key")
    left, top = sheet.bounds[2] + 0.45, sheet.bounds[3]
    area = f"{room.polygon.area / FOOT**2:.0f} ft²" if imperial else f"{room.polygon.area:.1f} m²"
    sheet.text(title, (left, top - 0.15), 0.26, anchor="start", bold=True)
    facts = f"{area}, ceiling {format_length(room.height, imperial)}"
    sheet.text(facts, (left, top - 0.46), 0.12, anchor="start", colour=FAINT)
    end = draw_list(sheet, items, (left, top - 0.9), size_text) if items else top - 0.6
    _draw_scale(sheet, (left, min(end - 0.35, sheet.bounds[1] + 0.4)), imperial)
    return sheet.encode()


def _strip(wall: Wall, start: float, end: float, near: float, far: float) -> Polygon:
    return Polygon(
        [wall.point(start, near), wall.point(end, near), wall.point(end, far), wall.point(start, far)]
    )


def _openings_in(room: Room, wall: Wall) -> list[tuple[Opening, float, float]]:
    return [(each, *span_on(wall, each)) for each in room.openings or () if wall_of(room, each) is wall]


def _draw_openings(sheet: Sheet, room: Room) -> Iterator[Geometry]:
    """Yields the lines that labels must keep off."""
    for wall in room.walls:
        for opening, start, end in _openings_in(room, wall):
            sheet.group(opening.kind)
            gap = _strip(wall, start, end, 0.003, -WALL_THICKNESS - 0.003)
            if opening.kind == "window":
                sheet.shape(gap, fill=PAPER)
                glass = _strip(wall, start, end, -0.35 * WALL_THICKNESS, -0.65 * WALL_THICKNESS)
                sheet.shape(glass, fill=_GLASS, width=0.006)
                continue
            sheet.shape(gap, fill=_FLOOR, line="none")
            for hinge, latch in door_leaves(wall, opening):
                reach, turn = latch - hinge, np.linspace(0, np.pi / 2, 19)
                arc = LineString(
                    [wall.point(hinge + reach * np.cos(a), abs(reach) * np.sin(a)) for a in turn]
                )
                leaf = _strip(wall, hinge, hinge + 0.035 * np.sign(reach), 0, abs(reach))
                sheet.shape(arc, line=FAINT, width=0.006)
                sheet.shape(leaf, fill=PAPER)
                yield from (arc.buffer(0.01, quad_segs=1), leaf)


def _draw_dimensions(sheet: Sheet, room: Room, solid: Polygon, imperial: bool) -> list[Geometry]:
    """Each wall's length and, nearer to it, where its openings lie. Returns the figures' boxes."""
    rows = []
    for wall in sorted(room.walls, key=lambda wall: -wall.length):
        edges = [edge for _, start, end in _openings_in(room, wall) for edge in (start, end)]
        inner = sorted({round(edge, 3) for edge in edges if 0.02 < edge < wall.length - 0.02})
        tiers = [[0.0, *inner, wall.length], [0.0, wall.length]] if inner else [[0.0, wall.length]]
        outs = [-WALL_THICKNESS - _TIER * (tier + 1) for tier in range(len(tiers))]
        # In a narrow notch there is no space outside the wall.
        if room.polygon.intersects(_strip(wall, 0.05, wall.length - 0.05, -WALL_THICKNESS, outs[-1] - 0.2)):
            outs = [_TIER * (tier + 1) for tier in range(len(tiers))]
        rows += [(wall, marks, out) for marks, out in zip(tiers, outs, strict=True)]
    walls = solid - room.polygon
    lines = [LineString([wall.point(0, out), wall.point(wall.length, out)]) for wall, _, out in rows]
    figures: list[Geometry] = []
    for wall, marks, out in rows:
        side, angle = np.sign(out), upright(wall.direction)
        is_whole = len(marks) == 2 and wall.length > 0.7  # short ones are written small
        size = 0.125 if is_whole else 0.1
        placed = False
        for start, end in pairwise(marks):
            text = format_length(end - start, imperial)
            text = text if is_whole else text.removesuffix(" m")
            for centre in _figure_places(wall, start, end, out):
                box = text_box(text, centre, size, angle)
                if not shapely.intersects(box, [solid if side < 0 else walls, *lines, *figures]).any():
                    sheet.text(text, centre, size, angle=angle, colour=INK if is_whole else FAINT)
                    figures.append(box)
                    placed = True
                    break
        if not placed:  # one of many short walls of a curve
            continue
        sheet.line(wall.point(0, out), wall.point(wall.length, out), colour=FAINT, width=0.006)
        for mark in marks:
            near = 0.04 if side > 0 else -WALL_THICKNESS - 0.04
            witness = LineString([wall.point(mark, near), wall.point(mark, out + side * 0.05)])
            sheet.shape(witness - walls, line=FAINT, width=0.004)
            sheet.line(wall.point(mark - 0.03, out - 0.03), wall.point(mark + 0.03, out + 0.03), width=0.012)
    return figures


def _figure_places(wall: Wall, start: float, end: float, out: float) -> Iterator[Point2]:
    for side in (1, -1):
        for share in (0.5, 0.35, 0.65, 0.2, 0.8):
            yield wall.point(start + share * (end - start), out + side * np.sign(out) * 0.1)
    if end - start == wall.length > 0.25:  # in a notch, another wall's line takes the space
        yield wall.point(-0.32, out)
        yield wall.point(end + 0.32, out)


def _draw_scale(sheet: Sheet, at: Point2, imperial: bool) -> None:
    (x, y), (step, steps, unit, per_step) = at, (FOOT, 6, "ft", 1.0) if imperial else (0.5, 4, "m", 0.5)
    for i in range(steps):
        sheet.shape(shapely.box(x + i * step, y, x + (i + 1) * step, y + 0.05), fill=PAPER if i % 2 else INK)
    for i in range(0, steps + 1, 2):
        figure = f"{i * per_step:g}" + (f" {unit}" if i == steps else "")
        sheet.text(figure, (x + i * step, y - 0.1), 0.1, colour=FAINT)
    note = f"1:{SCALE} at full size. Dashed: hung overhead."
    sheet.text(note, (x, y - 0.3), 0.1, anchor="start", colour=FAINT)
