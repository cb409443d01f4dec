"""One instance waiting to be furnished, and the ways in which it might be."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.entry import Entry
from engine.geometry.footprints import distance_to_box, yaw_facing
from engine.geometry.spans import Span, overlap
from engine.placement import tuning
from engine.retrieval.instances import Instance
from engine.retrieval.retrieve import Match
from engine.room import Wall
from engine.scene import Piece
from engine.tables.classes import rule_for
from engine.tables.rule import Mount, Rule
from engine.voxels.volume import Frame


@dataclass(frozen=True)
class Backing:
    """A wall that a blob might back onto."""

    wall: Wall
    turn: int  # the column of the match that faces away from it
    span: Span  # the blob's stretch of it
    gap: float
    cost: float

    @property
    def middle(self) -> float:
        return (self.span[0] + self.span[1]) / 2


@dataclass(frozen=True)
class Option:
    """A model in one stance. `cost` is equation 3 plus what the room has to say."""

    entry: Entry
    turn: int
    cost: float
    backing: Backing | None = None

    @property
    def rule(self) -> Rule:
        return rule_for(self.entry.label, self.entry.kind)


@dataclass(frozen=True, eq=False)
class Job:
    """An instance to furnish; `id` is its index in the retrieval."""

    id: int
    match: Match
    scores: NDArray[
        np.float32
    ]  # [entries, turns]; infinite for other kinds, and those that the room does without
    frame: Frame
    walls: Sequence[Wall]
    latitude: int = 1  # it may move this many times as far as usual, and try more models
    owned: Piece | None = None  # the user's own piece that it becomes, which is never resized

    @property
    def instance(self) -> Instance:
        return self.match.instance

    @property
    def rule(self) -> Rule:
        return self.instance.rule

    @property
    def mount(self) -> Mount:
        """What most likely holds it."""
        return self.instance.mounts[0]

    def gap_to(self, piece: Piece) -> float:
        """Metres in plan from the blob's centre to a piece's box."""
        return distance_to_box(piece, self.instance.centre)

    def yaw_of(self, turn: int) -> float:
        """Degrees in the room for a column of `scores`."""
        return (self.frame.angle + 360 * turn / self.match.stock.turns) % 360

    def turn_of(self, yaw: float) -> int:
        """The column of `scores` that is nearest to a yaw."""
        turns = self.match.stock.turns
        return round((yaw - self.frame.angle) * turns / 360) % turns

    def extent_across(self, yaw: float) -> float:
        """The blob's width, in metres, as a piece at this yaw would measure it."""
        c, s = cos(radians(yaw)), sin(radians(yaw))
        reaches = [x * c + y * s for x, y in self.instance.corners]
        return max(reaches) - min(reaches)

    @cached_property
    def backings(self) -> list[Backing]:
        """The walls within reach, likeliest first."""
        found = []
        for wall in self.walls:
            if (out := wall.locate(self.instance.centre[:2])[1]) <= 0 or out > 3.5:
                continue
            alongs, outs = zip(*map(wall.locate, self.instance.corners), strict=True)
            low, high, gap = min(alongs), max(alongs), max(min(outs), 0.0)
            share = overlap((low, high), (0, wall.length)) / (high - low)
            if gap > tuning.WALL_REACH["always"] * self.latitude or share < tuning.LEAST_ON_WALL:
                continue
            quarters = (yaw_facing(wall.inward) - self.frame.angle) / 90
            cost = (
                tuning.PER_VOXEL_FROM_WALL * max(gap / self.frame.stride - 0.4, 0)
                + 2 * tuning.ASKEW * abs(quarters - round(quarters))
                + tuning.HEMMED_IN * self.instance.hemmed[round(quarters) % 4]
                + tuning.PAST_THE_WALL * (1 - share)
            )
            found.append(Backing(wall, self.turn_of(yaw_facing(wall.inward)), (low, high), gap, cost))
        return sorted(found, key=lambda backing: backing.cost + float(self.scores[:, backing.turn].min()))
