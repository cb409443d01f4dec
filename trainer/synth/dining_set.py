"""A living room's or studio's dining table, chairs and pendant, on a 0.3 m grid. Sizes are in metres."""

from itertools import product
from math import dist, floor

from engine.room import Point2
from engine.scene import Piece
from engine.tables.room_types import room_types
from engine.voxels.gridding import frame_for
from trainer.synth.builder import RoomBuilder, beside, way_round

# Tables are an odd number of voxels long, and a chair is one wide, at every second voxel: so no two touch.
TABLES = {1: (0.8, 0.8, 0.75), 2: (1.45, 0.85, 0.75), 3: (2.2, 0.95, 0.75)}  # by chairs a side
CHAIR = (0.42, 0.49, 0.86)
BEHIND, AT_ENDS = 0.8, 0.3  # free floor, from the table's edge
FROM_OTHERS = 0.5
PART_OF_THE_ROOM = 1.5  # places this near to each other are the same idea


def place_dining_set(builder: RoomBuilder, seats_a_side: int, survey: RoomBuilder) -> Piece | None:
    """In the middle of any part of the floor that `survey` has free; if need be, end on to a wall.

    Returns the table.
    """
    pitch = frame_for(builder.room, room_types()[builder.room.type].stride).pitch
    drop = 0.6 if builder.room.height < 2.7 else 0.8

    def table_at(spot: Point2, yaw: float) -> Piece:
        size = TABLES[seats_a_side]
        return Piece("table", "table", "synthetic/dining", (*spot, 0.0), size, yaw, kind="dining")

    def voxel_centre(spot: Point2) -> Point2:
        return (floor(spot[0] / pitch[0]) + 0.5) * pitch[0], (floor(spot[1] / pitch[1]) + 0.5) * pitch[1]

    for ends, yaw in product((AT_ENDS, 0.0), builder.rng.sample((0.0, 90.0), 2)):
        if not (spots := survey.free_spots(_floor_for(table_at((0, 0), yaw), ends))):
            continue
        anywhere = builder.rng.choice(spots)
        x, y = zip(*(spot for spot in spots if dist(spot, anywhere) < PART_OF_THE_ROOM), strict=True)
        middle = sum(x) / len(x), sum(y) / len(y)
        for spot in sorted(set(map(voxel_centre, spots)), key=lambda spot: dist(spot, middle))[:4]:
            table = table_at(spot, yaw)
            chairs = _chairs(table, seats_a_side, 2 * pitch[yaw > 0])
            pendant = beside(table, (0, 0, builder.room.height - drop), "lamp", "pendant", (0.36, 0.36, drop))
            if builder.add(table, *chairs, pendant, free=[_floor_for(table, ends)], apart=FROM_OTHERS):
                builder.keep_free(way_round(table, front=1.05, back=1.05, sides=FROM_OTHERS))
                return table
    return None


def _floor_for(table: Piece, ends: float) -> Piece:
    return way_round(table, front=BEHIND, back=BEHIND, sides=ends)


def _chairs(table: Piece, seats_a_side: int, spacing: float) -> list[Piece]:
    reach = (table.size[1] + CHAIR[1]) / 2
    return [
        beside(table, ((seat - (seats_a_side - 1) / 2) * spacing, y, 0), "chair", "dining", CHAIR, turn)
        for seat in range(seats_a_side)
        for y, turn in ((reach, 0), (-reach, 180))
    ]
