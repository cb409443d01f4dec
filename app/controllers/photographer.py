"""Takes photographs on a thread of their own, so that designing goes on meanwhile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PIL.Image import Image
from PySide6.QtCore import QObject, Signal

from app.controllers.controller import Controller
from app.controllers.worker import Worker
from app.render.views import RenderCamera
from app.state.draft import Cancelled
from engine.geometry.mesh import Node
from engine.home import Home
from engine.scene import Scene


@dataclass(frozen=True, eq=False)
class Shot:
    """What was on screen when the button was pressed."""

    subject: Scene | Home
    nodes: Sequence[Node]  # uncut
    view: RenderCamera
    upright: bool
    size: tuple[int, int]
    quality: str  # of `engine.photograph.photograph.QUALITIES`


class Photographer(QObject):
    progressed = Signal(float)  # 0 to 1
    taken = Signal(object)  # the image
    failed = Signal(object)  # the error
    _heard = Signal(object, float)

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._backend = controller.backend
        self._worker = Worker("photograph", ("check", "shot"), self.failed.emit)
        self._shot: Shot | None = None
        self._heard.connect(self._tell_progress)

    @property
    def busy(self) -> bool:
        return self._worker.busy("shot")

    def check(self, installed: Callable[[], object], lacking: Callable[[Exception], object]) -> None:
        """Whether the extra is there."""

        def check(_: Cancelled) -> None:
            from engine.photograph.photograph import check_installed

            check_installed()

        self._worker.submit("check", check, finished=installed, failed=lacking)

    def take(self, shot: Shot) -> None:
        """In place of any that is being taken."""

        def trace(cancelled: Cancelled) -> Image:
            from app.render.photographs import camera_of, photograph_from
            from engine.photograph.photograph import QUALITIES

            return photograph_from(
                shot.subject,
                self._backend.designer.catalogue,  # with the nodes given, nothing is meshed on this thread
                camera_of(shot.view, shot.size),
                size=shot.size,
                nodes=shot.nodes,
                samples=QUALITIES[shot.quality],
                upright=shot.upright,
                progress=partial(self._heard.emit, shot),
                cancelled=cancelled,
            )

        self._shot = shot
        self._worker.submit("shot", trace, self.taken.emit)

    def cancel(self) -> None:
        self._shot = None
        self._worker.cancel("shot")

    def close(self) -> None:
        """It returns when the tracer's process has ended."""
        self._worker.close()

    def _tell_progress(self, shot: Shot, share: float) -> None:
        if shot is self._shot:
            self.progressed.emit(share)
