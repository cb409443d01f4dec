"""Beds, made up with a duvet, a throw and pillows. The head is at the back."""

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, Span, around, divide, fit, sizes
from engine.catalogue.furniture.insides import side_drawers
from engine.catalogue.furniture.joinery import legs, posts, rails

MATTRESS_TOP = 0.52


def _bedding(s: Sketch, margin: float, foot: float, head: float, base: float, throw: str = "accent") -> None:
    """Everything above the frame, `margin` in from the sides and between `foot` and `head`."""
    x, top = s.x - margin, MATTRESS_TOP
    s.soft("linen", (0.05 - x, x - 0.05), (foot + 0.05, head), (base - 0.04, top - 0.02), 0.05)
    fold = head - 0.72
    s.cloth("duvet", (0.025 - x, x - 0.025), (foot + 0.02, fold + 0.1), (base, top + 0.03), 0.09)
    s.cloth("linen", (0.012 - x, x - 0.012), (fold - 0.14, fold + 0.14), (base + 0.03, top + 0.055), 0.09)
    s.cloth(throw, (0.008 - x, x - 0.008), (foot + 0.17, foot + 0.7), (base - 0.03, top + 0.046), 0.1)
    places = divide((0.07 - x, x - 0.07), 1 if s.w < 1.25 else 2, 0.02)
    for index, (left, right) in enumerate(places):
        middle, width = (left + right) / 2, min(0.74, right - left)
        s.pillow("linen", (middle, head - 0.14, top + 0.14), (width, 0.17, 0.42), tilt=32)
        s.pillow("duvet", (middle, head - 0.29, top + 0.11), (width - 0.05, 0.16, 0.4), tilt=48)
        at = (middle * 0.7, head - 0.45, top + 0.13)
        s.pillow((throw, "pattern")[index], at, (0.42, 0.13, 0.32), tilt=36, turn=5 - 11 * index)


def _panel(s: Sketch) -> None:
    legs(s, "wood", 0.18, 0.09, 0.03)
    s.box("wood", s.xs, (-s.y, s.y - 0.04), (0.17, 0.3), 0.012)
    s.box("wood", s.xs, (s.y - 0.045, s.y), (0.17, s.h), 0.014)
    _bedding(s, 0.02, 0.02 - s.y, s.y - 0.05, 0.3)


def _channelled(s: Sketch) -> None:
    posts(s, "dark_wood", 0.07, 0.06, 0.06)
    s.soft("fabric", (0.02 - s.x, s.x - 0.02), (-s.y, s.y - 0.06), (0.06, 0.32), 0.035)
    for flute in divide(s.xs, fit(s.w, 0.21)):
        s.soft("fabric", flute, (s.y - 0.11, s.y), (0.06, s.h), 0.045)
    _bedding(s, 0.03, 0.02 - s.y, s.y - 0.11, 0.31, "second")


def _spindle(s: Sketch) -> None:
    rails(s, "wood", (0.2, 0.31), 0.03, 0.008)
    for y, top in ((s.y - 0.025, s.h), (0.025 - s.y, 0.6)):
        for side in SIDES:
            s.rod("wood", (side * (s.x - 0.025), y, 0), (side * (s.x - 0.025), y, top - 0.02), 0.02, 0.025)
        s.box("wood", s.xs, around(y, 0.05), (top - 0.04, top), 0.012)
        for left, _ in divide(s.xs, fit(s.w, 0.12))[1:]:
            s.rod("wood", (left, y, 0.3), (left, y, top - 0.03), 0.009)
    _bedding(s, 0.01, 0.05 - s.y, s.y - 0.05, 0.3)


def _platform(s: Sketch) -> None:
    s.box("dark", (0.2 - s.x, s.x - 0.2), (0.2 - s.y, s.y - 0.05), (0, 0.16), 0)
    s.box("wood", s.xs, (-s.y, s.y - 0.04), (0.16, 0.25), 0.01)
    s.box("wood", s.xs, (s.y - 0.05, s.y), (0, s.h), 0.01)
    _bedding(s, 0.06, 0.07 - s.y, s.y - 0.07, 0.27, "second")


def _winged(s: Sketch) -> None:
    legs(s, "dark_wood", 0.13, 0.12, 0.028)
    s.soft("second", (0.05 - s.x, s.x - 0.05), (-s.y, s.y - 0.05), (0.12, 0.33), 0.04)
    s.soft("second", (0.03 - s.x, s.x - 0.03), (s.y - 0.11, s.y), (0.12, s.h), 0.04, puff=0.012)
    for side in SIDES:
        s.soft("second", (side * s.x, side * (s.x - 0.07)), (s.y - 0.28, s.y), (0.12, s.h), 0.034)
    _bedding(s, 0.055, 0.02 - s.y, s.y - 0.11, 0.32)


def _storage(s: Sketch) -> None:
    base = (0.015 - s.x, s.x - 0.015), (-s.y, s.y - 0.05), (0, 0.33)
    side_drawers(s, "lacquer", base, 0.008, (s.x, 0.02), (0.05 - s.y, s.y - 0.5), (0.04, 0.27))
    s.box("lacquer", s.xs, (s.y - 0.06, s.y), (0, s.h - 0.025), 0.006)
    s.box("wood", s.xs, (s.y - 0.08, s.y), (s.h - 0.025, s.h), 0.006)
    _bedding(s, 0.02, 0.02 - s.y, s.y - 0.07, 0.34)


def _cane(s: Sketch) -> None:
    posts(s, "wood", 0.3, 0.05)
    rails(s, "wood", (0.19, 0.31), 0.03, 0.005)
    back = (s.y - 0.05, s.y)
    for left, _ in [*divide((-s.x, s.x - 0.05), fit(s.w, 0.8)), (s.x - 0.05, 0)]:
        s.box("wood", (left, left + 0.05), back, (0.3, s.h - 0.05))
    s.box("wood", s.xs, back, (s.h - 0.05, s.h), 0.008)
    s.box("cane", (0.02 - s.x, s.x - 0.02), (s.y - 0.03, s.y - 0.02), (0.3, s.h - 0.03), 0)
    _bedding(s, 0.01, 0.02 - s.y, s.y - 0.05, 0.3, "second")


def _divan(s: Sketch) -> None:
    """No headboard, and pillows laid flat: scans measure such a bed to the top of its bedding."""
    top = s.h - 0.11
    posts(s, "dark_wood", 0.06, 0.06, 0.06)
    s.soft("fabric", s.xs, s.ys, (0.05, top - 0.18), 0.03)
    made_up(s, s.xs, s.ys, (top - 0.19, top), "accent")


def made_up(s: Sketch, xs: Span, ys: Span, zs: Span, throw: str) -> None:
    """A mattress in that box. Its covers and flat pillows reach 0.11 m higher."""
    (left, right), (foot, head), (base, top) = xs, ys, zs
    fold = head - 0.55
    s.soft("linen", (left + 0.04, right - 0.04), (foot + 0.04, head), zs, 0.04)
    s.cloth("duvet", (left + 0.022, right - 0.022), (foot + 0.015, fold), (base, top + 0.03), 0.06)
    s.cloth(
        "linen", (left + 0.014, right - 0.014), (fold - 0.2, fold + 0.02), (base + 0.01, top + 0.048), 0.06
    )
    s.cloth(throw, (left + 0.01, right - 0.01), (foot + 0.15, foot + 0.75), (base, top + 0.045), 0.07)
    for a, b in divide((left + 0.07, right - 0.07), 1 if s.w < 1.25 else 2, 0.02):
        s.pillow("linen", ((a + b) / 2, head - 0.26, top + 0.04), (min(0.7, b - a), 0.14, 0.42), tilt=90)


_BEDS = (
    ("bed-panel", "Panel bed", _panel, 1.0),
    ("bed-channelled", "Channelled bed", _channelled, 1.15),
    ("bed-spindle", "Spindle bed", _spindle, 1.0),
    ("bed-platform", "Platform bed", _platform, 0.86),
    ("bed-winged", "Winged bed", _winged, 1.2),
    ("bed-storage", "Storage bed", _storage, 0.92),
    ("bed-cane", "Cane bed", _cane, 1.05),
)
_PLANS = (("single", (1.02,), 2.05), ("double", (1.3, 1.55, 1.75), 2.1), ("double", (2.0,), 2.2))
_HEADED = tuple(
    Blueprint(name, title, draw, sizes(widths, (depth,), (height,)), "bed", kind, ledge=MATTRESS_TOP + 0.03)
    for name, title, draw, height in _BEDS
    for kind, widths, depth in _PLANS
)
_DIVANS = tuple(
    Blueprint("bed-divan", "Divan", _divan, sizes(widths, (depth,), (0.55,)), "bed", kind, offered=False)
    for kind, widths, depth in _PLANS
)
BLUEPRINTS = _HEADED + _DIVANS
