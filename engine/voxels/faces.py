"""The faces of voxels that can be seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.voxels.volume import EMPTY


class Faces(NamedTuple):
    """Those that face one way, in grid coordinates."""

    normal: NDArray[np.int_]  # [3]
    square: NDArray[np.int_]  # [4, 3]: corners from a voxel's index, counter-clockwise from outside
    voxels: NDArray[np.int_]  # [N, 3]


def exposed_faces(labels: NDArray[np.uint8] | NDArray[np.bool_]) -> Iterator[Faces]:
    """To +X, -X, +Y, -Y, +Z and -Z: where a filled voxel of [X, Y, Z] meets another value, or the edge."""
    padded = np.pad(labels, 1)
    for axis in range(3):
        out, across, up = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        square = np.array([0 * out, across, across + up, up])
        for sign, corners in ((1, square + out), (-1, square[::-1])):
            exposed = (labels != EMPTY) & (labels != np.roll(padded, -sign, axis)[1:-1, 1:-1, 1:-1])
            yield Faces(sign * out, corners, np.argwhere(exposed))
