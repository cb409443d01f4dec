from dataclasses import replace
from itertools import islice

import pytest

from engine.design import Design
from engine.networks.drawing import RoomSampler, volume_of
from engine.networks.model_file import load_model, shipped_model_path
from engine.room import Room
from engine.scene import Piece, Scene
from engine.search.candidates import fresh
from engine.search.loop import ROUNDS, Round, search
from engine.search.verdict import Verdict, judge
from engine.wishes import Wish

ROOM = Room.rectangle("bedroom", 3.0, 2.6)
BED = Piece("bed_1", "bed", "", (1.5, 1.55, 0.0), (1.6, 2.1, 1.0))


class MostBed:
    """A goal that is never content, and wants as much bed as can be."""

    def __init__(self):
        self.seen = []

    def prefer_inventory(self, first):
        pass

    def cost(self, drawn):
        return -drawn.areas[:, 1]

    def judge(self, draw, volume):
        self.seen.append((draw, volume))
        return Verdict(Design(Scene(ROOM, ()), volume, None, None, ()), (), (Wish("bed"),), {})

    def learn(self, verdicts):
        pass


@pytest.fixture(scope="module")
def sampler():
    return RoomSampler(load_model(shipped_model_path("bedroom")), ROOM)


def seen_in(sampler, rounds):
    goal = MostBed()
    search(sampler, fresh(0, sampler.model.latent_size, None, None), goal, rounds, lambda: False)
    return goal.seen


def test_refinement_beats_sampling_and_its_latent_draws_its_volume(sampler):
    ((_, sampled),) = seen_in(sampler, [Round(8, 0, 0, 1, 0)])
    ((draw, refined),) = seen_in(sampler, [Round(8, 2, 8, 1, 0)])
    assert refined.probabilities[..., 2].max(-1).sum() > sampled.probabilities[..., 2].max(-1).sum() + 1
    again = volume_of([(sampler.model, draw)], ROOM)
    assert again.probabilities == pytest.approx(refined.probabilities, abs=2e-3)


def test_a_hopeless_search_ends_with_its_budget(sampler):
    assert len(seen_in(sampler, ROUNDS)) == sum(stage.furnished for stage in ROUNDS)


def test_consecutive_seeds_favour_different_orientations_unless_one_is_held():
    assert {next(fresh(seed, 4, None, None)).draw.orientation for seed in range(100, 108)} == set(range(8))
    assert {candidate.draw.orientation for candidate in islice(fresh(0, 4, 5, None), 40)} == {5}


def test_a_bare_room_has_more_blemish_than_a_furnished_one():
    def blemish(*pieces):
        return judge(Design(Scene(ROOM, pieces), None, None, None, ()), ()).blemish

    wardrobe = Piece("cabinet_1", "cabinet", "", (0.3, 0.6, 0.0), (1.0, 0.6, 2.0), 90, kind="wardrobe")
    assert blemish(BED, wardrobe) < blemish(BED) < blemish(replace(BED, position=(1.5, 1.1, 0.0)))


@pytest.mark.parametrize("kinds", [["no wardrobe"], ["cramped", "adrift"]], ids=["shared", "avoidable"])
def test_a_blemish_that_every_room_has_does_not_prolong_the_search(sampler, kinds):
    class Blemished(MostBed):
        def judge(self, draw, volume):
            blemishes = {kinds[len(self.seen) % len(kinds)]: 2.0}
            return replace(super().judge(draw, volume), unmet=(), blemishes=blemishes)

    goal = Blemished()
    search(sampler, fresh(0, sampler.model.latent_size, None, None), goal, [Round(12, 0, 0, 12, 0.5)], bool)
    assert len(goal.seen) == (7 if len(kinds) == 1 else 12)
