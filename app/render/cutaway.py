"""What is left out so that a camera outside the room can see into it."""

from collections.abc import Iterable

import numpy as np
import shapely

from engine.mesh import Node
from engine.room import Point3, Room, Wall

FLUSH = 0.3  # a ceiling lamp no taller than this would seem to float, so it shows only from below
STEEP = 0.985  # sine of the angle above which a view is a plan, and keeps all its walls
HIDDEN_DEPTH = 0.6  # a wall that faces the camera is cut too if it hides this depth of floor along it
STUMP = 1.0  # a shorter wall is not left standing alone


def cut_away(nodes: Iterable[Node], room: Room, camera: Point3, direction: Point3) -> frozenset[str]:
    """The names of walls in the way, of what is set in them or hung on them, and of the ceiling."""
    if camera[2] < room.height and shapely.contains_xy(room.polygon, *camera[:2]):
        return frozenset()
    plan = -direction[2] > STEEP
    cut = {index for index, wall in enumerate(room.walls) if not plan and _in_the_way(room, wall, camera)}
    count = len(room.walls)
    cut |= {
        i
        for i, wall in enumerate(room.walls)
        if wall.length < STUMP and {(i - 1) % count, (i + 1) % count} <= cut
    }

    def is_hidden(node: Node) -> bool:
        if node.overhead:
            return plan or room.height - node.matrix[2, 3] <= FLUSH
        return node.wall in cut or node.role == "ceiling"

    return frozenset(node.name for node in nodes if is_hidden(node))


def _in_the_way(room: Room, wall: Wall, camera: Point3) -> bool:
    if wall.locate(camera[:2])[1] <= 0:
        return True
    if all(wall.locate(corner)[1] > -0.01 for corner in room.outline):
        return False
    foot = np.array([wall.start, wall.end])
    reach = room.height / max(camera[2] - room.height, room.height / 20)
    hidden = shapely.MultiPoint([*foot, *(foot + (foot - camera[:2]) * reach)]).convex_hull
    return bool((hidden & room.polygon).area > HIDDEN_DEPTH * wall.length)
