"""The parts of drawing that need no OpenGL."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from app.render.cutaway import cut_away
from app.render.shade import bake
from app.render.shade_grid import DETAIL, MOST_ROWS, grid_for
from app.render.views import FILL, best_azimuth, framing
from app.render.voxel_mesh import voxel_faces
from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.geometry.gaps import gap_of
from engine.geometry.mesh import Material, Node, Part
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.voxels.volume import Frame
from tests.uneven_rooms import uneven_rooms

CATALOGUE = Catalogue()
WINDOW = Opening("window", (1.4, 4), (2.6, 4), 0.9, 2.2)
ROOM = replace(Room.rectangle("study", 4, 4), openings=(WINDOW,))


def piece(name, model, position, yaw=0.0):
    entry = CATALOGUE.entry(f"builtin/{model}")
    return Piece(name, entry.label, entry.id, position, entry.size, yaw)


def cut(scene, camera, focus=(2, 2, 1)):
    direction = np.subtract(focus, camera) / np.linalg.norm(np.subtract(focus, camera))
    return cut_away(assemble(scene, CATALOGUE, ceiling=True, decor=False), scene.room, camera, direction)


def hidden(scene, camera):
    return cut(scene, camera).hidden


def test_tall_pieces_against_a_near_wall_are_seen_through():
    wardrobe, stand = (
        piece("wardrobe", "wardrobe-100", (1, 0.3, 0), 180),
        piece("bench", "tv-bench-230", (2.8, 0.2, 0), 180),
    )
    scene = Scene(ROOM, (wardrobe, stand, replace(wardrobe, name="in_the_open", position=(2, 2, 0))))
    assert cut(scene, (9, -6, 7)).faded == {"wardrobe"}
    for camera in ((-6, 9, 7), (2, 1.9, 14), (3, 3, 1.5)):  # from its front, from above, from inside
        assert cut(scene, camera).faded == set()


def test_near_walls_go_with_what_hangs_on_them():
    pieces = (
        piece("picture", "picture", (3.2, 3.985, 1.4)),
        piece("flush", "ceiling-flush", (2, 2, 2.56)),
        piece("pendant", "pendant-dome-36", (1, 2, 2.25)),
    )
    scene = Scene(ROOM, pieces)
    assert hidden(scene, (9, -6, 7)) == {"wall_1", "wall_2", "ceiling", "flush"}
    assert hidden(scene, (2, 12, 7)) == {"wall_3", "window_1", "picture", "ceiling", "flush"}
    assert hidden(scene, (2, 1.9, 14)) == {"ceiling", "flush", "pendant"}
    assert hidden(scene, (0.5, 0.5, 1.5)) == set()


def test_a_pillar_is_cut_only_where_it_hides_the_floor():
    outline = ((0, 0), (2, 0), (2, 0.4), (2.4, 0.4), (2.4, 0), (4, 0), (4, 4), (0, 4))
    scene = Scene(Room("study", outline), ())
    assert "wall_4" in hidden(scene, (9, -8, 8))
    assert "wall_4" not in hidden(scene, (9, 12, 8))


@pytest.mark.parametrize("yaw", [0, 90, 180, 270])
def test_the_best_view_faces_the_furniture(yaw):
    wardrobe = piece("cabinet", "wardrobe", (2, 2, 0), yaw)
    azimuth = np.radians(best_azimuth(Scene(ROOM, (wardrobe,))))
    assert np.dot(wardrobe.front, (np.cos(azimuth), np.sin(azimuth))) > 0.7


@given(st.integers(0, 99), st.floats(0.4, 3), st.floats(0, 360), st.floats(5, 85))
def test_framing_just_fits_the_points(seed, aspect, azimuth, elevation):
    points = np.random.default_rng(seed).normal(20, (3, 2, 1), (12, 3))
    view = framing(points, aspect, azimuth, elevation)
    ahead = np.subtract(view.focus, view.position)
    right = np.cross(ahead, (0, 0, 1))
    axes = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(right, ahead), ahead)])
    x, y, depth = axes @ (points - view.position).T
    assert np.abs([x / aspect / depth, y / depth]).max() / np.tan(np.radians(view.fov / 2)) == pytest.approx(
        FILL
    )


@given(st.integers(0, 99), st.floats(0, 1), st.floats(-45, 45))
def test_voxel_faces_enclose_exactly_the_mask(seed, share, angle):
    mask = np.random.default_rng(seed).random((5, 4, 3)) < share
    frame = Frame((1, 2), angle, (0.2, 0.25, 0.3), mask.shape, 0.2)
    corners, normals, colours = voxel_faces(frame, mask, np.full((*mask.shape, 3), 200, np.uint8))
    a, b, c = corners[0::4], corners[1::4], corners[2::4]
    areas = np.cross(b - a, c - a)
    assert (areas * a).sum() / 3 == pytest.approx(mask.sum() * 0.2 * 0.25 * 0.3, abs=1e-4)
    assert np.allclose(areas / np.linalg.norm(areas, axis=1, keepdims=True), normals[::4], atol=1e-4)
    assert ((colours > 120) & (colours <= 200)).all()


def test_a_table_shades_the_floor_under_it_and_away_from_the_window():
    table = piece("table", "table-steel-80", (2, 2.4, 0))
    grid = grid_for(ROOM)
    baked = bake(ROOM, [n for n in assemble(Scene(ROOM, (table,)), CATALOGUE) if n.role == "piece"])
    shade, detail = baked.light, baked.detail
    assert bake(ROOM, [], baked).samples == {}, "what has left the room is not remembered"

    def cell(x, y, scale=1):
        return tuple(((grid.to_axes @ (x, y, 0, 1))[1::-1] / grid.cell * scale).astype(int))

    sky = shade[1, :, 1, :, 0]
    assert sky[cell(2, 2.4)] < 0.8 * sky[cell(2, 1.2)]
    thrown = np.array([2, 2.4]) - grid.sun[:2] / grid.sun[2] * 0.74
    assert thrown[1] < 2
    assert detail[cell(*thrown, DETAIL)][1] < 30
    assert detail[cell(2, 3.2, DETAIL)][1] > 245


@pytest.mark.parametrize("outline", [ROOM.outline, ((0, 0), (4, 0), (4, 4), (2.3, 4), (1.8, 4), (0, 4))])
def test_sunlight_comes_through_the_glass_alone(outline):
    grid = grid_for(replace(ROOM, outline=outline))

    def lit(x, z):
        floor = np.array([x, 4, z]) - grid.sun / grid.sun[2] * z
        u, v, out, _ = grid.to_panes @ (*floor, 1)
        assert out > 0
        return grid.panes[int(v * grid.panes.shape[0]), int(u * grid.panes.shape[1])]

    assert (lit(1.7, 1.3), lit(1.2, 1.3), lit(1.7, 0.7), lit(1.7, 2.4)) == (1, 0, 0, 0)
    assert lit(2.45, 1.3) == 1


@given(uneven_rooms(), st.floats(0, 7))
def test_the_walls_that_an_opening_crosses_are_cut_away_together(room, bearing):
    middle = (*room.polygon.centroid.coords[0], 1)
    camera = np.add(middle, (9 * np.cos(bearing), 9 * np.sin(bearing), 6))
    nodes, spans = assemble(Scene(room, ()), CATALOGUE), gap_of(room, room.openings[0]).spans
    gone = cut_away(nodes, room, camera, (middle - camera) / 11).hidden
    assert len({node.name in gone for node in nodes if node.wall in spans}) <= 1
    assert gone


@pytest.mark.parametrize("size", [(0.5, 0.5, 2), (1, 100, 6), (100, 100, 20), (0.2, 30, 20)])
def test_the_grid_of_any_room_fits_a_texture(size):
    layers, rows, columns = grid_for(Room.rectangle("hall", *size)).outside.shape
    assert layers * rows <= MOST_ROWS
    assert layers * rows * columns < 400_000


@pytest.mark.parametrize(("x", "azimuths"), [(0.8, (-90, 0)), (3.2, (180, 270))])
def test_the_best_view_looks_past_a_wardrobe_at_the_foot_of_the_bed(x, azimuths):
    pieces = (piece("bed", "bed-panel-200", (2, 2.9, 0)), piece("cabinet", "wardrobe-100", (x, 0.9, 0), 180))
    assert azimuths[0] < best_azimuth(Scene(ROOM, pieces)) < azimuths[1]


def test_a_short_wall_is_not_left_standing_alone():
    outline = ((0.4, 0), (4, 0), (4, 4), (0, 4), (0, 0.4), (0.4, 0.4))
    assert hidden(Scene(Room("study", outline), ()), (12, -3, 30)) >= {"wall_1", "wall_5", "wall_6"}


def test_the_best_view_faces_the_sofa_rather_than_the_television():
    pieces = (
        piece("sofa", "sofa-track-220", (2, 3.5, 0)),
        piece("bench", "tv-bench-230", (2, 0.2, 0), 180),
        piece("television", "tv-feet-165", (2, 0.2, 0.48), 180),
    )
    assert np.sin(np.radians(best_azimuth(Scene(ROOM, pieces)))) < 0


def test_a_glazed_door_lets_the_sun_in_and_a_plain_one_does_not():
    way_in, wide = Opening("door", (0.2, 0), (1, 0), 0, 2.05), Opening("door", (1, 4), (3, 4), 0, 2.05)
    glass = grid_for(replace(ROOM, openings=(way_in, wide))).panes.mean() * 4 * ROOM.height
    assert glass == pytest.approx(2 * 0.82 * 1.87, rel=0.03)
    assert not grid_for(replace(ROOM, openings=(way_in,))).panes.any()


@pytest.mark.parametrize(("cutoff", "alpha", "share"), [(0.5, 0, 0), (0.5, 160, 1), (None, 102, 0.4)])
def test_light_passes_where_a_texture_is_clear(cutoff, alpha, share):
    image = Image.fromarray(np.uint8([[(9, 9, 9, alpha)], [(9, 9, 9, 255)]]))  # solid at low v
    corners, faces = (
        np.float32([(1, 1, 1), (2, 1, 1), (2, 2, 1), (1, 2, 1)]),
        np.int32([(0, 1, 2), (0, 2, 3)]),
    )
    material = Material("cane", (1, 1, 1), texture=image, cutoff=cutoff)
    part = Part(corners, faces, np.float32([(0, 0, 1)] * 4), material, corners[:, :2] - 1)
    points, area = bake(ROOM, [Node("screen", "piece", (part,), np.eye(4))]).samples[part]
    covers = [area * side.sum() for side in (points[1] < 1.5, points[1] > 1.5)]
    assert covers == pytest.approx([0.5, 0.5 * share], abs=0.02)


def test_the_best_view_of_a_bathroom_faces_the_toilet_rather_than_the_bath():
    bath = Piece("bath", "bathtub", "", (2, 3.6, 0), (1.7, 0.75, 0.6))
    toilet = Piece("toilet", "toilet", "", (2, 0.3, 0), (0.4, 0.6, 0.8), 180)
    assert np.sin(np.radians(best_azimuth(Scene(ROOM, (bath, toilet))))) > 0
