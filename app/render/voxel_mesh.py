"""A volume as one mesh: the outer faces of its voxels, darkened in the creases."""

import numpy as np
from numpy.typing import NDArray

from engine.tables.classes import label_colour
from engine.voxels.faces import exposed_faces
from engine.voxels.volume import Frame

SHELL_COLOUR = (226, 224, 218)  # walls, floor and ceiling in a label image
CREASE = 0.11  # darkening for each filled voxel that touches a corner from in front


def palette(classes: tuple[str, ...]) -> NDArray[np.uint8]:
    """A colour for each channel."""
    return np.array([SHELL_COLOUR, *map(label_colour, classes)], np.uint8)


def voxel_faces(
    frame: Frame, mask: NDArray[np.bool_], rgb: NDArray[np.uint8]
) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.uint8]]:
    """Corners, normals and colours, each [4 * faces, 3]; each run of four is a counter-clockwise quad."""
    filled = np.pad(mask, 1)
    corners, normals, colours = [], [], []
    for out, square, shown in exposed_faces(mask):
        ahead, crowd = shown + 1 + out, np.zeros((len(shown), 4))
        for corner, diagonal in enumerate((2 * square - 1) * (out == 0)):
            for step in (*np.diag(diagonal)[out == 0], diagonal):
                crowd[:, corner] += filled[tuple((ahead + step).T)]
        # A faint chequer lets voxels be counted on a flat face.
        shade = (1 - CREASE * crowd) * (1 - 0.035 * (shown.sum(1, keepdims=True) % 2))
        corners.append(shown[:, None] + square)
        direction = frame.to_room(out) - frame.to_room((0, 0, 0))
        normals.append(np.tile(direction / np.linalg.norm(direction), (4 * len(shown), 1)))
        colours.append(rgb[tuple(shown.T)][:, None] * shade[..., None])
    return (
        frame.to_room(np.concatenate(corners).reshape(-1, 3)).astype(np.float32),
        np.concatenate(normals).astype(np.float32),
        np.concatenate(colours).reshape(-1, 3).astype(np.uint8),
    )
