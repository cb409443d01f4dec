"""Processor time to list the catalogue, mesh a room and draw it, and the size of its GLB.

python -m benchmarks.drawing [--rooms 5] [--type bedroom]
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Annotated

import pyvista
import typer

from app.render.stage import Stage
from app.render.views import orbit_view
from benchmarks.room_sets import usual_room
from engine.building.assembly import assemble
from engine.catalogue.builtin import BuiltinLibrary
from engine.designer import Designer, Request
from engine.export.formats import encode
from engine.tables.room_types import room_types

WINDOW = (900, 650)


def main(rooms: int = 5, types: Annotated[list[str] | None, typer.Option("--type")] = None) -> None:
    figures: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        figures[f"{name}, ms"].append(1000 * (time.process_time() - start))

    with timed("list all entries and their shapes"):
        library = BuiltinLibrary()
        library.shapes(library.entries)
    print(f"{len(library.entries)} entries of {len({entry.design for entry in library.entries})} designs")

    designer, plotter = Designer(), pyvista.Plotter(off_screen=True, window_size=list(WINDOW))
    stage, window = Stage(plotter), plotter.render_window
    assert window is not None

    def frame(name: str) -> None:
        with timed(name):
            window.Render()
            window.WaitForCompletion()

    for name in types or room_types():
        for seed in range(rooms):
            scene = designer.design(Request(usual_room(name), seed)).scene
            with timed("mesh a new room"):
                nodes = assemble(scene, designer.catalogue)
            stage.show(nodes, scene.room)
            stage.look(orbit_view(scene, WINDOW[0] / WINDOW[1]))
            stage.set_quality(fine=True)
            frame("its first frame, shadows included")
            frame("a frame at rest")
            stage.set_quality(fine=False)
            window.Render()
            frame("a frame while dragging")
            (glb,) = encode(Path("room.glb"), scene, designer.catalogue).values()
            figures[f"{name} triangles"].append(sum(len(part.faces) for node in nodes for part in node.parts))
            figures[f"{name} GLB, kB"].append(len(glb) / 1000)
    plotter.close()
    for name, values in figures.items():
        print(f"{name:42} median {median(values):7.0f}   most {max(values):7.0f}")


if __name__ == "__main__":
    typer.run(main)
