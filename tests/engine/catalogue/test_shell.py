from dataclasses import replace
from math import cos, sin, tau

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.shell import WALL_THICKNESS, ceiling_node, floor_node, hinged_at_start, wall_nodes
from engine.room import Opening, Room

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
        x, y, z = in_room(node).T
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
    assert hinged_at_start(ROOM.walls[0], DOOR)
    assert triangles(nodes["door_1"], "metal")[..., 0].min() > 0


def test_overlapping_openings_and_one_above_the_ceiling_are_no_error():
    twin, lofty = replace(WINDOW, start=(4, 2.9), bottom=0.5), replace(WINDOW, bottom=3, top=4)
    names = [node.name for node in wall_nodes(replace(ROOM, openings=(WINDOW, twin, lofty)), None)]
    assert [name for name in names if name.startswith("window")] == ["window_1", "window_2"]


def test_a_wall_that_is_all_doorway_is_left_out():
    nodes = wall_nodes(replace(ROOM, openings=(Opening("door", (0, 0), (4, 0), 0, ROOM.height),)), None)
    assert [node.name for node in nodes] == ["wall_base", "wall_2", "wall_3", "wall_4", "door_1"]


def test_a_room_at_map_coordinates_keeps_its_shape():
    far = Room("bedroom", tuple((x * 1.03 + 512_345.67, y * 1.07 + 5_412_345.89) for x, y in ROOM.outline))
    assert np.ptp(in_room(floor_node(far, None)), axis=0) == pytest.approx((4.12, 3.21, 0), abs=1e-4)
