"""Say what is wrong with a room before any work is done on it."""

from math import cos, hypot, inf, isfinite, radians
from typing import get_args

import numpy as np
import shapely

from engine.errors import CannotFurnishError, InputError
from engine.geometry.footprints import dot
from engine.geometry.gaps import ON_WALL, gap_of, straightened
from engine.io.lengths import FOOT
from engine.room import Hinge, Opening, OpeningKind, Point2, Room, Swing
from engine.rules.walking import standing_floor
from engine.tables.room_types import RoomType
from engine.voxels.gridding import frame_for
from engine.voxels.volume import LARGE_GRID

MAX_CORNERS = 200
MAX_OPENINGS = 40
MAX_COORDINATE = 1e7
MAX_HEIGHT = 20.0
LEAST_WIDTH = {"door": 0.4, "window": 0.1, "passage": 0.1}
# How far a wall may bulge from the line between an opening's ends, as a share of its width. A leaf is flat.
MOST_BULGE = {"door": 1 / 8, "window": 1 / 4, "passage": 1 / 4}
MOST_SLANT = 61  # degrees between that line and a wall that it crosses
MOST_FLOOR = 1.5  # times that of the largest room that a model learned from
LOW_CEILING_GRACE = 0.2  # under the lowest ceiling that a model knows
_SLACK = 0.011


def check_room(room: Room, room_type: RoomType | None = None) -> None:
    """Raise InputError for a room that is malformed or, given its type, outside the model's range.

    A room with no space for its main piece raises CannotFurnishError.
    """
    _check_outline(room.outline)
    sides = side_lengths(room)
    _check_units(room, max(sides))
    if len(room.openings or ()) > MAX_OPENINGS:
        raise InputError(f"A room may have at most {MAX_OPENINGS} doors and windows.")
    for opening in room.openings or ():
        _check_opening(opening, room)
    if room_type:
        _check_range(room, room_type, sides)


def side_lengths(room: Room) -> tuple[float, float]:
    """Width and depth of the room's bounding box along its main walls."""
    frame = frame_for(room, 1.0, highest=1.0)
    return frame.pitch[0] * frame.shape[0], frame.pitch[1] * frame.shape[1]


def _at(point: Point2) -> str:
    return f"({point[0]:g}, {point[1]:g})"


def _check_outline(outline: tuple[Point2, ...]) -> None:
    if len(outline) > MAX_CORNERS:
        raise InputError(f"The outline has {len(outline)} corners; the most is {MAX_CORNERS}.")
    if not all(abs(value) <= MAX_COORDINATE for corner in outline for value in corner):
        raise InputError(f"The outline's coordinates must be numbers within ±{MAX_COORDINATE:,.0f} m.")
    if len(set(outline)) < 3:
        raise InputError("The outline needs at least three different corners.")
    polygon = shapely.Polygon(outline)
    if polygon.convex_hull.area < 1e-12:
        raise InputError("The outline encloses no floor: its corners lie on one line.")
    if not polygon.is_valid:
        x, y = map(float, shapely.is_valid_reason(polygon).partition("[")[2].rstrip("]").split())
        raise InputError(
            f"The outline crosses itself at {_at((round(x, 2), round(y, 2)))}: "
            "list the corners in order, walking round the room."
        )


def _check_units(room: Room, longest: float) -> None:
    for least, unit, factor in ((1000, "millimetres", 1000), (100, "centimetres", 100)):
        if longest >= least:
            raise InputError(
                f"The room is {longest:,.0f} m across, so the plan looks to be in {unit}: "
                f"give metres (divide by {factor})."
            )
    if not (isfinite(room.height) and room.height > 0):
        raise InputError("The ceiling's height must be a number of metres above zero.")
    if room.height > MAX_HEIGHT:
        raise InputError(
            f"The ceiling is {room.height:g} m high, over the limit of {MAX_HEIGHT:g} m: give it in metres."
        )


def _check_opening(opening: Opening, room: Room) -> None:
    name = f"The {opening.kind} from {_at(opening.start)} to {_at(opening.end)}"
    if opening.kind not in get_args(OpeningKind):
        raise InputError(f"{name} is of no known kind: use {', '.join(get_args(OpeningKind))}.")
    for key, value, known in (("swing", opening.swing, Swing), ("hinge", opening.hinge, Hinge)):
        if value is not None and opening.kind != "door":
            raise InputError(f"{name} has a {key}, which only a door can have.")
        if value not in (None, *get_args(known)):
            raise InputError(f"{name} has the unknown {key} {value!r}: use {', '.join(get_args(known))}.")
    if not all(map(isfinite, (*opening.start, *opening.end, opening.bottom, opening.top))):
        raise InputError(f"{name} has a measurement that is not a number.")
    if opening.width < LEAST_WIDTH[opening.kind]:
        raise InputError(f"{name} is narrower than {LEAST_WIDTH[opening.kind]:g} m.")
    _check_on_wall(opening, room, name)
    if not 0 <= opening.bottom < opening.top:
        raise InputError(f"{name} needs a bottom of 0 or more and a top above that.")
    if opening.top > room.height + _SLACK:
        raise InputError(f"{name} reaches {opening.top:g} m, above the ceiling at {room.height:g} m.")


def _check_on_wall(opening: Opening, room: Room, name: str) -> None:
    ends = shapely.points([opening.start, opening.end])
    if room.polygon.exterior.distance(ends).max() > ON_WALL + 1e-9 or not gap_of(room, opening).spans:
        raise InputError(f"{name} is on no wall: both of its ends must lie on the outline.")
    gap = gap_of(room, opening)
    if room.polygon.exterior.buffer(ON_WALL).covers(shapely.linestrings([opening.start, opening.end])):
        return
    bulge, most = max(map(abs, gap.bulge)), max(ON_WALL, MOST_BULGE[opening.kind] * opening.width)
    if any(dot(wall.direction, gap.sill.direction) < cos(radians(MOST_SLANT)) for wall in straightened(gap)):
        reason = "the outline turns a sharp corner between its ends"
    elif bulge > most + _SLACK:
        reason = (
            f"the outline strays {bulge:.2f} m from the line between its ends, and the most is {most:.2f} m"
        )
    else:
        return
    raise InputError(f"{name} is on no wall: {reason}. Keep it to one wall, or give one for each wall.")


def _check_range(room: Room, room_type: RoomType, sides: tuple[float, float]) -> None:
    size = f"{round(sides[0], 2):g} x {round(sides[1], 2):g} m"
    model = f"the {room_type.title.lower()} model's range"
    if room_type.least_floor and not _holds_rectangle(room, *room_type.least_floor):
        width, depth = room_type.least_floor
        raise CannotFurnishError(
            f"The room ({size}) is too small for {room_type.main_piece}, which needs a clear "
            f"{width:g} x {depth:g} m of floor by a wall."
        )
    (least, most), floor = room_type.sides, inf
    known = f"sides of {least:g} to {most:g} m"
    if room_type.any_shape:
        least, most, floor = 0.0, LARGE_GRID[0] * room_type.stride, round(MOST_FLOOR * most**2)
        known = f"sides of up to {most:g} m and floors of up to {floor} m²"

    def fits(unit: float) -> bool:
        within = least - _SLACK <= min(sides) * unit and max(sides) * unit <= most + _SLACK
        return within and room.polygon.area * unit**2 <= floor

    if not fits(1.0):
        in_feet = fits(FOOT) and min(sides) * FOOT >= room_type.sides[0]
        hint = " If those are feet, write them like 13 ft." if in_feet else ""
        raise InputError(f"The room is {size}, but {model} is {known}.{hint}")
    lowest = room_type.heights[0] - LOW_CEILING_GRACE
    if room.height < lowest - _SLACK:
        raise InputError(
            f"The ceiling is {room.height:g} m high, but {model} is ceilings of {lowest:g} m or more."
        )


def _holds_rectangle(room: Room, width: float, depth: float) -> bool:
    if not room.polygon.buffer(-hypot(width, depth) / 2).is_empty:
        return True
    floor = standing_floor(room).buffer(_SLACK)
    shapely.prepare(floor)
    for wall in room.walls:
        for across, out in ((width, depth), (depth, width)):
            # It may stand at either end of a short wall and reach past the other.
            starts = np.r_[0.0, wall.length - across, np.arange(0.05, wall.length - across, 0.05)]
            corners = [wall.point(starts + a, o) for a, o in ((0, 0), (across, 0), (across, out), (0, out))]
            if shapely.covers(floor, shapely.polygons(np.transpose(corners, (2, 0, 1)))).any():
                return True
    return False
