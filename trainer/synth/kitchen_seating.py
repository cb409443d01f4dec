"""A kitchen's island and its table. The seats follow from their sizes, with a voxel or more between them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist

from shapely import contains_xy

from engine.geometry.footprints import grown, yaw_facing
from engine.geometry.spans import clamp
from engine.room import Point3
from engine.scene import Piece
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round
from trainer.synth.kitchen_worktops import DEPTH, ROOMY, WORKTOP, Run

CHAIR, STOOL = (0.44, 0.48, 0.84), (0.37, 0.37, 0.64)
TABLES = {1: (0.8, 0.8, 0.75), 2: (1.45, 0.85, 0.75), 3: (2.25, 1.0, 0.75)}  # by chairs a side
SEAT_PITCH = 0.72
CHAIRS_OUT = 0.36  # how far a chair stands out from its table
TO_SIT = 0.75  # from a table's edge, for a chair and the way to it
WAY_PAST = 0.6
SPOTS_TRIED = 5


def _row(seats: int) -> list[float]:
    return [(seat - (seats - 1) / 2) * SEAT_PITCH for seat in range(seats)]


def _standing(label: str, kind: str, size: Point3, yaw: float) -> Piece:
    return Piece(label, label, f"synthetic/{kind}", (0.0, 0.0, 0.0), size, yaw % 360, kind=kind)


def place_island(builder: RoomBuilder, runs: Sequence[Run]) -> Piece | None:
    """Facing a run across its aisle, with stools along its back unless that is at an open side."""
    rng = builder.rng
    for run in sorted(runs, key=lambda run: -run.length * rng.uniform(0.7, 1)):
        for length in (2.1, 1.6, 1.2)[rng.random() < 0.5 :]:
            yaw = run.piece("cabinet", "", DEPTH, 0, WORKTOP).yaw + 180
            model = _standing("cabinet", "kitchen_island", (length, 0.9, WORKTOP), yaw)
            for shift in (0.0, 0.4, -0.4, 0.8, -0.8) if length < run.length else ():
                middle = run.wall.point((run.start + run.end) / 2 + shift, DEPTH + ROOMY.aisle + 0.15 + 0.45)
                island = replace(model, position=(*middle, 0.0))
                row = _row(3 if length > 2 else 2)
                stools = [
                    beside(island, (x, 0.45 + STOOL[1] / 2 + 0.02, 0), "chair", "stool", STOOL) for x in row
                ]
                way = way_round(island, front=0.8, sides=0.8, back=1.05)
                if builder.add(island, *stools, free=[way]) or _along_an_open_side(builder, island):
                    builder.keep_free(way_round(island, front=1.0, sides=1.0, back=1.4))
                    return island
    return None


def _along_an_open_side(builder: RoomBuilder, island: Piece) -> bool:
    """Add it if its back is at one. Its stools would be in the next room."""
    behind = island.to_room(0, island.size[1] / 2 + STOOL[1] + 0.1)
    way = way_round(island, front=0.8, sides=0.8, back=0.6)
    return not contains_xy(builder.room.polygon, *behind) and builder.add(island, free=[way])


def has_space_for_a_table(builder: RoomBuilder) -> bool:
    """Whether the smallest would go at a wall."""
    return next(_at_walls(builder, TABLES[1]), None) is not None


def place_table(builder: RoomBuilder) -> Piece | None:
    """The largest that fits, in the open or with one end at a wall, and chairs down both sides."""
    most = 3 if builder.area > 20 and builder.chance(0.5) else 2 if builder.area > 9 else 1
    for seats in range(most, 0, -1):
        places = [_in_the_open, _at_walls]
        for place in places if builder.chance(0.7) else places[::-1]:
            for table, way in place(builder, TABLES[seats]):
                reach = table.size[1] / 2 + CHAIRS_OUT - CHAIR[1] / 2
                chairs = [
                    beside(table, (x, y, 0), "chair", "dining", CHAIR, turn)
                    for x in _row(seats)
                    for y, turn in ((reach, 0), (-reach, 180))
                ]
                if builder.add(table, *chairs, free=[way]):
                    return table
    return None


def _in_the_open(builder: RoomBuilder, size: Point3) -> Iterator[tuple[Piece, Piece]]:
    """Tables, each with the floor that it needs, from the middle of the free floor outwards."""
    for yaw in builder.rng.sample([0.0, 90.0], 2):
        table = _standing("table", "dining", size, yaw)
        spots = builder.free_spots(grown(table, CHAIRS_OUT + 0.1, 0.1, CHAIRS_OUT + 0.1))
        middle = [sum(values) / len(spots) for values in zip(*spots, strict=True)]
        for spot in sorted(spots, key=lambda spot: dist(spot, middle))[: 3 * SPOTS_TRIED : 3]:
            moved = replace(table, position=(*spot, 0.0))
            yield moved, way_round(moved, front=TO_SIT, sides=WAY_PAST, back=TO_SIT)


def _at_walls(builder: RoomBuilder, size: Point3) -> Iterator[tuple[Piece, Piece]]:
    """Tables with one end at a wall, in the middle of its free stretch as far as the chairs allow."""
    half, elbow = size[1] / 2 + CHAIRS_OUT, size[1] / 2 + TO_SIT
    for wall in builder.rng.sample(builder.walls, len(builder.walls)):
        for start, end in builder.spans(wall, size[0] + 0.05, 0, size[2]):
            first, last = max(start + half, elbow), min(end - half, wall.length - elbow)
            if first <= last:
                along = clamp((start + end) / 2, first, last)
                table = _standing("table", "dining", size, yaw_facing(wall.direction))
                way = at_wall(wall, along, "", "", (2 * elbow, size[0], size[2]))
                position = (*wall.point(along, size[0] / 2 + 0.02), 0.0)
                yield replace(table, position=position), way_round(way, front=WAY_PAST)
