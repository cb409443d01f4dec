"""The meshes of rugs and of the house plant."""

from functools import lru_cache

import numpy as np

from engine.catalogue.blueprint import Sketch, around
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.furniture.props import PROPS
from engine.catalogue.meshing import dress, mesh_sketch
from engine.catalogue.surface import unit
from engine.geometry.mesh import Part
from engine.room import Point3
from engine.scene import Prop


def prop_parts(prop: Prop, style: str | None, catalogue: Catalogue) -> tuple[Part, ...]:
    """In its own frame. One that names a model, or is of another label, is drawn as a piece is."""
    draw = None if prop.model else {"rug": _rug, "plant": _plant}.get(prop.label)
    return draw(prop.size, style) if draw else catalogue.parts(prop, style)


@lru_cache(maxsize=32)
def _rug(size: Point3, style: str | None) -> tuple[Part, ...]:
    s = Sketch(size)
    border = min(0.1, s.w / 4, s.d / 4)
    s.box("rug_border", s.xs, s.ys, (0, s.h * 0.75), 0)
    s.box("rug", around(0, s.w - border), around(0, s.d - border), (s.h / 8, s.h), 0)
    return dress(mesh_sketch(s), style)


@lru_cache(maxsize=32)
def _plant(size: Point3, style: str | None) -> tuple[Part, ...]:
    """Scaled about its stem, so that the pot stays in the middle of its footprint."""
    draw, radius, height = PROPS["house_plant"]
    draw(sketch := Sketch(size))
    scale = np.divide(size, (2 * radius, 2 * radius, height))
    surfaces = {
        name: surface._replace(vertices=surface.vertices * scale, normals=unit(surface.normals / scale))
        for name, surface in mesh_sketch(sketch).items()
    }
    return dress(surfaces, style)
