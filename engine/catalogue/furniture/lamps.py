"""Table, floor, ceiling, pendant and wall lamps."""

from functools import partial

from engine.catalogue.blueprint import Blueprint, Sketch, Span, arc, around, divide, fit, rounds, sizes
from engine.room import Point2

_DOME = ((0, 0), (1, 0), (0.97, 0.25), (0.85, 0.55), (0.62, 0.8), (0.32, 0.95), (0, 1))


def _shade(s: Sketch, at: Point2, r: float, zs: Span, taper: float = 0.85) -> None:
    """Open at both ends, with a bulb inside."""
    low, high = zs
    s.lathe("shade", at, ((r, low), (r * taper, high), (r * taper - 0.004, high), (r - 0.004, low), (r, low)))
    s.disc("bulb", at, r * taper - 0.004, around(high - (high - low) / 3, 0.004))


def _dome(s: Sketch, finish: str, at: Point2, r: float, zs: Span) -> None:
    low = zs[0] + 0.012
    s.lathe(finish, at, [(a * r, low + b * (zs[1] - low)) for a, b in _DOME])
    s.disc("bulb", at, r * 0.85, (zs[0], low))


def _cord(s: Sketch, low: float, x: float = 0) -> None:
    s.rod("dark", (x, 0, low), (x, 0, s.h), 0.004)
    s.disc("metal", (x, 0), 0.045, (s.h - 0.02, s.h))


def _gourd(s: Sketch) -> None:
    outline = ((0, 0), (0.35, 0), (0.58, 0.12), (0.62, 0.24), (0.45, 0.4), (0.16, 0.5), (0.1, 0.62))
    s.lathe("clay", (0, 0), [(r * s.x, z * s.h) for r, z in outline])
    _shade(s, (0, 0), s.x, (s.h * 0.56, s.h), 0.72)


def _drum(s: Sketch) -> None:
    low = s.h - min(0.3, s.h * 0.42)
    s.disc("metal", (0, 0), s.x * 0.62, (0, 0.018))
    s.rod("metal", (0, 0, 0), (0, 0, low + 0.05), 0.009)
    _shade(s, (0, 0), s.x, (low, s.h), 0.94)


def _mushroom(s: Sketch) -> None:
    s.lathe("enamel", (0, 0), ((0, 0), (s.x * 0.5, 0), (s.x * 0.3, s.h * 0.25), (s.x * 0.2, s.h * 0.6)))
    _dome(s, "shade", (0, 0), s.x, (s.h * 0.55, s.h))


def _globe(s: Sketch) -> None:
    r = min(s.x, s.h * 0.4)
    s.disc("metal", (0, 0), s.x * 0.7, (0, 0.02))
    s.rod("metal", (0, 0, 0), (0, 0, s.h - r), 0.01)
    s.ball("shade", (0, 0, s.h - r), s.x, r)


def _tripod(s: Sketch) -> None:
    for x, y, _ in arc((0, 0), (s.x - 0.015, s.y - 0.015), (90, 450), 0, steps=3)[:-1]:
        s.rod("wood", (x, y, 0), (x * 0.08, y * 0.08, s.h - 0.25), 0.011, 0.015)
    _shade(s, (0, 0), s.x, (s.h - 0.3, s.h))


def _reading(s: Sketch) -> None:
    """A bowed stem that holds a dome out to the front."""
    r, back = s.x, s.y - s.x * 0.85
    reach = (back + s.y - r) / 2
    s.disc("dark", (0, back), r * 0.85, (0, 0.02))
    bow = arc((back - reach, s.h - reach - 0.008), (reach, reach), (0, 180), 0, steps=8)
    s.tube("metal", [(0, back, 0), *((0.0, y, z) for y, z, _ in bow)], 0.008)
    _dome(s, "metal", (0, r - s.y), r, (s.h - reach - r, s.h - reach))


def _lantern(s: Sketch) -> None:
    for x, y, _ in arc((0, 0), (s.x * 0.7, s.y * 0.7), (90, 450), 0, steps=3)[:-1]:
        s.rod("dark", (x, y, 0), (x * 0.6, y * 0.6, s.h * 0.2), 0.005)
    outline = ((0, 0.16), (0.6, 0.16), (0.9, 0.32), (1, 0.56), (0.88, 0.82), (0.55, 1), (0, 1))
    s.lathe("paper_shade", (0, 0), [(r * s.x, z * s.h) for r, z in outline])


def _flush(s: Sketch) -> None:
    s.lathe("shade", (0, 0), [(r * s.x * 0.96, (1 - z) * (s.h - 0.02)) for r, z in _DOME[::-1]])
    s.disc("metal", (0, 0), s.x, (s.h - 0.025, s.h))


def _ceiling_drum(s: Sketch) -> None:
    s.disc("shade", (0, 0), s.x, (0, s.h * 0.7))
    s.disc("metal", (0, 0), 0.06, (s.h * 0.7, s.h))


def _dome_pendant(s: Sketch) -> None:
    top = min(s.x * 0.95, s.h * 0.6)
    _dome(s, "enamel", (0, 0), s.x, (0, top))
    _cord(s, top)


def _paper_pendant(s: Sketch) -> None:
    rise = min(s.x * 0.8, s.h * 0.35)
    s.ball("paper_shade", (0, 0, rise), s.x, rise)
    _cord(s, rise)


def _woven_pendant(s: Sketch) -> None:
    top = min(s.x * 1.2, s.h * 0.55)
    inside = ((0, 0.1), (0.96, 0.1), (0.97, 0))
    outside = ((1, 0), (0.93, 0.3), (0.72, 0.62), (0.42, 0.86), (0.2, 1), (0, 1))
    s.lathe("wicker", (0, 0), [(r * s.x, z * top) for r, z in (*inside, *outside)])
    s.disc("bulb", (0, 0), s.x * 0.5, (top * 0.04, top * 0.1))
    _cord(s, top)


def _chandelier(s: Sketch) -> None:
    for x, y, _ in arc((0, 0), (s.x - 0.06, s.y - 0.06), (0, 360), 0, steps=8)[:-1]:
        s.rod("metal", (0, 0, 0.06), (x, y, 0.06), 0.006)
        s.ball("shade", (x, y, 0.06), 0.06)
    s.rod("metal", (0, 0, 0.03), (0, 0, 0.12), 0.02)
    _cord(s, 0.1)


def _row_pendant(s: Sketch) -> None:
    for left, _ in [*divide((s.y - s.x, s.x - s.y), fit(s.w, 0.45)), (s.x - s.y, 0)]:
        _dome(s, "metal", (left, 0), s.y, (0, 0.16))
        s.rod("dark", (left, 0, 0.15), (left, 0, s.h), 0.004)
    s.box("metal", (s.y - s.x - 0.04, s.x - s.y + 0.04), around(0, 0.04), (s.h - 0.02, s.h))


def _sconce(s: Sketch) -> None:
    y = s.x - s.y
    s.rod("metal", (0, s.y - 0.015, 0.05), (0, s.y, 0.05), 0.05)
    s.tube("metal", ((0, s.y, 0.05), (0, y + 0.03, 0.05), (0, y, 0.08), (0, y, s.h * 0.6)), 0.007)
    _shade(s, (0, y), s.x, (s.h * 0.42, s.h), 0.75)


def _wall_globe(s: Sketch) -> None:
    s.rod("metal", (0, s.y - 0.015, s.h / 2), (0, s.y, s.h / 2), s.x * 0.7)
    s.rod("metal", (0, 0, s.h / 2), (0, s.y, s.h / 2), 0.02)
    s.ball("shade", (0, s.x - s.y, s.h / 2), s.x, s.h / 2)


_TABLE = ((0.22, 0.22, 0.36), (0.28, 0.28, 0.45), (0.34, 0.34, 0.54))
_FLOOR = ((0.34, 0.34, 1.25), (0.4, 0.4, 1.55))
_PENDANTS = rounds((0.36, 0.5), (0.45, 0.6, 0.8))
_lamp = partial(Blueprint, label="lamp", coarse=True)
_table = partial(_lamp, kind="table", mount="surface")
_floor = partial(_lamp, kind="floor")
_ceiling = partial(_lamp, kind="ceiling", mount="ceiling")
_pendant = partial(_lamp, kind="pendant", mount="ceiling")
_wall = partial(_lamp, kind="wall", mount="wall")
BLUEPRINTS = (
    _table("lamp-gourd", "Ceramic lamp", _gourd, _TABLE),
    _table("lamp-drum", "Drum lamp", _drum, _TABLE),
    _table("lamp-mushroom", "Mushroom lamp", _mushroom, ((0.22, 0.22, 0.28), (0.3, 0.3, 0.42))),
    _table("lamp-globe", "Globe lamp", _globe, ((0.18, 0.18, 0.3), (0.24, 0.24, 0.44))),
    _floor("floor-drum", "Standard lamp", _drum, (*_FLOOR, (0.44, 0.44, 1.75))),
    _floor("floor-tripod", "Tripod lamp", _tripod, (_FLOOR[1], (0.52, 0.52, 1.55))),
    _floor("floor-reading", "Reading lamp", _reading, ((0.27, 0.46, 1.5), (0.32, 0.75, 1.85))),
    _floor("floor-lantern", "Paper lantern", _lantern, ((0.3, 0.3, 0.85), (0.3, 0.3, 1.15))),
    _ceiling("ceiling-flush", "Flush light", _flush, rounds((0.3, 0.4, 0.52), (0.14,))),
    _ceiling("ceiling-drum", "Ceiling drum", _ceiling_drum, rounds((0.4, 0.52, 0.68), (0.2,))),
    _pendant("pendant-dome", "Dome pendant", _dome_pendant, (*_PENDANTS, *rounds((0.28,), (0.6, 1.05)))),
    _pendant("pendant-paper", "Paper pendant", _paper_pendant, _PENDANTS),
    _pendant("pendant-cane", "Woven pendant", _woven_pendant, _PENDANTS),
    _pendant("pendant-ring", "Globe chandelier", _chandelier, rounds((0.58, 0.78), (0.42, 0.6))),
    _pendant("pendant-row", "Row of pendants", _row_pendant, sizes((0.9, 1.2), (0.2,), (0.65, 0.9))),
    _wall("wall-sconce", "Sconce", _sconce, ((0.17, 0.22, 0.28), (0.21, 0.27, 0.38))),
    _wall("wall-globe", "Wall globe", _wall_globe, ((0.17, 0.2, 0.17),)),
)
