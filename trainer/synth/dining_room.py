"""Dining rooms: a table for two to ten, free or end on to a wall, and what lines the walls.

Sizes are in metres. The table and its chairs are laid out on the voxel grid, so that no two chairs touch.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import dist, log

from shapely.affinity import translate

from engine.geometry.footprints import wall_of
from engine.room import Point2, Point3
from engine.rules.use import use_flaws
from engine.scene import Piece
from engine.tables.room_types import room_types
from engine.voxels.gridding import frame_for
from trainer.synth import along_walls, fittings
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round


@dataclass(frozen=True)
class Setting:
    """A table of the catalogue, and how it is laid."""

    plan: Point2
    along: tuple[float, ...]  # its chairs' places at each long side, in voxels from the middle
    heads: float  # the share that has chairs at the ends too, where there is space
    area: float  # square metres of the rooms that it suits best
    is_round: bool = False


# A chair is two voxels wide. One that would be centred on a voxel is a hair aside, to round one way.
SETTINGS = (
    Setting((0.8, 0.8), (0,), 0.6, 5.0),
    Setting((1.15, 0.75), (-2, 2), 0.0, 8.5),
    Setting((1.0, 1.0), (0.1,), 1.0, 9.5, is_round=True),
    Setting((1.45, 0.85), (-1.5, 1.5), 0.45, 12.0),
    Setting((1.25, 1.25), (0,), 1.0, 15.0, is_round=True),
    Setting((1.8, 0.92), (-2.9, 0.1, 3.1), 0.45, 18.0),
    Setting((2.25, 1.0), (-2.9, 0.1, 3.1), 0.9, 26.0),
    Setting((2.25, 1.0), (-4.5, -1.5, 1.5, 4.5), 0.7, 32.0),
)
SPREAD = 0.3  # of the logarithm of the area that a setting suits
TABLE_HEIGHT, CHAIR = 0.75, (0.42, 0.44, 0.86)
BEHIND, PAST = 0.85, 0.65  # floor from the table's edge: at a side with chairs, and at one without
SEATED = 0.55  # of that, which a chair takes
SLACK = 0.1  # and which moving the table onto the grid may take
FROM_OTHERS = 0.3
OFF_CENTRE = 0.85  # the most that a free table stands from the middle of the free floor
DISPLAY_CABINETS = ((0.7, 0.4, 1.85), (1.0, 0.4, 1.85), (1.3, 0.4, 1.85))
SIDEBOARDS = ((1.0, 0.42, 0.78), *along_walls.SIDEBOARDS)
AISLE = 0.65  # before storage


def furnish(builder: RoomBuilder) -> bool:
    """False if this try found no place for the table or, in all but small rooms, for any storage."""
    area = builder.area
    # A table whose chairs bar a way would be mended by leaving some of them out.
    if not _place_table(builder) or any(use_flaws(builder.scene())):
        return False
    sideboard = builder.chance(0.9) and _place_sideboard(builder)
    display = builder.chance(min(0.75, area / 25) if sideboard else 0.9) and _place_largest(
        builder, "cabinet", "display_cabinet", DISPLAY_CABINETS
    )
    if not (sideboard or display) and builder.chance(area / 14):
        return False
    if area > 22 and builder.chance(0.5):
        _place_sideboard(builder)
    if builder.chance(area / 50 if display else 0.6):
        _place_largest(builder, "shelves", "shelves", along_walls.BOOKCASES)
    if builder.chance((area - 13) / 10):
        along_walls.place_reading_chair(builder)
    for to_floor in (True, False):
        fittings.hang_curtains(builder, 0.75, to_floor=to_floor)
    if builder.chance(min(0.6, area / 40)):
        along_walls.light_a_corner(builder)
    for share in (0.9, area / 30):
        if builder.chance(share):
            along_walls.hang_picture(builder)
    return True


def _place_table(builder: RoomBuilder) -> bool:
    """With its chairs and pendant. A setting that finds no place gives way to the next smaller ones."""
    rng, area = builder.rng, builder.area
    suited = log(area) + rng.gauss(0, SPREAD)
    largest = min(range(len(SETTINGS)), key=lambda index: abs(log(SETTINGS[index].area) - suited))
    end_on = builder.chance(min(0.55, max(0.1, 1.05 - area / 27)))
    may_be_round = not end_on and builder.chance(0.55)
    for setting in (each for each in SETTINGS[largest::-1] if may_be_round or not each.is_round):
        heads = builder.chance(setting.heads)
        ways = [(_free_tables(builder, setting, heads), (-1, 1)), (_tables_at_walls(builder, setting), (-1,))]
        for tables, open_ends in reversed(ways) if end_on else ways:
            if any(_lay(builder, table, setting, open_ends, heads) for table in tables):
                return True
    return False


def _table(setting: Setting, spot: Point2, yaw: float) -> Piece:
    size = (*setting.plan, TABLE_HEIGHT)
    return Piece("table", "table", "synthetic/dining", (*spot, 0.0), size, yaw % 360, kind="dining")


def _pitch(builder: RoomBuilder, table: Piece) -> Point2:
    """Of the voxels, along the table and across it."""
    x, y, _ = frame_for(builder.room, room_types()[builder.room.type].stride).pitch
    return (y, x) if round(table.yaw) % 180 else (x, y)


def _voxels(builder: RoomBuilder, table: Piece) -> list[int]:
    return [round(side / room_types()[builder.room.type].stride) for side in table.size[:2]]


def _on_the_grid(builder: RoomBuilder, table: Piece, *, lengthwise: bool) -> Piece:
    """Moved across, and if allowed along, so that its edges are those of voxels."""
    position, turned = list(table.position[:2]), bool(round(table.yaw) % 180)
    for own in (0, 1) if lengthwise else (1,):
        pitch, half = _pitch(builder, table)[own], _voxels(builder, table)[own] / 2
        position[own ^ turned] = (round(position[own ^ turned] / pitch - half) + half) * pitch
    return replace(table, position=(position[0], position[1], 0.0))


def _free_tables(builder: RoomBuilder, setting: Setting, heads: bool) -> Iterator[Piece]:
    """In the middle of the free floor, or as far to one side as leaves a way round; mostly lengthwise."""
    rng, room = builder.rng, builder.room.polygon
    _, _, width, depth = room.bounds
    yaws = (0.0, 90.0) if (width > depth) == builder.chance(0.7) else (90.0, 0.0)
    for yaw in yaws:
        table = _table(setting, (0, 0), yaw + rng.choice((0, 180)))
        floor = way_round(table, front=BEHIND, back=BEHIND, sides=BEHIND if heads else PAST)
        # The way round may be the floor before a door, too; the chairs may not.
        chairs = way_round(table, front=SEATED, back=SEATED, sides=SEATED if heads else FROM_OTHERS)
        if spots := [at for at in builder.free_spots(chairs) if room.contains(translate(floor.polygon, *at))]:
            x, y = zip(*spots, strict=True)
            wish = [(min(each) + max(each)) / 2 for each in (x, y)]
            for axis, each in enumerate((x, y)):
                if builder.chance(min(0.7, (max(each) - min(each)) / 1.5)):
                    wish[axis] += rng.choice((-OFF_CENTRE, OFF_CENTRE))
            for spot in sorted(spots, key=lambda spot: dist(spot, wish))[:4]:
                yield _on_the_grid(builder, _table(setting, spot, table.yaw), lengthwise=True)


def _tables_at_walls(builder: RoomBuilder, setting: Setting) -> Iterator[Piece]:
    """End on to a window, to the middle of a wall, or near its end. The table's +X is at the wall."""
    if setting.is_round:
        return
    (length, breadth), room, places = setting.plan, builder.room, []
    for wall in builder.walls:
        first, last = breadth / 2 + BEHIND + 0.1, wall.length - breadth / 2 - BEHIND - 0.1
        places += [(0.8, wall, wall.length / 2)] if first - 0.1 <= wall.length / 2 else []
        places += [(1.0, wall, along) for along in (first, last) if last - first > 0.6]
    for window in room.windows:
        if (wall := wall_of(room, window)) in builder.walls:
            places += [(1.2, wall, wall.locate(window.sill.point(window.width / 2))[0])]
    for _, wall, along in sorted(places, key=lambda place: builder.rng.expovariate(place[0])):
        space = at_wall(wall, along, "", "", (breadth, length, TABLE_HEIGHT))
        table = _table(setting, space.position[:2], space.yaw + 90)
        yield _on_the_grid(builder, table, lengthwise=False)


def _lay(
    builder: RoomBuilder, table: Piece, setting: Setting, open_ends: tuple[int, ...], heads: bool
) -> bool:
    """Add the table with its chairs and pendant. `open_ends` are those at no wall, in its own X."""
    rng, (along, across), (length, breadth) = builder.rng, _pitch(builder, table), _voxels(builder, table)
    # At a wall the table's voxels start from that wall, wherever its middle is.
    middle = 0.0 if len(open_ends) == 2 else (table.size[0] - length * along) / 2
    places = [
        (middle + x * along, side * (breadth / 2 + 1) * across, 90 - side * 90)
        for x in setting.along
        for side in (-1, 1)
    ]
    if heads:
        places += [
            (middle + end * (length / 2 + 1) * along, breadth % 2 / 50, -end * 90) for end in open_ends
        ]
    chairs = [beside(table, (x, y, 0), "chair", "dining", CHAIR, turn) for x, y, turn in places]
    shade, drop = rng.choice((0.4, 0.58)), 0.6 if builder.room.height < 2.55 else 0.8
    pendant = beside(table, (0, 0, builder.room.height - drop), "lamp", "pendant", (shade, shade, drop))
    reach = BEHIND if heads else PAST
    floor = way_round(
        table, front=BEHIND - SLACK, back=BEHIND - SLACK, sides=len(open_ends) * (reach - SLACK) / 2
    )
    floor = replace(floor, position=(*table.to_room(sum(open_ends) * (reach - SLACK) / 2, 0), 0.0))
    if not builder.add(table, *chairs, pendant, free=[floor], apart=FROM_OTHERS):
        return False
    builder.keep_free(way_round(floor, front=0.15, back=0.15, sides=0.15))
    return True


def _place_largest(builder: RoomBuilder, label: str, kind: str, sizes: tuple[Point3, ...]) -> Piece | None:
    """A size that suits the room, or else a smaller one. `sizes` rise."""
    largest = int(len(sizes) * min(0.99, builder.area / 28 * builder.rng.uniform(0.6, 1.5)))
    placed = (along_walls.place_apart(builder, label, kind, size, front=AISLE) for size in sizes[largest::-1])
    return next(filter(None, placed), None)


def _place_sideboard(builder: RoomBuilder) -> Piece | None:
    """Under a mirror, a picture or shelves, or with a lamp on it."""
    if not (sideboard := _place_largest(builder, "cabinet", "sideboard", SIDEBOARDS)):
        return None
    if builder.chance(0.3) and not along_walls.count(builder, "wall_mirror"):
        size = (0.8 if sideboard.size[0] < 1.5 else 1.2, 0.03, 0.7)
        offset = (0, (sideboard.size[1] - size[1]) / 2, 1.15)
        builder.add(beside(sideboard, offset, "mirror", "wall_mirror", size), apart=0.3)
    else:
        along_walls.dress_sideboard(builder, sideboard)
    return sideboard
