"""A long seeded run of random actions in the real window.

xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.window_soak [--actions 2000] [--seed 0]

It fails on an exception, on a stale result, on a leftover actor, and on growth in widgets or memory over the
run's second half. In the first half the bounded caches are still filling.
"""

import gc
import logging
import sys

import psutil
import typer
from PySide6.QtCore import QObject

from tests.app.window.driver import private_window
from tests.app.window.monkey import Monkey, check_screen

CHECKPOINTS = 8
MOST_GROWTH = 0.05


class Failures(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1
        print(self.format(record), file=sys.stderr)


def main(actions: int = 2000, seed: int = 0) -> None:
    with private_window() as (user, folder):
        logging.getLogger().addHandler(failures := Failures())
        monkey, sizes = Monkey(user, seed, folder), []
        for checkpoint in range(1, CHECKPOINTS + 1):
            for _ in range(actions // CHECKPOINTS):
                monkey.act()
            user.settle()
            check_screen(user)
            gc.collect()
            megabytes = psutil.Process().memory_info().rss / 1e6
            objects = len(user.window.findChildren(QObject))
            actors = user.viewport.stage.renderer.GetViewProps().GetNumberOfItems()
            sizes.append((megabytes, objects))
            done = checkpoint * (actions // CHECKPOINTS)
            print(f"{done:5} actions: {megabytes:5.0f} MB, {objects} Qt objects, {actors} actors", flush=True)
    growth = [end / middle - 1 for middle, end in zip(sizes[CHECKPOINTS // 2 - 1], sizes[-1], strict=True)]
    print(f"{monkey.while_busy} actions met a busy engine; {failures.count} exceptions")
    print(f"growth in the second half: memory {growth[0]:+.1%}, Qt objects {growth[1]:+.1%}")
    raise typer.Exit(int(failures.count > 0 or max(growth) > MOST_GROWTH))


if __name__ == "__main__":
    typer.run(main)
