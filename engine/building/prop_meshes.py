"""The meshes of rugs, house plants and small things."""

from functools import cache, lru_cache
from math import dist

import numpy as np

from engine.catalogue.blueprint import Sketch, around
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.furniture.props import HOUSE_PLANT, house_plant
from engine.catalogue.meshing import dress, mesh_sketch
from engine.catalogue.styles import Finish, finish, finish_from, style_names
from engine.catalogue.surface import Surface, unit
from engine.geometry.mesh import Part
from engine.props.models.sort import MAIN, Sort
from engine.props.sorts import sort_of
from engine.room import Point3
from engine.scene import Prop
from engine.tables.reading import read_table


def prop_parts(prop: Prop, style: str | None, catalogue: Catalogue) -> tuple[Part, ...]:
    """In its own frame. One that names a model, or is of another label, is drawn as a piece is."""
    if sort := sort_of(prop):
        main = prop.finish if prop.finish in sort.finishes else sort.finishes[0]
        return _small(sort, prop.size, main, style if style in style_names() else style_names()[0])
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
    house_plant(sketch := Sketch(HOUSE_PLANT))
    return dress(_scaled(sketch, size), style)


@lru_cache(maxsize=1024)
def _small(sort: Sort, size: Point3, main: str, style: str) -> tuple[Part, ...]:
    parts: tuple[Part, ...] = ()
    for name, surface in _small_surfaces(sort, size).items():
        own = _finish(style, main if name == MAIN else name)
        parts += dress({own.material.name: surface}, style, own)
    return parts


@lru_cache(maxsize=256)
def _small_surfaces(sort: Sort, size: Point3) -> dict[str, Surface]:
    sort.draw(sketch := Sketch(min(sort.sizes, key=lambda own: dist(own, size))))
    return _scaled(sketch, size)


@cache
def _finish(style: str, name: str) -> Finish:
    """Of `resources/props.toml`, or else the style's."""
    row = read_table("props")["finishes"].get(name)
    if row is None:
        return finish(style, name)
    palette = read_table("styles")["styles"][style]["palette"]
    return finish_from(name, row | {"colour": palette[row["tone"]]} if "tone" in row else row)


def _scaled(sketch: Sketch, size: Point3) -> dict[str, Surface]:
    """About the middle of its base, not its tight box, so that a pot stays where its collider is."""
    scale = np.divide(size, (sketch.w, sketch.d, sketch.h))
    return {
        name: surface._replace(vertices=surface.vertices * scale, normals=unit(surface.normals / scale))
        for name, surface in mesh_sketch(sketch).items()
    }
