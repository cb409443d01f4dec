"""Merge and drop a source's classes by a table."""

import json
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field

from engine.errors import InputError
from engine.io.files import decode_text, read_at_most
from engine.io.json_input import MAX_BYTES, Record, naming, validate
from engine.networks.card import MOST_CLASSES
from engine.tables.classes import FurnitureClass, furniture_classes, label_and_kind
from engine.tables.reading import plain_name, read_table
from engine.tables.room_types import room_type_for, room_types
from engine.voxels.volume import labels_among

# A pixel's code is its class's channel, from 1, or one of these.
DROPPED, UNLABELLED, FLOOR, WALL, CEILING, OPENING = range(0, -6, -1)
SHELL = {"floor": FLOOR, "wall": WALL, "ceiling": CEILING, "opening": OPENING}
STRIDES = (0.05, 1.0)
ADE20K_CLASSES = 150


@dataclass(frozen=True, eq=False)
class ClassTable:
    """The classes that an import keeps. `stride` is in metres; `main` and `has_back` are `ImportRules`'."""

    merges: Mapping[str, Sequence[str]]  # each kept class, in order, and the other names that become it
    stride: float  # the finest that is tried
    main: tuple[str, ...] = ()
    has_back: bool = False

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.merges)

    @cached_property
    def _codes(self) -> dict[str, int]:
        shell = read_table("import_classes")["shell"]
        codes = {name: code for part, code in SHELL.items() for name in shell[part]}
        for channel, names in reversed(list(enumerate(self.merges.values(), 1))):
            codes |= dict.fromkeys(names, channel)
        return codes | {name: channel for channel, name in enumerate(self.merges, 1)}

    def code(self, name: str) -> int:
        known = (self._codes.get(plain_name(choice)) for choice in name.split(";"))
        return next(filter(None, known), DROPPED if name else UNLABELLED)

    def classes_for(self, name: str) -> list[str]:
        """The class that `code` gives, then the others that list the name: a cabinet may be of any kind."""
        if (code := self.code(name)) <= 0:
            return []
        return [
            self.classes[code - 1],
            *(kept for kept in self.merges if plain_name(name) in self.merges[kept]),
        ]

    def as_toml(self) -> str:
        def quoted(value: object) -> str:
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

        lines = [
            "# Edit a copy of this table and pass it to `import` with --classes.",
            f"stride = {self.stride}",
            f"main = {quoted(self.main)}",
            f"has_back = {quoted(self.has_back)}",
            "\n[classes]",
            *(f"{quoted(name)} = {quoted(list(others))}" for name, others in self.merges.items()),
        ]
        return "\n".join(lines) + "\n"


@lru_cache(maxsize=16)
def codes_for(table: ClassTable, names: tuple[str, ...]) -> NDArray[np.int16]:
    """The code of each of a source's names, and then that of a number with no name."""
    return np.array([*map(table.code, names), UNLABELLED], np.int16)


def table_of(classes: Sequence[str], stride: float, room_type: str) -> ClassTable:
    """These classes, with the built-in merges. A kind lists its class, and all that merges into that."""
    rules, known = room_type_for(room_type).imports, furniture_classes()
    labels = labels_among(tuple(classes))
    merges: dict[str, Sequence[str]] = {}
    for name in labels:
        others = dict.fromkeys(
            [*(_names_of(known[name]) if name in known else ()), *rules.merges.get(name, ())]
        )
        merges[name] = [other for other in others if other not in labels]
    # A name that two classes list goes to the one that lists fewer: a bookshelf is shelves before a cabinet.
    owners = {other: name for name in sorted(merges, key=lambda n: -len(merges[n])) for other in merges[name]}
    merges = {name: [name, *(other for other in merges[name] if owners[other] == name)] for name in merges}
    label_of = {name: label_and_kind(name)[0] for name in classes}
    merges = {name: [other for other in merges[label_of[name]] if other not in classes] for name in classes}
    main = tuple(name for label in rules.main for name in classes if label_of[name] == label)
    return ClassTable(merges, stride, main, rules.has_back)


def _names_of(known: FurnitureClass) -> list[str]:
    words = [word for kind in (known, *known.kinds.values()) for word in (kind.name, *kind.words)]
    return [*known.merges, *map(plain_name, words)]


def choose_table(choice: str | None, source: str, room_type: str) -> ClassTable:
    """`choice` names a built-in table or a file. Without one: the paper's table, or the room type's.

    Layouts get the kinds of its synthetic rooms. A capture does not show a piece's size, and gets classes.
    """
    built_in = read_table("import_classes")["tables"]
    if paper := built_in.get(plain_name(choice or f"{source}_{room_type}")):
        return table_of(paper["classes"], paper["stride"], room_type)
    if choice and not Path(choice).is_file():
        raise InputError(f"{choice!r} is no file, nor a built-in class table ({', '.join(built_in)}).")
    if choice:
        return read_class_table(Path(choice), room_type)
    if room_type not in room_types():
        raise InputError(f"There is no class table for rooms of type {room_type!r}: give one with --classes.")
    row = room_types()[room_type]
    classes = row.kinds if row.kinds and source == "layouts" else row.classes
    return table_of(classes, row.stride, room_type)


class _Table(Record):
    model_config = ConfigDict(extra="forbid")

    classes: Annotated[dict[str, list[str]], Field(min_length=1, max_length=max(MOST_CLASSES.values()))]
    stride: Annotated[float, Field(ge=STRIDES[0], le=STRIDES[1])] = 0.2
    main: list[str] | None = None
    has_back: bool | None = None


def read_class_table(path: Path, room_type: str) -> ClassTable:
    """From a TOML file such as `ClassTable.as_toml` writes. Raises InputError."""
    with naming(path):
        try:
            rows = tomllib.loads(decode_text(read_at_most(path, MAX_BYTES)))
        except InputError:
            raise
        except RecursionError as error:
            raise InputError("It is nested too deeply.") from error
        except ValueError as error:
            raise InputError(f"It is not TOML in UTF-8 or UTF-16: {error}.") from error
        record = validate(_Table, {plain_name(key): value for key, value in rows.items()})
        merges = {plain_name(name): list(map(plain_name, others)) for name, others in record.classes.items()}
        if len(merges) < len(record.classes) or "" in merges:
            raise InputError("Each class needs a name of its own.")
        usual = table_of(tuple(merges), record.stride, room_type)
        main = usual.main if record.main is None else tuple(map(plain_name, record.main))
        if unlisted := set(main) - set(merges):
            raise InputError(f"'main' names {min(unlisted)!r}, which is not one of its classes.")
    has_back = usual.has_back if record.has_back is None else record.has_back
    return ClassTable(merges, record.stride, main, has_back)


def is_of_type(name: str, room_type: str) -> bool:
    """Whether a source's name for a type of room, such as "study", means `room_type`."""
    return plain_name(name) in (
        room_type,
        *room_type_for(room_type).words,
    )


@cache
def vocabulary(name: str) -> tuple[str, ...]:
    """The names of `nyu40` or `ade20k` ids as label images hold them: from 1, with 0 unlabelled."""
    table = read_table("import_vocabularies")[name]
    return "", *(table.get("names") or (table.get(str(index), "other") for index in range(ADE20K_CLASSES)))
