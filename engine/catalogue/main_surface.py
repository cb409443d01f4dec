"""Give a model's main surface the user's look. It is what shows most from the front and a little above."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PIL import Image, ImageStat

from engine.catalogue.looks import is_soft, material_finish
from engine.catalogue.styles import Finish, colour_of
from engine.geometry.mesh import Material, Part
from engine.scene import Look
from engine.tables.reading import read_table

VIEW = np.array([[0.966, 0.259, 0], [-0.097, 0.362, 0.927], [-0.24, 0.896, -0.375]])  # right, up, away
PIXELS = 24  # across the model
SAMPLES = 40_000
PALE = 225  # the mean level of a pattern that a colour tints


@lru_cache(maxsize=64)
def with_look(parts: tuple[Part, ...], look: Look | None) -> tuple[Part, ...]:
    """`parts` are in the piece's own frame. Those that keep their material are the same objects."""
    if not (look and (look.material or look.colour) and parts):
        return parts
    chosen = material_finish(look.material, look.colour) if look.material else None
    main = _main_material(parts, is_soft(look.material) if look.material else None)
    if chosen:
        material = replace(chosen.material, two_sided=main.two_sided, emissive=main.emissive)
        new = chosen._replace(material=_glowing_in_its_colour(material))
        return tuple(_covered(part, new) if part.material is main else part for part in parts)
    assert look.colour
    name, texture = f"{main.name}_{look.colour.lstrip('#')}", main.texture and _bleached(main.texture)
    material = _glowing_in_its_colour(
        replace(main, name=name, colour=colour_of(look.colour), texture=texture)
    )
    return tuple(replace(part, material=material) if part.material is main else part for part in parts)


def _main_material(parts: Sequence[Part], soft: bool | None) -> Material:
    """A cloth goes on cloth and wood on a frame, if the model has any. Glass, art and leaves come last."""
    table, seen = read_table("looks"), _seen(parts)

    def merit(material: Material) -> tuple[bool, bool, int]:
        plain = material.opacity == 1 and material.name not in table["kept"]
        return plain, seen[material] > 0 and soft == (material.name in table["cloths"]), seen[material]

    return max((part.material for part in parts), key=merit)


def _seen(parts: Sequence[Part]) -> Counter[Material]:
    """How many pixels each material has in a small picture, which is drawn by scattering points."""
    triangles = np.concatenate([part.vertices[part.faces] for part in parts]) @ VIEW.T
    owners = np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts])
    a, b, c = triangles.transpose(1, 0, 2)
    areas = np.cumsum(np.abs(np.cross(b - a, c - a)[:, 2]))
    faces = np.searchsorted(areas, np.linspace(0, areas[-1], SAMPLES))
    points = np.einsum("nc,ncx->nx", np.random.default_rng(0).dirichlet((1, 1, 1), SAMPLES), triangles[faces])
    x, y = ((points - points.min(0)) / (np.ptp(points, axis=0) + 1e-9) * PIXELS).astype(int).T[:2]
    nearest_first = points[:, 2].argsort()
    _, first = np.unique((x * PIXELS + y)[nearest_first], return_index=True)
    return Counter(parts[owner].material for owner in owners[faces[nearest_first[first]]])


def _glowing_in_its_colour(material: Material) -> Material:
    """As a lampshade does."""
    red, green, blue = (max(material.emissive) * value for value in material.colour)
    return replace(material, emissive=(red, green, blue))


def _bleached(texture: Image.Image) -> Image.Image:
    """Its pattern in pale greys, so that a red sofa can become a blue one. Holes stay."""
    grey = texture.convert("L")
    mean = ImageStat.Stat(grey).mean[0]
    pale = grey.point([min(max(round(level - mean + max(mean, PALE)), 0), 255) for level in range(256)])
    if texture.mode == "RGBA":
        return Image.merge("RGBA", (pale, pale, pale, texture.getchannel("A")))
    return pale.convert("RGB")


def _covered(part: Part, finish: Finish) -> Part:
    if finish.material.texture is None:
        return replace(part, material=finish.material, uv=None)
    return replace(box_mapped(part, finish.repeat), material=finish.material)


def box_mapped(part: Part, repeat: float = 1.0) -> Part:
    """With `uv` in units of `repeat` metres: each face as seen from the side that it faces most.

    U runs the longer way, as grain does.
    """
    a, b, c = part.vertices[part.faces.T]
    sides = np.abs(np.cross(b - a, c - a)).argmax(1)
    # A vertex is split only between faces of different sides.
    keys, faces = np.unique(part.faces.astype(np.int64) * 3 + sides[:, None], return_inverse=True)
    vertices, longest_first = part.vertices[keys // 3], np.argsort(-np.ptp(part.vertices, axis=0))
    axes = np.array([[axis for axis in longest_first if axis != side] for side in range(3)])
    uv = np.take_along_axis(vertices, axes[keys % 3], 1) / np.float32(repeat)
    triangles = faces.reshape(-1, 3).astype(np.int32)
    return Part(vertices, triangles, part.normals[keys // 3], part.material, uv, part.joint)
