"""The user's furniture libraries and trained models."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QProgressBar, QPushButton, QWidget

from app.controllers.controller import Controller
from app.controllers.sources import Sources
from app.state.messages import short_name
from app.ui.controls import STRETCH, button, column, label, named, row, rule, tooltip
from app.ui.file_dialogs import ask_for_path

ABOUT_LIBRARIES = (
    "A folder or .zip of meshes as downloaded, a Sweet Home 3D library (.sh3f), ShapeNetCore "
    "or 3D-FUTURE. Their models are used first, and the built-in ones fill the gaps."
)
ABOUT_MODELS = "A model from roomsmith-trainer takes over its room type, or adds a new one."


class PathList(QListWidget):
    def __init__(self, name: str, remove: Callable[[Path], None]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setObjectName("boxed")
        self._paths: list[Path] = []
        self.remove_button: QPushButton = button("Remove", lambda: remove(self._paths[self.currentRow()]))
        self.remove_button.setEnabled(False)
        self.currentRowChanged.connect(lambda number: self.remove_button.setEnabled(number >= 0))

    def show_paths(self, paths: Iterable[Path | str]) -> None:
        self.clear()
        self._paths = [Path(path) for path in paths]
        for path in self._paths:
            QListWidgetItem(short_name(path), self).setToolTip(tooltip(str(path)))


class SourcesDialog(QDialog):
    def __init__(self, controller: Controller, sources: Sources, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Libraries and models")
        self.libraries = PathList("Libraries", sources.remove_library)
        self.models = PathList("Models", sources.remove_model)
        self._progress = named(QProgressBar(textVisible=False), "Indexing")
        self._indexing = QWidget()
        self._indexing.setLayout(
            row(label("Indexing…", "muted"), self._progress, button("Stop", sources.cancel))
        )
        self._indexing.hide()
        self._message = label(role="muted", wrap=True)

        def adder(text: str, kinds: str | None, add: Callable[[Path], None]) -> QPushButton:
            def browse() -> None:
                ask_for_path(self, text, controller.state.settings.folder, kinds, add)

            return button(f"{text}…", browse, icon="add")

        add_file = adder("Add a file", "Furniture libraries (*.sh3f *.zip)", sources.add_library)
        add_model = adder("Add a model", "Layout models (*.safetensors)", sources.add_model)
        layout = column(
            label("Furniture libraries", "heading"),
            label(ABOUT_LIBRARIES, "muted", wrap=True),
            self.libraries,
            self._indexing,
            row(add_file, adder("Add a folder", None, sources.add), STRETCH, self.libraries.remove_button),
            6,
            rule(),
            6,
            label("Trained models", "heading"),
            label(ABOUT_MODELS, "muted", wrap=True),
            self.models,
            row(add_model, STRETCH, self.models.remove_button),
            6,
            self._message,
            row(STRETCH, button("Done", self.accept, role="primary")),
            margins=(18,),
        )
        self.setLayout(layout)
        self.resize(560, 620)
        sources.said.connect(self._message.setText)
        self.finished.connect(self._message.clear)
        sources.progressed.connect(self._show_progress)
        controller.indexer.busy_changed.connect(lambda: self._indexing.setVisible(sources.indexing))
        watch = controller.document.watch
        watch(lambda state: state.info.registered, self.libraries.show_paths)
        watch(lambda state: state.settings.models, self.models.show_paths)

    def _show_progress(self, done: int, total: int) -> None:
        self._progress.setRange(0, total)
        self._progress.setValue(done)
