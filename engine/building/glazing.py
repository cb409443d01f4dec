"""Which doors are glazed. No file says so: it is those that clearly lead outside, but not the way in."""

from functools import lru_cache

from shapely import LineString

from engine.room import WIDEST_HINGED_DOOR, WIDEST_LEAF, Opening, Room

ADJOINING = 0.3  # metres between a door and a window that are one unit
IN_LINE = 0.15  # metres from a door's line within which a window is in the same wall


@lru_cache(maxsize=16)
def glazed_doors(room: Room) -> tuple[Opening, ...]:
    """Those that lead to a balcony or a garden, as far as the room alone can tell."""
    outside = sorted((door for door in room.doors if _leads_outside(room, door)), key=lambda door: door.width)
    is_way_in = len(outside) == len(room.entrances)  # then the narrowest is how one comes in
    return tuple(outside[is_way_in:])


def _leads_outside(room: Room, door: Opening) -> bool:
    """It is as wide as a patio door, or is the room's daylight, or is in an outer wall."""
    if door.width > (WIDEST_HINGED_DOOR if room.windows else WIDEST_LEAF):
        return True
    return any(
        max(abs(door.sill.locate(jamb)[1]) for jamb in (window.start, window.end)) < IN_LINE
        or LineString([door.start, door.end]).dwithin(LineString([window.start, window.end]), ADJOINING)
        for window in room.windows
    )
