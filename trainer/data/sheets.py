"""Quick isometric pictures of volumes, for previews on machines that cannot render."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from engine.io.files import write_atomically
from engine.io.images import encode_png
from engine.tables.classes import label_colour
from engine.voxels.faces import exposed_faces
from engine.voxels.volume import DOOR, INSIDE, WINDOW

# By normal. Seen from +X +Y, so that the main wall (y = 0) is at the back.
BRIGHTNESS = {(0, 0, 1): 1.0, (1, 0, 0): 0.66, (0, 1, 0): 0.82}


def draw_volume(
    labels: NDArray[np.uint8], plan: NDArray[np.uint8], classes: Sequence[str], size: int = 240
) -> Image.Image:
    image = Image.new("RGB", (size, size), "white")
    pen = ImageDraw.Draw(image)
    nx, ny, nz = labels.shape
    scale = 0.96 * size / max(0.87 * (nx + ny), 0.6 * (nx + ny) + 0.8 * nz)

    def paint(corners: NDArray[np.int_], colour: Sequence[float]) -> None:
        x, y, z = corners.T
        across = size / 2 + 0.87 * scale * (y - x + (nx - ny) / 2)
        down = size * 0.98 - scale * (0.6 * (nx + ny - x - y) + 0.8 * z)
        pen.polygon(list(zip(across, down, strict=True)), fill=tuple(int(value) for value in colour))

    sides = {tuple(side.normal): side for side in exposed_faces(labels != 0)}
    for x, y in np.argwhere(plan & INSIDE):
        tint = (
            (200, 225, 195) if plan[x, y] & DOOR else (190, 215, 245) if plan[x, y] & WINDOW else (228,) * 3
        )
        paint(np.add((x, y, -1), sides[0, 0, 1].square), tint)
    colours = np.array([(0, 0, 0), *map(label_colour, classes)])
    faces = [(tuple(voxel), normal) for normal in BRIGHTNESS for voxel in sides[normal].voxels.tolist()]
    for voxel, normal in sorted(faces, key=lambda face: (sum(face[0]), face[0])):  # far to near
        paint(sides[normal].square + voxel, colours[labels[voxel]] * BRIGHTNESS[normal])
    return image


def save_png(image: Image.Image, path: Path) -> None:
    write_atomically(path, encode_png(image))
