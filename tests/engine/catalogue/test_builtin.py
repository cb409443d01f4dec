from collections import Counter

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue import builtin
from engine.catalogue.builtin import BuiltinLibrary, builtin_library
from engine.catalogue.entry import SHAPE_CELLS
from engine.tables.classes import rule_for
from engine.tables.room_types import room_types

LIBRARY = builtin_library()
ENTRIES = LIBRARY.entries
ONE_OF_EACH = list({entry.design: entry for entry in (*LIBRARY.unoffered, *ENTRIES)}.values())
STRETCH = 1.15


def of_kind(*kinds):
    return [entry for entry in ENTRIES if entry.kind in kinds]


def mesh_of(entry, size=None, finish=None):
    """Triangles [N, 3, 3]."""
    parts = LIBRARY.parts(entry, size or entry.size, None)
    return np.concatenate([p.vertices[p.faces] for p in parts if finish in (None, p.material.name)])


def points_on(entry):
    triangles = mesh_of(entry)
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), (len(triangles), 12))
    return np.concatenate([(shares @ triangles).reshape(-1, 3), triangles.reshape(-1, 3)])


def test_there_is_a_wide_choice():
    designs = Counter(entry.label for entry in ONE_OF_EACH)
    assert set(designs) >= {label for room_type in room_types().values() for label in room_type.classes}
    assert designs.total() >= 60
    assert len({entry.id for entry in ENTRIES}) == len(ENTRIES) >= 300
    assert all(designs[label] >= 5 for label in ("bed", "sofa", "chair", "table", "cabinet", "lamp"))


def test_no_two_designs_are_the_same_piece():
    looks, offered = set(), set(ONE_OF_EACH) & set(ENTRIES)
    for entry in offered:
        parts = LIBRARY.parts(entry, entry.size, None)
        looks.add((entry.size, tuple((part.material.name, part.vertices.tobytes()) for part in parts)))
    assert len(looks) == len(offered)


def test_every_size_is_one_that_a_sound_room_allows():
    for entry in ENTRIES:
        rule = rule_for(entry.label, entry.kind)
        assert rule.length[0] <= max(entry.size[:2]) <= rule.length[1], entry.id
        assert rule.height[0] <= entry.size[2] <= rule.height[1], entry.id


@pytest.mark.parametrize(
    ("label", "least", "most"),
    [
        ("bed", 0.9, 2.2),
        ("sofa", 1.3, 4.0),
        ("desk", 0.8, 2.3),
        ("table", 0.35, 2.5),
        ("night_stand", 0.3, 0.75),
        ("television", 0.65, 1.85),
        ("picture", 0.3, 2.1),
        ("shelves", 0.55, 2.7),
        ("refrigerator", 0.5, 1.1),
    ],
)
def test_stretching_covers_every_width(label, least, most):
    widths = np.array([entry.size[0] for entry in ENTRIES if entry.label == label])
    for wanted in np.linspace(least, most, 100):
        assert (np.abs(wanted / widths - 1) <= STRETCH - 1).any(), wanted


def test_entries_and_shapes_need_no_meshes(monkeypatch):
    monkeypatch.delattr(builtin, "mesh_sketch")
    library = BuiltinLibrary()
    shapes = library.shapes(library.entries)
    assert shapes.shape == (len(ENTRIES), 16, 16, 16)
    assert shapes.any(axis=(1, 2, 3)).all()


@pytest.mark.parametrize("entry", ONE_OF_EACH, ids=lambda entry: entry.design)
def test_mesh_is_well_formed(entry):
    parts = LIBRARY.parts(entry, entry.size, None)
    assert sum(len(part.faces) for part in parts) < 10_000
    for part in parts:
        assert (part.vertices.dtype, part.normals.dtype, part.faces.dtype) == (
            np.float32,
            np.float32,
            np.int32,
        )
        assert np.allclose(np.linalg.norm(part.normals, axis=1), 1, atol=1e-4)
        assert (part.uv is None) == (part.material.texture is None)
        a, b, c = part.vertices[part.faces.T].astype(float)
        faces = np.cross(b - a, c - a)
        agree = (faces * part.normals[part.faces].sum(1)).sum(1) > 0
        assert np.average(agree, weights=np.linalg.norm(faces, axis=1)) > 0.995, part.material.name
    a, b, c = mesh_of(entry).astype(float).transpose(1, 0, 2)
    assert (np.cross(a, b) * c).sum() > 0, "it is inside out"


def test_designs_fill_their_boxes_before_any_scaling():
    for design in builtin.BLUEPRINTS:
        for size in (design.sizes[0], design.sizes[-1]):
            surfaces = builtin.mesh_sketch(design.sketch(size)).values()
            drawn = np.ptp(np.concatenate([surface.vertices for surface in surfaces]), axis=0)
            assert drawn == pytest.approx(size, rel=0.06), design.name


@given(st.sampled_from(ENTRIES), st.tuples(*[st.floats(0.01, 8)] * 3), st.booleans())
def test_tight_box_is_the_size_asked_for(entry, wild, gentle):
    size = tuple((np.array(entry.size) * (0.85 + 0.3 * np.array(wild) / 8)).tolist()) if gentle else wild
    points = mesh_of(entry, size).reshape(-1, 3)
    assert points.min(0) == pytest.approx((-size[0] / 2, -size[1] / 2, 0), abs=1e-5)
    assert points.max(0) == pytest.approx((size[0] / 2, size[1] / 2, size[2]), abs=1e-5)


def test_shapes_agree_with_meshes():
    for entry, shape in zip(ONE_OF_EACH, LIBRARY.shapes(ONE_OF_EACH), strict=True):
        # Glass and taps are not part of a shape, and a thin shelf may lie on the edge of a cell.
        if entry.label in ("shelves", "shower", "bathtub") or entry.kind == "media_unit":
            continue
        cells = (points_on(entry) / entry.size + (0.5, 0.5, 0)) * SHAPE_CELLS
        cells = cells.clip(0, SHAPE_CELLS - 1).astype(int)
        assert shape[tuple(cells.T)].mean() > 0.85, entry.id


def test_shapes_tell_front_from_back():
    seats = of_kind("single", "double", "straight", "armchair")
    for entry, shape in zip(seats, LIBRARY.shapes(seats), strict=True):
        assert shape[:, 12:, 12:].sum() > 2 * shape[:, :4, 12:].sum(), entry.id


def test_there_is_knee_room_where_people_sit():
    for entry in ENTRIES:
        if entry.label == "desk" or (entry.label, entry.kind) == ("table", "dining"):
            x, y, z = points_on(entry).T
            knees = (abs(x) < 0.235) & (y < 0.25 - entry.size[1] / 2) & (z > 0.06) & (z < 0.62)
            assert not knees.any(), entry.id


def test_corner_sofas_keep_to_their_footprints_in_both_hands():
    leans = set()
    for entry in of_kind("corner"):
        plan = shapely.Polygon(entry.footprint)
        x, y, _ = points_on(entry).T
        assert plan.exterior.is_ccw
        assert shapely.contains_xy(plan.buffer(0.02), x, y).all(), entry.id
        leans.add(np.sign(plan.centroid.x))
    assert leans == {-1, 1}


def test_made_to_measure_pieces_gain_doors_and_keep_their_handles():
    wardrobe = next(entry for entry in ENTRIES if entry.design == "wardrobe")
    narrow, wide = (mesh_of(wardrobe, (width, 0.6, 2.0), "metal") for width in (1.0, 3.0))
    assert len(wide) == 3 * len(narrow)
    assert np.ptp(wide[:12, :, 0]) == pytest.approx(np.ptp(narrow[:12, :, 0]), abs=1e-4)


@given(st.floats(0.03, 6.4))
def test_kitchen_units_of_any_width_join_under_one_worktop(width):
    for entry in of_kind("kitchen_base", "kitchen_corner", "filler", "sink", "dishwasher")[::3]:
        size = (width, *entry.size[1:]) if entry.made_to_measure else entry.size
        points = mesh_of(entry, size, "worktop").reshape(-1, 3)
        assert points.min(0) == pytest.approx((-size[0] / 2, -0.3, 0.865), abs=0.002), entry.id
        assert points.max(0) == pytest.approx((size[0] / 2, 0.3, 0.9), abs=0.002), entry.id


def test_a_stretched_sink_keeps_its_worktop_height():
    for entry in of_kind("sink"):
        worktop = mesh_of(entry, (*entry.size[:2], 1.0), "worktop")
        assert worktop[..., 2].max() == pytest.approx(0.9, abs=0.002)


def test_curtains_leave_the_middle_of_the_window_open():
    for entry in of_kind("curtain"):
        assert np.abs(mesh_of(entry, finish="curtain")[..., 0]).min() > entry.size[0] * 0.2


def test_surfaces_are_where_entries_say():
    for entry in ONE_OF_EACH:
        if entry.surface is not None:
            size = (*entry.size[:2], entry.size[2] * 1.1)
            a, b, c = mesh_of(entry, size).transpose(1, 0, 2)
            level = np.abs((a + b + c)[:, 2] / 3 - entry.surface * size[2]) < 0.035
            upward = np.cross(b - a, c - a)[:, 2].clip(0) / 2
            assert upward[level].sum() > 0.25 * size[0] * size[1], entry.id
