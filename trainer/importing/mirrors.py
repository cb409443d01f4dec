"""A depth sensor measures what a mirror reflects, or nothing. The mirror itself lies on the wall round it."""

import numpy as np
from scipy.ndimage import binary_dilation, label

from trainer.importing.capture import Floats, Integers
from trainer.importing.classes import OPENING, WALL

BORDER = 0.03  # of the image's width: the wall this near to a mirror gives its plane
LEAST_WALL = 12  # pixels
FLAT = 0.03  # the most that the wall strays from one plane, as a share of its depth
PROUD = 0.02  # metres before its wall


def on_their_walls(depth: Floats, image: Integers, mirror: int) -> tuple[Floats, Integers]:
    """Depth and codes [H, W], with no pixel of the code `mirror` behind its wall.

    A mirror with no flat wall beside it becomes an opening, whose depth is not believed.
    """
    depth, image = depth.copy(), image.copy()
    blobs, count = label(image == mirror)
    pixels = np.dstack([*np.indices(depth.shape), np.ones(depth.shape)])
    wall, reach = (image == WALL) & (depth > 0), max(2, round(BORDER * depth.shape[1]))
    for glass in (blobs == number + 1 for number in range(count)):
        border = binary_dilation(glass, iterations=reach) & wall
        # On a plane, the inverse of depth is linear in a pixel's row and column.
        plane, _, rank, _ = np.linalg.lstsq(pixels[border], 1 / depth[border])
        strays, nearness = np.abs(pixels[border] @ plane * depth[border] - 1), pixels[glass] @ plane
        if len(strays) < LEAST_WALL or rank < 3 or np.quantile(strays, 0.8) > FLAT or nearness.min() <= 0:
            image[glass] = OPENING
            continue
        surface = 1 / nearness - PROUD
        depth[glass] = np.where(depth[glass] > 0, np.minimum(depth[glass], surface), surface)
    return depth, image
