"""Studios: a bed, mostly in a corner, a sofa group, a wardrobe, and a table or desk where there is space.

Sizes are in metres. Gaps are wider than the flaws' rules ask, as a drawn piece may be off by a voxel.
"""

from collections.abc import Iterator
from dataclasses import replace

from engine.geometry.footprints import wall_behind
from engine.scene import Piece
from trainer.synth import along_walls, bedroom, fittings, sofa_group
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round
from trainer.synth.dining_set import place_dining_set
from trainer.synth.sofa_group import END_ROOM, MOST_SIGHT, SOFA_DEPTH, SOFA_HEIGHT

LOVE_SEAT = 1.45
LEAST_SIGHT = 2.7  # from the sofa's back to the wall that it faces
BETWEEN_ZONES = 0.3
SOFA_AREA, TABLE_AREA = 16.0, 24.0  # square metres; a smaller room may have no sofa, or no table or desk
WARDROBES = ((2.0, 0.6, 2.0), (1.5, 0.6, 2.0), (1.0, 0.6, 2.0))


def furnish(builder: RoomBuilder) -> bool:
    """False if this try found no place for the bed, the light, or what a room of its area should have."""
    area = builder.area
    if not (bed := _place_bed(builder)):
        return False
    group = _place_sofa_group(builder, bed)
    if not group and builder.chance((area - 8) / (SOFA_AREA - 8) - 0.05):
        return False
    if not _place_wardrobe(builder, bed) and builder.chance(area / SOFA_AREA):
        return False
    fittings.hang_curtains(builder, 0.65, to_floor=True)
    table = builder.chance(min(0.9, area / 30)) and _place_dining(builder)
    if builder.chance((area - 22) / 30 if table else 0.9):
        bedroom.place_desk(builder)
    if not (table or along_walls.count(builder, "desk")) and builder.chance((area - 14) / (TABLE_AREA - 14)):
        return False
    if group:
        _complete_sofa_group(builder, *group)
    else:
        along_walls.place_reading_chair(builder)
    if builder.chance(area / 32):
        along_walls.place_storage(builder)
    fittings.hang_curtains(builder, 0.4, to_floor=False)
    if builder.chance(0.6):
        fittings.hang_picture(builder, bed)
    if builder.chance(area / 45):
        along_walls.hang_picture(builder)
    lit = sofa_group.hang_light(builder, group[1]) if group else fittings.hang_ceiling_lamp(builder)
    return lit or bool(table)


def _place_bed(builder: RoomBuilder) -> Piece | None:
    """Narrower than a bedroom of that area would have."""
    widths = (*bedroom.DOUBLES[2::-1], bedroom.SINGLE)
    widest = sum(builder.area * builder.rng.uniform(0.7, 1.3) < least for least in (42, 24, 15))
    beds = (bed for width in widths[widest:] for bed in bedroom.place_bed(builder, width, in_corner=4))
    return next(beds, None)


def _place_sofa_group(builder: RoomBuilder, bed: Piece) -> tuple[Piece, Piece] | None:
    """The sofa and its table: before a television if any place allows, which the bed must not hide."""
    area, rng = builder.area, builder.rng
    usual = rng.choice((LOVE_SEAT, 1.8) if area < 21 else (1.8, 1.8, 2.2) if area < 32 else (1.8, 2.2, 2.7))
    sofas = [sofa for width in dict.fromkeys((usual, LOVE_SEAT)) for sofa in _sofas(builder, bed, width)]
    for watches in (True, False):
        for sofa in sofas:
            if not (ahead := builder.facing_wall(sofa)) or ahead[2] + SOFA_DEPTH / 2 < LEAST_SIGHT:
                continue
            screen = sofa_group.television_for(builder, sofa) if watches and ahead[2] < MOST_SIGHT else []
            if watches and (not screen or screen[-1].kind == "media_unit"):
                continue
            placed, table = sofa_group.with_table(builder, sofa)
            free = [way_round(table, front=0.55, sides=0.35)]
            if screen:
                view = way_round(sofa, front=ahead[2] - SOFA_DEPTH, sides=-0.2)
                free += [view, way_round(screen[-1], front=0.7)]
            if not wall_behind(sofa, builder.walls):
                free += [way_round(sofa, front=0, back=0.55)]
            if builder.add(placed, table, *screen, free=free, apart=BETWEEN_ZONES):
                return sofa, table
    return None


def _sofas(builder: RoomBuilder, bed: Piece, width: float) -> Iterator[Piece]:
    """In random order: at walls, mostly away from the bed; drawn up to a far wall; or at the bed's foot."""
    rng, size = builder.rng, (width, SOFA_DEPTH, SOFA_HEIGHT)
    behind = bed.size[1] / 2 + bedroom.FOOT + 0.05 + SOFA_DEPTH / 2
    places = [(2.0, beside(bed, (0, -behind, 0), "sofa", "straight", size))]
    for wall, (start, end) in builder.stretches(SOFA_DEPTH, 0, SOFA_HEIGHT, least=width):
        first = start + width / 2 + (BETWEEN_ZONES + 0.01) * (start > 0)
        last = end - width / 2 - (BETWEEN_ZONES + 0.01) * (end < wall.length)
        alongs = [first, last, (first + last) / 2] if last - first > 0.8 else [first, last] * (last >= first)
        alongs += [first + END_ROOM, last - END_ROOM] * (last - first > 2 * END_ROOM)
        for along in alongs:
            sofa = at_wall(wall, along, "sofa", "straight", size)
            if (ahead := builder.facing_wall(sofa)) and ahead[2] > MOST_SIGHT:
                forward = ahead[2] - rng.uniform(2.7, 3.3)
                places += [(0.3, replace(sofa, position=(*sofa.to_room(0, -forward), 0.0)))]
            places += [(min(1.0, sofa.polygon.distance(bed.polygon)), sofa)]
    return (sofa for _, sofa in sorted(places, key=lambda place: rng.expovariate(place[0] + 0.1)))


def _place_wardrobe(builder: RoomBuilder, bed: Piece) -> bool:
    """As near to the bed as it can be."""
    _, _, width, depth = builder.room.polygon.bounds
    near = bed.position[0] / width, bed.position[1] / depth
    widest = sum(builder.area * builder.rng.uniform(0.7, 1.3) < least for least in (28, 16))
    return any(
        builder.place_on_a_wall("cabinet", "wardrobe", size, near, front=0.75) for size in WARDROBES[widest:]
    )


def _place_dining(builder: RoomBuilder) -> bool:
    most = 2 if builder.chance((builder.area - 24) / 12) else 1
    return any(place_dining_set(builder, seats_a_side, builder) for seats_a_side in range(most, 0, -1))


def _complete_sofa_group(builder: RoomBuilder, sofa: Piece, table: Piece) -> None:
    for side in builder.rng.sample((-1, 1), 2) if builder.chance((builder.area - 14) / 16) else ():
        if not along_walls.count(builder, "armchair"):
            sofa_group.place_armchair(builder, table, side)
    sofa_group.dress_sofa(builder, sofa)
    if wall_behind(sofa, builder.walls) and builder.chance(0.8):
        along_walls.decorate_over(builder, sofa)
