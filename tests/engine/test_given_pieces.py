"""Rooms with the owner's own pieces, and with doors and passages of every sort."""

from dataclasses import replace

import pytest

from engine.designer import Designer, Request
from engine.geometry.footprints import plans_overlap
from engine.room import Opening, Room
from engine.rules.faults import find_faults, find_oddities
from engine.scene import Piece, Scene
from engine.scene_file import read_room, read_scene, scene_to_dict
from engine.wishes import parse_wishes
from tests.cases import ROOMS

SEEDS = range(2)
STORE = Room.rectangle("store", 4, 4)


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


def around(designer, case, seed):
    scene = read_scene(ROOMS / f"{case}.json")
    keep = tuple(replace(piece, locked=True) for piece in scene.pieces)
    design = designer.design(Request(scene.room, seed, keep=keep))
    assert not design.faults and design.scene.pieces[: len(keep)] == keep
    assert len(design.scene.pieces) > len(keep) + 2
    return design


@pytest.mark.parametrize(
    ("case", "odd"),
    [
        ("own-cot", "odd size"),
        ("scan-cabinets", "overlap"),
        ("scan-tv", "rests on nothing"),
        ("own-radiator", ""),
    ],
)
def test_the_room_is_furnished_around_an_odd_piece_with_a_note(designer, case, odd):
    assert [odd in note for note in around(designer, case, 0).notes] == [True] * bool(odd)


@pytest.mark.parametrize("case", ["own-couch", "own-fridge", "own-double_bed_label"])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_second_one_is_added(designer, case, seed):
    own, *rest = around(designer, case, seed).scene.pieces
    assert own.label in ("sofa", "refrigerator", "bed") and own.label not in {piece.label for piece in rest}
    assert designer.catalogue.entry_of(own).label == own.label


@pytest.mark.parametrize("case", ["own-wardrobe_label", "own-fireplace"])
@pytest.mark.parametrize("seed", SEEDS)
def test_its_front_stays_clear(designer, case, seed):
    own, *rest = around(designer, case, seed).scene.pieces
    size = (own.size[0] - 0.2, 0.5, 1)
    front = replace(own, position=(*own.to_room(0, -own.size[1] / 2 - 0.25), 0), size=size)
    assert [piece.name for piece in rest if not piece.bottom and plans_overlap(front, piece)] == []


def test_python_may_use_everyday_words_too(designer):
    scene = read_scene(ROOMS / "own-couch.json")
    couch = replace(scene.pieces[0], label="couch", locked=True)
    assert designer.design(Request(scene.room, keep=(couch,))).scene.pieces[0].label == "sofa"


def test_what_stays_is_odd_but_never_at_fault():
    room = replace(STORE, openings=(Opening("door", (0.1, 0), (0.9, 0), 0, 2),))
    column = Piece("column", "column", "", (0.5, 0.5, 0), (0.3, 0.3, 2.7), fixed=True)
    box = Piece("box", "box", "", (3, 3, 0), (0.5, 0.5, 0.5), locked=True)
    scene = Scene(room, (column, box, replace(box, name="other", locked=False)))
    assert [(fault.kind, fault.pieces) for fault in find_faults(scene)] == [("collision", ("box", "other"))]
    assert ("blocks a door", ("column",)) in [(odd.kind, odd.pieces) for odd in find_oddities(scene)]


def test_a_kind_has_rules_of_its_own():
    room = replace(STORE, openings=(Opening("door", (0.1, 0), (0.9, 0), 0, 2),))
    cot = Piece("cot", "bed", "", (3, 3.6, 0), (1.25, 0.66, 0.9), kind="cot")
    assert find_faults(Scene(room, (cot,))) == ()
    assert [fault.kind for fault in find_faults(Scene(room, (replace(cot, kind=None),)))] == ["odd size"]


@pytest.mark.parametrize(
    ("swing", "hinge", "place", "blocks"),
    [
        ("in", "start", (1.2, 1.1), True),
        ("in", "end", (1.2, 1.1), False),
        ("in", "both", (1.2, 1.1), False),
        ("in", "end", (1.6, 0.8), True),
        ("out", "end", (1.6, 0.8), False),
        ("slide", "end", (1.6, 0.5), True),
    ],
)
def test_a_door_needs_its_arc_and_a_step(swing, hinge, place, blocks):
    room = replace(STORE, openings=(Opening("door", (1, 0), (2.2, 0), 0, 2, swing, hinge),))
    faults = find_faults(Scene(room, (Piece("box", "box", "", (*place, 0), (0.2, 0.2, 0.5)),)))
    assert [fault.kind for fault in faults] == ["blocks a door"] * blocks


def test_no_unit_stands_in_the_arc_of_a_wide_door(designer, outside_faults):
    room = read_room(ROOMS / "door91-kitchen.json")
    for seed in range(6):
        assert outside_faults(scene_to_dict(designer.design(Request(room, seed)).scene)) == []


def test_nothing_hangs_on_a_passage():
    room = replace(STORE, openings=(Opening("passage", (0, 0), (4, 0), 0, 2.7),))
    picture = Piece("picture", "picture", "", (2, 0.02, 1.2), (1, 0.04, 0.6), 180)
    assert [fault.kind for fault in find_faults(Scene(room, (picture,)))] == ["floating"]


@pytest.mark.parametrize("room_type", ["bedroom", "living_room", "kitchen"])
@pytest.mark.parametrize("width", [0.9, 4.0])
def test_a_room_with_a_passage_needs_no_door(designer, outside_faults, room_type, width):
    passage = Opening("passage", (0.3, 0), (0.3 + width, 0), 0, 2.7)
    room = replace(Room.rectangle(room_type, 4.6, 4), openings=(passage,))
    scene = designer.design(Request(room)).scene
    assert (scene.room, outside_faults(scene_to_dict(scene))) == (room, [])


def test_a_round_room_gets_a_whole_door_and_a_window(designer):
    room = designer.design(Request(read_room(ROOMS / "round40.json"))).scene.room
    assert room.doors[0].width > 0.7 and room.windows


@pytest.mark.parametrize("case", ["split-wall", "liv_wobble", "bed_curvewin"])
def test_a_window_across_a_corner_gets_its_curtain(designer, outside_faults, case):
    request = Request(read_room(ROOMS / f"{case}.json"), wishes=parse_wishes("curtain"))
    scene = designer.design(request).scene
    (curtain,) = (piece for piece in scene.pieces if piece.label == "curtain")
    assert curtain.size[0] > 0.95 * scene.room.windows[0].width
    assert outside_faults(scene_to_dict(scene)) == []
