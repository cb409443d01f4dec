"""Small meshes and libraries, made by code in the layouts of the real ones."""

import io
import zipfile

import numpy as np
from PIL import Image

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
