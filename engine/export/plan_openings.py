"""The walls and the symbols of doors, windows and passages, for the printed plan and the window's."""

from collections.abc import Iterator
from math import copysign
from typing import Literal

import numpy as np
from shapely import Geometry, LineString, MultiLineString, Polygon

from engine.building.fittings import LEAF, leaf_places
from engine.building.glazing import glazed_doors
from engine.building.site import WALL_THICKNESS
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.home_walls import HomeWalls, WallOpening, home_walls
from engine.geometry.walls import band, face_of, is_wall_less, wall_plan
from engine.home import Home
from engine.room import Opening, Room, Wall
from engine.scene import Scene

Mark = Literal["hole", "frame", "glass", "overhead", "sweep", "arc", "leaf", "glazed_leaf", "arrow"]
_STEP = 0.3  # a hole that starts higher is a hatch
_ARROW_OUT, _ARROW_HEAD = 0.1, 0.035


def walls_of(subject: Scene | Home) -> HomeWalls:
    """The walls of a plan, and each opening once, with the name that `scenes_of` gives its room."""
    if isinstance(subject, Home):
        return home_walls(subject, WALL_THICKNESS)
    room, solid = subject.room, wall_plan(subject.room, WALL_THICKNESS)
    openings = tuple(WallOpening("", opening, WALL_THICKNESS) for opening in room.openings or ())
    return HomeWalls(solid, Polygon(), openings, solid | room.polygon, solid | room.polygon)


def strip(wall: Wall, start: float, end: float, near: float, far: float) -> Polygon:
    """The rectangle between two places along a wall and two distances out from it."""
    return Polygon([wall.point(*corner) for corner in ((start, near), (end, near), (end, far), (start, far))])


def symbol_of(room: Room, opening: Opening, thickness: float) -> Iterator[tuple[Mark, Geometry]]:
    """Shapes in the room's frame, in the order of drawing, for walls drawn `thickness` metres thick."""
    gap = gap_of(room, opening)
    if not gap.spans:
        return
    sill, face = gap.sill, face_of(room, gap)
    edge = LineString([sill.point(*point) for point in face])
    if is_wall_less(room, opening):
        yield "overhead", edge
        return
    framed = opening.kind == "window" or opening.bottom > _STEP
    spill = 0.03 * thickness  # so that no hairline of the wall is left
    behind = edge.buffer(thickness + spill, cap_style="square", join_style="mitre")
    yield "frame" if framed else "hole", band(room, gap, spill, -2.2 * thickness) & behind
    leaf_mark: Mark = "glazed_leaf" if opening in glazed_doors(room) else "leaf"
    if opening.kind == "window":
        yield "glass", band(room, gap, -0.35 * thickness, -0.65 * thickness)
    elif opening.kind == "passage":
        for out in () if framed else (0, -thickness):
            yield "overhead", LineString([sill.point(x, y + out) for x, y in face])
    elif opening.swing == "slide":
        leaves = leaves_of(room, opening)
        for hinge, latch, out in leaf_places(leaves, thickness):
            yield (
                leaf_mark,
                band(room, gap, out + LEAF / 2, out - LEAF / 2) & strip(sill, hinge, latch, -9, 9),
            )
            # A pair passes each other; a single leaf runs into the wall.
            tail, tip = np.linspace(hinge, latch, 5)[[1, 3] if len(leaves) > 1 else [3, 1]]
            yield "arrow", _arrow(sill, tail, tip, gap.bulge[1])
    else:
        for leaf in leaves_of(room, opening):
            out = 0.0 if leaf.side > 0 else -thickness
            arc, inwards = leaf.arc(out), copysign(0.035, leaf.latch - leaf.hinge)
            yield "sweep", Polygon([sill.point(leaf.hinge, out), *arc])
            yield "arc", LineString(arc)
            yield leaf_mark, strip(sill, leaf.hinge, leaf.hinge + inwards, out, out + leaf.side * leaf.width)


def _arrow(sill: Wall, tail: float, tip: float, face: float) -> MultiLineString:
    out, barb = face + _ARROW_OUT, tip - copysign(2 * _ARROW_HEAD, tip - tail)
    lines = ((tail, out), (tip, out)), ((barb, out - _ARROW_HEAD), (tip, out), (barb, out + _ARROW_HEAD))
    return MultiLineString([[sill.point(*point) for point in line] for line in lines])
