"""Edits of a scene's pieces: move, turn, add, copy, delete, lock, name and own."""

import unicodedata
import zlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from math import dist

import numpy as np
from shapely import Point, shortest_line

from engine.catalogue.entry import Entry
from engine.editing.wall_matching import nearest_wall
from engine.errors import InputError
from engine.geometry.footprints import (
    boxes_meet,
    distance_to_wall,
    dot,
    to_local,
    wall_behind,
    within_walls,
    yaw_facing,
)
from engine.geometry.spans import clamp, overlap, span_within
from engine.props import carrying_props, is_small, landed, props_of, renaming_props, with_prop, without_prop
from engine.room import TOUCH, Point2, Room, Wall
from engine.rules.faults import own_faults
from engine.rules.supports import hangs_on_wall, riders, support_of, with_supports
from engine.scene import Piece, Prop, Scene, free_name
from engine.tables.classes import kind_name
from engine.tables.rule import Mount

Entries = Mapping[str, Entry]

WALL_SNAP = 0.14
PUSH = 0.08  # into a wall beside it, before a dragged piece turns
MAX_PIECES = 200
LONGEST_NAME = 80


def find(scene: Scene | None, name: object) -> Piece | None:
    """The piece or prop of that name, if there is one."""
    if not scene or not isinstance(name, str):
        return None
    piece = next((piece for piece in scene.pieces if piece.name == name), None)
    return piece or next((prop for prop in props_of(scene) if prop.name == name), None)


def yaw_difference(a: Piece, b: Piece) -> float:
    """Degrees, 0..180."""
    return abs((a.yaw - b.yaw + 180) % 360 - 180)


def alike(a: Piece, b: Piece | None) -> bool:
    """The same model in the same place, to within what a scene file rounds away."""
    if b is None or a.model != b.model:
        return False
    return dist((*a.position, *a.size), (*b.position, *b.size)) < 2e-3 and yaw_difference(a, b) < 0.01


def changed_pieces(before: Scene, after: Scene) -> frozenset[str]:
    """The names of the pieces of `after` that have no like in `before`."""
    same = set(before.pieces)
    return frozenset(p.name for p in after.pieces if p not in same and not any(alike(p, q) for q in same))


def fingerprint(piece: Piece) -> str:
    """A checksum of its model and pose, so that a mark lapses when anyone edits the piece or its file."""
    pose = (round(float(value), 3) + 0.0 for value in (*piece.position, *piece.size, piece.yaw))
    return f"{zlib.crc32(repr((piece.model, *pose)).encode()):08x}"


def marked(scene: Scene, edited: Collection[str]) -> Scene:
    """For a file: marks all but the `edited` pieces as generated, even if they have followed a wall."""
    pieces = (replace(p, generated=None if p.name in edited else fingerprint(p)) for p in scene.pieces)
    return replace(scene, pieces=tuple(pieces))


@lru_cache(maxsize=32)  # each step of a drag asks the same
def carried(scene: Scene, piece: Piece) -> frozenset[str]:
    """The names of a piece and of all that stands on it."""
    return frozenset([piece.name, *(rider.name for rider in riders(scene.pieces, piece.name))])


def carried_by(rider: Piece, old: Piece, new: Piece) -> Piece:
    """`rider`, where it is taken when `old` becomes `new`."""
    if old == new:
        return rider
    x, y = new.to_room(*to_local(old, rider.position))
    yaw = (rider.yaw + new.yaw - old.yaw) % 360
    return replace(rider, position=(x, y, rider.bottom + (new.top - old.top)), yaw=yaw)


def check_movable(scene: Scene, piece: Piece) -> None:
    """Raise InputError if the piece, or one that stands on or in it, is part of the building."""
    if any(other.fixed for other in scene.pieces if other.name in carried(scene, piece)):
        which = "It is" if piece.fixed else "It holds a piece that is"
        raise InputError(f"{which} fixed to the building. Free that first.")


def posed(scene: Scene, old: Piece, new: Piece) -> Scene:
    """What stands on the piece goes with it."""
    return all_posed(scene, {old: new})


def all_posed(scene: Scene, moves: Mapping[Piece, Piece]) -> Scene:
    """Each piece becomes its value, with what stands on it. Furniture never carries a fixed piece away."""
    changed: dict[str, Piece] = {}
    for old, new in moves.items():
        if not old.fixed:
            check_movable(scene, old)
        going = carried(scene, old)
        changed |= {p.name: carried_by(p, old, new) for p in scene.pieces if p.name in going} | {
            old.name: new
        }
    for prop in changed.values():
        if isinstance(prop, Prop):
            scene = with_prop(scene, prop)
    return carrying_props(
        scene, replace(scene, pieces=tuple(changed.get(piece.name, piece) for piece in scene.pieces))
    )


def dragged(scene: Scene, piece: Piece, point: Point2, entries: Entries) -> Piece:
    """As near to `point` as the walls allow, and flush with those near it.

    Furniture that goes by a wall turns its back to one that it faces, or is pushed well into. It does not
    while its back is at another, so that it can slide into a corner.
    """
    room, placed = scene.room, settled(scene, piece, point, entries, WALL_SNAP)
    if isinstance(piece, Prop) or piece.rule.wall == "never" or mount_of(scene, piece, entries) != "floor":
        return placed
    wall, (width, depth, _) = nearest_wall(room, point), piece.size
    along, out = wall.locate(point)
    reach = wall.locate(placed.position[:2])[1] - min(wall.locate(corner)[1] for corner in placed.corners)
    faces = dot(wall.inward, piece.front) < -0.7
    near = depth / 2 + WALL_SNAP if faces else min(depth / 2 + WALL_SNAP, reach - PUSH)
    if out > near or width > wall.length + TOUCH or wall_behind(placed, room.walls, TOUCH):
        return placed
    turned = off_walls(room, backed(piece, wall, along), WALL_SNAP)
    return turned if within_walls(room, turned) else placed


def spun(scene: Scene, piece: Piece, degrees: float, entries: Entries) -> Piece:
    """Turned counter-clockwise, and pushed out of any wall that it then enters."""
    if mount_of(scene, piece, entries) == "wall":
        raise InputError("It hangs on a wall: drag it to another wall to turn it.")
    return settled(
        scene, replace(piece, yaw=(piece.yaw + degrees) % 360), piece.position[:2], entries, 0.0, like=piece
    )


def deleted(scene: Scene, *chosen: Piece) -> Scene:
    """What stands on them goes too."""
    gone = {name for piece in chosen for name in carried(scene, piece)}
    for prop in chosen:
        if isinstance(prop, Prop):
            scene = without_prop(scene, prop.name)
    return carrying_props(
        scene, replace(scene, pieces=tuple(other for other in scene.pieces if other.name not in gone))
    )


def locked(scene: Scene, piece: Piece, lock: bool) -> Scene:
    """Locking a piece locks what it stands on. Unlocking one frees it, if fixed, and what stands on it."""
    names = {kept.name for kept in with_supports([piece], scene)} if lock else carried(scene, piece)
    pieces = (
        replace(p, locked=lock, fixed=p.fixed and (lock or p.name != piece.name)) if p.name in names else p
        for p in scene.pieces
    )
    return replace(scene, pieces=tuple(pieces))


def owned(scene: Scene, names: Collection[str], own: bool) -> Scene:
    """Marks pieces as the user's own, or not. What is part of the building is nobody's."""
    pieces = (replace(p, owned=own) if p.name in names and not p.fixed else p for p in scene.pieces)
    return replace(scene, pieces=tuple(pieces))


def checked_name(name: str) -> str:
    """Any one line of text, with its spaces tidied."""
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME:
        raise InputError(f"A name needs from 1 to {LONGEST_NAME} letters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError("A name cannot hold control characters.")
    return name


def renamed(scene: Scene, piece: Piece, name: str) -> Scene:
    """To a name that no other piece has. It keeps its place in the order."""
    name = checked_name(name)
    others = (other for other in (*scene.pieces, *props_of(scene)) if other.name != piece.name)
    if any(as_read(other.name) == as_read(name) for other in others):
        raise InputError(f"Another piece is already called “{name}”.")
    pieces = tuple(replace(p, name=name) if p.name == piece.name else p for p in scene.pieces)
    return scene if name == piece.name else replace(renaming_props(scene, piece, name), pieces=pieces)


def as_read(name: str) -> str:
    """ "Bed 1" and "bed_1" look the same in a list."""
    return name.replace("_", " ").casefold()


def duplicated(scene: Scene, piece: Piece, entries: Entries) -> tuple[Scene, str]:
    """With a copy in the nearest free place, and its name. A prop's copy lies a little to one side."""
    if isinstance(piece, Prop):
        name = free_name(piece.label, {other.name for other in (*scene.pieces, *props_of(scene))})
        beside = piece.to_room(piece.size[0] + 0.02, 0) if is_small(piece) else piece.to_room(0.3, -0.3)
        return appended(scene, settled(scene, replace(piece, name=name), beside, entries, 0.0)), name
    scene = _inserted(scene, replace(piece, locked=False, owned=False), entries)
    return scene, scene.pieces[-1].name


def added(scene: Scene, entry: Entry, entries: Entries) -> Scene:
    """The new piece comes last, in a free place."""
    from engine.editing.swapping import mounting_height
    from engine.placement.site import make_piece

    centre = scene.room.polygon.representative_point()
    piece = make_piece(entry, (centre.x, centre.y, mounting_height(entry, scene.room)), entry.size, 0.0)
    return _inserted(scene, piece, entries)


def appended(scene: Scene, piece: Piece) -> Scene:
    """With one more, just where it is. Its name must be free."""
    if len(scene.pieces) + sum(not is_small(prop) for prop in scene.props) >= MAX_PIECES:
        raise InputError(f"A room holds at most {MAX_PIECES} pieces.")
    return (
        with_prop(scene, piece) if isinstance(piece, Prop) else replace(scene, pieces=(*scene.pieces, piece))
    )


def _inserted(scene: Scene, piece: Piece, entries: Entries) -> Scene:
    piece = replace(piece, name=free_name(piece.label, {other.name for other in scene.pieces}))
    for place in _places(scene, piece, entries):
        is_free = not any(boxes_meet(place, other) for other in scene.pieces)
        if is_free and not any(own_faults(place, scene.room)):
            return appended(scene, place)
    # A crowded room still takes it; the fault shows, and the user makes space.
    return appended(scene, settled(scene, piece, piece.position[:2], entries, 0.0))


def _places(scene: Scene, piece: Piece, entries: Entries) -> Iterator[Piece]:
    """Places worth trying, likeliest first."""
    room, mount, here = scene.room, mount_of(scene, piece, entries), piece.position[:2]
    if mount == "surface":
        for host in sorted(scene.pieces, key=partial(_rank_as_host, piece, entries)):
            on_top = replace(piece, position=(*host.position[:2], 0.0), yaw=host.yaw)
            if (landed := _landed(scene, off_walls(room, on_top, 0.0), entries)).bottom > 0:
                yield landed
        piece = replace(piece, position=(*here, 0.0))
    by_walls = [
        backed(piece, wall, float(along))
        for wall in room.walls
        for along in np.arange(piece.size[0] / 2, wall.length - piece.size[0] / 2 + TOUCH, 0.2)
    ]
    left, bottom, right, top = room.polygon.bounds
    step = max(0.25, room.polygon.area**0.5 / 16)
    in_the_open = [
        replace(piece, position=(float(x), float(y), piece.bottom))
        for x in np.arange(left + step, right, step)
        for y in np.arange(bottom + step, top, step)
    ]
    free_standing = mount == "ceiling" or piece.rule.wall == "never"
    groups = [by_walls] if mount == "wall" else [in_the_open] if free_standing else [by_walls, in_the_open]
    for places in groups:
        yield from sorted(places, key=lambda place: dist(place.position[:2], here))


def _rank_as_host(piece: Piece, entries: Entries, host: Piece) -> tuple[bool, int]:
    model = entries.get(host.model)
    names = host.names | {kind_name(host.label, host.kind or (model and model.kind))}
    ranks = (rank for rank, name in enumerate(piece.rule.best_on) if name in names)
    return piece.size[0] > max(host.size[:2]), next(ranks, len(piece.rule.best_on))


def mount_of(scene: Scene, piece: Piece, entries: Entries) -> Mount:
    """What holds it: as its model says, unless it has been hung on a wall."""
    if is_small(piece):
        return "surface"
    if hangs_on_wall(piece, scene.room) and not support_of(piece, scene.pieces):
        return "wall"
    if entry := entries.get(piece.model):
        return entry.mount
    return "floor" if piece.on_floor else "ceiling"  # a stand-in keeps its height


def backed(piece: Piece, wall: Wall, along: float) -> Piece:
    """With its back to the wall, and its middle as near to `along` as the wall's ends allow."""
    margin = min(piece.size[0], wall.length) / 2
    x, y = wall.point(clamp(along, margin, wall.length - margin), piece.size[1] / 2)
    return replace(piece, position=(x, y, piece.bottom), yaw=yaw_facing(wall.inward))


def settled(
    scene: Scene, piece: Piece, point: Point2, entries: Entries, snap: float, *, like: Piece | None = None
) -> Piece:
    """As near to `point` as it can stand or hang, and flush with the walls within `snap` metres.

    `like` is the piece as the scene has it, if it has since left the wall that held it.
    """
    room, mount = scene.room, mount_of(scene, like or piece, entries)
    if mount == "wall":
        wall = nearest_wall(room, point)
        return backed(piece, wall, wall.locate(point)[0])
    inner = room.polygon.buffer(-min(piece.size[:2]) / 2, join_style="mitre")
    x, y = shortest_line(room.polygon if inner.is_empty else inner, Point(point)).coords[0]
    placed = off_walls(room, replace(piece, position=(x, y, piece.bottom)), 0.0 if is_small(piece) else snap)
    if isinstance(placed, Prop) and is_small(placed):
        return landed(scene, placed)
    return _landed(scene, placed, entries) if mount == "surface" else placed


def off_walls(room: Room, piece: Piece, snap: float) -> Piece:
    """Push a piece out of the walls, and draw it flush to those within `snap`."""
    pulled: list[Point2] = []
    for wall in sorted(room.walls, key=lambda wall: distance_to_wall(wall, piece.position[:2])):
        span = span_within(piece.corners, wall, -max(piece.size), snap)
        if (
            not span
            or overlap(span, (TOUCH, wall.length - TOUCH)) < 0
            or wall.locate(piece.position[:2])[1] < 0
        ):
            continue
        gap = min(wall.locate(corner)[1] for corner in piece.corners)
        if gap > 0 and any(abs(dot(wall.inward, other)) > 0.5 for other in pulled):
            continue  # already flush with the wall opposite
        if gap < -TOUCH and within_walls(room, piece):
            continue  # it reaches past an inner corner, not into a wall
        pulled.append(wall.inward)
        x, y = (piece.position[axis] - gap * wall.inward[axis] for axis in (0, 1))
        piece = replace(piece, position=(x, y, piece.bottom))
    return piece


def _landed(scene: Scene, piece: Piece, entries: Entries) -> Piece:
    """On the highest surface under it, or else on the floor."""
    heights = [
        host.bottom + entry.surface * host.size[2]
        for host in scene.pieces
        if host.label in piece.rule.stands_on
        and host.name != piece.name
        and (entry := entries.get(host.model))
        and entry.surface
        and host.polygon.contains(Point(piece.position[:2]))
    ]
    return replace(piece, position=(*piece.position[:2], max(heights, default=0.0)))
