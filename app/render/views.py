"""Good places for a camera."""

from math import cos, dist, radians, sin, tan
from typing import NamedTuple

import numpy as np
import shapely

from engine.catalogue.shell import SLAB, WALL_THICKNESS
from engine.gridding import main_direction
from engine.plan_geometry import distance_to_box
from engine.room import Point3
from engine.scene import Scene

ORBIT_FOV = 28.0
ORBIT_ELEVATION = 33.0
EYE_HEIGHT = 1.5


class View(NamedTuple):
    position: Point3
    focus: Point3
    fov: float  # degrees, top to bottom


def best_azimuth(scene: Scene) -> float:
    """The bearing from the room to the camera (degrees from +X) that sees most fronts and fewest backs."""
    room = scene.room
    faces = [
        (p.front, p.size[0] * (p.size[2] + p.size[1] ** 2 / 2)) for p in scene.pieces if p.label != "lamp"
    ]

    def seen(azimuth: float) -> float:
        x, y = cos(radians(azimuth)), sin(radians(azimuth))
        # Inner corners count against a view when they stand behind the room's floor.
        notch = room.polygon.convex_hull.centroid.coords[0] - np.array(room.polygon.centroid.coords[0])
        return sum(area * (u * x + v * y) for (u, v), area in faces) + 2 * float(notch @ (x, y))

    turned = main_direction(room)
    return max((turned + corner + skew for corner in (-45, 225, 45, 135) for skew in (-7, 7)), key=seen)


def orbit_view(
    scene: Scene, aspect: float, *, azimuth: float | None = None, elevation: float = ORBIT_ELEVATION
) -> View:
    """From outside and above, with the cut-away room filling a picture `aspect` times as wide as high."""
    room = scene.room
    a, e = radians(best_azimuth(scene) if azimuth is None else azimuth), radians(elevation)
    back = np.array([cos(a) * cos(e), sin(a) * cos(e), sin(e)])
    right = np.array([-sin(a), cos(a), 0])
    axes = np.array([right, np.cross(back, right), back])
    points = [
        (*wall.point(along, -WALL_THICKNESS), z)
        for wall in room.walls
        for along in (-WALL_THICKNESS, wall.length + WALL_THICKNESS)
        for z in (-SLAB, room.height)[: 1 + bool(wall.inward @ back[:2] > -0.15)]
    ]
    points += [(*corner, piece.top) for piece in scene.pieces for corner in piece.polygon.exterior.coords]
    local = np.array(points) @ axes.T
    slopes = tan(radians(ORBIT_FOV / 2)) * 0.93 * np.array([aspect, 1])
    # Slide each side of the frustum in until it touches; opposite sides then meet at the camera.
    high, low = (local[:, :2] + slopes * local[:, 2:]).max(0), (local[:, :2] - slopes * local[:, 2:]).min(0)
    position = np.array([*(high + low) / 2, ((high - low) / 2 / slopes).max()]) @ axes
    centre = np.array([*room.polygon.centroid.coords[0], room.height / 3])
    focus = position - back * ((position - centre) @ back)
    return View(tuple(position.tolist()), tuple(focus.tolist()), ORBIT_FOV)


def plan_view(scene: Scene, aspect: float) -> View:
    """From all but straight above, with +Y up."""
    return orbit_view(scene, aspect, azimuth=-90, elevation=89.5)


def eye_view(scene: Scene) -> View:
    """Standing on free floor, as far as can be from the furniture's middle, and looking at it."""
    room, a = scene.room, radians(best_azimuth(scene))
    floor = room.polygon.buffer(-0.3)
    middle = (
        room.polygon.centroid
        if room.polygon.contains(room.polygon.centroid)
        else room.polygon.point_on_surface()
    )
    rim = shapely.get_coordinates(shapely.segmentize(floor, 0.25)).tolist()
    spots = [
        spot
        for spot in rim
        if room.polygon.contains(shapely.LineString([spot, middle.coords[0]]))
        and all(piece.top < 1.1 or distance_to_box(piece, spot) > 0.45 for piece in scene.pieces)
    ]
    x, y = max(
        spots, key=lambda spot: spot[0] * cos(a) + spot[1] * sin(a), default=(middle.x + 0.1, middle.y)
    )
    height = min(EYE_HEIGHT, room.height * 0.7)
    drop = 0.14 * dist((x, y), middle.coords[0])
    return View((x, y, height), (middle.x, middle.y, height - drop), 62.0)
