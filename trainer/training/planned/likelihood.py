"""How likely a planner finds the pieces that views show.

A view's pieces are taken in the planner's order. At each step a kind's next piece is on one of the cells or
nowhere. A view that shows no further one leaves "nowhere" and the cells that it could not see. A piece that
it does show counts through every box within its bounds, and one of those boxes, drawn from the posterior,
stands for it in the later steps.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from engine.networks.kind_facts import SKETCHED
from engine.networks.lifting import LONGEST, MOST_SEEN
from engine.networks.planner import Layout, Planner, boxes_of, heights_between, spans_between
from trainer.data.batches import LiftedViews

IMPOSSIBLE = -1e4
HELD_OUT_VIEWS = 1000
NOISE_SHAPE = (MOST_SEEN, 5)  # uniform numbers for each view


class Explanation(NamedTuple):
    surprise: Tensor  # the negative log likelihood of all the views, in nats
    kinds: Tensor  # [B, MOST_SEEN]; -1 in unused rows
    boxes: Tensor  # [B, MOST_SEEN, 6]


def explain(
    planner: Planner, views: LiftedViews, noise: Tensor, given_share: float = 0.0, *, scored: bool = True
) -> Explanation:
    """A `given_share` of the pieces comes first, whatever its kind, and is not scored: that teaches locks."""
    facts, last_rank = planner.facts, len(planner.facts.rank)
    counts, by_count = (views.pieces[..., 0] >= 0).sum(1).sort(descending=True, stable=True)
    views, noise = views[by_count], noise[by_count]  # so that the views still at work are the first rows
    kinds = views.pieces[..., 0].long()
    ranks = torch.where(kinds < 0, last_rank, torch.where(noise[..., 0] < given_share, -1, facts.rank[kinds]))
    order = (ranks + noise[..., 1] / 2).argsort(stable=True)
    pieces = views.pieces.long().take_along_dim(order[..., None], 1)
    ranks = torch.nn.functional.pad(ranks.gather(1, order), (0, 1), value=last_rank)
    turns = (facts.rank < ranks[..., None]) & (facts.channel == SKETCHED)
    turns[:, 1:] &= facts.rank >= ranks[:, :-1, None]

    layout = planner.empty(views.plans, views.layers.long())
    unseen = (~facts.in_sight(views.reached, layout.layers) & layout.inside[:, None]).permute(0, 2, 3, 1)
    unseen, inside = unseen.float().contiguous(), layout.inside.float().flatten(1)[:, None]
    boxes, total = torch.zeros_like(pieces[..., :6]), layout.cells.new_zeros(())
    for step, going in enumerate((counts > torch.arange(MOST_SEEN + 1).to(counts)[:, None]).sum(1).tolist()):
        if scored:
            odds, here = planner.read(layout.cells)[1].exp(), slice(len(layout.cells))
            anything = (inside[here] @ odds.flatten(1, 2))[:, 0].log1p()
            total = total + (((odds * unseen[here]).sum((1, 2)).log1p() - anything) * turns[here, step]).sum()
        if not going:
            break
        layout, piece = layout.first(going), pieces[:going, step]
        found, boxes[:going, step] = _posterior(planner, layout, piece, noise[:going, step, 2:])
        if scored:
            found = found - anything[:going].gather(1, piece[:, :1])[:, 0]
            total = total + (found * (ranks[:going, step] >= 0)).sum()
        layout = planner.with_boxes(layout, piece[:, 0], boxes[:going, step].clone())
    back = by_count.argsort()
    return Explanation(-total, pieces[back, :, 0], boxes[back])


@torch.no_grad()
def log_likelihood(planner: Planner, views: LiftedViews) -> float:
    """Nats a view: the mean of an estimate from below, with the same draws of the boxes each time."""
    noise, device = (
        torch.rand(len(views), *NOISE_SHAPE, generator=torch.Generator().manual_seed(0)),
        planner.kind_odds.device,
    )
    batches = views.size_classes().argsort(stable=True).split(32)
    surprises = (
        explain(planner, views[rows].cropped().to(device), noise[rows].to(device)).surprise
        for rows in batches
    )
    return -sum(map(float, surprises)) / len(views)


def _posterior(planner: Planner, layout: Layout, pieces: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """The log odds [N] of all the boxes within each piece's bounds, and one of those boxes [N, 6]."""
    kinds, bounds, (count, nx, ny) = pieces[:, 0], pieces[:, 1:], layout.inside.shape
    usual = planner.facts.longest[kinds, :1].maximum((bounds[:, 3:5] - bounds[:, :2]).amax(1, keepdim=True))
    short = (torch.arange(LONGEST, device=kinds.device) < usual)[:, None]
    along_x, along_y = spans_between(bounds, 0, nx) & short, spans_between(bounds, 1, ny) & short
    centres = along_x.any(2)[:, :, None] & along_y.any(2)[:, None] & layout.inside
    row, x, y = centres.nonzero().unbind(1)
    features, logits = planner.read(layout.cells.flatten(0, 2).index_select(0, (row * nx + x) * ny + y))
    sizes, hidden = planner.size_logits(features, layout.walls[row, x, y], kinds[row])
    sizes = sizes.masked_fill(~(along_x[row, x, :, None] & along_y[row, y, None]).flatten(1), IMPOSSIBLE)
    places = logits.gather(1, kinds[row, None])[:, 0]
    first = torch.searchsorted(row.contiguous(), torch.arange(count).to(row))
    slot = torch.arange(len(row)).to(row) - first[row]
    scores = places.new_full((count, int(slot.max()) + 1), IMPOSSIBLE)
    scores = scores.index_put((row, slot), places + sizes.logsumexp(1))

    chosen = first + _drawn(scores, noise[:, 0])
    size = _drawn(sizes[chosen], noise[:, 1])
    heights = planner.height_logits(hidden[chosen], kinds, size, layout.layers)
    heights = heights.masked_fill(~heights_between(bounds), IMPOSSIBLE)
    boxes = boxes_of(x[chosen], y[chosen], size, _drawn(heights, noise[:, 2]))
    return scores.logsumexp(1) + heights.logsumexp(1), boxes


def _drawn(logits: Tensor, quantiles: Tensor) -> Tensor:
    return (logits.detach().softmax(1).cumsum(1) < quantiles[:, None].clamp(1e-4, 1 - 1e-4)).sum(1)
