"""From a sketch to parts: one mesh for each finish, then a style's materials."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.catalogue import forms, round_forms
from engine.catalogue.blueprint import Sketch, Solid
from engine.catalogue.styles import Finish, finish
from engine.catalogue.surface import Floats, Surface, join, unit
from engine.geometry.mesh import Part
from engine.room import Point3

FORMS: dict[str, Callable[..., Surface]] = {
    form.__name__: form
    for form in (
        *(forms.box, forms.counter, forms.taper, forms.cushion, forms.cloth),
        *(forms.pillow, forms.folds, forms.leaf, forms.sheet),
        *(round_forms.lathe, round_forms.slab, round_forms.loft, round_forms.tube, round_forms.band),
    )
}


class Scaling(NamedTuple):
    """From a sketch's frame to its piece's: less `base` [3], then times `scale` [3]."""

    base: Floats
    scale: Floats

    def points(self, points: ArrayLike) -> Floats:
        """[..., 3]"""
        return (np.asarray(points, float) - self.base) * self.scale

    def surfaces(self, surfaces: dict[str, Surface]) -> dict[str, Surface]:
        return {
            name: each._replace(vertices=self.points(each.vertices), normals=unit(each.normals / self.scale))
            for name, each in surfaces.items()
        }


def tight_scaling(surfaces: dict[str, Surface], size: Point3) -> Scaling:
    """What makes their tight box exactly `size`, with its base's centre at the origin."""
    points = np.concatenate([surface.vertices for surface in surfaces.values()])
    low, high = points.min(0), points.max(0)
    return Scaling(np.array([*(low + high)[:2] / 2, low[2]]), np.array(size) / (high - low))


def mesh_sketch(sketch: Sketch, size: Point3 | None = None) -> dict[str, Surface]:
    """Surfaces by finish. With `size`, they are scaled so that their tight box is exactly that."""
    surfaces = mesh_solids(sketch.solids)
    return surfaces if size is None else tight_scaling(surfaces, size).surfaces(surfaces)


def mesh_solids(solids: Iterable[Solid]) -> dict[str, Surface]:
    """Surfaces by finish."""
    groups: defaultdict[str, list[Surface]] = defaultdict(list)
    for solid in solids:
        groups[solid.finish].append(_place(solid))
    return {name: without_slivers(join(group)) for name, group in groups.items()}


def dress(surfaces: dict[str, Surface], style: str | None, *own: Finish) -> tuple[Part, ...]:
    """A part for each finish, in the style's material, or in that of `own` which has its name."""
    parts, given = [], {each.material.name: each for each in own}
    for name, surface in surfaces.items():
        material, repeat = given.get(name) or finish(style, name)
        vertices, normals = surface.vertices.astype(np.float32), surface.normals.astype(np.float32)
        uv = (surface.uv / repeat).astype(np.float32) if material.texture else None
        parts.append(Part(vertices, surface.faces.astype(np.int32), normals, material, uv))
    return tuple(parts)


def without_slivers(surface: Surface) -> Surface:
    """Drop the triangles of no area that grids leave at poles and creases, and points left unused."""
    a, b, c = surface.vertices[surface.faces.T]
    faces = surface.faces[np.abs(np.cross(b - a, c - a)).max(1) > 1e-10]
    used = np.zeros(len(surface.vertices), bool)
    used[faces] = True
    return Surface(
        surface.vertices[used], (np.cumsum(used) - 1)[faces], surface.normals[used], surface.uv[used]
    )


def _place(solid: Solid) -> Surface:
    vertices, faces, normals, uv = FORMS[solid.form](*solid.arguments)
    if solid.tilt or solid.turn:
        rotation = rotation_of(solid)
        vertices, normals = vertices @ rotation.T, normals @ rotation.T
    if solid.form not in ("sheet", "counter"):  # neighbouring boards show different parts of the grain
        x, y, z = solid.centre
        uv = uv + np.array([x * 1.7 + z * 2.3, x * 2.9 + y + z * 1.3])
    return Surface(vertices + solid.centre, faces, normals, uv)


def rotation_of(solid: Solid) -> Floats:
    """[3, 3]: its tilt, then its turn."""
    tilt, turn = radians(solid.tilt), radians(solid.turn)
    a, b, c, d = cos(tilt), sin(tilt), cos(turn), sin(turn)
    return np.array([[c, -d, 0], [d, c, 0], [0, 0, 1]]) @ np.array([[1, 0, 0], [0, a, b], [0, -b, a]])
