"""Tables and desks. Those that people sit at are clear below 0.62 m, but for legs and pedestals."""

from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, arc, around, fit, rounds
from engine.catalogue.furniture.joinery import HANDLE, book_blocks, carcass, fronts, legs, posts, rails


def _tapered(s: Sketch) -> None:
    legs(s, "wood", s.h - 0.025, 0.085, 0.027, 0.045)
    rails(s, "wood", (s.h - 0.075, s.h - 0.028), 0.02, 0.075)
    s.slab("wood", s.xs, s.ys, (s.h - 0.028, s.h), 0.07)


def _farmhouse(s: Sketch) -> None:
    posts(s, "lacquer", s.h - 0.035, 0.06, 0.025)
    rails(s, "lacquer", (s.h - 0.1, s.h - 0.035), 0.02, 0.035)
    s.box("wood", s.xs, s.ys, (s.h - 0.035, s.h), 0.007)


def _steel_frame(s: Sketch, top: str = "wood") -> None:
    posts(s, "dark", s.h - 0.03, 0.028, 0.01)
    rails(s, "dark", (s.h - 0.058, s.h - 0.03), 0.024, 0.012)
    s.box(top, s.xs, s.ys, (s.h - 0.03, s.h))


def _tulip(s: Sketch, top: str = "wood", stem: str = "dark") -> None:
    foot, under = min(0.24, min(s.x, s.y) * 0.7), s.h - 0.025
    outline = ((0, 0), (1, 0), (1, 0.015), (0.5, 0.05), (0.22, 0.14), (0.15, 0.4), (0.18, 0.85), (0.5, 1))
    s.lathe(stem, (0, 0), [(r * foot, z * under) for r, z in outline])
    s.disc(top, (0, 0), s.x, (under, s.h), s.d / s.w)


def _round_legged(s: Sketch, count: int = 4) -> None:
    for x, y, _ in arc((0, 0), (s.x, s.y), (45, 405), 0, steps=count)[:-1]:
        s.rod("wood", (x * 0.88, y * 0.88, 0), (x * 0.75, y * 0.75, s.h - 0.02), 0.012, min(0.026, s.w / 22))
    s.disc("wood", (0, 0), s.x, (s.h - 0.028, s.h), s.d / s.w)


def _shelved(s: Sketch) -> None:
    posts(s, "wood", s.h - 0.03, 0.04, 0.015)
    s.box("wood", (0.025 - s.x, s.x - 0.025), (0.025 - s.y, s.y - 0.025), (0.12, 0.14))
    s.shelf(around(0, s.w - 0.11), around(0, s.d - 0.05), (0.14, s.h - 0.03), "books")
    book_blocks(s, -s.x * 0.25, 0.14, 2)
    s.box("wood", s.xs, s.ys, (s.h - 0.03, s.h), 0.007)


def _drum(s: Sketch) -> None:
    s.disc("wood", (0, 0), s.x * 0.66, (0, s.h - 0.035), s.d / s.w)
    s.disc("stone", (0, 0), s.x, (s.h - 0.035, s.h), s.d / s.w)


def _waterfall(s: Sketch) -> None:
    for side in SIDES:
        s.box("wood", (side * s.x, side * (s.x - 0.04)), s.ys, (0, s.h - 0.04))
    s.box("wood", s.xs, s.ys, (s.h - 0.04, s.h))


def _writing(s: Sketch) -> None:
    legs(s, "wood", s.h - 0.1, 0.06, 0.023, 0.03)
    fronts(s, "lacquer", *carcass(s, "wood", s.xs, (s.h - 0.11, s.h)), fit(s.w, 0.55))


def _pedestal(s: Sketch) -> None:
    drawers = (s.x - min(0.4, s.x - 0.3), s.x)
    fronts(s, "lacquer", *carcass(s, "lacquer", drawers, (0, s.h - 0.03)), 1, 3, "bar")
    s.box("lacquer", (-s.x, 0.03 - s.x), (HANDLE - s.y, s.y), (0, s.h - 0.03))
    s.box("wood", s.xs, s.ys, (s.h - 0.03, s.h))


def _trestle(s: Sketch) -> None:
    for side in SIDES:
        x = side * (s.x - 0.07)
        for end in SIDES:
            s.rod("wood", (x, end * (s.y - 0.03), 0), (x, end * 0.07, s.h - 0.03), 0.019)
        s.box("wood", around(x, 0.024), around(0, s.d * 0.68), (0.22, 0.255))
    s.slab("lacquer", s.xs, s.ys, (s.h - 0.03, s.h), 0.03)


_DINING = ((0.8, 0.8, 0.75), (1.15, 0.75, 0.75), (1.45, 0.85, 0.75), (1.8, 0.92, 0.75), (2.25, 1.0, 0.75))
_ROUND = rounds((0.8, 1.0, 1.25), (0.75,))
_COFFEE = ((0.8, 0.5, 0.4), (1.0, 0.58, 0.42), (1.25, 0.66, 0.42), (0.85, 0.85, 0.38), (1.5, 0.8, 0.4))
_OVALS = (*rounds((0.65, 0.85), (0.4,)), (1.15, 0.62, 0.4))
_SIDE = ((0.38, 0.38, 0.5), (0.5, 0.5, 0.55))
_DESKS = ((0.88, 0.5, 0.75), (1.15, 0.58, 0.75), (1.4, 0.62, 0.75), (1.75, 0.72, 0.75))
_dining = partial(Blueprint, label="table", kind="dining", top=True)
_coffee = partial(Blueprint, label="table", kind="coffee", top=True)
_side = partial(Blueprint, label="table", kind="side", top=True)
_desk = partial(Blueprint, label="desk", kind="desk", top=True)
BLUEPRINTS = (
    _dining("table-tapered", "Tapered-leg table", _tapered, _DINING),
    _dining("table-farmhouse", "Farmhouse table", _farmhouse, _DINING),
    _dining("table-steel", "Steel-frame table", _steel_frame, _DINING),
    _dining("table-tulip", "Pedestal table", _tulip, (*_ROUND, (1.65, 1.0, 0.75))),
    _dining("table-round", "Round table", _round_legged, _ROUND[1:]),
    _coffee("coffee-shelved", "Coffee table with shelf", _shelved, _COFFEE),
    _coffee("coffee-stone", "Stone coffee table", partial(_steel_frame, top="stone"), _COFFEE),
    _coffee("coffee-waterfall", "Waterfall coffee table", _waterfall, _COFFEE[:3]),
    _coffee("coffee-drum", "Drum coffee table", _drum, _OVALS),
    _coffee("coffee-oval", "Oval coffee table", _round_legged, _OVALS),
    _side("side-tripod", "Tripod side table", partial(_round_legged, count=3), _SIDE),
    _side("side-stem", "Stem side table", partial(_tulip, top="stone", stem="metal"), _SIDE),
    _side("side-shelved", "Side table with shelf", _shelved, rounds((0.5, 0.62), (0.55,))),
    _desk("desk", "Writing desk", _writing, _DESKS),
    _desk("desk-pedestal", "Pedestal desk", _pedestal, (*_DESKS[1:], (2.05, 0.7, 0.75))),
    _desk("desk-trestle", "Trestle desk", _trestle, _DESKS[1:]),
    _desk("desk-steel", "Steel-frame desk", _steel_frame, _DESKS),
)
