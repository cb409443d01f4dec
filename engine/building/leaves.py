"""What fills an opening, and how far the leaves of a door can move."""

from math import copysign, pi
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry, Polygon

from engine.building.fittings import HANDLE, LEAF, OVERLAP, PROUD, leaf_places
from engine.geometry.gaps import Leaf, gap_of, leaves_of
from engine.geometry.mesh import Joint
from engine.geometry.spans import free_spans
from engine.room import Opening, Room

THINNEST = LEAF + 0.01  # a door in a thinner wall stands out on both sides
POCKETED = THINNEST + 0.01  # the thinnest wall that a leaf slides into
PIN = 0.004  # from the jamb to a hinge's axis, which lies in the face of its leaf
GRIP = 0.08  # of a sliding leaf stays within reach
_ANGLES = np.linspace(pi / 6, pi / 2, 25)


class Fitting(NamedTuple):
    """A door, a window or a lined doorway, as one room has it."""

    name: str  # of its node
    opening: Opening
    depth: float  # of its wall
    glazed: bool
    is_shared: bool = False  # with another room
    leads: bool = True  # or else that room draws it, and this one has only an architrave
    travels: tuple[float, ...] = ()  # of each leaf: radians, or metres along the sill; 0 if it is fixed

    @property
    def frame_depth(self) -> float:
        """Of the box that its leaves lie in."""
        return max(self.depth, THINNEST)

    @property
    def slides_aside(self) -> bool:
        """Whether it is one leaf that slides past its jamb: into the wall, or along one too thin for that."""
        return self.opening.swing == "slide" and self.opening.hinge != "both"


def hung(room: Room, fitting: Fitting, walls: Geometry) -> Fitting:
    """With its `travels`: leaves stop short of `walls`, which are in plan."""
    leaves = leaves_of(room, fitting.opening) if fitting.leads else ()
    if not leaves or leaves[0].side:
        shapely.prepare(walls)
        return fitting._replace(travels=tuple(_swing(leaf, fitting.depth, walls) for leaf in leaves))
    if len(leaves) == 2:  # one passes the other; if both moved, they would only change places
        return fitting._replace(travels=(max(0.0, leaves[0].width - OVERLAP - GRIP), 0.0))
    return fitting._replace(travels=(_slide(room, fitting.opening, leaves[0]),))


def _swing(leaf: Leaf, depth: float, walls: Geometry) -> float:
    """Up to a right angle, while its handle clears the mouldings."""
    reach, ahead = np.array([[0.6], [0.8], [1.0]]) * leaf.width, HANDLE + PROUD - PIN
    along = reach * np.cos(_ANGLES) - ahead * np.sin(_ANGLES)
    out = reach * np.sin(_ANGLES) + ahead * np.cos(_ANGLES)
    xs = leaf.hinge + copysign(1, leaf.latch - leaf.hinge) * along
    hits = shapely.contains_xy(walls, *leaf.sill.point(xs, leaf.side * out - depth * (leaf.side < 0))).any(0)
    return float(_ANGLES[max(hits.argmax() - 1, 0) if hits.any() else -1])


def _slide(room: Room, opening: Opening, leaf: Leaf) -> float:
    """Into the wall at its `hinge`, or into the other if only that is long enough."""
    gap = gap_of(room, opening)
    index, (low, high) = gap.main_wall, gap.spans[gap.main_wall]
    taken = [span for each in room.openings or () if (span := gap_of(room, each).spans.get(index))]
    free = free_spans((0, room.walls[index].length), taken)
    back = max((b - a for a, b in free if b == low), default=0.0)
    on = max((b - a for a, b in free if a == high), default=0.0)
    travels = [sign * max(0.0, min(wall - PIN, leaf.width - GRIP)) for sign, wall in ((-1, back), (1, on))]
    longer: float = max(travels[:: 1 if leaf.hinge < leaf.latch else -1], key=abs)
    return round(longer, 4)


def pocket_of(room: Room, fitting: Fitting) -> Polygon | None:
    """The plan of the slot in the wall that a single leaf slides into."""
    if not fitting.slides_aside or fitting.depth < POCKETED or not (travel := sum(fitting.travels)):
        return None
    sill, middle = gap_of(room, fitting.opening).sill, set_back(room, fitting) - fitting.frame_depth / 2
    near, far = sill.length / 2, sill.length * (travel > 0) + travel + copysign(PIN, travel)
    ys = middle - THINNEST / 2, middle + THINNEST / 2
    return Polygon([sill.point(x, y) for x, y in ((near, ys[0]), (far, ys[0]), (far, ys[1]), (near, ys[1]))])


def set_back(room: Room, fitting: Fitting) -> float:
    """Metres into the room from the sill to the front of the box that flat leaves lie in."""
    bulge = gap_of(room, fitting.opening).bulge[fitting.opening.swing == "out"]
    if fitting.slides_aside and fitting.depth < POCKETED:
        return bulge + PROUD + PIN + (LEAF + fitting.frame_depth) / 2
    return bulge + (fitting.frame_depth - fitting.depth) / 2


def leaf_joints(room: Room, fitting: Fitting) -> tuple[Joint | None, ...]:
    """For each leaf of a door, about the middle of its sill: X runs along that, and Y into the room."""
    leaves, joints = leaves_of(room, fitting.opening), list[Joint | None]()
    places = leaf_places(leaves, fitting.frame_depth)
    for leaf, (hinge, latch, y), travel in zip(leaves, places, fitting.travels, strict=True):
        name, inwards, middle = f"leaf_{len(joints) + 1}", copysign(1, latch - hinge), leaf.sill.length / 2
        y += set_back(room, fitting) + leaf.side * LEAF / 2
        if leaf.side:
            origin = hinge + inwards * PIN - middle, y, 0.0
            joints.append(Joint(name, "hinge", origin, (0.0, 0.0, inwards * leaf.side), travel))
        else:
            origin, axis = ((hinge + latch) / 2 - middle, y, 1.0), (copysign(1, travel), 0.0, 0.0)
            joints.append(Joint(name, "slide", origin, axis, abs(travel)) if travel else None)
    return tuple(joints)
