"""A scene of boxes to a semantic volume, with a rough shape for each kind of piece."""

from math import floor

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.scene import Piece, Scene
from engine.tables.classes import kind_name
from engine.tables.room_types import room_types
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import GRID, INSIDE, Frame, Grid, Volume

SEAT, MATTRESS = 0.44, 0.56  # metres
ASKEW = 12.0  # degrees; a piece turned less is drawn square to the walls
SMALL = 2.75  # voxels; below this, rounding both faces would change a piece's size too much


def voxel_range(centre: float, size: float, limit: int) -> tuple[int, int]:
    """First and one past the last voxel of an extent, both given in voxels."""
    if size < SMALL:
        count = max(1, floor(size + 0.5))
        first = floor(centre - count / 2 + 0.5)
    else:
        first = floor(centre - size / 2 + 0.5)
        count = floor(centre + size / 2 + 0.5) - first
    first = max(0, min(first, limit - count))
    return first, min(limit, first + count)


def rough_shape(piece: Piece, cells: tuple[int, ...], stride: float) -> NDArray[np.bool_]:
    """Occupancy [width, depth, height] in the piece's own frame: index 0 of depth is its front."""
    shape = np.ones(cells, bool)
    if piece.footprint:
        x, y = (np.indices(cells[:2]) + 0.5) / np.reshape(cells[:2], (2, 1, 1)) - 0.5
        shape[
            ~shapely.contains_xy(shapely.Polygon(piece.footprint), x * piece.size[0], y * piece.size[1])
        ] = 0
    seat = max(1, round(SEAT / stride))
    match piece.label, piece.kind:
        case "bed", _:
            shape[:, :-1, round(MATTRESS / stride) :] = False
        case "sofa", _:
            shape[:, :-1, seat + 1 :] = False
            shape[1:-1, :-1, seat:] = False
        case "chair", "dining" | "desk" | "armchair":
            shape[:, :-1, round(0.48 / stride) :] = False
        case "desk", _:
            shape[1:-1, :, :-1] = False
        case "table", "dining":
            shape[1:-1, :, :-1] = shape[:, 1:-1, :-1] = False
    return shape


def draw(labels: NDArray[np.uint8], piece: Piece, channel: int, frame: Frame) -> None:
    turns = round((piece.yaw - frame.angle) / 90) % 4
    width, depth, height = piece.size
    size = np.array((depth, width, height) if turns % 2 else piece.size) / frame.pitch
    centre = frame.to_grid((*piece.position[:2], piece.bottom + height / 2))
    ranges = [voxel_range(*axis) for axis in zip(centre.tolist(), size.tolist(), frame.shape, strict=True)]
    if piece.bottom < 0.05:
        ranges[2] = (0, ranges[2][1] - ranges[2][0])
    block = labels[tuple(slice(*extent) for extent in ranges)]
    own = np.rot90(block, -turns)
    own[rough_shape(piece, own.shape, frame.stride) & (own == 0)] = channel


def draw_askew(labels: NDArray[np.uint8], piece: Piece, channel: int, frame: Frame) -> None:
    """Fill the voxels whose centres lie in the piece's rough shape, turned by its own yaw."""
    cells = np.maximum(1, np.rint(np.array(piece.size) / frame.stride)).astype(int)
    centre = frame.to_grid((*piece.position[:2], piece.bottom + piece.size[2] / 2))
    low, high = voxel_range(centre[2], piece.size[2] / frame.stride, frame.shape[2])
    block = labels[:, :, : high - low] if piece.bottom < 0.05 else labels[:, :, low:high]
    shape = rough_shape(piece, (*cells[:2], block.shape[2]), frame.stride)
    plan = np.moveaxis(np.indices(frame.shape[:2]), 0, -1) + 0.5
    yaw = np.radians(piece.yaw - frame.angle)
    local = ((plan - centre[:2]) * frame.pitch[:2]) @ [
        [np.cos(yaw), -np.sin(yaw)],
        [np.sin(yaw), np.cos(yaw)],
    ]
    # A screen is thinner than a voxel, and must not slip between their centres.
    own = np.floor((local / np.maximum(piece.size[:2], 1.2 * frame.stride) + 0.5) * cells[:2]).astype(int)
    within = ((own >= 0) & (own < cells[:2])).all(-1)
    block[within] = np.where(shape[tuple(own[within].T)] & (block[within] == 0), channel, block[within])


def voxelise(
    scene: Scene,
    *,
    classes: tuple[str, ...] = (),
    stride: float | None = None,
    any_yaw: bool = False,
    grid: Grid = GRID,
) -> Volume:
    """By default with the room type's classes and stride, and with yaws rounded to quarter turns.

    Where two pieces share a voxel, the earlier one keeps it.
    """
    classes = classes or room_types()[scene.room.type].classes
    frame = frame_for(scene.room, stride or room_types()[scene.room.type].stride, grid=grid)
    plan = floor_plan(scene.room, frame)
    labels = np.zeros(frame.shape, np.uint8)
    for piece in scene.pieces:
        name = kind_name(piece.label, piece.kind)
        if (name := name if name in classes else piece.label) in classes:
            askew = any_yaw and abs((piece.yaw - frame.angle + 45) % 90 - 45) > ASKEW
            (draw_askew if askew else draw)(labels, piece, classes.index(name) + 1, frame)
    labels[plan & INSIDE == 0] = 0
    return Volume.of_labels(labels, classes, frame, plan)
