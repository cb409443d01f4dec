"""The fields of a scene file, checked and turned into values. docs/scene-files.md describes them."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from math import prod
from typing import Annotated, Any, ClassVar, Literal, get_args

import shapely
from PIL import ImageColor
from pydantic import (
    AfterValidator,
    Base64Bytes,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    ValidationInfo,
    model_validator,
)

from engine.catalogue.looks import material_names
from engine.catalogue.styles import style_names
from engine.errors import InputError
from engine.io.json_input import Length, Number, Record, naming
from engine.props import in_order, is_small
from engine.props.sorts import SMALL_LABELS
from engine.room import TOUCH, USUAL_HEIGHTS, Hinge, Opening, OpeningKind, Point2, Room, Swing
from engine.rules.room_check import MAX_CORNERS, MAX_OPENINGS, check_room
from engine.scene import (
    AUTOMATIC_PROPS,
    DEFAULT_CLUTTER,
    Draw,
    Look,
    Piece,
    Prop,
    Recipe,
    RetrievalMethod,
    RoomLooks,
    Scene,
    WallLook,
    free_name,
)
from engine.scene_file.listed_props import laid_for, with_listed_props
from engine.tables.classes import furniture_classes
from engine.tables.reading import plain_name
from engine.tables.room_types import DEFAULT_HEIGHT, room_types
from engine.voxels.volume import PackedVolume, SketchBox
from engine.wishes import Wish

FORMAT, VERSION = "roomsmith-scene", 1
WIDEST_COLUMN = 1.5  # metres; a wider hole may be a stairwell
MAX_OBJECTS = 500
MAX_PROPS = 10_000  # more than are ever laid
MAX_PIECE_SIDE = 50.0
MAX_LATENT_SIZE = 4096
MAX_SKETCH_BOXES = 500
MAX_PINS = 4
MAX_VOLUME = 16_000_000
_KEYS_CHECKED = 20


def _one_of(known: Callable[[], Collection[str]]) -> BeforeValidator:
    """Read "Living Room" as `living_room`, but leave the spelling of a user's own names alone."""
    return BeforeValidator(lambda v: plain_name(v) if isinstance(v, str) and plain_name(v) in known() else v)


Name = Annotated[str, Field(min_length=1)]
Cells = Annotated[int, Field(ge=1, le=256)]
Point = tuple[Length, Length]
Outline = Annotated[tuple[Point, ...], Field(max_length=MAX_CORNERS)]
# Other programs write a flat picture with no depth, which would leave it no footprint.
Side = Annotated[Length, Field(ge=0, le=MAX_PIECE_SIDE), AfterValidator(lambda side: side or 0.001)]


def _sketch_box(row: tuple[str, tuple[int, int, int], tuple[int, int, int]]) -> SketchBox:
    box = SketchBox(*row)
    if any(low >= high for low, high in zip(box.low, box.high, strict=True)):
        raise ValueError("A box's second corner must be beyond its first on every axis")
    return box


Index = Annotated[int, Field(ge=0, le=256)]
Corner = tuple[Index, Index, Index]
Box = Annotated[SketchBox, GetPydanticSchema(lambda _, of: of(tuple[Name, Corner, Corner]))]
Boxes = Annotated[tuple[Annotated[Box, AfterValidator(_sketch_box)], ...], Field(max_length=MAX_SKETCH_BOXES)]


class _SpellChecked(Record):
    """Refuses a typo such as "heigth", which would give another room; collects other unknown keys."""

    other_names: ClassVar[dict[str, str]] = {}
    remarks: ClassVar[tuple[str, ...]] = ()  # keys that are for people to read

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspellings(cls, data: Any, info: ValidationInfo) -> Any:
        if isinstance(data, dict) and info.context:
            absent = cls.model_fields.keys() - data.keys()
            unknown = (key[:40] for key in data if key not in cls.model_fields and key not in cls.remarks)
            for key in islice(unknown, _KEYS_CHECKED):
                for field in get_close_matches(cls.other_names.get(key, key), absent, n=1, cutoff=0.8):
                    raise ValueError(f"There is no field {key!r}: use '{field}'")
                info.context["unknown"][key] = None
        return data


class _Opening(_SpellChecked):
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


class RoomRecord(_SpellChecked):
    """A room file, or the "room" of a scene file."""

    remarks: ClassVar = ("name", "source")

    type: Annotated[Name, _one_of(room_types)]
    outline: Outline
    height: Length | None = None
    openings: Openings | None = None

    def value(self) -> Room:
        height = DEFAULT_HEIGHT if self.height is None else self.height
        room = Room(self.type, self.outline, height, _openings(self.openings, height))
        check_room(room)
        return room


def _hex_colour(text: str) -> str:
    try:
        return "#{:02x}{:02x}{:02x}".format(*(min(value, 255) for value in ImageColor.getrgb(text)))
    except ValueError:
        raise ValueError(f"Should be a colour such as '#7d97a5' or 'navy', not {text[:40]!r}") from None


def _known_material(name: str) -> str:
    if plain_name(name) not in material_names():
        raise ValueError(f"Should be one of {', '.join(material_names())}, not {name[:40]!r}")
    return plain_name(name)


class _Look(_SpellChecked):
    colour: Annotated[str, AfterValidator(_hex_colour)] | None = None
    material: Annotated[str, AfterValidator(_known_material)] | None = None


def _look(record: _Look | None) -> Look | None:
    return Look(**dict(record)) if record else None


class _WallLook(_SpellChecked):
    at: Point
    look: _Look


class _RoomLooks(_SpellChecked):
    floor: _Look | None = None
    walls: _Look | None = None
    single_walls: Annotated[tuple[_WallLook, ...], Field(max_length=MAX_CORNERS)] = ()
    rug: _Look | None = None

    def value(self) -> RoomLooks:
        single = tuple(WallLook(wall.at, Look(**dict(wall.look))) for wall in self.single_walls)
        return RoomLooks(_look(self.floor), _look(self.walls), single, _look(self.rug))


class _Piece(_SpellChecked):
    other_names: ClassVar = {"rotation": "yaw", "angle": "yaw"}
    remarks: ClassVar = ("source_label", "facing_known")

    name: Name
    label: Annotated[Name, _one_of(furniture_classes)]
    # macOS stores the accents of a file's name as separate letters.
    model: Annotated[str, AfterValidator(lambda name: unicodedata.normalize("NFC", name))] = ""
    position: tuple[Length, Length, Length] | None = None
    size: tuple[Side, Side, Side]
    yaw: Number = 0.0
    footprint: Outline | None = None
    kind: str | None = None
    locked: bool = False
    fixed: bool = False
    owned: bool = False
    generated: str | None = None
    look: _Look | None = None

    def arguments(self, room: Room, place: str) -> dict[str, Any]:
        """Those of a `Piece`, or of a `Prop`."""
        if self.position is None and (self.locked or self.fixed or not self.owned):
            why = " A locked or fixed piece needs one." * self.owned
            raise InputError(f"'{place}.position' is missing.{why}")
        if self.footprint is not None and (
            len(self.footprint) < 3 or not shapely.Polygon(self.footprint).is_valid
        ):
            raise InputError(f"The footprint of {self.name!r} is not a simple polygon.")
        middle = room.polygon.representative_point()
        return dict(self) | {"position": self.position or (middle.x, middle.y, 0.0), "look": _look(self.look)}


class _Prop(_Piece):
    label: Annotated[Name, _one_of(lambda: (*AUTOMATIC_PROPS, *SMALL_LABELS))]
    host: str | None = None
    finish: str | None = None
    inside: str | None = None


class _Draw(_SpellChecked):
    latent: Annotated[tuple[Number, ...], Field(min_length=1, max_length=MAX_LATENT_SIZE)]
    orientation: Annotated[int, Field(ge=0, le=7)]
    openings: Openings | None = None
    sketch: Boxes | None = None


class _Fade(_Draw):
    weight: Annotated[float, Field(ge=0, le=1)]
    model: str | None = None


class _Wish(_SpellChecked):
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
    rearranged: bool = False

    def value(self, ceiling: float) -> Recipe:
        if sum(fade.weight for fade in self.faded_in) >= 1:
            raise InputError("The weights in 'recipe.faded_in' must add up to less than 1.")
        fades = (
            Draw(d.latent, d.orientation, _openings(d.openings, ceiling), d.weight, d.model, d.sketch)
            for d in self.faded_in
        )
        nested: dict[str, Any] = {
            "openings": _openings(self.openings, ceiling),
            "faded_in": tuple(fades),
            "wishes": tuple(Wish(**dict(wish)) for wish in self.wishes),
        }
        return Recipe(**dict(self) | nested)


class _Voxels(_SpellChecked):
    classes: Annotated[tuple[Name, ...], Field(min_length=1, max_length=254)]
    stride: Annotated[Number, Field(ge=0.001)]
    shape: tuple[Cells, Cells, Cells]
    voxels: Base64Bytes

    def value(self) -> PackedVolume:
        if prod(self.shape) * len(self.classes) > MAX_VOLUME:
            raise InputError(f"'volume' has more than {MAX_VOLUME:,} voxels times classes.")
        packed = PackedVolume(self.classes, self.stride, self.shape, self.voxels)
        packed.layers()
        return packed


class _Volume(_Voxels):
    by_kind: _Voxels | None = None
    sketch: Boxes | None = None

    def value(self) -> PackedVolume:
        packed = super().value()
        with naming("'volume.by_kind'"):
            kinds = self.by_kind.value() if self.by_kind else None
        if kinds and (kinds.shape, kinds.stride) != (self.shape, self.stride):
            raise InputError("'volume.by_kind' must have the volume's shape and stride.")
        return replace(packed, by_kind=kinds, sketch=self.sketch)


class Header(Record):
    """What is read before the rest of a scene file."""

    format: str = FORMAT
    version: int = VERSION
    pins: Annotated[tuple[dict[str, Any] | None, ...], Field(max_length=MAX_PINS)] = ()


def _column(hole: Sequence[Point2], room: Room, name: str) -> Piece:
    """What stands on a hole in the outline."""
    plan = shapely.Polygon(hole if len(hole) > 2 else ())
    if not (plan.is_valid and plan.area > 1e-4 and room.polygon.buffer(TOUCH).contains(plan)):
        raise InputError("Each of 'holes' must be a simple polygon within the outline.")
    left, front, right, back = plan.bounds
    if max(right - left, back - front) > WIDEST_COLUMN:
        raise InputError(f"'holes' are read as columns, and one is over {WIDEST_COLUMN:g} m across.")
    x, y = (left + right) / 2, (front + back) / 2
    footprint = None if plan.equals(plan.envelope) else tuple((a - x, b - y) for a, b in hole)
    size = (right - left, back - front, room.height)
    return Piece(name, "column", "", (x, y, 0.0), size, footprint=footprint, fixed=True)


class Contents(_SpellChecked):
    """All of a scene but its room."""

    remarks: ClassVar = ("room", "name", "source", "units", *Header.model_fields)

    objects: Annotated[tuple[_Piece, ...], Field(max_length=MAX_OBJECTS)] = ()
    props: Annotated[tuple[_Prop, ...], Field(max_length=MAX_PROPS)] | None = None
    removed_props: Annotated[tuple[Name, ...], Field(max_length=MAX_PROPS)] = ()
    props_laid_for: str | None = None
    automatic_props: tuple[Literal["rug", "plant"], ...] | None = None
    clutter: Annotated[Number, Field(ge=0, le=1)] = DEFAULT_CLUTTER
    looks: _RoomLooks | None = None
    holes: Annotated[tuple[Outline, ...], Field(max_length=MAX_OBJECTS)] = ()
    style: Annotated[str | None, _one_of(style_names)] = None
    recipe: _Recipe | None = None
    volume: _Volume | None = None

    def value(self, room: Room, notes: tuple[str, ...]) -> Scene:
        for name, count in Counter(piece.name for piece in (*self.objects, *(self.props or ()))).items():
            if count > 1:
                raise InputError(f"{count} objects are named {name!r}; each needs a name of its own.")
        pieces = tuple(Piece(**each.arguments(room, f"objects[{n}]")) for n, each in enumerate(self.objects))
        for hole in self.holes:
            pieces += (_column(hole, room, free_name("column", {piece.name for piece in pieces})),)
        if len(pieces) > MAX_OBJECTS:
            raise InputError(f"A scene may have at most {MAX_OBJECTS} objects and 'holes' together.")
        recipe = self.recipe.value(room.height) if self.recipe else None
        volume, looks = self.volume.value() if self.volume else None, (self.looks or _RoomLooks()).value()
        scene = Scene(room, pieces, self.style, recipe, volume, notes, looks=looks)
        scene = replace(scene, clutter=self.clutter, removed_props=self.removed_props)
        if self.props is None:
            automatic = AUTOMATIC_PROPS if self.automatic_props is None else self.automatic_props
            return replace(scene, automatic_props=automatic)
        props = [Prop(**each.arguments(room, f"props[{n}]")) for n, each in enumerate(self.props)]
        if sum(not is_small(prop) for prop in props) > MAX_OBJECTS:
            raise InputError(f"A scene may have at most {MAX_OBJECTS} props besides its small things.")
        if self.automatic_props is None and "clutter" not in self.model_fields_set:
            return replace(scene, props=in_order(props), automatic_props=(), clutter=0.0)
        checksum = laid_for(scene) if self.automatic_props is None else self.props_laid_for
        return with_listed_props(scene, props, self.automatic_props or (), checksum)
