"""A home in the SVG, the PDF, the DXF, the list and the volume's files."""

import csv
import io
import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import shapely
import trimesh

from engine.export.formats import encode
from engine.export.plan import draw_plan
from engine.export.sheet import Lettering, Sheet
from engine.geometry.home_walls import home_walls
from engine.home import Home
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.scene_file.homes import home_from_dict
from engine.voxels.volume import Frame, Volume
from tests.made_up_drawings import small_flat
from tests.pdfs import pdf_texts

FLAT = small_flat()


def written(suffix, subject, catalogue, **options):
    return encode(Path(f"a.{suffix}"), subject, catalogue, **options)[Path(f"a.{suffix}")]


def drawing(subject, catalogue, **options):
    return ezdxf.read(io.StringIO(written("dxf", subject, catalogue, **options).decode()))


def test_walls_fill_the_gaps_and_each_opening_is_there_once():
    walls = home_walls(FLAT, 0.2)
    floors = shapely.union_all([scene.room.polygon for scene in FLAT.rooms.values()])
    assert walls.solid.symmetric_difference(shapely.box(-0.2, -0.2, 11.3, 7.8) - floors).area < 0.5
    assert (walls.solid & floors).area < 1e-6
    assert walls.parapets.contains(shapely.Point(9, 9.25))
    doors = [
        (room, door.swing, round(depth, 2)) for room, door, depth in walls.openings if door.kind == "door"
    ]
    assert len(doors) == 8
    assert {swing for _, swing, _ in doors} == {"in"}
    assert {depth for room, _, depth in doors if room in ("living_room", "hall")} == {0.1, 0.12, 0.2}


def test_no_wall_stands_in_an_open_passage():
    def room(x, side):
        way = Opening("passage", (x + side, 1), (x + side, 3), 0, 2.6)
        return Room("hall", ((x, 0), (x + 3, 0), (x + 3, 3), (x, 3)), 2.6, (way,))

    solid = home_walls(Home.empty({"a": room(0, 3), "b": room(3.1, 0)}), 0.2).solid
    assert shapely.contains_xy(solid, 3.05, [0.5, 2]).tolist() == [True, False]


def test_the_plan_names_and_measures_the_rooms_and_draws_each_door_once(catalogue):
    root = ElementTree.fromstring(written("svg", FLAT, catalogue))
    texts = {group.get("id"): [t.text for t in group.findall(".//{*}text")] for group in root.findall("{*}g")}
    assert {"Living room", "23.9 m²", "4.6 × 5.2 m", "Bedroom 2", "Balcony", "Shower room"} <= {
        *texts["labels"]
    }
    assert {"11.10 m", "7.60 m", "3.50", "2.80", "4.60"} <= {*texts["dimensions"]}
    assert {"Bathroom", "Bedroom 1", "Bathtub (fixed)"} <= {*texts["key"]}
    assert [title.text for title in root.findall("{*}g[@id='openings']//{*}title")].count("door") == 8


@pytest.mark.parametrize("scale", [50, 100])
def test_no_writing_on_a_home_s_plan_collides(catalogue, scale):
    draw_plan(sheet := Sheet((0, 0), "", scale, 1.2), FLAT, catalogue, False, {})
    boxes = []
    for text in (mark for mark in sheet.marks if isinstance(mark, Lettering)):
        up = 0.35 * text.size * np.array([-np.sin(np.radians(text.angle)), np.cos(np.radians(text.angle))])
        boxes.append(sheet.text_box(text.text, text.at + up, text.size / sheet.pen, text.angle))
    assert len(boxes) > 25
    assert not any(a.intersects(b) for a, b in combinations([*boxes, home_walls(FLAT, 0.12).solid], 2))


def test_the_pdf_has_the_home_and_then_each_furnished_room(catalogue):
    whole, bedroom, bathroom = pdf_texts(written("pdf", FLAT, catalogue))
    assert all(words in whole for words in ("Floor plan", "Scale 1:", "Kitchen", "11.10 m", "Page 1 of 3"))
    assert all(words in bedroom for words in ("Bedroom 1", "Scale 1:", "4.10 m", "160 × 200 × 90 cm"))
    assert "170 × 70 × 60 cm" in bathroom


def test_the_list_has_a_room_column_and_numbers_that_run_on(catalogue):
    home = Home({"=cmd()": FLAT.rooms["bathroom"], "b": replace(FLAT.rooms["bedroom_1"], automatic_props=())})
    rows = list(csv.DictReader(io.StringIO(written("csv", home, catalogue).decode("utf-8-sig"))))
    assert (rows[0]["Room"], rows[0]["Kind"], rows[-1]["Room"]) == ("'=cmd()", "Bathtub", "b")
    assert [int(row["Number on plan"]) for row in rows] == list(range(1, len(rows) + 1))


def test_the_json_is_the_home_with_its_pins(catalogue):
    data = json.loads(written("json", FLAT, catalogue, pins={"living_room": (FLAT.rooms["living_room"],)}))
    assert home_from_dict(data) == FLAT
    assert len(data["rooms"][0]["pins"]) == 1


def test_every_room_s_volume_lies_in_the_home_s_frame(catalogue):
    def volume(x):
        frame = Frame((x, 0.0), 0.0, (0.5, 0.5, 0.5), (2, 2, 2), 0.5)
        return Volume.of_labels(np.ones((2, 2, 2), np.uint8), ("bed",), frame, np.ones((2, 2), np.uint8))

    volumes = {"../Küche": volume(0.0), "kuche": volume(7.0)}
    arrays = np.load(io.BytesIO(written("npz", FLAT, catalogue, volume=volumes)))
    assert arrays["rooms"].tolist() == list(volumes)
    assert arrays["prefixes"].tolist() == ["Kuche/", "kuche_2/"]
    assert arrays["kuche_2/grid_to_room"][0, 3] == 7
    mesh = trimesh.load(io.BytesIO(written("ply", FLAT, catalogue, volume=volumes)), "ply")
    assert mesh.bounds.tolist() == [[0, 0, -1], [8, 1, 0]]


@pytest.mark.parametrize(("imperial", "code", "unit"), [(False, 4, 0.001), (True, 1, 0.0254)])
def test_the_dxf_is_sound_full_size_and_on_layers(catalogue, imperial, code, unit):
    doc = drawing(FLAT, catalogue, imperial=imperial)
    space, audit = doc.modelspace(), doc.audit()
    assert (audit.errors, audit.fixes, doc.units) == ([], [], code)
    assert all(entity.dxf.layer in doc.layers and entity.dxf.layer != "0" for entity in space)
    assert max(each.get_measurement() for each in space.query("DIMENSION")) * unit == pytest.approx(
        11.1, 1e-4
    )
    assert all(list(each.virtual_entities()) for each in space.query("DIMENSION"))
    arcs = space.query("ARC[layer=='A-DOOR']")
    assert [round((arc.dxf.end_angle - arc.dxf.start_angle) % 360) for arc in arcs] == [90] * 9
    faces = [shapely.LinearRing(line.get_points("xy")) for line in space.query("LWPOLYLINE[layer=='A-WALL']")]
    for (x, y), is_wall in (((6.45, 5), True), ((6.45, 2.9), False), ((11.15, 1.3), False)):
        assert shapely.dwithin(faces, shapely.Point(x / unit, y / unit), 0.06 / unit).any() == is_wall
    toilet = next(each for each in space.query("INSERT") if each.dxf.name.startswith("TOILET"))
    assert (toilet.dxf.layer, toilet.dxf.rotation) == ("A-FLOR-FIXT", 90)
    assert len(toilet.block()) > 2


def test_a_room_is_labelled_where_furniture_only_touches_the_label_s_margin(catalogue):
    """What is left of the floor then has lines in it, besides areas."""
    box = Piece("box", "cabinet", "", (0, 0, 0), (6, 4, 1), footprint=((1, 0.02), (2, 0.02), (2, 1), (1, 1)))
    scene = Scene(Room.rectangle("hall", 3, 4), (box,))
    assert b">Hall<" in written("svg", Home({"hall": scene}), catalogue)


def test_names_stay_text_in_a_dxf(catalogue):
    name = "50%%d ^J \\U+0041 {\\P}\n0\nEOF"
    piece = Piece(name, "<a/b>", "", (2, 2, 0), (1, 1, 1))
    doc = drawing(Home({name: Scene(Room.rectangle("bedroom", 9, 4), (piece,))}), catalogue)
    texts = [text.dxf.text for text in doc.modelspace().query("TEXT")]
    assert texts.count("50%%%%%%d ^ J \\U+005CU+0041 {\\P} 0 EOF") == 2
    assert [each.dxf.name for each in doc.modelspace().query("INSERT")] == ["A_B_1000X1000"]
    assert not ezdxf.options.write_fixed_meta_data_for_testing
