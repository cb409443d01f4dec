"""Legs, cases, fronts and handles that many designs share."""

from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise, product
from math import radians
from typing import Literal

from engine.catalogue.blueprint import SIDES, Sketch, Span, around, divide, fit
from engine.catalogue.furniture.insides import (
    BOARD,
    PLAY,
    Inside,
    dropping,
    fit_out,
    hinged,
    inset,
    pulled,
    shelving,
    tray,
)

Handle = Literal["knob", "bar", "pull", "low pull", "high pull", "label", "none"]
Opens = Literal["door", "drawer", "flap", "never"]
HANDLE = 0.022  # how far handles stand out; fronts are set back by as much
FRONT = 0.018
REVEAL = 0.006
FLAP = radians(50)  # how far a shoe cabinet tilts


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
    """A case whose edges frame the fronts. Returns the spans left for them."""
    face, inner = HANDLE - s.y, (xs[0] + rim, xs[1] - rim)
    core = s.y - BOARD if s.opening else face + FRONT + 0.002
    s.box(finish, inner, (core, s.y), (zs[0] + rim, zs[1] - rim), 0)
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
    opens: Opens | None = None,
    inside: Inside = shelving,
    overlay: float = 0,
    back: float | None = None,
) -> None:
    """Doors or drawers over a dark ground that shows in the gaps. `panel` fills a framed front.

    Unless `opens` says otherwise, those with knobs, bars and labels are drawers. Each pair of doors has a bay
    with that `inside`, which reaches to `back`. They hide boards as thick as `overlay` on every side.
    """
    face, opens = HANDLE - s.y, opens or ("drawer" if handle in ("knob", "bar", "label") else "door")
    ys = (face + FRONT + 2 * PLAY, (s.y if back is None else back) - BOARD)
    if not s.opening:
        s.box("gap", xs, (face + FRONT - 0.006, face + FRONT), zs, 0)
    elif opens != "never":
        edges = [left for left, _ in divide(xs, columns)[:: 2 if opens == "door" else 1]]
        bays = list(pairwise([xs[0] + overlay, *edges[1:], xs[1] - overlay]))
        fit_out(s, "lining", bays, ys, inset(zs, overlay), inside if opens == "door" else None)
    for column, across in enumerate(divide(xs, columns, REVEAL)):
        on_left = column % 2 == 0 and column < columns - 1
        for up in divide(zs, rows, REVEAL):
            with _mounted(s, opens, across, (face, ys[1]), up, on_left=on_left):
                if panel:
                    _framed(s, finish, panel, across, up)
                else:
                    s.box(finish, across, (face, face + FRONT), up, 0.002)
                _handle(s, handle, across, up, opens_at=int(on_left))
                if s.opening:
                    _behind_front(s, opens, across, (face + FRONT, ys[1] - 0.015), up, overlay)


def _mounted(
    s: Sketch, opens: Opens, xs: Span, ys: Span, zs: Span, *, on_left: bool
) -> AbstractContextManager[None]:
    if opens == "door":
        return hinged(s, xs, ys[0], zs, on_left=on_left)
    if opens == "flap":
        return dropping(s, xs, ys[0], zs[0], FLAP)
    return pulled(s, xs, ys, zs) if opens == "drawer" else nullcontext()


def _behind_front(s: Sketch, opens: Opens, xs: Span, ys: Span, zs: Span, overlay: float) -> None:
    """A dark seal that shows in the gaps, in place of the ground; and a drawer's box or a flap's pocket."""
    with s.intangible():
        s.box("gap", inset(xs, -PLAY), (ys[0] - 0.008, ys[0] - 0.005), inset(zs, -PLAY), 0)
    height, across, low = zs[1] - zs[0], inset(xs, 0.008 + overlay / 2), zs[0] + overlay + PLAY
    if opens == "drawer":
        tray(s, across, ys, (low, zs[1] - overlay - min(0.03, height / 6)))
    elif opens == "flap":  # small enough to swing under the flap above
        tray(s, across, (ys[0], min(ys[1], ys[0] + 0.4 * height)), (low, low + 0.5 * height))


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
    elif handle == "label":
        z = zs[0] + (zs[1] - zs[0]) * 0.7 + 0.2 * REVEAL
        s.box("metal", around(x, 0.09), (ys[1] - 0.003, ys[1]), around(z, 0.045), 0)
        s.box("linen", around(x, 0.076), (ys[1] - 0.004, ys[1]), around(z, 0.031), 0)
        s.box("metal", around(x, 0.13), ys, around(z - 0.075, 0.014))
    elif handle != "none":
        length = min(0.3, max(0.12, (zs[1] - zs[0]) / 5))
        end = max(0.11, length / 2 + 0.004)  # or it would overhang its door
        height = {"pull": min(z, 1.1), "low pull": zs[0] + end, "high pull": zs[1] - end}[handle]
        s.box("metal", around(xs[opens_at] + (0.032, -0.032)[opens_at], 0.011), ys, around(height, length), 0)


def reeds(s: Sketch, finish: str, xs: Span, zs: Span) -> None:
    """A front of upright slats, on doors that part between two of them."""
    slats, face = divide(xs, fit(xs[1] - xs[0], 0.05), 0.012), 0.012 - s.y
    if not s.opening:
        s.box("dark_wood", xs, (face, HANDLE + FRONT - s.y), zs, 0)
        s.blocks.append((xs[0], -s.y, zs[0], xs[1], face, zs[1]))
        for slat in slats:
            s.box(finish, slat, (-s.y, face), zs, 0)
        return
    count, up = 2 * fit(xs[1] - xs[0], 0.9), inset(zs, PLAY)
    doors = [slats[index * len(slats) // count : (index + 1) * len(slats) // count] for index in range(count)]
    edges = [xs[0], *(door[0][0] - 0.006 for door in doors[2::2]), xs[1]]
    fit_out(s, "lining", list(pairwise(edges)), (HANDLE + FRONT - s.y, s.y - BOARD), zs, shelving)
    for index, door in enumerate(doors):
        across = door[0][0] - 0.003, door[-1][1] + 0.003
        with hinged(s, across, -s.y, up, on_left=index % 2 == 0):
            s.box("dark_wood", across, (face, face + 0.008), up, 0)
            for slat in door:
                s.box(finish, slat, (-s.y, face), up, 0)


def book_blocks(s: Sketch, x: float, z: float, count: int) -> None:
    """A pile of books on a low shelf, for retrieval's shape alone. The books that show are props."""
    for index in range(count):
        a, b, low = 0.11 - index * 0.01, 0.08 - index * 0.005, z + index * 0.026
        s.blocks.append((x - a, -b, low, x + a, b, low + 0.026))


def open_case(
    s: Sketch,
    finish: str,
    xs: Span,
    zs: Span,
    columns: int,
    rows: int,
    holds: str = "books",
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
    for (left, right), (low, high) in product(bays, tiers):
        s.shelf((left + board, right), ys, (low + board, high), holds)
