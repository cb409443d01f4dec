from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.ndimage import label

from engine.flaws import find_flaws
from engine.room import Opening, Room
from engine.rules.faults import find_faults
from engine.rules.relations import check_relations
from engine.scene import Piece, Scene
from engine.scene_file import scene_to_dict
from engine.tables.room_types import room_types
from engine.voxels.volume import DOOR, INSIDE, PASSAGE
from trainer.synth.builder import RoomBuilder
from trainer.synth.rooms import sample_room, try_furnishing
from trainer.synth.voxelise import voxelise


@pytest.fixture(scope="module", params=room_types())
def rooms(request):
    rng = np.random.default_rng(0)
    return [sample_room(request.param, rng) for _ in range(120)]


def test_rooms_pass_the_outside_judge(rooms, outside_faults):
    assert [fault for scene in rooms for fault in outside_faults(scene_to_dict(scene))] == []


def test_rooms_are_varied_and_within_range(rooms):
    row = room_types()[rooms[0].room.type]
    sides = np.array([scene.room.polygon.bounds[2:] for scene in rooms])
    assert 0.8 <= sides.min() < 1.15 * row.sides[0] and 0.8 * row.sides[1] < sides.max() <= row.sides[1]
    assert all(scene.room.polygon.is_valid and scene.room.entrances for scene in rooms)
    corners = Counter(len(scene.room.outline) for scene in rooms)
    assert 0.3 < corners[4] / len(rooms) < 0.75 and len(corners) >= 4
    ways = {(way.kind, way.swing) for scene in rooms for way in scene.room.entrances}
    assert {("door", "in"), ("door", "out")} <= ways
    if row.name != "bathroom":
        assert ("passage", None) in ways and any(piece.fixed for scene in rooms for piece in scene.pieces)
    labels = Counter(piece.label for scene in rooms for piece in scene.pieces if not piece.fixed)
    assert set(row.classes) - {"refrigerator"} <= set(labels) <= set(row.classes)


def test_large_rooms_get_more_furniture(rooms):
    counts = [len(scene.pieces) for scene in sorted(rooms, key=lambda scene: scene.room.polygon.area)]
    assert np.mean(counts[-40:]) > np.mean(counts[:40]) + 2


def test_rooms_are_clean(rooms):
    for scene in rooms:
        assert not find_faults(scene) and all(relation.holds for relation in check_relations(scene))
        flaws = find_flaws(scene, kept=[piece for piece in scene.pieces if piece.fixed])
        assert [flaw.kind for flaw in flaws if flaw.cost >= 1 and not flaw.kind.startswith("no ")] == []


def test_main_pieces_face_every_way(rooms):
    main = room_types()[rooms[0].room.type].main[0]
    yaws = Counter(round(piece.yaw) for scene in rooms for piece in scene.pieces if main in piece.names)
    assert min(yaws[yaw] for yaw in (0, 90, 180, 270)) > yaws.total() / 8


def test_pieces_can_be_counted_in_the_volume(rooms):
    classes, wrong = room_types()[rooms[0].room.type].kinds, 0
    for scene in rooms:
        labels = voxelise(scene, classes=classes).labels
        names = (piece.names & {*classes} for piece in scene.pieces if not piece.rule.in_run)
        counts = Counter(name for found in names if len(found) == 1 for name in found - {"cabinet"})
        wrong += any(label(labels == classes.index(name) + 1)[1] != count for name, count in counts.items())
    assert wrong <= len(rooms) * 0.05


def test_one_bedroom_is_furnished_in_many_ways():
    door, window = (
        Opening("door", (0.2, 0), (1.1, 0), 0, 2),
        Opening("window", (0.9, 4.2), (2.7, 4.2), 0.9, 2.2),
    )
    room, dice = replace(Room.rectangle("bedroom", 3.6, 4.2), openings=(door, window)), Random(0)
    scenes = [scene for _ in range(100) if (scene := try_furnishing(RoomBuilder(room, dice)))]
    yaws = {tuple(p.yaw for p in scene.pieces if p.names & {"bed", "wardrobe"}) for scene in scenes}
    assert len(yaws) >= 10
    assert all(sum(p.kind in ("ceiling", "pendant") for p in scene.pieces) == 1 for scene in scenes)
    assert np.mean([len(scene.pieces) for scene in scenes]) >= 9.3


@example(side=2.5, height=3.0)
@given(side=st.floats(2.0, 2.6), height=st.floats(2.2, 3.2))
def test_thin_pieces_touch_their_wall_or_ceiling(side, height):
    room = Room("bedroom", ((0, 0), (4, 0), (4, side), (2, side), (2, 4), (0, 4)), height)
    picture = Piece("picture_1", "picture", "", (3.0, side - 0.015, 1.3), (0.8, 0.03, 0.6))
    lamp = Piece("lamp_1", "lamp", "", (1.0, 1.0, height - 0.05), (0.4, 0.4, 0.05))
    volume = voxelise(Scene(room, (picture, lamp)), classes=("picture", "lamp"))
    last_row = np.flatnonzero(volume.plan[15] & INSIDE).max()
    assert set(np.nonzero(volume.labels == 1)[1]) == {last_row}
    assert set(np.nonzero(volume.labels == 2)[2]) == {volume.frame.shape[2] - 1}


@pytest.mark.parametrize(("width", "kept_clear"), [(1.0, 5 * 4), (3.0, 0)])
def test_a_passage_is_marked_and_only_a_narrow_one_is_kept_clear(width, kept_clear):
    room = Room.rectangle("kitchen", 4, 3).with_opening(
        Opening("passage", (0.4, 0), (0.4 + width, 0), 0, 2.7)
    )
    plan = voxelise(Scene(room, ())).plan
    assert np.argwhere(plan & PASSAGE).tolist() == [[x, 0] for x in range(2, 2 + round(width / 0.2))]
    assert np.count_nonzero(plan & DOOR) == kept_clear


@given(turns=st.integers(0, 3))
def test_a_headboard_is_at_the_back(turns):
    bed = Piece("bed_1", "bed", "synthetic/double", (2.0, 2.0, 0.0), (1.6, 2.0, 1.2), 90.0 * turns)
    volume = voxelise(Scene(Room.rectangle("bedroom", 4, 4), (bed,)))
    head = volume.frame.to_room(np.argwhere(volume.labels[:, :, 5:]) + 0.5).mean(0)
    assert head[:2] == pytest.approx(bed.to_room(0, 0.9))
    assert (volume.labels > 0).sum() == 8 * 10 * 3 + 8 * 3
