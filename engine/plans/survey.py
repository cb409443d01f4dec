"""One level as a reader finds it, before anything is joined up. Metres, Z up, floor at z = 0."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from shapely import Polygon

from engine.room import Hinge, Opening, OpeningKind, Point2
from engine.scene import Piece


class WallLine(NamedTuple):
    """A wall's centre line; with no thickness, one face of a wall."""

    start: Point2
    end: Point2
    thickness: float = 0.0
    height: float | None = None


@dataclass(frozen=True)
class Floor:
    """A room's outline. What the file leaves open is taken from labels, walls and contents."""

    outline: Polygon
    name: str = ""
    height: float | None = None
    type: str | None = None
    openings: tuple[Opening, ...] | None = None  # only where the file has them exactly, room by room


@dataclass(frozen=True)
class LooseOpening:
    """A door, a window or a passage, anywhere in the thickness of its wall and linked to no room."""

    kind: OpeningKind
    start: Point2
    end: Point2
    bottom: float | None = None  # None is the usual one
    top: float | None = None
    swing: Literal["left", "right", "slide"] | None = None  # the side, looking from `start` to `end`
    hinge: Hinge | None = None


class Label(NamedTuple):
    """Text on the plan, which may name the room that it lies in."""

    text: str
    at: Point2


@dataclass(frozen=True)
class Survey:
    """`walls` run on through doors and windows. If there are any, an edge of a floor with none is open."""

    floors: tuple[Floor, ...]
    walls: tuple[WallLine, ...] = ()
    openings: tuple[LooseOpening, ...] = ()
    pieces: tuple[Piece, ...] = ()  # as `furniture.recognised` gives them; their names need not be unique
    labels: tuple[Label, ...] = ()
    height: float | None = None  # of a ceiling that neither its floor nor its walls give
    left_out: tuple[str, ...] = ()  # the names of things that are no furniture
    notes: tuple[str, ...] = ()
    style: str | None = None
