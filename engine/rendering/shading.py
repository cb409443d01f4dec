"""Colour for the rays of one frame: textures, glass, mirrors, and soft light from windows and lamps.

Shadows come from two more rays for a few of the pixels. Neighbours aim at different parts of the lights and
the sky, and then share their answers. Vectors are [3, N].
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.rendering.triangles import PAST, Floats, Hits, Size, Triangles
from engine.scene import Scene

TILE = 4  # the side of the block of those pixels that share one set of rays
MOST_LAYERS = 5  # of glass and mirror that a ray goes on through; a pane has two
OFF_SURFACE = np.float32(0.006)
OCCLUDING = 0.9  # metres within which a surface hides some of the ambient light
AMBIENT, DIRECT = 0.68, 1.0
LEAK = 0.06  # between surfaces, or a thin one would show the noise of its few rays
LAMP_POWER = 0.7  # as square metres of window
SKY, GROUND = np.array([[0.86, 0.93, 1.0], [0.80, 0.85, 0.78]], np.float32)[..., None]

_RAYS = np.arange(TILE * TILE)
_ORDER = np.array([0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5]).reshape(TILE, TILE)  # Bayer's
_Z, _TURN = 1 - (2 * _RAYS + 1) / len(_RAYS), _RAYS * np.pi * (3 - 5**0.5)
_SPHERE = np.array([(1 - _Z**2) ** 0.5 * np.cos(_TURN), (1 - _Z**2) ** 0.5 * np.sin(_TURN), _Z], np.float32)


_Layer = tuple[NDArray[np.intp], Floats, Floats]  # of glass or mirror: its pixels, tint and opacity


class _Surfaces(NamedTuple):
    points: Floats
    normals: Floats  # towards the rays
    albedo: Floats  # sRGB
    rows: NDArray[np.intp]  # of the materials


def light_points(scene: Scene) -> NDArray[np.float64]:
    """[16, 3] of equal power: over the windows, by the lamps, and under the middle of the ceiling."""
    room = scene.room
    lights = [((*room.polygon.point_on_surface().coords[0], room.height - 0.5), np.eye(3)[:2], LAMP_POWER)]
    for window in room.windows:
        tall, sill = window.top - window.bottom, window.sill
        middle = (*sill.point(sill.length / 2), window.bottom + tall / 2)
        sides = np.array([(*np.subtract(sill.end, sill.start), 0), (0, 0, tall)]) * 0.8
        lights.append((middle, sides, sill.length * tall))
    for lamp in scene.pieces:
        if lamp.label == "lamp" and lamp.top > room.height - 0.05:
            lights.append(((*lamp.position[:2], lamp.bottom - 0.15), np.eye(3)[:2] / 2, LAMP_POWER))
    middles, spans, powers = map(np.array, zip(*lights, strict=True))
    chosen = np.searchsorted(np.cumsum(powers) / powers.sum(), (_RAYS + 0.5) / len(_RAYS))
    spread = np.c_[_RAYS * 0.7549 % 1, _RAYS * 0.5698 % 1] - 0.5  # the R2 sequence
    return middles[chosen] + (spread[..., None] * spans[chosen]).sum(1)


def colour_of_rays(
    triangles: Triangles, lights: Floats, eye: Floats, rays: Floats, hits: Hits, size: Size, focal: float
) -> NDArray[np.uint8]:
    """[H, W, 3] sRGB for the `rays` from `eye` [3] that gave `hits`. `lights` are `light_points`."""
    materials = triangles.materials
    seen = _surfaces(triangles, eye[:, None], rays, hits, hits.distance / focal)
    tinted = _see_through(triangles, seen, rays, hits.distance, focal)
    gain = _light(triangles, lights, seen, hits.distance, size)
    gain += materials.emissive.take(seen.rows) * (1.15 - gain)
    colour = seen.albedo * gain
    outdoors = np.flatnonzero(seen.rows == len(materials.opacity) - 1)
    colour[:, outdoors] = seen.albedo[:, outdoors]
    for pixels, tint, opacity in reversed(tinted):
        colour[:, pixels] += (tint - colour[:, pixels]) * opacity
    planes = (colour * 255 + 0.5).clip(0, 255).astype(np.uint8)
    return np.stack(list(planes), -1).reshape(size[1], size[0], 3)


def _dot(a: Floats | list[Floats], b: Floats) -> Floats:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _surfaces(triangles: Triangles, origins: Floats, rays: Floats, hits: Hits, pixel: Floats) -> _Surfaces:
    """`pixel` is how many metres wide each ray has become."""
    surface, rows = triangles.surface(hits), triangles.part.take(hits.triangle)
    facing = _dot(surface[:3], rays)
    footprint = np.divide(pixel, np.sqrt(np.abs(facing) + 1e-3), dtype=np.float32)
    albedo = triangles.materials.albedo(rows, surface[3:], footprint)
    missed = np.flatnonzero(hits.triangle < 0)
    albedo[:, missed] = GROUND + (SKY - GROUND) * (rays[2, missed] * 6 + 0.6).clip(0, 1)
    return _Surfaces(origins + rays * hits.distance, surface[:3] * np.copysign(1, -facing), albedo, rows)


def _see_through(
    triangles: Triangles, seen: _Surfaces, rays: Floats, distance: Floats, focal: float
) -> list[_Layer]:
    """Put what shows in glass and mirrors in their place. Returns the layers, the nearest first."""
    materials, layers = triangles.materials, list[_Layer]()
    goes_on = materials.mirror | (materials.opacity < 1)
    pixels = np.flatnonzero(goes_on.take(seen.rows))
    rays, distance = rays[:, pixels], distance[pixels]
    while len(pixels) and len(layers) < MOST_LAYERS:
        rows, normals = seen.rows[pixels], seen.normals[:, pixels]
        mirror = materials.mirror[rows]
        opacity = np.where(mirror, np.float32(0.12), materials.opacity[rows] * np.float32(0.5))
        layers.append((pixels, materials.colour[:, rows] * np.float32(0.92), opacity))
        rays = rays - 2 * mirror.astype(np.float32) * _dot(rays, normals) * normals
        origins = seen.points[:, pixels] + rays * np.float32(PAST)
        hits = triangles.cast(origins.T, rays.T)
        distance = distance + hits.distance
        behind = _surfaces(triangles, origins, rays, hits, distance / focal)
        seen.points[:, pixels], seen.normals[:, pixels], seen.albedo[:, pixels], seen.rows[pixels] = behind
        again = goes_on[behind.rows]
        pixels, rays, distance = pixels[again], rays[:, again], distance[again]
    return layers


def _light(triangles: Triangles, lights: Floats, seen: _Surfaces, depth: Floats, size: Size) -> Floats:
    """[N]: what multiplies an sRGB albedo."""
    step = max(2, round((max(size) / 22) ** 0.5))  # 4 for 320 pixels
    grid = np.arange(size[0] * size[1]).reshape(size[::-1])
    chosen = grid[np.ix_(*(((np.arange(n // step) + 0.5) * n / (n // step)).astype(int) for n in grid.shape))]
    rows, columns = np.indices(chosen.shape) % TILE
    ray, pixels = _ORDER[rows, columns].ravel(), chosen.ravel()
    normals = seen.normals.take(pixels, 1)
    points = seen.points.take(pixels, 1) + normals * OFF_SURFACE

    around = normals + _SPHERE.take(ray, 1) * np.float32(0.99)  # cosine-weighted
    around /= np.sqrt(_dot(around, around)) + 1e-9
    openness = (triangles.cast(points.T, around.T).distance / OCCLUDING).clip(0, 1)

    towards = lights.T.take(ray, 1) - points
    length = np.sqrt(_dot(towards, towards)) + 1e-9
    blocker = triangles.cast(points.T, towards.T)
    is_glass = triangles.materials.opacity[triangles.part[blocker.triangle]] < 1
    lit = ((blocker.distance > 0.98) | is_glass) & (_dot(towards, normals) > 0)
    direct = towards * (lit / (length * (0.7 + 0.12 * length**2)))

    samples = np.concatenate([openness[None], direct]).reshape(4, *chosen.shape)
    shape = (-1, *chosen.shape)
    shared = _shared(samples, points.reshape(shape), normals.reshape(shape), depth[chosen])
    # Dividing after enlarging keeps a lone sample in a groove from becoming a spot.
    openness, *direct, weight = _enlarged(shared, size)
    light = (
        AMBIENT
        * (0.15 + 0.85 * (openness / weight) ** 2)
        * (0.92 + 0.06 * seen.normals[0] + 0.04 * seen.normals[2])
    )
    light += DIRECT * np.maximum(_dot(direct, seen.normals), 0) / weight
    return np.sqrt(light / (0.62 + 0.5 * light))


def _shared(samples: Floats, points: Floats, normals: Floats, depth: Floats) -> Floats:
    """Images [C, H, W], summed over neighbours on the same surface; and last, the sums' weight."""
    weights = np.convolve(np.ones(TILE), np.ones(TILE))[TILE:]  # each of a tile's rays counts equally
    sums = np.concatenate([samples, np.ones_like(samples[:1])])
    for _ in "xy":
        blurred = sums * TILE
        for gap, weight in enumerate(weights.tolist(), 1):
            a, b = np.s_[:, gap:], np.s_[:, :-gap]
            off_plane = np.abs(_dot(points[a] - points[b], normals[a] + normals[b]))
            alike = (off_plane < 0.03 * depth[gap:]) & (_dot(normals[a], normals[b]) > 0.7)
            share = alike * np.float32(weight) + np.float32(LEAK * weight)
            blurred[a] += sums[b] * share
            blurred[b] += sums[a] * share
        sums, points, normals, depth = (x.swapaxes(-1, -2).copy() for x in (blurred, points, normals, depth))
    return sums * sums[-1]


def _enlarged(images: Iterable[Floats], size: Size) -> list[Floats]:
    large = (Image.fromarray(image) for image in images)
    return [np.asarray(image.resize(size, Image.Resampling.BILINEAR)).ravel() for image in large]
