"""Living rooms: a sofa group anywhere, a dining set where it fits, and what lines the walls.

Sizes are in metres. Gaps are wider than the flaws' rules ask, as a drawn piece may be off by a voxel.
"""

import shapely

from engine.geometry.footprints import is_near, wall_behind
from engine.geometry.spans import Span, free_spans, spans_within
from engine.room import Point3, Wall
from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round
from trainer.synth.dining_set import place_dining_set
from trainer.synth.sofa_group import (
    ARMCHAIR,
    FLOOR_LAMP,
    SIDE_TABLE,
    TABLE_LAMP,
    dress_sofa,
    keep_view_free,
    place_further_seats,
    place_sofa_group,
)

AISLE = 0.8  # before storage
BETWEEN_HANGINGS = 0.45
HUNG_AT = 1.32  # the bottom of pictures and wall shelves
SIDEBOARDS = ((1.3, 0.42, 0.78), (1.65, 0.42, 0.78), (2.1, 0.42, 0.78))
BOOKCASES = ((0.8, 0.33, 1.95), (1.15, 0.38, 1.55), (1.4, 0.33, 1.95), (1.85, 0.33, 1.95))
PICTURES = ((0.6, 0.03, 0.78), (0.9, 0.03, 0.6), (1.15, 0.03, 0.8), (1.5, 0.03, 0.7))


def furnish(builder: RoomBuilder) -> bool:
    """False if the room has no place for a sofa with its table, or for a light."""
    area = builder.area
    dines = builder.chance(min(area - 10, area / 2) / 18)
    if not (group := place_sofa_group(builder, to_one_side=dines)):
        return False
    sofa, coffee_table = group
    fittings.hang_curtains(builder, 0.65, to_floor=True)
    table = _place_dining(builder, sofa, coffee_table) if dines else None
    place_further_seats(builder, coffee_table)
    keep_view_free(builder, sofa)
    dress_sofa(builder, sofa)
    if builder.chance((area - 30) / 30 + (0 if table else 0.3)):
        _place_reading_chair(builder)
    if wall_behind(sofa, builder.walls) and builder.chance(0.85):
        _decorate_over(builder, sofa)
    _place_storage(builder)
    if _count(builder, "floor") < area / 30 and builder.chance(0.7):
        _light_a_corner(builder)
    fittings.hang_curtains(builder, 0.3, to_floor=False)
    for probability in (0.7, area / 60, (area - 40) / 30):
        if builder.chance(probability):
            _hang_picture(builder)
    return _hang_light(builder, coffee_table) or table is not None


def _count(builder: RoomBuilder, *kinds: str) -> int:
    return sum(piece.kind in kinds for piece in builder.pieces)


def _place_dining(builder: RoomBuilder, sofa: Piece, coffee_table: Piece) -> Piece | None:
    survey = builder.copy()  # with the floor that only further seats may take
    keep_view_free(survey, sofa)
    survey.keep_free(way_round(coffee_table, front=0.8, sides=1.6 if builder.area > 36 else 0.8))
    most = 3 if builder.chance((builder.area - 28) / 25) else 2
    for seats_a_side in range(most, 0 if builder.area < 32 else 1, -1):
        if table := place_dining_set(builder, seats_a_side, survey):
            if builder.chance(0.08):
                _place_on_a_wall(builder, "refrigerator", "refrigerator", (0.6, 0.65, 1.85), front=1.0)
            return table
    return None


def _place_on_a_wall(
    builder: RoomBuilder, label: str, kind: str, size: Point3, *, front: float = AISLE
) -> Piece | None:
    piece = builder.place_on_a_wall(label, kind, size, front=front)
    if piece:
        builder.keep_free(way_round(piece, front=0, sides=0.35))
    return piece


def _place_reading_chair(builder: RoomBuilder) -> None:
    """An armchair at a wall, with a side table and a lamp."""
    if _count(builder, "armchair") >= 2 + int(builder.area / 45):
        return
    x = builder.rng.choice((-0.75, 0.75))

    def table_and_lamp(chair: Piece) -> list[Piece]:
        table = beside(chair, (x, 0.1, 0), "table", "side", SIDE_TABLE)
        return [table, beside(table, (0, 0, table.top), "lamp", "table", TABLE_LAMP)]

    if chair := builder.place_on_a_wall("chair", "armchair", ARMCHAIR, front=AISLE, company=table_and_lamp):
        builder.keep_free(way_round(chair, front=0, sides=0.35))


def _light_a_corner(builder: RoomBuilder) -> None:
    """With a floor lamp, if one is empty."""
    for wall in builder.rng.sample(builder.walls, len(builder.walls)):
        if wall.length > 1 and not shapely.contains_xy(builder.room.polygon, *wall.point(-0.1, 0.2)):
            lamp = at_wall(wall, FLOOR_LAMP[0] / 2, "lamp", "floor", FLOOR_LAMP)
            if builder.add(lamp, apart=0.75):
                return


def _place_storage(builder: RoomBuilder) -> None:
    """As much as the room's area calls for; what finds no place is tried at its smallest."""
    area, rng = builder.area, builder.rng
    for index in range(1 + int(area / 20)):
        if builder.chance(0.6 if index == 1 else 0.85):
            for size in dict.fromkeys((rng.choice(SIDEBOARDS), SIDEBOARDS[0])):
                if sideboard := _place_on_a_wall(builder, "cabinet", "sideboard", size):
                    _dress_sideboard(builder, sideboard)
                    break
        if _count(builder, "shelves") <= area / 25 and builder.chance(0.7):
            for size in dict.fromkeys((rng.choice(BOOKCASES), BOOKCASES[0])):
                if _place_on_a_wall(builder, "shelves", "shelves", size):
                    break


def _dress_sideboard(builder: RoomBuilder, sideboard: Piece) -> None:
    if builder.chance(0.6):
        _decorate_over(builder, sideboard)
        return
    x = builder.rng.choice((-1, 1)) * (sideboard.size[0] / 2 - 0.3)
    lamp = beside(sideboard, (x, 0.06, sideboard.top), "lamp", "table", TABLE_LAMP)
    if not any(piece.kind == "floor" and is_near(lamp, piece, 0.8) for piece in builder.pieces):
        builder.attach(lamp)


def _decorate_over(builder: RoomBuilder, host: Piece) -> None:
    """A picture or wall shelves; over a sofa, sometimes between two wall lamps."""
    width, depth, _ = host.size

    def over(x: float, bottom: float, label: str, kind: str, size: Point3) -> Piece:
        return beside(host, (x, (depth - size[1]) / 2, bottom), label, kind, size)

    if _count(builder, "shelves") <= builder.area / 25 and builder.chance(0.15):
        builder.add(over(0, HUNG_AT, "shelves", "shelves", (1.25, 0.24, 0.65)), apart=0.3)
        return
    size = builder.rng.choice([size for size in PICTURES if 0.4 * width < size[0] < 0.75 * width])
    hung = builder.add(over(0, HUNG_AT, "picture", "picture", size), apart=BETWEEN_HANGINGS)
    if hung and host.label == "sofa" and builder.chance(0.3):
        reach = size[0] / 2 + 0.45
        builder.add(*(over(x, 1.5, "lamp", "wall", (0.17, 0.22, 0.28)) for x in (-reach, reach)), apart=0.2)


def _hang_picture(builder: RoomBuilder) -> None:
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


def _hang_light(builder: RoomBuilder, table: Piece) -> bool:
    pendant = builder.room.height > 2.55 and builder.chance(0.5)
    kind, size = ("pendant", (0.5, 0.5, 0.6)) if pendant else ("ceiling", (0.52, 0.52, 0.2))
    return builder.add(beside(table, (0, 0, builder.room.height - size[2]), "lamp", kind, size))
