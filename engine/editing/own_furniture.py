"""Furniture that the user owns, apart from any room: its file, and bringing it into one."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, count
from math import dist, log
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from engine.catalogue.entry import Entry
from engine.editing.measures import resized
from engine.editing.pieces import LONGEST_NAME, Entries, added, as_read, checked_name
from engine.errors import InputError
from engine.io.files import write_atomically
from engine.io.json_input import Number, Record, naming, read_json, validate
from engine.room import Point3
from engine.scene import Piece, Scene
from engine.tables.classes import rule_for

FORMAT, VERSION = "roomsmith-furniture", 1
SIDES = (0.001, 10.0)  # metres


@dataclass(frozen=True)
class OwnPiece:
    """`size` is width, depth and height in metres. An impossible name or size raises InputError."""

    name: str
    label: str
    kind: str | None
    size: Point3
    model: str = ""  # that it is drawn as

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", checked_name(self.name))
        if not all(SIDES[0] <= side <= SIDES[1] for side in self.size):
            raise InputError(f"Each side must be above zero, and at most {SIDES[1]:g} m.")

    @classmethod
    def of(cls, piece: Piece) -> "OwnPiece":
        return cls(piece.name, piece.label, piece.kind, piece.size, piece.model)

    def numbered(self, taken: Iterable[str]) -> "OwnPiece":
        """With its own name if that is free, else as the next of "Chair 2", "Chair 3" and so on."""
        used, stem = set(map(as_read, taken)), re.sub(r"[ _]\d{1,2}$", "", self.name)[: LONGEST_NAME - 4]
        names = chain([self.name], (f"{stem.rstrip()} {number}" for number in count(2)))
        return replace(self, name=next(name for name in names if as_read(name) not in used))

    def namesake(self, scene: Scene) -> Piece | None:
        return next((p for p in scene.pieces if p.owned and as_read(p.name) == as_read(self.name)), None)

    def is_in(self, scene: Scene) -> bool:
        """At this size."""
        piece = self.namesake(scene)
        return piece is not None and dist(piece.size, self.size) < SIDES[0]


class _Header(Record):
    format: Literal["roomsmith-furniture"]
    version: int


class _Contents(Record):
    name: str
    label: Annotated[str, Field(min_length=1)]
    kind: str | None = None
    size: tuple[Number, Number, Number]
    model: str = ""


def read_own_piece(path: Path) -> OwnPiece:
    """Raises InputError, which names the file and what is wrong with it."""
    with naming(path):
        data = read_json(path)
        if (version := validate(_Header, data).version) > VERSION:
            raise InputError(f"It is a version {version} piece; this release reads version {VERSION}.")
        return OwnPiece(**dict(validate(_Contents, data)))


def write_own_piece(path: Path, piece: OwnPiece) -> None:
    write_atomically(
        path, json.dumps({"format": FORMAT, "version": VERSION} | asdict(piece), indent=1).encode()
    )


def stretch(entry: Entry, size: Sequence[float]) -> float:
    """How far a model is from a size: the sum of the logarithms of its stretches."""
    return sum([abs(log(a / b)) for a, b in zip(size, entry.size, strict=True)][entry.made_to_measure :])


def brought_in(scene: Scene, own: OwnPiece, entries: Entries) -> Scene:
    """It comes last, in a free place, drawn as its own model or else as the nearest of its kind."""
    if own.size[2] > scene.room.height:
        raise InputError(f"{own.name} is taller than this room.")
    model = entries.get(own.model) or _nearest(own, entries.values())
    across, back = (own.size[axis] / model.size[axis] for axis in (0, 1))
    footprint = model.footprint and tuple((x * across, y * back) for x, y in model.footprint)
    entry = replace(model, label=own.label, kind=own.kind or model.kind, size=own.size, footprint=footprint)
    scene = added(scene, entry, entries)
    *others, piece = scene.pieces
    # A generated piece that has its name, such as "bed_1", takes the free one.
    others = [replace(p, name=piece.name) if as_read(p.name) == as_read(own.name) else p for p in others]
    return replace(scene, pieces=(*others, replace(piece, name=own.name, owned=True, fixed=False)))


def all_brought_in(scene: Scene, chosen: Iterable[OwnPiece], entries: Entries) -> Scene:
    """Those that it lacks are added, and those that it has take these sizes."""

    def turn(own: OwnPiece) -> tuple[bool, float]:
        """The largest have the fewest places, and a lamp needs its table first."""
        return bool(rule_for(own.label, own.kind).best_on), -own.size[0] * own.size[1]

    for own in sorted(chosen, key=turn):
        if (piece := own.namesake(scene)) is None:
            scene = brought_in(scene, own, entries)
        elif not own.is_in(scene):
            scene = resized(scene, piece, own.size, entries)
    return scene


def _nearest(own: OwnPiece, entries: Iterable[Entry]) -> Entry:
    """A plain box if no library has its class."""
    box = Entry("", own.label, own.label, "", own.name, own.size, rule_for(own.label, own.kind).mounts[0])
    return min(
        (entry for entry in entries if entry.label == own.label),
        key=lambda entry: (own.kind not in (None, entry.kind), stretch(entry, own.size)),
        default=box,
    )
