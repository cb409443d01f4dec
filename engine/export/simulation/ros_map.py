"""An occupancy grid, as the map servers of ROS 1 and Nav2 read it: a YAML file and a PGM picture."""

import io
import json
from math import ceil, floor, radians

import numpy as np
import shapely
from PIL import Image

from engine.errors import InputError
from engine.export.common import companion_stem
from engine.export.simulation.navigation import Navigation

RESOLUTION = 0.025  # metres a pixel
MARGIN = 4  # pixels
MOST_PIXELS = 25_000_000
OCCUPIED, UNKNOWN, FREE = 0, 205, 254


def encode_ros_map(file_name: str, navigation: Navigation) -> dict[str, bytes]:
    """The picture, then the YAML file. A pixel is occupied if an obstacle comes within half of one."""
    left, front, right, back = shapely.bounds(navigation.floor) / RESOLUTION
    columns, rows = (range(floor(a) - MARGIN, ceil(b) + MARGIN) for a, b in ((left, right), (front, back)))
    if len(columns) * len(rows) > MOST_PIXELS:
        raise InputError(f"Cannot export {file_name}: the map would have over {MOST_PIXELS:,} pixels.")
    x, y = (np.array(columns) + 0.5) * RESOLUTION, (np.array(rows)[::-1, None] + 0.5) * RESOLUTION
    pixels = np.full((len(rows), len(columns)), UNKNOWN, np.uint8)
    pixels[shapely.intersects_xy(navigation.floor, x, y)] = FREE
    pixels[shapely.intersects_xy(navigation.obstacles.buffer(RESOLUTION / 2, quad_segs=2), x, y)] = OCCUPIED
    Image.fromarray(pixels).save(picture := io.BytesIO(), "PPM")
    image = f"{companion_stem(file_name, '.yaml')}.pgm"
    fields = {
        "image": image,
        "mode": "trinary",
        "resolution": RESOLUTION,
        "origin": [round(columns[0] * RESOLUTION, 3), round(rows[0] * RESOLUTION, 3), 0.0],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
        "spawn": [*navigation.spawn, round(radians(navigation.yaw), 4)],
    }
    text = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    return {image: picture.getvalue(), file_name: text.encode()}
