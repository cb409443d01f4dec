import numpy as np
import pytest

from app.render.opened import opened, showing_shares
from engine.catalogue.catalogue import Catalogue
from engine.geometry.mesh import Node, placement
from engine.scene import Piece

CATALOGUE = Catalogue()


def piece(design):
    entry = CATALOGUE.entry(f"builtin/{design}")
    return Piece("piece", entry.label, entry.id, (0, 0, 0), entry.size)


def test_opening_a_node_changes_only_matrices():
    sized = piece("sideboard")
    node = Node("board", "piece", CATALOGUE.parts(sized, None, opening=True), placement((1, 2, 0), 90))
    shut, ajar = opened(node, {}), opened(node, {"drawer_1": 0.5})
    assert [each.parts for each in shut] == [each.parts for each in ajar]
    assert sum(len(each.parts) for each in shut) == len(node.parts)
    (moved,) = (each for each in ajar if not np.allclose(each.matrix, node.matrix))
    assert (moved.name, moved.host) == ("board/drawer_1", "board")
    assert moved.matrix[:3, 3] == pytest.approx((1 + moved.parts[0].joint.limit / 2, 2, 0))


def test_sliding_doors_are_shown_open_on_one_track_only():
    assert showing_shares(CATALOGUE.joints(piece("closet"))) == {"door_1": 1, "door_2": 0}


def test_drawers_come_out_in_steps_but_not_under_an_oven_door():
    assert list(showing_shares(CATALOGUE.joints(piece("night-stand"))).values()) == pytest.approx([1, 0.4])
    assert showing_shares(CATALOGUE.joints(piece("stove-hob"))) == {"drawer_1": 0, "door_1": 1}
