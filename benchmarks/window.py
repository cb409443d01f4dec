"""Launch time, and how long the GUI thread is held. Run it on an idle machine, with a display.

xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.window [--launches 5] [--rounds 5]

A timer ticks every millisecond on the GUI thread; a hold is the gap between two ticks. The work is done once
behind the plan, which shows what the engine and files cost, and once in 3D, which adds drawing.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import typer
from PySide6.QtCore import Qt, QTimer

from app.studio import designing, editing
from app.studio.darkroom import Darkroom
from app.studio.exporting import Export, export_steps
from tests.app.window.driver import Driver, pause, private_window

LONGEST_HOLD_MS = 50
LAUNCH_TARGETS = {"a window": 1.5, "a furnished room": 5.0}
LAUNCH = """
import time
import app.cli
from PySide6.QtCore import QEventLoop
from app.launch import start
application, window = start(None)
def wait(condition):
    while not condition():
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
wait(window.windowHandle().isExposed)
print(time.process_time(), flush=True)
wait(lambda: window.studio.state.look and window.canvas.viewport)
window.canvas.viewport.plotter.repaint()
print(time.process_time(), flush=True)
window.close()
"""


def verdict(value: float, target: float) -> str:
    return f"target {target:g}: {'met' if value <= target else 'MISSED'}"


def launch_seconds() -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | {f"XDG_{name}_HOME": home for name in ("CONFIG", "DATA", "STATE")}
        started = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", LAUNCH], stdout=subprocess.PIPE, env=variables
        ) as process:
            return [(time.perf_counter() - started, float(busy)) for busy in process.stdout or ()]


def longest_hold(user: Driver, work: Callable[[], object]) -> list[float]:
    """From the start of `work` until the window is at rest: milliseconds by the clock, and of its own CPU."""
    ticks = [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    work()
    user.rest()
    timer.stop()
    return (1000 * np.diff(ticks, axis=0).max(0)).tolist()


def kinds_of_work(user: Driver, folder: Path) -> dict[str, Callable[[], object]]:
    studio, window = user.studio, user.window

    def sweep(command: Callable[[float], object]) -> None:
        for step in range(1, 10):
            command(step / 10)
            pause(30)
        studio.end_gesture()

    def blend() -> None:
        for slot in range(2):
            designing.generate(studio)
            user.settle()
            designing.pin(studio, slot, studio.draft)
            pause(1)
        sweep(lambda share: designing.browse(studio, (share, 0.0)))

    def drag() -> None:
        editing.select(studio, user.scene.pieces[0].name)
        pause(1)
        sweep(lambda _: editing.nudge(studio, (0.03, 0.03)))

    def export(name: str, count: int | None = None) -> None:
        order = Export(folder / name, count)
        studio.engine.submit("export", export_steps(order, studio.draft, studio.workshop, Darkroom(())))

    return {
        "new room and its gallery": window.files.new,
        "generate": partial(designing.generate, studio),
        "drag λ": partial(sweep, lambda share: designing.set_collision_weight(studio, 10 * share)),
        "pin and scrub": blend,
        "drag a piece": drag,
        "save": partial(window.files.save, folder / "room.json"),
        "open": partial(window.files.open, folder / "room.json"),
        "export GLB": partial(export, "room.glb"),
        "export 5 OBJs": partial(export, "room.obj", 5),
    }


def main(launches: int = 5, rounds: int = 5) -> None:
    times = np.array([launch_seconds() for _ in range(launches)]).reshape(-1, 2, 2).transpose(1, 2, 0)
    for name, (seconds, busy), target in (
        zip(LAUNCH_TARGETS, times, LAUNCH_TARGETS.values(), strict=True) if launches else ()
    ):
        figures = f"median {median(seconds):.2f} s ({median(busy):.2f} of CPU)"
        print(f"launch to {name:17} {figures}; {verdict(median(seconds), target)}", flush=True)
    with private_window() as (user, folder):
        for viewpoint in ("plan", "orbit") if rounds else ():
            user.studio.document.update(viewpoint=viewpoint)
            user.rest()
            print("\nLongest hold,", "behind the plan" if viewpoint == "plan" else "with 3D drawing")
            work = kinds_of_work(user, folder)
            longest = np.array([[longest_hold(user, each) for each in work.values()] for _ in range(rounds)])
            for name, (gaps, busy) in zip(work, longest.transpose(1, 2, 0), strict=True):
                judged = verdict(max(gaps), LONGEST_HOLD_MS) if viewpoint == "plan" else ""
                figures = (
                    f"median {median(gaps):4.0f} ms ({median(busy):3.0f} of CPU), worst {max(gaps):4.0f}"
                )
                print(f"  {name:26} {figures}  {judged}", flush=True)
        if rounds:
            viewport, started = user.viewport, time.perf_counter()
            for _ in range(20):
                viewport.hurry()
                viewport.aim(viewport.orbit.turned(3, 0))
                viewport.plotter.repaint()
                pause(0)
            print(f"\norbiting: {20 / (time.perf_counter() - started):.0f} frames a second")


if __name__ == "__main__":
    typer.run(main)
