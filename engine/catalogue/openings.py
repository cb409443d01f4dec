"""Doors and windows, each drawn to fill its hole. The room lies at Y > 0 and the wall at -d < Y < 0."""

from engine.catalogue.sketch import SIDES, Sketch, Span, around, divide, fit

ARCHITRAVE = 0.06
SASH = 0.02
PROUD = 0.012  # how far mouldings stand out: little enough for furniture to stand flush with the wall


def _surround(
    s: Sketch, finish: str, xs: Span, ys: Span, zs: Span, width: float, *, sill: bool = True, r: float = 0.005
) -> None:
    """A frame just inside a rectangle."""
    width = min(width, (xs[1] - xs[0]) / 3, (zs[1] - zs[0]) / 3)
    inner = (xs[0] + width, xs[1] - width)
    for edge in ((xs[0], inner[0]), (inner[1], xs[1])):
        s.box(finish, edge, ys, zs, r)
    for edge in ((zs[1] - width, zs[1]), (zs[0], zs[0] + width))[: 1 + sill]:
        s.box(finish, inner, ys, edge, r)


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
        _surround(s, "door", xs, ys, (0, s.h * 0.998), stile, r=0.011)
        if xs[1] - xs[0] < 4 * stile or s.h < 1.2:
            continue
        s.box("door", (xs[0] + stile, xs[1] - stile), ys, around(0.9, 0.14), 0.011)
        side = hinge if len(leaves) == 1 else SIDES[index % 2]
        x = sum(xs) / 2 - side * ((xs[1] - xs[0]) / 2 - 0.06)
        for face, out in ((ys[1], 1), (ys[0], -1)):
            s.rod("metal", (x, face, 1.0), (x, face + out * 0.008, 1.0), 0.026)
            tip = face + out * 0.032
            s.tube("metal", ((x, face, 1.0), (x, tip, 1.0), (x + side * 0.12, tip, 1.0)), 0.008)


def panes(xs: Span, zs: Span) -> list[tuple[Span, Span]]:
    """The glass of a window: casements about 0.65 m wide, with a top light where they are tall."""
    split = zs[0] + (zs[1] - zs[0]) * 0.72
    tiers = ((zs[0], split), (split, zs[1])) if zs[1] - zs[0] > 1 else (zs,)
    casements = divide(xs, fit(xs[1] - xs[0], 0.68))
    return [((a + SASH, b - SASH), (low + SASH, high - SASH)) for a, b in casements for low, high in tiers]


def window(s: Sketch, headroom: float, bottom: float) -> None:
    _architrave(s, headroom)
    if bottom >= ARCHITRAVE:
        s.box("trim", (-s.x - ARCHITRAVE - 0.015, s.x + ARCHITRAVE + 0.015), (0, 0.014), (-0.04, 0))
    ys = (0.025 - s.d, 0.06 - s.d)
    for (left, right), (low, high) in panes(s.xs, (0, s.h)):
        _surround(s, "sash", (left - SASH, right + SASH), ys, (low - SASH, high + SASH), SASH, r=0)
    _surround(s, "sash", s.xs, (ys[0] - 0.01, ys[1] + 0.015), (0, s.h), 0.042)
    s.box("glass", s.xs, around(sum(ys) / 2, 0.004), (0, s.h), 0)
