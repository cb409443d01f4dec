"""Stream a source through the preparation, and gather a view set."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from math import ceil, floor, log
from threading import Event

import numpy as np
import torch

from engine.errors import InputError
from engine.io.command_line import usable_cores
from engine.room import Point3
from engine.voxels.volume import GRID
from trainer.data.view_set import Subject, Views, ViewSet
from trainer.importing.classes import STRIDES
from trainer.importing.omissions import Omission, Reason, noting, reading
from trainer.importing.preparation import ImportSettings, Outcome, prepare_layout, prepare_visit
from trainer.importing.preview import EXHIBITS, Exhibit
from trainer.importing.records import Find, Source, Visit

PILOT_ROOMS = 64  # the stride and the depth scale are judged on this many
ROOMS_THAT_FIT, STRIDE_STEP = 95, 0.025  # per cent, metres
USUAL_SCALES = (1, 100, 256, 1000, 4000, 5000, 10000)

Progress = Callable[[int, int], None]  # jobs done, and all jobs


@dataclass
class Tally:
    """How often each reason left something out, with its first case."""

    counts: Counter[Reason] = field(default_factory=Counter)
    examples: dict[Reason, Omission] = field(default_factory=dict)

    def add(self, omissions: Iterable[Omission]) -> None:
        for omission in omissions:
            self.counts[omission.reason] += 1
            self.examples.setdefault(omission.reason, omission)

    def lines(self) -> list[str]:
        cases = {r: ": ".join(filter(None, (case.name, case.detail))) for r, case in self.examples.items()}
        return [f"{count} {reason} (such as {cases[reason]})" for reason, count in self.counts.most_common()]


@dataclass(frozen=True)
class Imported:
    view_set: ViewSet
    skipped: Tally
    notes: list[str]
    exhibits: list[Exhibit]


def import_views(
    source: Source,
    name: str,
    settings: ImportSettings,
    *,
    fit_stride: bool = True,
    held_out: float = 0.1,
    threads: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Imported:
    """With `fit_stride` the settings' stride is the finest that is tried. `name` is the Subject's source."""
    threads = threads or usable_cores()
    notes, tally = list(source.notes), Tally()
    tally.add(source.omissions)
    kept: list[Outcome] = []
    with closing(_stream(source, settings, threads, progress)) as stream:
        pilot = _pilot(stream)
        _check_scale(pilot, source)
        sizes = [outcome.size for outcome in pilot if outcome.size]
        stride = fitting_stride(sizes, settings.stride, settings.grid[0]) if fit_stride else settings.stride
        if stride == settings.stride:
            for outcome in chain(pilot, stream):
                tally.add(outcome.omissions)
                if outcome.views:
                    exhibit = outcome.exhibit if len(kept) < EXHIBITS else None
                    kept.append(replace(outcome, omissions=[], exhibit=exhibit))
    if stride != settings.stride:
        note = f"The stride is {stride:g} m, as too many rooms do not fit the grid at {settings.stride:g} m."
        source, settings = replace(source, notes=[*notes, note]), replace(settings, stride=stride)
        return import_views(
            source, name, settings, fit_stride=False, held_out=held_out, threads=threads, progress=progress
        )
    if not kept:
        raise InputError(f"No view could be imported: {'; '.join(tally.lines()) or 'it has no frames'}.")
    training, spare = _split(kept, held_out, settings.rng("split"), notes)
    view_set = ViewSet(_subject([o.size for o in kept if o.size], settings, name), training, spare)
    exhibits = [outcome.exhibit for outcome in kept if outcome.exhibit]
    return Imported(view_set, tally, notes, exhibits)


def _stream(
    source: Source, settings: ImportSettings, threads: int, progress: Progress
) -> Generator[Outcome, None, None]:
    """In a shuffled but repeatable order, with only a few jobs in memory.

    Threads suffice, as decoding and array work release the interpreter, and they share open zips and models.
    """
    stop = Event()

    def work(name: str, job: Callable[[], Iterable[Find]]) -> list[Outcome]:
        outcomes = [Outcome(name)]
        with noting(outcomes[0].omissions, name):
            for find in _guarded(job):
                if stop.is_set():
                    break
                if isinstance(find, Omission):
                    outcomes[0].omissions.append(find)
                elif isinstance(find, Visit):
                    outcomes.append(prepare_visit(find, settings))
                else:
                    outcomes.append(prepare_layout(find, settings))
        return outcomes

    total = len(source.jobs)
    jobs = (source.jobs[index] for index in settings.rng("order").permutation(total))
    pool = ThreadPoolExecutor(threads)
    queued: deque[Future[list[Outcome]]] = deque()
    try:
        for done in range(total):
            progress(done, total)
            queued.extend(pool.submit(work, *job) for job in islice(jobs, 2 * threads - len(queued)))
            yield from queued.popleft().result()
        progress(total, total)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _guarded(job: Callable[[], Iterable[Find]]) -> Generator[Find, None, None]:
    with reading():
        yield from job()


def _pilot(stream: Iterable[Outcome]) -> list[Outcome]:
    pilot, rooms = [], 0
    for outcome in stream:
        pilot.append(outcome)
        rooms += bool(outcome.size or any(case.reason == Reason.SCALE for case in outcome.omissions))
        if rooms == PILOT_ROOMS:
            break
    return pilot


def _check_scale(pilot: Sequence[Outcome], source: Source) -> None:
    """When most frames are off, those that pass by chance are wrong too."""
    wrong = [case for outcome in pilot for case in outcome.omissions if case.reason == Reason.SCALE]
    right = sum(len(outcome.views or ()) for outcome in pilot)
    if len(wrong) <= right:
        return
    message = f"The depth is wrong in {len(wrong)} of {len(wrong) + right} frames. In {wrong[0].name}, "
    message += f"{wrong[0].detail}."
    if source.depth_scale and (excesses := [case.excess for case in wrong if (case.excess or 0) > 0]):
        implied = source.depth_scale * float(np.median(np.array(excesses)))
        guess = min(USUAL_SCALES, key=lambda scale: abs(log(scale / implied)))
        advice = f": try --depth-scale {guess}." if guess != source.depth_scale else "; check the poses too."
        message += f" It was read at {source.depth_scale:g} units a metre{advice}"
    raise InputError(message)


def fitting_stride(sizes: Sequence[Point3], finest: float, voxels: int = GRID[0]) -> float:
    """Metres a voxel, from `finest` up, at which nearly all rooms of these sizes fit the grid."""
    side = np.percentile([max(size[:2]) for size in sizes] or [0], ROOMS_THAT_FIT, method="higher")
    if side <= finest * voxels + 1e-6:
        return finest
    return min(round(ceil(side / voxels / STRIDE_STEP - 1e-6) * STRIDE_STEP, 3), STRIDES[1])


def _subject(sizes: Sequence[Point3], settings: ImportSettings, source: str) -> Subject:
    def span(values: np.ndarray, voxels: int) -> tuple[float, float]:
        most = min(ceil(values.max() * 10 - 1e-6) / 10, round(voxels * settings.stride, 6))
        return min(max(floor(values.min() * 10 + 1e-6) / 10, 0.1), most), most

    sides = span(np.array(sizes)[:, :2], settings.grid[0])
    heights = span(np.array(sizes)[:, 2], settings.grid[2])
    return Subject(settings.room_type, settings.table.classes, settings.stride, sides, heights, source)


def _split(
    kept: Sequence[Outcome], share: float, rng: np.random.Generator, notes: list[str]
) -> tuple[Views, Views]:
    """Both are shuffled, so that a view's place does not tell which room it came from."""
    views = Views.join([outcome.views for outcome in kept if outcome.views])
    places = sorted({outcome.place for outcome in kept})
    chosen = {outcome.place for outcome in kept if outcome.held_out}
    if len(chosen) in (0, len(places)):
        count = max(1, round(share * len(places)))
        chosen = {places[index] for index in rng.permutation(len(places))[:count]}
    spare = np.repeat([o.place in chosen for o in kept], [len(o.views or ()) for o in kept])
    if len(views) == 1:
        notes.append("There is only one view, so it is also the held-out one: evaluation will mean nothing.")
        return views, views[torch.tensor([0])]
    if len(places) == 1:
        notes.append("The source does not tell rooms apart, so held-out views may show training rooms.")
        spare = rng.permutation(len(views)) < max(1, round(share * len(views)))
    training, held_out = (rng.permutation(np.flatnonzero(rows)) for rows in (~spare, spare))
    return views[torch.from_numpy(training)], views[torch.from_numpy(held_out)]
