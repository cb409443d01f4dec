"""Sound synthetic rooms of each type."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np

from engine.errors import InputError
from engine.faults import find_faults
from engine.room import Room
from engine.scene import Scene
from engine.tables import room_types
from trainer.synth.bedroom import furnish_bedroom
from trainer.synth.draft import Draft
from trainer.synth.kitchen import furnish_kitchen
from trainer.synth.living_room import furnish_living_room
from trainer.synth.shells import add_openings, lit_from_the_left, sample_outline, sample_size

TRIES_A_SIZE = 8  # tight rooms fail more often, and would otherwise be rare in the data


@dataclass(frozen=True)
class Rules:
    furnish: Callable[[Draft], bool]
    sills: tuple[float, float]
    main_window: float
    lit_from_the_left: float  # the share of rooms that are mirrored, if need be, to have their window to -X


RULES = {
    "bedroom": Rules(furnish_bedroom, sills=(0.8, 1.0), main_window=0.15, lit_from_the_left=0.8),
    "living_room": Rules(furnish_living_room, sills=(0.6, 1.0), main_window=0.3, lit_from_the_left=0.8),
    "kitchen": Rules(furnish_kitchen, sills=(1.0, 1.1), main_window=1.0, lit_from_the_left=0),
}


def rules_for(room_type: str) -> Rules:
    if room_type not in RULES:
        raise InputError(f"There are no synthetic rooms of type {room_type!r}; choose {', '.join(RULES)}.")
    return RULES[room_type]


def sample_room(room_type: str, rng: np.random.Generator) -> Scene:
    rules = rules_for(room_type)
    dice = Random(int(rng.integers(2**62)))  # several times quicker than numpy for single draws
    while True:
        width, depth, height = sample_size(room_types()[room_type], dice)
        for _ in range(TRIES_A_SIZE):
            room = Room(room_type, sample_outline(width, depth, dice), height)
            room = add_openings(room, dice, sills=rules.sills, main_window=rules.main_window)
            draft = Draft(lit_from_the_left(room) if dice.random() < rules.lit_from_the_left else room, dice)
            if rules.furnish(draft) and not find_faults(scene := draft.scene()):
                return scene
