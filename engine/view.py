"""One depth-and-label view of a room, and its JSON file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from engine.camera import FIELD_OF_VIEW, Camera
from engine.errors import InputError
from engine.io.files import write_atomically
from engine.io.json_input import Length, Number, Record, naming, read_json, validate

MAX_SIDE = 1024  # pixels
MAX_DEPTH = 100.0


@dataclass(frozen=True, eq=False)
class View:
    """Rows run from the top. The camera is in the room's coordinates."""

    depth: NDArray[np.float32]  # [H, W] metres along the optical axis; 0 where unknown
    labels: NDArray[np.uint8]  # [H, W]; 0 is wall, floor or ceiling, i is classes[i - 1]
    classes: tuple[str, ...]
    camera: Camera

    def __post_init__(self) -> None:
        if self.depth.ndim != 2 or not self.depth.size or self.depth.shape != self.labels.shape:
            raise InputError("The depth and label images must have the same width and height.")
        if self.labels.max() > len(self.classes):
            raise InputError(f"It has the label {self.labels.max()}, but only {len(self.classes)} classes.")
        if not (self.depth <= MAX_DEPTH).all():
            raise InputError(f"Depths must be metres, up to {MAX_DEPTH:g}; these may be millimetres.")


class _Camera(Record):
    position: tuple[Length, Length, Length]
    yaw: Number
    pitch: Annotated[Number, Field(ge=-90, le=90)] = 0.0
    fov: Annotated[Number, Field(ge=10, le=170)] = FIELD_OF_VIEW


_Sized = Field(min_length=1, max_length=MAX_SIDE)


class _View(Record):
    camera: _Camera
    classes: Annotated[tuple[str, ...], Field(max_length=255)]
    depth: Annotated[list[Annotated[list[Annotated[float, Field(ge=0, le=1e9)]], _Sized]], _Sized]
    labels: Annotated[list[Annotated[list[Annotated[int, Field(ge=0, le=255)]], _Sized]], _Sized]


def read_view(path: Path | str) -> View:
    """From the JSON that `write_view` writes. Raises InputError."""
    with naming(Path(path)):
        record = validate(_View, read_json(Path(path)))
        if len({*map(len, record.depth), *map(len, record.labels)}) > 1:
            raise InputError("All rows of the depth and label images must be equally long.")
        depth, labels = np.array(record.depth, np.float32), np.array(record.labels, np.uint8)
        return View(depth, labels, record.classes, Camera(**dict(record.camera)))


def write_view(path: Path | str, view: View) -> None:
    """As JSON, with depths to the millimetre."""
    data = {
        "camera": asdict(view.camera),
        "classes": view.classes,
        "depth": view.depth.astype(float).round(3).tolist(),
        "labels": view.labels.tolist(),
    }
    write_atomically(Path(path), json.dumps(data).encode())
