"""Measure a view set's kinds, and lift its views."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.networks.kind_facts import OPENING_BITS, SKETCHED, KindFacts
from engine.networks.lifting import LONGEST, MOST_SEEN, NONE, lift
from engine.networks.sightings import Fragments, Sightings
from engine.tables.classes import label_and_kind, rule_for
from engine.tables.room_types import room_type_for
from engine.voxels.volume import GRID, INSIDE
from trainer.data.batches import LiftedViews
from trainer.data.photography import trace_views
from trainer.data.view_set import DEPTH_STEPS, Subject, Views

VIEWS_A_BATCH, MEASURED_VIEWS = 64, 4000
SELDOM_WHOLE = 1.2  # a piece may be this much longer than any that was seen unbroken
SEEN_WHOLE = 0.8  # the quantile of what is seen of a kind's sides that stands for its usual ones
# Shares of a kind's pieces.
NEVER, SOME, HOLLOW, USUAL, MOSTLY = 0.03, 0.1, 0.4, 0.4, 0.6


def sightings_of(views: Views, kind_count: int) -> Iterator[tuple[Tensor, Sightings]]:
    """Batch by batch, with their rows in `views`."""
    for rows in views.size_classes().argsort(stable=True).split(VIEWS_A_BATCH):
        some = views[rows].cropped()
        rays, depths = trace_views(some.cameras, some.plans, some.layers), (some.depths + 0.5) / DEPTH_STEPS
        yield (
            rows,
            Sightings.of(
                rays, depths.flatten(1), some.labels.flatten(1), some.plans, some.layers, kind_count
            ),
        )


def lifted(views: Views, facts: KindFacts) -> LiftedViews:
    """The views with the pieces that each shows."""
    pieces = torch.zeros(len(views), MOST_SEEN, 13, dtype=torch.int8)
    reached = torch.zeros(views.plans.shape, dtype=torch.int32)
    for rows, seen in sightings_of(views, len(facts.rank)):
        found = lift(seen, facts.hollow.cpu().numpy(), facts.longest.cpu().numpy())
        pieces[rows] = torch.from_numpy(_centred_inside(found, seen.plans))
        reached[rows, : seen.plans.shape[1], : seen.plans.shape[2]] = torch.from_numpy(seen.reached).int()
    return LiftedViews(**vars(views), pieces=pieces, reached=reached)


def _centred_inside(pieces: NDArray[np.int8], plans: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Without the pieces that would have no cell to be centred on in one of the eight orientations.

    A box with an even side has two middle cells, and at a slanted wall one of them may be outside.
    """
    views, ends = np.arange(len(pieces))[:, None], pieces[..., 1:3].astype(int) + pieces[..., 4:6]
    middles = (((ends - step) // 2).transpose(2, 0, 1) for step in ((0, 0), (0, 1), (1, 0), (1, 1)))
    kept = np.all([plans[views, x, y] & INSIDE for x, y in middles], 0) & (pieces[..., 0] >= 0)
    pieces = np.where(kept[..., None], pieces, np.int8(NONE))
    return np.take_along_axis(pieces, np.argsort(~kept, kind="stable")[..., None], 1)


def measure_kinds(views: Views, subject: Subject, open_channels: int) -> KindFacts:
    """From the views alone, but for the order of planning, which the tables have a say in."""
    names, room_type, count = subject.classes, room_type_for(subject.room_type), len(subject.classes)
    sightings = [seen for _, seen in sightings_of(views[:MEASURED_VIEWS], count)]
    kinds, sides, spans, refuted = map(np.concatenate, zip(*map(_fragment_facts, sightings), strict=True))
    unplanned = [kind for kind, name in enumerate(names) if name in room_type.unplanned][:open_channels]
    hollow, longest = np.zeros((count, GRID[2]), bool), np.zeros((count, 2), int)
    for kind in sorted(set(kinds.tolist()) - set(unplanned)):
        own = (kinds == kind) & (sides[:, 1] > 1)  # a single row cannot show a hollow
        enough = np.maximum(HOLLOW * spans[own].sum(0), SOME * spans[kinds == kind].sum(0))
        hollow[kind] = (spans & refuted)[own].sum(0) > enough
        longest[kind] = (SELDOM_WHOLE * np.quantile(sides[kinds == kind], 0.998, 0)).clip(max=LONGEST)

    layers, hangs, usual = np.zeros((count, GRID[2]), bool), np.zeros(count, bool), np.ones((count, 2), int)
    together, overlaps = np.zeros((count, count)), np.zeros((count, count + len(OPENING_BITS)))
    found, ceilings = [], []
    for seen in sightings:
        pieces = lift(seen, hollow, longest).astype(int)
        rows = pieces[pieces[..., 0] >= 0]
        boxes = Fragments(np.nonzero(pieces[..., 0] >= 0)[0], rows[:, 0], rows[:, 1:4], rows[:, 4:7])
        holds = seen.hits.any((2, 3)).astype(float)
        together += holds.T @ holds
        _count_overlaps(overlaps, boxes, seen)
        found.append(rows)
        ceilings.append(seen.layers[boxes.views])
    rows, ceiling, at = np.concatenate(found), np.concatenate(ceilings), np.arange(GRID[2])
    for kind in np.unique(rows[:, 0]):
        own, above = rows[rows[:, 0] == kind], ceiling[rows[:, 0] == kind]
        hangs[kind] = (above - own[:, 6]).std() < own[:, 6].std() and np.median(own[:, 3]) > np.median(
            above
        ) / 2
        level = above[:, None] - 1 - at if hangs[kind] else at
        shares = ((level >= own[:, 3:4]) & (level < own[:, 6:7])).mean(0)
        layers[kind] = shares >= min(USUAL, shares.max())
        usual[kind] = np.quantile(-np.sort(own[:, 1:3] - own[:, 4:6], 1), SEEN_WHOLE, 0).round()

    rules = [rule_for(*label_and_kind(name)) for name in names]
    main = [room_type.main.index(name) if name in room_type.main else len(room_type.main) for name in names]
    order = sorted(
        range(count), key=lambda k: (not rules[k].building, main[k], rules[k].order, -longest[k].prod())
    )
    rank, times = np.argsort(order), np.bincount(rows[:, 0], minlength=count)
    facts = KindFacts(count)
    values: dict[str, NDArray] = {
        "rank": rank,
        "channel": np.array(
            [SKETCHED + (1 + unplanned.index(k) if k in unplanned else 0) for k in range(count)]
        ),
        "added": (times > 0) & ~np.array([rule.building for rule in rules]),
        "longest": longest,
        "usual": usual,
        "layers": layers,
        "hangs": hangs,
        "hollow": hollow,
        "implies": (together > MOSTLY * together.diagonal()[:, None]) & (rank < rank[:, None]),
        "clashes": overlaps <= NEVER * np.column_stack([together, *[times] * len(OPENING_BITS)]),
    }
    for name, value in values.items():
        facts.get_buffer(name).copy_(torch.from_numpy(value))
    taken = facts.usual_layers(views.layers.long().median()[None])[0].float()
    facts.clashes[:, :count] &= taken @ taken.T > 0
    facts.clashes.fill_diagonal_(True)
    return facts


def _fragment_facts(seen: Sightings) -> tuple[NDArray, ...]:
    """Each fragment's kind, longer and shorter side, layers, and the layers that it does not fill."""
    found = seen.fragments
    sides = -np.sort(found.low[:, :2] - found.high[:, :2], 1)
    return found.kinds, sides, found.spans(2, GRID[2]), seen.refuted_layers(found)


def _count_overlaps(counts: NDArray[np.float64], boxes: Fragments, seen: Sightings) -> None:
    a, b = boxes.pairs()
    meet = (np.maximum(boxes.low[a], boxes.low[b]) < np.minimum(boxes.high[a], boxes.high[b]))[:, :2].all(1)
    np.add.at(counts, (boxes.kinds[a], boxes.kinds[b]), meet)
    under = np.bitwise_or.reduce(seen.plans[boxes.views] * boxes.footprints(seen.plans.shape[1:]), (1, 2))
    np.add.at(counts[:, -len(OPENING_BITS) :], boxes.kinds, under[:, None] & np.array(OPENING_BITS) > 0)
