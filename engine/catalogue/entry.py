"""What every source of furniture offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engine.geometry.mesh import Part
from engine.room import Point2, Point3
from engine.tables.rule import Mount

SHAPE_CELLS = 16


@dataclass(frozen=True)
class Credit:
    """What a licence asks to be said of a model."""

    title: str
    creator: str
    licence: str


@dataclass(frozen=True)
class Entry:
    """A model at its natural size: front to -Y, its base's centre at the origin."""

    id: str  # <library>/<id>
    label: str
    kind: str
    design: str  # shared by the sizes of one design
    title: str
    size: Point3
    mount: Mount = "floor"
    made_to_measure: bool = False  # takes any width; a curtain also any height
    footprint: tuple[Point2, ...] | None = None  # where its plan is not a rectangle
    # Where things can stand on it, as a share of its height; None if nowhere.
    surface: float | None = None
    credit: Credit | None = None
    finish: str | None = None  # such as "wood": pieces that have one look best with the same


class Library(Protocol):
    """A source of furniture models."""

    @property
    def name(self) -> str: ...

    @property
    def entries(self) -> Sequence[Entry]: ...

    @property
    def unoffered(self) -> Sequence[Entry]:
        """Models that retrieval does not choose from, but that a saved scene may hold."""
        ...

    def shapes(self, entries: Sequence[Entry]) -> NDArray[np.bool_]:
        """[N, 16, 16, 16] over each entry's own box (x, y, z): the cells that it touches or encloses."""
        ...

    def parts(self, entry: Entry, size: Point3, style: str | None) -> tuple[Part, ...]:
        """Its mesh with a tight box of exactly `size`. Equal calls give the same objects while cached."""
        ...
