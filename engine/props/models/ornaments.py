"""Vases, small plants, candles, frames and clocks."""

from functools import partial

from engine.catalogue.blueprint import Sketch, around
from engine.catalogue.furniture.props import foliage, plant_pot, pot_plant
from engine.props.models.sort import DRUM, MAIN, Lump, Sort, spun, stemmed, upright

_BELLIED = ((0, 0), (0.62, 0), (0.96, 0.2), (1, 0.42), (0.69, 0.68), (0.38, 0.84), (0.41, 1), (0, 0.94))
_ROUND = ((0, 0), (0.5, 0), (0.88, 0.2), (1, 0.48), (0.84, 0.76), (0.36, 0.93), (0.38, 1), (0, 0.94))


def _sprigs(s: Sketch) -> None:
    s.lathe(MAIN, (0, 0), [(r * 0.06, up * 0.19) for r, up in _BELLIED])
    foliage(s, 0.19, 0.42, 9, 0.085, 0.05)


def _flowers(s: Sketch) -> None:
    s.lathe(MAIN, (0, 0), ((0, 0), (0.042, 0), (0.05, 0.05), (0.034, 0.16), (0, 0.15)))
    foliage(s, 0.15, 0.27, 5, 0.075, 0.025)
    heads = (
        (0.055, 0.01, 0.29),
        (-0.05, 0.03, 0.3),
        (0, -0.055, 0.28),
        (0.005, 0.005, 0.33),
        (0, 0.06, 0.27),
    )
    for x, y, z in heads:
        s.tube("leaf", ((0, 0, 0.14), (x * 0.4, y * 0.4, z - 0.07), (x, y, z)), 0.002)
        s.ball("tone_3", (x, y, z), 0.018, 0.026)


def _succulent(s: Sketch) -> None:
    plant_pot(s, MAIN, 0.045, 0.07)
    for index in range(10):
        s.leaf(
            ("leaf", "young_leaf")[index % 2], (0, 0, 0.06), 0.065, tilt=55 - index * 5, turn=index * 137.5
        )


def _candle(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (1, 0), (1, 0.9), (0.8, 0.9), (0, 0.86)))
    s.rod("dark", (0, 0, s.h * 0.85), (0, 0, s.h), 0.0012)


def _candlestick(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (1, 0), (1, 0.03), (0.2, 0.07), (0.16, 0.36), (0.4, 0.4), (0.4, 0.45), (0, 0.45)))
    spun(s, "paper", ((0.28, 0.45), (0.22, 0.97), (0, 1)))


def _frame(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, 0.012), 0.002)
    s.box(MAIN, s.xs, around(0, 0.016), (0.012, s.h), 0.002)
    s.print("paper", around(0, s.w - 0.018), (-0.009, -0.009), (0.021, s.h - 0.009))
    art = "art_hills" if s.w > s.h else "art_leaves"
    s.print(art, around(0, s.w - 0.05), (-0.01, -0.01), (0.037, s.h - 0.025))


def _clock(s: Sketch) -> None:
    s.box(MAIN, s.xs, (0.003 - s.y, s.y), (0, s.h), 0.012)
    s.dial("paper", (0, 0.003 - s.y, s.h / 2), ((s.x * 0.78, 0), (s.x * 0.78, 0.001), (0, 0.001)))
    s.print("dark", around(0, 0.003), (-s.y, -s.y), (s.h / 2, s.h * 0.82))
    s.print("dark", (0, s.x * 0.45), (-s.y, -s.y), around(s.h / 2, 0.004))


def _door_keys(s: Sketch) -> None:
    s.lathe(MAIN, (0.016 - s.x, 0), ((0.016, 0), (0.014, s.h), (0.012, 0)))
    for y, turn in ((0.009, 18), (-0.009, -22)):
        s.box(MAIN, (-0.008, s.x - 0.003), around(y, 0.009), (0, s.h / 2), 0, turn=turn)


_POTTERY = ("ceramic", "clay", "tone_4")
_FRAMES = ((0.13, 0.055, 0.18), (0.18, 0.055, 0.14))
SORTS = {
    "vase": Sort(
        partial(spun, finish=MAIN, outline=_BELLIED),
        ((0.14, 0.14, 0.23), (0.11, 0.11, 0.18)),
        0.9,
        _POTTERY,
        DRUM,
    ),
    "round_vase": Sort(
        partial(spun, finish=MAIN, outline=_ROUND), upright(0.12, 0.12), 0.5, _POTTERY, DRUM, "vase"
    ),
    "sprigs": Sort(_sprigs, upright(0.274, 0.42), 1.1, ("ceramic",), stemmed(0.44, 0.45), "vase"),
    "flowers": Sort(_flowers, upright(0.204, 0.356), 1.0, _POTTERY, stemmed(0.49, 0.45), "vase"),
    "pot_plant": Sort(
        partial(pot_plant, finish=MAIN), upright(0.264, 0.28), 0.9, ("clay", "ceramic"), stemmed(0.42, 0.36)
    ),
    "succulent": Sort(
        _succulent, upright(0.13, 0.13), 0.4, ("clay", "ceramic"), stemmed(0.69, 0.54), "pot_plant"
    ),
    "candle": Sort(_candle, upright(0.07, 0.09, 0.13), 0.3, ("paper", "amber", "tone_2"), DRUM),
    "candlestick": Sort(_candlestick, upright(0.075, 0.27, 0.22), 0.35, ("metal",), DRUM, "candle"),
    "photo_frame": Sort(
        _frame,
        _FRAMES,
        0.3,
        ("wood", "dark"),
        (Lump("box", (0, 0.07)), Lump("box", (0.07, 1), ys=(-0.3, 0.3))),
    ),
    "clock": Sort(_clock, ((0.085, 0.05, 0.085),), 0.2, ("wood", "tone_5", "tone_3")),
    "keys": Sort(_door_keys, ((0.07, 0.044, 0.006),), 0.05, ("cutlery",)),
}
