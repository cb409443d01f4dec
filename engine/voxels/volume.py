"""The semantic volume, and where its voxels lie in the room."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import InputError
from engine.tables.classes import label_and_kind

Grid = tuple[int, int, int]  # the most voxels that a room may take

EMPTY = 0  # channel 0; channel i is classes[i - 1]
GRID, LARGE_GRID = (32, 32, 16), (64, 64, 32)

# A floor plan is uint8 [X, Y]: these bits for each column of voxels.
INSIDE, DOOR, WINDOW, PASSAGE = 1, 2, 4, 8


def grid_holding(side: int) -> Grid:
    """The smallest grid for floor plans of that many voxels a side."""
    return GRID if side <= GRID[0] else LARGE_GRID


def grid_named(text: str) -> Grid:
    """From "64" or "64x64x32"."""
    numbers = text.lower().replace("×", " ").replace("x", " ").replace(",", " ").split()
    for grid in (GRID, LARGE_GRID):
        if numbers in ([str(grid[0])], list(map(str, grid))):
            return grid
    raise InputError(f"There is no grid {text[:40]!r}; choose 32 (32x32x16) or 64 (64x64x32).")


@dataclass(frozen=True)
class Frame:
    """A grid over the room's bounding box, along its main walls.

    In plan `pitch` is within half a voxel a side of `stride`, so that the outer walls fall on voxel
    faces. Voxel (i, j, k) spans grid coordinates i..i+1, j..j+1, k..k+1.
    """

    origin: tuple[float, float]  # room coordinates of grid (0, 0)
    angle: float  # degrees counter-clockwise from the room's X axis to the grid's
    pitch: tuple[float, float, float]  # metres a voxel
    shape: tuple[int, int, int]
    stride: float

    @cached_property
    def _rotation(self) -> NDArray[np.float64]:
        c, s = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])

    def to_room(self, points: ArrayLike) -> NDArray[np.float64]:
        """Grid coordinates [..., 3] to metres in the room."""
        return (np.asarray(points) * self.pitch) @ self._rotation.T + (*self.origin, 0.0)

    @cached_property
    def centres(self) -> NDArray[np.float64]:
        """[2, X, Y]: the room's x and y, in metres, at the middle of each column."""
        cells = np.moveaxis(np.indices((*self.shape[:2], 1)), 0, -1)[:, :, 0] + 0.5
        return np.moveaxis(self.to_room(cells), -1, 0)[:2]

    def to_grid(self, points: ArrayLike) -> NDArray[np.float64]:
        """Metres in the room [..., 3] to grid coordinates."""
        return ((np.asarray(points) - np.array([*self.origin, 0.0])) @ self._rotation) / self.pitch


class SketchBox(NamedTuple):
    """A piece that the planner placed: the voxels from `low` up to, but not including, `high`."""

    name: str  # a kind such as "wardrobe", or a class
    low: tuple[int, int, int]
    high: tuple[int, int, int]


Sketch = tuple[SketchBox, ...]


def labels_among(names: tuple[str, ...]) -> tuple[str, ...]:
    """The classes that these kinds and classes belong to, each once."""
    return tuple(dict.fromkeys(label_and_kind(name)[0] for name in names))


@dataclass(frozen=True, eq=False)
class Volume:
    """Class probabilities [*frame.shape, 1 + classes]. Voxels outside the room are empty."""

    probabilities: NDArray[np.float32]
    classes: tuple[str, ...]
    frame: Frame
    plan: NDArray[np.uint8]
    by_kind: "Volume | None" = None  # the same with a channel for each kind, from a model that knows kinds
    sketch: Sketch = ()  # that it was drawn from

    def merged(self, classes: tuple[str, ...]) -> "Volume":
        """This volume of kinds, with a channel for each of `classes`. Kinds of other classes become empty."""
        labels = [label_and_kind(name)[0] for name in self.classes]
        channels = [EMPTY, *(classes.index(label) + 1 if label in classes else EMPTY for label in labels)]
        merge = np.eye(len(classes) + 1, dtype=np.float32)[channels]
        summed = self.probabilities @ merge  # by columns: one large product sets numpy's threads spinning
        return Volume(summed, classes, self.frame, self.plan, self, self.sketch)

    @classmethod
    def of_labels(
        cls, labels: NDArray[np.uint8], classes: tuple[str, ...], frame: Frame, plan: NDArray[np.uint8]
    ) -> "Volume":
        return cls(np.eye(len(classes) + 1, dtype=np.float32)[labels], classes, frame, plan)

    @cached_property
    def labels(self) -> NDArray[np.uint8]:
        """The likeliest channel of each voxel."""
        return self.probabilities.argmax(-1).astype(np.uint8)


@dataclass(frozen=True)
class PackedVolume:
    """A volume as a scene keeps it: the two likeliest channels of each voxel, and how they share it."""

    classes: tuple[str, ...]
    stride: float
    shape: tuple[int, int, int]
    voxels: bytes  # zlib of uint8 [3, *shape]: the label, the runner-up, and its share in 255ths
    by_kind: "PackedVolume | None" = None
    sketch: Sketch | None = None

    @classmethod
    def of(cls, volume: Volume) -> "PackedVolume":
        rest = volume.probabilities.reshape(-1, len(volume.classes) + 1).copy()
        rows, labels = np.arange(len(rest)), volume.labels.ravel()
        first = rest[rows, labels]
        rest[rows, labels] = 0
        second = rest[rows, runners_up := rest.argmax(1)]
        share = np.minimum((255 * second / (first + second)).round(), 127)  # under half: labels stay exact
        layers = np.array([labels, runners_up * (share > 0), share], np.uint8)
        frame, voxels = volume.frame, zlib.compress(layers.tobytes())
        kinds = cls.of(replace(volume.by_kind, sketch=())) if volume.by_kind else None
        return cls(volume.classes, frame.stride, frame.shape, voxels, kinds, volume.sketch or None)

    def layers(self) -> NDArray[np.uint8]:
        """[3, *shape]. Raises InputError if the bytes are damaged."""
        try:
            data = zlib.decompressobj().decompress(self.voxels, 3 * prod(self.shape) + 1)
            layers = np.frombuffer(data, np.uint8).reshape(3, *self.shape)
        except (zlib.error, ValueError) as error:
            raise InputError("'volume.voxels' is damaged, or not of the volume's shape.") from error
        if layers[:2].max() > len(self.classes):
            raise InputError("'volume.voxels' has more classes than 'volume.classes' names.")
        return layers

    def unpacked(self, frame: Frame, plan: NDArray[np.uint8]) -> Volume:
        labels, second, share = self.layers()
        channels, weight = np.eye(len(self.classes) + 1, dtype=np.float32), share[..., None] / np.float32(255)
        probabilities, sketch = channels[labels] * (1 - weight) + channels[second] * weight, self.sketch or ()
        kinds = replace(self.by_kind.unpacked(frame, plan), sketch=sketch) if self.by_kind else None
        return Volume(probabilities, self.classes, frame, plan, kinds, sketch)
