"""From a view to the pieces that it shows: each face lies between what was hit and what was seen free."""

import numpy as np
from numpy.typing import NDArray

from engine.networks.sightings import LAYER_BITS, Fragments, Integers, Sightings
from engine.voxels.volume import GRID, INSIDE

MOST_SEEN = 24  # pieces of one view
LONGEST = 16  # voxels a side of a box
NONE = -1  # the kind in an unused row


def lift(seen: Sightings, hollow: NDArray[np.bool_], longest: Integers) -> NDArray[np.int8]:
    """[B, MOST_SEEN, 13]: a kind, the low and high corner of what was hit, and those that it cannot pass.

    `hollow` [K, 16] are the layers that a kind fills only in part, and `longest` [K, 2] its greatest length
    and breadth; a kind of length 0 is left out.
    """
    found = _mended(seen, seen.fragments[longest[seen.fragments.kinds, 0] > 0], hollow, longest)
    x, y = ((found.low + found.high) // 2).T[:2]
    inside = seen.plans[found.views, x, y] & INSIDE > 0
    found = found[inside & ((found.high - found.low).max(1) <= LONGEST)]
    found = found[np.lexsort((-(found.high - found.low).prod(1), found.views))]

    flat = _refuted_plan(seen, found, hollow)
    # A slanted wall cuts the corner off a box, so only the middle of a face has to be in the room.
    outside = seen.plans[found.views] & INSIDE == 0
    flat &= ~outside
    rows = np.arange(len(flat))
    x, y = ((found.low + found.high) // 2).T[:2]
    barred = [
        (flat & found.spans(1, flat.shape[2])[:, None]).any(2) | outside[rows, :, y],
        (flat & found.spans(0, flat.shape[1])[:, :, None]).any(1) | outside[rows, x],
        (seen.refuted_layers(found) & ~hollow[found.kinds])
        | (np.arange(GRID[2]) >= seen.layers[found.views, None]),
    ]
    lows, highs = [], []
    for axis, bars in enumerate(barred):
        at = np.arange(bars.shape[1])
        lows.append(np.where(bars & (at < found.low[:, axis, None]), at + 1, 0).max(1))
        highs.append(np.where(bars & (at >= found.high[:, axis, None]), at, len(at)).min(1))

    slots = rows - np.searchsorted(found.views, found.views)
    pieces, kept = np.full((len(seen.plans), MOST_SEEN, 13), NONE, np.int8), slots < MOST_SEEN
    pieces[found.views[kept], slots[kept]] = np.column_stack(
        [found.kinds, found.low, found.high, *lows, *highs]
    )[kept]
    return pieces


def _refuted_plan(seen: Sightings, found: Fragments, hollow: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[P, X, Y]: where a piece cannot reach, judged at the layers nearest its hits that its kind fills.

    At its backrest's layer, a sofa that is seen from behind would be a slab.
    """
    at = np.arange(GRID[2])
    away = (
        np.maximum(found.low[:, 2:] - at, at + 1 - found.high[:, 2:]).clip(0) + GRID[2] * hollow[found.kinds]
    )
    layers = ((away == away.min(1, keepdims=True)) * LAYER_BITS).sum(1, dtype=np.uint16)
    return seen.refuted(found) & layers[:, None, None] > 0


def _mended(seen: Sightings, found: Fragments, hollow: NDArray[np.bool_], longest: Integers) -> Fragments:
    """Fragments are of one piece if that is not too large, and nothing else was seen between them."""
    a, b = found.pairs()
    a, b = (rows[(a < b) & (found.kinds[a] == found.kinds[b])] for rows in (a, b))
    both = Fragments(
        found.views[a],
        found.kinds[a],
        np.minimum(found.low[a], found.low[b]),
        np.maximum(found.high[a], found.high[b]),
    )
    small = np.all(-np.sort(both.low[:, :2] - both.high[:, :2], 1) <= longest[both.kinds], axis=1)
    a, b, both = a[small], b[small], both[small]
    shape = seen.plans.shape[1:]
    between = both.footprints(shape) & ~found[a].footprints(shape) & ~found[b].footprints(shape)
    gap = np.maximum(found.low[a] - found.high[b], found.low[b] - found.high[a]).max(1)
    parted = (_refuted_plan(seen, both, hollow) & between).any((1, 2)) & (gap > 0)
    return found.joined(a[~parted], b[~parted])
