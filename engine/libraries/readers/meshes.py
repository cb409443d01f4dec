"""From a model's file to parts that can be drawn."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.geometry.mesh import Material, Part
from engine.libraries.listing import Model
from engine.libraries.readers import repair
from engine.libraries.readers.gltf import read_gltf
from engine.libraries.readers.source_mesh import Floats, SourceMaterial, SourceMesh, face_normals
from engine.libraries.readers.textures import Textures
from engine.libraries.readers.wavefront import read_obj
from engine.libraries.storage import Companions
from engine.room import Point3


def read_surfaces(model: Model, companions: Companions) -> list[SourceMesh]:
    """The model in our axes and its own units, without triangles that have no area."""
    with np.errstate(all="ignore"):
        found = _read(model.path, companions)
        rotation = np.reshape(model.rotation, (3, 3))
        if not all((np.abs(values) < 1e12).all() for values in (rotation, *(s.corners for s in found))):
            raise InputError("It has coordinates that are not finite numbers.")
        turned = [surface.transformed(rotation) for surface in found]
    kept = [surface.only(np.abs(face_normals(surface.corners)).max(1) > 0) for surface in turned]
    if surfaces := [surface for surface in kept if len(surface.corners)]:
        return surfaces
    raise InputError(" ".join(["It has no triangles.", *companions.notes[:3]]))


def _read(path: str, companions: Companions) -> list[SourceMesh]:
    file_type = path.rpartition(".")[2][:10].upper()
    if file_type in ("PLY", "STL"):
        from engine.libraries.readers.ply_and_stl import read_ply, read_stl  # trimesh is slow to import

        read = read_ply if file_type == "PLY" else read_stl
    elif file_type == "DAE":
        from engine.libraries.readers.collada import read_collada

        read = read_collada
    elif file_type in ("OBJ", "GLB", "GLTF"):
        read = read_obj if file_type == "OBJ" else read_gltf
    else:
        raise InputError(f"{file_type} models cannot be read.")
    try:
        return read(path, companions)
    except InputError:
        raise
    except Exception as error:  # a value of the wrong type or shape can stand anywhere in such a file
        raise InputError(f"It is not a readable {file_type} file.") from error


def all_corners(surfaces: list[SourceMesh]) -> Floats:
    """[M, 3, 3]: the triangles of all of them."""
    return np.concatenate([surface.corners for surface in surfaces])


def extent_of(corners: Floats) -> Floats:
    """A flat model, such as a poster, gets a little thickness."""
    extent = np.ptp(corners, axis=(0, 1))
    return np.maximum(extent, extent.max() / 200)


def drawable_parts(surfaces: list[SourceMesh], size: Point3) -> tuple[Part, ...]:
    """One part a material, `size` large, with its base's centre at the origin."""
    corners = all_corners(surfaces)
    scale = size / extent_of(corners)
    centre = (corners.min((0, 1)) + corners.max((0, 1))) / 2
    surfaces = [s.transformed(np.diag(scale), (0, 0, size[2] / 2) - centre * scale) for s in surfaces]
    corners = all_corners(surfaces)
    normals = np.concatenate([np.zeros_like(s.corners) if s.normals is None else s.normals for s in surfaces])
    uv = np.concatenate([np.zeros((len(s.corners), 3, 2)) if s.uv is None else s.uv for s in surfaces])
    values, two_sided = _mended(corners, normals, uv)

    faces_of: defaultdict[tuple[SourceMaterial, bool], list[int]] = defaultdict(list)
    first = 0
    for surface in surfaces:
        textured = surface.uv is not None and bool(surface.material.texture or surface.material.mask)
        faces_of[surface.material, textured] += range(first, first := first + len(surface.corners))
    unseen = not any(source.opacity for source, _ in faces_of)  # nobody means a whole model to be
    parts, textures = [], Textures()
    for (source, textured), faces in faces_of.items():
        source = replace(source, two_sided=two_sided, opacity=1.0 if unseen else source.opacity)
        for material, chosen, placed in textures.materials(
            source, values[faces, :, 6:] if textured else None
        ):
            parts.append(_part(values[faces, :, :6][chosen], placed, material))
    return tuple(parts)


def _mended(corners: Floats, normals: Floats, uv: Floats) -> tuple[Floats, bool]:
    """[M, 3, 8]: position, normal and uv, wound one way. Also whether both sides should be drawn."""
    faces = repair.weld(corners)
    normals = repair.unit(np.nan_to_num(normals, posinf=0, neginf=0))
    lengths = np.linalg.norm(normals, axis=2)
    given = (np.abs(lengths - 1) < 0.01).all(1)
    backed = repair.backed_faces(faces)
    # An author's normals say which side is outside. Without them the shape has to.
    reverse = np.einsum("mck,mk->m", normals, face_normals(corners)) < 0
    if not given.all():
        reverse = np.where(given, reverse, repair.inside_out(corners, faces))
    reverse &= ~backed
    values = np.concatenate([corners, normals, np.nan_to_num(uv).clip(-1e6, 1e6)], axis=2)
    values[reverse], faces[reverse] = values[reverse, ::-1], faces[reverse, ::-1]
    if not given.all():
        values[~given, :, 3:6] = repair.creased_normals(values[..., :3], faces)[~given]
    # Where faces come in back-to-back pairs, drawing both sides of each would make them flicker.
    return values, bool(backed.mean() < 0.5)


def _part(values: Floats, placed: Floats | None, material: Material) -> Part:
    values = values if placed is None else np.dstack([values, placed])
    rows = values.reshape(-1, values.shape[2]).astype(np.float32)
    first, faces = repair.row_numbers(rows)
    vertices, normals, uv = (block.copy() for block in np.split(rows[first], [3, 6], axis=1))
    return Part(vertices, faces.reshape(-1, 3).astype(np.int32), normals, material, uv if uv.size else None)
