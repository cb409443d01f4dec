"""A volume as one mesh: the outer faces of its voxels, darkened in the creases."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.tables.classes import label_colour
from engine.voxels.volume import Frame

_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
SHELL_COLOUR = (226, 224, 218)  # walls, floor and ceiling in a label image
CREASE = 0.11  # darkening for each filled voxel that touches a corner from in front


def palette(classes: tuple[str, ...]) -> NDArray[np.uint8]:
    """A colour for each channel."""
    return np.array([SHELL_COLOUR, *map(label_colour, classes)], np.uint8)


def voxel_faces(
    frame: Frame, mask: NDArray[np.bool_], rgb: NDArray[np.uint8]
) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.uint8]]:
    """Corners, normals and colours, each [4 * faces, 3]; each run of four is a counter-clockwise quad."""
    filled, axes = np.pad(mask, 1), np.eye(3, dtype=int)
    voxels = np.argwhere(mask)
    corners, normals, colours = [], [], []
    for axis, sign in product(range(3), (1, -1)):
        out = axes[axis] * sign
        u, v = axes[[(axis + 1) % 3, (axis + 2) % 3]][::sign]
        shown = voxels[~filled[tuple((voxels + 1 + out).T)]]
        ahead = shown + 1 + out
        steps = [((2 * a - 1) * u, (2 * b - 1) * v) for a, b in _CORNERS]
        crowd = (
            np.array([[filled[tuple((ahead + step).T)] for step in (a, b, a + b)] for a, b in steps]).sum(1).T
        )
        # A faint chequer lets voxels be counted on a flat face.
        shade = (1 - CREASE * crowd) * (1 - 0.035 * (shown.sum(1, keepdims=True) % 2))
        offsets = np.array([a * u + b * v for a, b in _CORNERS]) + np.maximum(out, 0)
        corners.append(shown[:, None] + offsets)
        direction = frame.to_room(out) - frame.to_room((0, 0, 0))
        normals.append(np.tile(direction / np.linalg.norm(direction), (4 * len(shown), 1)))
        colours.append(rgb[tuple(shown.T)][:, None] * shade[..., None])
    return (
        frame.to_room(np.concatenate(corners).reshape(-1, 3)).astype(np.float32),
        np.concatenate(normals).astype(np.float32),
        np.concatenate(colours).reshape(-1, 3).astype(np.uint8),
    )
