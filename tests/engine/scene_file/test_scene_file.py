import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.catalogue.styles import style_names
from engine.errors import InputError
from engine.room import Opening, Room
from engine.scene import Draw, Piece, Recipe, Scene
from engine.scene_file import (
    read_room,
    read_scene,
    read_scene_with_pins,
    scene_from_text,
    scene_to_dict,
    scene_to_text,
    write_scene,
)
from engine.wishes import Wish

DOOR = Opening("door", (0.2, 0.0), (1.1, 0.0), 0.0, 2.05)
ROOM = replace(Room.rectangle("living_room", 4.2, 3.6), openings=(DOOR,))
SOFA = Piece(
    'canapé "1"',
    "sofa",
    "mine/a b",
    (2.0, 3.0, 0.0),
    (2.0, 1.0, 0.8),
    90.0,
    ((-1, -0.5), (1, -0.5), (1, 0.5)),
    "corner",
    True,
)
RECIPE = Recipe(
    "m-1", (0.25, -1.5), 5, 7, 0.0, "box", (), (Draw((1.0, 2.0), 2, (DOOR,), 0.3),), (Wish.forbid("desk"),)
)
SCENE = Scene(ROOM, (SOFA,), "nordic", RECIPE)
ROOM_TEXT = """{
 "type": "living_room", "outline": [[0, 0], [4.2, 0], [4.2, 3.6], [0, 3.6]],
 "openings": [{"kind": "door", "start": [0.2, 0], "end": [1.1, 0]}]
}"""


def test_a_scene_comes_back_exactly(tmp_path):
    path = tmp_path / "é dossier" / "a.json"
    write_scene(path, SCENE)
    assert read_scene(path) == SCENE
    assert read_room(path) == ROOM
    assert json.loads(path.read_text()) == scene_to_dict(SCENE)


def test_a_blend_with_another_model_s_design_comes_back():
    scene = replace(SCENE, recipe=replace(RECIPE, faded_in=(Draw((1.0,), 2, None, 0.3, "m-2"),)))
    assert scene_from_text(scene_to_text(scene)) == scene


def test_pins_come_back_and_other_readers_pass_over_them(tmp_path):
    path, pins = tmp_path / "a.json", (None, replace(SCENE, pieces=()), None, SCENE)
    write_scene(path, SCENE, pins)
    assert (read_scene_with_pins(path), read_scene(path)) == ((SCENE, pins), SCENE)
    write_scene(path, SCENE, [None] * 4)
    assert (read_scene_with_pins(path), path.read_text()) == ((SCENE, ()), scene_to_text(SCENE))
    path.write_text(json.dumps(scene_to_dict(SCENE) | {"pins": [{}]}))
    with pytest.raises(InputError, match="'pins': 'type' is missing"):
        read_scene_with_pins(path)


def test_letter_case_and_macos_accents_do_not_change_a_scene():
    style = style_names()[1]
    scene = replace(SCENE, style=style, pieces=(replace(SOFA, model="mine/chêne.obj"),))
    text = scene_to_text(scene).replace("\\u00ea", "e\\u0302").replace(style, style.upper())
    assert scene_from_text(text.replace('"box"', '"Box"')) == scene


def test_a_file_of_the_first_release_opens():
    assert read_scene(Path(__file__).parents[2] / "fixtures" / "0.1.0" / "every-field.json") == SCENE


@pytest.mark.parametrize(
    "data",
    [
        ROOM_TEXT.encode(),
        ROOM_TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        ROOM_TEXT.encode("utf-16"),
        ROOM_TEXT.upper().encode(),
        ROOM_TEXT.replace("living_room", " Living Room").encode(),
        ROOM_TEXT.replace("4.2", '"4,2"').replace("3.6", '"360 cm"').encode(),
        ROOM_TEXT.replace('"type"', '"source": {"by": "me"}, "height": null, "type"').encode(),
    ],
)
def test_room_files_as_people_save_them(data):
    assert scene_from_text(data) == Scene(ROOM, ())


def test_no_openings_key_differs_from_no_openings():
    bare = scene_to_dict(Scene(replace(ROOM, openings=None), ()))["room"]
    assert scene_from_text(json.dumps(bare)).room.openings is None
    assert scene_from_text(json.dumps(bare | {"openings": []})).room.openings == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        (ROOM_TEXT[:-2], "ends too soon"),
        (ROOM_TEXT.replace("}]", "},]"), "line 3, .*remove the comma"),
        ("// my room\n" + ROOM_TEXT, "remove the comment"),
        (f"```json\n{ROOM_TEXT}\n```", "remove the ```"),
        (ROOM_TEXT.replace('"type"', '"height": 2,5, "type"'), "decimals with a point"),
        (ROOM_TEXT.replace('"type"', "“type”"), "straight double quotes"),
        (ROOM_TEXT.replace("[0, 0]", '{"x": 0, "y": 0}'), "should be a list, in square brackets"),
        (ROOM_TEXT.replace('"kind"', '"sill": 0.2, "kind"'), "use 'bottom'"),
        (ROOM_TEXT.replace('"kind"', '"botom": 0.2, "kind"'), "use 'bottom'"),
        (scene_to_text(SCENE).replace('"yaw"', '"rotation"'), "use 'yaw'"),
        (scene_to_text(SCENE).replace('"room"', '"rom"'), "'room' is missing"),
        (ROOM_TEXT.replace("]],", "]]"), "line 3"),
        ("[]", "one JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 8_000_001, "limit of 8 MB"),
        ('{"type": "bedroom"}', "'outline' is missing"),
        (ROOM_TEXT.replace("3.6]", "NaN]"), r"outline\[2\]\[1\]"),
        (ROOM_TEXT.replace("3.6]", "true]"), "should be a number"),
        (ROOM_TEXT.replace("4.2", "4,2"), r"outline\[1\]"),
        (ROOM_TEXT.replace('"door"', '"hatch"'), "'window' or 'passage', not 'hatch'"),
        (ROOM_TEXT.replace('"openings"', '"door"'), "use 'openings'"),
        (ROOM_TEXT.replace('"type"', '"heigth": 2.3, "type"'), "use 'height'"),
        (ROOM_TEXT.replace('"type"', '"Type": "kitchen", "type"'), "twice"),
        (scene_to_text(SCENE).replace('"version": 1', '"version": 2'), "version 2"),
        (scene_to_text(SCENE).replace("roomsmith-scene", "other"), "format is 'other'"),
        (scene_to_text(replace(SCENE, pieces=(SOFA, SOFA))), "2 objects are named"),
        (scene_to_text(replace(SCENE, pieces=(SOFA,) * 501)), "at most 500"),
        (
            json.dumps(scene_to_dict(SCENE) | {"objects": [asdict(SOFA) | {"footprint": [[0, 0], [1, 1]]}]}),
            "footprint",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(tmp_path, text, words):
    path = tmp_path / "bad.json"
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=words) as caught:
        read_scene(path)
    assert str(caught.value).startswith(str(path))
    assert "\n" not in str(caught.value)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@settings(max_examples=400)
@given(
    st.integers(0, 10_000),
    st.recursive(
        st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
        max_leaves=4,
    ),
)
def test_any_damage_gives_a_message_or_a_scene_that_can_be_saved(place, junk):
    data = scene_to_dict(SCENE)
    everywhere = list(places(data))
    parent, key = everywhere[place % len(everywhere)]
    parent[key] = junk
    try:
        scene = scene_from_text(json.dumps(data))
    except InputError:
        return
    assert scene_from_text(scene_to_text(scene)) == scene


def test_rooms_from_simulators_open(shared):
    lines = [line for path in (shared / "rooms").glob("*.jsonl") for line in path.read_text().splitlines()]
    assert lines
    for line in lines:
        assert len(scene_from_text(line).pieces) == len(json.loads(line)["objects"])
