"""Takes a photograph from the present camera, and shows it. The window stays in use beside it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PIL.Image import Image
from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QComboBox, QDialog, QProgressBar, QWidget

from app.controllers.controller import Controller
from app.controllers.photographer import Photographer, Shot
from app.controllers.thumbnails import to_pixmap
from app.photograph_files import write_photograph
from app.state.messages import error_text, record
from app.ui.controls import STRETCH, Segments, button, column, draw_fitted, label, named, row
from app.ui.file_dialogs import ask_for_path, suggested_path

if TYPE_CHECKING:
    from app.ui.viewport import Viewport

SIZES = ((1280, 800), (800, 500), (1920, 1080), (1080, 1080), (1080, 1440), (3840, 2160))
QUALITIES = {
    "draft": ("Draft", "The quickest, with softer detail"),
    "good": ("Good", "Four times the light paths of a draft"),
    "best": ("Best", "Sixteen times the light paths of a draft"),
}
PREVIEW = QSize(760, 475)
ADVICE = "Aim the 3D view, then take it. Inside gives the most lifelike ones."
WORKING = "Tracing the light. You can go on working meanwhile."


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pixmap = QPixmap()

    def sizeHint(self) -> QSize:
        return PREVIEW

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_fitted(painter, self.pixmap, QRectF(self.rect()))


class PhotographDialog(QDialog):
    """Closing it cancels a photograph that is being taken, and keeps the last one."""

    def __init__(self, controller: Controller, viewport: Viewport, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Photograph")
        self._controller, self._viewport = controller, viewport
        self.photographer = Photographer(controller, self)
        self.picture: Image | None = None
        self.preview = named(_Preview(), "The photograph")
        self.picture_size = named(QComboBox(), "Picture size")
        self.picture_size.addItems([f"{width} × {height}" for width, height in SIZES])
        self.quality = Segments(QUALITIES)
        self.message = label(role="muted", wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.progress = named(QProgressBar(textVisible=False), "Progress")
        self.take = button("Take", self._take, icon="camera", role="primary")
        self.take.setDefault(True)
        self.cancel = button("Cancel", self._cancel)
        self.copy, self.save = (
            button("Copy", self._copy, icon="copy"),
            button("Save…", self._ask, icon="save"),
        )
        controls = row(self.picture_size, self.quality, STRETCH, self.copy, self.save, self.cancel, self.take)
        self.setLayout(
            column((self.preview, 1), self.message, self.progress, controls, spacing=10, margins=(14,))
        )
        self.setMinimumWidth(460)
        self.photographer.progressed.connect(lambda share: self.progress.setValue(round(100 * share)))
        self.photographer.taken.connect(self._show_picture)
        self.photographer.failed.connect(partial(self._fail, "No photograph was taken."))
        self.finished.connect(self._cancel)
        self._show(ADVICE)

    def offer(self) -> None:
        """Bring it to the front, and find out whether photographs can be taken."""
        self.show()
        self.raise_()
        self.activateWindow()
        if not self.photographer.busy:
            self.photographer.check(self._allow, self._do_without)

    def shut(self) -> None:
        """With the window."""
        self.close()
        self.photographer.close()

    def _allow(self) -> None:
        if not self.take.isEnabled():  # it has been installed since
            self.take.setEnabled(True)
            self._show(ADVICE)

    def _do_without(self, error: Exception) -> None:
        self._fail("Photographs cannot be taken yet.", error)
        self.take.setEnabled(False)

    def _show(self, text: str, *, running: bool = False) -> None:
        self.message.setText(text)
        for each in (self.progress, self.cancel):
            each.setVisible(running)
        for choice in (self.picture_size, self.quality):
            choice.setEnabled(not running)
        for result in (self.preview, self.copy, self.save):
            result.setVisible(self.picture is not None and not running)
        self.take.setHidden(running)
        self._place()

    def _take(self) -> None:
        state, framing, size = (
            self._controller.state,
            self._viewport.framing(),
            SIZES[self.picture_size.currentIndex()],
        )
        if not (state.shown and framing):
            self._show("There is no room to photograph.")
            return
        nodes, _ = self._viewport.doors.posed(state.shown.nodes)
        quality = next(name for name, choice in self.quality.buttons.items() if choice.isChecked())
        view, upright = framing(size[0] / size[1]).view, state.viewpoint == "inside"
        self.photographer.take(Shot(state.shown.subject, nodes, view, upright, size, quality))
        self.progress.setValue(0)
        self._show(WORKING, running=True)

    def _cancel(self) -> None:
        self.photographer.cancel()
        self._show(ADVICE)

    def _show_picture(self, picture: Image) -> None:
        self.picture, self.preview.pixmap = picture, to_pixmap(picture)
        self._show(f"{picture.width} × {picture.height} pixels")

    def _place(self) -> None:
        """With a picture, in the middle of the window; without, in a corner, clear of the 3D view."""
        self.adjustSize()
        window, own = (
            self._viewport.window().geometry() & self.screen().availableGeometry(),
            self.frameGeometry(),
        )
        if self.preview.isHidden():
            own.moveBottomRight(window.bottomRight() - QPoint(12, 34))
        else:
            own.moveCenter(window.center())
        self.move(own.topLeft())

    def _fail(self, consequence: str, error: Exception) -> None:
        record(error)
        self._show(f"{consequence} {error_text(error)}")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.preview.pixmap.toImage())
        self.message.setText("Copied.")

    def _ask(self) -> None:
        start = str(suggested_path(self._controller, ".jpg"))
        ask_for_path(
            self, "Save the photograph", start, "Pictures (*.jpg *.jpeg *.png)", self._write, suffix=".jpg"
        )

    def _write(self, path: Path) -> None:
        def written() -> None:
            self._controller.prefer(folder=str(path.parent))
            self.message.setText(f"Saved {path.name} in {path.parent}.")

        def failed(error: Exception) -> None:
            record(error)
            self.message.setText(f"It is not saved. {error_text(error)}")

        if picture := self.picture:
            self._controller.disk.submit(
                "write", lambda _: write_photograph(path, picture), key=path, finished=written, failed=failed
            )
