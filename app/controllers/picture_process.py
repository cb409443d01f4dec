"""Pictures for export. They are rendered in another process, since VTK may not leave the GUI thread."""

import io
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from app.render.views import RenderCamera
from app.state.draft import Cancelled
from engine.errors import CancelledError, RoomsmithError
from engine.home import Home
from engine.scene import Scene

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue

FRAME_MS = 90
PAUSE_MS = 700  # at each end of an animation


class PictureProcess:
    """Its process starts with the first picture."""

    def __init__(self, libraries: tuple[Path, ...]) -> None:
        self._libraries = libraries
        self._pool: ProcessPoolExecutor | None = None

    def render(
        self, scene: Scene | Home, size: tuple[int, int], view: RenderCamera | None, cancelled: Cancelled
    ) -> Image.Image:
        from engine.io.processes import follow_parent

        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), follow_parent)
        picture = self._pool.submit(_render, scene, self._libraries, size, view)
        while not wait([picture], timeout=0.05).done:
            if cancelled():
                raise CancelledError
        try:
            return picture.result()
        except BrokenProcessPool as error:
            raise RoomsmithError("The picture could not be rendered: the graphics driver stopped.") from error

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)


@cache
def _catalogue(libraries: tuple[Path, ...]) -> "Catalogue":
    from engine.catalogue.catalogue import Catalogue
    from engine.libraries.registry import open_library

    return Catalogue([open_library(path) for path in libraries])


def _render(
    scene: Scene | Home, libraries: tuple[Path, ...], size: tuple[int, int], view: RenderCamera | None
) -> Image.Image:
    from app.render.picture import render_scene

    return render_scene(scene, _catalogue(libraries), size=size, camera=view)


def encode_gif(frames: Sequence[Image.Image]) -> bytes:
    """There and back, for ever."""
    frames = [frame.quantize(method=Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE) for frame in frames]
    way = [PAUSE_MS, *[FRAME_MS] * (len(frames) - 2)]
    frames[0].save(
        data := io.BytesIO(),
        "GIF",
        save_all=True,
        append_images=[*frames[1:], *frames[-2:0:-1]],
        duration=way * 2,
        loop=0,
    )
    return data.getvalue()
