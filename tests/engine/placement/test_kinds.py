"""Volumes that know the kind of each voxel."""

from dataclasses import replace

import numpy as np
import pytest

from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.flaws import find_flaws, is_clean
from engine.pipeline import furnish_volume
from engine.placement.furnish import furnish
from engine.retrieval.retrieve import retrieve
from engine.room import Opening, Room
from engine.rules.faults import Fault
from engine.rules.relations import faces, is_at_table
from engine.scene import Piece, Recipe, Scene
from engine.tables.classes import rule_for
from engine.tables.room_types import room_types
from engine.voxels.volume import SketchBox
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

ROOM = replace(Room.rectangle("bedroom", 5, 4), openings=(Opening("door", (4.0, 0), (4.85, 0), 0, 2.05),))
WARDROBE, CHEST = ("wardrobe", 0, 8, 17, 20, 0, 10), ("chest", 8, 13, 18, 20, 0, 4)


def kinds_in(retrieval):
    return sorted(instance.kind for instance in retrieval.instances)


def test_pieces_that_touch_are_apart_and_keep_their_kinds(catalogue, paint_kinds):
    retrieval = retrieve(paint_kinds(ROOM, WARDROBE, CHEST), catalogue)
    assert [match.best()[0].kind for match in retrieval.matches] == ["wardrobe", "chest"]
    furnishing = furnish(retrieval, ROOM, catalogue)
    assert [piece.kind for piece in furnishing.pieces] == ["wardrobe", "chest"]
    for piece in furnishing.pieces:
        assert {other.entry.kind for other in furnishing.alternatives[piece.name]} == {piece.kind}


def test_the_kind_decides_where_the_shape_would_not(catalogue, paint_kinds):
    volume = paint_kinds(ROOM, ("tv_stand", *CHEST[1:]))
    assert [piece.kind for piece in furnish(retrieve(volume, catalogue), ROOM, catalogue).pieces] == [
        "tv_stand"
    ]


def test_blobs_that_meet_at_an_edge_are_apart(catalogue, paint_kinds):
    volume = paint_kinds(ROOM, ("floor_lamp", 5, 7, 5, 7, 0, 8), ("floor_lamp", 7, 9, 7, 9, 0, 8))
    assert kinds_in(retrieve(volume, catalogue)) == ["floor", "floor"]


def test_kinds_of_other_classes_are_ignored(catalogue, paint_kinds):
    retrieval = retrieve(paint_kinds(ROOM, CHEST, ("radiator", 0, 1, 3, 9, 0, 4)), catalogue)
    assert kinds_in(retrieval) == ["chest"] and not retrieval.specks


def test_a_speck_is_judged_by_its_kind_unless_it_was_sketched(catalogue, paint_kinds):
    thin = paint_kinds(ROOM, ("wardrobe", 0, 5, 19, 20, 0, 4), ("chest", 8, 13, 19, 20, 0, 4))
    assert kinds_in(retrieve(thin, catalogue)) == ["chest"]
    asked = replace(thin, sketch=(SketchBox("wardrobe", (0, 17, 0), (5, 20, 10)),))
    assert kinds_in(retrieve(asked, catalogue)) == ["chest", "wardrobe"]


def test_the_sketch_joins_and_parts_blobs(catalogue, paint_kinds):
    volume = paint_kinds(
        ROOM, ("desk", 0, 6, 17, 20, 0, 4), (None, 2, 4, 17, 20, 0, 4), ("bed", 10, 20, 10, 20, 0, 3)
    )
    boxes = [
        ("desk", (0, 17, 0), (6, 20, 4)),
        ("bed", (10, 10, 0), (15, 20, 3)),
        ("bed", (15, 11, 0), (20, 20, 3)),
    ]
    instances = retrieve(replace(volume, sketch=tuple(SketchBox(*box) for box in boxes)), catalogue).instances
    assert sorted((i.label, i.low[0], i.high[0]) for i in instances) == [
        ("bed", 10, 15),
        ("bed", 15, 20),
        ("desk", 0, 6),
    ]


class Chests:
    """A user's library of the built-in chests, under any kind."""

    name, unoffered = "mine", ()

    def __init__(self, kind):
        self._source = {f"mine/{e.id}": e for e in builtin_library().entries if e.kind == "chest"}
        self.entries = [replace(entry, id=key, kind=kind) for key, entry in self._source.items()]

    def shapes(self, entries):
        return builtin_library().shapes([self._source[entry.id] for entry in entries])


@pytest.mark.parametrize(
    ("kind", "library"), [("chest", "mine"), ("cabinet", "mine"), ("sideboard", "builtin")]
)
def test_a_library_serves_for_its_kind_or_its_whole_class(paint_kinds, kind, library):
    catalogue = Catalogue([Chests(kind)])
    (piece,) = furnish(retrieve(paint_kinds(ROOM, CHEST), catalogue), ROOM, catalogue).pieces
    assert piece.model.split("/")[0] == library


def test_every_kind_is_held_as_its_models_are():
    assert all(entry.mount in rule_for(entry.label, entry.kind).mounts for entry in builtin_library().entries)


@pytest.mark.parametrize(("chair", "drawn_up"), [("desk_chair", True), ("armchair", False)])
def test_a_kept_desk_gets_the_chair_that_is_made_for_it(catalogue, paint_kinds, chair, drawn_up):
    desk = Piece("mine", "desk", "", (2.0, 3.7, 0.0), (1.2, 0.6, 0.75), locked=True)
    volume = paint_kinds(ROOM, (chair, 8, 12, 10, 14, 0, 4))
    _, seat = furnish(retrieve(volume, catalogue), ROOM, catalogue, keep=[desk]).pieces
    assert (is_at_table(seat, desk) and faces(seat, desk)) == drawn_up


def test_dining_chairs_that_were_drawn_apart_from_a_kept_table_come_to_it(catalogue, paint_kinds):
    room = replace(ROOM, type="kitchen")
    table = Piece("mine", "table", "", (2.0, 2.0, 0.0), (1.2, 0.8, 0.75), kind="dining", locked=True)
    volume = paint_kinds(room, ("dining_chair", 9, 11, 3, 5, 0, 4), ("dining_chair", 9, 11, 15, 17, 0, 4))
    _, *chairs = furnish(retrieve(volume, catalogue), room, catalogue, keep=[table]).pieces
    assert [is_at_table(chair, table) and faces(chair, table) for chair in chairs] == [True, True]


def test_a_side_table_slides_to_its_sofa(catalogue, paint_kinds):
    room = replace(ROOM, type="living_room")
    volume = paint_kinds(room, ("sofa", 1, 8, 10, 13, 0, 3), ("side_table", 10, 12, 11, 13, 0, 2))
    pieces = furnish(retrieve(volume, catalogue), room, catalogue).pieces
    assert len(pieces) == 2 and all(flaw.kind != "adrift" for flaw in find_flaws(Scene(room, pieces)))


def test_a_tall_unit_may_end_a_wall_at_an_open_side(catalogue, paint_kinds):
    room = replace(ROOM, type="kitchen", openings=(Opening("passage", (0, 4), (0, 0), 0, ROOM.height),))
    volume = paint_kinds(room, ("kitchen_tall", 0, 3, 0, 3, 0, 11), ("refrigerator", 3, 6, 0, 3, 0, 9))
    pieces = furnish(retrieve(volume, catalogue), room, catalogue).pieces
    assert [piece.position[0] < 0.5 for piece in pieces if piece.kind == "kitchen_tall"] == [True]


@pytest.mark.parametrize("name", ["bedroom", "living_room", "kitchen"])
def test_synthetic_rooms_come_back_clean_but_not_with_a_fault_or_a_drop(catalogue, name):
    rng, table, clean = np.random.default_rng(5), room_types()[name], []
    for _ in range(15):
        truth = sample_room(name, rng)
        volume = voxelise(truth, classes=table.kinds).merged(table.classes)
        start = Scene(
            truth.room, tuple(p for p in truth.pieces if p.fixed), recipe=Recipe("model", (1.0,), 0)
        )
        if is_clean(design := furnish_volume(start, volume, catalogue, raw=True)):
            clean.append(design)
    assert len(clean) >= 12
    design = clean[0]
    assert not is_clean(replace(design, faults=(Fault("no door", (), ""),)))
    assert not is_clean(replace(design, furnishing=replace(design.furnishing, dropped=(0,))))


@pytest.mark.parametrize(("rows", "yaw"), [((4, 6), 0), ((11, 13), 180)])
def test_a_free_standing_sofa_faces_its_coffee_table(catalogue, paint_kinds, rows, yaw):
    room = replace(Room.rectangle("living_room", 6, 6), openings=ROOM.openings)
    volume = paint_kinds(room, ("sofa", 6, 12, 7, 10, 0, 3), ("coffee_table", 7, 11, *rows, 0, 1))
    assert furnish(retrieve(volume, catalogue), room, catalogue).pieces[0].yaw == yaw
