"""Time and size of exports, and the time to open a large indexed library.

python -m benchmarks.files [--rooms 20] [--models 10000] [--validate]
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
from typing import Annotated

import numpy as np
import typer

from engine.design import Request
from engine.designer import Designer
from engine.errors import CannotFurnishError
from engine.export.formats import FORMATS, export
from engine.networks.model_file import shipped_model_path
from engine.room import Room
from engine.tables.room_types import room_types
from tests.made_up_models import chair, obj_text, write_tree
from tests.outside_tools import khronos_findings

# In a new process, as a user meets it. Prints the seconds to import, and then to open.
_OPEN = """
import sys, time
start = time.perf_counter()
from engine.libraries.registry import open_library
imported = time.perf_counter()
assert len(open_library(sys.argv[1]).entries) == int(sys.argv[2])
print(imported - start, time.perf_counter() - imported)
"""


def timed(work: Callable[[], list[Path]]) -> tuple[float, list[Path]]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def exports(folder: Path, rooms: int, validate: bool) -> None:
    """GLB goes first, so its time includes making each new room's meshes."""
    designer = Designer(device="cpu")
    for name, kind in room_types().items():
        if not shipped_model_path(name).exists():
            continue
        results: dict[str, list[tuple[float, int]]] = {suffix: [] for suffix in FORMATS}
        for seed in range(rooms):
            try:
                design = designer.design(Request(Room.rectangle(name, *kind.default_size), seed))
            except CannotFurnishError:
                continue
            for suffix in FORMATS:
                path = folder / f"{name}-{seed}{suffix}"
                seconds, files = timed(
                    partial(export, path, design.scene, designer.catalogue, volume=design.volume)
                )
                results[suffix].append((seconds, sum(file.stat().st_size for file in files)))
        for suffix, rows in results.items():
            if rows:
                times, sizes = zip(*rows, strict=True)
                print(
                    f"{name:12}{suffix:6}{len(rows):4} rooms: median {1e3 * median(times):4.0f} ms,"
                    f" most {1e3 * max(times):4.0f} ms;"
                    f" median {median(sizes) / 1e6:.2f} MB, most {max(sizes) / 1e6:.2f} MB"
                )
    if validate:
        findings = khronos_findings(*folder.glob("*.glb"))
        print(
            f"Khronos validator: {sum(map(bool, findings))} of {len(findings)} GLBs have errors or warnings"
        )


def library(folder: Path, models: int) -> None:
    vertices, quads = chair()
    scales = np.random.default_rng(0).uniform(0.9, 1.1, (models, 3))
    files = {f"chair/{n}.obj": obj_text((vertices * scale, quads)) for n, scale in enumerate(scales)}
    command = [sys.executable, "-c", _OPEN, str(write_tree(folder / "library", files)), str(models)]
    settings = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    first, *later = (
        [float(word) for word in subprocess.check_output(command, env=settings).split()] for _ in range(6)
    )
    importing, opening = (median(column) for column in zip(*later, strict=True))
    print(f"{models} models: index {first[1]:.1f} s; opens in {opening:.2f} s + {importing:.2f} s imports")


def main(
    rooms: Annotated[int, typer.Option(help="Rooms of each type.")] = 20,
    models: Annotated[int, typer.Option(help="Models in the library.")] = 10_000,
    validate: Annotated[bool, typer.Option(help="Check every GLB with the Khronos validator.")] = False,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if rooms:
            exports(Path(folder), rooms, validate)
        if models:
            library(Path(folder), models)


if __name__ == "__main__":
    typer.run(main)
