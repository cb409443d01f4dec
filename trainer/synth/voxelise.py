"""A scene of boxes to a semantic volume, with a rough shape for each kind of piece."""

from collections.abc import Iterator
from itertools import product
from math import floor

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation

from engine.room import TOUCH, Room
from engine.rules.supports import support_of
from engine.scene import Piece, Scene
from engine.tables.classes import kind_name
from engine.tables.room_types import room_types
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import GRID, INSIDE, Frame, Grid, Volume

SEAT, MATTRESS = 0.44, 0.56  # metres
ASKEW = 12.0  # degrees; a piece turned less is drawn square to the walls
SMALL = 2.75  # voxels; below this, rounding both faces would change a piece's size too much
FLUSH = 0.06  # metres; a piece this near a wall touches it in voxels
OUTSIDE = 255  # the label of what lies beyond the walls, while pieces are drawn

Box = list[tuple[int, int]]  # for each axis, the first voxel and one past the last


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
        case "toilet", _:
            shape[:, :-1, seat:] = False
        case "shower", _:  # a depth camera looks through glass
            shape[:, :-1, 1:] = False
        case "desk", _:
            shape[1:-1, :, :-1] = False
        case "table", "dining":
            shape[1:-1, :, :-1] = shape[:, 1:-1, :-1] = False
    return shape


def _wall_faces(room: Room, frame: Frame) -> list[tuple[int, int, float, float, float]]:
    """The walls that follow the grid, in voxels: (axis, 0 for its low side or 1, where, from, to)."""
    ends = frame.to_grid([[(*wall.start, 0), (*wall.end, 0)] for wall in room.walls]).tolist()
    faces = []
    for (a, b), axis in product(ends, (0, 1)):
        if abs(a[axis] - b[axis]) < 0.05:
            start, end = a[1 - axis], b[1 - axis]
            faces.append((axis, int((end > start) != axis), a[axis], min(start, end), max(start, end)))
    return faces


def _nudged(box: Box, held: set[tuple[int, int]], limits: tuple[int, ...]) -> Iterator[Box]:
    """The box moved or trimmed by a voxel along one axis. The `held` faces, as (axis, side), stay."""
    for axis, moves in product(range(3), ((1, 1), (-1, -1), (1, 0), (0, -1))):
        low, high = box[axis][0] + moves[0], box[axis][1] + moves[1]
        if 0 <= low < high <= limits[axis] and not any(
            moves[side] for side in (0, 1) if (axis, side) in held
        ):
            yield [*box[:axis], (low, high), *box[axis + 1 :]]


class _Canvas:
    """Labels that pieces are drawn into, square to the grid. Earlier pieces keep their voxels."""

    def __init__(self, scene: Scene, frame: Frame, inside: NDArray[np.bool_]) -> None:
        self.scene, self.frame, self.walls = scene, frame, _wall_faces(scene.room, frame)
        self.padded = np.zeros(np.add(frame.shape, 2), np.uint8)  # so that every voxel has six neighbours
        self.labels = self.padded[1:-1, 1:-1, 1:-1]
        self.labels[~inside] = OUTSIDE
        self.tops: dict[str, int] = {}

    def draw(self, piece: Piece, channel: int, *, apart: bool) -> None:
        """A piece gives way by a voxel rather than be hidden or, if `apart`, touch another of its channel."""
        turns = round((piece.yaw - self.frame.angle) / 90) % 4
        width, depth, height = piece.size
        size = (np.array((depth, width, height) if turns % 2 else piece.size) / self.frame.pitch).tolist()
        centre = self.frame.to_grid((*piece.position[:2], piece.bottom + height / 2)).tolist()
        box, held = self._box(piece, centre, size)

        def trial(place: Box) -> tuple[float, NDArray[np.bool_]]:
            """The harm of drawing it there, and the voxels that it would get."""
            around = self.padded[tuple(slice(low, high + 2) for low, high in place)]
            block = around[1:-1, 1:-1, 1:-1]
            shape = np.rot90(rough_shape(piece, np.rot90(block, -turns).shape, self.frame.stride), turns)
            own = shape & (block == 0)
            if not own.any():
                return 100.0, own
            harm = 0.0 if piece.rule.nests_in or piece.rule.in_run else 4 * (1 - own.sum() / shape.sum())
            if apart and (like := around == channel).any():
                harm += 20 * (binary_dilation(like)[1:-1, 1:-1, 1:-1] & own).any()
            return harm, own

        def cost(place: Box) -> float:
            errors = (
                abs(low + high - 2 * middle) / 2 + abs(high - low - extent)
                for (low, high), middle, extent in zip(place, centre, size, strict=True)
            )
            return trial(place)[0] + sum(errors)

        harm, own = trial(box)
        if harm > 1:
            box = min([box, *_nudged(box, held, self.frame.shape)], key=cost)
            own = trial(box)[1]
        self.labels[tuple(slice(*extent) for extent in box)][own] = channel
        self.tops[piece.name] = box[2][1]

    def _box(self, piece: Piece, centre: list[float], size: list[float]) -> tuple[Box, set[tuple[int, int]]]:
        """Its voxels, and the faces that a wall, the floor, the ceiling or its support holds."""
        limits, faces = self.frame.shape, {}
        for axis, side, at, start, end in self.walls:
            gap = abs(centre[axis] + (side - 0.5) * size[axis] - at) * self.frame.pitch[axis]
            if gap < FLUSH and start < centre[1 - axis] < end:
                # A cell whose centre is on the wall is outside the room.
                faces[axis, side] = floor(at + 0.5 + (-1e-6 if side else 1e-6))
        if piece.top >= self.scene.room.height - TOUCH:
            faces[2, 1] = limits[2]
        if piece.bottom < 0.05:
            faces[2, 0] = 0
        elif (host := support_of(piece, self.scene.pieces)) and host.top <= piece.bottom + TOUCH:
            faces |= {(2, 0): self.tops[host.name]} if host.name in self.tops else {}
        box = []
        for axis, limit in enumerate(limits):
            low, high = voxel_range(centre[axis], size[axis], limit)
            count = high - low
            low = faces.get((axis, 0), faces.get((axis, 1), high) - count)
            high = faces.get((axis, 1), low + count)
            low = max(0, min(low, limit - 1))
            box.append((low, max(low + 1, min(high, limit))))
        return box, set(faces)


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

    Where two pieces share a voxel, the earlier one keeps it. Pieces of one kind are kept a voxel apart,
    so that they can be counted; those of a kitchen run, and cabinets of no known kind, join up.
    """
    classes = classes or room_types()[scene.room.type].classes
    frame = frame_for(scene.room, stride or room_types()[scene.room.type].stride, grid=grid)
    plan = floor_plan(scene.room, frame)
    canvas = _Canvas(scene, frame, plan & INSIDE > 0)
    for piece in scene.pieces:
        name = kind_name(piece.label, piece.kind)
        if (name := name if name in classes else piece.label) in classes:
            channel = classes.index(name) + 1
            if any_yaw and abs((piece.yaw - frame.angle + 45) % 90 - 45) > ASKEW:
                draw_askew(canvas.labels, piece, channel, frame)
            else:
                canvas.draw(piece, channel, apart=not piece.rule.in_run and name != "cabinet")
    labels = np.where(canvas.labels == OUTSIDE, 0, canvas.labels)
    return Volume.of_labels(labels, classes, frame, plan)
