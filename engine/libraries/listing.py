"""What a library says about its models, before any mesh is read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.catalogue.entry import Credit
from engine.errors import InputError
from engine.libraries.kinds import Kind, suits_elevation
from engine.room import Point3

Rotation = tuple[float, ...]  # nine numbers, row by row: the file's axes to ours


class Problem(NamedTuple):
    model: str
    reason: str

    def __str__(self) -> str:
        return f"{self.model}: {self.reason}"


class Model(NamedTuple):
    id: str
    path: str
    title: str
    kinds: tuple[Kind, ...]  # what it may be; its size decides
    rotation: Rotation
    size: Point3 | None = None  # if the library states it
    units: tuple[float, ...] = ()  # metres that a unit of the file may be, the likeliest first
    rescale: bool = False  # when no unit fits, scale it to a typical size
    elevation: float | None = None
    credit: Credit | None = None


@dataclass
class Listing:
    layout: str  # such as "ShapeNetCore"
    name: str | None = None  # in place of the file's or the folder's
    models: list[Model] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    unclassified: int = 0  # models of no class that a room is furnished with


@cache
def rotation_for(up: str, front: str) -> Rotation:
    """From axes such as "+y" and "-z" to Z up and front to -Y."""
    top, ahead = (np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1) for axis in (up, front))
    if top @ ahead:
        raise InputError(f"Up ({up}) and front ({front}) must be different axes.")
    return tuple((np.array([np.cross(top, ahead), -ahead, top]) + 0.0).ravel().tolist())


def real_size(model: Model, extent: Point3) -> tuple[Kind, Point3]:
    """The kind and the size in metres of a model whose box is `extent` in its file's units."""
    kinds = model.kinds
    if model.elevation is not None:
        kinds = tuple(kind for kind in kinds if suits_elevation(kind, model.elevation)) or kinds
    for readings in _readings(model, kinds, extent):
        if possible := [(kind, size) for kind, size in readings if kind.holds(size)]:
            return min(possible, key=lambda reading: reading[0].oddness(reading[1]))
    label = kinds[0].label.replace("_", " ")
    if model.rescale:
        sides = " : ".join(f"{side / max(extent):.2f}" for side in extent)
        raise InputError(f"Width : depth : height of {sides} suits no {label}; is it turned or on its side?")
    sides = " x ".join(f"{side:.2f}" for side in model.size or _scaled(extent, model.units[0]))
    raise InputError(f"A size of {sides} m suits no {label}.")


def _readings(model: Model, kinds: tuple[Kind, ...], extent: Point3) -> Iterator[list[tuple[Kind, Point3]]]:
    """Groups of (kind, size), the most trusted first."""
    if model.size:
        yield [(kind, model.size) for kind in kinds]
        return
    for units in (model.units[:1], model.units[1:]):
        yield [(kind, _scaled(extent, unit)) for unit in units for kind in kinds]
    if model.rescale:
        yield [(kind, _scaled(extent, kind.natural_scale(extent))) for kind in kinds]


def _scaled(extent: Point3, factor: float) -> Point3:
    return round(extent[0] * factor, 4), round(extent[1] * factor, 4), round(extent[2] * factor, 4)
