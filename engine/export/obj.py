"""Wavefront OBJ, with a material file and a folder of textures that no other export shares."""

import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from engine.export.common import (
    Y_UP,
    ascii_word,
    companion_stem,
    encode_image,
    has_holes,
    moved,
    one_line,
    turned,
    unused,
)
from engine.geometry.mesh import Colour, Material, Node


def encode_obj(file_name: str, nodes: Sequence[Node], *, credits: Sequence[str] = ()) -> dict[str, bytes]:
    """The OBJ and its companions by relative path, the OBJ last. One named object a node, Y up."""
    stem = companion_stem(file_name, ".obj")
    lines = [f"# {_text(line)}\n" for line in ("Roomsmith: metres, Y up", *credits)]
    lines.append(f"mtllib {stem}.mtl\n")
    materials: dict[tuple[Material, bool], str] = {}
    material_names: set[str] = set()
    object_names: set[str] = set()
    first_vertex = first_uv = 1
    for node in nodes:
        matrix = Y_UP @ node.matrix
        lines.append(f"o {unused(re.sub('[ #]', '_', _text(node.name)), object_names)}\n")
        for part in node.parts:
            uv = part.uv if part.material.texture is not None else None
            key = part.material, uv is not None
            if key not in materials:
                materials[key] = unused(ascii_word(part.material.name), material_names)
            lines.append(_rows("v %.5f %.5f %.5f\n", moved(part.vertices, matrix)))
            lines.append(_rows("vn %.4f %.4f %.4f\n", turned(part.normals, matrix)))
            corners = part.faces + first_vertex
            if uv is None:
                faces = _rows("f %d//%d %d//%d %d//%d\n", np.stack([corners, corners], -1))
            else:
                lines.append(_rows("vt %.5f %.5f\n", uv))
                indices = np.stack([corners, part.faces + first_uv, corners], -1)
                faces = _rows("f %d/%d/%d %d/%d/%d %d/%d/%d\n", indices)
                first_uv += len(uv)
            lines += [f"usemtl {materials[key]}\n", faces]
            first_vertex += len(part.vertices)
    return _material_files(stem, materials) | {file_name: "".join(lines).encode()}


def _text(text: str) -> str:
    """A backslash at the end of a line would join it to the next."""
    return one_line(text).replace("\\", "/")


def _rows(pattern: str, values: NDArray[Any]) -> str:
    return pattern * len(values) % tuple(values.ravel().tolist())


def _material_files(stem: str, materials: dict[tuple[Material, bool], str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    lines = []
    for (material, textured), name in materials.items():
        shine = 0.04 + 0.4 * (1 - material.roughness) ** 2 + 0.4 * material.metallic
        lines += [
            f"newmtl {name}",
            f"Kd {_triple((1, 1, 1) if textured else material.colour)}",
            f"Ks {_triple((shine, shine, shine))}",
            f"Ke {_triple(material.emissive)}",
            f"Ns {1000 * (1 - material.roughness) ** 2:.1f}",
            f"d {material.opacity:.3f}",
            "illum 2",
            f"Pr {material.roughness:.3f}",
            f"Pm {material.metallic:.3f}",
        ]
        if textured and material.texture is not None:
            for key, picture in _maps(material.texture, material).items():
                image = encode_image(picture)
                # Named by content: a later export never changes a picture that an earlier one points to.
                path = f"{stem}_textures/{name}-{zlib.crc32(image.data):08x}{image.suffix}"
                files[path] = image.data
                lines.append(f"{key} {path}")
        lines.append("")
    return files | {f"{stem}.mtl": "\n".join(lines).encode()}


def _maps(texture: Image.Image, material: Material) -> dict[str, Image.Image]:
    """Readers take alpha from `map_Kd`, or from the alpha or the brightness of `map_d`: all hold it."""
    colours = tinted(texture, material.colour)
    if not has_holes(colours):
        return {"map_Kd": colours}
    alpha = colours.getchannel("A")
    if material.cutoff:
        alpha = alpha.point([255 * (level >= 255 * material.cutoff) for level in range(256)])
        colours.putalpha(alpha)
    return {"map_Kd": colours, "map_d": Image.merge("LA", (alpha, alpha))}


def _triple(colour: Colour) -> str:
    return " ".join(f"{value:.4f}" for value in colour)


def tinted(texture: Image.Image, colour: Colour) -> Image.Image:
    """The texture times the colour. Readers disagree on whether `Kd` multiplies `map_Kd`."""
    tint = (*(round(255 * value) for value in colour), 255)
    return ImageChops.multiply(texture.convert("RGBA"), Image.new("RGBA", texture.size, tint))
