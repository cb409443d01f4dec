"""The shipped models in rooms as real homes have them: tiny, narrow, long, open and round."""

from dataclasses import replace
from math import cos, sin, tau

import pytest

from engine.designer import Designer, Request
from engine.errors import CannotFurnishError
from engine.room import Opening, Room
from engine.scene import Piece
from engine.scene_file import read_scene, scene_from_dict, scene_to_dict
from tests.cases import ROOMS

ROUND = tuple((round(2.2 * cos(i * tau / 36), 3), round(2.2 * sin(i * tau / 36), 3)) for i in range(36))
NICHE = replace(Room.rectangle("kitchen", 3.0, 1.0), openings=(Opening("passage", (0, 0), (3, 0), 0, 2.7),))
SHAPES = {
    "wc": Room.rectangle("WC", 0.8, 1.1),
    "narrow bedroom": Room.rectangle("bedroom", 1.8, 3.6),
    "galley": Room.rectangle("kitchen", 1.5, 3.6),
    "niche": NICHE,
    "long": Room.rectangle("living_room", 16, 4.5),
    "round": Room("living_room", ROUND),
}


@pytest.fixture(scope="module")
def designer():
    return Designer(device="cpu")


def names_in(design):
    return {name for piece in design.scene.pieces for name in piece.names}


@pytest.mark.parametrize("name", [*SHAPES, "bed_entry", "with-hall", "open-plan", "holes"])
def test_no_ordinary_room_is_refused(designer, outside_faults, name):
    scene = None if name in SHAPES else read_scene(ROOMS / f"{name}.json")
    request = Request(scene.room, keep=scene.pieces) if scene else Request(SHAPES[name])
    assert outside_faults(scene_to_dict(designer.design(request).scene)) == []


def test_a_room_that_outgrows_the_grid_has_zones_and_reopens_with_its_volume(designer):
    design = designer.design(Request(SHAPES["long"]))
    assert design.volume.frame.shape[0] > 32 and {"sofa", "dining_table"} <= names_in(design)
    reopened = designer.reopen(scene_from_dict(scene_to_dict(design.scene)))
    assert (reopened.volume.labels == design.volume.labels).all() and not reopened.notes


def test_only_a_room_with_no_place_for_a_toilet_is_refused(designer):
    with pytest.raises(CannotFurnishError, match="too small for a toilet"):
        designer.design(Request(Room.rectangle("bathroom", 0.8, 0.9)))


@pytest.mark.parametrize("seed", range(3))
def test_a_bathroom_is_completed_around_its_toilet(designer, seed):
    room = replace(
        Room.rectangle("bathroom", 2.4, 1.8), openings=(Opening("door", (0, 0.1), (0, 0.85), 0, 2),)
    )
    toilet = Piece("wc", "toilet", "", (1.1, 1.52, 0.0), (0.4, 0.56, 0.4), fixed=True)
    design = designer.design(Request(room, seed, keep=(toilet,)))
    assert [piece for piece in design.scene.pieces if piece.label == "toilet"] == [toilet]
    assert "sink" in names_in(design) and names_in(design) & {"bathtub", "shower"} and not design.faults
