"""Read JSON that people wrote, and explain what is wrong with it in one line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engine.errors import InputError
from engine.lengths import parse_length

MAX_BYTES = 8_000_000


class Record(BaseModel):
    """Unknown fields are ignored, so that files from other programs and later releases open."""

    model_config = ConfigDict(allow_inf_nan=False, str_max_length=500)


R = TypeVar("R", bound=Record)


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _metres(value: Any) -> Any:
    return parse_length(value) if isinstance(value, str) else _not_boolean(value)


Number = Annotated[float, BeforeValidator(_not_boolean), Field(ge=-1e7, le=1e7)]
Length = Annotated[float, BeforeValidator(_metres), Field(ge=-1e7, le=1e7)]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Start any InputError's message with the file's path."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_json(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return parse_json(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from error


def parse_json(text: str | bytes) -> dict[str, Any]:
    """One JSON object, with its keys in lower case."""
    if len(text) > MAX_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        data = json.loads(text, object_pairs_hook=_lower_keys)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(
            f"It is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})."
        ) from error
    except UnicodeDecodeError as error:
        raise InputError("It is not UTF-8 text: save it as UTF-8.") from error
    except (RecursionError, ValueError) as error:
        raise InputError("Its JSON is nested too deeply, or holds a number that is too long.") from error
    if not isinstance(data, dict):
        raise InputError("It should hold one JSON object, in braces.")
    return data


def _lower_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if data.setdefault(key.strip().lower(), value) is not value:
            raise InputError(f"The key {key[:40]!r} appears twice in one object.")
    return data


def validate(record: type[R], data: Any) -> R:
    try:
        return record.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"]).lstrip(
            "."
        )
        if first["type"] == "missing":
            raise InputError(f"'{place}' is missing.") from error
        reason = "should be an object, in braces" if first["type"] == "model_type" else first["msg"]
        reason = reason.removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
        raise InputError(f"'{place}': {reason}." if place else f"{reason}.") from error
