import json
import re
from dataclasses import replace

import pytest

from engine.errors import InputError
from engine.home import MAX_ROOMS, Underlay
from engine.joining import joined
from engine.plans import open_plan
from engine.scene_file.homes import home_from_dict, read_home, write_home
from tests.made_up_homes import bare_flat


def room(name, x, swing=None, **more):
    door = {"kind": "door", "start": [3 + x / 31, 1], "end": [3 + x / 31, 1.9], "swing": swing}
    outline = [[x, 0], [x + 3, 0], [x + 3, 3], [x, 3]]
    return {"name": name, "room": {"type": "bedroom", "outline": outline, "openings": [door]}} | more


def test_a_home_reopens_equal_with_its_pins_and_its_picture(tmp_path):
    home = replace(joined(bare_flat()), underlay=Underlay(bytes(range(256)) * 9, (0.5, 2.0), 12.0, 0.3))
    pins = {"Main": (None, home.rooms["Main"])}
    write_home(path := tmp_path / "Küche und Bad.json", home, pins)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_home(path) == home and open_plan(path).pins == pins


@pytest.mark.parametrize(
    ("given", "swings"),
    [(("in", None), ("in", "out")), ((None, "in"), ("out", "in")), (("out", None), ("out", "in")),
     ((None, "slide"), ("slide", "slide")), (("in", "in"), ("in", "out"))],
)  # fmt: skip
def test_the_side_that_states_a_swing_decides(given, swings):
    home = home_from_dict({"rooms": [room("a", 0, given[0]), room("b", 3.1, given[1])]})
    assert tuple(each.doors[0].swing for _, each in home.plan) == swings


def test_rooms_take_the_home_s_units_and_height_and_get_names():
    square = [[0, 0], [300, 0], [300, 300], [0, 300]]
    home = home_from_dict(
        {"units": "cm", "height": 240, "rooms": [{"type": "Living room", "outline": square}]}
    )
    assert [(name, each.height, each.polygon.area) for name, each in home.plan] == [("living_room_1", 2.4, 9)]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"rooms": [room("a", 0), room("a", 3.1)]}, "Several rooms are named 'a'"),
        ({"rooms": [room("a", 0), room("b", 0)]}, "'a' and 'b' overlap"),
        ({"rooms": [room("Küche", 0, objects=[{}])]}, "Room 'Küche': 'objects[0].name' is missing"),
        ({"rooms": []}, "from 1 to 200 rooms"),
        ({"rooms": [{}] * (MAX_ROOMS + 1)}, "at most 200"),
        ({"version": 2, "rooms": []}, "version 2 home"),
    ],
)
def test_a_wrong_home_is_refused_with_its_cause(tmp_path, data, words):
    (tmp_path / "home.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=re.escape(words)):
        read_home(tmp_path / "home.json")
