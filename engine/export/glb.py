"""Binary glTF 2.0.

Written directly, because trimesh copies every mesh, encodes each image again for each material, and
leaves sRGB colours and the up axis unconverted.
"""

import json
import struct
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import pi
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL.Image import Image

from engine.catalogue.main_surface import box_mapped
from engine.export.common import Y_UP, encode_image, has_holes, linear, turned
from engine.export.simulation.lights import WARM, PointLight
from engine.export.simulation.links import link_vertices, links_of
from engine.export.simulation.navigation import RADIUS, Navigation
from engine.export.simulation.world import World, numbered
from engine.geometry.mesh import GLASS_CLARITY, Material, Node, Part, placement

Json = dict[str, Any]

_COMPONENT_TYPES = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_LINEAR, _TRILINEAR = 9729, 9987
_TRANSMISSION, _LIGHTS = "KHR_materials_transmission", "KHR_lights_punctual"
GLASSY = 0.2  # the greatest roughness at which something see-through is glass


def encode_glb(nodes: Sequence[Node], *, credits: Sequence[str] = (), world: World | None = None) -> bytes:
    """One named node for each of `nodes`, Y up, with a child for each joint. Twins share their meshes.

    The `world` of those nodes adds labels, lights and navigation, and puts props into their drawers.
    """
    document = _Document(nodes)
    asset = {"version": "2.0", "generator": "Roomsmith"}
    if credits:
        asset["copyright"] = "\n".join(credits)
    scene: Json = {}
    content: Json = {"asset": asset, "scene": 0, "scenes": [scene]}
    used = [_TRANSMISSION] * any("extensions" in each for each in document.tables.get("materials", ()))
    if world:
        document.add_facts(world)
        scene["extras"] = document.add_navigation(world.navigation)
    if world and world.lights:
        used.append(_LIGHTS)
        lights = [document.add_light(light, index) for index, light in enumerate(world.lights)]
        content["extensions"] = {_LIGHTS: {"lights": lights}}
    if roots := document.roots():
        scene["nodes"] = roots
    content |= document.tables | ({"extensionsUsed": used} if used else {})
    if document.binary:
        content["buffers"] = [{"byteLength": len(document.binary)}]
    text = json.dumps(content, separators=(",", ":"), allow_nan=False).encode()
    body = _chunk(b"JSON", text + b" " * (-len(text) % 4)) + _chunk(b"BIN\0", document.binary)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _chunk(kind: bytes, data: bytes | bytearray) -> bytes:
    return struct.pack("<I4s", len(data), kind) + data if data else b""


def _y_up(points: Any) -> list[Any]:
    return (turned(np.asarray(points, float), Y_UP).round(6) + 0.0).tolist()


class _Document:
    """glTF's arrays and its one buffer. Whatever is shared is stored once."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.tables: defaultdict[str, list[Json]] = defaultdict(list)
        self.binary = bytearray()
        self._stored: dict[tuple[str, Hashable], int] = {}
        self._primitives: dict[Part, Json] = {}
        self._names = {node.name for node in nodes}
        self._poses: list[NDArray[np.float64]] = []  # of each of glTF's nodes, in the scene's coordinates
        self._indices = {node: self._node({"name": node.name}, node.matrix) for node in nodes}
        self._moving: dict[tuple[Node, str], int] = {}  # by the joint's name
        for node in nodes:
            self._fill(node)

    def roots(self) -> list[int]:
        rows = self.tables.get("nodes", [])
        return sorted(set(range(len(rows))).difference(*(row.get("children", ()) for row in rows)))

    def add_facts(self, world: World) -> None:
        for body in world.bodies:
            row = self.tables["nodes"][index := self._indices[body.node]]
            mass = {"mass": round(body.node.mass, 4)} if body.node.mass else {}
            row["extras"] = row.get("extras", {}) | body.facts | mass
            if body.host and (drawer := self._moving.get((body.host, body.facts.get("inside", "")))):
                self._hang(index, drawer)

    def add_light(self, light: PointLight, index: int) -> Json:
        """Adds its node, and returns the light itself."""
        owner = light.lamp.name if light.lamp else f"{light.room}_ceiling" if light.room else "ceiling"
        name = numbered(f"{owner}_light", self._names)
        row = {"name": name, "extensions": {_LIGHTS: {"light": index}}}
        self._node(row, placement(light.position, 0), self._indices[light.lamp] if light.lamp else None)
        return {"name": name, "type": "point", "color": WARM, "intensity": round(light.lumens / 4 / pi, 2)}

    def add_navigation(self, navigation: Navigation) -> Json:
        """Adds the spawn point's node, whose -Z faces into the room, and returns the scene's `extras`."""
        pose = placement((*navigation.spawn, 0), navigation.yaw - 90)
        self._node({"name": numbered("floor_spawn", self._names)}, pose)
        rings = shapely.get_rings(navigation.walkable.simplify(0.002))
        return {
            "spawn": {"position": _y_up(pose[:3, 3]), "forward": _y_up(pose[:3, 1])},
            "walkable": {
                "radius": RADIUS,
                "rings": [(shapely.get_coordinates(each)[:-1] * (1, -1)).round(3).tolist() for each in rings],
            },
        }

    def _fill(self, node: Node) -> None:
        for link in links_of(node):
            row = self.tables["nodes"][self._indices[node]]
            if joint := link.joint:
                motion = {"joint": joint.kind, "axis": _y_up(joint.axis), "limit": round(joint.limit, 6)}
                row = {"name": numbered(f"{node.name}_{joint.name}", self._names), "extras": motion}
                pose = node.matrix @ placement(joint.origin, 0)
                self._moving[node, joint.name] = self._node(row, pose, self._indices[node])
            elif node.extras:
                row["extras"] = node.extras
            if link.parts:
                row["mesh"] = self._mesh(row["name"], link.parts)

    def _mesh(self, name: str, parts: tuple[Part, ...]) -> int:
        return self._once(
            "meshes", parts, lambda: {"name": name, "primitives": [*map(self._primitive, parts)]}
        )

    def _node(self, row: Json, pose: NDArray[np.float64], parent: int | None = None) -> int:
        self._poses.append(pose)
        self._hang(index := self._add("nodes", row), parent)
        return index

    def _hang(self, index: int, parent: int | None) -> None:
        """Under `parent`, or at the root, where it is in the scene."""
        rows, pose = self.tables["nodes"], self._poses[index]
        if parent is not None:
            rows[parent].setdefault("children", []).append(index)
            pose = np.linalg.inv(self._poses[parent]) @ pose
        rows[index].pop("matrix", None)
        if not np.allclose(matrix := Y_UP @ pose @ Y_UP.T, np.eye(4), atol=1e-7):
            rows[index]["matrix"] = (matrix.T.round(9) + 0.0).ravel().tolist()  # column by column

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
        texture = part.material.texture if part.uv is not None else None
        mapped = part if part.uv is not None else box_mapped(part)
        assert mapped.uv is not None
        points = turned(link_vertices(mapped), Y_UP).astype("<f4")
        attributes = {
            "POSITION": self._accessor(points, min=points.min(0).tolist(), max=points.max(0).tolist()),
            "NORMAL": self._accessor(turned(mapped.normals, Y_UP).astype("<f4")),
            # glTF counts v from the top of the image.
            "TEXCOORD_0": self._accessor((mapped.uv * (1, -1) + (0, 1)).astype("<f4")),
        }
        # Index 65535 is reserved for restarting a strip.
        indices = mapped.faces.ravel().astype("<u2" if len(points) <= 65535 else "<u4")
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
            "baseColorFactor": [*linear(material.colour), float(alpha)],
            "metallicFactor": float(material.metallic),
            "roughnessFactor": float(material.roughness),
        }
        row: Json = {"name": material.name, "pbrMetallicRoughness": surface}
        if texture is not None:
            index = self._once("textures", id(texture), lambda: self._texture(texture))
            surface["baseColorTexture"] = {"index": index}
        if any(material.emissive):
            row["emissiveFactor"] = linear(material.emissive)
        if alpha < 1 or material.cutoff is None:
            row["alphaMode"] = "BLEND"
        elif texture is not None and has_holes(texture):
            row |= {"alphaMode": "MASK", "alphaCutoff": material.cutoff}
        # Glass keeps its alpha too, so that it is not opaque in an engine that lacks the extension.
        is_glass = material.opacity < 1 and material.roughness <= GLASSY and not material.metallic
        if transmission := material.transmission or is_glass * min((1 - material.opacity) / GLASS_CLARITY, 1):
            row["extensions"] = {_TRANSMISSION: {"transmissionFactor": round(transmission, 6)}}
        if material.two_sided:
            row["doubleSided"] = True
        return row

    def _texture(self, image: Image) -> Json:
        encoded = encode_image(image)
        source = self._add("images", {"bufferView": self._view(encoded.data), "mimeType": encoded.media_type})
        sampler = self._once("samplers", None, lambda: {"magFilter": _LINEAR, "minFilter": _TRILINEAR})
        return {"source": source, "sampler": sampler}
