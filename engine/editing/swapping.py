"""Change the model of one piece of a furnished scene."""

from dataclasses import replace

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.geometry.footprints import to_local, wall_behind
from engine.geometry.spans import clamp
from engine.placement.furnish import Alternative
from engine.placement.site import make_piece
from engine.props import carrying_props
from engine.room import Room
from engine.rules.supports import is_mounted, riders
from engine.scene import Scene
from engine.tables.classes import rule_for

EYE_LEVEL = 1.55


def mounting_height(entry: Entry, room: Room) -> float:
    """Where the bottom of a newly added piece goes. One that needs a surface starts on the floor."""
    highest = room.height - entry.size[2]
    if entry.mount != "wall":
        return highest if entry.mount == "ceiling" else 0.0
    low, high = rule_for(entry.label, entry.kind).hung_at
    return max(clamp(EYE_LEVEL - entry.size[2] / 2, low, min(high, highest)), 0.0)


def swap(scene: Scene, name: str, alternative: Alternative, catalogue: Catalogue) -> Scene:
    """Another model in a piece's place. Its back stays at the wall, and what stood on it follows.

    A piece that the user owns keeps its size, and only looks like the model.
    """
    old, entry, room = next(p for p in scene.pieces if p.name == name), alternative.entry, scene.room
    width, depth, height = old.size if old.owned else entry.size
    if entry.made_to_measure:
        width = old.size[0]
        height = old.size[2] if rule_for(entry.label).at_window else height
    bottom = old.bottom
    if entry.mount == "ceiling":
        bottom = old.top - height
    elif entry.mount == "wall" and is_mounted(old, room) and not old.rule.in_run:
        bottom = min(old.bottom + (old.size[2] - height) / 2, room.height - height)
    back = (old.size[1] - depth) / 2 if wall_behind(old, room.walls) else 0.0
    new = make_piece(entry, (*old.to_room(0, back), bottom), (width, depth, height), old.yaw, name)

    former = catalogue.entry(old.model)
    level = old.bottom + old.size[2] * (former.surface or 1 if former else 1)
    rise = new.bottom + height * (entry.surface or 1) - level
    changed = {name: replace(new, locked=old.locked, fixed=old.fixed, owned=old.owned, look=old.look)}
    for rider in riders(scene.pieces, name):
        x, y = to_local(old, rider.position)
        spot = new.to_room(x * width / old.size[0], y * depth / old.size[1])
        changed[rider.name] = replace(rider, position=(*spot, rider.bottom + rise))
    return carrying_props(
        scene, replace(scene, pieces=tuple(changed.get(piece.name, piece) for piece in scene.pieces))
    )
