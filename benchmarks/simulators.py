"""Export rooms and homes at clutter 1, and try the files in MuJoCo and in the validators.

python -m benchmarks.simulators [--rooms 30] [--type kitchen]    physics
python -m benchmarks.simulators --awake --rooms 2                the same without sleeping, which is slow
python -m benchmarks.simulators --validate                       also USD's validators and Khronos's
python -m benchmarks.simulators --rooms 0 --homes 52             real flats; a cylinder drives through them
python -m benchmarks.simulators --speed                          only the time to design and write a room
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import shapely

from benchmarks.physics_checks import STILL, Simulation, routes_on, usd_findings
from benchmarks.room_sets import real_flats, spread, usual_room
from engine.catalogue.catalogue import Catalogue
from engine.design import HomeRequest
from engine.designer import Designer, Request
from engine.export.formats import export
from engine.home import Home
from engine.rules.home_check import unreached
from engine.scene import Scene
from engine.tables.room_types import room_types
from tests.outside_tools import khronos_findings

SECONDS = 5


def measure(path: Path, subject: Scene | Home, catalogue: Catalogue, awake: bool = False) -> Counter[str]:
    """Counts. Each failure is printed."""
    simulation = Simulation(export(path, subject, catalogue)[0])
    deep, hits = simulation.penetrations(), simulation.hits()
    simulation.restart()
    started = time.process_time()
    shifts = simulation.shifts(SECONDS, sleep=not awake)
    spent, balls = time.process_time() - started, simulation.rolled_off()
    failures = {
        "moved": [f"{name} {shift:.3f}" for name, shift in shifts.items() if shift > STILL],
        "pairs in penetration": [f"{a} in {b} {depth:.4f}" for (a, b), depth in deep.items()],
        "hit their own piece": [joint for (piece, joint), hit in hits.items() if piece in hit],
        "balls rolled off": [name for name, rolled in balls.items() if rolled],
    }
    counts = Counter({"free bodies": len(shifts), "joints": len(hits), "balls": len(balls)})
    counts += Counter({"hit something else": sum(map(bool, hits.values())), "CPU ms": round(1000 * spent)})
    return counts + _reported(path, failures)


def validate(path: Path, subject: Scene | Home, catalogue: Catalogue) -> Counter[str]:
    usdz, glb = (export(path.with_suffix(suffix), subject, catalogue)[0] for suffix in (".usdz", ".glb"))
    findings = {"USD findings": usd_findings(usdz), "Khronos findings": khronos_findings(glb)[0]}
    return Counter(validated=1) + _reported(path, findings)


def drive(path: Path, home: Home, catalogue: Catalogue) -> Counter[str]:
    """Into each room that the plan's doors lead to. `measure` has written the file."""
    rooms = {name: room for name, room in home.plan if name not in unreached(home)}
    routes = routes_on(export(path.with_suffix(".yaml"), home, catalogue)[0], home)
    ends = Simulation(path).drive(routes)
    failures = {
        "rooms with no way on the map": [name for name in rooms if name not in routes],
        "not reached": [
            name for name, end in ends.items() if not shapely.contains_xy(home.rooms[name].room.polygon, *end)
        ],
    }
    return Counter(rooms=len(rooms)) + _reported(path, failures)


def _reported(path: Path, failures: dict[str, list[str]]) -> Counter[str]:
    for what, names in failures.items():
        if names:
            print(f"    {path.stem}, {what}: {names}")
    return Counter({what: len(names) for what, names in failures.items()})


def speed(folder: Path, designer: Designer, room_type: str, count: int) -> None:
    for clutter in (Scene.clutter, 1):
        rows = []
        for seed in range(count + 1):  # the first loads the model
            wall, started = time.perf_counter(), time.process_time()
            request = Request(usual_room(room_type), seed + 1000 * (clutter == 1), clutter=clutter)
            scene, designed = designer.design(request).scene, time.process_time()
            export(folder / f"{room_type}-{seed}.xml", scene, designer.catalogue)
            rows.append((time.process_time() - started, designed - started, time.perf_counter() - wall))
        (cpu, design, wall), slowest = np.median(rows[1:], axis=0), max(rows[1:])[0]
        print(
            f"{room_type:12} clutter {clutter:.1f}: median {cpu:.2f} CPU s ({design:.2f} to design), "
            f"slowest {slowest:.2f}; median {wall:.2f} s by the clock"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rooms", type=int, default=30, help="of each type")
    parser.add_argument("--type", choices=room_types(), action="append")
    parser.add_argument("--homes", type=int, default=0)
    for flag in ("--awake", "--validate", "--speed"):
        parser.add_argument(flag, action="store_true")
    options, designer, total = parser.parse_args(), Designer(), Counter[str]()
    catalogue = designer.catalogue

    def tried(path: Path, subject: Scene | Home) -> Counter[str]:
        counts = measure(path, subject, catalogue, options.awake)
        return counts + validate(path, subject, catalogue) if options.validate else counts

    with tempfile.TemporaryDirectory() as scratch:
        for name in (options.type or room_types()) if options.rooms else ():
            if options.speed:
                speed(Path(scratch), designer, name, options.rooms)
                continue
            counts = Counter[str]()
            for seed in range(options.rooms):
                scene = designer.design(Request(usual_room(name), seed, clutter=1)).scene
                counts += tried(Path(scratch, f"{name}-{seed}.xml"), scene)
            print(name, dict(counts), flush=True)
            total += counts
        for name, flat in spread(real_flats(), options.homes).items() if options.homes else ():
            home = designer.design_home(HomeRequest(flat, 0, clutter=1)).home
            path = Path(scratch, f"{name.replace('/', '-')}.xml")
            total += tried(path, home) + drive(path, home, catalogue)
    if total:
        print("In all:", dict(total))


if __name__ == "__main__":
    main()
