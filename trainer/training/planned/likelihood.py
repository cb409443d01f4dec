"""How likely a planner finds the pieces that views show.

A view's pieces are taken in the planner's order. At each step a kind's next piece is on one of the cells or
nowhere. A view that shows no further one leaves "nowhere" and the cells that it could not see. A piece that
it does show counts through every box within its bounds, and one of those boxes, drawn from the posterior,
stands for it in the later steps.

Nearly all of the gradient is on a few cells. So `explain` reads every cell with no gradient, and draws some
in proportion to their part in it, and `surrogate_loss` reads only those again.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from engine.networks.kind_facts import SKETCHED
from engine.networks.lifting import LONGEST, MOST_SEEN
from engine.networks.planner import Planner, RoomMap, box_faces, heights_between, spans_between
from engine.voxels.volume import GRID
from trainer.data.batches import LiftedViews

IMPOSSIBLE = -1e4
HELD_OUT_VIEWS = 600
NOISE_SHAPE = (MOST_SEEN + 1, 6)  # uniform numbers for each view
CELLS_A_STEP = 16
# Once a further piece is all but certain, views that show none no longer tell against it, as it may be out of
# sight. So each of them counts this much as if it had seen the whole room.
DOUBT = 0.1


class Explanation(NamedTuple):
    """For B views, with their pieces in the order of the steps."""

    log_likelihood: Tensor  # of all the views, in nats
    kinds: Tensor  # [B, MOST_SEEN]; -1 in unused rows
    boxes: Tensor  # [B, MOST_SEEN, 6]
    scored: Tensor  # [B, MOST_SEEN]
    cells: Tensor  # [B, MOST_SEEN + 1, CELLS_A_STEP], each X * depth + Y
    slopes: Tensor  # [B, MOST_SEEN + 1, CELLS_A_STEP, K]: the loss's, by their logits


@torch.no_grad()
def explain(
    planner: Planner, views: LiftedViews, noise: Tensor, given_share: float = 0.0, *, boxes_only: bool = False
) -> Explanation:
    """A `given_share` of the pieces comes first, whatever its kind, and is not scored: that teaches locks."""
    facts, kind_count = planner.facts, len(planner.facts.rank)
    counts, by_count = (views.pieces[..., 0] >= 0).sum(1).sort(descending=True, stable=True)
    views, noise = views[by_count], noise[by_count]  # so that the views still at work are the first rows
    kinds, (is_given, shuffle) = views.pieces[..., 0].long(), noise[:, :-1, :2].unbind(2)
    ranks = torch.where(kinds < 0, kind_count, torch.where(is_given < given_share, -1, facts.rank[kinds]))
    order = (ranks + shuffle / 2).argsort(stable=True)
    pieces = views.pieces.long().take_along_dim(order[..., None], 1)
    ranks = functional.pad(ranks.gather(1, order), (0, 1), value=kind_count)
    passed = (facts.rank < ranks[..., None]) & (facts.channel == SKETCHED)
    passed[:, 1:] &= facts.rank >= ranks[:, :-1, None]
    placed, scored = facts.rank == ranks[..., None], (ranks[:, :-1] >= 0) & (pieces[..., 0] >= 0)

    layout = planner.empty(views.plans, views.layers.long())
    inside = layout.inside.flatten(1)[..., None].float()
    unseen = (1 - facts.in_sight(views.reached, layout.layers)).flatten(2).mT.contiguous()
    boxes, total = torch.zeros_like(pieces[..., :6]), inside.new_zeros(())
    cells = pieces.new_zeros(*ranks.shape, CELLS_A_STEP)
    slopes = inside.new_zeros(*cells.shape, kind_count)
    for step, going in enumerate((counts > torch.arange(MOST_SEEN + 1).to(counts)[:, None]).sum(1).tolist()):
        if not boxes_only:
            here = slice(len(layout.layers)), step
            odds = planner.read(layout.cells)[1].flatten(1, 2).exp_().mul_(inside[here[0]])
            hidden = odds * unseen[here[0]]
            anywhere, out_of_sight = 1 + odds.sum(1), 1 + hidden.sum(1)
            total += (
                passed[here] * out_of_sight.log() - (passed[here].float() + placed[here]) * anywhere.log()
            ).sum()
            odds *= (((1 + DOUBT) * passed[here] + placed[here]) / anywhere)[:, None]
            odds.addcmul_(hidden, (passed[here] / out_of_sight)[:, None], value=-1)
            cells[here], slopes[here] = _weightiest(odds, noise[here][:, 2])
        if not going:
            break
        layout, piece = layout.first(going), pieces[:going, step]
        found, boxes[:going, step] = _posterior(planner, layout, piece, noise[:going, step, 3:])
        total += (found * scored[:going, step]).sum()
        layout = planner.with_boxes(layout, piece[:, 0], boxes[:going, step])
    back = by_count.argsort()
    return Explanation(total, *(rows[back] for rows in (pieces[..., 0], boxes, scored, cells, slopes)))


def surrogate_loss(planner: Planner, views: LiftedViews, found: Explanation) -> Tensor:
    """On average its gradient is that of the views' negative log likelihood, DOUBT aside."""
    layout, is_piece = planner.empty(views.plans, views.layers.long()), found.kinds >= 0
    (nx, ny), counts = layout.inside.shape[1:], is_piece.sum(1)
    kinds, boxes, rooms = found.kinds[is_piece], found.boxes[is_piece], is_piece.nonzero()[:, 0]
    along_x, along_y = planner.profiles_of(layout, rooms, planner.kind_stamps[kinds], boxes)

    at = torch.arange(MOST_SEEN + 1, device=kinds.device)
    room, step = (at <= counts[:, None]).nonzero().unbind(1)
    centres = functional.pad((found.boxes[..., :2] + found.boxes[..., 3:5]) // 2, (0, 0, 0, 1))[room, step]
    cells = torch.cat([centres[:, :1] * ny + centres[:, 1:], found.cells[room, step]], 1)
    state, earlier = (at < step[:, None]).nonzero().unbind(1)
    piece = ((counts.cumsum(0) - counts)[room[state]] + earlier)[:, None]
    stamps = _rows(along_x, piece * nx + cells[state] // ny) * _rows(along_y, piece * ny + cells[state] % ny)
    features, logits = planner.read(
        _rows(layout.cells, room[:, None] * nx * ny + cells).index_add(0, state, stamps)
    )

    own = step < counts[room]
    x, y = centres[own].unbind(1)
    size = ((boxes[:, 3:5] - boxes[:, :2] - 1) * boxes.new_tensor([LONGEST, 1])).sum(1)
    sizes, hidden = planner.size_logits(features[:, 0][own], layout.walls[rooms, x, y], kinds)
    heights = planner.height_logits(hidden, kinds, size, layout.layers[rooms])
    chosen = (logits[:, 0][own], kinds), (sizes, size), (heights, boxes[:, 2] * GRID[2] + boxes[:, 5] - 1)
    fit = sum(table.gather(1, index[:, None])[:, 0] for table, index in chosen)
    return (logits[:, 1:] * found.slopes[room, step]).sum() - (fit * found.scored[is_piece]).sum()


def log_likelihood(planner: Planner, views: LiftedViews) -> float:
    """Nats a view: the mean of an estimate from below, with the same draws of the boxes each time."""
    noise = torch.rand(len(views), *NOISE_SHAPE, generator=torch.Generator().manual_seed(0))
    device, batches = planner.kind_odds.device, views.size_classes().argsort(stable=True).split(32)
    found = (explain(planner, views[rows].cropped().to(device), noise[rows].to(device)) for rows in batches)
    return sum(float(each.log_likelihood) for each in found) / len(views)


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    return table.flatten(0, -2).index_select(0, rows.flatten()).view(*rows.shape, table.shape[-1])


def _weightiest(slopes: Tensor, offsets: Tensor) -> tuple[Tensor, Tensor]:
    """A systematic sample of the cells of [N, cells, K], and slopes whose sum stands for that of all."""
    weights = slopes.abs().sum(2) + 1e-12
    sums = weights.cumsum(1)
    spacing = sums[:, -1:] / CELLS_A_STEP
    marks = (torch.arange(CELLS_A_STEP).to(offsets) + offsets[:, None]) * spacing
    cells = torch.searchsorted(sums, marks).clamp_max(sums.shape[1] - 1)
    return cells, slopes.take_along_dim(cells[..., None], 1) * (spacing / weights.gather(1, cells))[..., None]


def _posterior(planner: Planner, layout: RoomMap, pieces: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """The log odds [N] of all the boxes within each piece's bounds, and one of those boxes [N, 6]."""
    kinds, bounds, (count, nx, ny) = pieces[:, 0], pieces[:, 1:], layout.inside.shape
    longest = planner.facts.longest[kinds, :1].maximum((bounds[:, 3:5] - bounds[:, :2]).amax(1, keepdim=True))
    short = (torch.arange(LONGEST, device=kinds.device) < longest)[:, None]
    along_x, along_y = spans_between(bounds, 0, nx) & short, spans_between(bounds, 1, ny) & short
    row, x, y = (along_x.any(2)[:, :, None] & along_y.any(2)[:, None] & layout.inside).nonzero().unbind(1)
    features, logits = planner.read(layout.cells[row, x, y])
    sizes, hidden = planner.size_logits(features, layout.walls[row, x, y], kinds[row])
    sizes = sizes.masked_fill(~(along_x[row, x, :, None] & along_y[row, y, None]).flatten(1), IMPOSSIBLE)
    first = torch.searchsorted(row.contiguous(), torch.arange(count).to(row))
    slot = torch.arange(len(row)).to(row) - first[row]
    scores = sizes.new_full((count, int(slot.max()) + 1), IMPOSSIBLE)
    scores[row, slot] = logits.gather(1, kinds[row, None])[:, 0] + sizes.logsumexp(1)

    chosen = first + _drawn(scores, noise[:, 0])
    size = _drawn(sizes[chosen], noise[:, 1])
    heights = planner.height_logits(hidden[chosen], kinds, size, layout.layers)
    heights = heights.masked_fill(~heights_between(bounds), IMPOSSIBLE)
    boxes = torch.stack(box_faces(x[chosen], y[chosen], size, _drawn(heights, noise[:, 2])), 1)
    return scores.logsumexp(1) + heights.logsumexp(1), boxes


def _drawn(logits: Tensor, quantiles: Tensor) -> Tensor:
    return (logits.softmax(1).cumsum(1) < quantiles[:, None].clamp(1e-4, 1 - 1e-4)).sum(1)
