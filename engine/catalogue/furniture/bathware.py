"""Hollows, taps and towels that bathroom designs share."""

from engine.catalogue.blueprint import SHUT, SIDES, Ring, Sketch, Span, arc, around
from engine.room import Point3


def eased(outline: Ring, zs: Span, r: float = 0.008) -> list[Ring]:
    """Up the side of a slab and over its rounded edge, leaving the top open."""
    low, high = zs
    return outline.profile(
        (r / 2, low), (0, low + r / 2), (0, high - r), (r * 0.3, high - r * 0.3), (r, high)
    )


def hollow(s: Sketch, outside: list[Ring], rim: Ring, depth: float, slope: float) -> None:
    """A porcelain body that rises by `outside`, then dips from `rim` to a floor `slope` further in."""
    top, lip = outside[-1].z, min(0.008, depth / 5)
    curve = ((0.22, 0.5), (0.42, 0.76), (0.68, 0.92), (1, 0.985))
    wall = [(lip + slope * inward, top - depth * down) for inward, down in curve]
    inside = rim.profile((0, top), (lip * 0.7, top - lip * 0.3), (lip, top - lip), *wall, (SHUT, top - depth))
    s.loft("porcelain", [*outside, *inside])
    s.disc("metal", (sum(rim.xs) / 2, sum(rim.ys) / 2), 0.024, (top - depth, top - depth * 0.99 + 0.003))


def mixer(s: Sketch, at: Point3, reach: float = 0.12) -> None:
    """A single-lever tap that stands at `at` and rises to the top of the sketch."""
    x, y, z = at
    s.disc("metal", (x, y), 0.02, (z, s.h - 0.012))
    s.rod("metal", (x, y, s.h - 0.05), (x, y - reach, s.h - 0.044), 0.011)
    s.rod("metal", (x, y - reach + 0.012, s.h - 0.045), (x, y - reach + 0.012, s.h - 0.066), 0.009)
    s.box("metal", around(x, 0.016), (y - 0.07, y + 0.014), (s.h - 0.011, s.h), 0.003)


def swan_neck(s: Sketch, at: Point3, r: float = 0.055) -> None:
    """A spout that stands at `at`, and arches forwards at the top of the sketch."""
    x, y, z = at
    bend = arc((y - r, s.h - r - 0.01), (r, r), (0, 175), 0, steps=7)
    s.tube("metal", [at, *((x, v, w) for v, w, _ in bend)], 0.01)
    s.disc("metal", (x, y), 0.02, (z, z + 0.018))


def pillar_taps(s: Sketch, at: Point3) -> None:
    """A swan neck between two cross-heads."""
    swan_neck(s, at)
    _, y, z = at
    for x in (at[0] + side * 0.09 for side in SIDES):
        s.rod("metal", (x, y, z), (x, y, z + 0.055), 0.018, 0.008)
        s.rod("metal", (x - 0.028, y, z + 0.048), (x + 0.028, y, z + 0.048), 0.005)
        s.rod("metal", (x, y - 0.028, z + 0.048), (x, y + 0.028, z + 0.048), 0.005)


def hung_towel(s: Sketch, xs: Span, ys: Span, zs: Span, finish: str = "towel") -> None:
    """Folded over a bar or a rim, with a woven band above its hem."""
    middle = sum(ys) / 2
    s.soft(finish, xs, ys, (zs[0] + 0.05, zs[1]), 0.016)
    s.soft(finish, xs, (ys[0], middle), (zs[0], zs[0] + 0.1), 0.008)
    for z in (zs[0] + 0.04, zs[0] + 0.062):
        band = "linen" if finish == "towel" else "towel"
        s.box(band, (xs[0] + 0.006, xs[1] - 0.006), (ys[0] - 0.001, ys[0] + 0.004), around(z, 0.01), 0)
