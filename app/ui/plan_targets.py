"""What lies under the pointer on a plan."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF
from shapely import Point

from app.state.document import State
from app.state.walking import room_at
from app.ui.plan_measures import figures_of, handles_of
from app.ui.plan_painting import Paper
from engine.editing.pieces import mount_of
from engine.geometry.footprints import distance_to_wall, wall_of
from engine.geometry.gaps import leaves_of
from engine.props import floor_props
from engine.room import Opening, Room, Wall

REACH = 8  # pixels
HINTS = {
    "corner": "Drag the corner. Hold Shift to leave the right angle.",
    "wall": "Drag the wall, or double-click to add a corner.",
    "length": "Click to type an exact length.",
    "gap": "Click to type this gap.",
    "opening": "Drag it along the walls.  Double-click to type its measures, right-click for more.",
    "swing": "Drag to where the door should open: in or out, at either side.",
    "side": "Drag to change its size.",
    "end": "Drag to change its width.",
    "piece": "Drag to move it; Shift does not snap.  Shift-click selects several.",
    "neighbour": "Click to work on this room.",
    "eye": "Drag the camera.",
    "aim": "Drag to aim the camera.",
}


@dataclass(frozen=True)
class Target:
    kind: str  # a key of HINTS
    subject: Any = (
        None  # an index, an opening, a name, a piece's side, a gap, or an opening and its other end
    )


def target_at(position: QPointF, paper: Paper, room: Room, state: State) -> Target | None:
    """Small things win over large ones."""
    point, reach = paper.metres(position), REACH / paper.scale

    def near(spot: QPointF, radius: float = REACH) -> bool:
        return QLineF(spot, position).length() <= radius

    def on(wall: Wall) -> bool:
        return distance_to_wall(wall, point) < reach * 1.3 and wall.locate(point)[1] < reach * 0.35

    if (eye := state.eye_on_plan) and (near(paper.at(eye.place)) or near(paper.aim(eye))):
        return Target("eye" if near(paper.at(eye.place)) else "aim")
    for side, spot in handles_of(state, room, paper).items():
        if near(spot, 6):
            return Target("side", side) if side else Target("swing", state.selection)
    for figure in figures_of(state.gaps, paper) if paper.large else ():
        if figure.area.contains(position):
            return Target("gap", figure.gap)
    for index, wall in enumerate(room.walls):
        if near(paper.at(wall.start)):
            return Target("corner", index)
    for opening in room.openings or ():
        wall = wall_of(room, opening)
        if on(wall) and distance_to_wall(Wall(opening.start, opening.end), point) < reach * 1.3:
            for end, other in ((opening.start, opening.end), (opening.end, opening.start)):
                if opening == state.selection and near(paper.beside(wall, wall.locate(end)[0], 3), 6):
                    return Target("end", (opening, other))
            return Target("opening", opening)
    for index, wall in enumerate(room.walls):
        if on(wall):
            return Target("wall", index)
    measured = wall_of(room, state.selection) if isinstance(state.selection, Opening) else None
    for index, wall in enumerate(room.walls):
        radius = 11 if paper.is_cramped(wall) else 19  # which lies over furniture
        if wall is not measured and paper.shows_length(wall) and near(paper.length_centre(wall), radius):
            return Target("length", index)
    scene = state.draft.scene
    for layer in (scene.pieces, floor_props(scene)) if scene else ():
        if under := [piece for piece in layer if piece.polygon.distance(Point(point)) < reach / 4]:
            return Target("piece", min(under, key=lambda piece: piece.polygon.area).name)
    swept = (
        door for door in room.doors for leaf in leaves_of(room, door) if leaf.sweep.contains(Point(point))
    )
    if door := next(swept, None):
        return Target("swing", door)
    name = room_at(state.home.home, point) if state.home else None
    return Target("neighbour", name) if name and name != state.room else None


def banded(band: QRectF, paper: Paper, state: State) -> list[str]:
    """The pieces with their middle in a rubber band. Fixed and ceiling ones only by themselves."""
    if not (scene := state.draft.scene):
        return []
    inside = [piece for piece in scene.pieces if band.contains(paper.at(piece.position[:2]))]
    loose = [p for p in inside if not p.fixed and mount_of(scene, p, state.info.entries) != "ceiling"]
    return [piece.name for piece in loose or inside]
