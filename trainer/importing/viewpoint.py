"""Whether a frame agrees with its room, and the training camera that stands in for it."""

from math import atan, atan2, degrees, hypot

import numpy as np
import shapely

from engine.projection import IMAGE_SIZE
from engine.room import Room
from engine.voxels.volume import Frame
from trainer.importing.capture import Floats
from trainer.importing.classes import FLOOR, WALL
from trainer.importing.cloud import Cloud
from trainer.importing.omissions import Reason, Skip

MOST_OFF_CENTRE = 45.0  # degrees, in plan
MOST_PITCH = 65.0
FOVS = (25.0, 130.0)
OFF_FLOOR, OFF_WALL = 0.15, 0.4  # metres; outlines of scanned rooms are drawn roughly
LEAST_SHELL = 0.02  # share of a frame


def check_viewpoint(room: Room, pose: Floats) -> None:
    """The paper's choice of views: from within the room, towards its centre."""
    x, y, z = pose[:3, 3]
    if not (shapely.contains_xy(room.polygon, x, y) and 0 < z < room.height):
        raise Skip(Reason.OUTSIDE, f"at ({x:.2f}, {y:.2f}, {z:.2f})")
    centre = room.polygon.centroid
    turn = degrees(atan2(centre.y - y, centre.x - x) - atan2(pose[1, 2], pose[0, 2]))
    if (off := abs((turn + 180) % 360 - 180)) > MOST_OFF_CENTRE:
        raise Skip(Reason.FACING_AWAY, f"{off:.0f}° off")


def shell_errors(cloud: Cloud, room: Room) -> tuple[Floats, Floats]:
    """How far, in metres, some floor points are above z = 0, and some wall points from the outline."""
    floor, walls = (cloud.points[cloud.codes == code] for code in (FLOOR, WALL))
    floor, walls = (
        points[:: 1 + len(points) // 300] if len(points) >= LEAST_SHELL * len(cloud.codes) else points[:0]
        for points in (floor, walls)
    )
    return floor[:, 2], shapely.distance(room.polygon.exterior, shapely.points(walls[:, :2]))


def check_scale(cloud: Cloud, room: Room) -> None:
    """Raises Skip if the frame's floor or walls are not where the room has them."""
    floor, walls = shell_errors(cloud, room)
    if len(floor) and abs(level := float(np.median(floor))) > OFF_FLOOR:
        excess = 1 - level / float(cloud.position[2])
        raise Skip(Reason.SCALE, f"by its pose, its floor is at z = {level:.2f} m", excess)
    # A low percentile, as many wall pixels may be of other rooms, through a door.
    if not len(floor) and len(walls) and (gap := np.percentile(walls, 25)) > OFF_WALL:
        raise Skip(Reason.SCALE, f"by its pose, its walls are {gap:.2f} m from the room's")


def view_camera(cloud: Cloud, frame: Frame) -> Floats:
    """The six numbers of the widest upright 16:9 view that lies within the frame, from the same place."""
    forward = cloud.pose[:3, 2]
    yaw, pitch = atan2(forward[1], forward[0]), atan2(forward[2], hypot(*forward[:2]))
    right = np.array([np.sin(yaw), -np.cos(yaw), 0])
    down = np.cross(forward, right) * IMAGE_SIZE[1] / IMAGE_SIZE[0]
    across, upright = np.abs(np.array([right + down, right - down]) @ cloud.pose[:3, :2]).max(0)
    fov = 2 * degrees(atan(min(min(cloud.edges[:2]) / across, min(cloud.edges[2:]) / upright)))
    if fov < FOVS[0] or abs(degrees(pitch)) > MOST_PITCH:
        raise Skip(Reason.NARROW, f"{fov:.0f}° wide, pitched {degrees(pitch):.0f}°")
    angles = degrees(yaw) - frame.angle, degrees(pitch), min(fov, FOVS[1])
    return np.array([*frame.to_grid(cloud.position), *angles])
