"""Works the real window as a person does: events enter at the top-level window, and Qt routes them."""

import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QScrollArea, QStyle

from app.launch import start
from app.ui.export_dialog import ExportDialog
from engine.editing.pieces import find

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_KEY = Qt.KeyboardModifier.NoModifier
TICK = QPoint(8, 8)  # of a check box that is wider than its text


def pause(milliseconds):
    """Run the event loop, leaving Python's lock to the workers."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        pause(10)


class Driver:
    def __init__(self, window):
        self.window, self.controller = window, window.controller

    @property
    def state(self):
        return self.controller.state

    @property
    def scene(self):
        return self.controller.draft.scene

    @property
    def viewport(self):
        return self.window.canvas.viewport

    @property
    def notices(self):
        return " ".join(self.window.canvas.notices.texts)

    def piece(self, name):
        return find(self.scene, name)

    def first(self, label):
        return next(piece for piece in self.scene.pieces if piece.label == label)

    def settle(self):
        """Until the design on screen is the one asked for."""
        controller = self.controller
        wait_until(
            lambda: (
                self.viewport
                and not (
                    self.state.working
                    or controller.engine.busy("start")
                    or controller.disk.busy()
                    or controller.indexer.busy()
                )
            )
        )

    def rest(self):
        """Until the gallery and every thumbnail on screen are done too."""
        for _ in range(3):  # a repaint may ask for more thumbnails
            self.settle()
            wait_until(lambda: self.controller.idle and self.window.gallery.idle and self.viewport.idle)
            pause(30)

    # Mouse

    def _send(self, widget, point):
        top = widget.window()
        point = widget.rect().center() if point is None else QPointF(point).toPoint()
        return top.windowHandle(), widget.mapTo(top, point)

    def reveal(self, widget):
        QApplication.processEvents()  # let layouts catch up
        for area in widget.window().findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget, 0, 0)
        assert widget.isVisible()

    def hover(self, widget, point=None):
        QTest.mouseMove(*self._send(widget, point))

    def click(self, widget, point=None, button=LEFT, *, double=False, held=NO_KEY):
        self.reveal(widget)
        handle, place = self._send(widget, point)
        QTest.mouseMove(handle, place)
        (QTest.mouseDClick if double else QTest.mouseClick)(handle, button, held, place)

    def drag(self, widget, start, end, *, button=LEFT, steps=4, each=None):
        self.reveal(widget)
        start, end = QPointF(start), QPointF(end)
        handle, place = self._send(widget, start)
        QTest.mouseMove(handle, place)
        QTest.mousePress(handle, button, NO_KEY, place)
        for step in range(1, steps + 1):
            place = self._send(widget, start + (end - start) * step / steps)[1]
            QTest.mouseMove(handle, place)
            if each:
                each()
        QTest.mouseRelease(handle, button, NO_KEY, place)

    def slide(self, slider, share):
        def at(value):
            span = slider.width() - 16
            return QPoint(
                8 + QStyle.sliderPositionFromValue(slider.minimum(), slider.maximum(), value, span),
                slider.height() // 2,
            )

        self.reveal(slider)
        self.drag(
            slider,
            at(slider.value()),
            at(round(slider.minimum() + share * (slider.maximum() - slider.minimum()))),
        )

    def click_row(self, view, number, *, x=None, button=LEFT):
        self.reveal(view)
        view.scrollToItem(view.item(number))
        place = view.visualItemRect(view.item(number)).center()
        self.click(view.viewport(), QPoint(place.x() if x is None else x, place.y()), button)

    def click_titled(self, parent, title):
        QApplication.processEvents()
        buttons = parent.findChildren(QAbstractButton)
        self.click(
            next(each for each in buttons if title in each.text().replace("&", "") and each.isVisible())
        )

    def select(self, name):
        self.click(self.window.inspectors.buttons["pieces"])
        self.click_row(self.window.pieces_panel.list, [piece.name for piece in self.scene.pieces].index(name))

    def on_screen(self, point):
        """Where a point of the room is drawn in the 3D view, by VTK's own projection."""
        renderer = self.viewport.stage.renderer
        renderer.SetWorldPoint(*point, 1)
        renderer.WorldToDisplay()
        x, y, _ = np.divide(renderer.GetDisplayPoint(), self.viewport.devicePixelRatioF())
        return QPointF(x, self.viewport.height() - y)

    # Keyboard

    def _front(self):
        top = QApplication.activeModalWidget() or self.window
        if not top.isActiveWindow():  # there is no window manager to do it
            top.activateWindow()
            wait_until(top.isActiveWindow, 20)
        return top

    def press(self, keys):
        combination = QKeySequence(keys)[0]
        top = QApplication.activePopupWidget() or self._front()
        QTest.keyClick(top.windowHandle(), combination.key(), combination.keyboardModifiers())

    def type(self, field, text, *, enter=True):
        self._front()
        if not field.hasFocus():
            self.click(field)
        self.press("Ctrl+A")
        if text.isascii():
            QTest.keyClicks(field, text)
        else:
            field.insert(text)
        if enter:
            self.press("Return")

    def leave_fields(self):
        """Give the keyboard back to the view, so that letters are commands again."""
        self._front()
        self.window.canvas.take_keyboard()

    def dialog(self, kind):
        wait_until(lambda: isinstance(QApplication.activeModalWidget(), kind), 20)
        return self._front()

    def choose_file(self, path):
        self.type(self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit"), str(path), enter=False)
        if completions := QApplication.activePopupWidget():
            completions.close()
        self.press("Return")

    # Whole steps

    def drop(self, path):
        data, (handle, place) = QMimeData(), self._send(self.viewport, None)
        data.setUrls([QUrl.fromLocalFile(path)])
        for event in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(
                handle, event(QPointF(place), Qt.DropAction.CopyAction, data, LEFT, NO_KEY)
            )
        self.settle()

    def open_export(self):
        self.press("Ctrl+E")
        return self.dialog(ExportDialog)

    def pin_two(self):
        """Pins the design on screen and a new one, and returns them."""
        designs = []
        for pin in self.window.blend_panel.pins[:2]:
            if designs:
                self.press("G")
                self.settle()
            self.click(pin)
            designs.append(self.controller.draft.design)
        return designs

    def pixels(self):
        """What the 3D view draws at rest, [H, W, 3]. Shadows and anti-aliasing follow a change."""
        wait_until(lambda: self.viewport.idle)
        image = self.viewport.plotter.grabFramebuffer().convertToFormat(QImage.Format.Format_RGBX8888)
        return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)[..., :3]


def share_changed(before, after):
    return float((np.abs(before - after).max(-1) > 12).mean())


@contextmanager
def private_window(size=(1280, 720)):
    """For scripts: the application in a home of its own, and a folder to write to."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            {f"XDG_{name}_HOME": f"{home}/{name}" for name in ("CONFIG", "DATA", "STATE", "CACHE")}
        )
        _, window = start(None)
        window.resize(*size)
        driver = Driver(window)
        try:
            driver.settle()
            yield driver, Path(home)
        finally:
            window.close_without_asking()
