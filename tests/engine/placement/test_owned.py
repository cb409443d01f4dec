"""The user's own pieces are in every design, at their own size."""

from dataclasses import replace

import numpy as np
import pytest

from engine.pipeline import furnish_volume, refurnish_volume
from engine.room import Opening, Room
from engine.rules.supports import locked_pieces
from engine.scene import Piece, Recipe, Scene
from engine.tables.room_types import room_types
from engine.wishes import Wish
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

ROOM = replace(Room.rectangle("bedroom", 5, 4), openings=(Opening("door", (4.0, 0), (4.85, 0), 0, 2.05),))
BLOCKS = [
    ("bed", 0, 10, 4, 12, 0, 3),
    ("night_stand", 0, 2, 2, 4, 0, 3),
    ("table_lamp", 0, 2, 2, 4, 3, 5),
    ("wardrobe", 0, 8, 17, 20, 0, 10),
    ("chest", 12, 17, 18, 20, 0, 4),
    ("chest", 23, 25, 9, 12, 0, 4),
]


def own(name, label, size, **more):
    return Piece(name, label, "", (0, 0, 0), size, owned=True, **more)


CHEST, LAMP = own("cabinet_1", "cabinet", (0.53, 0.41, 0.83)), own("gift", "lamp", (0.2, 0.2, 0.4))


@pytest.fixture
def designed(catalogue, paint_kinds):
    def design(*keep, wishes=()):
        start = Scene(ROOM, keep, recipe=Recipe("model", (1.0,), 0, wishes=wishes))
        return furnish_volume(start, paint_kinds(ROOM, *BLOCKS), catalogue)

    return design


def test_it_takes_the_instance_that_fits_best(designed, catalogue):
    design = designed(CHEST, LAMP)
    chest, lamp, *rest = design.scene.pieces
    assert [(p.name, p.size, p.owned) for p in (chest, lamp)] == [
        (p.name, p.size, True) for p in (CHEST, LAMP)
    ]
    assert chest.position[0] == pytest.approx(5 - 0.41 / 2) and catalogue.entry(chest.model).kind == "chest"
    assert lamp.bottom > 0.4 and not design.faults
    assert len({piece.name for piece in design.scene.pieces}) == len(BLOCKS) and not any(
        p.owned for p in rest
    )


def test_an_odd_size_and_a_missing_model_are_kept(designed):
    bed = replace(own("short", "bed", (1.4, 1.75, 0.5)), model="gone/bed")
    design = designed(bed)
    assert (design.scene.pieces[0].model, design.scene.pieces[0].size, design.faults) == (
        bed.model,
        bed.size,
        (),
    )


def test_it_is_never_the_surplus(designed):
    pieces = designed(CHEST, wishes=(Wish("cabinet", 0, 1),)).scene.pieces
    assert [piece.size for piece in pieces if piece.label == "cabinet"] == [CHEST.size]


@pytest.mark.parametrize(
    "piece", [own("mine", "picture", (1.2, 0.03, 0.75)), own("mine", "cabinet", (6, 0.6, 2))]
)
def test_it_is_absent_where_it_has_no_instance_or_no_room(designed, piece):
    assert not any(found.owned for found in designed(piece).scene.pieces)


def test_a_locked_one_stays_put(designed):
    chest = replace(CHEST, position=(3.0, 0.205, 0.0), yaw=180.0, locked=True)
    assert designed(chest).scene.pieces[0] == chest


def test_another_lambda_or_volume_keeps_it(designed, catalogue):
    design = designed(CHEST, LAMP)
    assert locked_pieces(design.scene) == design.scene.pieces[:2]
    assert designed(*locked_pieces(design.scene)).scene.pieces == design.scene.pieces
    for keep in ((), locked_pieces(design.scene)):
        again = refurnish_volume(design, catalogue, 30, "shape", keep)
        assert again.scene.pieces[0] == design.scene.pieces[0] and not again.faults
        assert again.scene.pieces[1].size == LAMP.size


@pytest.mark.parametrize("name", ["bedroom", "living_room", "kitchen"])
def test_the_standing_pieces_of_synthetic_rooms_find_their_places(catalogue, name):
    rng, room_type, found = np.random.default_rng(3), room_types()[name], []
    for _ in range(8):
        truth = sample_room(name, rng)
        volume = voxelise(truth, classes=room_type.kinds).merged(room_type.classes)
        standing = [
            p for p in truth.pieces if p.on_floor and p.label in room_type.classes and not p.rule.in_run
        ]
        keep = tuple(own(p.name, p.label, p.size, kind=p.kind) for p in standing[:3])
        design = furnish_volume(Scene(truth.room, keep, recipe=Recipe("model", (1.0,), 0)), volume, catalogue)
        sizes = {piece.name: piece.size for piece in design.scene.pieces if piece.owned}
        found += [sizes.get(piece.name) == piece.size for piece in keep]
    assert np.mean(found) >= 0.9
