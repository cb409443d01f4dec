"""Match every instance of a volume against the catalogue. Nothing here depends on λ."""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.errors import InputError
from engine.retrieval.instances import Instance, find_instances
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

    def scores(self, collision_weight: float) -> NDArray[np.float32]:
        return self.chamfer + np.float32(collision_weight) * self.collision

    def best(self, collision_weight: float = 1.0) -> tuple[Entry, float]:
        """Equation 3 alone, with no regard to the room: the model, and its turn on the grid in degrees."""
        row, turn = divmod(int(self.scores(collision_weight).argmin()), self.stock.turns)
        return self.stock.entries[row], 360 * turn / self.stock.turns


@dataclass(frozen=True, eq=False)
class Retrieval:
    """An instance's id is its index in `matches` and `instances`."""

    frame: Frame
    matches: tuple[Match, ...]
    specks: tuple[Instance, ...]  # under their class's minimum size

    @property
    def instances(self) -> tuple[Instance, ...]:
        return tuple(match.instance for match in self.matches)


def retrieve(volume: Volume, catalogue: Catalogue, *, method: RetrievalMethod = "shape") -> Retrieval:
    """`method="box"` is the paper's baseline: blobs and models alike are taken as their filled boxes."""
    if method not in ("shape", "box"):
        raise InputError(f"There is no retrieval method {method!r}; choose shape or box.")
    stride, labels = volume.frame.stride, volume.labels

    def largest(label: str) -> tuple[float, float]:
        stock = stock_of(catalogue, label, stride, method)
        return stock.largest if stock else (inf, inf)

    matches, specks, occupied = [], [], labels != EMPTY
    found = list(find_instances(volume, largest))
    by_size = sorted(found, key=lambda instance: instance.count)
    biggest = {instance.label: instance for instance in by_size}
    too_few = by_size[-MOST_INSTANCES - 1].count if len(found) > MOST_INSTANCES else 0
    for instance in found:
        stock = stock_of(catalogue, instance.label, stride, method)
        least = stock.least_voxels(instance.mounts[0]) if stock else 2
        if rule_for(instance.label).built_in and instance is biggest[instance.label]:
            least = min(least, LEAST_BUILT_IN)
        if instance.count < max(least, too_few + 1):
            specks.append(instance)
            continue
        stock = stock or stand_in(instance, stride, method)
        others = occupied & (labels != volume.classes.index(instance.label) + 1)
        matches.append(Match(instance, stock, *stock.match(instance, others)))
    return Retrieval(volume.frame, tuple(matches), tuple(specks))
