"""Back-project a frame: a point, a normal and a class for each pixel that can be trusted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from trainer.importing.capture import Capture, Floats, Integers, Intrinsics
from trainer.importing.classes import UNLABELLED, ClassTable, codes_for
from trainer.importing.mirrors import on_their_walls
from trainer.importing.omissions import Reason, Skip

LEAST_SIDE = 18  # pixels
LEAST_DEPTH, LEAST_LABELLED = 0.5, 0.4  # shares of a frame
USUAL_DEPTH, POSSIBLE_DEPTH = 2.7, (0.3, 15.0)  # a frame's median, in metres
GRAZING = 0.08  # a smaller cosine between ray and normal marks a pixel that blends near and far
FILL_REACH = 0.1  # of the image's width


@dataclass(frozen=True, eq=False)
class Cloud:
    """Images are [H, W]; the properties list the trusted pixels, in the pose's world."""

    depth: Floats  # 0 where there is none
    image: Integers  # codes
    facing: Floats  # [H, W, 3] normals in the camera's frame, towards it
    trusted: NDArray[np.bool_]
    lens: Intrinsics
    edges: tuple[float, float, float, float]  # tangents of the angles to the left, right, top and bottom
    pose: Floats

    @cached_property
    def points(self) -> Floats:
        local = self.lens.rays(self.depth.shape)[self.trusted] * self.depth[self.trusted, None]
        return local @ self.pose[:3, :3].T + self.position

    @cached_property
    def normals(self) -> Floats:
        return self.facing[self.trusted] @ self.pose[:3, :3].T

    @cached_property
    def codes(self) -> Integers:
        return self.image[self.trusted]

    @property
    def position(self) -> Floats:
        return self.pose[:3, 3]

    def moved(self, transform: Floats) -> "Cloud":
        return replace(self, pose=transform @ self.pose)

    def look_up(self, points: Floats) -> tuple[Floats, Floats, Integers]:
        """For points [..., 3]: their own depth, and the depth and code of their pixels (none if unseen)."""
        x, y, z = np.moveaxis((points - self.position) @ self.pose[:3, :3], -1, 0)
        ahead, (height, width) = np.maximum(z, 1e-6), self.depth.shape
        u = np.rint(x / ahead * self.lens.fx + self.lens.cx)
        v = np.rint(y / ahead * self.lens.fy + self.lens.cy)
        seen = (z > 0) & (u >= 0) & (u < width) & (v >= 0) & (v < height)
        pixels = np.where(seen, v, 0).astype(int), np.where(seen, u, 0).astype(int)
        return z, np.where(seen, self.depth[pixels], 0), np.where(seen, self.image[pixels], UNLABELLED)


def check_pose(pose: Floats) -> None:
    """Raises Skip unless the 4x4 matrix is a rigid motion."""
    if not np.isfinite(pose).all():
        raise Skip(Reason.BAD_POSE, "it is not finite")
    turn = pose[:3, :3]
    if not np.allclose(turn @ turn.T, np.eye(3), atol=0.02) or np.linalg.det(turn) < 0:
        raise Skip(Reason.BAD_POSE, "it is scaled or mirrored")
    if not np.allclose(pose[3], (0, 0, 0, 1), atol=1e-3):
        raise Skip(Reason.BAD_POSE, "its last row is not 0 0 0 1; it may be transposed")


def back_project(capture: Capture, table: ClassTable) -> Cloud:
    """Raises Skip for a frame that is unusable. With no pose, the world is the camera's frame."""
    (height, width), lens = capture.depth.shape, capture.lens
    if min(height, width) < LEAST_SIDE:
        raise Skip(Reason.POOR_PICTURE, f"{width}x{height} pixels")
    if not (lens.fx > 0 and lens.fy > 0 and 0 < lens.cx < width - 1 and 0 < lens.cy < height - 1):
        raise Skip(Reason.UNREADABLE, f"its intrinsics are not those of a {width}x{height} image")
    left, right = (lens.cx + 0.5) / lens.fx, (width - 0.5 - lens.cx) / lens.fx
    top, bottom = (lens.cy + 0.5) / lens.fy, (height - 0.5 - lens.cy) / lens.fy
    pose = np.eye(4) if capture.pose is None else capture.pose
    check_pose(pose)

    capture = capture.thinned()
    codes = codes_for(table, capture.names)
    image = codes[capture.labels.astype(int).clip(-1, len(codes) - 1)]
    depth = np.nan_to_num(capture.depth, nan=0, posinf=0, neginf=0).clip(0, 1e9)
    if (mirror := table.code("mirror")) > 0:
        depth, image = on_their_walls(depth, image, mirror)
    depth = _filled(depth, image)
    if (share := (depth > 0).mean()) < LEAST_DEPTH:
        raise Skip(Reason.LITTLE_DEPTH, f"{share:.0%} of its pixels have any")
    if not POSSIBLE_DEPTH[0] <= (median := float(np.median(depth[depth > 0]))) <= POSSIBLE_DEPTH[1]:
        raise Skip(Reason.SCALE, f"its median depth is {median:.3g} m", median / USUAL_DEPTH)
    if (share := (image != UNLABELLED).mean()) < LEAST_LABELLED:
        raise Skip(Reason.FEW_LABELS, f"{share:.0%} of its pixels have a known label")

    rays = capture.lens.rays(depth.shape)
    normals = _normals(rays * np.where(depth > 0, depth, np.nan)[..., None])
    trusted = -np.einsum("...i,...i", normals, rays) > GRAZING * np.linalg.norm(rays, axis=-1)
    if trusted.mean() < LEAST_DEPTH / 2:
        raise Skip(Reason.LITTLE_DEPTH, "most of it is noise")
    return Cloud(depth, image, normals, trusted, capture.lens, (left, right, top, bottom), pose)


def _filled(depth: Floats, image: Integers) -> Floats:
    """Sensors miss screens and dark cloth: there, furniture takes the nearest depth of its own class."""
    filled = depth.copy()
    for code in np.unique(image[(depth == 0) & (image > 0)]):
        if (known := (image == code) & (depth > 0)).any():
            distance, nearest = distance_transform_edt(~known, return_indices=True)
            holes = (image == code) & ~known & (distance <= FILL_REACH * depth.shape[1])
            filled[holes] = depth[tuple(nearest[:, holes])]
    return filled


def _normals(points: Floats) -> Floats:
    """Each tangent is taken on the side where depth changes less, so that outlines keep true normals."""
    reach = max(1, max(points.shape) // 100)
    tangents = []
    for axis in (0, 1):
        steps = np.moveaxis(points, axis, 0)
        steps = steps[reach:] - steps[:-reach]
        border = np.full((reach, *steps.shape[1:]), np.nan, steps.dtype)
        before, after = np.concatenate([border, steps]), np.concatenate([steps, border])
        take_before = (np.abs(before[..., 2]) < np.abs(after[..., 2])) | np.isnan(after[..., 2])
        tangents.append(np.moveaxis(np.where(take_before[..., None], before, after), 0, axis))
    normals = np.cross(tangents[0], tangents[1])
    return np.nan_to_num(normals / np.linalg.norm(normals, axis=-1, keepdims=True).clip(1e-20))
