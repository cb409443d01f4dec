"""The tools that are picked up for a plan: a door, a window, a fixed thing, the ruler, or a home's."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu, QToolButton

from app.controllers import designing, editing
from app.controllers.controller import Controller, guarded
from app.state.document import Notice, State
from app.state.rooms import room_to_open
from app.ui import plan_painting as paint
from app.ui.controls import icon_button
from app.ui.plan_measures import paint_ruler
from app.ui.plan_targets import REACH
from engine.editing import fixtures, openings, wall_matching
from engine.editing.clearances import ruler_end
from engine.errors import InputError
from engine.geometry.footprints import boxes_meet
from engine.room import Opening, OpeningKind, Point2, Room, Wall
from engine.scene import Scene

RULER, ROOM, SCALE, PICTURE = "ruler", "room", "scale", "picture"
HOME_TOOLS = {  # those of a home's plan alone, with their hints
    ROOM: "Drag a rectangle, or click each corner.  Shift does not snap.  Esc ends.",
    SCALE: "Click both ends of a length that you know, and type it.  Scroll to zoom.",
    PICTURE: "Drag the picture into place.  Esc ends.",
}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".pdf", ".webp", ".tif", ".tiff", ".bmp", ".gif")
OPENINGS: dict[str, OpeningKind] = {"door": "door", "window": "window"}


def tool_hint(tool: str) -> str:
    if tool in HOME_TOOLS:
        return HOME_TOOLS[tool]
    if tool == RULER:
        return "Drag on the plan to measure.  Esc puts the ruler down."
    if tool in OPENINGS:
        return f"Click a wall on the plan to put the {tool} there."
    return f"Click the plan to put the {tool} there, or drag to draw it to size."


def grid_of(controller: Controller) -> float:
    return wall_matching.IMPERIAL_GRID if controller.state.settings.imperial else wall_matching.GRID


def pick_up(controller: Controller, tool: str) -> None:
    """A tool that is picked up twice is put down."""
    held = controller.state.tool == tool
    controller.document.update(tool=None if held else tool, selection=None)


def pick_up_for_home(controller: Controller, tool: str) -> None:
    """One of `HOME_TOOLS`, with the whole plan in view."""
    controller.take(None)
    controller.document.update(viewpoint="plan", tool=tool, selection=None)


def with_menu(made: QToolButton, fill: Callable[[QMenu], object]) -> QToolButton:
    """The menu is filled afresh each time that it opens."""
    menu = QMenu(made)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(partial(fill, menu))
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def shows_home_plan(state: State) -> bool:
    """A single room is shown as a home of one while another room is drawn."""
    return state.whole or state.tool in HOME_TOOLS


def is_out_of_place(state: State) -> bool:
    """Whether the tool in hand has nothing to work on, as after undo or in another view."""
    if state.tool not in HOME_TOOLS:
        return state.whole and state.tool not in (None, RULER)
    has_picture = state.home is not None and state.home.underlay is not None
    return state.viewpoint != "plan" or state.room is not None or not (has_picture or state.tool == ROOM)


def fixture_button(controller: Controller) -> QToolButton:
    """Its menu has the fixed things that suit the room."""

    def fill(menu: QMenu) -> None:
        for name, title in fixtures.fixtures_for(controller.draft.request.room.type).items():
            menu.addAction(title, partial(pick_up, controller, name))

    made = icon_button("fixed", "Fixed things", tip="Draw a radiator, a column or another fixed thing")
    return with_menu(made, fill)


def set_opening(controller: Controller, room: Room, verb: str, gesture: str | None = None) -> None:
    """The opening that was made or changed is the room's last, and is selected."""
    assert room.openings
    designing.set_room(controller, room, f"{verb} a {room.openings[-1].kind}", gesture)
    controller.document.update(selection=room.openings[-1])


def _with_opening(controller: Controller, tool: str, point: Point2) -> Room:
    return openings.opening_added(room_to_open(controller.draft), OPENINGS[tool], point, grid_of(controller))


def opening_at(controller: Controller, tool: str, point: Point2) -> Opening | None:
    """The door or window that a click there would add."""
    with suppress(InputError):
        return (_with_opening(controller, tool, point).openings or ())[-1]
    return None


def _with_fixture(controller: Controller, tool: str, start: Point2, end: Point2) -> Scene:
    scene = controller.draft.scene
    if not scene or controller.draft.tasks:
        raise InputError("The room is still being furnished. Try again in a moment.")
    return fixtures.fixture_added(scene, tool, start, end, grid_of(controller), controller.state.info.entries)


@guarded
def use(controller: Controller, tool: str, start: Point2, end: Point2) -> None:
    """Add what the tool draws from `start` to `end`, and put it down."""
    if tool in OPENINGS:
        set_opening(controller, _with_opening(controller, tool, end), "Add")
    else:
        scene = _with_fixture(controller, tool, start, end)
        *others, fixture = scene.pieces
        editing.commit(controller, f"Add a {tool}", scene)
        editing.select(controller, fixture.name)
        if any(boxes_meet(fixture, other) for other in others if not other.stays):
            controller.tell(Notice(f"Furniture is in the way. The next design is made around the {tool}."))
    controller.document.update(tool=None)


def paint_stroke(
    painter: QPainter, paper: paint.Paper, controller: Controller, start: Point2, end: Point2
) -> None:
    """What the tool in hand would make, or measures, from `start` to `end`."""
    state, tool = controller.state, controller.state.tool
    with suppress(InputError):
        if tool in OPENINGS:
            if opening := opening_at(controller, tool, end):
                paint.paint_opening(painter, paper, state.draft.shown_room, opening, True)
        elif tool == RULER and (scene := state.draft.scene):
            first = ruler_end(scene, start, REACH / paper.scale)
            last = first if start == end else ruler_end(scene, end, REACH / paper.scale, first)
            if first == last:
                paint.paint_handle(painter, paper.at(first), 3.5, False)
            else:
                paint_ruler(painter, paper, Wall(first, last), state.settings.imperial)
        elif tool:
            piece = _with_fixture(controller, tool, start, end).pieces[-1]
            paint.paint_outline(painter, paper, piece)
            paint.paint_size(painter, paper, piece, state.settings.imperial)
