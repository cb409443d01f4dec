"""Basins and vanities. Their height includes the tap."""

from functools import partial

from engine.catalogue.blueprint import SHUT, SIDES, Blueprint, Ring, Sketch, Span, around, divide, fit, sizes
from engine.catalogue.furniture.bathware import (
    eased,
    hollow,
    mixer,
    pillar_taps,
    swan_neck,
)
from engine.catalogue.furniture.joinery import HANDLE, carcass, fronts, legs, plinth, posts, reeds

TAP = 0.13
DECK = 0.095  # behind the bowl, for the tap
TWIN = 1.15  # a vanity this wide has two bowls


def _places(s: Sketch) -> list[Span]:
    return divide(s.xs, 2 if s.w >= TWIN else 1)


def _rounded_basin(s: Sketch, zs: Span) -> None:
    """Bowed in front, and flat against the wall."""
    (low, top), r = zs, min(s.x, s.d) * 0.72
    plan, rise = Ring(s.xs, s.ys, r, 0.015), top - low
    belly = [
        Ring(around(0, s.w * share), (s.y - s.d * share, s.y), r * share, 0.015, z=low + up * rise)
        for share, up in ((0.42, 0), (0.7, 0.14), (0.88, 0.4), (0.96, 0.72))
    ]
    outside = [*belly[0].profile((SHUT, low)), *belly, *eased(plan, (top - rise * 0.26, top), 0.01)]
    rim = Ring((0.03 - s.x, s.x - 0.03), (0.026 - s.y, s.y - DECK), r - 0.026, r * 0.45)
    hollow(s, outside, rim, rise * 0.62, s.d * 0.2)


def _trough(s: Sketch, zs: Span) -> None:
    """A square-cut block, with a tap and a bowl for each place."""
    low, top = zs
    for xs in _places(s):
        x, plan = sum(xs) / 2, Ring(xs, s.ys, 0.012, 0.012)
        rim = Ring(around(x, min(0.56, xs[1] - xs[0] - 0.04)), (0.02 - s.y, s.y - DECK), 0.05, 0.05)
        hollow(s, [*plan.profile((SHUT, low)), *eased(plan, zs, 0.005)], rim, top - low - 0.02, 0.05)
        mixer(s, (x, s.y - 0.05, top))


def _pedestal(s: Sketch) -> None:
    top = s.h - TAP
    _rounded_basin(s, (top - 0.19, top))
    stem = Ring(around(0, 0.14 + s.w * 0.16), (s.y - 0.05 - s.d * 0.45, s.y - 0.01), 0.1, 0.03)
    s.loft(
        "porcelain",
        stem.profile((0, 0), (0, 0.03), (0.016, 0.07), (0.026, 0.3), (0.022, top - 0.3), (0.006, top - 0.16)),
    )
    pillar_taps(s, (0, s.y - 0.05, top))


def _console(s: Sketch) -> None:
    low = s.h - TAP - 0.12
    _trough(s, (low, s.h - TAP))
    posts(s, "metal", low, 0.018, 0.012)
    inner = (0.014 - s.x, s.x - 0.014)
    s.box("metal", inner, (0.014 - s.y, s.y - 0.014), (low - 0.018, low), 0)
    s.box("wood", inner, (0.014 - s.y, s.y - 0.014), (0.2, 0.222))
    s.shelf(around(0, s.w - 0.06), around(0, s.d - 0.03), (0.222, low - 0.17), "toiletries")
    _trap(s, low)


def _trap(s: Sketch, top: float) -> None:
    s.rod("metal", (0, 0, top), (0, 0, top - 0.1), 0.016)
    s.disc("metal", (0, 0), 0.028, (top - 0.17, top - 0.09))
    s.rod("metal", (0, 0, top - 0.115), (0, s.y, top - 0.115), 0.015)


def _hung_basin(s: Sketch) -> None:
    top = s.h - min(TAP, s.h * 0.4)
    _rounded_basin(s, (0, top))
    mixer(s, (0, s.y - 0.05, top))


def _drawers(s: Sketch, low: float = 0.2) -> None:
    top = s.h - TAP
    if low:
        legs(s, "wood", low + 0.01, 0.07, 0.02, 0.012)
    opening = carcass(s, "wood", (0.004 - s.x, s.x - 0.004), (low, top - 0.11))
    fronts(s, "wood", *opening, len(_places(s)), fit(top - 0.11 - low, 0.27), "bar")
    _trough(s, (top - 0.11, top))


def _washstand(s: Sketch) -> None:
    """Painted, with bowls set under a marble top."""
    top, xs, face = s.h - TAP, (0.01 - s.x, s.x - 0.01), HANDLE - s.y
    frieze = (top - 0.14, top - 0.025)
    plinth(s, "kitchen", 0.08)
    doors = 2 * len(_places(s)) if s.w > 0.55 else 1
    opening = carcass(s, "kitchen", xs, (0.08, frieze[0]))
    fronts(s, "kitchen", *opening, doors, 1, "high pull", panel="kitchen")
    for ys in ((face, face + 0.018), (s.y - 0.018, s.y)):
        s.box("kitchen", (xs[0] + 0.018, xs[1] - 0.018), ys, frieze, 0)
    for side in SIDES:
        s.box("kitchen", (side * xs[1], side * (xs[1] - 0.018)), (face, s.y), frieze, 0)
    for place in _places(s):
        x, width, ys = sum(place) / 2, min(0.46, s.w - 0.14), (0.06 - s.y, s.y - DECK - 0.015)
        rim = Ring(around(x, width), ys, width / 2, width / 2, (ys[1] - ys[0]) / width)
        edge = Ring(place, (0.006 - s.y, s.y), 0, 0).profile((0.02, frieze[1]), (0, frieze[1]), (0, top))
        s.loft("stone", [*edge, *rim.profile((0, top), (0, top - 0.02))])
        hollow(s, rim.profile((-0.006, top - 0.02)), rim, 0.11, 0.085)
        pillar_taps(s, (x, s.y - 0.062, top))
    s.box("stone", s.xs, (s.y - 0.016, s.y), (top, top + 0.07))


def _vessel(s: Sketch) -> None:
    """Bowls that stand on a slatted cabinet."""
    top = s.h - 0.26
    posts(s, "metal", 0.17, 0.018, 0.03)
    reeds(s, "wood", *carcass(s, "wood", (0.004 - s.x, s.x - 0.004), (0.16, top - 0.02)))
    s.box("stone", s.xs, s.ys, (top - 0.02, top))
    for place in _places(s):
        x, width, ys = sum(place) / 2, min(0.44, s.w - 0.14), (0.025 - s.y, s.y - 0.085)
        plan = Ring(around(x, width), ys, width / 2, width / 2, (ys[1] - ys[0]) / width)
        steps = ((0.07, 0), (0.032, 0.025), (0.01, 0.07), (0, 0.122), (0.003, 0.125))
        outside = plan.profile(*((inset, top + up) for inset, up in steps))
        hollow(s, outside, plan.profile((0.006, 0))[0], 0.105, 0.075)
        swan_neck(s, (x, s.y - 0.045, top), 0.07)
        s.rod("metal", (x, s.y - 0.045, top + 0.15), (x + 0.06, s.y - 0.045, top + 0.165), 0.006)


_BASINS = ((0.4, 0.28, 0.98), (0.5, 0.4, 0.98), (0.6, 0.46, 0.98))
_VANITIES = ((0.5, 0.36, 1.0), *sizes((0.6, 0.8, 1.0, 1.2), (0.46,), (1.0,)))
_HUNG = ((0.42, 0.32, 0.25), *sizes((0.58, 0.85), (0.38, 0.52), (0.25,)), (0.55, 0.45, 0.15))
_FLOATING = sizes((0.6, 0.9, 1.3), (0.48,), (0.5, 0.68))
_basin = partial(Blueprint, label="sink", kind="basin", coarse=True)
_vanity = partial(Blueprint, label="sink", kind="vanity", stores="toiletries", coarse=True)
BLUEPRINTS = (
    _basin("basin-pedestal", "Pedestal basin", _pedestal, _BASINS),
    _basin("basin-console", "Console basin", _console, _BASINS),
    _basin("basin-hung", "Wall-hung basin", _hung_basin, _HUNG, mount="wall", offered=False),
    _vanity("vanity", "Vanity with drawers", _drawers, _VANITIES, finish="wood"),
    _vanity("vanity", "Vanity with drawers", _drawers, ((0.66, 0.57, 0.98),), offered=False),
    _vanity("vanity-marble", "Marble-topped vanity", _washstand, _VANITIES),
    _vanity("vanity-vessel", "Vanity with a bowl", _vessel, _VANITIES, finish="wood"),
    _vanity(
        "vanity-hung", "Wall-hung vanity", partial(_drawers, low=0), _FLOATING, mount="wall", offered=False
    ),
)
