"""The SVG plan and the Sweet Home 3D home."""

import io
import re
import zipfile
from dataclasses import replace
from math import cos, radians, sin, tau
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image

from engine.export.formats import encode
from engine.geometry.gaps import gap_of
from engine.io.lengths import parse_length
from engine.props import props_of, without_prop
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from tests.uneven_rooms import uneven_rooms

NASTY = '<b a="1">&\x07é'


def drawing(scene, catalogue, **options):
    (data,) = encode(Path("a.svg"), scene, catalogue, **options).values()
    return ElementTree.fromstring(data)


def texts(svg, layer):
    return [text.text for text in svg.iterfind(f"{{*}}g[@id='{layer}']//{{*}}text")]


def points(element, scene):
    """All the corners of its paths, in room coordinates."""
    numbers = [n for path in element.iterfind(".//{*}path") for n in re.findall(r"[-\d.]+", path.get("d"))]
    return np.array(numbers, float).reshape(-1, 2) * (0.01, -0.01) + scene.room.polygon.bounds[:2]


def group(svg, layer, name):
    return next(g for g in svg.find(f"{{*}}g[@id='{layer}']") if g.findtext("{*}title") == name)


def home_of(scene, catalogue, **options):
    archive = zipfile.ZipFile(io.BytesIO(encode(Path("a.sh3d"), scene, catalogue, **options)[Path("a.sh3d")]))
    return archive, ElementTree.fromstring(archive.read("Home.xml"))


def numbers(element, names):
    return [float(element.get(name)) for name in names.split()]


def test_the_plan_gives_every_wall_and_opening(scene, catalogue):
    svg = drawing(scene, catalogue)
    walls = ["5.00 m", "4.00 m", "4.00 m", "3.00 m", "1.00 m", "1.00 m"]
    assert sorted(texts(svg, "dimensions")) == sorted(
        [*walls, "0.20", "0.90", "2.90", "1.00", "1.20", "0.80"]
    )
    assert {"19.0 m², ceiling 2.70 m", "Night stand × 2", "Wardrobe"} <= set(texts(svg, "key"))
    assert "16' 5\"" in texts(drawing(scene, catalogue, imperial=True), "dimensions")
    assert float(svg.get("width").removesuffix("mm")) * 5 == pytest.approx(
        float(svg.get("viewBox").split()[2]), abs=0.1
    )


def test_the_door_swings_into_the_room_from_the_nearer_corner(scene, catalogue):
    swing = points(group(drawing(scene, catalogue), "openings", "door"), scene)
    swing = swing[swing[:, 1] > 20.01]
    assert np.linalg.norm(swing - (10.2, 20), axis=1) == pytest.approx(0.9, abs=0.003)


def test_each_piece_is_drawn_where_it_stands_and_numbered(scene, catalogue):
    svg = drawing(scene, catalogue)
    for piece in scene.pieces:
        drawn = shapely.MultiPoint(points(group(svg, "furniture", piece.name), scene)).convex_hull
        assert piece.polygon.buffer(0.01).contains(drawn) and drawn.area > 0.6 * piece.polygon.area
        assert group(svg, "labels", piece.name).findall("{*}text")[-1].text.isdigit()
    assert "Double bed" in texts(svg, "labels")


@given(st.lists(st.floats(0.6, 5), min_size=3, max_size=14), st.floats(0, 360), st.booleans())
def test_any_outline_gives_a_plan_on_its_page_and_a_home(catalogue, radii, turn, clockwise):
    angles = radians(turn) + np.linspace(0, -tau if clockwise else tau, len(radii), endpoint=False)
    scene = Scene(
        Room("den", tuple((r * cos(a), r * sin(a)) for r, a in zip(radii, angles, strict=True))), ()
    )
    assume(scene.room.polygon.is_valid)
    svg = drawing(scene, catalogue)
    left, top, width, height = (float(number) / 100 for number in svg.get("viewBox").split())
    on_page = (points(svg, scene) - scene.room.polygon.bounds[:2]) * (1, -1) - (left, top)
    assert (on_page > 0).all() and (on_page < (width, height)).all()
    longest = max(wall.length for wall in scene.room.walls)
    assert any(text.startswith(f"{longest:.2f}") for text in texts(svg, "dimensions"))
    assert len(home_of(scene, catalogue)[1].findall("wall")) == len(radii)


def test_names_stay_text(scene, catalogue):
    odd = Scene(replace(scene.room, type=NASTY), (replace(scene.pieces[0], name=NASTY, label=NASTY),))
    assert group(drawing(odd, catalogue), "furniture", '<b a="1">& é') is not None
    assert home_of(odd, catalogue)[1].find("pieceOfFurniture").get("name") == '<b a="1">& é'


def test_the_home_places_each_piece_in_centimetres_with_y_down(scene, catalogue):
    _, home = home_of(scene, catalogue)
    found = {element.get("name"): element for element in home.iter("pieceOfFurniture")}
    for piece in scene.pieces:
        (x, y, z), element = piece.position, found[piece.name]
        expected = 100 * np.array([x, -y, z, *piece.size])
        assert numbers(element, "x y elevation width depth height") == pytest.approx(expected, abs=0.01)
        (angle,) = numbers(element, "angle")
        assert (-sin(angle), cos(angle)) == pytest.approx((piece.front[0], -piece.front[1]), abs=1e-4)
    assert found["night_stand_1"].get("model") == found["night_stand_2"].get("model")


def test_a_home_in_map_coordinates_comes_to_the_origin(scene, catalogue):
    def far(point):
        return point[0] + 500_000, point[1] + 5_000_000, *point[2:]

    openings = tuple(replace(o, start=far(o.start), end=far(o.end)) for o in scene.room.openings)
    room = replace(scene.room, outline=tuple(map(far, scene.room.outline)), openings=openings)
    _, home = home_of(
        Scene(room, (replace(scene.pieces[0], position=far(scene.pieces[0].position)),)), catalogue
    )
    assert numbers(home.find("pieceOfFurniture"), "x y") == pytest.approx([250, -290], abs=0.01)
    assert max(abs(value) for e in home.iterfind(".//*[@x]") for value in numbers(e, "x y")) < 1000


def test_the_home_holds_every_file_that_it_names(scene, catalogue):
    archive, home = home_of(scene, catalogue)
    for element in home.iter():
        for name in filter(None, map(element.get, ("icon", "planIcon", "image"))):
            Image.open(io.BytesIO(archive.read(name))).load()
        if model := element.get("model"):
            folder = model.rpartition("/")[0]
            library = re.search(r"mtllib (\S+)", archive.read(model).decode())[1]
            for texture in re.findall(r"map_Kd (\S+)", archive.read(f"{folder}/{library}").decode()):
                assert f"{folder}/{texture}" in archive.namelist()


def test_walls_stand_outside_the_outline_and_the_door_cuts_its_own_width(scene, catalogue):
    _, home = home_of(scene, catalogue)
    ends = np.array([numbers(wall, "xStart yStart xEnd yEnd") for wall in home.iter("wall")])
    np.testing.assert_allclose(ends[:, 2:], np.roll(ends[:, :2], -1, axis=0))
    centre_line = shapely.Polygon(ends[:, :2] * (0.01, -0.01))
    assert centre_line.symmetric_difference(scene.room.polygon.buffer(0.06, join_style="mitre")).area < 1e-6
    door = home.find("doorOrWindow[@name='door_1']")
    x, width, left, share = numbers(door, "x width wallLeft wallWidth")
    assert (x + (left - 0.5) * width, share * width) == pytest.approx((1020, 90), abs=0.01)
    assert numbers(door.find("sash"), "xAxis width") == pytest.approx([left, share])
    _, bare = home_of(scene, catalogue, walls=False)
    assert (
        bare.find("wall") is None
        and bare.find("doorOrWindow") is None
        and len(bare.findall("room/point")) == 6
    )


def with_openings(*openings):
    return Scene(Room("den", ((0, 0), (2, 0), (4, 0), (4, 3), (0, 3)), 2.5, openings), ())


def test_a_split_wall_is_measured_as_one(catalogue):
    svg = drawing(with_openings(Opening("door", (1.55, 0), (2.4, 0), 0, 2.05)), catalogue)
    assert sorted(texts(svg, "dimensions")) == ["0.85", "1.55", "1.60", *["3.00 m"] * 2, *["4.00 m"] * 2]


@given(uneven_rooms())
def test_an_opening_across_corners_has_its_whole_width_on_the_plan(catalogue, room):
    scene, (opening,) = Scene(room, ()), room.openings
    svg = drawing(scene, catalogue)
    drawn = shapely.MultiPoint(points(group(svg, "openings", opening.kind), scene))
    assert drawn.distance(shapely.points([opening.start, opening.end])).max() < 0.01
    figures = [float(text.removesuffix(" m")) for text in texts(svg, "dimensions")]
    assert min(abs(figure - opening.width) for figure in figures) < 0.011


@pytest.mark.parametrize(("swing", "side"), [("in", 1), ("out", -1), ("slide", 0)])
@pytest.mark.parametrize(("hinge", "xs"), [("start", [2.5]), ("end", [1.5]), ("both", [1.5, 2.5])])
def test_plan_and_home_show_how_a_door_opens(catalogue, swing, side, hinge, xs):
    scene, leaf = with_openings(Opening("door", (2.5, 0), (1.5, 0), 0, 2.05, swing, hinge)), 1 / len(xs)
    tips = np.array([(x, leaf if side > 0 else -0.12 - leaf) for x in xs if side]).reshape(-1, 2)
    drawn = points(group(drawing(scene, catalogue), "openings", "door"), scene)
    assert (shapely.MultiPoint(drawn).distance(shapely.points(tips)) < 0.001).all()
    assert (drawn[:, 1].max() > 0.2, drawn[:, 1].min() < -0.2) == (side > 0, side < 0)

    door, ends = home_of(scene, catalogue)[1].find("doorOrWindow"), []
    x, y, width, depth, share = numbers(door, "x y width depth wallWidth")
    assert share * width == pytest.approx(100, abs=0.01)
    for sash in door.iter("sash"):
        u, v, reach, shut, wide = numbers(sash, "xAxis yAxis width startAngle endAngle")
        assert abs(wide - shut) == pytest.approx(tau / 4, abs=1e-4)
        ends.append(
            (x + (u - 0.5 + reach * cos(wide)) * width, reach * width * sin(wide) - y - (v - 0.5) * depth)
        )
    np.testing.assert_allclose(np.reshape(ends, (-1, 2)), 100 * tips, atol=0.05)


def test_a_passage_to_the_ceiling_has_no_wall_and_a_lower_one_cuts_a_hole(catalogue):
    scene = with_openings(
        Opening("passage", (1, 0), (4, 0), 0, 2.5), Opening("passage", (1, 3), (2, 3), 0, 2.1)
    )
    x, y = points(drawing(scene, catalogue).find("{*}g[@id='walls']"), scene).T
    assert not ((x > 1.001) & (y < -0.001)).any()
    _, home = home_of(scene, catalogue)
    walls = home.findall("wall")
    assert [numbers(wall, "xStart xEnd") for wall in walls] == [[-6, 100], [406, 406], [406, -6], [-6, -6]]
    assert [wall.get("wallAtEnd") for wall in walls] == [None, "wall2", "wall3", "wall0"]
    assert [(each.get("name"), len(each)) for each in home.iter("doorOrWindow")] == [("doorway_1", 0)]


@given(uneven_rooms().filter(lambda room: room.openings[0].top < room.height))
def test_the_box_of_an_opening_across_corners_reaches_through_its_walls(catalogue, room):
    gap, model = gap_of(room, room.openings[0]), home_of(Scene(room, ()), catalogue)[1].find("doorOrWindow")
    assume(len(gap.spans) > 1)
    x, y, depth = np.divide(numbers(model, "x y depth"), 100)
    middle = gap.sill.locate((x, -y))[1]
    assert middle - depth / 2 < gap.bulge[0] - 0.12 and gap.bulge[1] < middle + depth / 2


def test_a_fixed_piece_is_named_as_such_and_cannot_be_moved(scene, catalogue):
    radiator = Piece("heat", "radiator", "", (14.95, 22.6, 0.15), (1, 0.1, 0.6), 270, fixed=True)
    scene = replace(scene, pieces=(radiator, scene.pieces[0]))
    assert {"heat (fixed)", "Double bed"} <= set(texts(drawing(scene, catalogue), "key"))
    movable = {each.get("name"): each.get("movable") for each in home_of(scene, catalogue)[1]}
    assert (movable["heat"], movable["bed_1"]) == ("false", None)


@given(st.integers(4, 32), st.integers(1, 30), st.integers(0, 3), st.booleans())
def test_a_chimney_breast_has_its_width_and_its_depth_once(catalogue, width, depth, turns, imperial):
    width, depth = width * 0.05 + 0.01, depth * 0.05 + 0.03
    notch = ((1 + width, 4), (1 + width, 4 - depth), (1, 4 - depth), (1, 4))
    corners = np.array(((0, 0), (3.4, 0), (3.4, 4), *notch, (0, 4))) @ (1, 1j) * 1j**turns
    room = Room("den", tuple((z.real, z.imag) for z in corners.tolist()))
    figures = texts(drawing(Scene(room, ()), catalogue, imperial=imperial), "dimensions")
    lengths = sorted([3.4, 4, 4, 1, width, depth, 2.4 - width])
    assert sorted(map(parse_length, figures)) == pytest.approx(lengths, abs=0.007)


def test_crowded_steps_keep_their_lengths_and_a_bay_has_its_angles(catalogue):
    steps = ((4, 3.5), (3.9, 3.5), (3.9, 3.62), (3.76, 3.62), (3.76, 3.78))
    bay = ((3, 3.78), (2.4, 4.38), (1.4, 4.38), (0.8, 3.78))
    room = Room("den", ((0, 0), (4, 0), *steps, *bay, (0, 3.78)))
    svg = drawing(Scene(room, ()), catalogue)
    lengths = sorted(wall.length for wall in room.walls)
    assert sorted(map(parse_length, texts(svg, "dimensions"))) == pytest.approx(lengths, abs=0.005)
    assert sorted(texts(svg, "angles")) == ["135°", "135°", "225°", "225°"]


def test_pieces_that_the_user_named_carry_their_names(scene, catalogue):
    named = replace(
        scene, pieces=tuple(replace(p, name=f"Zoë's own no. {i}") for i, p in enumerate(scene.pieces))
    )
    svg = drawing(named, catalogue)
    for piece in named.pieces:
        assert group(svg, "labels", piece.name).findtext("{*}text") == piece.name
    assert {piece.name for piece in named.pieces} <= set(texts(svg, "key"))
    assert not any("_" in text or "cabinet" in text for text in texts(drawing(scene, catalogue), "labels"))


def test_a_rug_lies_under_the_furniture_and_is_listed_until_it_is_deleted(scene, catalogue):
    rug, svg = props_of(scene)[0], drawing(scene, catalogue)
    lowest = svg.find("{*}g[@id='furniture']")[0]
    assert shapely.Polygon(points(lowest, scene)).symmetric_difference(rug.polygon).area < 0.01
    assert "Rug" in texts(svg, "key")
    assert "Rug" not in texts(drawing(without_prop(scene, rug.name), catalogue), "key")
