"""Paces an animation, frame by frame."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, QTimer

FRAME_MS = 16
LONGEST_FRAME_MS = 50  # a slower frame counts as this, or software OpenGL would show a jump


class FrameClock(QTimer):
    """Calls `advance` with the seconds that have passed, once for each frame that is asked for."""

    def __init__(self, advance: Callable[[float], object], parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=FRAME_MS)
        self._since = QElapsedTimer()
        self.timeout.connect(lambda: advance(min(self._since.elapsed(), LONGEST_FRAME_MS) / 1000))

    def ask(self) -> None:
        if not self.isActive():
            self._since.start()
            self.start()
