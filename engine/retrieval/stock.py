"""The catalogue's models of one class, voxelised once for a stride."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import SHAPE_CELLS, Entry
from engine.retrieval.instances import Instance
from engine.retrieval.matching import Mask, ModelBank, Terms, VoxelModel
from engine.retrieval.voxel_models import turned_models, voxelise_model
from engine.room import Point3
from engine.scene import RetrievalMethod
from engine.tables.classes import furniture_classes, rule_for
from engine.tables.rule import Mount, Rule

SMALLEST_CUT = 0.6  # metres: made-to-measure models count as this wide and high towards the class minimum
MOST_CUT_BANKS = 400
SOLID = np.ones((SHAPE_CELLS,) * 3, bool)


class Stock:
    """Rows of every array follow `entries`; columns are the `turns` equal turns about Z."""

    def __init__(
        self, entries: Sequence[Entry], shapes: Sequence[Mask], stride: float, method: RetrievalMethod
    ) -> None:
        self.entries, self.stride, self.method = tuple(entries), stride, method
        self.rule = rule_for(entries[0].label)
        self.turns = self.rule.turns
        self.row_of = {entry.id: row for row, entry in enumerate(entries)}
        self.designs = np.array([zlib.crc32(entry.design.encode()) for entry in entries], np.uint64)
        sizes = np.array([(1.0, *e.size[1:]) if e.made_to_measure else e.size for e in entries], np.float32)
        angles = np.arange(self.turns) * 2 * np.pi / self.turns
        c, s = np.abs(np.cos(angles)), np.abs(np.sin(angles))
        plans = np.einsum("ek,kat->eta", sizes[:, :2] / stride, [[c, s], [s, c]])
        self.plans = plans.astype(np.float32)  # [entries, turns, 2]: voxels along X and Y
        self.bulks = np.log(sizes).sum(1)
        self.alone = np.array([rule_for(e.label, e.kind).alone for e in entries], np.float32)
        self.made_to_measure = np.array([entry.made_to_measure for entry in entries])
        self._masks: dict[object, Mask] = {}
        self._fixed_rows = [row for row, entry in enumerate(entries) if not entry.made_to_measure]
        self._cut_rows = [row for row, entry in enumerate(entries) if entry.made_to_measure]
        self._cut_shapes = [shapes[row].copy() for row in self._cut_rows]
        self._cut_banks: dict[tuple[int, int, int], ModelBank] = {}
        fixed = [m for row in self._fixed_rows for m in self._voxels(shapes[row], entries[row].size)]
        self._fixed_bank = ModelBank(fixed) if fixed else None
        counts = []
        for entry, shape in zip(entries, shapes, strict=True):
            size = entry.size
            if entry.made_to_measure:
                size = (min(size[0], SMALLEST_CUT), size[1], SMALLEST_CUT if self.rule.at_window else size[2])
            counts.append(int(voxelise_model(shape, size, stride).sum()))
        self._counts = np.array(counts)
        self._sides = np.array(
            [(np.inf if e.made_to_measure else max(e.size[:2]), min(e.size[:2])) for e in entries]
        )

    def suiting(self, kind: str | None) -> Mask:
        """The models for an instance of a kind.

        Unless a user's library has that kind, its models of no known kind serve too, if held in the same way.
        """
        key = ("suiting", kind)
        if key not in self._masks:
            label, own = self.entries[0].label, self.of_kind(kind)
            mounts, kinds = rule_for(label, kind).mounts, furniture_classes()[label].kinds if kind else {}
            general = np.array([e.kind not in kinds and e.mount in mounts for e in self.entries])
            suits = own if (own & ~self.made_to_measure).any() else own | general
            self._masks[key] = suits if kind and suits.any() else np.ones_like(own)
        return self._masks[key]

    def largest(self, kind: str | None) -> tuple[float, float]:
        """The greatest length and breadth of the models that suit a kind, in metres."""
        length, breadth = self._sides[self.suiting(kind)].max(0).tolist()
        return length, breadth

    def least_voxels(self, mount: Mount, kind: str | None = None) -> int:
        """Half the smallest model, since a blob often loses voxels to its neighbours."""
        if kind:
            return int(self._counts[self.suiting(kind)].min()) // 2
        held = self.mounted(mount)
        smallest = int((self._counts[held] if held.any() else self._counts).min())
        return max(2, smallest // 2, round(self.rule.speck / self.stride**3))

    def where(self, key: object, test: Callable[[Entry, Rule], bool]) -> Mask:
        """The entries that pass a test, remembered under `key`."""
        if key not in self._masks:
            self._masks[key] = np.array([test(e, rule_for(e.label, e.kind)) for e in self.entries])
        return self._masks[key]

    def of_kind(self, kind: str | None) -> Mask:
        return self.where(("kind", kind), lambda entry, _: entry.kind == kind)

    def mounted(self, mount: Mount) -> Mask:
        return self.where(mount, lambda entry, _: entry.mount == mount)

    def _voxels(self, shape: Mask, size: Point3) -> list[VoxelModel]:
        return turned_models(shape if self.method == "shape" else SOLID, size, self.stride, self.turns)

    def _cut_bank(self, across: int, width: int, height: int) -> ModelBank:
        """The made-to-measure models at a blob's width, in the turns where that runs along axis `across`."""
        key = (across, width, height if self.rule.at_window else 0)
        if key not in self._cut_banks:
            if len(self._cut_banks) >= MOST_CUT_BANKS:
                self._cut_banks.clear()
            models = []
            for row, shape in zip(self._cut_rows, self._cut_shapes, strict=True):
                _, depth, own_height = self.entries[row].size
                turned = self._voxels(shape, (width * self.stride, depth, key[2] * self.stride or own_height))
                models += [turned[turn] for turn in self._turns_across(across)]
            self._cut_banks[key] = ModelBank(models)
        return self._cut_banks[key]

    def _turns_across(self, axis: int) -> list[int]:
        return [turn for turn in range(self.turns) if (turn * 4 // self.turns) % 2 == axis]

    def match(self, instance: Instance, others: Mask) -> Terms:
        """Chamfer distance and collision, each [entries, turns]."""
        box = [high - low for low, high in zip(instance.low, instance.high, strict=True)]
        anchor = (instance.low[0] + box[0] // 2, instance.low[1] + box[1] // 2, instance.low[2])
        by_shape = self.method == "shape"
        blob, corner = (instance.mask, instance.corner) if by_shape else (np.ones(box, bool), instance.low)
        terms: NDArray[np.float32] = np.empty((2, len(self.entries), self.turns), np.float32)
        if self._fixed_bank:
            found = self._fixed_bank.match(blob, corner, anchor, others)
            terms[:, self._fixed_rows] = np.reshape(found, (2, -1, self.turns))
        for axis in (0, 1) if self._cut_rows else ():
            found = self._cut_bank(axis, box[axis], box[2]).match(blob, corner, anchor, others)
            rows, turns = np.ix_(self._cut_rows, self._turns_across(axis))
            terms[:, rows, turns] = np.reshape(found, (2, -1, self.turns // 2))
        return terms[0], terms[1]


_stocks = WeakKeyDictionary[Catalogue, dict[tuple[str, float, RetrievalMethod], Stock | None]]()


def stock_of(catalogue: Catalogue, label: str, stride: float, method: RetrievalMethod) -> Stock | None:
    """None for a class that the catalogue has no model of."""
    known, key = _stocks.setdefault(catalogue, {}), (label, stride, method)
    if key not in known:
        entries = catalogue.entries(label)
        known[key] = Stock(entries, list(catalogue.shapes(entries)), stride, method) if entries else None
    return known[key]


def stand_in(instance: Instance, stride: float, method: RetrievalMethod) -> Stock:
    """A plain box of the blob's own size, for a class with no models."""
    x, y, z = ((high - low) * stride for low, high in zip(instance.low, instance.high, strict=True))
    label = instance.label
    box = Entry(f"box/{label}", label, label, "box", f"Box ({label})", (x, y, z), instance.mounts[0])
    entries = [box, replace(box, id=f"{box.id}_turned", size=(y, x, z))]
    return Stock(entries, [SOLID, SOLID], stride, method)
