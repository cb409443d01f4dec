"""Times of the engine and of `roomsmith generate`. Run it on an idle machine.

python -m benchmarks.speed [--count 40] [--batch 1000]

Exports and a library's index are timed by benchmarks.files, and a GPU by benchmarks.training.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import numpy as np
import psutil
import typer

from benchmarks.furnishing import scaling
from benchmarks.room_sets import SHARED, flat_scenes, spread, usual_room
from engine.designer import Design, Designer, Request
from engine.errors import CannotFurnishError
from engine.room import Room
from engine.tables.room_types import room_types
from engine.wishes import Wish

ROOMSMITH = [sys.executable, "-m", "app.cli"]


def milliseconds(calls: Iterable[Callable[[], Any]]) -> list[float]:
    times = []
    for call in calls:
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return times


def show(work: str, times: list[float], target: float) -> None:
    verdict = "met" if median(times) <= target else "MISSED"
    print(
        f"{work:42} median {median(times):6.1f} ms, slowest {max(times):6.0f}; target {target:.0f}: {verdict}"
    )


def time_designs(designer: Designer, count: int) -> None:
    targets = dict.fromkeys(room_types(), 50.0) | {"bedroom": 28.0}
    if SHARED.is_dir():
        plain = [sys.executable, str(SHARED / "plain_retrieval.py")]  # in this process, up to 4 times slower
        yardstick = 1000 * median(float(subprocess.check_output(plain).split()[0]) for _ in range(3))
        targets["bedroom"] = yardstick / 10
        print(f"plain_retrieval.py takes {yardstick:.0f} ms; a bedroom may take a tenth of that")
    for room_type, target in targets.items():
        room = usual_room(room_type)
        designer.design(Request(room, count))  # loads the model and the catalogue's shapes
        times = milliseconds(partial(designer.design, Request(room, seed)) for seed in range(count))
        show(f"{room_type} from a seed", times, target)


def time_odd_requests(designer: Designer, room_type: str, count: int) -> None:
    """Rooms at the ends of the range, and those of real flats with their doors and windows."""
    (least, most), rng = room_types()[room_type].sides, np.random.default_rng(count)
    homes = (
        [scene.room for scene in spread(flat_scenes(room_type), count).values()] if SHARED.is_dir() else []
    )

    def rectangles(low: float, high: float) -> list[Request]:
        sides = rng.uniform(low, high, (count, 2)).round(2).tolist()
        return [Request(Room.rectangle(room_type, *size), seed) for seed, size in enumerate(sides)]

    def around(room: Room, **marks: Any) -> Request:
        main = designer.design(Request(room, 1000)).scene.pieces[0]
        return Request(room, keep=(replace(main, **marks),))

    def attempt(request: Request) -> None:
        with suppress(CannotFurnishError):  # a refusal takes the longest, so it counts too
            designer.design(request)

    requests = {
        "small": rectangles(1.1 * least, 1.4 * least),
        "large": rectangles(0.8 * most, most),
        "homes": [Request(room) for room in homes],
        "homes, wishes": [Request(room, wishes=(Wish("cabinet"), Wish.forbid("picture"))) for room in homes],
        "homes, a lock": [around(room, locked=True) for room in homes],
        "homes, a piece of one's own": [around(room, owned=True) for room in homes],
    }
    for title, some in ((title, some) for title, some in requests.items() if some):
        times = milliseconds(partial(attempt, request) for request in some)
        show(f"{room_type}: {title}", times, 60 if some[0].wishes or some[0].keep else 50)


def time_browsing(designer: Designer, room_type: str, count: int) -> None:
    room = usual_room(room_type)
    firsts = [designer.design(Request(room, seed)) for seed in range(max(2, count // 8))]
    weights = (0.0, 0.3, 2.0, 5.0)
    times = milliseconds(partial(designer.refurnish, first, w) for first in firsts for w in weights)
    show(f"{room_type}: new λ", times, 16)
    volumes, steps = [], []
    for a, other in pairwise(firsts):
        pins = a, designer.design(Request(room, 1000 + firsts.index(other)).holding(a))
        path = [(1 - t, t) for t in np.linspace(0, 1, 12)[1:-1]]
        volumes += milliseconds(partial(designer.blend_volume, pins, point) for point in path)
        previous: Design = a
        for point in path:
            start = time.perf_counter()
            previous = designer.blend(pins, point, previous=previous)
            steps.append(1000 * (time.perf_counter() - start))
    show(f"{room_type}: blend step, volume", volumes, 16)
    show(f"{room_type}: blend step, furnished", steps, 50)


def time_batch(count: int) -> None:
    """Memory is the resident sum over all processes, so shared libraries count more than once."""
    with tempfile.TemporaryDirectory() as folder:
        start, memory = time.perf_counter(), []
        busy: dict[int, float] = {}
        batch = psutil.Popen([*ROOMSMITH, "generate", "--count", str(count), "--out", folder])
        while batch.poll() is None:
            try:
                family = [batch, *batch.children(recursive=True)]
                memory.append(sum(process.memory_info().rss for process in family) / 1e6)
                busy |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
            except psutil.Error:
                continue  # a process ended while it was being read
            time.sleep(0.25)
        seconds = time.perf_counter() - start
        written = len(list(Path(folder).glob("*.json")))
    cores, half_way = sum(busy.values()) / seconds, max(memory[: len(memory) // 2 + 1])
    met = written == count and seconds <= 0.015 * count and max(memory) < min(1.1 * half_way, 1500)
    print(
        f"generate --count {count}: {written} scenes in {seconds:.1f} s on {cores:.2f} cores; "
        f"{half_way:.0f} MB by half way, {max(memory):.0f} MB at most; "
        f"target 15 ms a scene, within 10% of half way and under 1500 MB: {'met' if met else 'MISSED'}"
    )


def main(
    count: Annotated[int, typer.Option(help="Seeds for each figure.")] = 40,
    batch: Annotated[int, typer.Option(help="Scenes for `generate`; 0 leaves it out.")] = 1000,
) -> None:
    designer = Designer()
    time_designs(designer, count)
    for room_type in room_types():
        time_browsing(designer, room_type, count)
        time_odd_requests(designer, room_type, max(2, count // 4))
    print(f"retrieval: {scaling('bedroom', count)}; target 3x")
    ask_help = partial(subprocess.run, [*ROOMSMITH, "--help"], check=True, capture_output=True)
    show("roomsmith --help", milliseconds([ask_help] * 5), 300)
    if batch:
        time_batch(batch)


if __name__ == "__main__":
    typer.run(main)
