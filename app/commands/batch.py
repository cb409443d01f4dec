"""Design many scenes and write their files, on several cores and in flat memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.batches import SeedBatch
from app.commands.arguments import check_folder
from app.commands.export import render
from app.commands.library import open_libraries
from engine.design import HomeDesign, HomeRequest
from engine.errors import CannotFurnishError, InputError
from engine.io.command_line import progress_bar, report, say, usable_cores
from engine.io.processes import in_processes

if TYPE_CHECKING:
    from engine.designer import Designer

MOST_DEFAULT_PROCESSES = 4  # each holds its own torch
SCENES_A_PROCESS = 40  # fewer do not repay its start

Outcome = tuple[str, bool, str | None]  # the files' stem, whether they were written, and what failed


class Assignment(NamedTuple):
    batch: SeedBatch
    seed: int
    force: bool


@dataclass(frozen=True)
class Setup:
    """What another process needs to build the same designer."""

    device: str
    models: tuple[Path, ...]
    libraries: tuple[Path, ...]

    def designer(self) -> Designer:
        import torch

        from engine.designer import Designer

        torch.set_num_threads(1)  # sums then round alike, however many processes share the batch
        return Designer(device=self.device, models=self.models, libraries=open_libraries(self.libraries))


def generate(
    batches: Sequence[SeedBatch],
    seeds: range,
    force: bool,
    setup: Setup,
    designer: Designer,
    processes: int | None,
) -> int:
    """Write every batch at every seed. They share one folder. Returns the exit code."""
    check_folder(folder := batches[0].folder)
    folder.mkdir(parents=True, exist_ok=True)
    total = len(batches) * len(seeds)
    jobs = (Assignment(batch, seed, force) for batch in batches for seed in seeds)
    rooms = sum(
        len(each.request.home.rooms) if isinstance(each.request, HomeRequest) else 1 for each in batches
    )
    usual = min(usable_cores(), MOST_DEFAULT_PROCESSES, rooms * len(seeds) // SCENES_A_PROCESS)
    processes = min(total, processes or usual)
    here, elsewhere = partial(_write, designer=designer), partial(_write_in_worker, setup=setup)
    outcomes = in_processes(elsewhere, jobs, processes, here=here)

    code = written = 0
    with progress_bar() as bar:
        for stem, is_written, failure in bar.track(outcomes, total, description="Designing"):
            if failure:
                code = report(CannotFurnishError(failure), stem)
            written += is_written
    if designer.device_note:
        say(designer.device_note, err=True)
    if written:
        word = "home" if all(isinstance(each.request, HomeRequest) for each in batches) else "scene"
        say(f"Wrote {written} {word}{'s' * (written > 1)} to {folder}")
    return code


def _write(job: Assignment, designer: Designer) -> Outcome:
    stem = f"{job.batch.name}-{job.seed}"
    try:
        design = job.batch.write(job.seed, designer, not job.force, render=render)
    except CannotFurnishError as error:
        return stem, False, str(error)
    except FileExistsError as error:
        raise InputError(
            f"{error.filename} already holds something else: add --force to replace it."
        ) from error
    for note in design.notes:
        say(f"roomsmith: {stem}: {note}", err=True)
    problems = design.problems if isinstance(design, HomeDesign) else {}
    return stem, True, " ".join(f"{name} is left as it was. {why}" for name, why in problems.items()) or None


_worker_designer = cache(Setup.designer)


def _write_in_worker(job: Assignment, setup: Setup) -> Outcome:
    return _write(job, _worker_designer(setup))
