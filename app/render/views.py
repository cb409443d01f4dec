"""Good places for a camera."""

from dataclasses import dataclass
from math import atan, cos, degrees, radians, sin, tan
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.render.backdrop import backdrop
from engine.building.shell import SLAB
from engine.building.site import WALL_THICKNESS
from engine.geometry.mesh import CUT_HEIGHT, placement
from engine.home import Home
from engine.room import Point3
from engine.scene import Piece, Scene
from engine.tables.classes import kind_for
from engine.tables.room_types import room_type_for
from engine.voxels.gridding import main_direction

if TYPE_CHECKING:
    from engine.projection import Camera

Vector = NDArray[np.float64]

FOV = 24.0
ELEVATION = 32.0
HOME_ELEVATION = 50.0  # steeper, to see over the walls
FILL = 0.93  # share of the picture that the subject spans
TALL = 1.3  # metres; lower pieces hide little
THIRDS = (-1 / 3, 0, 1 / 3)


@dataclass(frozen=True)
class RenderCamera:
    """A camera as VTK takes it, for a picture of one shape."""

    position: Point3
    focus: Point3
    fov: float  # degrees, top to bottom
    up: Point3 = (0.0, 0.0, 1.0)

    @classmethod
    def of(cls, camera: "Camera", aspect: float) -> "RenderCamera":
        """What `camera` sees on a picture `aspect` times as wide as high."""
        focus = camera.position + heading(camera.yaw, camera.pitch)
        up = heading(camera.yaw, camera.pitch + 90)
        return cls(
            camera.position, tuple(focus.tolist()), vertical_fov(camera.fov, aspect), tuple(up.tolist())
        )


def vertical_fov(horizontal: float, aspect: float) -> float:
    return 2 * degrees(atan(tan(radians(horizontal) / 2) / aspect))


def heading(azimuth: float, elevation: float) -> Vector:
    a, e = radians(azimuth), radians(elevation)
    return np.array([cos(a) * cos(e), sin(a) * cos(e), sin(e)])


def axes(forward: Vector) -> Vector:
    """Rows: right, up and forward, for a level camera. A vertical one has +X to its right."""
    right = np.cross(forward, (0.0, 0.0, 1.0)) if forward[:2].any() else np.array([1.0, 0.0, 0.0])
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(right, forward), forward])


def best_azimuth(scene: Scene | Home) -> float:
    """The bearing from the room or home to the camera (degrees from +X) that shows the furniture best."""
    if isinstance(scene, Home):
        return _best_for_home(scene)
    skews = np.array([-7, 7, -20, 20])
    azimuths = main_direction(scene.room) + np.add.outer([-45, 225, 45, 135], skews).ravel()
    towards = np.stack([np.cos(np.radians(azimuths)), np.sin(np.radians(azimuths))], 1)
    # The walls of a notch hide less of the floor from its own side.
    plan = scene.room.polygon
    merit = towards @ np.subtract(plan.convex_hull.centroid.coords[0], plan.centroid.coords[0]) * 2
    merit -= np.tile(np.abs(skews), 4) * 0.04
    pieces = [piece for piece in scene.pieces if piece.label != "lamp"]
    if pieces:
        width, depth, height = np.array([piece.size for piece in pieces]).T
        # Flat things on a wall count for less: they are cut away with it, and never show their backs.
        weights = width * (height + depth) * np.where(depth > 0.2, 1, 0.4)
        weights *= [2 if kind_for(piece.label).decor.main else 1 for piece in pieces]
        weights *= [1 if piece.rule.has_front else 0.2 for piece in pieces]  # a bath is alike from any side
        main = {*room_type_for(scene.room.type).main}
        weights *= [6 if piece.names & main and not piece.on_floor else 1 for piece in pieces]  # a coat rack
        merit += towards @ (weights @ [piece.front for piece in pieces])
        merit -= 3 * _hidden_shares(pieces, towards) @ (width * (depth + height / 2))
    return float(azimuths[merit.argmax()])


def _best_for_home(home: Home) -> float:
    """With large pieces facing the camera, tall walls behind, and the home's length across the picture."""
    scenes = list(home.rooms.values())
    if not scenes:
        return -60.0
    largest = max((scene.room for scene in scenes), key=lambda room: room.polygon.area)
    corners = np.concatenate([scene.room.outline for scene in scenes])
    pieces = [piece for scene in scenes for piece in scene.pieces if piece.on_floor and piece.rule.has_front]
    fronts = sum((np.multiply(p.front, p.size[0] * p.size[2]) for p in pieces), np.zeros(2))

    def merit(azimuth: float) -> float:
        toward = heading(azimuth, 0)[:2]
        tall = sum(home.rooms[name].room.walls[index].length for name, index in backdrop(home, azimuth))
        return float(fronts @ toward + 0.3 * tall - 1.5 * np.ptp(corners @ toward))

    turns = (side + skew for side in (-90, 0, 90, 180) for skew in (30, -30))
    return max((main_direction(largest) + turn for turn in turns), key=merit)


def _sample_points(piece: Piece) -> list[Point3]:
    width, depth, height = piece.size
    return [(*piece.to_room(u * width, v * depth), piece.bottom + height / 2) for u in THIRDS for v in THIRDS]


def _hidden_shares(pieces: list[Piece], towards: NDArray[np.float64]) -> NDArray[np.float64]:
    """[directions, pieces]: how much of each piece lies behind a tall one."""
    spots = np.array([_sample_points(piece) for piece in pieces])
    rays = np.c_[towards, np.full(len(towards), tan(radians(ELEVATION)))]
    hidden = np.zeros((len(rays), *spots.shape[:2]), bool)
    for index, screen in enumerate(pieces):
        if screen.bottom < 0.02 and screen.top > TALL and screen.size[1] > 0.2:
            turn = placement(screen.position, screen.yaw)[:3, :3]
            local, slopes = (spots - screen.position) @ turn, (rays @ turn + 1e-9)[:, None, None]
            corner = np.array(screen.size) * (0.5, 0.5, 1)
            a, b = (corner * (-1, -1, 0) - local) / slopes, (corner - local) / slopes
            behind = np.maximum(np.minimum(a, b).max(-1), 0) < np.maximum(a, b).min(-1)
            behind[:, index] = False
            hidden |= behind
    return np.asarray(hidden.mean(-1))


def framing(
    points: ArrayLike, aspect: float, azimuth: float, elevation: float, fill: float = FILL
) -> RenderCamera:
    """The view from that direction in which points [N, 3] fill a picture `aspect` times as wide as high."""
    basis = axes(-heading(azimuth, elevation)) * [[1], [1], [-1]]  # right, up, back
    local = np.asarray(points) @ basis.T
    slopes = tan(radians(FOV / 2)) * fill * np.array([aspect, 1])
    # Slide each side of the frustum in until it touches; opposite sides then meet at the camera.
    high, low = (local[:, :2] + slopes * local[:, 2:]).max(0), (local[:, :2] - slopes * local[:, 2:]).min(0)
    middle, distance = (high + low) / 2, ((high - low) / 2 / slopes).max()
    position, focus = np.array([(*middle, distance), (*middle, local[:, 2].mean())]) @ basis
    return RenderCamera(tuple(position.tolist()), tuple(focus.tolist()), FOV, tuple(basis[1].tolist()))


def orbit_view(
    scene: Scene | Home, aspect: float, *, azimuth: float | None = None, elevation: float | None = None
) -> RenderCamera:
    """From outside and above, fitted to what is left of the room once the near walls are cut away."""
    azimuth = best_azimuth(scene) if azimuth is None else azimuth
    if isinstance(scene, Home):
        return framing(
            _home_points(scene, azimuth), aspect, azimuth, HOME_ELEVATION if elevation is None else elevation
        )
    toward, elevation = heading(azimuth, 0)[:2], ELEVATION if elevation is None else elevation
    points = [
        (*wall.point(along, -WALL_THICKNESS), z)
        for wall in scene.room.walls
        for along in (-WALL_THICKNESS, wall.length + WALL_THICKNESS)
        for z in (-SLAB, scene.room.height)[: 1 + bool(wall.inward @ toward > -0.3 or elevation > 75)]
    ]
    points += [(x, y, piece.top) for piece in scene.pieces for x, y in piece.polygon.exterior.coords]
    return framing(points, aspect, azimuth, elevation)


def _home_points(home: Home, azimuth: float) -> list[Point3]:
    tall = backdrop(home, azimuth)
    points = [
        (*wall.point(along, -WALL_THICKNESS), z)
        for name, scene in home.rooms.items()
        for index, wall in enumerate(scene.room.walls)
        for along in (-WALL_THICKNESS, wall.length + WALL_THICKNESS)
        for z in (-SLAB, scene.room.height if (name, index) in tall else CUT_HEIGHT)
    ]
    points += [
        (*at, p.top) for scene in home.rooms.values() for p in scene.pieces if p.on_floor for at in p.corners
    ]
    return points or [(0.0, 0.0, 0.0), (8.0, 0.0, 0.0), (8.0, 6.0, 0.0), (0.0, 6.0, 0.0)]  # still to be drawn
