"""A drawing sheet in room coordinates (metres, Y up the page) that becomes SVG or a page of a PDF."""

from base64 import b64encode
from math import atan2, cos, degrees, radians, sin
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import shapely
from PIL.Image import Image
from shapely import Geometry, LineString, Point, Polygon

from engine.export.common import encode_image, one_line
from engine.room import Point2

SCALE = 50  # sizes of letters and lines are given in metres of a room that is printed at 1:50
INK, FAINT, PAPER, GLASS = "#2b2f36", "#7b828c", "#ffffff", "#d6e9f5"
_MARGIN = 0.35
_XLINK = "http://www.w3.org/1999/xlink"
_LETTER = 0.58  # width of an average letter over its size, generously: the reader's font is unknown
_REACH, _PITCH = 3.0, 0.06  # how far from its subject a text may stand, and the steps between places

Bounds = tuple[float, float, float, float]  # left, bottom, right, top


class Shape(NamedTuple):
    """As it was drawn, in the room's metres. A colour may be "none"."""

    shape: Geometry
    fill: str
    line: str
    width: float
    dashes: tuple[float, ...]


class Lettering(NamedTuple):
    """As it was written: `at` is on the baseline, and `size` is in the room's metres."""

    text: str
    at: Point2
    size: float
    angle: float
    anchor: str
    colour: str
    bold: bool


class Picture(NamedTuple):
    """An image that fills `bounds`."""

    image: Image
    bounds: Bounds


def text_width(text: str) -> float:
    """About how long it is, over the size of its letters."""
    return sum(
        1.0 if east_asian_width(letter) in "WF" else _LETTER + 0.1 * letter.isupper() for letter in text
    )


def upright(direction: Point2) -> float:
    """The angle of text along `direction` that reads from the bottom or the right of the page."""
    return (degrees(atan2(direction[1], direction[0])) + 89) % 180 - 89


class Sheet:
    """One SVG unit is a centimetre of the room. With no `page` set, it grows to hold what is drawn."""

    def __init__(self, origin: Point2, title: str, scale: int, lettering: float = 1.0) -> None:
        self.scale = scale
        # Times a size at 1:50, it gives the metres that look `lettering` times as large on paper.
        self.pen = lettering * scale / SCALE
        self.page: Bounds | None = None
        self.marks: list[Shape | Lettering | Picture] = []
        self._origin = origin  # keeps the numbers small for a room far from (0, 0)
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        SubElement(self._root, "title").text = one_line(title)
        self._paper = SubElement(self._root, "rect", fill=PAPER)
        self._layer = self._group = self._root
        self._drawn: list[Geometry] = []

    @property
    def bounds(self) -> Bounds:
        return tuple(shapely.total_bounds(self._drawn).tolist())

    def layer(self, name: str) -> None:
        self._layer = self._group = SubElement(self._root, "g", id=name)

    def group(self, name: str) -> None:
        """What follows belongs together, and shows `name` under the pointer."""
        self._group = SubElement(self._layer, "g")
        SubElement(self._group, "title").text = one_line(name)

    def shape(
        self, shape: Geometry, *, fill: str = "none", line: str = INK, width: float = 0.008, dash: float = 0.0
    ) -> None:
        if shape.is_empty:
            return
        self._drawn.append(shape)
        width, dashes = width * self.pen, (dash * self.pen, 0.7 * dash * self.pen) if dash else ()
        self.marks.append(Shape(shape, fill, line, width, dashes))
        style = {"fill": fill, "fill-rule": "evenodd", "stroke": line, "stroke-width": _number(100 * width)}
        if dash:
            style["stroke-dasharray"] = " ".join(_number(100 * length) for length in dashes)
        SubElement(self._group, "path", {"d": self._path(shape)} | style)

    def line(self, *points: Point2, colour: str = INK, width: float = 0.008) -> None:
        self.shape(LineString(points), line=colour, width=width)

    def text_box(self, text: str, centre: Point2, size: float, angle: float = 0.0) -> Polygon:
        """What a text covers, in the room's metres. `angle` is in degrees, counter-clockwise."""
        x, y = (text_width(text) + 0.3) * size * self.pen / 2, 0.58 * size * self.pen
        c, s = cos(radians(angle)), sin(radians(angle))
        return Polygon(np.array([(-x, -y), (x, -y), (x, y), (-x, y)]) @ [[c, s], [-s, c]] + centre)

    def free_place(
        self, text: str, size: float, near: Point, area: Geometry, angle: float = 0.0
    ) -> Point2 | None:
        """The centre nearest to `near` at which the text lies within `area`."""
        steps = np.arange(-_REACH, _REACH, _PITCH) * self.pen
        shifts = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
        centres = shifts[np.argsort(np.hypot(*shifts.T), kind="stable")] + near.coords[0]
        corners = shapely.get_coordinates(self.text_box(text, (0, 0), size, angle))
        shapely.prepare(area)
        within = centres[shapely.contains_xy(area, *centres.T)]
        fitting = within[shapely.contains(area, shapely.polygons(within[:, None] + corners))]
        return tuple(fitting[0].tolist()) if len(fitting) else None

    def text(
        self,
        text: str,
        at: Point2,
        size: float,
        *,
        angle: float = 0.0,
        anchor: str = "middle",
        colour: str = INK,
        bold: bool = False,
    ) -> None:
        """`at` is halfway up the letters."""
        text = one_line(text)
        shift = {"start": 0.5, "middle": 0.0, "end": -0.5}[anchor] * text_width(text) * size
        self._drawn.append(self.text_box(text, (at[0] + shift * self.pen, at[1]), size, angle))
        size *= self.pen
        base = at[0] + 0.35 * size * sin(radians(angle)), at[1] - 0.35 * size * cos(radians(angle))
        self.marks.append(Lettering(text, base, size, angle, anchor, colour, bold))
        place = f"translate({self._point(at)})" + (f" rotate({_number(-angle)})" if round(angle, 2) else "")
        style = {"font-size": _number(100 * size), "text-anchor": anchor, "fill": colour}
        if bold:
            style["font-weight"] = "bold"
        SubElement(self._group, "text", style, y=_number(35 * size), transform=place).text = text

    def picture(self, image: Image, bounds: Bounds) -> None:
        self.marks.append(Picture(image, bounds))
        self._drawn.append(shapely.box(*bounds))
        (left, bottom, right, top), (data, _, kind) = bounds, encode_image(image)
        x, y = self._point((left, top)).split()
        size = {"width": _number(100 * (right - left)), "height": _number(100 * (top - bottom))}
        link = {"xmlns:xlink": _XLINK, "xlink:href": f"data:{kind};base64,{b64encode(data).decode()}"}
        SubElement(self._group, "image", size | link, x=x, y=y)

    def encode(self) -> bytes:
        """The SVG file."""
        left, bottom, right, top = self.page or self.bounds
        margin = 0.0 if self.page else _MARGIN * self.pen
        x, y = self._point((left - margin, top + margin)).split()
        width, height = (_number(100 * (side + 2 * margin)) for side in (right - left, top - bottom))
        self._paper.attrib |= {"x": x, "y": y, "width": width, "height": height}
        self._root.attrib |= {
            "viewBox": f"{x} {y} {width} {height}",
            "width": f"{_number(float(width) * 10 / self.scale)}mm",
            "height": f"{_number(float(height) * 10 / self.scale)}mm",
            "font-family": "Helvetica, Arial, sans-serif",
            "stroke-linejoin": "round",
        }
        indent(self._root)
        return tostring(self._root, "utf-8", xml_declaration=True)

    def _point(self, point: Point2) -> str:
        return f"{_number(100 * (point[0] - self._origin[0]))} {_number(100 * (self._origin[1] - point[1]))}"

    def _path(self, shape: Geometry) -> str:
        steps = []
        for part in shapely.get_parts(shape):
            for line in shapely.get_rings(part) if isinstance(part, Polygon) else [part]:
                steps.append(f"M{'L'.join(map(self._point, line.coords))}{'Z' if line.is_closed else ''}")
        return "".join(steps)


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"
