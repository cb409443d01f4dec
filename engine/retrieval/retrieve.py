"""Match every instance of a volume against the catalogue. Nothing here depends on λ."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.errors import InputError
from engine.retrieval.instances import Instance, find_instances, furnishable_labels
from engine.retrieval.stock import Stock, stand_in, stock_of
from engine.scene import RetrievalMethod
from engine.tables.classes import rule_for
from engine.voxels.volume import EMPTY, Frame, Volume

LEAST_BUILT_IN = 4  # voxels
MOST_INSTANCES = 120  # a barely trained model draws hundreds; the smaller ones count as specks


@dataclass(frozen=True, eq=False)
class Match:
    """Both terms of equation 3 for one instance, [entries, equal turns on the grid]."""

    instance: Instance
    stock: Stock
    chamfer: NDArray[np.float32]
    collision: NDArray[np.float32]

    @property
    def suits(self) -> NDArray[np.bool_]:
        """[entries]: the models of the instance's kind."""
        return self.stock.suiting(self.instance.kind)

    def scores(self, collision_weight: float) -> NDArray[np.float32]:
        """Equation 3; infinite for models of another kind."""
        scores = self.chamfer + np.float32(collision_weight) * self.collision
        return np.where(self.suits[:, None], scores, np.float32(inf))

    def best(self, collision_weight: float = 1.0) -> tuple[Entry, float]:
        """Equation 3 alone, with no regard to the room: the model, and its turn on the grid in degrees."""
        row, turn = divmod(int(self.scores(collision_weight).argmin()), self.stock.turns)
        return self.stock.entries[row], 360 * turn / self.stock.turns


@dataclass(frozen=True, eq=False)
class Retrieval:
    """An instance's id is its index in `matches` and `instances`."""

    frame: Frame
    matches: tuple[Match, ...]
    specks: tuple[Instance, ...]  # under their kind's minimum size
    by_kind: bool = False  # whether the volume knew kinds

    @property
    def instances(self) -> tuple[Instance, ...]:
        return tuple(match.instance for match in self.matches)


def with_kind(retrieval: Retrieval, label: str, kind: str, count: int) -> Retrieval:
    """With the `count` instances of a class that are most like one of its kinds taken as that kind."""

    def misfit(match: Match) -> float:
        own = match.stock.of_kind(kind) & match.stock.mounted(match.instance.mounts[0])
        return float(match.chamfer[own].min(initial=inf)) if match.instance.label == label else inf

    chosen = [match for match in sorted(retrieval.matches, key=misfit)[:count] if misfit(match) < inf]
    matches = (
        replace(m, instance=replace(m.instance, kind=kind)) if m in chosen else m for m in retrieval.matches
    )
    return replace(retrieval, matches=tuple(matches))


def retrieve(volume: Volume, catalogue: Catalogue, *, method: RetrievalMethod = "shape") -> Retrieval:
    """`method="box"` is the paper's baseline: blobs and models alike are taken as their filled boxes."""
    if method not in ("shape", "box"):
        raise InputError(f"There is no retrieval method {method!r}; choose shape or box.")
    stride, labels = volume.frame.stride, furnishable_labels(volume)

    def largest(label: str, kind: str | None) -> tuple[float, float]:
        stock = stock_of(catalogue, label, stride, method)
        return stock.largest(kind) if stock else (inf, inf)

    matches, specks, occupied = [], [], labels != EMPTY
    found = list(find_instances(volume, largest))
    by_size = sorted(found, key=lambda instance: instance.count)
    biggest = {instance.label: instance for instance in by_size}
    too_few = by_size[-MOST_INSTANCES - 1].count if len(found) > MOST_INSTANCES else 0
    for instance in found:
        stock = stock_of(catalogue, instance.label, stride, method)
        least = stock.least_voxels(instance.mounts[0], instance.kind) if stock else 2
        if volume.sketch:  # a lone voxel is a lamp only if one was asked for
            least = 1 if instance.sketched else max(least, 2)
        if rule_for(instance.label).built_in and instance is biggest[instance.label]:
            least = min(least, LEAST_BUILT_IN)
        if instance.count < max(least, too_few + 1):
            specks.append(instance)
            continue
        stock = stock or stand_in(instance, stride, method)
        others = occupied & (labels != instance.channel)
        matches.append(Match(instance, stock, *stock.match(instance, others)))
    return Retrieval(volume.frame, tuple(matches), tuple(specks), volume.by_kind is not None)
