"""Bunk beds and cots. A bunk's ladder is at its foot, so that either side may meet a wall."""

from functools import partial
from itertools import product

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, around, divide, fit, sideways
from engine.catalogue.furniture.beds import made_up
from engine.catalogue.furniture.insides import side_drawers
from engine.catalogue.furniture.joinery import legs, posts, rails

POST = 0.055


def _bunk(s: Sketch, frame: str = "wood", boarded: bool = False) -> None:
    """With `boarded`, its ends are panels and it has drawers under it."""
    x, y, upper = s.x - POST, s.y - POST, s.h - 0.47
    ladder = x - 0.4  # the stile on the left; a post is the other
    posts(s, frame, s.h, POST)
    for deck, throw in ((0.22, "accent"), (upper, "second")):
        rails(s, frame, (deck, deck + 0.12), 0.025, 0.012)
        s.box("wood", (-x, x), (-y, y), (deck + 0.02, deck + 0.05), 0)
        made_up(s, (0.028 - s.x, s.x - 0.028), (0.03 - s.y, y), (deck + 0.06, deck + 0.2), throw)
        bars = [(deck + 0.12, deck + 0.45)] if boarded else [around(deck + up, 0.065) for up in (0.26, 0.41)]
        for zs in bars:
            s.box(frame, (-x, x), around(s.y - POST / 2, 0.022), zs)
            s.box(frame, (-x, ladder), around(POST / 2 - s.y, 0.022), zs)
    for side, up in product(SIDES, (0.26, 0.41)):
        s.box(frame, around(side * (s.x - POST / 2), 0.022), (-y, y), around(upper + up, 0.065))
    s.box(frame, (ladder - 0.04, ladder), (-s.y, -y), (0, s.h))
    for z, _ in divide((0.28, upper + 0.06), 3)[1:]:
        s.rod("wood", (ladder, POST / 2 - s.y, z), (x, POST / 2 - s.y, z), 0.018)
    if boarded:
        base = (0.03 - s.x, s.x - 0.03), (0.014 - s.y, s.y - 0.014), (0.02, 0.22)
        side_drawers(s, frame, base, 0, (s.x - 0.012, 0.018), (-y, y), (0.02, 0.212))


def _cot_bedding(s: Sketch, base: float) -> None:
    x, y = s.x - 0.035, s.y - 0.035
    s.soft("linen", (-x, x), (-y, y), (base, base + 0.11), 0.03)
    s.cloth("second", (-x, x), (0.03 - y, 0.05), (base + 0.05, base + 0.128), 0.03)
    s.cloth("duvet", (-x, x), (0, 0.14), (base + 0.05, base + 0.14), 0.03)


def _slatted_cot(s: Sketch) -> None:
    base, y = 0.26, s.y - 0.04
    posts(s, "lacquer", s.h - 0.02, 0.04)
    rails(s, "lacquer", (base - 0.04, base + 0.03), 0.022, 0.009)
    for side in SIDES:
        x = side * (s.x - 0.02)
        s.box("lacquer", around(0, s.w - 0.08), around(side * (s.y - 0.02), 0.016), (base, s.h - 0.02), 0)
        s.box("wood", s.xs, (side * s.y, side * y), (s.h - 0.02, s.h), 0.006)
        s.box("wood", around(x, 0.028), (-y, y), (s.h - 0.07, s.h - 0.035), 0.008)
        for slat, _ in divide((-y, y), fit(s.d, 0.085))[1:]:
            s.box("lacquer", around(x, 0.012), around(slat, 0.028), (base, s.h - 0.06), 0)
    _cot_bedding(s, base)


def _spindle_cot(s: Sketch) -> None:
    base, x, y = 0.28, s.x - 0.016, s.y - 0.016
    legs(s, "wood", base - 0.02, 0.09, 0.024, 0.04)
    s.slab("wood", s.xs, s.ys, (base - 0.035, base), 0.03)
    rails(s, "wood", (s.h - 0.03, s.h), 0.032, 0)
    along = [(x, v) for v, _ in divide((-y, y), fit(s.d, 0.075))]
    across = [(u, -y) for u, _ in divide((-x, x), fit(s.w, 0.075))]
    for side, (u, v) in product(SIDES, along + across):
        s.rod("wood", (side * u, side * v, base), (side * u, side * v, s.h - 0.02), 0.009)
    _cot_bedding(s, base)


_BUNKS = ((1.0, 2.05, 1.65),)
_COTS = ((0.66, 1.26, 0.9), (0.76, 1.46, 0.9))
_bunks = partial(Blueprint, label="bed", kind="bunk")
_cot = partial(Blueprint, label="bed", kind="cot")
BLUEPRINTS = (
    _bunks("bunk", "Bunk bed", _bunk, _BUNKS),
    _bunks("bunk-painted", "Bunk bed with drawers", partial(_bunk, frame="lacquer", boarded=True), _BUNKS),
    _bunks("bunk-wide", "Wide bunk bed", _bunk, ((1.6, 2.05, 1.75),), offered=False),
    _cot("cot", "Cot", _slatted_cot, _COTS),
    _cot("cot-spindle", "Spindle cot", _spindle_cot, _COTS),
    _cot(
        "cot-side-on", "Cot, side on", partial(sideways, draw=_slatted_cot), ((1.3, 0.7, 0.9),), offered=False
    ),
)
