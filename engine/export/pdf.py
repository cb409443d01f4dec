"""Sheets as the pages of a PDF: lines stay lines and text stays text, in embedded fonts."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from engine.export.sheet import Lettering, Picture, Shape, Sheet
from engine.io.lengths import INCH

# The first comes with matplotlib. The others, where installed, give it the letters of East Asia.
_FONTS = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
)
_SETTINGS = {
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "lines.scale_dashes": False,
    "path.simplify": False,
}
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def encode_pdf(pages: Sequence[Sheet], title: str) -> bytes:
    """Each sheet's `page` at its scale. The file holds no date, so equal sheets give equal bytes."""
    fonts = {"font.family": [name for name in _FONTS if name in get_font_names()]}
    facts = {"Title": title, "Creator": "Roomsmith", "CreationDate": None}
    # The default style first: a user's own settings for plots could crop the page, and so change the scale.
    with matplotlib.style.context(["default", _SETTINGS | fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # it is drawn as a box
        with PdfPages(file := io.BytesIO(), metadata=facts) as document:
            for page in pages:
                document.savefig(_figure(page))
    return file.getvalue()


def _figure(sheet: Sheet) -> Figure:
    left, bottom, right, top = sheet.page or sheet.bounds
    inches = 1 / sheet.scale / INCH  # of paper, for a metre of the room
    figure = Figure(((right - left) * inches, (top - bottom) * inches))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    for order, mark in enumerate(sheet.marks):
        _draw(axes, mark, 72 * inches, {"zorder": order, "clip_on": False})
    axes.set(xlim=(left, right), ylim=(bottom, top))
    return figure


def _draw(axes: Axes, mark: Shape | Lettering | Picture, points: float, common: dict[str, Any]) -> None:
    if isinstance(mark, Shape):
        dashes = (0, [length * points for length in mark.dashes]) if mark.dashes else "solid"
        style = {"fc": mark.fill, "ec": mark.line, "lw": mark.width * points, "ls": dashes}
        axes.add_artist(PathPatch(_path(mark.shape), joinstyle="round", **style, **common))
    elif isinstance(mark, Lettering):
        place = {"rotation": mark.angle, "rotation_mode": "anchor", "ha": _ALIGNMENTS[mark.anchor]}
        font = {"size": mark.size * points, "weight": "bold" if mark.bold else "normal", "c": mark.colour}
        axes.text(*mark.at, mark.text, place | font | common)
    else:
        left, bottom, right, top = mark.bounds
        extent = left, right, bottom, top
        axes.imshow(np.asarray(mark.image), extent=extent, aspect="auto", interpolation="none", **common)


def _path(shape: shapely.Geometry) -> Path:
    """Holes run against their outlines, or they would be filled."""
    lines = [
        line
        for part in shapely.get_parts(shapely.orient_polygons(shape))
        for line in (shapely.get_rings(part) if isinstance(part, shapely.Polygon) else [part])
    ]
    return Path.make_compound_path(*(Path(shapely.get_coordinates(x), closed=x.is_closed) for x in lines))
