"""Keys that people put in the wrong place of a scene file, or call by another name."""

from difflib import get_close_matches
from typing import Any

from engine.errors import InputError
from engine.io.lengths import unit_named, unit_of

Json = dict[str, Any]

MAX_KEYS = 1000
ROOM_KEYS = ("type", "outline", "height", "openings")
SCENE_KEYS = ("objects", "holes", "style", "units")
_KNOWN = (*ROOM_KEYS, *SCENE_KEYS, "room")
_OTHER_NAMES = {"furniture": "objects", "ceiling": "height", "ceiling_height": "height", "unit": "units"}
_OPENINGS = {"doors": "door", "windows": "window", "passages": "passage"}


def tidied(data: Json) -> Json:
    """A room or scene file as a scene, with each key where it belongs. What is unclear is refused by name."""
    if "room" not in data and "outline" not in data and "objects" in data:
        raise InputError("'room' is missing.")
    inner = data.get("room", {})
    if not isinstance(inner, dict):
        raise InputError("'room': should be an object, in braces.")
    scene: Json = {}
    room: Json = {}
    called: dict[str, str] = {}
    more: list[Any] = []
    for part, home in ((data, scene), (inner, room)):
        if len(part) > MAX_KEYS:
            raise InputError(f"A scene or a room may have at most {MAX_KEYS} keys.")
        for key, value in part.items():
            field = _OTHER_NAMES.get(key, key)
            if value is None:
                continue
            if key in ("door", "window"):
                raise InputError(f"There is no field {key!r}: use 'openings'.")
            if key in _OPENINGS:
                more += [{"kind": _OPENINGS[key]} | item for item in _records(key, value)]
                room.setdefault("openings", None)
                continue
            if field != key and not isinstance(value, list if field == "objects" else str | int | float):
                raise InputError(f"There is no field {key!r}: use '{field}'.")
            target = room if field in ROOM_KEYS else scene if field in SCENE_KEYS else home
            for name in () if field in _KNOWN else get_close_matches(key[:40], _KNOWN, n=1, cutoff=0.8):
                if name not in data and name not in inner:
                    raise InputError(f"There is no field {key[:40]!r}: use '{name}'.")
            if target.get(field) not in (None, value):
                raise InputError(f"{called[field]!r} and {key!r} both give '{field}', and differ: keep one.")
            target[field], called[field] = value, key
    if "openings" in room:
        room["openings"] = [*_records("openings", room["openings"] or []), *more]
    return scene | {"room": room}


def _records(key: str, value: Any) -> list[Json]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(
            f"{key!r}: should be a list, in square brackets, of objects with a start and an end."
        )
    return value


def stated_unit(scene: Json) -> str:
    """The unit of a tidied file's bare numbers."""
    if unit := unit_named(str(scene.get("units", "m"))):
        return unit
    raise InputError(f"'units': should be m, cm, mm, ft or in, not {str(scene['units'])[:40]!r}.")


def plan_unit(scene: Json) -> str:
    """The unit that a tidied file's outline is written in."""
    outline = scene["room"].get("outline")
    corners = [corner for corner in outline if isinstance(corner, list)] if isinstance(outline, list) else []
    return unit_of((x for corner in corners for x in corner if isinstance(x, str)), stated_unit(scene))
