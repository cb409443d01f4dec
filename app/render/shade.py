"""Soft shadows, worked out on the CPU for a grid over the room.

Light is swept through the grid layer by layer, spreading as it goes. The result does not depend on the
camera, so drawing a frame costs only a few texture reads a pixel, even with no graphics card.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from app.render.shade_grid import DETAIL, Field, Glazing, Grid, grid_for
from engine.geometry.mesh import Node, Part
from engine.room import Room

Bytes = NDArray[np.uint8]
SAMPLE_SPACING = 0.026
MOST_SAMPLES = 40_000  # a part
REACH = 0.75  # metres over which ambient shade fades
GLOW_REACH = 0.42
ON_FLOOR = 0.012  # what lies lower, such as a rug, takes shadows and throws none
CONTACT = 0.12  # what is lower darkens the floor round its foot
# Heights up to which things throw ever softer shadows, and the blur for each in pixels of detail.
PENUMBRAS = ((0.35, 0.5), (0.9, 1.2), (np.inf, 2.6))


@dataclass(frozen=True, eq=False)
class Shade:
    grid: Grid
    # [Z, Y, 2, X, 4]: how open each cell is to +X, -X, +Y and -Y; then to +Z, the sun, lamps and windows.
    light: Bytes
    detail: Bytes  # [Y, X, 3]: how open the floor is to the sky and to the sun, and `Grid.panes`
    samples: Mapping[Part, tuple[Field, float]]


def bake(
    room: Room, nodes: Iterable[Node], earlier: Shade | None = None, glazing: Glazing | None = None
) -> Shade:
    """Parts that `earlier` had are not sampled again."""
    grid, known, samples = grid_for(room, glazing), earlier.samples if earlier else {}, {}
    spots, weights, lamps = [np.zeros((3, 0), np.float32)], [np.zeros(0, np.float32)], {}
    for node in nodes:
        matrix = (grid.to_axes @ node.matrix / grid.cell).astype(np.float32)
        for part in node.parts:
            if part not in samples:
                samples[part] = known.get(part) or _samples(part)
            points, area = samples[part]
            at = matrix[:3, :3] @ points + matrix[:3, 3:]
            if any(part.material.emissive) and at.size:
                lamps[node.name] = at.mean(1)
            elif not node.overhead and at[2].max(initial=0) > 1 + ON_FLOOR / grid.cell:
                spots.append(at)
                weights.append(np.full(at.shape[1], area / grid.cell**2, np.float32))
    at, cover = np.concatenate(spots, 1), np.concatenate(weights)
    return Shade(grid, _shade(grid, at, cover, list(lamps.values())), _detail(grid, at, cover), samples)


def _tally(at: Field, weights: Field, shape: tuple[int, ...]) -> Field:
    """Sum weights into cells. `at` is [X, Y, ...] and `shape` the other way round."""
    index = np.zeros(len(weights), np.int32)
    for coordinates, count in zip(at[::-1], shape, strict=True):
        index = index * count + np.clip(coordinates, 0, count - 1).astype(np.int32)
    return np.bincount(index, weights, int(np.prod(shape))).astype(np.float32).reshape(shape)


def _shade(grid: Grid, at: Field, cover: Field, lamps: list[Field]) -> Bytes:
    nz, ny, nx = grid.outside.shape
    solid = np.minimum(_tally(at, cover, (nz, ny, nx)) * 1.15, 1)
    blockers, fade = np.maximum(solid, grid.outside), float(np.exp(-grid.cell / REACH))
    x, y = grid.sun[:2] / grid.sun[2]
    ways = ((2, 1), (2, -1), (1, 1), (1, -1), (0, 1))
    channels = [_sweep(blockers, axis, sign, fade, 1.25) for axis, sign in ways]
    channels += [_sweep(solid, 0, 1, fade**0.2, 0.5, (y, x)), _glow(grid, lamps), grid.daylight]
    light = np.empty((nz, ny, 2, nx, 4), np.uint8)
    for index, channel in enumerate(channels):
        light[:, :, index // 4, :, index % 4] = channel * 255
    return light


def _detail(grid: Grid, at: Field, cover: Field) -> Bytes:
    ny, nx = grid.panes.shape

    def blurred(field: Field, width: float) -> Field:
        return _spread(ny, width, 0) @ field @ _spread(nx, width, 0).T

    rise, cover = at[2] - 1, cover * DETAIL**2
    low = rise * grid.cell < CONTACT
    feet = _tally(at[:2, low] * DETAIL, cover[low] * (1 - rise[low] * (grid.cell / CONTACT)), (ny, nx))
    contact = 1 - 0.9 * blurred(np.minimum(feet * 0.8, 1), 1.5)

    thrown = (at[:2] - np.float32(grid.sun[:2, None] / grid.sun[2]) * rise) * DETAIL
    band = sum(rise * grid.cell > top for top, _ in PENUMBRAS)
    layers = _tally(np.vstack([thrown, band], dtype=np.float32), cover, (len(PENUMBRAS), ny, nx))
    sun = np.ones((ny, nx), np.float32)
    for layer, (_, width) in zip(layers, PENUMBRAS, strict=True):
        # The first blur closes the gaps between samples, before cover is capped at full.
        sun *= 1 - blurred(np.minimum(blurred(layer, 0.7) * 0.85, 1), width)
    return (np.stack([contact, sun, grid.panes], -1).clip(0, 1) * 255).astype(np.uint8)


def _samples(part: Part) -> tuple[Field, float]:
    """Points [3, N] spread evenly over a part, and the area that each stands for."""
    a, b, c = part.vertices[part.faces.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    total = np.r_[0, np.cumsum(areas, dtype=np.float64)]
    count = min(MOST_SAMPLES, int(np.ceil(total[-1] / SAMPLE_SPACING**2)))
    steps = np.arange(count) + 0.5
    along = steps * total[-1] / max(count, 1)
    face = np.searchsorted(total, along) - 1
    # A Fibonacci lattice in each triangle: even enough to leave no mottling.
    u = np.sqrt((along - total[face]) / areas[face]).astype(np.float32)
    v = u * (steps * 0.6180339887 % 1).astype(np.float32)
    points = a.T.take(face, 1) + (b - a).T.take(face, 1) * u + (c - b).T.take(face, 1) * v
    if part.uv is not None and (image := part.material.texture) and image.mode == "RGBA":
        p, q, r = part.uv[part.faces[face].T]
        points = points[
            :, _is_solid(image, p + (q - p) * u[:, None] + (r - q) * v[:, None], part.material.cutoff)
        ]
    return points, float(total[-1] / max(count, 1) * part.material.opacity)


def _is_solid(image: Image, uv: Field, cutoff: float | None) -> NDArray[np.bool_]:
    """Whether light stops at each of [N, 2] places on a texture. Where its alpha blends, that share does."""
    x, y = (uv % 1 * image.size).astype(int).clip(0, np.subtract(image.size, 1)).T
    alpha = np.asarray(image.getchannel("A"))[::-1][y, x] / 255
    return np.asarray(alpha >= ((np.arange(len(uv)) + 0.5) * 0.7548776662 % 1 if cutoff is None else cutoff))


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
