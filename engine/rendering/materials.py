"""The materials of many parts as arrays, so that a whole image is looked up at once."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.geometry.mesh import Material, Part

Floats = NDArray[np.float32]

LARGEST = 512  # texels a side; a larger texture is reduced
LEVELS = 8  # each of half the side of the last
_WHITE = np.full(1, 0xFFFFFFFF, np.uint32)
_NOTHING = Material("nothing", (1.0, 1.0, 1.0))
SAMPLED_TRIANGLES = 16  # tell how densely a part is textured


def is_mirror(material: Material) -> bool:
    """Whether it is smooth, bright metal."""
    return material.metallic >= 0.5 and material.roughness <= 0.1 and min(material.colour) > 0.7


class MaterialTable:
    """A row for each part, and a last one for nothing. Colours are sRGB [3, rows], from 0 to 1."""

    def __init__(self, parts: Sequence[Part]) -> None:
        materials = [*(part.material for part in parts), _NOTHING]
        self.colour = np.array([each.colour for each in materials], np.float32).T.copy()
        self.emissive = np.array([max(each.emissive) for each in materials], np.float32)
        self.opacity = np.array([each.opacity for each in materials], np.float32)
        self.mirror = np.array([is_mirror(each) for each in materials])
        textured = dict.fromkeys(p.material for p in parts if p.material.texture and p.uv is not None)
        levels = [level for material in textured for level in _levels(material)]
        self._texels = np.concatenate([*levels, _WHITE], axis=None)
        sides = np.array([*map(len, levels), *[1] * LEVELS], np.int32)
        starts = np.cumsum([0, *(level.size for level in levels), *[0] * (LEVELS - 1)], dtype=np.int32)
        numbers = {material: number for number, material in enumerate(textured)}
        own = [numbers.get(each, -1) for each in materials]
        self._sides, self._starts = (table.reshape(-1, LEVELS)[own] for table in (sides, starts))
        self._density = np.array([*map(_repeats_a_metre, parts), 0], np.float32) * self._sides[:, 0].astype(
            "f"
        )
        # Where alpha blends, what is mostly clear counts as a hole.
        self._cutoff = np.array([255 * (0.5 if each.cutoff is None else each.cutoff) for each in materials])
        self.has_holes = self._cutoff > [_least_alpha(m) if m in textured else 255 for m in materials]

    def _texel(self, rows: NDArray[np.intp], uv: Floats, level: NDArray[np.intp] | int) -> NDArray[np.uint8]:
        side, start = (table.take(rows * LEVELS + level) for table in (self._sides, self._starts))
        x, y = np.floor(uv * side.astype(np.float32)).astype(np.int32) & (side - 1)
        return self._texels.take(start + y * side + x).view(np.uint8).reshape(-1, 4).T

    def albedo(self, rows: NDArray[np.intp], uv: Floats, footprint: Floats) -> Floats:
        """[3, N] at uv [2, N], for pixels that cover `footprint` [N] metres of their surfaces."""
        level = np.log2((footprint * self._density.take(rows)).clip(1, 2 ** (LEVELS - 1))).astype(np.intp)
        return self.colour.take(rows, 1) * self._texel(rows, uv, level)[:3] * np.float32(1 / 255)

    def is_hole(self, rows: NDArray[np.intp], uv: Floats) -> NDArray[np.bool_]:
        """[N]: whether the texture is cut away at uv [2, N]."""
        return self.has_holes[rows] & (self._texel(rows, uv, 0)[3] < self._cutoff[rows])


@lru_cache(maxsize=256)
def _levels(material: Material) -> list[NDArray[np.uint32]]:
    """Square images of packed RGBA, from the bottom row. Their sides are powers of two."""
    assert material.texture
    image = material.texture.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    side = min(1 << (max(image.size) - 1).bit_length(), LARGEST)
    levels = [image.resize((side, side), Image.Resampling.BILINEAR)]
    while len(levels) < LEVELS:
        levels.append(levels[-1].reduce(2))
    return [np.asarray(level).view(np.uint32)[..., 0] for level in levels]


@lru_cache(maxsize=256)
def _least_alpha(material: Material) -> int:
    return int(_levels(material)[0].view(np.uint8)[:, 3::4].min())


@lru_cache(maxsize=1024)
def _repeats_a_metre(part: Part) -> float:
    if part.uv is None or not part.material.texture:
        return 0.0
    faces = part.faces[:: 1 + len(part.faces) // SAMPLED_TRIANGLES]
    in_texture, in_space = (np.abs(np.diff(each[faces], axis=1)).sum() for each in (part.uv, part.vertices))
    return float(in_texture / max(in_space, 1e-9))
