"""Clean synthetic rooms of each type."""

from dataclasses import replace
from importlib import import_module
from random import Random
from types import ModuleType

import numpy as np

from engine.errors import InputError
from engine.flaws import find_flaws
from engine.room import Room
from engine.rules.faults import find_faults
from engine.rules.relations import check_relations, is_at_table
from engine.rules.supports import riders
from engine.scene import Piece, Scene
from engine.tables.room_types import SyntheticRooms, room_types
from trainer.synth.builder import RoomBuilder
from trainer.synth.fixtures import add_fixtures
from trainer.synth.shells import add_openings, sample_outline, sample_size

# Tight and awkward rooms fail more often, and would otherwise be rare in the data.
SHELLS_A_SIZE, TRIES_A_SHELL = 3, 4
MOST_LEFT_OUT = 3  # a room that needs more mending than this is furnished afresh


def rules_for(room_type: str) -> SyntheticRooms:
    """The type's `synthetic` table. Raises InputError if it has none."""
    known = {name: row.synthetic for name, row in room_types().items() if row.synthetic}
    if room_type not in known:
        raise InputError(f"There are no synthetic rooms of type {room_type!r}; choose {', '.join(known)}.")
    return known[room_type]


def _module_of(rules: SyntheticRooms) -> ModuleType:
    return import_module(f"trainer.synth.{rules.rules}")


def sample_room(room_type: str, rng: np.random.Generator) -> Scene:
    """A random room with no fault, no broken relation and no flaw of cost 1 or more but a missing piece."""
    rules, row = rules_for(room_type), room_types()[room_type]
    dice = Random(int(rng.integers(2**62)))  # several times quicker than numpy for single draws
    # A type may put a room of its own, such as a kitchen niche, in the place of a usual one.
    special_shell = getattr(_module_of(rules), "special_shell", None)
    while True:
        width, depth, height = sample_size(row, rules, dice)
        for _ in range(SHELLS_A_SIZE):
            shell = Room(room_type, sample_outline(width, depth, row.sides[1], dice), height)
            special = special_shell and special_shell(shell, dice)
            builder = RoomBuilder(special or add_openings(shell, rules, dice), dice)
            add_fixtures(builder, rules)
            for _ in range(TRIES_A_SHELL):
                if scene := try_furnishing(builder.copy()):
                    return scene


def try_furnishing(builder: RoomBuilder) -> Scene | None:
    """One try at a clean room by the rules of its type. Optional pieces that spoil it are left out."""
    if not _module_of(rules_for(builder.room.type)).furnish(builder):
        return None
    scene = builder.scene()
    for _ in range(MOST_LEFT_OUT + 1):
        if (blamed := _first_problem(scene)) is None:
            return scene
        if not (spare := next((piece for piece in blamed if _is_optional(piece, scene)), None)):
            return None
        served = (
            piece for piece in scene.pieces if spare.label in piece.rule.needs and is_at_table(spare, piece)
        )
        gone = {each for piece in (spare, *served) for each in (piece, *riders(scene.pieces, piece.name))}
        scene = replace(scene, pieces=tuple(piece for piece in scene.pieces if piece not in gone))
    return None


def _first_problem(scene: Scene) -> tuple[Piece, ...] | None:
    """The pieces to blame for it, the likeliest first; None in a clean room. The slowest check comes last."""
    named = {piece.name: piece for piece in scene.pieces}
    for flaw in find_flaws(scene, kept=[piece for piece in scene.pieces if piece.fixed]):
        if flaw.cost >= 1 and flaw.pieces:
            return flaw.pieces[:1] if flaw.kind == "one too many" else flaw.pieces
    for relation in check_relations(scene):
        if not relation.holds:
            return (named[relation.piece],)
    for fault in find_faults(scene):
        return tuple(named[name] for name in reversed(fault.pieces))
    return None


def _is_optional(piece: Piece, scene: Scene) -> bool:
    """Not fixed, no main piece, no part of a kitchen run, and not the only ceiling light."""
    lights = [other for other in scene.pieces if other.kind in ("ceiling", "pendant")]
    main = piece.names & {*room_types()[scene.room.type].main}
    needed = piece.fixed or main or piece.rule.in_run or piece.rule.built_in or lights == [piece]
    return piece in scene.pieces and not needed
