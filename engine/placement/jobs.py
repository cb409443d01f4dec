"""One instance waiting to be furnished, and the ways in which it might be."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.entry import Entry
from engine.geometry.footprints import Span, yaw_facing
from engine.retrieval.instances import Instance
from engine.retrieval.retrieve import Match
from engine.room import Wall
from engine.tables.classes import rule_for
from engine.tables.rule import Rule
from engine.voxels.volume import Frame

# Costs are in voxels, like the Chamfer distance that they are added to.
WALL_REACH = {"always": 1.3, "often": 0.45, "never": 0.0}  # metres that a blob may be from its wall
PER_VOXEL_FROM_WALL = 0.6
HEMMED_IN = 1.0  # a front with no floor before it
ASKEW = 0.6  # a wall at 45 degrees to the blob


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
    id: int
    match: Match
    scores: NDArray[np.float32]  # [entries, turns]; infinite for kinds that the room does without
    frame: Frame
    walls: Sequence[Wall]
    latitude: int = 1  # it may move this many times as far as usual, and try more models

    @property
    def instance(self) -> Instance:
        return self.match.instance

    @property
    def rule(self) -> Rule:
        return self.match.stock.rule

    def yaw_of(self, turn: int) -> float:
        return (self.frame.angle + 360 * turn / self.match.stock.turns) % 360

    def turn_of(self, yaw: float) -> int:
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
            share = (min(high, wall.length) - max(low, 0)) / (high - low)
            if gap > WALL_REACH["always"] * self.latitude or share < 0.3:
                continue
            quarters = (yaw_facing(wall.inward) - self.frame.angle) / 90
            cost = (
                PER_VOXEL_FROM_WALL * max(gap / self.frame.stride - 0.4, 0)
                + 2 * ASKEW * abs(quarters - round(quarters))
                + HEMMED_IN * self.instance.hemmed[round(quarters) % 4]
                + 2 * (1 - share)
            )
            found.append(Backing(wall, self.turn_of(yaw_facing(wall.inward)), (low, high), gap, cost))
        return sorted(found, key=lambda backing: backing.cost + float(self.scores[:, backing.turn].min()))
