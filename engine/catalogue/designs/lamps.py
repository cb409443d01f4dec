"""Table, floor, ceiling, pendant and wall lamps. Whatever has the finish `shade` or `bulb` glows."""

from engine.catalogue.entry import Mount
from engine.catalogue.sketch import Design, Sketch, Span, arc, around, divide, fit, rounds, sizes
from engine.room import Point2

_DOME = ((0, 0), (1, 0), (0.97, 0.25), (0.85, 0.55), (0.62, 0.8), (0.32, 0.95), (0, 1))
_MOUNTS: dict[str, Mount] = {"table": "surface", "floor": "floor", "wall": "wall"}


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


def gourd(s: Sketch) -> None:
    outline = ((0, 0), (0.35, 0), (0.58, 0.12), (0.62, 0.24), (0.45, 0.4), (0.16, 0.5), (0.1, 0.62))
    s.lathe("clay", (0, 0), [(r * s.x, z * s.h) for r, z in outline])
    _shade(s, (0, 0), s.x, (s.h * 0.56, s.h), 0.72)


def drum(s: Sketch) -> None:
    low = s.h - min(0.3, s.h * 0.42)
    s.disc("metal", (0, 0), s.x * 0.62, (0, 0.018))
    s.rod("metal", (0, 0, 0), (0, 0, low + 0.05), 0.009)
    _shade(s, (0, 0), s.x, (low, s.h), 0.94)


def mushroom(s: Sketch) -> None:
    s.lathe("ceramic", (0, 0), ((0, 0), (s.x * 0.5, 0), (s.x * 0.3, s.h * 0.25), (s.x * 0.2, s.h * 0.6)))
    _dome(s, "shade", (0, 0), s.x, (s.h * 0.55, s.h))


def globe(s: Sketch) -> None:
    r = min(s.x, s.h * 0.4)
    s.disc("metal", (0, 0), s.x * 0.7, (0, 0.02))
    s.rod("metal", (0, 0, 0), (0, 0, s.h - r), 0.01)
    s.ball("shade", (0, 0, s.h - r), s.x, r)


def tripod(s: Sketch) -> None:
    for x, y, _ in arc((0, 0), (s.x - 0.015, s.y - 0.015), (90, 450), 0, steps=3)[:-1]:
        s.rod("wood", (x, y, 0), (x * 0.08, y * 0.08, s.h - 0.25), 0.011, 0.015)
    _shade(s, (0, 0), s.x, (s.h - 0.3, s.h))


def reading(s: Sketch) -> None:
    """A bowed stem that holds a dome out to the front."""
    r, back = s.x, s.y - s.x * 0.85
    reach = (back + s.y - r) / 2
    s.disc("dark", (0, back), r * 0.85, (0, 0.02))
    bow = arc((back - reach, s.h - reach - 0.008), (reach, reach), (0, 180), 0, steps=8)
    s.tube("metal", [(0, back, 0), *((0.0, y, z) for y, z, _ in bow)], 0.008)
    _dome(s, "metal", (0, r - s.y), r, (s.h - reach - r, s.h - reach))


def lantern(s: Sketch) -> None:
    for x, y, _ in arc((0, 0), (s.x * 0.7, s.y * 0.7), (90, 450), 0, steps=3)[:-1]:
        s.rod("dark", (x, y, 0), (x * 0.6, y * 0.6, s.h * 0.2), 0.005)
    outline = ((0, 0.16), (0.6, 0.16), (0.9, 0.32), (1, 0.56), (0.88, 0.82), (0.55, 1), (0, 1))
    s.lathe("shade", (0, 0), [(r * s.x, z * s.h) for r, z in outline])


def flush(s: Sketch) -> None:
    s.lathe("shade", (0, 0), [(r * s.x * 0.96, (1 - z) * (s.h - 0.02)) for r, z in _DOME[::-1]])
    s.disc("metal", (0, 0), s.x, (s.h - 0.025, s.h))


def ceiling_drum(s: Sketch) -> None:
    s.disc("shade", (0, 0), s.x, (0, s.h * 0.7))
    s.disc("metal", (0, 0), 0.06, (s.h * 0.7, s.h))


def dome_pendant(s: Sketch) -> None:
    top = min(s.x * 0.95, s.h * 0.6)
    _dome(s, "enamel", (0, 0), s.x, (0, top))
    _cord(s, top)


def paper_pendant(s: Sketch) -> None:
    rise = min(s.x * 0.8, s.h * 0.35)
    s.ball("shade", (0, 0, rise), s.x, rise)
    _cord(s, rise)


def chandelier(s: Sketch) -> None:
    for x, y, _ in arc((0, 0), (s.x - 0.06, s.y - 0.06), (0, 360), 0, steps=8)[:-1]:
        s.rod("metal", (0, 0, 0.06), (x, y, 0.06), 0.006)
        s.ball("shade", (x, y, 0.06), 0.06)
    s.rod("metal", (0, 0, 0.03), (0, 0, 0.12), 0.02)
    _cord(s, 0.1)


def row_pendant(s: Sketch) -> None:
    for left, _ in [*divide((s.y - s.x, s.x - s.y), fit(s.w, 0.45)), (s.x - s.y, 0)]:
        _dome(s, "metal", (left, 0), s.y, (0, 0.16))
        s.rod("dark", (left, 0, 0.15), (left, 0, s.h), 0.004)
    s.box("metal", (s.y - s.x - 0.04, s.x - s.y + 0.04), around(0, 0.04), (s.h - 0.02, s.h))


def sconce(s: Sketch) -> None:
    y = s.x - s.y
    s.rod("metal", (0, s.y - 0.015, 0.05), (0, s.y, 0.05), 0.05)
    s.tube("metal", ((0, s.y, 0.05), (0, y + 0.03, 0.05), (0, y, 0.08), (0, y, s.h * 0.6)), 0.007)
    _shade(s, (0, y), s.x, (s.h * 0.42, s.h), 0.75)


def wall_globe(s: Sketch) -> None:
    s.rod("metal", (0, s.y - 0.015, s.h / 2), (0, s.y, s.h / 2), s.x * 0.7)
    s.rod("metal", (0, 0, s.h / 2), (0, s.y, s.h / 2), 0.02)
    s.ball("shade", (0, s.x - s.y, s.h / 2), s.x, s.h / 2)


_TABLE = ((0.22, 0.22, 0.36), (0.28, 0.28, 0.45), (0.35, 0.35, 0.57))
DESIGNS = tuple(
    Design(name, title, "lamp", kind, draw, offered, _MOUNTS.get(kind, "ceiling"))
    for name, title, kind, draw, offered in (
        ("lamp-gourd", "Ceramic lamp", "table", gourd, _TABLE),
        ("lamp-drum", "Drum lamp", "table", drum, _TABLE),
        ("lamp-mushroom", "Mushroom lamp", "table", mushroom, ((0.22, 0.22, 0.28), (0.3, 0.3, 0.38))),
        ("lamp-globe", "Globe lamp", "table", globe, ((0.18, 0.18, 0.3), (0.22, 0.22, 0.42))),
        ("floor-drum", "Standard lamp", "floor", drum, rounds((0.32, 0.42), (1.4, 1.7))),
        ("floor-tripod", "Tripod lamp", "floor", tripod, rounds((0.45, 0.56), (1.5,))),
        ("floor-reading", "Reading lamp", "floor", reading, ((0.26, 0.5, 1.5), (0.32, 0.75, 1.85))),
        ("floor-lantern", "Paper lantern", "floor", lantern, rounds((0.34,), (0.85, 1.15))),
        ("ceiling-flush", "Flush light", "ceiling", flush, rounds((0.3, 0.4, 0.52), (0.11,))),
        ("ceiling-drum", "Ceiling drum", "ceiling", ceiling_drum, rounds((0.4, 0.52, 0.68), (0.2,))),
        (
            "pendant-dome",
            "Dome pendant",
            "pendant",
            dome_pendant,
            rounds((0.28, 0.42), (0.45, 0.6, 0.8, 1.05)),
        ),
        ("pendant-paper", "Paper pendant", "pendant", paper_pendant, rounds((0.38, 0.52), (0.45, 0.6, 0.8))),
        ("pendant-ring", "Globe chandelier", "pendant", chandelier, rounds((0.62, 0.82), (0.4, 0.6))),
        ("pendant-row", "Row of pendants", "pendant", row_pendant, sizes((0.9, 1.2), (0.2,), (0.65, 0.9))),
        ("wall-sconce", "Sconce", "wall", sconce, ((0.17, 0.22, 0.28), (0.21, 0.27, 0.38))),
        ("wall-globe", "Wall globe", "wall", wall_globe, ((0.17, 0.2, 0.17),)),
    )
)
