"""The furniture on a plan: symbols, numbered labels and the list that explains them."""

from collections.abc import Callable, Sequence
from functools import cache
from math import ceil
from typing import Any

import numpy as np
import shapely
from shapely import Geometry, LineString, Point, Polygon

from engine.building.assembly import parts_of
from engine.building.columns import is_masonry
from engine.catalogue.catalogue import Catalogue
from engine.export.furniture_list import Item, is_overhead
from engine.export.plan_symbols import Ink, Symbol, in_room, piece_symbol
from engine.export.sheet import FAINT, GLASS, INK, PAPER, Sheet, text_width, upright
from engine.export.top_view import top_view
from engine.geometry.mesh import Part
from engine.props import floor_props
from engine.room import Point2
from engine.scene import Piece, Prop, Scene
from engine.tables.classes import label_colour

_BADGE, _NAME = 0.075, 0.1  # radius; letter size
_CROWDED = 250  # labels and leaders about a piece, among which no place is worth seeking
_NAMED = 0.3  # on a narrower piece a name would cover the symbol
_RUG, _PLANT = "#f1ece2", "#dfecd9"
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


def is_hatched(piece: Piece) -> bool:
    """Whether it is fixed, and that does not go without saying as it does for a radiator."""
    return piece.fixed and not piece.rule.building


def _tint(label: str, strength: float) -> str:
    return "#" + "".join(f"{round(255 - (255 - value) * strength):02x}" for value in label_colour(label))


def _is_rug(piece: Piece) -> bool:
    return isinstance(piece, Prop) and piece.label == "rug"


def stacked(scene: Scene) -> list[Piece]:
    """Lowest first. A chair goes under its table, though its back is the higher."""
    return sorted(
        (*scene.pieces, *floor_props(scene)),
        key=lambda p: (not _is_rug(p), p.bottom, not p.rule.sits_at, p.top),
    )


def strokes_of(
    piece: Piece,
    scene: Scene,
    catalogue: Catalogue,
    view: Callable[[Sequence[Part]], list[Geometry]] = top_view,
) -> tuple[Symbol, bool]:
    """A piece's drawing in its own frame, and whether that is an architect's symbol and no mere outline."""
    if symbol := piece_symbol(piece, catalogue.entry(piece.model), scene.room):
        return symbol, True
    plain: Ink = "masonry" if is_masonry(piece) else "body"
    return tuple((plain, outline) for outline in view(parts_of(piece, scene, catalogue))), False


def prop_outline(prop: Piece) -> Geometry:
    """A rug, or a plant's crown, in the room's frame."""
    return prop.polygon if _is_rug(prop) else shapely.minimum_bounding_circle(prop.polygon)


def free_floor(scene: Scene) -> Geometry:
    """Where nothing stands but rugs."""
    solid = [piece.polygon for piece in stacked(scene) if not is_overhead(piece) and not _is_rug(piece)]
    return scene.room.polygon - shapely.union_all([Polygon(), *solid])


def draw_symbols(sheet: Sheet, scene: Scene, catalogue: Catalogue) -> list[Geometry]:
    """Each piece as its symbol, or else as its mesh looks from above; dashed if it hangs overhead.

    Returns the symbols' lines, which labels keep off if they can.
    """
    view, details = cache(top_view), []  # twins share their parts
    for piece in stacked(scene):
        sheet.group(piece.name)
        if isinstance(piece, Prop):
            sheet.shape(prop_outline(piece), fill=_RUG if _is_rug(piece) else _PLANT, line=FAINT, width=0.005)
            continue
        own, is_symbol = strokes_of(piece, scene, catalogue, view)
        strokes = [(ink, in_room(piece, shape)) for ink, shape in own]
        whole = shapely.union_all([shape for _, shape in strokes if shape.area])
        if is_overhead(piece):
            sheet.shape(whole.convex_hull, line=FAINT, dash=0.04)
            continue
        for ink, shape in strokes:
            style: dict[str, Any] = {"fill": _tint(piece.label, 0.22)} | _INKS[ink]
            sheet.shape(shape, **style)
        if is_hatched(piece):
            hollows = shapely.union_all([Polygon(), *(shape for ink, shape in strokes if ink == "hollow")])
            sheet.shape(_hatching(whole - hollows, _HATCH * sheet.pen), line=FAINT, width=0.005)
        sheet.shape(whole, width=0.009)
        if is_symbol:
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
    """A number for every piece, on it or at the end of a leader.

    A name that the user gave always goes with it, and a kind where that fits on the piece.
    """
    item_of = {piece.name: item for item in items for piece in item.pieces}
    standing = [piece for piece in stacked(scene) if not is_overhead(piece)]
    hanging = [piece for piece in scene.pieces if is_overhead(piece)]
    used = [*taken, *(piece.polygon.exterior.buffer(0.005, quad_segs=1) for piece in hanging)]
    floor = free_floor(scene)
    lines = shapely.union_all([Polygon(), *shapely.buffer(details, 0.002, quad_segs=1)])
    badge = _BADGE * sheet.pen
    for piece in sorted((*standing, *hanging), key=lambda piece: piece.polygon.area):
        item, centre = item_of[piece.name], piece.polygon.centroid
        sheet.group(piece.name)
        if len(near := [shape for shape in used if shape.dwithin(centre, 2.5)]) > _CROWDED:
            draw_badge(sheet, item, centre.coords[0])
            continue
        above = [] if is_overhead(piece) else standing[standing.index(piece) + 1 :]
        covers = (other.polygon for other in above if other.polygon.intersects(piece.polygon))
        visible = piece.polygon - shapely.union_all([Polygon(), *covers])
        busy, clear = shapely.union_all([Polygon(), *near]), visible - lines
        has_space = not is_overhead(piece) and min(piece.size[:2]) >= _NAMED and not is_masonry(piece)
        if has_space and (named := _named_place(sheet, piece, item.title, clear.buffer(-0.015) - busy)):
            spot, middle, angle = named
            sheet.text(item.title, middle, _NAME, angle=angle)
            used.append(sheet.text_box(item.title, middle, _NAME, angle))
        elif item.name:
            everything = shapely.union_all(
                [Polygon(), *(s for s in used if s.dwithin(centre, 5 * sheet.pen))]
            )
            around = floor & piece.polygon.buffer(2.5 * sheet.pen, quad_segs=3)
            areas = [area - everything for area in (visible, around, scene.room.polygon)]
            spot, tag = _draw_tag(sheet, piece, item.title, areas)
            used += [tag, *_draw_leader(sheet, tag, piece, visible)]
        else:
            nearby = floor & centre.buffer(0.7, quad_segs=3)
            areas = [clear, nearby, visible, scene.room.polygon]
            spots = (_nearest(area - busy, centre, badge) for area in areas)
            spot = next(filter(None, spots), centre.coords[0])
            used += _draw_leader(sheet, Point(spot), piece, visible)
        draw_badge(sheet, item, spot)
        used.append(Point(spot).buffer(badge, quad_segs=3))


def _draw_tag(sheet: Sheet, piece: Piece, name: str, areas: Sequence[Geometry]) -> tuple[Point2, Geometry]:
    """A name on white, in the first area that has space for it. Returns its badge's place and its shape."""
    centre = piece.polygon.centroid
    text = "0" * ceil(text_width(name) * 1.25 + 3.5)  # in larger letters, it covers as much as the tag
    ways = [(area, angle) for area in areas for angle in _angles(piece)]
    places = ((sheet.free_place(text, 1.4 * _NAME, centre, area, angle), angle) for area, angle in ways)
    middle, angle = next((place for place in places if place[0]), (centre.coords[0], 0.0))
    along = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))]) * sheet.pen
    length = text_width(name) * _NAME + _BADGE
    spot = middle - along * length / 2
    tag = LineString([spot, spot + along * length]).buffer(_BADGE * sheet.pen, quad_segs=6)
    sheet.shape(tag, fill=PAPER, line=FAINT, width=0.005)
    sheet.text(name, tuple(middle + along * 0.7 * _BADGE), _NAME, angle=angle)
    return tuple(spot), tag


def _draw_leader(sheet: Sheet, label: Geometry, piece: Piece, visible: Geometry) -> list[Geometry]:
    """A line from a label that is not on its piece. Returns what it covers."""
    if piece.polygon.contains(label.centroid):
        return []
    leader = shapely.shortest_line(label, (visible or piece.polygon).buffer(-0.01) or piece.polygon.centroid)
    sheet.shape(leader, width=0.005)
    sheet.shape(Point(leader.coords[1]).buffer(0.012 * sheet.pen, quad_segs=3), fill=INK, line="none")
    return [leader.buffer(0.01, quad_segs=1)]


def _angles(piece: Piece) -> list[float]:
    """Of writing along its sides, the more level first."""
    return sorted(map(upright, (piece.front, (-piece.front[1], piece.front[0]))), key=abs)


def draw_titles(sheet: Sheet, items: Sequence[Item]) -> None:
    """For a plan with no list: titles alone, on the standing pieces that are large enough."""
    for item in items:
        for piece in (piece for piece in item.pieces if piece.on_floor and not _is_rug(piece)):
            centre = piece.polygon.centroid.coords[0]
            for angle in _angles(piece):
                if piece.polygon.contains(sheet.text_box(item.title, centre, _NAME, angle)):
                    sheet.text(item.title, centre, _NAME, angle=angle)
                    break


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
    for angle in _angles(piece):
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


def draw_badge(sheet: Sheet, item: Item, at: Point2) -> None:
    """Its number, in a ring."""
    sheet.shape(Point(at).buffer(_BADGE * sheet.pen, quad_segs=6), fill=PAPER, width=0.006)
    sheet.text(str(item.number), at, 0.085, bold=True)


def draw_lists(
    sheet: Sheet, lists: Sequence[tuple[str, Sequence[Item]]], corner: Point2, bottom: float, imperial: bool
) -> float:
    """Lists under their headings, in columns from a top left `corner` down to about `bottom`.

    Returns where the longest column ends.
    """
    (left, top), pen = corner, sheet.pen
    items = [item for _, own in lists for item in own]
    names = [*map(_listed_name, items), *(heading for heading, _ in lists)]
    sizes = [item.size_text(imperial) for item in items]
    width = pen * (0.5 + 0.105 * (max(map(text_width, names)) + max(map(text_width, sizes))))
    y = end = top
    for heading, own in lists:
        if y < top and y - len(own) * _ROW * pen < bottom:
            left, y = left + width + 0.4 * pen, top
        y = _draw_list(sheet, heading, own, (left, y), left + width, imperial)
        end, y = min(end, y), y - 0.3 * pen
    return end


def _listed_name(item: Item) -> str:
    return (
        item.title + f" × {len(item.pieces)}" * (len(item.pieces) > 1) + f" ({item.note})" * bool(item.note)
    )


def _draw_list(
    sheet: Sheet, heading: str, items: Sequence[Item], corner: Point2, right: float, imperial: bool
) -> float:
    (left, y), pen, row = corner, sheet.pen, _ROW * sheet.pen
    sheet.text(heading, (left, y), 0.11, anchor="start", bold=True)
    sheet.text("W × D × H", (right, y), 0.1, anchor="end", colour=FAINT)
    sheet.line((left, y - row / 2), (right, y - row / 2))
    for item in items:
        y -= row
        draw_badge(sheet, item, (left + _BADGE * pen, y))
        sheet.text(_listed_name(item), (left + 0.24 * pen, y), 0.11, anchor="start")
        sheet.text(item.size_text(imperial), (right, y), 0.1, anchor="end", colour=FAINT)
        sheet.line((left, y - row / 2), (right, y - row / 2), colour="#e1e3e6", width=0.005)
    return y - row / 2
