"""Each round or soft form of a sketch as sets of points [N, 3], whose hulls together stand in for it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from engine.catalogue import forms, round_forms
from engine.catalogue.blueprint import Ring
from engine.catalogue.hulls import CORNERS
from engine.catalogue.surface import Floats
from engine.room import Point2, Point3

SLACK = 0.02  # metres that a hull may bridge, or a path be straightened by
SHALLOWEST = 0.01  # a dip of less is no hollow


def _block(half: Point3, *_: object) -> Iterator[Floats]:
    yield CORNERS * half


def _cushion(half: Point3, r: float, _puff: float) -> Iterator[Floats]:
    yield CORNERS * half if r <= 0.06 else forms.box(half, 0.6 * min(r, *half)).vertices


def _slab(half: Point3, r: float) -> Iterator[Floats]:
    x, y, z = half
    rings = [Ring((-x, x), (-y, y), r, r, z=level) for level in (-z, z)]
    yield CORNERS * half if r <= 0.03 else round_forms.ring_points(rings, 4)[0].reshape(-1, 3)


def _lathe(profile: Sequence[Point2], squash: float) -> Iterator[Floats]:
    """Filled, and cut at each waist."""
    outline = np.array([point for point in profile if point[0] > 1e-6])
    runs, ring = [outline], np.exp(2j * np.pi * np.arange(16) / 16)
    while runs:
        r, z = (run := runs.pop()).T
        waists = np.interp(z, z[[0, -1]], r[[0, -1]]) - r
        if (np.diff(z) >= 0).all() and z[-1] > z[0] and waists[1:-1].max(initial=0) > SLACK:
            at = int(waists[1:-1].argmax()) + 1
            runs += [run[: at + 1], run[at:]]
            continue
        plan, levels = np.outer(r, ring).ravel(), np.repeat(z, len(ring))
        poles = [(0, 0, level) for radius, level in profile if radius <= 1e-6 and len(run) == len(outline)]
        yield np.vstack([np.stack([plan.real, plan.imag * squash, levels], 1), *poles])


def _loft(rings: Sequence[Ring]) -> Iterator[Floats]:
    """One hull; or, where it dips into a hollow, a floor and a ring of walls."""
    levels = np.array([ring.z for ring in rings])
    rim = len(rings) - 1 - int(levels[::-1].argmax())
    if levels[rim] - levels[-1] < SHALLOWEST or rim == 0:
        yield round_forms.ring_points(rings, 5)[0].reshape(-1, 3)
        return
    points, floor = round_forms.ring_points(rings, 3)[0], levels[-1]
    closed = rings[-1].xs[0] == rings[-1].xs[1]
    # The foot of the slope is left out, or a hull's straight side would fill much of the bowl.
    inside = points[rim : -2 if closed else None]
    outside = points[:rim][np.ptp(points[:rim, :, 0], axis=1) > 0]
    heights = outside[:, 0, 2]
    waterline = np.apply_along_axis(lambda values: np.interp(floor, heights, values), 0, outside)[None]
    waterline[..., 2], foot = floor, inside[-1:].copy()
    foot[..., 2] = floor
    if closed:
        under = outside[heights < floor] if heights[0] < floor else waterline - (0, 0, SLACK)
        yield np.concatenate([under, waterline]).reshape(-1, 3)
    walls = np.concatenate([waterline, outside[heights > floor], inside, foot])
    # Three points to a corner: tight corners are mitred into the sides, and wide ones have two walls each.
    cuts = range(1, 14, 3) if rings[rim].r <= 0.06 else range(13)
    for start, end in pairwise(cuts):
        wall = walls[:, np.arange(start, end + 1) % 12]
        if np.ptp(wall, axis=1).max() > 1e-3:
            yield wall.reshape(-1, 3)


def _straightened(line: Floats) -> Floats:
    """By Douglas and Peucker's method."""
    if len(line) == 2:
        return line
    way = line[-1] - line[0]
    strays = np.linalg.norm(np.cross(line - line[0], way), axis=1) / max(float(np.linalg.norm(way)), 1e-9)
    if strays.max() < SLACK:
        return line[[0, -1]]
    at = int(strays.argmax())
    return np.vstack([_straightened(line[: at + 1])[:-1], _straightened(line[at:])])


def _tube(path: Sequence[Point3], r: float, end_r: float) -> Iterator[Floats]:
    line = _straightened(np.array(path, float))
    radii = np.linspace(r, end_r, len(line))
    for ends, (first, second) in zip(pairwise(line), pairwise(radii), strict=True):
        yield round_forms.tube(ends, first, second).vertices


def _band(path: Sequence[Point3], thickness: float, drop: float) -> Iterator[Floats]:
    line = _straightened(np.array(path, float))
    for ends in pairwise(line):
        yield round_forms.band(ends, thickness, drop - line[:, 2].max() + max(z for *_, z in ends)).vertices


CONVEX_FORMS: dict[str, Callable[..., Iterator[Floats]]] = {
    **dict.fromkeys(("box", "counter", "cloth", "folds"), _block),
    "taper": lambda *arguments: iter([forms.taper(*arguments).vertices]),
    "pillow": lambda half: iter([forms.pillow(half).vertices]),
    "cushion": _cushion,
    "slab": _slab,
    "lathe": _lathe,
    "loft": _loft,
    "tube": _tube,
    "band": _band,
}
