"""Sound synthetic rooms of each type."""

from random import Random

import numpy as np

from engine.errors import InputError
from engine.room import Room
from engine.rules.faults import find_faults
from engine.scene import Scene
from engine.tables.room_types import SyntheticRooms, room_types
from trainer.synth.bedroom import furnish_bedroom
from trainer.synth.builder import RoomBuilder
from trainer.synth.kitchen import furnish_kitchen
from trainer.synth.living_room import furnish_living_room
from trainer.synth.shells import add_openings, lit_from_the_left, sample_outline, sample_size

TRIES_A_SIZE = 8  # tight rooms fail more often, and would otherwise be rare in the data
RULES = {"bedroom": furnish_bedroom, "living_room": furnish_living_room, "kitchen": furnish_kitchen}


def rules_for(room_type: str) -> SyntheticRooms:
    """The type's `synthetic` table. Raises InputError if it has none."""
    known = {
        name: rules for name, row in room_types().items() if (rules := row.synthetic) and rules.rules in RULES
    }
    if room_type not in known:
        raise InputError(f"There are no synthetic rooms of type {room_type!r}; choose {', '.join(known)}.")
    return known[room_type]


def sample_room(room_type: str, rng: np.random.Generator) -> Scene:
    rules = rules_for(room_type)
    dice = Random(int(rng.integers(2**62)))  # several times quicker than numpy for single draws
    while True:
        width, depth, height = sample_size(room_types()[room_type], dice)
        for _ in range(TRIES_A_SIZE):
            room = Room(room_type, sample_outline(width, depth, dice), height)
            room = add_openings(room, dice, sills=rules.sills, main_window=rules.main_window)
            builder = RoomBuilder(
                lit_from_the_left(room) if dice.random() < rules.lit_from_the_left else room, dice
            )
            if RULES[rules.rules](builder) and not find_faults(scene := builder.scene()):
                return scene
