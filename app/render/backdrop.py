"""The walls of a home that can stay at full height behind it, because they hide no room."""

from functools import lru_cache
from math import cos, radians, sin

import numpy as np
import shapely

from engine.geometry.neighbours import Plan
from engine.geometry.walls import with_whole_openings
from engine.home import Home

STEP = 15  # degrees; the choice changes no more often as the camera goes round
REACH = 0.9  # times its height: how far behind it a wall hides the floor
HIDDEN_DEPTH = 0.3  # the most floor that it may hide, along its length
STUMP = 1.0  # a shorter wall goes with those beside it


def backdrop(home: Home, azimuth: float) -> frozenset[tuple[str, int]]:
    """Rooms' names and indices into their walls, for a camera at that bearing in degrees from +X."""
    return _backdrop(home.plan, round(azimuth / STEP) * STEP % 360)


@lru_cache(maxsize=360 // STEP)
def _backdrop(plan: Plan, azimuth: int) -> frozenset[tuple[str, int]]:
    toward = np.array([cos(radians(azimuth)), sin(radians(azimuth))])
    floors, tall = shapely.STRtree([room.polygon for _, room in plan]), set[tuple[str, int]]()
    for name, room in plan:
        feet = np.array([(wall.start, wall.end) for wall in room.walls])
        shadows = shapely.convex_hull(
            shapely.multipoints(np.hstack([feet, feet - toward * REACH * room.height]))
        )
        shadow, floor = floors.query(shadows)
        areas = shapely.area(shapely.intersection(shadows[shadow], floors.geometries[floor]))
        hidden, count = np.bincount(shadow, areas, len(feet)), len(feet)
        facing = {
            index
            for index, wall in enumerate(room.walls)
            if wall.inward @ toward > 0.2 and hidden[index] < HIDDEN_DEPTH * wall.length
        }
        short = {index for index, wall in enumerate(room.walls) if wall.length < STUMP}
        kept = facing - short
        for _ in short:  # along a curve, or round a pillar
            beside = {i for i in short if {(i - 1) % count, (i + 1) % count} & kept}
            kept |= {i for i in beside if i in facing or (room.walls[i].length < 0.5 and hidden[i] < 0.6)}
        cut = with_whole_openings(room, set(range(count)) - kept)
        tall |= {(name, index) for index in range(count) if index not in cut}
    return frozenset(tall)
