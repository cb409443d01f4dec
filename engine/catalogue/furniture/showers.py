"""Showers: a tray, glass at the front and both sides, and a riser on the wall behind."""

from functools import partial

from engine.catalogue.blueprint import (
    SHUT,
    SIDES,
    Block,
    Blueprint,
    Ring,
    Sketch,
    Span,
    around,
    divide,
    sizes,
)
from engine.catalogue.furniture.bathware import eased, hollow
from engine.room import Point3

TRAY = 0.06
PANE = 0.008
INSET = 0.022  # from the tray's edge to the middle of the glass


def _tray(s: Sketch, top: float | None = None) -> None:
    top, plan = top or s.h, Ring(s.xs, s.ys, 0.015, 0.015)
    rim = Ring((0.05 - s.x, s.x - 0.05), (0.05 - s.y, s.y - 0.05), 0.06, 0.06)
    outside = [*plan.profile((SHUT, 0)), *eased(plan, (0, top), min(0.01, top / 3))]
    hollow(s, outside, rim, top * 0.6, 0.02 + top * 0.2)


def _riser(s: Sketch) -> None:
    """A rain head, a mixer bar, a hand shower on its hose, and a shelf."""
    y, top = s.y - 0.05, s.h - 0.012
    bend = ((0, y, top - 0.07), (0, y - 0.02, top - 0.02), (0, y - 0.07, top), (0, y - 0.33, top))
    s.tube("metal", ((0, y, 1.05), *bend), 0.011)
    s.lathe(
        "metal",
        (0, y - 0.32),
        ((0, top - 0.06), (0.115, top - 0.06), (0.115, top - 0.05), (0.016, top - 0.04), (0.012, top)),
    )
    s.rod("metal", (-0.14, y, 1.05), (0.14, y, 1.05), 0.022)
    for x, z in ((-0.075, 1.05), (0.075, 1.05), (0, top - 0.2)):
        s.rod("metal", (x, y, z), (x, s.y, z), 0.012, 0.024)
    s.rod("metal", (0, y, 1.45), (0.07, y - 0.02, 1.45), 0.012)
    s.rod("metal", (0.07, y - 0.02, 1.38), (0.07, y - 0.02, 1.58), 0.01)
    s.dial("metal", (0.07, y - 0.02, 1.6), ((0, -0.012), (0.045, 0), (0.045, 0.014), (0, 0.014)))
    hose = (
        (0.07, 1.38),
        (0.11, 1.1),
        (0.135, 0.85),
        (0.125, 0.74),
        (0.085, 0.69),
        (0.04, 0.73),
        (0.015, 0.85),
        (0, 1.04),
    )
    s.tube("metal", [(x, y - 0.02, z) for x, z in hose], 0.006)
    left = 0.06 - s.x
    s.box("metal", (left, left + 0.19), (s.y - 0.09, s.y), (1.22, 1.23), 0.002)
    s.shelf((left, left + 0.19), (s.y - 0.09, s.y), (1.23, 1.5), "toiletries")


def _enclosure(s: Sketch) -> tuple[Span, float, Span]:
    """All but the frame and door furniture. Returns the front pane's span across, its Y, and its span up."""
    x, y, zs = s.x - INSET, INSET - s.y, (TRAY, s.h - 0.04)
    _tray(s, TRAY)
    _riser(s)
    s.box("clear_glass", (-x, x), around(y, PANE), zs, 0)
    for side in SIDES:
        s.box("clear_glass", around(side * x, PANE), (y + PANE / 2, s.y), zs, 0)
        s.box("metal", around(side * x, 0.018), (s.y - 0.018, s.y), zs, 0)
    return (-x, x), y, zs


def _rail(s: Sketch, finish: str, z: float, thickness: float, height: float) -> None:
    """A level bar along all three panes."""
    x, y = s.x - INSET, INSET - s.y
    s.box(finish, around(0, 2 * x + thickness), around(y, thickness), around(z, height), 0)
    for side in SIDES:
        s.box(finish, around(side * x, thickness), (y + thickness / 2, s.y - 0.018), around(z, height), 0)


def _pull(s: Sketch, x: float) -> None:
    s.box("metal", around(x, 0.014), (-s.y, 2 * INSET - s.y), around(1.05, 0.26))


def _frameless(s: Sketch) -> None:
    (left, right), y, zs = _enclosure(s)
    hinge = right - min(0.7, s.w - 0.2)
    _rail(s, "glass_edge", zs[1], 0.01, 0.006)
    _rail(s, "metal", TRAY + 0.005, 0.014, 0.01)
    for x in (left, hinge, right):
        s.box("glass_edge", around(x, 0.009), around(y, 0.009), zs, 0)
    for z in (0.35, zs[1] - 0.28):
        s.box("metal", around(hinge, 0.085), around(y, 0.022), around(z, 0.06))
    _pull(s, right - 0.07)


def _framed(s: Sketch, rows: int = 1) -> None:
    """Two sliding leaves; more `rows` make a steel-window grid of them."""
    xs, y, (low, high) = _enclosure(s)
    for z in (low + 0.014, high - 0.012):
        _rail(s, "metal", z, 0.026, 0.028)
    for z, _ in divide((low, high), rows)[1:]:
        _rail(s, "metal", z, 0.014, 0.014)
    for x in (xs[0], 0, xs[1]):
        s.box("metal", around(x, 0.022), around(y, 0.022), (low, high), 0)
    _pull(s, 0.06)


def _tray_and_back(size: Point3) -> tuple[Block, ...]:
    """A depth camera looks through glass."""
    x, y = size[0] / 2, size[1] / 2
    return (-x, -y, 0, x, y, TRAY), (-x, y - 0.04, 0, x, y, size[2])


_PLANS = ((0.75, 0.75), (0.8, 0.8), (0.9, 0.9), (1.0, 0.8), (1.2, 0.8), (1.4, 0.9))
_SIZES = tuple((*plan, 2.0) for plan in _PLANS)
_TRAYS = sizes((0.8, 1.3), (0.8, 1.3), (0.03, 0.06, 0.12, 0.22))
_shower = partial(Blueprint, label="shower", kind="shower", seen_as=_tray_and_back)
BLUEPRINTS = (
    _shower("shower", "Frameless shower", _frameless, _SIZES),
    _shower("shower-sliding", "Shower with sliding doors", _framed, _SIZES[2:]),
    _shower("shower-grid", "Steel-framed shower", partial(_framed, rows=3), _SIZES),
    _shower("shower-tray", "Shower tray", _tray, _TRAYS, offered=False),
)
