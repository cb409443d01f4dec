"""Takes the room panel's place while a home is seen whole."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from app.controllers.controller import Controller
from app.state.document import State
from app.state.messages import home_facts
from app.ui.controls import STRETCH, action_button, column, label, row

if TYPE_CHECKING:
    from app.ui.plan_home import HomePlan


class HomePanel(QWidget):
    hinted = Signal(str)

    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self.facts = label(role="muted")
        self.plan: HomePlan | None = None  # made for the first home: a single room needs none of it
        self.add_room = action_button(actions["add_room"], "Add a room")
        self._parts = column(row(label("Home", "heading"), STRETCH, self.facts), row(self.add_room, STRETCH))
        self.setLayout(self._parts)
        self.setMaximumHeight(440)
        controller.document.follow(lambda state: state.whole and (state.home, state.settings), self._show)

    def _show(self, state: State) -> None:
        if not (state.home and state.whole):
            return
        self.facts.setText(home_facts(state.home.home, state.settings.imperial))
        if not self.plan:
            from app.ui.plan_home import HomePlan

            self.plan = HomePlan(self._controller, large=False)
            self.plan.setMinimumHeight(150)
            self.plan.hinted.connect(self.hinted)
            self._parts.insertWidget(1, self.plan, 1)
