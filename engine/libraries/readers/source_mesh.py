"""A mesh as the readers give it."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import mapbox_earcut
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.geometry.mesh import Material

Floats = NDArray[np.float64]
Wrap = Literal["repeat", "clamp", "mirror"]


class Mask(NamedTuple):
    """The image that says how solid a material is at each place."""

    image: Image.Image
    channel: Literal["A", "A or L", "R"] = "A"  # "A or L": its brightness, if it has no alpha
    at_black: float = 0.0
    at_white: float = 1.0


@dataclass(frozen=True, eq=False)
class SourceMaterial(Material):
    """As its file states it: no image is decoded yet, and only the mask gives alpha."""

    cutoff: float | None = None
    mask: Mask | None = None
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")  # along u and v


PLAIN = SourceMaterial("plain", (0.78, 0.76, 0.72))  # for faces that name none
_COLOURS = 32  # that a mesh painted by vertex is reduced to


@dataclass(frozen=True, eq=False)
class SourceMesh:
    """Loose triangles of one material, with their values corner by corner."""

    corners: Floats  # [M, 3, 3]
    material: SourceMaterial
    normals: Floats | None = None  # [M, 3, 3]
    uv: Floats | None = None  # [M, 3, 2]

    def only(self, chosen: NDArray[np.bool_]) -> "SourceMesh":
        normals, uv = (None if values is None else values[chosen] for values in (self.normals, self.uv))
        return SourceMesh(self.corners[chosen], self.material, normals, uv)

    def transformed(self, linear: Floats, shift: Floats | float = 0.0) -> "SourceMesh":
        """A mirror also reverses the winding, so that outside stays outside."""
        order = slice(None, None, -1 if np.linalg.det(linear) < 0 else 1)
        normals = None if self.normals is None else (self.normals @ np.linalg.pinv(linear))[:, order]
        uv = None if self.uv is None else self.uv[:, order]
        return SourceMesh((self.corners @ linear.T + shift)[:, order], self.material, normals, uv)

    def painted(self, colours: Floats) -> list["SourceMesh"]:
        """Split into one material a colour, given sRGB in 0..1 for each face."""
        row = Image.fromarray((np.nan_to_num(colours).clip(0, 1) * 255).round().astype(np.uint8)[None])
        reduced = row.quantize(_COLOURS)
        choice, palette = np.asarray(reduced)[0], np.reshape(reduced.getpalette() or (), (-1, 3)) / 255
        return [
            replace(
                self.only(choice == index),
                material=SourceMaterial(f"colour_{index}", tuple(palette[index].tolist())),
            )
            for index in np.unique(choice)
        ]


def share(value: float) -> float:
    """A file's number, brought into 0..1."""
    return float(np.clip(np.nan_to_num(float(value)), 0, 1))


def triangulated(polygons: NDArray[np.int64], vertices: Floats) -> NDArray[np.int64]:
    """From [faces, corners, numbers], the vertex first, to [M, 3, numbers]. Concave faces stay concave."""
    count, width = polygons.shape[1:]
    if count == 3:
        return polygons
    # Fanning from the lowest vertex gives a face and its reversed twin the same triangles.
    order = (polygons[..., 0].argmin(1)[:, None] + np.arange(count)) % count
    polygons = np.take_along_axis(polygons, order[..., None], axis=1)
    steps = np.arange(1, count - 1)
    fans = polygons[:, np.column_stack([0 * steps, steps, steps + 1])]
    normals = face_normals(vertices[fans[..., 0]])
    overall = normals.sum(1)
    concave = (np.einsum("ftk,fk->ft", normals, overall) < 0).any(1)
    result = [fans[~concave].reshape(-1, 3, width)]
    for polygon, normal in zip(polygons[concave], overall[concave], strict=True):
        flat = np.delete(vertices[polygon[:, 0]], np.abs(normal).argmax(), axis=1)
        ears = polygon[
            mapbox_earcut.triangulate_float64(flat.copy(), np.array([count], np.uint32)).reshape(-1, 3)
        ]
        result.append(ears if face_normals(vertices[ears[..., 0]]).sum(0) @ normal > 0 else ears[:, ::-1])
    return np.concatenate(result)


def face_normals(corners: Floats) -> Floats:
    """As long as twice each triangle's area."""
    return np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :])
