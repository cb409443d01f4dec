"""Triangles for solids that fill a box. Each is centred on the origin and takes half its size."""

from functools import cache
from itertools import product

import numpy as np

from engine.catalogue.surface import Floats, Indices, Surface, grid_surface, join, pairs, unit
from engine.room import Point2, Point3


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
    """A sharp box, textured by its place in the piece, given its `centre`."""
    surface = box(half, 0)
    x, y, z = (surface.vertices + centre).T
    return surface._replace(uv=np.stack([x, y + z], 1))


def taper(half: Point3, top: Point2) -> Surface:
    """A box with an upright back, narrowing to the width and depth `top`."""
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
            uv = pairs(lines[u], lines[v])
            points = np.full((*uv.shape[:2], 3), sign * half[axis], float)
            points[..., [u, v]] = uv
            sides.append(grid_surface(points, points, uv))
    flat = join(sides)
    nearest = np.clip(flat.vertices, -core, core)
    normals = unit(flat.vertices - nearest)
    return flat._replace(vertices=nearest + r * normals, normals=normals)


def cushion(half: Point3, r: float, puff: float) -> Surface:
    """A box with corners of radius `r`, whose two broad faces swell by `puff`."""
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
    """A creased cover, open below. The creases depend on its `centre` in the piece."""
    surface = _rounded(half, r, 0.1, floor=False)
    phase = (surface.vertices + centre) @ _CREASES.T
    height, slope = np.sin(phase) @ _DEPTHS, (np.cos(phase) * _DEPTHS) @ _CREASES
    normals = surface.normals
    slope -= normals * (slope * normals).sum(1, keepdims=True)
    vertices = surface.vertices + normals * height[:, None]
    return surface._replace(vertices=vertices, normals=unit(normals - 1.6 * slope))


def pillow(half: Point3) -> Surface:
    """Upright, and thin along Y."""
    grid = np.sin(pairs(*[np.linspace(-np.pi / 2, np.pi / 2, 11)] * 2))
    u, v = grid[..., 0], grid[..., 1]
    swell = ((1 - u * u) * (1 - v * v)) ** 0.42
    front = np.stack([u * (1 - 0.07 * (1 - v * v)), -swell, v * (1 - 0.07 * (1 - u * u))], -1) * half
    uv = front[..., [0, 2]]
    return join([grid_surface(front, None, uv), grid_surface(front * (-1, -1, 1), None, uv)])


def folds(half: Point3, pitch: float, gather: float) -> Surface:
    """Hanging cloth with a wave every `pitch`. A `gather` of -1 or 1 ties it to that side."""
    waves = max(2, round(2 * half[0] / pitch))
    grid = pairs(np.linspace(-1, 1, waves * 8 + 1), np.linspace(-1, 1, 13 if gather else 4))
    u, v = grid[..., 0], grid[..., 1]
    phase = np.pi * waves * u + 0.5 * (1 - v) * np.sin(4.3 * u + 1)
    x = u
    if gather:
        width = np.where(
            v > -1 / 6, 0.42 + 0.58 * np.sqrt(np.abs(v + 1 / 6) * 6 / 7), 0.42 - 0.2 * (v + 1 / 6)
        )
        x = gather + (u - gather) * width
    points = np.stack([x, np.sin(phase) * (0.72 - 0.26 * v), v], -1) * (half[0], half[1] - 0.001, half[2])
    return _two_sided(grid_surface(points, None, grid * (half[0] * 2, half[2])))


def leaf(length: float) -> Surface:
    """Upright from the origin, curling towards +Y."""
    grid = pairs(np.linspace(-1, 1, 3), np.array([0.02, 0.15, 0.4, 0.7, 0.99]))
    u, v = grid[..., 0], grid[..., 1]
    x = u * 0.3 * np.sin(np.pi * v**0.8) ** 0.8
    return _two_sided(grid_surface(np.stack([x, 0.2 * v * v - 0.3 * np.abs(x), v], -1) * length, None, grid))


def _two_sided(front: Surface) -> Surface:
    """Viewers drop faces that are seen from behind."""
    back = Surface(front.vertices + np.array([0, 0.001, 0]), front.faces[:, ::-1], -front.normals, front.uv)
    return join([front, back])


def sheet(half: Point3) -> Surface:
    """A rectangle, level if it has no height, that shows its texture once."""
    uv = pairs(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
    points = np.zeros((2, 2, 3))
    points[..., [0, 2 if half[2] else 1]] = 2 * uv - 1
    return grid_surface(points * half, None, 0.01 + 0.98 * uv)  # at its very edge a texture wraps round
