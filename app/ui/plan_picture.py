"""Choosing the picture to trace, and the menu that looks after it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QMenu, QSpinBox, QWidget, QWidgetAction

from app.controllers import tracing
from app.controllers.controller import Controller
from app.ui import plan_tools
from app.ui.controls import STRETCH, button, column, frame, label, named, row, slider
from app.ui.file_dialogs import ask_for_path
from engine.editing.underlay import PlanPicture

KINDS = f"Pictures and PDFs ({' '.join(f'*{suffix}' for suffix in plan_tools.PICTURE_SUFFIXES)})"
PREVIEW = (520, 420)


def open_picture(controller: Controller, window: QWidget, path: Path | None = None) -> None:
    """With no path it asks for a file, and for a PDF of several pages it asks for one."""
    if path is None:
        chosen = partial(open_picture, controller, window)
        ask_for_path(window, "Trace a picture", controller.state.settings.folder, KINDS, chosen)
        return

    def take(picture: PlanPicture) -> None:
        if picture.pages > 1:
            PageDialog(controller, window, path, picture).open()
        else:
            _lay(controller, picture)

    tracing.read(controller, path, 0, take)


def _lay(controller: Controller, picture: PlanPicture) -> None:
    controller.take(None)
    tracing.lay(controller, picture)
    controller.document.update(tool=None)  # so that no line of the last picture's is left
    plan_tools.pick_up_for_home(controller, plan_tools.SCALE)


class PageDialog(QDialog):
    def __init__(self, controller: Controller, window: QWidget, path: Path, first: PlanPicture) -> None:
        super().__init__(window)
        self.setWindowTitle("Which page has the plan?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._path, self._picture = controller, path, first
        self._preview = named(label(), "The page")
        self._preview.setFixedSize(*PREVIEW)
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.page = named(QSpinBox(minimum=1, maximum=first.pages), "Page")
        self.page.valueChanged.connect(self._turn)
        self.trace = button("Trace this page", self.accept, role="primary")
        self.trace.setDefault(True)
        turning = (button("Previous", self.page.stepDown), self.page, button("Next", self.page.stepUp))
        ending = (STRETCH, button("Cancel", self.reject), self.trace)
        controls = row(*turning, label(f"of {first.pages}", "muted"), *ending)
        self.setLayout(column(self._preview, controls, spacing=12, margins=(16,)))
        self.finished.connect(lambda: controller.disk.cancel("read", "picture"))
        self.accepted.connect(lambda: _lay(controller, self._picture))
        self._show(first)
        self.page.setFocus()

    def _turn(self, number: int) -> None:
        self.trace.setEnabled(False)
        tracing.read(self._controller, self._path, number - 1, self._show)

    def _show(self, picture: PlanPicture) -> None:
        self._picture, pixmap, ratio = picture, QPixmap(), self.devicePixelRatioF()
        pixmap.loadFromData(picture.image)
        smooth, keep = Qt.TransformationMode.SmoothTransformation, Qt.AspectRatioMode.KeepAspectRatio
        pixmap = pixmap.scaled(self._preview.size() * ratio, keep, smooth)
        pixmap.setDevicePixelRatio(ratio)
        self._preview.setPixmap(pixmap)
        self.trace.setEnabled(True)


def fill_picture_menu(menu: QMenu, controller: Controller, window: QWidget) -> None:
    picture = controller.home and controller.home.underlay
    menu.addAction(
        "Another picture…" if picture else "Trace a picture…", partial(open_picture, controller, window)
    )
    if not picture:
        return
    for title, tool in (("Set its scale", plan_tools.SCALE), ("Move it", plan_tools.PICTURE)):
        menu.addAction(title, partial(plan_tools.pick_up_for_home, controller, tool))
    strength, holder = slider("Strength of the picture", "Fade the picture", 0, 100), QWidgetAction(menu)
    strength.setValue(round(100 * picture.opacity))
    strength.valueChanged.connect(
        lambda value: tracing.set_picture(
            controller, "Fade the picture", replace(picture, opacity=value / 100), "fade"
        )
    )
    holder.setDefaultWidget(frame(row(label("Strength"), strength, spacing=10, margins=(10, 4))))
    menu.addAction(holder)
    menu.addSeparator()
    menu.addAction("Remove it", partial(tracing.set_picture, controller, "Remove the picture", None))
