"""Triangles for solids that are spun about an axis, lofted through rings or swept along a path."""

from collections.abc import Sequence

import numpy as np

from engine.catalogue.blueprint import Ring
from engine.catalogue.surface import Floats, Surface, grid_surface, join, pairs, unit
from engine.room import Point2, Point3

SMOOTH = np.cos(np.radians(40))  # a profile is creased where it bends by more
ROUND = np.cos(np.radians(62))  # the same for a loft, whose chamfers should shade like round edges
LARGE = 0.09  # the radius above which a profile's gentle bends are rounded further


def _circle(r: float) -> Floats:
    count = 8 if r < 0.025 else 16 if r < 0.07 else 24 if r < 0.25 else 40
    angles = np.linspace(0, 2 * np.pi, count + 1)
    return np.stack([np.cos(angles), np.sin(angles)], 1)


def _rings(profile: Sequence[Point2]) -> tuple[Floats, Floats]:
    """A profile's points and normals, with creased points doubled."""
    points = np.array(profile, float)
    steps = np.diff(points, axis=0)
    normals = unit(steps[:, ::-1] * (1, -1))
    weighted = steps[:, ::-1] * (1, -1)
    rings = [(points[0], normals[0])]
    for i in range(1, len(steps)):
        if normals[i - 1] @ normals[i] > SMOOTH:
            blend = unit(weighted[i - 1] + weighted[i])
            if points[:, 0].max() > LARGE and len(points) < 10:
                rings.append((points[i] - steps[i - 1] / 4, blend + normals[i - 1]))
                rings.append((points[i] + steps[i] / 4, blend + normals[i]))
            else:
                rings.append((points[i], blend))
        else:
            rings += [(points[i], normals[i - 1]), (points[i], normals[i])]
    rings.append((points[-1], normals[-1]))
    return np.array([point for point, _ in rings]), np.array([normal for _, normal in rings])


def _spin(profile: Sequence[Point2], ring: Floats, offsets: Floats, squash: float = 1.0) -> Surface:
    rings, slopes = _rings(profile)
    points, normals = np.empty((2, len(ring), len(rings), 3))
    points[..., :2], points[..., 2] = ring[:, None] * rings[:, :1] + offsets[:, None], rings[:, 1]
    normals[..., :2], normals[..., 2] = ring[:, None] * slopes[:, :1], slopes[:, 1]
    points[..., 1] *= squash
    normals[..., 1] /= squash
    travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(rings, axis=0), axis=1))]
    wrapped = pairs(np.linspace(0, 2 * np.pi * rings[:, 0].max(), len(ring)), travelled)
    flat = np.ptp(rings[:, 1]) < rings[:, 0].max() / 3
    uv = points[..., :2] + points[..., 2:] * (1, 0) if flat else wrapped
    return grid_surface(points, unit(normals), uv)


def lathe(profile: Sequence[Point2], squash: float) -> Surface:
    """(radius, z) pairs spun about Z, then scaled along Y by `squash`."""
    ring = _circle(max(r for r, _ in profile))
    return _spin(profile, ring, np.zeros_like(ring), squash)


def slab(half: Point3, r: float) -> Surface:
    """A level board about the origin, whose plan has corners of radius `r`."""
    r, z = min(r, half[0], half[1]), half[2]
    e = min(0.005, z / 2)
    angles = np.radians(np.add.outer(np.arange(4) * 90, np.linspace(0, 90, 6))).ravel()
    corners = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 6, axis=0) * (np.array(half[:2]) - r)
    loop = [*range(24), 0]
    ring = np.stack([np.cos(angles), np.sin(angles)], 1)
    rim = _spin(((r - e, -z), (r, e - z), (r, z - e), (r - e, z)), ring[loop], corners[loop])
    plan, fan = corners + ring * (r - e), np.array([(0, i, i + 1) for i in range(1, 23)])
    caps = [
        Surface(np.c_[plan, np.full(24, side * z)], fan[:, ::side], np.tile([0.0, 0, side], (24, 1)), plan)
        for side in (-1, 1)
    ]
    return join([rim, *caps])


def ring_points(rings: Sequence[Ring], count: int | None = None) -> tuple[Floats, Floats]:
    """Points and tangents [rings, 4 * count + 1, 3]: a closed loop, with `count` points to a corner."""
    spans = np.array([(ring.xs, ring.ys) for ring in rings])
    middles, halves = spans.mean(2)[:, None], np.diff(spans)[:, None, :, 0] / 2
    ovals = np.array([[(1, ring.oval)] for ring in rings])
    radii = np.array([(ring.back_r, ring.back_r, ring.r, ring.r) for ring in rings])
    radii = np.minimum(radii[..., None] * ovals, halves)
    count = count or (4 if radii.max() < 0.07 else 8 if radii.max() < 0.22 else 12)
    loop = np.arange(4 * count + 1) % (4 * count)
    corner = loop // count
    angles = (corner + loop % count / (count - 1)) * np.pi / 2
    cos, sin, signs = np.cos(angles), np.sin(angles), np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])[corner]
    points, along = np.zeros((2, len(rings), len(loop), 3))
    points[..., :2] = middles + signs * halves + (np.stack([cos, sin], 1) - signs) * radii[:, corner]
    points[..., 2] = [[ring.z] for ring in rings]
    along[..., :2] = np.stack([-sin, cos], 1) * ovals
    return points, along


def loft(rings: Sequence[Ring]) -> Surface:
    """A skin over rings, smooth wherever it bends gently from one to the next."""
    points, along = ring_points(rings)
    # As long as its band is wide, so that a broad face stays flat beside a narrow one.
    bands = np.cross(along[1:], np.diff(points, axis=0))
    smooth = (unit(bands[:-1]) * unit(bands[1:])).sum(-1, keepdims=True).mean(1, keepdims=True) > ROUND
    starts, ends = bands.copy(), bands.copy()
    starts[1:] += smooth * bands[:-1]
    ends[:-1] += smooth * bands[1:]
    grids = np.stack([points[:-1], points[1:]], 2)
    normals, uvs = unit(np.stack([starts, ends], 2)), grids[..., :2] + grids[..., 2:] * (0, 1)
    return join([grid_surface(*band) for band in zip(grids, normals, uvs, strict=True)])


def _tangents(path: Floats) -> Floats:
    steps = unit(np.diff(path, axis=0))
    return unit(np.vstack([steps[:1], steps[:-1] + steps[1:], steps[-1:]]))


def tube(path: Sequence[Point3], r: float, end_r: float) -> Surface:
    """Capped at both ends. A bent path lies in one plane."""
    line = np.array(path, float)
    along = _tangents(line)
    side = np.linalg.eigh(along.T @ along)[1][:, 0]  # square to every tangent
    ring = _circle(max(r, end_r))
    rows = [0, 0, *range(len(line)), -1, -1]
    normals = ring[:, :1, None] * side + ring[:, 1:, None] * np.cross(along, side)[rows]
    radii = np.array([0, r, *np.linspace(r, end_r, len(line)), end_r, 0])
    points = line[rows] + normals * radii[:, None]
    normals[:, :2], normals[:, -2:] = -along[0], along[-1]
    travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))][rows]
    return grid_surface(points, normals, pairs(np.linspace(0, 6.3 * r, len(ring)), travelled)[..., ::-1])


def band(path: Sequence[Point3], thickness: float, drop: float) -> Surface:
    """An upright panel with round edges, reaching `drop` down from `path`."""
    line, r = np.array(path, float), thickness / 2
    along = _tangents(line * (1, 1, 0))
    rows = [0, 0, *range(len(line)), -1, -1]
    # Two more sections at each end shrink to round it off.
    swell = np.array([0, 0.7, *np.ones(len(line)), 0.7, 0])[:, None]
    reach = np.array([-1, -0.7, *np.zeros(len(line)), 0.7, 1])[:, None] * along[rows]
    angles = np.radians([0, 45, 90, 135, 180, 180, 225, 270, 315, 360, 360])[:, None, None]
    outward = np.cross(along, (0, 0, 1))[rows]
    normals = unit((np.cos(angles) * outward + np.sin(angles) * (0, 0, 1)) * swell + reach)
    points = line[rows] + normals * r
    points[..., 2] -= r
    floor = line[:, 2].max() - drop + r
    points[5:10, :, 2] = np.minimum(floor, line[rows, 2] - r - 0.01) + normals[5:10, :, 2] * r
    travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points[0], axis=0), axis=1))]
    uv = np.stack(
        [np.broadcast_to(travelled, points.shape[:2]), points[..., 2] + r * np.cos(angles[..., 0])], -1
    )
    surface = grid_surface(points, normals, uv)
    return surface._replace(faces=surface.faces[:, ::-1])
