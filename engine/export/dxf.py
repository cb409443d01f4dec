"""The plan as a CAD drawing: full size, on layers named as the AIA's guidelines have them."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from threading import Lock

import ezdxf
import numpy as np
import shapely
from ezdxf.enums import TextEntityAlignment
from ezdxf.layouts import BaseLayout
from ezdxf.math import ConstructionArc
from numpy.typing import ArrayLike
from shapely import Geometry, Point, Polygon

from engine.building.columns import is_masonry
from engine.catalogue.catalogue import Catalogue
from engine.export.common import ascii_word, one_line, unused
from engine.export.furniture_list import Item, is_overhead
from engine.export.plan_dimensions import dimension_rows
from engine.export.plan_furniture import prop_outline, stacked, strokes_of
from engine.export.plan_openings import symbol_of, walls_of
from engine.export.plan_symbols import Symbol
from engine.export.plan_titles import facts_of, room_label, room_titles, title_of
from engine.export.sheet import upright
from engine.home import Home, scenes_of
from engine.io.dxf_record import APPLICATION, mark, store_record
from engine.io.lengths import INCH, format_length
from engine.room import Point2
from engine.scene import Piece, Prop, Scene

# Colour index, line weight in hundredths of a millimetre, and what it holds.
LAYERS = {
    "A-WALL": (7, 50, "Walls"),
    "A-WALL-PATT": (8, 13, "The walls' fill"),
    "A-COLS": (7, 50, "Columns"),
    "A-DOOR": (32, 25, "Doors and their swings"),
    "A-GLAZ": (150, 25, "Windows"),
    "A-FLOR-HRAL": (7, 25, "Parapets"),
    "A-FLOR-OVHD": (8, 13, "Passages"),
    "A-FLOR-FIXT": (134, 18, "Fixed furniture"),
    "I-FURN": (94, 18, "Furniture"),
    "I-FURN-ACCS": (8, 13, "Rugs and plants"),
    "I-FURN-IDEN": (94, 18, "The names that pieces were given"),
    "A-AREA": (6, 13, "Room outlines"),
    "A-AREA-IDEN": (7, 25, "Room names and areas"),
    "A-ANNO-DIMS": (8, 13, "Dimensions"),
    "A-ANNO-TTLB": (7, 25, "The title"),
}
_OPENING_LAYERS = {"door": "A-DOOR", "window": "A-GLAZ", "passage": "A-FLOR-OVHD"}
_STYLE, _DASHED = "PLAN", "DASHED"
_CAPITALS = 0.72  # CAD gives their height, where a font's size is that of its whole body
_PEN = 1.0  # letters and ticks are sized for a plot at 1:50
_SHORTEST = 0.3  # metres; a shorter link of a chain has no space for its figure
_MEASURED, _BLANK = "<>", " "  # a dimension's text
_FIXING = Lock()


def encode_dxf(subject: Scene | Home, catalogue: Catalogue, record: str, *, imperial: bool = False) -> bytes:
    """AutoCAD 2010, in millimetres or inches, in the scene's frame. `record` is its JSON file."""
    with _undated():
        draft = _Draft(imperial)
        swings = _draw_building(draft, subject)
        titles = room_titles(subject)
        for number, (name, scene) in enumerate(scenes_of(subject).items()):
            _draw_furniture(draft, scene, catalogue, number)
            draft.outline(scene.room.polygon, "A-AREA")
            label = room_label(scene, titles.get(name) or title_of(scene), swings, _PEN, imperial)
            for text, centre, size in label.lines:
                draft.text(text, centre, size, "A-AREA-IDEN", label.angle)
        _draw_title(draft, subject, _draw_dimensions(draft, subject))
        store_record(draft.drawing, record)
        # ezdxf would list the classes in the order of a set.
        for kind in sorted(draft.drawing.entitydb.dxf_types_in_use()):
            draft.drawing.classes.add_class(kind)
        draft.drawing.write(file := io.StringIO())
    return file.getvalue().encode()


@contextmanager
def _undated() -> Iterator[None]:
    """ezdxf's one switch for files without dates and random identifiers is global."""
    with _FIXING:
        before, ezdxf.options.write_fixed_meta_data_for_testing = (
            ezdxf.options.write_fixed_meta_data_for_testing,
            True,
        )
        try:
            yield
        finally:
            ezdxf.options.write_fixed_meta_data_for_testing = before


class _Draft:
    """A drawing that is given metres."""

    def __init__(self, imperial: bool) -> None:
        self.imperial = imperial
        self.per_metre = unit = 1 / INCH if imperial else 1000.0
        self.drawing = drawing = ezdxf.new("R2010", units=ezdxf.units.IN if imperial else ezdxf.units.MM)
        self.space = drawing.modelspace()
        self.blocks: dict[object, str] = {}
        self.block_names: set[str] = set()
        notation = 4 if imperial else 2  # feet and inches, or decimal
        for variable, value in {
            "$MEASUREMENT": int(not imperial),
            "$LUNITS": notation,
            "$LWDISPLAY": 1,
        }.items():
            drawing.header[variable] = value
        drawing.appids.add(APPLICATION)
        drawing.styles.add(_STYLE, font="arial.ttf")
        drawing.linetypes.add(_DASHED, [0.1 * unit, 0.06 * unit, -0.04 * unit], description="__ __ __")
        for name, (colour, weight, description) in LAYERS.items():
            layer = drawing.layers.add(name, color=colour, lineweight=weight, plot=name != "A-AREA")
            layer.description = description
        drawing.layers.get("A-AREA").off()  # it would draw a line across every doorway
        drawing.layers.get("A-FLOR-OVHD").dxf.linetype = _DASHED
        sizes = {"dimtxt": 0.09, "dimtsz": 0.035, "dimexe": 0.05, "dimexo": 0.04, "dimgap": 0.03}
        style = {"dimtxsty": _STYLE, "dimtad": 1, "dimtih": 0, "dimtoh": 0, "dimlfac": 1, "dimdec": 0}
        style |= {"dimlunit": notation, **{key: size * unit for key, size in sizes.items()}}
        drawing.dimstyles.add(_STYLE, dxfattribs=style)

    def units(self, points: ArrayLike) -> list[tuple[float, ...]]:
        """Points [N, 2], to a tenth of a millimetre or better."""
        return list(map(tuple, (np.round(np.asarray(points) * self.per_metre, 3) + 0.0).tolist()))

    def outline(
        self, shape: Geometry, layer: str, into: BaseLayout | None = None, *, dashed: bool = False
    ) -> None:
        facts = {"layer": layer} | ({"linetype": _DASHED} if dashed else {})
        for line in _lines(shape):
            points = self.units(line.coords[: -1 if line.is_closed else None])
            (self.space if into is None else into).add_lwpolyline(
                points, close=line.is_closed, dxfattribs=facts
            )

    def fill(self, shape: Geometry, layer: str, into: BaseLayout | None = None) -> None:
        for part in (part for part in shapely.get_parts(shape) if part.area):
            hatch = (self.space if into is None else into).add_hatch(ezdxf.const.BYLAYER, {"layer": layer})
            for number, ring in enumerate(_lines(part)):
                hatch.paths.add_polyline_path(self.units(ring.coords[:-1]), flags=int(not number))

    def text(self, text: str, centre: Point2, size: float, layer: str, angle: float = 0.0) -> None:
        facts, height = {"layer": layer, "style": _STYLE}, round(_CAPITALS * size * self.per_metre, 3)
        written = self.space.add_text(_as_text(text), height=height, rotation=angle, dxfattribs=facts)
        written.set_placement(self.units([centre])[0], align=TextEntityAlignment.MIDDLE_CENTER)


def _as_text(text: str) -> str:
    """TEXT, unlike MTEXT, has only three kinds of code: %%c and its like, ^I, and \\U+00E9."""
    text = re.sub(r"\\(?=[UM]\+)", r"\\U+005C", one_line(text), flags=re.IGNORECASE)
    return re.sub("%{2,}", lambda signs: "%%%" * len(signs[0]), text).replace("^", "^ ")


def _lines(shape: Geometry) -> Iterator[shapely.LineString]:
    for part in shapely.get_parts(shape):
        if part.length:
            yield from shapely.get_rings(part) if isinstance(part, Polygon) else [part]


def _draw_building(draft: _Draft, subject: Scene | Home) -> list[Geometry]:
    """Returns the doors' sweeps."""
    walls, holes, sweeps = walls_of(subject), [Polygon()], []
    for name, opening, thickness in walls.openings:
        layer = _OPENING_LAYERS[opening.kind]
        for kind, shape in symbol_of(scenes_of(subject)[name].room, opening, thickness):
            if kind in ("hole", "frame"):
                holes.append(shape := shape.buffer(0))
                draft.outline(shape & (walls.solid | walls.parapets) if kind == "frame" else Polygon(), layer)
            elif kind == "sweep":
                sweeps.append(shape)
            elif kind == "arc":
                first, middle, last = draft.units([shape.coords[i] for i in (0, len(shape.coords) // 2, -1)])
                ends = (first, last) if shapely.LinearRing([first, middle, last]).is_ccw else (last, first)
                ConstructionArc.from_3p(*ends, middle).add_to_layout(draft.space, dxfattribs={"layer": layer})
            else:
                draft.outline(shape, layer)
    cut = shapely.union_all(holes)
    standing = (walls.solid - cut).simplify(2e-4)
    draft.fill(standing, "A-WALL-PATT")
    draft.outline(standing, "A-WALL")
    draft.outline(walls.parapets - cut, "A-FLOR-HRAL")
    return sweeps


def _draw_furniture(draft: _Draft, scene: Scene, catalogue: Catalogue, room: int) -> None:
    standing = shapely.union_all([Polygon(), *(piece.polygon for piece in scene.pieces if piece.on_floor)])
    for piece in stacked(scene):
        if isinstance(piece, Prop):
            draft.outline(shapely.line_merge(prop_outline(piece).boundary - standing), "I-FURN-ACCS")
            continue
        layer = "A-COLS" if is_masonry(piece) else "A-FLOR-FIXT" if piece.fixed else "I-FURN"
        facts = {"layer": layer, "rotation": piece.yaw}
        block = _block(draft, piece, strokes_of(piece, scene, catalogue)[0])
        insert = draft.space.add_blockref(block, draft.units([piece.position[:2]])[0], facts)
        mark(insert, room, scene.pieces.index(piece))
        if (item := Item(0, (piece,))).name:
            draft.text(item.title, piece.position[:2], 0.1, "I-FURN-IDEN")


def _block(draft: _Draft, piece: Piece, symbol: Symbol) -> str:
    """Named for its kind and size, about the centre of its base. Pieces that look alike share one."""
    kind, dashed = Item(0, (piece,)).kind, is_overhead(piece)
    if (key := (kind, dashed, symbol)) not in draft.blocks:
        size = "X".join(f"{side * draft.per_metre:.0f}" for side in piece.size[:2])
        draft.blocks[key] = unused(f"{ascii_word(kind)[:60].upper()}_{size}", draft.block_names)
        block = draft.drawing.blocks.new(draft.blocks[key])
        block.block_record.dxf.units = draft.drawing.units
        covered = Polygon()
        for ink, shape in () if dashed else reversed(symbol):
            shown = (shape.boundary if shape.area else shape) - covered
            draft.outline(shapely.line_merge(shown), "0", block, dashed=ink == "hidden")
            draft.fill(shape if ink == "masonry" else Polygon(), "0", block)
            covered |= shape if shape.area else Polygon()
        if dashed:
            whole = shapely.union_all([shape for _, shape in symbol])
            draft.outline(whole.convex_hull, "0", block, dashed=True)
    return draft.blocks[key]


def _draw_dimensions(draft: _Draft, subject: Scene | Home) -> Geometry:
    """Returns all that has been drawn, roughly."""
    drawn = [walls_of(subject).footprint]
    for line, marks, out in dimension_rows(subject, _PEN):
        drawn.append(Point(line.point(0, out)))
        for start, end in pairwise(marks):
            points = [line.point(along, np.copysign(min(abs(out), 0.15), out)) for along in (start, end)]
            first, last, base = draft.units([*points, line.point(start, out)])
            facts, angle = {"layer": "A-ANNO-DIMS"}, upright(line.direction)
            text = _MEASURED if end - start >= _SHORTEST or len(marks) == 2 else _BLANK
            dimension = draft.space.add_linear_dim(
                base, first, last, text=text, angle=angle, dimstyle=_STYLE, dxfattribs=facts
            )
            # ezdxf draws decimals only. A CAD program follows the style when it draws them again.
            if draft.imperial and text == _MEASURED:
                dimension.set_text(format_length(end - start, imperial=True))
            dimension.render()
            dimension.dimension.dxf.text = text
            if text == _BLANK:  # ezdxf leaves out the text's place, without which viewers fail
                dimension.dimension.dxf.text_midpoint = base
    return shapely.GeometryCollection(drawn)


def _draw_title(draft: _Draft, subject: Scene | Home, drawn: Geometry) -> None:
    """Under the plan. The drawing opens with both in view."""
    left, bottom, right, top = drawn.bounds
    facts = f"{facts_of(subject, draft.imperial)}. Drawn in {'inches' if draft.imperial else 'millimetres'}."
    for text, size, down in ((title_of(subject), 0.26, 0.7), (facts, 0.12, 1.05)):
        draft.text(text, ((left + right) / 2, bottom - down), size, "A-ANNO-TTLB")
    low, high = draft.units([(left - 0.5, bottom - 1.5), (right + 0.5, top + 0.5)])
    draft.space.reset_extents((*low, 0), (*high, 0))
    draft.drawing.set_modelspace_vport(max(np.subtract(high, low).tolist()), np.mean([low, high], 0).tolist())
