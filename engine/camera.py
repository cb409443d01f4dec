"""A pinhole camera with no roll, in a scene's coordinates."""

from __future__ import annotations

from dataclasses import dataclass
from math import atan2, cos, degrees, hypot, isfinite, radians, sin, tan
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError

if TYPE_CHECKING:
    from torch import Tensor

    from engine.room import Point3
    from engine.voxels.volume import Frame

FIELD_OF_VIEW = 110.0


@dataclass(frozen=True)
class Camera:
    """Degrees. At `yaw` 0 it looks along +X, at 90 along +Y; `pitch` is upward; `fov` is horizontal."""

    position: Point3
    yaw: float
    pitch: float = 0.0
    fov: float = FIELD_OF_VIEW

    def __post_init__(self) -> None:
        if not (all(map(isfinite, (*self.position, self.yaw, self.pitch))) and 0 < self.fov < 180):
            raise InputError("A camera needs finite numbers, and a field of view between 0° and 180°.")

    @classmethod
    def looking_at(cls, position: Point3, focus: Point3, fov: float = FIELD_OF_VIEW) -> Camera:
        """From two points in the room. Looking straight down or up, it has +X to its right, as a plan has."""
        x, y, z = (end - start for start, end in zip(position, focus, strict=True))
        if not (x or y or z):
            raise InputError("A camera cannot look at its own position.")
        return cls(position, degrees(atan2(y, x)) if x or y else 90.0, degrees(atan2(z, hypot(x, y))), fov)

    @property
    def pose(self) -> NDArray[np.float64]:
        """[4, 4], camera to scene, in metres. The camera's X is right, Y down and Z forward, as in OpenCV."""
        c, s = cos(radians(self.yaw)), sin(radians(self.yaw))
        level, rise = cos(radians(self.pitch)), sin(radians(self.pitch))
        axes = (s, -c, 0, 0), (c * rise, s * rise, -level, 0), (c * level, s * level, rise, 0)
        return np.array([*axes, (*self.position, 1)], float).T

    def in_grid(self, frame: Frame) -> Tensor:
        """The six numbers that `trace` takes: metres from the grid's corner, yaw, pitch and fov."""
        import torch  # rendering does not wait for it

        position = frame.to_grid(self.position) * frame.pitch
        return torch.tensor([*position, self.yaw - frame.angle, self.pitch, self.fov], dtype=torch.float32)


def focal_length(fov: float, width: int) -> float:
    """In pixels, for `fov` degrees across an image of that width."""
    return width / 2 / tan(radians(fov) / 2)
