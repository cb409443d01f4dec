"""All the furniture on offer: the user's libraries, backed by the built-in one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import log

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.blueprint import Sketch
from engine.catalogue.builtin import builtin_library
from engine.catalogue.entry import SHAPE_CELLS, Entry, Library
from engine.catalogue.meshing import dress, mesh_sketch
from engine.geometry.mesh import Part
from engine.room import Point3
from engine.scene import Piece
from engine.tables.classes import kind_for

MOST_DISTORTED = 1.5  # a model is stretched no more to look like a piece that has none


class Catalogue:
    """Looks up models by id or label, in `libraries` first. Sizes are in metres."""

    def __init__(self, libraries: Sequence[Library] = ()) -> None:
        self.libraries = tuple(libraries)
        self._builtin = builtin_library()
        self._known: dict[str, tuple[Entry, Library]] = {}
        offered: defaultdict[str, list[Entry]] = defaultdict(list)
        for library in self.libraries:
            for entry in library.entries:
                if entry.id not in self._known:
                    self._known[entry.id] = entry, library
                    offered[entry.label].append(entry)
        covered = {(entry.label, entry.kind, entry.mount) for entry, _ in self._known.values()}
        for library in self.libraries:
            for entry in library.unoffered:
                self._known.setdefault(entry.id, (entry, library))
        for entry in self._builtin.entries:
            self._known[entry.id] = entry, self._builtin
            # A model whose kind is just its label stands in for the usual kinds: no kitchen sink for a basin.
            special = entry.made_to_measure or kind_for(entry.label, entry.kind).rooms is not None
            kinds = (entry.kind,) if special else (entry.kind, entry.label)
            if not any((entry.label, kind, entry.mount) in covered for kind in kinds):
                offered[entry.label].append(entry)
        self._offered = {label: tuple(entries) for label, entries in offered.items()}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._offered)

    def entries(self, label: str) -> tuple[Entry, ...]:
        """What retrieval chooses from: users' models, then built-in ones of the kinds that those lack."""
        return self._offered.get(label, ())

    def entry(self, model_id: str) -> Entry | None:
        known = self._known.get(model_id)
        return known[0] if known else self._builtin.other_size(model_id)

    def entry_of(self, piece: Piece) -> Entry | None:
        """The piece's model; if it names none, the nearest built-in one of its kind and size."""
        if piece.model or piece.footprint:
            return self.entry(piece.model)
        return _look_alike(piece.label, piece.kind, piece.size, on_floor=piece.bottom < 0.05)

    def shapes(self, entries: Sequence[Entry]) -> NDArray[np.bool_]:
        """[N, 16, 16, 16]: see `Library.shapes`."""
        shapes = np.zeros((len(entries), *(SHAPE_CELLS,) * 3), bool)
        for library in (*self.libraries, self._builtin):
            rows = [row for row, entry in enumerate(entries) if self._known[entry.id][1] is library]
            if rows:
                shapes[rows] = library.shapes([entries[row] for row in rows])
        return shapes

    def parts(self, piece: Piece, style: str | None) -> tuple[Part, ...]:
        """The piece's mesh in its own frame; a plain box if its model is unknown."""
        entry = self.entry_of(piece)
        if entry is None:
            return _stand_in(piece.size)
        return self._known[entry.id][1].parts(entry, piece.size, style)


@lru_cache(maxsize=1024)
def _look_alike(label: str, kind: str | None, size: Point3, on_floor: bool) -> Entry | None:
    def stretches(entry: Entry) -> list[float]:
        return [abs(log(a / b)) for a, b in zip(size, entry.size, strict=True)][entry.made_to_measure :]

    alike = (
        entry
        for entry in builtin_library().entries
        if (entry.label, entry.mount == "floor", entry.footprint) == (label, on_floor, None)
        and kind in (None, entry.kind)
        and max(stretches(entry)) < log(MOST_DISTORTED)
    )
    return min(alike, key=lambda entry: sum(stretches(entry)) + 0.1 * entry.made_to_measure, default=None)


@lru_cache(maxsize=64)
def _stand_in(size: Point3) -> tuple[Part, ...]:
    sketch = Sketch(size)
    sketch.box("stand_in", sketch.xs, sketch.ys, (0, sketch.h), 0.01)
    return dress(mesh_sketch(sketch), None)
