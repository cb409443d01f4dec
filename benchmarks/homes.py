"""52 real flats furnished whole: soundness by the independent checker, the household, and time."""

import time
import tracemalloc
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.flats import lacks
from benchmarks.room_sets import outside_judge, real_flats, usual_room
from engine.designer import Designer, HomeRequest, Request
from engine.editing.shifting import shifted_room
from engine.home import Home
from engine.rules.home_check import unreached
from engine.scene_file.homes import home_from_dict, home_to_dict, write_home
from engine.tables.room_types import room_types
from engine.wishes import Wish


def terrace(flat: Home, count: int) -> Home:
    """So many copies of a flat in a row, a wall apart."""
    xs = [x for _, room in flat.plan for x, _ in room.outline]
    step = max(xs) - min(xs) + 0.3
    return Home.empty(
        {f"{name} {n}": shifted_room(room, (n * step, 0)) for n in range(count) for name, room in flat.plan}
    )


def growth(designer: Designer, flat: Home) -> None:
    for count in (1, 10):
        data, start = home_to_dict(terrace(flat, count)), time.perf_counter()
        home_to_dict(designer.design_home(HomeRequest(home_from_dict(data))).home)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        home_to_dict(designer.design_home(HomeRequest(home_from_dict(data), 1)).home)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(
            f"{len(data['rooms'])} rooms read, furnished and written: {seconds:.2f} s, {peak:.0f} MB at most"
        )


def main(
    seed: int = 0,
    out: Annotated[Path | None, typer.Option(help="A folder for the furnished homes.")] = None,
    tenfold: Annotated[bool, typer.Option(help="Also one flat against ten in a row.")] = False,
) -> None:
    designer, judge, flats = Designer(device="cpu"), outside_judge(), real_flats()
    for room_type in room_types():  # loads each model
        designer.design(Request(usual_room(room_type)))
    seconds, tally = [], Counter[str]()
    for name, flat in flats.items():
        start = time.perf_counter()
        design = designer.design_home(HomeRequest(flat, seed))
        seconds.append(time.perf_counter() - start)
        home = design.home
        faults = {room: found for room, scene in home.rooms.items() if (found := judge(scene))}
        if faults or design.problems:
            print(name, faults, dict(design.problems))
        tally["sound in every room"] += not faults
        tally["with every room reached"] += not unreached(home)
        tally["in one style"] += len({scene.style for scene in home.rooms.values()}) == 1
        pieces = [piece for scene in home.rooms.values() for piece in scene.pieces]
        tally.update(
            f"with {Wish(one).count(pieces)} {one}"
            for one in ("dining_table", "washing_machine", "double_bed")
        )
        tally.update(
            f"rooms: {s.room.type} with no {lack}"
            for s in home.rooms.values()
            if s.pieces
            for lack in lacks(s)
        )
        if out:
            out.mkdir(parents=True, exist_ok=True)
            write_home(out / f"{name}.json", home)
    for words, count in sorted(tally.items()):
        print(count, words)
    print(f"{len(flats)} flats: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    if tenfold:
        growth(designer, sorted(flats.values(), key=lambda flat: len(flat.rooms))[len(flats) // 2])


if __name__ == "__main__":
    typer.run(main)
