"""Launch time, and how long the GUI thread is held. Run it on an idle machine, with a display.

export OPENBLAS_NUM_THREADS=1    # as `roomsmith` does
xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.window [--launches 5] [--rounds 3]

A timer ticks every millisecond on the GUI thread; a hold is the gap between two ticks. The work is done
behind the plan, which shows what the engine and files cost, then in 3D, which adds drawing, on a small and a
large room. "All" is the processor time of every thread until the window is at rest, gallery included.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
import typer
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer

from app.controllers import designing, editing
from app.controllers.controller import default_room
from app.controllers.exporting import Export, export_steps
from app.controllers.picture_process import PictureProcess
from app.state.draft import Saved
from app.state.home_draft import SavedHome
from engine.editing.built_in_homes import built_in_homes
from engine.editing.shifting import shifted_room
from engine.home import Home
from engine.room import Room
from engine.scene import Scene
from engine.tables.room_types import room_types
from tests.app.window.driver import Driver, pause, private_window

CROWD = 150
LAUNCH_STAGES = ("a window", "a furnished room", "a ready engine")
LAUNCH = """
import app.cli
from PySide6.QtCore import QEventLoop
from app.launch import start
application, window = start(None)
def wait(condition):
    while not condition():
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
wait(window.windowHandle().isExposed)
print(flush=True)
wait(lambda: window.controller.state.drawable and window.canvas.viewport)
window.canvas.viewport.plotter.grabFramebuffer()
print(flush=True)
wait(lambda: not window.controller.state.working)
print(flush=True)
window.close()
"""


def launch_seconds(home: str) -> list[float]:
    """To each of `LAUNCH_STAGES`."""
    variables = os.environ | {f"XDG_{name}_HOME": home for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", LAUNCH], stdout=subprocess.PIPE, env=variables) as process:
        return [time.perf_counter() - started for _ in process.stdout or ()]


def measured(user: Driver, work: Callable[[], object]) -> list[float]:
    """Milliseconds: the longest hold by the clock and in the GUI thread's CPU, and all the CPU spent."""
    started = time.process_time()
    ticks = [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    work()
    user.rest()
    timer.stop()
    return [*(1000 * np.diff(ticks, axis=0).max(0)).tolist(), 1000 * (time.process_time() - started)]


def crowded(scene: Scene) -> Scene:
    """Its pieces over and over, scattered with no regard for faults."""
    spots = np.random.default_rng(0).uniform(0.1, 0.9, (CROWD, 2)) * scene.room.polygon.bounds[2:]
    pieces = (
        replace(piece, name=f"{piece.label}_{number}", position=(x, y, piece.bottom))
        for number, (piece, (x, y)) in enumerate(zip(cycle(scene.pieces), spots.tolist()))
    )
    return replace(scene, pieces=tuple(pieces))


def kinds_of_work(user: Driver, folder: Path, room: Room, *, crowd: bool) -> dict[str, Callable[[], object]]:
    controller, window = user.controller, user.window

    def sweep(command: Callable[[float], object]) -> None:
        for step in range(1, 10):
            command(step / 10)
            pause(30)
        controller.end_gesture()

    def blend() -> None:
        for slot in range(2):
            designing.generate(controller)
            user.settle()
            designing.pin(controller, slot, controller.draft)
            pause(1)
        sweep(lambda share: designing.browse(controller, (share, 0.0)))

    def drag() -> None:
        editing.select(controller, user.scene.pieces[0].name)
        pause(1)
        sweep(lambda _: editing.nudge(controller, (0.03, 0.03)))

    def export(name: str, count: int | None = None) -> None:
        job = Export(folder / name, count)
        controller.engine.submit(
            "export", export_steps(job, controller.draft, controller.backend, PictureProcess(()))
        )

    def point_about() -> None:
        view = user.viewport if user.viewport.isVisible() else window.canvas.plan
        sweep(lambda share: user.hover(view, QPointF(share * view.width(), view.height() / 2)))

    def show(content: str) -> None:
        controller.document.update(content=content)

    designs: dict[str, Callable[[], object]] = {
        "new room and its gallery": partial(window.files.load, Saved(Scene(room, ())), None),
        "generate": partial(designing.generate, controller),
        "drag λ, 9 steps": partial(
            sweep, lambda share: designing.set_collision_weight(controller, 10 * share)
        ),
        "pin and scrub, 9 steps": blend,
        "show the volume": partial(show, "split"),
        "show the furniture": partial(show, "furnished"),
        "export 5 OBJs": partial(export, "room.obj", 5),
    }
    crowding: dict[str, Callable[[], object]] = {
        f"open {CROWD} pieces": lambda: window.files.load(Saved(crowded(user.scene)), None)
    }
    crowding["drag one of them, 9 steps"] = drag
    edits: dict[str, Callable[[], object]] = {
        "point, 9 steps": point_about,
        "drag a piece, 9 steps": drag,
        "duplicate": partial(editing.duplicate, controller),
        "undo": controller.history.undo,
        "save": partial(window.files.save, folder / "room.json"),
        "open": partial(window.files.open, folder / "room.json"),
        "export GLB": partial(export, "room.glb"),
    }
    return designs | edits | (crowding if crowd else {})


def work_on_home(user: Driver, folder: Path, flats: int) -> dict[str, Callable[[], object]]:
    """On a row of two-bedroom flats."""
    controller, files, flat = user.controller, user.window.files, built_in_homes()["Two-bedroom flat"]
    rooms = {
        f"{name}_{number}": shifted_room(room, (12.0 * (number % 4), 11.0 * (number // 4)))
        for number in range(flats)
        for name, room in flat.plan
    }

    def point_about() -> None:
        view = user.viewport if user.viewport.isVisible() else user.window.canvas.home_plan
        for step in range(1, 10):
            user.hover(view, QPointF(step / 10 * view.width(), view.height() / 2))
            pause(30)

    return {
        "new home and its gallery": partial(files.load, SavedHome(Home.empty(rooms)), None),
        "point, 9 steps": point_about,
        "take a room in hand": partial(controller.take, next(iter(rooms))),
        "generate that room": partial(designing.generate, controller),
        "back to the whole": partial(controller.take, None),
        "save": partial(files.save, folder / "home.json"),
        "open": partial(files.open, folder / "home.json"),
    }


def orbit_rate(user: Driver, frames: int = 20) -> float:
    """Of frames that reach the screen: Qt may merge requests to repaint."""
    viewport, shown, started = user.viewport, QEventLoop(), time.perf_counter()
    viewport.plotter.frameSwapped.connect(shown.quit)
    for _ in range(frames):
        viewport.draw_coarsely()
        viewport.aim(viewport.orbit.turned(3, 0))
        shown.exec()
    return frames / (time.perf_counter() - started)


def press_to_picture(user: Driver, *, rested: bool) -> float:
    """Milliseconds from G to the first frame of the new design. Unless `rested`, no idea is ready for it."""
    controller, plotter, shown = user.controller, user.viewport.plotter, QEventLoop()
    user.rest()
    controller.next_seed += 0 if rested else 1000
    before, started, seconds = user.state.shown, time.perf_counter(), []

    def note() -> None:
        if user.state.shown is not before and not user.viewport.stage.lacks_shade:
            seconds.append(time.perf_counter() - started)
            shown.quit()

    plotter.frameSwapped.connect(note)
    designing.generate(controller)
    shown.exec()
    plotter.frameSwapped.disconnect(note)
    return 1000 * seconds[0]


def main(launches: int = 5, rounds: int = 3, flats: int = 1, only: str = "") -> None:
    """The home has 8 rooms for each of `flats`. With `only`, just the parts whose title has that word."""
    with tempfile.TemporaryDirectory() as home:
        times = [launch_seconds(home) for _ in range(launches)]
    for name, first, *later in zip(LAUNCH_STAGES, *times, strict=True) if launches > 1 else ():
        print(f"launch to {name:17} {first:.2f} s the first time, then {median(later):.2f} s", flush=True)
    if not rounds:
        return
    with private_window() as (user, folder):
        small, most = default_room(room_types()["bedroom"]), room_types()["living_room"].sides[1]
        for title, viewpoint, room in (
            ("A bedroom, behind the plan", "plan", small),
            ("A bedroom, with 3D drawing", "orbit", small),
            ("A large living room, with 3D drawing", "orbit", Room.rectangle("living_room", most, most - 1)),
            ("A home, behind the plan", "plan", None),
            ("A home, with 3D drawing", "orbit", None),
        ):
            if only not in title:
                continue
            user.controller.document.update(viewpoint=viewpoint)
            user.rest()
            print(f"\n{title:38} {'median hold':>11} {'its CPU':>8} {'worst':>6} {'all':>6}  (ms)")
            work = (
                kinds_of_work(user, folder, room, crowd=room is not small)
                if room
                else work_on_home(user, folder, flats)
            )
            if viewpoint == "orbit":
                next(iter(work.values()))()
                user.rest()
                print(f"  orbiting: {orbit_rate(user):.0f} frames a second")
                ready, cold = ([press_to_picture(user, rested=r) for _ in range(5)] for r in (True, False))
                print(f"  G to the picture: {median(ready):.0f} ms; with no idea ready {median(cold):.0f} ms")
            runs = np.array([[measured(user, each) for each in work.values()] for _ in range(rounds)])
            for name, (gaps, busy, spent) in zip(work, runs.transpose(1, 2, 0), strict=True):
                row = f"{median(gaps):11.0f} {median(busy):8.0f} {max(gaps):6.0f} {median(spent):6.0f}"
                print(f"  {name:36} {row}", flush=True)
            if viewpoint == "orbit" and room not in (None, small):
                print(f"  orbiting {CROWD} pieces: {orbit_rate(user):.0f} frames a second")


if __name__ == "__main__":
    typer.run(main)
