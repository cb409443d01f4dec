"""The furniture on a plan: symbols, numbered labels and the list that explains them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import shapely
from shapely import Geometry, Point, Polygon

from engine.building.assembly import parts_of
from engine.building.columns import is_masonry
from engine.catalogue.catalogue import Catalogue
from engine.export.plan_symbols import Ink, in_room, piece_symbol
from engine.export.sheet import FAINT, GLASS, INK, PAPER, Sheet, upright
from engine.export.top_view import top_view
from engine.room import Point2
from engine.scene import Piece, Scene
from engine.tables.classes import kind_for, label_colour

_CUT = 1.2  # a plan looks down from this height; what hangs above it is dashed
_THIN = 0.15  # unless it is this shallow, and so hides nothing
_BADGE, _NAME = 0.075, 0.1  # radius; letter size
_NAMED = 0.3  # on a narrower piece a name would cover the symbol
_ROW = 0.24
_HATCH = 0.06  # between the lines that mark a fixed piece
_FINE = {"line": FAINT, "width": 0.005}
_INKS: dict[Ink, dict[str, Any]] = {
    "body": _FINE,
    "hollow": _FINE | {"fill": PAPER},
    "glass": _FINE | {"fill": GLASS},
    "masonry": {"fill": INK, "line": "none"},
    "line": _FINE | {"fill": "none"},
    "hidden": _FINE | {"fill": "none", "dash": 0.035},
}


@dataclass(frozen=True)
class Item:
    """Pieces of one name and size: a row of the list."""

    number: int
    title: str
    pieces: tuple[Piece, ...]


def items_of(scene: Scene) -> list[Item]:
    """Numbered from 1: standing pieces first, and large before small."""
    alike: defaultdict[tuple[str, bool, tuple[float, ...]], list[Piece]] = defaultdict(list)
    for piece in sorted(scene.pieces, key=lambda piece: (_hangs(piece), -piece.polygon.area)):
        alike[_title(piece), piece.fixed, tuple(round(side, 2) for side in piece.size)].append(piece)
    return [Item(n, title, tuple(pieces)) for n, ((title, *_), pieces) in enumerate(alike.items(), 1)]


def _title(piece: Piece) -> str:
    return kind_for(piece.label, piece.kind).title[:40]


def _hangs(piece: Piece) -> bool:
    return piece.bottom >= _CUT and piece.size[1] > _THIN


def is_hatched(piece: Piece) -> bool:
    """Whether it is fixed, and that does not go without saying as it does for a radiator."""
    return piece.fixed and not piece.rule.building


def _tint(label: str, strength: float) -> str:
    return "#" + "".join(f"{round(255 - (255 - value) * strength):02x}" for value in label_colour(label))


def _stacked(scene: Scene) -> list[Piece]:
    """Lowest first. A chair goes under its table, though its back is the higher."""
    return sorted(scene.pieces, key=lambda p: (p.bottom, not p.rule.sits_at, p.top))


def draw_symbols(sheet: Sheet, scene: Scene, catalogue: Catalogue) -> list[Geometry]:
    """Each piece as its symbol, or else as its mesh looks from above; dashed if it hangs overhead.

    Returns the symbols' lines, which labels keep off if they can.
    """
    view, details = cache(top_view), []  # twins share their parts
    for piece in _stacked(scene):
        symbol = piece_symbol(piece, catalogue.entry(piece.model), scene.room)
        plain: Ink = "masonry" if is_masonry(piece) else "body"
        own = symbol or [(plain, outline) for outline in view(parts_of(piece, scene, catalogue))]
        strokes = [(ink, in_room(piece, shape)) for ink, shape in own]
        whole = shapely.union_all([shape for _, shape in strokes if shape.area])
        sheet.group(piece.name)
        if _hangs(piece):
            sheet.shape(whole.convex_hull, line=FAINT, dash=0.04)
            continue
        for ink, shape in strokes:
            style: dict[str, Any] = {"fill": _tint(piece.label, 0.22)} | _INKS[ink]
            sheet.shape(shape, **style)
        if is_hatched(piece):
            hollows = shapely.union_all([Polygon(), *(shape for ink, shape in strokes if ink == "hollow")])
            sheet.shape(_hatching(whole - hollows, _HATCH * sheet.pen), line=FAINT, width=0.005)
        sheet.shape(whole, width=0.009)
        if symbol:
            details += [shape.boundary if shape.area else shape for _, shape in strokes]
    return details


def _hatching(area: Geometry, pitch: float) -> Geometry:
    left, bottom, right, top = area.bounds
    starts = np.arange(left - (top - bottom), right + pitch, pitch)
    lines = shapely.multilinestrings([((x, bottom), (x + top - bottom, top)) for x in starts])
    return shapely.MultiLineString([part for part in shapely.get_parts(lines & area) if part.length])


def draw_labels(
    sheet: Sheet, scene: Scene, items: Sequence[Item], taken: Sequence[Geometry], details: Sequence[Geometry]
) -> None:
    """A number for every piece, on it or at the end of a leader, and its name where that fits on it."""
    item_of = {piece.name: item for item in items for piece in item.pieces}
    standing = [piece for piece in _stacked(scene) if not _hangs(piece)]
    hanging = [piece for piece in scene.pieces if _hangs(piece)]
    used = [*taken, *(piece.polygon.exterior.buffer(0.005, quad_segs=1) for piece in hanging)]
    free_floor = scene.room.polygon - shapely.union_all([Polygon(), *(piece.polygon for piece in standing)])
    lines = shapely.union_all([Polygon(), *shapely.buffer(details, 0.002, quad_segs=1)])
    badge = _BADGE * sheet.pen
    for piece in sorted(scene.pieces, key=lambda piece: piece.polygon.area):
        item, centre = item_of[piece.name], piece.polygon.centroid
        above = [] if _hangs(piece) else standing[standing.index(piece) + 1 :]
        visible = piece.polygon - shapely.union_all([Polygon(), *(other.polygon for other in above)])
        busy = shapely.union_all([Polygon(), *(shape for shape in used if shape.dwithin(centre, 2.5))])
        clear = visible - lines
        sheet.group(piece.name)
        has_space = not _hangs(piece) and min(piece.size[:2]) >= _NAMED and not is_masonry(piece)
        if has_space and (named := _named_place(sheet, piece, item.title, clear.buffer(-0.015) - busy)):
            spot, middle, angle = named
            sheet.text(item.title, middle, _NAME, angle=angle)
            used.append(sheet.text_box(item.title, middle, _NAME, angle))
        else:
            nearby = free_floor & centre.buffer(0.7, quad_segs=3)
            areas = (clear, nearby, visible, scene.room.polygon)
            spots = (_nearest(area - busy, centre, badge) for area in areas)
            spot = next(filter(None, spots), centre.coords[0])
            if not piece.polygon.contains(Point(spot)):
                leader = shapely.shortest_line(
                    Point(spot), (visible or piece.polygon).buffer(-0.01) or centre
                )
                sheet.shape(leader, width=0.005)
                used.append(leader.buffer(0.01, quad_segs=1))
                dot = Point(leader.coords[1]).buffer(0.012 * sheet.pen, quad_segs=3)
                sheet.shape(dot, fill=INK, line="none")
        _badge(sheet, item, spot)
        used.append(Point(spot).buffer(badge, quad_segs=3))


def _nearest(area: Geometry, target: Point, radius: float) -> Point2 | None:
    """The point nearest to `target` where a badge fits in `area`."""
    room = area.buffer(-radius * 4 / 3, quad_segs=3)
    return None if room.is_empty else shapely.shortest_line(room, target).coords[0]


def _named_place(
    sheet: Sheet, piece: Piece, title: str, area: Geometry
) -> tuple[Point2, Point2, float] | None:
    """Where the badge and the name fit in `area`: their centres, and the name's angle."""
    length, badge = sheet.text_box(title, (0, 0), _NAME).bounds[2] * 2, _BADGE * sheet.pen
    centre = np.array(piece.polygon.centroid.coords[0])
    sides = (piece.front, (-piece.front[1], piece.front[0]))
    for angle in sorted(map(upright, sides), key=abs):
        along = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        up = along[::-1] * (-1, 1)
        for shift in (0, 0.12, -0.12, 0.25, -0.25, 0.5, -0.5):
            for middle in (centre + shift * along, centre + shift * up):
                stacked = middle + 0.07 * sheet.pen * up, middle - 0.085 * sheet.pen * up
                in_line = middle - length / 2 * along, middle + badge * along
                for spot, name in (stacked, in_line):
                    box = sheet.text_box(title, tuple(name), _NAME, angle)
                    if area.contains(box) and area.contains(Point(spot).buffer(badge, quad_segs=2)):
                        return tuple(spot), tuple(name), angle
    return None


def _badge(sheet: Sheet, item: Item, at: Point2) -> None:
    sheet.shape(Point(at).buffer(_BADGE * sheet.pen, quad_segs=6), fill=PAPER, width=0.006)
    sheet.text(str(item.number), at, 0.085, bold=True)


def draw_list(
    sheet: Sheet, items: Sequence[Item], corner: Point2, size_text: Callable[[Piece], str]
) -> float:
    """The list, down from its top left `corner`. Returns where it ends."""
    (left, y), pen, row = corner, sheet.pen, _ROW * sheet.pen
    names = [
        item.title + f" × {len(item.pieces)}" * (len(item.pieces) > 1) + " (fixed)" * item.pieces[0].fixed
        for item in items
    ]
    sizes = [size_text(item.pieces[0]) for item in items]
    right = left + pen * (0.5 + 0.06 * (max(map(len, names)) + max(map(len, sizes))))
    sheet.text("Furniture", (left, y), 0.11, anchor="start", bold=True)
    sheet.text("W × D × H", (right, y), 0.1, anchor="end", colour=FAINT)
    sheet.line((left, y - row / 2), (right, y - row / 2))
    for item, name, size in zip(items, names, sizes, strict=True):
        y -= row
        _badge(sheet, item, (left + _BADGE * pen, y))
        sheet.text(name, (left + 0.24 * pen, y), 0.11, anchor="start")
        sheet.text(size, (right, y), 0.1, anchor="end", colour=FAINT)
        sheet.line((left, y - row / 2), (right, y - row / 2), colour="#e1e3e6", width=0.005)
    return y - row / 2
