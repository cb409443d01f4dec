"""What lines the walls of a living room, a dining room or a studio. Sizes are in metres."""

import shapely

from engine.geometry.footprints import is_near
from engine.geometry.spans import Span, free_spans, spans_within
from engine.room import Point3, Wall
from engine.scene import Piece
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round
from trainer.synth.sofa_group import ARMCHAIR, FLOOR_LAMP, SIDE_TABLE, TABLE_LAMP

AISLE = 0.8  # before storage
BETWEEN_HANGINGS = 0.45
HUNG_AT = 1.32  # the bottom of pictures and wall shelves
SIDEBOARDS = ((1.3, 0.42, 0.78), (1.65, 0.42, 0.78), (2.1, 0.42, 0.78))
BOOKCASES = ((0.8, 0.33, 1.95), (1.15, 0.38, 1.55), (1.4, 0.33, 1.95), (1.85, 0.33, 1.95))
PICTURES = ((0.6, 0.03, 0.78), (0.9, 0.03, 0.6), (1.15, 0.03, 0.8), (1.5, 0.03, 0.7))


def count(builder: RoomBuilder, *kinds: str) -> int:
    """The pieces so far that are of those kinds."""
    return sum(piece.kind in kinds for piece in builder.pieces)


def place_apart(
    builder: RoomBuilder, label: str, kind: str, size: Point3, *, front: float = AISLE
) -> Piece | None:
    """At any wall, with floor kept free before it and at its sides."""
    piece = builder.place_on_a_wall(label, kind, size, front=front)
    if piece:
        builder.keep_free(way_round(piece, front=0, sides=0.35))
    return piece


def place_reading_chair(builder: RoomBuilder) -> None:
    """An armchair at a wall, with a side table and a lamp."""
    if count(builder, "armchair") >= 2 + int(builder.area / 45):
        return
    x = builder.rng.choice((-0.75, 0.75))

    def table_and_lamp(chair: Piece) -> list[Piece]:
        table = beside(chair, (x, 0.1, 0), "table", "side", SIDE_TABLE)
        return [table, beside(table, (0, 0, table.top), "lamp", "table", TABLE_LAMP)]

    if chair := builder.place_on_a_wall("chair", "armchair", ARMCHAIR, front=AISLE, company=table_and_lamp):
        builder.keep_free(way_round(chair, front=0, sides=0.35))


def light_a_corner(builder: RoomBuilder) -> None:
    """With a floor lamp, if one is empty."""
    for wall in builder.rng.sample(builder.walls, len(builder.walls)):
        if wall.length > 1 and not shapely.contains_xy(builder.room.polygon, *wall.point(-0.1, 0.2)):
            lamp = at_wall(wall, FLOOR_LAMP[0] / 2, "lamp", "floor", FLOOR_LAMP)
            if builder.add(lamp, apart=0.75):
                return


def place_storage(builder: RoomBuilder) -> None:
    """As much as the room's area calls for; what finds no place is tried at its smallest."""
    area, rng = builder.area, builder.rng
    for index in range(1 + int(area / 20)):
        if builder.chance(0.6 if index == 1 else 0.85):
            for size in dict.fromkeys((rng.choice(SIDEBOARDS), SIDEBOARDS[0])):
                if sideboard := place_apart(builder, "cabinet", "sideboard", size):
                    dress_sideboard(builder, sideboard)
                    break
        if count(builder, "shelves") <= area / 25 and builder.chance(0.7):
            for size in dict.fromkeys((rng.choice(BOOKCASES), BOOKCASES[0])):
                if place_apart(builder, "shelves", "shelves", size):
                    break


def dress_sideboard(builder: RoomBuilder, sideboard: Piece) -> None:
    """With something on the wall over it, or a lamp on it."""
    if builder.chance(0.6):
        decorate_over(builder, sideboard)
        return
    x = builder.rng.choice((-1, 1)) * (sideboard.size[0] / 2 - 0.3)
    lamp = beside(sideboard, (x, 0.06, sideboard.top), "lamp", "table", TABLE_LAMP)
    if not any(piece.kind == "floor" and is_near(lamp, piece, 0.8) for piece in builder.pieces):
        builder.attach(lamp)


def decorate_over(builder: RoomBuilder, host: Piece) -> None:
    """A picture or wall shelves; over a sofa, sometimes between two wall lamps."""
    width, depth, _ = host.size

    def over(x: float, bottom: float, label: str, kind: str, size: Point3) -> Piece:
        return beside(host, (x, (depth - size[1]) / 2, bottom), label, kind, size)

    if count(builder, "shelves") <= builder.area / 25 and builder.chance(0.15):
        builder.add(over(0, HUNG_AT, "shelves", "shelves", (1.25, 0.24, 0.65)), apart=0.3)
        return
    size = builder.rng.choice([size for size in PICTURES if 0.4 * width < size[0] < 0.75 * width])
    hung = builder.add(over(0, HUNG_AT, "picture", "picture", size), apart=BETWEEN_HANGINGS)
    if hung and host.label == "sofa" and builder.chance(0.3):
        reach = size[0] / 2 + 0.45
        builder.add(*(over(x, 1.5, "lamp", "wall", (0.17, 0.22, 0.28)) for x in (-reach, reach)), apart=0.2)


def hang_picture(builder: RoomBuilder) -> None:
    """In the middle of a stretch of wall that is bare at eye level."""
    size = builder.rng.choice(PICTURES[:3])
    bare = [
        (wall, (start + end) / 2)
        for wall in builder.walls
        if wall.length > size[0] + 2 * BETWEEN_HANGINGS
        for start, end in _bare_spans(builder, wall)
        if end - start > size[0] + 2 * BETWEEN_HANGINGS
    ]
    if bare:
        builder.add(at_wall(*builder.rng.choice(bare), "picture", "picture", size, HUNG_AT), apart=0.3)


def _bare_spans(builder: RoomBuilder, wall: Wall) -> list[Span]:
    """Those with nothing at a picture's height, and no screen or lamp just under it."""
    under = (piece.corners for piece in builder.pieces if piece.bottom < HUNG_AT and piece.top > 1.0)
    taken = spans_within(under, wall, 0.0, 0.5)
    return [part for span in builder.spans(wall, 0.3, HUNG_AT, 2.0) for part in free_spans(span, taken)]
