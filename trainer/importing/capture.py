"""One frame of depth and labels, and its camera. Metres throughout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, radians, tan

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

WORKING_SIDE = 320  # pixels; ten to each pixel of a view
FLIP_Y_AND_Z = np.diag([1.0, -1.0, -1.0, 1.0])  # between OpenGL's camera axes and a Capture's


@dataclass(frozen=True)
class Intrinsics:
    """Pinhole intrinsics in pixels. The centre of the top left pixel is (0, 0)."""

    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def of_fov(cls, fov: float, shape: Sequence[int]) -> "Intrinsics":
        """Square pixels, and `fov` degrees across an image [H, W]."""
        focal = shape[1] / 2 / tan(radians(fov) / 2)
        return cls(focal, focal, (shape[1] - 1) / 2, (shape[0] - 1) / 2)

    def resized(self, factor: float) -> "Intrinsics":
        cx, cy = ((centre + 0.5) * factor - 0.5 for centre in (self.cx, self.cy))
        return Intrinsics(self.fx * factor, self.fy * factor, cx, cy)

    def rays(self, shape: Sequence[int]) -> Floats:
        """[H, W, 3]: X right, Y down, and 1 along the optical axis."""
        rays = np.ones((*shape, 3), np.float32)
        rays[..., 0] = (np.arange(shape[1]) - self.cx) / self.fx
        rays[..., 1] = ((np.arange(shape[0]) - self.cy) / self.fy)[:, None]
        return rays


@dataclass(frozen=True, eq=False)
class Capture:
    """One frame, whatever its source."""

    depth: Floats  # [H, W] along the optical axis; 0 or NaN where there is none
    labels: Integers  # [H, W] places in `names`; any other number is unlabelled
    names: tuple[str, ...]  # the source's own classes; "" is unlabelled, and "a;b" is a or else b
    lens: Intrinsics
    pose: Floats | None = None  # 4x4 camera to world; the camera's X is right, Y down and Z forward

    def cropped(self, rows: slice, columns: slice) -> "Capture":
        step, lens = columns.step or 1, self.lens
        cx, cy = (lens.cx - columns.start) / step, (lens.cy - rows.start) / step
        lens = Intrinsics(lens.fx / step, lens.fy / step, cx, cy)
        return replace(self, depth=self.depth[rows, columns], labels=self.labels[rows, columns], lens=lens)

    def thinned(self) -> "Capture":
        """Every nth pixel. Averaging would invent depths between near and far."""
        step = ceil(max(self.depth.shape) / WORKING_SIDE)
        every = slice(step // 2, None, step)
        return self.cropped(every, every)

    def from_ray_lengths(self) -> "Capture":
        """For a source whose depth is the distance from the camera."""
        return replace(self, depth=self.depth / np.linalg.norm(self.lens.rays(self.depth.shape), axis=-1))
