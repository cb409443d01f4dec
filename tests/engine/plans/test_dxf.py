"""DXF drawings: ours, other offices', and damaged or oversized ones."""

import io
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import ezdxf
import pytest
import shapely

from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.export.formats import encode
from engine.home import Home
from engine.plans import dxf, dxf_furniture, dxf_marks, dxf_openings, dxf_texts, open_plan, tracing
from engine.scene_file.homes import home_from_dict
from tests.damage import NUMBERS, cases, damaged_bytes
from tests.made_up_drawings import OFFICES, comparison, drawing_of, small_flat

FLAT = small_flat()
WALLS = {"layer": "Walls"}


@pytest.fixture
def opened(tmp_path):
    def open_(drawing, level=None, name="a.dxf"):
        if isinstance(drawing, bytes):
            (tmp_path / name).write_bytes(drawing)
        else:
            drawing.saveas(tmp_path / name)
        return open_plan(tmp_path / name, level)

    return open_


def exported(subject, **options):
    return encode(Path("a.dxf"), subject, Catalogue(), **options)[Path("a.dxf")]


def editable(subject):
    return ezdxf.read(io.StringIO(exported(subject).decode()))


def cell(version="R2010"):
    """A room of 4 by 3 m in walls 20 cm thick, with a door and a window."""
    doc = ezdxf.new(version, units=6 * (version != "R12"))
    space = doc.modelspace()
    wall = [
        (1, 0),
        (0, 0),
        (0, 3),
        (4, 3),
        (4, 0),
        (1.9, 0),
        (1.9, -0.2),
        (4.2, -0.2),
        (4.2, 3.2),
        (-0.2, 3.2),
    ]
    space.add_polyline2d([*wall, (-0.2, -0.2), (1, -0.2)], close=True, dxfattribs=WALLS)
    space.add_arc((1, 0), 0.9, 0, 90, dxfattribs={"layer": "Doors"})
    space.add_line((1, 3.1), (2.5, 3.1), {"layer": "Windows"})
    space.add_text("Küche", height=0.2).set_placement((1, 2))
    return doc


@pytest.mark.parametrize("imperial", [False, True])
def test_our_own_export_opens_as_the_same_home_or_room(opened, imperial):
    for subject in (FLAT, FLAT.rooms["bathroom"]):
        plan = opened(exported(subject, imperial=imperial))
        assert (plan.subject, plan.guessed) == (subject, ())


def test_a_real_flat_opens_again_as_it_was(opened, shared):
    for line in (shared / "homes/flats.jsonl").read_text().splitlines()[20:21]:
        assert opened(exported(home := home_from_dict(json.loads(line)))).subject == home


def test_furniture_that_was_moved_copied_or_erased_in_cad_follows(opened):
    doc = editable(FLAT)
    blocks = {each.dxf.name.split("_")[0]: each for each in doc.modelspace().query("INSERT")}
    blocks["BED"].dxf.insert, blocks["BED"].dxf.rotation, blocks["BED"].dxf.xscale = (5000, 6600), 0, 0.5
    blocks["TOILET"].copy_to_layout(doc.modelspace()).translate(0, -1000, 0)
    doc.modelspace().delete_entity(blocks["BATHTUB"])
    rooms = opened(doc).subject.rooms
    (bed,) = rooms["bedroom_2"].pieces
    assert (bed.position, bed.yaw, bed.size, rooms["bedroom_1"].pieces) == ((5, 6.6, 0), 0, (0.8, 2, 0.9), ())
    assert [(p.name, p.position[1]) for p in rooms["bathroom"].pieces] == [
        ("toilet_1", 2.6),
        ("toilet_2", 1.6),
    ]


def test_an_export_whose_walls_were_changed_is_read_as_it_is_drawn(opened):
    doc = editable(FLAT)
    pier = [(11100, 7600), (10500, 7600), (10500, 7200), (11100, 7200)]
    doc.modelspace().add_lwpolyline(pier, close=True, dxfattribs={"layer": "A-WALL"})
    plan = opened(doc)
    assert plan.subject.rooms["Living room"].room.polygon.area == pytest.approx(4.6 * 5.2 - 0.24, abs=0.05)
    assert comparison(FLAT, plan.subject)["flats: rooms and doors"] == (1, 1)
    assert any("was changed" in note for note in plan.notes)


@pytest.mark.parametrize(
    ("office", "unit"),
    [("american", "inches"), ("german", "metres"), ("french", "centimetres"), ("one layer", "millimetres")],
)
def test_other_offices_drawings_give_the_rooms_doors_windows_and_fixtures(opened, office, unit):
    plan = opened(drawing_of({"Ground floor": FLAT}, OFFICES[office]))
    for name, (right, every) in comparison(FLAT, plan.subject).items():
        assert every
        assert right == (0 if name.startswith("false") else every), name
    pieces = [piece for scene in plan.subject.rooms.values() for piece in scene.pieces]
    assert {(p.label, round(p.yaw), p.fixed) for p in pieces} == {
        ("toilet", 90, True),
        ("bathtub", 180, True),
    }
    assert any(note.endswith(f"it was read in {unit}.") for note in plan.notes)
    assert (plan.levels, plan.guessed) == ((), ())


def test_plans_side_by_side_are_levels(opened):
    upper = Home({name: FLAT.rooms[name] for name in ("bedroom_1", "hall")})
    data = drawing_of({"1er étage": upper, "Rez-de-chaussée": FLAT}, OFFICES["french"])
    plan = opened(data)
    assert (plan.levels, plan.level) == (("1er étage", "Rez-de-chaussée"), "Rez-de-chaussée")
    assert len(plan.subject.rooms) == 8
    assert opened(data, "1ER ÉTAGE").subject.rooms.keys() == {"Chambre", "Entrée"}
    with pytest.raises(InputError, match="no level 'attic'"):
        opened(data, "attic")


@pytest.mark.parametrize("version", ["R12", "R2018"])
def test_a_room_with_its_door_in_a_gap_and_its_window_drawn_over_the_wall(opened, version):
    doc = cell(version)
    doc.layers.add("Old walls").off()
    doc.modelspace().add_line((3, 0), (3, 3), {"layer": "Old walls"})
    doc.modelspace().add_line((0, 1.5), (4, 1.5), {"layer": "A-WALL-DEMO"})
    room = opened(doc).subject.room
    assert (room.type, room.polygon.area) == ("kitchen", pytest.approx(12, abs=0.01))
    assert [(each.kind, round(each.width, 2), each.swing) for each in room.openings] == [
        ("door", 0.9, "in"),
        ("window", 1.5, None),
    ]


@pytest.mark.parametrize("end", [b"\r\n", b"\r", b"  \n"])
def test_lines_may_end_in_any_way(opened, end):
    room = FLAT.rooms["shower_room"]
    assert opened(exported(room).replace(b"\n", end)).subject == room


def test_a_plan_in_a_map_s_coordinates_is_moved_to_the_origin(opened):
    doc = cell()
    for entity in doc.modelspace():
        entity.translate(2_600_000, 1_200_000, 0)
    plan = opened(doc)
    assert shapely.box(-5, -5, 5, 5).contains(plan.subject.room.polygon)
    assert "moved by -2,600,00" in plan.notes[0]


@pytest.mark.parametrize(("kind", "area"), [("wide", 3.8 * 2.8), ("mline", 3.8 * 2.8), ("single", 3.9 * 2.9)])
def test_walls_drawn_as_one_line(opened, kind, area):
    space = (doc := ezdxf.new(units=6)).modelspace()
    corners = [(0, 0), (4, 0), (4, 3), (0, 3)]
    if kind == "mline":
        space.add_mline(corners, close=True, dxfattribs=WALLS | {"scale_factor": 0.2, "justification": 1})
    else:
        space.add_lwpolyline(corners, close=True, dxfattribs=WALLS | {"const_width": 0.2 * (kind == "wide")})
    assert opened(doc).subject.room.polygon.area == pytest.approx(area, abs=0.02)


def test_a_curved_wall_and_a_dynamic_block_s_name(opened):
    space = (doc := ezdxf.new(units=6)).modelspace()
    for radius in (2, 2.2):
        space.add_circle((0, 0), radius, WALLS)
    doc.appids.add("AcDbBlockRepBTag")
    stretched, named = doc.blocks.new_anonymous_block(), doc.blocks.new("Double bed")
    stretched.add_lwpolyline([(0, 0), (1.6, 0), (1.6, 2), (0, 2)], close=True)
    stretched.block_record.set_xdata("AcDbBlockRepBTag", [(1070, 1), (1005, named.block_record_handle)])
    space.add_blockref(stretched.name, (-0.8, -1))
    scene = opened(doc).subject
    assert scene.room.polygon.area == pytest.approx(12.57, rel=0.02)
    assert [(piece.label, piece.owned, piece.size[:2]) for piece in scene.pieces] == [("bed", True, (1.6, 2))]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"AC1032\0\0\0\0\0", "DWG drawing.*Save it as DXF"),
        (b"%PDF-1.7", "no DXF drawing"),
        (b"0\nSECTION\n2\nENTITIES\n0\nLINE\n", "cut short"),
        (b"0\nSECTION\n2\nENTITIES\n0\nENDSEC\n0\nEOF\n", "has no lines"),
        (
            b"0\nSECTION\n2\nENTITIES\n0\nLINE\n8\nWALL\n10\n0\n20\n0\n11\n3\n21\n0\n0\nENDSEC\n0\nEOF\n",
            "no room",
        ),
        (b"0\nSECTION\n2\nENTITIES\n0\nCIRCLE\n10\n0\n20\n0\n40\n2\n0\nENDSEC\n0\nEOF\n", "no floor plan"),
        (b"0\nSECTION\n" + b"0\nLINE\n" * 200_001, "more than 200,000 entities"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_read_gets_its_cause(opened, data, cause):
    with pytest.raises(InputError, match=cause):
        opened(data, name="a.dwg" if "DWG" in cause else "a.dxf")


@pytest.mark.parametrize(
    ("depth", "copies", "grid", "cause"),
    [
        (17, 1, 1, "16 deep"),
        (12, 10, 1, "500,000 lines"),
        (1, 1, 30_000, "500,000 lines"),
        (0, 1, 1, "16 deep"),
    ],
)
def test_blocks_that_nest_or_multiply_without_bound_are_refused(opened, depth, copies, grid, cause):
    doc = cell()
    innermost = doc.blocks.new("b0")
    if not depth:
        innermost.add_blockref("b0", (0, 0))
    for number in range(1, depth + 1):
        block = doc.blocks.new(f"b{number}")
        for _ in range(copies):
            block.add_blockref(f"b{number - 1}", (0, 0)).grid((grid, grid), (1, 1))
    doc.modelspace().add_blockref(f"b{depth}", (0, 0))
    with pytest.raises(InputError, match=cause):
        opened(doc)


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (dxf, "MAX_BYTES", "larger than the limit"),
        (dxf_marks, "MAX_MARKS", "lines and texts"),
        (tracing, "MAX_WALLS", "lengths of wall"),
        (dxf_openings, "MAX_SYMBOLS", "doors"),
        (dxf_openings, "MAX_SYMBOL_LINES", "lines in its doors and windows"),
        (dxf_texts, "MAX_PHRASES", "texts"),
        (dxf_furniture, "MAX_BLOCKS", "blocks"),
    ],
)
def test_each_limit_is_named(opened, monkeypatch, module, limit, cause):
    doc = cell()
    doc.blocks.new("Sofa").add_circle((0, 0), 0.5)
    doc.modelspace().add_blockref("Sofa", (3, 2))
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(InputError, match=cause):
        opened(doc)


@pytest.mark.parametrize("office", [*OFFICES, "ours"])
def test_a_damaged_drawing_opens_or_gets_a_message(opened, office):
    home = Home({"bathroom": FLAT.rooms["bathroom"]})
    if office == "ours":
        data = exported(home)
    else:
        data = drawing_of({"Floor": home}, replace(OFFICES[office], binary=False))
    assert opened(data).subject
    lines = data.split(b"\n")
    values = [n + 1 for n in range(lines.index(b"BLOCKS") + 1, len(lines) - 1, 2) if 10 <= int(lines[n]) < 80]
    for rng in cases(2):
        changed = list(lines)
        for at in rng.sample(values, 4):
            changed[at] = str(rng.choice([*NUMBERS, "nan"])).encode()
        with suppress(InputError):
            opened(b"\n".join(changed) if rng.random() < 0.8 else damaged_bytes(data, rng))


def test_a_scribble_on_every_layer_opens_or_gets_a_message(opened):
    layers = ("Walls", "Walls", "Doors", "Windows", "A-OPENING", "Rooms", "Railing", "0")
    for rng in cases(6):
        space = (doc := cell("R12")).modelspace()
        step = rng.choice((0.001, 0.1, 1))
        for _ in range(rng.choice((3, 10, 40))):
            a, b = ([round(rng.uniform(-1, 5) / step) * step for _ in "xy"] for _ in "ab")
            facts = {"layer": rng.choice(layers)}
            if rng.random() < 0.3:
                start = rng.choice((0, 90, 180, 270, 33))
                space.add_arc(
                    a, rng.choice((0, 0.5, 1)), start, start + rng.choice((0, 90, 90)), dxfattribs=facts
                )
            else:
                space.add_line(a, rng.choice((b, (a[0], b[1]), (b[0], a[1]))), facts)
        with suppress(InputError):
            opened(doc)
