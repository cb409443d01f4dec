"""What is left out so that a camera outside the room can see into it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from app.render.backdrop import STUMP
from app.render.boxes import box_of
from app.render.views import TALL
from engine.geometry.footprints import distance_to_wall
from engine.geometry.mesh import Node
from engine.geometry.walls import with_whole_openings
from engine.room import Point3, Room, Wall

FLUSH = 0.3  # a ceiling lamp no taller than this would seem to float, so it shows only from below
STEEP = 0.985  # sine of the angle above which a view is a plan, and keeps all its walls
HIDDEN_DEPTH = 0.6  # a wall that faces the camera is cut too if it hides this depth of floor along it
BULKY = (0.52, 0.2)  # the least width and depth of a piece that screens the room, as a floor lamp does not
BACKED = 0.3  # the farthest that such a piece stands from its wall


class Cut(NamedTuple):
    """Names of nodes."""

    hidden: frozenset[str] = frozenset()  # walls in the way, what is set in or hung on them, and the ceiling
    faded: frozenset[str] = frozenset()  # tall pieces against those walls, and the props on them
    lowered: frozenset[str] = frozenset()  # in a home: walls, doors and windows that end at `CUT_HEIGHT`


def cut_away(nodes: Sequence[Node], room: Room, camera: Point3, direction: Point3) -> Cut:
    if camera[2] < room.height and shapely.contains_xy(room.polygon, *camera[:2]):
        return Cut()
    plan = -direction[2] > STEEP
    cut = {index for index, wall in enumerate(room.walls) if not plan and _in_the_way(room, wall, camera)}
    count = len(room.walls)
    between_cuts = {i for i in range(count) if {(i - 1) % count, (i + 1) % count} <= cut}
    cut |= {i for i in between_cuts if room.walls[i].length < STUMP}
    cut = with_whole_openings(room, cut)

    def is_hidden(node: Node) -> bool:
        if node.overhead:
            return plan or room.height - node.matrix[2, 3] <= FLUSH
        return node.wall in cut or node.role == "ceiling"

    hidden = with_guests(nodes, {node.name for node in nodes if is_hidden(node)})
    gone = [room.walls[index] for index in cut]
    screens = {node.name for node in nodes if node.name not in hidden and _screens(node, gone)}
    return Cut(hidden, with_guests(nodes, screens))


def with_guests(nodes: Sequence[Node], names: Collection[str]) -> frozenset[str]:
    """Those names, and the names of what lies on their nodes."""
    hosts = {(node.room, node.own_name) for node in nodes if node.name in names}
    return frozenset(names).union(node.name for node in nodes if (node.room, node.host) in hosts)


def _screens(node: Node, walls: Sequence[Wall]) -> bool:
    """Whether it is a tall piece with its back to one of the walls."""
    if node.role != "piece":
        return False
    x, y = node.matrix[:2, 1].tolist()
    backing = [wall for wall in walls if wall.inward[0] * x + wall.inward[1] * y < -0.9]
    if not backing:
        return False
    width, depth, height = np.ptp(box_of(node), axis=0)
    back = (node.matrix @ (0, depth / 2, 0, 1)).tolist()
    bulky = height > TALL and width > BULKY[0] and depth > BULKY[1]
    return bool(bulky) and any(distance_to_wall(wall, back[:2]) < BACKED for wall in backing)


def _in_the_way(room: Room, wall: Wall, camera: Point3) -> bool:
    if wall.locate(camera[:2])[1] <= 0:
        return True
    if all(wall.locate(corner)[1] > -0.01 for corner in room.outline):
        return False
    foot = np.array([wall.start, wall.end])
    reach = room.height / max(camera[2] - room.height, room.height / 20)
    hidden = shapely.MultiPoint([*foot, *(foot + (foot - camera[:2]) * reach)]).convex_hull
    return bool((hidden & room.polygon).area > HIDDEN_DEPTH * wall.length)
