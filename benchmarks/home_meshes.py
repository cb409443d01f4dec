"""The meshes of 52 real flats: whether they are sound, and how long they take to build and to draw.

python -m benchmarks.home_meshes check [--sheet flats.png]
python -m benchmarks.home_meshes growth
python -m benchmarks.home_meshes frames
"""

import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Annotated

import shapely
import typer

from app.render.picture import contact_sheet, offscreen_stage, render_scene
from app.render.views import orbit_view
from benchmarks.room_sets import real_flats
from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.design import HomeRequest
from engine.designer import Designer
from engine.export.formats import export
from engine.home import Home
from engine.room import Room
from engine.scene_file.homes import read_home
from tests.outside_tools import khronos_findings
from tests.shell_checks import doors_in_doorways, doubled_area, masonry_of, open_area

SLIVER = 0.02  # square metres: a strip 8 mm wide from floor to ceiling
WINDOW = (1000, 750)

Folder = Annotated[Path | None, typer.Option(help="Take furnished homes from here, and design none.")]
app = typer.Typer(add_completion=False)


def furnished_flats(folder: Path | None) -> Iterator[tuple[str, Home]]:
    if folder:
        return ((path.stem, read_home(path)) for path in sorted(folder.glob("*.json")))
    designer = Designer(device="cpu")
    return ((name, designer.design_home(HomeRequest(home, 0)).home) for name, home in real_flats().items())


def seconds(work: Callable[[], object]) -> float:
    """Of the CPU, over all threads."""
    start = time.process_time()
    work()
    return time.process_time() - start


@app.command()
def check(folder: Folder = None, sheet: Path | None = None) -> None:
    """Fails on a finding of the Khronos validator, a doubled face or door, or a hole."""
    catalogue, pictures, faults, times, doubles = Catalogue(), [], [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        paths = []
        for name, home in furnished_flats(folder):
            times.append(seconds(partial(assemble, Home.empty(dict(home.plan)), catalogue)))
            nodes = assemble(home, catalogue)
            doubles.append(doubled_area(masonry := masonry_of(nodes)))
            doors = set(doors_in_doorways(home, nodes))
            if max(doubles[-1], lacking := open_area(masonry)) > SLIVER or doors - {1}:
                faults.append(f"{name}: {doubles[-1]:.3f} m² doubled, {lacking:.3f} open, doors {doors}")
            paths.append(export(Path(scratch, f"{name}.glb"), home, catalogue)[0])
            if sheet:
                pictures.append((name, render_scene(home, catalogue, size=(480, 360))))
        faults += (
            f"{p.stem}: {found}" for p, found in zip(paths, khronos_findings(*paths), strict=True) if found
        )
    if sheet:
        contact_sheet(pictures, 8).save(sheet)
    print(f"{len(times)} flats; shell in a median of {median(times):.3f} s, at most {max(times):.3f} s")
    print(f"faces within 1 mm of each other: at most {max(doubles):.4f} m² a flat", *faults, sep="\n")
    raise typer.Exit(bool(faults))


def moved(room: Room, x: float) -> Room:
    openings = (
        replace(each, start=(each.start[0] + x, each.start[1]), end=(each.end[0] + x, each.end[1]))
        for each in room.openings or ()
    )
    return replace(room, outline=tuple((a + x, b) for a, b in room.outline), openings=tuple(openings))


@app.command()
def growth() -> None:
    """The shell of one flat, and of ten of it in a terrace."""
    catalogue, (_, other), (_, flat) = Catalogue(), *islice(real_flats().items(), 19, 21)
    assemble(other, catalogue)  # textures are made once
    left, _, right, _ = shapely.total_bounds([room.polygon for _, room in flat.plan])

    def terrace(count: int, start: float) -> Home:
        step = right - left + 0.25
        return Home.empty(
            {f"{n}_{i}": moved(room, start + i * step) for i in range(count) for n, room in flat.plan}
        )

    for count in (1, 10):
        built = seconds(partial(assemble, home := terrace(count, 7 * count), catalogue))
        again = seconds(partial(assemble, home, catalogue))
        tracemalloc.start()
        assemble(terrace(count, -500 * count), catalogue)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{len(home.rooms)} rooms: {built:.3f} s, again {again * 1000:.1f} ms, {peak:.1f} MB")


@app.command()
def frames(folder: Folder = None, flats: int = 5) -> None:
    """Once round each doll's house in 72 frames, as while dragging: no anti-aliasing, and no new shadows."""
    catalogue, stage = Catalogue(), offscreen_stage()
    window = stage.renderer.GetRenderWindow()
    window.SetSize(*WINDOW)
    stage.set_quality(fine=False)
    for name, home in islice(furnished_flats(folder), 0, flats * 10, 10):
        views = [orbit_view(home, WINDOW[0] / WINDOW[1], azimuth=5 * step) for step in range(72)]
        stage.show(assemble(home, catalogue, ceiling=True, open_doors=True), home)
        stage.look(views[0])
        first, clock, cpu = seconds(window.Render), [], []
        for view in views:
            stage.look(view)
            stage.shade_job()  # a window bakes on another thread
            start = time.perf_counter()
            cpu.append(seconds(lambda: (window.Render(), window.WaitForCompletion())))
            clock.append(time.perf_counter() - start)
        actors = stage.renderer.GetActors().GetNumberOfItems()
        print(
            f"{name}: {len(home.rooms)} rooms, {actors} actors, {1 / median(clock):.0f} frames a second; "
            f"CPU ms: first {first * 1000:.0f}, median {median(cpu) * 1000:.0f}, most {max(cpu) * 1000:.0f}"
        )


if __name__ == "__main__":
    app()
