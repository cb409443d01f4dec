"""What is cut down so that a camera outside a home can see into every room."""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, degrees

import shapely

from app.render.backdrop import backdrop
from app.render.boxes import box_of
from app.render.cutaway import STEEP, Cut, with_guests
from engine.building.site import WALL_THICKNESS
from engine.geometry.home_walls import home_walls
from engine.geometry.mesh import CUT_HEIGHT, Node
from engine.home import Home
from engine.room import Point3


def cut_open(nodes: Sequence[Node], home: Home, camera: Point3, direction: Point3) -> Cut:
    """Walls are lowered, but for the far ones that hide nothing. From within, nothing is cut."""
    ceiling = max((scene.room.height for scene in home.rooms.values()), default=0.0)
    if camera[2] < ceiling and shapely.contains_xy(home_walls(home, WALL_THICKNESS).footprint, *camera[:2]):
        return Cut()
    azimuth = degrees(atan2(-direction[1], -direction[0]))
    return cut_down(tuple(nodes), frozenset() if -direction[2] > STEEP else backdrop(home, azimuth))


@lru_cache(maxsize=2)
def cut_down(nodes: tuple[Node, ...], tall: frozenset[tuple[str, int]]) -> Cut:
    """All walls but the `tall` ones, by room and index. What hangs high on them goes, as do the ceilings."""
    hidden, lowered = set(), set()
    for node in nodes:
        if node.overhead or node.role == "ceiling":
            hidden.add(node.name)
        elif node.wall is not None and (node.room, node.wall) not in tall:
            if node.role != "piece":
                lowered.add(node.name)
            elif node.matrix[2, 3] + box_of(node)[1, 2] > CUT_HEIGHT + 0.1:
                hidden.add(node.name)
    return Cut(with_guests(nodes, hidden), lowered=frozenset(lowered))
