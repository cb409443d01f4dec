"""What a request tells the planner ends up in the room. Nothing here depends on what one seed gives."""

from dataclasses import replace

import numpy as np
import pytest

from engine.designer import Designer, NoDesignError, Request
from engine.errors import CannotFurnishError
from engine.geometry.footprints import bearing
from engine.networks.drawing import RoomSampler
from engine.networks.model_file import load_model, shipped_model_path
from engine.room import Opening, Room
from engine.rules.relations import is_at_table, is_watched_from
from engine.rules.spacing import AHEAD
from engine.scene import Piece
from engine.scene_file import scene_from_text, scene_to_text
from engine.search.brief import brief_for
from engine.wishes import Wish

SEEDS = range(2)
OPENINGS = (Opening("door", (0.2, 0), (1.05, 0), 0, 2.05), Opening("window", (1.7, 4), (3.1, 4), 0.9, 2.2))
ROOM = replace(Room.rectangle("bedroom", 4.8, 4), openings=OPENINGS)
DESK = Piece("mine", "desk", "", (2.4, 3.7, 0), (1.2, 0.6, 0.75), locked=True)


@pytest.fixture(scope="module")
def designer():
    return Designer()


def pieces_of(designer, *arguments, **options):
    design = designer.design(Request(*arguments, **options))
    assert not design.faults
    return design.scene.pieces


def owned(name, label, size, kind=None):
    return Piece(name, label, "", (0, 0, 0), size, kind=kind, owned=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_locked_desk_gets_a_chair(designer, seed):
    pieces = pieces_of(designer, ROOM, seed, keep=(DESK,))
    assert DESK in pieces
    assert any(is_at_table(piece, DESK) for piece in pieces if piece.label == "chair")


@pytest.mark.parametrize(("room_type", "seat"), [("bedroom", "bed"), ("living_room", "sofa")])
@pytest.mark.parametrize("seed", range(3))
def test_a_locked_television_is_before_a_seat(designer, room_type, seat, seed):
    screen = Piece("mine", "television", "", (4.76, 2, 1), (1.1, 0.08, 0.65), 270, locked=True)
    pieces = pieces_of(designer, replace(ROOM, type=room_type), seed, keep=(screen,))
    assert [piece for piece in pieces if piece.label == "television"] == [screen]
    seats = [piece for piece in pieces if piece.label == seat]
    assert any(is_watched_from(screen, s) and bearing(s, screen.position) <= AHEAD for s in seats)


def test_a_scene_reopens_with_its_volume_after_its_lock_is_removed(designer):
    design = designer.design(Request(ROOM, 0, keep=(DESK,)))
    unlocked = replace(design.scene, pieces=tuple(replace(p, locked=False) for p in design.scene.pieces))
    saved = scene_from_text(scene_to_text(unlocked))
    assert saved == unlocked
    assert "desk" in [box.name for box in saved.recipe.sketch]
    reopened = designer.reopen(replace(saved, volume=None))
    assert (reopened.notes, reopened.volume.sketch) == ((), design.volume.sketch)
    assert np.allclose(reopened.volume.probabilities, design.volume.probabilities, atol=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_owned_pieces_keep_their_exact_sizes(designer, seed):
    keep = owned("bed", "bed", (1.47, 2.09, 0.95)), owned("robe", "cabinet", (1.17, 0.55, 1.9), "wardrobe")
    pieces = pieces_of(designer, ROOM, seed, keep=keep)
    assert [(p.name, p.size) for p in pieces if p.owned] == [(p.name, p.size) for p in keep]
    assert Wish("bed").count(pieces) == 1


@pytest.mark.parametrize(
    ("piece", "words"),
    [
        (owned("giant", "cabinet", (6.5, 0.6, 2), "wardrobe"), "giant: it is longer than the room"),
        (owned("tower", "cabinet", (1, 0.6, 3.5), "wardrobe"), "tower: it is taller than the room"),
    ],
    ids=["too long", "too tall"],
)
def test_an_owned_piece_with_no_place_is_named(designer, piece, words):
    with pytest.raises(CannotFurnishError, match=words):
        designer.design(Request(ROOM, keep=(piece,)))


def test_owned_pieces_that_do_not_fit_together_are_named(designer):
    keep = tuple(owned(f"bed_{n}", "bed", (1.8, 2.1, 1)) for n in range(9))
    with pytest.raises(NoDesignError, match=r"a place for bed_\d"):
        designer.design(Request(Room.rectangle("bedroom", 3, 3), keep=keep))


def test_an_owned_piece_counts_once_towards_a_wish(designer):
    sampler = RoomSampler(load_model(shipped_model_path("bedroom")), ROOM)
    keep, wishes = [owned("mine", "night_stand", (0.4, 0.4, 0.5))], [Wish("night_stand", 2)]
    needed = [need.kinds for need in brief_for(sampler, designer.catalogue, keep, wishes).needs]
    assert needed.count((sampler.model.card.classes.index("night_stand"),)) == 2


@pytest.mark.parametrize("seed", SEEDS)
def test_a_kind_that_the_model_does_not_draw_can_be_wished_for(designer, seed):
    wish = Wish("sideboard")
    assert wish.name not in designer.room_type("bedroom").kinds
    assert wish.count(pieces_of(designer, ROOM, seed, (wish,)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_kind_can_be_forbidden_within_its_class(designer, seed):
    pieces = pieces_of(designer, ROOM, seed, (Wish.forbid("double_bed"),))
    assert Wish("bed").count(pieces) and not Wish("double_bed").count(pieces)


@pytest.mark.parametrize("room_type", ["bedroom", "living_room", "kitchen"])
def test_a_room_has_a_ceiling_light_unless_it_is_forbidden(designer, room_type):
    lights, room = {"ceiling_lamp", "pendant_lamp"}, replace(ROOM, type=room_type)
    for wishes in ((), tuple(map(Wish.forbid, sorted(lights)))):
        assert any(piece.names & lights for piece in pieces_of(designer, room, 0, wishes)) != bool(wishes)


def test_a_room_is_furnished_around_a_hundred_locked_pieces(designer):
    keep = tuple(
        Piece(f"book_{n}", "book", "", (1.5 + n / 128, 0.1, 0), (1 / 128, 0.2, 0.3), locked=True)
        for n in range(100)
    )
    pieces = pieces_of(designer, ROOM, keep=keep)
    assert pieces[:100] == keep and Wish("bed").count(pieces)


def test_a_wish_for_fifty_chairs_is_refused_after_a_few_candidates(designer):
    room = replace(Room.rectangle("bedroom", 3, 3), openings=OPENINGS[:1])
    with pytest.raises(NoDesignError, match=r"at least 50 × chair .*none of the \d best"):
        designer.design(Request(room, wishes=(Wish("chair", 50),)))
