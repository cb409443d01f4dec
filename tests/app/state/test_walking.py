"""A walk through a home."""

from dataclasses import replace

import pytest

from app.state.camera import Eye
from app.state.entrance import eye_at_entrance
from app.state.walking import FROM_WALL, room_at
from engine.home import Home
from engine.joining import joined
from engine.room import Opening, Room

FRONT_DOOR = Opening("door", (0, 1), (0, 1.9), 0.0, 2.05)


def two_rooms(gap, kind="door", bottom=0.0):
    """Joined between y = 1 and 1.8."""
    west = replace(
        Room.rectangle("hall", 3, 3), openings=(Opening(kind, (3, 1), (3, 1.8), bottom, 2.05), FRONT_DOOR)
    )
    east = Room("bedroom", tuple((x + 3 + gap, y) for x, y in west.outline), openings=())
    return joined(Home.empty({"east": east, "west": west}))


@pytest.mark.parametrize("gap", [0.0, 0.1, 0.5])
def test_one_walks_through_a_doorway_and_never_through_a_wall(gap):
    home = two_rooms(gap)
    assert Eye((1, 1.4), 0).walked(home, 4).place == pytest.approx((5, 1.4))
    assert Eye((1, 2.5), 0).walked(home, 4).place == pytest.approx((3 - FROM_WALL, 2.5))
    assert room_at(home, Eye((1, 1.08), 0).walked(home, 4).place) == "east"  # a jamb turns one aside


@pytest.mark.parametrize("kind", ["window", "passage"])
def test_a_window_or_a_hatch_is_no_way(kind):
    home = two_rooms(0.1, kind, bottom=0.9)
    assert room_at(home, Eye((1, 1.4), 0).walked(home, 4).place) == "west"


def test_a_walk_begins_inside_the_front_door_and_cannot_leave_by_it():
    eye = eye_at_entrance(home := two_rooms(0.1))
    assert eye.place == pytest.approx((0.3, 1.45)) and min(eye.yaw, 360 - eye.yaw) < 30
    assert eye.walked(home, -3).place[0] == pytest.approx(FROM_WALL)
