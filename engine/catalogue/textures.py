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


def _hoops() -> Image.Image:
    y, _ = np.indices((32, 32))
    return _image(0.98 - 0.08 * (y % 16 < 3))


_SURFACES = (_wood, _weave, _stripes, _cane, _speckle, _marble, _ribs, _hoops)
_FLOORS_AND_WALLS = (_planks, _herringbone, _tiles, _brick_tiles, _lattice)
TEXTURES = {make.__name__[1:]: cache(make) for make in (*_SURFACES, *_FLOORS_AND_WALLS)}
