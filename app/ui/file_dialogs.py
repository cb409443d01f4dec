"""File dialogs that do not block: results from the engine keep arriving behind them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from app.controllers.controller import Controller
from app.state.draft import Draft
from app.state.home_draft import Work


def suggested_path(controller: Controller, suffix: str, work: Work | None = None) -> Path:
    """For `work`, or else for what is on screen."""
    work = work or controller.state.work
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    name = controller.state.room or work.request.room.type if isinstance(work, Draft) else "home"
    stem = "".join(letter if letter.isalnum() else "-" for letter in name)
    return Path(controller.state.settings.folder or documents) / f"{stem}{suffix}"


def ask_for_path(
    parent: QWidget,
    title: str,
    start: str,
    kinds: str | None,
    chosen: Callable[[Path], object],
    *,
    suffix: str = "",
) -> None:
    """A folder if `kinds` is None; a file to write if a `suffix` is given; otherwise a file to read."""
    dialog = QFileDialog(parent, title, "" if suffix else start, kinds or "")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if suffix:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # A native dialog may ask about replacing before Qt adds the suffix: too risky for a scene.
        dialog.setDefaultSuffix("" if suffix == ".json" else suffix)
        dialog.setDirectory(str(Path(start).parent))
        dialog.selectFile(Path(start).name)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()
