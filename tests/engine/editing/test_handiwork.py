"""λ around a person's edits, in new designs and in those of earlier releases."""

from dataclasses import replace
from math import dist
from pathlib import Path

import pytest

from engine.designer import Designer, Request
from engine.editing import outline, pieces
from engine.editing.following import followed
from engine.editing.handiwork import SAME_PLACE, made_by_hand, refurnished
from engine.editing.swapping import swap
from engine.room import Room
from engine.scene_file import read_scene, scene_from_text, scene_to_text

STORED = sorted((Path(__file__).parents[2] / "fixtures").glob("*/shipped/*.json"))


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


def sample(designer, name, seed):
    return designer.design(Request(Room.rectangle(name, *designer.room_type(name).default_size), seed))


def nudged(scene, piece):
    return pieces.posed(scene, piece, replace(piece, position=(*piece.to_room(0, -0.05), piece.bottom)))


@pytest.mark.parametrize("name", ["bedroom", "living_room", "kitchen"])
def test_after_any_edit_lambda_changes_only_the_models_of_other_pieces(designer, name):
    design, changes = sample(designer, name, 1), 0
    for piece in design.scene.pieces[:6]:
        for scene in (nudged(design.scene, piece), pieces.deleted(design.scene, piece)):
            edited, before = pieces.changed_pieces(design.scene, scene), designer.edited(design, scene)
            for weight in (0, 20):
                after = refurnished(designer, before, weight, edited)
                for old, new in zip(scene.pieces, after.scene.pieces, strict=True):
                    assert (old.name, old.label) == (new.name, new.label)
                    assert (
                        old == new if old.name in edited else dist(old.position, new.position) <= SAME_PLACE
                    )
                assert set(after.faults) <= set(before.faults)
                assert (after.scene.room, after.scene.recipe.collision_weight) == (scene.room, weight)
                changes += len(pieces.changed_pieces(scene, after.scene))
    assert changes > 0


def test_a_reopened_scene_gives_away_every_move_and_swap(designer):
    design = sample(designer, "bedroom", 2)
    for piece in design.scene.pieces:
        others = design.furnishing.alternatives[piece.name][1:4]
        swaps = [swap(design.scene, piece.name, other, designer.catalogue) for other in others]
        for scene in (nudged(design.scene, piece), *swaps):
            assert piece.name in made_by_hand(
                designer, designer.reopen(scene_from_text(scene_to_text(scene)))
            )


def test_marks_outlast_a_change_of_size_but_not_an_edit_of_the_file(designer):
    scene = sample(designer, "living_room", 0).scene
    scene = followed(scene, outline.wall_moved(scene.room, 1, -0.4), replaced=scene.room)
    first, *_, last = scene.pieces
    first_moved = replace(first, position=(*first.to_room(0, -0.02), first.bottom))
    scene = pieces.marked(replace(scene, pieces=(first_moved, *scene.pieces[1:])), {first.name})
    stored = scene_from_text(scene_to_text(scene))
    assert made_by_hand(designer, designer.reopen(stored)) == {first.name}
    tampered = nudged(stored, stored.pieces[-1])
    assert made_by_hand(designer, designer.reopen(tampered)) == {first.name, last.name}


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parents[1].name}-{path.stem}")
def test_lambda_works_on_the_scenes_of_earlier_releases(designer, path):
    stored = read_scene(path)
    moved = nudged(stored, stored.pieces[-1])
    design = designer.reopen(moved)
    edited = made_by_hand(designer, design)
    assert moved.pieces[-1].name in edited
    assert len(edited) <= len(stored.pieces) / 2
    scenes = [refurnished(designer, design, weight, edited).scene for weight in (0, 20)]
    assert all(scene.pieces[-1] == moved.pieces[-1] for scene in scenes)
    assert any(pieces.changed_pieces(moved, scene) for scene in scenes)
