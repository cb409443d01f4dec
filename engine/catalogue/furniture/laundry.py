"""Washing machines."""

from functools import partial

from engine.catalogue.blueprint import SHUT, Blueprint, Ring, Sketch, around, sizes
from engine.catalogue.furniture.insides import PLAY, hinged
from engine.catalogue.furniture.joinery import posts


def _front_loader(s: Sketch, body: str = "appliance", door: str = "steel") -> None:
    face, fascia, r = 0.035 - s.y, s.h - 0.14, min(s.x, s.h * 0.36) * 0.76
    posts(s, "dark", 0.02, 0.04, 0.05)
    hub, z = (0, face, fascia * 0.58), fascia + 0.07
    if s.opening:
        _drum(s, body, face, hub[2], r - 0.045, fascia)
    else:
        s.box("gap", (0.008 - s.x, s.x - 0.008), (face + 0.008, s.y - 0.008), (0.02, s.h - 0.02), 0)
        for zs in ((0.015, 0.1), (0.103, fascia), (fascia + 0.003, s.h)):
            s.box(body, s.xs, (face, face + 0.03), zs, 0.006)
        s.box(body, s.xs, (face + 0.022, s.y), (0.015, s.h), 0.006)
    with hinged(s, (-r, r), face - 0.004, around(hub[2], r), on_left=True, confined=False):
        s.dial(door, hub, ((r, 0), (r, 0.02), (r - 0.015, 0.035), (r - 0.04, 0.035), (r - 0.05, 0.026)))
        s.dial("screen", hub, ((r - 0.05, 0.026), (r - 0.085, 0.022), (r - 0.1, 0.004)))
        s.dial("drum", hub, ((r - 0.1, 0.004), (r * 0.3, 0.016), (0, 0.02)))
        if s.opening:  # its inner face
            s.dial("drum", hub, ((0, 0.002), (r - 0.05, 0.002)))
            s.dial(door, hub, ((r - 0.05, 0.002), (r, 0)))
    s.dial("steel", (0, face, z), ((0.038, 0), (0.034, 0.022), (0, 0.022)))
    s.box("screen", (0.08, s.x - 0.04), (face - 0.002, face), around(z, 0.055), 0)
    s.box(body, (0.025 - s.x, -0.08), (face - 0.005, face + 0.005), around(z, 0.09))
    s.box("gap", (0.06 - s.x, -0.115), (face - 0.006, face), around(z - 0.025, 0.008), 0)


def _drum(s: Sketch, body: str, face: float, z: float, mouth: float, fascia: float) -> None:
    """The cabinet, with a round mouth of that radius at height `z`, and a steel drum behind it."""
    front, back = face + PLAY, s.y - 0.06
    for zs in ((0.015, 0.1), (fascia + 0.003, s.h)):
        s.box(body, s.xs, (face, s.y), zs, 0.006)
    outline = Ring(s.xs, (0.094, fascia + 0.009), 0, 0)
    circle = Ring(around(0, 2 * mouth), around(z, 2 * mouth), mouth, mouth)
    outside = outline.profile((SHUT, s.y), (0, s.y), (0, front + 0.004), (0.004, front))
    s.shell(body, [*outside, *circle.profile((0, front), (0, back), (0, back), (SHUT, back))])
    with s.intangible():
        s.shell(
            "gap", circle.profile((-0.012, front - 0.0005), (0.004, front - 0.0005), (0.004, front + 0.05))
        )
        s.shell("drum", circle.profile((0.004, front + 0.05), (0.004, back - 0.004), (SHUT, back - 0.004)))


_SIZES = sizes((0.6,), (0.45, 0.6), (0.85,))
_washer = partial(Blueprint, label="washing_machine", kind="washing_machine", top=True, coarse=True)
BLUEPRINTS = (
    _washer("washer", "Washing machine", _front_loader, _SIZES),
    _washer(
        "washer-steel", "Steel washing machine", partial(_front_loader, body="steel", door="dark"), _SIZES
    ),
    _washer("washer-stacked", "Stacked washer", _front_loader, _SIZES[1:], mount="surface", offered=False),
)
