"""Seamless grey textures, made by code. A material's colour tints them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]


def _noise(side: int, blur: tuple[float, float], seed: int) -> Field:
    """Seamless noise of unit deviation, blurred by so many pixels (across, down)."""
    white = np.random.default_rng(seed).standard_normal((side, side))
    u, v = np.fft.rfftfreq(side) * blur[0], np.fft.fftfreq(side)[:, None] * blur[1]
    field = np.fft.irfft2(np.fft.rfft2(white) * np.exp(-2 * np.pi**2 * (u * u + v * v)))
    return np.asarray((field - field.mean()) / field.std())


def _image(shade: Field) -> Image.Image:
    return Image.fromarray((np.clip(shade, 0, 1) * 255).astype(np.uint8)).convert("RGB")


@cache
def _grain(side: int) -> Field:
    rings = np.sin(_noise(side, (60, 9), 1) * 5)
    return 0.016 * rings + 0.018 * _noise(side, (22, 0.6), 2) + 0.014 * _noise(side, (70, 6), 3)


def _wood() -> Image.Image:
    return _image(0.92 + _grain(256))


def _boards(board: NDArray[np.int64], grain: Field) -> Image.Image:
    """A floor from each pixel's board number: a tone for each board, and a dark line between them."""
    tones = np.random.default_rng(5).uniform(-0.045, 0.045, 997)[board % 997]
    joint = (board != np.roll(board, 1, 0)) | (board != np.roll(board, 1, 1))
    return _image(0.91 + tones + grain - 0.13 * joint)


def _planks() -> Image.Image:
    y, x = np.indices((512, 512))
    row = y // 32
    along = (x + np.random.default_rng(3).permutation(16)[row] * 32) % 512
    return _boards(row * 2 + along // 256, _grain(256)[(y + row * 57) % 256, along % 256])


def _herringbone() -> Image.Image:
    y, x = np.indices((512, 512))
    i, j = x // 16, y // 16
    step = (i - j) % 8
    level = step < 4
    board = np.where(level, (i - step) % 32 * 32 + j, 1024 + i * 32 + (j + step - 4) % 32)
    grain = _grain(256)
    return _boards(
        board, np.where(level, grain[(y + board * 37) % 256, x % 256], grain[(x + board * 37) % 256, y % 256])
    )


def _tiles() -> Image.Image:
    y, x = np.indices((256, 256))
    tones = np.random.default_rng(7).uniform(-0.018, 0.018, (4, 4))[y // 64, x // 64]
    joint = (x % 64 == 0) | (y % 64 == 0)
    return _image(0.95 + tones + 0.008 * _noise(256, (4, 4), 8) - 0.16 * joint)


def _brick_tiles() -> Image.Image:
    y, x = np.indices((256, 256))
    x = (x + y // 32 % 2 * 32) % 256
    tones = np.random.default_rng(9).uniform(-0.025, 0.025, (8, 4))[y // 32, x // 64]
    return _image(0.96 + tones - 0.15 * ((x % 64 < 2) | (y % 32 < 2)))


def _glazed(columns: int, rows: int, variation: float, grout: float, bond: bool = False) -> Image.Image:
    """Tiles whose tones differ by `variation`, with joints darker by `grout`. `bond` staggers the rows."""
    y, x = np.indices((512, 512))
    width, height = 512 // columns, 512 // rows
    x = (x + bond * (y // height % 2) * width // 2) % 512
    tones = np.random.default_rng(21).uniform(-variation, variation, (rows, columns))[y // height, x // width]
    joint = (x % width < 2) | (y % height < 2)
    return _image(np.where(joint, 0.96 - grout, 0.96 + tones + variation / 3 * _noise(512, (9, 9), 22)))


def _squares() -> Image.Image:
    return _glazed(8, 8, 0.012, 0.13)


def _zellige() -> Image.Image:
    return _glazed(8, 8, 0.024, 0.15)


def _stacked_tiles() -> Image.Image:
    return _glazed(16, 4, 0.022, 0.15)


def _metro() -> Image.Image:
    return _glazed(4, 8, 0.012, 0.42, bond=True)


def _slabs() -> Image.Image:
    return _glazed(2, 4, 0.02, 0.12, bond=True)


def _hexagons() -> Image.Image:
    """Seven across and eight down, which is within 1% of regular."""
    y, x = np.indices((448, 448))
    rows = np.stack([y // 56, y // 56 + 1])
    across = x + rows % 2 * 32
    # How far a pixel is towards the edge of its hexagon in the row above, and in the row below.
    u, v = abs(across % 64 - 31.5), abs(y + 0.5 - rows * 56)
    reach = np.maximum(u, u / 2 + v * 6 / 7)
    tones = np.random.default_rng(23).uniform(-0.035, 0.035, (8, 7))[rows % 8, across // 64 % 7]
    tone = np.where(reach[0] < reach[1], *tones)
    return _image(0.94 + tone - 0.24 * np.clip(reach.min(0) - 30, 0, 1))


def _cabochons() -> Image.Image:
    """Octagons, with a small dark square wherever four meet."""
    y, x = abs((np.indices((256, 256)) + 64) % 128 - 63.5)
    stone = 0.96 + 0.012 * _noise(256, (9, 5), 24) - 0.14 * (np.minimum(x, y) < 1)
    return _image(stone - 0.68 * np.clip(24 - x - y, 0, 1))


def _terrazzo() -> Image.Image:
    y, x = np.indices((512, 512))
    dark, mid, pale = (_noise(512, (blur, blur), 25 + blur) > 1.7 for blur in (2, 4, 3))
    return _image(0.9 - 0.22 * dark - 0.12 * mid + 0.09 * pale - 0.12 * ((x % 256 < 1) | (y % 256 < 1)))


def _weave() -> Image.Image:
    return _image(0.94 + 0.016 * (_noise(128, (3, 0.4), 10) + _noise(128, (0.4, 3), 11)))


def _stripes() -> Image.Image:
    y, _ = np.indices((128, 128))
    return _image(0.96 + 0.015 * _noise(128, (0.4, 2), 12) - 0.5 * ((y % 32 < 3) | (abs(y % 32 - 8) < 1)))


def _cane() -> Image.Image:
    y, x = np.indices((64, 64))
    return _image(0.98 - 0.42 * (np.hypot(x % 16 - 7.5, y % 16 - 7.5) < 4.6))


def _speckle() -> Image.Image:
    return _image(0.96 + 0.012 * _noise(128, (0.7, 0.7), 13) + 0.004 * _noise(128, (5, 5), 14))


def _marble() -> Image.Image:
    field = _noise(256, (30, 16), 15) + 0.16 * _noise(256, (4, 4), 16)
    return _image(0.97 - 0.11 * np.exp(-((field * 7) ** 2)) + 0.01 * _noise(256, (12, 12), 17))


def _lattice() -> Image.Image:
    """A tufted rug with a hand-drawn diamond pattern."""
    y, x = np.indices((256, 256)) + 1.1 * _noise(256, (7, 7), 18)
    lines = np.minimum(abs((x + y) % 128 - 64), abs((x - y) % 128 - 64))
    return _image(0.95 + 0.022 * _noise(256, (0.6, 0.6), 19) - 0.26 * np.exp(-((lines / 2.4) ** 2)))


def _ribs() -> Image.Image:
    y, _ = np.indices((128, 128))
    return _image(0.92 + 0.03 * np.sin(y * np.pi / 4) + 0.025 * _noise(128, (2.5, 0.7), 20))


def _glints() -> Image.Image:
    """Slanting streaks of light, by which the eye knows a mirror."""
    slant = np.indices((256, 256)).sum(0) % 256
    streaks = sum(np.exp(-(((slant - at) / width) ** 4)) for at, width in ((60, 22), (102, 7), (200, 14)))
    return _image(0.92 + 0.055 * np.asarray(streaks))


def _hoops() -> Image.Image:
    y, _ = np.indices((32, 32))
    return _image(0.98 - 0.08 * (y % 16 < 3))


_SURFACES = (_wood, _weave, _stripes, _cane, _speckle, _marble, _ribs, _glints, _hoops)
_FLOORS_AND_WALLS = (_planks, _herringbone, _tiles, _brick_tiles, _lattice)
_BATHROOMS = (_squares, _zellige, _stacked_tiles, _metro, _slabs, _hexagons, _cabochons, _terrazzo)
TEXTURES = {make.__name__[1:]: cache(make) for make in (*_SURFACES, *_FLOORS_AND_WALLS, *_BATHROOMS)}
