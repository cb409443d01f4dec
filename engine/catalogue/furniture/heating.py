"""Radiators, towel rails and fireplaces."""

from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, Span, around, divide, fit, sizes
from engine.catalogue.furniture.bathware import hung_towel
from engine.catalogue.furniture.joinery import legs

VALVE = 0.05  # of a radiator's width


def _valve(s: Sketch, z: float) -> None:
    x, r = s.x - 0.018, min(0.018, s.y)
    s.rod("steel", (s.x - VALVE - 0.01, 0, z), (x, 0, z), 0.009)
    s.rod("steel", (x, 0, z - 0.02), (x, 0, z + 0.02), 0.011)
    s.disc("appliance", (x, 0), r, (z + 0.02, z + 0.085))


def _panel(s: Sketch) -> None:
    xs = (-s.x, s.x - VALVE)
    s.box("appliance", xs, (0.008 - s.y, s.y), (0, s.h), 0.006)
    for flute in divide((xs[0] + 0.015, xs[1] - 0.015), fit(s.w, 0.04), 0.014):
        s.box("appliance", flute, (-s.y, 0.02 - s.y), (0.025, s.h - 0.025), 0.008)
        s.print("gap", flute, around(0.004, s.d * 0.5), (s.h + 0.0005, s.h + 0.0005))
    _valve(s, 0.04)


def _sectional(s: Sketch, feet: float = 0.0) -> None:
    """Cast sections, each of two or more upright tubes."""
    sections = divide((-s.x, s.x - VALVE), fit(s.w - VALVE, 0.06), 0.014)
    tubes = divide(s.ys, min(3, max(2, fit(s.d, 0.06))), s.d * 0.1)
    for xs in sections:
        for ys in tubes:
            s.box("appliance", xs, ys, (feet + 0.03, s.h - 0.03), 0.013)
        for zs in ((feet, feet + 0.06), (s.h - 0.06, s.h)):
            s.box("appliance", xs, s.ys, zs, 0.02)
    for z in (feet + 0.035, s.h - 0.035):
        s.rod("appliance", (0.01 - s.x, 0, z), (s.x - VALVE - 0.01, 0, z), 0.018)
    for xs in (sections[0], sections[-1]) if feet else ():
        for ys in (tubes[0], tubes[-1]):
            s.box("appliance", xs, ys, (0, feet + 0.03), 0.01)
    _valve(s, feet + 0.035)


def _ladder(s: Sketch, finish: str = "metal", pitch: float = 0.14, flat: bool = False) -> None:
    """A heated rail, with a bath towel and a hand towel over it."""
    x, y = s.x - 0.015, 0.036 - s.y
    for side in SIDES:
        s.rod(finish, (side * x, y, 0), (side * x, y, s.h), 0.015)
        for z in (0.1, s.h - 0.1):
            s.rod(finish, (side * x, y, z), (side * x, s.y, z), 0.009, 0.015)
    rungs = [sum(zs) / 2 for zs in divide((0, s.h), fit(s.h, pitch))]
    for index, z in enumerate(rungs):
        if not flat:
            s.rod(finish, (-x, y, z), (x, y, z), 0.009)
        elif (len(rungs) - index) % 5:
            s.box(finish, s.xs, (y - 0.018, y - 0.006), around(z, pitch * 0.7))
    top = rungs[-6 if flat else -2] + 0.03
    hung_towel(s, around(0, s.w - 0.13), (0.008 - s.y, y + 0.022), (top - s.h * 0.46, top))
    hung_towel(s, around(0.02, s.w * 0.42), (-s.y, y + 0.028), (top - s.h * 0.27, top + 0.008), "linen")


def _fire(s: Sketch, width: float, ys: Span, z: float, height: float) -> None:
    """Logs and flames, in the middle of a firebox's floor."""
    y, r = sum(ys) / 2, min(0.04, (ys[1] - ys[0]) / 4.5)
    for side in SIDES:
        s.rod("dark_wood", (-width / 2, y + side * r, z + r), (width / 2, y + side * r, z + r), r)
    s.rod("dark_wood", (-width * 0.4, y - r, z + 2.3 * r), (width * 0.35, y, z + 3 * r), r * 0.8)
    tongue = ((0, 0), (0.75, 0.1), (1, 0.28), (0.75, 0.5), (0.3, 0.76), (0, 1))
    for index, xs in enumerate(divide(around(0, width * 0.8), 5)):
        tall, wide = height * (0.55, 0.85, 1, 0.7, 0.5)[index], width * 0.11
        for finish, share, ahead in (("flame", 1, 0), ("flame_core", 0.6, r * 0.6)):
            profile = [(out * wide * share, z + 2 * r + up * tall * share) for out, up in tongue]
            s.lathe(finish, (sum(xs) / 2, y + r / 2 - ahead), profile, r * 0.6 / wide)


def _firebox(s: Sketch, finish: str, xs: Span, face: float, zs: Span, mouth: tuple[Span, Span]) -> None:
    """A body from `face` to the wall, round a lit opening whose spans across and up are `mouth`."""
    (across, up), ys = mouth, (face, s.y)
    for edge in ((xs[0], across[0]), (across[1], xs[1])):
        s.box(finish, edge, ys, zs, 0)
    for edge in ((zs[0], up[0]), (up[1], zs[1])):
        s.box(finish, across, ys, edge, 0)
    s.counter("firebrick", across, (s.y - 0.02, s.y), up)
    lining = (face + 0.004, s.y - 0.02)
    for edge in ((across[0], across[0] + 0.012), (across[1] - 0.012, across[1])):
        s.box("dark", edge, lining, up, 0)
    for edge in ((up[0], up[0] + 0.012), (up[1] - 0.012, up[1])):
        s.box("dark", across, lining, edge, 0)
    _fire(s, min(0.6, (across[1] - across[0]) * 0.7), lining, up[0] + 0.012, (up[1] - up[0]) * 0.5)


def _mantel(s: Sketch) -> None:
    face, x, frieze = min(0.1, s.d / 4) - s.y, s.x - 0.06, s.h * 0.76
    jamb = s.w * 0.13
    s.box("stone", s.xs, s.ys, (0, 0.035))
    mouth = around(0, 2 * (x - jamb) * 0.76), (0.04, frieze * 0.86)
    _firebox(s, "dark", (jamb - x, x - jamb), face + 0.03, (0.035, frieze), mouth)
    for side in SIDES:
        s.box("stone", (side * x, side * (x - jamb)), (face, s.y), (0.035, frieze))
        for zs in ((0.035, 0.17), (frieze - 0.04, frieze)):
            s.box("stone", (side * (x + 0.012), side * (x - jamb - 0.012)), (face - 0.012, s.y), zs)
    s.box("stone", (-x, x), (face, s.y), (frieze, s.h - 0.07))
    s.box("stone", (-x - 0.025, x + 0.025), (face - 0.025, s.y), (s.h - 0.07, s.h - 0.04), 0.012)
    s.box("stone", s.xs, (face - 0.055, s.y), (s.h - 0.04, s.h), 0.008)


def _chimney_breast(s: Sketch) -> None:
    face = min(0.1, s.d / 4) - s.y
    s.box("stone", s.xs, s.ys, (0, 0.12))
    _firebox(s, "wall", s.xs, face, (0.12, s.h), (around(0, min(1.0, s.w * 0.62)), (0.2, s.h * 0.33)))
    s.box("wood", around(0, s.w * 0.86), (-s.y, face), around(s.h * 0.44, 0.09), 0.008)


def _inset_fire(s: Sketch) -> None:
    _firebox(s, "dark", s.xs, -s.y, (0, s.h), (around(0, s.w - 0.1), (0.05, s.h - 0.05)))


def _wood_stove(s: Sketch) -> None:
    top, face = min(0.82, s.h * 0.74), 0.025 - s.y
    legs(s, "dark", 0.16, 0.08, 0.026)
    mouth = around(0, s.w * 0.66), (0.26, top - 0.09)
    _firebox(s, "dark", (0.02 - s.x, s.x - 0.02), face, (0.15, top - 0.025), mouth)
    s.box("dark", s.xs, s.ys, (top - 0.025, top), 0.008)
    s.box("steel", around(s.w * 0.39, 0.014), (-s.y, face), around(top * 0.6, 0.14))
    s.disc("dark", (0, s.y * 0.3), 0.07, (top, s.h))


_RAILS = (
    (0.4, 0.1, 0.8),
    (0.4, 0.1, 1.2),
    (0.5, 0.1, 0.8),
    (0.5, 0.1, 1.0),
    (0.5, 0.1, 1.2),
    (0.6, 0.1, 1.0),
    (0.6, 0.1, 1.2),
)
_MANTELS = ((1.0, 0.25, 1.0), (1.3, 0.35, 1.15), (1.7, 0.55, 1.25))
_radiator = partial(Blueprint, label="radiator", kind="radiator", mount="wall", coarse=True, any_size=True)
_rail = partial(Blueprint, label="radiator", kind="towel_rail", mount="wall", coarse=True)
_fireplace = partial(Blueprint, label="fireplace", kind="fireplace", coarse=True, any_size=True)
BLUEPRINTS = (
    _radiator("radiator", "Panel radiator", _panel, sizes((0.6, 1.0, 1.6), (0.1,), (0.6,))),
    _radiator("radiator-sections", "Column radiator", _sectional, sizes((0.6, 1.0, 1.6), (0.17,), (0.6,))),
    _radiator(
        "radiator-feet",
        "Radiator on feet",
        partial(_sectional, feet=0.09),
        ((0.9, 0.18, 0.75),),
        mount="floor",
    ),
    _rail("towel-rail", "Towel ladder", _ladder, _RAILS),
    _rail(
        "towel-radiator",
        "Towel radiator",
        partial(_ladder, finish="appliance", pitch=0.06, flat=True),
        _RAILS,
    ),
    _fireplace("fireplace", "Marble fireplace", _mantel, _MANTELS),
    _fireplace("fireplace-breast", "Chimney breast", _chimney_breast, ((1.4, 0.45, 2.5),)),
    _fireplace("fireplace-stove", "Wood stove", _wood_stove, ((0.55, 0.45, 1.1), (0.55, 0.45, 2.5))),
    _fireplace("fireplace-inset", "Wall fire", _inset_fire, ((1.0, 0.2, 0.55),), mount="wall", offered=False),
)
