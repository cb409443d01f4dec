"""Triangles for each form of solid. Boxed forms are centred on the origin and take half their size."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.room import Point2, Point3

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
SMOOTH = np.cos(np.radians(40))  # a lathe's profile is creased where it bends by more


class Surface(NamedTuple):
    vertices: Floats
    faces: Indices
    normals: Floats
    uv: Floats  # metres, with the grain along u; 0..1 on a sheet


def join(surfaces: Sequence[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces)])
    return Surface(
        np.concatenate([surface.vertices for surface in surfaces]),
        np.concatenate([surface.faces + start for surface, start in zip(surfaces, starts, strict=False)]),
        np.concatenate([surface.normals for surface in surfaces]),
        np.concatenate([surface.uv for surface in surfaces]),
    )


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(-1, keepdims=True)), 1e-12)


@cache
def _quads(rows: int, columns: int) -> Indices:
    """Triangles over a grid of points, facing (along a column) x (along a row)."""
    a = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    return np.stack([a, a + columns, a + columns + 1, a, a + columns + 1, a + 1], 1).reshape(-1, 3)


def _grid(points: Floats, normals: Floats | None, uv: Floats) -> Surface:
    if normals is None:
        normals = unit(np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1)))
    faces = _quads(*points.shape[:2])
    return Surface(points.reshape(-1, 3), faces, normals.reshape(-1, 3), uv.reshape(-1, 2))


def _pairs(us: Floats, vs: Floats) -> Floats:
    pairs = np.empty((len(us), len(vs), 2))
    pairs[..., 0], pairs[..., 1] = us[:, None], vs
    return pairs


@cache
def _cube() -> tuple[Floats, Floats, Indices]:
    """Corners and normals of six faces; their 12 triangles, then the 32 that close eased edges."""
    keys = [(axis, signs) for axis in range(3) for signs in product((-1, 1), repeat=3)]
    corners = np.array([signs for _, signs in keys], float)
    normals = corners * np.eye(3)[[axis for axis, _ in keys]]
    flats, edges = [], []
    for axis, sign in product(range(3), (-1, 1)):
        a, b, c, d = (i for i, key in enumerate(keys) if key[0] == axis and key[1][axis] == sign)
        flats += [(a, b, d), (a, d, c)]
    for along, first, second in product(range(3), (-1, 1), (-1, 1)):
        u, v = (along + 1) % 3, (along + 2) % 3
        a, b, c, d = (i for i, (k, s) in enumerate(keys) if k != along and (s[u], s[v]) == (first, second))
        edges += [(a, b, d), (a, d, c)]
    faces = np.array([*flats, *edges, *((i, i + 8, i + 16) for i in range(8))])
    p = (corners + normals)[faces]
    inward = (np.cross(p[:, 1] - p[:, 0], p[:, 2] - p[:, 0]) * p[:, 0]).sum(1) < 0
    faces[inward] = faces[inward, ::-1]
    return corners, normals, faces


def box(half: Point3, r: float) -> Surface:
    """Each vertex keeps its face's normal, so a single chamfer shades like a round edge."""
    corners, normals, faces = _cube()
    r = min(r, min(half) * 0.9)
    vertices = corners * half + (normals - corners) * r
    longest = sorted(range(3), key=lambda axis: -half[axis])
    uv = [
        vertices[8 * axis : 8 * axis + 8, [other for other in longest if other != axis]] for axis in range(3)
    ]
    return Surface(vertices, faces if r else faces[:12], normals, np.concatenate(uv))


def counter(half: Point3, centre: Point3) -> Surface:
    surface = box(half, 0)
    x, y, z = (surface.vertices + centre).T
    return surface._replace(uv=np.stack([x, y + z], 1))


def taper(half: Point3, top: Point2) -> Surface:
    points, faces, normals, uv = box(half, 0)
    high = points[:, 2] > 0
    points[high, 0] *= top[0] / 2 / half[0]
    points[high & (points[:, 1] < 0), 1] = half[1] - top[1]
    a, b, c = points[faces.T]
    normals = normals.copy()
    normals[faces] = unit(np.cross(b - a, c - a))[:, None]
    return Surface(points, faces, normals, uv)


def _rounded(half: Point3, r: float, spacing: float, floor: bool = True) -> Surface:
    """Six grids pulled onto a box with round edges."""
    r = min(r, min(half) * 0.98)
    core, lines = np.array(half) - r, []
    for reach in core:
        middle = np.linspace(-reach, reach, int(np.clip(np.ceil(2 * reach / spacing), 1, 24)) + 1)
        rim = reach + r * np.array([0.41, 1] if r > 0.042 else [1])
        lines.append(np.concatenate([-rim[::-1], middle, rim]))
    sides = []
    for axis, sign in product(range(3), (-1, 1)):
        if floor or (axis, sign) != (2, -1):
            u, v = ((axis + 1) % 3, (axis + 2) % 3)[::sign]
            uv = _pairs(lines[u], lines[v])
            points = np.full((*uv.shape[:2], 3), sign * half[axis], float)
            points[..., [u, v]] = uv
            sides.append(_grid(points, points, uv))
    flat = join(sides)
    nearest = np.clip(flat.vertices, -core, core)
    normals = unit(flat.vertices - nearest)
    return flat._replace(vertices=nearest + r * normals, normals=normals)


def cushion(half: Point3, r: float, puff: float) -> Surface:
    if not puff:
        return _rounded(half, r, np.inf)
    surface, thin = _rounded(half, r, max(half) / 2.2), int(np.argmin(half))
    u, v = (thin + 1) % 3, (thin + 2) % 3
    points, normals = surface.vertices, surface.normals
    a, b, share = points[:, u] / half[u], points[:, v] / half[v], puff / half[thin]
    scale = 1 - share + share * (1 - a * a) * (1 - b * b)
    normals[:, thin] /= scale
    slope = normals[:, thin] * points[:, thin] * share * 2
    normals[:, u] += slope * a * (1 - b * b) / half[u]
    normals[:, v] += slope * b * (1 - a * a) / half[v]
    points[:, thin] *= scale
    return surface._replace(normals=unit(normals))


# Wave vectors (radians a metre) and heights of the creases in bedding.
_CREASES = np.array([[7.0, 11.0, 2.0], [-13.0, 6.0, 3.0], [4.0, -19.0, 1.0], [21.0, 9.0, 0.0]])
_DEPTHS = np.array([0.004, 0.003, 0.0022, 0.0016])


def cloth(half: Point3, r: float, centre: Point3) -> Surface:
    surface = _rounded(half, r, 0.1, floor=False)
    phase = (surface.vertices + centre) @ _CREASES.T
    height, slope = np.sin(phase) @ _DEPTHS, (np.cos(phase) * _DEPTHS) @ _CREASES
    normals = surface.normals
    slope -= normals * (slope * normals).sum(1, keepdims=True)
    vertices = surface.vertices + normals * height[:, None]
    return surface._replace(vertices=vertices, normals=unit(normals - 1.6 * slope))


def pillow(half: Point3) -> Surface:
    grid = np.sin(_pairs(*[np.linspace(-np.pi / 2, np.pi / 2, 11)] * 2))
    u, v = grid[..., 0], grid[..., 1]
    swell = ((1 - u * u) * (1 - v * v)) ** 0.42
    front = np.stack([u * (1 - 0.07 * (1 - v * v)), -swell, v * (1 - 0.07 * (1 - u * u))], -1) * half
    uv = front[..., [0, 2]]
    return join([_grid(front, None, uv), _grid(front * (-1, -1, 1), None, uv)])


def folds(half: Point3, pitch: float, gather: float) -> Surface:
    waves = max(2, round(2 * half[0] / pitch))
    grid = _pairs(np.linspace(-1, 1, waves * 8 + 1), np.linspace(-1, 1, 13 if gather else 4))
    u, v = grid[..., 0], grid[..., 1]
    phase = np.pi * waves * u + 0.5 * (1 - v) * np.sin(4.3 * u + 1)
    x = u
    if gather:
        width = np.where(
            v > -1 / 6, 0.42 + 0.58 * np.sqrt(np.abs(v + 1 / 6) * 6 / 7), 0.42 - 0.2 * (v + 1 / 6)
        )
        x = gather + (u - gather) * width
    points = np.stack([x, np.sin(phase) * (0.72 - 0.26 * v), v], -1) * (half[0], half[1] - 0.001, half[2])
    return _two_sided(_grid(points, None, grid * (half[0] * 2, half[2])))


def leaf(length: float) -> Surface:
    """Upright from the origin, curling towards +Y."""
    grid = _pairs(np.linspace(-1, 1, 3), np.array([0.02, 0.15, 0.4, 0.7, 0.99]))
    u, v = grid[..., 0], grid[..., 1]
    x = u * 0.3 * np.sin(np.pi * v**0.8) ** 0.8
    return _two_sided(_grid(np.stack([x, 0.2 * v * v - 0.3 * np.abs(x), v], -1) * length, None, grid))


def _two_sided(front: Surface) -> Surface:
    """Viewers drop faces that are seen from behind."""
    back = Surface(front.vertices + np.array([0, 0.001, 0]), front.faces[:, ::-1], -front.normals, front.uv)
    return join([front, back])


def sheet(half: Point3) -> Surface:
    uv = _pairs(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
    points = np.zeros((2, 2, 3))
    points[..., [0, 2 if half[2] else 1]] = 2 * uv - 1
    return _grid(points * half, None, 0.01 + 0.98 * uv)  # at its very edge a texture wraps round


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
            rings.append((points[i], weighted[i - 1] + weighted[i]))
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
    wrapped = _pairs(np.linspace(0, 2 * np.pi * rings[:, 0].max(), len(ring)), travelled)
    flat_topped = (np.abs(unit(slopes)[:, 1]) > 0.9999).sum() >= 4
    uv = points[..., :2] + points[..., 2:] * (1, 0) if flat_topped else wrapped
    return _grid(points, unit(normals), uv)


def lathe(profile: Sequence[Point2], squash: float) -> Surface:
    ring = _circle(max(r for r, _ in profile))
    return _spin(profile, ring, np.zeros_like(ring), squash)


def slab(half: Point3, r: float) -> Surface:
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
    return _grid(points, normals, _pairs(np.linspace(0, 6.3 * r, len(ring)), travelled)[..., ::-1])


def band(path: Sequence[Point3], thickness: float, drop: float) -> Surface:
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
    surface = _grid(points, normals, uv)
    return surface._replace(faces=surface.faces[:, ::-1])


FORMS: dict[str, Callable[..., Surface]] = {
    form.__name__: form
    for form in (box, counter, taper, cushion, cloth, pillow, folds, leaf, sheet, lathe, slab, tube, band)
}
