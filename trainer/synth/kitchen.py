"""Kitchens: single-wall, galley, L or U runs on any walls, an island or a table where there is space."""

from collections.abc import Sequence
from random import Random

import shapely

from engine.geometry.footprints import is_near
from engine.room import Point2, Point3, Room
from engine.scene import Piece
from trainer.synth.builder import HEADROOM, RoomBuilder, at_wall
from trainer.synth.kitchen_runs import layouts
from trainer.synth.kitchen_seating import has_space_for_a_table, place_island, place_table
from trainer.synth.kitchen_shells import open_kitchen
from trainer.synth.kitchen_worktops import ROOMY, SNUG, TINY, TOP, KitchenLayout, Run

OPEN_KITCHENS, PLUMBED = 0.36, 0.1  # shares of rooms
UPPER_DEPTH, UPPER_BOTTOM, NARROWEST_UPPER = 0.35, 1.45, 0.39
EAT_IN = 7.0  # square metres
TRIES_FOR_A_TABLE = 5
CURTAIN_FROM_HOB = 0.6
PENDANT, CEILING_LAMP = (0.5, 0.5, 0.6), (0.52, 0.52, 0.2)
LAMPS_APART = 1.3
PICTURES = ((0.62, 0.03, 0.62), (0.6, 0.03, 0.78), (0.8, 0.03, 0.8), (0.9, 0.03, 0.6), (1.15, 0.03, 0.8))


def special_shell(room: Room, rng: Random) -> Room | None:
    """For a share of rooms, a kitchen that is a part of a living room."""
    return open_kitchen(room, rng) if rng.random() < OPEN_KITCHENS else None


def furnish(builder: RoomBuilder) -> bool:
    """False if the room has no place for the sink, the stove and the refrigerator."""
    builder.free_open_sides()  # the aisles lead in
    layout = choose_layout(builder)
    if not (layout and layout.add_to(builder)):
        return False
    runs = layout.runs
    island = place_island(builder, runs) if builder.area > 7 and builder.chance(0.6) else None
    table = place_table(builder) if not island or builder.chance(0.8) else None
    hang_curtains(builder)
    for run in runs:
        if run.wall in builder.walls:  # a peninsula has none
            hang_wall_units(builder, run)
    hang_lamps(builder, [piece for piece in (table, island) if piece])
    hang_pictures(builder)
    return any(piece.label == "lamp" for piece in builder.pieces)


def choose_layout(builder: RoomBuilder) -> KitchenLayout | None:
    """The roomiest that fits. All but small rooms mostly get a few tries at leaving space for a table."""
    eat_in = builder.area > EAT_IN and builder.chance(0.85)
    around_a_sink = [(ROOMY, True), (SNUG, True)] if builder.chance(PLUMBED) else []
    for fit, plumbed in (*around_a_sink, (ROOMY, False), (SNUG, False), (TINY, False)):
        fitting = []
        for layout in layouts(builder, fit, plumbed=plumbed):
            if layout.add_to(trial := builder.copy()):
                if not eat_in or has_space_for_a_table(trial):
                    return layout
                fitting.append(layout)
                if len(fitting) == TRIES_FOR_A_TABLE:
                    break
        if fitting:
            return fitting[0]
    return None


def hang_curtains(builder: RoomBuilder) -> None:
    """Down to the sill, at all windows or none, but never near the hob."""
    stove = next(piece for piece in builder.pieces if piece.label == "stove")
    for window in builder.room.windows if builder.chance(0.6) else ():
        height = min(builder.room.height - 0.05, window.top + 0.2) - window.bottom
        size = (window.width + 0.1, 0.12, height)
        curtain = at_wall(window.sill, window.width / 2, "curtain", "curtain", size, window.bottom)
        if not is_near(curtain, stove, CURTAIN_FROM_HOB):
            builder.add(curtain)


def hang_wall_units(builder: RoomBuilder, run: Run) -> None:
    """Over all of the worktop but at windows and the hood."""
    for low, high in builder.spans(run.wall, UPPER_DEPTH, UPPER_BOTTOM, TOP):
        if (over := Run(run.wall, max(low, run.start), min(high, run.end))).length >= NARROWEST_UPPER:
            builder.add(over.piece("cabinet", "kitchen_wall", UPPER_DEPTH, UPPER_BOTTOM, TOP))


def hang_lamps(builder: RoomBuilder, surfaces: Sequence[Piece]) -> None:
    """A pendant over each of the `surfaces`, and a ceiling lamp in the middle unless one is near."""

    def hang(kind: str, size: Point3, at: Point2) -> bool:
        position = (*at, builder.room.height - size[2])
        lamp = Piece("lamp", "lamp", f"synthetic/{kind}", position, size, kind=kind)
        others = (piece for piece in builder.pieces if piece.label == "lamp")
        return not any(is_near(lamp, other, LAMPS_APART) for other in others) and builder.add(lamp)

    for surface in surfaces:
        hang("pendant", PENDANT, surface.position[:2])
    floor = builder.room.polygon
    open_floor = floor.buffer(-0.7, join_style="mitre")
    if open_floor.is_empty:  # a niche's lamp hangs before its wall units
        high = shapely.union_all([piece.polygon for piece in builder.pieces if piece.top > HEADROOM])
        open_floor = (floor - high).buffer(-CEILING_LAMP[0] / 2, join_style="mitre")
    if not open_floor.is_empty:
        middle = floor.centroid if open_floor.contains(floor.centroid) else open_floor.representative_point()
        hang("ceiling", CEILING_LAMP, (middle.x, middle.y))


def hang_pictures(builder: RoomBuilder) -> None:
    """In the middle of one or two bare stretches of wall, well away from the units."""
    rng = builder.rng
    bare = [
        Run(wall, *span)
        for wall in builder.walls
        for span in builder.spans(wall, 0.4, HEADROOM, TOP)
        if span[1] - span[0] >= 1.3
    ]
    for stretch in rng.sample(bare, min(len(bare), rng.choices([0, 1, 2], [1, 5, 4])[0])):
        size = rng.choice([size for size in PICTURES if size[0] <= stretch.length - 0.65])
        along = (stretch.start + stretch.end) / 2
        builder.add(at_wall(stretch.wall, along, "picture", "picture", size, HEADROOM), apart=0.3)
