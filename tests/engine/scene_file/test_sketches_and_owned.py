"""Sketches, volumes by kind and owned pieces in files."""

from dataclasses import replace

import numpy as np
import pytest

from app.commands.pieces_kept import pieces_kept
from engine.errors import InputError
from engine.room import Room
from engine.scene import Draw, Recipe, Scene
from engine.scene_file import scene_from_dict, scene_from_text, scene_to_dict, scene_to_text
from engine.voxels.gridding import floor_plan, frame_for, unpack
from engine.voxels.volume import PackedVolume, SketchBox, Volume

ROOM = Room.rectangle("bedroom", 3, 3)
SKETCH = (SketchBox("wardrobe", (0, 0, 0), (5, 3, 10)), SketchBox("bed", (5, 5, 0), (15, 12, 3)))
DESK = {"name": "mine", "label": "desk", "size": [1.2, 0.6, 0.75], "owned": True}


@pytest.fixture(scope="module")
def volume():
    frame = frame_for(ROOM, 0.2)
    chances = np.random.default_rng(0).dirichlet([1] * 5, frame.shape).astype(np.float32)
    kinds = Volume(
        chances, ("wardrobe", "chest", "bed", "radiator"), frame, floor_plan(ROOM, frame), sketch=SKETCH
    )
    return kinds.merged(("cabinet", "bed"))


@pytest.mark.parametrize("sketch", [None, (), SKETCH])
def test_a_recipe_comes_back_exactly(sketch):
    latent = tuple(np.random.default_rng(0).normal(size=3000).tolist())
    fade = Draw(latent, 1, weight=0.25, sketch=sketch and sketch[:1])
    scene = Scene(ROOM, (), recipe=Recipe("model", latent, 0, faded_in=(fade,), sketch=sketch))
    back = scene_from_text(scene_to_text(scene))
    assert back == scene and all(isinstance(box, SketchBox) for box in back.recipe.sketch or ())


@pytest.mark.parametrize(
    "sketch",
    [
        "bed",
        [["bed", [0, 0, 0]]],
        [["bed", [0, 0, 0], [1, 1, 0]]],
        [["bed", [-1, 0, 0], [1, 1, 1]]],
        [["bed", [0, 0, 0], [1, 1, 1.5]]],
        [["bed", [0, 0, 0], [1, 1, 1]]] * 501,
    ],
)
def test_a_bad_sketch_is_named(sketch):
    recipe = {"model": "model", "latent": [0], "orientation": 0, "sketch": sketch}
    with pytest.raises(InputError, match=r"'recipe\.sketch"):
        scene_from_dict(scene_to_dict(Scene(ROOM, ())) | {"recipe": recipe})


def test_a_volume_reopens_with_its_kinds_and_sketch(volume):
    back = unpack(
        scene_from_text(scene_to_text(Scene(ROOM, (), volume=PackedVolume.of(volume)))).volume, ROOM
    )
    assert (back.classes, back.by_kind.classes, back.sketch) == (
        volume.classes,
        volume.by_kind.classes,
        SKETCH,
    )
    assert (back.labels == volume.labels).all() and (back.by_kind.labels == volume.by_kind.labels).all()


@pytest.mark.parametrize("damage", [{"voxels": b"x"}, {"classes": ("bed",)}, {"stride": 0.3}])
def test_damaged_kinds_are_named(volume, damage):
    packed = PackedVolume.of(volume)
    packed = replace(packed, by_kind=replace(packed.by_kind, **damage))
    with pytest.raises(InputError, match=r"'volume\.by_kind"):
        scene_from_text(scene_to_text(Scene(ROOM, (), volume=packed)))


def holding(*objects):
    return scene_from_dict(scene_to_dict(Scene(ROOM, ())) | {"objects": list(objects)})


def test_an_owned_piece_needs_no_position():
    scene = holding(DESK)
    assert scene.pieces[0].seeks_place and scene_from_text(scene_to_text(scene)) == scene


@pytest.mark.parametrize("more", [{"locked": True}, {"fixed": True}, {"owned": False}])
def test_any_other_does(more):
    with pytest.raises(InputError, match=r"'objects\[0\]\.position' is missing"):
        holding(DESK | more)


@pytest.mark.parametrize(("words", "locked"), [([], False), (["none"], False), (["mine"], True)])
def test_generate_passes_owned_pieces_on(words, locked):
    (piece,) = pieces_kept({"": holding(DESK)}, words, False)[""]
    assert piece.owned and piece.locked == locked
