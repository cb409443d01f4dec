"""Where one can walk in a room or a home. Metres."""

from functools import lru_cache
from itertools import product

import shapely
from shapely import Geometry, MultiPoint, Point

from engine.geometry.gaps import ON_WALL, gap_of
from engine.geometry.neighbours import Plan, shared_openings
from engine.home import Home
from engine.room import TOUCH, Point2, Room

FROM_WALL = 0.15  # the nearest that one stands to it


def walkable(place: Room | Home) -> Geometry:
    """The floor, less a margin at the walls. In a home, doorways join the rooms."""
    return _walkable(place.plan if isinstance(place, Home) else (("", place),))


def room_at(home: Home, point: Point2) -> str | None:
    return next((name for name, room in home.plan if room.polygon.covers(Point(point))), None)


@lru_cache(maxsize=4)
def _walkable(plan: Plan) -> Geometry:
    # Part of the margin comes off first, or rooms whose outlines touch would run into one.
    floors = [room.polygon.buffer(-ON_WALL) for _, room in plan]
    floor = shapely.union_all([*floors, *(_thresholds(plan) if len(plan) > 1 else ())])
    inner = floor.buffer(ON_WALL - FROM_WALL)
    return plan[0][1].polygon if inner.is_empty else inner


def _thresholds(plan: Plan) -> list[Geometry]:
    """The floor in the thickness of a wall, as wide as the narrower side of each way through it."""
    from engine.rules.home_check import is_way  # brings in pydantic

    rooms, found = dict(plan), []
    for name, opening, other, twin in shared_openings(Home.empty(rooms)):
        if is_way(opening) and is_way(twin):
            sills = gap_of(rooms[name], opening).sill, gap_of(rooms[other], twin).sill
            near, far = sorted(sills, key=lambda sill: sill.length)
            depth, lap = -far.locate(near.point(near.length / 2))[1], ON_WALL + TOUCH
            corners = [
                near.point(*at) for at in product((ON_WALL, near.length - ON_WALL), (lap, -depth - lap))
            ]
            found.append(MultiPoint(corners).convex_hull)
    return found
