"""Seeded random actions in the real window, and what must be true whenever it comes to rest."""

import random
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QApplication, QMessageBox

from app.controllers import designing, editing, furnishing
from app.state.messages import title_of
from app.ui.pieces_panel import listed
from engine.editing import openings
from engine.geometry.mesh import placement
from engine.wishes import Wish
from tests.app.window import (
    monkey_furniture,
    monkey_home_plan,
    monkey_homes,
    monkey_on_plan,
    monkey_props,
    monkey_sharing,
)
from tests.app.window.driver import LEFT, RIGHT, pause, wait_until
from tests.app.window.monkey_looks import choose_look

KEYS = "G G G O M T Shift+T P P F L L R Shift+R [ Ctrl+D Del Left Up 0 1 1 2 3 4 5 5 6 7 D Esc".split()  # noqa: SIM905
FIXED_ACTORS = 3  # the voxels, the sketch and the brackets


class Monkey:
    def __init__(self, user, seed, folder: Path):
        self.user, self.window, self.controller = user, user.window, user.controller
        self.random, self.file = random.Random(seed), folder / "monkey.json"
        self.while_busy = self.reworked = 0
        self._weights = {
            self.key: 30,
            self.undo_or_redo: 10,
            self.select: 8,
            self.drag_in_view: 6,
            self.drag_on_plan: 8,
            self.add_opening: 2,
            self.resize_room: 3,
            self.slide_lambda: 5,
            self.scrub: 7,
            self.choose_tile: 6,
            self.swap: 4,
            self.add_piece: 2,
            self.wish: 1,
            self.choose: 3,
            self.volume_option: 3,
            self.file_work: 2,
            self.rework_room: 8,
            **monkey_furniture.actions(self),
            partial(choose_look, self): 4,
            partial(monkey_on_plan.work_on_plan, self): 10,
            **monkey_sharing.actions(self),
            **monkey_props.actions(self),
            partial(monkey_props.add_rug, self): 1,
            **monkey_homes.actions(self),
            **monkey_home_plan.actions(self),
        }
        self._whole_weights = {  # while a home is seen whole
            **monkey_homes.whole_actions(self),
            **monkey_home_plan.whole_actions(self),
            **monkey_props.actions(self),
            partial(monkey_sharing.print_pages, self): 1,
            partial(monkey_sharing.compare, self): 1,
            partial(monkey_sharing.export_list, self): 1,
        }

    def act(self):
        """One action. Most are made at once, so that they overtake the engine."""
        self.while_busy += self.controller.state.working
        if self.controller.disk.busy("read"):  # it may bring another kind of document
            self.user.settle()
        weights = self._whole_weights if self.controller.state.whole else self._weights
        self.random.choices(list(weights), list(weights.values()))[0]()
        if isinstance(question := QApplication.activeModalWidget(), QMessageBox):
            self.user.click(question.button(QMessageBox.StandardButton.Discard))
        if popup := QApplication.activePopupWidget():
            popup.close()
        if self.random.random() < 0.3:
            self.user.settle()
            check_screen(self.user)
        else:
            pause(self.random.choice((0, 0, 10, 40)))

    def _spot(self, widget):
        return QPoint(
            self.random.randrange(5, widget.width() - 5), self.random.randrange(5, widget.height() - 5)
        )

    def _click_any_row(self, view):
        if view.isVisible() and view.count():
            self.user.click_row(view, self.random.randrange(view.count()))

    def key(self):
        self.user.leave_fields()
        self.user.press(self.random.choice(KEYS))

    def undo_or_redo(self):
        self.user.leave_fields()
        for _ in range(self.random.randint(1, 3)):
            self.user.press(self.random.choice(("Ctrl+Z", "Ctrl+Z", "Ctrl+Y")))

    def select(self):
        self.user.click(self.window.inspectors.buttons["pieces"])
        self._click_any_row(self.window.pieces_panel.list)

    def drag_in_view(self):
        if (view := self.user.viewport).isVisible():
            start = view.rect().center() + (self._spot(view) - view.rect().center()) / 3
            self.user.drag(
                view, start, self._spot(view), button=self.random.choice((LEFT, LEFT, RIGHT)), steps=2
            )

    def _plan_and_point(self):
        plan = self.window.canvas.plan if self.window.canvas.plan.isVisible() else self.window.room_panel.plan
        wall = self.random.choice(self.controller.draft.request.room.walls)
        return plan, plan.paper.at(
            wall.point(wall.length * self.random.choice((0, 0.3, 0.5)), self.random.choice((0, 0, 0.6)))
        )

    def drag_on_plan(self):
        plan, start = self._plan_and_point()
        self.user.drag(plan, start, start + QPointF(*(self.random.uniform(-25, 25) for _ in "xy")), steps=3)

    def add_opening(self):
        self.user.click(self.window.room_panel.tools[self.random.choice(list(openings.USUAL_WIDTHS))])
        self.user.click(*self._plan_and_point())
        self.user.press("Esc")

    def resize_room(self):
        panel = self.window.room_panel
        if self.random.random() < 0.4:
            self.user.click(self.random.choice(list(panel.shapes.values())))
        else:
            self.user.type(
                self.random.choice(panel.sides),
                self.random.choice(("3.4", "4,6", "380 cm", "12' 6", "5", "1.5", "abc")),
            )

    def change_type(self):
        self.window.room_panel.type.setFocus()
        self.user.press(self.random.choice(("Up", "Down")))

    def toggle_auto(self):
        if not self.controller.home:
            self.user.click(self.window.room_panel.automatic)

    def rework_room(self):
        """Do some work, then edit the room and λ without waiting. The work survives, and undo is exact."""
        user, history = self.user, self.controller.history
        user.settle()
        known = {piece.name for piece in user.scene.pieces}
        self.add_piece()
        user.settle()
        mine = {piece.name for piece in user.scene.pieces} - known
        editing.toggle_lock(self.controller, self.random.choice(user.scene.pieces).name)
        self.controller.end_gesture()
        before, text = self.controller.draft, history.undoText()
        mine |= before.edited | {piece.name for piece in before.locks}
        edits = [self.drag_on_plan, self.add_opening, self.resize_room, self.slide_lambda, self.toggle_auto]
        chosen = self.random.choices([*edits, self.change_type], k=3)
        for edit in chosen:
            edit()
        user.settle()
        check_screen(user)
        check_work(before, self.controller.draft, mine, whole=self.change_type not in chosen)
        self.reworked += self.controller.draft.request.room != before.request.room
        if self.random.random() < 0.5:
            while history.undoText() != text:
                history.undo()
            user.settle()
            assert user.scene == before.scene

    def slide_lambda(self):
        self.user.slide(self.window.design_panel.weight, self.random.random())

    def scrub(self):
        panel = self.window.blend_panel
        for pin, pinned in zip(panel.pins[:2], self.controller.draft.pins, strict=False):
            if not pinned:
                self.user.click(pin)
                return
        self.user.drag(
            panel.scrubber, self._spot(panel.scrubber), self._spot(panel.scrubber), each=lambda: pause(5)
        )
        if self.random.random() < 0.3:
            self.user.click(panel.keep)

    def choose_tile(self):
        strip = self.window.gallery_strip
        if self.random.random() < 0.4:
            self.user.click(self.random.choice(list(strip.tabs.buttons.values())))
        self._click_any_row(strip.tiles)

    def swap(self):
        self._click_any_row(self.window.pieces_panel.details.alternatives)

    def add_piece(self):
        furnishing.add(self.controller, self.random.choice(list(self.controller.state.info.entries.values())))

    def wish(self):
        names = self.controller.state.info.wish_names.get(self.controller.draft.request.room.type, ["bed"])
        name = self.random.choice(names)
        designing.set_wish(self.controller, name, self.random.choice((Wish(name), Wish.forbid(name), None)))

    def choose(self):
        self.random.choice((self.window.room_panel.type, self.window.design_panel.style_choice)).setFocus()
        self.user.press(self.random.choice(("Up", "Down")))

    def volume_option(self):
        panel = self.window.volume_panel
        self.user.click(self.window.inspectors.buttons["volume"])
        options = [
            panel.camera,
            panel.specks,
            *panel.colouring.buttons.values(),
            *panel.legend.boxes.values(),
        ]
        self.user.click(self.random.choice(options))

    def file_work(self):
        chance = self.random.random()
        if chance < 0.4 or not self.file.exists():
            self.window.files.save(self.file)
        elif chance < 0.6:
            self.window.files.open(self.file)
        else:
            self.window.files.new()


def check_work(before, after, mine, *, whole):
    """The pieces named in `mine`, the style and the pins are still there; if `whole`, so is every piece."""

    def models(draft, names=None):
        return {
            p.name: (p.model, p.size[:2], p.locked, p.fixed)
            for p in draft.scene.pieces
            if names is None or p.name in names
        }

    assert models(after, mine) == models(before, mine)
    assert before.scene.style in (None, after.scene.style)  # a room that could not be furnished has none
    assert [pin and models(pin) for pin in after.pins] == [pin and models(pin) for pin in before.pins]
    assert not whole or models(after).keys() == models(before).keys()


def check_screen(user):
    """Everything on screen belongs to the latest request, and nothing is left over from earlier ones."""
    state, viewport = user.state, user.viewport
    if state.home:
        monkey_homes.check_home(user)
    if state.whole:
        return
    draft, scene = state.draft, state.draft.scene
    request = draft.request
    assert not draft.tasks
    assert state.drawable.scene is scene
    assert (scene.room.type, scene.room.outline, scene.room.height) == (
        request.room.type,
        request.room.outline,
        request.room.height,
    )
    assert set(request.room.openings or ()) <= set(scene.room.openings or ())
    assert request.style in (None, scene.style)
    assert request.clutter == scene.clutter
    if draft.has_volume and not draft.problem and not draft.design.notes:
        assert scene.recipe.collision_weight == request.collision_weight
        assert scene.recipe.seed in (None, request.seed)

    pieces = user.window.pieces_panel.list
    assert [pieces.item(row).text() for row in range(pieces.count())] == [
        title_of(piece) for piece in listed(scene)
    ]
    if state.viewpoint == "plan":
        return
    wait_until(lambda: not user.state.glide.starts)
    drawn = {node.name: node for node in viewport.nodes if node.role == "piece" and not node.host}
    assert list(drawn) == ([] if state.content == "volume" else [piece.name for piece in scene.pieces])
    for piece in scene.pieces if drawn else ():
        assert np.allclose(drawn[piece.name].matrix, placement(piece.position, piece.yaw))
    actors = viewport.stage.renderer.GetViewProps().GetNumberOfItems()
    assert actors <= FIXED_ACTORS + sum(len(node.parts) for node in viewport.nodes)
