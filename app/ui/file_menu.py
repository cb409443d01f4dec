"""New, open, save and the prompt that keeps unsaved work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from app.controllers.controller import Controller
from app.controllers.files import Files
from app.ui.controls import literal
from app.ui.file_dialogs import ask_for_path, suggested_path

KINDS = "Roomsmith scenes and rooms (*.json)"
Button = QMessageBox.StandardButton


class FileMenu(QObject):
    def __init__(self, controller: Controller, files: Files, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._files, self._window = controller, files, window
        self.recent = QMenu("Open &recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        controller.document.watch(lambda state: bool(state.settings.recent), self.recent.setEnabled)
        files.path_changed.connect(self._show_title)
        controller.history.cleanChanged.connect(self._show_title)
        self._show_title()

    def _show_title(self) -> None:
        name = self._files.path.name.replace("[*]", "[*][*]") if self._files.path else "Untitled"
        self._window.setWindowTitle(f"{name}[*] – Roomsmith")
        self._window.setWindowModified(not self._controller.history.isClean())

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

    def open(self) -> None:
        ask_for_path(self._window, "Open", self._controller.state.settings.folder, KINDS, self.open_path)

    def open_path(self, path: Path) -> None:
        """Nobody is asked to give up their work for a file that will not open."""
        self._files.check(path, partial(self.confirm, partial(self._files.open, path)))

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

        start = self._files.path or suggested_path(self._controller, ".json")
        ask_for_path(self._window, "Save", str(start), KINDS, chosen, suffix=".json")
