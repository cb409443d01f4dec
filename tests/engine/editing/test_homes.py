"""Edits of a home's plan: rooms always stay apart, doors keep two sides, and each room has a way in."""

from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.editing import home_openings, home_snapping, homes, openings, outline
from engine.editing.built_in_homes import built_in_homes
from engine.editing.home_openings import cut_off, may_have_window, rooms_behind, twins_of
from engine.errors import InputError
from engine.geometry.gaps import leaves_of
from engine.geometry.neighbours import party_walls
from engine.geometry.walls import is_wall_less
from engine.home import Home
from engine.joining import joined
from engine.room import Room
from engine.rules.home_check import check_home, entrance_of, unreached
from engine.scene_file.homes import home_from_dict, home_to_dict

FLAT = built_in_homes()["One-bedroom flat"]


def box(left, bottom, right, top):
    return (left, bottom), (right, bottom), (right, top), (left, top)


def room(home, name):
    return home.rooms[name].room


def bounds(home, name):
    return pytest.approx(room(home, name).polygon.bounds)


def wall_facing(home, name, inward):
    return next(i for i, wall in enumerate(room(home, name).walls) if wall.inward == pytest.approx(inward))


def way(home, name, other):
    return next(o for (n, o), twins in twins_of(home).items() if (n, twins[0][0]) == (name, other))


def links(home):
    return {(name, twins[0][0]) for (name, o), twins in twins_of(home).items() if o.kind != "window"}


def pushed(home, name, inward, metres):
    moved = outline.wall_moved(room(home, name), wall_facing(home, name, inward), metres)
    return homes.with_room(home, name, moved)


def check_agrees(home):
    check_home(home)
    assert joined(home) == home
    assert not cut_off(home)
    for (_, first), (_, second) in combinations(home.plan, 2):
        assert first.polygon.distance(second.polygon) > 0.03
    twins = twins_of(home)
    for name, own in home.plan:
        for opening in own.openings:
            behind = rooms_behind(home, name, opening)
            assert [other for other, _ in twins.get((name, opening), ())] == list(behind)
            for other, twin in twins.get((name, opening), ()):
                assert (twin.kind, twin.width) == (opening.kind, pytest.approx(opening.width, abs=0.06))
                assert opening.kind != "window" or may_have_window(home, name, other)
                assert {opening.swing, twin.swing} in ({"in", "out"}, {"slide"}, {None})


@pytest.mark.parametrize("title", built_in_homes())
def test_a_built_in_plan_is_believable(title):
    home = built_in_homes()[title]
    check_agrees(home)
    assert entrance_of(home)[0] == "hall"
    assert not unreached(home)
    for name, own in home.plan:
        assert own.windows or own.type in ("hall", "bathroom", "balcony"), name
        assert own.type not in ("bedroom", "bathroom") or (name, "hall") in links(home)
    sweeps = [
        leaf.sweep
        for _, own in home.plan
        for door in own.doors
        for leaf in leaves_of(own, door)
        if leaf.side > 0
    ]
    assert not any(first.intersects(second) for first, second in combinations(sweeps, 2))


def test_there_are_plans_from_a_studio_to_three_bedrooms():
    bedrooms = [sum(own.type == "bedroom" for _, own in home.plan) for home in built_in_homes().values()]
    assert bedrooms == [0, 1, 2, 3]


def test_a_party_wall_takes_both_rooms_along_and_pushes_a_door():
    home = pushed(FLAT, "living_room", (1, 0), -0.3)
    assert bounds(home, "living_room") == (3.2, 2.7, 8.3, 7.1)
    assert bounds(home, "bedroom") == (0, 2.7, 3.1, 7.1)
    assert way(home, "hall", "bedroom").start[0] <= 3.1
    assert links(home) == links(FLAT)
    assert room(home, "bathroom") == room(FLAT, "bathroom")
    check_agrees(home)


def test_a_wall_that_runs_through_the_flat_moves_as_one():
    home = pushed(FLAT, "bathroom", (0, -1), -0.3)
    assert [room(home, name).polygon.bounds[3] for name in ("bathroom", "hall", "kitchen")] == [2.9] * 3
    assert [room(home, name).polygon.bounds[1] for name in ("bedroom", "living_room")] == [3.0] * 2
    check_agrees(home)


def test_an_open_wall_stays_open_from_end_to_end():
    home = pushed(FLAT, "kitchen", (1, 0), -0.1)
    assert way(home, "living_room", "kitchen").width == pytest.approx(3.2)
    lower = homes.with_room(home, "kitchen", outline.with_height(room(home, "kitchen"), 2.3))
    assert is_wall_less(room(lower, "kitchen"), way(lower, "kitchen", "living_room"))
    check_agrees(lower)


@pytest.mark.parametrize("metres", [0.5, -0.5])
def test_a_step_in_a_party_wall_is_made_on_both_sides_and_goes_again(metres):
    index = wall_facing(FLAT, "bedroom", (-1, 0))
    split = homes.with_room(FLAT, "bedroom", outline.wall_split(room(FLAT, "bedroom"), index, (3.4, 5), 0.05))
    stepped = homes.with_room(split, "bedroom", outline.wall_moved(room(split, "bedroom"), index + 1, metres))
    assert len(room(stepped, "living_room").walls) == 6
    walls = [each for each in party_walls(stepped)["bedroom"] if each.other == "living_room"]
    assert [each.thickness for each in walls if each.thickness < 0.3] == pytest.approx([0.1] * 3)
    flat = outline.wall_moved(room(stepped, "bedroom"), index + 2, -metres)
    assert room(homes.with_room(stepped, "bedroom", flat), "living_room").polygon.equals(
        room(FLAT, "living_room").polygon
    )


def test_a_slanted_party_wall_keeps_its_thickness():
    slanted = outline.corner_moved(room(FLAT, "bedroom"), 2, (3.9, 7.1), 0.05, 0, free=True)
    home = homes.with_room(FLAT, "bedroom", slanted)
    assert room(home, "bedroom").polygon.distance(room(home, "living_room").polygon) == pytest.approx(
        0.1, 0.02
    )


def test_what_cannot_be_is_refused_with_its_cause():
    with pytest.raises(InputError, match="between the bedroom and the hall would have no room for the door"):
        pushed(FLAT, "living_room", (1, 0), -0.8)
    with pytest.raises(InputError, match="too little of the balcony"):
        pushed(FLAT, "living_room", (0, -1), -1.2)
    with pytest.raises(InputError, match="would put the bedroom into the living room"):
        homes.room_moved(FLAT, "bedroom", (0.3, 0))
    bedroom = room(FLAT, "bedroom")
    for kind, at, cause in (
        ("window", (3.4, 5), "behind this one is the living room"),
        ("door", (2.0, 2.7), "Only a part of the door would lead to the bathroom"),
    ):
        with pytest.raises(InputError, match=cause):
            homes.with_room(FLAT, "bedroom", openings.opening_added(bedroom, kind, at, 0.05))
    with pytest.raises(InputError, match="leave the bedroom with no way in"):
        homes.with_room(FLAT, "bedroom", openings.opening_removed(bedroom, bedroom.doors[0]))
    with pytest.raises(InputError, match="leave the home with no way in"):
        homes.with_room(FLAT, "hall", openings.opening_removed(room(FLAT, "hall"), entrance_of(FLAT)[1]))


def test_both_sides_of_a_door_agree_through_its_edits():
    def edited(home, edit, *arguments):
        door = room(home, "bedroom").entrances[-1]
        home = homes.with_room(home, "bedroom", edit(room(home, "bedroom"), door, *arguments))
        check_agrees(home)
        return home

    home = homes.with_room(
        FLAT, "bedroom", openings.opening_added(room(FLAT, "bedroom"), "door", (3.4, 5), 0.05)
    )
    assert way(home, "living_room", "bedroom").swing == "out"
    home = edited(home, openings.opening_rehung, "out", "end")
    twin = way(home, "living_room", "bedroom")
    assert (twin.swing, twin.end[1]) == ("in", way(home, "bedroom", "living_room").end[1])
    home = edited(home, openings.opening_stretched, (3.4, 4.6), (3.4, 6.0), 0.05)
    assert way(home, "living_room", "bedroom").width == pytest.approx(1.4)
    home = edited(home, openings.opening_rehung, None)
    assert way(home, "living_room", "bedroom").kind == "passage"
    home = edited(home, openings.opening_moved, (1.0, 2.7), 0.05)
    assert links(home) - links(FLAT) == {("bedroom", "bathroom"), ("bathroom", "bedroom")}
    assert edited(home, openings.opening_removed) == FLAT


def test_a_wall_is_opened_and_put_back():
    party = next(each for each in party_walls(FLAT)["hall"] if each.other == "living_room")
    home = home_openings.wall_opened(FLAT, "hall", party)
    passage = way(home, "living_room", "hall")
    assert passage.width == pytest.approx(1.6)
    assert is_wall_less(room(home, "living_room"), passage)
    closed = home_openings.wall_closed(home, "living_room", passage)
    assert way(closed, "living_room", "hall").swing == "in"
    check_agrees(closed)


def test_a_new_room_displaces_a_window_and_gets_a_door_and_a_window():
    drawn = home_snapping.snapped_rectangle(
        [own for _, own in FLAT.plan], (0.06, 7.08), (3.33, 9.93), 0.05, 0.1
    )
    assert drawn.points == box(0, 7.2, 3.4, 9.95)
    home = homes.room_added(FLAT, "bedroom", drawn.points)
    assert list(home.rooms)[-1] == "bedroom_2"
    assert [window.start[0] for window in room(home, "bedroom").windows] == [0]
    assert len(room(home, "bedroom_2").windows) == 1
    assert ("bedroom_2", "bedroom") in links(home)
    assert room(home, "bedroom_2").height == 2.6
    check_agrees(home)


def test_a_room_that_is_drawn_over_others_takes_what_they_leave():
    home = homes.room_added(Home({}), "bedroom", box(0, 0, 4, 3))
    home = homes.room_added(home, "bathroom", box(0, 3.1, 2, 5))
    home = homes.room_added(home, "hall", box(1, 1, 5.5, 5))
    assert set(room(home, "hall").outline) == {(4.1, 1), (5.5, 1), (5.5, 5), (2.1, 5), (2.1, 3.1), (4.1, 3.1)}
    assert {("hall", "bedroom"), ("hall", "bathroom")} <= links(home)
    assert entrance_of(home)[0] == "hall"
    assert all((name, door) in twins_of(home) for name in ["bedroom"] for door in room(home, name).doors)
    for corners, cause in (
        (box(1, 1, 3, 2), "a room there already"),
        (box(-2, -2, 8, 8), "all round another"),
        (box(9, 0, 9.3, 3), "at least 50 cm"),
        (box(9, 0, 49, 3), "at most 30 m"),
        (((9, 0), (12, 3), (12, 0), (9, 3)), "do not cross"),
    ):
        with pytest.raises(InputError, match=cause):
            homes.room_added(home, "office", corners)


def test_a_clicked_polygon_is_square_and_a_wall_from_its_neighbour():
    rooms, corners = [Room.rectangle("bedroom", 4, 3)], []
    for click in ((4.02, 0.03), (7.01, -0.04), (7.06, 1.52), (5.49, 2.96), (3.99, 3.05)):
        corners += home_snapping.snapped_corner(rooms, corners, click, 0.05, 0.1).points
    assert home_snapping.snapped_polygon(rooms, corners, 0.1) == [
        (4.1, 0),
        (7, 0),
        (7, 1.5),
        (5.5, 3),
        (4.1, 3),
    ]


def test_a_moved_room_snaps_and_its_doors_go_and_come():
    others = [own for name, own in FLAT.plan if name != "bathroom"]
    (shift,) = home_snapping.snapped_move(others, room(FLAT, "bathroom"), (-2.22, 4.44), 0.05, 0.1).points
    home = homes.room_moved(FLAT, "bathroom", shift)
    assert bounds(home, "bathroom") == (-2.3, 4.5, -0.1, 7.1)
    assert {other for name, other in links(home) if name == "bathroom"} == {"bedroom"}
    assert len(room(home, "hall").doors) == len(room(FLAT, "hall").doors) - 1
    check_agrees(home)
    assert links(homes.room_moved(FLAT, "bathroom", (0, -0.3))) == links(FLAT)


def test_a_removed_room_takes_its_doors_but_leaves_no_room_shut():
    home = homes.without_room(FLAT, "balcony")
    assert (len(room(home, "living_room").doors), len(room(home, "living_room").windows)) == (1, 1)
    home = homes.without_room(FLAT, "hall")
    assert room(home, "bedroom") == room(FLAT, "bedroom")
    check_agrees(home)
    assert links(homes.room_added(home, "hall", room(FLAT, "hall").outline)) >= links(FLAT)


def random_edit(home, draw):
    name = draw(st.sampled_from(list(home.rooms)))
    own, rooms = room(home, name), [each for _, each in home.plan]
    index = draw(st.integers(0, len(own.walls) - 1))
    x, y = (draw(st.integers(-60, 60)) / 20 for _ in "xy")
    on_wall = own.walls[index].point(own.walls[index].length * draw(st.integers(0, 10)) / 10)
    near = on_wall[0] + x, on_wall[1] + y
    opening = draw(st.sampled_from(own.openings))
    alone = (
        lambda: outline.wall_moved(own, index, x / 3),
        lambda: outline.wall_split(own, index, on_wall, 0.05),
        lambda: outline.corner_moved(own, index, near, 0.05, 0.1, free=x > 0),
        lambda: outline.with_side(own, index % 3, 3 + x / 3),
        lambda: openings.opening_added(own, "door" if x > 0 else "window", on_wall, 0.05),
        lambda: openings.opening_moved(own, opening, on_wall, 0.05),
        lambda: openings.opening_removed(own, opening),
    )
    drawn = home_snapping.snapped_rectangle(rooms, on_wall, near, 0.05, 0.1).points
    parties = party_walls(home)[name]
    together = (
        lambda: homes.room_added(home, draw(st.sampled_from(("hall", "office", "balcony"))), drawn),
        lambda: homes.room_moved(home, name, (x, y) if index % 2 else (x / 5, 0.0)),
        lambda: homes.without_room(home, name) if len(home.rooms) > 1 else home,
        lambda: home_openings.wall_opened(home, name, parties[index % len(parties)]) if parties else home,
    )
    choice = draw(st.integers(0, len(alone) + len(together) - 1))
    return (
        homes.with_room(home, name, alone[choice]())
        if choice < len(alone)
        else together[choice - len(alone)]()
    )


@settings(max_examples=25)
@given(st.sampled_from(list(built_in_homes().values())[:3]), st.data())
def test_any_edits_leave_a_home_that_agrees_and_can_be_saved(home, data):
    for _ in range(5):
        with suppress(InputError):
            home = random_edit(home, data.draw)
        check_agrees(home)
    assert home_from_dict(home_to_dict(home)).plan == home.plan


def test_a_room_may_not_block_the_front_door():
    with pytest.raises(InputError, match="no way in"):
        homes.room_added(FLAT, "office", box(3.1, -2, 3.7, -0.1))


def test_the_front_door_is_never_the_balconys_and_moves_to_the_first_hall():
    home = homes.room_added(Home({}), "living_room", box(0, 0, 4, 5))
    beyond = room(home, "living_room").doors[0].sill.start[1] > 1
    home = homes.room_added(home, "balcony", box(0, 5.1, 4, 6.5) if beyond else box(0, -1.5, 4, -0.1))
    assert entrance_of(home)[0] == "living_room"
    assert len(room(home, "balcony").doors) == 1
    home = homes.room_added(home, "hall", box(4.1, 0, 5.5, 3))
    assert entrance_of(home)[0] == "hall"
    assert all(("living_room", door) in twins_of(home) for door in room(home, "living_room").doors)
