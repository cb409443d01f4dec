"""A sofa with its coffee table, television, further seats and lamps. Sizes are in metres."""

from dataclasses import replace
from random import Random

from engine.geometry.footprints import wall_behind
from engine.geometry.spans import clamp
from engine.room import Point3, Wall
from engine.scene import Piece
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round

SOFA_DEPTH, SOFA_HEIGHT = 0.9, 0.8
SMALL_SOFA = 1.8
KNEES = 0.4  # between the sofa and its table
LEAST_SIGHT, MOST_SIGHT = 2.95, 4.8  # from the sofa's back to the wall that it faces
END_ROOM = 0.65  # beside a sofa, for a side table or a floor lamp
WAY_PAST = 0.6  # behind a seat that stands free
FROM_TABLE = 1.15  # from the coffee table's end to the middle of a further seat
TRIES = 24

ARMCHAIR = (0.8, 0.8, 0.82)
SIDE_TABLE = (0.5, 0.5, 0.55)
FLOOR_LAMP = (0.4, 0.4, 1.55)
TABLE_LAMP = (0.28, 0.28, 0.45)
MEDIA_BENCH = 0.45  # the floor of a media unit's niche
SCREENS = ((0.92, 0.59), (1.12, 0.71), (1.35, 0.84))  # width and height
STANDS = (1.4, 1.8, 2.3)  # the width under each of those


def place_sofa_group(builder: RoomBuilder, *, to_one_side: bool) -> tuple[Piece, Piece] | None:
    """Returns the sofa, as a straight one whatever was placed, and its coffee table."""
    rng = builder.rng
    hearth = next((piece for piece in builder.pieces if piece.label == "fireplace"), None)
    if hearth:
        builder.keep_free(way_round(hearth, front=hearth.rule.aisle, sides=0.5))
    watches = builder.chance(0.96)
    for attempt in range(TRIES):
        by_the_fire = hearth if attempt < TRIES // 4 else None
        width = _sofa_width(builder.area - attempt, rng)
        if not (sofa := _sofa_somewhere(builder, width, by_the_fire, to_one_side=to_one_side)):
            continue
        screen = television_for(builder, sofa) if watches else []
        if watches and not screen and attempt < TRIES - 6:
            continue
        placed, table = with_table(builder, sofa)
        if builder.add(placed, table, *screen, free=[way_round(table, front=0.7, sides=0.35)]):
            for piece in screen[-1:]:
                builder.keep_free(way_round(piece, front=0.8, sides=0.3))
            if not wall_behind(sofa, builder.walls):
                builder.keep_free(way_round(sofa, front=0, back=WAY_PAST))
            return sofa, table
    return None


def _sofa_width(area: float, rng: Random) -> float:
    return rng.choice((1.8, 1.8, 2.2) if area < 16 else (1.8, 2.2, 2.2, 2.7) if area < 34 else (2.2, 2.7))


def _sofa_somewhere(
    builder: RoomBuilder, width: float, hearth: Piece | None, *, to_one_side: bool
) -> Piece | None:
    """With its back to any wall; it leaves that wall where the one ahead is too far off."""
    rng, stands_free = builder.rng, False
    if hearth and (facing := builder.facing_wall(hearth)):
        wall, along, _ = facing
    else:
        wall = rng.choices(builder.walls, [min(wall.length, 3.0) ** 2 for wall in builder.walls])[0]
        spans = [(a, b) for a, b in builder.spans(wall, SOFA_DEPTH, 0, SOFA_HEIGHT) if b - a > SMALL_SOFA]
        stands_free = not spans or builder.chance(0.15)
        start, end = (0.0, wall.length) if stands_free else rng.choice(spans)
        width = width if width < end - start else SMALL_SOFA
        if (play := end - start - width) < 0:
            return None
        margins = (0.0, END_ROOM) if to_one_side else (0.0, END_ROOM, play / 3, play / 2)
        margin = min(rng.choice(margins), play / 2)
        margin = margin if margin > 0.2 or play < 0.2 else 0.0  # no slit in a corner
        along = start + width / 2 + rng.choice((margin, play - margin))
    sofa = at_wall(wall, along, "sofa", "straight", (width, SOFA_DEPTH, SOFA_HEIGHT))
    if not (ahead := builder.facing_wall(sofa)) or (sight := ahead[2] + SOFA_DEPTH / 2) < LEAST_SIGHT:
        return None
    if sight < LEAST_SIGHT + 1.0 or (sight < MOST_SIGHT and not stands_free):
        return sofa
    if not hearth and builder.chance(0.65):  # most people would try another wall first
        return None
    forward = max(1.0, sight - rng.uniform(3.1, 4.0))
    return replace(sofa, position=(*sofa.to_room(0, -forward), 0.0))


def with_table(builder: RoomBuilder, sofa: Piece) -> tuple[Piece, Piece]:
    """The sofa, or a corner sofa in its place, and the coffee table before it."""
    rng, width = builder.rng, sofa.size[0]
    size: Point3 = rng.choice(((1.0, 0.58, 0.42), (1.25, 0.66, 0.42)) if width > 2 else ((0.85, 0.5, 0.4),))
    placed, x = sofa, 0.0
    if width > 2 and builder.chance(0.35):
        # The long arm goes to the nearer side wall, and leaves the way in open.
        hand = min((-1, 1), key=lambda side: _room_beside(builder, sofa, side))
        # Arms of nearly one length would not show in voxels which way it faces.
        placed = _with_long_arm(sofa, hand, 1.55 if width < 2.5 else rng.choice((1.55, 1.95)))
        size = (0.85, 0.5, 0.4) if width < 2.5 else (1.0, 0.58, 0.42)
        x = hand * (width / 2 - SOFA_DEPTH - KNEES - size[0] / 2)
    return placed, beside(sofa, (x, -SOFA_DEPTH / 2 - KNEES - size[1] / 2, 0), "table", "coffee", size)


def _room_beside(builder: RoomBuilder, sofa: Piece, side: int) -> float:
    wall = builder.facing_wall(replace(sofa, yaw=sofa.yaw + side * 90))
    return wall[2] if wall else 0.0


def _with_long_arm(sofa: Piece, hand: int, depth: float) -> Piece:
    """The same sofa with a long arm at its +X (hand 1) or -X end."""
    x, y, arm = sofa.size[0] / 2, depth / 2, SOFA_DEPTH
    plan = (-x, y), (-x, y - arm), (x - arm, y - arm), (x - arm, -y), (x, -y), (x, y)
    corner = beside(sofa, (0, (arm - depth) / 2, 0), "sofa", "corner", (sofa.size[0], depth, SOFA_HEIGHT))
    return replace(corner, footprint=tuple((hand * a, b) for a, b in plan))


def television_for(builder: RoomBuilder, sofa: Piece) -> list[Piece]:
    """A screen on the wall ahead, then what is under it. It is first so that it shows in a media unit."""
    if not (ahead := builder.facing_wall(sofa)):
        return []
    rng, (wall, centre, distance) = builder.rng, ahead
    grade = min(2, int(distance - 2 + rng.random() * 0.8))
    manner = rng.choices(("media_unit", "stand", "over_stand", "wall"), (18, 55, 15, 12))[0]
    if manner == "media_unit":
        size = (2.4 if grade else 1.9, 0.42, 1.9)
        if unit := _nearly_at(builder, wall, centre, "cabinet", "media_unit", size):
            return [_screen_on(unit, SCREENS[grade], MEDIA_BENCH), unit]
    for smaller in range(grade, -1, -1) if manner != "wall" else ():
        # The wall must be bare up to the screen's top.
        if space := _nearly_at(builder, wall, centre, "cabinet", "tv_stand", (STANDS[smaller], 0.4, 1.7)):
            stand, (width, height) = replace(space, size=(*space.size[:2], 0.48)), SCREENS[smaller]
            if manner == "over_stand":
                return [
                    beside(stand, (0, 0.17, 0.95), "television", "wall", (width, 0.06, height - 0.07)),
                    stand,
                ]
            return [_screen_on(stand, SCREENS[smaller], stand.top), stand]
    for bottom in (0.95, 1.4):  # the higher one is over a mantel
        if hung := _nearly_at(builder, wall, centre, "television", "wall", (1.12, 0.06, 0.64), bottom):
            return [hung]
    return []


def _screen_on(host: Piece, screen: tuple[float, float], level: float) -> Piece:
    return beside(host, (0, 0.06, level), "television", "standing", (screen[0], 0.22, screen[1]))


def _nearly_at(
    builder: RoomBuilder, wall: Wall, along: float, label: str, kind: str, size: Point3, bottom: float = 0
) -> Piece | None:
    """On the free stretch of a wall that is at, or within 0.7 m of, `along`."""
    for start, end in builder.spans(wall, size[1], bottom, bottom + size[2]):
        half = size[0] / 2 + (0.3 if bottom else 0.05)
        if end - start >= 2 * half and abs((place := clamp(along, start + half, end - half)) - along) <= 0.7:
            return at_wall(wall, place, label, kind, size, bottom)
    return None


def place_further_seats(builder: RoomBuilder, table: Piece) -> None:
    """At the coffee table's ends; or across it, where there is nothing else to look at."""
    if not any(piece.label in ("television", "fireplace") for piece in builder.pieces):
        pair = [beside(table, (x, -1.4, 0), "chair", "armchair", ARMCHAIR, 180) for x in (-0.8, 0.8)]
        if builder.add(*pair, apart=0.3):
            return
    second_sofa = builder.chance(min(0.6, (builder.area - 18) / 45))
    for side in builder.rng.sample((-1, 1), 2):
        x, turn = side * (table.size[0] / 2 + FROM_TABLE), -side * 90
        small = beside(table, (x + side * 0.15, -0.55, 0), "sofa", "straight", (1.45, 0.9, SOFA_HEIGHT), turn)
        if second_sofa and builder.add(small, apart=0.45):
            second_sofa = False
            builder.keep_free(way_round(small, front=0.6, back=WAY_PAST))
        elif builder.chance(min(0.9, 0.5 + builder.area / 100)):
            place_armchair(builder, table, side)


def place_armchair(builder: RoomBuilder, table: Piece, side: int) -> None:
    """At the coffee table's +X (side 1) or -X end, if there is space."""
    x = side * (table.size[0] / 2 + FROM_TABLE)
    chair = beside(table, (x, -0.2, 0), "chair", "armchair", ARMCHAIR, -side * 90)
    if builder.add(chair, apart=0.33):
        builder.keep_free(way_round(chair, front=0.6, back=WAY_PAST))


def keep_view_free(builder: RoomBuilder, sofa: Piece) -> None:
    """The floor between the sofa and what stands at the wall ahead."""
    if ahead := builder.facing_wall(sofa):
        builder.keep_free(way_round(sofa, front=min(ahead[2], MOST_SIGHT) - 1.1))


def dress_sofa(builder: RoomBuilder, sofa: Piece) -> None:
    """Side tables and lamps at its ends, and pillows."""
    half, lit = sofa.size[0] / 2, False
    for side in builder.rng.sample((-1, 1), 2):
        if not lit and builder.chance(0.5):
            lit = builder.add(beside(sofa, (side * (half + 0.28), 0.2, 0), "lamp", "floor", FLOOR_LAMP))
        elif builder.chance(0.9):
            table = beside(sofa, (side * (half + 0.33), 0.15, 0), "table", "side", SIDE_TABLE)
            if builder.add(table) and builder.chance(0.4 if lit else 0.85):
                builder.add(beside(table, (0, 0, table.top), "lamp", "table", TABLE_LAMP))
    if builder.chance(0.7):
        # Each is two voxels wide, as one voxel is a speck. A small sofa has no room for a gap between two.
        for x in builder.rng.sample((0.6 - half, half - 0.6), 2 if half > 1 else 1):
            builder.attach(beside(sofa, (x, 0.02, 0.38), "pillow", "pillow", (0.48, 0.2, 0.42)))


def hang_light(builder: RoomBuilder, table: Piece) -> bool:
    """A pendant or a flat lamp over a coffee table."""
    pendant = builder.room.height > 2.55 and builder.chance(0.5)
    kind, size = ("pendant", (0.5, 0.5, 0.6)) if pendant else ("ceiling", (0.52, 0.52, 0.2))
    return builder.add(beside(table, (0, 0, builder.room.height - size[2]), "lamp", kind, size))
