"""The Java-serialised `Home` of an old .sh3d, as the XML that newer ones hold.

The stream is parsed as inert data: no class that it names is loaded, and no Java is run.
"""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from javaobj.v2 import loads
from javaobj.v2.beans import JavaInstance, JavaString

from engine.errors import InputError

MAX_STREAM_BYTES = 2_000_000
MAX_OBJECTS = 50_000  # one may be listed many times
_MAGIC = b"\xac\xed"  # the library would unpack anything else as gzip, without a limit
_ADVICE = "open it in Sweet Home 3D 5.3 or later, and save it again"


def home_element(stream: bytes) -> Element:
    """Raises InputError, with what to do about it."""
    try:
        if not stream.startswith(_MAGIC):
            raise ValueError("no Java stream")
        fields, root = _fields(loads(stream)), Element("home")
        _Converter().fill(root, fields)
    except Exception as error:  # the library raises all sorts, and runs out of stack on long chains of walls
        raise InputError(
            f"It is in Sweet Home 3D's old format, and this one cannot be read: {_ADVICE}."
        ) from error
    return root


def _fields(instance: JavaInstance) -> dict[str, Any]:
    return {field.name: value for row in instance.field_data.values() for field, value in row.items()}


class _Converter:
    def __init__(self) -> None:
        self._count = 0

    def fill(self, root: Element, home: dict[str, Any]) -> None:
        root.set("wallHeight", str(home.get("wallHeight") or 250))
        # For the sake of older releases, the plainer lists hold the same things with less detail.
        lists = (home.get(f"furniture{more}") for more in ("WithGroups", "WithDoorsAndWindows", ""))
        self._add(root, "pieceOfFurniture", next(filter(None, lists), ()))
        for tag in ("level", "wall", "room", "label"):
            self._add(root, tag, home.get(f"{tag}s"))

    def _add(self, parent: Element, tag: str, instances: Iterable[JavaInstance] | None) -> None:
        for instance in instances or ():
            fields = _fields(instance)
            own = (
                "doorOrWindow"
                if fields.get("doorOrWindow")
                else "furnitureGroup"
                if "furniture" in fields
                else tag
            )
            element = self._child(parent, own)
            for name, value in fields.items():
                if isinstance(value, JavaInstance) and value.classdesc.name == "java.lang.Float":
                    value = _fields(value)["value"]
                if isinstance(value, bool):
                    element.set(name, str(value).lower())
                elif isinstance(value, int | float | JavaString):
                    element.set(name, str(value))
            element.set("id", str(instance.handle))
            if fields.get("level") is not None:
                element.set("level", str(fields["level"].handle))
            for x, y in fields.get("points") or ():
                self._child(element, "point").attrib = {"x": repr(float(x)), "y": repr(float(y))}
            if tag == "label":
                self._child(element, "text").text = element.get("text")
            self._add(element, "sash", fields.get("sashes"))
            self._add(element, tag, fields.get("furniture"))

    def _child(self, parent: Element, tag: str) -> Element:
        self._count += 1
        if self._count > MAX_OBJECTS:
            raise ValueError("too many objects")
        return SubElement(parent, tag)
