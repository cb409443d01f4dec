"""Read OBJ and MTL.

trimesh's reader misplaces relative indices, fills in concave faces, reads only the first material file
and cannot tell a missing texture from none; real furniture has all four.
"""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import isfinite, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from engine.errors import InputError
from engine.geometry.mesh import Colour
from engine.libraries import limits
from engine.libraries.readers.source_mesh import PLAIN, Floats, Mask, SourceMaterial, SourceMesh, triangulated
from engine.libraries.storage import Companions

_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_MAP_OPTIONS = re.compile(
    r"(?:-(?:o|s|t|mm)(?:\s+[-+\d.eE]+(?=\s)){1,3}\s+"
    r"|-(?:blend[uv]|bm|boost|cc|clamp|imfchan|texres|type)\s+\S+\s+)*"
)


class _Look(NamedTuple):
    material: SourceMaterial
    scale: tuple[float, ...] = (1.0, 1.0)  # of its texture coordinates
    offset: tuple[float, ...] = (0.0, 0.0)


def read_obj(path: str, companions: Companions) -> list[SourceMesh]:
    """With its materials, in its own axes and units."""
    data = companions.storage.read(path)
    limits.check_triangles(data.count(b"\nf "))
    values = {key: array("d") for key in ("v", "vt", "vn")}
    colours = array("d")
    # By material, corners a face and numbers a corner, so that each group parses as one array.
    faces: defaultdict[tuple[str, int, int], list[str]] = defaultdict(list)
    materials: dict[str, _Look] = {}
    material_files: set[str] = set()
    current, triangles = "", 0
    for line in _lines(data):
        try:
            key, *words = line.partition("#")[0].split() or ("",)
            if key == "v":
                values[key].extend((float(words[0]), float(words[1]), float(words[2])))
                if len(words) in (6, 7):
                    colours.extend(map(float, words[3:6]))
            elif key in values:
                values[key].extend(_lenient(words, 2 if key == "vt" else 3))
            elif key == "f" and len(words) > 2:
                limits.check_triangles(triangles := triangles + len(words) - 2)
                if "-" in line:
                    counts = len(values["v"]) // 3, len(values["vt"]) // 2, len(values["vn"]) // 3
                    words = [_absolute(word, counts) for word in words]
                faces[current, len(words), words[0].count("/") + 1].append(" ".join(words))
            elif key == "usemtl":
                current = _rest(line)
            elif key == "mtllib" and line not in material_files:
                material_files.add(line)
                materials |= _read_mtllib(_rest(line), path, companions)
        except InputError:
            raise
        except (ValueError, IndexError) as error:
            raise InputError(f"Cannot read the line {line[:60]!r}.") from error
    limits.check_groups(len(faces))
    tables = [np.reshape(values[key], (-1, width)) for key, width in (("v", 3), ("vt", 2), ("vn", 3))]
    # The usual extension gives shares, and some scanners give bytes.
    paint = np.reshape(colours, (-1, 3)) / (255 if max(colours, default=0) > 2 else 1)
    surfaces = []
    for (name, corners, width), rows in faces.items():
        indices = triangulated(_indices(rows, corners, width, len(tables[0])), tables[0])
        uv, normals = (_lookup(tables[column], indices, column) for column in (1, 2))
        material, scale, offset = materials.get(name, _Look(PLAIN))
        uv = None if uv is None else uv * scale + offset
        surface = SourceMesh(tables[0][indices[..., 0]], material, normals, uv)
        if name not in materials and len(colours) == tables[0].size and len(indices):
            surfaces += surface.painted(paint[indices[..., 0]].mean(1))
        else:
            surfaces.append(surface)
    return surfaces


def _lines(data: bytes) -> Iterator[str]:
    """A backslash at the end of a line joins it to the next, unless it ends a folder's name in a comment."""
    if max(data.count(b"\n"), data.count(b"\r")) > limits.LINES:
        raise InputError(f"It has more than the limit of {limits.LINES:,} lines.")
    begun, length = [], 0
    for line in map(str.rstrip, io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace")):
        if length + len(line) > limits.LINE_LENGTH:
            raise InputError(f"It has a line of more than the limit of {limits.LINE_LENGTH:,} characters.")
        if line.endswith("\\") and "#" not in line:
            begun.append(line[:-1])
            length += len(line)
        elif begun:
            yield " ".join([*begun, line])
            begun, length = [], 0
        else:
            yield line


def _lenient(words: list[str], count: int) -> list[float]:
    """A normal or a texture coordinate. Visual C++ wrote one that is no number as -1.#IND."""
    try:
        return (
            [*map(float, words[:count]), 0.0, 0.0, 0.0][:count] if len(words) >= count - 1 else [nan] * count
        )
    except ValueError:
        return [nan] * count


def _rest(line: str) -> str:
    """What follows the keyword; names may hold spaces, and even a hash, as in "Material #25"."""
    return "".join(line.partition(" # ")[0].split(None, 1)[1:]).strip()


def _absolute(corner: str, counts: tuple[int, int, int]) -> str:
    """A negative index counts back from the latest value of its kind."""
    pairs = zip(corner.split("/"), counts, strict=False)
    return "/".join(str(count + 1 + int(index)) if index.startswith("-") else index for index, count in pairs)


def _indices(rows: list[str], corners: int, width: int, vertices: int) -> NDArray[np.int64]:
    """[faces, corners, width], from 0; -1 where a corner leaves a value out."""
    text = f"{' '.join(rows)} ".replace("//", "/0/").replace("/ ", "/0 ").replace("/", " ")
    try:
        indices = np.array(text.split(), np.int64).reshape(len(rows), corners, width) - 1
    except (ValueError, OverflowError) as error:
        raise InputError("A face's corners are not whole numbers in one form, such as 1/2/3.") from error
    if indices[..., 0].min() < 0 or indices[..., 0].max() >= vertices:
        raise InputError("A face names a vertex that does not exist.")
    return indices


def _lookup(table: Floats, indices: NDArray[np.int64], column: int) -> Floats | None:
    chosen = indices[..., column : column + 1]
    return table[chosen[..., 0]] if chosen.size and chosen.max() < len(table) and chosen.min() >= 0 else None


def _read_mtllib(names: str, named_in: str, companions: Companions) -> dict[str, _Look]:
    """The format separates several files by spaces, while exporters write names that hold spaces."""
    materials: dict[str, _Look] = {}
    for name in re.split(r"(?i)(?<=\.mtl)\s+", names):
        path = companions.find(name, named_in)
        namesake = named_in.rpartition(".")[0] + ".mtl"
        if not companions.storage.stamp(path) and companions.storage.stamp(namesake):
            path = namesake  # the pair was renamed after export
        blocks: dict[str, dict[str, str]] = {}
        block: dict[str, str] = {}
        for line in _lines(companions.optional(path) or b""):
            key = "".join(line.split()[:1]).lower()
            if key == "newmtl":
                block = blocks[_rest(line)] = {}
                limits.check_groups(len(blocks))
            else:
                block[key] = _rest(line)
        materials |= {name: _look(name, block, path, companions) for name, block in blocks.items()}
    return materials


def _look(name: str, block: dict[str, str], path: str, companions: Companions) -> _Look:
    def numbers(key: str) -> list[float]:
        found = re.findall(rf"(?<!\S){_NUMBER}", block.get(key, "").partition("#")[0])
        return [value for value in map(float, found) if isfinite(value)]

    def share(key: str, default: float, scale: float = 1.0) -> float:
        return min(max((numbers(key) or [default * scale])[0] / scale, 0.0), 1.0)

    def colour(key: str, default: Colour) -> Colour:
        red, green, blue = np.clip((numbers(key) * 3)[:3] or default, 0, 1).tolist()
        return red, green, blue

    # Old exporters write a tight highlight even where its colour is black.
    gloss = sqrt(share("ns", 0.09, 1000)) if any(colour("ks", (1, 1, 1))) else 0.1
    material = SourceMaterial(
        name,
        colour("kd", PLAIN.colour),
        roughness=share("pr", max(1 - gloss, 0.25)),
        metallic=share("pm", 0.0),
        # MeshLab and others write Tr 1 for what is solid, and Blender wrote d 0 beside a map_d.
        opacity=share("d", 1 - share("tr", 0.0) or 1.0) or float("map_d" in block),
        emissive=colour("ke", (0, 0, 0)),
    )

    def image(key: str) -> tuple[Image | None, str]:
        """Also the options that stand before its name."""
        file = _MAP_OPTIONS.sub("", block.get(key, ""), count=1)
        found = companions.image(companions.find(file, path)) if file else None
        return found, block[key].removesuffix(file) if found else ""

    (texture, options), (alpha, alpha_options) = image("map_kd"), image("map_d")
    if texture:  # as in Blender and Sweet Home 3D, it replaces the colour
        material = replace(material, colour=(1.0, 1.0, 1.0), texture=texture, mask=Mask(texture))
    else:
        options = alpha_options
    if alpha and alpha is not texture:
        material = replace(material, mask=Mask(alpha, "A or L"))
    if re.search(r"-clamp\s+on", options):
        material = replace(material, wrap=("clamp", "clamp"))

    def option(letter: str, default: float) -> tuple[float, ...]:
        found = re.search(rf"-{letter}((?:\s+{_NUMBER}(?=\s))+)", options)
        return (*map(float, found[1].split() if found else ()), default, default)[:2]

    return _Look(material, option("s", 1), option("o", 0))
