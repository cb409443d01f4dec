"""Commands that choose the colour or material of the selected pieces, a wall or the floor."""

from typing import Literal, NamedTuple

from app.controllers.controller import Controller
from app.state.camera import Ray, first_hit
from app.state.document import State
from engine.building.room_finishes import run_at, wall_looks
from engine.editing.looks import with_floor_look, with_piece_look, with_wall_look
from engine.editing.wall_matching import tidy
from engine.room import Point2
from engine.scene import Look


class LookTarget(NamedTuple):
    """What takes a look: the selection, the floor, the wall that is nearest to `at`, or else every wall."""

    kind: Literal["piece", "floor", "wall"]
    at: Point2 | None = None


def surface_on(state: State, ray: Ray, hidden: frozenset[str]) -> LookTarget | None:
    """The wall or floor that a ray meets first, but for the `hidden` nodes. A window counts as its wall."""
    if not (drawable := state.drawable):
        return None
    shell = (
        node
        for node in drawable.nodes
        if node.name not in hidden
        and (node.role == "floor" or (node.role != "piece" and node.wall is not None))
    )
    if not (hit := first_hit(shell, ray)):
        return None
    if (index := hit[0].wall) is None:
        return LookTarget("floor")
    wall = drawable.scene.room.walls[index]
    return LookTarget("wall", tidy(wall.point(wall.length / 2)))


def look_of(state: State, target: LookTarget) -> Look:
    """An empty one where the style decides."""
    scene, look = state.draft.scene, None
    if target.kind == "piece":
        look = state.selected_piece.look if state.selected_piece else None
    elif scene and target.kind == "floor":
        look = scene.looks.floor
    elif scene:
        look = wall_looks(scene)[run_at(scene.room, target.at)[0]] if target.at else scene.looks.walls
    return look or Look()


def set_look(controller: Controller, target: LookTarget, look: Look | None) -> None:
    """None leaves it as the style has it."""
    if not (before := controller.draft.scene):
        return
    if target.kind == "piece":
        scene, text = with_piece_look(before, controller.state.selected_names, look), "Change the colour"
    elif target.kind == "floor":
        scene, text = with_floor_look(before, look), "Change the floor"
    else:
        scene, text = (
            with_wall_look(before, target.at, look),
            f"Change {'a wall' if target.at else 'the walls'}",
        )
    if scene != before:
        controller.commit(text, controller.draft.with_scene(scene))
