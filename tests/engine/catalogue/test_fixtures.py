"""Bathroom fixtures and the like, and the models that draw pieces which name none."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.styles import finish, style_names
from engine.scene import Piece
from engine.tables.classes import furniture_classes

LIBRARY = builtin_library()
CATALOGUE = Catalogue()
FIXTURES = ("toilet", "sink", "bathtub", "shower", "radiator", "washing_machine", "dishwasher")


def designs(*kinds):
    return list({e.design: e for e in (*LIBRARY.entries, *LIBRARY.unoffered) if e.kind in kinds}.values())


def given_piece(label, size, z=0.0, kind=None):
    return Piece("given", label, "", (0, 0, z), size, kind=kind)


def first_hit(parts, x, y):
    """The height and finish of what a drop of water meets."""
    hits = []
    for part in parts:
        corners = part.vertices[part.faces].astype(float) - (x, y, 0)
        a, b = np.roll(corners, -1, 1), np.roll(corners, -2, 1)
        weights = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
        under = (weights >= 0).all(1) & (weights.sum(1) > 1e-12)
        heights = (weights * corners[..., 2]).sum(1)[under] / weights.sum(1)[under]
        hits += [(height, part.material.name) for height in heights]
    return max(hits)


def test_every_kind_of_every_class_has_a_model():
    kinds = {(label, kind) for label, known in furniture_classes().items() for kind in known.kinds}
    assert kinds <= {(entry.label, entry.kind) for entry in LIBRARY.entries}


@pytest.mark.parametrize("entry", designs("bathtub", "basin", "vanity"), ids=lambda entry: entry.design)
def test_baths_and_basins_are_hollow(entry):
    parts = LIBRARY.parts(entry, entry.size, None)
    rim = max(part.vertices[:, 2].max() for part in parts if part.material.name == "porcelain")
    twin = entry.label == "sink" and entry.size[0] > 1.15
    floor, material = first_hit(parts, 0.05 + twin * entry.size[0] / 4, -0.06)
    assert material == "porcelain"
    assert rim - floor > (0.27 if entry.label == "bathtub" else 0.05)


@pytest.mark.parametrize("style", style_names())
def test_showers_and_display_cabinets_can_be_seen_into(style):
    for entry in designs("shower", "display_cabinet"):
        clear = [part for part in LIBRARY.parts(entry, entry.size, style) if part.material.opacity < 0.3]
        assert len(clear) == (entry.size[2] > 1), entry.id


def test_each_style_has_its_own_tiles():
    for name in ("tiled_wall", "bath_floor"):
        materials = [finish(style, name).material for style in style_names()]
        assert len({material.colour for material in materials}) == len(materials)
        assert len({material.texture.tobytes() for material in materials}) >= 4


def test_shapes_are_what_a_depth_camera_sees():
    for shape in CATALOGUE.shapes(CATALOGUE.entries("shower")):
        assert shape[:, :, 0].all() and shape[:, -1].all() and not shape[:, :-1, 1:].any()
    for shape in CATALOGUE.shapes(CATALOGUE.entries("bathtub")):
        assert shape[:, :, :13].all() and not shape[:, :, 14:].any()
    for shape in CATALOGUE.shapes(CATALOGUE.entries("toilet")):
        assert shape[8, -1, 10:].all() and not shape[:, :8, 10:].any()


def test_retrieval_is_offered_no_look_alike_and_no_part_of_the_building():
    offered = {entry for label in CATALOGUE.labels for entry in CATALOGUE.entries(label)}
    assert LIBRARY.unoffered and offered.isdisjoint(LIBRARY.unoffered)
    assert {entry.kind for entry in set(LIBRARY.entries) - offered} == {"radiator", "fireplace", "column"}


@pytest.mark.parametrize(
    ("label", "size", "z", "room_type", "design"),
    [
        ("sink", (0.57, 0.4, 0.25), 0.6, None, "basin-hung"),
        ("sink", (0.9, 0.5, 0.55), 0.35, "bathroom", "vanity-hung"),
        ("sink", (0.81, 0.58, 0.97), 0, "bathroom", "vanity"),
        ("sink", (0.81, 0.58, 0.97), 0, "kitchen", "sink-inset"),
        ("toilet", (0.42, 0.49, 0.4), 0, None, "toilet-low"),
        ("toilet", (0.4, 0.8, 0.62), 0, None, "toilet"),
        ("toilet", (0.36, 0.54, 0.35), 0.08, None, "toilet-pan"),
        ("bathtub", (1.7, 0.75, 0.7), 0, None, "bath"),
        ("bathtub", (0.75, 1.7, 0.6), 0, None, "bath-end-on"),
        ("shower", (0.9, 0.9, 0.2), 0, None, "shower-tray"),
        ("shower", (0.79, 0.79, 2.11), 0, None, "shower"),
        ("radiator", (0.5, 0.1, 1.0), 0.3, "bedroom", "radiator"),
        ("radiator", (0.72, 0.2, 0.64), 0, None, "radiator-feet"),
        ("fireplace", (1.3, 0.3, 1.15), 0, None, "fireplace"),
        ("fireplace", (1.6, 0.5, 2.6), 0, None, "fireplace-breast"),
        ("fireplace", (0.5, 0.5, 1.0), 0, None, "fireplace-stove"),
        ("mirror", (0.6, 0.04, 1.8), 0, None, "mirror-floor"),
        ("bed", (0.7, 1.4, 0.9), 0, None, "cot"),
        ("bed", (1.25, 0.66, 0.9), 0, None, "cot-side-on"),
        ("bed", (1.15, 2.08, 1.8), 0, "bedroom", "bunk"),
        ("bed", (1.45, 1.93, 0.53), 0, None, "bed-divan"),
        ("cabinet", (0.8, 0.3, 0.95), 0, "hall", "shoe-cabinet"),
        ("cabinet", (1.2, 0.42, 1.1), 0, "bedroom", "sideboard-cane"),
    ],
)
def test_a_piece_with_no_model_looks_like_what_it_is(label, size, z, room_type, design):
    assert CATALOGUE.entry_of(given_piece(label, size, z), room_type).design == design


def test_a_bath_given_end_on_lies_along_its_length():
    parts = CATALOGUE.parts(given_piece("bathtub", (0.75, 1.7, 0.6)), None)
    assert max(first_hit(parts, 0.05, y)[0] for y in (-0.5, 0.5)) < 0.2


@given(st.floats(0.25, 6), st.floats(0.04, 0.3), st.floats(0.15, 2.2), st.sampled_from([0.0, 0.15]))
def test_a_radiator_of_any_size_is_drawn_undistorted(width, depth, height, z):
    piece = given_piece("radiator", (width, depth, height), z)
    assert CATALOGUE.entry_of(piece).kind == "radiator"
    (valve,) = (part for part in CATALOGUE.parts(piece, None) if part.material.name == "steel")
    assert np.ptp(valve.vertices[:, 0]) == pytest.approx(0.053, abs=0.004)


def test_every_real_fixture_has_a_model(shared):
    flats, rooms = (
        [json.loads(line) for line in (shared / "homes" / name).read_text().splitlines()]
        for name in ("flats.jsonl", "furnished_rooms.jsonl")
    )
    found = [
        CATALOGUE.entry_of(
            given_piece(own["label"], tuple(own["size"]), own["position"][2]), room["room"]["type"]
        )
        for room in [*rooms, *(room for flat in flats for room in flat["rooms"])]
        for own in room["objects"]
        if own["label"] in FIXTURES
    ]
    assert len(found) > 300 and None not in found
