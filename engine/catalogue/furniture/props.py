"""Small things that stand on furniture, and a house plant. Each is drawn about the origin."""

from collections.abc import Callable
from functools import partial
from math import cos, radians, sin
from typing import NamedTuple

from engine.catalogue.blueprint import Blueprint, Sketch, around
from engine.catalogue.furniture.bathware import bottle, towel_pile
from engine.catalogue.furniture.cabinets import binders
from engine.catalogue.furniture.joinery import book_pile, vase


class Ornament(NamedTuple):
    """An ornament and the space that it takes, in metres."""

    draw: Callable[[Sketch], None]
    radius: float  # of the circle that it needs
    height: float


def _foliage(s: Sketch, low: float, high: float, count: int, leaf: float, spread: float) -> None:
    """Leaves on stalks, set round by the golden angle; the higher ones stand more upright."""
    for index in range(count):
        turn, share = index * 137.5, index / (count - 1)
        out, tilt = spread * (1 - 0.75 * share), 75 - 55 * share
        u, v = -sin(radians(turn)), cos(radians(turn))
        z = low + (high - low - leaf * 0.9) * (0.25 + 0.75 * share)
        bend, tip = (u * out * 0.3, v * out * 0.3, (low + 2 * z) / 3), (u * out, v * out, z)
        s.tube("leaf", ((0, 0, low - 0.02), bend, tip), leaf / 60)
        s.leaf(("leaf", "young_leaf")[index % 3 == 0], tip, leaf, tilt=tilt, turn=turn)


def _pot(s: Sketch, finish: str, r: float, height: float) -> None:
    outline = ((0, 0), (0.75, 0), (0.95, 0.4), (1, 1), (0.9, 1), (0.9, 0.85))
    s.lathe(finish, (0, 0), [(out * r, up * height) for out, up in outline])
    s.lathe("gap", (0, 0), ((r * 0.9, height * 0.9), (0, height * 0.9)))


def _house_plant(s: Sketch) -> None:
    _pot(s, "ceramic", 0.15, 0.32)
    _foliage(s, 0.3, 1.3, 22, 0.24, 0.12)


def _pot_plant(s: Sketch) -> None:
    _pot(s, "clay", 0.055, 0.1)
    _foliage(s, 0.09, 0.28, 13, 0.09, 0.04)


def _bushy_plant(s: Sketch) -> None:
    _pot(s, "ceramic", 0.15, 0.26)
    _foliage(s, 0.24, 0.75, 20, 0.2, 0.1)


def _sprigs(s: Sketch) -> None:
    vase(s, "ceramic", 0, 0, 0, 0.19)
    _foliage(s, 0.19, 0.42, 9, 0.085, 0.05)


def _vases(s: Sketch) -> None:
    vase(s, "clay", -0.045, 0.01, 0, 0.24)
    vase(s, "ceramic", 0.075, -0.02, 0, 0.14)


def _books(s: Sketch) -> None:
    book_pile(s, 0, 0, 0, ("second", "paper"))


def _fruit_bowl(s: Sketch) -> None:
    outline = ((0, 0), (0.05, 0), (0.1, 0.025), (0.13, 0.07), (0.124, 0.07), (0.095, 0.03), (0, 0.012))
    s.lathe("ceramic", (0, 0), outline)
    for x, y, z in ((0.045, 0, 0.055), (-0.025, 0.04, 0.055), (-0.025, -0.04, 0.055), (0, 0, 0.1)):
        s.ball("fruit", (x, y, z), 0.036)


def _laptop(s: Sketch) -> None:
    s.box("steel", around(0, 0.3), (-0.12, 0.08), (0, 0.012))
    s.box("dark", around(0, 0.26), (-0.04, 0.06), (0.011, 0.013), 0)
    s.box("steel", around(0, 0.3), around(0.11, 0.008), (0.005, 0.205), tilt=17)
    s.box("screen", around(0, 0.28), around(0.106, 0.004), (0.016, 0.196), 0, tilt=17)


def _jars(s: Sketch) -> None:
    for x, height in ((-0.055, 0.18), (0.055, 0.13)):
        s.disc("ceramic", (x, 0), 0.048, (0, height))
        s.disc("wood", (x, 0), 0.05, (height, height + 0.016))


def _kettle(s: Sketch) -> None:
    s.lathe("enamel", (0, 0), ((0, 0), (0.075, 0), (0.078, 0.03), (0.06, 0.16), (0.04, 0.18), (0, 0.185)))
    s.tube("dark", ((0.055, 0, 0.155), (0.105, 0, 0.15), (0.11, 0, 0.07), (0.07, 0, 0.045)), 0.008)
    s.rod("enamel", (-0.055, 0, 0.1), (-0.1, 0, 0.16), 0.018, 0.009)


def _board(s: Sketch) -> None:
    s.slab("wood", around(0, 0.32), around(0, 0.2), (0, 0.018), 0.03)
    s.ball("fruit", (0.07, 0.02, 0.05), 0.033)
    s.ball("young_leaf", (0, -0.02, 0.05), 0.033)


def _toiletries(s: Sketch) -> None:
    s.slab("wood", around(0, 0.19), around(0, 0.08), (0, 0.01), 0.03)
    bottle(s, "amber", (-0.058, 0, 0.01), 0.17)
    bottle(s, "clay", (-0.003, 0, 0.01), 0.13)
    s.disc("ceramic", (0.057, 0), 0.028, (0.01, 0.065))


def _towels(s: Sketch) -> None:
    towel_pile(s, (0, 0, 0), 0.26, 0.2, 3)


def _key_bowl(s: Sketch) -> None:
    s.lathe("clay", (0, 0), ((0, 0), (0.04, 0), (0.075, 0.035), (0.07, 0.035), (0.04, 0.01), (0, 0.008)))
    s.lathe("steel", (-0.01, 0), ((0.016, 0.01), (0.014, 0.014), (0.012, 0.01)))
    for y, turn in ((0.01, 25), (-0.01, -30)):
        s.box("steel", (-0.002, 0.045), around(y, 0.01), (0.014, 0.017), 0, turn=turn)


def _monitor(s: Sketch) -> None:
    """With its keyboard and mouse."""
    s.slab("steel", around(0, 0.2), (0.02, 0.17), (0, 0.008), 0.02)
    s.box("steel", around(0, 0.05), (0.112, 0.128), (0.008, 0.26))
    s.box("dark", around(0, 0.5), (0.092, 0.112), (0.11, 0.41))
    s.print("display", around(0, 0.484), (0.091, 0.091), (0.122, 0.402))
    s.box("steel", (-0.19, 0.12), (-0.17, -0.06), (0, 0.01))
    s.box("linen", (-0.183, 0.113), (-0.163, -0.067), (0.009, 0.013), 0)
    s.soft("linen", (0.16, 0.215), (-0.165, -0.07), (0, 0.026), 0.02)


def _binders(s: Sketch) -> None:
    binders(s, around(0, 0.19), around(0, 0.26), 0, 0.31, "second")


PROPS = {
    "house_plant": Ornament(_house_plant, 0.37, 1.32),
    "pot_plant": Ornament(_pot_plant, 0.135, 0.3),
    "sprigs": Ornament(_sprigs, 0.14, 0.44),
    "vases": Ornament(_vases, 0.125, 0.24),
    "books": Ornament(_books, 0.14, 0.06),
    "fruit_bowl": Ornament(_fruit_bowl, 0.13, 0.14),
    "laptop": Ornament(_laptop, 0.21, 0.21),
    "jars": Ornament(_jars, 0.11, 0.2),
    "kettle": Ornament(_kettle, 0.12, 0.19),
    "board": Ornament(_board, 0.19, 0.09),
    "toiletries": Ornament(_toiletries, 0.1, 0.19),
    "towels": Ornament(_towels, 0.165, 0.16),
    "key_bowl": Ornament(_key_bowl, 0.075, 0.04),
    "monitor": Ornament(_monitor, 0.275, 0.42),
    "binders": Ornament(_binders, 0.165, 0.32),
}

_plant = partial(Blueprint, label="plant", kind="plant", coarse=True, any_size=True, offered=False)
BLUEPRINTS = (
    _plant("tall-plant", "Tall plant", _house_plant, ((0.66, 0.66, 1.3),)),
    _plant("bushy-plant", "Bushy plant", _bushy_plant, ((0.55, 0.55, 0.75),)),
    _plant("pot-plant", "Pot plant", _pot_plant, ((0.22, 0.24, 0.28),), mount="surface"),
)
