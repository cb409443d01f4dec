"""A dimensioned floor plan."""

from collections.abc import Iterator, Mapping, Sequence
from math import log2
from typing import Any

import shapely
from shapely import Geometry

from engine.catalogue.catalogue import Catalogue
from engine.export.furniture_list import Item, items_by_room
from engine.export.plan_dimensions import draw_dimensions
from engine.export.plan_furniture import draw_labels, draw_lists, draw_symbols, is_hatched
from engine.export.plan_openings import Mark, symbol_of, walls_of
from engine.export.plan_titles import draw_room_label, facts_of, room_titles, title_of
from engine.export.sheet import FAINT, GLASS, INK, PAPER, SCALE, Bounds, Sheet
from engine.geometry.home_walls import is_outdoors
from engine.home import Home, scenes_of
from engine.io.lengths import FOOT
from engine.room import Point2
from engine.scene import Scene

_FLOOR, _OUTDOORS = "#faf8f4", "#f0f3ee"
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


def encode_plan(subject: Scene | Home, catalogue: Catalogue, *, imperial: bool = False) -> bytes:
    """The SVG file, at 1:50, or 1:25 for a small room, with +Y up the page."""
    is_small = sum(scene.room.polygon.area for scene in scenes_of(subject).values()) < _SMALL
    sheet = Sheet(bounds_of(subject)[:2], title_of(subject), SCALE // 2 if is_small else SCALE)
    draw_plan(sheet, subject, catalogue, imperial, items := items_by_room(subject))
    sheet.layer("key")
    pen, (_, bottom, right, top), titles = sheet.pen, sheet.bounds, room_titles(subject)
    left, end = right + 0.45 * pen, top - 0.6 * pen
    sheet.text(title_of(subject), (left, top - 0.15 * pen), 0.26, anchor="start", bold=True)
    sheet.text(facts_of(subject, imperial), (left, top - 0.46 * pen), 0.12, anchor="start", colour=FAINT)
    if lists := [(titles.get(name, "Furniture"), own) for name, own in items.items() if own]:
        end = draw_lists(sheet, lists, (left, top - 0.9 * pen), bottom + 0.8 * pen, imperial)
    draw_scale(sheet, subject, (left, min(end - 0.35 * pen, sheet.bounds[1] + 0.4 * pen)), imperial)
    return sheet.encode()


def bounds_of(subject: Scene | Home) -> Bounds:
    """Of the floors."""
    return tuple(shapely.total_bounds([scene.room.polygon for scene in scenes_of(subject).values()]).tolist())


def draw_rooms(
    sheet: Sheet, subject: Scene | Home, catalogue: Catalogue
) -> tuple[list[Geometry], dict[str, list[Geometry]]]:
    """The plan without writing. Returns the lines of the openings' symbols, and of each room's furniture."""
    scenes, walls = scenes_of(subject), walls_of(subject)
    sheet.layer("floor")
    for scene in scenes.values():
        sheet.shape(scene.room.polygon, fill=_OUTDOORS if is_outdoors(scene.room) else _FLOOR, line="none")
    sheet.layer("furniture")
    details = {name: draw_symbols(sheet, scene, catalogue) for name, scene in scenes.items()}
    sheet.layer("walls")
    sheet.shape(walls.parapets, fill=PAPER)
    sheet.shape(walls.solid, fill=INK, line="none")
    sheet.layer("openings")
    return list(_draw_openings(sheet, subject)), details


def draw_plan(
    sheet: Sheet,
    subject: Scene | Home,
    catalogue: Catalogue,
    imperial: bool,
    items: Mapping[str, Sequence[Item]],
) -> None:
    """With dimensions, a home's room names, and the pieces' numbers in those rooms that `items` has."""
    swings, details = draw_rooms(sheet, subject, catalogue)
    taken = shapely.STRtree([*swings, *draw_dimensions(sheet, subject, imperial)])
    sheet.layer("labels")
    titles = room_titles(subject)
    for name, scene in scenes_of(subject).items():
        near = list(taken.geometries[sorted(taken.query(scene.room.polygon, "dwithin", 5 * sheet.pen))])
        if name in titles:
            near.append(draw_room_label(sheet, scene, titles[name], near, imperial))
        if name in items:
            draw_labels(sheet, scene, items[name], near, details[name])


def _draw_openings(sheet: Sheet, subject: Scene | Home) -> Iterator[Geometry]:
    """Yields the lines that labels must keep off."""
    for name, opening, thickness in walls_of(subject).openings:
        sheet.group(opening.kind)
        for mark, shape in symbol_of(scenes_of(subject)[name].room, opening, thickness):
            if mark in _MARKS:
                sheet.shape(shape, **_MARKS[mark])
                yield shape.buffer(0.01, quad_segs=1)


def draw_scale(sheet: Sheet, subject: Scene | Home, at: Point2, imperial: bool) -> None:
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
    pieces = (piece for scene in scenes_of(subject).values() for piece in scene.pieces)
    key = "Dashed: overhead or open." + " Hatched: fixed." * any(map(is_hatched, pieces))
    sheet.text(f"1:{sheet.scale} at full size. {key}", (x, y - 0.3 * pen), 0.1, anchor="start", colour=FAINT)
