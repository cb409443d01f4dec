"""New, open, save and the prompt that keeps unsaved work from being lost."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from app.controllers.controller import Controller
from app.controllers.files import Files
from app.state.document import Notice
from app.state.home_draft import SavedHome, Work
from app.ui.controls import literal
from app.ui.file_dialogs import ask_for_path, suggested_path
from engine.home import Home

if TYPE_CHECKING:
    from engine.plans import Plan

KINDS = "Roomsmith scenes and homes (*.json)"
OPENED_KINDS = "Scenes, homes, RoomPlan scans and plans (*.json *.sh3d *.dxf)"
LEVELS_OFFERED = 2  # beside the notes; the menu has them all
Button = QMessageBox.StandardButton


class FileMenu(QObject):
    def __init__(self, controller: Controller, files: Files, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._files, self._window = controller, files, window
        self.recent = QMenu("Open &recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        controller.document.watch(lambda state: bool(state.settings.recent), self.recent.setEnabled)
        self.levels = QMenu("Open another le&vel", window)
        self.levels.menuAction().setVisible(False)
        self._notes: Notice | None = None
        controller.begun.connect(self._forget_plan)
        files.opened.connect(self._show_plan)
        files.path_changed.connect(self._show_title)
        controller.history.cleanChanged.connect(self._show_title)
        self._show_title()

    def _show_title(self) -> None:
        path, imported = self._files.path, self._files.imported
        name = path.name if path else f"From {imported.name}" if imported else "Untitled"
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Roomsmith")
        self._window.setWindowModified(not self._controller.history.isClean())

    def _show_plan(self, path: Path, plan: Plan) -> None:
        """What the reader had to say of another program's file stays until it is dismissed."""
        self._show_title()
        others = [(name, partial(self.open_path, path, name)) for name in plan.levels if name != plan.level]
        for name, open_level in others:
            self.levels.addAction(literal(name), open_level)
        self.levels.menuAction().setVisible(bool(others))
        if text := " ".join(plan.notes):
            choices = [(f"Open {name[:24]}", act) for name, act in others[:LEVELS_OFFERED]]
            self._notes = Notice(text, not plan.imported, tuple(choices), stays=plan.imported)
            self._controller.tell(self._notes)

    def _forget_plan(self) -> None:
        self.levels.clear()
        self.levels.menuAction().setVisible(False)
        if self._notes:
            self._controller.dismiss(self._notes)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._controller.state.settings.recent:
            self.recent.addAction(literal(path), partial(self.open_path, Path(path)))

    def confirm(self, then: Callable[[], object]) -> None:
        """Run `then` once there is no unsaved work, or the user has let it go."""
        if self._controller.history.isClean():
            then()
            return
        buttons = Button.Save | Button.Discard | Button.Cancel
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, "Unsaved design", "Save this design first?", buttons, self._window
        )
        box.setInformativeText("Otherwise your changes are lost.")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(Button.Save).setProperty("role", "primary")
        box.style().polish(box.button(Button.Save))
        answers: dict[int, Callable[[], object]] = {
            Button.Save.value: partial(self.save, then),
            Button.Discard.value: then,
        }
        box.finished.connect(lambda answer: answers[answer]() if answer in answers else None)
        box.open()

    def new(self) -> None:
        self.confirm(self._files.new)

    def new_home(self, home: Home) -> None:
        self.confirm(partial(self._files.load, SavedHome(home), None))

    def begin(self, work: Work) -> None:
        self.confirm(partial(self._files.begin, work))

    def open(self) -> None:
        folder = self._controller.state.settings.folder
        ask_for_path(self._window, "Open", folder, OPENED_KINDS, self.open_path)

    def open_path(self, path: Path, level: str | None = None) -> None:
        """Nobody is asked to give up their work for a file that will not open."""
        self._files.check(path, partial(self.confirm, partial(self._files.open, path, level)), level)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._files.path:
            self._files.save(self._files.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        def chosen(path: Path) -> None:
            if path.suffix.lower() == ".json":
                self._files.save(path, then, may_replace=True)  # the dialog has asked
            else:  # Open would not list "Room 4.2 m"
                self._files.save(path.with_name(f"{path.name}.json"), then)

        start = self._files.path or suggested_path(self._controller, ".json", self._controller.work)
        if (imported := self._files.imported) and not self._files.path:
            start = start.with_name(f"{imported.stem}-furnished.json")
        ask_for_path(self._window, "Save", str(start), KINDS, chosen, suffix=".json")
