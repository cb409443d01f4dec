"""A drawing sheet in room coordinates (metres, Y up the page) that becomes SVG."""

from math import atan2, cos, degrees, radians, sin
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon

from engine.export.common import one_line
from engine.room import Point2

SCALE = 50  # sizes of letters and lines are given in metres of a room that is printed at 1:50
INK, FAINT, PAPER, GLASS = "#2b2f36", "#7b828c", "#ffffff", "#d6e9f5"
_MARGIN = 0.35
_LETTER = 0.58  # width of an average letter over its size, generously: the reader's font is unknown


def upright(direction: Point2) -> float:
    """The angle of text along `direction` that reads from the bottom or the right of the page."""
    return (degrees(atan2(direction[1], direction[0])) + 89) % 180 - 89


class Sheet:
    """One SVG unit is a centimetre of the room. The page grows to hold what is drawn."""

    def __init__(self, origin: Point2, title: str, scale: int) -> None:
        self.scale = scale
        self.pen = scale / SCALE  # times a size at 1:50, it gives the metres that look as large on paper
        self._origin = origin  # keeps the numbers small for a room far from (0, 0)
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        SubElement(self._root, "title").text = one_line(title)
        self._paper = SubElement(self._root, "rect", fill=PAPER)
        self._layer = self._group = self._root
        self._drawn: list[Geometry] = []

    @property
    def bounds(self) -> tuple[float, float, float, float]:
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
        width, dash = width * self.pen, dash * self.pen
        style = {"fill": fill, "fill-rule": "evenodd", "stroke": line, "stroke-width": _number(100 * width)}
        if dash:
            style["stroke-dasharray"] = f"{_number(100 * dash)} {_number(70 * dash)}"
        SubElement(self._group, "path", {"d": self._path(shape)} | style)

    def line(self, *points: Point2, colour: str = INK, width: float = 0.008) -> None:
        self.shape(LineString(points), line=colour, width=width)

    def text_box(self, text: str, centre: Point2, size: float, angle: float = 0.0) -> Polygon:
        """What a text covers, in the room's metres. `angle` is in degrees, counter-clockwise."""
        x, y = (_LETTER * len(text) + 0.3) * size * self.pen / 2, 0.58 * size * self.pen
        c, s = cos(radians(angle)), sin(radians(angle))
        return Polygon(np.array([(-x, -y), (x, -y), (x, y), (-x, y)]) @ [[c, s], [-s, c]] + centre)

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
        shift = {"start": 0.5, "middle": 0.0, "end": -0.5}[anchor] * _LETTER * len(text) * size
        self._drawn.append(self.text_box(text, (at[0] + shift * self.pen, at[1]), size, angle))
        size *= self.pen
        place = f"translate({self._point(at)})" + (f" rotate({_number(-angle)})" if round(angle, 2) else "")
        style = {"font-size": _number(100 * size), "text-anchor": anchor, "fill": colour}
        if bold:
            style["font-weight"] = "bold"
        SubElement(self._group, "text", style, y=_number(35 * size), transform=place).text = text

    def encode(self) -> bytes:
        left, bottom, right, top = self.bounds
        margin = _MARGIN * self.pen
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
