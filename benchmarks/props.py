"""How many objects rooms have, and how long props take to lay.

python -m benchmarks.props [--rooms 30] [--type kitchen]
"""

import argparse
import time
from dataclasses import replace

import numpy as np

from benchmarks.room_sets import outside_judge, usual_room
from engine.designer import Designer, Request
from engine.props import props_of
from engine.scene import Scene
from engine.tables.room_types import room_types


def counts(scene: Scene) -> list[float]:
    """Props at the default; objects at clutter 1, and those in plain view; then ms for each clutter."""
    started = time.process_time()
    usual = props_of(scene)
    halfway = time.process_time()
    full = props_of(replace(scene, clutter=1))
    times = [1000 * (halfway - started), 1000 * (time.process_time() - halfway)]
    pieces = len(scene.pieces)
    return [len(usual), pieces + len(full), pieces + sum(not prop.inside for prop in full), *times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rooms", type=int, default=30)
    parser.add_argument("--type", choices=room_types(), action="append")
    options = parser.parse_args()
    designer, judge = Designer(), outside_judge()
    print(
        "least / mean    default props   objects at 1   in plain view   "
        "ms at default   ms more at 1   faults added"
    )
    for name in options.type or room_types():
        scenes = [designer.design(Request(usual_room(name), seed)).scene for seed in range(options.rooms)]
        rows = np.array([counts(scene) for scene in scenes])
        cells = (
            f"{least:.0f} / {mean:.0f}".rjust(15)
            for least, mean in zip(rows.min(0), rows.mean(0), strict=True)
        )
        added = sum(len(judge(replace(s, clutter=1))) - len(judge(replace(s, clutter=0))) for s in scenes)
        print(f"{name:13}", *cells, f"{added:13}", flush=True)


if __name__ == "__main__":
    main()
