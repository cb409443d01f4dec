"""The pointer on a home's plan with no tool: it takes a room in hand, and drags rooms, walls and doors."""

from math import atan2, degrees, dist

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from app.controllers import editing, homes
from app.controllers.controller import Controller
from app.state.document import State
from app.state.walking import room_at
from app.ui import plan_painting as paint
from app.ui.plan_home_painting import home_of
from app.ui.plan_home_tools import Pointer, Tool, paint_ghost, paint_guides
from app.ui.plan_measures import paint_ruler
from app.ui.plan_painting import Paper
from app.ui.plan_targets import HINTS, REACH, Target
from app.ui.theme import current, tint
from engine.building.site import WALL_THICKNESS
from engine.editing import home_snapping, openings, outline
from engine.editing.home_openings import twins_of
from engine.editing.home_snapping import Snapped
from engine.editing.homes import room_moved, with_room
from engine.editing.shifting import shifted_room
from engine.geometry.footprints import distance_to_wall
from engine.geometry.gaps import gap_of
from engine.geometry.home_walls import home_walls
from engine.geometry.neighbours import THICKEST_WALL
from engine.geometry.walls import is_wall_less
from engine.home import Home
from engine.room import Point2, Wall

Cursor = Qt.CursorShape
HOME_HINTS = HINTS | {
    "room": "Click to work on this room, or drag to move it.",
    "wall": "Drag the wall.  Right-click to add a door or a window, or to open it.",
    "opening": "Drag it.  Right-click to change or delete it.",
}


def target_at(state: State, paper: Paper, point: Point2) -> Target | None:
    """Its subject is a room's name, with an opening, a wall's index or None. A small plan has only rooms."""
    home, reach = home_of(state), REACH / paper.scale / 2
    if (eye := state.eye_on_plan) and dist(eye.place, point) < 2 * reach:
        return Target("eye")
    if eye and dist(paper.metres(paper.aim(eye)), point) < 2 * reach:
        return Target("aim")
    inside, walls = room_at(home, point), home_walls(home, WALL_THICKNESS)
    near = [
        (distance_to_wall(wall, point), name, index)
        for name, room in home.plan
        for index, wall in enumerate(room.walls)
        if inside in (None, name)
    ]
    if paper.large and near and (min(near)[0] < reach or walls.solid.covers(shapely.Point(point))):
        _, name, index = min(near)
        for opening in home.rooms[name].room.openings or ():
            if distance_to_wall(opening.sill, point) <= min(near)[0] + reach / 2:
                shown = (h[:2] for h in walls.openings if h[:2] in twins_of(home).get((name, opening), ()))
                return Target("opening", next(shown, (name, opening)))
        return Target("wall", (name, index))
    return Target("room", (inside, None)) if inside else None


class Hand(Tool):
    def __init__(self, controller: Controller, plan: QWidget) -> None:
        super().__init__(controller, plan)
        self.cursor = Cursor.ArrowCursor
        self._target: Target | None = None
        self._before = Home({})  # as it was grabbed
        self._move: Snapped | None = None  # of a room, which stays where it is until it is dropped
        self._refused = False
        self._across: Wall | None = None  # through the dragged wall, at the pointer

    def point(self, pointer: Pointer | None) -> None:
        state = self.controller.state
        self._target = target = pointer and target_at(state, pointer.paper, pointer.at)
        self._move = self._across = None
        self.hint = HOME_HINTS[target.kind] if target and pointer and pointer.paper.large else ""
        self.cursor = Cursor.OpenHandCursor if target else Cursor.ArrowCursor
        name = target.subject[0] if target and target.kind == "room" else None
        if name:
            self.cursor = Cursor.PointingHandCursor
        elif target and target.kind == "wall":
            x, y = home_of(state).rooms[target.subject[0]].room.walls[target.subject[1]].direction
            self.cursor = Cursor.SizeVerCursor if abs(x) > abs(y) else Cursor.SizeHorCursor
        self.controller.document.update(pointed_room=name)

    def grab(self, pointer: Pointer) -> bool:
        self.point(pointer)
        self._before = homes.home_before(self.controller)
        return self._target is not None

    def click(self, pointer: Pointer) -> None:
        if (target := self._target) and target.subject:
            self.point(None)
            self.controller.take(target.subject[0])
            if target.kind == "opening":
                editing.select(self.controller, target.subject[1])

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        target, controller, home = self._target, self.controller, self._before
        if target and target.subject is None and (eye := controller.state.eye):
            yaw = degrees(atan2(pointer.at[1] - eye.place[1], pointer.at[0] - eye.place[0]))
            moved = eye.placed(home, pointer.at) if target.kind == "eye" else eye.turned(yaw - eye.yaw, 0)
            controller.document.update(eye=moved)
        if not (target and target.subject and pointer.paper.large):
            return
        name, part = target.subject
        room, shift = home.rooms[name].room, (pointer.at[0] - start.at[0], pointer.at[1] - start.at[1])
        if target.kind == "room":
            others = [each for other, each in home.plan if other != name]
            self._move, self._refused = home_snapping.snapped_move(others, room, shift, *pointer[2:]), True
            room_moved(home, name, self._move.points[0])
            self._refused = False
        elif target.kind == "wall" or is_wall_less(room, part):  # the line between two open rooms moves too
            part = part if target.kind == "wall" else gap_of(room, part).main_wall
            wall = room.walls[part]
            along, inward = wall.nearest(pointer.at), wall.locate(pointer.at)[1] - wall.locate(start.at)[1]
            inward = home_snapping.snapped_wall(home, name, part, inward, *pointer[2:])
            changed = with_room(home, name, outline.wall_moved(room, part, inward))
            homes.apply(controller, "Move a wall", changed, "outline")
            self._across = Wall(wall.point(along, inward), wall.point(along, inward + 1))
        else:
            x, y = openings.middle(part)
            moved_to = openings.opening_moved(room, part, (x + shift[0], y + shift[1]), pointer.grid)
            homes.apply(controller, f"Move a {part.kind}", with_room(home, name, moved_to), "opening")

    def drop(self, pointer: Pointer) -> None:
        target, move = self._target, self._move
        self.point(None)
        if target and move and (home := homes.home_before(self.controller)).plan == self._before.plan:
            homes.apply(self.controller, "Move a room", room_moved(home, target.subject[0], move.points[0]))

    def paint(self, painter: QPainter, paper: Paper) -> None:
        state, target = self.controller.state, self._target
        home = home_of(state)
        if state.pointed_room in home.rooms:
            floor = home.rooms[state.pointed_room or ""].room.polygon
            painter.fillPath(paper.path(floor), tint(current().accent, 0.12))
        if self._across:
            self._paint_widths(painter, paper, home, self._across)
        elif target and target.subject and target.subject[0] in home.rooms:
            room, part = home.rooms[target.subject[0]].room, target.subject[1]
            if self._move:
                outline_there = shifted_room(room, self._move.points[0]).outline
                paint_guides(painter, paper, self._move.guides)
                paint_ghost(painter, paper, outline_there, refused=self._refused)
            elif target.kind == "wall" and part < len(room.walls):
                paint.paint_wall(painter, paper, room.walls[part])
            elif target.kind == "opening" and part in (room.openings or ()):
                paint.paint_wall(painter, paper, gap_of(room, part).sill)

    def _paint_widths(self, painter: QPainter, paper: Paper, home: Home, across: Wall) -> None:
        """Of the rooms on both sides of the dragged wall."""
        line = shapely.LineString([across.point(-outline.LONGEST_SIDE), across.point(outline.LONGEST_SIDE)])
        for _, room in home.plan:
            for part in shapely.get_parts(line & room.polygon):
                if part.length and part.dwithin(shapely.Point(across.start), THICKEST_WALL):
                    ends = Wall(part.coords[0], part.coords[-1])
                    paint_ruler(painter, paper, ends, self.controller.state.settings.imperial)
