"""Read the TOML files of `resources/`, and check them against the dataclasses that describe them."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from engine.errors import InputError

T = TypeVar("T")
RESOURCES = Path(str(files("resources")))

# A string that must be one of the `names` of that sort.
Label = Annotated[str, "class"]
KindName = Annotated[str, "kind"]
Name = Annotated[str, "class or kind"]
Colour = Annotated[str, "colour such as #b08050"]
Names = Mapping[str, Collection[str]]

_hints: Callable[[type], dict[str, Any]] = cache(partial(get_type_hints, include_extras=True))


@cache
def read_table(name: str) -> dict[str, Any]:
    """`resources/<name>.toml`, unchecked."""
    try:
        return tomllib.loads((RESOURCES / f"{name}.toml").read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"resources/{name}.toml is not valid TOML: {error}.") from error


def read_folder(name: str) -> dict[str, dict[str, Any]]:
    """Each table in `resources/<name>/`, by its file's stem."""
    return {path.stem: read_table(f"{name}/{path.stem}") for path in sorted(RESOURCES.glob(f"{name}/*.toml"))}


@lru_cache(maxsize=1024)
def plain_name(text: str) -> str:
    """A label or room type as the tables spell it: "Living room" is `living_room`."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())


def build(record: type[T], row: Any, place: str, names: Names) -> T:
    """The dataclass that a table describes. An InputError names the `place` of a wrong key or value.

    Not pydantic, which training on a bare server does without.
    """
    hints = _hints(record)
    if not isinstance(row, dict):
        raise InputError(f"{place} should be a table.")
    if unknown := row.keys() - hints.keys():
        raise InputError(f"{place} has no key '{min(unknown)}'.")
    for field in fields(record):  # type: ignore[arg-type]
        if field.name not in row and field.default is field.default_factory is MISSING:
            raise InputError(f"{place} needs the key '{field.name}'.")
    return record(**{key: _value(hints[key], value, f"{place} {key}", names) for key, value in row.items()})


def _value(hint: Any, value: Any, place: str, names: Names) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):  # with None, which TOML cannot write
        return _value(parts[0], value, place, names)
    if isinstance(hint, type) and is_dataclass(hint):
        return value if isinstance(value, hint) else build(hint, value, place, names)
    if origin is Mapping and isinstance(value, dict):
        key_of, value_of = parts
        return {_value(key_of, k, place, names): _value(value_of, v, place, names) for k, v in value.items()}
    if origin is tuple and isinstance(value, list):
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        if len(parts) == len(value):
            return tuple(_value(part, item, place, names) for part, item in zip(parts, value, strict=True))
    if origin is Annotated and isinstance(value, str):
        if re.fullmatch("#[0-9a-fA-F]{6}", value) if hint == Colour else value in names[parts[1]]:
            return value
        raise InputError(f"{place}: {value!r} is no {parts[1]}.")
    if origin is Literal:
        if value in parts:
            return value
        raise InputError(f"{place}: {value!r} is not one of {parts}.")
    if type(value) is hint or (hint, type(value)) == (float, int):
        return value
    raise InputError(f"{place} cannot be {value!r}.")
