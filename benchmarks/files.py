"""Time and size of exports, and the time to open a large indexed library.

python -m benchmarks.files [--rooms 20] [--models 10000] [--validate]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Annotated

import numpy as np
import typer

from benchmarks.room_sets import usual_room
from engine.design import Request
from engine.designer import Designer
from engine.export.formats import FORMATS, export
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


def exports(folder: Path, rooms: int, validate: bool) -> None:
    """GLB goes first, so its time includes making each new room's meshes."""
    designer = Designer(device="cpu")
    for name in designer.room_types:
        designs = [designer.design(Request(usual_room(name), seed)) for seed in range(rooms)]
        for suffix in (suffix for suffix, kind in FORMATS.items() if kind.content != "picture"):
            times, sizes = [], []
            for seed, design in enumerate(designs):
                start, path = time.perf_counter(), folder / f"{name}-{seed}{suffix}"
                files = export(path, design.scene, designer.catalogue, volume=design.volume)
                times.append(1000 * (time.perf_counter() - start))
                sizes.append(sum(file.stat().st_size for file in files) / 1e6)
            print(
                f"{name:12}{suffix:6}{rooms:4} rooms: median {median(times):4.0f} ms,"
                f" most {max(times):4.0f} ms; median {median(sizes):.2f} MB, most {max(sizes):.2f} MB"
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
