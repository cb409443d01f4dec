"""The row along the top: generate, undo, what is shown and from where, and export."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from app.controllers.controller import Controller
from app.ui.actions import CONTENTS, VIEWPOINTS, Spec
from app.ui.controls import STRETCH, Segments, action_button, row


def _switch(specs: Mapping[str, Spec], actions: Mapping[str, QAction]) -> Segments:
    switch = Segments(
        {name: (spec.title, actions[name].toolTip()) for name, spec in specs.items()},
        {name: spec.icon for name, spec in specs.items()},
    )
    switch.chosen.connect(lambda name: actions[name].trigger())
    for name, each in switch.buttons.items():
        actions[name].enabledChanged.connect(each.setEnabled)
    return switch


class Toolbar(QFrame):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self.generate = action_button(actions["generate"], "Generate", "primary")
        self.generate.setMinimumWidth(150)
        self.export = action_button(actions["export"], "Export")
        self.viewpoints, self.contents = _switch(VIEWPOINTS, actions), _switch(CONTENTS, actions)
        undo, redo, open_, save = (action_button(actions[name]) for name in ("undo", "redo", "open", "save"))
        self.setLayout(
            row(
                *(self.generate, 10, undo, redo, STRETCH),
                *(self.viewpoints, 12, self.contents, STRETCH),
                *(open_, save, 8, self.export),
                spacing=2,
                margins=(14, 5, 12, 8),
            )
        )
        controller.document.watch(lambda state: state.viewpoint, self.viewpoints.show_choice)
        controller.document.watch(lambda state: state.content, self.contents.show_choice)
