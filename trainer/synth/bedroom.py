"""Bedrooms: double, single or twin, with the headboards on the main wall."""

from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round


def furnish_bedroom(builder: RoomBuilder) -> bool:
    area = builder.area
    fittings.hang_curtains(builder, 0.6, to_floor=True)
    if not (beds := place_beds(builder)):
        return False
    if builder.chance(0.75):
        for bed in beds:
            fittings.hang_picture(builder, bed)
    if builder.chance(min(0.8, 0.45 + area / 60)):
        fittings.place_television(builder, beds[0], builder.rng.uniform(0.95, 1.3), on_stand=0.6)
    place_wardrobe(builder)
    if builder.chance(min(0.7, 0.35 + area / 90)):
        place_desk(builder)
    if builder.chance(min(0.9, area / 26)):
        fittings.place_low_cabinet(builder, "chest", (0.8, 1.4), (0.5, 1))
    if builder.chance((area - 10) / 18):
        place_reading_chair(builder)
    if builder.chance(0.2 + area / 80):
        fittings.hang_picture(builder, (0.4, 1))
    fittings.hang_curtains(builder, 0.7, to_floor=False)
    if builder.chance(0.75):
        fittings.hang_ceiling_lamp(builder)
    return True


def place_beds(builder: RoomBuilder) -> list[Piece]:
    rng, wall = builder.rng, builder.main_wall
    length, height = rng.uniform(2.02, 2.2), rng.uniform(0.95, 1.25)
    spans = list(builder.spans(wall, length, 0, height))
    if not spans:
        return []
    start, end = max(spans, key=lambda span: span[1] - span[0])
    middle, room = (start + end) / 2, end - start
    stand = rng.uniform(0.42, 0.52)
    if room > 3.9 and builder.chance(0.08):
        width, kind = 1.02, "single"
        centres = [middle - 0.51 - 0.33, middle + 0.51 + 0.33]
    else:
        single = room < 2.2 or builder.chance(0.55 if builder.area < 10 else 0.08)
        widest = min(2.0, max(1.5, room - 1.2))
        width, kind = (rng.uniform(1.02, 1.25), "single") if single else (rng.uniform(1.5, widest), "double")
        play = (room - width) / 2 - stand - 0.1
        corners = [
            a for a, gap in ((start + width / 2, start), (end - width / 2, wall.length - end)) if not gap
        ]
        if corners and (play < 0 or builder.chance(0.6 if single else 0.03)):
            centres = [corners[0]]
        else:  # the wardrobe's side gets the more room
            centres = [middle - rng.uniform(0, 1) * min(max(play, 0), 0.7)]
    beds = [at_wall(wall, centre, "bed", kind, (width, length, height)) for centre in centres]
    if not builder.add(*beds):
        return []

    size, lit = (stand, 0.4, rng.uniform(0.5, 0.6)), builder.chance(0.7)
    reach = width / 2 + 0.04 + stand / 2
    for along in [middle] if len(beds) == 2 else [centres[0] - reach, centres[0] + reach]:
        night_stand = at_wall(wall, along, "night_stand", "night_stand", size)
        if builder.chance(0.96) and builder.add(night_stand) and lit:
            builder.add(fittings.lamp_on(night_stand))
    for bed in beds:
        builder.keep_free(way_round(bed, front=0.55, sides=0.45, back=-0.65))
    return beds


def place_wardrobe(builder: RoomBuilder) -> None:
    height = min(builder.rng.uniform(2.0, 2.3), builder.room.height - 0.1)
    widest = min(3.0, 1.1 + builder.area / 14) * builder.rng.uniform(0.75, 1)
    for width in (widest, max(1.0, widest * 0.75), 0.95):
        if builder.place_on_a_wall("cabinet", "wardrobe", (width, 0.6, height), (1, 0.6)):
            return


def place_desk(builder: RoomBuilder) -> None:
    def chair_at(desk: Piece) -> list[Piece]:
        return [beside(desk, (0, -0.42, 0), "chair", "desk", (0.52, 0.52, 0.92), 180)]

    size = (builder.rng.uniform(1.05, 1.5), 0.6, 0.75)
    desk = builder.place_on_a_wall("desk", "desk", size, (0, 0.75), front=0.8, company=chair_at)
    if desk and builder.chance(0.25):
        builder.attach(fittings.lamp_on(desk, size[0] / 2 - 0.2))
    elif desk and builder.chance(0.3):
        fittings.hang_picture(builder, desk)


def place_reading_chair(builder: RoomBuilder) -> None:
    chair = builder.place_on_a_wall("chair", "armchair", fittings.ARMCHAIR, (0.1, 1))
    if chair and builder.chance(0.55):
        any(
            builder.add(beside(chair, (x, 0.15, 0), "lamp", "floor", fittings.FLOOR_LAMP))
            for x in (0.7, -0.7)
        )
