"""A user's library, opened."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import SHAPE_CELLS, Entry
from engine.catalogue.surface import unit
from engine.errors import InputError
from engine.geometry.mesh import Part
from engine.libraries.kinds import own_kind
from engine.libraries.listing import Listing, Measurement, Model, Problem
from engine.libraries.sizing import Reading, pack_scales, read_size
from engine.libraries.sorted_folder import FORMATS, suffix_of
from engine.libraries.storage import Companions, Storage
from engine.room import Point2, Point3
from engine.scene import Piece

_MOST_COPIES = 24
_MOST_NAMESAKES = 12
_LONGEST_ID = 300


class UserLibrary:
    """Implements `Library`.

    `skipped` are models that could not be used, `unclassified` those that are not furniture, `copies` other
    formats of a model that is used, and `warnings` kept ones that lack a texture. Scenes may hold models
    that an earlier version offered, so every readable mesh that is not in `entries` is in `unoffered`.
    """

    def __init__(
        self, name: str, path: Path, storage: Storage, listing: Listing, measurements: Sequence[Measurement]
    ) -> None:
        self.name, self.path, self.layout = name, path, listing.layout
        self.unclassified, self.copies = list(listing.unclassified), list[str]()
        self.skipped, self.warnings = list(listing.skipped), list[Problem]()
        self.entries: list[Entry] = []
        self.unoffered: list[Entry] = []
        self.resized: set[str] = set()  # ids of the entries that were brought into their kind's range
        self.scales: Counter[float] = Counter()  # metres in a unit, and how many models have it
        self._storage = storage
        self._sources: dict[str, tuple[Model, bytes]] = {}
        self._natural_parts = lru_cache(maxsize=48)(self._load)
        self._sized_parts = lru_cache(maxsize=96)(self._resize)
        measured = list(zip(listing.models, measurements, strict=True))
        copies = _copies(measured)
        boxed = {
            row: (model, found.extent)
            for row, (model, found) in enumerate(measured)
            if model.kinds and not found.error and row not in copies
        }
        scales = dict(zip(boxed, pack_scales(list(boxed.values())), strict=True))
        for row, (model, found) in enumerate(measured):
            try:
                if row in scales:
                    self._offer(model, found, row, scales[row])
                elif row in copies or not model.kinds:
                    (self.copies if row in copies else self.unclassified).append(model.id)
                    self._keep_unoffered(model, found, row)
                else:
                    self.skipped.append(Problem(model.id, found.error or ""))
            except InputError as error:
                self.skipped.append(Problem(model.id, str(error)))

    def shapes(self, entries: Sequence[Entry]) -> NDArray[np.bool_]:
        packed = np.frombuffer(b"".join(self._sources[entry.id][1] for entry in entries), np.uint8)
        return np.unpackbits(packed).view(bool).reshape(len(entries), *[SHAPE_CELLS] * 3)

    def parts(self, entry: Entry, size: Point3, style: str | None) -> tuple[Part, ...]:
        """A library's models keep their own materials in every style."""
        return self._sized_parts(entry, (size[0], size[1], size[2]))

    def _offer(self, model: Model, found: Measurement, row: int, scale: float) -> None:
        try:
            reading = read_size(model, found.extent, scale)
        except InputError:
            self._keep_unoffered(model, found, row)
            raise
        self.entries.append(entry := self._entry(model, found, row, reading))
        self.warnings += [Problem(model.id, note) for note in found.notes]
        if reading.resized:
            self.resized.add(entry.id)
        if reading.scale:
            self.scales[reading.scale] += 1

    def _keep_unoffered(self, model: Model, found: Measurement, row: int) -> None:
        """A scene gives the size at which it is drawn, so any will do here."""
        if not found.error:
            kind = own_kind(model.kinds[0].label if model.kinds else "other")
            self.unoffered.append(self._entry(model, found, row, Reading(kind, (1.0, 1.0, 1.0))))

    def _entry(self, model: Model, measured: Measurement, row: int, reading: Reading) -> Entry:
        identity = unicodedata.normalize("NFC", f"{self.name}/{model.id}")  # the same on macOS
        while identity in self._sources:  # a Sweet Home 3D library may offer one mesh at several sizes
            identity += f"-{row + 1}"
        if len(identity) > _LONGEST_ID or identity != identity.encode(errors="replace").decode():
            raise InputError("Its name is too long for a scene file, or is not UTF-8: rename it.")
        kind, size = reading.kind, reading.size
        self._sources[identity] = model, b"\xff" * len(measured.shape) if kind.block else measured.shape
        return Entry(
            identity,
            kind.label,
            kind.kind,
            design=f"{self.name}/{kind.series}" if kind.series else identity,
            title=model.title,
            size=size,
            mount=kind.mount,
            made_to_measure=kind.made_to_measure,
            footprint=_notched(size, measured.notch) if kind.notched and measured.notch else None,
            surface=measured.surface if kind.surface else None,
            credit=model.credit,
        )

    def _load(self, entry: Entry) -> tuple[Part, ...]:
        from engine.libraries.readers.meshes import drawable_parts, read_surfaces  # slow to import

        try:
            surfaces = read_surfaces(self._sources[entry.id][0], Companions(self._storage))
        except InputError as error:  # moved or changed since it was indexed
            self.warnings.append(Problem(entry.id, f"{error} A box stands in for it."))
            return Catalogue().parts(Piece(entry.title, entry.label, entry.id, (0, 0, 0), entry.size), None)
        return drawable_parts(surfaces, entry.size)

    def _resize(self, entry: Entry, size: Point3) -> tuple[Part, ...]:
        """What is made to measure is repeated along its width rather than stretched far."""
        copies = min(max(1, round(size[0] / entry.size[0])), _MOST_COPIES) if entry.made_to_measure else 1
        scale = np.array(size) / entry.size / (copies, 1, 1)
        shifts = np.outer((np.arange(copies) + 0.5) / copies - 0.5, (size[0], 0, 0))
        return tuple(_repeated(part, scale, shifts) for part in self._natural_parts(entry))


def _copies(measured: Sequence[tuple[Model, Measurement]]) -> set[int]:
    """The rows that repeat a model which another format holds better. Name and proportions must agree."""
    namesakes: defaultdict[str | None, list[int]] = defaultdict(list)
    for row, (model, _) in enumerate(measured):
        namesakes[model.original].append(row)
    copies = set()
    for rows in (rows for original, rows in namesakes.items() if original and len(rows) > 1):
        rank = {row: list(FORMATS).index(suffix_of(measured[row][0].path)) for row in rows}
        sides = {row: np.sort(measured[row][1].extent) / max(measured[row][1].extent) for row in rows}
        for row, other in permutations(rows[:_MOST_NAMESAKES], 2):
            if rank[row] != rank[other] and not measured[other][1].error:
                alike = rank[other] < rank[row] and np.allclose(sides[row], sides[other], atol=0.02)
                if alike or measured[row][1].error:
                    copies.add(row)
    return copies


def _repeated(part: Part, scale: NDArray[np.float64], shifts: NDArray[np.float64]) -> Part:
    copies = len(shifts)
    return Part(
        (part.vertices * scale + shifts[:, None]).reshape(-1, 3).astype(np.float32),
        np.concatenate([part.faces + copy * len(part.vertices) for copy in range(copies)]),
        np.tile(unit(part.normals / scale), (copies, 1)).astype(np.float32),
        part.material,
        None if part.uv is None else np.tile(part.uv, (copies, 1)),
    )


def _notched(size: Point3, notch: tuple[float, float]) -> tuple[Point2, ...]:
    """An L, counter-clockwise."""
    x, y = size[0] / 2, size[1] / 2
    inner_x, inner_y = round(x - abs(notch[0]) * size[0], 4), round(notch[1] * size[1] - y, 4)
    right = ((-x, -y), (inner_x, -y), (inner_x, inner_y), (x, inner_y), (x, y), (-x, y))
    return right if notch[0] > 0 else tuple((-u, v) for u, v in reversed(right))
