"""Crockery, cutlery, pans and what stands on a worktop."""

from engine.catalogue.blueprint import SIDES, Sketch, around
from engine.props.models.sort import DRUM, GLAZES, MAIN, Lump, Sort, spun, upright


def _plate(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.68, 0), (1, 0.85), (1, 1), (0.8, 0.85), (0.73, 0.45), (0, 0.45)))


def _bowl(s: Sketch) -> None:
    outside = ((0, 0), (0.42, 0), (0.74, 0.3), (0.93, 0.68), (1, 1))
    spun(s, MAIN, (*outside, (0.95, 1), (0.87, 0.68), (0.68, 0.34), (0.38, 0.12), (0, 0.12)))


def _dish(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.76, 0), (1, 1), (0.96, 1), (0.75, 0.25), (0, 0.25)))


def _handle(s: Sketch, finish: str, zs: tuple[float, float], r: float) -> None:
    """On the right of a round body, in the width that it leaves."""
    (low, high), near, far = zs, s.d - s.x - s.y * 0.25, s.x - r
    bend = (high - low) * 0.2
    path = ((near, high), (far - bend / 2, high), (far, high - bend), (far - r, low + bend), (near, low))
    s.tube(finish, [(x, 0, z) for x, z in path], r)


def _mug(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.9, 0), (1, 0.08), (1, 1), (0.9, 1)), s.y - s.x)
    spun(s, "ceramic", ((0.9, 1), (0.86, 0.1), (0, 0.1)), s.y - s.x)
    _handle(s, MAIN, (s.h * 0.25, s.h * 0.8), 0.005)


def _glass(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.82, 0), (1, 1), (0.93, 1), (0.77, 0.1), (0, 0.1)))


def _wine_glass(s: Sketch) -> None:
    stem = ((0, 0), (0.85, 0), (0.1, 0.04), (0.09, 0.42))
    spun(s, MAIN, (*stem, (0.75, 0.53), (1, 0.68), (0.78, 1), (0.94, 0.68), (0.7, 0.55), (0, 0.46)))


def _fork(s: Sketch) -> None:
    s.box(MAIN, around(0, 0.011), (-s.y, s.y - 0.06), (0, s.h), 0)
    s.box(MAIN, s.xs, (s.y - 0.06, s.y - 0.04), (0, s.h), 0)
    for x in (0.002 - s.x, 0, s.x - 0.002):
        s.box(MAIN, around(x, 0.004), (s.y - 0.04, s.y), (0, s.h / 2), 0)


def _knife(s: Sketch) -> None:
    s.box(MAIN, (s.x - s.w * 0.7, s.x), (-s.y, -0.005), (0, s.h), 0)
    s.box("cutlery", s.xs, (-0.005, s.y), (0, s.h / 3), 0)


def _teapot(s: Sketch) -> None:
    outline = ((0, 0), (0.65, 0), (0.95, 0.2), (1, 0.42), (0.85, 0.68), (0.45, 0.84), (0, 0.87))
    spun(s, MAIN, outline)
    s.ball("wood", (0, 0, s.h - 0.011), 0.011)
    s.rod(MAIN, (-s.y * 0.8, 0, s.h * 0.3), (0.008 - s.x, 0, s.h * 0.72), 0.017, 0.008)
    loop = ((s.y * 0.8, 0.66), (s.x - 0.018, 0.7), (s.x - 0.006, 0.5), (s.y * 0.9, 0.22))
    s.tube(MAIN, [(x, 0, up * s.h) for x, up in loop], 0.006)


def _kettle(s: Sketch) -> None:
    spun(s, "dark", ((0, 0), (1, 0), (1, 0.07), (0, 0.07)))
    spun(s, MAIN, ((0.98, 0.07), (1, 0.2), (0.76, 0.84), (0.5, 0.92), (0, 0.94)))
    s.disc("dark", (0, 0), 0.013, (s.h * 0.92, s.h))
    s.tube("dark", ((0.055, 0, 0.165), (0.1, 0, 0.16), (s.x - 0.008, 0, 0.08), (0.07, 0, 0.05)), 0.008)
    s.rod(MAIN, (-0.055, 0, 0.11), (0.012 - s.x, 0, 0.17), 0.018, 0.009)


def _toaster(s: Sketch) -> None:
    s.box("dark", (0.015 - s.x, s.x - 0.025), (0.008 - s.y, s.y - 0.008), (0, 0.02), 0)
    s.soft(MAIN, (-s.x, s.x - 0.012), s.ys, (0.01, s.h - 0.002), 0.03)
    for side in SIDES:
        s.box("gap", around(-0.006, 0.16), around(side * 0.026, 0.026), (s.h - 0.01, s.h), 0)
    s.box("dark", (s.x - 0.02, s.x), around(0, 0.04), around(s.h * 0.65, 0.012), 0)


def _coffee_pot(s: Sketch) -> None:
    x = s.y - s.x
    spun(s, MAIN, ((0, 0), (1, 0), (0.68, 0.4), (0.68, 0.46), (0.98, 0.82), (0, 0.92)), x)
    s.rod("dark", (x, 0, s.h * 0.9), (x, 0, s.h), 0.006, 0.01)
    s.tube("dark", ((x + 0.04, 0, s.h * 0.77), (s.x - 0.02, 0, s.h * 0.77), (s.x - 0.008, 0, 0.08)), 0.007)


def _pot(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.9, 0), (0.97, 0.08), (0.97, 0.7), (1, 0.7), (1, 0.75), (0.6, 0.84), (0, 0.86)))
    s.disc("dark", (0, 0), 0.018, (s.h * 0.85, s.h))
    for side in SIDES:
        s.box(MAIN, (side * s.y * 0.9, side * s.x), around(0, 0.07), around(s.h * 0.62, 0.012))


def _utensils(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (0.85, 0), (0.85, 0.5), (0.77, 0.5), (0.77, 0.1), (0, 0.1)))
    for x, y, top in ((-0.034, 0.012, 0.97), (0.033, 0.018, 0.9), (0.004, -0.03, 1.0)):
        s.rod("wood", (-x / 2, -y / 2, 0.035), (x, y, s.h * top - 0.05), 0.005)
        s.lathe("wood", (x, y), [(r, s.h * top - down) for r, down in _SPOON], 0.3)


def _board(s: Sketch) -> None:
    s.slab(MAIN, s.xs, s.ys, (0, s.h), 0.025)


def _tray(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, s.h * 0.4), 0)
    for side in SIDES:
        s.box(MAIN, s.xs, (side * s.y, side * (s.y - 0.007)), (s.h * 0.4, s.h), 0)
        s.box(MAIN, (side * s.x, side * (s.x - 0.007)), around(0, s.d - 0.014), (s.h * 0.4, s.h), 0)


def _canister(s: Sketch) -> None:
    s.lathe(MAIN, (0, 0), ((0, 0), (s.y - 0.002, 0), (s.y - 0.002, s.h - 0.016)))
    s.lathe("wood", (0, 0), ((0, s.h - 0.016), (s.y, s.h - 0.016), (s.y, s.h), (0, s.h)))


def _mill(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (1, 0), (0.95, 0.15), (0.65, 0.45), (0.9, 0.7), (0.6, 0.76), (0.95, 0.88), (0, 1)))


_SPOON = ((0, 0.066), (0.017, 0.045), (0.021, 0.025), (0.014, 0.006), (0, 0))
_HANDLED = (Lump("cylinder", xs=(-1, 0.45)),)
_MIDDLE = (Lump("cylinder", xs=(-0.7, 0.7)),)
_PLATE = (Lump("cylinder", (0, 0.45)),)
SORTS = {
    "plate": Sort(_plate, upright(0.25, 0.026), 0.55, ("ceramic",), _PLATE),
    "side_plate": Sort(_plate, upright(0.18, 0.022), 0.28, ("tone_4", "tone_2"), _PLATE, "plate"),
    "bowl": Sort(_bowl, ((0.15, 0.15, 0.065), (0.12, 0.12, 0.055)), 0.3, GLAZES, DRUM),
    "serving_bowl": Sort(_bowl, upright(0.23, 0.1), 0.8, ("wood", "clay", "ceramic"), DRUM, "bowl"),
    "dish": Sort(_dish, upright(0.27, 0.045), 0.8, ("ceramic", "wood"), (Lump("cylinder", (0, 0.25)),)),
    "key_dish": Sort(_dish, upright(0.14, 0.03), 0.2, ("clay",), (Lump("cylinder", (0, 0.25)),), "dish"),
    "mug": Sort(_mug, ((0.11, 0.08, 0.095),), 0.32, (*GLAZES, "tone_3"), _HANDLED),
    "glass": Sort(_glass, upright(0.07, 0.11), 0.22, ("glassware",), DRUM),
    "wine_glass": Sort(_wine_glass, upright(0.076, 0.18), 0.16, ("glassware",), DRUM, "glass"),
    "fork": Sort(_fork, ((0.024, 0.19, 0.006),), 0.045, ("cutlery",)),
    "knife": Sort(_knife, ((0.018, 0.21, 0.007),), 0.06, ("cutlery",)),
    "kitchen_knife": Sort(_knife, ((0.032, 0.25, 0.016),), 0.16, ("dark",), label="knife"),
    "teapot": Sort(_teapot, ((0.21, 0.14, 0.135),), 0.75, (*GLAZES, "clay"), _MIDDLE),
    "kettle": Sort(_kettle, ((0.22, 0.156, 0.2),), 1.1, ("enamel", "steel"), _MIDDLE),
    "toaster": Sort(_toaster, ((0.27, 0.16, 0.18),), 1.6, ("enamel", "steel")),
    "coffee_pot": Sort(_coffee_pot, ((0.138, 0.1, 0.19),), 0.55, ("steel",), _HANDLED),
    "pot": Sort(_pot, ((0.28, 0.21, 0.15), (0.23, 0.17, 0.125)), 1.9, ("steel", "tone_3", "tone_5"), _MIDDLE),
    "utensils": Sort(_utensils, upright(0.12, 0.29), 0.8, ("ceramic", "clay"), DRUM),
    "chopping_board": Sort(_board, ((0.36, 0.24, 0.02),), 1.1, ("wood",)),
    "tray": Sort(_tray, ((0.36, 0.24, 0.025),), 0.5, ("dark_wood", "wicker"), (Lump("box", (0, 0.4)),)),
    "canister": Sort(_canister, upright(0.1, 0.14, 0.19, 0.11), 0.8, GLAZES, DRUM),
    "mill": Sort(_mill, upright(0.052, 0.15), 0.15, ("wood", "dark_wood", "ceramic"), DRUM),
}
