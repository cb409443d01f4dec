"""The grid that holds a room's shade, and the light that depends on the room alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.building.faces import wall_frame
from engine.building.fittings import door_panes, panes
from engine.building.glazing import glazed_doors
from engine.building.structure import open_plans, structures_of
from engine.geometry.gaps import Gap, Leaf, gap_of, leaves_of
from engine.geometry.mesh import placement
from engine.geometry.neighbours import Plan
from engine.geometry.walls import band
from engine.home import Home
from engine.room import Opening, Room, Wall
from engine.tables.household import is_outdoors
from engine.voxels.gridding import main_direction

Field = NDArray[np.float32]
Matrix = NDArray[np.float64]
Window = tuple[Opening, Gap, tuple[Leaf, ...]]  # a glazed door has leaves
FINEST = 0.05  # metres a cell
MOST_CELLS = 220_000
MOST_ROWS = 8000  # of the texture that holds the layers
DETAIL = 3  # the floor's own shadows are this much finer
WALL_SHADE = 0.55  # walls and floor throw light back, so they shade less than furniture
IN_LINE = 0.1  # metres from the sunny window's line within which another lets the sun in too
SUN_ELEVATION = 50
SUN_SKEW = 28  # degrees to one side of the sunny wall


@dataclass(frozen=True, eq=False)
class Grid:
    to_axes: Matrix  # rigid, from the room's frame; cell i then spans i to i + 1 times `cell`
    cell: float
    outside: Field  # [Z, Y, X]: the shade that the shell throws
    daylight: Field  # [Z, Y, X], 0..1: nearness to windows
    sun: NDArray[np.float64]  # unit vector towards it, along the grid's axes
    panes: Field  # [Y, X] times DETAIL, stretched over the sunny wall: 1 where there is glass
    to_panes: Matrix  # from the room's frame, along the sun's rays, to (0..1, 0..1, metres out)


class Glazing(NamedTuple):
    """What lets daylight into a room."""

    openings: tuple[tuple[Room, Opening], ...]  # windows and glazed doors, each with the room that has it
    is_outdoors: bool = False


@lru_cache(maxsize=4)
def glazing_of(plan: Plan) -> dict[str, Glazing]:
    """By room. Rooms that no wall parts share their windows, and so their sun, lest a seam show."""
    home = Home.empty(rooms := dict(plan))
    own = {name: list(room.windows) for name, room in plan}
    for name, share in structures_of(home).items():
        own[name] += (each.opening for each in share.fittings if each.glazed)
    return {
        name: Glazing(
            tuple((rooms[each], opening) for each in sorted(group) for opening in own[each]),
            is_outdoors(rooms[name].type),
        )
        for name, group in open_plans(home).items()
    }


@lru_cache(maxsize=2)
def grid_for(room: Room, glazing: Glazing | None = None) -> Grid:
    """Along the main walls, with one cell of margin all round. Without `glazing`, the room stands alone."""
    glazing = glazing or Glazing(tuple((room, each) for each in (*room.windows, *glazed_doors(room))))
    turn = placement((0, 0, 0), -main_direction(room))
    corners = np.array(room.outline) @ turn[:2, :2].T
    extent = np.array([*np.ptp(corners, axis=0), room.height])
    cell = max(FINEST, (extent.prod() / MOST_CELLS) ** (1 / 3), extent.max() / 400)
    while np.prod(np.ceil(extent[1:] / cell) + 2) > MOST_ROWS:
        cell *= 1.1
    nx, ny, nz = (np.ceil(extent / cell - 1e-6) + 2).astype(int)
    x0, y0 = cell - corners.min(0)
    to_axes = placement((x0, y0, cell), 0) @ turn
    to_room = np.linalg.inv(to_axes)
    plan = (np.stack(np.meshgrid(np.arange(nx), np.arange(ny)), -1) + 0.5) * cell
    x, y = np.moveaxis(plan @ to_room[:2, :2].T + to_room[:2, 3], -1, 0)
    outside = np.empty((nz, ny, nx), np.float32)
    outside[:] = ~shapely.contains_xy(room.polygon, x, y) * WALL_SHADE / (1 + 2 * glazing.is_outdoors)
    outside[0] = WALL_SHADE

    heights = ((np.arange(nz) - 0.5) * cell).astype(np.float32)[:, None, None]
    for passage in room.passages:
        behind = band(room, gap_of(room, passage), cell, -3 * cell)
        outside[shapely.contains_xy(behind, x, y) & (passage.bottom < heights) & (heights < passage.top)] = 0
    daylight = np.full_like(outside, glazing.is_outdoors)
    for _, window in glazing.openings:
        sill = Wall(window.start, window.end)
        along, out = sill.locate((x, y))
        across = ((along - np.clip(along, 0, sill.length)) ** 2 + out**2).astype(np.float32)
        up = np.maximum(heights - window.top, 0) * 2 + np.maximum(window.bottom - heights, 0) * 0.4
        daylight += min(1.0, sill.length * (window.top - window.bottom) / 2) / (1 + (across + up**2) / 3)

    wall, sunny = _sunny_side(room, () if glazing.is_outdoors else glazing.openings)
    skew, elevation = radians(SUN_SKEW), radians(SUN_ELEVATION)
    u, v, w = sin(skew) * cos(elevation), -cos(skew) * cos(elevation), sin(elevation)  # in the wall's frame
    along_rays = np.array([[1, -u / v, 0, 0], [0, -w / v, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
    frame = wall_frame(wall)
    return Grid(
        to_axes,
        cell,
        outside,
        np.minimum(daylight, 1),
        (turn @ frame)[:3, :3] @ (u, v, w),
        _glass(room, wall, sunny, ny * DETAIL, nx * DETAIL),
        np.diag([1 / wall.length, 1 / room.height, 1, 1]) @ along_rays @ np.linalg.inv(frame),
    )


def _sunny_side(room: Room, glazed: Sequence[tuple[Room, Opening]]) -> tuple[Wall, list[Window]]:
    """The line of the widest window's sill, right across the room, and the windows on it."""
    windows = [(window, gap_of(own, window), leaves_of(own, window)) for own, window in glazed]
    sill = max((gap.sill for _, gap, _ in windows), key=lambda sill: sill.length, default=room.walls[0])
    alongs = [sill.locate(corner)[0] for each in (room, *dict(glazed)) for corner in each.outline]
    line = Wall(sill.point(min(alongs)), sill.point(max(alongs)))
    return line, [
        (window, gap, leaves)
        for window, gap, leaves in windows
        if all(abs(line.locate(jamb)[1]) < IN_LINE for jamb in (gap.sill.start, gap.sill.end))
        and np.dot(gap.sill.direction, line.direction) > 0.9
    ]


def _glass(room: Room, wall: Wall, windows: list[Window], rows: int, columns: int) -> Field:
    def within(count: int, length: float, span: tuple[float, float]) -> NDArray[np.float64]:
        middles = (np.arange(count) + 0.5) * length / count
        inset = np.minimum(middles - span[0], span[1] - middles)
        return np.pad(np.clip(inset[1:-1] / 0.04 + 0.5, 0, 1), 1)  # soft edges, and a dark border

    glass = np.zeros((rows, columns), np.float32)
    for window, gap, leaves in windows:
        start, up = wall.locate(gap.sill.start)[0], (window.bottom, window.top)
        for (left, right), zs in door_panes(leaves, up) if leaves else panes(gap, up):
            xs = (start + left, start + right)
            glass += np.outer(within(rows, room.height, zs), within(columns, wall.length, xs))
    return glass
