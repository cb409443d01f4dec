"""Designs in rooms of many outlines, each from a seed of its own: something to render and to train on.

python -m benchmarks.varied_designs DIR [--type bedroom] [--count 1200]
"""

from contextlib import suppress
from itertools import count as numbers
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from engine.designer import Designer, Request
from engine.errors import CannotFurnishError
from engine.scene_file import write_scene
from trainer.synth.rooms import sample_room

SEED = 18  # not that of the rooms in which models are judged


def main(out: Path, room_type: Annotated[str, typer.Option("--type")] = "bedroom", count: int = 1200) -> None:
    designer, rng, written = Designer(device="cpu"), np.random.default_rng(SEED), 0
    for seed in numbers():
        with suppress(CannotFurnishError):  # a room that is refused as too small
            design = designer.design(Request(sample_room(room_type, rng).room, seed))
            write_scene(out / f"{room_type}-{seed}.json", design.scene)
            written += 1
        if written >= count:
            return


if __name__ == "__main__":
    typer.run(main)
