"""How many objects rooms have, how long props take to lay, and whether they lie still.

python -m benchmarks.props [--rooms 30] [--type kitchen]    counts and times
python -m benchmarks.props --simulate 5                     also that many seconds of MuJoCo at clutter 1
"""

import argparse
import time
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.room_sets import outside_judge, usual_room
from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.designer import Designer, Request
from engine.props import props_of
from engine.scene import Scene
from engine.tables.room_types import room_types

STILL, TOUCHING = 0.01, 0.001  # metres


def physics_model(scene: Scene, catalogue: Catalogue) -> Any:
    """The colliders alone, with free props, everything else fast and shut, and MuJoCo's defaults."""
    import mujoco

    spec = mujoco.MjSpec()
    spec.memory = 2**28
    for node in assemble(scene, catalogue, physical=True):
        body = spec.worldbody.add_body(name=node.name)
        if node.mass:
            body.add_freejoint()
        volume = sum(np.prod(collider.half) for collider in node.colliders)
        for index, collider in enumerate(node.colliders):
            matrix, geom = node.matrix @ collider.matrix, body.add_geom()
            geom.pos = matrix[:3, 3]
            mujoco.mju_mat2Quat(geom.quat, matrix[:3, :3].ravel())
            if node.mass:
                geom.mass = node.mass * np.prod(collider.half) / volume
            if collider.points is not None:
                geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_MESH, f"{node.name} {index}"
                spec.add_mesh(name=geom.meshname, uservert=collider.points.ravel())
            elif collider.shape == "box":
                geom.type, geom.size = mujoco.mjtGeom.mjGEOM_BOX, collider.half
            else:
                geom.type, geom.size = mujoco.mjtGeom.mjGEOM_CYLINDER, (*collider.half[1:], 0)
    return spec.compile()


def simulated(scene: Scene, catalogue: Catalogue, seconds: float) -> tuple[int, list[str], list[str]]:
    """How many bodies are free, those that moved, and the pairs that start in penetration."""
    import mujoco

    model = physics_model(scene, catalogue)
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    deep = data.contact.geom[data.contact.dist < -TOUCHING]
    pairs = {" in ".join(model.body(body).name for body in model.geom_bodyid[pair]) for pair in deep}
    start = data.xipos.copy()
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    moved = np.flatnonzero(np.linalg.norm(data.xipos - start, axis=1) > STILL)
    return model.njnt, [model.body(body).name for body in moved], sorted(pairs)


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
    parser.add_argument("--simulate", type=float, default=0, metavar="SECONDS")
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
        if options.simulate:
            runs = [simulated(replace(s, clutter=1), designer.catalogue, options.simulate) for s in scenes]
            moved, deep = [name for run in runs for name in run[1]], [pair for run in runs for pair in run[2]]
            print(f"    {sum(run[0] for run in runs)} free bodies; moved: {moved}; in penetration: {deep}")


if __name__ == "__main__":
    main()
