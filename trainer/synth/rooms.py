"""Sound synthetic rooms of each type."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from engine.errors import InputError
from engine.faults import find_faults
from engine.room import Point2, Room
from engine.scene import Scene
from engine.tables import room_types
from trainer.synth.bedroom import furnish_bedroom
from trainer.synth.draft import Draft
from trainer.synth.kitchen import furnish_kitchen
from trainer.synth.living_room import furnish_living_room
from trainer.synth.shells import add_openings, sample_outline, sample_size

TRIES_A_SIZE = 8  # tight rooms fail more often, and would otherwise be rare in the data


@dataclass(frozen=True)
class Rules:
    furnish: Callable[[Draft], bool]
    sills: tuple[float, float]
    main_window: float
    on_one_hand: tuple[str, ...]  # the first of these kinds that a room has lies to +X of its main piece


RULES = {
    "bedroom": Rules(
        furnish_bedroom, sills=(0.8, 1.0), main_window=0.15, on_one_hand=("wardrobe", "desk", "chest")
    ),
    "living_room": Rules(
        furnish_living_room,
        sills=(0.6, 1.0),
        main_window=0.3,
        on_one_hand=("dining", "armchair", "sideboard"),
    ),
    "kitchen": Rules(furnish_kitchen, sills=(1.0, 1.1), main_window=1.0, on_one_hand=()),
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
            draft = Draft(add_openings(room, dice, sills=rules.sills, main_window=rules.main_window), dice)
            if rules.furnish(draft) and not find_faults(scene := draft.scene()):
                return of_one_hand(scene, rules.on_one_hand)


def of_one_hand(scene: Scene, kinds: tuple[str, ...]) -> Scene:
    """The designer mirrors rooms itself, and a generator that must choose a hand draws half of each."""
    main_piece = room_types()[scene.room.type].essential[0]
    marker = next((piece for kind in kinds for piece in scene.pieces if piece.kind == kind), None)
    if not marker or marker.position[0] >= next(p for p in scene.pieces if p.label == main_piece).position[0]:
        return scene
    room, width = scene.room, scene.room.polygon.bounds[2]

    def across(point: Point2) -> Point2:
        return width - point[0], point[1]

    openings = tuple(replace(o, start=across(o.end), end=across(o.start)) for o in room.openings or ())
    pieces = tuple(
        replace(
            piece,
            position=(*across(piece.position[:2]), piece.bottom),
            yaw=-piece.yaw % 360,
            footprint=piece.footprint and tuple((-x, y) for x, y in piece.footprint),
        )
        for piece in scene.pieces
    )
    return Scene(replace(room, outline=tuple(map(across, room.outline[::-1])), openings=openings), pieces)
