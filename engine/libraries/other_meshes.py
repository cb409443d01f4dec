"""Read GLB, glTF, PLY and STL, through trimesh."""

import io
import json
import re
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
from trimesh.visual.material import PBRMaterial

from engine.errors import InputError
from engine.libraries import limits
from engine.libraries.storage import Companions
from engine.libraries.surface import PLAIN, Floats, Surface
from engine.mesh import Material

_HARMLESS_EXTENSIONS = ("KHR_materials_", "KHR_texture_transform", "EXT_texture_webp", "KHR_lights_punctual")


class _Resolver(dict[str, bytes]):
    """Stands in for trimesh's resolvers, so that it reads from the library alone."""

    def __init__(self, path: str, companions: Companions) -> None:
        super().__init__({path: b""})  # trimesh replaces a resolver that is empty
        self._path, self._companions = path, companions

    def __getitem__(self, name: str) -> bytes:
        return self._companions.optional(self._companions.find(unquote(name), self._path)) or b""

    def get(self, name: str, default: Any = None) -> bytes:
        return self[name]


def read_other_mesh(path: str, companions: Companions) -> list[Surface]:
    data, file_type = companions.storage.read(path), path.rpartition(".")[2].lower()
    try:
        _check_header(data, file_type)
        resolver = _Resolver(path, companions)
        scene = trimesh.load_scene(io.BytesIO(data), file_type=file_type, resolver=resolver, process=False)
        placed = [
            (scene.geometry[name], matrix)
            for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry)
        ]
        placed = [(mesh, matrix) for mesh, matrix in placed if isinstance(mesh, trimesh.Trimesh)]
        limits.check_triangles(sum(len(mesh.faces) for mesh, _ in placed))
        limits.check_groups(len(placed))
        materials: dict[int, Material] = {}
        return [
            surface.transformed(matrix[:3, :3], matrix[:3, 3])
            for mesh, matrix in placed
            for surface in _surfaces(mesh, file_type, materials, companions)
        ]
    except InputError:
        raise
    except Exception as error:  # trimesh meets damage with whatever its parsers happen to raise
        raise InputError(
            " ".join([f"It is not a readable {file_type.upper()} file.", *companions.notes])
        ) from error


def _check_header(data: bytes, file_type: str) -> None:
    """Refuse what a small file can claim, before trimesh makes room for it."""
    if file_type == "ply":
        counts = re.findall(rb"element\s+(\w+)\s+(\d+)", data.partition(b"end_header")[0])
        for name, count in counts:
            limits.check_triangles(int(count) // (1 if name == b"face" else 3))
    elif file_type == "stl":
        limits.check_triangles(data.count(b"endfacet") or (len(data) - 84) // 50)
    else:
        header = json.loads(
            data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if file_type == "glb" else data
        )
        for name in header.get("extensionsRequired", ()):
            if not name.startswith(_HARMLESS_EXTENSIONS):
                raise InputError(f"It needs the glTF extension {name[:60]}: save it without compression.")
        counts = [accessor["count"] for accessor in header.get("accessors", ())]
        limits.check_triangles(max(max(counts, default=0) // 3, sum(counts) // 20))
        primitives = [each for mesh in header.get("meshes", ()) for each in mesh["primitives"]]
        limits.check_groups(len(primitives))
        # Many primitives may name one accessor, and each gets a copy.
        copied = sum(counts[p["attributes"]["POSITION"]] + counts[p.get("indices", 0)] for p in primitives)
        limits.check_triangles(copied // 20)
        _check_hierarchy(header.get("nodes", ()), header.get("scenes", ()))


def _check_hierarchy(nodes: list[dict[str, Any]], scenes: list[dict[str, Any]]) -> None:
    limits.check_groups(len(nodes))
    children = [child for node in nodes for child in node.get("children", ())]
    roots = {root for scene in scenes for root in scene.get("nodes", ())}
    if len(set(children)) < len(children) or roots.intersection(children):
        raise InputError("Its nodes do not form a tree.")


def _srgb(linear: Floats) -> Floats:
    linear = np.clip(np.nan_to_num(linear), 0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def _surfaces(
    mesh: trimesh.Trimesh, file_type: str, materials: dict[int, Material], companions: Companions
) -> list[Surface]:
    faces, visual = np.asarray(mesh.faces), mesh.visual
    if not len(faces):
        return []
    corners, is_gltf = np.asarray(mesh.vertices)[faces], file_type in ("glb", "gltf")
    # The public property would make up smooth normals where the file has none.
    normals = np.asarray(mesh.vertex_normals)[faces] if "vertex_normals" in mesh._cache else None
    colours, material, uv = None, PLAIN, None
    if isinstance(visual, trimesh.visual.TextureVisuals):
        if id(visual.material) not in materials:
            materials[id(visual.material)] = _material(visual.material, companions)
        material = materials[id(visual.material)]
        uv = None if visual.uv is None else np.asarray(visual.uv, float)[faces]
        if material.texture is None and "color" in visual.vertex_attributes:
            colours = trimesh.visual.color.to_rgba(visual.vertex_attributes["color"])[faces].mean(1)
    elif isinstance(visual, trimesh.visual.ColorVisuals) and visual.kind:
        colours = visual.face_colors
    surface = Surface(corners, material, normals, uv)
    if colours is None:
        return [surface]
    shares = np.asarray(colours)[:, :3] / 255
    return surface.painted(
        (_srgb(shares) if is_gltf else shares) * (1 if material is PLAIN else material.colour)
    )


def _material(source: Any, companions: Companions) -> Material:
    image = source.baseColorTexture if isinstance(source, PBRMaterial) else source.image
    # trimesh makes up an image, which has no format, for a PLY whose texture is missing.
    texture = companions.allowed(image, "A texture") if image and image.format else None
    if not isinstance(source, PBRMaterial):
        return Material("textured", (1.0, 1.0, 1.0), texture=texture) if texture else PLAIN

    def share(value: float | None, mapped: float) -> float:
        """A factor is 1 unless given. Where a map scales it, `mapped` stands for the map."""
        factor = 1.0 if value is None else float(np.clip(np.nan_to_num(value), 0, 1))
        return factor if source.metallicRoughnessTexture is None else factor * mapped

    base = np.ones(4) if source.baseColorFactor is None else source.baseColorFactor / 255
    glows = source.emissiveFactor is not None and source.emissiveTexture is None
    return Material(
        str(source.name or "material"),
        tuple(_srgb(base[:3]).tolist()),
        roughness=share(source.roughnessFactor, 0.65),
        metallic=share(source.metallicFactor, 0.0),
        opacity=float(base[3]) if source.alphaMode == "BLEND" else 1.0,
        emissive=tuple(_srgb(source.emissiveFactor).tolist()) if glows else (0.0, 0.0, 0.0),
        texture=texture,
    )
