"""Scene and room files: JSON in metres and degrees. docs/scene-files.md describes the fields."""

import json
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from difflib import get_close_matches
from itertools import islice
from math import inf
from pathlib import Path
from typing import Annotated, Any, ClassVar, get_args

import shapely
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from engine.catalogue.styles import style_names
from engine.errors import InputError
from engine.files import write_atomically
from engine.json_input import Length, Number, Record, naming, parse_json, read_json, validate
from engine.room import Hinge, Opening, OpeningKind, Room, Swing
from engine.room_check import MAX_CORNERS, MAX_OPENINGS, check_room
from engine.scene import Draw, Piece, Recipe, RetrievalMethod, Scene
from engine.tables import DEFAULT_HEIGHT, plain_name, read_table, room_types
from engine.wishes import Wish

FORMAT, VERSION = "roomsmith-scene", 1
MAX_OBJECTS = 500
MAX_PIECE_SIDE = 50.0
MAX_LATENT_SIZE = 4096
MAX_PINS = 4
_KEYS_PROOFREAD = 20
USUAL_HEIGHTS = {"door": (0.0, 2.05), "window": (0.9, 2.1), "passage": (0.0, inf)}  # where a file gives none


def _one_of(known: Callable[[], Collection[str]]) -> BeforeValidator:
    """Read "Living Room" as `living_room`, but leave the spelling of a user's own names alone."""
    return BeforeValidator(lambda v: plain_name(v) if isinstance(v, str) and plain_name(v) in known() else v)


Name = Annotated[str, Field(min_length=1)]
Point = tuple[Length, Length]
Outline = Annotated[tuple[Point, ...], Field(max_length=MAX_CORNERS)]
# Other programs write a flat picture with no depth, which would leave it no footprint.
Side = Annotated[Length, Field(ge=0, le=MAX_PIECE_SIDE), AfterValidator(lambda side: side or 0.001)]


class _Proofread(Record):
    """Ignoring "heigth" or "doors" as an unknown field would silently give another room."""

    other_names: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _catch_slips(cls, data: Any) -> Any:
        if isinstance(data, dict):
            absent = cls.model_fields.keys() - data.keys()
            for key in islice((key for key in data if key not in cls.model_fields), _KEYS_PROOFREAD):
                for field in get_close_matches(cls.other_names.get(key, key[:40]), absent, n=1, cutoff=0.8):
                    raise ValueError(f"There is no field {key[:40]!r}: use '{field}'")
        return data


class _Opening(_Proofread):
    other_names: ClassVar = {"sill": "bottom", "sill_height": "bottom", "height": "top"}

    kind: Annotated[OpeningKind, _one_of(lambda: USUAL_HEIGHTS)]
    start: Point
    end: Point
    bottom: Length | None = None
    top: Length | None = None
    swing: Annotated[Swing | None, _one_of(lambda: get_args(Swing))] = None
    hinge: Annotated[Hinge | None, _one_of(lambda: get_args(Hinge))] = None

    def value(self, ceiling: float) -> Opening:
        if self.start == self.end:
            raise InputError(f"A {self.kind} starts and ends at the same point, {self.start}.")
        bottom, top = USUAL_HEIGHTS[self.kind]
        bottom = bottom if self.bottom is None else self.bottom
        top = min(top, ceiling) if self.top is None else self.top
        return Opening(self.kind, self.start, self.end, bottom, top, self.swing, self.hinge)


Openings = Annotated[tuple[_Opening, ...], Field(max_length=MAX_OPENINGS)]


def _openings(records: Openings | None, ceiling: float) -> tuple[Opening, ...] | None:
    return None if records is None else tuple(record.value(ceiling) for record in records)


class _Room(_Proofread):
    other_names: ClassVar = dict.fromkeys(("door", "doors", "window", "windows"), "openings") | {
        "ceiling_height": "height"
    }

    type: Annotated[Name, _one_of(room_types)]
    outline: Outline
    height: Length | None = None
    openings: Openings | None = None

    def value(self) -> Room:
        height = DEFAULT_HEIGHT if self.height is None else self.height
        room = Room(self.type, self.outline, height, _openings(self.openings, height))
        check_room(room)
        return room


class _Piece(_Proofread):
    other_names: ClassVar = {"rotation": "yaw", "angle": "yaw"}

    name: Name
    label: Annotated[Name, _one_of(lambda: read_table("label_colours"))]
    # macOS stores the accents of a file's name as separate letters.
    model: Annotated[str, AfterValidator(lambda name: unicodedata.normalize("NFC", name))] = ""
    position: tuple[Length, Length, Length]
    size: tuple[Side, Side, Side]
    yaw: Number = 0.0
    footprint: Outline | None = None
    kind: str | None = None
    locked: bool = False
    fixed: bool = False

    def value(self) -> Piece:
        if self.footprint is not None and (
            len(self.footprint) < 3 or not shapely.Polygon(self.footprint).is_valid
        ):
            raise InputError(f"The footprint of {self.name!r} is not a simple polygon.")
        return Piece(**dict(self))


class _Draw(Record):
    latent: Annotated[tuple[Number, ...], Field(min_length=1, max_length=MAX_LATENT_SIZE)]
    orientation: Annotated[int, Field(ge=0, le=7)]
    openings: Openings | None = None


class _Fade(_Draw):
    weight: Annotated[float, Field(ge=0, le=1)]
    model: str | None = None


class _Wish(Record):
    name: Name
    least: Annotated[int, Field(ge=0)] = 1
    most: Annotated[int, Field(ge=0)] | None = None


class _Recipe(_Draw):
    model: str
    seed: Annotated[int, Field(ge=0)] | None = None
    collision_weight: Annotated[Number, Field(ge=0)] = 1.0
    method: Annotated[RetrievalMethod, _one_of(lambda: get_args(RetrievalMethod))] = "shape"
    faded_in: Annotated[tuple[_Fade, ...], Field(max_length=32)] = ()
    wishes: Annotated[tuple[_Wish, ...], Field(max_length=100)] = ()

    def value(self, ceiling: float) -> Recipe:
        if sum(fade.weight for fade in self.faded_in) >= 1:
            raise InputError("The weights in 'recipe.faded_in' must add up to less than 1.")
        fades = (
            Draw(d.latent, d.orientation, _openings(d.openings, ceiling), d.weight, d.model)
            for d in self.faded_in
        )
        nested: dict[str, Any] = {
            "openings": _openings(self.openings, ceiling),
            "faded_in": tuple(fades),
            "wishes": tuple(Wish(**dict(wish)) for wish in self.wishes),
        }
        return Recipe(**dict(self) | nested)


class _Header(Record):
    format: str = FORMAT
    version: int = VERSION


class _Scene(Record):
    room: _Room
    objects: Annotated[tuple[_Piece, ...], Field(max_length=MAX_OBJECTS)] = ()
    style: Annotated[str | None, _one_of(style_names)] = None
    recipe: _Recipe | None = None


class _Pins(Record):
    pins: Annotated[tuple[dict[str, Any] | None, ...], Field(max_length=MAX_PINS)] = ()


def scene_from_dict(data: dict[str, Any]) -> Scene:
    """A whole scene, or a `room` object alone as a scene with no furniture."""
    header = validate(_Header, data)
    if header.format.strip().lower() != FORMAT:
        raise InputError(f"Its format is {header.format!r}, not '{FORMAT}'.")
    if header.version > VERSION:
        raise InputError(f"It is a version {header.version} scene; this release reads version {VERSION}.")
    if not data.keys() & {"room", "objects"} or ("outline" in data and "room" not in data):
        return Scene(validate(_Room, data).value(), ())
    record = validate(_Scene, data)
    for name, count in Counter(piece.name for piece in record.objects).items():
        if count > 1:
            raise InputError(f"{count} objects are named {name!r}; each needs a name of its own.")
    room = record.room.value()
    pieces = tuple(piece.value() for piece in record.objects)
    return Scene(room, pieces, record.style, record.recipe.value(room.height) if record.recipe else None)


def scene_from_text(text: str | bytes) -> Scene:
    return scene_from_dict(parse_json(text))


def read_scene(path: Path | str) -> Scene:
    """Read a scene file or a room file."""
    with naming(Path(path)):
        return scene_from_dict(read_json(Path(path)))


def read_scene_with_pins(path: Path | str) -> tuple[Scene, tuple[Scene | None, ...]]:
    """Also the designs that were pinned for blending, with None for an empty place."""
    with naming(Path(path)):
        data = read_json(Path(path))
        scene, pins = scene_from_dict(data), validate(_Pins, data).pins
        with naming("'pins'"):
            return scene, tuple(None if pin is None else scene_from_dict(pin) for pin in pins)


def read_room(path: Path | str) -> Room:
    return read_scene(path).room


def scene_to_dict(scene: Scene) -> dict[str, Any]:
    """Plain lists and dictionaries, without the fields that are not set."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items() if item is not None and item is not False}
        if isinstance(value, tuple):
            return [plain(item) for item in value]
        return value.item() if hasattr(value, "item") else value  # numpy's scalars are not JSON

    fields = plain(asdict(scene))
    return {
        "format": FORMAT,
        "version": VERSION,
        "room": fields.pop("room"),
        "objects": fields.pop("pieces"),
    } | fields


def scene_to_text(scene: Scene, pins: Sequence[Scene | None] = ()) -> str:
    """JSON with one object or opening to a line, so that it can be read, edited and compared."""
    pinned = {"pins": [pin and scene_to_dict(pin) for pin in pins]} if any(pins) else {}
    return _layout(scene_to_dict(scene) | pinned, "") + "\n"


def _layout(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict):
        rows, brackets = [f'"{key}": {_layout(item, inner)}' for key, item in value.items()], "{}"
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        rows, brackets = [json.dumps(item, allow_nan=False) for item in value], "[]"
    else:
        return json.dumps(value, allow_nan=False)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{brackets[1]}"


def write_scene(path: Path | str, scene: Scene, pins: Sequence[Scene | None] = ()) -> None:
    write_atomically(Path(path), scene_to_text(scene, pins).encode())
