"""Legs, fronts, handles and shelf contents that many designs share."""

from collections.abc import Callable
from random import Random
from typing import Literal

from engine.catalogue.blueprint import SIDES, Shelf, Sketch, Span, around, divide, fit

Handle = Literal["knob", "bar", "pull", "low pull", "high pull", "none"]
Filling = Callable[[Sketch, Span, Span, float, float, int], None]  # as `fill_shelf`
HANDLE = 0.022  # how far handles stand out; fronts are set back by as much
FRONT = 0.018
REVEAL = 0.006
BOOK_FINISHES = ("paper", "accent", "paper", "second", "dark", "ceramic")


def legs(
    s: Sketch, finish: str, top: float, inset: float = 0.05, r: float = 0.02, splay: float = 0.02
) -> None:
    """Four round legs that taper to the floor."""
    for a in SIDES:
        for b in SIDES:
            x, y = s.x - inset, s.y - inset
            s.rod(finish, (a * (x + splay), b * (y + splay), 0), (a * x, b * y, top), r * 0.6, r)


def posts(s: Sketch, finish: str, top: float, side: float, inset: float = 0.0) -> None:
    """Four square legs."""
    for a in SIDES:
        for b in SIDES:
            x, y = s.x - inset, s.y - inset
            s.box(finish, (a * x, a * (x - side)), (b * y, b * (y - side)), (0, top))


def rails(s: Sketch, finish: str, zs: Span, thickness: float, inset: float) -> None:
    """A frame round all four sides, such as a table's apron."""
    x, y = s.x - inset, s.y - inset
    for side in SIDES:
        s.box(finish, (-x, x), (side * y, side * (y - thickness)), zs, 0)
        s.box(finish, (side * x, side * (x - thickness)), (thickness - y, y - thickness), zs, 0)


def plinth(s: Sketch, finish: str, top: float, inset: float = 0.02) -> None:
    """A recessed base, from the floor to `top`."""
    s.box(finish, (inset - s.x, s.x - inset), (0.07 - s.y, s.y), (0, top), 0)


def carcass(s: Sketch, finish: str, xs: Span, zs: Span, rim: float = 0.018) -> tuple[Span, Span]:
    """A closed case whose edges frame the fronts. Returns the spans left for them."""
    face, inner = HANDLE - s.y, (xs[0] + rim, xs[1] - rim)
    s.box(finish, inner, (face + FRONT + 0.002, s.y), (zs[0] + rim, zs[1] - rim), 0)
    for edge in ((xs[0], inner[0]), (inner[1], xs[1])):
        s.box(finish, edge, (face, s.y), (zs[0] + rim, zs[1] - rim), 0)
    for edge in ((zs[0], zs[0] + rim), (zs[1] - rim, zs[1])):
        s.box(finish, xs, (face, s.y), edge, 0.003)
    return inner, (zs[0] + rim, zs[1] - rim)


def fronts(
    s: Sketch,
    finish: str,
    xs: Span,
    zs: Span,
    columns: int = 1,
    rows: int = 1,
    handle: Handle = "knob",
    *,
    panel: str | None = None,
) -> None:
    """Doors or drawers over a dark ground that shows in the gaps. `panel` fills a framed front."""
    face = HANDLE - s.y
    s.box("gap", xs, (face + FRONT - 0.006, face + FRONT), zs, 0)
    for column, across in enumerate(divide(xs, columns, REVEAL)):
        for up in divide(zs, rows, REVEAL):
            if panel:
                _framed(s, finish, panel, across, up)
            else:
                s.box(finish, across, (face, face + FRONT), up, 0.002)
            _handle(s, handle, across, up, opens_at=int(column % 2 == 0 and column < columns - 1))


def _framed(s: Sketch, finish: str, panel: str, xs: Span, zs: Span) -> None:
    face, stile = HANDLE - s.y, min(0.06, (zs[1] - zs[0]) / 5, (xs[1] - xs[0]) / 5)
    inner = (xs[0] + stile, xs[1] - stile)
    s.box(panel, inner, (face + 0.009, face + FRONT), zs, 0)
    for edge in ((xs[0], inner[0]), (inner[1], xs[1])):
        s.box(finish, edge, (face, face + FRONT), zs)
    for edge in ((zs[0], zs[0] + stile), (zs[1] - stile, zs[1])):
        s.box(finish, inner, (face, face + FRONT), edge)


def _handle(s: Sketch, handle: Handle, xs: Span, zs: Span, opens_at: int) -> None:
    x, z, ys = sum(xs) / 2, sum(zs) / 2, (-s.y, HANDLE - s.y)
    if handle == "knob":
        s.rod("metal", (x, ys[0], z), (x, ys[1], z), 0.015, 0.008)
    elif handle == "bar":
        length = min(0.2, (xs[1] - xs[0]) / 2)
        s.box("metal", around(x, length), ys, around(max(z, zs[1] - 0.06), 0.011), 0)
    elif handle != "none":
        length = min(0.3, max(0.12, (zs[1] - zs[0]) / 5))
        height = {"pull": min(z, 1.1), "low pull": zs[0] + 0.11, "high pull": zs[1] - 0.11}[handle]
        s.box("metal", around(xs[opens_at] + (0.032, -0.032)[opens_at], 0.011), ys, around(height, length), 0)


def reeds(s: Sketch, finish: str, xs: Span, zs: Span) -> None:
    """A front of upright slats."""
    s.box("dark_wood", xs, (0.012 - s.y, HANDLE + FRONT - s.y), zs, 0)
    s.blocks.append((xs[0], -s.y, zs[0], xs[1], 0.012 - s.y, zs[1]))
    for slat in divide(xs, fit(xs[1] - xs[0], 0.05), 0.012):
        s.box(finish, slat, (-s.y, 0.012 - s.y), zs, 0)


def vase(s: Sketch, finish: str, x: float, y: float, z: float, height: float) -> None:
    """Standing at (x, y, z)."""
    outline = ((0, 0), (0.2, 0), (0.31, 0.2), (0.32, 0.42), (0.22, 0.68), (0.12, 0.84), (0.13, 1), (0, 0.97))
    s.lathe(finish, (x, y), [(r * height, z + up * height) for r, up in outline])


def book_pile(s: Sketch, x: float, y: float, z: float, finishes: tuple[str, ...]) -> None:
    """A book for each finish, lying on (x, y, z)."""
    for index, finish in enumerate(finishes):
        zs = (z + index * 0.026, z + (index + 1) * 0.026)
        with s.ornament():
            s.box(
                finish, around(x, 0.22 - index * 0.02), around(y, 0.16 - index * 0.01), zs, 0, turn=index * 7
            )


def fill_shelf(s: Sketch, xs: Span, ys: Span, z: float, headroom: float, seed: int) -> None:
    """Books and ornaments. They are left out of the shape that retrieval sees."""
    chance, covered = Random(seed), len(s.blocks)
    tallest, y = min(0.26, headroom - 0.03), sum(ys) / 2
    for index, (left, right) in enumerate(divide(xs, fit(xs[1] - xs[0], 0.4), 0.04)):
        choice = (seed * 2 + index * 3) % 5
        if choice in (0, 2, 3):
            x, stop = left, left + (right - left) * chance.uniform(0.55, 0.95)
            while (thickness := chance.uniform(0.025, 0.05)) + x < stop:
                spine = (max(ys[0], y - chance.uniform(0.07, 0.09)), min(ys[1], y + 0.09))
                up = (z, z + tallest * chance.uniform(0.72, 1))
                s.box(chance.choice(BOOK_FINISHES), (x, x + thickness - 0.002), spine, up, 0)
                x += thickness
        elif choice == 1:
            vase(s, chance.choice(("ceramic", "clay")), (left + right) / 2, y, z, tallest * 0.85)
        elif right - left > 0.24:
            book_pile(s, (left + right) / 2, y, z, ("second", "paper"))
    del s.blocks[covered:]


def shelf(s: Sketch, xs: Span, ys: Span, zs: Span, holds: str, *, enclosed: bool = False) -> None:
    """Note a space for props, which stand at the bottom of `zs`. They keep back from its edges."""
    across, along = ((low + 0.006, high - 0.006) for low, high in (xs, ys))
    s.shelves.append(Shelf(across, along, zs[0], zs[1] - zs[0], holds, enclosed))


def open_case(
    s: Sketch,
    finish: str,
    xs: Span,
    zs: Span,
    columns: int,
    rows: int,
    holds: str = "books",
    fill: Filling | None = fill_shelf,
    setback: float = HANDLE,
) -> None:
    """Open compartments with a back."""
    board, ys = 0.022, (setback - s.y, s.y - 0.01)
    s.box(finish, xs, (s.y - 0.01, s.y), zs, 0)
    bays, tiers = divide((xs[0], xs[1] - board), columns), divide((zs[0], zs[1] - board), rows)
    for x in (xs[0], *(right for _, right in bays)):
        s.box(finish, (x, x + board), ys, zs, 0.002)
    for z in (zs[0], *(high for _, high in tiers)):
        s.box(finish, (xs[0] + board, xs[1] - board), (ys[0] + 0.002, ys[1]), (z, z + board), 0)
    for column, (left, right) in enumerate(bays):
        for row, (low, high) in enumerate(tiers):
            shelf(s, (left + board, right), ys, (low + board, high), holds)
            if fill:
                with s.ornament():
                    fill(s, (left + board, right), ys, low + board, high - low - board, column * 3 + row)
