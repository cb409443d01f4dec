"""Exactly the user's pieces, in new places."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from app.cli import main
from benchmarks.own_furniture import moving_house
from engine.designer import Designer, NoDesignError, Request
from engine.errors import InputError
from engine.room import Opening, Room
from engine.rules.alike import are_twins, count_different
from engine.rules.faults import find_faults
from engine.rules.supports import support_of
from engine.scene import Look, Piece, Scene
from engine.scene_file import read_scene, scene_from_dict, scene_to_dict, write_scene
from engine.wishes import Wish

PIANO = Piece("piano", "piano", "", (0, 0, 0), (1.45, 0.55, 1.2), owned=True)


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


@pytest.fixture(scope="module")
def bedroom(designer):
    return designer.design(Request(Room.rectangle("bedroom", 4.4, 3.8), 1)).scene


def inventory(scene):
    return [(p.name, p.label, p.size, p.owned, p.locked, p.fixed) for p in scene.pieces]


def test_seeds_give_different_sound_arrangements_of_just_those_pieces(designer, bedroom):
    designs = [designer.rearrange(bedroom, seed) for seed in range(4)]
    for design in designs:
        assert not design.faults and inventory(design.scene) == inventory(bedroom)
        assert [p.model for p in design.scene.pieces] == [p.model for p in bedroom.pieces]
    assert count_different(design.scene for design in designs) >= 3


def test_a_bed_and_a_wardrobe_find_five_ways_round_a_chimney_breast_and_a_radiator(designer):
    scenes = [designer.rearrange(moving_house(), seed).scene for seed in range(10)]
    assert count_different(scenes) >= 5 and not any(map(find_faults, scenes))
    assert any(
        scene.pieces[1].position[1] == pytest.approx(2.8, abs=0.01) for scene in scenes
    )  # the radiator


def test_where_the_bed_has_few_places_the_next_seeds_move_something_else(designer):
    door = Opening("door", (0.1, 0), (0.9, 0), 0, 2.05)
    bed = Piece("bed", "bed", "", (1, 3, 0), (1.6, 2.0, 0.9), owned=True)
    chest = Piece("chest", "cabinet", "", (1, 1, 0), (0.8, 0.45, 0.9), kind="chest", owned=True)
    scene = Scene(replace(Room.rectangle("bedroom", 2.3, 4.4), openings=(door,)), (bed, chest))
    scenes = [designer.rearrange(scene, seed).scene for seed in range(5)]
    assert count_different(scenes) < 5 and not any(map(find_faults, scenes))
    assert not any(are_twins(a, b) for a, b in combinations(scenes, 2))


def test_an_arrangement_does_not_depend_on_the_seeds_that_were_asked_for_before(designer):
    scene = moving_house()
    designer.rearrange(scene, 11), designer.rearrange(scene, 14)
    after_others = designer.rearrange(scene, 13).scene
    assert after_others == Designer(device="cpu").rearrange(scene, 13).scene
    assert after_others.recipe.seed == 13


def test_a_table_that_is_stored_end_on_becomes_a_desk_with_its_chair(designer):
    scene = moving_house()
    table = Piece("table", "table", "", (0.3, 2, 0), (0.57, 1.18, 0.74), owned=True)
    chair = Piece("chair", "chair", "", (0.8, 2, 0), (0.4, 0.4, 0.46), 270, owned=True)
    bed = replace(scene.pieces[1], size=(0.9, 2.0, 0.6))
    _, desk, seat = designer.rearrange(Scene(scene.room, (bed, table, chair))).scene.pieces
    assert desk.size == table.size and desk.polygon.distance(seat.polygon) < 0.2
    assert (desk.polygon.buffer(0.02) & scene.room.polygon.exterior).length > 1.1


def test_a_lamp_stays_on_its_night_stand_and_a_locked_piece_in_its_place(designer):
    scene = moving_house()
    stand = Piece("stand", "night_stand", "", (2, 2, 0), (0.4, 0.4, 0.5), owned=True)
    lamp = Piece("lamp", "lamp", "", (2.05, 2, 0.5), (0.2, 0.2, 0.4), owned=True)
    pieces = designer.rearrange(replace(scene, pieces=(*scene.pieces, stand, lamp))).scene.pieces
    assert pieces[0] == scene.pieces[0] and pieces[3].position != stand.position
    assert support_of(pieces[4], pieces) == pieces[3]


def test_a_lamp_that_touches_the_wall_still_goes_with_its_stand(designer):
    scene = moving_house()
    stand = Piece("stand", "night_stand", "", (0.2, 2, 0), (0.4, 0.4, 0.5), 90)
    lamp = Piece("lamp", "lamp", "", (0.16, 2, 0.5), (0.3, 0.3, 0.4), 90)
    pieces = designer.rearrange(replace(scene, pieces=(*scene.pieces, stand, lamp))).scene.pieces
    assert support_of(pieces[4], pieces) == pieces[3]


def test_a_kept_bed_that_states_no_kind_meets_a_wish_for_its_model_s(designer):
    bed = Piece("bed", "bed", "", (2.2, 2.75, 0), (1.6, 2.1, 1.0), locked=True)
    design = designer.design(Request(Room.rectangle("bedroom", 4.4, 3.8), 0, (Wish("double_bed"),), (bed,)))
    assert Wish("bed").count(designer.turn(design).scene.pieces) == 1


def test_turns_blends_lambda_and_files_keep_to_the_pieces(designer, bedroom):
    a, b = (designer.rearrange(bedroom, seed) for seed in (0, 1))
    reopened = designer.reopen(scene_from_dict(scene_to_dict(a.scene)))
    assert reopened.scene == a.scene == replace(designer.refurnish(reopened, 5).scene, recipe=a.scene.recipe)
    for design in (designer.turn(reopened), designer.blend([a, b], [0.6, 0.4])):
        assert inventory(design.scene) == inventory(bedroom)


@pytest.mark.parametrize("room_type", ["bedroom", "living_room", "office"])
def test_an_owned_piece_of_any_class_is_in_the_design_and_stays_through_lambda(designer, room_type):
    design = designer.design(Request(Room.rectangle(room_type, 5, 4.2), keep=(PIANO,)))
    piano = design.scene.pieces[0]
    assert (piano.label, piano.size) == ("piano", PIANO.size) and not design.faults
    assert design.scene.room.polygon.exterior.distance(piano.polygon) < 0.05
    again = designer.refurnish(design, 3).scene.pieces
    assert again[0] == piano and len(again) <= len(design.scene.pieces)


def test_the_piece_that_cannot_fit_is_named_and_none_is_lost(designer, monkeypatch):
    monkeypatch.setattr("engine.search.arrangements.MOST_CANDIDATES", 8)  # all fail alike
    scene = moving_house()
    huge = Piece("armoire", "cabinet", "", (0, 0, 0), (4.2, 0.7, 2.2), kind="wardrobe", owned=True)
    with pytest.raises(NoDesignError, match=r"a place for armoire \(4.20 x 0.70 x 2.20 m\)") as refusal:
        designer.rearrange(replace(scene, pieces=(*scene.pieces, huge)))
    assert [piece.name for piece in refusal.value.closest.scene.pieces] == [
        "radiator",
        "my_bed",
        "my_wardrobe",
        "armoire",
    ]


def test_a_room_that_its_owner_has_filled_keeps_its_layout_if_no_other_is_found(designer):
    room = Room("bedroom", ((0, 0), (3, 0), (3, 3), (0, 3)), 2.5, moving_house().room.openings[:1])
    row = [
        Piece(f"box_{n}", "cabinet", "", (2.7, 0.3 + 0.6 * n, 0), (0.6, 0.6, 2), 270, owned=True)
        for n in range(5)
    ]
    bed = Piece("bed", "bed", "", (0.85, 2.0, 0), (1.7, 2.0, 0.9), owned=True)
    design = designer.design(Request(room, keep=(bed, *row)))
    assert design.scene.pieces[:6] == (bed, *row) and not design.faults
    assert design.notes == ("No new layout holds all of your furniture, so it is where it stood.",)


def test_colours_survive_a_new_lambda_and_a_rearrangement(designer):
    design, look = designer.design(Request(Room.rectangle("bedroom", 4.4, 3.8), 1)), Look("#336699")
    bed, *rest = design.scene.pieces
    painted = designer.edited(design, replace(design.scene, pieces=(replace(bed, look=look), *rest)))
    for result in (designer.refurnish(painted, 4), designer.rearrange(painted.scene)):
        assert [piece.name for piece in result.scene.pieces if piece.look == look] == [bed.name]


def test_there_must_be_something_to_move_and_no_wish(designer):
    scene = moving_house()
    with pytest.raises(InputError, match="nothing to rearrange"):
        designer.rearrange(replace(scene, pieces=scene.pieces[:1]))
    with pytest.raises(InputError, match="no wishes"):
        designer.design(Request(scene.room, wishes=(Wish("desk"),), keep=scene.pieces, rearrange=True))


def test_one_more_piece_goes_where_it_suits(designer):
    room = replace(Room.rectangle("bedroom", 4.4, 3.8), openings=moving_house().room.openings[:1])
    scene = Scene(room, (Piece("bed", "bed", "", (2.2, 2.75, 0), (1.6, 2.1, 1.0)),))
    stand = Piece("stand", "night_stand", "", (0, 0, 0), (0.45, 0.4, 0.5))
    placed = designer.place(scene, stand)
    assert placed.position[1] == pytest.approx(3.6, abs=0.01) and abs(placed.position[0] - 2.2) < 1.2
    assert not placed.owned and not find_faults(replace(scene, pieces=(*scene.pieces, placed)))
    frame, odds = designer.suitability(scene, stand)
    x, y = frame.centres[:, *np.unravel_index(odds.argmax(), odds.shape)]
    assert y > 3.3 and 0.8 < abs(x - 2.2) < 1.3 and odds[frame.centres[1] < 2.5].max() < 0.05


def test_the_command_line_rearranges_a_file(tmp_path, bedroom):
    write_scene(tmp_path / "mine.json", bedroom)
    assert main(["generate", str(tmp_path / "mine.json"), "--rearrange", "--out", str(tmp_path / "out")]) == 0
    written = read_scene(tmp_path / "out/mine-0.json")
    assert inventory(written) == inventory(bedroom) and written.pieces != bedroom.pieces
    assert main(["generate", "--rearrange", "--out", str(tmp_path)]) == 2


def test_rooms_furnished_around_a_bed_and_a_wardrobe_have_five_ways_too(designer):
    given = moving_house()
    scenes = [designer.design(Request(given.room, seed, keep=given.pieces)).scene for seed in range(10)]
    assert count_different(scenes) >= 5 and not any(map(find_faults, scenes))
    assert all(len(scene.pieces) > len(given.pieces) for scene in scenes)
    assert [scene.recipe.seed for scene in scenes] == list(range(10))
    assert Designer(device="cpu").design(Request(given.room, 3, keep=given.pieces)).scene == scenes[3]


def test_a_deep_coffee_table_turns_its_long_side_to_the_sofa(designer):
    sofa = Piece("sofa", "sofa", "", (1.5, 3, 0), (1.98, 0.99, 0.83), kind="straight", owned=True)
    for size in ((1.18, 0.78, 0.45), (0.78, 1.18, 0.45)):
        table = Piece("table", "table", "", (1.5, 1.5, 0), size, kind="coffee", owned=True)
        for seed in range(5):
            scene = Scene(Room.rectangle("living_room", 5.1, 3.8), (sofa, table))
            a, b = designer.rearrange(scene, seed).scene.pieces
            assert round(a.yaw - b.yaw) % 180 == (0 if size[0] > size[1] else 90)
