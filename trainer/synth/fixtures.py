"""The fixed pieces that a room has before it is furnished. Sizes are in metres."""

from dataclasses import replace

from engine.geometry.footprints import grown, wall_of
from engine.scene import Piece
from engine.tables.room_types import SyntheticRooms
from trainer.synth.builder import RoomBuilder, at_wall, way_round

RADIATOR_DEPTH, RADIATOR_BOTTOM = 0.1, 0.12
COLUMN_AREA = 12.0  # square metres; smaller rooms have none


def add_fixtures(builder: RoomBuilder, rules: SyntheticRooms) -> None:
    """A fireplace, radiators and a column, each in its share of rooms."""
    if builder.chance(rules.fireplaces):
        _add_fireplace(builder)
    if builder.chance(rules.radiators):
        _add_radiators(builder)
    if builder.area > COLUMN_AREA and builder.chance(rules.columns):
        _add_column(builder)


def _fixed(piece: Piece) -> Piece:
    return replace(piece, kind=None, fixed=True)


def _add_fireplace(builder: RoomBuilder) -> None:
    rng = builder.rng
    size = (rng.uniform(1.0, 1.5), rng.uniform(0.3, 0.5), rng.uniform(1.0, 1.25))
    for wall, (start, end) in builder.stretches(size[1], 0, builder.room.height, least=size[0]):
        along = (start + end) / 2 + (end - start - size[0]) * rng.uniform(-0.2, 0.2)
        fireplace = _fixed(at_wall(wall, along, "fireplace", "fireplace", size))
        if builder.add(fireplace, free=[way_round(fireplace, front=fireplace.rule.aisle)]):
            return


def _add_radiators(builder: RoomBuilder) -> None:
    """Under the windows; failing that, one on any wall."""
    rng, room, places = builder.rng, builder.room, []
    for window in room.windows if builder.chance(0.8) else ():
        wall, width = wall_of(room, window), min(1.6, max(0.6, window.width * rng.uniform(0.5, 1.0)))
        along = wall.locate(window.sill.point(window.width / 2))[0]
        places += [(wall, along, width, min(0.6, window.bottom - RADIATOR_BOTTOM - 0.05))]
    if not places:
        width = rng.uniform(0.5, 1.1)
        for wall, (start, end) in builder.stretches(RADIATOR_DEPTH, 0, 0.8, least=width + 0.3)[:1]:
            places += [(wall, rng.uniform(start + width / 2 + 0.15, end - width / 2 - 0.15), width, 0.6)]
    for wall, along, width, height in places:
        size = (width, RADIATOR_DEPTH, height)
        radiator = _fixed(at_wall(wall, along, "radiator", "radiator", size, RADIATOR_BOTTOM))
        if wall in builder.walls and builder.add(radiator):
            builder.keep_low(grown(radiator, front=0.5))


def _add_column(builder: RoomBuilder) -> None:
    """Near a wall, or out on the floor."""
    rng, side = builder.rng, builder.rng.uniform(0.25, 0.45)
    size = (side, side, builder.room.height)
    for wall in rng.sample(builder.walls, len(builder.walls)):
        out = side / 2 + rng.choice([0, rng.uniform(0.7, 2.5)])
        position = (*wall.point(rng.uniform(0, wall.length), out), 0.0)
        if builder.add(Piece("column", "column", "synthetic/column", position, size, fixed=True)):
            return
