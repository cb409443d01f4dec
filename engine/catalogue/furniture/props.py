"""Plants in pots. Each is drawn about the origin."""

from functools import partial
from math import cos, radians, sin

from engine.catalogue.blueprint import Blueprint, Sketch

HOUSE_PLANT = (0.74, 0.74, 1.32)  # the box about its stem that `house_plant` keeps within


def foliage(s: Sketch, low: float, high: float, count: int, leaf: float, spread: float) -> None:
    """Leaves on stalks, set round by the golden angle; the higher ones stand more upright."""
    for index in range(count):
        turn, share = index * 137.5, index / (count - 1)
        out, tilt = spread * (1 - 0.75 * share), 75 - 55 * share
        u, v = -sin(radians(turn)), cos(radians(turn))
        z = low + (high - low - leaf * 0.9) * (0.25 + 0.75 * share)
        bend, tip = (u * out * 0.3, v * out * 0.3, (low + 2 * z) / 3), (u * out, v * out, z)
        s.tube("leaf", ((0, 0, low - 0.02), bend, tip), leaf / 60)
        s.leaf(("leaf", "young_leaf")[index % 3 == 0], tip, leaf, tilt=tilt, turn=turn)


def plant_pot(s: Sketch, finish: str, r: float, height: float) -> None:
    """Filled with earth."""
    outline = ((0, 0), (0.75, 0), (0.95, 0.4), (1, 1), (0.9, 1), (0.9, 0.85))
    s.lathe(finish, (0, 0), [(out * r, up * height) for out, up in outline])
    s.lathe("gap", (0, 0), ((r * 0.9, height * 0.9), (0, height * 0.9)))


def house_plant(s: Sketch) -> None:
    """For the floor."""
    plant_pot(s, "ceramic", 0.15, 0.32)
    foliage(s, 0.3, 1.3, 22, 0.24, 0.12)


def pot_plant(s: Sketch, finish: str = "clay") -> None:
    """For a table, in a pot of that finish."""
    plant_pot(s, finish, 0.055, 0.1)
    foliage(s, 0.09, 0.28, 13, 0.09, 0.04)


def _bushy_plant(s: Sketch) -> None:
    plant_pot(s, "ceramic", 0.15, 0.26)
    foliage(s, 0.24, 0.75, 20, 0.2, 0.1)


_plant = partial(Blueprint, label="plant", kind="plant", coarse=True, any_size=True, offered=False)
BLUEPRINTS = (
    _plant("tall-plant", "Tall plant", house_plant, ((0.66, 0.66, 1.3),)),
    _plant("bushy-plant", "Bushy plant", _bushy_plant, ((0.55, 0.55, 0.75),)),
    _plant("pot-plant", "Pot plant", pot_plant, ((0.22, 0.24, 0.28),), mount="surface"),
)
