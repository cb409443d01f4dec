"""A dimensioned floor plan as SVG."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from shapely import Geometry, LineString

from engine.building.shell import WALL_THICKNESS
from engine.catalogue.catalogue import Catalogue
from engine.export.plan_furniture import draw_labels, draw_list, draw_symbols, is_hatched, items_of
from engine.export.plan_openings import Mark, strip, symbol_of
from engine.export.sheet import FAINT, GLASS, INK, PAPER, SCALE, Sheet, upright
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.walls import straight_runs, turn_between, uncurved, wall_plan
from engine.io.lengths import FOOT, INCH, format_length
from engine.room import Point2, Room, Wall
from engine.scene import Piece, Scene

_FLOOR = "#faf8f4"
_SMALL = 8.0  # square metres; a smaller room is printed twice as large, so that labels leave it clear
_TIER = 0.28  # between rows of dimensions
_MARKS: dict[Mark, dict[str, Any]] = {
    "hole": {"fill": _FLOOR, "line": "none"},
    "frame": {"fill": PAPER},
    "glass": {"fill": GLASS, "width": 0.006},
    "overhead": {"line": FAINT, "dash": 0.06},
    "arc": {"line": FAINT, "width": 0.006},
    "leaf": {"fill": PAPER},
    "glazed_leaf": {"fill": GLASS},
    "arrow": {"line": FAINT},
}


def encode_plan(scene: Scene, catalogue: Catalogue, *, imperial: bool = False) -> bytes:
    """The SVG file, at 1:50, or 1:25 for a small room, with +Y up the page."""
    room = scene.room
    title = room.type.replace("_", " ").capitalize()
    sheet = Sheet(room.polygon.bounds[:2], title, SCALE // 2 if room.polygon.area < _SMALL else SCALE)
    sheet.layer("floor")
    sheet.shape(room.polygon, fill=_FLOOR, line="none")
    sheet.layer("furniture")
    details = draw_symbols(sheet, scene, catalogue)
    sheet.layer("walls")
    sheet.shape(wall_plan(room, WALL_THICKNESS), fill=INK, line="none")
    sheet.layer("openings")
    swings = list(_draw_openings(sheet, room))
    sheet.layer("dimensions")
    figures = _draw_dimensions(sheet, room, imperial)
    sheet.layer("labels")
    items = items_of(scene)
    draw_labels(sheet, scene, items, [*swings, *figures], details)

    def size_text(piece: Piece) -> str:
        unit, name = (INCH, "in") if imperial else (0.01, "cm")
        return f"{' × '.join(f'{side / unit:.0f}' for side in piece.size)} {name}"

    sheet.layer("key")
    pen = sheet.pen
    left, top = sheet.bounds[2] + 0.45 * pen, sheet.bounds[3]
    area = f"{room.polygon.area / FOOT**2:.0f} ft²" if imperial else f"{room.polygon.area:.1f} m²"
    sheet.text(title, (left, top - 0.15 * pen), 0.26, anchor="start", bold=True)
    facts = f"{area}, ceiling {format_length(room.height, imperial)}"
    sheet.text(facts, (left, top - 0.46 * pen), 0.12, anchor="start", colour=FAINT)
    end = draw_list(sheet, items, (left, top - 0.9 * pen), size_text) if items else top - 0.6 * pen
    key = "Dashed: overhead or open." + " Hatched: fixed." * any(map(is_hatched, scene.pieces))
    _draw_scale(sheet, (left, min(end - 0.35 * pen, sheet.bounds[1] + 0.4 * pen)), imperial, key)
    return sheet.encode()


def _draw_openings(sheet: Sheet, room: Room) -> Iterator[Geometry]:
    """Yields the lines that labels must keep off."""
    for opening in room.openings or ():
        sheet.group(opening.kind)
        for mark, shape in symbol_of(room, opening, WALL_THICKNESS):
            if mark in _MARKS:
                sheet.shape(shape, **_MARKS[mark])
                yield shape.buffer(0.01, quad_segs=1)


def _dimension_rows(room: Room, pen: float) -> list[tuple[Wall, list[float], float]]:
    """Lines to measure along, the marks on each, and how far into the room its row lies.

    A straight wall has its length and, nearer to it, where its openings lie. A curve has only its openings'
    widths, and gives the room overall measures.
    """
    runs, rows = straight_runs(room), list[tuple[Wall, list[float], float]]()
    gaps = [gap_of(room, opening) for opening in room.openings or ()]
    swings = [leaf for door in room.doors for leaf in leaves_of(room, door) if leaf.side < 0]
    taken = [leaf.sweep for leaf in swings]

    def add(line: Wall, tiers: list[list[float]], clear_of: list[Geometry]) -> None:
        before = strip(line, 0.05, line.length - 0.05, 0, -1.5)
        behind = shapely.get_coordinates(shapely.intersection(clear_of, before)).tolist()
        start = min((line.locate(point)[1] for point in behind), default=0) - WALL_THICKNESS
        outs = [start - _TIER * pen * (tier + 1) for tier in range(len(tiers))]
        # In a narrow notch there is no space outside the wall.
        if room.polygon.intersects(strip(line, 0.05, line.length - 0.05, start, outs[-1] - 0.2 * pen)):
            outs = [_TIER * pen * (tier + 1) for tier in range(len(tiers))]
        rows.extend((line, marks, out) for marks, out in zip(tiers, outs, strict=True))

    def drawn() -> list[Geometry]:
        return [
            *taken,
            *(LineString([line.point(0, out), line.point(line.length, out)]) for line, _, out in rows),
        ]

    lines = uncurved(room)
    for line in sorted(lines, key=lambda line: -line.length):
        own = [gap for gap in gaps if gap.spans.keys() <= set(runs[line])]
        gaps = [gap for gap in gaps if gap not in own]
        edges = [line.locate(jamb)[0] for gap in own for jamb in (gap.sill.start, gap.sill.end)]
        inner = sorted({round(edge, 3) for edge in edges if 0.02 < edge < line.length - 0.02})
        add(line, [[0.0, *inner, line.length]] * bool(inner) + [[0.0, line.length]], taken)
    for gap in gaps:
        add(gap.sill, [[0.0, gap.sill.length]], [*drawn(), shapely.MultiPoint(gap.path)])
    if len(lines) < len(runs):
        left, bottom, right, top = room.polygon.bounds
        for line in (Wall((left, bottom), (right, bottom)), Wall((left, top), (left, bottom))):
            if all(
                abs(other.length - line.length) > 0.01 or abs(turn_between(line, other)) > 0.1
                for other in lines
            ):
                add(line, [[0.0, line.length]], drawn())
    return rows


def _draw_dimensions(sheet: Sheet, room: Room, imperial: bool) -> list[Geometry]:
    """Returns the figures' boxes."""
    pen = sheet.pen
    rows, walls = _dimension_rows(room, pen), wall_plan(room, WALL_THICKNESS)
    solid = walls | room.polygon
    lines = [LineString([wall.point(0, out), wall.point(wall.length, out)]) for wall, _, out in rows]
    figures: list[Geometry] = []
    for wall, marks, out in rows:
        side, angle = np.sign(out), upright(wall.direction)
        is_whole = len(marks) == 2 and wall.length > 0.7 * pen  # short ones are written small
        size = 0.125 if is_whole else 0.1
        placed = False
        for start, end in pairwise(marks):
            text = format_length(end - start, imperial)
            text = text if is_whole else text.removesuffix(" m")
            for centre in _figure_places(wall, start, end, out, pen):
                box = sheet.text_box(text, centre, size, angle)
                if not shapely.intersects(box, [solid if side < 0 else walls, *lines, *figures]).any():
                    sheet.text(text, centre, size, angle=angle, colour=INK if is_whole else FAINT)
                    figures.append(box)
                    placed = True
                    break
        if not placed:
            continue
        sheet.line(wall.point(0, out), wall.point(wall.length, out), colour=FAINT, width=0.006)
        for mark in marks:
            near, tick = 0.04 * pen if side > 0 else -WALL_THICKNESS - 0.04 * pen, 0.03 * pen
            witness = LineString([wall.point(mark, near), wall.point(mark, out + side * 0.05 * pen)])
            sheet.shape(witness - walls, line=FAINT, width=0.004)
            sheet.line(wall.point(mark - tick, out - tick), wall.point(mark + tick, out + tick), width=0.012)
    return figures


def _figure_places(wall: Wall, start: float, end: float, out: float, pen: float) -> Iterator[Point2]:
    for side in (1, -1):
        for share in (0.5, 0.35, 0.65, 0.2, 0.8):
            yield wall.point(start + share * (end - start), out + side * np.sign(out) * 0.1 * pen)
    if end - start == wall.length > 0.25 * pen:  # in a notch, another wall's line takes the space
        yield wall.point(-0.32 * pen, out)
        yield wall.point(end + 0.32 * pen, out)


def _draw_scale(sheet: Sheet, at: Point2, imperial: bool, key: str) -> None:
    (x, y), (step, steps, unit, per_step) = at, (FOOT, 6, "ft", 1.0) if imperial else (0.5, 4, "m", 0.5)
    pen = sheet.pen
    step, per_step = step * pen, per_step * pen
    for i in range(steps):
        bar = shapely.box(x + i * step, y, x + (i + 1) * step, y + 0.05 * pen)
        sheet.shape(bar, fill=PAPER if i % 2 else INK)
    for i in range(0, steps + 1, 2):
        figure = f"{i * per_step:g}" + (f" {unit}" if i == steps else "")
        sheet.text(figure, (x + i * step, y - 0.1 * pen), 0.1, colour=FAINT)
    note = f"1:{sheet.scale} at full size. {key}"
    sheet.text(note, (x, y - 0.3 * pen), 0.1, anchor="start", colour=FAINT)
