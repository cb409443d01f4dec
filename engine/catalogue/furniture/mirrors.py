"""Mirrors. They are polished metal, and show no room."""

from contextlib import nullcontext
from functools import partial

from engine.catalogue.blueprint import SHUT, Blueprint, Ring, Sketch, around, sizes
from engine.catalogue.furniture.insides import BOARD, PLAY, hinged, inset

CABINET = (0.09, 1.2)  # a mirror at least so deep and at most so tall has a cupboard behind it


def _framed(
    s: Sketch, finish: str = "wood", rim: float = 0.022, bottom: float = 0.04, top: float = 0.04
) -> None:
    """`bottom` and `top` are the radii of the corners, as shares of half the shorter side."""
    half, face = min(s.w, s.h) / 2, s.d / 15 - s.y
    cabinet = s.opening and s.d >= CABINET[0] and s.h <= CABINET[1]
    back = face + BOARD if cabinet else s.y
    with hinged(s, s.xs, -s.y, (0, s.h), on_left=True) if cabinet else nullcontext():
        s.plate(finish, s.xs, (face, back), (0, s.h), bottom * half, top * half)
        radii = (max(0.002, share * half - rim) for share in (bottom, top))
        s.plate("looking_glass", (rim - s.x, s.x - rim), (-s.y, face), (rim, s.h - rim), *radii)
    if cabinet:
        front, floor = back + PLAY, s.y - 0.008
        steps = (
            (SHUT, s.y),
            (0, s.y),
            (0, front),
            (BOARD, front),
            (BOARD, floor),
            (BOARD, floor),
            (SHUT, floor),
        )
        s.shell(finish, Ring(s.xs, (0, s.h), bottom * half, top * half).profile(*steps))
        s.box("frosted_glass", inset(s.xs, BOARD), (front + 0.005, floor), around(s.h / 2, 0.006), 0)


_soft = partial(_framed, finish="metal", rim=0.01, bottom=0.22, top=0.22)
_round = partial(_framed, finish="metal", rim=0.012, bottom=1, top=1)
_arched = partial(_framed, finish="metal", rim=0.012, top=1)
_UPRIGHT = ((0.4, 0.03, 0.6), (0.5, 0.03, 0.7), (0.6, 0.03, 0.8))
_WIDE = ((0.8, 0.03, 0.6), (1.0, 0.03, 0.7), (1.2, 0.03, 0.7))
_ROUND = ((0.6, 0.03, 0.6), (0.7, 0.03, 0.7), (0.8, 0.03, 0.8))
_TALL = sizes((0.45, 0.55, 0.7), (0.03,), (1.5,))
_mirror = partial(Blueprint, label="mirror", kind="wall_mirror", mount="wall", coarse=True, any_size=True)
_tall = partial(_mirror, kind="tall_mirror")
BLUEPRINTS = (
    _mirror("mirror", "Timber-framed mirror", _framed, _UPRIGHT + _WIDE),
    _mirror("mirror-slim", "Slim-framed mirror", _soft, _UPRIGHT + _WIDE),
    _mirror("mirror-round", "Round mirror", _round, _ROUND),
    _mirror("mirror-arched", "Arched mirror", _arched, _UPRIGHT),
    _tall("mirror-tall", "Tall mirror", _framed, _TALL),
    _tall("mirror-tall-arched", "Tall arched mirror", _arched, _TALL),
    _tall("mirror-floor", "Floor mirror", _framed, ((0.6, 0.05, 1.7),), mount="floor", offered=False),
)
