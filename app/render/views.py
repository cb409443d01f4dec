"""Good places for a camera."""

from math import cos, radians, sin, tan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.catalogue.shell import SLAB, WALL_THICKNESS
from engine.gridding import main_direction
from engine.room import Point3
from engine.scene import Scene

FOV = 24.0
ELEVATION = 32.0
FILL = 0.93  # share of the picture that the subject spans


class View(NamedTuple):
    position: Point3
    focus: Point3
    fov: float  # degrees, top to bottom


def best_azimuth(scene: Scene) -> float:
    """The bearing from the room to the camera (degrees from +X) that sees most fronts and fewest backs."""
    plan = scene.room.polygon
    fronts = np.zeros(2)
    for piece in scene.pieces:
        width, depth, height = piece.size
        if piece.label != "lamp":
            fronts += np.array(piece.front) * width * (height + depth * depth / 2)
    # The walls of a notch hide less of the floor from its own side.
    fronts += 2 * np.subtract(plan.convex_hull.centroid.coords[0], plan.centroid.coords[0])
    corners = [
        main_direction(scene.room) + corner + skew for corner in (-45, 225, 45, 135) for skew in (-7, 7)
    ]
    return max(corners, key=lambda azimuth: fronts @ (cos(radians(azimuth)), sin(radians(azimuth))))


def framing(points: ArrayLike, aspect: float, azimuth: float, elevation: float, fill: float = FILL) -> View:
    """The view from that direction in which points [N, 3] fill a picture `aspect` times as wide as high."""
    a, e = radians(azimuth), radians(elevation)
    back = np.array([cos(a) * cos(e), sin(a) * cos(e), sin(e)])
    right = np.array([-sin(a), cos(a), 0])
    axes = np.array([right, np.cross(back, right), back])
    local = np.asarray(points) @ axes.T
    slopes = tan(radians(FOV / 2)) * fill * np.array([aspect, 1])
    # Slide each side of the frustum in until it touches; opposite sides then meet at the camera.
    high, low = (local[:, :2] + slopes * local[:, 2:]).max(0), (local[:, :2] - slopes * local[:, 2:]).min(0)
    middle, distance = (high + low) / 2, ((high - low) / 2 / slopes).max()
    position, focus = np.array([(*middle, distance), (*middle, local[:, 2].mean())]) @ axes
    return View(tuple(position.tolist()), tuple(focus.tolist()), FOV)


def orbit_view(
    scene: Scene, aspect: float, *, azimuth: float | None = None, elevation: float = ELEVATION
) -> View:
    """From outside and above, fitted to what is left of the room once the near walls are cut away."""
    azimuth = best_azimuth(scene) if azimuth is None else azimuth
    toward = np.array([cos(radians(azimuth)), sin(radians(azimuth))])
    points = [
        (*wall.point(along, -WALL_THICKNESS), z)
        for wall in scene.room.walls
        for along in (-WALL_THICKNESS, wall.length + WALL_THICKNESS)
        for z in (-SLAB, scene.room.height)[: 1 + bool(wall.inward @ toward > -0.3 or elevation > 75)]
    ]
    points += [(*corner, piece.top) for piece in scene.pieces for corner in piece.polygon.exterior.coords]
    return framing(points, aspect, azimuth, elevation)
