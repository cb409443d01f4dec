"""Washing machines."""

from functools import partial

from engine.catalogue.blueprint import Blueprint, Sketch, around, sizes
from engine.catalogue.furniture.joinery import posts


def _front_loader(s: Sketch, body: str = "appliance", door: str = "steel") -> None:
    face, fascia, r = 0.035 - s.y, s.h - 0.14, min(s.x, s.h * 0.36) * 0.76
    posts(s, "dark", 0.02, 0.04, 0.05)
    s.box("gap", (0.008 - s.x, s.x - 0.008), (face + 0.008, s.y - 0.008), (0.02, s.h - 0.02), 0)
    for zs in ((0.015, 0.1), (0.103, fascia), (fascia + 0.003, s.h)):
        s.box(body, s.xs, (face, face + 0.03), zs, 0.006)
    s.box(body, s.xs, (face + 0.022, s.y), (0.015, s.h), 0.006)
    hub, z = (0, face, fascia * 0.58), fascia + 0.07
    s.dial(door, hub, ((r, 0), (r, 0.02), (r - 0.015, 0.035), (r - 0.04, 0.035), (r - 0.05, 0.026)))
    s.dial("screen", hub, ((r - 0.05, 0.026), (r - 0.085, 0.022), (r - 0.1, 0.004)))
    s.dial("drum", hub, ((r - 0.1, 0.004), (r * 0.3, 0.016), (0, 0.02)))
    s.dial("steel", (0, face, z), ((0.038, 0), (0.034, 0.022), (0, 0.022)))
    s.box("screen", (0.08, s.x - 0.04), (face - 0.002, face), around(z, 0.055), 0)
    s.box(body, (0.025 - s.x, -0.08), (face - 0.005, face + 0.005), around(z, 0.09))
    s.box("gap", (0.06 - s.x, -0.115), (face - 0.006, face), around(z - 0.025, 0.008), 0)


_SIZES = sizes((0.6,), (0.45, 0.6), (0.85,))
_washer = partial(Blueprint, label="washing_machine", kind="washing_machine", top=True, coarse=True)
BLUEPRINTS = (
    _washer("washer", "Washing machine", _front_loader, _SIZES),
    _washer(
        "washer-steel", "Steel washing machine", partial(_front_loader, body="steel", door="dark"), _SIZES
    ),
    _washer("washer-stacked", "Stacked washer", _front_loader, _SIZES[1:], mount="surface", offered=False),
)
