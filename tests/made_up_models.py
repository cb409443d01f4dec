"""Small meshes and libraries, made by code in the layouts of the real ones."""

import io
import json
import struct
import zipfile

import numpy as np
from PIL import Image

from engine.errors import InputError
from engine.export.glb import encode_glb
from engine.export.obj import encode_obj
from engine.geometry.mesh import Node
from engine.libraries.kinds import own_kind
from engine.libraries.listing import Model, rotation_for
from engine.libraries.measure import measure
from engine.libraries.readers.meshes import drawable_parts, read_surfaces
from engine.libraries.storage import Companions

# Counter-clockwise from outside; corner n has x, y and z from its bits 4, 2 and 1.
QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
# From our axes (Z up, front -Y) to a file's, by the file's up and front.
AXES = {
    ("+y", "+z"): lambda x, y, z: (x, z, -y),
    ("+y", "-z"): lambda x, y, z: (-x, z, y),
    ("+y", "+x"): lambda x, y, z: (-y, z, -x),
    ("+z", "-y"): lambda x, y, z: (x, y, z),
    ("+z", "+x"): lambda x, y, z: (-y, x, z),
}
CHAIR_SIZE = (0.46, 0.5, 0.9)


def boxes(*spans):
    """Vertices and quads of boxes given as (x0, y0, z0, x1, y1, z1)."""
    bits = np.array(list(np.ndindex(2, 2, 2)), bool)
    vertices = np.concatenate([np.where(bits, span[3:], span[:3]) for span in spans]).astype(float)
    return vertices, np.concatenate([QUADS + 8 * n for n in range(len(spans))])


def chair():
    """Its back is at +Y, and it has one arm, at +X, so that a mirror shows."""
    return boxes(
        (-0.23, -0.25, 0, 0.23, 0.2, 0.45),
        (-0.23, 0.21, 0, 0.23, 0.25, 0.9),
        (0.19, -0.25, 0.46, 0.23, 0.2, 0.65),
    )


def block(width, depth, height):
    return boxes((0, 0, 0, width, depth, height))


def triangles(quads):
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def in_axes(vertices, up="+y", front="+z"):
    return np.column_stack(AXES[up, front](*vertices.T))


def obj_text(mesh, up="+y", front="+z", scale=1.0, material=None):
    """With a `material`, every face uses that of model.mtl and has texture coordinates."""
    vertices, quads = mesh
    lines = [f"v {x:.7g} {y:.7g} {z:.7g}" for x, y, z in in_axes(vertices, up, front) * scale]
    if material:
        lines += ["mtllib model.mtl", "vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1", f"usemtl {material}"]
    for quad in quads + 1:
        lines.append("f " + " ".join(f"{v}/{t}" if material else str(v) for t, v in enumerate(quad, 1)))
    return "\n".join(lines) + "\n"


def gltf(nodes, vertices, faces, **more):
    data = vertices.astype("<f4").tobytes() + faces.astype("<u4").tobytes()
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(vertices), "type": "VEC3"},
            {"bufferView": 1, "componentType": 5125, "count": faces.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 12 * len(vertices)},
            {"buffer": 0, "byteOffset": 12 * len(vertices), "byteLength": 4 * faces.size},
        ],
        "buffers": [{"byteLength": len(data)}],
    } | more, data


def glb(document, data):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def chair_gltf(**more):
    return gltf([{"mesh": 0}], in_axes(chair()[0]), triangles(chair()[1]), **more)


def png(colour, size=(8, 8)):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return file.getvalue()


def write_tree(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def write_sh3f(path, pieces, files, header=""):
    rows = [f"{key}#{n}={value}" for n, piece in enumerate(pieces, 1) for key, value in piece.items()]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("PluginFurnitureCatalog.properties", "\r\n".join([header, *rows]).encode("latin-1"))
        for name, content in files.items():
            archive.writestr(name, content)
    return path


class InMemory(dict):
    """A library's storage, whose first file is the model."""

    def read(self, path):
        if path not in self:
            raise InputError(f"{path} is missing.")
        return self[path]

    def stamp(self, path):
        return "1" if path in self else ""

    @property
    def model(self):
        return Model("", next(iter(self)), "", (own_kind("thing"),), rotation_for("+z", "-y"))


def parts_in(files, size=(1, 1, 1)):
    return drawable_parts(read_surfaces(InMemory(files).model, Companions(InMemory(files))), size)


def assert_sound_or_refused(files):
    if measure(InMemory(files).model, InMemory(files)).error is None:
        parts = parts_in(files)
        for part in parts:
            assert np.abs(part.vertices - (0, 0, 0.5)).max() < 0.501
            assert np.abs(np.linalg.norm(part.normals, axis=1) - 1).max() < 1e-4
            assert part.uv is None or np.isfinite(part.uv).all()
        nodes = [Node("a", "piece", parts, np.eye(4))]
        assert encode_glb(nodes) and b"nan " not in encode_obj("a.obj", nodes)["a.obj"]


def only_parts(library):
    (entry,) = library.entries
    return library.parts(entry, entry.size, None)


def signed_volume(parts):
    corners = np.concatenate([part.vertices[part.faces] for part in parts]).astype(float)
    return np.linalg.det(corners).sum() / 6


def assert_is_the_chair(library, entry=None, tolerance=0.002):
    """Upright, facing -Y, not mirrored, rightly sized and right side out, in both its mesh and its shape."""
    entry = entry or library.entries[0]
    assert entry.label == "chair"
    np.testing.assert_allclose(entry.size, CHAIR_SIZE, atol=tolerance)
    parts = library.parts(entry, CHAIR_SIZE, None)
    found, expected = np.concatenate([part.vertices for part in parts]), chair()[0]
    distances = np.linalg.norm(found[:, None] - expected, axis=2)
    assert max(distances.min(0).max(), distances.min(1).max()) < 1e-3
    assert abs(signed_volume(parts) - 0.11313) < 1e-3
    for part in parts:
        a, b, c = part.vertices[part.faces.T]
        flat = np.cross(b - a, c - a)
        flat /= np.linalg.norm(flat, axis=1, keepdims=True)
        np.testing.assert_allclose(part.normals[part.faces], flat[:, None].repeat(3, 1), atol=1e-3)
    shape = library.shapes([entry])[0]
    assert shape[8, 15, 15] and not shape[8, 0, 15]  # the back
    assert shape[15, 4, 10] and not shape[0, 4, 10]  # the arm
    assert shape[8, 6, 3]  # inside the seat
