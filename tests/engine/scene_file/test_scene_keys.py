"""A file gives the room that its writer meant, or says which key is the trouble."""

import json

import pytest

from engine.errors import InputError
from engine.io.lengths import parse_ceiling
from engine.room import Opening, Room
from engine.scene import Scene
from engine.scene_file import read_room, read_scene, scene_from_dict, scene_from_text, scene_to_dict
from tests.cases import ROOMS

ROOM = {"type": "bedroom", "outline": [[0, 0], [4, 0], [4, 3], [0, 3]]}
BED = {"name": "b", "label": "bed", "position": [2, 2, 0], "size": [1.6, 2, 1]}


@pytest.mark.parametrize("case", ["flat-objects", "objects-in-room", "furniture-key"])
def test_a_locked_bed_is_kept_wherever_it_is_listed(case):
    (bed,) = read_scene(ROOMS / f"{case}.json").pieces
    assert (bed.position, bed.locked) == ((1.05, 2, 0), True)


@pytest.mark.parametrize(
    ("case", "height", "kinds"),
    [
        ("openings-beside-room", 2.3, ["door", "window"]),
        ("doors-plus-openings", 2.7, ["door", "window"]),
        ("ceiling", 2.3, []),
    ],
)
def test_a_room_s_keys_are_honoured_wherever_they_stand(case, height, kinds):
    room = read_room(ROOMS / f"{case}.json")
    assert (room.height, [opening.kind for opening in room.openings or ()]) == (height, kinds)


def test_units_serve_every_bare_length_and_no_default():
    door = {"start": [10, 0], "end": ["90", 0]}
    bed = BED | {"position": [200, 200, 0], "size": [160, "2 m", 100]}
    outline = [[100 * x, 100 * y] for x, y in ROOM["outline"]]
    given = ROOM | {"units": "Centimetres", "outline": outline, "doors": [door], "objects": [bed]}
    door = {"kind": "door", "start": [0.1, 0], "end": [0.9, 0]}
    assert scene_from_dict(given) == scene_from_dict({"room": ROOM | {"openings": [door]}, "objects": [BED]})
    with pytest.warns(UserWarning, match="'units'"):
        assert read_room(ROOMS / "units-ft.json") == Room.rectangle("living_room", 2.7432, 2.4384, 2.4384)


@pytest.mark.parametrize(
    ("text", "unit", "metres"),
    [
        ("8", "ft", 2.4384),
        ("8", "in", 2.4384),
        ("96", "in", 2.4384),
        ("2.5", "ft", 2.5),
        ("2,5", "cm", 2.5),
        ("250", "cm", 2.5),
        ("8", "m", 8),
        ("3 m", "ft", 3),
    ],
)
def test_a_bare_height_is_in_the_plan_s_unit_unless_no_ceiling_is_so_low(text, unit, metres):
    assert parse_ceiling(text, unit) == metres


def test_an_outline_in_feet_has_its_ceiling_in_feet():
    outline = [[0, 0], ["13'", 0], ["13'", "12'"], [0, "12'"]]
    assert scene_from_dict(ROOM | {"outline": outline, "height": 8}).room.height == 2.4384


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (ROOM | {"holes": [[[1, 1], [3, 1], [3, 2], [1, 2]]]}, "'holes' are read as columns"),
        (ROOM | {"holes": [[[9, 9], [9.3, 9], [9.3, 9.3]]]}, "'holes' must be .* within the outline"),
        (ROOM | {"holes": [[[1, 1], [1.3, 1]]]}, "'holes"),
        (ROOM | {"units": "cubits"}, "'units'"),
        (ROOM | {"ceiling": 2.3, "height": 2.5}, "'ceiling' and 'height'"),
        (ROOM | {"ceiling": {"colour": "white"}}, "'ceiling'"),
        (ROOM | {"windows": 2}, "'windows'"),
        ({"room": ROOM | {"objects": []}, "furniture": [BED]}, "'furniture' and 'objects'"),
        ({"room": ROOM, "object": [BED]}, "use 'objects'"),
        (ROOM | {"object": [BED]}, "use 'objects'"),
        ({"room": ROOM, "heigth": 2.3}, "use 'height'"),
    ],
)
def test_what_is_unclear_is_refused_by_name(data, words):
    with pytest.raises(InputError, match=words):
        scene_from_dict(data)


def test_a_hole_in_the_outline_is_a_fixed_column():
    (column,) = read_scene(ROOMS / "holes.json").pieces
    assert (column.label, column.fixed, column.top) == ("column", True, 2.7)
    assert column.polygon.bounds == pytest.approx((2, 2, 2.3, 2.3))


def test_any_other_unknown_key_gets_a_warning_and_a_remark_none(tmp_path):
    bed = BED | {"colour": "red", "source_label": "Bett", "facing_known": False}
    data = {"room": ROOM | {"floor": "oak"}, "objects": [bed], "source": "me", "author": "me"}
    (tmp_path / "a.json").write_text(json.dumps(data))
    with pytest.warns(UserWarning, match=r"ignored: 'floor', 'author', 'colour'\.$"):
        assert read_scene(tmp_path / "a.json") == scene_from_dict({"room": ROOM, "objects": [BED]})


@pytest.mark.parametrize(
    ("word", "label", "kind"),
    [
        ("Couch", "sofa", None),
        ("fridge", "refrigerator", None),
        ("wardrobe", "cabinet", "wardrobe"),
        ("double bed", "bed", "double"),
        ("Chest of drawers", "cabinet", "chest"),
        ("nightstand", "night_stand", None),
        ("bookcase", "shelves", None),
        ("TV", "television", None),
        ("bedside-table", "night_stand", None),
        ("curtains", "curtain", None),
        ("table", "table", None),
        ("crib", "bed", "cot"),
        ("Harpsichord", "Harpsichord", None),
    ],
)
def test_everyday_words_are_labels(word, label, kind):
    (piece,) = scene_from_dict({"room": ROOM, "objects": [BED | {"label": word}]}).pieces
    assert (piece.label, piece.kind) == (label, kind)


def test_a_class_of_a_user_s_own_model_stays_as_it_was_written():
    own = BED | {"label": "wardrobe", "model": "box/wardrobe"}
    assert scene_from_dict({"room": ROOM, "objects": [own]}).pieces[0].label == "wardrobe"


@pytest.mark.parametrize(
    ("start", "end", "swing", "hinge"),
    [(0.1, 1.0, "in", "start"), (3.0, 3.9, "in", "end"), (1, 2.3, "in", "both"), (1, 2.9, "slide", "both")],
)
def test_a_door_is_written_with_its_usual_swing_and_hinge_and_stays_equal(start, end, swing, hinge):
    door = Opening("door", (start, 0), (end, 0), 0, 2)
    scene = Scene(Room("bedroom", tuple(map(tuple, ROOM["outline"])), 2.5, (door,)), ())
    written = scene_to_dict(scene)
    assert written["room"]["openings"][0].items() >= {"swing": swing, "hinge": hinge}.items()
    assert scene_from_text(json.dumps(written)).room.openings == (door,)
    written["room"]["openings"][0]["swing"] = "out"
    assert scene_from_dict(written) != scene
