"""Which voxels hang on a wall, and so go with it when it is cut away."""

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.room import Room
from engine.tables.classes import rule_for
from engine.voxels.volume import EMPTY, Volume

NO_WALL = -1
WITHIN = 0.45  # metres from its wall to the centre of a hung voxel


def walls_of_voxels(volume: Volume, room: Room) -> NDArray[np.intp]:
    """[X, Y, Z]: indices into `Room.walls`, or `NO_WALL`."""
    from scipy import ndimage

    lines = shapely.linestrings([(wall.start, wall.end) for wall in room.walls])
    walls = np.full(volume.labels.shape, NO_WALL)
    for label, name in enumerate(volume.classes, 1):
        rule = rule_for(name)
        if not (rule.at_window or rule.hangs_up_to):
            continue
        blobs, count = ndimage.label(volume.labels == label)
        for cells in (np.argwhere(blobs == number + 1) for number in range(count)):
            x, y, z = cells[cells[:, 2] == cells[:, 2].min()].T
            if not rule.at_window and (z[0] == 0 or (volume.labels[x, y, z - 1] != EMPTY).any()):
                continue
            offs = shapely.distance(shapely.points(volume.frame.to_room(cells + 0.5)[:, :2])[:, None], lines)
            # A blob goes whole with one wall, unless it runs round a corner.
            best = offs.mean(0).argmin()
            if offs[:, best].max() <= WITHIN:
                walls[tuple(cells.T)] = best
            elif offs.min(1).max() <= WITHIN:
                walls[tuple(cells.T)] = offs.argmin(1)
    return walls
