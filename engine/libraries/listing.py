"""What a library says about its models, and what measuring their meshes adds."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.catalogue.entry import SHAPE_CELLS, Credit
from engine.errors import InputError
from engine.room import Point3
from engine.tables.library_kind import LibraryKind

SHAPE_BYTES = SHAPE_CELLS**3 // 8
Rotation = tuple[float, ...]  # nine numbers, row by row: the file's axes to ours


class Problem(NamedTuple):
    """Why a model was skipped, or is incomplete."""

    model: str
    reason: str

    def __str__(self) -> str:
        return f"{self.model}: {self.reason}"


class Model(NamedTuple):
    """What is known of a model before its mesh is read."""

    id: str
    path: str
    title: str
    kinds: tuple[LibraryKind, ...]  # what its name allows, of which its size picks one; none if not furniture
    rotation: Rotation
    size: Point3 | None = None  # if the library states it
    units: tuple[float, ...] = ()  # metres that a unit of the file may be, the likeliest first
    rescale: bool = False  # when no unit fits, scale it to a typical size
    elevation: float | None = None
    credit: Credit | None = None
    other_kinds: tuple[LibraryKind, ...] = ()  # what else its name mentions, should no size suit `kinds`
    pack: str | None = None  # models of one pack share a scale; None where the scale is not to be estimated
    original: str | None = None  # shared by files that may be one model in several formats


class Measurement(NamedTuple):
    """What is learnt from a model's mesh, and kept in the index."""

    extent: Point3 = (1.0, 1.0, 1.0)  # in our axes and the file's units
    surface: float | None = None
    notch: tuple[float, float] | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None
    shape: bytes = bytes(SHAPE_BYTES)  # packed bits


@dataclass
class Listing:
    """A library's contents, before any mesh is read."""

    layout: str  # such as "ShapeNetCore"
    name: str | None = None  # in place of the file's or the folder's
    models: list[Model] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    unclassified: list[str] = field(default_factory=list)  # of no class that a room is furnished with


@cache
def rotation_for(up: str, front: str) -> Rotation:
    """From axes such as "+y" and "-z" to Z up and front to -Y."""
    top, ahead = (np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1) for axis in (up, front))
    if top @ ahead:
        raise InputError(f"Up ({up}) and front ({front}) must be different axes.")
    return tuple((np.array([np.cross(top, ahead), -ahead, top]) + 0.0).ravel().tolist())
