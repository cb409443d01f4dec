"""Start the application. The window appears first; VTK and the engine load behind it."""

import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from app.controllers.controller import Controller
from app.controllers.first_room import FirstRoom
from app.state.memory import return_free_memory
from app.state.settings import log_path, read_settings
from app.ui.main_window import MainWindow
from app.ui.theme import ICONS
from engine.errors import InputError

# Each time the GUI thread asks for Python's lock back from a worker, it waits this long at most.
SWITCH_SECONDS = 0.0005
TIDY_MS = 15_000
LOG_BYTES = 1_000_000
FONT_PIXELS = 12


def ask_for_opengl() -> None:
    """What VTK needs. On macOS, Qt must know it before the application is made."""
    surface = QSurfaceFormat()
    surface.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface.setVersion(3, 2)
    surface.setDepthBufferSize(8)
    QSurfaceFormat.setDefaultFormat(surface)


def prepare(application: QApplication) -> None:
    """What every Roomsmith window needs of its application. Call it before the first is made."""
    application.setApplicationName("Roomsmith")
    application.setWindowIcon(QIcon(str(ICONS / "roomsmith.svg")))
    application.setStyle("Fusion")
    font = application.font()
    font.setFamilies(["Inter", font.family()])
    font.setPixelSize(FONT_PIXELS)
    application.setFont(font)
    sys.setswitchinterval(SWITCH_SECONDS)


def open_window(scene_path: Path | None = None) -> MainWindow:
    controller = Controller(read_settings())
    window = MainWindow(controller)
    if scene_path:
        controller.ready.connect(lambda: window.files.open(scene_path))
    else:
        window.files.new()
    window.show()

    def start_engine(is_shown: bool) -> None:
        """Its imports would take Python's lock from the first frame, so they wait for that."""
        viewport = window.canvas.viewport
        if is_shown and viewport and viewport.is_drawing:
            QTimer.singleShot(10, window, partial(start_engine, True))
        else:
            controller.start_engine()

    def load() -> None:
        window.canvas.load_viewport()
        if scene_path:
            controller.start_engine()
        else:
            FirstRoom(controller).show(start_engine)

    QTimer.singleShot(0, window, load)
    return window


def _start_log() -> None:
    with suppress(OSError):  # a read-only home is no reason not to start
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
        logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
        logging.captureWarnings(True)


def _settle_memory(working: bool) -> None:
    """The libraries' objects live for good. Walking them at each full collection would stall the window."""
    if not working and not gc.isenabled():
        gc.freeze()
        gc.enable()


def start(scene_path: Path | None) -> tuple[QApplication, MainWindow]:
    # Without a display Qt would abort, with a message about plugins.
    if sys.platform == "linux" and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display for the window. 'roomsmith generate' needs none.")
    gc.disable()
    _start_log()
    ask_for_opengl()
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = open_window(scene_path)
    window.controller.document.watch(lambda state: state.working, _settle_memory)
    tidy = QTimer(window, interval=TIDY_MS)
    tidy.timeout.connect(
        lambda: window.controller.disk.submit("read", lambda _: return_free_memory(), key="tidy")
    )
    tidy.start()
    sys.excepthook = lambda _kind, error, _trace: window.controller.report(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work is offered back at the next start
    return application, window


def run(scene_path: Path | None = None) -> int:
    application, _window = start(scene_path)
    return application.exec()
