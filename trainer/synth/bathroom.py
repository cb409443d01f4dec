"""Bathrooms, from a WC to one with both a bath and a shower.

Sizes are in metres, and are those of the built-in catalogue.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from shapely import contains_xy

from engine.room import USUAL_HEIGHTS, Point3, Room, Swing, Wall
from engine.scene import Piece
from engine.tables.room_types import room_types
from trainer.synth import fittings
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round
from trainer.synth.shells import Openings

BATHS = ((1.8, 0.8, 0.62), (1.7, 0.75, 0.62), (1.6, 0.72, 0.62), (1.5, 0.7, 0.62), (1.4, 0.7, 0.62))
SHOWERS = (
    (1.4, 0.9, 2.0),
    (1.2, 0.8, 2.0),
    (1.0, 0.8, 2.0),
    (0.9, 0.9, 2.0),
    (0.8, 0.8, 2.0),
    (0.75, 0.75, 2.0),
)
TOILETS = ((0.4, 0.66, 0.78), (0.38, 0.6, 0.78), (0.38, 0.52, 0.78))
VANITIES = ((1.2, 0.46, 0.95), (1.0, 0.46, 0.95), (0.8, 0.46, 0.95), (0.6, 0.46, 0.95))
BASINS = ((0.6, 0.46, 0.95), (0.5, 0.4, 0.95), (0.4, 0.28, 0.95))
WASHER, CABINET, TOWEL_RAIL = (0.6, 0.6, 0.85), (0.42, 0.33, 1.75), (0.5, 0.1, 0.9)
SWINGS: tuple[Swing | None, ...] = (None, "in", "out")
STANDING = 0.56  # before a fixture
BY_A_TOILET, BY_A_BASIN = 0.17, 0.08
BASIN_AREA, WASHING_AREA = 1.3, 3.0  # square metres; a smaller room may do without a basin, or a shower


def special_shell(room: Room, rng: Random) -> Room:
    """A tenth are WCs. Others may have a stub of wall, as for a shower. Doors are narrow, windows few."""
    if rng.random() < 0.1:
        room = Room.rectangle(room.type, rng.uniform(0.8, 1.4), rng.uniform(1.1, 2.1), room.height)
    elif rng.random() < 0.12:
        room = _with_a_stub(room, rng)
    openings, rules = Openings(room, rng), room_types()[room.type].synthetic
    assert rules
    for _ in range(1 + (rng.random() < 0.05)):
        if stretch := openings.stretch(0.79, 0.2):
            wall, start, end = stretch
            width = min(rng.uniform(0.68, 0.88), end - start - 0.1)
            margin = min(rng.uniform(0.05, 0.15), (end - start - width) / 2)
            slack = end - start - width - 2 * margin
            start += margin + slack * rng.choice([0, 1, rng.random(), rng.random()])
            swing = rng.choices(SWINGS, [6, 2, 1])[0]
            openings.add("door", wall, (start, start + width), USUAL_HEIGHTS["door"], swing)
    if rng.random() < rules.windows and (stretch := openings.stretch(0.75, 0.05)):
        wall, start, end = stretch
        width = rng.uniform(0.45, min(1.2, end - start - 0.1))
        start = rng.uniform(start + 0.05, end - width - 0.05)
        openings.add("window", wall, (start, start + width), (rng.uniform(*rules.sills), 2.1))
    return replace(room, openings=tuple(openings.cut))


def _with_a_stub(room: Room, rng: Random) -> Room:
    index = rng.randrange(len(room.walls))
    wall, along, out = room.walls[index], rng.uniform(0.75, 1.0), rng.uniform(0.55, 0.9)
    along = rng.choice([along, wall.length - along - 0.15])
    stub = [wall.point(along + a, o) for a, o in ((0, 0), (0, out), (0.15, out), (0.15, 0))]
    corners = [each.start for each in room.walls]
    changed = replace(room, outline=(*corners[: index + 1], *stub, *corners[index + 1 :]))
    is_whole = changed.polygon.is_valid and changed.polygon.buffer(-0.35).geom_type == "Polygon"
    return changed if wall.length > 1.7 and is_whole else room


def furnish(builder: RoomBuilder) -> bool:
    """False if this try found no place for the light, the toilet, or a fixture that there is floor for."""
    area, rng = builder.area, builder.rng
    if not (builder.room.doors and fittings.hang_ceiling_lamp(builder, width=0.3)):
        return False
    bath = area > 3.0 and builder.chance(min(0.8, area / 8)) and _place_in_a_corner(builder, "bathtub", BATHS)
    showers = SHOWERS[rng.randrange(4) if area > 4.5 else rng.randrange(2, 5) :]
    wants_shower = builder.chance((area - 5.5) / 3) if bath else area > 2.1
    shower = wants_shower and _place_in_a_corner(builder, "shower", showers)
    if not (bath or shower) and area > WASHING_AREA and builder.chance(0.97):
        return False
    if not _place(builder, "toilet", "toilet", TOILETS[area < 3.5 :], BY_A_TOILET):
        return False
    vanities = VANITIES[rng.randrange(3) if area > 5.5 else rng.randrange(2, 4) :]
    basin = builder.chance(min(0.85, (area - 1.8) / 4)) and _place(
        builder, "sink", "vanity", vanities, BY_A_BASIN
    )
    basin = basin or _place(builder, "sink", "basin", BASINS[area < 2.2 :], BY_A_BASIN)
    if basin:
        size = (min(max(basin.size[0] - 0.05, 0.42), 1.1), 0.03, 0.7)
        builder.add(beside(basin, (0, basin.size[1] / 2 - 0.015, 1.2), "mirror", "wall_mirror", size))
    elif area > BASIN_AREA:
        return False
    if builder.chance(min(0.55, (area - 3) / 5)):
        _place(builder, "washing_machine", "washing_machine", [WASHER], 0.03, cornered=6)
    if area > 2 and builder.chance(0.9):
        _place(builder, "radiator", "towel_rail", [TOWEL_RAIL], 0.15, bottom=0.6)
    if builder.chance(min(0.8, (area - 3) / 4)):
        _place(builder, "cabinet", "bath_cabinet", [CABINET], 0.03, cornered=4)
    return True


def _place_in_a_corner(builder: RoomBuilder, label: str, sizes: Sequence[Point3]) -> bool:
    """The largest that fits at the end of a wall, best of all from wall to wall."""
    rng, places = builder.rng, []
    for wall in builder.walls:
        for start, end in builder.spans(wall, sizes[-1][1], 0, sizes[-1][2]):
            for size in [size for size in sizes if size[0] <= end - start][:2]:
                weight = 5 if wall.length - size[0] < 0.25 else 1
                ends = [
                    along
                    for along, beyond in (
                        (start + size[0] / 2, start - 0.05),
                        (end - size[0] / 2, end + 0.05),
                    )
                    if not contains_xy(builder.room.polygon, *wall.point(beyond, 0.3))
                ]
                places += [(rng.expovariate(weight * size[0] ** 4), wall, along, size) for along in ends]
    for _, wall, along, size in sorted(places, key=lambda place: place[0]):
        piece = at_wall(wall, along, label, label, size)
        if builder.add(piece, free=[way_round(piece, front=STANDING, sides=0.3 - size[0] / 2)]):
            return True
    return False


def _place(
    builder: RoomBuilder,
    label: str,
    kind: str,
    sizes: Sequence[Point3],
    elbow: float,
    *,
    bottom: float = 0,
    cornered: float = 1,
) -> Piece | None:
    """The first size that fits at any wall with `elbow` room at its sides."""
    for size in sizes:
        for wall, along in _places(builder, size, elbow, bottom, cornered):
            piece = at_wall(wall, along, label, kind, size, bottom)
            free = [way_round(piece, front=STANDING), way_round(piece, front=0, sides=elbow - 0.02)]
            if builder.add(piece, free=free):
                return piece
    return None


def _places(
    builder: RoomBuilder, size: Point3, elbow: float, bottom: float, cornered: float
) -> Iterator[tuple[Wall, float]]:
    """The ends and middles of free stretches. Walls that have plumbing tend to come first."""
    found = []
    for wall, (start, end) in builder.stretches(size[1], bottom, bottom + size[2], least=size[0] + 2 * elbow):
        first, last = start + elbow + size[0] / 2, end - elbow - size[0] / 2
        plumbed = not bottom and any(
            piece.label in ("toilet", "sink") and wall.locate(piece.position[:2])[1] < 0.34
            for piece in builder.pieces
        )
        weights = {first: cornered if start == 0 else 1, last: cornered if end == wall.length else 1}
        weights[(first + last) / 2] = 2 if bottom else 0.6
        found += [(builder.rng.expovariate(w * (1 + 3 * plumbed)), wall, at) for at, w in weights.items()]
    return ((wall, along) for _, wall, along in sorted(found, key=lambda place: place[0]))
