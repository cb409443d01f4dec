"""All that a DXF drawing shows, with its blocks expanded, sorted by what their layers and names say."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import ezdxf.path
import numpy as np
import shapely
from ezdxf import recover
from ezdxf.document import Drawing
from ezdxf.lldxf.encoding import decode_dxf_unicode
from ezdxf.lldxf.tagger import binary_tags_loader
from numpy.typing import NDArray

from engine.errors import InputError
from engine.plans.names import meanings

MAX_BYTES = 50_000_000
MAX_ENTITIES = 200_000  # in the file, with the entries of its tables
MAX_NESTING = 16  # of blocks
MAX_MARKS = 500_000  # lines, texts and blocks, once every block is expanded

# Those of `resources/plan_layers.toml`, the strongest first; a layer that says nothing; and layer 0.
ROLES = ("note", "opening", "door", "window", "railing", "furniture", "column", "wall", "room", "other", "0")
_OTHER, _INHERITS = ROLES.index("other"), ROLES.index("0")
_BINARY = b"AutoCAD Binary DXF"
_CURVES = {"LWPOLYLINE", "POLYLINE", "ARC", "CIRCLE", "ELLIPSE", "SOLID", "TRACE"}
_ROUGHNESS = 0.002  # of a flattened curve, over its size
_LETTER = 0.8  # width over height

Array = NDArray[np.float64]
logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # it would print every repair


class Text(NamedTuple):
    """`at` is about its middle."""

    words: str
    at: Array
    height: float
    role: int


class Block(NamedTuple):
    """One insertion. `matrix` [3, 2] takes (x, y, 1) of its `marks` to the frame that holds it."""

    name: str
    role: int
    matrix: Array
    marks: "Marks"


@dataclass(frozen=True)
class Marks:
    """In the drawing's units. Roles are indices into `ROLES`. All but `blocks` include what is nested."""

    lines: Array  # [N, 2 ends, 2]; arcs are here too, flattened
    line_roles: NDArray[np.int64]
    line_blocks: Array  # [N]: the size of the innermost block that each lies in, or infinity
    arcs: Array  # [M, 4, 2]: centre, start, middle and end
    arc_roles: NDArray[np.int64]
    texts: tuple[Text, ...] = ()
    blocks: tuple[Block, ...] = ()
    count: int = 0  # towards `MAX_MARKS`
    depth: int = 0  # towards `MAX_NESTING`

    def lines_of(self, *roles: str) -> Array:
        return self.lines[np.isin(self.line_roles, [ROLES.index(role) for role in roles])]

    def arcs_of(self, *roles: str) -> Array:
        return self.arcs[np.isin(self.arc_roles, [ROLES.index(role) for role in roles])]

    def moved(self, matrix: Array) -> "Marks":
        """Through a `Block.matrix`."""
        scale = float(np.hypot(*matrix[1])) or 1.0
        return replace(
            self,
            lines=through(self.lines, matrix),
            line_blocks=self.line_blocks * scale,
            arcs=through(self.arcs, matrix),
            texts=tuple(t._replace(at=through(t.at, matrix), height=t.height * scale) for t in self.texts),
            blocks=tuple(block._replace(matrix=within(block.matrix, matrix)) for block in self.blocks),
        )


def through(points: Array, matrix: Array) -> Array:
    """Points [..., 2] through a `Block.matrix`."""
    return points @ matrix[:2] + matrix[2]


def within(inner: Array, outer: Array) -> Array:
    """The matrix of a block that lies in another."""
    return np.vstack([inner[:2] @ outer[:2], through(inner[2], outer)])


@contextmanager
def parsing() -> Iterator[None]:
    """ezdxf answers a damaged file with errors of almost any kind, when it loads it or later."""
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"It is damaged, or no DXF drawing ({str(error).strip()[:80]!r}).") from error


def load(data: bytes) -> Drawing:
    """From ASCII or binary DXF of any version. Raises InputError."""
    if re.match(rb"AC[12][.\d]{2,3}", data):
        raise InputError("It is a DWG drawing, which cannot be read. Save it as DXF in a CAD program.")
    is_binary = data.startswith(_BINARY)
    if not is_binary and b"SECTION" not in data:
        raise InputError("It is no DXF drawing.")
    if not is_binary:  # ezdxf would take "LINE " for an unknown kind of entity
        data = re.sub(rb"(?<![ \t])[ \t]++\n", b"\n", data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    starts = rb"\0\0[A-Z3][A-Z_]{2}" if is_binary else rb"\n *0\n[A-Z3][A-Z_]{2}"
    check_count(sum(1 for _ in re.finditer(starts, data)), MAX_ENTITIES, "entities")
    if b"EOF" not in data[-1000:]:
        raise InputError("It is cut short: a DXF drawing ends with EOF.")
    with parsing():
        return Drawing.load(binary_tags_loader(data)) if is_binary else recover.read(io.BytesIO(data))[0]


def marks_of(drawing: Drawing) -> Marks:
    """Of the model space, without layers that are off or frozen. Raises InputError."""
    with parsing():
        marks = _Expander(drawing).expanded(drawing.modelspace(), 0)
    if not all((np.abs(points) < 1e12).all() for points in (marks.lines, marks.arcs)):
        raise InputError("It is damaged: some of its coordinates are absurd.")
    return _with_role(marks, _OTHER)


def check_count(count: int, most: int, things: str) -> None:
    """Raises InputError past the limit."""
    if count > most:
        raise InputError(f"It has more than {most:,} {things}. Save the plan alone as a drawing.")


def own_name(name: str) -> str:
    """Without the names of the external references that a layer or a block came from."""
    return re.split(r"\$\d+\$|\|", decode_dxf_unicode(name))[-1]


def _role(name: str) -> int:
    found = set(meanings(own_name(name), "plan_layers"))
    found |= {"opening"} if {"door", "window"} <= found else set()
    return _INHERITS if name == "0" else min(map(ROLES.index, found), default=_OTHER)


def _with_role(marks: Marks, role: int, *, unnamed: bool = False) -> Marks:
    """What lies on layer 0 takes its block's role; with `unnamed`, so does all that has none."""
    least = _OTHER if unnamed else _INHERITS
    return replace(
        marks,
        line_roles=np.where(marks.line_roles >= least, role, marks.line_roles),
        arc_roles=np.where(marks.arc_roles >= least, role, marks.arc_roles),
        texts=tuple(text._replace(role=role) if text.role >= least else text for text in marks.texts),
    )


class _Expander:
    """Reads each block once, however often it is inserted."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.read, self.total = drawing, dict[str, Marks](), 0
        self.hidden = {
            layer.dxf.name.lower() for layer in drawing.layers if layer.is_off() or layer.is_frozen()
        }

    def expanded(self, entities: Iterable[Any], depth: int) -> Marks:
        lines, arcs, texts = list[tuple[Array, int]](), list[tuple[Array, int]](), list[Text]()
        blocks, count = list[Block](), 0
        for entity in entities:
            if not entity.dxf.is_supported("layer") or entity.dxf.get("invisible"):
                continue
            layer, kind = entity.dxf.layer, entity.dxftype()
            if layer.lower() in self.hidden and not (depth and layer == "0"):
                continue
            role = _role(layer)
            if kind == "INSERT":
                inner = self.block(entity.dxf.name, depth + 1)
                count += max(entity.mcount, 1) * (inner.count + 1)
                self.check(count, depth + 1 + inner.depth)
                for each in entity.multi_insert() if entity.mcount > 1 else [entity]:
                    matrix = np.array(list(each.matrix44().rows()))[[0, 1, 3], :2]
                    blocks.append(Block(self.name_of(entity.dxf.name), role, matrix, inner))
                texts += [_text(each, role) for each in entity.attribs if not each.is_invisible]
            elif kind in ("TEXT", "MTEXT"):
                texts.append(_text(entity, role))
            elif ROLES[role] != "note":
                lines += (
                    own := [(np.stack([p[:-1], p[1:]], 1), role) for p in _strokes(entity, ROLES[role])]
                )
                arcs += [(arc, role) for arc in _arcs(entity)]
                self.check(count := count + sum(len(each) for each, _ in own), depth)
        self.total += count + len(texts)
        if self.total > MAX_MARKS * 4:  # many blocks, each of which is just within the limit
            self.check(self.total, depth)
        parts = [_placed(block) for block in blocks]
        own_roles = np.repeat([role for _, role in lines], [len(each) for each, _ in lines]).astype(int)
        return Marks(
            np.concatenate([np.empty((0, 2, 2)), *(each for each, _ in lines), *(p.lines for p in parts)]),
            np.concatenate([own_roles, *(part.line_roles for part in parts)]),
            np.concatenate([np.full(len(own_roles), np.inf), *(part.line_blocks for part in parts)]),
            np.concatenate([np.reshape([arc for arc, _ in arcs], (-1, 4, 2)), *(p.arcs for p in parts)]),
            np.concatenate([np.array([role for _, role in arcs], int), *(part.arc_roles for part in parts)]),
            (*texts, *(text for part in parts for text in part.texts)),
            tuple(blocks),
            count + len(texts),
            max((block.marks.depth + 1 for block in blocks), default=0),
        )

    def check(self, count: int, depth: int) -> None:
        if depth > MAX_NESTING:
            raise InputError(f"Its blocks lie more than {MAX_NESTING} deep within each other.")
        check_count(count, MAX_MARKS, "lines and texts once its blocks are expanded")

    def block(self, name: str, depth: int) -> Marks:
        self.check(0, depth)
        if name not in self.read:
            marks = self.expanded(self.drawing.blocks.get(name) or (), depth)
            size = np.hypot(*np.ptp(marks.lines, axis=(0, 1))) if len(marks.lines) else 0.0
            self.read[name] = replace(marks, line_blocks=np.minimum(marks.line_blocks, size))
        return self.read[name]

    def name_of(self, name: str) -> str:
        """A dynamic block that was stretched is anonymous, and points to the one that has the name."""
        block = self.drawing.blocks.get(name)
        if block is not None and block.block_record.has_xdata("AcDbBlockRepBTag"):
            for code, handle in block.block_record.get_xdata("AcDbBlockRepBTag"):
                if code == 1005 and (original := self.drawing.entitydb.get(handle)):
                    name = original.dxf.name
        return own_name(name)


def _placed(block: Block) -> Marks:
    """A door or a window may be known by its block's name alone, on any layer."""
    named = _role(block.name)
    marks = replace(block.marks, blocks=()).moved(block.matrix)
    role = named if ROLES[named] in ("door", "window") else block.role
    return _with_role(marks, role, unnamed=ROLES[role] in ("door", "window", "opening", "furniture", "note"))


def _strokes(entity: Any, role: str) -> Iterator[Array]:
    """Chains of points [N, 2]. ezdxf's paths take care of bulges and of each entity's own axes."""
    kind, paths = entity.dxftype(), []
    if kind == "LINE":
        yield _flat([entity.dxf.start, entity.dxf.end])
    elif kind == "SPLINE":
        yield _flat(entity.fit_points if len(entity.fit_points) else entity.control_points)
    elif kind == "MLINE":
        yield from (stroke for part in entity.virtual_entities() for stroke in _strokes(part, ""))
    elif kind == "HATCH" and role in ("wall", "column"):
        paths = list(ezdxf.path.from_hatch(entity))
    elif kind in _CURVES and (kind != "POLYLINE" or entity.is_2d_polyline or entity.is_3d_polyline):
        paths = [ezdxf.path.make_path(entity)]
    for path in filter(len, paths):
        points = _flat(path.control_vertices())
        if path.has_curves and (size := np.ptp(points, axis=0).max()) > 1e-9 * np.abs(points).max():
            points = _flat(path.flattening(size * _ROUGHNESS, 2))
        if role == "wall" and kind == "LWPOLYLINE" and (width := entity.dxf.const_width or entity[0][2]) > 0:
            body = shapely.linestrings(points).buffer(width / 2, cap_style="flat", join_style="mitre")
            yield from map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(body)))
        else:
            yield points


def _arcs(entity: Any) -> Iterator[Array]:
    kind = entity.dxftype()
    if kind == "ARC":
        centre = entity.ocs().to_wcs(entity.dxf.center)
        yield _flat([centre, *entity.vertices(entity.angles(3))])
    elif kind == "ELLIPSE":  # what an arc becomes when a stretched block is exploded
        yield _flat([entity.dxf.center, *entity.vertices(entity.params(3))])
    elif kind in ("LWPOLYLINE", "POLYLINE") and entity.has_arc:
        yield from (arc for part in entity.virtual_entities() for arc in _arcs(part))


def _flat(points: Iterable[Any]) -> Array:
    return np.array([(point[0], point[1]) for point in points], float).reshape(-1, 2)


def _text(entity: Any, role: int) -> Text:
    words = decode_dxf_unicode(entity.plain_text())
    if entity.dxftype() == "MTEXT":
        height, at, along = entity.dxf.char_height, entity.dxf.insert, entity.get_text_direction().normalize()
        side = 1 - (entity.dxf.attachment_point - 1) % 3
    else:
        _, first, second = entity.get_placement()
        height, at = entity.dxf.height, entity.ocs().to_wcs(first if second is None else first.lerp(second))
        along = entity.ocs().to_wcs(ezdxf.math.Vec3.from_deg_angle(entity.dxf.rotation))
        side = {0: 1, 2: -1}.get(entity.dxf.halign, 0)
    middle = at + along * (side * _LETTER * height * max(map(len, words.split("\n"))) / 2)
    # "I-FURN-IDEN" holds notes, but on furniture.
    about = {"furniture", "door", "window"} & {*meanings(own_name(entity.dxf.layer), "plan_layers")}
    role = ROLES.index("furniture") if about else role
    return Text(words, _flat([middle])[0], height, role)
