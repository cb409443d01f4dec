from dataclasses import replace

import pytest

from app.cli import main
from engine.designer import Designer, HomeRequest, Request
from engine.home import Home
from engine.joining import joined
from engine.rules.faults import find_faults
from engine.scene import Piece
from engine.scene_file.homes import read_home, write_home
from engine.wishes import Wish
from tests.made_up_homes import bare_flat, box


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


@pytest.fixture(scope="module")
def flat(designer):
    return designer.design_home(HomeRequest(bare_flat(), 1))


def having(home, name):
    return [key for key, scene in home.rooms.items() for piece in scene.pieces if name in piece.names]


def test_a_flat_is_sound_and_furnished_as_one_household(flat):
    home = flat.home
    assert not flat.problems and not any(find_faults(scene) for scene in home.rooms.values())
    assert len({scene.style for scene in home.rooms.values()}) == 1 and not home.rooms["Balcony"].pieces
    assert having(home, "dining_table") == ["Living"] and having(home, "washing_machine") == ["Bath"]
    assert having(home, "double_bed")[0] == "Main" and "Spare" not in having(home, "television")


def test_one_room_is_furnished_anew_and_the_others_count(designer, flat):
    scene = flat.home.rooms["Spare"]
    home = flat.home.with_scene("Spare", replace(scene, room=replace(scene.room, type="bathroom"), pieces=()))
    after = designer.design_home(HomeRequest(home, 2, only=frozenset(["Spare"]))).home
    assert after.without("Spare") == flat.home.without("Spare")
    assert having(after, "toilet") == ["Spare", "Bath"] and having(after, "washing_machine") == ["Bath"]


def test_a_room_that_is_called_a_wc_gets_no_bath(designer):
    home = Home.empty({"Guest WC": box("bathroom", 0, 0, 2, 2.2), "Bath": box("bathroom", 2.1, 0, 4.2, 2.2)})
    after = designer.design_home(HomeRequest(home)).home
    assert {*having(after, "bathtub"), *having(after, "shower")} == {"Bath"}


def test_a_shower_room_gets_a_shower_and_no_bath(designer):
    home = Home.empty({"Shower room": box("bathroom", 0, 0, 2.6, 2.2)})
    for seed in range(4):
        after = designer.design_home(HomeRequest(home, seed)).home
        assert having(after, "shower") and not having(after, "bathtub")


def test_a_full_bathroom_does_without_the_toilet_that_the_wc_has(designer):
    home = joined(
        Home.empty({"Bath": box("bathroom", 0, 0, 1.7, 1.3), "WC": box("bathroom", 1.8, 0, 3, 1.5)})
    )
    bath = Piece("bath", "bathtub", "", (0.85, 0.9, 0), (1.7, 0.8, 0.6), fixed=True)
    basin = Piece("basin", "sink", "", (0.2, 0.25, 0), (0.5, 0.4, 0.85), 90, fixed=True)
    toilet = Piece("toilet", "toilet", "", (2.4, 1.2, 0), (0.4, 0.6, 0.8), fixed=True)
    home = home.with_scene("Bath", replace(home.rooms["Bath"], pieces=(bath, basin)))
    design = designer.design_home(
        HomeRequest(home.with_scene("WC", replace(home.rooms["WC"], pieces=(toilet,))))
    )
    assert (
        not design.problems and design.notes[0] == "Bath: It has no space for a toilet; another room has one."
    )


def test_the_owner_s_double_bed_makes_the_smaller_room_the_main_bedroom(designer):
    home = Home.empty({name: room for name, room in bare_flat().plan if room.type == "bedroom"})
    bed = Piece("ours", "bed", "", (5, 2, 0), (1.6, 2.0, 0.9), owned=True)
    home = home.with_scene("Spare", replace(home.rooms["Spare"], pieces=(bed,)))
    design = designer.design_home(HomeRequest(home, 0))
    assert [piece.size for piece in design.home.rooms["Spare"].pieces if piece.label == "bed"] == [bed.size]
    assert Wish.forbid("television") in design.requests["Main"].wishes


def test_the_command_line_writes_a_home_and_names_a_room_that_cannot_be_furnished(tmp_path, capsys):
    rooms = {"Box room": box("bedroom", 0, 0, 1.2, 1.5), "Bath": box("bathroom", 1.3, 0, 3.3, 2.2)}
    write_home(source := tmp_path / "flat.json", Home.empty(rooms))
    assert main(["generate", str(source), "--out", str(tmp_path / "a")]) == 1
    assert "Box room is left as it was. The room (1.2 x 1.5 m) is too small" in capsys.readouterr().err
    options = ["--type", "box room=closet", "--clutter", "0,8", "--require", "shower", "--seed", "4"]
    assert main(["generate", str(source), *options, "--out", str(tmp_path / "b")]) == 0
    home = read_home(tmp_path / "b/flat-4.json")
    assert having(home, "shower") == ["Bath"] and home.rooms["Bath"].clutter == 0.8
    assert main(["generate", str(source), "--type", "office", "--out", str(tmp_path)]) == 2
    assert "ROOM=TYPE. Its rooms are Box room, Bath" in capsys.readouterr().err


def test_a_forbidden_kind_of_bed_is_never_sketched(designer):
    for seed in range(3):
        design = designer.design(Request(box("bedroom", 0, 0, 4.6, 4), seed, (Wish.forbid("double_bed"),)))
        beds = [each for each in design.scene.recipe.sketch if each.name == "bed"]
        assert beds and all(
            min(b - a for a, b in zip(bed.low[:2], bed.high, strict=False)) <= 6 for bed in beds
        )
