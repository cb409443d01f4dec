from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from engine.retrieval.retrieve import retrieve
from engine.retrieval.splitting import EMPTY_COST, best_rectangle
from engine.room import Room

BEDROOM = Room.rectangle("bedroom", 6.0, 5.0)
KITCHEN = Room.rectangle("kitchen", 4.0, 3.0)
LIVING = Room.rectangle("living_room", 6.0, 6.0)


@pytest.fixture
def boxes(catalogue, paint):
    def of(room, *blocks):
        instances = retrieve(paint(room, *blocks), catalogue).instances
        return sorted(
            (i.label, *(v for pair in zip(i.low, i.high, strict=True) for v in pair)) for i in instances
        )

    return of


@pytest.mark.parametrize(
    ("room", "blocks"),
    [
        pytest.param(
            BEDROOM, [("cabinet", 0, 8, 0, 3, 0, 11), ("cabinet", 8, 13, 0, 2, 0, 4)], id="wardrobe and chest"
        ),
        pytest.param(
            BEDROOM, [("cabinet", 0, 8, 0, 2, 0, 2), ("cabinet", 8, 12, 0, 2, 0, 5)], id="stand and chest"
        ),
        pytest.param(BEDROOM, [("bed", 2, 9, 0, 10, 0, 3), ("bed", 9, 16, 0, 10, 0, 3)], id="twin beds"),
        pytest.param(
            BEDROOM, [("curtain", 0, 10, 0, 1, 0, 12), ("curtain", 0, 1, 1, 8, 0, 12)], id="corner curtains"
        ),
        pytest.param(KITCHEN, [("chair", x, x + 3, 6, 9, 0, 4) for x in (4, 7, 10)], id="row of chairs"),
        pytest.param(
            KITCHEN,
            [("cabinet", 0, 20, 0, 3, 0, 5), ("cabinet", 0, 3, 3, 12, 0, 5), ("cabinet", 17, 20, 3, 9, 0, 5)],
            id="U-shaped run",
        ),
        pytest.param(
            KITCHEN,
            [("cabinet", 0, 3, 0, 3, 0, 11), ("cabinet", 3, 14, 0, 3, 0, 5), ("cabinet", 3, 12, 0, 2, 7, 11)],
            id="tall, base and wall units",
        ),
    ],
)
def test_touching_pieces_of_one_class_come_apart(boxes, room, blocks):
    assert boxes(room, *blocks) == sorted(blocks)


def test_a_corner_sofa_stays_whole(boxes):
    assert boxes(LIVING, ("sofa", 0, 9, 0, 3, 0, 3), ("sofa", 0, 3, 3, 6, 0, 3)) == [
        ("sofa", 0, 9, 0, 6, 0, 3)
    ]


def test_bumps_and_holes_neither_split_a_blob_nor_move_its_box(boxes):
    wardrobe = ("cabinet", 4, 12, 0, 3, 0, 11)
    flaws = ("cabinet", 5, 7, 3, 4, 0, 11), (None, 8, 10, 0, 2, 3, 9), ("cabinet", 12, 13, 1, 2, 4, 6)
    assert boxes(BEDROOM, wardrobe, *flaws) == [wardrobe]


def test_a_wardrobe_that_thins_towards_one_end_is_one_wardrobe(boxes):
    assert len(boxes(BEDROOM, ("cabinet", 4, 11, 0, 3, 0, 11), ("cabinet", 11, 16, 1, 2, 0, 11))) == 1


def test_what_is_under_its_class_minimum_is_a_speck(catalogue, paint):
    volume = paint(BEDROOM, ("bed", 2, 4, 2, 4, 0, 3), ("night_stand", 8, 10, 0, 2, 0, 3))
    retrieval = retrieve(volume, catalogue)
    assert [i.label for i in retrieval.specks] == ["bed"]
    assert [i.label for i in retrieval.instances] == ["night_stand"]


@pytest.mark.parametrize(
    ("block", "mount"),
    [
        ((8, 10, 0, 2, 3, 5), "surface"),
        ((14, 16, 0, 2, 0, 8), "floor"),
        ((14, 16, 12, 14, 11, 14), "ceiling"),
        ((20, 22, 0, 1, 7, 9), "wall"),
    ],
)
def test_where_a_lamp_is_says_what_holds_it(catalogue, paint, block, mount):
    volume = paint(BEDROOM, ("night_stand", 8, 10, 0, 2, 0, 3), ("lamp", *block))
    assert retrieve(volume, catalogue).instances[-1].mounts[0] == mount


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=6)).filter(np.any))
def test_the_best_rectangle_is_the_best(plan):
    worth = np.where(plan, 1, -EMPTY_COST)
    xs, ys = (list(combinations(range(side + 1), 2)) for side in plan.shape)
    assert worth[best_rectangle(plan)].sum() == max(worth[a:b, c:d].sum() for a, b in xs for c, d in ys)
