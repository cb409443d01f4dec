"""Bedrooms: a double, a single or twin beds at any wall, a wardrobe, and what else there is room for.

Sizes are in metres, and are those of the built-in catalogue.
"""

from collections.abc import Sequence
from dataclasses import replace

from shapely import contains_xy

from engine.geometry.footprints import grown, is_near, to_local, wall_of, zone_of
from engine.geometry.spans import Span, clamp
from engine.room import TOUCH, Opening, Point3, Wall
from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round

SINGLE, DOUBLES = 1.02, (1.3, 1.55, 1.75, 2.0)  # widths
LOW_HEADBOARD = 0.86  # fits under a window
BEDSIDE, FOOT = 0.58, 0.6  # floor to get in by, and to pass
GAP = 0.16  # beside a wardrobe; a curtain fits in it
NIGHT_STANDS = ((0.39, 0.36, 0.5), (0.47, 0.4, 0.53), (0.47, 0.4, 0.53))
WARDROBES = ((2.7, 0.6, 2.35), (2.4, 0.62, 2.2), (2.0, 0.6, 2.0), (1.5, 0.6, 2.0), (1.0, 0.6, 2.0))
DESKS = ((1.4, 0.62, 0.75), (1.15, 0.58, 0.75), (0.88, 0.5, 0.75))
SHELVES = ((0.8, 0.33, 1.95), (1.05, 0.33, 1.95), (1.4, 0.33, 1.95), (0.8, 0.33, 1.2), (1.15, 0.38, 0.82))
DESK_CHAIR, SIDE_TABLE, WALL_LAMP = (0.54, 0.54, 0.85), (0.42, 0.42, 0.52), (0.18, 0.22, 0.3)
WARDROBE_AREA = 10.0  # square metres; a smaller room may do without


def furnish(builder: RoomBuilder) -> bool:
    """False if this try found no place for the light, the bed, a night stand or the wardrobe."""
    area, rng = builder.area, builder.rng
    pendant = builder.room.height > 2.6 and builder.chance(0.5)
    lit = pendant and fittings.hang_ceiling_lamp(builder, builder.room.polygon.centroid.coords[0])
    if not (lit or fittings.hang_ceiling_lamp(builder)) or not (beds := place_beds(builder)):
        return False
    single = beds[0].kind == "single"
    if not any(piece.label == "night_stand" for piece in builder.pieces) and builder.chance(area / 12):
        return False
    if builder.chance(0.15 if single else 0.45):
        fittings.place_television(builder, beds[0], rng.choice([0.92, 1.12, 1.35]), on_stand=0.7)
    if not place_wardrobe(builder) and builder.chance(area / WARDROBE_AREA):
        return False
    if builder.chance(0.85 if single else 0.6):
        place_desk(builder)
    if area > 24 and builder.chance(0.3):
        place_wardrobe(builder)
    for share in (min(0.85, area / 21), (area - 20) / 25):
        if builder.chance(share):
            fittings.place_low_cabinet(builder, "chest", (0.8, 1.35))
    if builder.chance(min(0.85, (area - 8) / 15)):
        place_reading_chair(builder)
    if builder.chance(0.9 if single else area / 35):
        builder.place_on_a_wall("shelves", "shelves", rng.choice(SHELVES))
    for to_floor in (True, False):
        fittings.hang_curtains(builder, 0.75, to_floor=to_floor)
    if builder.chance(0.85):
        for bed in beds:
            fittings.hang_picture(builder, bed)
    if builder.chance(0.45 + area / 80):
        fittings.hang_picture(builder)
    return True


def place_beds(builder: RoomBuilder) -> list[Piece]:
    """Beds of a size that suits the room, or narrower ones if those fit nowhere."""
    rng, area = builder.rng, builder.area
    if area > 13 and builder.chance(0.07) and (beds := _place_twins(builder)):
        return beds
    widths = [SINGLE]
    if not builder.chance(clamp(1.4 - area / 12.5, 0.1, 0.8)):
        widths[:0] = dict.fromkeys([DOUBLES[int(clamp(rng.gauss(0.45 + area / 12, 0.6), 0, 3))], DOUBLES[0]])
    return next((beds for width in widths if (beds := place_bed(builder, width))), [])


def place_bed(builder: RoomBuilder, width: float, *, in_corner: float = 1.0) -> list[Piece]:
    """One bed, if any, with its night stands. `in_corner` multiplies the odds of a corner."""
    size = (width, {SINGLE: 2.05, DOUBLES[-1]: 2.2}.get(width, 2.1), LOW_HEADBOARD)
    places = [
        (builder.rng.expovariate(weight * (in_corner if len(sides) == 1 else 1)), wall, along, sides)
        for wall, span in builder.stretches(size[1], 0, LOW_HEADBOARD, least=width)
        for along, sides, weight in _bed_places(wall, span, width, builder.room.windows)
    ]
    for _, wall, along, sides in sorted(places, key=lambda place: place[0]):
        bed = at_wall(wall, along, "bed", "single" if width == SINGLE else "double", size)
        if _is_well_placed(builder, bed, sides) and (beds := _add_beds(builder, [bed], sides)):
            _add_night_stands(builder, beds[0], sides)
            return beds
    return []


def _bed_places(
    wall: Wall, span: Span, width: float, windows: Sequence[Opening]
) -> list[tuple[float, tuple[int, ...], float]]:
    """(distance along the wall, open sides in the bed's own X, weight). Its +X is towards the start."""
    first, last = span[0] + width / 2, span[1] - width / 2
    cornered, free = (3.0, 0.08) if width == SINGLE else (1.8 if width < 1.6 else 0.3, 1.0)
    places: list[tuple[float, tuple[int, ...], float]] = []
    if span[0] == 0:
        places += [(first, (-1,), cornered)]
    if span[1] == wall.length:
        places += [(last, (1,), cornered)]
    play = last - first - 2 * BEDSIDE
    if play >= 0:
        places += [((first + last) / 2, (-1, 1), free)]
    if play > 0.4:
        margin = BEDSIDE + 0.01 + min(0.3, play**2 / 20)
        places += [(first + margin, (-1, 1), free), (last - margin, (-1, 1), free)]
    for window in windows:
        along, out = wall.locate(window.sill.point(window.width / 2))
        if abs(out) < TOUCH and first + BEDSIDE <= along <= last - BEDSIDE:
            places += [(along, (-1, 1), free)]
    return places


def _is_well_placed(builder: RoomBuilder, bed: Piece, sides: tuple[int, ...]) -> bool:
    """A closed side has a wall, no door opens at the pillow, and no free bed is half under a window."""
    closed = bed.to_room(-sides[0] * (bed.size[0] / 2 + 0.05), 0.3)
    if len(sides) == 1 and contains_xy(builder.room.polygon, *closed):
        return False
    head = grown(bed, front=0.5 - bed.size[1])
    if any(is_near(head, zone_of(way, TOUCH), 0.65) for way in builder.room.doorways):
        return False
    for window in builder.room.windows if len(sides) == 2 else ():
        x, y = to_local(bed, window.sill.point(window.width / 2))
        behind = abs(y - bed.size[1] / 2) < TOUCH
        if behind and abs(window.width - bed.size[0]) / 2 + 0.1 < abs(x) < (window.width + bed.size[0]) / 2:
            return False
    return True


def _add_beds(builder: RoomBuilder, beds: list[Piece], sides: tuple[int, ...]) -> list[Piece]:
    """With floor at their open sides and, but for a single bed in a corner, at the foot."""
    width, length, _ = beds[0].size
    ways = [
        beside(bed, (side * (width + BEDSIDE) / 2, -0.3, 0), "", "", (BEDSIDE, length - 0.6, 1))
        for bed in beds
        for side in sides
    ]
    if width > SINGLE or len(sides) == 2:
        ways += [grown(bed, FOOT, back=-length) for bed in beds]
    free = [way_round(way, front=0) for way in ways]
    # A tall headboard does not go under a window, and only some people put a low one there.
    for height in (builder.rng.choice([1.0, 1.05, 1.15, 1.2]), LOW_HEADBOARD)[: 1 + builder.chance(0.6)]:
        sized = [replace(bed, size=(width, length, height)) for bed in beds]
        if builder.add(*sized, free=free):
            return sized
    return []


def _place_twins(builder: RoomBuilder) -> list[Piece]:
    """Two single beds with a night stand between them."""
    reach, size = (SINGLE + BEDSIDE) / 2 + 0.01, (SINGLE, 2.05, LOW_HEADBOARD)
    for wall, (start, end) in builder.stretches(size[1], 0, size[2], least=4 * reach + BEDSIDE):
        pair = [at_wall(wall, (start + end) / 2 + x, "bed", "single", size) for x in (-reach, reach)]
        if beds := _add_beds(builder, pair, (-1, 1)):
            _add_night_stands(builder, beds[0], (-1,))
            return beds
    return []


def _add_night_stands(builder: RoomBuilder, bed: Piece, sides: tuple[int, ...]) -> None:
    """A matching pair, or one, with lamps on them or on the wall above."""
    size = builder.rng.choice(NIGHT_STANDS)
    light = builder.rng.choices(["table", "wall", None], [13, 5, 2])[0]
    if bed.kind == "single":
        sides = (builder.rng.choice(sides),)
    for side in sides:
        x, back = side * (bed.size[0] / 2 + 0.04 + size[0] / 2), bed.size[1] / 2
        stand = beside(bed, (x, back - size[1] / 2, 0), "night_stand", "night_stand", size)
        if builder.add(stand) and light:
            on_wall = beside(bed, (x, back - WALL_LAMP[1] / 2, 1.2), "lamp", "wall", WALL_LAMP)
            builder.add(fittings.lamp_on(stand) if light == "table" else on_wall)


def place_wardrobe(builder: RoomBuilder) -> bool:
    """As wide as suits the room and the stretch of wall, and mostly in a corner."""
    rng = builder.rng
    widest = max(1.0, (1.1 + builder.area / 13) * rng.uniform(0.75, 1.15))
    sizes = [size for size in WARDROBES if size[0] <= widest and size[2] < builder.room.height - 0.1]
    places = []
    for wall, (start, end) in builder.stretches(0.62, 0, 2.0, least=1.0):
        start, end = start + GAP * (start > 0), end - GAP * (end < wall.length)
        for size in [size for size in sizes if size[0] <= end - start][:3]:
            half = size[0] / 2
            for along in (start + half, (start + end) / 2, end - half):
                gap = min(along, wall.length - along) - half
                if not 0.01 < gap < 0.7:  # a narrower gap to the corner is wasted
                    weight = size[0] * (1 if gap < 0.01 else 0.12)
                    places += [(rng.expovariate(weight), at_wall(wall, along, "cabinet", "wardrobe", size))]
    return any(
        builder.add(wardrobe, free=[way_round(wardrobe, front=0.68)], apart=GAP - TOUCH)
        for _, wardrobe in sorted(places, key=lambda place: place[0])
    )


def place_desk(builder: RoomBuilder) -> None:
    """With its chair: facing a window, or at any wall."""
    sizes = DESKS[builder.rng.randrange(2) :]
    desk = _desk_at_a_window(builder, sizes[0]) if builder.chance(0.55) else None
    for size in sizes:
        desk = desk or builder.place_on_a_wall("desk", "desk", size, front=0.85, company=_chair_at)
    if desk and builder.chance(0.4):
        builder.attach(fittings.lamp_on(desk, builder.rng.choice([-1, 1]) * (desk.size[0] / 2 - 0.2)))
    elif desk and builder.chance(0.3):
        fittings.hang_picture(builder, desk)


def _chair_at(desk: Piece) -> list[Piece]:
    return [beside(desk, (0, -desk.size[1] / 2 - 0.17, 0), "chair", "desk", DESK_CHAIR, 180)]


def _desk_at_a_window(builder: RoomBuilder, size: Point3) -> Piece | None:
    for window in builder.rng.sample(builder.room.windows, len(builder.room.windows)):
        wall = wall_of(builder.room, window)
        desk = at_wall(wall, wall.locate(window.sill.point(window.width / 2))[0], "desk", "desk", size)
        if wall in builder.walls and builder.add(
            desk, *_chair_at(desk), free=[way_round(desk, front=0.85)], apart=0.2
        ):
            return desk
    return None


def place_reading_chair(builder: RoomBuilder) -> None:
    """An armchair at a wall, often with a floor lamp at one side and a table at the other."""
    if chair := builder.place_on_a_wall("chair", "armchair", fittings.ARMCHAIR):
        company = [("lamp", "floor", fittings.FLOOR_LAMP), ("table", "side", SIDE_TABLE)]
        for label, kind, size in builder.rng.sample(company, 2):
            x, y = chair.size[0] / 2 + 0.1 + size[0] / 2, (chair.size[1] - size[1]) / 2 - 0.03
            for side in builder.rng.sample([-1, 1], 2) if builder.chance(0.6) else ():
                if builder.add(beside(chair, (side * x, y, 0), label, kind, size), apart=0.08):
                    break
