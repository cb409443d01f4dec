"""Groups of furniture that several room types share. Sizes are in metres."""

from shapely.ops import polylabel

from engine.room import Point2
from engine.scene import Piece
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round

ARMCHAIR = (0.8, 0.8, 0.85)
FLOOR_LAMP = (0.4, 0.4, 1.6)
TABLE_LAMP = (0.32, 0.32, 0.45)


def hang_curtains(builder: RoomBuilder, share: float, *, to_floor: bool) -> None:
    """Curtains at the windows that have none; short ones end at the sill."""
    for window in builder.room.windows:
        if builder.chance(share):
            bottom = 0.02 if to_floor else window.bottom
            size = (window.width + 0.4, 0.12, min(builder.room.height - 0.05, window.top + 0.2) - bottom)
            builder.add(at_wall(window.sill, window.width / 2, "curtain", "curtain", size, bottom))


def hang_ceiling_lamp(builder: RoomBuilder, at: Point2 | None = None, width: float = 0.45) -> bool:
    """A pendant over `at`, or a flatter lamp in the middle of the room."""
    kind, size = ("pendant", (0.45, 0.45, 0.6)) if at else ("ceiling", (width, width, 0.17))
    floor = builder.room.polygon
    clear = floor.contains(floor.centroid) and floor.exterior.distance(floor.centroid) > 0.7
    x, y = at or (floor.centroid if clear else polylabel(floor, 0.1)).coords[0]
    position = (x, y, builder.room.height - size[2])
    return builder.add(Piece("lamp", "lamp", f"synthetic/{kind}", position, size, kind=kind), apart=0.6)


def hang_picture(builder: RoomBuilder, over: Piece | Point2 | None = None) -> None:
    """Centred above a piece that backs onto a wall, or on a bare stretch: any, or that nearest a place."""
    rng = builder.rng
    height = rng.uniform(0.55, 0.85)
    if not isinstance(over, Piece):
        size = (rng.uniform(0.6, 1.1), 0.04, height)
        builder.place_on_a_wall("picture", "picture", size, over, front=0, bottom=1.6 - height / 2)
    else:
        size = (min(1.5, max(0.6, over.size[0] * rng.uniform(0.5, 0.8))), 0.04, height)
        offset = (0, over.size[1] / 2 - 0.02, max(1.25, over.top + 0.25))
        builder.add(beside(over, offset, "picture", "picture", size), apart=0.1)


def lamp_on(host: Piece, x: float = 0) -> Piece:
    return beside(host, (x, 0, host.top), "lamp", "table", TABLE_LAMP)


def place_television(builder: RoomBuilder, viewer: Piece, width: float, *, on_stand: float) -> None:
    """On the wall ahead of a bed or sofa, standing on a low cabinet or hanging."""
    if not (ahead := builder.facing_wall(viewer)):
        return
    wall, centre, _ = ahead
    stand_size = (width + builder.rng.uniform(0.3, 0.8), 0.42, builder.rng.uniform(0.45, 0.6))
    for standing in [True, False] if builder.chance(on_stand) else [False]:
        for along in (centre, centre - 0.3, centre + 0.3, centre - 0.6, centre + 0.6):
            if standing:
                stand = at_wall(wall, along, "cabinet", "tv_stand", stand_size)
                size = (width, 0.2, width * 0.62)
                screen = beside(stand, (0, 0.1, stand.top), "television", "standing", size)
                if builder.add(stand, screen, free=[way_round(stand, front=0.55)]):
                    return
            else:
                screen = at_wall(wall, along, "television", "wall", (width, 0.07, width * 0.58), 1.0)
                if builder.add(screen, free=[way_round(screen, front=0.55)]):
                    return


def place_low_cabinet(
    builder: RoomBuilder, kind: str, widths: tuple[float, float], near: Point2 | None = None
) -> None:
    """A chest or sideboard, often with a picture above it or a lamp on it."""
    size = (builder.rng.uniform(*widths), 0.45, builder.rng.uniform(0.76, 0.88))
    if cabinet := builder.place_on_a_wall("cabinet", kind, size, near):
        if builder.chance(0.45):
            hang_picture(builder, cabinet)
        elif builder.chance(0.45):
            builder.add(lamp_on(cabinet, size[0] / 2 - 0.22))
