"""A piece's exact size, place and height, in metres. What cannot be raises InputError."""

from dataclasses import replace
from math import dist, hypot

from shapely import LineString, Point, get_coordinates

from engine.editing.outline import extent
from engine.editing.pieces import Entries, backed, carried, mount_of, off_walls, posed, settled
from engine.editing.wall_matching import on_grid
from engine.errors import InputError
from engine.geometry.footprints import to_local, wall_behind
from engine.geometry.spans import clamp
from engine.props import carrying_props
from engine.room import TOUCH, Point2, Point3, Wall
from engine.rules.supports import hangs_on_wall
from engine.scene import Piece, Prop, Scene

Side = tuple[int, int]  # the way out of it, in the piece's own plan
LEFT, RIGHT, FRONT, BACK = (-1, 0), (1, 0), (0, -1), (0, 1)
THINNEST = 0.001


def resized(scene: Scene, piece: Piece, size: Point3, entries: Entries, still: Side | None = None) -> Scene:
    """Width, depth and height. The side `still` stays, or else its back at a wall. Riders stay on it."""
    room, (width, depth, height) = scene.room, size
    if not min(size) >= THINNEST:
        raise InputError("A piece needs a width, a depth and a height above zero.")
    if max(width, depth) > hypot(*extent(room)) or height > max(room.height + 1e-6, piece.size[2]):
        raise InputError("That is larger than the room. For another unit, write it: 160 cm.")
    across, back = width / piece.size[0], depth / piece.size[1]
    bottom, mount = piece.bottom, mount_of(scene, piece, entries)
    if mount in ("wall", "ceiling"):
        bottom = clamp(piece.top - height if mount == "ceiling" else bottom, 0.0, room.height - height)
    x, y = still or (BACK if wall_behind(piece, room.walls) else (0, 0))
    centre = piece.to_room(x * (piece.size[0] - width) / 2, y * (piece.size[1] - depth) / 2)
    footprint = piece.footprint and tuple((x * across, y * back) for x, y in piece.footprint)
    new = replace(piece, position=(*centre, bottom), size=size, footprint=footprint)
    new = off_walls(room, new, 0.0)
    if isinstance(new, Prop):
        return posed(scene, piece, new)
    entry, going = entries.get(piece.model), carried(scene, piece)
    rise = bottom - piece.bottom + (height - piece.size[2]) * ((entry and entry.surface) or 1.0)

    def kept_on(rider: Piece) -> Piece:
        x, y = to_local(piece, rider.position)
        return replace(rider, position=(*new.to_room(x * across, y * back), rider.bottom + rise))

    pieces = (new if p.name == piece.name else kept_on(p) if p.name in going else p for p in scene.pieces)
    return carrying_props(scene, replace(scene, pieces=tuple(pieces)))


def middle_of(piece: Piece, side: Side) -> Point2:
    """In the room's coordinates."""
    return piece.to_room(side[0] * piece.size[0] / 2, side[1] * piece.size[1] / 2)


def stretched(scene: Scene, piece: Piece, side: Side, point: Point2, grid: float, entries: Entries) -> Scene:
    """One side goes towards `point`, no farther than the wall, and the opposite one stays."""
    axis, still, size = abs(side[1]), (-side[0], -side[1]), list(piece.size)
    line = Wall(middle_of(piece, still), middle_of(piece, side))
    length = max(on_grid(line.locate(point)[0], grid), 2 * grid)
    beyond = LineString([piece.position[:2], line.point(max(length, line.length) + TOUCH)])
    hits = get_coordinates(beyond & scene.room.polygon.exterior).tolist()
    size[axis] = round(min([length, *(line.locate(hit)[0] for hit in hits)]), 6)
    return resized(scene, piece, (size[0], size[1], size[2]), entries, still)


def positioned(scene: Scene, piece: Piece, point: Point2, entries: Entries) -> Scene:
    """With its centre at `point`, or against the wall that is in the way of that."""
    placed = settled(scene, piece, point, entries, 0.0)
    if dist(placed.position[:2], point) > max(piece.size[:2]) and not scene.room.polygon.contains(
        Point(point)
    ):
        raise InputError("That is outside the room. For another unit, write it: 160 cm.")
    return posed(scene, piece, placed)


def can_rise(scene: Scene, piece: Piece, entries: Entries) -> bool:
    """Whether it hangs on a wall, or stands by one that could hold it."""
    if mount_of(scene, piece, entries) == "wall":
        return True
    lifted = replace(piece, position=(*piece.position[:2], 1.0))
    return piece.on_floor and not isinstance(piece, Prop) and hangs_on_wall(lifted, scene.room)


def raised(scene: Scene, piece: Piece, bottom: float, entries: Entries) -> Scene:
    """With its underside that high above the floor."""
    if not can_rise(scene, piece, entries):
        raise InputError("Only a piece that can hang on a wall, and is at one, moves up and down.")
    if not 0 <= bottom <= scene.room.height - piece.size[2] + TOUCH:
        raise InputError("It must stay between the floor and the ceiling.")
    return posed(scene, piece, replace(piece, position=(*piece.position[:2], bottom)))


def hung(scene: Scene, piece: Piece, wall: Wall, along: float, bottom: float) -> Scene:
    """On that wall, as near to that place as the corners, the floor and the ceiling allow."""
    bottom = clamp(bottom, 0.0, max(scene.room.height - piece.size[2], 0.0))
    return posed(scene, piece, backed(replace(piece, position=(*piece.position[:2], bottom)), wall, along))
