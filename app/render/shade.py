"""Soft shadows, worked out on the CPU for a grid over the room.

Light is swept through the grid layer by layer, spreading as it goes. The result does not depend on the
camera, so drawing a frame costs only a few texture reads a pixel, even with no graphics card.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import cos, radians, sin
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.gridding import main_direction
from engine.mesh import Node, Part, placement
from engine.plan_geometry import wall_of
from engine.room import Room

Field = NDArray[np.float32]
FINEST = 0.05  # metres a cell
MOST_CELLS = 220_000
MOST_ROWS = 8000  # of the texture that holds the layers
SAMPLE_SPACING = 0.026
MOST_SAMPLES = 40_000  # a part
WALL_SHADE = 0.6  # walls and floor throw light back, so they shade less than furniture
REACH = 0.75  # metres over which ambient shade fades
GLOW_REACH = 0.42


@dataclass(frozen=True, eq=False)
class Grid:
    to_cells: NDArray[np.float64]  # [4, 4] from the room's frame; cell i spans i..i+1
    cell: float
    outside: Field  # [Z, Y, X]: shade thrown by the shell
    sun: NDArray[np.float64]  # unit vector towards the key light, along the grid's axes
    daylight: Field  # [Z, Y, X], 0..1: nearness to windows


@lru_cache(maxsize=4)
def grid_for(room: Room) -> Grid:
    """Along the main walls, with one cell of margin all round."""
    turn = placement((0, 0, 0), -main_direction(room))
    corners = np.array(room.outline) @ turn[:2, :2].T
    extent = np.array([*np.ptp(corners, axis=0), room.height])
    cell = max(FINEST, (extent.prod() / MOST_CELLS) ** (1 / 3), extent.max() / 400)
    while np.prod(np.ceil(extent[1:] / cell) + 2) > MOST_ROWS:
        cell *= 1.1
    nx, ny, nz = (np.ceil(extent / cell - 1e-6) + 2).astype(int)
    to_cells = np.diag([1 / cell] * 3 + [1]) @ placement((*(cell - corners.min(0)), cell), 0) @ turn
    to_room = np.linalg.inv(to_cells)
    plan = np.stack(np.meshgrid(np.arange(nx), np.arange(ny)), -1) + 0.5
    x, y = np.moveaxis(plan @ to_room[:2, :2].T + to_room[:2, 3], -1, 0)
    outside = np.empty((nz, ny, nx), np.float32)
    outside[:] = ~shapely.contains_xy(room.polygon, x, y) * WALL_SHADE
    outside[0] = WALL_SHADE

    heights = ((np.arange(nz) - 0.5) * cell).astype(np.float32)[:, None, None]
    daylight = np.zeros_like(outside)
    for window in room.windows:
        sill = shapely.LineString([window.start, window.end])
        across = shapely.distance(sill, shapely.points(x, y)).astype(np.float32)
        up = np.maximum(heights - window.top, 0) * 2 + np.maximum(window.bottom - heights, 0) * 0.4
        daylight += min(1.0, sill.length * (window.top - window.bottom) / 2) / (1 + (across**2 + up**2) / 3)
    return Grid(to_cells, cell, outside, turn[:3, :3] @ _sun(room), np.minimum(daylight, 1))


def _sun(room: Room) -> NDArray[np.float64]:
    """High, and a little to one side of the widest window."""
    widest = max(room.windows, key=lambda w: np.hypot(*np.subtract(w.start, w.end)), default=None)
    x, y = (wall_of(room, widest) if widest else room.walls[0]).inward
    level = placement((0, 0, 0), 32)[:2, :2] @ (-x, -y)
    return np.array([*level * cos(radians(56)), sin(radians(56))])


def bake(grid: Grid, nodes: Iterable[Node]) -> NDArray[np.uint8]:
    """[Z, Y, 2, X, 4]: how open each cell is to +X, -X, +Y, -Y; then to +Z, the sun, lamps and windows."""
    solid, lamps = np.zeros(grid.outside.size, np.float32), []
    limit = np.array(grid.outside.shape[::-1], np.float32)[:, None] - 1.01
    strides = np.array([1, grid.outside.shape[2], grid.outside[0].size], np.float32)
    cells, areas = [np.zeros(0, np.int64)], [np.zeros(0)]
    for node in nodes:
        matrix = (grid.to_cells @ node.matrix).astype(np.float32)
        for part in node.parts:
            points, area = _samples(part)
            at = matrix[:3, :3] @ points + matrix[:3, 3:]
            if any(part.material.emissive) and at.size:
                lamps.append((node.name, at.mean(1)))
            if not node.overhead:
                cells.append((strides @ np.floor(np.clip(at, 1, limit))).astype(np.int64))
                areas.append(np.full(at.shape[1], area))
    solid += np.bincount(np.concatenate(cells), np.concatenate(areas), len(solid))
    solid = np.minimum(solid * (1.15 / grid.cell**2), 1).reshape(grid.outside.shape)

    blockers, fade = np.maximum(solid, grid.outside), float(np.exp(-grid.cell / REACH))
    shift = grid.sun[:2] / grid.sun[2]
    channels = [
        *(
            _sweep(blockers, axis, sign, fade, 1.25)
            for axis, sign in ((2, 1), (2, -1), (1, 1), (1, -1), (0, 1))
        ),
        _sweep(solid, 0, 1, fade**0.3, 0.5, (shift[1], shift[0])),
        _glow(grid, list(dict(lamps).values())),
        grid.daylight,
    ]
    nz, ny, nx = solid.shape
    light = np.empty((nz, ny, 2, nx, 4), np.uint8)
    for index, channel in enumerate(channels):
        light[:, :, index // 4, :, index % 4] = channel * 255
    return light


_SAMPLES: WeakKeyDictionary[Part, tuple[Field, float]] = WeakKeyDictionary()


def _samples(part: Part) -> tuple[Field, float]:
    """Points [3, N] spread evenly over a part, and the area that each stands for."""
    if part not in _SAMPLES:
        a, b, c = part.vertices[part.faces.T]
        total = np.r_[0, np.cumsum(np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2)]
        count = min(MOST_SAMPLES, int(np.ceil(total[-1] / SAMPLE_SPACING**2)))
        steps = np.arange(count) + 0.5
        along = steps * total[-1] / max(count, 1)
        face = np.searchsorted(total, along) - 1
        # A Fibonacci lattice in each triangle: even enough to leave no mottling.
        u = np.sqrt((along - total[face]) / np.diff(total)[face])[:, None]
        v = (steps * 0.6180339887 % 1)[:, None]
        points = a[face] * (1 - u) + (b[face] * (1 - v) + c[face] * v) * u
        area = total[-1] / max(count, 1) * part.material.opacity
        _SAMPLES[part] = np.ascontiguousarray(points.T, np.float32), float(area)
    return _SAMPLES[part]


@lru_cache(maxsize=32)
def _spread(count: int, width: float, shift: float) -> Field:
    """The matrix that blurs a row of cells and slides it along."""
    offsets = np.arange(count) - np.arange(count)[:, None] - shift
    weights = np.exp(-0.5 * (offsets / width) ** 2) * (np.abs(offsets) < 4 * width + 1)
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


def _sweep(
    blockers: Field, axis: int, sign: int, fade: float, width: float, shift: tuple[float, float] = (0, 0)
) -> Field:
    """The light that reaches each cell from the `sign` end of an axis, past the cells before it."""
    layers = np.ascontiguousarray(np.moveaxis(blockers, axis, 0)[::-sign])
    down = _spread(layers.shape[1], width, shift[0]) * np.float32(fade)
    across = _spread(layers.shape[2], width, shift[1]).T
    shade = np.zeros_like(layers)
    shade[0] = 1e-6  # keeps the blur's tails out of the slow, denormal range
    for index in range(1, len(layers)):
        np.matmul(down @ np.maximum(shade[index - 1], layers[index - 1] + 1e-6), across, out=shade[index])
    return np.moveaxis(1 - shade[::-sign], 0, axis)


def _glow(grid: Grid, lamps: list[Field]) -> Field:
    glow = np.zeros_like(grid.outside)
    for lamp in lamps:
        z, y, x = (
            ((np.arange(count, dtype=np.float32) + 0.5 - middle) * np.float32(grid.cell / GLOW_REACH)) ** 2
            for count, middle in zip(glow.shape, lamp[::-1], strict=True)
        )
        glow += np.reciprocal((1 + z[:, None, None] + y[:, None] + x) ** 2)
    return np.minimum(glow, 1)
