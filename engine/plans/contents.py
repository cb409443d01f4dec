"""Share a level's furniture out among its rooms, and seat it in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import dist

import shapely

from engine.errors import InputError
from engine.geometry.spans import free_spans, spans_within
from engine.plans.names import unique
from engine.room import TOUCH, Room, Wall
from engine.scene import Piece
from engine.scene_file.records import MAX_OBJECTS
from engine.tables.room_types import room_types

MAX_PIECES = 5000  # on one level
NUDGE = 0.2  # the most that a piece is moved to bring it out of a wall
CLOSET_DEPTH = 0.9  # the most between a closet's doors and the wall behind them
APPLIANCES = ("sink", "stove", "dishwasher", "washing_machine", "refrigerator")
NARROWEST_UNIT = 0.2


def shared_out(
    rooms: Mapping[str, Room], pieces: Sequence[Piece]
) -> tuple[dict[str, list[Piece]], list[Piece]]:
    """Each room's pieces, and those that stand in none."""
    if len(pieces) > MAX_PIECES:
        raise InputError(
            f"It has {len(pieces):,} pieces of furniture on a level; the most is {MAX_PIECES:,}."
        )
    names, outside = list(rooms), list[Piece]()
    tree, held = shapely.STRtree([room.polygon for room in rooms.values()]), {n: list[Piece]() for n in names}
    for piece in pieces:
        near = tree.query(piece.polygon, "dwithin", 0.06)
        shares = shapely.area(shapely.intersection(tree.geometries[near], piece.polygon.buffer(0.06)))
        (held[names[near[shares.argmax()]]] if len(near) else outside).append(piece)
    if max(map(len, held.values())) > MAX_OBJECTS:
        raise InputError(f"One of its rooms has more than {MAX_OBJECTS} pieces of furniture.")
    return held, outside


def seated(room: Room, pieces: Sequence[Piece]) -> tuple[tuple[Piece, ...], list[Piece]]:
    """The pieces that the room keeps, within its walls and each with a name of its own; and the others.

    One that is neither fixed nor owned is from a file of ours, and stays as it is.
    """
    kept, dropped = list[Piece](), []
    for piece in pieces:
        found = piece if piece.model or not (piece.fixed or piece.owned) else _seated(room, piece, pieces)
        if not found:
            dropped.append(piece)
        elif piece.model or not any(_is_double(found, other) for other in kept):
            kept.append(found)
    named: dict[str, Piece] = {}
    for piece in (unit for each in kept for unit in _beside_appliances(each, kept)):
        name = unique(piece.name, named)
        named[name] = replace(piece, name=name)
    return tuple(named.values()), dropped


def _is_double(piece: Piece, other: Piece) -> bool:
    """As a hob and the oven under it, which make one stove."""
    alike = piece.label == other.label and abs(piece.bottom - other.bottom) < 0.1
    if not alike or dist(piece.position[:2], other.position[:2]) > min(*piece.size[:2], 0.6):
        return False
    return bool((piece.polygon & other.polygon).area > 0.7 * piece.polygon.area)


def _seated(room: Room, piece: Piece, others: Sequence[Piece]) -> Piece | None:
    if piece.bottom > room.height - 0.05 or (piece.owned and piece.size[2] > room.height + NUDGE):
        return None
    piece = _in_its_room(room, piece, others)
    (x, y, z), (width, depth, height) = piece.position, piece.size
    piece = replace(piece, size=(width, depth, min(height, room.height - z)))
    if piece.kind == "closet":
        piece = _back_to_wall(room, piece)
    moved = _within(room, piece)
    if not moved and (piece.polygon & room.polygon).area < piece.polygon.area / 2:
        return None
    piece = moved or piece
    (x, y, z), (width, depth, height) = (
        tuple(round(v, 3) + 0.0 for v in each) for each in (piece.position, piece.size)
    )
    size = max(width, TOUCH), max(depth, TOUCH), max(height, TOUCH)
    return replace(piece, position=(x, y, z), size=size, yaw=round(piece.yaw, 2) % 360)


def _in_its_room(room: Room, piece: Piece, others: Sequence[Piece]) -> Piece:
    """What a name and a size leave open, the room and the neighbours settle."""
    fixed = replace(piece, fixed=True, owned=False)
    if piece.label == "sink" and (piece.kind == "sink") == (room.type == "bathroom"):
        if room.type in ("bathroom", "kitchen"):
            return replace(piece, kind="sink" if room.type == "kitchen" else "vanity")
    elif piece.label == "cabinet" and piece.owned and piece.on_floor and piece.size[1] > 0.45:
        beside = (each for each in others if each.label in APPLIANCES[:3] and each.kind in (None, "sink"))
        if room.type == "kitchen" or any(piece.polygon.dwithin(each.polygon, 0.1) for each in beside):
            return replace(fixed, kind="kitchen_tall" if piece.top > 1.4 else "kitchen_base")
    elif not piece.on_floor and piece.label in ("cabinet", "shelves", "mirror"):
        return fixed  # it is screwed to the wall
    known = room_types().get(room.type)
    if piece.owned and known and (piece.label not in known.classes or piece.kind in known.placement.without):
        return replace(piece, locked=True)  # the room's model would not know where to put it
    return piece


def _back_to_wall(room: Room, doors: Piece) -> Piece:
    """People draw a built-in closet as its doors alone."""
    width, depth, height = doors.size
    back = shapely.Point(doors.to_room(0, depth / 2))
    hit = shapely.LineString([back, doors.to_room(0, depth / 2 + CLOSET_DEPTH)]) & room.polygon.exterior
    more = 0.0 if hit.is_empty else back.distance(hit)
    return replace(doors, position=(*doors.to_room(0, more / 2), 0.0), size=(width, depth + more, height))


def _within(room: Room, piece: Piece) -> Piece | None:
    """Moved out of the walls that it pokes into, if a nudge does that."""
    floor, start = room.polygon.buffer(TOUCH / 2, join_style="mitre"), piece.position
    for _ in range(3):
        if floor.contains(piece.polygon):
            return piece if dist(start, piece.position) <= NUDGE else None
        wall = max(room.walls, key=lambda wall: (piece.polygon & _behind(wall)).area)
        deep = -min(wall.locate(corner)[1] for corner in piece.corners)
        x, y, z = piece.position
        piece = replace(piece, position=(x + deep * wall.inward[0], y + deep * wall.inward[1], z))
    return None


def _behind(wall: Wall) -> shapely.Polygon:
    corners = (0, 0), (0, -NUDGE / 4), (wall.length, -NUDGE / 4), (wall.length, 0)
    return shapely.polygons([wall.point(*corner) for corner in corners])


def _beside_appliances(unit: Piece, others: Sequence[Piece]) -> Iterator[Piece]:
    """A run of cupboards may hold a sink or a stove in its box. Here each is a unit of its own."""
    if unit.label != "cabinet" or unit.model or not unit.on_floor:
        yield unit
        return
    width, depth, height = unit.size
    line = Wall(unit.to_room(-width / 2, 0), unit.to_room(width / 2, 0))
    inside = (each.corners for each in others if each.label in APPLIANCES and each.on_floor)
    spans = free_spans((0, line.length), spans_within(inside, line, -depth / 4, depth / 4))
    if spans == [(0, line.length)]:
        yield unit
        return
    for low, high in spans:
        if high - low >= NARROWEST_UNIT:
            position, size = (*line.point((low + high) / 2), 0.0), (round(high - low, 3), depth, height)
            yield replace(unit, position=position, size=size, fixed=True, owned=False)
