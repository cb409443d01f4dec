from dataclasses import replace
from itertools import pairwise, permutations
from math import cos, radians, sin

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import Point

from benchmarks.known_furniture import is_recovered, meshes_intersect
from engine.editing.swapping import mounting_height, swap
from engine.geometry.footprints import boxes_meet, distance_to_wall
from engine.placement.furnish import furnish
from engine.placement.model_order import tie_key_of
from engine.placement.site import make_piece
from engine.retrieval.retrieve import retrieve
from engine.room import Opening, Room
from engine.rules.faults import find_faults
from engine.rules.relations import check_relations
from engine.rules.supports import riders, support_of
from engine.scene import Recipe, Scene
from engine.scene_file import scene_to_dict
from engine.tables.room_types import room_types
from engine.voxels.volume import INSIDE, Volume
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

ROOM = Room.rectangle("bedroom", 4.43, 3.93)  # between voxel multiples
BED = ("bed", 7, 15, 0, 10, 0, 3), ("bed", 7, 15, 0, 1, 0, 5)
STANDS = ("night_stand", 4, 6, 0, 2, 0, 3), ("night_stand", 15, 17, 1, 3, 0, 3)
LAMPS = ("lamp", 4, 6, 0, 2, 3, 5), ("lamp", 15, 17, 1, 3, 3, 5)
DESK = ("desk", 15, 22, 17, 20, 0, 4), (None, 16, 21, 17, 20, 0, 3), ("chair", 17, 20, 15, 18, 0, 3)
CURTAIN = ("curtain", 21, 22, 5, 13, 0, 12)
BEDROOM = (
    *BED,
    *STANDS,
    *LAMPS,
    *DESK,
    CURTAIN,
    ("picture", 9, 14, 0, 1, 6, 9),
    ("cabinet", 0, 3, 6, 13, 0, 11),
)


def named(scene):
    return {piece.name: piece for piece in scene.pieces}


def labelled(scene, label):
    return [piece for piece in scene.pieces if piece.label == label]


def assert_good(scene):
    assert find_faults(scene) == ()
    assert all(relation.holds for relation in check_relations(scene))


def test_a_bedroom_loses_the_grids_error(furnished):
    scene, furnishing = furnished(ROOM, *BEDROOM)
    assert_good(scene)
    assert furnishing.dropped == ()
    pieces = named(scene)
    bed, left, right = pieces["bed_1"], pieces["night_stand_1"], pieces["night_stand_2"]
    assert (bed.yaw, bed.polygon.bounds[1]) == (180, pytest.approx(0))
    assert (left.model, left.size) == (right.model, right.size)
    assert [stand.polygon.distance(bed.polygon) for stand in (left, right)] == pytest.approx([0.03, 0.03])
    assert pieces["lamp_1"].model == pieces["lamp_2"].model
    assert (pieces["lamp_1"].bottom, pieces["lamp_1"].position[0]) == pytest.approx(
        (left.top, left.position[0])
    )
    assert pieces["picture_1"].position[0] == pytest.approx(bed.position[0])
    assert (pieces["desk_1"].yaw, pieces["chair_1"].yaw) == (0, 180)
    assert boxes_meet(pieces["desk_1"], pieces["chair_1"])
    [window] = scene.room.windows
    assert (window.start[1] + window.end[1]) / 2 == pytest.approx(pieces["curtain_1"].position[1], abs=0.05)


@given(st.floats(-44, 44), st.floats(-500, 500), st.booleans())
def test_a_room_at_any_angle_and_origin_is_furnished_alike(furnished, angle, shift, clockwise):
    c, s = cos(radians(angle)), sin(radians(angle))
    outline = tuple((shift + x * c - y * s, x * s + y * c - shift) for x, y in ROOM.outline)
    plain, (turned, _) = (
        furnished(ROOM, *BEDROOM)[0],
        furnished(replace(ROOM, outline=outline[:: -1 if clockwise else 1]), *BEDROOM),
    )
    assert_good(turned)
    for a, b in zip(plain.pieces, turned.pieces, strict=True):
        x, y, z = a.position
        assert b.model == a.model
        assert b.position == pytest.approx((shift + x * c - y * s, x * s + y * c - shift, z), abs=1e-4)


def test_a_piece_is_flush_with_a_slanted_wall(furnished):
    room = Room("bedroom", ((0.0, 0.0), (4.4, 0.0), (4.4, 4.0), (0.7, 4.0)))
    scene, _ = furnished(room, *BED, ("cabinet", 2, 5, 11, 17, 0, 11))
    assert_good(scene)
    [wardrobe] = labelled(scene, "cabinet")
    for side in (-0.5, 0.5):
        back = wardrobe.to_room(side * wardrobe.size[0], wardrobe.size[1] / 2)
        assert distance_to_wall(room.walls[3], back) < 1e-6


def test_a_bed_backs_onto_a_curved_wall(furnished):
    outline = tuple((2.5 * cos(radians(angle)), 2.5 * sin(radians(angle))) for angle in range(0, 360, 8))
    scene, _ = furnished(
        Room("bedroom", outline, openings=(Opening("door", outline[11], outline[12], 0, 2),)),
        ("bed", 9, 16, 1, 11, 0, 3),
    )
    assert [piece.label for piece in scene.pieces] == ["bed"]
    assert all(relation.holds for relation in check_relations(scene))


def test_no_picture_hangs_behind_a_curtain(furnished):
    scene, _ = furnished(ROOM, *BED, CURTAIN, ("picture", 21, 22, 12, 16, 6, 9))
    (_, low, _, high), (_, start, _, end) = (
        named(scene)[name].polygon.bounds for name in ("curtain_1", "picture_1")
    )
    assert start > high or end < low


def test_given_openings_are_kept_and_respected(furnished):
    door, window = (
        Opening("door", (0.0, 2.3), (0.0, 3.2), 0.0, 2.0),
        Opening("window", (0.6, 3.93), (1.8, 3.93), 0.9, 2.1),
    )
    scene, furnishing = furnished(replace(ROOM, openings=(door, window)), *BEDROOM)
    assert_good(scene)
    assert scene.room.openings == (door, window)
    assert labelled(scene, "cabinet")
    assert not labelled(scene, "curtain")
    assert len(furnishing.dropped) == 1


def test_a_door_is_added_to_given_windows(furnished):
    window = Opening("window", (4.43, 1.2), (4.43, 2.4), 0.9, 2.1)
    scene, _ = furnished(replace(ROOM, openings=(window,)), *BEDROOM)
    assert_good(scene)
    assert (scene.room.windows, len(scene.room.doors)) == ((window,), 1)


def test_room_is_made_for_a_door_where_every_wall_is_taken(furnished):
    room = Room.rectangle("bedroom", 3.0, 3.6)
    walls = (
        ("cabinet", 0, 15, 15, 18, 0, 11),
        ("cabinet", 0, 2, 2, 13, 0, 4),
        ("cabinet", 13, 15, 2, 13, 0, 4),
    )
    scene, _ = furnished(room, ("bed", 5, 10, 0, 10, 0, 3), *walls)
    assert_good(scene)
    assert len(labelled(scene, "cabinet")) >= 2


def test_no_chest_opens_against_the_side_of_a_bed(furnished):
    scene, _ = furnished(
        Room.rectangle("bedroom", 2.2, 3.6), ("bed", 0, 8, 0, 10, 0, 3), ("cabinet", 9, 11, 7, 11, 0, 4)
    )
    bed, chest = scene.pieces
    assert not bed.polygon.contains(Point(chest.to_room(0, -chest.size[1] / 2 - 0.2)))


def test_a_barred_way_is_opened(furnished):
    door = Opening("door", (0.3, 6.0), (1.2, 6.0), 0.0, 2.0)
    room = replace(Room.rectangle("bedroom", 2.4, 6.0), openings=(door,))
    scene, _ = furnished(
        room,
        ("bed", 0, 8, 0, 10, 0, 3),
        ("cabinet", 0, 3, 17, 23, 0, 11),
        ("chair", 3, 7, 18, 22, 0, 4),
        ("cabinet", 9, 12, 17, 23, 0, 11),
    )
    assert_good(scene)
    assert len(labelled(scene, "cabinet")) == 2


def test_a_kitchen_runs_round_its_corner_without_a_gap(furnished):
    room = Room.rectangle("kitchen", 3.73, 3.1)
    run = ("cabinet", 0, 15, 0, 3, 0, 5), ("cabinet", 0, 3, 0, 12, 0, 5), ("cabinet", 0, 14, 0, 2, 7, 11)
    appliances = (
        ("stove", 7, 10, 0, 3, 0, 5),
        ("sink", 0, 3, 6, 10, 0, 5),
        ("refrigerator", 16, 19, 0, 3, 0, 9),
    )
    scene, furnishing = furnished(room, *run, *appliances, ("hood", 8, 11, 0, 2, 7, 11))
    assert_good(scene)
    assert furnishing.dropped == ()
    assert [p.polygon.bounds for p in scene.pieces if p.kind == "kitchen_corner"] == [
        pytest.approx((0, 0, 0.6, 0.6))
    ]
    for axis, end in ((0, 3.73), (1, 2.4)):
        spans = sorted(
            p.polygon.bounds[axis::2] for p in scene.pieces if not p.bottom and p.position[1 - axis] < 0.4
        )
        assert [b[0] - a[1] for a, b in pairwise(spans)] == pytest.approx([0] * (len(spans) - 1), abs=1e-6)
        assert spans[-1][1] == pytest.approx(end, abs=0.1)
    assert named(scene)["hood_1"].position[0] == pytest.approx(named(scene)["stove_1"].position[0])


def test_a_kitchen_keeps_one_refrigerator_and_a_sink_that_shows_only_its_top(furnished):
    run = ("cabinet", 3, 16, 0, 3, 0, 5), ("stove", 5, 8, 0, 3, 0, 5), ("sink", 11, 14, 0, 3, 4, 5)
    cold = ("refrigerator", 0, 3, 0, 3, 0, 8), ("refrigerator", 16, 20, 0, 3, 0, 9)
    scene, furnishing = furnished(Room.rectangle("kitchen", 4.0, 3.0), *run, *cold)
    assert_good(scene)
    assert [piece.position[0] > 3 for piece in labelled(scene, "refrigerator")] == [True]
    assert len(furnishing.dropped) == 1


def test_dining_chairs_match_and_are_squared_to_their_table(furnished):
    table = (
        ("table", 6, 14, 8, 12, 3, 4),
        *(("table", x, x + 1, y, y + 1, 0, 4) for x in (6, 13) for y in (8, 11)),
    )
    chairs = [("chair", x, x + 2, y, y + 2, 0, 4) for x, y in ((7, 6), (11, 5), (7, 12), (10, 13))]
    scene, _ = furnished(Room.rectangle("kitchen", 4.0, 4.0), *table, *chairs)
    seats = labelled(scene, "chair")
    assert len({seat.model for seat in seats}) == 1
    assert sorted(seat.yaw for seat in seats) == [0, 0, 180, 180]
    assert [len({round(seat.position[axis], 4) for seat in seats}) for axis in (0, 1)] == [2, 2]


def test_a_television_goes_into_its_niche(furnished, catalogue):
    unit = ("cabinet", 5, 17, 18, 20, 0, 10), (None, 7, 15, 18, 20, 2, 8), ("television", 8, 14, 19, 20, 2, 6)
    scene, _ = furnished(ROOM, *BED, *unit)
    assert_good(scene)
    screen, cabinet = named(scene)["television_1"], named(scene)["cabinet_1"]
    assert support_of(screen, scene.pieces) == cabinet
    assert screen.top < cabinet.top
    assert not meshes_intersect(screen, cabinet, catalogue)


def test_the_mesh_test_sees_a_chair_pushed_too_far(furnished, catalogue):
    pieces = named(furnished(ROOM, *BEDROOM)[0])
    chair, desk = pieces["chair_1"], pieces["desk_1"]
    assert not meshes_intersect(chair, desk, catalogue)
    assert meshes_intersect(replace(chair, position=desk.position), desk, catalogue)


def test_a_lamp_hangs_from_a_ceiling_higher_than_the_grid(furnished):
    scene, _ = furnished(replace(ROOM, height=4.5), *BED, ("lamp", 10, 12, 12, 14, 14, 16))
    assert named(scene)["lamp_1"].top == pytest.approx(4.5)


def test_an_unknown_class_becomes_a_box(furnished):
    scene, _ = furnished(replace(ROOM, type="lounge"), ("piano", 5, 12, 0, 3, 0, 6), classes=("piano",))
    assert_good(scene)
    [piano] = scene.pieces
    assert (piano.label, piano.size) == ("piano", pytest.approx((1.4, 0.6, 1.2)))


def test_an_empty_volume_gives_an_empty_room_with_a_door_and_a_window(furnished):
    scene, _ = furnished(ROOM)
    assert (scene.pieces, len(scene.room.doors), len(scene.room.windows)) == ((), 1, 1)


def test_a_kept_bed_stays_and_gets_no_second(furnished, catalogue):
    entry = catalogue.entries("bed")[0]
    bed = make_piece(entry, (entry.size[1] / 2, 3.0, 0.0), entry.size, 90, "bed_1")
    scene, furnishing = furnished(ROOM, *BED, *DESK, keep=(bed,))
    assert_good(scene)
    assert labelled(scene, "bed") == [bed]
    assert furnishing.dropped == ()


def test_keeping_every_piece_changes_nothing(furnished):
    scene, first = furnished(ROOM, *BEDROOM)
    again, second = furnished(scene.room, *BEDROOM, keep=scene.pieces)
    assert (again, second.instance_of, second.dropped) == (scene, first.instance_of, ())


def test_a_skipped_instance_stays_empty_and_is_not_dropped(furnished):
    _, first = furnished(ROOM, *BEDROOM)
    scene, second = furnished(ROOM, *BEDROOM, skip={first.instance_of["cabinet_1"]})
    assert (labelled(scene, "cabinet"), second.dropped) == ([], ())


TIE_KEYS = [tie_key_of(Recipe("any", tuple(np.random.default_rng(n).normal(size=40)), 0)) for n in range(10)]


def test_the_latent_breaks_ties_and_a_speck_does_not(furnished):
    def models(*blocks, key):
        return tuple(piece.model for piece in furnished(ROOM, *BEDROOM, *blocks, tie_key=key)[0].pieces)

    assert len({models(key=key) for key in TIE_KEYS}) > 5
    specks = [("bed", x, x + 1, 13, 14, 6, 7) for x in range(5, 15)]
    assert {models(speck, key=TIE_KEYS[0]) for speck in specks} == {models(key=TIE_KEYS[0])}


def test_a_swap_keeps_the_back_at_the_wall_and_the_lamp_on_top(furnished, catalogue):
    scene, furnishing = furnished(ROOM, *BEDROOM)
    own, *others = furnishing.alternatives["night_stand_1"]
    assert own.entry.id == named(scene)["night_stand_1"].model
    assert [a.score(1) for a in others] == pytest.approx(sorted(a.score(1) for a in others))
    other = next(a for a in others if a.entry.size[1:] != own.entry.size[1:])
    swapped = swap(scene, "night_stand_1", other, catalogue)
    stand = named(swapped)["night_stand_1"]
    assert (stand.model, stand.polygon.bounds[1]) == (other.entry.id, pytest.approx(0))
    assert [rider.name for rider in riders(swapped.pieces, stand.name)] == ["lamp_1"]


def test_an_owned_piece_keeps_its_size_through_a_swap(furnished, catalogue):
    scene, furnishing = furnished(ROOM, *BEDROOM)
    own, *others = furnishing.alternatives["night_stand_1"]
    other = next(a for a in others if a.entry.size != own.entry.size)
    mine = replace(named(scene)["night_stand_1"], owned=True)
    (swapped,) = swap(replace(scene, pieces=(mine,)), mine.name, other, catalogue).pieces
    assert (swapped.model, swapped.size, swapped.owned) == (other.entry.id, mine.size, True)


def test_every_model_is_mounted_within_the_room(catalogue):
    for entry in (entry for label in catalogue.labels for entry in catalogue.entries(label)):
        bottom = mounting_height(entry, ROOM)
        assert 0 <= bottom <= ROOM.height - entry.size[2]
        assert (bottom > 0) == (entry.mount in {"wall", "ceiling"})


@pytest.mark.parametrize("room_type", list(room_types()))
def test_synthetic_rooms_come_back(catalogue, room_type):
    rng, recovered, table = np.random.default_rng(7), [], room_types()[room_type]
    for _ in range(25):
        truth = sample_room(room_type, rng)
        volume = voxelise(truth, classes=table.kinds).merged(table.classes)
        fixed = [piece for piece in truth.pieces if piece.fixed]
        furnishing = furnish(retrieve(volume, catalogue), truth.room, catalogue, keep=fixed)
        assert_good(Scene(furnishing.room, furnishing.pieces))
        recovered += [is_recovered(piece, furnishing.pieces) for piece in truth.pieces]
        for guest, host in permutations(furnishing.pieces, 2):
            assert not (
                guest.label == "chair"
                and boxes_meet(guest, host)
                and meshes_intersect(guest, host, catalogue)
            )
    assert np.mean(recovered) >= 0.95


def roughened(room_type, seed):
    """A synthetic room's volume with shifted classes, holes and stray blocks."""
    rng = np.random.default_rng(seed)
    scene = sample_room(room_type, rng)
    table, by_kind = room_types()[room_type], seed % 4 > 1
    volume = voxelise(scene, classes=table.kinds if by_kind else ())
    labels = np.zeros_like(volume.labels)
    for channel in range(1, len(volume.classes) + 1):
        labels[np.roll(volume.labels == channel, rng.integers(-1, 2, 2), (0, 1))] = channel
    for _ in range(rng.integers(12)):
        low = rng.integers(labels.shape)
        labels[tuple(map(slice, low, low + rng.integers(1, 7, 3)))] = rng.integers(len(volume.classes) + 1)
    labels[(rng.random(labels.shape) < 0.1) | (volume.plan & INSIDE == 0)[..., None]] = 0
    room = scene.room if seed % 2 else replace(scene.room, openings=None)
    rough = Volume.of_labels(labels, volume.classes, volume.frame, volume.plan)
    return room, rough.merged(table.classes) if by_kind else rough


@settings(max_examples=120)
@given(st.sampled_from(list(room_types())), st.integers(0, 10**6), st.sampled_from([0.0, 1.0, 10.0]))
def test_any_volume_gives_only_sound_pieces_within_their_stretch(catalogue, room_type, seed, weight):
    room, volume = roughened(room_type, seed)
    retrieval = retrieve(volume, catalogue)
    furnishing = furnish(retrieval, room, catalogue, collision_weight=weight)
    scene = Scene(furnishing.room, furnishing.pieces)
    assert {fault.kind for fault in find_faults(scene)} <= {"missing", "unreachable"}
    assert all(relation.holds for relation in check_relations(scene))
    accounted = [*set(furnishing.instance_of.values()), *furnishing.dropped, *furnishing.merged]
    assert sorted(accounted) == list(range(len(retrieval.matches)))
    for piece in scene.pieces:
        entry = catalogue.entry(piece.model)
        assert retrieval.instances[furnishing.instance_of[piece.name]].label == piece.label
        free = ({0, 2} if piece.label == "curtain" else {0}) if entry.made_to_measure else set()
        assert all(0.85 <= piece.size[axis] / entry.size[axis] <= 1.15 for axis in {0, 1, 2} - free)


@given(st.sampled_from(list(room_types())), st.integers(0, 10**6))
def test_the_outside_judge_agrees(catalogue, outside_faults, room_type, seed):
    room, volume = roughened(room_type, seed)
    furnishing = furnish(retrieve(volume, catalogue), room, catalogue)
    scene = Scene(furnishing.room, furnishing.pieces)
    assert {kind for kind, _ in outside_faults(scene_to_dict(scene))} <= {f.kind for f in find_faults(scene)}


def test_a_wardrobe_closes_up_to_its_corner(furnished):
    scene, _ = furnished(ROOM, *BED, ("cabinet", 0, 3, 12, 17, 0, 11))
    assert named(scene)["cabinet_1"].polygon.bounds[3] == pytest.approx(3.93, abs=0.01)


def test_low_storage_is_of_one_finish(furnished, catalogue):
    for key in TIE_KEYS:
        scene, _ = furnished(ROOM, *BED, *STANDS, ("cabinet", 8, 13, 18, 20, 0, 4), tie_key=key)
        assert len({catalogue.entry(p.model).finish for p in scene.pieces if p.label != "bed"}) == 1


def test_two_chairs_on_adjoining_sides_come_to_face_each_other(furnished):
    chairs = ("chair", 9, 11, 6, 8, 0, 4), ("chair", 12, 14, 9, 11, 0, 4)
    scene, _ = furnished(Room.rectangle("kitchen", 4.0, 4.0), ("table", 8, 12, 8, 12, 0, 4), *chairs)
    first, second = labelled(scene, "chair")
    assert abs(first.yaw - second.yaw) == 180


def test_an_island_leaves_an_aisle(furnished):
    run, island = ("cabinet", 0, 15, 0, 3, 0, 5), ("cabinet", 5, 13, 6, 10, 0, 5)
    scene, _ = furnished(Room.rectangle("kitchen", 4.0, 4.0), run, island)
    assert [p.polygon.bounds[1] > 0.6 + 0.85 for p in scene.pieces if p.kind == "kitchen_island"] == [True]


def test_wall_units_end_where_the_worktop_does(furnished):
    scene, _ = furnished(
        Room.rectangle("kitchen", 4.0, 3.0), ("cabinet", 0, 12, 0, 3, 0, 5), ("cabinet", 0, 14, 0, 2, 7, 11)
    )
    assert [piece.polygon.bounds[2] for piece in scene.pieces] == pytest.approx([2.4, 2.4])


def test_a_refrigerator_in_a_corner_does_not_face_the_run(furnished):
    run, cold = ("cabinet", 3, 12, 0, 3, 0, 5), ("refrigerator", 0, 3, 0, 4, 0, 9)
    scene, _ = furnished(Room.rectangle("kitchen", 4.0, 3.0), run, cold)
    assert [piece.yaw for piece in scene.pieces] == [180, 180]


def test_a_sink_near_a_corner_gives_way_to_the_corner_unit(furnished):
    arms = ("cabinet", 0, 12, 0, 2, 0, 5), ("sink", 0, 3, 2, 4, 0, 5), ("refrigerator", 0, 3, 4, 7, 0, 9)
    scene, furnishing = furnished(Room.rectangle("kitchen", 3.4, 3.0), *arms, ("stove", 5, 8, 0, 3, 0, 5))
    assert_good(scene)
    assert (furnishing.dropped, [p.kind for p in scene.pieces].count("kitchen_corner")) == ((), 1)


def test_the_only_sofa_goes_farther_than_usual_to_clear_a_door(furnished):
    room = replace(
        Room.rectangle("living_room", 5.4, 3.0), openings=(Opening("door", (0, 1), (0, 1.9), 0, 2),)
    )
    scene, _ = furnished(room, ("sofa", 0, 3, 1, 9, 0, 3), ("table", 8, 10, 3, 6, 0, 2))
    assert_good(scene)


def test_a_lamp_that_floats_in_the_open_becomes_a_floor_lamp(furnished):
    scene, _ = furnished(ROOM, *BED, ("lamp", 3, 5, 4, 6, 5, 8))
    assert [lamp.bottom for lamp in labelled(scene, "lamp")] == [0]
