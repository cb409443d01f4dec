"""Read PLY and STL, through trimesh."""

import io
import re

import numpy as np
import trimesh

from engine.libraries import limits
from engine.libraries.readers.source_mesh import PLAIN, SourceMaterial, SourceMesh
from engine.libraries.storage import Companions


def read_stl(path: str, companions: Companions) -> list[SourceMesh]:
    """Binary or text, in its own axes and units."""
    data = companions.storage.read(path)
    limits.check_triangles(data.lower().count(b"endfacet") or (len(data) - 84) // 50)
    limits.check_groups(data.lower().count(b"endsolid"))
    return [SourceMesh(mesh.triangles, PLAIN) for mesh in _meshes(data, "stl")]


def read_ply(path: str, companions: Companions) -> list[SourceMesh]:
    """With its colours or texture, in its own axes and units."""
    data = companions.storage.read(path)
    header = data.partition(b"end_header")[0][: limits.LINE_LENGTH]
    # Refuse what a small file can claim, before trimesh makes room for it.
    for name, count in re.findall(rb"element\s+(\S+)\s+\+?(\d+)", header):
        limits.check_triangles(int(count) // (1 if name == b"face" else 3))
    named = re.search(r"comment TextureFile (.+)", header.decode(errors="replace"), re.IGNORECASE)
    texture = companions.image(companions.find(named[1], path)) if named else None
    surfaces = []
    for mesh in _meshes(data, "ply", textured=texture is not None):
        faces, visual = mesh.faces, mesh.visual
        # The public property would make up smooth normals where the file has none.
        normals = mesh.vertex_normals[faces] if "vertex_normals" in mesh._cache else None
        if isinstance(visual, trimesh.visual.TextureVisuals) and visual.uv is not None and texture:
            material = SourceMaterial("textured", (1.0, 1.0, 1.0), texture=texture)
            surfaces.append(
                SourceMesh(mesh.triangles, material, normals, np.asarray(visual.uv, float)[faces])
            )
        elif isinstance(visual, trimesh.visual.ColorVisuals) and visual.kind:
            surfaces += SourceMesh(mesh.triangles, PLAIN, normals).painted(visual.face_colors[:, :3] / 255)
        else:
            surfaces.append(SourceMesh(mesh.triangles, PLAIN, normals))
    return surfaces


def _meshes(data: bytes, file_type: str, *, textured: bool = False) -> list[trimesh.Trimesh]:
    """trimesh gets bytes alone and skips materials, so it opens no file."""
    scene = trimesh.load_scene(
        io.BytesIO(data), file_type=file_type, process=False, skip_materials=True, fix_texture=textured
    )
    meshes = [
        each for each in scene.geometry.values() if isinstance(each, trimesh.Trimesh) and len(each.faces)
    ]
    limits.check_triangles(sum(len(mesh.faces) for mesh in meshes))
    return meshes
