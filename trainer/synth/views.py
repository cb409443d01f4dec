"""A view set of synthetic rooms."""

from collections.abc import Callable

import numpy as np
import torch

from engine.tables.room_types import room_types
from engine.voxels.volume import GRID, Grid
from trainer.data.photography import photograph
from trainer.data.view_set import Subject, Views, ViewSet
from trainer.synth.rooms import rules_for, sample_room
from trainer.synth.voxelise import voxelise

SOURCE = "synthetic"
ROOMS_A_BATCH = 16


def held_out_count(rooms: int) -> int:
    return max(8, min(2000, rooms // 2))


def synthesise(
    room_type: str,
    rooms: int,
    views_a_room: int,
    seed: int,
    advance: Callable[[int], None] = lambda _: None,
    grid: Grid = GRID,
) -> ViewSet:
    """`advance` hears of each batch of rooms. Held-out views are of further rooms, one view each."""
    rules_for(room_type)
    rng, row = np.random.default_rng(seed), room_types()[room_type]
    stride, classes = row.stride * GRID[0] / grid[0], row.kinds or row.classes

    def views_of(count: int, each: int) -> Views:
        parts = []
        for done in range(0, count, ROOMS_A_BATCH):
            volumes = [
                voxelise(sample_room(room_type, rng), classes=classes, stride=stride, grid=grid)
                for _ in range(min(ROOMS_A_BATCH, count - done))
            ]
            parts.append(photograph(volumes, each, rng, grid))
            advance(len(volumes))
        # Shuffled, so that a view's place does not tell which room it came from.
        return Views.join(parts)[torch.from_numpy(rng.permutation(count * each))]

    subject = Subject(room_type, classes, stride, row.sides, row.heights, SOURCE)
    return ViewSet(subject, views_of(rooms, views_a_room), views_of(held_out_count(rooms), 1))
