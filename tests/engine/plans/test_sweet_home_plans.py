import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import pi

import pytest

from benchmarks.plans import differences
from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.export.formats import export
from engine.export.sweet_home_walls import centre_lines
from engine.geometry.gaps import leaves_of
from engine.home import Home
from engine.joining import joined
from engine.plans import open_plan
from engine.room import Opening, Room
from engine.rules.home_check import unreached
from engine.scene import Piece, Scene
from tests.damage import cases, damaged_bytes
from tests.engine.plans.made_up import WALLS, door, room, sh3d, tag, thing, walls

LEFT, RIGHT = room(5, 5, 395, 395, name="Chambre 1"), room(405, 5, 695, 395, name="Küche")


def test_rooms_lose_their_thresholds_and_take_their_walls_height(tmp_path):
    home = open_plan(sh3d(tmp_path, walls(), room(0, 0, 400, 400, name="Chambre 1"), RIGHT, door())).subject
    assert [(name, r.type, r.height) for name, r in home.plan] == [
        ("Chambre 1", "bedroom", 2.45),
        ("Küche", "kitchen", 2.45),
    ]
    assert home.rooms["Chambre 1"].room.polygon.bounds == pytest.approx((0.05, -3.95, 3.95, -0.05))


@pytest.mark.parametrize(
    ("angle", "mirrored", "into", "hinge"),
    [
        (pi / 2, "false", "Chambre 1", -1.55),
        (pi / 2, "true", "Chambre 1", -2.45),
        (-pi / 2, "false", "Küche", -2.45),
    ],
)
def test_a_door_swings_as_its_sash_does(tmp_path, angle, mirrored, into, hinge):
    home = open_plan(sh3d(tmp_path, walls(), LEFT, RIGHT, door(angle=angle, modelMirrored=mirrored))).subject
    for name, each in home.plan:
        ((leaf,),) = (leaves_of(each, way) for way in each.openings)
        assert leaf.side == (1 if name == into else -1)
        assert leaf.sill.point(leaf.hinge)[1] == pytest.approx(hinge, abs=1e-3)


def test_walls_alone_give_rooms_whose_types_are_guessed(tmp_path):
    things = thing("Lit", 200, 110, (150, 205, 70)), thing("WC", 660, 200, (40, 65, 78), angle=pi / 2)
    plan = open_plan(sh3d(tmp_path, walls(), door(), *things, thing("Vase", 50, 50, (10, 10, 30))))
    assert plan.guessed == ("bedroom_1", "bathroom_1")
    (bed,), (toilet,) = (scene.pieces for scene in plan.subject.rooms.values())
    assert (bed.name, bed.kind, bed.owned, bed.size, bed.yaw) == ("Lit", "double", True, (1.5, 2.05, 0.7), 0)
    assert (toilet.label, toilet.fixed, toilet.yaw) == ("toilet", True, 270)
    assert plan.notes[-1].endswith("small or no furniture: Vase.")


def test_rooms_that_touch_with_no_wall_are_open_to_each_other(tmp_path):
    floors = room(5, 5, 400, 395, name="Living"), room(400, 5, 695, 395, name="Kitchen")
    for _, each in open_plan(sh3d(tmp_path, walls(WALLS[:4]), *floors)).subject.plan:
        assert [(way.kind, way.top, round(way.width, 2)) for way in each.openings] == [("passage", 2.45, 3.9)]


def test_a_round_wall_bulges_to_its_left_and_a_free_wall_is_a_column(tmp_path):
    bow, post = walls(WALLS[:1], arcExtent=pi / 2), walls([((300, 200), (340, 200))], thickness=30)
    scene = open_plan(sh3d(tmp_path, bow, walls(WALLS[1:4]), post)).subject
    assert scene.room.polygon.bounds[3] == pytest.approx(3.5 * (2**0.5 - 1) - 0.05, abs=0.005)
    assert [(p.label, p.fixed, sorted(p.size)) for p in scene.pieces] == [("column", True, [0.3, 0.4, 2.45])]


def test_a_hall_all_round_another_room_is_cut_in_two(tmp_path):
    box = walls(pairwise([(250, 120), (450, 120), (450, 280), (250, 280), (250, 120)]))
    home = open_plan(sh3d(tmp_path, walls(WALLS[:4]), box, door(250), door(0))).subject
    assert len(home.rooms) == 3 and not unreached(home)


def test_the_level_with_most_rooms_opens_without_the_doors_of_others(tmp_path):
    levels = tag("level", id="a", name="Ground", height=250), tag("level", id="b", name="Up", elevation=262)
    ground = walls(WALLS[:4], level="a"), room(5, 5, 695, 395, level="a"), door(0, level="a")
    path = sh3d(tmp_path, *levels, *ground, walls(level="b"), door(level="b"))
    plan = open_plan(path)
    assert (plan.levels, plan.level) == (("Ground", "Up"), "Up")
    assert [len(each.openings) for _, each in plan.subject.plan] == [1, 1]
    assert isinstance(open_plan(path, "ground").subject, Scene)
    with pytest.raises(InputError, match="no level 'Attic' with rooms: choose from 'Ground', 'Up'"):
        open_plan(path, "Attic")


def test_the_old_format_gives_what_the_xml_beside_it_does(tmp_path, shared):
    with zipfile.ZipFile(real := shared / "samples/plans/sh3d/myHome.sh3d") as archive:
        stream = archive.read("Home")
    new, old = open_plan(real), open_plan(sh3d(tmp_path, member="Home", data=stream))
    assert len(new.subject.rooms) == 10 and old.levels == new.levels == ("Level 0", "Level 1")
    assert differences(new.subject, old.subject) == []
    for rng in cases(8):
        with suppress(InputError):
            assert open_plan(sh3d(tmp_path, member="Home", data=damaged_bytes(stream, rng))).imported


SCRIBBLE = [((n, 0), (700 - n, 400)) for n in range(700)]
REFUSED = {
    "no rooms, and its walls enclose none": {"data": f"<home>{walls(WALLS[:2])}</home>"},
    "has no Home.xml": {"member": "notes.txt"},
    "old format.*5.3 or later": {"member": "Home", "data": b"\xac\xed\x00\x05sr"},
    "Home is larger than the limit of 2 MB": {"member": "Home", "data": bytes(2_000_001)},
    "larger than the limit of 20 MB": {"data": b" " * 20_000_001},
    "declares entities": {"data": "<!DOCTYPE home [<!ENTITY a 'b'>]><home>&a;</home>"},
    "Home.xml is damaged": {"data": "<home><wall></home>"},
    "'thickness' should be a number": {"data": f"<home>{walls(thickness='nan')}</home>"},
    "more than 200,000 elements": {"data": f"<home>{'<a/>' * 200_001}</home>"},
    "31 levels": {"data": f"<home>{'<level/>' * 31}</home>"},
    "201 rooms": {"data": f"<home>{''.join(room(n * 99, 0, n * 99 + 90, 90) for n in range(201))}</home>"},
    "5,000 lengths of wall": {"data": f"<home>{walls(WALLS[:1] * 200, arcExtent=6)}</home>"},
    "walls cross each other": {"data": f"<home>{walls(SCRIBBLE)}</home>"},
    "10,000": {"data": f"<home>{LEFT * 2501}</home>"},
    "2,000 doors": {"data": f"<home>{'<doorOrWindow/>' * 2001}</home>"},
    "5,000 pieces": {"data": f"<home>{LEFT}{'<light/>' * 5001}</home>"},
    "nested more than 20": {
        "data": f"<home>{LEFT}{'<furnitureGroup>' * 999}{'</furnitureGroup>' * 999}</home>"
    },
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause(tmp_path, message):
    with pytest.raises(InputError, match=f"home.sh3d: .*{message}"):
        open_plan(sh3d(tmp_path, **REFUSED[message]))


@pytest.fixture(scope="module")
def flat():
    def box(left, right, depth):
        return (left, 0.0), (right, 0.0), (right, depth), (left, depth)

    ways = (
        Opening("door", (4, 1), (4, 1.9), 0, 2.05, "in", "end"),
        Opening("door", (1, 0), (2, 0), 0, 2.05, "slide", "start"),
        Opening("window", (0, 1), (0, 2.5), 0.8, 2.2),
    )
    ell = (-1.2, 0.8), (-1.2, -0.8), (-0.4, -0.8), (-0.4, 0.0), (1.2, 0.0), (1.2, 0.8)
    pieces = (
        Piece("Ann's <sofa>", "sofa", "", (2, 3.1, 0), (2.4, 1.6, 0.8), 0, ell, "corner", owned=True),
        Piece("heat", "radiator", "", (0.05, 1.7, 0.15), (1, 0.1, 0.6), 90, fixed=True),
    )
    open_side = (Opening("passage", (7, 0), (7, 3), 0, 2.5),)
    rooms = {
        "Den & co": Scene(Room("office", box(0, 4, 4), 2.5, ways), pieces),
        "b": Scene(Room("hall", box(4.25, 7, 3), 2.5, open_side), ()),
        "c": Scene(Room("kitchen", box(7, 9, 3), 2.5, ()), ()),
    }
    return joined(Home(rooms))


@pytest.fixture(scope="module")
def exported(flat, tmp_path_factory):
    with zipfile.ZipFile(export(tmp_path_factory.mktemp("flat") / "a.sh3d", flat, Catalogue())[0]) as archive:
        return archive.read("Home.xml")


def test_a_shared_wall_and_its_door_are_exported_once(flat, exported):
    (shared,) = (line for line in centre_lines(dict(flat.plan)) if line.right)
    assert shared.thickness == pytest.approx(0.25) and shared.ends[0][0] == pytest.approx(4.125)
    assert exported.count(b"<doorOrWindow") == 3


def test_our_export_opens_as_it_was(tmp_path, flat, exported):
    assert open_plan(sh3d(tmp_path, data=exported)).subject.plan == flat.plan
    scene = flat.rooms["Den & co"]
    scene = replace(scene, room=scene.room.with_opening(Opening("passage", (0, 3), (0, 4), 0, 2.5)))
    again = open_plan(export(tmp_path / "room.sh3d", scene, Catalogue())[0]).subject
    assert again.room == scene.room and differences(scene, again, 0.001) == []


def test_after_an_edit_the_walls_and_doors_themselves_are_read(tmp_path, flat, exported):
    edited = exported.replace(b"</home>", f"{door(800, 6, 0)}</home>".encode())
    (added,) = differences(flat, open_plan(sh3d(tmp_path, data=edited)).subject, 0.002)
    assert added.startswith("c: gained Opening(kind='door'")


def test_damage_gives_a_plan_or_a_message(tmp_path, exported):
    bed = thing("Bed", 200, 110, (150, 205, 70))
    theirs = f"<home>{walls()}{LEFT}{door()}{tag('furnitureGroup', bed, name='g')}</home>".encode()
    opened = 0
    for rng in cases(80):
        with suppress(InputError):
            opened += open_plan(
                sh3d(tmp_path, data=damaged_bytes(rng.choice((theirs, exported)), rng) or b" ")
            ).imported
    assert opened > 10
