"""Living rooms: a sofa group anywhere, a dining set where it fits, and what lines the walls.

Sizes are in metres. Gaps are wider than the flaws' rules ask, as a drawn piece may be off by a voxel.
"""

from engine.geometry.footprints import wall_behind
from engine.scene import Piece
from trainer.synth import along_walls, fittings
from trainer.synth.builder import RoomBuilder, way_round
from trainer.synth.dining_set import place_dining_set
from trainer.synth.sofa_group import (
    dress_sofa,
    hang_light,
    keep_view_free,
    place_further_seats,
    place_sofa_group,
)


def furnish(builder: RoomBuilder) -> bool:
    """False if the room has no place for a sofa with its table, or for a light."""
    area = builder.area
    dines = builder.chance(min(area - 10, area / 2) / 18)
    if not (group := place_sofa_group(builder, to_one_side=dines)):
        return False
    sofa, coffee_table = group
    fittings.hang_curtains(builder, 0.65, to_floor=True)
    table = _place_dining(builder, sofa, coffee_table) if dines else None
    place_further_seats(builder, coffee_table)
    keep_view_free(builder, sofa)
    dress_sofa(builder, sofa)
    if builder.chance((area - 30) / 30 + (0 if table else 0.3)):
        along_walls.place_reading_chair(builder)
    if wall_behind(sofa, builder.walls) and builder.chance(0.85):
        along_walls.decorate_over(builder, sofa)
    along_walls.place_storage(builder)
    if along_walls.count(builder, "floor") < area / 30 and builder.chance(0.7):
        along_walls.light_a_corner(builder)
    fittings.hang_curtains(builder, 0.3, to_floor=False)
    for probability in (0.7, area / 60, (area - 40) / 30):
        if builder.chance(probability):
            along_walls.hang_picture(builder)
    return hang_light(builder, coffee_table) or table is not None


def _place_dining(builder: RoomBuilder, sofa: Piece, coffee_table: Piece) -> Piece | None:
    survey = builder.copy()  # with the floor that only further seats may take
    keep_view_free(survey, sofa)
    survey.keep_free(way_round(coffee_table, front=0.8, sides=1.6 if builder.area > 36 else 0.8))
    most = 3 if builder.chance((builder.area - 28) / 25) else 2
    for seats_a_side in range(most, 0 if builder.area < 32 else 1, -1):
        if table := place_dining_set(builder, seats_a_side, survey):
            if builder.chance(0.08):
                along_walls.place_apart(builder, "refrigerator", "refrigerator", (0.6, 0.65, 1.85), front=1.0)
            return table
    return None
