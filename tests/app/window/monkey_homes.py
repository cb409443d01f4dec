"""Random actions on homes: going between the whole and its rooms, the list of rooms, and the walk."""

from functools import cache, partial

from PySide6.QtWidgets import QApplication
from shapely import Point

from app.state.home_draft import SavedHome
from app.state.messages import room_title
from app.state.walking import walkable
from engine.home import Home
from engine.joining import joined
from engine.room import Opening, Room

KEYS = "G G F H 0 1 2 5 5 5 6 7 Up Left P T Del Esc".split()  # noqa: SIM905


def box(room_type, left, bottom, right, top, *doors):
    outline = (left, bottom), (right, bottom), (right, top), (left, top)
    return Room(room_type, outline, 2.6, tuple(Opening("door", *ends, 0.0, 2.05) for ends in doors))


@cache
def small_flat():
    """One enters the hall from the south. The bedroom's door is straight ahead, and the office is east."""
    hall = box("hall", 0, 0, 1.6, 3, ((0.35, 0), (1.25, 0)), ((0.4, 3), (1.2, 3)), ((1.6, 1), (1.6, 1.8)))
    bedroom = box("bedroom", 0, 3.1, 4.7, 6.6).with_opening(Opening("window", (2, 6.6), (3.2, 6.6), 0.9, 2.1))
    return joined(Home.empty({"hall": hall, "bedroom": bedroom, "office": box("office", 1.7, 0, 4.7, 3)}))


def actions(monkey):
    """While one room is on screen, with their weights."""
    return {partial(leave_room, monkey): 4}


def whole_actions(monkey):
    """While a home is seen whole."""
    own = {key: 8, take_room: 7, edit_list: 5, walk: 2, choose_style: 1}
    shared = {monkey.undo_or_redo: 4, monkey.slide_lambda: 2, monkey.choose_tile: 3, monkey.file_work: 1}
    return {partial(action, monkey): weight for action, weight in own.items()} | shared


def leave_room(monkey):
    if monkey.controller.home:
        monkey.user.click(monkey.window.canvas.in_hand.back)
    elif monkey.random.random() < 0.2:
        monkey.window.files.load(SavedHome(small_flat()), None)


def key(monkey):
    monkey.user.leave_fields()
    monkey.user.press(monkey.random.choice(KEYS))


def take_room(monkey):
    if monkey.user.viewport.isVisible() and monkey.random.random() < 0.5:
        monkey.drag_in_view()
        monkey.user.click(monkey.user.viewport)
    elif rows := monkey.window.rooms_panel.rows:
        monkey.user.click(monkey.random.choice(rows).enter)


def choose_type(user, row, title):
    row.types.popup(row.type.mapToGlobal(row.type.rect().bottomLeft()))  # a click would wait for the menu
    entry = next(action for action in row.types.actions() if action.text() == title)
    user.click(QApplication.activePopupWidget(), row.types.actionGeometry(entry).center())


def edit_list(monkey):
    """The rooms that are not edited keep their furniture."""
    user, random, rows = monkey.user, monkey.random, monkey.window.rooms_panel.rows
    user.settle()
    if not rows:
        return
    row, chance, before = random.choice(rows), random.random(), monkey.controller.home.home.rooms
    others = {name: scene.pieces for name, scene in before.items() if name != row.room}
    if chance < 0.2:
        user.click(row.remove)
        return
    if chance < 0.6:
        user.type(row.name, random.choice(("Hall", " ", "<b>Zoë & Tom</b>", "a/b", "Den")))
    else:
        choose_type(user, row, random.choice(("Bedroom", "Bathroom", "Kitchen", "Storeroom", "Balcony")))
    user.settle()
    assert {name: monkey.controller.home.rooms[name].scene.pieces for name in others} == others


def walk(monkey):
    monkey.user.leave_fields()
    for keys in ("7", *monkey.random.choices(("Up", "Up", "Up", "Left", "Down"), k=6), "5"):
        monkey.user.press(keys)


def choose_style(monkey):
    monkey.window.design_panel.style_choice.setFocus()
    monkey.user.press(monkey.random.choice(("Up", "Down")))


def check_home(user):
    """One building in one style, whether it is seen whole or not. Seen whole, the screen shows just that."""
    state = user.state
    home = state.home.home
    assert not state.home.due(state.room)
    assert joined(home) == home
    assert len({scene.style for scene in home.rooms.values()}) <= 1
    assert all(draft.scene.clutter == draft.request.clutter for draft in state.home.rooms.values())
    assert all(draft.scene.room == draft.request.room for draft in state.home.rooms.values())
    if not state.whole:
        return
    assert state.building.place == home and not state.drawable
    assert [row.name.text() for row in user.window.rooms_panel.rows] == list(map(room_title, home.rooms))
    if home.rooms and state.viewpoint != "plan":
        drawn = {(node.room, node.own_name) for node in user.viewport.nodes if node.role == "piece"}
        assert drawn == {(name, piece.name) for name, scene in home.rooms.items() for piece in scene.pieces}
        assert walkable(home).distance(Point(state.eye.place)) < 1e-6
