"""All the furniture on offer: the user's libraries, backed by the built-in one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.blueprint import Shelf, Sketch
from engine.catalogue.builtin import builtin_library
from engine.catalogue.entry import SHAPE_CELLS, Entry, Library
from engine.catalogue.hollow_model import HollowModel
from engine.catalogue.hulls import box_collider, part_colliders
from engine.catalogue.look_alikes import look_alike
from engine.catalogue.masses import masses_of
from engine.catalogue.meshing import dress, mesh_sketch
from engine.geometry.mesh import Collider, Joint, Part
from engine.room import Point3
from engine.scene import Piece
from engine.tables.classes import kind_for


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
        for library in (*self.libraries, self._builtin):
            for entry in library.unoffered:
                self._known.setdefault(entry.id, (entry, library))
        for entry in self._builtin.entries:
            self._known[entry.id] = entry, self._builtin
            kind = kind_for(entry.label, entry.kind)
            if kind.rule.building:  # a person may add a radiator; a design never does
                continue
            # A model whose kind is just its label stands in for the usual kinds: no kitchen sink for a basin.
            special = entry.made_to_measure or kind.rooms is not None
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

    def entry_of(self, piece: Piece, room_type: str | None = None) -> Entry | None:
        """The piece's model; if it names none, the built-in one most like it in that type of room."""
        if piece.model or piece.footprint:
            return self.entry(piece.model)
        return look_alike(piece.label, piece.kind, piece.size, piece.bottom < 0.05, room_type)

    def shapes(self, entries: Sequence[Entry]) -> NDArray[np.bool_]:
        """[N, 16, 16, 16]: see `Library.shapes`."""
        shapes = np.zeros((len(entries), *(SHAPE_CELLS,) * 3), bool)
        for library in (*self.libraries, self._builtin):
            rows = [row for row, entry in enumerate(entries) if self._known[entry.id][1] is library]
            if rows:
                shapes[rows] = library.shapes([entries[row] for row in rows])
        return shapes

    def parts(
        self, piece: Piece, style: str | None, room_type: str | None = None, *, opening: bool = False
    ) -> tuple[Part, ...]:
        """The mesh of `entry_of` in the piece's own frame; a plain box if there is none.

        With `opening`, a piece that has `joints` is hollow, and its moving parts carry theirs.
        """
        if opening and (model := self._hollow(piece, room_type)) and model.joints:
            return model.parts(style)
        entry = self.entry_of(piece, room_type)
        if entry is None:
            return _stand_in(piece.size)
        return self._known[entry.id][1].parts(entry, piece.size, style)

    def joints(self, piece: Piece, room_type: str | None = None) -> tuple[Joint, ...]:
        """Its doors and drawers, in its own frame. Only built-in models have any."""
        model = self._hollow(piece, room_type)
        return model.joints if model else ()

    def shelves(self, piece: Piece, room_type: str | None = None) -> tuple[Shelf, ...]:
        """Where things can stand in it, in its own frame. Only built-in models have any."""
        model = self._hollow(piece, room_type)
        return model.shelves if model else ()

    def colliders(self, piece: Piece, room_type: str | None = None) -> tuple[Collider, ...]:
        """Convex solids for `parts` with `opening`, in the piece's own frame."""
        if self.entry_of(piece, room_type) is None:
            width, depth, height = piece.size
            return (box_collider((-width / 2, -depth / 2, 0), (width / 2, depth / 2, height)),)
        model = self._hollow(piece, room_type)
        return model.colliders if model else part_colliders(self.parts(piece, None, room_type))

    def masses(self, piece: Piece, room_type: str | None = None) -> dict[Joint | None, float]:
        """Estimated kilograms of what moves with each joint, and under None of the rest."""
        return masses_of(self.colliders(piece, room_type), piece.label)

    def _hollow(self, piece: Piece, room_type: str | None) -> HollowModel | None:
        entry = self.entry_of(piece, room_type)
        if entry is None or self._known[entry.id][1] is not self._builtin:
            return None
        return self._builtin.hollow(entry, piece.size)


@lru_cache(maxsize=64)
def _stand_in(size: Point3) -> tuple[Part, ...]:
    sketch = Sketch(size)
    sketch.box("stand_in", sketch.xs, sketch.ys, (0, sketch.h), 0.01)
    return dress(mesh_sketch(sketch), None)
