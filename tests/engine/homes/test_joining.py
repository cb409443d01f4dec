import json
from itertools import accumulate, pairwise, product
from math import cos, dist, radians, sin

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.geometry.neighbours import party_walls, shared_openings
from engine.home import Home
from engine.joining import joined
from engine.room import Opening, Room
from engine.rules.home_check import check_home, entrance_of, unreached
from engine.scene_file.homes import home_from_dict
from tests.made_up_homes import bare_flat, box

TYPES = ["bedroom", "hall", "bathroom", "living_room", "kitchen", "storeroom"]


@st.composite
def grids(draw):
    """Rooms in rows and columns, at any angle and wound either way, with no openings."""
    xs, ys = ([0, *accumulate(draw(st.lists(st.floats(1.7, 5), min_size=1, max_size=3)))] for _ in "xy")
    half, turn = draw(st.sampled_from([0, 0.05, 0.2])), radians(draw(st.sampled_from([0, 17, 90, 200])))
    rooms = {}
    for (x0, x1), (y0, y1) in product(pairwise(xs), pairwise(ys)):
        corners = box("", x0 + half, y0 + half, x1 - half, y1 - half).outline[
            :: draw(st.sampled_from([1, -1]))
        ]
        outline = tuple((x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn)) for x, y in corners)
        rooms[f"room {len(rooms)}"] = Room(draw(st.sampled_from(TYPES)), outline)
    return Home.empty(rooms)


def hinge_of(door):
    return getattr(door, door.hinge)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(grids())
def test_bare_rooms_are_joined_into_a_home_that_one_can_walk_through(bare):
    home = joined(bare)
    check_home(home)
    pairs = shared_openings(home)
    assert entrance_of(home) and not unreached(home) and len(pairs) == len(home.rooms) - 1
    for _, door, _, twin in pairs:
        assert {door.swing, twin.swing} == {"in", "out"} and dist(hinge_of(door), hinge_of(twin)) < 0.41
    for name, room in home.plan:
        others = shapely.union_all([other.polygon for key, other in home.plan if key != name])
        assert not any(others.dwithin(shapely.Point(w.sill.point(w.width / 2)), 0.5) for w in room.windows)
    assert joined(home) == home


def test_rooms_open_from_the_hall_and_a_small_bathroom_s_door_opens_out():
    home = joined(bare_flat())
    assert entrance_of(home)[0] == "Hall"
    links = {frozenset((a, b)) for a, _, b, _ in shared_openings(home)}
    assert links == {frozenset(("Hall", name)) for name in ("Main", "Spare", "Bath", "Living")} | {
        frozenset(("Living", "Balcony"))
    }
    assert [home.rooms[name].room.doors[0].swing for name in ("Main", "Bath", "Balcony")] == [
        "in",
        "out",
        "out",
    ]


def test_a_door_that_would_bar_the_corridor_is_hung_at_its_other_jamb_unless_the_file_says_where():
    def bathroom_door(**stated):
        def door(x0, x1, y, **more):
            return {"kind": "door", "start": [x0, y], "end": [x1, y], **more}

        front = {"kind": "door", "start": [0, 0.1], "end": [0, 0.95], "swing": "out"}
        hall = {
            "type": "hall",
            "outline": box("", 0, 0, 5, 1.05).outline,
            "openings": [front, door(1.2, 2, 1.05)],
        }
        wc = {"type": "bathroom", "outline": box("", 1.1, 1.15, 2.7, 3).outline}
        wc["openings"] = [door(1.2, 2, 1.15, **stated)]
        return home_from_dict(json.loads(json.dumps({"rooms": [hall, wc]}))).rooms["bathroom_1"].room.doors[0]

    assert (bathroom_door().swing, bathroom_door().hinge) == ("out", "end")
    assert bathroom_door(hinge="start").hinge == "start"


def test_an_opening_that_one_side_gives_appears_on_the_other_and_given_ones_stay():
    door = Opening("door", (3, 0.5), (3, 1.4), 0, 2.05, "out", "end")
    home = joined(Home.empty({"a": box("bedroom", 0, 0, 3, 3, (door,)), "b": box("hall", 3.12, 0, 5, 3, ())}))
    assert home.rooms["a"].room.openings == (door,)
    (twin,) = home.rooms["b"].room.openings
    assert (twin.swing, hinge_of(twin), twin.width) == ("in", (3.12, 1.4), pytest.approx(0.9))
    assert party_walls(home)["a"][0][2:] == ("b", pytest.approx(0.12))


def test_a_room_with_no_door_is_unreached_and_overlapping_rooms_are_refused():
    front = Opening("door", (0.5, 0), (1.4, 0), 0, 2.05)
    home = Home.empty({"a": box("hall", 0, 0, 3, 3, (front,)), "b": box("bedroom", 3.1, 0, 6, 3, ())})
    assert unreached(joined(home)) == ("b",)
    with pytest.raises(InputError, match="'a' and 'b' overlap"):
        check_home(Home.empty({"a": box("hall", 0, 0, 3, 3), "b": box("hall", 2.8, 0, 6, 3)}))
