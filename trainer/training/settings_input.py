"""Settings as users give them: in a TOML file, or as `name=value`."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from engine.errors import InputError
from engine.io.files import decode_text
from trainer.training.settings import PRESETS, Settings

MOST_BYTES = 64_000
SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
SWITCHES |= {"false": False, "no": False, "off": False, "0": False}
# TOML would refuse `0,001`, `.5`, `True` and `hinge`. Quoted, they are read as they are after `--set`.
BARE_VALUE = re.compile(r"""^([^=#\n]+=[ \t]*)([^\s"'\[{#\\][^"#\r\n\\]*)""", re.MULTILINE)
SPACE_IN_NAME = re.compile(r"(?<=\w) (?=\w[\w ]{0,40}=)")

S = TypeVar("S", bound=Settings)


def read_changes(path: Path | None, assignments: Sequence[str] = ()) -> dict[str, Any]:
    """The file's settings by name, overridden by the assignments."""
    parts = [unicodedata.normalize("NFKC", assignment).partition("=") for assignment in assignments]
    for name, equals, _ in parts:
        if not equals:
            raise InputError(f"--set takes name=value, such as batch=64, not {name[:40]!r}.")
    return _by_name(_read_file(path) if path else ()) | _by_name((name, value) for name, _, value in parts)


def preset_named(name: object) -> Settings:
    """Its default settings. Raises InputError."""
    if (preset := PRESETS.get(_word(name))) is None:
        raise InputError(f"There is no preset {str(name)[:40]!r}; choose {', '.join(PRESETS)}.")
    return preset


def flattened(settings: Settings) -> dict[str, Any]:
    """Every setting by the name that users give it."""
    values = asdict(settings)
    return {"preset": settings.preset, **values.pop("architecture"), **values}


def changed(settings: S, changes: Mapping[str, Any]) -> S:
    """Raises an InputError that names the first setting that is unknown, unreadable or out of its range."""
    kinds, values = _kinds(settings), {}
    for name, value in changes.items():
        if name == "preset" and preset_named(value).preset == settings.preset:
            continue
        if name not in kinds:
            raise InputError(_unknown(name, settings))
        try:
            values[name] = _parsed(value, kinds[name])
        except ValueError as error:
            raise InputError(f"The setting {name} must be {error}, not {str(value)[:40]!r}.") from error
    shape = {name: values.pop(name, value) for name, value in asdict(settings.architecture).items()}
    try:
        architecture = settings.architecture.from_record(shape)
    except ValueError as error:
        asked = ", ".join(f"{name} = {value}" for name, value in shape.items() if name in changes)
        raise InputError(f"There can be no network with {asked}: {error}.") from error
    return replace(settings, architecture=architecture, **values)


def as_toml(settings: Settings) -> str:
    """A file that gives these settings again, with what each may be."""
    kinds, lines = _kinds(settings), []
    for name, value in flattened(settings).items():
        text = json.dumps(value)  # TOML writes these values as JSON does
        lines.append(f"{f'{name} = {text}':36}# {_described(kinds.get(name, Literal[*PRESETS]))}\n")
    return "".join(lines)


def _read_file(path: Path) -> list[tuple[str, Any]]:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of {MOST_BYTES // 1000} kB for settings.")
    try:
        text = unicodedata.normalize("NFKC", decode_text(data, "replace"))
        table = tomllib.loads(BARE_VALUE.sub(r'\1"\2"', SPACE_IN_NAME.sub("_", text)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Write one name = value a line.") from error
    # Headings such as [architecture] only group settings.
    groups = [value if isinstance(value, dict) else {name: value} for name, value in table.items()]
    return [pair for group in groups for pair in group.items()]


def _by_name(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if _word(name) in values:
            raise InputError(f"The setting {_word(name)[:40]} is given twice.")
        values[_word(name)] = value
    return values


def _kinds(settings: Settings) -> dict[str, Any]:
    kinds = get_type_hints(type(settings.architecture), include_extras=True)
    kinds |= get_type_hints(type(settings), include_extras=True)
    return {name: kinds[name] for name in flattened(settings) if name != "preset"}


def _unknown(name: str, settings: Settings) -> str:
    message = f"The {settings.preset} preset has no setting {name[:40]!r}."
    if close := get_close_matches(name[:40], _kinds(settings), 1, 0.7):
        return f"{message} Did you mean {close[0]}?"
    if others := [preset for preset, values in PRESETS.items() if name in _kinds(values)]:
        return f"{message} The {others[0]} preset has."
    return f"{message} `roomsmith-trainer settings --preset {settings.preset}` lists them."


def _word(value: object) -> str:
    return re.sub(r"[\s-]+", "_", _bare(value))


def _bare(value: object) -> str:
    return str(value).strip().strip("\"'“”‘’").strip().lower()


def _described(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return f"{_described(arguments[0])} from {arguments[1]} to {arguments[2]}"
    if origin is Literal:
        return f"{', '.join(arguments[:-1])} or {arguments[-1]}"
    if origin is tuple:
        return f"{len(arguments)} whole numbers"
    return {bool: "true or false", int: "a whole number", float: "a number"}[kind]


def _parsed(value: Any, kind: Any) -> Any:
    """Raises a ValueError that says what the value should be."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        if _word(value) in arguments:
            return _word(value)
    elif kind is bool:
        if _word(value) in SWITCHES:
            return SWITCHES[_word(value)]
    elif origin is tuple:
        numbers = [_number(part, int) for part in re.findall(r"[^\s,;()\[\]]+", _bare(value))]
        if len(numbers) == len(arguments) and None not in numbers:
            return tuple(numbers)
    else:
        number_kind, least, most = arguments or (kind, 0, 2**32)
        number = _number(value, number_kind)
        if number is not None and least <= number <= most:
            return number
    raise ValueError(_described(kind))


def _number(value: Any, kind: type) -> float | None:
    text = _bare(value).replace("−", "-")
    if kind is int and re.fullmatch(r"[1-9]\d{0,2}([,. ']\d{3})+", text):
        if re.fullmatch(r"\d+[,.]000", text):
            raise ValueError("written without a separator that could mark either decimals or thousands")
        text = re.sub(r"\D", "", text)
    if kind is float and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError("written with a decimal point or none, as the comma could mark thousands")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return kind(number) if kind is float or number.is_integer() else None
