"""The middle of the window: the 3D view or the large plan, with notices and a hint over it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QFrame, QMenu, QStackedLayout

from app.controllers.controller import Controller
from app.state.document import State
from app.ui import plan_tools
from app.ui.controls import action_button, column, frame, icon_button, label
from app.ui.plan_tools import RULER, fixture_button, pick_up, tool_hint
from app.ui.plan_view import PlanView
from app.ui.room_in_hand import RoomInHand
from app.ui.status import Notices

if TYPE_CHECKING:
    from app.ui.plan_home import HomePlan
    from app.ui.viewport_input import InteractiveViewport

HINTS = {
    "orbit": "Drag to turn the room, scroll to zoom.  Press G for a new design.",
    "plan": "Drag corners, walls and furniture.  Click a length to type it.  Right-click to add.",
    "inside": "Drag to look around, scroll to walk.",
}
HOME_HINTS = HINTS | {
    "orbit": "Click a room to work on it.  Drag to turn the home.  G furnishes it anew.",
    "plan": "Click a room to work on it.  Drag rooms, walls and doors.  Scroll to zoom.",
    "inside": "Scroll or use the arrows to walk, drag to look around.  Double-click to work on a room.",
}


def _waiting_text(state: State) -> str:
    if state.working:
        return f"Furnishing the {'home' if state.whole else 'room'}…"
    return "Draw the first room on the plan." * state.whole


class Canvas(QFrame):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("canvas")
        self._controller = controller
        self.setMinimumSize(380, 240)
        self.viewport: InteractiveViewport | None = None
        self.plan = PlanView(controller, large=True)
        self.plan.hinted.connect(self.show_hint)
        self._waiting = label(role="muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._waiting)
        self._pages.addWidget(self.plan)
        # Qt would destroy and rebuild a window that gained its first OpenGL widget after being shown.
        QOpenGLWidget(self).hide()
        self.hint = label(role="hint")
        self.hint.setParent(self)
        self.hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        tools = [action_button(actions[name]) for name in ("favourite", "reset_view", "photograph")]
        self.ruler = icon_button(
            "ruler", "Ruler", lambda: pick_up(controller, RULER), tip="Measure on the plan"
        )
        self.ruler.setCheckable(True)
        self.fixtures = fixture_button(controller)
        self.add_room = action_button(actions["add_room"])
        self.picture = icon_button("picture", "Picture", tip="Trace a picture or a PDF of a plan")
        plan_tools.with_menu(self.picture, self._fill_picture_menu)
        self._plan_tools = self.ruler, self.fixtures, self.add_room, self.picture
        self._tools = frame(column(*tools, *self._plan_tools, spacing=1, margins=(2,)), "card")
        self._tools.setParent(self)
        self.in_hand = RoomInHand(controller, actions["whole"], self)
        self.notices = Notices(controller, self)
        self.notices.changed.connect(self._place_notices)
        actions["reset_view"].triggered.connect(self._reset_view)
        controller.document.watch(
            plan_tools.is_out_of_place, lambda odd: controller.document.update(tool=None) if odd else None
        )
        controller.document.watch(_waiting_text, self._waiting.setText)
        controller.document.follow(
            lambda state: (state.viewpoint, state.tool, bool(state.shown), state.room, state.whole),
            self._show,
        )

    @cached_property
    def home_plan(self) -> HomePlan:
        """Made when it is first wanted: a single room needs none of it."""
        from app.ui.plan_home import HomePlan

        plan = HomePlan(self._controller, large=True)
        plan.hinted.connect(self.show_hint)
        self._pages.addWidget(plan)
        return plan

    def _fill_picture_menu(self, menu: QMenu) -> None:
        from app.ui.plan_picture import fill_picture_menu

        fill_picture_menu(menu, self._controller, self.window())

    def _reset_view(self) -> None:
        if self._controller.state.viewpoint == "plan" and plan_tools.shows_home_plan(self._controller.state):
            self.home_plan.reset()
        elif self.viewport:
            self.viewport.reset()

    def load_viewport(self) -> None:
        """VTK takes longer to import than the rest of the window does to appear."""
        self._controller.engine.submit(
            "viewport",
            lambda _: import_module("app.ui.viewport_input"),
            lambda _: self._build_viewport(),
            failed=self._do_without_viewport,
        )

    def _do_without_viewport(self, error: Exception) -> None:
        self._controller.report(error, "The 3D view could not be started, but the plan works.")
        self._controller.document.update(viewpoint="plan")

    def _build_viewport(self) -> None:
        from app.ui.viewport_input import InteractiveViewport

        self.viewport = InteractiveViewport(self._controller)
        self.viewport.hinted.connect(self.show_hint)
        self._pages.addWidget(self.viewport)
        self.setTabOrder(self.plan, self.viewport)
        self._show(self._controller.state)

    def _show(self, state: State) -> None:
        three_d = self.viewport if self.viewport and state.shown else self._waiting
        on_plan, had_focus = state.viewpoint == "plan", self.window().focusWidget()
        page = (self.home_plan if plan_tools.shows_home_plan(state) else self.plan) if on_plan else three_d
        self._pages.setCurrentWidget(page)
        if had_focus in (None, self) or self._pages.indexOf(had_focus) >= 0 or (state.tool and on_plan):
            self.take_keyboard()
        for each in self._plan_tools:
            each.setVisible(on_plan)
        self.fixtures.setVisible(page is self.plan)
        self.picture.setVisible(on_plan and state.whole)
        self.ruler.setChecked(state.tool == RULER)
        self._place_overlays()

    def take_keyboard(self) -> None:
        page = self._pages.currentWidget()
        (self if page is self._waiting else page or self).setFocus()

    def show_hint(self, text: str) -> None:
        state = self._controller.state
        text = text or (tool_hint(state.tool) if state.tool else "")
        self.hint.setVisible(not self.notices.texts if state.viewpoint == "plan" else bool(state.shown))
        self.hint.setText(text or (HOME_HINTS if state.whole else HINTS)[state.viewpoint])
        self.hint.adjustSize()
        self.hint.move((self.width() - self.hint.width()) // 2, self.height() - self.hint.height() - 8)

    def _place_overlays(self) -> None:
        self._tools.adjustSize()
        self._tools.move(self.width() - self._tools.width() - 10, 12)
        self._tools.raise_()
        self.in_hand.raise_()
        self.hint.raise_()
        self._place_notices()

    def _place_notices(self) -> None:
        """Over the top of the 3D view. On the plan they take the hint's place, clear of its lengths."""
        on_plan = self._controller.state.viewpoint == "plan"
        width = min(self.width() - 16, 900) if on_plan else min(self.width() - 110, 580)
        height = max(self.notices.heightForWidth(width), 0) if self.notices.texts else 0
        top = self.in_hand.geometry().bottom() + 8 if self._controller.state.room else 12
        self.notices.setGeometry(
            (self.width() - width) // 2, self.height() - height - 2 if on_plan else top, width, height
        )
        self.notices.raise_()
        self.plan.keep_clear(height + 2)
        self.show_hint("")

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._place_overlays()
