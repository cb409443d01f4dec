"""Choose the colour or material of a piece, a wall or the floor. None leaves it as the style has it."""

from collections.abc import Collection
from dataclasses import replace

from engine.building.room_finishes import run_at
from engine.props import props_of, with_prop
from engine.room import Point2
from engine.scene import Look, Scene, WallLook


def with_piece_look(scene: Scene, names: Collection[str], look: Look | None) -> Scene:
    """For the pieces and props of those names. A rug's look is also that of later designs' rugs."""
    for prop in (prop for prop in props_of(scene) if prop.name in names):
        if prop.label == "rug":
            scene = replace(scene, looks=replace(scene.looks, rug=look))
        scene = with_prop(scene, replace(prop, look=look))
    return replace(scene, pieces=tuple(replace(p, look=look) if p.name in names else p for p in scene.pieces))


def with_floor_look(scene: Scene, look: Look | None) -> Scene:
    """The whole floor takes it."""
    return replace(scene, looks=replace(scene.looks, floor=look))


def with_wall_look(scene: Scene, at: Point2 | None, look: Look | None) -> Scene:
    """For the straight run of wall that is nearest to `at`, or with None for every wall."""
    if at is None:
        return replace(scene, looks=replace(scene.looks, walls=look, single_walls=()))
    run = run_at(scene.room, at)
    single = [each for each in scene.looks.single_walls if run_at(scene.room, each.at) != run]
    if look != scene.looks.walls:
        single.append(WallLook(at, look or Look()))
    return replace(scene, looks=replace(scene.looks, single_walls=tuple(single)))


def with_looks_of(scene: Scene, earlier: Scene) -> Scene:
    """A design takes over what was chosen for the room of an earlier one, unless it has its own choices."""
    if scene.looks != Scene.looks:
        return scene
    same_walls = scene.room.outline == earlier.room.outline
    return replace(scene, looks=earlier.looks if same_walls else replace(earlier.looks, single_walls=()))
