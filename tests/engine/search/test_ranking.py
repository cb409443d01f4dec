from dataclasses import replace
from itertools import combinations, cycle, islice, repeat

import pytest

from engine.design import Design
from engine.networks.layout_models import EARLIER
from engine.networks.model_file import load_model, shipped_model_path
from engine.room import Room
from engine.scene import Piece, Scene
from engine.search.candidates import fresh
from engine.search.loop import FEWEST, FOR_A_VIEW, NEAREST, USUAL, search
from engine.search.verdict import Verdict, judge
from engine.wishes import Wish

ROOM = Room.rectangle("bedroom", 3.0, 2.6)
BED = Piece("bed_1", "bed", "", (2.1, 1.55, 0.0), (1.4, 2.1, 1.0))
PASSING = Verdict(Design(Scene(ROOM, ()), None, None, None, ()), (), (), {})
FAILING = replace(PASSING, unmet=(Wish("bed"),))


@pytest.mark.parametrize("patience", [USUAL, FOR_A_VIEW, NEAREST], ids=["usual", "view", "nearest"])
def test_a_hopeless_search_ends_with_its_budget(patience):
    assert len(search(repeat((FAILING, 0.0)), patience, bool)) == len(patience)


def test_a_search_that_is_far_from_passing_ends_early():
    far = replace(PASSING, unmet=(Wish("chair", 20),))
    assert len(search(repeat((far, 0.0)), USUAL, bool)) == FEWEST < len(USUAL) / 5


def test_the_first_room_that_is_good_enough_ends_the_search_and_wins():
    blemished = replace(PASSING, blemishes={"cramped": 2.0})
    judged = zip((FAILING, blemished, PASSING, PASSING), repeat(0.0))
    assert search(judged, USUAL, bool) == [PASSING, blemished, FAILING]


def test_with_no_planner_consecutive_seeds_favour_different_orientations_unless_one_is_held():
    model = load_model(EARLIER / "bedroom-660a6145993d.safetensors")
    firsts = (next(fresh(seed, model, None, None)) for seed in range(100, 108))
    assert {candidate.draw.orientation for candidate in firsts} == set(range(8))
    assert {candidate.draw.orientation for candidate in islice(fresh(0, model, 5, None), 40)} == {5}


def test_with_a_planner_seeds_share_an_orientation_and_no_latent():
    model = load_model(shipped_model_path("bedroom"))
    draws = [candidate.draw for seed in range(3) for candidate in islice(fresh(seed, model, None, None), 3)]
    assert all(a.orientation == b.orientation and a.latent != b.latent for a, b in combinations(draws, 2))
    assert {candidate.draw.orientation for candidate in islice(fresh(0, model, 5, None), 40)} == {5}


def test_a_bare_room_has_more_blemish_than_a_furnished_one():
    def blemish(*pieces):
        return judge(Design(Scene(ROOM, pieces), None, None, None, ()), ()).blemish

    wardrobe = Piece("cabinet_1", "cabinet", "", (0.3, 0.6, 0.0), (1.0, 0.6, 2.0), 90, kind="wardrobe")
    assert blemish(BED, wardrobe) < blemish(BED) < blemish(replace(BED, position=(2.1, 1.1, 0.0)))


@pytest.mark.parametrize("kinds", [["no wardrobe"], ["cramped", "adrift"]], ids=["shared", "avoidable"])
def test_a_blemish_that_every_room_has_does_not_prolong_the_search(kinds):
    judged = ((replace(PASSING, blemishes={kind: 2.0}), 0.0) for kind in cycle(kinds))
    assert len(search(judged, (0.5,) * 12, bool)) == (7 if len(kinds) == 1 else 12)
