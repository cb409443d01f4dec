"""Quick isometric pictures of volumes, for previews on machines that cannot render."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from engine.io.files import write_atomically
from engine.io.images import encode_png
from engine.tables.classes import label_colour
from engine.voxels.volume import DOOR, INSIDE, WINDOW

# Seen from +X +Y, so that the main wall (y = 0) is at the back. (corners, brightness, normal's axis)
FACES = (
    (((0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)), 1.0, 2),
    (((1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)), 0.66, 0),
    (((0, 1, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1)), 0.82, 1),
)


def draw_volume(
    labels: NDArray[np.uint8], plan: NDArray[np.uint8], classes: Sequence[str], size: int = 240
) -> Image.Image:
    image = Image.new("RGB", (size, size), "white")
    pen = ImageDraw.Draw(image)
    nx, ny, nz = labels.shape
    scale = 0.96 * size / max(0.87 * (nx + ny), 0.6 * (nx + ny) + 0.8 * nz)

    def paint(voxel: Sequence[int], corners: Sequence[Sequence[int]], colour: Sequence[float]) -> None:
        x, y, z = (np.array(corners) + voxel).T
        across = size / 2 + 0.87 * scale * (y - x + (nx - ny) / 2)
        down = size * 0.98 - scale * (0.6 * (nx + ny - x - y) + 0.8 * z)
        pen.polygon(list(zip(across, down, strict=True)), fill=tuple(int(value) for value in colour))

    for x, y in np.argwhere(plan & INSIDE):
        tint = (
            (200, 225, 195) if plan[x, y] & DOOR else (190, 215, 245) if plan[x, y] & WINDOW else (228,) * 3
        )
        paint((x, y, -1), FACES[0][0], tint)
    colours = np.array([(0, 0, 0), *map(label_colour, classes)])
    padded = np.pad(labels, (0, 1))
    for voxel in sorted(np.argwhere(labels).tolist(), key=sum):
        for corners, brightness, axis in FACES:
            if not padded[tuple(voxel + np.eye(3, dtype=int)[axis])]:
                paint(voxel, corners, colours[labels[tuple(voxel)]] * brightness)
    return image


def save_png(image: Image.Image, path: Path) -> None:
    write_atomically(path, encode_png(image))
