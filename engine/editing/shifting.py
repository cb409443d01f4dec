"""A room or a scene that is moved bodily, by a `shift` in metres."""

from dataclasses import replace

import numpy as np

from engine.editing.wall_matching import tidy
from engine.room import Opening, Point2, Room
from engine.scene import Recipe, Scene

Openings = tuple[Opening, ...] | None


def shift_between(before: Room, after: Room) -> Point2 | None:
    """None unless the outline has been moved, and nothing else done to it."""
    if len(before.outline) != len(after.outline) or before.outline == after.outline:
        return None
    shifts = np.subtract(after.outline, before.outline)
    return tidy(shifts[0]) if np.ptp(shifts, axis=0).max() < 1e-5 else None


def _at(point: Point2, shift: Point2) -> Point2:
    return tidy((point[0] + shift[0], point[1] + shift[1]))


def _openings(openings: Openings, shift: Point2) -> Openings:
    return openings and tuple(replace(o, start=_at(o.start, shift), end=_at(o.end, shift)) for o in openings)


def shifted_room(room: Room, shift: Point2) -> Room:
    """With its openings."""
    outline = tuple(_at(corner, shift) for corner in room.outline)
    return replace(room, outline=outline, openings=_openings(room.openings, shift))


def shifted_recipe(recipe: Recipe, shift: Point2) -> Recipe:
    """Its sketches stay, as they count the voxels of the room's own grid."""
    fades = tuple(replace(draw, openings=_openings(draw.openings, shift)) for draw in recipe.faded_in)
    return replace(recipe, openings=_openings(recipe.openings, shift), faded_in=fades)


def shifted_scene(scene: Scene, shift: Point2) -> Scene:
    """With all that it holds."""
    walls = tuple(replace(each, at=_at(each.at, shift)) for each in scene.looks.single_walls)
    return replace(
        scene,
        room=shifted_room(scene.room, shift),
        pieces=tuple(replace(p, position=(*_at(p.position[:2], shift), p.bottom)) for p in scene.pieces),
        props=tuple(replace(p, position=(*_at(p.position[:2], shift), p.bottom)) for p in scene.props),
        recipe=scene.recipe and shifted_recipe(scene.recipe, shift),
        looks=replace(scene.looks, single_walls=walls),
    )
