"""Home offices: one to three desks with their chairs, storage, and a place to read where there is room.

Sizes are in metres, and are those of the built-in catalogue.
"""

from engine.geometry.footprints import wall_behind, wall_of
from engine.geometry.spans import clamp
from engine.room import Point3
from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.bedroom import DESK_CHAIR, place_reading_chair
from trainer.synth.builder import APART, RoomBuilder, at_wall, beside, way_round

DESKS = ((1.75, 0.72, 0.75), (1.4, 0.62, 0.75), (1.15, 0.58, 0.75), (0.88, 0.5, 0.75))
BOOKCASES = (2.4, 1.85, 1.4, 1.05, 0.8)  # widths
LOW_FILING, TALL_FILING = (0.42, 0.55, 0.7), (0.42, 0.55, 1.3)
SOFAS, COFFEE_TABLE = ((1.8, 0.85, 0.82), (1.45, 0.85, 0.82)), (0.8, 0.5, 0.4)
SEATED = 0.95  # floor before a desk, in which its chair rolls back
OFF_A_RADIATOR = 0.16
ROUND_A_DESK = 0.75  # floor to pass one that stands free


def furnish(builder: RoomBuilder) -> bool:
    """False if this try found no place for the light or a desk."""
    area = builder.area
    pendant = builder.room.height > 2.65 and builder.chance(0.4)
    lit = pendant and fittings.hang_ceiling_lamp(builder, builder.room.polygon.centroid.coords[0])
    if not (lit or fittings.hang_ceiling_lamp(builder)) or not (desks := _place_desks(builder)):
        return False
    sofa = _place_sofa(builder) if builder.chance(clamp((area - 9) / 11, 0, 0.8) / len(desks)) else None
    _place_bookcase(builder)
    if builder.chance(min(0.95, (area - 6) / 6) * (area / 30 if sofa else 1)):
        place_reading_chair(builder)
    if builder.chance(0.65):
        _place_filing_cabinet(builder, desks[0])
    low = _place_office_cabinet(builder) if builder.chance(min(0.9, area / 14)) else None
    for share in (min(0.9, (area - 6) / 10), (area - 17) / 12):
        if builder.chance(share):
            _place_bookcase(builder)
    for to_floor in (True, False):
        fittings.hang_curtains(builder, 0.7, to_floor=to_floor)
    for desk in desks:
        if builder.chance(0.75):
            builder.attach(fittings.lamp_on(desk, builder.rng.choice([-1, 1]) * (desk.size[0] / 2 - 0.2)))
    for piece, share in ((sofa, 0.9), (low, 0.7), (desks[0], 0.5)):
        if piece and wall_behind(piece, builder.walls) and builder.chance(share):
            fittings.hang_picture(builder, piece)
    if builder.chance(0.4 + area / 60):
        fittings.hang_picture(builder)
    return True


def _place_desks(builder: RoomBuilder) -> list[Piece]:
    """As wide as suits the room. Further ones are of the first one's size."""
    rng, area = builder.rng, builder.area
    count = 1 + builder.chance(clamp((area - 9) / 20, 0, 0.6))
    count += count == 2 and builder.chance((area - 19) / 20)
    widest = int(clamp(rng.gauss(2.4 - area / 9, 0.5), count > 1, 2))
    ways = [(_under_a_window, 1.0), (_at_a_wall, 1.1)] + [(_facing_the_room, area / 9)] * (count == 1)
    ways.sort(key=lambda way: rng.expovariate(way[1]))
    tries = (place(builder, size) for size in DESKS[widest:] for place, _ in ways)
    if not (first := next(filter(None, tries), None)):
        return []
    further = (
        _under_a_window(builder, first.size) or _at_a_wall(builder, first.size) for _ in range(1, count)
    )
    return [first, *filter(None, further)]


def _chair_at(desk: Piece) -> list[Piece]:
    return [beside(desk, (0, -desk.size[1] / 2 - 0.17, 0), "chair", "desk", DESK_CHAIR, 180)]


def _at_a_wall(builder: RoomBuilder, size: Point3) -> Piece | None:
    return builder.place_on_a_wall("desk", "desk", size, front=SEATED, company=_chair_at)


def _under_a_window(builder: RoomBuilder, size: Point3) -> Piece | None:
    """Against the wall, or just clear of the radiator there."""
    for window in builder.rng.sample(builder.room.windows, len(builder.room.windows)):
        wall = wall_of(builder.room, window)
        flush = at_wall(wall, wall.locate(window.sill.point(window.width / 2))[0], "desk", "desk", size)
        for out, apart in ((0, APART), (OFF_A_RADIATOR, 0)) if wall in builder.walls else ():
            desk = beside(flush, (0, -out, 0), "desk", "desk", size)
            if builder.add(desk, *_chair_at(desk), free=[way_round(desk, front=SEATED)], apart=apart):
                return desk
    return None


def _facing_the_room(builder: RoomBuilder, size: Point3) -> Piece | None:
    """Its user has a wall behind them. It stands in the middle of that, or has one end at a side wall."""
    (width, depth, _), rng = size, builder.rng
    behind = SEATED + rng.choice([0.1, 0.1, 0.45])  # the larger gap holds a bookcase too
    for wall, (start, end) in builder.stretches(behind + depth, 0, size[2], least=width + ROUND_A_DESK):
        # (distance along the wall, open ends in the desk's own X, which runs the wall's way)
        places: list[tuple[float, tuple[int, ...]]] = [((start + end) / 2, (-1, 1))]
        places += [(width / 2, (1,))] * (start == 0) + [(end - width / 2, (-1,))] * (end == wall.length)
        for along, ends in rng.sample(places, len(places)):
            flush = at_wall(wall, along, "desk", "desk", size)
            desk = beside(flush, (0, -behind, 0), "desk", "desk", size, 180)
            ways = [beside(desk, (side * ROUND_A_DESK, 0, 0), "", "", size) for side in ends]
            free = [way_round(way, front=SEATED, back=ROUND_A_DESK + 0.25) for way in (desk, *ways)]
            if builder.add(desk, *_chair_at(desk), free=free):
                return desk
    return None


def _place_sofa(builder: RoomBuilder) -> Piece | None:
    """A small one at a wall, which has a coffee table in a larger room."""
    for size in SOFAS[builder.area < 15 :]:
        if sofa := builder.place_on_a_wall("sofa", "straight", size, front=0.38):
            table = beside(
                sofa, (0, -(size[1] + COFFEE_TABLE[1]) / 2 - 0.4, 0), "table", "coffee", COFFEE_TABLE
            )
            if not (builder.area > 14 and builder.add(table, free=[way_round(table, front=0.6, sides=0.4)])):
                builder.keep_free(way_round(sofa, front=0.8))
            return sofa
    return None


def _place_filing_cabinet(builder: RoomBuilder, desk: Piece) -> None:
    """A low one beside the desk; failing that, a tall one at any wall."""
    x, y = (desk.size[0] + LOW_FILING[0]) / 2 + 0.03, (desk.size[1] - LOW_FILING[1]) / 2
    for side in builder.rng.sample([-1, 1], 2):
        cabinet = beside(desk, (side * x, y, 0), "cabinet", "filing_cabinet", LOW_FILING)
        if wall_behind(cabinet, builder.walls, 0.02) and builder.add(
            cabinet, free=[way_round(cabinet, front=0.7)]
        ):
            return
    builder.place_on_a_wall("cabinet", "filing_cabinet", TALL_FILING, front=0.7)


def _place_office_cabinet(builder: RoomBuilder) -> Piece | None:
    """Returns it only if it is low enough to have a picture above it."""
    height = builder.rng.choice([1.1, 1.1, 1.9])
    for width in (1.6, 1.2, 0.8)[builder.chance(1.5 - builder.area / 16) :]:
        if cabinet := builder.place_on_a_wall("cabinet", "office_cabinet", (width, 0.42, height), front=0.7):
            return cabinet if height < 1.5 else None
    return None


def _place_bookcase(builder: RoomBuilder) -> None:
    """The widest that fits, up to what suits the room."""
    widest = (0.9 + builder.area / 16) * builder.rng.uniform(0.8, 1.3)
    for width in BOOKCASES:
        if width <= widest and builder.place_on_a_wall("shelves", "shelves", (width, 0.33, 1.95)):
            return
