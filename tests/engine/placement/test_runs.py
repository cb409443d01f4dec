"""Kitchen runs, from volumes that know their kinds. A voxel is 0.2 m."""

from dataclasses import replace

import pytest

from engine.flaws import UNCLEAN, find_flaws
from engine.geometry.footprints import covers, runs_along
from engine.placement.furnish import furnish
from engine.retrieval.retrieve import retrieve
from engine.room import Opening, Room
from engine.rules.faults import find_faults
from engine.scene import Scene

TOPS = {"refrigerator": 9, "kitchen_tall": 11}


def open_room(length, depth):
    """Its wall at y = 0 is missing."""
    return replace(
        Room.rectangle("kitchen", length, depth), openings=(Opening("passage", (0, 0), (length, 0), 0, 2.7),)
    )


def row(y, *members):
    """Blocks from x = 0 on, from names and widths."""
    blocks, x = [], 0
    for name, width in members:
        blocks.append((name, x, x + width, y, y + 3, 0, TOPS.get(name, 5)))
        x += width
    return blocks


@pytest.fixture
def kitchen(catalogue, paint_kinds):
    def scene(room, *blocks):
        furnishing = furnish(retrieve(paint_kinds(room, *blocks), catalogue), room, catalogue)
        return Scene(furnishing.room, furnishing.pieces)

    return scene


def problems(scene):
    glaring = [flaw for flaw in find_flaws(scene) if flaw.pieces and flaw.cost >= UNCLEAN]
    return [each.kind for each in (*find_faults(scene), *glaring)]


def test_a_niche_has_an_unbroken_run_with_its_dishwasher(kitchen):
    members = ("sink", 3), ("dishwasher", 3), ("stove", 3), ("kitchen_base", 3), ("refrigerator", 3)
    scene = kitchen(open_room(3.06, 1.0), *row(2, *members))
    assert {piece.label for piece in scene.pieces} == {
        "sink",
        "dishwasher",
        "stove",
        "cabinet",
        "refrigerator",
    }
    assert {piece.yaw for piece in scene.pieces} == {0}
    assert runs_along(scene.room.walls[2], scene.pieces) == [pytest.approx((0, 3.06), abs=0.01)]
    assert not problems(scene)


def test_a_run_along_the_only_way_in_leaves_it_passable(kitchen):
    back = row(12, ("kitchen_base", 4), ("stove", 3), ("kitchen_base", 8), ("refrigerator", 3))
    scene = kitchen(
        open_room(3.6, 3.0), *back, *row(0, ("kitchen_base", 3), ("sink", 4), ("kitchen_base", 9))
    )
    assert runs_along(scene.room.walls[0], scene.pieces) == [pytest.approx((0, 2.8), abs=0.01)]
    assert not problems(scene)


def test_no_unit_stands_where_the_refrigerator_opens(kitchen):
    back = row(12, ("refrigerator", 4), ("kitchen_base", 3), ("sink", 3), ("kitchen_base", 3), ("stove", 3))
    scene = kitchen(open_room(3.6, 3.0), *back, ("kitchen_base", 0, 3, 3, 11, 0, 5))
    assert len({piece.yaw for piece in scene.pieces}) == 2
    assert not problems(scene)


def test_one_voxel_between_sink_and_stove_becomes_a_unit(kitchen):
    members = ("kitchen_base", 4), ("sink", 3), ("kitchen_base", 1), ("stove", 3), ("kitchen_base", 4)
    blocks = *row(7, *members, ("refrigerator", 3)), ("hood", 8, 11, 8, 10, 8, 11)
    scene = kitchen(open_room(3.6, 2.0), *blocks)
    named = {piece.label: piece for piece in scene.pieces}
    assert named["sink"].polygon.distance(named["stove"].polygon) >= 0.29
    assert named["hood"].position[0] == pytest.approx(named["stove"].position[0])
    assert not problems(scene)


def test_wall_units_end_where_the_worktop_does(kitchen):
    blocks = *row(7, ("kitchen_base", 3), ("sink", 3)), ("kitchen_wall", 0, 14, 8, 10, 7, 11)
    pieces = kitchen(open_room(3.6, 2.0), *blocks).pieces
    (hung,) = (piece for piece in pieces if not piece.on_floor)
    assert any(covers(piece, hung.to_room(hung.size[0] / 2 - 0.01, 0)) for piece in pieces if piece.on_floor)
