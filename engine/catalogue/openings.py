"""Doors and windows, each drawn to fill its hole. The room lies at Y > 0 and the wall at -d < Y < 0."""

from engine.catalogue.sketch import SIDES, Sketch, Span, around, divide, fit

ARCHITRAVE = 0.06
PROUD = 0.012  # how far mouldings stand out: little enough for furniture to stand flush with the wall


def _surround(s: Sketch, finish: str, xs: Span, ys: Span, zs: Span, width: float, sill: bool = True) -> None:
    """A frame just inside a rectangle."""
    width = min(width, (xs[1] - xs[0]) / 3, (zs[1] - zs[0]) / 3)
    inner = (xs[0] + width, xs[1] - width)
    for edge in ((xs[0], inner[0]), (inner[1], xs[1])):
        s.box(finish, edge, ys, zs, 0.003)
    for edge in ((zs[1] - width, zs[1]), (zs[0], zs[0] + width))[: 1 + sill]:
        s.box(finish, inner, ys, edge, 0.003)


def _architrave(s: Sketch, headroom: float) -> None:
    xs = (-s.x - ARCHITRAVE, s.x + ARCHITRAVE)
    _surround(s, "trim", xs, (0, PROUD), (0, s.h + min(ARCHITRAVE, headroom)), ARCHITRAVE, sill=False)


def door(s: Sketch, headroom: float, hinge: int) -> None:
    """A closed, panelled leaf hung on the `hinge` side; a wide opening has several."""
    _architrave(s, headroom)
    ys, stile = (-0.08, -0.04), 0.11
    leaves = divide(s.xs, 1 if s.w < 1.3 else 2 * fit(s.w, 1.7), min(0.008, s.w / 4))
    s.box("gap", s.xs, around(-0.06, 0.004), (0, s.h), 0)
    for index, xs in enumerate(leaves):
        s.box("door", xs, (ys[0] + 0.012, ys[1] - 0.012), (0, s.h * 0.998), 0)
        _surround(s, "door", xs, ys, (0, s.h * 0.998), stile)
        if xs[1] - xs[0] < 4 * stile or s.h < 1.2:
            continue
        s.box("door", (xs[0] + stile, xs[1] - stile), ys, around(0.9, 0.14), 0.003)
        side = hinge if len(leaves) == 1 else SIDES[index % 2]
        x = sum(xs) / 2 - side * ((xs[1] - xs[0]) / 2 - 0.06)
        for face, out in ((ys[1], 1), (ys[0], -1)):
            s.rod("metal", (x, face, 1.0), (x, face + out * 0.008, 1.0), 0.026)
            tip = face + out * 0.032
            s.tube("metal", ((x, face, 1.0), (x, tip, 1.0), (x + side * 0.12, tip, 1.0)), 0.008)


def window(s: Sketch, headroom: float, bottom: float) -> None:
    """Casements about 0.65 m wide, with a glazing bar where they are tall."""
    _architrave(s, headroom)
    if bottom >= ARCHITRAVE:
        s.box("trim", (-s.x - ARCHITRAVE - 0.015, s.x + ARCHITRAVE + 0.015), (0, 0.014), (-0.04, 0))
    ys = (0.015 - s.d, 0.06 - s.d)
    for xs in divide(s.xs, fit(s.w, 0.68)):
        _surround(s, "sash", xs, ys, (0, s.h), 0.04)
        if s.h > 1.0 and s.w > 0.2:
            s.box(
                "sash",
                (xs[0] + 0.04, xs[1] - 0.04),
                (ys[0] + 0.008, ys[1] - 0.008),
                around(s.h * 0.72, 0.022),
                0,
            )
    s.box("glass", s.xs, around(sum(ys) / 2, 0.004), (0, s.h), 0)
