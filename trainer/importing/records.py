"""What every source hands to the shared preparation. Metres throughout."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from math import ceil, radians, tan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.room import Point3, Room
from engine.scene import Scene

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

WORKING_SIDE = 320  # pixels; ten to each pixel of a view
FLIP_Y_AND_Z = np.diag([1.0, -1.0, -1.0, 1.0])  # between OpenGL's camera axes and a Capture's


class Reason(StrEnum):
    UNREADABLE = "unreadable or incomplete"
    LISTED_AS_BAD = "listed as faulty by the data set"
    OTHER_TYPE = "another type of room"
    BAD_POSE = "unusable pose"
    POOR_PICTURE = "too small or too dark"
    LITTLE_DEPTH = "too little depth"
    FEW_LABELS = "mostly unlabelled"
    NO_FLOOR = "no floor in view"
    WARPED = "floor or walls not flat"
    SCALE = "depth of the wrong scale"
    OUTSIDE = "camera outside the room"
    FACING_AWAY = "not facing the room's centre"
    NARROW = "too narrow or too steep a view"
    TOO_LARGE = "room larger than the grid"


class Skip(Exception):
    """A frame or room is left out and counted. `excess` is how many times too long its depths look."""

    def __init__(self, reason: Reason, detail: str = "", excess: float | None = None) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail, self.excess = reason, detail, excess


@dataclass(frozen=True)
class Omission:
    name: str
    reason: Reason
    detail: str = ""
    excess: float | None = None


@contextmanager
def noting(omissions: list[Omission], *names: str) -> Iterator[None]:
    """Turn a Skip into an omission for each name."""
    try:
        yield
    except Skip as skip:
        omissions += [Omission(name, skip.reason, skip.detail, skip.excess) for name in names]


@contextmanager
def reading() -> Iterator[None]:
    """Whatever a damaged file makes its parser raise costs that file, and not the import."""
    try:
        with np.errstate(all="ignore"):
            yield
    except Skip:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise Skip(Reason.UNREADABLE, cause[:200]) from error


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
        depth, labels = self.depth[rows, columns], self.labels[rows, columns]
        return replace(
            self, depth=depth, labels=labels, lens=Intrinsics(lens.fx / step, lens.fy / step, cx, cy)
        )

    def thinned(self) -> "Capture":
        """Every nth pixel. Averaging would invent depths between near and far."""
        step = ceil(max(self.depth.shape) / WORKING_SIDE)
        every = slice(step // 2, None, step)
        return self.cropped(every, every)

    def from_ray_lengths(self) -> "Capture":
        """For a source whose depth is the distance from the camera."""
        return replace(self, depth=self.depth / np.linalg.norm(self.lens.rays(self.depth.shape), axis=-1))


@dataclass(frozen=True)
class Visit:
    """Frames whose poses share a world, or one frame with no pose. They are read when they are needed."""

    place: str  # equal for visits to one room, which are held out together
    frames: dict[str, Callable[[], Capture]]
    room: Room | None = None  # in the poses' world, with its floor at z = 0
    size: Point3 | None = None  # of a room that is known, but not in the poses' world
    held_out: bool = False  # by the data set's own split


@dataclass(frozen=True)
class Layout:
    """A furnished room to take `views` views of."""

    place: str
    scene: Scene
    views: int


Find = Visit | Layout | Omission


@dataclass(frozen=True)
class Source:
    """`jobs` each read a share of the source, and may run at the same time."""

    jobs: Sequence[tuple[str, Callable[[], Iterable[Find]]]]
    omissions: Sequence[Omission] = ()
    notes: Sequence[str] = ()
    depth_scale: float | None = None  # the stored units to a metre that were assumed


def jobs_of(visits: Iterable[Visit]) -> list[tuple[str, Callable[[], Iterable[Find]]]]:
    return [(visit.place, (visit,).__iter__) for visit in visits]


@dataclass(frozen=True)
class Options:
    """What a user may tell a source. None leaves it to the source."""

    room_type: str
    depth_scale: float | None = None
    depth_kind: str | None = None
    label_offset: int | None = None
    categories: Path | None = None
    fov: float | None = None
    depth_model: str | None = None
    label_model: str | None = None
    device: str | None = None
    views: int | None = None
