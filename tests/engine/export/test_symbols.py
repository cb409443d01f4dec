"""Fixtures on plans, and a bathroom's tiles and glass in files."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.export.formats import encode
from engine.export.plan_symbols import _SYMBOLS, piece_symbol
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.tables.classes import furniture_classes
from tests.engine.export.test_plans import drawing, group, home_of, points, texts

WC = replace(Room.rectangle("bathroom", 0.95, 1.5), openings=(Opening("door", (0.1, 0), (0.8, 0), 0, 2),))
LABELS = {name: label for label, known in furniture_classes().items() for name in (label, *known.kinds)}


@pytest.mark.parametrize("name", _SYMBOLS)
@given(size=st.tuples(st.floats(0.01, 3), st.floats(0.01, 2.2), st.floats(0.01, 2.5)))
def test_a_symbol_of_any_size_stays_in_its_box(name, size):
    piece = Piece("a", LABELS[name], "", (0, 0, 0), size, kind=None if name == LABELS[name] else name)
    symbol = piece_symbol(piece, None, WC)
    assert symbol or min(size[:2]) < 0.25
    assert all(shape.is_valid and piece.polygon.buffer(1e-9).contains(shape) for _, shape in symbol)


def test_a_measured_sink_is_a_basin_only_in_a_bathroom():
    sink = Piece("a", "sink", "", (0, 0, 0.6), (0.57, 0.4, 0.25))
    assert piece_symbol(sink, None, WC) == piece_symbol(replace(sink, kind="basin"), None, WC) != ()
    assert piece_symbol(sink, None, replace(WC, type="kitchen")) == ()


def test_a_wc_is_printed_larger_and_its_labels_keep_apart_inside_it(catalogue):
    pieces = (
        Piece("toilet", "toilet", "", (0.475, 1.22, 0), (0.38, 0.56, 0.78)),
        Piece("basin", "sink", "", (0.14, 0.4, 0), (0.4, 0.28, 0.98), 90, kind="basin"),
        Piece("mirror", "mirror", "", (0.015, 0.4, 1.15), (0.4, 0.03, 0.6), 90),
        Piece("radiator_1", "radiator", "", (0.9, 0.45, 0.8), (0.4, 0.1, 0.8), 270, kind="towel_rail"),
        Piece("lamp", "lamp", "", (0.475, 0.75, 2.5), (0.3, 0.3, 0.14)),
    )
    svg = drawing(scene := Scene(WC, pieces), catalogue)
    assert float(svg.get("width").removesuffix("mm")) * 2.5 == pytest.approx(
        float(svg.get("viewBox").split()[2]), abs=0.1
    )
    assert texts(svg, "key")[-1].startswith("1:25") and sorted(texts(svg, "labels")) == list("12345")
    labels = [shapely.MultiPoint(points(group(svg, "labels", p.name), scene)).convex_hull for p in pieces]
    covered = shapely.union_all(labels)
    assert covered.area == pytest.approx(sum(label.area for label in labels))
    assert WC.polygon.contains(covered) and covered.area < 0.04 * WC.polygon.area
    bowl = points(group(svg, "furniture", "toilet"), scene)
    assert abs(bowl[bowl[:, 1] < 0.96, 0] - 0.475).max() < 0.1, "its front is round"


def test_the_home_has_the_finishes_of_the_walls(scene, catalogue):
    walls = home_of(Scene(WC, ()), catalogue)[1].findall("wall")
    assert [[child.get("name") for child in wall] for wall in walls] == [["tiled_wall"]] * 4
    walls = home_of(scene, catalogue)[1].findall("wall")
    assert sum(wall.get("leftSideColor") != wall.get("rightSideColor") for wall in walls) == 1
    assert all(wall.find("baseboard") is not None for wall in walls)


def test_a_shower_keeps_its_glass_in_every_mesh_format(catalogue):
    entry = catalogue.entries("shower")[0]
    scene = Scene(WC, (Piece("shower", "shower", entry.id, (0.47, 1, 0), entry.size),))
    assert b'"alphaMode":"BLEND"' in encode(Path("a.glb"), scene, catalogue)[Path("a.glb")]
    archive, home = home_of(scene, catalogue)
    model = home.find("pieceOfFurniture[@name='shower']").get("model")
    for mtl in (encode(Path("a.obj"), scene, catalogue)[Path("a.mtl")], archive.read(model[:-3] + "mtl")):
        assert 0.05 < min(map(float, re.findall(rb"\nd (\S+)", mtl))) < 0.6
