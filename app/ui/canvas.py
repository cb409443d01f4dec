"""The middle of the window: the 3D view or the large plan, with notices and a hint over it."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QFrame, QStackedLayout

from app.controllers.controller import Controller
from app.state.document import State
from app.ui.controls import action_button, column, frame, label
from app.ui.plan_view import PlanView
from app.ui.status import Notices

if TYPE_CHECKING:
    from app.ui.viewport_input import InteractiveViewport

WAITING = "Furnishing the room…"
HINTS = {
    "orbit": "Drag to turn the room, scroll to zoom.  Press G for a new design.",
    "plan": "Drag corners, walls and furniture.  Click a length to type it.",
    "inside": "Drag to look around, scroll to walk.",
}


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
        tools = [action_button(actions[name]) for name in ("favourite", "reset_view")]
        self._tools = frame(column(*tools, spacing=1, margins=(2,)), "card")
        self._tools.setParent(self)
        self.notices = Notices(controller, self)
        actions["reset_view"].triggered.connect(lambda: self.viewport and self.viewport.reset())
        controller.document.watch(
            lambda state: state.working, lambda on: self._waiting.setText(WAITING if on else "")
        )
        controller.document.follow(
            lambda state: (state.viewpoint, state.tool, bool(state.drawable)), self._show
        )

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
        three_d = self.viewport if self.viewport and state.drawable else self._waiting
        page, had_focus = self.plan if state.viewpoint == "plan" else three_d, self.window().focusWidget()
        self._pages.setCurrentWidget(page)
        if had_focus in (None, self, self.plan, self.viewport):
            (self if page is self._waiting else page).setFocus()
        self.show_hint("")
        self._place_overlays()

    def show_hint(self, text: str) -> None:
        state = self._controller.state
        text = f"Click a wall on the plan to put the {state.tool} there." if state.tool else text
        self.hint.setVisible(bool(state.drawable))
        self.hint.setText(text or HINTS[state.viewpoint])
        self.hint.adjustSize()
        self.hint.move((self.width() - self.hint.width()) // 2, self.height() - self.hint.height() - 8)

    def _place_overlays(self) -> None:
        self._tools.adjustSize()
        self._tools.move(self.width() - self._tools.width() - 10, 12)
        self._tools.raise_()
        self.hint.raise_()
        self.notices.place()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.show_hint("")
        self._place_overlays()
