"""Advances the document's glide, frame by frame."""

from PySide6.QtCore import QElapsedTimer, QObject, QTimer

from app.state.document import Document

FRAME_MS = 16
LONGEST_FRAME_MS = 50  # a slower frame counts as this, or software OpenGL would show a jump


class GlideClock(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._since = document, QElapsedTimer()
        self._next = QTimer(self, singleShot=True, interval=FRAME_MS)
        self._next.timeout.connect(self._advance)
        document.watch(lambda state: state.glide, lambda glide: self._wait() if glide.starts else self.stop())

    def stop(self) -> None:
        self._next.stop()

    def _wait(self) -> None:
        if not self._next.isActive():
            self._since.start()
            self._next.start()

    def _advance(self) -> None:
        seconds = min(self._since.elapsed(), LONGEST_FRAME_MS) / 1000
        self._document.update(glide=self._document.state.glide.advanced(seconds))
