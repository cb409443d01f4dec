"""Coat racks, shoe racks and shoe cabinets."""

from functools import partial

from engine.catalogue.blueprint import SHUT, SIDES, Blueprint, Ring, Sketch, Span, around, divide, fit, sizes
from engine.catalogue.furniture.joinery import HANDLE, carcass, fronts, legs, open_case, plinth, posts

COATS = ("second", "coat", "accent", "fabric")


def _coat(s: Sketch, finish: str, x: float, zs: Span, width: float) -> None:
    """Hung by its collar at the top of `zs`, with its back to the wall."""
    (hem, top), back = zs, s.y - 0.012
    thick = s.d - 0.022

    def ring(wide: float, deep: float, z: float) -> Ring:
        return Ring(around(x, width * wide), (back - thick * deep, back), width * wide * 0.4, 0.02, 0.8, z)

    body = [
        ring(0.92, 1, hem),
        ring(0.8, 0.92, top - 0.4),
        ring(0.84, 0.9, top - 0.2),
        ring(0.74, 0.8, top - 0.13),
        ring(0.36, 0.62, top - 0.06),
        ring(0.14, 0.45, top),
    ]
    s.loft(finish, [*body[0].profile((SHUT, hem)), *body, *body[-1].profile((SHUT, top))])
    front, cuff = back - thick * 0.92, max(hem + 0.04, top - 0.66)
    for side in SIDES:
        arm = (
            (0.22, 0.45, top - 0.12),
            (0.35, 0.52, top - 0.21),
            (0.39, 0.68, top - 0.42),
            (0.35, 0.88, cuff),
        )
        s.tube(
            finish,
            [(x + side * width * u, back - thick * v, z) for u, v, z in arm],
            width * 0.135,
            width * 0.115,
        )
        lapel = ((0.05, 0.42, top - 0.015), (0.15, 0.7, top - 0.1), (0.01, 0.9, top - 0.27))
        s.tube(finish, [(x + side * width * u, back - thick * v, z) for u, v, z in lapel], 0.022, 0.01)
    s.rod("gap", (x, front + 0.002, top - 0.27), (x, back - thick + 0.001, hem + 0.002), 0.003)
    for z in (top - 0.32, top - 0.42, top - 0.52):
        s.rod("dark", (x + 0.018, front - 0.009, z), (x + 0.018, front + 0.01, z), 0.009)


def _bag(s: Sketch, x: float, top: float, width: float) -> None:
    y, mouth = s.y - 0.06, top - 0.25
    s.soft("leather", around(x, width), around(y, 0.09), (mouth - 0.26, mouth), 0.025, puff=0.012)
    strap = ((-0.3, mouth - 0.02), (-0.1, top - 0.04), (0, top), (0.1, top - 0.04), (0.3, mouth - 0.02))
    s.tube("leather", [(x + u * width, y, z) for u, z in strap], 0.007)


def _hang_coats(s: Sketch, z: float, peg: str, first: int) -> None:
    """A row of pegs at height `z`. The longest coat reaches the bottom of the sketch."""
    places = divide(s.xs, max(2, fit(s.w, 0.26)))
    for index, (left, right) in enumerate(places):
        x, width = (left + right) / 2, min(0.3, right - left)
        s.rod(peg, (x, s.y - 0.01, z), (x, s.y - 0.1, z + 0.025), 0.008)
        s.ball(peg, (x, s.y - 0.1, z + 0.025), 0.015)
        if index == 2:
            _bag(s, x, z + 0.02, width - 0.03)
        else:
            _coat(
                s, COATS[(index + first) % len(COATS)], x, ((0, 0.15, 0, 0.06)[index % 4], z + 0.005), width
            )


def _peg_rail(s: Sketch) -> None:
    s.box("wood", s.xs, (s.y - 0.02, s.y), (s.h - 0.09, s.h))
    _hang_coats(s, s.h - 0.055, "wood", 1)


def _hat_shelf(s: Sketch) -> None:
    level = s.h - 0.085
    s.box("wood", s.xs, s.ys, (level - 0.02, level))
    s.box("lacquer", s.xs, (s.y - 0.016, s.y), (level - 0.13, level - 0.02))
    for side in SIDES:
        x = side * (s.x - 0.02)
        s.rod("metal", (x, s.y - 0.016, level - 0.11), (x, 0.05 - s.y, level - 0.022), 0.005)
    s.box("lacquer", s.xs, (s.y - 0.016, s.y), (level, s.h))
    s.shelf(s.xs, (-s.y, s.y - 0.016), (level, level + 0.2), "hats")
    _hang_coats(s, level - 0.085, "metal", 0)


def _shoe_rack(s: Sketch) -> None:
    posts(s, "metal", s.h - 0.004, 0.018)
    inner = (0.018 - s.x, s.x - 0.018)
    levels = (0.07, s.h * 0.56, s.h)
    for tier, z in enumerate(levels):
        for ys in divide(s.ys, 4, 0.014):
            s.box("wood", inner, ys, (z - 0.016, z), 0.003)
        for side in SIDES:
            s.box("metal", (side * s.x, side * inner[1]), around(0, s.d - 0.036), (z - 0.022, z - 0.004), 0)
        if tier < 2:
            s.shelf(inner, around(0, s.d - 0.004), (z, levels[tier + 1] - 0.022), "shoes")


def _shoe_bench(s: Sketch) -> None:
    plinth(s, "wood", 0.04)
    open_case(s, "wood", s.xs, (0.04, s.h - 0.05), fit(s.w, 0.55), 2, "shoes")
    s.soft("second", s.xs, s.ys, (s.h - 0.055, s.h), 0.022, puff=0.006)


def _tilting(s: Sketch) -> None:
    plinth(s, "lacquer", 0.06)
    opening = carcass(s, "lacquer", (0.008 - s.x, s.x - 0.008), (0.06, s.h - 0.022))
    fronts(s, "lacquer", *opening, fit(s.w, 0.65), 2, "bar", opens="flap")
    s.box("wood", s.xs, (0.008 - s.y, s.y), (s.h - 0.022, s.h))


def _caned(s: Sketch) -> None:
    legs(s, "wood", 0.13, 0.03 + HANDLE, 0.018, 0.008)
    opening = carcass(s, "wood", s.xs, (0.12, s.h))
    fronts(s, "wood", *opening, fit(s.w, 0.65), 2, "bar", panel="cane", opens="flap")


_RACKS = ((0.45, 0.2, 0.95), (0.6, 0.2, 0.95), (0.8, 0.22, 0.95), (1.0, 0.25, 0.95))
_LOW = sizes((0.5, 0.7, 0.9, 1.1), (0.3,), (0.48,))
_SLIM = ((0.5, 0.22, 0.9), (0.8, 0.24, 0.95), (1.05, 0.28, 1.0))
_coats = partial(Blueprint, label="shelves", kind="coat_rack", mount="wall", coarse=True)
_rack = partial(Blueprint, label="shelves", kind="shoe_rack", coarse=True)
_cabinet = partial(Blueprint, label="cabinet", kind="shoe_cabinet", top=True, coarse=True)
BLUEPRINTS = (
    _coats("coat-rack", "Coat rack with a shelf", _hat_shelf, _RACKS),
    _coats("coat-pegs", "Peg rail", _peg_rail, _RACKS),
    _rack("shoe-rack", "Shoe rack", _shoe_rack, _LOW),
    _rack("shoe-bench", "Shoe bench", _shoe_bench, _LOW[1:]),
    _cabinet("shoe-cabinet", "Shoe cabinet", _tilting, _SLIM, finish="paint"),
    _cabinet("shoe-cabinet-cane", "Cane shoe cabinet", _caned, _SLIM, finish="wood"),
)
