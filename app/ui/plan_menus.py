"""The plan's context menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from app.controllers import designing, editing
from app.controllers.controller import Controller, guarded
from app.ui import plan_tools
from app.ui.opening_dialog import WAYS, OpeningDialog
from engine.editing import fixtures, openings, outline
from engine.room import Hinge, Opening, Point2, Swing


@guarded
def _rehang(controller: Controller, door: Opening, swing: Swing | None, hinge: Hinge | None) -> None:
    room = openings.opening_rehung(controller.draft.shown_room, door, swing, hinge)
    plan_tools.set_opening(controller, room, "Change")


def split_wall(controller: Controller, index: int, point: Point2) -> None:
    split = partial(outline.wall_split, index=index, point=point, grid=plan_tools.grid_of(controller))
    designing.change_room(controller, "Add a corner", split)


def fill_with_ways(
    menu: QMenu, opening: Opening, rehang: Callable[[Swing | None, Hinge | None], object]
) -> None:
    """The ways that a door can open, or none."""
    if opening.kind != "window":
        for swing, title in WAYS.items():
            way = menu.addAction(f"Opens {title.lower()}" if swing else title, partial(rehang, swing, None))
            way.setCheckable(True)
            way.setChecked(swing == opening.swing)
        menu.addSeparator()
    if opening.hinge == "both":
        menu.addAction("One leaf", partial(rehang, opening.swing, "start"))
    elif opening.hinge:
        title = "Slide the other way" if opening.swing == "slide" else "Hinge on the other side"
        menu.addAction(title, partial(rehang, opening.swing, "end" if opening.hinge == "start" else "start"))
        menu.addAction("Two leaves", partial(rehang, opening.swing, "both"))


def fill_for_opening(menu: QMenu, controller: Controller, opening: Opening, plan: QWidget) -> None:
    fill_with_ways(menu, opening, partial(_rehang, controller, opening))
    if opening.kind == "window" and "radiator" in fixtures.fixtures_for(controller.draft.request.room.type):
        middle = opening.sill.point(opening.width / 2)
        menu.addAction(
            "Add a radiator under it", partial(plan_tools.use, controller, "radiator", middle, middle)
        )
    menu.addAction("Type its measures…", lambda: OpeningDialog(controller, opening, plan).open())
    menu.addAction("Delete", partial(editing.delete, controller))


def fill_for_corner(menu: QMenu, controller: Controller, index: int) -> None:
    remove = partial(outline.corner_removed, index=index)
    menu.addAction(
        "Remove this corner", partial(designing.change_room, controller, "Remove a corner", remove)
    )


def fill_for_place(menu: QMenu, controller: Controller, point: Point2, wall: int | None) -> None:
    """What can be added at a point of a wall, or of the floor."""
    if wall is not None:
        for tool in plan_tools.OPENINGS:
            menu.addAction(f"Add a {tool} here", partial(plan_tools.use, controller, tool, point, point))
        menu.addAction("Add a corner here", partial(split_wall, controller, wall, point))
        menu.addSeparator()
    for tool in fixtures.fixtures_for(controller.draft.request.room.type):
        menu.addAction(f"Add a {tool} here", partial(plan_tools.use, controller, tool, point, point))
