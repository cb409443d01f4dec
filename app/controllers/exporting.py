"""Exports, as steps for the engine's thread: one design, a batch of seeds, or the way from A to B."""

from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PIL.Image import Image

from app.batches import SeedBatch, seeds_from
from app.controllers.picture_process import PictureProcess, encode_gif
from app.controllers.worker import Step
from app.render.views import orbit_view
from app.state.backend import Backend
from app.state.camera import Lens
from app.state.document import State
from app.state.draft import Cancelled, Draft
from app.state.home_draft import HomeDraft, Work, subject_of
from app.state.home_tasks import home_request
from app.state.tasks import Blend
from engine.errors import CannotFurnishError, InputError
from engine.export.formats import FORMATS, encode
from engine.io.files import write_atomically, write_together
from engine.voxels.volume import Volume

ANIMATION = ".gif"  # pictures of many scenes, so no format of one
EXPORTS = FORMATS | {
    ANIMATION: FORMATS[".png"]._replace(
        title="Animation from A to B", use="A loop from pin A to pin B and back."
    )
}
PICTURE_SIZE = (1600, 1200)
ANIMATION_SIZE = (640, 480)
ANIMATION_FRAMES = 21


@dataclass(frozen=True)
class Export:
    path: Path
    count: int | None = None  # of a batch, whose files are <stem>-<seed>; None for the design on screen
    walls: bool = True
    ceiling: bool = False
    imperial: bool = False
    size: tuple[int, int] = PICTURE_SIZE
    view: Callable[[float], Lens] | None = None  # for a picture of that aspect; None for the best one
    paper: str | None = None
    may_replace: Collection[Path] = ()  # JSON files that the user has agreed to lose

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def batch(self, work: Work) -> SeedBatch:
        request = replace(work.sample_request(), like=None) if isinstance(work, Draft) else home_request(work)
        return SeedBatch(request, self.path.parent, self.path.stem, (self.path.suffix,), self.paper)

    def targets(self, work: Work) -> dict[int | None, Path]:
        """By seed."""
        if self.count is None:
            return {None: self.path}
        batch = self.batch(work)
        return {seed: batch.paths(seed)[0] for seed in seeds_from(batch.request.seed, self.count)}


def export_steps(job: Export, work: Work, backend: Backend, pictures: PictureProcess) -> list[Step]:
    """Each step gives None, or the reason why its design was left out."""

    def write(seed: int | None, path: Path, cancelled: Cancelled) -> str | None:
        view = job.view(job.size[0] / job.size[1]).view if job.view and seed is None else None
        options: dict[str, Any] = {"walls": job.walls, "ceiling": job.ceiling, "imperial": job.imperial}
        options["render"] = lambda scene, _: pictures.render(scene, job.size, view, cancelled)
        # A scene may have been saved there since the user was asked. Other formats can be made again.
        keep_others = job.suffix == ".json" and path not in job.may_replace
        if seed is not None:
            try:
                job.batch(work).write(seed, backend.designer, keep_others, cancelled, **options)
            except CannotFurnishError as error:
                return f"Seed {seed}: {error}"
            return None
        made = backend.finish(work, cancelled)
        if not (subject_of(made) and (saved := made.saved)):
            raise InputError("There is no design to export yet.")
        options |= {"pins": saved.pins, "paper": job.paper}
        if EXPORTS[job.suffix].content == "volume":
            options["volume"] = _volume_of(made, backend, cancelled)
        write_together(encode(path, saved[0], backend.designer.catalogue, **options), keep_others=keep_others)
        return None

    if job.suffix == ANIMATION:
        return _animation_steps(job, work, backend, pictures)
    return [partial(write, seed, path) for seed, path in job.targets(work).items()]


def _volume_of(work: Work, backend: Backend, cancelled: Cancelled) -> Volume | dict[str, Volume] | None:
    """A home's are by room. Those that it has given up are drawn again."""
    if isinstance(work, Draft):
        return work.design.volume if work.design else None
    designs = {name: backend.run_tasks(draft, cancelled).design for name, draft in work.rooms.items()}
    return {name: design.volume for name, design in designs.items() if design and design.volume} or None


def printed_pages(
    state: State,
    backend: Backend,
    paper: tuple[float, float],
    view: Callable[[float], Lens] | None,
    cancelled: Cancelled,
) -> list[bytes]:
    """The PDF's pages as SVG, for a `paper` of any size in millimetres."""
    from engine.export.printout import lay_out

    if not (scene := subject_of(backend.finish(state.work, cancelled))):
        raise InputError("There is no design to print yet.")
    camera = view(PICTURE_SIZE[0] / PICTURE_SIZE[1]).view if view else None
    with closing(PictureProcess(state.info.libraries)) as pictures:
        picture = pictures.render(scene, PICTURE_SIZE, camera, cancelled)
    pages = lay_out(scene, backend.designer.catalogue, paper, state.settings.imperial, picture)
    return [page.encode() for page in pages]


def _animation_steps(job: Export, work: Work, backend: Backend, pictures: PictureProcess) -> list[Step]:
    if isinstance(work, HomeDraft) or not all(work.pins[:2]):
        raise InputError("Pin two designs as A and B first.")
    draft = work
    frames: list[Image] = []
    aspect = ANIMATION_SIZE[0] / ANIMATION_SIZE[1]

    def shoot(share: float, cancelled: Cancelled) -> None:
        nonlocal draft  # each frame leans on the last, as it does on screen
        draft = backend.run_tasks(replace(draft, tasks=(Blend((share, 0.0)),)), cancelled)
        if draft.problem or not draft.scene:
            raise InputError(draft.problem)
        empty = replace(draft.scene, pieces=())
        view = job.view(aspect).view if job.view else orbit_view(empty, aspect, azimuth=draft.azimuth)
        frames.append(pictures.render(draft.scene, ANIMATION_SIZE, view, cancelled))

    shots: list[Step] = [
        partial(shoot, number / (ANIMATION_FRAMES - 1)) for number in range(ANIMATION_FRAMES)
    ]
    return [*shots, lambda _: write_atomically(job.path, encode_gif(frames))]
