"""Pictures, curtains and televisions."""

from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, Span, around, divide, sizes
from engine.room import Point2


def _frame(s: Sketch, xs: Span, art: str, finish: str, mat: float) -> None:
    rim, face = 0.018, 0.008 - s.y
    inner = (xs[0] + rim, xs[1] - rim)
    s.box("paper", inner, (face + 0.002, s.y), (rim, s.h - rim), 0)
    for edge in ((xs[0], inner[0]), (inner[1], xs[1])):
        s.box(finish, edge, s.ys, (0, s.h), 0.002)
    for edge in ((0, rim), (s.h - rim, s.h)):
        s.box(finish, inner, s.ys, edge, 0.002)
    border = rim + mat * min(xs[1] - xs[0], s.h)
    s.print(art, (xs[0] + border, xs[1] - border), (face, face), (border, s.h - border))


def _prints(s: Sketch, arts: tuple[str, ...], finish: str, mat: float) -> None:
    """One frame for each motif, side by side."""
    gap = 0.06
    for art, xs in zip(arts, divide((-s.x - gap / 2, s.x + gap / 2), len(arts), gap), strict=True):
        _frame(s, xs, f"art_{art}", finish, mat)


def _curtains(s: Sketch, finish: str = "curtain", pitch: float = 0.11, tied: bool = False) -> None:
    """A pair on a pole, drawn open."""
    pole = s.h - 0.02
    s.rod("metal", (0.01 - s.x, 0, pole), (s.x - 0.01, 0, pole), 0.011)
    stack = min(0.55, s.w * (0.27 if tied else 0.21))
    for side in SIDES:
        s.rod("metal", (side * s.x, 0, pole), (side * (s.x - 0.025), 0, pole), 0.02)
        s.rod("metal", (side * (s.x - 0.05), 0, pole), (side * (s.x - 0.05), s.y, pole), 0.007)
        xs = (side * (s.x - 0.02), side * (s.x - 0.02 - stack))
        s.folds(finish, xs, s.ys, (0, pole - 0.008), pitch, side * tied)


def _screen(s: Sketch, ys: Span, low: float) -> None:
    s.box("dark", s.xs, (ys[0] + 0.001, ys[1]), (low, s.h))
    s.print("display", (0.01 - s.x, s.x - 0.01), (ys[0], ys[0]), (low + 0.014, s.h - 0.01))


def _television(s: Sketch, feet: bool = False) -> None:
    _screen(s, around(0, 0.03), 0.07)
    if not feet:
        s.slab("dark", around(0, s.w * 0.4), s.ys, (0, 0.012), 0.03)
        s.box("dark", around(0, 0.1), (0.01, 0.04), (0.01, 0.25))
        return
    for side in SIDES:
        x = side * s.x * 0.7
        s.tube("dark", ((x, 0.004 - s.y, 0.007), (x, 0, 0.08), (x, s.y - 0.004, 0.007)), 0.008)


def _wall_television(s: Sketch) -> None:
    _screen(s, (-s.y, 0.0), 0)
    s.box("dark", around(0, s.w * 0.4), (0, s.y), around(s.h / 2, s.h * 0.5), 0)


def _picture(name: str, title: str, arts: str, finish: str, mat: float, *shapes: Point2) -> Blueprint:
    draw = partial(_prints, arts=tuple(arts.split()), finish=finish, mat=mat)
    offered = tuple((width, 0.03, height) for width, height in shapes)
    return Blueprint(name, title, draw, offered, "picture", "picture", "wall", coarse=True)


_CURTAINS = sizes((1.2, 1.8, 2.4, 3.2), (0.12,), (1.5, 2.4))
_WIDTHS = (0.72, 0.92, 1.12, 1.35, 1.65)
_STANDING = tuple((width, round(0.1 + width / 10, 2), round(width * 0.57 + 0.07, 2)) for width in _WIDTHS)
_HUNG = tuple((width, 0.06, round(width * 0.57, 2)) for width in _WIDTHS)
_curtain = partial(
    Blueprint, label="curtain", kind="curtain", mount="wall", made_to_measure=True, coarse=True
)
_standing = partial(Blueprint, label="television", kind="standing", mount="surface")
BLUEPRINTS = (
    _picture("picture", "Hills", "hills", "wood", 0.08, (0.55, 0.4), (0.7, 0.5), (0.9, 0.6), (1.15, 0.8)),
    _picture("picture-arches", "Arches", "arches", "dark", 0.12, (0.3, 0.4), (0.42, 0.56), (0.55, 0.75)),
    _picture("picture-leaves", "Leaves", "leaves", "wood", 0.1, (0.4, 0.4), (0.45, 0.68), (0.62, 0.62)),
    _picture(
        "picture-tiles", "Quarter circles", "tiles", "wood", 0.1, (0.45, 0.58), (0.6, 0.78), (0.78, 1.0)
    ),
    _picture("picture-field", "Colour field", "field", "wood", 0, (0.8, 0.8), (1.0, 1.05), (1.4, 0.95)),
    _picture("picture-shore", "Shore", "shore", "dark", 0, (0.8, 0.42), (1.1, 0.56), (1.5, 0.7), (1.9, 0.9)),
    _picture("picture-pair", "Pair of prints", "tiles leaves", "dark", 0.12, (0.95, 0.58), (1.25, 0.78)),
    _picture("picture-trio", "Three prints", "leaves arches tiles", "wood", 0.12, (1.15, 0.44), (1.55, 0.6)),
    _curtain("curtain-wave", "Wave curtains", _curtains, _CURTAINS),
    _curtain("curtain-tied", "Tied-back curtains", partial(_curtains, pitch=0.085, tied=True), _CURTAINS),
    _standing("tv-pedestal", "TV on a pedestal", _television, _STANDING),
    _standing("tv-feet", "TV on feet", partial(_television, feet=True), _STANDING),
    Blueprint("tv-wall", "Wall TV", _wall_television, _HUNG, "television", "wall", "wall"),
)
