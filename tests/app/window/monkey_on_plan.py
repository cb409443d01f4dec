"""Random actions on the large plan: several pieces, gaps, the ruler, fixed things and doors."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QMenu

from app.ui import plan_menus, plan_tools
from app.ui.plan_measures import figures_of, handles_of
from engine.editing.fixtures import fixtures_for
from engine.props import floor_props


def work_on_plan(monkey):
    user, random, plan = monkey.user, monkey.random, monkey.window.canvas.plan
    user.leave_fields()
    user.press("6")

    def anywhere():
        return QPointF(random.uniform(60, plan.width() - 60), random.uniform(5, plan.height() * 0.6))

    def a_piece():
        things = (*user.scene.pieces, *floor_props(user.scene)) if user.scene else ()
        return plan.paper.at(random.choice(things).position[:2]) if things else anywhere()

    def move_several():
        user.drag(plan, QPointF(5, 5), anywhere(), steps=2)
        user.click(plan, a_piece(), held=Qt.KeyboardModifier.ControlModifier)
        user.drag(plan, a_piece(), anywhere(), steps=2)
        user.leave_fields()
        user.press(random.choice(("R", "L", "Del", "Ctrl+D", "Shift+Left", "Ctrl+Up", "PgUp", "PgDown")))

    def type_gap():
        user.click(plan, a_piece())
        if figures := figures_of(user.state.gaps, plan.paper):
            user.click(plan, random.choice(figures).area.center())
        if (field := QApplication.focusWidget()) and field.parent() is plan:
            user.type(field, random.choice(("0", "0.4", "75 cm", "90", "wide")))

    def use_tool():
        room = monkey.controller.draft.shown_room
        plan_tools.pick_up(monkey.controller, random.choice([*fixtures_for(room.type), "ruler"]))
        start = anywhere()
        user.drag(plan, start, start + QPointF(random.uniform(-60, 60), random.uniform(0, 60)), steps=2)
        for handle in list(handles_of(user.state, room, plan.paper).values())[:1]:
            user.drag(plan, handle, anywhere(), steps=2)
        user.press("Esc")

    def rehang():
        for door in monkey.controller.draft.shown_room.entrances[:1]:
            user.drag(plan, plan.paper.at(door.sill.point(door.width / 2, 0.3)), anywhere(), steps=2)
        for door in monkey.controller.draft.shown_room.entrances[:1]:
            plan_menus.fill_for_opening(menu := QMenu(), monkey.controller, door, plan)
            random.choice(menu.actions()[:-2]).trigger()

    random.choice((move_several, move_several, type_gap, use_tool, rehang))()
    user.leave_fields()
    user.press(random.choice("556"))
