"""Read JSON that people wrote, and explain what is wrong with it in one line."""

import json
import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo

from engine.errors import InputError
from engine.io.files import check_size, read_at_most
from engine.io.lengths import METRES, parse_length

MAX_BYTES = 8_000_000

# In place of pydantic's words, which are Python's and not the file's.
_REASONS = {
    "model_type": "should be an object, in braces",
    "dict_type": "should be an object, in braces",
    "tuple_type": "should be a list, in square brackets",
    "list_type": "should be a list, in square brackets",
    "string_type": "should be text, in quotes",
    "extra_forbidden": "there is no such key",
}
# What stands round the place where the parser stopped, which "¦" marks.
_MISTAKES = {
    r",\s*¦[]}]|¦,\s*[]}]": "remove the comma before the closing bracket",
    r"¦(//|/\*|#)": "remove the comment",
    r"¦```": "remove the ``` lines",
    r"\d,¦\d": "write decimals with a point",
    r"¦[“”„‘’']": 'use straight double quotes (")',
    r"¦\\": "write a backslash twice, or use /",
}


class Record(BaseModel):
    """Unknown fields are ignored, so that files from other programs and later releases open."""

    model_config = ConfigDict(allow_inf_nan=False, str_max_length=500)


R = TypeVar("R", bound=Record)


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _metres(value: Any, info: ValidationInfo) -> Any:
    unit = (info.context or {}).get("unit", "m")
    if isinstance(value, str):
        return parse_length(value, unit)
    scalable = unit != "m" and isinstance(_not_boolean(value), int | float) and abs(value) < 1e12
    return round(value * METRES[unit], 9) if scalable else _not_boolean(value)


Number = Annotated[float, BeforeValidator(_not_boolean), Field(ge=-1e7, le=1e7)]
Length = Annotated[float, BeforeValidator(_metres), Field(ge=-1e7, le=1e7)]


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Start any InputError's message with the file's path."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_json(path: Path) -> dict[str, Any]:
    """`parse_json` of a file."""
    return parse_json(read_at_most(path, MAX_BYTES))


def parse_json(text: str | bytes, most_bytes: int = MAX_BYTES) -> dict[str, Any]:
    """One JSON object, with its keys in lower case."""
    check_size("It", len(text), most_bytes)
    try:
        data = json.loads(text, object_pairs_hook=_lower_keys)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(_explained(error)) from error
    except UnicodeDecodeError as error:
        raise InputError("It is not UTF-8 text: save it as UTF-8.") from error
    except (RecursionError, ValueError) as error:
        raise InputError("Its JSON is nested too deeply, or holds a number that is too long.") from error
    if not isinstance(data, dict):
        raise InputError("It should hold one JSON object, in braces.")
    return data


def _explained(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "It is empty."
    before, after = error.doc[: error.pos][-200:], error.doc[error.pos :][:200]
    advice = (text for mistake, text in _MISTAKES.items() if re.search(mistake, f"{before}¦{after}"))
    cause = next(advice, error.msg.removesuffix(" at")) if after.strip() else "it ends too soon"
    return f"It is not valid JSON at line {error.lineno}, column {error.colno}: {cause}."


def _lower_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if data.setdefault(key.strip().lower(), value) is not value:
            raise InputError(f"The key {key[:40]!r} appears twice in one object.")
    return data


def validate(record: type[R], data: Any, at: str = "", **context: Any) -> R:
    """An InputError names the first fault's place, under the key `at`. `unit` is that of bare lengths."""
    try:
        return record.model_validate(data, context=context)
    except ValidationError as error:
        first = error.errors()[0]
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
        place = (at + "".join(steps)).lstrip(".")
        if first["type"] == "missing":
            raise InputError(f"'{place}' is missing.") from error
        reason = _REASONS.get(first["type"], first["msg"])
        reason = re.sub("^(Tuple|List|Dictionary|String) | after validation", "", reason)
        reason = reason.removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
        if (
            reason.startswith("should")
            and ", not" not in reason
            and isinstance(first["input"], str | int | float)
        ):
            reason += f", not {reprlib.repr(first['input'])}"
        raise InputError(f"'{place[:200]}': {reason}." if place else f"{reason}.") from error
