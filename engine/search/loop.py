"""Sample, score, refine, and furnish only the best few, within a fixed budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import inf
from typing import Protocol

import torch
from torch import Tensor

from engine.errors import CancelledError
from engine.networks.drawing import RoomSampler, as_latent
from engine.scene import Draw
from engine.search.candidates import Candidate, Series
from engine.search.terms import Drawn
from engine.search.verdict import Verdict, unavoidable
from engine.voxels.volume import Volume

Cancelled = Callable[[], bool]
BATCH = 16


@dataclass(frozen=True)
class Round:
    """The work that one pass of the search may do."""

    samples: int
    refined: int  # how many of the best go on by gradient
    steps: int
    furnished: int  # at most
    tolerance: float  # a passing room with no more avoidable blemish than this ends the search


# The budget counts work, not seconds, so that a slow machine gives the same room as a fast one.
ROUNDS = (
    Round(samples=12, refined=0, steps=0, furnished=3, tolerance=0.6),
    Round(samples=12, refined=0, steps=0, furnished=4, tolerance=0.95),
    Round(samples=16, refined=0, steps=0, furnished=5, tolerance=0.95),
    Round(samples=16, refined=0, steps=0, furnished=5, tolerance=1.15),
    Round(samples=16, refined=4, steps=6, furnished=5, tolerance=3.0),
    Round(samples=32, refined=4, steps=10, furnished=8, tolerance=8.0),
    Round(samples=32, refined=4, steps=10, furnished=8, tolerance=inf),
    Round(samples=32, refined=4, steps=10, furnished=8, tolerance=inf),
)
# Sampling all but never hits on a given view, or on furniture in given places.
GUIDED_ROUNDS = (
    Round(samples=32, refined=3, steps=10, furnished=5, tolerance=1.5),
    Round(samples=16, refined=3, steps=10, furnished=5, tolerance=4.0),
    *ROUNDS[-3:],
)
# Whoever turns a design wants that design, flaws and all.
NEAREST_ROUNDS = (Round(samples=16, refined=0, steps=0, furnished=6, tolerance=5.0), *ROUNDS[-4:])
FIRST_STEP, LAST_STEP = 0.3, 0.1  # of each latent number, on average
# Each step ends on a multiple of this. Otherwise descent would grow a device's rounding into another room.
LATTICE = 1 / 16


class Goal(Protocol):
    """What `search` minimises: a cost [B] of volumes, then a verdict on each that is furnished."""

    def prefer_inventory(self, first: Drawn) -> None: ...

    def cost(self, drawn: Drawn) -> Tensor: ...

    def judge(self, draw: Draw, volume: Volume) -> Verdict: ...

    def learn(self, verdicts: Sequence[Verdict]) -> None:
        """Give more weight to whatever these rooms failed at."""


@dataclass(frozen=True, eq=False)
class Scored:
    candidate: Candidate
    cost: float
    probabilities: Tensor


def search(
    sampler: RoomSampler, series: Series, goal: Goal, rounds: Sequence[Round], cancelled: Cancelled
) -> list[Verdict]:
    """The verdicts on all rooms that were furnished, best first."""

    def poll() -> None:
        if cancelled():
            raise CancelledError("The design was cancelled.")

    ranked: list[tuple[float, Verdict]] = []

    def best_first(limit: float) -> list[Verdict]:
        rows = sorted(ranked, key=lambda row: (row[1].failures, row[1].blemish > limit, row[0]))
        return [verdict for _, verdict in rows]

    def if_good_enough(stage: Round) -> list[Verdict] | None:
        limit = stage.tolerance + unavoidable([verdict for _, verdict in ranked])
        good_enough = any(not verdict.failures and verdict.blemish <= limit for _, verdict in ranked)
        return best_first(limit) if good_enough else None

    for stage in rounds:
        if found := if_good_enough(stage):
            return found
        pool: list[Scored] = []
        for start in range(0, stage.samples, BATCH):
            poll()
            first = not (ranked or pool)
            pool += _score(list(islice(series, min(BATCH, stage.samples - start))), sampler, goal, first)
        pool.sort(key=lambda row: row.cost)
        if stage.refined:
            pool[: stage.refined] = _refine(pool[: stage.refined], sampler, goal, stage.steps, poll)
            pool.sort(key=lambda row: row.cost)
        for row in pool[: stage.furnished]:
            poll()
            verdict = goal.judge(row.candidate.draw, sampler.volume(row.probabilities))
            ranked.append((verdict.blemish + row.cost / 2, verdict))
            if found := if_good_enough(stage):
                return found
        goal.learn([verdict for _, verdict in ranked[-stage.furnished :]])
    return best_first(0.0)


@torch.no_grad()
def _score(candidates: Sequence[Candidate], sampler: RoomSampler, goal: Goal, first: bool) -> list[Scored]:
    probabilities = sampler.probabilities([candidate.draw for candidate in candidates])
    if first:
        goal.prefer_inventory(Drawn(probabilities[:1]))
    costs = goal.cost(Drawn(probabilities)).tolist()
    return [
        Scored(c, cost + c.penalty, p) for c, cost, p in zip(candidates, costs, probabilities, strict=True)
    ]


@torch.inference_mode(False)
@torch.enable_grad()
def _refine(
    start: Sequence[Scored], sampler: RoomSampler, goal: Goal, steps: int, poll: Callable[[], None]
) -> list[Scored]:
    """Descend from each candidate, and give the best point on each path.

    Steps have a set length, as a saturated softmax makes the gradient's size meaningless, and latents keep
    their norm, which keeps them where the generator was trained.
    """
    best, draws = list(start), [row.candidate.draw for row in start]
    latents = sampler.latents(draws)
    norms, heading = latents.norm(dim=1, keepdim=True), torch.zeros_like(latents)
    for step in range(steps + 1):
        poll()
        latents = ((latents.detach() / LATTICE).round() * LATTICE).requires_grad_(step < steps)
        probabilities = sampler.probabilities(draws, latents)
        costs = goal.cost(Drawn(probabilities))
        for index, (row, cost) in enumerate(zip(best, costs.tolist(), strict=True)):
            if cost + row.candidate.penalty < row.cost:
                moved = replace(row.candidate, draw=replace(draws[index], latent=as_latent(latents[index])))
                best[index] = Scored(moved, cost + moved.penalty, probabilities[index].detach())
        if step < steps:
            (gradient,) = torch.autograd.grad(costs.sum(), latents)
            heading = 0.5 * heading + _unit(gradient.nan_to_num())
            length = FIRST_STEP + (LAST_STEP - FIRST_STEP) * step / max(steps - 1, 1)
            latents = _unit(latents - length * norms * _unit(heading)) * norms
    return best


def _unit(vectors: Tensor) -> Tensor:
    return torch.nn.functional.normalize(vectors, dim=1, eps=1e-20)
