import json
from dataclasses import replace
from math import cos, pi, sin

import numpy as np
import pytest
import shapely
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from engine.building.assembly import assemble
from engine.building.colliders import convex_parts
from engine.catalogue.catalogue import Catalogue
from engine.export.formats import export
from engine.home import Home
from engine.room import Opening, Room
from engine.scene import Look, Piece, RoomLooks, Scene
from engine.scene_file.homes import home_from_dict
from tests.outside_tools import khronos_findings, read_with_assimp
from tests.shell_checks import (
    area_vectors,
    doors_in_doorways,
    doubled_area,
    masonry_of,
    open_area,
    triangles_of,
)

CATALOGUE = Catalogue()


def box(kind, x, y, width, depth, *openings, height=2.6):
    return Room(kind, ((x, y), (x + width, y), (x + width, y + depth), (x, y + depth)), height, openings)


def across(kind, x, swing=None, *, span=(1, 1.9), bottom=0, top=2.05, hinge="start"):
    return Opening(kind, (x, span[0]), (x, span[1]), bottom, top, swing, swing and hinge)


def pair(gap, kind="door", *, other="bathroom", heights=(2.6, 2.6), swings=("out", "in"), **how):
    """Two rooms either side of x = 3 to 3 + gap."""
    swings = swings if kind == "door" else (None, None)
    near, far = (across(kind, x, swing, **how) for x, swing in zip((3, 3 + gap), swings, strict=True))
    near, far = (replace(o, top=min(o.top, h)) for o, h in zip((near, far), heights, strict=True))
    return Home.empty(
        {
            "a": box("bedroom", 0, 0, 3, 3, near, height=heights[0]),
            "b": box(other, 3 + gap, 0, 2, 3, far, height=heights[1]),
        }
    )


def named(home, **options):
    return {node.name: node for node in assemble(home, CATALOGUE, ceiling=True, **options)}


def of_finish(nodes, name):
    return triangles_of(replace(n, parts=[p for p in n.parts if p.material.name == name]) for n in nodes)


def area(corners):
    return np.linalg.norm(area_vectors(corners), axis=1).sum()


def solids(nodes, share=0):
    """Each collider's name, plan, bottom and top, with doors open by that share."""
    for node in nodes:
        for each in node.colliders:
            signs = np.array(np.meshgrid(*[(-1, 1)] * 3)).reshape(3, -1).T
            points = signs * each.half if each.points is None else each.points
            matrix = node.matrix @ (each.joint.pose(share) if each.joint else np.eye(4)) @ each.matrix
            points = points @ matrix[:3, :3].T + matrix[:3, 3]
            yield node.name, shapely.multipoints(points[:, :2]).convex_hull, *np.sort(points[:, 2])[[0, -1]]


def assert_is_one_building(home):
    nodes = assemble(home, CATALOGUE)
    assert doubled_area(masonry_of(nodes), apart=1e-4) < 0.05, "slivers at most, where a wall has 7 m²"
    assert open_area(masonry_of(nodes)) < 2e-3
    assert set(doors_in_doorways(home, nodes)) <= {1}
    return nodes


@st.composite
def four_rooms(draw):
    """Round an X or two Ts, turned, measured with some error, with something in each wall between them."""
    gaps = st.sampled_from((0, 0.002, 0.06, 0.12, 0.3, 0.55))
    gx, gy, step = draw(gaps), draw(gaps), draw(st.sampled_from((0, 0.05, 0.7)))
    turn, error = draw(st.sampled_from((0, 0.4))), draw(st.sampled_from((0, 0.002)))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    kinds = st.sampled_from(("door", "window", "passage", "open", None))
    ways = [draw(kinds) for _ in range(4)]

    def placed(x, y):
        return x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn)

    rooms = {}
    for column, row in np.ndindex(2, 2):
        x, y = step * row + gx * column, gy * row
        far_x, far_y = 3 if column else -3, 3 if row else -3
        corners = [
            np.add(at, rng.uniform(-error, error, 2))
            for at in ((x, y), (x, far_y), (far_x, far_y), (far_x, y))
        ]
        height, openings = draw(st.sampled_from((2.6, 2.6, 3.0))), []
        for kind, end in ((ways[row], corners[1]), (ways[2 + column], corners[3])):
            whole = kind == "open" and not step
            ends = [
                placed(*(corners[0] + (end - corners[0]) * s)) for s in ((0, 1) if whole else (0.45, 0.75))
            ]
            bottom, top = {"window": (0.9, 2.1), "open": (0, height)}.get(kind, (0, 2.05))
            if kind and not (step and end is corners[3]):
                openings.append(Opening(kind.replace("open", "passage"), *ends, bottom, top))
        kind = draw(st.sampled_from(("bedroom", "bathroom", "balcony"))) if column and row else "hall"
        rooms[f"{column}{row}"] = Room(kind, tuple(placed(*at) for at in corners), height, tuple(openings))
    return Home.empty(rooms)


@settings(max_examples=15, phases=[Phase.generate])  # shrinking would take a minute
@given(four_rooms())
def test_walls_are_closed_and_no_face_or_door_is_doubled(home):
    assert_is_one_building(home)


def test_the_checks_find_rooms_that_were_built_singly():
    home = pair(0.12)
    nodes = [node for scene in home.rooms.values() for node in assemble(scene, CATALOGUE)]
    assert doubled_area(masonry_of(nodes)) > 5
    assert doors_in_doorways(home, nodes) == [2, 2]
    assert open_area(masonry_of(node for node in assemble(home, CATALOGUE) if node.name != "a_wall_1")) > 0.1


@pytest.mark.parametrize("gap", [0, 0.1, 0.5])
def test_a_doorway_has_one_door_and_threshold_and_each_side_its_own_finish_and_architrave(gap):
    nodes = named(pair(gap))
    assert [name for name, node in nodes.items() if node.role == "door"] == ["b_door_1"], "where it swings"
    tiles, paint = (
        of_finish([nodes[name]], f) for name, f in (("b_wall_4", "tiled_wall"), ("a_wall_2", "wall"))
    )
    for faces, x in ((tiles, 3 + gap), (paint, 3)):
        assert faces[..., 0] == pytest.approx(x, abs=0.0031)
        assert area(faces) == pytest.approx(3 * 2.6 - 0.9 * 2.05, abs=0.02)
    assert area(of_finish(nodes.values(), "threshold")) == pytest.approx(0.9 * gap, abs=1e-4)
    trim = of_finish([nodes["b_door_1"], nodes["a_wall_architrave_door_1"]], "trim")[..., 0]
    assert (trim.min(), trim.max()) == pytest.approx((2.988, 3.012 + gap))


@pytest.mark.parametrize("gap", [0, 0.2])
def test_floor_and_ceiling_run_on_where_there_is_no_wall(gap):
    nodes = named(pair(gap, "passage", other="hall", span=(0, 3), top=9)).values()
    for role in ("floor", "ceiling"):
        assert area(triangles_of(n for n in nodes if n.role == role)) == pytest.approx(
            3 * (5 + gap), abs=1e-3
        )
    floors = [node for node in nodes if node.role == "floor"]
    places = np.concatenate([n.parts[0].vertices[:, :2] + n.matrix[:2, 3] for n in floors])
    uv = np.concatenate([node.parts[0].uv for node in floors])
    assert np.linalg.lstsq(np.c_[places, np.ones(len(uv))], uv)[1].sum() < 1e-9, "one pattern"


def test_a_strip_of_wall_closes_the_step_between_two_ceilings():
    nodes = named(pair(0, "passage", other="hall", heights=(3.0, 2.4), span=(0, 3), top=9))
    strip = of_finish([nodes["a_wall_2"]], "wall")
    assert area(strip[area_vectors(strip)[:, 0] < -1e-3]) == pytest.approx(3 * 0.6, abs=0.01)
    assert strip[area_vectors(strip)[:, 0] < -1e-3][..., 2].min() == pytest.approx(2.4)


def test_a_balcony_has_decking_a_railing_no_ceiling_and_shares_its_window():
    nodes = named(pair(0.3, "window", other="balcony", bottom=0.9))
    assert {name for name in nodes if name.startswith("b_")} == {"b_floor", "b_wall_base", "b_wall_railing"}
    assert [name for name, node in nodes.items() if node.role == "window"] == ["a_window_1"]
    assert nodes["b_floor"].parts[0].material.name == "decking"
    rail = triangles_of([nodes["b_wall_railing"]]).reshape(-1, 3)
    assert rail.min(0) == pytest.approx((3.3, 0, 0), abs=0.05)
    assert rail.max(0) == pytest.approx((5.3, 3, 1.05), abs=0.05)
    assert not shapely.contains_xy(shapely.box(3, 0.01, 5.29, 2.99), *rail.T[:2]).any()
    assert "clear_glass" in {
        part.material.name for part in named(pair(0.3, other="balcony"))["b_door_1"].parts
    }


def test_names_that_would_clash_differ_and_the_piece_keeps_its_own(tmp_path):
    block = Piece("x_floor", "cabinet", "", (1, 1, 0), (1, 1, 1))
    a, b = pair(0.1).rooms.values()
    home = Home({"a_x": b, "a": replace(a, pieces=(block,))})
    nodes = assemble(home, CATALOGUE)
    assert len({node.name for node in nodes}) == len(nodes)
    assert named(home)["a_x_floor"].role == "piece"
    for name in ("home.glb", "home.obj"):
        export(tmp_path / name, home, CATALOGUE)
        assert read_with_assimp(tmp_path / name).keys() == {node.name for node in nodes}
    assert khronos_findings(tmp_path / "home.glb") == [[]]


def test_changing_one_room_leaves_the_nodes_of_the_others():
    home = Home.empty({str(i): box("hall", 3.1 * i, 0, 3, 3 + i / 50) for i in range(20)})
    before, first = named(home), home.rooms["0"]
    painted = replace(first, looks=RoomLooks(walls=Look("#ff0000")))
    for changed, spared in ((painted, 1), (Scene(box("hall", -1, 0, 4, 3), ()), 2)):
        after = named(home.with_scene("0", changed))
        assert after["0_wall_1"].parts != before["0_wall_1"].parts
        assert all(node is before[name] for name, node in after.items() if int(node.room) >= spared)


def test_a_home_with_no_rooms_has_no_nodes():
    assert assemble(Home({}), CATALOGUE) == ()


@pytest.mark.parametrize("gap", [0, 0.15])
@pytest.mark.parametrize(
    ("swings", "hinge", "span"),
    [
        (("in", "out"), "start", (0, 0.9)),
        (("out", "in"), "end", (1, 1.9)),
        (("in", "out"), "both", (0.5, 2)),
        (("slide", "slide"), "start", (0.1, 1)),
        (("slide", "slide"), "both", (0.5, 2.5)),
    ],
)
def test_a_door_bars_the_way_until_it_opens_and_hits_nothing(gap, swings, hinge, span):
    nodes = named(pair(gap, swings=swings, hinge=hinge, span=span), physical=True).values()
    (door,) = (node for node in nodes if node.role == "door")
    assert {part.joint for part in door.parts} - {None} == {each.joint for each in door.colliders} - {None}
    walls = shapely.union_all([plan for _, plan, low, top in solids(set(nodes) - {door}) if low < 2 < top])
    floor = shapely.union_all([plan for _, plan, _, top in solids(nodes) if abs(top) < 1e-9]).buffer(1e-3)
    for share in np.linspace(0, 1, 7):
        leaves = shapely.union_all([plan for _, plan, _, _ in solids([door], share)])
        assert (leaves & walls).area < 1e-6
        free = (floor - walls.buffer(0.002) - leaves).buffer(-0.2)
        is_passable = any(
            part.contains(shapely.MultiPoint([(1, 1), (4.6, 1.5)])) for part in shapely.get_parts(free)
        )
        assert is_passable == bool(share) or 0 < share < 1


def test_a_leaf_stops_at_a_slanting_wall():
    room = Room(
        "bedroom", ((0, 0), (4, 0), (4, 3), (2, 3)), openings=(Opening("door", (0.1, 0), (1, 0), 0, 2),)
    )
    (joint,) = {part.joint for part in named(Scene(room, ()))["door_1"].parts} - {None}
    assert pi / 4 < joint.limit < np.arctan2(3, 2) + 0.1


def test_panes_ceilings_and_columns_collide_where_they_are_seen():
    column = Piece("column", "column", "", (1, 1, 0), (0.4, 0.4, 2.6), fixed=True)
    scene = Scene(box("bedroom", 0, 0, 3, 3, across("window", 3, bottom=0.9)), (column,))
    found = {name: (*plan.bounds, *zs) for name, plan, *zs in solids(named(scene, physical=True).values())}
    assert found["column"] == pytest.approx((0.8, 0.8, 1.2, 1.2, 0, 2.6))
    assert found["window_1"] == pytest.approx((3.06, 1, 3.095, 1.9, 0.9, 2.05))
    assert found["ceiling"][4] == pytest.approx(2.6)
    assert not any(node.colliders for node in named(scene).values())


@given(st.lists(st.floats(1, 5), min_size=3, max_size=12))
def test_convex_parts_tile_an_area_with_a_hole(radii):
    angles = np.arange(len(radii)) * 2 * pi / len(radii)
    whole = shapely.Polygon(np.c_[radii * np.cos(angles), radii * np.sin(angles)]) - shapely.box(
        0, 0, 0.2, 0.2
    )
    parts = convex_parts(whole)
    assert sum(part.convex_hull.area for part in parts) == pytest.approx(whole.area, abs=0.02)
    assert shapely.union_all(parts).symmetric_difference(whole).area < 0.02


@pytest.mark.parametrize("source", ["archilyse/plan247-2", "archilyse/plan12288-21"])
def test_real_flats_have_no_cracks_or_fins(shared, source):
    rows = map(json.loads, (shared / "homes" / "flats.jsonl").read_text().splitlines())
    home = home_from_dict(next(row for row in rows if row["source"] == source))
    assert doubled_area(masonry_of(assert_is_one_building(Home.empty(dict(home.plan))))) < 0.02
