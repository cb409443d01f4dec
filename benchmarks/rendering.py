"""The rate of `roomsmith render`, and the time that a photograph takes. Both run as commands, start and all.

python -m benchmarks.rendering [--rooms 30] [--jobs N] [--no-photograph] [--size 1280x800] [--quality draft]
"""

import os
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from engine.designer import Designer, Request
from engine.room import Room
from engine.scene_file import write_scene
from engine.tables.room_types import room_types

CAMERAS = 4


def timed(*words: object) -> tuple[float, float]:
    """Seconds by the clock, and of all cores together."""
    before = os.times()
    subprocess.run([sys.executable, "-m", "app.cli", *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])


def main(
    rooms: int = 30, jobs: int = 0, photograph: bool = True, size: str = "1280x800", quality: str = "draft"
) -> None:
    designer = Designer()
    with TemporaryDirectory() as name:
        paths = [Path(name, f"{seed}.json") for seed in range(rooms)]
        for seed, (path, row) in enumerate(zip(paths, cycle(room_types().values()), strict=False)):
            write_scene(
                path, designer.design(Request(Room.rectangle(row.name, *row.default_size), seed)).scene
            )
        for number, (title, words) in enumerate((("with colour", ()), ("with none", ("--no-color",)))):
            options = (
                "--cameras",
                CAMERAS,
                "--out",
                Path(name, f"frames{number}"),
                *["--jobs", jobs] * bool(jobs),
            )
            clock, cpu = timed("render", *paths, *options, *words)
            rates = f"{rooms * CAMERAS / clock:.1f} a second, {rooms * CAMERAS / cpu:.1f} a CPU second"
            print(f"{rooms * CAMERAS} frames {title}: {rates}")
        if photograph:
            clock, cpu = timed(
                "photograph", paths[0], Path(name, "a.jpg"), "--size", size, "--quality", quality
            )
            print(f"A photograph of {size}, {quality}: {clock:.1f} s, {cpu:.1f} CPU s")


if __name__ == "__main__":
    typer.run(main)
