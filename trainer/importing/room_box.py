"""A plausible room round levelled points: the walls that are seen, and others that leave space."""

from statistics import fmean

import numpy as np

from engine.room import Point3, Room
from engine.tables.room_types import room_type_for
from trainer.importing.capture import Floats
from trainer.importing.classes import CEILING, OPENING
from trainer.importing.levelling import LEAST_WALL, SIDES, PointSample, find_walls
from trainer.importing.omissions import Reason, Skip

SPREAD = (0.8, 1.3)  # of the usual sides, so that a model meets rooms of many sizes
MARGIN = (0.3, 0.8)  # metres between what is seen and a wall that is not
HEIGHTS = (2.4, 2.9)
LOWEST_CEILING = 1.9
MISFIT = 0.6  # metres by which depth may disagree with a given size


def estimate_room(sample: PointSample, room_type: str, size: Point3 | None, rng: np.random.Generator) -> Room:
    """`size` is the true room's, if known, with its sides in either order."""
    content = sample.points[sample.codes != OPENING]
    walls = find_walls(sample)
    reach, free = np.zeros((2, 2)), np.zeros((2, 2))  # [axis, side], outward from the origin
    for axis, sign in SIDES:
        side, eye = (axis, int(sign > 0)), (sign * sample.eyes[:, axis]).max()
        out, wall = sign * content[:, axis], sign * walls.get((axis, sign), np.nan)
        # A wall with much of the room beyond it is a chimney breast or a closet, not the room's side.
        if wall > eye and (out > wall + 0.3).mean() < 0.15:
            reach[side] = wall
        else:
            reach[side] = max(np.percentile(out, 99.5), eye) + (0.1 if size else rng.uniform(*MARGIN))
            # Space is added behind the camera. Ahead, it would pull furniture off the wall that it hides.
            free[side] = max(0.01, 0.7 - (sign * sample.poses[:, axis, 2]).max())
    if size:
        sides = _as_turned(size, reach.sum(1), free.sum(1) > 0)
    else:
        usual = np.sort(room_type_for(room_type).default_size)[reach.sum(1).argsort()]  # a hall stays narrow
        sides = usual * rng.uniform(*SPREAD, 2)
        free[free <= 0.01] = 0
    reach += (sides - reach.sum(1)).clip(0)[:, None] * free / free.sum(1, keepdims=True).clip(1e-9)
    (west, east), (south, north) = (reach * (-1, 1)).tolist()
    outline = (west, south), (east, south), (east, north), (west, north)
    return Room(room_type, outline, size[2] if size else _height(sample, content, rng))


def _as_turned(size: Point3, seen: Floats, stretches: np.ndarray) -> Floats:
    choices = np.array([size[:2], size[1::-1]])
    misfits = np.where(stretches, (seen - choices).clip(0), np.abs(seen - choices)).max(1)
    if misfits.min() > MISFIT:
        detail = f"it shows {seen[0]:.1f} x {seen[1]:.1f} m of a room of {size[0]:.1f} x {size[1]:.1f} m"
        raise Skip(Reason.SCALE, detail)
    return choices[misfits.argmin()]


def _height(sample: PointSample, content: Floats, rng: np.random.Generator) -> float:
    ceiling = sample.points[sample.codes == CEILING, 2]
    if len(ceiling) < LEAST_WALL * len(sample.points):
        return max(rng.uniform(*HEIGHTS), float(np.percentile(content[:, 2], 99.5)))
    if (height := float(np.median(ceiling))) < LOWEST_CEILING:
        raise Skip(Reason.SCALE, f"the ceiling would be {height:.2f} m high", height / fmean(HEIGHTS))
    return height
