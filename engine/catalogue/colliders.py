"""A few convex colliders for the many solids of a sketch."""

from collections.abc import Iterable
from math import prod

import numpy as np

from engine.catalogue.blueprint import Solid
from engine.catalogue.convex_forms import CONVEX_FORMS
from engine.catalogue.hulls import CORNERS, box_collider, hull_collider
from engine.catalogue.meshing import Scaling, rotation_of
from engine.catalogue.surface import Floats
from engine.geometry.mesh import Collider

Bounds = list[list[float]]  # low and high, along each axis
FLUSH = 0.0125  # metres by which the faces of boxes that merge may differ
LEVEL = 0.0002  # the same for tops that things may stand on
SEAM = 0.015  # the widest gap between boxes that merge
SLATS = 0.11  # or between slats or spindles
SLENDER = 0.04
TRIM = 0.025  # what stands no further out from a box, as a handle does, is left out
SMALLEST = 0.06  # so is what is shorter, unless the piece stands on it
WIRE = 0.005  # and a tube of less radius
MOST_TUBES = 14


def solid_colliders(solids: Iterable[Solid], scaling: Scaling) -> tuple[Collider, ...]:
    """For solids that move as one. Level tops keep their height; leaves and prints have none."""
    boxes: list[Bounds] = []
    others: list[tuple[Solid, Floats]] = []
    for solid in solids:
        if not solid.collides or solid.form not in CONVEX_FORMS:
            continue
        if solid.form == "tube" and max(solid.arguments[1:]) < WIRE:
            continue
        for own in CONVEX_FORMS[solid.form](*solid.arguments):
            points = (own @ rotation_of(solid).T if solid.tilt or solid.turn else own) + solid.centre
            if _is_upright_box(solid, own):
                _add(boxes, _bounds(points))
            else:
                others.append((solid, points))

    everything = boxes + [_bounds(points) for _, points in others]
    largest = max(everything, key=_volume, default=None)
    needed = [bounds is largest or not _is_trim(bounds, boxes) for bounds in everything]
    others = [other for other, kept in zip(others, needed[len(boxes) :], strict=True) if kept]
    tubes = sorted((each for each in others if each[0].form == "tube"), key=_standing_first)[:MOST_TUBES]
    return (
        *(
            box_collider(*scaling.points(np.transpose(bounds)))
            for bounds, kept in zip(boxes, needed, strict=False)
            if kept
        ),
        *(_simplest(solid, scaling.points(points)) for solid, points in others if solid.form != "tube"),
        *(_simplest(solid, scaling.points(points)) for solid, points in tubes),
    )


def _bounds(points: Floats) -> Bounds:
    return [list(pair) for pair in zip(points.min(0).tolist(), points.max(0).tolist(), strict=True)]


def _volume(bounds: Bounds) -> float:
    return prod(high - low for low, high in bounds)


def _standing_first(tube: tuple[Solid, Floats]) -> tuple[bool, float]:
    solid, points = tube
    return points[:, 2].min() > SEAM, -np.ptp(points, axis=0).max() * solid.arguments[1]


def _is_upright_box(solid: Solid, own: Floats) -> bool:
    """Thin rods along an axis count too, so that a row of them can merge."""
    if solid.form == "tube":
        path, r, end_r = solid.arguments
        return max(r, end_r) < 0.01 and np.count_nonzero(np.ptp(path, axis=0) > 1e-6) == 1
    return len(own) == len(CORNERS) and solid.tilt % 90 == solid.turn % 90 == 0


def _add(boxes: list[Bounds], new: Bounds) -> None:
    for index, old in enumerate(boxes):
        if _merges(old, new):
            del boxes[index]
            _add(boxes, [[min(a[0], b[0]), max(a[1], b[1])] for a, b in zip(old, new, strict=True)])
            return
    boxes.append(new)


def _merges(a: Bounds, b: Bounds) -> bool:
    """Whether they continue each other along one axis."""
    unlike = [i for i in range(3) if abs(a[i][0] - b[i][0]) > FLUSH or abs(a[i][1] - b[i][1]) > FLUSH]
    if len(unlike) > 1:
        return False
    axis = unlike[0] if unlike else 2
    lower = min(a, b, key=lambda box: box[2][1])
    if axis != 2 and abs(a[2][1] - b[2][1]) > LEVEL and min(high - low for low, high in lower[:2]) > SLENDER:
        return False
    slats = any(sorted(high - low for low, high in box)[1] < SLENDER for box in (a, b))
    return max(a[axis][0] - b[axis][1], b[axis][0] - a[axis][1]) <= (SLATS if slats else SEAM)


def _is_trim(bounds: Bounds, boxes: list[Bounds]) -> bool:
    (left, right), (front, back), (low, high) = bounds
    if max(right - left, back - front, high - low) < SMALLEST and abs(low) > SEAM:
        return True
    under = TRIM if low > SEAM else LEVEL  # feet stay
    over = LEVEL if min(right - left, back - front) > SLENDER else SEAM
    return any(
        xs[0] - TRIM <= left
        and right <= xs[1] + TRIM
        and ys[0] - TRIM <= front
        and back <= ys[1] + TRIM
        and zs[0] - under <= low
        and high <= zs[1] + over
        and _volume([xs, ys, zs]) > _volume(bounds)
        for xs, ys, zs in boxes
    )


def _simplest(solid: Solid, points: Floats) -> Collider:
    """A turned box or a cylinder where the scaling leaves it one; otherwise a hull."""
    box = box_collider(points.min(0), points.max(0))
    if len(points) == len(CORNERS):
        edges = (points[[4, 2, 1]] - points[0]).T / 2
        x, y, z = np.linalg.norm(edges, axis=0).tolist()
        left, _, right = np.linalg.svd(edges / (x, y, z))
        if np.abs(left @ right * (x, y, z) - edges).max() < LEVEL:
            box.matrix[:3, :3] = left @ right
            return Collider("box", box.matrix, (x, y, z))
    for axis in (2, 1, 0) if solid.form in ("lathe", "tube") else ():
        order = [(axis + 1) % 3, (axis + 2) % 3, axis]
        x, y, z = (box.half[each] for each in order)
        own = (points - box.matrix[:3, 3])[:, order]
        radii, ends = np.hypot(own[:, 0], own[:, 1]), np.abs(own[:, 2]) > z - LEVEL
        rims = [radii[ends & (own[:, 2] * side > 0)].max(initial=0) for side in (-1, 1)]
        if abs(x - y) < 0.002 and radii.max() < max(x, y) + 0.001 and min(rims) > x - 0.0055:
            box.matrix[:3, :3] = np.eye(3)[:, order]
            return Collider("cylinder", box.matrix, (min(x, y), min(x, y), z))
    return hull_collider(points)
