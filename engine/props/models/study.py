"""Books, files, boxes and what lies on a desk."""

from engine.catalogue.blueprint import SIDES, Sketch, around, divide
from engine.props.models.sort import DRUM, MAIN, TONES, Lump, Sort, spun, upright

COVER = 0.003


def _book(s: Sketch) -> None:
    """Standing, with its spine to the front."""
    inner, spine = around(0, s.w - 2 * COVER), 0.001 - s.y
    s.box("paper", inner, (spine + COVER, s.y - COVER), (COVER, s.h - COVER), 0)
    s.box(MAIN, inner, (spine, spine + COVER), (0, s.h), 0)
    for side in SIDES:
        s.box(MAIN, (side * s.x, side * inner[1]), (spine, s.y), (0, s.h), 0)
    title = (s.h * 0.68, s.h * 0.84) if s.w > 0.033 else (s.h * 0.82, s.h * 0.85)
    s.print("paper", around(0, s.w - 0.01), (-s.y, -s.y), title)


def _lying_book(s: Sketch) -> None:
    inner = (COVER, s.h - COVER)
    s.box("paper", around(0, s.w - 2 * COVER), (COVER - s.y, s.y - COVER), inner, 0)
    s.box(MAIN, s.xs, (-s.y, COVER - s.y), inner, 0)
    for zs in ((0, COVER), (inner[1], s.h)):
        s.box(MAIN, s.xs, s.ys, zs, 0)


def _magazine(s: Sketch) -> None:
    s.box("paper", s.xs, s.ys, (0, s.h - 0.001), 0)
    s.box(MAIN, around(0, s.w - 0.02), (0.01 - s.y, s.y - 0.06), (s.h / 2, s.h), 0)
    s.box("dark", around(0, s.w * 0.6), around(s.y - 0.03, 0.018), (s.h / 2, s.h), 0)


def _notebook(s: Sketch) -> None:
    s.box("paper", around(0, s.w - 0.004), around(0, s.d - 0.004), (0.002, s.h - 0.002), 0)
    for zs in ((0, 0.002), (s.h - 0.002, s.h)):
        s.box(MAIN, s.xs, s.ys, zs, 0)
    s.box(MAIN, (-s.x, 0.002 - s.x), s.ys, (0.002, s.h - 0.002), 0)


def _binder(s: Sketch) -> None:
    s.box(MAIN, s.xs, (0.001 - s.y, s.y), (0, s.h), 0)
    s.print("paper", around(0, 0.034), (-s.y, -s.y), (s.h * 0.45, s.h * 0.88))
    s.print("gap", around(0, 0.018), (-s.y, -s.y), around(s.h * 0.2, 0.018))


def _box(s: Sketch) -> None:
    s.box(MAIN, around(0, s.w - 0.008), around(0, s.d - 0.008), (0, s.h - 0.03), 0)
    s.box(MAIN, s.xs, s.ys, (s.h - 0.03, s.h), 0.002)
    s.print("paper", around(0, s.w * 0.3), (0.003 - s.y, 0.003 - s.y), around((s.h - 0.03) * 0.55, s.h * 0.2))


def _basket(s: Sketch) -> None:
    s.box("gap", around(0, s.w - 0.024), around(0, s.d - 0.024), (0, s.h * 0.5), 0)
    for side in SIDES:
        s.box(MAIN, s.xs, (side * (s.y - 0.001), side * (s.y - 0.012)), (0, s.h))
        s.box(MAIN, (side * s.x, side * (s.x - 0.012)), around(0, s.d - 0.016), (0, s.h))
    s.print("gap", around(0, 0.08), (-s.y, -s.y), around(s.h - 0.04, 0.022))


def _keys(s: Sketch, finish: str, xs: tuple[float, float], ys: tuple[float, float], z: float) -> None:
    for row in divide(ys, 4, 0.004):
        for key in divide(xs, 12, 0.004):
            s.print(finish, key, row, (z, z))


def _laptop(s: Sketch) -> None:
    s.box(MAIN, s.xs, (-s.y, 0.075), (0, 0.012))
    _keys(s, "dark", around(0, 0.27), (-0.04, 0.055), 0.013)
    s.box(MAIN, s.xs, around(0.098, 0.007), (0.006, 0.21), 0.002, tilt=15)
    s.box("screen", around(0, 0.285), around(0.0945, 0.003), (0.018, 0.2), 0, tilt=15)


def _monitor(s: Sketch) -> None:
    s.slab(MAIN, around(0, 0.22), s.ys, (0, 0.01), 0.02)
    s.box(MAIN, around(0, 0.05), (0.01, 0.026), (0.008, 0.26))
    s.box("dark", s.xs, (-0.01, 0.01), (0.11, s.h))
    s.print("display", around(0, s.w - 0.016), (-0.011, -0.011), (0.122, s.h - 0.008))


def _keyboard(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, s.h - 0.001))
    _keys(s, "linen", around(0, s.w - 0.012), around(0, s.d - 0.012), s.h)


def _mouse(s: Sketch) -> None:
    dome = ((0, 0), (1, 0), (0.95, 0.45), (0.6, 0.88), (0, 1))
    s.lathe(MAIN, (0, 0), [(r * s.x, up * s.h) for r, up in dome], s.d / s.w)


def _phone(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, s.h - 0.001))
    s.print("screen", around(0, s.w - 0.008), around(0, s.d - 0.01), (s.h, s.h))


def _remote(s: Sketch) -> None:
    s.box(MAIN, s.xs, s.ys, (0, s.h - 0.001))
    for row in divide((-0.04, s.y - 0.012), 5, 0.01):
        for key in divide(around(0, s.w - 0.012), 2, 0.006):
            s.print("steel", key, row, (s.h, s.h))


def _pen_pot(s: Sketch) -> None:
    spun(s, MAIN, ((0, 0), (1, 0), (1, 0.6), (0.9, 0.6), (0.9, 0.1), (0, 0.1)))
    for finish, x, y in (("dark", -0.026, 0.004), ("fruit", 0.02, 0.018), ("dark", 0.012, -0.024)):
        s.rod(finish, (-x / 2, -y / 2, 0.018), (x, y, s.h - 0.002 - abs(y) / 2), 0.004)


def _console(s: Sketch) -> None:
    s.box(MAIN, s.xs, (0.001 - s.y, s.y), (0, s.h))
    s.print("steel", (-s.x * 0.8, 0), (-s.y, -s.y), around(s.h / 2, 0.004))


_STANDING = (
    *((0.03, 0.15, 0.22), (0.024, 0.13, 0.195), (0.042, 0.16, 0.235)),
    *((0.036, 0.14, 0.21), (0.028, 0.18, 0.255), (0.048, 0.15, 0.225)),
)
_LYING = ((0.24, 0.17, 0.03), (0.22, 0.15, 0.024), (0.2, 0.135, 0.028))
_COVERS = (*TONES, "tone_1", "tone_4")
_BOXES = ((0.22, 0.27, 0.15), (0.3, 0.36, 0.2), (0.17, 0.2, 0.1))
_LAPTOP = (Lump("box", (0, 0.06), ys=(-1, 0.6)), Lump("box", (0.06, 1), ys=(0.68, 0.8)))
_MONITOR = (
    Lump("box", (0, 0.025), (-0.42, 0.42)),
    Lump("box", (0.025, 0.27), (-0.1, 0.1), (0.12, 0.32)),
    Lump("box", (0.27, 1), ys=(-0.14, 0.14)),
)
SORTS = {
    "book": Sort(_book, _STANDING, 0.55, _COVERS),
    "lying_book": Sort(_lying_book, _LYING, 0.7, _COVERS, label="book"),
    "magazine": Sort(_magazine, ((0.21, 0.275, 0.008),), 0.3, TONES[1:]),
    "notebook": Sort(_notebook, ((0.145, 0.21, 0.014),), 0.28, ("tone_3", "tone_5", "leather")),
    "binder": Sort(_binder, ((0.06, 0.27, 0.31), (0.055, 0.23, 0.26)), 1.4, ("tone_4", "tone_5", "tone_3")),
    "box": Sort(_box, _BOXES, 0.9, ("card", "tone_2", "tone_4")),
    "basket": Sort(_basket, ((0.27, 0.26, 0.2), (0.24, 0.18, 0.12)), 0.7, ("wicker",)),
    "laptop": Sort(_laptop, ((0.3, 0.256, 0.21),), 1.3, ("steel",), _LAPTOP),
    "monitor": Sort(_monitor, ((0.52, 0.16, 0.41),), 3.8, ("steel",), _MONITOR),
    "keyboard": Sort(_keyboard, ((0.31, 0.11, 0.013),), 0.4, ("steel",)),
    "mouse": Sort(_mouse, ((0.058, 0.1, 0.028),), 0.09, ("appliance",)),
    "phone": Sort(_phone, ((0.072, 0.148, 0.009),), 0.18, ("dark",)),
    "remote_control": Sort(_remote, ((0.045, 0.17, 0.017),), 0.11, ("dark",)),
    "pen_pot": Sort(_pen_pot, upright(0.075, 0.16), 0.25, ("tone_5", "clay", "ceramic"), DRUM),
    "media_player": Sort(_console, ((0.28, 0.2, 0.045),), 1.2, ("dark",)),
}
