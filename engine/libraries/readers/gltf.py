"""Read glTF 2.0, binary or not.

trimesh's reader ignores sparse and normalised accessors, fans, second texture coordinates and texture
transforms, and copies every buffer view before any limit can be checked.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import cos, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image
from scipy.spatial.transform import Rotation

from engine.errors import InputError
from engine.geometry.mesh import GLASS_CLARITY, Colour
from engine.libraries import limits
from engine.libraries.readers.gltf_data import GltfData, Json
from engine.libraries.readers.source_mesh import PLAIN, Floats, Mask, SourceMaterial, SourceMesh, Wrap, share
from engine.libraries.storage import Companions

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_READABLE_EXTENSIONS = (
    "KHR_materials_",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    # An image format that cannot be read costs only its textures.
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
)
_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_DAMAGE = LookupError, TypeError, ValueError, AttributeError


class _Look(NamedTuple):
    material: SourceMaterial
    uv_name: str = ""  # the attribute that places its texture
    uv_matrix: Floats = np.eye(3, 2)  # takes (u, v, 1) to ours


def read_gltf(path: str, companions: Companions) -> list[SourceMesh]:
    """A .gltf or .glb file, in its own axes and units."""
    data = GltfData(path, companions)
    for name in data.root.get("extensionsRequired", ()):
        if not name.startswith(_READABLE_EXTENSIONS):
            raise InputError(f"It needs the glTF extension {name[:60]}, which cannot be read.")
    looks: dict[int | None, _Look] = {None: _Look(PLAIN)}
    meshes: dict[int, list[SourceMesh]] = {}
    surfaces: list[SourceMesh] = []
    triangles = primitives = 0
    for index, matrix in _placed_meshes(data):
        rows = data.item("meshes", index)["primitives"]
        limits.check_groups(primitives := primitives + max(len(rows), 1))
        if index not in meshes:
            meshes[index] = []
            for row in rows:
                if (number := row.get("material")) not in looks:
                    looks[number] = _look_or_plain(data, number, companions)
                meshes[index] += _surfaces(data, row, looks[number])
                limits.check_triangles(triangles + _count(meshes[index]))
        limits.check_triangles(triangles := triangles + _count(meshes[index]))
        surfaces += [surface.transformed(matrix[:3, :3], matrix[:3, 3]) for surface in meshes[index]]
    return surfaces


def _count(surfaces: list[SourceMesh]) -> int:
    return sum(len(surface.corners) for surface in surfaces)


def _placed_meshes(data: GltfData) -> Iterator[tuple[int, Floats]]:
    nodes = data.root.get("nodes", ())
    limits.check_groups(len(nodes))
    if data.root.get("scenes"):
        roots = set(data.item("scenes", data.root.get("scene", 0)).get("nodes", ()))
    else:
        roots = set(range(len(nodes))).difference(*(node.get("children", ()) for node in nodes))
    waiting, seen = [(root, np.eye(4)) for root in sorted(roots, reverse=True)], set()
    while waiting:
        index, above = waiting.pop()
        if index in seen:
            raise InputError("Its nodes do not form a tree.")
        seen.add(index)
        node = data.item("nodes", index)
        matrix = above @ _matrix(node)
        waiting += [(child, matrix) for child in reversed(node.get("children", ()))]
        if "mesh" in node:
            yield from ((node["mesh"], matrix @ each) for each in _instances(data, node))


def _instances(data: GltfData, node: Json) -> Iterator[Floats]:
    """Where the node's mesh stands in the node's frame: once, unless it is instanced."""
    accessors = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
    columns = {name.lower(): data.values(index) for name, index in accessors.items()}
    limits.check_groups(count := max(map(len, columns.values()), default=1))
    for row in range(count):
        yield _matrix({name: values[row] for name, values in columns.items()})


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    matrix = np.eye(4)
    turn = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix()
    matrix[:3, :3], matrix[:3, 3] = turn * node.get("scale", 1), node.get("translation", 0)
    return matrix


def _surfaces(data: GltfData, primitive: Json, look: _Look) -> list[SourceMesh]:
    read, mode = data.primitive(primitive), primitive.get("mode", _TRIANGLES)
    if mode not in (_TRIANGLES, _STRIP, _FAN) or (points := read("POSITION")) is None:
        return []
    order = np.arange(len(points)) if (indices := read("indices")) is None else indices[:, 0]
    faces = _faces(order, mode)
    if not len(faces):
        return []
    if faces.min() < 0 or faces.max() >= len(points):
        raise InputError("A face names a vertex that does not exist.")

    def at_corners(values: NDArray[np.generic], width: int) -> Floats:
        return values[:, :width][faces].astype(float).reshape(len(faces), 3, width)

    def optional(name: str, width: int) -> Floats | None:
        return None if (values := read(name)) is None else at_corners(values, width)

    material, uv = look.material, optional(look.uv_name, 2)
    uv = None if uv is None else uv @ look.uv_matrix[:2] + look.uv_matrix[2]
    surface = SourceMesh(at_corners(points, 3), material, optional("NORMAL", 3), uv)
    colours = None if material.texture or material.mask else optional("COLOR_0", 3)
    if colours is None:
        return [surface]
    return surface.painted(_srgb(colours.mean(1)) * (1 if material is PLAIN else material.colour))


def _faces(order: NDArray[np.integer], mode: int) -> NDArray[np.integer]:
    limits.check_triangles(len(order) // 3 if mode == _TRIANGLES else len(order) - 2)
    if mode == _TRIANGLES:
        return order[: len(order) // 3 * 3].reshape(-1, 3)
    n = np.arange(len(order) - 2)
    return order[
        np.column_stack([n, n + 1 + n % 2, n + 2 - n % 2] if mode == _STRIP else [n + 1, n + 2, 0 * n])
    ]


def _srgb(linear: ArrayLike) -> Floats:
    linear = np.clip(np.nan_to_num(np.asarray(linear, float)), 0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def _colour(linear: list[float]) -> Colour:
    red, green, blue = _srgb(linear[:3]).round(6).tolist()
    return red, green, blue


def _look_or_plain(data: GltfData, index: int, companions: Companions) -> _Look:
    try:
        return _look(data, data.item("materials", index), companions.notes)
    except InputError:
        raise
    except _DAMAGE:
        companions.notes.append(f"Material {index!r:.20} is damaged.")
        return _Look(PLAIN)


def _look(data: GltfData, row: Json, notes: list[str]) -> _Look:
    surface, extensions = row.get("pbrMetallicRoughness", {}), row.get("extensions", {})
    if older := extensions.get("KHR_materials_pbrSpecularGlossiness"):
        surface = {
            "baseColorFactor": older.get("diffuseFactor", (1, 1, 1, 1)),
            "baseColorTexture": older.get("diffuseTexture"),
            "roughnessFactor": max(1 - older.get("glossinessFactor", 1), 0.25),
            "metallicFactor": 0,
        }
    # Where a map scales a factor, a usual value stands for the map.
    rough, metal = (0.65, 0) if "metallicRoughnessTexture" in surface else (1, 1)
    base, alpha = surface.get("baseColorFactor", (1, 1, 1, 1)), row.get("alphaMode", "OPAQUE")
    material = SourceMaterial(
        str(row.get("name") or "material")[:100],
        _colour(base),
        roughness=rough * share(surface.get("roughnessFactor", 1)),
        metallic=metal * share(surface.get("metallicFactor", 1)),
        opacity=share(base[3]) if alpha == "BLEND" else 1.0,
        emissive=_colour([0, 0, 0] if "emissiveTexture" in row else row.get("emissiveFactor", [0, 0, 0])),
    )
    texture, wrap = _texture(data, usage := surface.get("baseColorTexture"), notes)
    if texture and alpha == "MASK" and (cutoff := share(row.get("alphaCutoff", 0.5))):
        material = replace(material, cutoff=cutoff, mask=Mask(texture, at_white=share(base[3])))
    elif texture and alpha == "BLEND":
        material = replace(material, mask=Mask(texture))
    glass = extensions.get("KHR_materials_transmission", {})
    through = share(glass.get("transmissionFactor", 0)) * (1 - material.metallic)
    where, its_wrap = _texture(data, glass.get("transmissionTexture") if through else None, notes)
    if where and not material.mask:
        material = replace(material, mask=Mask(where, "R", 1, 1 - GLASS_CLARITY * through), cutoff=None)
        usage, wrap = (usage, wrap) if texture else (glass["transmissionTexture"], its_wrap)
    else:
        opacity = material.opacity * (1 - GLASS_CLARITY * through)
        material = replace(material, opacity=opacity, transmission=through)
    if not (texture or material.mask):
        return _Look(material)
    usage = usage | usage.get("extensions", {}).get("KHR_texture_transform", {})
    (x, y) = usage.get("offset", (0, 0))
    (wide, high) = usage.get("scale", (1, 1))
    angle = usage.get("rotation", 0)
    # glTF counts v from the top of the image.
    matrix = [[wide * cos(angle), wide * sin(angle)], [high * sin(angle), -high * cos(angle)], [x, 1 - y]]
    name = f"TEXCOORD_{usage.get('texCoord', 0)}"
    return _Look(replace(material, texture=texture, wrap=wrap), name, np.array(matrix, float))


def _texture(data: GltfData, usage: Json | None, notes: list[str]) -> tuple[Image | None, tuple[Wrap, Wrap]]:
    """Whatever is wrong with a texture costs only the texture."""
    if not usage:
        return None, PLAIN.wrap
    try:
        row = data.item("textures", usage["index"])
        sampler = data.item("samplers", row["sampler"]) if "sampler" in row else {}
        across, up = (_WRAPS.get(sampler.get(key, 0), "repeat") for key in ("wrapS", "wrapT"))
        extensions = row.get("extensions", {})
        offers = [row, extensions.get("EXT_texture_webp", {}), *extensions.values()]
        sources = [offer["source"] for offer in offers if "source" in offer]
        return data.image(sources[0]), (across, up)
    except InputError:
        raise  # a limit
    except _DAMAGE:
        notes.append("One of its textures is damaged.")
        return None, PLAIN.wrap
