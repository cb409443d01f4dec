"""Fruit, bread, bottles and packets."""

from engine.catalogue.blueprint import Sketch, around
from engine.props.models.sort import DRUM, MAIN, TONES, Sort, spun, upright


def _apple(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0.04), (0.4, 0), (0.82, 0.2), (1, 0.52), (0.86, 0.78), (0.48, 0.91), (0, 0.84)))
    s.rod("dark_wood", (0, 0, s.h * 0.82), (0.003, 0, s.h - 0.001), 0.0015)


def _orange(s: Sketch) -> None:
    s.ball(MAIN, (0, 0, s.h / 2), s.y, s.h / 2)


def _loaf(s: Sketch) -> None:
    dome = ((0, 0), (0.9, 0), (1, 0.25), (0.9, 0.62), (0.55, 0.9), (0, 0.98))
    s.lathe(MAIN, (0, 0), [(r * s.x, up * s.h) for r, up in dome], s.d / s.w)
    for x, up in ((-0.04, 0.93), (0, 0.99), (0.04, 0.93)):
        s.box("crumb", around(x, 0.01), around(0, 0.05), (s.h * 0.7, s.h * up), turn=-20)


def _label(s: Sketch, low: float, high: float, finish: str = "paper") -> None:
    spun(s, finish, ((1, low), (1, high)))


def _wine(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.97, 0), (0.97, 0.6), (0.8, 0.68), (0.38, 0.76), (0.35, 0.86)))
    spun(s, "tomato", ((0.35, 0.86), (0.38, 1), (0, 1)))
    _label(s, 0.18, 0.48)


def _bottle(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.97, 0), (0.97, 0.62), (0.42, 0.8), (0.38, 0.92)))
    spun(s, "paper", ((0, 0.92), (0.45, 0.92), (0.45, 1), (0, 1)))
    _label(s, 0.2, 0.5)


def _jar(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.97, 0), (0.97, 0.76), (0.84, 0.86)))
    spun(s, "steel", ((0, 0.86), (0.9, 0.86), (0.9, 1), (0, 1)))
    _label(s, 0.2, 0.6)


def _tin(s: Sketch) -> None:
    spun(s, "steel", ((0, 0), (0.97, 0), (0.97, 1), (0, 1)))
    _label(s, 0.06, 0.4, MAIN)
    _label(s, 0.4, 0.66)
    _label(s, 0.66, 0.94, MAIN)


def _packet(s: Sketch) -> None:
    s.box(MAIN, s.xs, (0.001 - s.y, s.y), (0, s.h), 0)
    s.box("paper", around(0, s.w * 0.7), (-s.y, 0), (s.h * 0.5, s.h * 0.82), 0)


def _carton(s: Sketch) -> None:
    s.box("paper", s.xs, s.ys, (0, s.h * 0.3), 0)
    s.box(MAIN, s.xs, s.ys, (s.h * 0.3, s.h * 0.65), 0)
    s.box("paper", s.xs, s.ys, (s.h * 0.65, s.h * 0.9), 0)
    s.disc(MAIN, (0, -0.01), 0.014, (s.h * 0.88, s.h))


def _tub(s: Sketch) -> None:
    s.box("appliance", around(0, s.w - 0.008), around(0, s.d - 0.008), (0, s.h - 0.012), 0.008)
    s.box(MAIN, s.xs, s.ys, (s.h - 0.012, s.h))


_PACKETS = ((0.07, 0.19, 0.27), (0.06, 0.14, 0.2), (0.09, 0.12, 0.16))
_LABELS = ("tomato", "fruit", "young_leaf", "tone_4")
SORTS = {
    "apple": Sort(_apple, upright(0.074, 0.076), 0.17, ("tomato", "young_leaf"), DRUM),
    "orange": Sort(_orange, upright(0.074, 0.07), 0.18, ("fruit",), DRUM),
    "tomato": Sort(_orange, upright(0.06, 0.05), 0.1, ("tomato",), DRUM),
    "bread": Sort(_loaf, ((0.2, 0.11, 0.08),), 0.5, ("crust",)),
    "wine_bottle": Sort(_wine, upright(0.076, 0.3), 1.25, ("bottle_green",), DRUM, "bottle"),
    "bottle": Sort(_bottle, upright(0.064, 0.24, 0.19), 0.7, ("amber", "bottle_green", "fruit"), DRUM),
    "jar": Sort(_jar, upright(0.075, 0.1, 0.13), 0.5, ("tomato", "amber", "fruit"), DRUM),
    "tin": Sort(_tin, upright(0.075, 0.11), 0.46, _LABELS, DRUM),
    "packet": Sort(_packet, _PACKETS, 0.6, (*_LABELS, "card")),
    "carton": Sort(_carton, ((0.072, 0.072, 0.21),), 1.05, ("tone_4", "fruit")),
    "food_tub": Sort(_tub, ((0.17, 0.12, 0.07),), 0.5, TONES[2:4]),
}
