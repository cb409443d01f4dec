"""Rugs that a person adds."""

from dataclasses import replace

import shapely

from engine.catalogue.entry import Entry
from engine.editing.pieces import appended, settled
from engine.geometry.footprints import yaw_facing
from engine.props import floor_props, props_of
from engine.props.floor import RUG_PILE, rugs_for
from engine.room import Point3
from engine.scene import Prop, Scene, free_name

SIZES = {
    "Small rug": (1.5, 0.8),
    "Medium rug": (1.7, 1.2),
    "Large rug": (2.3, 1.6),
    "Very large rug": (3.0, 2.0),
    "Runner": (2.5, 0.8),
}
_PREFIX = "rug:"  # a library's ids have a slash


def is_rug(entry: Entry) -> bool:
    """Whether it is one of `rug_entries`, which are no library's models."""
    return entry.id.startswith(_PREFIX) and "/" not in entry.id


def rug_entries(scene: Scene) -> list[Entry]:
    """The rugs that its furniture would have and lacks, then the usual sizes that the room can take."""
    left, bottom, right, top = scene.room.polygon.bounds
    short, long = sorted((right - left, top - bottom))
    sizes = [("Fitted rug", rug.size) for rug in _missing(scene)]
    sizes += (
        (title, (*size, RUG_PILE)) for title, size in SIZES.items() if size[0] < long and size[1] < short
    )
    return [Entry(f"{_PREFIX}{size}", "rug", "rug", "rug", title, size) for title, size in sizes]


def with_rug(scene: Scene, size: Point3) -> tuple[Scene, str]:
    """With one more, and its name. A fitted one lies by its piece, and any other on the widest bare floor."""
    taken = {each.name for each in (*scene.pieces, *props_of(scene))}
    name = free_name("rug", taken) if "rug" in taken else "rug"
    rug = next((rug for rug in _missing(scene) if rug.size == size), None) or _on_bare_floor(scene, size)
    return appended(scene, replace(rug, name=name, look=scene.looks.rug)), name


def _missing(scene: Scene) -> list[Prop]:
    laid = [prop.polygon for prop in floor_props(scene) if prop.label == "rug"]
    return [rug for rug in rugs_for(scene.room, scene.pieces) if not any(rug.polygon.intersects(laid))]


def _on_bare_floor(scene: Scene, size: Point3) -> Prop:
    floor = scene.room.polygon
    bare = floor - shapely.union_all([p.polygon for p in (*scene.pieces, *floor_props(scene)) if p.on_floor])
    bare = bare.buffer(0) if bare.area else floor
    x, y = shapely.maximum_inscribed_circle(bare).coords[0]
    longest = max(scene.room.walls, key=lambda wall: wall.length)
    rugs = (
        Prop("rug", "rug", "", (x, y, 0.0), size, (yaw_facing(longest.inward) + turn) % 360)
        for turn in (0, 90)
    )
    places = [replace(rug, position=settled(scene, rug, (x, y), {}, 0.0).position) for rug in rugs]
    return max(places, key=lambda rug: (round((rug.polygon & floor).area, 2), (rug.polygon & bare).area))
