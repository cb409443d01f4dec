"""Design many scenes and write their files, on several cores and in flat memory."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.batches import SeedBatch
from app.commands.arguments import check_folder
from app.commands.export import render
from app.commands.library import open_libraries
from engine.errors import CannotFurnishError, InputError
from engine.io.command_line import progress_bar, report, say, usable_cores

if TYPE_CHECKING:
    from engine.designer import Designer

MOST_DEFAULT_PROCESSES = 4  # each holds its own torch
MOST_PROCESSES = 61 if sys.platform == "win32" else 1024  # Windows can wait for no more
SCENES_A_PROCESS = 40  # fewer do not repay its start

Outcome = tuple[str, str | None]  # the files' stem, and why they were not written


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
    usual = min(usable_cores(), MOST_DEFAULT_PROCESSES, total // SCENES_A_PROCESS)
    processes = min(total, processes or usual, MOST_PROCESSES)
    if processes > 1:
        outcomes = _with_workers(jobs, setup, designer, processes - 1)
    else:
        outcomes = (_write(job, designer) for job in jobs)

    code = written = 0
    with progress_bar() as bar:
        for stem, failure in bar.track(outcomes, total, description="Designing"):
            if failure:
                code = report(CannotFurnishError(failure), stem)
            else:
                written += 1
    if designer.device_note:
        say(designer.device_note, err=True)
    if written:
        say(f"Wrote {written} {'scene' if written == 1 else 'scenes'} to {folder}")
    return code


def _write(job: Assignment, designer: Designer) -> Outcome:
    stem = f"{job.batch.name}-{job.seed}"
    try:
        design = job.batch.write(job.seed, designer, not job.force, render=render)
    except CannotFurnishError as error:
        return stem, str(error)
    except FileExistsError as error:
        raise InputError(
            f"{error.filename} already holds something else: add --force to replace it."
        ) from error
    for note in design.notes:
        say(f"roomsmith: {stem}: {note}", err=True)
    return stem, None


def _with_workers(
    jobs: Iterable[Assignment], setup: Setup, designer: Designer, workers: int
) -> Iterator[Outcome]:
    """Keep a few jobs queued for each worker, and do the others here."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), follow_parent)
    queued: deque[Future[Outcome]] = deque()
    try:
        for job in jobs:
            if len(queued) < 4 * workers:
                queued.append(pool.submit(_write_in_worker, job, setup))
            else:
                yield _write(job, designer)
            while queued and queued[0].done():
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    except BrokenProcessPool as error:
        raise CannotFurnishError(
            "A worker process died, perhaps for lack of memory: try --jobs 1."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


_worker_designer = cache(Setup.designer)


def _write_in_worker(job: Assignment, setup: Setup) -> Outcome:
    return _write(job, _worker_designer(setup))
