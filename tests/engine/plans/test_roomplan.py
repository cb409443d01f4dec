from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from shapely import Polygon, affinity

from engine.errors import InputError
from engine.home import scenes_of
from engine.plans import open_plan
from engine.plans.roomplan import plan_of_scan
from tests.damage import cases, damaged_tree
from tests.engine.plans.made_up import element, scan, section, surface, written

BOX = [(0, 0), (7, 0), (7, 4), (0, 4)]


def furnished():
    objects = [
        element((5, 3.55), (2, 0.8, 0.9), category="sofa"),
        element((0.3, 2), (3, 0.9, 0.6), 90, category="storage"),
        element((0.3, 1), (0.6, 0.01, 0.6), 90, 0.9, "stove"),
        element((0.3, 1), (0.6, 0.9, 0.6), 90, category="oven"),
    ]
    doors, windows = [surface((5, 0), (5.9, 0), 2.0)], [surface((7, 1), (7, 2), 1.2, 0.9)]
    sections = [section("kitchen", 1, 2), section("livingRoom", 5, 2), section("diningRoom", 4, 1)]
    return scan(BOX, objects=objects, doors=doors, windows=windows, sections=sections)


def test_an_open_plan_is_cut_between_its_sections(tmp_path):
    plan = open_plan(written(tmp_path, furnished()))
    kitchen, living = plan.subject.rooms.values()
    assert (kitchen.room.type, living.room.type, plan.guessed) == ("kitchen", "living_room", ())
    assert kitchen.room.polygon.area + living.room.polygon.area == pytest.approx(28, abs=0.01)
    heights = {each.kind: (each.bottom, each.top) for each in living.room.openings}
    assert heights == {"door": (0, 2), "window": (0.9, 2.1), "passage": (0, 2.5)}
    assert [(p.kind, p.owned, p.front) for p in living.pieces] == [("straight", True, (0, -1))]
    units = sorted((p.position[1], p.kind or p.label, p.size[0], p.yaw, p.fixed) for p in kitchen.pieces)
    assert units[-2:] == [(1, "stove", 0.6, 90, True), (pytest.approx(2.4), "kitchen_base", 2.2, 90, True)]


@settings(max_examples=15, deadline=None, derandomize=True)
@example(turn=0.25, missing=0, has_floor=False)
@example(turn=78.7611734415679, missing=1, has_floor=True)
@given(turn=st.floats(0, 360), missing=st.integers(0, 2), has_floor=st.booleans())
def test_a_room_at_any_angle_is_closed_by_its_floor(turn, missing, has_floor):
    outline = affinity.rotate(Polygon([(0, 0), (5, 0), (5, 3), (4, 4), (0, 4)]), turn)
    data = scan(outline.exterior.coords[:-1], missing if has_floor else min(missing, 1))
    floor = {key.lower(): value for key, value in data["floors"][0].items()}
    plan = plan_of_scan(data | {"floors": [floor] * has_floor}, None)
    assert plan.subject.room.polygon.hausdorff_distance(outline) < 0.005
    assert plan.notes[0].startswith("The scan is partial") == bool(missing)


def test_a_partition_gets_a_thickness_and_each_story_is_a_level(tmp_path):
    data = scan(BOX, doors=[surface((4, 1), (4, 1.8), 2.0)], rooms=[])
    data["walls"] += [surface((4, 0), (4, 3.85)), *(wall | {"story": 1} for wall in data["walls"])]
    plan = open_plan(written(tmp_path, data))
    assert (plan.levels, plan.level) == (("Story 0", "Story 1"), "Story 0")
    (_, left), (_, right) = plan.subject.plan
    assert left.polygon.distance(right.polygon) == pytest.approx(0.1, abs=1e-3)
    assert {left.doors[0].swing, right.doors[0].swing} == {"in", "out"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"version": 2, "walls": []}, "scan with no walls"),
        ({"walls": [surface((0, 0), (3, 0))]}, "partial RoomPlan scan"),
        ({"walls": [{"dimensions": [1, 2, 0]}]}, r"'walls\[0\].transform' is missing"),
        ({"walls": [surface((0, 0), (3, 0))] * 1001}, "at most 1000"),
        ({"walls": [surface((0, 0), (3, 0), story=n) for n in range(21)]}, "21 stories"),
        ({"walls": [surface((n / 99, 0), (-n / 99, 3)) for n in range(700)]}, "cross each other"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        open_plan(written(tmp_path, data))


@pytest.mark.parametrize(
    ("name", "doors"),
    [
        ("o3d-single", {"living_room": [2]}),
        ("heyday-532dfa74", {"living_room": [2]}),
        ("heyday-Room", {"kitchen": [4], "living_room": [2], "bedroom": [2]}),
        ("o3d-multi", {"bedroom": [1, 2], "bathroom": [1], "hall": [3]}),
    ],
)
def test_real_scans(shared, name, doors):
    rooms = [
        s.room for s in scenes_of(open_plan(shared / f"samples/plans/roomplan/{name}.json").subject).values()
    ]
    assert {r.type: sorted(len(each.doors) for each in rooms if each.type == r.type) for r in rooms} == doors
    assert sum(len(room.passages) for room in rooms) == 2 * (name == "heyday-Room")


def test_damage_gives_a_plan_or_a_message(tmp_path):
    opened = 0
    for rng in cases(50):
        with suppress(InputError):
            opened += open_plan(written(tmp_path, damaged_tree(furnished(), rng))).imported
    assert opened > 10
