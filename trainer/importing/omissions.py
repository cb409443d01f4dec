"""What an import leaves out, and why."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.errors import InputError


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
    """A `Skip`, with the name of what was left out."""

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
