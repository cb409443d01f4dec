"""The worktops that follow from where a kitchen's appliances and tall units stand.

Nothing here is left to chance. The generator has to infer the worktops from the boxes of the appliances, and
draws ragged halves wherever it has a choice.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.geometry.footprints import aisle_of, boxes_meet
from engine.geometry.spans import Span, free_spans, widened
from engine.room import TOUCH, Point3, Wall
from engine.scene import Piece
from trainer.synth.builder import RoomBuilder, at_wall, way_round

DEPTH, WORKTOP, TOP = 0.6, 0.9, 2.15
PAST = 1.4  # how far a worktop goes past its last appliance, if nothing ends it within `LEFT_OVER` more
LEFT_OVER = 0.7
SLIVER = 0.15  # no base unit is narrower


class Fit(NamedTuple):
    """How much space a kitchen's pieces get, in metres."""

    landing: float  # the least worktop beside an appliance, a blind corner not counted
    between: float  # and between the sink and the stove
    aisle: float


ROOMY, SNUG, TINY = Fit(0.4, 0.45, 0.9), Fit(0.3, 0.3, 0.87), Fit(0.0, 0.3, 0.68)


@dataclass(frozen=True)
class Run:
    """A stretch of wall, in metres from its start."""

    wall: Wall
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def piece(self, label: str, kind: str, depth: float, bottom: float, top: float) -> Piece:
        """A piece as long as the stretch."""
        size = (self.length, depth, top - bottom)
        return at_wall(self.wall, (self.start + self.end) / 2, label, kind, size, bottom)


class Unit(NamedTuple):
    """A piece on trial, `along` a wall. It is much quicker to make than a `Piece`."""

    along: float
    label: str
    kind: str
    size: Point3
    bottom: float = 0.0


@dataclass
class KitchenSide:
    """A free stretch of wall while appliances are tried on it."""

    free: Run
    lofty: list[Span]  # where the wall is free above the worktop too
    fit: Fit
    faces_a_run: bool = False  # across a galley's aisle
    # At its start and its end: how far along its wall the corner is where it meets another side, if it does.
    corners: list[float | None] = field(default_factory=lambda: [None, None])
    units: list[Unit] = field(default_factory=list)

    @property
    def is_joined(self) -> bool:
        return self.corners != [None, None]

    def clear_of_corners(self, by: float) -> Span:
        """The part that is so far from its blind corners."""
        before, after = self.corners
        return (
            self.free.start if before is None else before + DEPTH + by,
            self.free.end if after is None else after - DEPTH - by,
        )

    @property
    def usable(self) -> Span:
        """Where an appliance may stand."""
        return self.clear_of_corners(self.fit.landing)

    def taken(self, *labels: str) -> list[Span]:
        """By its units of those classes."""
        return [widened((u.along, u.along), u.size[0] / 2) for u in self.units if u.label in labels]

    def beside_tall_units(self) -> Span:
        """The usable part that lies on the worktop's side of them."""
        (low, high), tall = self.usable, self.taken("refrigerator", "cabinet")
        if not tall:
            return low, high
        first, last = min(tall)[0], max(tall)[1]
        worktop_first = self.corners[0] is not None or (self.corners[1] is None and first - low > high - last)
        return (low, first) if worktop_first else (last, high)

    def worktop(self) -> Run:
        """From the sink, the stove or the corner on to what ends it. In a galley, also from tall units."""
        free, tall = self.free, self.taken("refrigerator", "cabinet")
        fixed = [at for span in self.taken("sink", "stove") for at in span]
        fixed += [end for end, at in zip((free.start, free.end), self.corners, strict=True) if at is not None]
        if not fixed:
            low, high = self.beside_tall_units()
            if not self.faces_a_run or high - low < ROOMY.landing:
                return replace(free, end=free.start)
            fixed = [high if low == free.start else low]
        first, last = min(fixed), max(fixed)
        start = free.start if first - free.start < PAST + LEFT_OVER else first - PAST
        end = free.end if free.end - last < PAST + LEFT_OVER else last + PAST
        start = max((high for _, high in tall if high <= first + TOUCH), default=start)
        end = min((low for low, _ in tall if low >= last - TOUCH), default=end)
        return Run(free.wall, start, end)


@dataclass(frozen=True)
class KitchenLayout:
    """The appliances, the hood, tall units and base units, with the worktops that they make up."""

    runs: list[Run]
    pieces: list[Piece]
    aisles: list[Piece]

    def add_to(self, builder: RoomBuilder) -> bool:
        """False, with nothing added, if it does not fit."""
        if not builder.add(*self.pieces, free=self.aisles):
            return False
        for aisle in self.aisles:  # more for what is placed later, which the networks may put a voxel off
            builder.keep_free(way_round(aisle, front=0.1, sides=0.15))
        return True


def with_base_units(sides: Sequence[KitchenSide]) -> KitchenLayout | None:
    """None if one would be too narrow, or a piece would stand in another's aisle."""
    runs, pieces, aisles = [], [], []
    for side in sides:
        run, (before, after), fit = side.worktop(), side.corners, side.fit
        start = run.start if before is None else before + DEPTH  # the run before it fills the corner
        gaps = free_spans((start, run.end), side.taken("sink", "stove"))
        if any(TOUCH < high - low < max(fit.landing, SLIVER) - TOUCH for low, high in gaps):
            return None
        gaps = [rest for gap in gaps for rest in free_spans(gap, side.taken("dishwasher"))]
        units = [Run(run.wall, *gap) for gap in gaps if gap[1] - gap[0] > TOUCH]
        own = [at_wall(run.wall, *unit) for unit in side.units]
        pieces += own + [unit.piece("cabinet", "kitchen_base", DEPTH, 0, WORKTOP) for unit in units]
        fronts = [piece for piece in own if piece.label in ("refrigerator", "cabinet")]
        if run.length:
            runs.append(run)
            open_run = Run(run.wall, start, run.end if after is None else after - DEPTH)
            fronts += [open_run.piece("cabinet", "", DEPTH, 0, WORKTOP)] if open_run.length > TOUCH else []
        # Inset at the sides, which a radiator or a deeper refrigerator may graze.
        ways = (aisle_of(front, DEPTH + fit.aisle - front.size[1]) for front in fronts)
        aisles += [way_round(way, front=0, sides=-min(0.08, way.size[0] / 4)) for way in ways]
    cramped = any(boxes_meet(aisle, piece) for aisle in aisles for piece in pieces if piece.on_floor)
    has_worktop = any(p.kind == "kitchen_base" and p.size[0] > SNUG.between - TOUCH for p in pieces)
    return KitchenLayout(runs, pieces, aisles) if has_worktop and not cramped else None
