"""The classes of furniture and their kinds: one file each in `resources/classes/`."""

import colorsys
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from PIL import ImageColor

from engine.tables.library_kind import LibraryKind
from engine.tables.reading import Colour, KindName, Names, build, plain_name, read_folder
from engine.tables.rule import Labels, Rule


@dataclass(frozen=True)
class Rug:
    """It reaches past its piece by the most of these metres that clear the walls and other pieces."""

    from_back: float  # it starts this far in front of the piece's back
    ahead: tuple[float, ...]
    beside: tuple[float, ...]
    under: Labels  # these may stand on it


@dataclass(frozen=True)
class Decor:
    """What dresses a piece. None of it is furniture, and exports can leave it out."""

    main: bool = False  # the wall behind it is the feature wall, and the first view faces it
    splashback: bool = False
    rug: Rug | None = None


@dataclass(frozen=True)
class Kind:
    """What is known of a class, or of a finer kind, which inherits the keys of `rule` and `decor`."""

    name: str  # in wishes
    title: str  # on plans
    words: tuple[str, ...] = ()  # everyday words for it, besides those of `library`
    rooms: tuple[str, ...] | None = None  # the only room types that it is picked for
    rule: Rule = field(default_factory=Rule)
    decor: Decor = field(default_factory=Decor)


@dataclass(frozen=True, kw_only=True)
class FurnitureClass(Kind):
    """The keys of a file in `resources/classes/`."""

    colour: Colour  # in volumes, legends and plans
    kinds: Mapping[KindName, Kind]
    library: Mapping[str, LibraryKind]
    merges: tuple[str, ...] = ()  # data sets' names that an import counts as this class


def known_names() -> Names:
    """What the tables may refer to."""
    rows = read_folder("classes")
    kinds = [(kind, row) for table in rows.values() for kind, row in table.get("kinds", {}).items()]
    named = {*rows, *(row.get("name", kind) for kind, row in kinds), "door", "window", "wall", "middle"}
    return {"class": rows.keys(), "kind": dict(kinds).keys(), "class or kind": named}


@cache
def furniture_classes() -> dict[str, FurnitureClass]:
    """By label. Raises InputError, with the file and the key, for a table that is wrong."""
    names = known_names()
    return {label: _built(label, row, names) for label, row in read_folder("classes").items()}


def _built(label: str, row: dict[str, Any], names: Names) -> FurnitureClass:
    common = {"name": label, "title": label.replace("_", " ").capitalize()} | row
    place, kinds = f"resources/classes/{label}.toml:", {}
    for kind, own in row.get("kinds", {}).items():
        inherited = {key: row.get(key, {}) | own.get(key, {}) for key in ("rule", "decor")}
        whole = {"name": kind, "title": common["title"]} | own | inherited
        kinds[kind] = build(Kind, whole, f"{place} kinds.{kind}", names)
    library = {name: {"label": label, "kind": label} | own for name, own in row.get("library", {}).items()}
    return build(FurnitureClass, common | {"kinds": kinds, "library": library}, place, names)


@lru_cache(maxsize=1024)
def kind_for(label: str, kind: str | None = None) -> Kind:
    """The kind if it is known, else its class. A user's own class gets the defaults."""
    known = furniture_classes().get(label)
    if known and kind and kind in known.kinds:
        return known.kinds[kind]
    return known or Kind(plain_name(label), label[:1].upper() + label[1:].replace("_", " "))


def rule_for(label: str, kind: str | None = None) -> Rule:
    """The rule of `kind_for`."""
    return kind_for(label, kind).rule


@lru_cache(maxsize=1024)
def kind_name(label: str, kind: str | None) -> str:
    """How a kind is wished for: "wardrobe", "dining_table", "floor_lamp"."""
    known = furniture_classes().get(label)
    return known.kinds[kind].name if known and kind and kind in known.kinds else plain_name(kind or label)


@lru_cache(maxsize=1024)
def label_and_kind(name: str) -> tuple[str, str | None]:
    """The reverse of `kind_name`. Any other name is a label, of no particular kind."""
    classes = furniture_classes()
    found = (
        (label, kind) for label in classes for kind, own in classes[label].kinds.items() if own.name == name
    )
    return (name, None) if name in classes else next(found, (name, None))


def label_colour(label: str) -> tuple[int, int, int]:
    """sRGB bytes. A user's own class gets a hue from its name."""
    if known := furniture_classes().get(label):
        red, green, blue = ImageColor.getrgb(known.colour)[:3]
    else:
        hue = zlib.crc32(label.encode()) / 2**32
        red, green, blue = (round(255 * value) for value in colorsys.hsv_to_rgb(hue, 0.55, 0.85))
    return red, green, blue
