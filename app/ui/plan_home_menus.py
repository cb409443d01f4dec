"""The menus of a home's plan."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from app.controllers import homes
from app.controllers.controller import Controller, guarded
from app.state.messages import room_title
from app.ui import plan_menus, plan_tools
from app.ui.controls import literal
from app.ui.plan_targets import Target
from engine.editing import home_openings, openings
from engine.editing.homes import with_room, without_room
from engine.geometry.neighbours import party_walls
from engine.geometry.walls import is_wall_less
from engine.home import Home
from engine.room import Hinge, Opening, Point2, Room, Swing
from engine.tables.household import household


@guarded
def edit_home(controller: Controller, text: str, edit: Callable[[Home], Home]) -> None:
    homes.apply(controller, text, edit(homes.home_before(controller)))


def edit_room(controller: Controller, text: str, name: str, edit: Callable[[Room], Room]) -> None:
    """Its neighbours follow."""
    edit_home(controller, text, lambda home: with_room(home, name, edit(home.rooms[name].room)))


def type_menu(controller: Controller, parent: QWidget, chosen: Callable[[str], object]) -> QMenu:
    """The types that have a model, and the commonest of those that stay empty."""
    menu, outdoors = QMenu("Type", parent), household().outdoors[0]
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    titles = {name: each.title for name, each in controller.state.info.room_types.items()}
    for name, title in (titles | {outdoors: room_title(outdoors)}).items():
        menu.addAction(literal(title), partial(chosen, name))
    return menu


def _add_wall_opener(menu: QMenu, controller: Controller, name: str, index: int, point: Point2) -> None:
    home = homes.home_before(controller)
    along = home.rooms[name].room.walls[index].locate(point)[0]
    for party in party_walls(home)[name]:
        if party.wall == index and party.span[0] <= along <= party.span[1]:
            opened = partial(home_openings.wall_opened, name=name, party=party)
            title = literal(f"Open the wall to {home_openings.spoken(party.other)}")
            menu.addAction(title, partial(edit_home, controller, "Open a wall", opened))


def _add_wall_closer(menu: QMenu, controller: Controller, name: str, opening: Opening) -> None:
    if is_wall_less(homes.home_before(controller).rooms[name].room, opening):
        closed = partial(home_openings.wall_closed, name=name, passage=opening)
        menu.addAction("Put the wall back", partial(edit_home, controller, "Put a wall back", closed))


def add_for_room_in_hand(menu: QMenu, controller: Controller, target: Target, point: Point2) -> None:
    """What a home adds to a single room's menus."""
    name = controller.state.room or ""
    menu.addSeparator()
    if target.kind == "wall":
        _add_wall_opener(menu, controller, name, target.subject, point)
    elif target.kind == "opening":
        _add_wall_closer(menu, controller, name, target.subject)
    elif target.kind == "neighbour":
        fill_for_home(menu, controller, Target("room", (target.subject, None)), point)


def fill_for_home(menu: QMenu, controller: Controller, target: Target | None, point: Point2) -> None:
    """`target.subject` is a room's name, with one of its openings or the index of a wall."""
    if not target or target.kind not in ("room", "wall", "opening"):
        menu.addAction("Add a room", partial(plan_tools.pick_up_for_home, controller, plan_tools.ROOM))
        return
    name, part = target.subject
    if target.kind == "room":
        menu.addAction(literal(f"Work on {home_openings.spoken(name)}"), partial(controller.take, name))
        menu.addMenu(type_menu(controller, menu, partial(homes.retype, controller, name)))
        removed = partial(without_room, name=name)
        menu.addAction("Remove the room", partial(edit_home, controller, "Remove a room", removed))
    elif target.kind == "wall":
        for tool, kind in plan_tools.OPENINGS.items():
            added = partial(
                openings.opening_added, kind=kind, point=point, grid=plan_tools.grid_of(controller)
            )
            menu.addAction(f"Add a {tool} here", partial(edit_room, controller, f"Add a {tool}", name, added))
        _add_wall_opener(menu, controller, name, part, point)
    else:

        def rehang(swing: Swing | None, hinge: Hinge | None) -> None:
            rehung = partial(openings.opening_rehung, opening=part, swing=swing, hinge=hinge)
            edit_room(controller, f"Change a {part.kind}", name, rehung)

        plan_menus.fill_with_ways(menu, part, rehang)
        _add_wall_closer(menu, controller, name, part)
        gone = partial(openings.opening_removed, opening=part)
        menu.addAction("Delete", partial(edit_room, controller, f"Delete the {part.kind}", name, gone))
