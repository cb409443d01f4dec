"""What Sweet Home 3D has no field for. It goes into properties, which that program keeps when it saves."""

import zlib
from collections.abc import Iterable
from xml.etree.ElementTree import Element

import numpy as np

from engine.export.common import one_line

_PREFIX = "roomsmith."
_MEASURES = {
    "wall": ("xStart", "yStart", "xEnd", "yEnd", "thickness", "height", "arcExtent"),
    "doorOrWindow": ("x", "y", "angle", "elevation", "width", "height"),
    "point": ("x", "y"),
}


def add_notes(element: Element, **facts: str | Iterable[float] | None) -> None:
    """Empty ones are left out."""
    for place, (name, fact) in enumerate(item for item in facts.items() if item[1]):
        text = one_line(fact) if isinstance(fact, str) else " ".join(f"{value:.6g}" for value in fact or ())
        element.insert(place, Element("property", name=_PREFIX + name, value=text))


def notes_of(element: Element) -> dict[str, str]:
    """Empty for what did not come from our export."""
    named = ((each.get("name", ""), each.get("value", "")) for each in element.iterfind("property"))
    return {name.removeprefix(_PREFIX): value for name, value in named if name.startswith(_PREFIX)}


def noted_numbers(text: str) -> list[float]:
    """None of them if the note was damaged."""
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        return []
    return values if all(abs(value) <= 1e7 for value in values) else []


def plan_checksum(home: Element) -> str:
    """Of the walls, doors, windows and outlines, as the 32-bit numbers that Sweet Home 3D keeps."""
    total = 0
    for tag, names in _MEASURES.items():
        for element in home.iter(tag):
            values = noted_numbers(" ".join(element.get(name, "0") for name in names))
            total += zlib.crc32(np.array(values, "<f4").tobytes()) + ("modelMirrored" in element.attrib)
    return str(total)
