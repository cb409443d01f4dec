from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.room import Room
from engine.scene import Piece, Scene
from engine.scene_file import scene_to_dict
from engine.tables.room_types import room_types
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise


@pytest.fixture(scope="module", params=room_types())
def rooms(request):
    rng = np.random.default_rng(0)
    return [sample_room(request.param, rng) for _ in range(150)]


def test_rooms_pass_the_outside_judge(rooms, outside_faults):
    assert [fault for scene in rooms for fault in outside_faults(scene_to_dict(scene))] == []


def test_rooms_are_varied_and_within_range(rooms):
    row = room_types()[rooms[0].room.type]
    sides = np.array([scene.room.polygon.bounds[2:] for scene in rooms])
    assert (row.synthetic.narrow or row.sides)[0] <= sides.min() < sides.max() <= row.sides[1]
    assert all(scene.room.polygon.is_valid and scene.room.entrances for scene in rooms)
    assert {4, 5, 6, 8} <= {len(scene.room.outline) for scene in rooms}
    labels = Counter(piece.label for scene in rooms for piece in scene.pieces if not piece.fixed)
    assert set(row.classes) - {"refrigerator"} <= set(labels) <= set(row.classes)


def test_large_rooms_get_more_furniture(rooms):
    counts = [len(scene.pieces) for scene in sorted(rooms, key=lambda scene: scene.room.polygon.area)]
    assert np.mean(counts[-40:]) > np.mean(counts[:40]) + 2


def test_every_label_reaches_the_volume(rooms):
    lost = 0
    for scene in rooms:
        volume = voxelise(scene)
        drawn = {volume.classes[channel - 1] for channel in np.unique(volume.labels) if channel}
        lost += drawn != {piece.label for piece in scene.pieces if not piece.fixed}
    assert lost <= len(rooms) * 0.05  # a pillow can fall within its sofa's voxels


@given(turns=st.integers(0, 3))
def test_a_headboard_is_at_the_back(turns):
    bed = Piece("bed_1", "bed", "synthetic/double", (2.0, 2.0, 0.0), (1.6, 2.0, 1.2), 90.0 * turns)
    volume = voxelise(Scene(Room.rectangle("bedroom", 4, 4), (bed,)))
    head = volume.frame.to_room(np.argwhere(volume.labels[:, :, 5:]) + 0.5).mean(0)
    assert head[:2] == pytest.approx(bed.to_room(0, 0.9))
    assert (volume.labels > 0).sum() == 8 * 10 * 3 + 8 * 3
