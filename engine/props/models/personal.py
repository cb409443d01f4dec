"""Toiletries, towels, clothes, shoes and toys."""

from engine.catalogue.blueprint import SHUT, SIDES, Ring, Sketch, around
from engine.props.models.sort import CLOTHS, DRUM, MAIN, TONES, Sort, spun, upright


def _dispenser(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (1, 0), (1, 0.62), (0.75, 0.71), (0.36, 0.75), (0, 0.75)))
    s.rod("dark", (0, 0, s.h * 0.74), (0, 0, s.h - 0.004), 0.009, 0.004)
    s.box("dark", around(0, 0.01), (-s.y, 0.006), (s.h - 0.008, s.h), 0)


def _shampoo(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.96, 0), (0.96, 0.76), (0.5, 0.85), (0, 0.85)))
    spun(s, "paper", ((1, 0.22), (1, 0.58)))
    spun(s, "dark", ((0.5, 0.85), (0.5, 1), (0, 1)))


def _cream(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.96, 0), (0.96, 0.7)))
    spun(s, "wood", ((0, 0.7), (1, 0.7), (1, 1), (0, 1)))


def _perfume(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, s.h * 0.72), 0.006)
    s.disc("metal", (0, 0), 0.012, (s.h * 0.72, s.h))


def _toothbrushes(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.85, 0), (1, 0.52), (0.9, 0.52), (0.78, 0.06), (0, 0.06)))
    for finish, x in (("wood", -0.02), ("tone_4", 0.02)):
        s.rod(finish, (-x / 2, x / 4, 0.014), (x, x / 4, s.h - 0.002), 0.004)
        s.box("linen", around(x * 0.94, 0.008), (x / 4 - 0.014, x / 4), (s.h - 0.026, s.h - 0.002), 0)


def _soap(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, s.h), 0.009)


def _roll(s: Sketch) -> None:
    spun(s, MAIN, ((0.36, 0), (1, 0), (1, 1), (0.36, 1)))
    spun(s, "card", ((0.36, 1), (0.36, 0)))


def _folded(s: Sketch) -> None:
    """Two layers that meet in a fold at the front."""
    s.box(MAIN, s.xs, (-s.y, 0.04 - s.y), (0, s.h), s.h * 0.3)
    for zs in ((0, s.h * 0.52), (s.h * 0.48, s.h)):
        s.box(MAIN, s.xs, (0.012 - s.y, s.y), zs, s.h * 0.2)


def _shirt(s: Sketch) -> None:
    top = s.h - 0.004
    s.box(MAIN, s.xs, s.ys, (0, top), 0.009)
    s.box(MAIN, around(0, 0.022), (0.01 - s.y, s.y - 0.07), (top / 2, s.h - 0.002), 0)
    for side in SIDES:
        s.box(
            "linen", around(side * 0.03, 0.026), around(s.y - 0.05, 0.075), (top / 2, s.h), 0, turn=-side * 35
        )


def _shoe(s: Sketch) -> None:
    """Its toe is to the front."""
    last = Ring(s.xs, s.ys, s.x, s.x * 0.8, 1.4)
    s.loft("paper", last.profile((SHUT, 0), (0, 0), (0, 0.014)))
    collar = Ring(around(0, s.w * 0.78), (s.y - s.d * 0.45, s.y - 0.004), 0.03, 0.03, 1.2, s.h)
    vamp = Ring(around(0, s.w * 0.83), (0.045 - s.y, s.y), 0.035, 0.032, 1.4, s.h * 0.6)
    s.loft(
        MAIN, [*last.profile((0, 0.014), (0.003, s.h * 0.42)), vamp, collar, *collar.profile((0.007, s.h))]
    )
    s.loft("gap", collar.profile((0.007, s.h), (SHUT, s.h - 0.005)))


def _hat(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (1, 0), (1, 0.06), (0.62, 0.14), (0.58, 0.75), (0.42, 0.96), (0, 1)))
    spun(s, "dark", ((0.64, 0.13), (0.62, 0.4), (0.58, 0.4)))


def _teddy(s: Sketch) -> None:
    """It sits."""
    s.ball(MAIN, (0, 0.02, 0.062), 0.049, 0.062)
    s.ball(MAIN, (0, 0.012, 0.155), 0.045)
    s.ball("crumb", (0, -0.026, 0.146), 0.018)
    s.box("dark", around(0, 0.01), (-0.046, -0.04), around(0.151, 0.007), 0)
    for side in SIDES:
        s.ball(MAIN, (side * 0.034, 0.014, s.h - 0.017), 0.017)
        s.box("dark", around(side * 0.017, 0.006), (-0.029, -0.02), around(0.17, 0.006), 0)
        s.rod(MAIN, (side * 0.036, 0.018, 0.1), (side * 0.062, -0.008, 0.062), 0.016)
        s.ball(MAIN, (side * 0.062, -0.008, 0.062), 0.017)
        s.rod(MAIN, (side * 0.024, 0.012, 0.022), (side * 0.048, -0.046, 0.022), 0.02)
        s.ball("crumb", (side * 0.048, -0.046, 0.022), 0.021)


def _block(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, s.h), 0.003)


def _car(s: Sketch) -> None:
    s.box(MAIN, s.xs, around(0, s.d - 0.014), (0.01, s.h * 0.6), 0.007)
    s.box("wood", (-s.x * 0.6, s.x * 0.35), around(0, s.d - 0.02), (s.h * 0.5, s.h), 0.008)
    for side in SIDES:
        s.rod("dark", (side * s.x * 0.58, -s.y, 0.015), (side * s.x * 0.58, s.y, 0.015), 0.015)


def _ring_tower(s: Sketch) -> None:
    s.rod("wood", (0, 0, 0.01), (0, 0, s.h), 0.009)
    for index, finish in enumerate((MAIN, "tone_3", "tone_2", "tone_4")):
        s.disc(finish, (0, 0), s.y - index * 0.009, (index * 0.026, index * 0.026 + 0.026))


_BOTTLES = ("amber", "ceramic", "tone_4", "clay")
_PAINTS = ("tomato", "fruit", "tone_4", "young_leaf")
SORTS = {
    "soap_dispenser": Sort(_dispenser, upright(0.052, 0.15, 0.125), 0.3, _BOTTLES, DRUM),
    "shampoo": Sort(_shampoo, upright(0.052, 0.17, 0.14), 0.32, _BOTTLES, DRUM),
    "cream": Sort(_cream, upright(0.06, 0.05), 0.13, _BOTTLES, DRUM),
    "perfume": Sort(_perfume, ((0.055, 0.035, 0.09),), 0.18, ("amber", "tone_2", "tone_4")),
    "toothbrushes": Sort(_toothbrushes, upright(0.062, 0.18), 0.22, ("ceramic", "clay"), DRUM),
    "soap": Sort(_soap, ((0.08, 0.05, 0.025),), 0.1, TONES[:2]),
    "toilet_roll": Sort(_roll, upright(0.11, 0.098), 0.13, ("linen",), DRUM),
    "detergent": Sort(_shampoo, upright(0.1, 0.25), 1.6, ("appliance", "tone_4"), DRUM),
    "towel": Sort(_folded, ((0.26, 0.2, 0.048),), 0.35, ("towel", "linen")),
    "blanket": Sort(_folded, ((0.36, 0.28, 0.065),), 1.1, CLOTHS),
    "jumper": Sort(_folded, ((0.25, 0.21, 0.042),), 0.4, CLOTHS, label="clothes"),
    "shirt": Sort(_shirt, ((0.2, 0.215, 0.028),), 0.22, ("tone_1", "tone_4", "tone_2"), label="clothes"),
    "socks": Sort(_folded, ((0.08, 0.13, 0.04),), 0.06, CLOTHS, label="clothes"),
    "shoe": Sort(
        _shoe,
        ((0.084, 0.26, 0.085), (0.078, 0.235, 0.075)),
        0.38,
        ("leather", "dark", "linen", "second", "accent"),
    ),
    "hat": Sort(_hat, upright(0.17, 0.07), 0.1, ("wicker", "coat"), DRUM),
    "teddy": Sort(_teddy, ((0.16, 0.14, 0.21),), 0.2, ("coat",), label="toy"),
    "toy_block": Sort(_block, ((0.045, 0.045, 0.045),), 0.05, _PAINTS, label="toy"),
    "toy_car": Sort(_car, ((0.13, 0.065, 0.06),), 0.16, _PAINTS, label="toy"),
    "ring_tower": Sort(_ring_tower, upright(0.098, 0.13), 0.25, _PAINTS, DRUM, "toy"),
}
