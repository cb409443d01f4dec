"""Living rooms: a sofa group that faces away from the main wall, storage, and a dining set."""

from dataclasses import replace

from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round

SOFA_DEPTH = 0.92
CHAISE = 1.65  # depth of a corner sofa's long arm


def furnish_living_room(builder: RoomBuilder) -> bool:
    area, rng = builder.area, builder.rng
    fittings.hang_curtains(builder, 0.7, to_floor=True)
    dines = builder.chance(min(0.9, (area - 14) / 24))
    if not place_sofa_group(builder, to_one_side=dines):
        return False
    if dines:
        for seats_a_side in (2, 1):
            if fittings.place_dining_set(builder, seats_a_side, (90.0, 0.0), pitch=0.85, pendant=0.85):
                if area > 45 and builder.chance(0.1):
                    builder.place_on_a_wall("refrigerator", "refrigerator", (0.7, 0.68, 1.85), (1, 1))
                break
    for probability, near in ((0.85, (1, 0.5)), ((area - 20) / 30, (0.85, 1)), ((area - 45) / 30, (0.8, 0))):
        if builder.chance(probability):
            fittings.place_low_cabinet(builder, "sideboard", (1.1, 1.9), near)
    for probability, near in ((0.2 + area / 150, (0.15, 1)), ((area - 45) / 60, (0.15, 0))):
        if builder.chance(probability):
            size = (rng.uniform(0.9, 1.8), 0.35, rng.uniform(1.75, 2.1))
            builder.place_on_a_wall("shelves", "shelves", size, near)
    if builder.chance(0.45):
        builder.place_on_a_wall("lamp", "floor", fittings.FLOOR_LAMP, (0, 1), front=0)
    if builder.chance(0.4 + area / 120):
        fittings.hang_picture(builder, (1, 0.5))
    fittings.hang_curtains(builder, 0.4, to_floor=False)
    return True


def place_sofa_group(builder: RoomBuilder, *, to_one_side: bool) -> Piece | None:
    rng, wall = builder.rng, builder.main_wall
    spans = list(builder.spans(wall, SOFA_DEPTH, 0, 0.85))
    if not spans:
        return None
    start, end = max(spans, key=lambda span: span[1] - span[0])
    width = min(end - start - 0.1, rng.uniform(1.9, 2.5) + min(0.5, builder.area / 100))
    if width < 1.5:
        return None
    play = max(0.0, (end - start - width) / 2 - 0.75)
    along = (start + end) / 2 + play * (-1 if to_one_side else rng.uniform(-0.4, 0.4))
    sofa = at_wall(wall, along, "sofa", "straight", (width, SOFA_DEPTH, 0.85))
    ahead = builder.facing_wall(sofa)
    # In a deep room the sofa leaves the wall, to be within sight of the television.
    forward = ahead[2] - rng.uniform(3.2, 3.8) if ahead and ahead[2] > 4.7 else 0.0
    sofa = replace(sofa, position=(*sofa.to_room(0, -forward), 0.0))

    hand = 1 if width > 2.35 and builder.chance(0.3) else 0
    table_size = (rng.uniform(0.9, 1.0 if hand else 1.3), 0.6, 0.42)
    table = beside(sofa, (-hand * 0.55, -SOFA_DEPTH / 2 - 0.7, 0), "table", "coffee", table_size)
    if not builder.add(with_chaise(sofa, hand) if hand else sofa, table):
        return None
    if builder.chance(0.92):
        fittings.place_television(builder, sofa, rng.uniform(1.15, 1.6), on_stand=0.85)
    if builder.chance(0.3):
        for x in (0.55 - width / 2, width / 2 - 0.55):
            builder.attach(beside(sofa, (x, 0.02, 0.45), "pillow", "pillow", (0.46, 0.18, 0.42)))
    if not forward and builder.chance(0.75):
        fittings.hang_picture(builder, sofa)
    for side, share in ((-1, 1.3), (1, 0.7)):
        place_at_sofa_end(builder, sofa, side)
        if side != hand and builder.chance(share * min(0.6, 0.2 + builder.area / 110)):
            place_side_seat(builder, sofa, side)
    builder.keep_free(way_round(table, front=0.6, sides=0.6, back=0.4))
    if builder.chance(0.8):
        fittings.hang_ceiling_lamp(builder, table.position[:2])
    return sofa


def with_chaise(sofa: Piece, hand: int) -> Piece:
    """The same sofa with a long arm at its +X (hand 1) or -X end."""
    x, y = sofa.size[0] / 2, CHAISE / 2
    plan = (-x, y), (-x, y - SOFA_DEPTH), (x - 0.9, y - SOFA_DEPTH), (x - 0.9, -y), (x, -y), (x, y)
    size = (sofa.size[0], CHAISE, sofa.size[2])
    corner = beside(sofa, (0, (SOFA_DEPTH - CHAISE) / 2, 0), "sofa", "corner", size)
    return replace(corner, footprint=tuple((hand * a, b) for a, b in plan))


def place_at_sofa_end(builder: RoomBuilder, sofa: Piece, side: int) -> None:
    offset = (side * (sofa.size[0] / 2 + 0.33), 0.18, 0.0)
    if side < 0 and builder.chance(0.55):
        table = beside(sofa, offset, "table", "side", (0.5, 0.5, 0.55))
        if builder.add(table) and builder.chance(0.75):
            builder.add(fittings.lamp_on(table))
    elif side > 0 and builder.chance(0.55):
        builder.add(beside(sofa, offset, "lamp", "floor", fittings.FLOOR_LAMP))


def place_side_seat(builder: RoomBuilder, sofa: Piece, side: int) -> None:
    """An armchair, or a small sofa, that faces the coffee table from one end."""
    x = side * (sofa.size[0] / 2 + 0.5)
    if side > 0 and builder.area > 28 and builder.chance(0.6):
        seat = beside(sofa, (x, -1.75, 0), "sofa", "straight", (1.6, 0.9, 0.85), -side * 90)
    else:
        seat = beside(sofa, (x, -1.3, 0), "chair", "armchair", fittings.ARMCHAIR, -side * 90)
    builder.add(seat)
