"""Doors, windows and doorways, drawn to fill a hole. The room lies at Y > 0 and the wall at -d < Y < 0."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import copysign

from engine.catalogue.blueprint import SIDES, Sketch, Span, around, divide, fit
from engine.geometry.gaps import Gap, Leaf, straightened

ARCHITRAVE = 0.06
SASH = 0.02
LEAF = 0.04  # thick
HANDLE = 0.04  # how far it stands out
RAILING = 1.05  # high
STILE, GLAZED_STILE = 0.11, 0.09  # the frame of a leaf
LINING = 0.008
OVERLAP = 0.03  # by which each of two sliding leaves passes the middle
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


def architrave(s: Sketch, headroom: float, bottom: float) -> None:
    """With a sill board, where the hole is high enough for one."""
    xs = (-s.x - ARCHITRAVE, s.x + ARCHITRAVE)
    _surround(s, "trim", xs, (0, PROUD), (0, s.h + min(ARCHITRAVE, headroom)), ARCHITRAVE, sill=False)
    if bottom >= ARCHITRAVE:
        s.box("trim", (xs[0] - 0.015, xs[1] + 0.015), (0, 0.014), (-0.04, 0))


def lining(s: Sketch, *, head: bool) -> None:
    """Boards on the sides and the top of a hole that has no door."""
    for side in SIDES:
        s.box("trim", (side * s.x, side * (s.x - LINING)), (-s.d, 0), (0, s.h), 0)
    if head:
        s.box("trim", (LINING - s.x, s.x - LINING), (-s.d, 0), (s.h - LINING, s.h), 0)


def leaf_places(leaves: Sequence[Leaf], thickness: float) -> Iterator[tuple[float, float, float]]:
    """Each shut leaf's hinge and latch along the sill, and the Y of its middle.

    It lies at the face of the wall that it swings from. Sliding ones lie within, and pass each other.
    """
    for index, leaf in enumerate(leaves):
        if leaf.side:
            yield leaf.hinge, leaf.latch, (leaf.side * (thickness - LEAF - 0.008) - thickness) / 2
        else:
            past = copysign(OVERLAP * (len(leaves) - 1), leaf.latch - leaf.hinge)
            track = (index - (len(leaves) - 1) / 2) * (LEAF + 0.002)
            yield leaf.hinge, leaf.latch + past, track - thickness / 2


def door_leaf(
    s: Sketch, place: tuple[float, float, float], side: int, glass: str | None, *, single: bool
) -> None:
    """Shut, at one of `leaf_places`. It is panelled, unless it is given the finish of its `glass`."""
    hinge, latch, y = place[0] - s.x, place[1] - s.x, place[2]
    xs = min(hinge, latch), max(hinge, latch)
    if glass:
        _surround(s, "sash", xs, around(y, LEAF), (0, s.h), GLAZED_STILE)
        s.box(glass, xs, around(y, 0.004), (0, s.h), 0)
    else:
        _panelled_leaf(s, xs, y)
    if _is_full_size(s, xs):
        _ironmongery(s, hinge, latch, y, side, single=single)


def _is_full_size(s: Sketch, xs: Span) -> bool:
    return xs[1] - xs[0] > 3 * STILE and s.h >= 1.2


def _panelled_leaf(s: Sketch, whole: Span, y: float) -> None:
    (xs,), ys = divide(whole, 1, min(0.008, s.w / 8)), around(y, LEAF)
    s.box("gap", whole, around(y, 0.004), (0, s.h), 0)
    s.box("door", xs, around(y, LEAF - 0.024), (0, s.h * 0.998), 0)
    _surround(s, "door", xs, ys, (0, s.h * 0.998), STILE, r=0.011)
    if _is_full_size(s, whole):
        s.box("door", (xs[0] + STILE, xs[1] - STILE), ys, around(0.9, 0.14), 0.011)


def _ironmongery(s: Sketch, hinge: float, latch: float, y: float, side: int, *, single: bool) -> None:
    ys, inwards = around(y, LEAF), copysign(1, hinge - latch)
    if not side:  # a flush pull, at the edge that meets the jamb
        x = latch + inwards * 0.05 if single else hinge - inwards * 0.05
        s.box("metal", around(x, 0.035), around(y, LEAF + 0.002), around(1.0, 0.16), 0.001)
        return
    x = latch + inwards * 0.055
    for face, out in ((ys[1], 1), (ys[0], -1)):
        s.rod("metal", (x, face, 1.0), (x, face + out * 0.008, 1.0), 0.026)
        tip = face + out * (HANDLE - 0.008)
        s.tube("metal", ((x, face, 1.0), (x, tip, 1.0), (x + inwards * 0.12, tip, 1.0)), 0.008)
    x, face = hinge - inwards * 0.007, y + side * (LEAF / 2 - 0.003)
    for z in (0.25, s.h - 0.25):  # knuckles show on the side that it swings to
        s.rod("metal", (x, face, z - 0.05), (x, face, z + 0.05), 0.007)


def panes(gap: Gap, zs: Span) -> list[tuple[Span, Span]]:
    """The glass of a window, along its sill and up.

    Casements are about 0.65 m wide, meet at the corners of a bay, and have a top light where they are tall.
    """
    split = zs[0] + (zs[1] - zs[0]) * 0.72
    tiers = ((zs[0], split), (split, zs[1])) if zs[1] - zs[0] > 1 else (zs,)
    corners = [gap.sill.locate(wall.end)[0] for wall in straightened(gap)[:-1]]
    posts = [0.0, *(x for x in corners if 0.2 < x < gap.sill.length - 0.2), gap.sill.length]
    casements = [xs for side in pairwise(posts) for xs in divide(side, fit(side[1] - side[0], 0.68))]
    return [((a + SASH, b - SASH), (low + SASH, high - SASH)) for a, b in casements for low, high in tiers]


def door_panes(leaves: Sequence[Leaf], zs: Span) -> list[tuple[Span, Span]]:
    """The glass of a glazed door, as `panes` gives a window's."""
    edges = (sorted((leaf.hinge, leaf.latch)) for leaf in leaves)
    up = (zs[0] + GLAZED_STILE, zs[1] - GLAZED_STILE)
    return [((left + GLAZED_STILE, right - GLAZED_STILE), up) for left, right in edges]


def window(s: Sketch, gap: Gap, glass: str) -> None:
    """Sashes and glass, near the wall's outer face."""
    ys = (0.025 - s.d, 0.06 - s.d)
    for (left, right), (low, high) in panes(gap, (0, s.h)):
        xs, zs = (left - SASH - s.x, right + SASH - s.x), (low - SASH, high + SASH)
        _surround(s, "sash", xs, ys, zs, SASH, r=0)
    _surround(s, "sash", s.xs, (ys[0] - 0.01, ys[1] + 0.015), (0, s.h), 0.042)
    s.box(glass, s.xs, around(sum(ys) / 2, 0.004), (0, s.h), 0)


def railing(s: Sketch) -> None:
    """Balusters between two rails, along X."""
    s.box("railing", (-s.x - 0.02, s.x + 0.02), around(0, 0.04), (s.h - 0.03, s.h), 0)
    s.box("railing", s.xs, around(0, 0.024), (0.08, 0.1), 0)
    count = fit(s.w, 0.11)
    for index in range(count + 1):
        is_post = index in (0, count) or (index % 12 == 0 and count - index > 5)
        side, bottom = (0.03, 0.0) if is_post else (0.012, 0.1)
        s.box("railing", around(s.w * index / count - s.x, side), around(0, side), (bottom, s.h - 0.03), 0)
