"""The library that is made by code."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.blueprint import Blueprint
from engine.catalogue.entry import SHAPE_CELLS, Entry
from engine.catalogue.furniture import (
    basins,
    baths,
    beds,
    cabinets,
    chairs,
    childrens_beds,
    columns,
    hallway,
    hangings,
    heating,
    kitchen,
    lamps,
    laundry,
    mirrors,
    props,
    refrigerators,
    showers,
    sofas,
    storage,
    tables,
    toilets,
)
from engine.catalogue.hollow_model import HollowModel
from engine.catalogue.meshing import Scaling, dress, mesh_sketch, tight_scaling
from engine.catalogue.surface import Surface
from engine.geometry.mesh import Part
from engine.room import Point3

NAME = "builtin"
BLUEPRINTS = tuple(
    blueprint
    for family in (
        *(beds, childrens_beds, sofas, chairs, tables, storage, cabinets, hallway, kitchen),
        *(refrigerators, laundry, toilets, basins, baths, showers, heating, columns, lamps, hangings),
        *(mirrors, props),
    )
    for blueprint in family.BLUEPRINTS
)
REDRAWN = (0.8, 1.25)  # within these shares of its own size a design is drawn anew; the rest is scaling
MEASURES = (0.1, 12.0)  # the same in metres, for what is made to measure


class BuiltinLibrary:
    """Implements `Library`, with an entry for each size of each blueprint."""

    name = NAME

    def __init__(self) -> None:
        made = [(_entry(blueprint, size), blueprint) for blueprint in BLUEPRINTS for size in blueprint.sizes]
        self.blueprints = {entry.id: blueprint for entry, blueprint in made}
        self.entries: Sequence[Entry] = tuple(entry for entry, blueprint in made if blueprint.offered)
        self.unoffered: Sequence[Entry] = tuple(entry for entry, blueprint in made if not blueprint.offered)
        self._shapes: dict[str, NDArray[np.bool_]] = {}

    def other_size(self, model_id: str) -> Entry | None:
        """For an id that names a design but none of its sizes, that design at the nearest width."""
        named = re.fullmatch(r"(.+?)(?:-(\d{1,4})[x\d]*)?", model_id)
        if named is None:
            return None
        width = int(named[2] or 0) / 100
        offered = (entry for entry in self.entries if f"{NAME}/{entry.design}" == named[1])
        return min(offered, key=lambda entry: abs(entry.size[0] - width), default=None)

    def shapes(self, entries: Sequence[Entry]) -> NDArray[np.bool_]:
        shapes = np.zeros((len(entries), *(SHAPE_CELLS,) * 3), bool)
        for index, entry in enumerate(entries):
            if entry.id not in self._shapes:
                self._shapes[entry.id] = _cells(self.blueprints[entry.id], entry.size)
            shapes[index] = self._shapes[entry.id]
        return shapes

    def parts(self, entry: Entry, size: Point3, style: str | None) -> tuple[Part, ...]:
        return _parts(self.blueprints[entry.id], entry.size, (size[0], size[1], size[2]), style)

    def hollow(self, entry: Entry, size: Point3) -> HollowModel:
        """The model with its insides, joints and colliders."""
        return _hollow(self.blueprints[entry.id], entry.size, (size[0], size[1], size[2]))


@cache
def builtin_library() -> BuiltinLibrary:
    """The one for this process."""
    return BuiltinLibrary()


def _entry(blueprint: Blueprint, size: Point3) -> Entry:
    centimetres = "x".join(str(round(side * 100)) for side in size)
    return Entry(
        id=f"{NAME}/{blueprint.name}-{centimetres}",
        label=blueprint.label,
        kind=blueprint.kind,
        design=blueprint.name,
        title=blueprint.title,
        size=size,
        mount=blueprint.mount,
        made_to_measure=blueprint.made_to_measure,
        footprint=blueprint.footprint(size) if blueprint.footprint else None,
        surface=blueprint.ledge / size[2] if blueprint.ledge else 1.0 if blueprint.top else None,
        finish=blueprint.finish,
    )


def _cells(blueprint: Blueprint, size: Point3) -> NDArray[np.bool_]:
    if blueprint.coarse:
        return np.ones((SHAPE_CELLS,) * 3, bool)
    blocks = blueprint.seen_as(size) if blueprint.seen_as else blueprint.sketch(size).blocks
    corners = np.array(blocks).reshape(-1, 2, 3) + np.array([size[0] / 2, size[1] / 2, 0])
    corners *= SHAPE_CELLS / np.array(size)
    low = np.clip(np.floor(corners[:, 0] + 1e-6), 0, SHAPE_CELLS - 1)
    high = np.maximum(np.ceil(corners[:, 1] - 1e-6), low + 1)
    cells = np.zeros((SHAPE_CELLS,) * 3, bool)
    for i, j, k, u, v, w in np.hstack([low, high]).astype(int).tolist():
        cells[i:u, j:v, k:w] = True
    return cells


def drawn_size(blueprint: Blueprint, natural: Point3, size: Point3) -> Point3:
    """The size to draw at, so that boards, handles and seats keep their own dimensions."""
    if blueprint.footprint:  # a footprint and a ledge are promised as shares of the box
        return natural
    least, most = np.outer(REDRAWN, natural)
    if blueprint.any_size:
        least, most = least / 3, MEASURES[1]
    width, depth, height = np.clip(size, least, most).tolist()
    if blueprint.made_to_measure:
        width = float(np.clip(size[0], *MEASURES))
        if blueprint.mount == "wall":
            height = float(np.clip(size[2], *MEASURES))
    return width, depth, natural[2] if blueprint.ledge else height


@lru_cache(maxsize=256)
def _surfaces(blueprint: Blueprint, natural: Point3, size: Point3) -> tuple[dict[str, Surface], Scaling]:
    surfaces = mesh_sketch(blueprint.sketch(drawn_size(blueprint, natural, size)))
    scaling = tight_scaling(surfaces, size)
    return scaling.surfaces(surfaces), scaling


@lru_cache(maxsize=256)
def _hollow(blueprint: Blueprint, natural: Point3, size: Point3) -> HollowModel:
    return HollowModel(
        blueprint, drawn_size(blueprint, natural, size), _surfaces(blueprint, natural, size)[1]
    )


@lru_cache(maxsize=256)
def _parts(blueprint: Blueprint, natural: Point3, size: Point3, style: str | None) -> tuple[Part, ...]:
    return dress(_surfaces(blueprint, natural, size)[0], style)
