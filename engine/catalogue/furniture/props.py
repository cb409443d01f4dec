"""Small things that stand on furniture, and a house plant. Each is drawn about the origin."""

from collections.abc import Callable
from math import cos, radians, sin
from typing import NamedTuple

from engine.catalogue.furniture.joinery import book_pile, vase
from engine.catalogue.sketch import Sketch, around


class Prop(NamedTuple):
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
        s.tube(
            "leaf",
            ((0, 0, low - 0.02), (u * out * 0.3, v * out * 0.3, (low + 2 * z) / 3), (u * out, v * out, z)),
            leaf / 60,
        )
        s.leaf(("leaf", "young_leaf")[index % 3 == 0], (u * out, v * out, z), leaf, tilt=tilt, turn=turn)


def _pot(s: Sketch, finish: str, r: float, height: float) -> None:
    s.lathe(
        finish,
        (0, 0),
        (
            (0, 0),
            (r * 0.75, 0),
            (r * 0.95, height * 0.4),
            (r, height),
            (r * 0.9, height),
            (r * 0.9, height * 0.85),
        ),
    )
    s.lathe("gap", (0, 0), ((r * 0.9, height * 0.9), (0, height * 0.9)))


def house_plant(s: Sketch) -> None:
    _pot(s, "ceramic", 0.15, 0.32)
    _foliage(s, 0.3, 1.3, 22, 0.24, 0.12)


def pot_plant(s: Sketch) -> None:
    _pot(s, "clay", 0.055, 0.1)
    _foliage(s, 0.09, 0.28, 13, 0.09, 0.04)


def sprigs(s: Sketch) -> None:
    vase(s, "ceramic", 0, 0, 0, 0.19)
    _foliage(s, 0.19, 0.42, 9, 0.085, 0.05)


def vases(s: Sketch) -> None:
    vase(s, "clay", -0.045, 0.01, 0, 0.24)
    vase(s, "ceramic", 0.075, -0.02, 0, 0.14)


def books(s: Sketch) -> None:
    book_pile(s, 0, 0, 0, ("second", "paper"))


def fruit_bowl(s: Sketch) -> None:
    s.lathe(
        "ceramic",
        (0, 0),
        ((0, 0), (0.05, 0), (0.1, 0.025), (0.13, 0.07), (0.124, 0.07), (0.095, 0.03), (0, 0.012)),
    )
    for x, y, z in ((0.045, 0, 0.055), (-0.025, 0.04, 0.055), (-0.025, -0.04, 0.055), (0, 0, 0.1)):
        s.ball("fruit", (x, y, z), 0.036)


def laptop(s: Sketch) -> None:
    s.box("steel", around(0, 0.3), (-0.12, 0.08), (0, 0.012))
    s.box("dark", around(0, 0.26), (-0.04, 0.06), (0.011, 0.013), 0)
    s.box("steel", around(0, 0.3), around(0.11, 0.008), (0.005, 0.205), tilt=17)
    s.box("screen", around(0, 0.28), around(0.106, 0.004), (0.016, 0.196), 0, tilt=17)


def jars(s: Sketch) -> None:
    for x, height in ((-0.055, 0.18), (0.055, 0.13)):
        s.disc("ceramic", (x, 0), 0.048, (0, height))
        s.disc("wood", (x, 0), 0.05, (height, height + 0.016))


def kettle(s: Sketch) -> None:
    s.lathe("enamel", (0, 0), ((0, 0), (0.075, 0), (0.078, 0.03), (0.06, 0.16), (0.04, 0.18), (0, 0.185)))
    s.tube("dark", ((0.055, 0, 0.155), (0.105, 0, 0.15), (0.11, 0, 0.07), (0.07, 0, 0.045)), 0.008)
    s.rod("enamel", (-0.055, 0, 0.1), (-0.1, 0, 0.16), 0.018, 0.009)


def board(s: Sketch) -> None:
    s.slab("wood", around(0, 0.32), around(0, 0.2), (0, 0.018), 0.03)
    s.ball("fruit", (0.07, 0.02, 0.05), 0.033)
    s.ball("young_leaf", (0, -0.02, 0.05), 0.033)


PROPS = {
    "house_plant": Prop(house_plant, 0.37, 1.32),
    "pot_plant": Prop(pot_plant, 0.135, 0.3),
    "sprigs": Prop(sprigs, 0.14, 0.44),
    "vases": Prop(vases, 0.125, 0.24),
    "books": Prop(books, 0.14, 0.06),
    "fruit_bowl": Prop(fruit_bowl, 0.13, 0.14),
    "laptop": Prop(laptop, 0.21, 0.21),
    "jars": Prop(jars, 0.11, 0.2),
    "kettle": Prop(kettle, 0.12, 0.19),
    "board": Prop(board, 0.19, 0.09),
}
