"""Scene and room files: JSON in metres and degrees. docs/scene-files.md describes the fields."""

import base64
import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.io.files import write_atomically
from engine.io.json_input import naming, parse_json, read_json, validate
from engine.io.lengths import parse_ceiling
from engine.room import Room
from engine.rules.words import understood
from engine.scene import Scene
from engine.scene_file.keys import plan_unit, stated_unit, tidied
from engine.scene_file.listed_props import laid_for, listed_props
from engine.scene_file.records import FORMAT, VERSION, Contents, Header, RoomRecord

MOST_KEYS_NAMED = 10


def scene_from_dict(data: dict[str, Any]) -> Scene:
    """A whole scene, or a room file as a scene. Its `notes` name the keys that were ignored."""
    scene = scene_as_labelled(data)
    # A piece with a model was made by a program, perhaps from a layout model that has such a class.
    return replace(scene, pieces=tuple(piece if piece.model else understood(piece) for piece in scene.pieces))


def scene_as_labelled(data: dict[str, Any]) -> Scene:
    """The same, with everyday words left as they are: an import has a table of classes of its own."""
    header = validate(Header, data)
    if header.format.strip().lower() != FORMAT:
        raise InputError(f"Its format is {header.format!r}, not '{FORMAT}'.")
    if header.version > VERSION:
        raise InputError(f"It is a version {header.version} scene; this release reads version {VERSION}.")
    scene = tidied(data)
    room, unit = scene["room"], stated_unit(scene)
    if (unit_of_plan := plan_unit(scene)) != "m" and isinstance(room.get("height"), str | int | float):
        with naming("'height'"):
            room["height"] = f"{parse_ceiling(str(room['height']), unit_of_plan):.9f} m"
    unknown: dict[str, None] = {}
    record = validate(RoomRecord, room, "room" if "room" in data else "", unit=unit, unknown=unknown)
    contents = validate(Contents, scene, unit=unit, unknown=unknown)
    notes = [f"Lengths are read in {unit}, as 'units' says."] * (unit != "m")
    if unknown:
        names = ", ".join(map(repr, list(unknown)[:MOST_KEYS_NAMED]))
        notes.append(
            f"Warning: unknown keys were ignored: {names}{' and more' * (len(unknown) > MOST_KEYS_NAMED)}."
        )
    return contents.value(record.value(), tuple(notes))


def scene_from_text(text: str | bytes) -> Scene:
    """`scene_from_dict` of JSON text."""
    return scene_from_dict(parse_json(text))


def read_scene(path: Path | str) -> Scene:
    """Read a scene file or a room file. Its notes are also raised as warnings."""
    with naming(Path(path)):
        scene = scene_from_dict(read_json(Path(path)))
    for note in scene.notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return scene


def read_scene_with_pins(path: Path | str) -> tuple[Scene, tuple[Scene | None, ...]]:
    """Also the designs pinned for blending, with None for an empty place. It raises no warnings."""
    with naming(Path(path)):
        data = read_json(Path(path))
        return scene_from_dict(data), pins_from_dict(data)


def pins_from_dict(data: dict[str, Any]) -> tuple[Scene | None, ...]:
    """The pins of a scene file."""
    pins = validate(Header, data).pins
    with naming("'pins'"):
        return tuple(None if pin is None else scene_from_dict(pin) for pin in pins)


def read_room(path: Path | str) -> Room:
    """The room of a room file or a scene file."""
    return read_scene(path).room


def scene_to_dict(scene: Scene, pins: Sequence[Scene | None] = ()) -> dict[str, Any]:
    """Plain lists and dictionaries, without the fields that are not set."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items() if item is not None and item is not False}
        if isinstance(value, tuple):
            return [plain(item) for item in value]
        if isinstance(value, bytes):
            return base64.b64encode(value).decode()
        return value.item() if hasattr(value, "item") else value  # numpy's scalars are not JSON

    looks = {key: value for key, value in asdict(scene.looks).items() if value not in (None, ())}
    fields = asdict(replace(scene, props=())) | {"notes": None, "looks": looks or None}
    fields |= {"props": listed_props(scene), "props_laid_for": laid_for(scene)}
    fields = plain(fields | {"removed_props": scene.removed_props or None})
    room, objects, props = fields.pop("room"), fields.pop("pieces"), fields.pop("props")
    fields |= {"pins": [pin and scene_to_dict(pin) for pin in pins]} if any(pins) else {}
    return {"format": FORMAT, "version": VERSION, "room": room, "objects": objects, "props": props} | fields


def scene_to_text(scene: Scene, pins: Sequence[Scene | None] = ()) -> str:
    """JSON with one object or opening to a line, so that it can be read, edited and compared."""
    return json_layout(scene_to_dict(scene, pins)) + "\n"


def json_layout(value: Any, indent: str = "") -> str:
    """Each record of a list on a line of its own, but for the rooms of a home."""
    inner = indent + "  "
    if isinstance(value, dict):
        rows, brackets = [f'"{key}": {json_layout(item, inner)}' for key, item in value.items()], "{}"
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        whole = all(item and "name" in item and "room" in item for item in value)
        rows = [json_layout(item, inner) if whole else json.dumps(item, allow_nan=False) for item in value]
        brackets = "[]"
    else:
        return json.dumps(value, allow_nan=False)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{brackets[1]}"


def write_scene(path: Path | str, scene: Scene, pins: Sequence[Scene | None] = ()) -> None:
    """Replace the file atomically."""
    write_atomically(Path(path), scene_to_text(scene, pins).encode())
