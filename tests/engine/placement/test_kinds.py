"""Volumes that know the kind of each voxel."""

from dataclasses import replace

import pytest

from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.placement.furnish import furnish
from engine.retrieval.retrieve import retrieve
from engine.room import Opening, Room
from engine.tables.classes import rule_for
from engine.voxels.volume import SketchBox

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
