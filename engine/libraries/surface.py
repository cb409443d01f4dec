"""A mesh as the readers give it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.mesh import Material

Floats = NDArray[np.float64]

PLAIN = Material("plain", (0.78, 0.76, 0.72))  # for faces that name none
_COLOURS = 32  # that a mesh painted by vertex is reduced to


@dataclass(frozen=True, eq=False)
class Surface:
    """Loose triangles of one material, with their values corner by corner."""

    corners: Floats  # [M, 3, 3]
    material: Material
    normals: Floats | None = None  # [M, 3, 3]
    uv: Floats | None = None  # [M, 3, 2]

    def only(self, chosen: NDArray[np.bool_]) -> "Surface":
        normals, uv = (None if values is None else values[chosen] for values in (self.normals, self.uv))
        return Surface(self.corners[chosen], self.material, normals, uv)

    def transformed(self, linear: Floats, shift: Floats | float = 0.0) -> "Surface":
        """A mirror also reverses the winding, so that outside stays outside."""
        order = slice(None, None, -1 if np.linalg.det(linear) < 0 else 1)
        normals = None if self.normals is None else (self.normals @ np.linalg.pinv(linear))[:, order]
        uv = None if self.uv is None else self.uv[:, order]
        return Surface((self.corners @ linear.T + shift)[:, order], self.material, normals, uv)

    def painted(self, colours: Floats) -> list["Surface"]:
        """Split into one material a colour, given sRGB in 0..1 for each face."""
        row = Image.fromarray((np.nan_to_num(colours).clip(0, 1) * 255).round().astype(np.uint8)[None])
        reduced = row.quantize(_COLOURS)
        choice, palette = np.asarray(reduced)[0], np.reshape(reduced.getpalette() or (), (-1, 3)) / 255
        return [
            replace(
                self.only(choice == index),
                material=Material(f"colour_{index}", tuple(palette[index].tolist())),
            )
            for index in np.unique(choice)
        ]


def face_normals(corners: Floats) -> Floats:
    """As long as twice each triangle's area."""
    return np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :])
