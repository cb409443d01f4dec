"""A piece's exact size, place and height, in metres. What cannot be raises InputError."""

from dataclasses import replace
from math import dist, hypot

from shapely import Point

from engine.editing.outline import extent
from engine.editing.pieces import Entries, carried, mount_of, off_walls, posed, settled
from engine.errors import InputError
from engine.geometry.footprints import to_local, wall_behind
from engine.geometry.spans import clamp
from engine.room import TOUCH, Point2, Point3
from engine.rules.supports import hangs_on_wall
from engine.scene import Piece, Scene

THINNEST = 0.001


def resized(scene: Scene, piece: Piece, size: Point3, entries: Entries) -> Scene:
    """Width, depth and height. Its back stays at its wall, and what it carries stays on it."""
    room, (width, depth, height) = scene.room, size
    if not min(size) >= THINNEST:
        raise InputError("A piece needs a width, a depth and a height above zero.")
    if max(width, depth) > hypot(*extent(room)) or height > room.height + 1e-6:
        raise InputError("That is larger than the room. For another unit, write it: 160 cm.")
    across, back = width / piece.size[0], depth / piece.size[1]
    bottom, mount = piece.bottom, mount_of(scene, piece, entries)
    if mount in ("wall", "ceiling"):
        bottom = clamp(piece.top - height if mount == "ceiling" else bottom, 0.0, room.height - height)
    shift = (piece.size[1] - depth) / 2 if wall_behind(piece, room.walls) else 0.0
    footprint = piece.footprint and tuple((x * across, y * back) for x, y in piece.footprint)
    new = replace(piece, position=(*piece.to_room(0, shift), bottom), size=size, footprint=footprint)
    new = off_walls(room, new, 0.0)
    entry, going = entries.get(piece.model), carried(scene, piece)
    rise = bottom - piece.bottom + (height - piece.size[2]) * ((entry and entry.surface) or 1.0)

    def kept_on(rider: Piece) -> Piece:
        x, y = to_local(piece, rider.position)
        return replace(rider, position=(*new.to_room(x * across, y * back), rider.bottom + rise))

    pieces = (new if p.name == piece.name else kept_on(p) if p.name in going else p for p in scene.pieces)
    return replace(scene, pieces=tuple(pieces))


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
    return piece.on_floor and hangs_on_wall(lifted, scene.room)


def raised(scene: Scene, piece: Piece, bottom: float, entries: Entries) -> Scene:
    """With its underside that high above the floor."""
    if not can_rise(scene, piece, entries):
        raise InputError("Only a piece that can hang on a wall, and is at one, moves up and down.")
    if not 0 <= bottom <= scene.room.height - piece.size[2] + TOUCH:
        raise InputError("It must stay between the floor and the ceiling.")
    return posed(scene, piece, replace(piece, position=(*piece.position[:2], bottom)))
