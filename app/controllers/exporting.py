"""Exports, as steps for the engine's thread: one design, a batch of seeds, or the way from A to B."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PIL.Image import Image

from app.controllers.picture_process import PictureProcess, encode_gif
from app.controllers.worker import Step
from app.render.views import orbit_view
from app.state.backend import Backend
from app.state.camera import Lens
from app.state.draft import Cancelled, Draft, Saved
from app.state.tasks import Blend, Sample
from engine.design import MAX_SEED
from engine.errors import InputError
from engine.export.formats import FORMATS, Format, export
from engine.io.files import write_atomically
from engine.io.images import encode_png

PICTURE, ANIMATION = ".png", ".gif"
EXPORTS = FORMATS | {
    PICTURE: Format(PICTURE, "Picture"),
    ANIMATION: Format(ANIMATION, "Animation from A to B"),
}
ANIMATION_SIZE = (640, 480)
ANIMATION_FRAMES = 21


@dataclass(frozen=True)
class Export:
    path: Path
    count: int | None = None  # of a batch, whose files are <stem>-<seed>; None for the design on screen
    walls: bool = True
    ceiling: bool = False
    imperial: bool = False
    size: tuple[int, int] = (1600, 1200)
    view: Callable[[float], Lens] | None = None  # for a picture of that aspect; None for the best one

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def seeds(self, draft: Draft) -> range:
        return range(draft.request.seed, min(draft.request.seed + (self.count or 0), MAX_SEED + 1))

    def path_for(self, seed: int) -> Path:
        return self.path.with_stem(f"{self.path.stem}-{seed}")

    def targets(self, draft: Draft) -> dict[int | None, Path]:
        """By seed."""
        if self.count is None:
            return {None: self.path}
        return {seed: self.path_for(seed) for seed in self.seeds(draft)}


def export_steps(job: Export, draft: Draft, backend: Backend, pictures: PictureProcess) -> list[Step]:
    """Each step gives None, or the reason why its design was left out."""

    def write(seed: int | None, path: Path, cancelled: Cancelled) -> str | None:
        sample = replace(draft, request=replace(draft.request, seed=seed or 0, like=None), tasks=(Sample(),))
        made = backend.run_tasks(draft if seed is None else sample, cancelled)
        if seed is not None and made.problem:
            return f"Seed {seed}: {made.problem}"
        if not made.design:
            raise InputError("There is no design to export yet.")
        if job.suffix == PICTURE:
            view = job.view(job.size[0] / job.size[1]).view if job.view and seed is None else None
            write_atomically(path, encode_png(pictures.render(made.design.scene, job.size, view, cancelled)))
        else:
            scene, pins = (seed is None and made.saved) or Saved(made.design.scene)
            export(
                path,
                scene,
                backend.designer.catalogue,
                volume=made.design.volume,
                pins=pins,
                walls=job.walls,
                ceiling=job.ceiling,
                imperial=job.imperial,
            )
        return None

    if job.suffix == ANIMATION:
        return _animation_steps(job, draft, backend, pictures)
    return [partial(write, seed, path) for seed, path in job.targets(draft).items()]


def _animation_steps(job: Export, draft: Draft, backend: Backend, pictures: PictureProcess) -> list[Step]:
    if not all(draft.pins[:2]):
        raise InputError("Pin two designs as A and B first.")
    frames: list[Image] = []
    aspect = ANIMATION_SIZE[0] / ANIMATION_SIZE[1]

    def shoot(share: float, cancelled: Cancelled) -> None:
        nonlocal draft  # each frame leans on the last, as it does on screen
        draft = backend.run_tasks(replace(draft, tasks=(Blend((share, 0.0)),)), cancelled)
        if draft.problem or not draft.scene:
            raise InputError(draft.problem)
        view = (
            job.view(aspect).view
            if job.view
            else orbit_view(replace(draft.scene, pieces=()), aspect, azimuth=draft.azimuth)
        )
        frames.append(pictures.render(draft.scene, ANIMATION_SIZE, view, cancelled))

    shots: list[Step] = [
        partial(shoot, number / (ANIMATION_FRAMES - 1)) for number in range(ANIMATION_FRAMES)
    ]
    return [*shots, lambda _: write_atomically(job.path, encode_gif(frames))]
