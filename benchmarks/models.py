"""What users get from the shipped models, judged by ../shared/check_scenes.py.

python -m benchmarks.models [--scenes 1000] [--typical 300] [--raw 300] [--type bedroom] [--model FILE]
"""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.room_sets import outside_judge, shared_script
from engine.designer import Design, Designer, Request
from engine.errors import CannotFurnishError, InputError
from engine.flaws import is_clean
from engine.room import Room
from engine.rules.relations import check_relations
from engine.scene_file import scene_to_dict
from engine.tables.room_types import RoomType, room_types
from trainer.evaluation.report import ROOM_SEED
from trainer.evaluation.scene_measures import is_acceptable
from trainer.synth.rooms import sample_room

SEED = 4


def any_room(row: RoomType, rng: np.random.Generator) -> Room:
    width, depth = rng.uniform(*row.sides, 2).round(2).tolist()
    return Room.rectangle(row.name, width, depth, rng.uniform(*row.heights))


def typical_room(row: RoomType, rng: np.random.Generator) -> Room:
    """Each side within a fifth of the type's default."""
    return Room.rectangle(row.name, *(rng.uniform(0.8, 1.2, 2) * row.default_size).round(2).tolist())


def whole_range(designer: Designer, row: RoomType, count: int) -> None:
    judge, rng, failures = outside_judge(), np.random.default_rng(SEED), []
    for seed in range(count):
        room = any_room(row, rng)
        try:
            if faults := judge(designer.design(Request(room, seed)).scene):
                failures.append((room, seed, str(faults)))
        except CannotFurnishError as error:
            failures.append((room, seed, str(error)))
    print(f"  whole range: {count - len(failures)}/{count} requests give a sound scene")
    for room, seed, cause in failures[:8]:
        print(f"    {room.outline[2]}, seed {seed}: {cause[:100]}")


def typical(designer: Designer, row: RoomType, count: int) -> None:
    rng = np.random.default_rng(SEED)
    rooms = [typical_room(row, rng) for _ in range(count)]
    scenes = [designer.design(Request(room, seed)).scene for seed, room in enumerate(rooms)]
    raws = [designer.raw(room, seed) for seed, room in enumerate(rooms)]
    describe, records = shared_script("check_scenes").describe, list(map(scene_to_dict, scenes))
    print("  typical sizes:", describe(row.name, records))
    print("  the first 100:", describe(row.name, records[:100]))
    print("  unranked:     ", describe(row.name, [scene_to_dict(raw.scene) for raw in raws]))
    relations = Counter(relation.holds for scene in scenes for relation in check_relations(scene))
    print(f"  relations that hold: {relations[True]}/{relations.total()}")


def raw_samples(designer: Designer, row: RoomType, count: int) -> None:
    """In the held-out rooms of `evaluate`, with their own openings and fixed pieces."""
    rng, designs = np.random.default_rng(ROOM_SEED), list[Design]()
    while len(designs) < count:
        scene = sample_room(row.name, rng)
        with suppress(CannotFurnishError, InputError):  # too small, or outside the range of the model
            designs.append(designer.raw(scene.room, len(designs), [p for p in scene.pieces if p.fixed]))
    clean, acceptable = (sum(map(test, designs)) / count for test in (is_clean, is_acceptable))
    print(f"  raw samples: {clean:.1%} clean, {acceptable:.1%} acceptable, of {count}")


def main(
    scenes: int = 1000,
    typical_scenes: Annotated[int, typer.Option("--typical")] = 300,
    raw: int = 300,
    types: Annotated[list[str] | None, typer.Option("--type")] = None,
    model: Path | None = None,
) -> None:
    designer = Designer(models=[model] if model else [])
    for name in types or designer.added_types or room_types():
        print(name)
        for measure, count in ((raw_samples, raw), (whole_range, scenes), (typical, typical_scenes)):
            if count:
                measure(designer, room_types()[name], count)


if __name__ == "__main__":
    typer.run(main)
