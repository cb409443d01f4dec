"""Nothing here depends on what one seed gives: the weights change."""

import re
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import pytest
import torch

from engine.designer import Designer, NoDesignError, Request
from engine.errors import CancelledError, CannotFurnishError, InputError
from engine.networks.layout_models import EARLIER, LayoutModels
from engine.networks.model_file import load_model, save_model, shipped_model_path
from engine.projection import Camera
from engine.room import Opening, Room
from engine.rules.alike import count_different
from engine.scene import Piece
from engine.scene_file import scene_from_text, scene_to_dict, scene_to_text
from engine.search.mixing import pad_weights
from engine.tables.room_types import room_types
from engine.view import read_view, write_view
from engine.wishes import Wish, parse_wishes

PLAIN = Room.rectangle("bedroom", 4.2, 3.6)
ELL = Room(
    "bedroom",
    ((10, -5), (10, -0.7), (13.4, -0.7), (13.4, -1.9), (14.7, -1.9), (14.7, -5)),
    2.5,
    (
        Opening("door", (10.2, -5), (11.05, -5), 0, 2.05),
        Opening("window", (14.7, -4.1), (14.7, -2.8), 0.9, 2.2),
    ),
)


@pytest.fixture(scope="module")
def designer():
    return Designer()


@pytest.fixture(scope="module")
def first(designer):
    return designer.design(Request(PLAIN, 0))


@pytest.fixture(scope="module")
def unplanned():
    """With the bedroom model of 0.2.0, which has no planner."""
    return Designer(models=[EARLIER / "bedroom-660a6145993d.safetensors"])


def difference(a, b):
    """The share of two volumes' furniture that they disagree on."""
    return (a.labels != b.labels).sum() / ((a.labels > 0) | (b.labels > 0)).sum()


@pytest.mark.parametrize("kind", room_types().values(), ids=list(room_types()))
def test_the_outside_judge_passes_each_type(designer, outside_faults, kind):
    for seed in range(2):
        scene = designer.design(Request(Room.rectangle(kind.name, *kind.default_size), seed)).scene
        assert outside_faults(scene_to_dict(scene)) == []


def test_a_real_room_is_kept_exactly_and_seeds_differ(designer):
    designs = [designer.design(Request(ELL, seed)) for seed in range(4)]
    assert all(design.scene.room == ELL and not design.faults for design in designs)
    assert len({design.scene.pieces for design in designs}) == 4
    assert count_different(design.scene for design in designs) >= 3


def test_seeds_differ_after_holding_a_pin(designer, first):
    held = Request(PLAIN).holding(first)
    scenes = [designer.design(replace(held, seed=seed)).scene for seed in range(1, 5)]
    assert {scene.room for scene in scenes} == {first.scene.room}
    assert count_different(scenes) >= 3


def test_a_seed_is_repeatable_whatever_came_before(designer, first):
    designer.design(Request(PLAIN, 1))
    assert (
        designer.design(Request(PLAIN, 0)).scene == first.scene == Designer().design(Request(PLAIN, 0)).scene
    )


def test_lambda_method_and_style_leave_the_volume_alone(designer, first):
    style = designer.design(Request(PLAIN, 0, style=None)).scene.style
    other = designer.design(Request(PLAIN, 0, collision_weight=0, method="box", style=style))
    assert np.array_equal(other.volume.probabilities, first.volume.probabilities)
    again = designer.refurnish(first, 7.0)
    assert again.retrieval is first.retrieval
    assert (again.scene.recipe.collision_weight, again.scene.room) == (7.0, first.scene.room)


def test_lambda_there_and_back_gives_the_same_room(designer):
    for seed in range(3):
        design = designer.design(Request(PLAIN, seed))
        assert designer.refurnish(designer.refurnish(design, 5.0), 1.0).scene == design.scene


def test_raw_is_one_latent_with_no_choosing(designer):
    latents = [designer.raw(room, 3).scene.recipe.latent for room in (PLAIN, ELL)]
    assert latents[0] == latents[1]


def test_wishes_are_met_and_outlast_lambda(designer):
    design = designer.design(Request(PLAIN, 0, parse_wishes("desk,night_stand:2", "curtain,lamp:2")))
    for scene in (design.scene, designer.refurnish(design, 3.0).scene):
        labels = [piece.label for piece in scene.pieces]
        assert "desk" in labels
        assert labels.count("night_stand") >= 2
        assert "curtain" not in labels
        assert labels.count("lamp") <= 1


def test_a_wish_that_cannot_be_met_is_named(designer):
    with pytest.raises(NoDesignError, match="at least 12 × desk") as caught:
        designer.design(Request(Room.rectangle("bedroom", 3, 3), 0, (Wish("desk", 12), Wish("lamp"))))
    assert "lamp" not in str(caught.value)
    assert caught.value.closest.scene.pieces


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"wishes": (Wish("piano"),)}, InputError, "no furniture called 'piano'"),
        ({"wishes": (Wish("stove"),)}, CannotFurnishError, "knows only"),
        ({"wishes": (Wish.forbid("bed"),)}, CannotFurnishError, "needs one"),
        ({"room": replace(PLAIN, type="garage")}, InputError, "no model for the room type"),
        ({"seed": -1}, InputError, "seed"),
        ({"collision_weight": float("nan")}, InputError, "Lambda"),
        ({"style": "baroque"}, InputError, "no style"),
        ({"strength": 2}, InputError, "strength"),
    ],
)
def test_hopeless_requests_are_refused_at_once(designer, changes, error, words):
    with pytest.raises(error, match=words):
        designer.check(replace(Request(PLAIN), **changes))


def test_the_rest_is_generated_around_a_bed_that_the_user_placed(designer):
    bed = Piece("mine", "bed", "", (11.05, -2.2, 0.0), (1.6, 2.1, 1.0), 90, locked=True)
    for seed in range(2):
        design = designer.design(Request(ELL, seed, keep=(bed,)))
        assert [piece for piece in design.scene.pieces if piece.label == "bed"] == [bed]
        assert len(design.scene.pieces) >= 4
        assert not design.faults


def test_a_kept_piece_in_the_doorway_is_reported_not_moved(designer):
    chair = Piece("mine", "chair", "", (10.5, -4.7, 0.0), (0.45, 0.45, 0.9), locked=True)
    design = designer.design(Request(ELL, 0, keep=(chair,)))
    assert chair in design.scene.pieces
    assert not design.faults
    assert "Left as it is: mine is in the way of a door." in design.notes


def test_variations_stray_with_their_strength(designer, first):
    def strayed(strength):
        like = Request(first.scene.room, like=first.scene.recipe, strength=strength)
        return np.mean(
            [difference(first.volume, designer.design(replace(like, seed=s)).volume) for s in range(3)]
        )

    assert strayed(0) < 0.01 < strayed(0.2) < strayed(1)


def test_a_mirrored_design_is_the_same_volume_mirrored(designer, first):
    mirrored = designer.turn(first, 0, mirror=True, room=PLAIN)
    assert (
        difference(mirrored.volume, replace(first.volume, probabilities=first.volume.probabilities[::-1]))
        < 0.25
    )
    assert designer.turn(first).scene.room == first.scene.room


@pytest.mark.parametrize("turns", [0, 1], ids=["interpolated", "cross-faded"])
def test_with_no_planner_a_blend_runs_gradually_between_exactly_its_pins(unplanned, turns):
    designer = unplanned
    pins = designer.raw(ELL, 0), designer.raw(ELL, 8 + turns)
    assert [pin.scene.recipe.orientation for pin in pins] == [0, turns]
    assert designer.blend(pins, (1, 0)) is pins[0]
    assert designer.blend(pins, (0, 1)) is pins[1]
    volumes = [designer.blend_volume(pins, (1 - t, t)).probabilities for t in np.linspace(0, 1, 21)]
    assert (
        max(np.abs(a - b).sum() for a, b in pairwise(volumes)) < 0.4 * np.abs(volumes[0] - volumes[-1]).sum()
    )
    assert_the_middle_reopens_and_can_be_mended(designer, pins)


@pytest.mark.parametrize("orientation", [0, 1])
def test_a_planned_blend_starts_and_ends_near_its_pins(designer, first, orientation):
    pins = first, designer.design(replace(Request(PLAIN, 5).holding(first), orientation=orientation))
    for pin, exact, near in zip(pins, ((1, 0), (0, 1)), ((0.98, 0.02), (0.02, 0.98)), strict=True):
        assert designer.blend(pins, exact) is pin
        assert difference(designer.blend_volume(pins, near), pin.volume) < 0.25
    assert_the_middle_reopens_and_can_be_mended(designer, pins)


def assert_the_middle_reopens_and_can_be_mended(designer, pins):
    middle = designer.blend(pins, (0.45, 0.55), previous=pins[0])
    reopened = designer.reopen(scene_from_text(scene_to_text(middle.scene)))
    assert np.allclose(reopened.volume.probabilities, middle.volume.probabilities, atol=1e-4)
    assert not designer.nearest_sound(middle).faults


def test_four_pins_and_pins_of_different_rooms(designer, first):
    pins = [first, *(designer.raw(PLAIN, seed) for seed in (1, 2, 3))]
    assert designer.blend(pins, pad_weights(0, 1)) is pins[2]
    assert np.allclose(designer.blend(pins, pad_weights(0.3, 0.6)).volume.probabilities.sum(-1), 1, atol=1e-4)
    corner = designer.blend_volume(pins, pad_weights(0.98, 0.98))
    assert difference(corner, pins[3].volume) < 0.25
    with pytest.raises(InputError, match="one room"):
        designer.blend([first, designer.raw(ELL, 0)], (0.5, 0.5))


def test_a_view_leads_to_rooms_that_agree_with_it(designer, first, tmp_path):
    bed = next(piece for piece in first.scene.pieces if piece.label == "bed")
    corner = max(
        [(0.7, 0.7), (3.5, 0.7), (3.5, 2.9), (0.7, 2.9)],
        key=lambda c: np.hypot(*np.subtract(c, bed.position[:2])),
    )
    camera = Camera((*corner, 1.6), np.degrees(np.arctan2(1.8 - corner[1], 2.1 - corner[0])), -15)
    write_view(tmp_path / "view.json", designer.look(first, camera))
    view = read_view(tmp_path / "view.json")

    def agreement(**options):
        seen = [designer.look(designer.design(Request(PLAIN, seed, **options)), camera) for seed in (11, 12)]
        return np.mean([(other.labels == view.labels)[view.labels > 0].mean() for other in seen])

    assert agreement(view=view) > max(0.55, agreement())
    labels = designer.look(designer.design(Request(PLAIN, 13, view=view)), camera).labels
    for large in np.flatnonzero(np.bincount(view.labels.ravel()) > 0.04 * labels.size):
        assert (labels == large)[view.labels == large].mean() > 0.5


def test_a_scene_reopens_exactly_even_without_its_models(designer, first):
    saved = scene_from_text(scene_to_text(first.scene))
    reopened = designer.reopen(saved)
    assert (reopened.scene, reopened.notes) == (first.scene, ())
    assert difference(reopened.volume, first.volume) < 0.01

    pieces = (replace(saved.pieces[0], model="gone/1"), *saved.pieces[1:])
    orphan = replace(saved, pieces=pieces, recipe=replace(saved.recipe, model="gone"), volume=None)
    reopened = designer.reopen(orphan)
    assert (reopened.scene, reopened.volume) == (orphan, None)
    assert pieces[0].name in reopened.notes[0]
    assert "'gone'" in reopened.notes[1]
    with pytest.raises(InputError, match="no volume"):
        designer.refurnish(reopened, 2.0)


@pytest.mark.parametrize(
    ("source", "renamed"),
    [(shipped_model_path("bedroom"), "chest"), (EARLIER / "bedroom-660a6145993d.safetensors", "cabinet")],
    ids=["planned", "compact"],
)
def test_a_users_model_brings_its_own_type_and_classes(tmp_path, source, renamed):
    shipped, path = load_model(source), tmp_path / "cabin.safetensors"
    classes = tuple("Sea Chest" if label == renamed else label for label in shipped.card.classes)
    save_model(path, replace(shipped.card, room_type="Ship cabin", classes=classes), shipped.generator)
    designer = Designer(models=[path])
    scene = designer.design(Request(replace(PLAIN, type="ship_cabin"), 0, parse_wishes("sea chest"))).scene
    assert scene.room.type == "Ship cabin"
    assert "Sea Chest" in {piece.label for piece in scene.pieces}
    assert designer.reopen(scene_from_text(scene_to_text(scene))).volume is not None
    designer.remove_model(path)
    assert "Sea Chest" in designer.reopen(scene).volume.classes


def test_a_search_can_be_cancelled_part_way(designer):
    polls = count()
    with pytest.raises(CancelledError):
        designer.design(Request(PLAIN, 0, (Wish("desk", 12),)), cancelled=lambda: next(polls) == 2)


def test_work_moves_to_the_cpu_when_the_gpu_fails():
    models = LayoutModels("cpu")
    models.device = "cuda"

    def work():
        if models.device == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory")
        return models.for_room("bedroom").device.type

    assert models.run(work) == "cpu"
    assert "ran out of memory" in models.device_note
    with pytest.raises(torch.OutOfMemoryError):  # on the CPU there is nothing to fall back to
        models.run(lambda: (_ for _ in ()).throw(torch.OutOfMemoryError()))


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert (tmp_path / "study.glb").stat().st_size > 1000
