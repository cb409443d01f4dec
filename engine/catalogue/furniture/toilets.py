"""Toilets, with their lids down."""

from functools import partial

from engine.catalogue.blueprint import SHUT, Blueprint, Ring, Sketch, Span, around
from engine.catalogue.furniture.bathware import eased

SEAT = 0.44  # the top of the lid
WIDEST_PAN = 0.39
# A pan from foot to rim: its share of the seat's width, its setback as a share of the depth, and its height.
_SKIRTED = ((0.7, 0.2, 0), (0.71, 0.19, 0.2), (0.79, 0.13, 0.5), (0.92, 0.045, 0.76), (0.98, 0.01, 0.92))
_WAISTED = (
    (0.68, 0.17, 0),
    (0.66, 0.18, 0.06),
    (0.52, 0.27, 0.18),
    (0.5, 0.28, 0.42),
    (0.68, 0.17, 0.58),
    (0.9, 0.05, 0.76),
    (0.98, 0.01, 0.92),
)
_HUNG = ((0.42, 0.55, 0), (0.64, 0.34, 0.08), (0.82, 0.17, 0.3), (0.94, 0.05, 0.62), (0.98, 0.01, 0.9))


def _pan(
    s: Sketch, shape: tuple[tuple[float, float, float], ...], zs: Span, hinge: float, seat: str = "porcelain"
) -> None:
    """From the front to the wall; its seat and lid end at `hinge`, and at the top of `zs`."""
    half, (low, top) = min(s.w, WIDEST_PAN) / 2, zs
    rim = top - 0.046
    rings = [
        Ring(
            around(0, 2 * half * share),
            (setback * s.d - s.y, s.y),
            half * share,
            0.03,
            1.25,
            low + up * (rim - low),
        )
        for share, setback, up in (*shape, (0.98, 0.01, 1))
    ]
    s.loft("porcelain", [*rings[0].profile((SHUT, low)), *rings, *rings[-1].profile((SHUT, rim))])
    lid = Ring((-half, half), (-s.y, hinge), half, 0.06, 1.25)
    s.loft("gap", lid.profile((0.012, rim), (0.012, top - 0.02)))
    for layer in ((rim + 0.003, rim + 0.02), (rim + 0.023, top - 0.003)):
        s.loft(seat, [*eased(lid, layer, 0.01), *lid.profile((SHUT, layer[1] + 0.003))])
    for x in (-0.075, 0.075):
        s.rod("metal", (x - 0.022, hinge, rim + 0.02), (x + 0.022, hinge, rim + 0.02), 0.012)


def _cistern(s: Sketch, depth: float, top: float, r: float) -> None:
    plan, low = Ring(s.xs, (s.y - depth, s.y), r, 0.012), SEAT - 0.05
    s.loft("porcelain", plan.profile((SHUT, low), (0.03, low), (0.014, low + 0.03), (0.006, top - 0.028)))
    s.loft("porcelain", [*eased(plan, (top - 0.03, top), 0.012), *plan.profile((SHUT, top))])


def _close_coupled(s: Sketch) -> None:
    depth = s.d * 0.26
    _pan(s, _SKIRTED, (0, SEAT), s.y - depth - 0.02)
    _cistern(s, depth, s.h - 0.004, 0.05)
    s.disc("metal", (0, s.y - depth / 2), 0.026, (s.h - 0.008, s.h))


def _classic(s: Sketch) -> None:
    depth = s.d * 0.28
    _pan(s, _WAISTED, (0, SEAT), s.y - depth - 0.02, "wood")
    _cistern(s, depth, s.h, 0.025)
    x, y, z = s.x - 0.07, s.y - depth, s.h - 0.085
    s.rod("metal", (x, y - 0.018, z), (x, y + 0.012, z), 0.012, 0.018)
    s.rod("metal", (x, y - 0.014, z), (x - 0.08, y - 0.014, z - 0.008), 0.005, 0.008)


def _wall_hung(s: Sketch) -> None:
    """On the tiled box that hides its cistern."""
    face = s.y - 0.16
    _pan(s, _HUNG, (0.1, SEAT), face - 0.05)
    s.box("porcelain", s.xs, (face + 0.002, s.y), (0, s.h - 0.022), 0.002)
    s.counter("tiled_wall", around(0, s.w - 0.02), (face, face + 0.004), (0, s.h - 0.022))
    s.box("wood", s.xs, (face - 0.008, s.y), (s.h - 0.022, s.h))
    s.plate("metal", around(0, 0.22), (face - 0.008, face), around(s.h - 0.17, 0.14), 0.012)
    for x, r in ((-0.04, 0.038), (0.055, 0.024)):
        s.dial("steel", (x, face - 0.008, s.h - 0.17), ((r, 0), (r, 0.003), (0, 0.003)))


def _pan_alone(s: Sketch, shape: tuple[tuple[float, float, float], ...] = _SKIRTED) -> None:
    """As plans give a toilet: no cistern, and often wider than any pan, which a shelf behind it makes up."""
    shelf = max(0.09, s.d - 0.52)
    _pan(s, shape, (0, s.h), s.y - shelf - 0.012)
    s.slab("porcelain", s.xs, (s.y - shelf, s.y), (0, s.h - 0.012), 0.025)
    s.disc("metal", (0, s.y - shelf / 2), 0.024, (s.h - 0.014, s.h - 0.008))


_STANDING = ((0.36, 0.52, 0.78), (0.38, 0.6, 0.78), (0.4, 0.66, 0.78))
_LOW = ((0.4, 0.56, 0.42), (0.5, 0.6, 0.42), (0.42, 0.75, 0.42), (0.58, 0.75, 0.42))
_toilet = partial(Blueprint, label="toilet", kind="toilet")
_given = partial(_toilet, offered=False)
BLUEPRINTS = (
    _toilet("toilet", "Close-coupled toilet", _close_coupled, _STANDING),
    _toilet("toilet-classic", "Classic toilet", _classic, _STANDING),
    _toilet("toilet-hung", "Wall-hung toilet", _wall_hung, ((0.5, 0.68, 1.1),)),
    _given("toilet-low", "Back-to-wall toilet", _pan_alone, _LOW),
    _given(
        "toilet-pan", "Wall-hung pan", partial(_pan_alone, shape=_HUNG), ((0.38, 0.55, 0.34),), mount="wall"
    ),
)
