"""Architects' symbols for the pieces that their outline from above does not explain.

A symbol depends on the kind and size alone, so a library's model and a measured fixture get it too. Each is
drawn about the middle of a box `w` by `d` metres, with its back at +Y.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal

import numpy as np
import shapely
from shapely import Geometry, LineString, MultiLineString, Point, affinity, box

from engine.catalogue.blueprint import SIDES, divide, fit
from engine.catalogue.entry import Entry
from engine.room import Point3, Room
from engine.scene import Piece
from engine.tables.classes import kind_for

# A body hides what is under it, a hollow is let into a body, and masonry is drawn as a wall is.
Ink = Literal["body", "hollow", "glass", "masonry", "line", "hidden"]
Strokes = Iterator[tuple[Ink, Geometry]]
Symbol = tuple[tuple[Ink, Geometry], ...]  # in the order of drawing

TALL = 1.4  # metres; a cupboard that is higher has two diagonals
SMALLEST = 0.25  # a piece that is narrower, or a floor-standing one that is shallower, has no room for detail


def piece_symbol(piece: Piece, model: Entry | None, room: Room) -> Symbol:
    """Shapes in the piece's own frame. Empty if its kind has no symbol, or its plan is no rectangle."""
    kind = piece.kind or (model.kind if model else None)
    if (piece.label, kind) == ("sink", None) and room.type in (kind_for("sink", "basin").rooms or ()):
        kind = "basin"
    name = kind if kind and kind in _SYMBOLS else piece.label
    return _symbol(name, piece.size) if name in _SYMBOLS and not piece.footprint else ()


def in_room(piece: Piece, shape: Geometry) -> Geometry:
    """A shape in the piece's own frame, moved to where the piece stands."""
    return affinity.translate(affinity.rotate(shape, piece.yaw, origin=(0, 0)), *piece.position[:2])


@lru_cache(maxsize=128)
def _symbol(name: str, size: Point3) -> Symbol:
    (w, d, h), draw = size, _SYMBOLS[name]
    if w < SMALLEST or (d < SMALLEST - 0.05 and name not in _FLAT):
        return ()
    whole = _rectangle(w, d)
    return tuple((ink, inside) for ink, shape in draw(w, d, h) if not (inside := shape & whole).is_empty)


def _rectangle(w: float, d: float, y: float = 0.0, radius: float = 0.0) -> Geometry:
    r = min(radius, 0.49 * w, 0.49 * d)
    core = box(r - w / 2, y + r - d / 2, w / 2 - r, y + d / 2 - r)
    return core.buffer(r, quad_segs=6) if r > 0 else core


def _oval(x: float, y: float, w: float, d: float) -> Geometry:
    return affinity.scale(Point(x, y).buffer(0.5, quad_segs=8), w, d)


def _across(w: float, y: float) -> LineString:
    return LineString([(-w / 2, y), (w / 2, y)])


def _diagonals(w: float, d: float, count: int) -> MultiLineString:
    return MultiLineString([[(-side * w / 2, -d / 2), (side * w / 2, d / 2)] for side in (1, -1)[:count]])


def _toilet(w: float, d: float, h: float) -> Strokes:
    cistern, bowl = 0.27 * d, min(0.92 * w, 0.37)
    length = min(1.24 * bowl, 1.1 * (d - cistern))
    nose = _oval(0, (length - d) / 2, bowl, length)
    pan = (nose | _across(0.75 * bowl, d / 2 - cistern)).convex_hull
    yield "body", pan
    yield "hollow", affinity.scale(nose, 0.66, 0.68)
    yield "body", _rectangle(w, cistern, (d - cistern) / 2, 0.015)
    yield "line", _oval(0, (d - cistern) / 2, 0.045, 0.045).exterior


def _bowl(x: float, w: float, d: float) -> Strokes:
    """With its plughole and tap, in a top `d` deep."""
    yield "hollow", _oval(x, -0.09 * d, w, 0.64 * d)
    yield "line", _oval(x, -0.04 * d, 0.04, 0.04).exterior
    yield "body", box(x - 0.014, 0.12 * d, x + 0.014, 0.41 * d)


def _basin(w: float, d: float, h: float) -> Strokes:
    yield "body", _rectangle(w, 2 * d, d / 2, 0.6 * d)
    yield from _bowl(0, 0.76 * w, d)


def _vanity(w: float, d: float, h: float) -> Strokes:
    yield "body", _rectangle(w, d)
    for left, right in divide((-w / 2, w / 2), 1 + (w > 1.15)):
        yield from _bowl((left + right) / 2, min(0.72 * (right - left), 0.5), d)


def _bathtub(w: float, d: float, h: float) -> Strokes:
    if d > w:  # measured end on
        yield from ((ink, affinity.rotate(shape, 90, origin=(0, 0))) for ink, shape in _bathtub(d, w, h))
        return
    inside = 0.82 * d
    foot = affinity.translate(_rectangle(0.2, inside, 0, 0.08), 0.22 - w / 2)
    yield "body", _rectangle(w, d)
    yield "hollow", (foot | _oval(w / 2 - 0.07 - inside / 2, 0, inside, inside)).convex_hull
    yield "line", _oval(0.32 - w / 2, 0, 0.055, 0.055).exterior


def _shower(w: float, d: float, h: float) -> Strokes:
    tray, drain = (w - 0.1, d - 0.1), _oval(0, 0, 0.09, 0.09)
    yield "body", _rectangle(w, d)
    yield "hollow", _rectangle(*tray, 0, 0.02)
    yield "line", _diagonals(*tray, 2) - drain
    yield "line", drain.exterior
    if h > TALL:
        yield "glass", _rectangle(w, 0.025, 0.0125 - d / 2)


def _washing_machine(w: float, d: float, h: float) -> Strokes:
    drum = 0.72 * min(w, d - 0.08)
    yield "body", _rectangle(w, d, 0, 0.015)
    yield "line", _across(w, 0.08 - d / 2)
    yield "hollow", _oval(0, 0.04, drum, drum)
    yield "line", _oval(0, 0.04, 0.7 * drum, 0.7 * drum).exterior


def _dishwasher(w: float, d: float, h: float) -> Strokes:
    """Dashed, as it is under the worktop."""
    yield "body", _rectangle(w, d)
    yield "hidden", _rectangle(w - 0.07, d - 0.07).exterior
    yield "hidden", _diagonals(w - 0.07, d - 0.07, 2) - _oval(0, 0, 0.2, 0.2)
    yield "line", _oval(0, 0, 0.2, 0.2).exterior


def _mirror(w: float, d: float, h: float) -> Strokes:
    yield "glass", _rectangle(w, d)


def _towel_rail(w: float, d: float, h: float) -> Strokes:
    tube = min(0.035, d / 2)
    yield "line", MultiLineString([[(x, d / 2), (x, tube - d / 2)] for x in (tube - w / 2, w / 2 - tube)])
    yield "body", _rectangle(w, tube, (tube - d) / 2, tube / 2)


def _radiator(w: float, d: float, h: float) -> Strokes:
    yield "body", _rectangle(w, d)
    yield "line", _bars(w, -d / 2, d / 2, 0.06)


def _bars(w: float, front: float, back: float, pitch: float, slant: float = 0.0) -> MultiLineString:
    """Lines from front to back, about `pitch` apart."""
    xs = np.linspace(-w / 2, w / 2, max(2, fit(w, pitch)) + 1)[1:-1]
    return MultiLineString([[(x - slant, front), (x + slant, back)] for x in xs])


def _fireplace(w: float, d: float, h: float) -> Strokes:
    hearth = 0.25 * d - d / 2
    firebox = (_across(0.6 * w, hearth) | _across(0.38 * w, 0.3 * d)).convex_hull
    yield "body", _rectangle(w, d)
    yield "masonry", box(-w / 2, hearth, w / 2, d / 2) - firebox


def _closet(w: float, d: float, h: float) -> Strokes:
    """A rail of hangers behind sliding doors."""
    yield "body", _rectangle(w, d)
    yield "hidden", _across(w, 0.04)
    yield "line", _bars(w - 0.1, 0.15 - d / 2, d / 2 - 0.07, 0.13, 0.025)
    for index, (left, right) in enumerate(divide((-w / 2, w / 2), max(2, fit(w, 0.9)), -0.05)):
        track = 0.03 * (index % 2) - d / 2
        yield "hollow", box(left, track, right, track + 0.03)


def _cupboard(w: float, d: float, h: float) -> Strokes:
    yield "body", _rectangle(w, d)
    yield "line", _across(w, 0.025 - d / 2)
    yield "line", affinity.translate(_diagonals(w, d - 0.025, 1 + (h > TALL)), 0, 0.0125)


def _filing_cabinet(w: float, d: float, h: float) -> Strokes:
    """Files, hung one behind another."""
    yield "body", _rectangle(w, d)
    yield "line", _across(w, 0.025 - d / 2)
    yield "line", affinity.rotate(_bars(d - 0.06, 0.05 - w / 2, w / 2 - 0.05, 0.07), 90, origin=(0, 0))


def _bunk(w: float, d: float, h: float) -> Strokes:
    """The dashed cross is the upper bunk."""
    yield "body", _rectangle(w, d)
    yield "hollow", _rectangle(w - 0.08, d - 0.08, 0, 0.02)
    yield "body", _rectangle(0.6 * w, 0.15 * d, 0.37 * d, 0.04)
    yield "hidden", _diagonals(w - 0.1, d - 0.1, 2)


def _cot(w: float, d: float, h: float) -> Strokes:
    yield "body", _rectangle(w, d)
    yield "hollow", _rectangle(w - 0.1, d - 0.1, 0, 0.02)
    for side in SIDES:
        bars = _bars(d - 0.05, side * w / 2, side * (w / 2 - 0.05), 0.08)
        yield "line", affinity.rotate(bars, 90, origin=(0, 0))


def _coat_rack(w: float, d: float, h: float) -> Strokes:
    """Coats on hooks along a board."""
    for left, right in divide((-w / 2, w / 2), fit(w, 0.18), 0.04):
        x = (left + right) / 2
        yield "body", _oval(x, -0.01, right - left, d - 0.02)
        yield "line", LineString([(x, d / 2), (x, 0)])
    yield "body", _rectangle(w, 0.025, (d - 0.025) / 2)


def _shoe_rack(w: float, d: float, h: float) -> Strokes:
    yield "body", _rectangle(w, d)
    for left, right in divide((-w / 2, w / 2), fit(w, 0.26)):
        pair = (_oval((left + right) / 2 + side * 0.045, 0, 0.075, 0.75 * d) for side in SIDES)
        yield "hollow", shapely.union_all(list(pair))


# By kind, or else by class.
_FLAT = {"mirror": _mirror, "towel_rail": _towel_rail, "radiator": _radiator, "coat_rack": _coat_rack}
_SYMBOLS: dict[str, Callable[[float, float, float], Strokes]] = {
    **_FLAT,
    "toilet": _toilet,
    "basin": _basin,
    "vanity": _vanity,
    "bathtub": _bathtub,
    "shower": _shower,
    "washing_machine": _washing_machine,
    "dishwasher": _dishwasher,
    "fireplace": _fireplace,
    "closet": _closet,
    "bath_cabinet": _cupboard,
    "shoe_cabinet": _cupboard,
    "office_cabinet": _cupboard,
    "display_cabinet": _cupboard,
    "filing_cabinet": _filing_cabinet,
    "bunk": _bunk,
    "cot": _cot,
    "shoe_rack": _shoe_rack,
}
