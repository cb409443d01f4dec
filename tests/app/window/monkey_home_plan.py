"""Random actions on the plan of a whole home: drawing, dragging, its menus, the view and the picture."""

from functools import partial

from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QMenu

from app.ui import plan_tools
from app.ui.plan_home_hand import target_at
from app.ui.plan_home_menus import fill_for_home
from app.ui.plan_picture import fill_picture_menu
from engine.editing.home_openings import cut_off
from engine.rules.home_check import check_home

MOST_ROOMS = 6  # keeps the run quick


def actions(monkey):
    """While one room is on screen, with their weights."""
    return {partial(on_plan, monkey, draw_room): 0.5}


def whole_actions(monkey):
    """While a home is seen whole."""
    weights = {draw_room: 4, drag_something: 6, use_menu: 4, look_around: 1, trace: 2}
    return {partial(on_plan, monkey, action): weight for action, weight in weights.items()}


def on_plan(monkey, action):
    """No action lets rooms overlap or shuts one off."""
    user, controller = monkey.user, monkey.controller
    before = controller.home and controller.home.home
    user.leave_fields()
    user.press("6")
    action(monkey, monkey.window.canvas.home_plan)
    if popup := QApplication.activePopupWidget():
        popup.close()
    controller.document.update(tool=None)
    if before and controller.home and (home := controller.home.home).rooms:
        check_home(home)
        assert set(cut_off(home)) <= set(cut_off(before))
    user.leave_fields()
    user.press(monkey.random.choice("566"))


def some_spot(monkey, plan):
    """On a wall, in a room or just outside one, but not under the canvas's buttons and notices."""
    random, home = monkey.random, monkey.controller.home
    rooms = [room for _, room in home.home.plan] if home else [monkey.controller.draft.request.room]
    spot = QPointF(random.uniform(0, plan.width()), random.uniform(0, plan.height()))
    if rooms:
        wall = random.choice(random.choice(rooms).walls)
        spot = plan.paper.at(
            wall.point(wall.length * random.random(), random.choice((-0.05, -0.05, 0.5, -0.5)))
        )
    return QPointF(min(max(spot.x(), 5), plan.width() - 70), min(max(spot.y(), 5), plan.height() - 70))


def near(monkey, spot, pixels):
    return spot + QPointF(*(monkey.random.uniform(-pixels, pixels) for _ in "xy"))


def draw_room(monkey, plan):
    user, random = monkey.user, monkey.random
    user.press("N")
    start = some_spot(monkey, plan)
    if random.random() < 0.6:
        user.drag(plan, start, near(monkey, start, 140), steps=2)
    else:
        for _ in range(random.randint(2, 4)):
            if not QApplication.activePopupWidget():
                user.click(plan, some_spot(monkey, plan))
        user.press(random.choice(("Return", "Return", "Backspace")))
    home = monkey.controller.home
    if (menu := QApplication.activePopupWidget()) and not (home and len(home.rooms) >= MOST_ROOMS):
        random.choice(menu.actions()).trigger()


def drag_something(monkey, plan):
    start = some_spot(monkey, plan)
    monkey.user.drag(plan, start, near(monkey, start, monkey.random.choice((20, 60, 200))), steps=3)


def use_menu(monkey, plan):
    point = plan.paper.metres(some_spot(monkey, plan))
    fill_for_home(menu := QMenu(), monkey.controller, target_at(monkey.user.state, plan.paper, point), point)
    monkey.random.choice(menu.actions()).trigger()


def look_around(monkey, plan):
    for keys in monkey.random.choices(("+", "-", "Left", "Up", "0"), k=3):
        monkey.user.press(keys)
    plan_tools.pick_up(monkey.controller, plan_tools.RULER)
    drag_something(monkey, plan)


def trace(monkey, plan):
    user, random = monkey.user, monkey.random
    if not monkey.controller.home.underlay:
        Image.radial_gradient("L").save(path := monkey.file.with_suffix(".png"))
        user.drop(path)
    else:
        fill_picture_menu(menu := QMenu(), monkey.controller, monkey.window)
        random.choice(menu.actions()[1:]).trigger()
    drag_something(monkey, plan)
    if (field := QApplication.focusWidget()) and field.parent() is plan:
        user.type(field, random.choice(("2", "350 cm", "4000", "far")))
