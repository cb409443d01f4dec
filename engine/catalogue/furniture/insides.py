"""Hinges, runners, and what lies behind doors. It is drawn only in a sketch that is `opening`."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from itertools import product
from math import pi

from engine.catalogue.blueprint import SIDES, Sketch, Span, around, divide, fit

Inside = Callable[[Sketch, Span, Span, Span, int], None]  # fits out a bay, given its spans and its number
BOARD = 0.016
THIN = 0.012  # a drawer's sides
PLAY = 0.002  # between what moves and what it passes


def inset(span: Span, by: float) -> Span:
    """Shorter by that much at each end."""
    return span[0] + by, span[1] - by


def hinged(
    s: Sketch, xs: Span, face: float, zs: Span, *, on_left: bool, confined: bool = True
) -> AbstractContextManager[None]:
    """A door. It turns about its outer front edge, as on concealed hinges, and so misses its neighbours."""
    origin = (xs[0] if on_left else xs[1], face, sum(zs) / 2)
    return s.moving("door", "hinge", origin, (0, 0, -1 if on_left else 1), pi / 2, confined=confined)


def dropping(
    s: Sketch, xs: Span, face: float, z: float, limit: float = pi / 2
) -> AbstractContextManager[None]:
    """A door that is hinged along its bottom, at `z`."""
    return s.moving("door", "hinge", (sum(xs) / 2, face, z), (1, 0, 0), limit)


def pulled(s: Sketch, xs: Span, ys: Span, zs: Span) -> AbstractContextManager[None]:
    """A drawer, whose front is at the start of `ys`."""
    return s.moving("drawer", "slide", (sum(xs) / 2, ys[0], sum(zs) / 2), (0, -1, 0), 0.75 * (ys[1] - ys[0]))


def sliding(s: Sketch, doors: list[Span], index: int, face: float, zs: Span) -> AbstractContextManager[None]:
    """One of a row of doors on two tracks. Of an odd number, the last and the last but two go halfway."""
    xs, last = doors[index], len(doors) - 1
    way = -1 if index % 2 or index == last else 1
    travel = (xs[1] - xs[0]) * (0.49 if last % 2 == 0 and index in (last - 2, last) else 0.92)
    return s.moving("door", "slide", (sum(xs) / 2, face, sum(zs) / 2), (way, 0, 0), travel)


def case(
    s: Sketch,
    finish: str,
    xs: Span,
    ys: Span,
    zs: Span,
    r: float = 0,
    *,
    decks: Iterable[float] = (),
    walls: Iterable[float] = (),
    board: float = BOARD,
) -> None:
    """A block; or boards round a space that is open to the front, parted at heights and at places across."""
    if not s.opening:
        s.box(finish, xs, ys, zs, r)
        return
    across, up, back = inset(xs, board), inset(zs, board), ys[1] - board
    for side in ((xs[0], across[0]), (across[1], xs[1])):
        s.box(finish, side, ys, zs, r)
    for level in ((zs[0], up[0]), (up[1], zs[1])):
        s.box(finish, (across[0] - r, across[1] + r), ys, level, 0)
    s.box(finish, (across[0] - r, across[1] + r), (back, ys[1]), up, 0)
    for x in walls:
        s.box(finish, around(x, 2 * board), (ys[0], back), up, 0)
    for z in decks:
        s.box(finish, across, (ys[0] + 0.001, back), around(z, 2 * board), 0)


def tray(s: Sketch, xs: Span, ys: Span, zs: Span, finish: str = "lining") -> None:
    """The bottom, sides and back of a drawer."""
    across, back = inset(xs, THIN), ys[1] - THIN
    for side in ((xs[0], across[0]), (across[1], xs[1])):
        s.box(finish, side, ys, zs, 0)
    s.box(finish, across, (back, ys[1]), zs, 0)
    s.box(finish, across, (ys[0], back), (zs[0], zs[0] + 0.008), 0)


def side_drawers(
    s: Sketch, finish: str, base: tuple[Span, Span, Span], r: float, front: Span, ys: Span, zs: Span
) -> None:
    """A bed's base, with two timber drawers a side. `front` is how far out they are, and how thick."""
    (out, thickness), (across, along, (low, high)) = front, base
    reach, up = min(0.6, out - 0.03), (zs[0] + 0.02, zs[1] - 0.025)
    if s.opening:
        across = inset(across, max(0.0, across[1] - out + thickness + PLAY))
        for end in ((along[0], ys[0] + 0.015), around(sum(ys) / 2, 0.03), (ys[1] - 0.015, along[1])):
            s.box(finish, across, end, (low, high), r / 2)
        for level in ((low, up[0] - PLAY), (up[1] + 0.015, high)):
            s.box(finish, across, inset(ys, 0.008), level, 0)
    else:
        s.box(finish, *base, r)
    for side, span in product(SIDES, divide(ys, 2, 0.012)):
        with s.moving(
            "drawer", "slide", (side * out, sum(span) / 2, sum(zs) / 2), (side, 0, 0), 0.75 * reach
        ):
            s.box("wood", (side * out, side * (out - thickness)), span, zs)
            if s.opening:
                xs, inner = (side * (out - thickness), side * (out - reach)), inset(span, 0.02)
                for y in inset(inner, THIN / 2):
                    s.box("lining", xs, around(y, THIN), up, 0)
                s.box("lining", (xs[1], xs[1] - side * THIN), inner, up, 0)
                s.box("lining", xs, inset(inner, THIN), (up[0], up[0] + 0.008), 0)


def wire_rack(s: Sketch, xs: Span, ys: Span, z: float, rim: float = 0) -> None:
    """With its top at `z`. A `rim` of that height makes it a basket."""
    for left, _ in (*divide((xs[0], xs[1] - 0.004), fit(xs[1] - xs[0], 0.035)), (xs[1] - 0.004, 0)):
        s.box("steel", (left, left + 0.004), ys, (z - 0.004, z), 0)
    with s.intangible():
        for level in (z - 0.004, z + rim / 2, z + rim) if rim else (z - 0.004,):
            for y in inset(ys, 0.002):
                s.box("steel", xs, around(y, 0.004), (level - 0.004, level), 0)
            for x in inset(xs, 0.002):
                s.box("steel", around(x, 0.004), ys, (level - 0.004, level), 0)
        for x in (x for span in divide(inset(xs, 0.002), 3) for x in span) if rim else ():
            for y in inset(ys, 0.002):
                s.box("steel", around(x, 0.004), around(y, 0.004), (z, z + rim), 0)


def shelving(s: Sketch, xs: Span, ys: Span, zs: Span, _bay: int = 0, pitch: float = 0.32) -> None:
    """Shelves about `pitch` apart."""
    along = (ys[0] + 0.015, ys[1])
    for index, (low, high) in enumerate(divide((zs[0] - BOARD, zs[1]), fit(zs[1] - zs[0], pitch))):
        if index:
            s.box("lining", xs, along, (low, low + BOARD), 0)
        s.shelf(xs, along, (low + BOARD, high))


def hanging_space(s: Sketch, xs: Span, ys: Span, zs: Span, bay: int) -> None:
    """A rail under a top shelf. Every other bay is all shelves."""
    if bay % 2:
        shelving(s, xs, ys, zs, pitch=0.36)
        return
    top, y = zs[1], sum(ys) / 2
    if top - zs[0] > 1.5:
        top = min(top - 0.28, zs[0] + 1.75)
        s.box("lining", xs, (ys[0] + 0.015, ys[1]), (top, top + BOARD), 0)
        s.shelf(xs, (ys[0] + 0.015, ys[1]), (top + BOARD, zs[1]))
    s.shelf(xs, ys, (zs[0], top - 0.085))
    s.rod("steel", (xs[0], y, top - 0.07), (xs[1], y, top - 0.07), 0.012)


def plumbing(s: Sketch, xs: Span, ys: Span, zs: Span, bay: int) -> None:
    """A trap and its waste pipe, in place of shelves."""
    x, y, top = sum(xs) / 2, sum(ys) / 2, zs[1]
    s.shelf(xs, ys, (zs[0], top - 0.18))
    if bay == 0:
        s.rod("appliance", (x, y, top + BOARD), (x, y, top - 0.18), 0.022)
        s.rod("appliance", (x, y, top - 0.1), (x, ys[1], top - 0.1), 0.018)


def fit_out(s: Sketch, finish: str, bays: list[Span], ys: Span, zs: Span, inside: Inside | None) -> None:
    """A partition between each two bays, and what is `inside` each."""
    for index, (left, right) in enumerate(bays):
        if index:
            s.box(finish, around(left, BOARD), ys, zs, 0)
        if inside:
            inside(
                s,
                (left + BOARD / 2 * (index > 0), right - BOARD / 2 * (index < len(bays) - 1)),
                ys,
                zs,
                index,
            )
