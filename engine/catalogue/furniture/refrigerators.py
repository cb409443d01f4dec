"""Refrigerators and freezers."""

from functools import partial

from engine.catalogue.blueprint import SHUT, Blueprint, Ring, Sketch, Span, around, divide, fit
from engine.catalogue.furniture.insides import case, hinged, inset, pulled, tray

WALL = 0.03
LINER = 0.006
BIN = 0.06  # how far a door's bins stand out
TALLEST_ICEBOX = 0.6  # a lower door than this has no bins


def _compartment(s: Sketch, xs: Span, ys: Span, zs: Span, *, shelves: bool = True) -> None:
    """A white lining, with glass shelves that leave room for the door's bins."""
    case(s, "appliance", xs, ys, zs, board=LINER)
    across, along = inset(xs, LINER), (ys[0] + BIN + 0.02, ys[1] - LINER)
    tiers = divide((zs[0], zs[1] - LINER), fit(zs[1] - zs[0], 0.27)) if shelves else []
    for index, (low, high) in enumerate(tiers):
        if index:
            s.box("frosted_glass", across, along, (low, low + LINER), 0)
            s.box("steel", across, (along[0] - 0.008, along[0]), (low - 0.006, low + LINER), 0)
        s.shelf(across, along, (low + LINER, high - 0.006))


def _door_lining(s: Sketch, xs: Span, ys: Span, zs: Span) -> None:
    s.box("appliance", inset(xs, 0.016), ys, inset(zs, 0.016), 0)
    across, back = inset(xs, 0.095), ys[1] + BIN
    for z, _ in divide(inset(zs, 0.07), fit(zs[1] - zs[0], 0.4)) if zs[1] - zs[0] > TALLEST_ICEBOX else ():
        tray(s, across, (ys[1], back), (z, z + 0.08), "appliance")


def _refrigerator(s: Sketch, columns: int = 1, freezer: float = 0.36) -> None:
    face, split = 0.035 - s.y, max(0.05, s.h * freezer)
    body, across, top = face + 0.058, inset(s.xs, WALL), s.h - WALL
    s.box("dark", inset(s.xs, 0.02), (face + 0.03, s.y - 0.02), (0, 0.04 if s.opening else s.h - 0.02), 0)
    decks, walls = ([split], []) if freezer else ([], [0.0])
    case(s, "steel", s.xs, (body, s.y), (0.04, s.h), 0.008, decks=decks, walls=walls, board=WALL)
    if s.opening:
        for xs in [across] if freezer else divide(s.xs, columns, 2 * WALL):
            _compartment(s, xs, (body, s.y - WALL), (split + WALL if freezer else 0.04 + WALL, top))
    leaf = face + (0.028 if s.opening and columns > 1 else 0.05)  # thick twins would catch each other
    for column, xs in enumerate(divide(s.xs, columns, 0.006)):
        zs, on_left = (split + 0.005, s.h), column < columns - 1
        with hinged(s, xs, face, zs, on_left=on_left):
            s.box("steel", xs, (face, leaf), zs, 0.012)
            x = xs[1] - 0.045 if on_left else xs[0] + 0.045
            s.box("dark", around(x, 0.016), (-s.y, face), around(max(split + 0.32, s.h * 0.6), s.h * 0.24))
            if s.opening:
                _door_lining(s, xs, (leaf, body - 0.002), zs)
    if freezer:
        zs = (0.05, split - 0.005)
        with pulled(s, s.xs, (face, s.y - 0.06), zs):
            s.box("steel", s.xs, (face, face + 0.05), zs, 0.012)
            s.box("dark", around(0, s.w * 0.7), (-s.y, face), around(split - 0.07, 0.016))
            if s.opening:
                tray(s, inset(across, 0.015), (face + 0.05, s.y - 0.06), (0.09, split - 0.1), "appliance")
        if s.opening:
            _compartment(s, across, (body, s.y - WALL), (0.04 + WALL, split - WALL), shelves=False)


def _retro_refrigerator(s: Sketch) -> None:
    face, split = 0.035 - s.y, s.h * 0.7
    s.box("dark", inset(s.xs, 0.04), (face + 0.05, s.y - 0.04), (0, 0.045 if s.opening else s.h - 0.05), 0)
    if s.opening:
        _rounded_case(s, face + 0.088, split)
    else:
        s.soft("enamel", s.xs, (face + 0.08, s.y), (0.04, s.h), 0.04)
    for zs, z in (((0.05, split - 0.004), split - 0.08), ((split + 0.004, s.h), split + 0.08)):
        with hinged(s, s.xs, face, zs, on_left=False):
            s.soft("enamel", s.xs, (face, face + 0.085), zs, 0.04)
            s.box("steel", (0.06 - s.x, 0.24 - s.x), (-s.y, face + 0.005), around(z, 0.024), 0.008)
            if s.opening:
                _door_lining(s, inset(s.xs, 0.025), (face + 0.08, face + 0.086), inset(zs, 0.025))


def _rounded_case(s: Sketch, face: float, split: float) -> None:
    across, up, back = inset(s.xs, WALL), inset((0.04, s.h), WALL), s.y - 0.04
    steps = ((SHUT, s.y), (0.04, s.y), (0.012, s.y - 0.012), (0, back), (0, face + 0.025), (0.016, face))
    outside = Ring(s.xs, (0.04, s.h), 0.04, 0.04).profile(*steps)
    s.shell("enamel", [*outside, *Ring(across, up, 0, 0).profile((0, face), (0, back), (SHUT, back))])
    s.box("enamel", across, (face, back), around(split, 0.05), 0)
    for zs in ((up[0], split - 0.025), (split + 0.025, up[1])):
        _compartment(s, across, (face, back), zs)


_SINGLE = ((0.6, 0.65, 1.5), (0.6, 0.65, 1.85), (0.74, 0.7, 1.85))
_WIDE = ((0.82, 0.7, 1.82), (1.0, 0.76, 1.85))
_fridge = partial(Blueprint, label="refrigerator", kind="refrigerator", stores="food")
BLUEPRINTS = (
    _fridge("fridge-freezer", "Fridge-freezer", _refrigerator, _SINGLE),
    _fridge("fridge-french", "French-door fridge", partial(_refrigerator, columns=2), _WIDE),
    _fridge("fridge-twin", "Side-by-side fridge", partial(_refrigerator, columns=2, freezer=0), _WIDE),
    _fridge("fridge-retro", "Rounded fridge", _retro_refrigerator, ((0.56, 0.6, 1.2), *_SINGLE[:2])),
)
