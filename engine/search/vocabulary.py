"""The names that can be wished for in a type of room, and how each shows in a volume."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.tables.classes import kind_name
from engine.tables.reading import plain_name
from engine.tables.room_types import RoomType, room_type_for

TALL = 1.4  # metres: a kind whose models all rise above this is told from the rest of its class by that


class Meaning(NamedTuple):
    label: str
    cells: float  # of plan, that one piece usually covers
    layer: int = 0  # it shows from this layer of voxels up


Vocabulary = dict[str, Meaning]


def vocabulary(room_type: RoomType, catalogue: Catalogue) -> Vocabulary:
    """Labels first, then finer kinds."""
    unused, stride = room_type_for(room_type.name).placement.without, room_type.stride
    labels: Vocabulary = {}
    kinds: defaultdict[str, list[Entry]] = defaultdict(list)
    for label in room_type.classes:
        entries = [entry for entry in catalogue.entries(label) if entry.kind not in unused]
        labels[plain_name(label)] = Meaning(label, _typical_cells(entries, stride))
        for entry in entries:
            kinds[kind_name(label, entry.kind)].append(entry)
    for name in sorted(kinds.keys() - labels.keys()):
        entries = kinds[name]
        tall = all(entry.mount == "floor" and entry.size[2] > TALL for entry in entries)
        labels[name] = Meaning(entries[0].label, _typical_cells(entries, stride), round(TALL / stride) * tall)
    return labels


def _typical_cells(entries: Sequence[Entry], stride: float) -> float:
    sides = np.array([entry.size[:2] for entry in entries] or [(0.6, 0.6)]) / stride
    return float(np.median(sides.round().clip(1).prod(1)))
