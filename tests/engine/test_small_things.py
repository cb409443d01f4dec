"""Books, crockery and the like: how they are laid, edited and stored."""

import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.physics_checks import STILL, Simulation
from engine.building.prop_meshes import prop_parts
from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.editing.groups import moved_by
from engine.editing.measures import resized
from engine.editing.pieces import deleted, find, posed, renamed
from engine.errors import InputError
from engine.export.formats import export
from engine.geometry.footprints import to_local
from engine.props import is_small, prop_colliders, prop_mass, props_of, with_prop, without_prop
from engine.props.moving import stands_on
from engine.props.recipes import recipes
from engine.props.small_things import MOST_IN_A_ROOM
from engine.props.sorts import SORTS
from engine.room import Room
from engine.scene import Piece, Prop, Scene
from engine.scene_file import read_scene, scene_from_dict, scene_from_text, scene_to_dict, scene_to_text
from engine.scene_file.records import MAX_OBJECTS, MAX_PROPS

CATALOGUE = Catalogue()
ENTRIES = {entry.id: entry for entry in builtin_library().entries}
FIXTURES = Path(__file__).parents[1] / "fixtures"


def piece(name, model, x, y, yaw=0, z=0):
    entry = CATALOGUE.entry(f"builtin/{model}")
    return Piece(name, entry.label, entry.id, (x, y, z), entry.size, yaw, entry.footprint, entry.kind)


DESK, SHELVES = piece("desk_1", "desk-140", 1, 3.6), piece("shelves_1", "bookcase-80", 3, 3.8)
TABLE = piece("table_1", "table-tapered-145", 2, 1.5)
CHAIRS = (piece("chair_1", "chair-ladder", 1.7, 1.0, 180), piece("chair_2", "chair-ladder", 2.3, 2.0))
SCENE = Scene(Room.rectangle("living_room", 5, 4), (DESK, SHELVES, TABLE, *CHAIRS), automatic_props=())
FULL = replace(SCENE, clutter=1)


def on(scene, host):
    return [prop for prop in props_of(scene) if prop.host == host and is_small(prop)]


def plan(scene, host):
    """What lies on a piece, in its own frame."""
    own = find(scene, host)
    return {p.name.removeprefix(host): (*to_local(own, p.position), p.bottom) for p in on(scene, host)}


def same(a, b):
    return a.keys() == b.keys() and all(np.allclose(a[name], b[name], atol=2e-4) for name in a)


def edited():
    """The laptop is moved, and a book is deleted."""
    scene = moved_by(SCENE, [find(SCENE, "desk_1_laptop_1")], (0.03, 0.02), ENTRIES, snap=True)
    return without_prop(scene, "shelves_1_book_2")


@pytest.mark.parametrize("name", SORTS)
def test_a_sort_fills_its_box_and_stands_on_its_collider(name):
    sort = SORTS[name]
    for size in sort.sizes:
        prop = Prop("it", sort.label or name, "", (0, 0, 0), size, kind=name, finish=sort.finishes[-1])
        parts = prop_parts(prop, "loft", CATALOGUE)
        points = np.concatenate([part.vertices for part in parts])
        assert (np.abs(points[:, :2]) <= np.divide(size[:2], 2) + 0.001).all()
        assert points[:, 2].min() == pytest.approx(0, abs=0.001)
        assert size[2] - 0.015 < points[:, 2].max() < size[2] + 0.001
        assert sum(len(part.faces) for part in parts) <= 1200
        assert min(each.matrix[2, 3] - each.half[2] for each in prop_colliders(prop)) == pytest.approx(0)
        assert 0.03 < prop_mass(prop) < 5
        assert prop_parts(replace(prop, name="twin", yaw=30), "loft", CATALOGUE) is parts


def test_every_sort_and_group_is_used():
    table = recipes()
    used = set()
    for arrangement in table.arrangements:
        spots = (
            *arrangement.spots,
            *arrangement.shared,
            *(spot for own in (arrangement.beside or {}).values() for spot in own),
        )
        used |= {*arrangement.fill, *arrangement.seated, *(spot[0] for spot in spots)}
    groups = [table.groups[name] for name in used]
    assert table.groups.keys() - SORTS.keys() <= used
    assert {name for g in groups for name in (*g.row, *g.pile, *(t[0] for t in g.things))} == SORTS.keys()


def test_more_clutter_only_adds():
    laid = [set(props_of(replace(SCENE, clutter=step / 5, automatic_props=("plant",)))) for step in range(6)]
    assert laid[0] == set() and all(fewer < more for fewer, more in pairwise(laid))


def test_a_host_takes_its_things_along_and_disturbs_no_others():
    moved = posed(FULL, DESK, replace(DESK, position=(0.5, 1.234, 0), yaw=77))
    assert same(plan(moved, "desk_1"), plan(FULL, "desk_1"))
    assert on(moved, "shelves_1") == on(FULL, "shelves_1") and on(moved, "table_1") == on(FULL, "table_1")
    assert not on(deleted(FULL, DESK), "desk_1")


def test_a_place_is_laid_before_each_chair():
    plates = [prop for prop in on(FULL, "table_1") if prop.label == "plate" and not prop.kind]
    for chair, plate in zip(CHAIRS, plates, strict=True):
        x, y = to_local(chair, plate.position)
        assert abs(x) < 0.002 and -0.35 < y < -0.15


def test_the_board_is_by_the_hob_and_nothing_is_on_it_or_in_the_sink():
    run = [("unit", "kitchen-base-120", 0.6), ("hob", "stove-hob-60", 1.5), ("sink", "sink-inset-100", 2.3)]
    scene = Scene(Room.rectangle("kitchen", 3, 3), tuple(piece(*each, 2.7) for each in run), clutter=1)
    (board,) = (p for p in on(scene, "unit") if p.name.endswith("chopping_board_1"))
    assert board.position[0] > 0.9 and not on(scene, "hob")
    by_the_sink = [prop for prop in on(scene, "sink") if not prop.inside]
    assert by_the_sink and all(prop.bottom == pytest.approx(0.9, abs=0.003) for prop in by_the_sink)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.sampled_from(
        [e for e in ENTRIES.values() if e.label in ("cabinet", "shelves", "table", "sink", "bed")]
    ),
    st.tuples(*[st.floats(0.85, 1.15)] * 3),
    st.integers(0, 359),
)
def test_things_start_clear_of_everything_and_do_not_fall(tmp_path_factory, entry, stretch, yaw):
    size = tuple(float(side) for side in np.multiply(entry.size, stretch).round(3))
    host = Piece("host", entry.label, entry.id, (3, 3, 0), size, yaw, kind=entry.kind)
    scene = Scene(replace(Room.rectangle("bedroom", 6, 6), height=3), (host,), clutter=1, automatic_props=())
    simulation = Simulation(export(tmp_path_factory.mktemp("mjcf") / "a.xml", scene, CATALOGUE)[0])
    assert simulation.penetrations() == {}
    assert max(simulation.shifts(0.06, sleep=False).values(), default=0) < STILL  # a fall would be 18 mm


@pytest.mark.parametrize("name", ["bedroom", "kitchen", "living_room"])
def test_a_stored_room_gets_eighty_objects_that_block_nothing(name, outside_faults):
    scene = replace(read_scene(FIXTURES / "0.2.0" / "shipped" / f"{name}.json"), clutter=1)
    assert len(scene.pieces) + len(props_of(scene)) >= 80
    assert outside_faults(scene_to_dict(scene)) == outside_faults(scene_to_dict(replace(scene, clutter=0)))


def test_a_moved_thing_lands_on_another_piece_or_on_the_floor():
    laptop = find(SCENE, "desk_1_laptop_1")

    def dropped_at(x, y):
        shift = (x - laptop.position[0], y - laptop.position[1])
        return moved_by(SCENE, [laptop], shift, ENTRIES, snap=True)

    scene = dropped_at(*TABLE.position[:2])
    assert on(SCENE, "table_1") and on(scene, "table_1") == [find(scene, laptop.name)], "the vase gives way"
    assert find(scene, laptop.name).bottom == pytest.approx(TABLE.top)
    fallen = find(dropped_at(4, 1), laptop.name)
    assert (fallen.bottom, fallen.host) == (0, None)


def test_what_stands_on_a_thing_goes_with_it_and_is_never_left_in_the_air():
    lower, upper = (find(SCENE, f"desk_1_book_{n}") for n in (1, 2))
    moved = moved_by(SCENE, [lower], (3, -2), ENTRIES, snap=False)
    assert find(moved, lower.name).bottom == 0 and stands_on(find(moved, upper.name), find(moved, lower.name))
    for scene in (moved, without_prop(SCENE, lower.name)):
        seen = [prop for prop in on(replace(scene, clutter=1), "desk_1") if not prop.inside]
        assert seen and "lying_book" not in {prop.kind for prop in seen}
    turned = replace(with_prop(SCENE, replace(upper, yaw=40)), clutter=0)
    assert [prop.name for prop in props_of(turned)] == [lower.name, upper.name]
    assert find(renamed(SCENE, lower, "Atlas"), upper.name) == upper


def test_edited_things_follow_their_host():
    scene = edited()
    before = plan(scene, "desk_1")
    assert same(plan(posed(scene, DESK, replace(DESK, position=(1, 2, 0), yaw=90)), "desk_1"), before)
    both = moved_by(scene, [DESK, find(scene, "desk_1_laptop_1")], (0.3, -0.5), ENTRIES, snap=False)
    assert same(plan(both, "desk_1"), before)
    lower = resized(scene, DESK, (1.1, 0.55, 0.7), ENTRIES)
    laptop = find(lower, "desk_1_laptop_1")
    assert laptop.bottom == pytest.approx(0.7) and find(lower, "desk_1").polygon.contains(laptop.polygon)
    for host in (DESK, SHELVES):
        assert same(plan(renamed(scene, host, "Mine"), "Mine"), plan(scene, host.name))
    bare = deleted(scene, DESK, SHELVES)
    assert (bare.props, bare.removed_props) == ((), ())


def test_a_reopened_scene_equals_the_written_one():
    for scene in (SCENE, FULL, edited(), replace(edited(), clutter=0)):
        assert len(scene_to_dict(scene)["props"]) == len(props_of(scene))
        assert scene_from_text(scene_to_text(scene)) == scene
    assert MAX_PROPS > MOST_IN_A_ROOM + MAX_OBJECTS


def test_a_file_of_another_release_opens_with_just_its_props(monkeypatch):
    scene = replace(FULL, automatic_props=("rug", "plant"))
    text, stored = scene_to_text(scene), props_of(scene)
    monkeypatch.setattr("engine.props.small_things.AT_TABLE", 0)
    monkeypatch.setattr("engine.props.small_things.MOST_ON_A_PIECE", 20)
    monkeypatch.setattr("engine.props.small_things.blocks_about", lambda *_: [(0, 0, 0, 1, 1, 2)])
    monkeypatch.setattr("engine.props.house_plant_for", lambda *_: ())
    props_of.cache_clear()
    try:
        assert set(props_of(scene)) - set(stored) and set(stored) - set(props_of(scene))
        again = scene_from_text(text)
        assert set(props_of(again)) == set(stored)
        assert scene_from_text(scene_to_text(again)) == again
    finally:
        props_of.cache_clear()


def test_edits_of_the_file_count():
    data = json.loads(scene_to_text(SCENE))
    assert scene_from_dict(data | {"clutter": 1}) == FULL
    desk, *others = data["objects"]
    moved = scene_from_dict(data | {"objects": [desk | {"position": [1, 2.8, 0]}, *others]})
    assert same(plan(moved, "desk_1"), plan(SCENE, "desk_1")) and not moved.props
    first, second, *rest = data["props"]
    changed = scene_from_dict(data | {"props": [second | {"yaw": 5}, *rest]})
    assert not find(changed, first["name"]) and find(changed, second["name"]).yaw == 5
    assert len(props_of(changed)) == len(data["props"]) - 1
    with pytest.raises(InputError, match="clutter"):
        scene_from_dict(data | {"clutter": 1.5})


def test_a_thing_that_is_written_by_hand_needs_only_its_label():
    mug = {"name": "mine", "label": "Mug", "position": [1, 1, 0], "size": [0.12, 0.09, 0.1], "finish": "lace"}
    scene = scene_from_dict({"room": scene_to_dict(SCENE)["room"], "props": [mug]})
    (prop,) = props_of(scene)
    assert [part.material.name for part in prop_parts(prop, None, CATALOGUE)] == ["ceramic", "ceramic"]
    assert [collider.shape for collider in prop_colliders(prop)] == ["cylinder"]
