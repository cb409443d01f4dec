"""Lay the voxel grid over a room."""

from collections import defaultdict
from dataclasses import replace
from math import atan2, degrees

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.room import DOOR_CLEARANCE, Room
from engine.tables.room_types import room_type_for
from engine.voxels.volume import (
    DOOR,
    GRID,
    INSIDE,
    LARGE_GRID,
    PASSAGE,
    WINDOW,
    Frame,
    Grid,
    PackedVolume,
    Volume,
)


def main_direction(room: Room) -> float:
    """The angle, in -45..45 degrees, that the greatest length of wall is parallel or square to."""
    groups: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
    for wall in room.walls:
        angle = (degrees(atan2(wall.direction[1], wall.direction[0])) + 45) % 90 - 45
        groups[round(angle) % 90].append((wall.length, angle))
    return max(max(groups.values(), key=lambda walls: sum(length for length, _ in walls)))[1]


def frame_for(room: Room, stride: float, *, highest: float = float("inf"), grid: Grid = GRID) -> Frame:
    """The room's grid. A ceiling above `highest` metres is treated as that high."""
    angle = main_direction(room)
    turned = Frame((0.0, 0.0), angle, (1.0, 1.0, 1.0), (0, 0, 0), stride)
    corners = turned.to_grid([(x, y, 0.0) for x, y in room.outline])
    width, depth, _ = np.ptp(corners, axis=0).tolist()
    x, y, _ = turned.to_room(corners.min(0)).tolist()
    # The nudge keeps a side of exactly n + 1/2 voxels from changing with the room's angle.
    nx, ny, nz = (max(1, int(side / stride + 0.5001)) for side in (width, depth, min(room.height, highest)))
    return Frame((x, y), angle, (width / nx, depth / ny, stride), (nx, ny, min(nz, grid[2])), stride)


def floor_plan(room: Room, frame: Frame) -> NDArray[np.uint8]:
    """Bits [X, Y]: INSIDE, DOOR (the floor that a doorway needs), WINDOW and PASSAGE (the row along one)."""
    x, y = frame.centres
    inside = shapely.contains_xy(room.polygon, x, y)
    plan = inside * np.uint8(INSIDE)
    by_swing = room_type_for(room.type).doors_open_out_under  # such rooms have no floor to spare
    marks = [(way, DOOR, way.clearance if by_swing else DOOR_CLEARANCE) for way in room.doorways]
    marks += [(window, WINDOW, frame.stride) for window in room.windows]
    marks += [(passage, PASSAGE, frame.stride) for passage in room.passages]
    for opening, bit, depth in marks:
        sill = opening.sill
        along, out = sill.locate((x, y))
        plan[inside & (along >= 0) & (along <= sill.length) & (np.abs(out) <= depth)] |= bit
    return plan


def unpack(packed: PackedVolume, room: Room) -> Volume | None:
    """A stored volume in its room; None if the room has since been given another size."""
    frame = frame_for(room, packed.stride, grid=LARGE_GRID)
    if frame.shape[:2] != packed.shape[:2]:
        return None
    frame = replace(frame, shape=packed.shape)
    return packed.unpacked(frame, floor_plan(room, frame))
