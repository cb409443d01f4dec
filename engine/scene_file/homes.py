"""Home files: a list of scenes with names. docs/scene-files.md describes the fields."""

import base64
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Base64Bytes, Field

from engine.errors import InputError
from engine.home import MAX_ROOMS, Home, Underlay
from engine.io.files import read_at_most, write_atomically
from engine.io.json_input import Number, Record, naming, parse_json, validate
from engine.joining import joined
from engine.joining.swings import Stated
from engine.rules.home_check import check_home
from engine.scene import Scene, free_name
from engine.scene_file import json_layout, pins_from_dict, scene_from_dict, scene_to_dict
from engine.scene_file.keys import tidied

FORMAT, VERSION = "roomsmith-home", 1
MAX_HOME_BYTES = 64_000_000
FOR_EVERY_ROOM = (
    "units",
    "style",
    "height",
)  # a room that lacks one takes the home's

Pins = Mapping[str, Sequence[Scene | None]]  # the designs pinned for blending, by room


class _Underlay(Record):
    image: Base64Bytes
    corner: tuple[Number, Number]
    width: Annotated[Number, Field(gt=0)]
    opacity: Annotated[Number, Field(ge=0, le=1)] = Underlay.opacity


class _Header(Record):
    format: str = FORMAT
    version: int = VERSION


class _Home(_Header):
    rooms: Annotated[tuple[dict[str, Any], ...], Field(max_length=MAX_ROOMS)]
    underlay: _Underlay | None = None


class _Named(Record):
    name: str | None = None


def is_home(data: dict[str, Any]) -> bool:
    """Whether a JSON object means to be a home file, rather than a scene or a room."""
    if "format" in data:
        return str(data["format"]).strip().lower() == FORMAT
    return "rooms" in data and not {"room", "outline"} & data.keys()


def home_from_dict(data: dict[str, Any]) -> Home:
    """Checked and joined. Its `notes` are those of its rooms, and name the keys that were ignored."""
    header = validate(_Header, data)
    if header.format.strip().lower() != FORMAT:
        raise InputError(f"Its format is {header.format!r}, not '{FORMAT}'.")
    if header.version > VERSION:
        raise InputError(f"It is a version {header.version} home; this release reads version {VERSION}.")
    record, rooms = validate(_Home, data), dict[str, Scene]()
    names = [
        (validate(_Named, entry, f"rooms[{n}]").name or "").strip() for n, entry in enumerate(record.rooms)
    ]
    stated, notes = set[Stated](), list[str]()
    for number, (name, entry) in enumerate(zip(names, record.rooms, strict=True)):
        if name in rooms:
            raise InputError(f"Several rooms are named {name!r}; each needs a name of its own.")
        with naming(f"Room {name!r}" if name else f"'rooms[{number}]'"):
            entry = tidied(entry)
            inherited = {key: data[key] for key in FOR_EVERY_ROOM if key in data and key not in entry["room"]}
            scene = scene_from_dict(inherited | entry)
        name = name or free_name(scene.room.type, {*names, *rooms})
        rooms[name] = replace(scene, notes=())
        stated.update(_stated(name, entry))
        notes += scene.notes
    if unknown := sorted(data.keys() - {*_Home.model_fields, *FOR_EVERY_ROOM, "name", "source"}):
        notes.append(
            f"Warning: unknown keys were ignored: {', '.join(repr(key[:40]) for key in unknown[:10])}."
        )
    underlay = Underlay(**dict(record.underlay)) if record.underlay else None
    home = Home(rooms, tuple(dict.fromkeys(notes)), underlay)
    if rooms or not underlay:  # a tracing may be saved before its first room
        check_home(home)
    return joined(home, stated)


def _stated(name: str, entry: dict[str, Any]) -> Iterator[Stated]:
    for index, opening in enumerate(entry["room"].get("openings") or ()):
        yield from ((name, index, key) for key in ("swing", "hinge") if opening.get(key))


def read_home(path: Path | str) -> Home:
    """Read a home file. Its notes are also raised as warnings."""
    with naming(Path(path)):
        home = home_from_dict(parse_json(read_at_most(Path(path), MAX_HOME_BYTES), MAX_HOME_BYTES))
    for note in home.notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return home


def pins_of_home(data: dict[str, Any], home: Home) -> Pins:
    """Those of the file that `home` was read from."""
    pins = {name: pins_from_dict(entry) for name, entry in zip(home.rooms, data["rooms"], strict=True)}
    return {name: scenes for name, scenes in pins.items() if scenes}


def home_to_dict(home: Home, pins: Pins | None = None) -> dict[str, Any]:
    """Plain lists and dictionaries. Each room is a whole scene file, with its name."""
    rooms = [
        {"name": name} | scene_to_dict(scene, (pins or {}).get(name, ()))
        for name, scene in home.rooms.items()
    ]
    data = {"format": FORMAT, "version": VERSION, "rooms": rooms}
    if picture := home.underlay:
        data["underlay"] = asdict(picture) | {"image": base64.b64encode(picture.image).decode()}
    return data


def home_to_text(home: Home, pins: Pins | None = None) -> str:
    """JSON with one object or opening to a line."""
    return json_layout(home_to_dict(home, pins)) + "\n"


def write_home(path: Path | str, home: Home, pins: Pins | None = None) -> None:
    """Replace the file atomically."""
    write_atomically(Path(path), home_to_text(home, pins).encode())
