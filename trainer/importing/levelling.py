"""Find gravity, the floor and the walls in depth alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation

from trainer.importing.capture import Floats, Integers
from trainer.importing.classes import CEILING, FLOOR, OPENING, WALL
from trainer.importing.cloud import Cloud
from trainer.importing.omissions import Reason, Skip

SAMPLES = 8000
LEAST_FLOOR, LEAST_WALL = 0.005, 0.01  # shares of the points
FLATNESS = 0.02  # how far a floor's point may be from its plane, as a share of its distance
EYE, POSSIBLE_EYE = 1.4, (0.5, 2.4)  # metres above the floor
BIN, ON_WALL = 0.04, 0.1  # metres
SIDES = ((0, -1), (0, 1), (1, -1), (1, 1))  # the axis and sign of each wall's outward direction


@dataclass(frozen=True, eq=False)
class PointSample:
    """Points drawn evenly from the pixels of some frames, and those frames' poses [N, 4, 4]."""

    points: Floats
    normals: Floats
    codes: Integers
    poses: Floats

    @classmethod
    def of(cls, clouds: Sequence[Cloud], rng: np.random.Generator) -> "PointSample":
        picks = [rng.permutation(len(cloud.codes))[: max(SAMPLES // len(clouds), 1000)] for cloud in clouds]
        parts = [(c.points[p], c.normals[p], c.codes[p]) for c, p in zip(clouds, picks, strict=True)]
        points, normals, codes = map(np.concatenate, zip(*parts, strict=True))
        return cls(points, normals, codes, np.stack([cloud.pose for cloud in clouds]))

    @property
    def eyes(self) -> Floats:
        return self.poses[:, :3, 3]

    def moved(self, transform: Floats) -> "PointSample":
        turn, shift = transform[:3, :3].T, transform[:3, 3]
        return PointSample(
            self.points @ turn + shift, self.normals @ turn, self.codes, transform @ self.poses
        )


def level(sample: PointSample, rng: np.random.Generator) -> Floats:
    """The 4x4 move that puts the floor at z = 0 and the walls along the axes."""
    transform = _onto_floor(sample, rng)
    height = float(np.median(sample.moved(transform).eyes[:, 2]))
    if not POSSIBLE_EYE[0] <= height <= POSSIBLE_EYE[1]:
        raise Skip(Reason.SCALE, f"the camera would be {height:.2f} m above the floor", height / EYE)
    transform = _rigid(Rotation.from_rotvec([0, 0, -_wall_angle(sample.moved(transform))])) @ transform
    for _ in range(3):
        transform = _squared_up(sample.moved(transform)) @ transform

    levelled = sample.moved(transform)
    walls = levelled.codes == WALL
    flat = sum(_on_plane(levelled, axis, at).sum() for (axis, _), at in find_walls(levelled).items())
    if walls.mean() > 0.1 and flat < 0.3 * walls.sum():
        raise Skip(Reason.WARPED, f"{flat / walls.sum():.0%} of its walls lie on upright, square planes")
    return transform


def _rigid(rotation: Rotation, lift: float = 0.0) -> Floats:
    transform = np.eye(4)
    transform[:3, :3], transform[2, 3] = rotation.as_matrix(), lift
    return transform


def _onto_floor(sample: PointSample, rng: np.random.Generator) -> Floats:
    """RANSAC, with a tolerance that does not depend on the depth's unit."""
    floor, eye = sample.points[sample.codes == FLOOR], sample.eyes.mean(0)
    if len(floor) < max(12, LEAST_FLOOR * len(sample.points)):
        raise Skip(Reason.NO_FLOOR)
    tolerance = FLATNESS * np.linalg.norm(floor - eye, axis=1)
    a, b, c = floor[rng.integers(len(floor), size=(3, 64))]
    normals = np.cross(b - a, c - a)
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    normals = normals / lengths.clip(1e-20)
    near = (np.abs(floor @ normals.T - (a * normals).sum(1)) < tolerance[:, None]) & (lengths[:, 0] > 0)
    inliers = near[:, near.sum(0).argmax()]
    for _ in range(3):
        if inliers.mean() < 0.6:
            raise Skip(Reason.WARPED, f"{inliers.mean():.0%} of its floor lies on one plane")
        centre = floor[inliers].mean(0)
        spreads, axes = np.linalg.eigh(np.cov(floor[inliers].T))
        up = axes[:, 0] * np.copysign(1, axes[:, 0] @ (eye - centre))
        inliers = np.abs((floor - centre) @ up) < tolerance
    if spreads[1] < 4 * spreads[0]:
        raise Skip(Reason.NO_FLOOR, "only a thin strip of it")
    if (sample.poses[:, :3, 1] @ up).mean() > 0.5:
        raise Skip(Reason.NO_FLOOR, "what is labelled floor is overhead")
    return _rigid(Rotation.align_vectors([0, 0, 1], up)[0], -up @ centre)


def _wall_angle(sample: PointSample) -> float:
    """The turn, in radians, at which the plan's points pile up most along the axes.

    Normals would be simpler, but a far wall's depth comes in steps that all face the camera.
    """
    upright = sample.codes == WALL
    if upright.mean() < 3 * LEAST_WALL:
        upright = ~np.isin(sample.codes, (FLOOR, CEILING, OPENING)) & (np.abs(sample.normals[:, 2]) < 0.5)
    if not upright.any():
        raise Skip(Reason.WARPED, "nothing upright is in view")
    plan = (sample.points[upright, :2][:: 1 + upright.sum() // 2000] - sample.eyes[0, :2]).clip(-50, 50)
    angles = np.radians(np.arange(180))
    bins = (np.stack([np.cos(angles), np.sin(angles)], 1) @ plan.T / BIN + 2000).astype(int)
    piles = np.array([(np.bincount(row - row.min()) ** 2).sum() for row in bins])
    return float(angles[(piles[:90] + piles[90:]).argmax()])


def _on_plane(sample: PointSample, axis: int, at: float) -> NDArray[np.bool_]:
    return (sample.codes == WALL) & (np.abs(sample.points[:, axis] - at) < ON_WALL)


def find_walls(sample: PointSample) -> dict[tuple[int, int], float]:
    """For each side on which a wall is seen, its coordinate. Of several, the furthest large one counts."""
    walls = {}
    for axis, sign in SIDES:
        out = sign * sample.points[:, axis]
        nearest = (sign * sample.eyes[:, axis]).min()
        facing = (sample.codes == WALL) & (sign * sample.normals[:, axis] < -0.5) & (out > nearest)
        counts = np.bincount(((out[facing] - nearest).clip(0, 50) / BIN).astype(int), minlength=1)
        counts = gaussian_filter1d(np.pad(counts, 4).astype(float), 1)
        for peak in find_peaks(counts, height=counts.max() / 4, distance=5)[0][::-1]:
            held = facing & (np.abs(out - nearest - (peak - 3.5) * BIN) < ON_WALL)
            along = sample.points[held, 1 - axis]
            if held.mean() >= LEAST_WALL and np.ptp(np.percentile(along, (5, 95))) > 0.3:
                walls[axis, sign] = float(np.median(sample.points[held, axis]))
                break
    return walls


def _squared_up(sample: PointSample) -> Floats:
    """One least-squares step on floor and walls together: walls steady a small patch of floor."""
    floor = (sample.codes == FLOOR) & (np.abs(sample.points[:, 2]) < ON_WALL)
    if not floor.any():
        raise Skip(Reason.WARPED, "its floor and walls are not square to each other")
    planes = [(2, floor, 3.0)]
    for (axis, sign), at in find_walls(sample).items():
        planes.append((axis, _on_plane(sample, axis, at) & (sign * sample.normals[:, axis] < 0), 1.0))
    rows, errors = [], []
    for axis, held, weight in planes:
        offsets = weight * (sample.points[held] - sample.points[held].mean(0))
        rows.append(np.cross(offsets, np.eye(3)[axis]))
        errors.append(offsets[:, axis])
    turn = Rotation.from_rotvec(np.linalg.lstsq(np.concatenate(rows), -np.concatenate(errors), rcond=1e-3)[0])
    return _rigid(turn, -float(np.median(turn.apply(sample.points[floor])[:, 2])))
