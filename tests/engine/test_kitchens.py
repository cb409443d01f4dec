"""The shipped model's kitchens, in rooms that are hard to get right."""

from dataclasses import replace

import pytest

from engine.designer import Designer, Request
from engine.flaws import UNCLEAN, find_flaws
from engine.geometry.footprints import aisle_of, is_near, plans_overlap
from engine.room import Opening, Room
from engine.scene import Piece
from engine.scene_file import read_room
from engine.wishes import Wish
from tests.cases import ROOMS

DOOR = Opening("door", (0.2, 0.0), (1.0, 0.0), 0.0, 2.05)


@pytest.fixture(scope="module")
def designed():
    designer = Designer(device="cpu")

    def by_label(room, seed, **more):
        """The pieces of a sound design with no glaring flaw, and one of each class."""
        design = designer.design(Request(room, seed, **more))
        assert not design.faults
        assert not [flaw.kind for flaw in find_flaws(design.scene) if flaw.pieces and flaw.cost >= UNCLEAN]
        return design.scene.pieces, {piece.label: piece for piece in design.scene.pieces}

    return by_label


def kitchen(width, depth, *openings):
    return replace(Room.rectangle("kitchen", width, depth), openings=openings)


@pytest.mark.parametrize("case", ["kit_1.8x1.8", "kit_skew1"])
def test_the_refrigerator_opens_and_no_curtain_is_at_the_hob(designed, case):
    pieces, named = designed(read_room(ROOMS / f"{case}.json"), 3)
    reach = aisle_of(named["refrigerator"], 0.55)
    assert not any(plans_overlap(reach, piece) for piece in pieces if piece.on_floor)
    assert not any(is_near(named["stove"], piece, 0.4) for piece in pieces if piece.label == "curtain")


@pytest.mark.parametrize(("length", "depth"), [(2.6, 1.0), (3.4, 1.2)])
def test_a_niche_faces_the_room_that_it_opens_on(designed, length, depth):
    _, named = designed(kitchen(length, depth, Opening("passage", (0, 0), (length, 0), 0, 2.7)), 0)
    assert {named[label].yaw for label in ("sink", "stove", "refrigerator")} == {0}


@pytest.mark.parametrize("seed", range(2))
def test_a_large_kitchen_keeps_its_appliances_together(designed, seed):
    _, named = designed(kitchen(8.0, 5.0, DOOR), seed, wishes=(Wish("dishwasher"),))
    assert is_near(named["sink"], named["stove"], 2.4)
    assert is_near(named["sink"], named["dishwasher"], 0.9)


@pytest.mark.parametrize(("x", "least"), [(0.4, 2), (1.1, 3), (2.0, 3)])
def test_a_plumbed_sink_becomes_part_of_a_run(designed, x, least):
    """One in the very corner is at times left by itself."""
    sink, joined = Piece("plumbed", "sink", "", (x, 2.9, 0.0), (0.8, 0.6, 0.9), fixed=True), 0
    for seed in range(3):
        pieces, named = designed(kitchen(4.0, 3.2, DOOR), seed, keep=(sink,))
        assert [piece for piece in pieces if piece.label == "sink"] == [sink]
        assert is_near(sink, named["stove"], 2.4)
        units = (piece for piece in pieces if piece.rule.in_run and piece.on_floor and piece != sink)
        joined += any(is_near(sink, unit, 0.01) for unit in units)
    assert joined >= least
