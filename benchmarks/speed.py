"""Times of the engine and of `roomsmith generate`. Run it on an idle machine.

python -m benchmarks.speed [--count 40] [--batch 1000]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from statistics import median
from typing import Annotated, Any

import numpy as np
import psutil
import torch
import typer

from benchmarks.room_sets import SHARED, shared_script
from engine.designer import Design, Designer, Request
from engine.model_file import load_model, shipped_model_path
from engine.room import Room
from engine.search.drawing import Canvas
from engine.tables import room_types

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
        f"{work:40} median {median(times):6.1f} ms, slowest {max(times):6.0f}; target {target:.0f}: {verdict}"
    )


def usual_room(room_type: str) -> Room:
    return Room.rectangle(room_type, *room_types()[room_type].default_size)


def time_designs(designer: Designer, count: int) -> None:
    targets = dict.fromkeys(room_types(), 160.0) | {"bedroom": 80.0}
    if SHARED.is_dir():
        yardstick = median(milliseconds([shared_script("plain_retrieval").seconds] * 3))
        targets["bedroom"] = yardstick / 6
        print(f"plain_retrieval.py takes {yardstick:.0f} ms; a bedroom may take a sixth of that")
    for room_type, target in targets.items():
        room = usual_room(room_type)
        designer.design(Request(room, count))  # loads the model and the catalogue's shapes
        show(
            f"{room_type} from a seed",
            milliseconds(partial(designer.design, Request(room, s)) for s in range(count)),
            target,
        )


def time_browsing(designer: Designer, room_type: str, count: int) -> None:
    room = usual_room(room_type)
    firsts = [designer.design(Request(room, seed)) for seed in range(max(2, count // 8))]
    weights = (0.0, 0.3, 2.0, 5.0)
    show(
        f"{room_type}: new λ",
        milliseconds(partial(designer.refurnish, d, w) for d in firsts for w in weights),
        16,
    )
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
    print(
        f"generate --count {count}: {seconds:.1f} s on {sum(busy.values()) / seconds:.2f} cores; "
        f"{memory[len(memory) // 2]:.0f} MB half way, {max(memory):.0f} MB at most; limit 1500"
    )


def time_gpu() -> None:
    if not torch.cuda.is_available():
        print("volumes a second on a GPU: not measured, as there is none")
        return
    model = load_model(shipped_model_path("bedroom"), "cuda")
    canvas = Canvas(model, usual_room("bedroom"))
    latents = torch.randn(2048, model.latent_size, device="cuda")
    plans = torch.from_numpy(canvas.plan(None)).cuda().expand(len(latents), -1, -1)

    def draw() -> None:
        model.probabilities(latents, plans, canvas.frame.shape[2])
        torch.cuda.synchronize()

    rate = 1000 * len(latents) / median(milliseconds([draw] * 9))
    print(f"volumes a second on a GPU: {rate:,.0f}; target 20,000")


def main(
    count: Annotated[int, typer.Option(help="Seeds for each figure.")] = 40,
    batch: Annotated[int, typer.Option(help="Scenes for `generate`; 0 leaves it out.")] = 1000,
) -> None:
    designer = Designer()
    time_designs(designer, count)
    for room_type in room_types():
        time_browsing(designer, room_type, count)
    ask_help = partial(subprocess.run, [*ROOMSMITH, "--help"], check=True, capture_output=True)
    show("roomsmith --help", milliseconds([ask_help] * 5), 300)
    if batch:
        time_batch(batch)
    time_gpu()


if __name__ == "__main__":
    typer.run(main)
