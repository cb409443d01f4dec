"""Binary glTF 2.0.

Written directly, because trimesh copies every mesh, encodes each image again for each material, and
leaves sRGB colours and the up axis unconverted.
"""

import json
import struct
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from engine.export.common import Y_UP, encode_image, has_holes, turned
from engine.geometry.mesh import GLASS_CLARITY, Colour, Material, Node, Part

Json = dict[str, Any]

_COMPONENT_TYPES = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_LINEAR, _TRILINEAR = 9729, 9987
_TRANSMISSION = "KHR_materials_transmission"


def encode_glb(nodes: Sequence[Node], *, credits: Sequence[str] = ()) -> bytes:
    """One named root node for each of `nodes`, Y up. Nodes that share their parts share one mesh."""
    document = _Document()
    for node in nodes:
        document.add_node(node)
    asset = {"version": "2.0", "generator": "Roomsmith"}
    if credits:
        asset["copyright"] = "\n".join(credits)
    roots = {"nodes": list(range(len(nodes)))} if nodes else {}
    content = {"asset": asset, "scene": 0, "scenes": [roots], **document.tables}
    if any("extensions" in material for material in document.tables.get("materials", ())):
        content["extensionsUsed"] = [_TRANSMISSION]
    if document.binary:
        content["buffers"] = [{"byteLength": len(document.binary)}]
    text = json.dumps(content, separators=(",", ":"), allow_nan=False).encode()
    body = _chunk(b"JSON", text + b" " * (-len(text) % 4)) + _chunk(b"BIN\0", document.binary)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _chunk(kind: bytes, data: bytes | bytearray) -> bytes:
    return struct.pack("<I4s", len(data), kind) + data if data else b""


def _linear(colour: Colour) -> list[float]:
    srgb = np.clip(colour, 0, 1)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).round(5).tolist()


class _Document:
    """glTF's arrays and its one buffer. Whatever is shared is stored once."""

    def __init__(self) -> None:
        self.tables: defaultdict[str, list[Json]] = defaultdict(list)
        self.binary = bytearray()
        self._stored: dict[tuple[str, Hashable], int] = {}
        self._primitives: dict[Part, Json] = {}

    def add_node(self, node: Node) -> None:
        row: Json = {"name": node.name} | ({"extras": node.extras} if node.extras else {})
        if parts := tuple(part for part in node.parts if len(part.faces)):
            row["mesh"] = self._once(
                "meshes", parts, lambda: {"name": node.name, "primitives": list(map(self._primitive, parts))}
            )
        matrix = Y_UP @ node.matrix @ Y_UP.T
        if not np.allclose(matrix, np.eye(4), atol=1e-7):
            row["matrix"] = matrix.T.round(9).ravel().tolist()  # column by column
        self._add("nodes", row)

    def _add(self, table: str, row: Json) -> int:
        self.tables[table].append(row)
        return len(self.tables[table]) - 1

    def _once(self, table: str, key: Hashable, make: Callable[[], Json]) -> int:
        if (table, key) not in self._stored:
            self._stored[table, key] = self._add(table, make())
        return self._stored[table, key]

    def _view(self, data: bytes, **extra: int) -> int:
        row = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **extra}
        self.binary += data + bytes(-len(data) % 4)
        return self._add("bufferViews", row)

    def _accessor(self, values: NDArray[Any], **extra: list[float]) -> int:
        is_index = values.ndim == 1
        row = {
            "bufferView": self._view(values.tobytes(), target=_INDEX_BUFFER if is_index else _VERTEX_BUFFER),
            "componentType": _COMPONENT_TYPES[values.dtype.name],
            "count": len(values),
            "type": "SCALAR" if is_index else f"VEC{values.shape[1]}",
        }
        return self._add("accessors", row | extra)

    def _primitive(self, part: Part) -> Json:
        if part in self._primitives:
            return self._primitives[part]
        points = turned(part.vertices, Y_UP).astype("<f4")
        attributes = {
            "POSITION": self._accessor(points, min=points.min(0).tolist(), max=points.max(0).tolist()),
            "NORMAL": self._accessor(turned(part.normals, Y_UP).astype("<f4")),
        }
        texture = part.material.texture if part.uv is not None else None
        if part.uv is not None and texture is not None:
            # glTF counts v from the top of the image.
            attributes["TEXCOORD_0"] = self._accessor((part.uv * (1, -1) + (0, 1)).astype("<f4"))
        # Index 65535 is reserved for restarting a strip.
        indices = part.faces.ravel().astype("<u2" if len(points) <= 65535 else "<u4")
        self._primitives[part] = {
            "attributes": attributes,
            "indices": self._accessor(indices),
            "material": self._once(
                "materials", (part.material, id(texture)), lambda: self._material(part.material, texture)
            ),
        }
        return self._primitives[part]

    def _material(self, material: Material, texture: Image | None) -> Json:
        alpha = round(material.opacity / (1 - GLASS_CLARITY * material.transmission), 6)
        surface: Json = {
            "baseColorFactor": [*_linear(material.colour), float(alpha)],
            "metallicFactor": float(material.metallic),
            "roughnessFactor": float(material.roughness),
        }
        row: Json = {"name": material.name, "pbrMetallicRoughness": surface}
        if texture is not None:
            index = self._once("textures", id(texture), lambda: self._texture(texture))
            surface["baseColorTexture"] = {"index": index}
        if any(material.emissive):
            row["emissiveFactor"] = _linear(material.emissive)
        if alpha < 1 or material.cutoff is None:
            row["alphaMode"] = "BLEND"
        elif texture is not None and has_holes(texture):
            row |= {"alphaMode": "MASK", "alphaCutoff": material.cutoff}
        if material.transmission:
            row["extensions"] = {_TRANSMISSION: {"transmissionFactor": material.transmission}}
        if material.two_sided:
            row["doubleSided"] = True
        return row

    def _texture(self, image: Image) -> Json:
        encoded = encode_image(image)
        source = self._add("images", {"bufferView": self._view(encoded.data), "mimeType": encoded.media_type})
        sampler = self._once("samplers", None, lambda: {"magFilter": _LINEAR, "minFilter": _TRILINEAR})
        return {"source": source, "sampler": sampler}
