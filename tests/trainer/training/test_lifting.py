"""What is lifted from views, against the volumes that they were taken of."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from torch.nn import functional

from engine.networks.lifting import LONGEST, lift
from engine.networks.sightings import Sightings
from engine.projection import render_labels
from engine.voxels.volume import GRID, INSIDE
from trainer.data.photography import photograph, sample_cameras, trace_views, views_in_grid
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise
from trainer.training.planned.survey import lifted, measure_kinds


@pytest.fixture(scope="module")
def facts(view_set):
    return measure_kinds(view_set.training, view_set.subject, 2)


def listed(pieces):
    return [sorted(row for row in rows if row[0] >= 0) for rows in pieces.tolist()]


def is_bounded(labels, piece):
    """Whether a true box of its kind holds what was hit, and lies within the outer bounds."""
    hit_low, hit_high, least, most = np.reshape(piece[1:], (4, 3))
    boxes = ndimage.find_objects(ndimage.label(labels == piece[0] + 1)[0])
    corners = (np.array([(span.start, span.stop) for span in box]).T for box in boxes)
    return any(
        ((least <= low) & (low <= hit_low) & (hit_high <= high) & (high <= most)).all()
        for low, high in corners
    )


@settings(max_examples=25)
@given(seed=st.integers(0, 2**32))
def test_a_solid_box_lies_within_its_bounds(seed):
    rng = np.random.default_rng(seed)
    labels = np.zeros((*rng.integers(14, 25, 2), 13), np.uint8)
    for kind in range(8):
        size = rng.integers(1, 6, 3)
        low = rng.integers(0, labels.shape - size + 1) * (1, 1, kind % 2)
        block = labels[tuple(map(slice, low, low + size))]
        block += np.uint8((kind + 1) * (not block.any()))
    plan = np.full(labels.shape[:2], INSIDE, np.uint8)
    cameras = torch.tensor(sample_cameras(plan, 0.2, 4, rng)).float()
    plans, layers = torch.tensor(plan).repeat(4, 1, 1), torch.full((4,), 13)
    rays = trace_views(cameras, plans, layers)
    # Exact depths: a stored one is rounded, which puts a ray that only clips an edge into the next voxel.
    depths, images = render_labels(functional.pad(torch.tensor(labels), (0, 3)).repeat(4, 1, 1, 1), rays)
    seen = Sightings.of(rays, depths.flatten(1) + 1e-5, images.flatten(1), plans, layers, 8)
    found = lift(seen, np.zeros((8, GRID[2]), bool), np.full((8, 2), LONGEST))
    for image, pieces in zip(images, listed(found), strict=True):
        assert {piece[0] + 1 for piece in pieces} == set(image.unique().tolist()) - {0}
        assert [piece for piece in pieces if not is_bounded(labels, piece)] == []


def test_a_piece_at_a_slanted_wall_can_be_centred_in_the_room_in_any_orientation(facts):
    x, y = np.indices((16, 16))
    plan = (x + y < 22) * np.uint8(INSIDE)
    labels = np.zeros((16, 16, 13), np.uint8)
    labels[4:7, 12:15, :3] = 1
    labels[[10, 10, 11], [10, 11, 10], :4] = 2  # the fourth cell of its box is outside
    rooms = [(np.flip(labels, axes), np.flip(plan, axes)) for axes in ((), (0, 1))]
    cameras = np.array([(4, 4, 7, 60, -20, 110), (12, 12, 7, 240, -20, 110)])
    for pieces in listed(lifted(views_in_grid(rooms, cameras, GRID), facts).pieces):
        assert [piece[0] for piece in pieces] == [0]


def test_synthetic_pieces_lie_within_bounds_that_are_tight(view_set, facts):
    rng = np.random.default_rng(1)
    volumes = [voxelise(sample_room("bedroom", rng), classes=view_set.subject.classes) for _ in range(24)]
    seen = listed(lifted(photograph(volumes, 1, rng), facts).pieces)
    bounded = [
        is_bounded(v.labels, piece) for v, pieces in zip(volumes, seen, strict=True) for piece in pieces
    ]
    rows = np.concatenate([pieces for pieces in seen if pieces])
    slack = np.concatenate([rows[:, 1:4] - rows[:, 7:10], rows[:, 10:] - rows[:, 4:7]])
    # Not all: pieces are hollow in ways of their own, and two of a kind may be taken for one.
    assert len(bounded) > 100 and np.mean(bounded) > 0.9
    assert np.mean(slack <= 1) > 0.75


@pytest.mark.parametrize(
    "turn",
    [lambda views: views.mirrored(torch.arange(len(views)) % 4 > 0), lambda views: views.transposed()],
    ids=["mirrored", "transposed"],
)
def test_turning_lifted_views_is_lifting_turned_views(view_set, facts, turn):
    views = view_set.training[:48]
    after, before = turn(lifted(views, facts)), lifted(turn(views), facts)
    same = [a == b for a, b in zip(listed(after.pieces), listed(before.pieces), strict=True)]
    # A box of even length has no middle cell, which tells at a slanted wall.
    assert np.mean(same) > 0.85
    assert (after.reached != before.reached).float().mean() < 1e-3 < after.reached.bool().float().mean()
