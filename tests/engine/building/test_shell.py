from dataclasses import replace
from math import cos, sin, tau
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.building.shell import ceiling_node, floor_node, wall_nodes
from engine.building.site import WALL_THICKNESS
from engine.geometry.gaps import gap_of
from engine.geometry.walls import fittings
from engine.room import Opening, Room
from engine.scene_file import read_room
from tests.uneven_rooms import uneven_rooms

DOOR = Opening("door", (0.3, 0), (1.2, 0), 0, 2.05)
WINDOW = Opening("window", (4, 2.4), (4, 1), 0.9, 2.2)
ROOM = replace(Room.rectangle("bedroom", 4, 3), openings=(DOOR, WINDOW))


@st.composite
def rooms(draw):
    """Star-shaped outlines of either winding, far from the origin, with openings anywhere on their walls."""
    radii = draw(st.lists(st.floats(1, 5), min_size=3, max_size=10))
    turn, x, y = draw(st.floats(0, 7)), draw(st.floats(-500, 500)), draw(st.floats(-500, 500))
    angles = [turn + tau * index / len(radii) for index in range(len(radii))]
    outline = tuple((x + r * cos(a), y + r * sin(a)) for r, a in zip(radii, angles, strict=True))
    room = Room("bedroom", outline[:: draw(st.sampled_from((1, -1)))], draw(st.floats(2.2, 4)))
    openings = []
    for wall in room.walls[: draw(st.integers(0, 4))]:
        start, end = draw(st.sampled_from(((0, 0.4), (0.2, 0.7), (0.9, 0.5), (0, 1), (0.5, 0.52))))
        kind, bottom = draw(st.sampled_from((("door", 0), ("window", 0), ("window", 0.9), ("window", 2.0))))
        top = draw(st.sampled_from((2.05, room.height)))
        openings.append(
            Opening(kind, wall.point(start * wall.length), wall.point(end * wall.length), bottom, top)
        )
    return replace(room, openings=tuple(openings))


def triangles(node, finish=None):
    corners = np.concatenate([p.vertices[p.faces] for p in node.parts if finish in (None, p.material.name)])
    return corners.astype(float)


def area_vectors(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def in_room(node):
    return triangles(node).reshape(-1, 3) @ node.matrix[:3, :3].T + node.matrix[:3, 3]


@given(rooms())
def test_floor_and_ceiling_cover_the_outline_and_face_the_room(room):
    for node, z, facing in ((floor_node(room, None), 0, 1), (ceiling_node(room, None), room.height, -1)):
        areas = area_vectors(triangles(node))[:, 2] * facing
        assert (areas > -1e-4).all()
        assert areas.sum() == pytest.approx(room.polygon.area, rel=1e-3)
        assert np.allclose(in_room(node)[:, 2], z)


@given(rooms())
def test_walls_have_holes_the_size_of_their_openings(room):
    nodes = wall_nodes(room, None)
    assert len({node.name for node in nodes}) == len(nodes)
    assert sum(node.role != "wall" for node in nodes) == len(room.openings)
    faces = 0.0
    for node in nodes:
        assert node.name.startswith(node.role)
        for part in node.parts:
            assert np.allclose(np.linalg.norm(part.normals, axis=1), 1, atol=1e-4)
            assert (
                (area_vectors(part.vertices[part.faces]) * part.normals[part.faces[:, 0]]).sum(1) > -1e-4
            ).all()
        if node.role == "wall" and node.wall is not None:
            corners = triangles(node)
            faces += area_vectors(corners[(corners[..., 1] == 0).all(1)])[:, 1].clip(0).sum()
    holes = sum(np.hypot(*np.subtract(o.start, o.end)) * (o.top - o.bottom) for o in room.openings)
    assert faces == pytest.approx(room.polygon.length * room.height - holes, rel=1e-4, abs=1e-3)


def test_the_shell_leaves_room_for_furniture_flush_with_the_walls():
    room = replace(ROOM, outline=((0, 0), (4, 0), (4, 3), (2, 3), (2, 2), (0, 2)))
    for node in wall_nodes(room, None):
        x, y, z = in_room(replace(node, parts=[p for p in node.parts if p.material.name != "metal"])).T
        assert not shapely.contains_xy(room.polygon.buffer(-0.015, join_style="mitre"), x, y).any(), node.name
        assert shapely.contains_xy(
            room.polygon.buffer(WALL_THICKNESS + 0.001, join_style="mitre"), x, y
        ).all()
        assert z.max() <= room.height + 1e-6


def test_walls_meet_at_their_outer_corners():
    tops = [in_room(node) for node in wall_nodes(ROOM, None) if node.role == "wall" and node.wall is not None]
    plans = [shapely.MultiPoint(points[points[:, 2] > 2.69, :2]).convex_hull for points in tops]
    ring = ROOM.polygon.buffer(WALL_THICKNESS, join_style="mitre") - ROOM.polygon
    assert shapely.union_all(plans).symmetric_difference(ring).area < 1e-4
    assert sum(plan.area for plan in plans) == pytest.approx(ring.area, abs=1e-4)


def test_glass_fills_the_window_and_the_handle_is_away_from_the_hinge():
    nodes = {node.name: node for node in wall_nodes(ROOM, None)}
    glass = replace(
        nodes["window_1"], parts=tuple(p for p in nodes["window_1"].parts if p.material.opacity < 1)
    )
    assert in_room(glass).min(0)[1:] == pytest.approx((1, 0.9))
    assert in_room(glass).max(0)[1:] == pytest.approx((2.4, 2.2))
    metal = triangles(nodes["door_1"], "metal")
    assert metal[abs(metal[..., 2] - 1) < 0.1][:, 0].min() > 0


def test_overlapping_openings_and_one_above_the_ceiling_are_no_error():
    twin, lofty = replace(WINDOW, start=(4, 2.9), bottom=0.5), replace(WINDOW, bottom=3, top=4)
    names = [node.name for node in wall_nodes(replace(ROOM, openings=(WINDOW, twin, lofty)), None)]
    assert [name for name in names if name.startswith("window")] == ["window_1", "window_2"]


def test_a_wall_that_is_all_passage_is_left_out():
    nodes = wall_nodes(replace(ROOM, openings=(Opening("passage", (0, 0), (4, 0), 0, ROOM.height),)), None)
    assert [node.name for node in nodes] == ["wall_base", "wall_2", "wall_3", "wall_4"]
    assert min(in_room(node)[:, 1].min() for node in nodes[1:]) == pytest.approx(0, abs=1e-6)


def test_a_room_at_map_coordinates_keeps_its_shape():
    far = Room("bedroom", tuple((x * 1.03 + 512_345.67, y * 1.07 + 5_412_345.89) for x, y in ROOM.outline))
    assert np.ptp(in_room(floor_node(far, None)), axis=0) == pytest.approx((4.12, 3.21, 0), abs=1e-4)


def soup(nodes):
    return np.concatenate([in_room(node) for node in nodes]).reshape(-1, 3, 3).transpose(1, 0, 2)


def hits(corners, origin, direction):
    """Whether a ray meets a face that looks at it."""
    a, b, c = corners - origin
    inside = [np.cross(p, q) @ direction <= 1e-9 for p, q in ((a, b), (b, c), (c, a))]
    return bool(
        (np.all(inside, 0) & (np.cross(b - a, c - a) @ direction < -1e-9) & (a @ direction > 0)).any()
    )


@given(uneven_rooms())
def test_a_hole_goes_through_every_wall_that_it_crosses_and_is_filled_without_gaps(room):
    (opening,), nodes = room.openings, wall_nodes(room, None)
    sill, walls = gap_of(room, opening).sill, [node for node in nodes if node.role == "wall"]
    assert len(nodes) - len(walls) == (opening.top < room.height)
    bare, whole = soup(walls), soup(nodes)
    outwards, down = np.array([*np.negative(sill.inward), 0]), np.array([0, 0, -1.0])
    for along in (
        -0.03,
        0.004,
        *np.linspace(0.05, sill.length - 0.05, 3),
        sill.length - 0.004,
        sill.length + 0.03,
    ):
        for z in (0.05, 1.3, 2.3):
            origin = (*sill.point(along, 0.5), z)
            is_open = 0 < along < sill.length and opening.bottom < z < opening.top
            # Where there is no wall, its ends are square to the wall, not to the sill.
            if opening.top < room.height or 0.01 < along < sill.length - 0.01:
                assert hits(bare, origin, outwards) != is_open
            if opening.kind != "passage":
                assert hits(whole, origin, outwards)
    threshold = replace(walls[0], parts=[p for p in walls[0].parts if p.material.name == "threshold"])
    assert bool(threshold.parts) == (opening.kind != "window")
    for x, y in gap_of(room, opening).path[1:-1] if threshold.parts else ():
        if 0.03 < sill.locate((x, y))[0] < sill.length - 0.03:
            assert hits(soup([threshold]), (x, y, 1) + 0.05 * outwards, down)


@pytest.mark.parametrize(
    ("swing", "ys"), [("in", (-0.044, -0.004)), ("out", (-0.116, -0.076)), ("slide", (-0.08, -0.04))]
)
@pytest.mark.parametrize("hinge", ["start", "end"])
def test_a_leaf_lies_at_the_face_that_it_swings_from_with_its_handle_at_the_latch(swing, ys, hinge):
    door = replace(DOOR, start=DOOR.end, end=DOOR.start, swing=swing, hinge=hinge)
    node = wall_nodes(replace(ROOM, openings=(door,)), None)[-1]
    leaf, metal = triangles(node, "door"), triangles(node, "metal")
    assert (leaf[..., 1].min(), leaf[..., 1].max()) == pytest.approx(ys, abs=1e-4)
    handle = metal[abs(metal[..., 2] - 1) < 0.1][:, 0]
    assert (np.sign(handle) == (-1 if hinge == "start" else 1)).all()


def test_a_door_in_a_corner_leaves_the_corner_whole():
    room = replace(ROOM, openings=(replace(DOOR, start=(0, 0)),))
    walls = [node for node in wall_nodes(room, None) if node.role == "wall"]
    assert hits(soup(walls), (0.5, -0.1, 1), np.array([-1.0, 0, 0]))
    assert hits(soup(walls[:2]), (-0.01, -1, 1), np.array([0, 1.0, 0]))


def test_two_passages_that_meet_leave_no_post():
    passages = (
        Opening("passage", (2, 0), (4, 0), 0, ROOM.height),
        Opening("passage", (4, 0), (4, 1), 0, ROOM.height),
    )
    x, y, z = np.concatenate([in_room(node) for node in wall_nodes(replace(ROOM, openings=passages), None)]).T
    assert not ((x > 2.001) & (y < 0.999) & (z > 0)).any()


@pytest.mark.parametrize("case", ["split-wall", "curve-door", "liv_wobble", "bed_curvewin"])
def test_leaves_and_glass_of_measured_rooms_have_their_whole_width(case):
    room = read_room(Path(__file__).parents[2] / "cases" / "rooms" / f"{case}.json")
    widths = {
        node.name: np.ptp(triangles(node, "gap" if node.role == "door" else "glass")[..., 0])
        for node in wall_nodes(room, None)
        if node.role != "wall"
    }
    assert widths == pytest.approx({name: each.width for name, each in fittings(room).items()}, abs=0.001)
    assert len(widths) == 2


def test_an_architrave_that_turns_a_corner_keeps_its_faces_outwards():
    outline = ((-1, 1.15), (0, 0), (4, 0), (4, 3), (-1, 3))
    room = Room("bedroom", outline, openings=(replace(DOOR, start=(0, 0)),))
    for part in wall_nodes(room, None)[-1].parts:
        assert (area_vectors(part.vertices[part.faces]) * part.normals[part.faces[:, 0]]).sum(1).min() > -1e-4
