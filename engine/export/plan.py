"""A dimensioned floor plan."""

from collections.abc import Iterator
from math import log2
from typing import Any

import shapely
from shapely import Geometry

from engine.building.shell import WALL_THICKNESS
from engine.catalogue.catalogue import Catalogue
from engine.export.furniture_list import items_of
from engine.export.plan_dimensions import draw_dimensions
from engine.export.plan_furniture import draw_labels, draw_list, draw_symbols, is_hatched
from engine.export.plan_openings import Mark, symbol_of
from engine.export.sheet import FAINT, GLASS, INK, PAPER, SCALE, Sheet
from engine.geometry.walls import wall_plan
from engine.io.lengths import FOOT, format_length
from engine.room import Point2, Room
from engine.scene import Scene

_FLOOR = "#faf8f4"
_SMALL = 8.0  # square metres; a smaller room is printed twice as large, so that labels leave it clear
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
    sheet = Sheet(
        room.polygon.bounds[:2], title_of(room), SCALE // 2 if room.polygon.area < _SMALL else SCALE
    )
    draw_plan(sheet, scene, catalogue, imperial)
    sheet.layer("key")
    pen, items = sheet.pen, items_of(scene)
    left, top = sheet.bounds[2] + 0.45 * pen, sheet.bounds[3]
    sheet.text(title_of(room), (left, top - 0.15 * pen), 0.26, anchor="start", bold=True)
    sheet.text(facts_of(room, imperial), (left, top - 0.46 * pen), 0.12, anchor="start", colour=FAINT)
    end = draw_list(sheet, items, (left, top - 0.9 * pen), imperial) if items else top - 0.6 * pen
    draw_scale(sheet, scene, (left, min(end - 0.35 * pen, sheet.bounds[1] + 0.4 * pen)), imperial)
    return sheet.encode()


def title_of(room: Room) -> str:
    """Such as "Living room"."""
    return room.type.replace("_", " ").capitalize()


def format_area(square_metres: float, imperial: bool) -> str:
    """Such as "12.5 m²" or "135 ft²"."""
    return f"{square_metres / FOOT**2:.0f} ft²" if imperial else f"{square_metres:.1f} m²"


def facts_of(room: Room, imperial: bool) -> str:
    """Its area and height, to stand under its title."""
    return f"{format_area(room.polygon.area, imperial)}, ceiling {format_length(room.height, imperial)}"


def draw_room(sheet: Sheet, scene: Scene, catalogue: Catalogue) -> tuple[list[Geometry], list[Geometry]]:
    """The plan without any writing. Returns the lines of the openings' symbols, and of the furniture's."""
    sheet.layer("floor")
    sheet.shape(scene.room.polygon, fill=_FLOOR, line="none")
    sheet.layer("furniture")
    details = draw_symbols(sheet, scene, catalogue)
    sheet.layer("walls")
    sheet.shape(wall_plan(scene.room, WALL_THICKNESS), fill=INK, line="none")
    sheet.layer("openings")
    return list(_draw_openings(sheet, scene.room)), details


def draw_plan(sheet: Sheet, scene: Scene, catalogue: Catalogue, imperial: bool) -> None:
    """The room with its dimensions, and with each piece's number in `items_of`."""
    swings, details = draw_room(sheet, scene, catalogue)
    figures = draw_dimensions(sheet, scene.room, imperial)
    sheet.layer("labels")
    draw_labels(sheet, scene, items_of(scene), [*swings, *figures], details)


def _draw_openings(sheet: Sheet, room: Room) -> Iterator[Geometry]:
    """Yields the lines that labels must keep off."""
    for opening in room.openings or ():
        sheet.group(opening.kind)
        for mark, shape in symbol_of(room, opening, WALL_THICKNESS):
            if mark in _MARKS:
                sheet.shape(shape, **_MARKS[mark])
                yield shape.buffer(0.01, quad_segs=1)


def draw_scale(sheet: Sheet, scene: Scene, at: Point2, imperial: bool) -> None:
    """A bar to measure by, rightwards from `at`, over a line that states the scale."""
    (x, y), pen = at, sheet.pen
    metres, steps, unit, per_step = (FOOT, 6, "ft", 1.0) if imperial else (1.0, 4, "m", 0.5)
    per_step *= 2.0 ** round(log2(sheet.scale / SCALE))
    step = per_step * metres
    for i in range(steps):
        bar = shapely.box(x + i * step, y, x + (i + 1) * step, y + 0.05 * pen)
        sheet.shape(bar, fill=PAPER if i % 2 else INK)
    for i in range(0, steps + 1, 2):
        figure = f"{i * per_step:g}" + (f" {unit}" if i == steps else "")
        sheet.text(figure, (x + i * step, y - 0.1 * pen), 0.1, colour=FAINT)
    key = "Dashed: overhead or open." + " Hatched: fixed." * any(map(is_hatched, scene.pieces))
    sheet.text(f"1:{sheet.scale} at full size. {key}", (x, y - 0.3 * pen), 0.1, anchor="start", colour=FAINT)
