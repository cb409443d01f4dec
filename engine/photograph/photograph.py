"""Take a photograph. Mitsuba runs in another process, which can be stopped at once, or crash alone."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from engine.building.assembly import assemble
from engine.camera import Camera
from engine.catalogue.catalogue import Catalogue
from engine.errors import CancelledError, InputError, RoomsmithError
from engine.geometry.mesh import Node
from engine.home import Home
from engine.io.extras import needing
from engine.photograph.description import describe, to_json
from engine.photograph.lights import has_outlook, room_around
from engine.photograph.tone_mapping import develop, garden
from engine.photograph.viewpoint import best_camera, main_room
from engine.rendering.frames import Renderer, check_image_size, check_room_name
from engine.rendering.triangles import Size
from engine.scene import Scene

SIZE = (1280, 800)
QUALITIES = {"draft": 16, "good": 64, "best": 256}  # samples a pixel
MOST_SAMPLES = 16384
MOST_STOPS = 10
OPEN_AIR_STOPS = 0.9  # or the sunlit ground would set the exposure, and leave the rooms dim
STEEPEST_UPRIGHT = 30.0  # degrees
VARIANTS = ("cuda_ad_rgb", "llvm_ad_rgb", "scalar_rgb")  # the quickest first
TRACER = Path(__file__).with_name("tracer.py")
POLL = 0.1  # seconds


def check_installed() -> None:
    """Raises InputError, which says how to get the extra. It imports nothing."""
    with needing("photograph"):
        for name in ("mitsuba", "mitsuba_oidn"):
            if find_spec(name) is None:
                raise ModuleNotFoundError(name=name)


def photograph(
    subject: Scene | Home,
    catalogue: Catalogue | None = None,
    *,
    camera: Camera | None = None,
    room: str | None = None,
    fov: float | None = None,
    size: Size = SIZE,
    samples: int = QUALITIES["good"],
    exposure: float = 0.0,
    upright: bool | None = None,
    nodes: Sequence[Node] | None = None,
    progress: Callable[[float], None] = lambda share: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Image.Image:
    """From `camera`, or else from a good place in `room`, which is by default the most furnished.

    `fov` is for that place, and `exposure` is in stops. `upright` shifts the lens rather than tilt it, and is
    the default with no `camera`. `nodes` are the meshes, if not the whole subject's: a camera outside needs
    walls cut away. `progress` hears shares from 0 to 1. Both callbacks run in the caller's thread, ten times
    a second. Raises CancelledError.
    """
    check_image_size(size)
    if not 1 <= samples <= MOST_SAMPLES:
        raise InputError(f"A photograph takes 1 to {MOST_SAMPLES:,} samples a pixel, not {samples}.")
    if not (isfinite(exposure) and abs(exposure) <= MOST_STOPS):
        raise InputError(f"The exposure must be within {MOST_STOPS} stops, not {exposure:g}.")
    check_installed()
    check_room_name(subject, room := main_room(subject) if room is None else room)
    catalogue, upright = catalogue or Catalogue(), camera is None if upright is None else upright
    camera = camera or best_camera(Renderer(subject, catalogue), room, size, fov)
    nodes = assemble(subject, catalogue, ceiling=True) if nodes is None else nodes
    with TemporaryDirectory(prefix="roomsmith-") as name:
        folder, upright = Path(name), upright and abs(camera.pitch) <= STEEPEST_UPRIGHT
        plugins = describe(folder, subject, nodes, camera, size, upright)
        (folder / "job.json").write_text(to_json({"plugins": plugins, "samples": samples}))
        outlook = garden(camera, size) if has_outlook(subject, camera) else None
        exposure += OPEN_AIR_STOPS * (room_around(subject, camera) is None)
        _trace(folder, progress, cancelled)
        with np.load(folder / "images.npz") as images:
            picture = develop(images["light"], images["albedo"], images["normals"], exposure, outlook)
    progress(1.0)
    return picture


def _trace(folder: Path, progress: Callable[[float], None], cancelled: Callable[[], bool]) -> None:
    """If a back end fails, the next one is tried."""
    variants, used, log = list(VARIANTS), folder / "variant", folder / "log"
    while variants:
        used.write_text(variants[-1])
        (folder / "progress").write_text("0")
        command = [sys.executable, "-P", str(TRACER), *variants]
        with (
            log.open("wb") as output,
            subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=output, stderr=output
            ) as tracer,
        ):
            try:
                while tracer.poll() is None:
                    if cancelled():
                        raise CancelledError("The photograph was cancelled.")
                    if share := (folder / "progress").read_text():  # empty while it is being written
                        progress(0.95 * float(share))
                    with suppress(subprocess.TimeoutExpired):
                        tracer.wait(POLL)
            finally:
                tracer.kill()
        if tracer.returncode == 0:
            return
        variants = variants[variants.index(used.read_text()) + 1 :]
    cause = log.read_text(errors="replace").strip().rpartition("\n")[2][:300]
    raise RoomsmithError(
        f"Mitsuba failed with exit code {tracer.returncode}: {cause or 'perhaps for lack of memory'}"
    )
