"""Cut a blob in which several pieces of one class touch. Masks are bool [X, Y, Z] over the blob's box."""

from itertools import pairwise

import numpy as np
from scipy import ndimage

from engine.retrieval.matching import Mask

Rectangle = tuple[slice, slice]

EMPTY_COST = 1.5  # what an empty cell costs a rectangle, where a full one earns 1
RAGGED = 0.7  # a rectangle with this share of its cells hugging another is that one's ragged edge
BACKSPLASH = (1.0, 1.4)  # metres: tall units fill this band; base and wall units leave it empty
STEP = 0.35  # metres between the tops of two low pieces that tells them apart
NARROWEST = 0.55  # metres: a seat in a row, or a piece beside a step


def seen_along(mask: Mask, axis: int) -> Mask:
    """A mask's outline from that axis, which the result lacks."""
    return np.asarray(mask.any(axis))


def best_rectangle(plan: Mask) -> Rectangle:
    """The rectangle with the greatest sum: Kadane's scan for every pair of rows at once."""
    sums = np.zeros((plan.shape[0] + 1, plan.shape[1] + 1), np.float32)
    sums[1:, 1:] = np.where(plan, 1.0, -EMPTY_COST).cumsum(0).cumsum(1)
    strips = sums[None] - sums[:, None]  # [first row, end row, end column]
    gains = strips - np.minimum.accumulate(strips, axis=2)
    gains[np.tri(len(sums), dtype=bool)] = -1
    x0, x1, y1 = (int(i) for i in np.unravel_index(gains.argmax(), gains.shape))
    return slice(x0, x1), slice(int(strips[x0, x1, : y1 + 1].argmin()), y1)


def _around(rectangle: Rectangle) -> Rectangle:
    x, y = rectangle
    return slice(max(x.start - 1, 0), x.stop + 1), slice(max(y.start - 1, 0), y.stop + 1)


def rectangles(plan: Mask, beside: list[Rectangle] | None = None) -> list[Rectangle]:
    """Cover a plan with rectangles, largest first, leaving out ragged edges (of those `beside`, too)."""
    left, near, found = plan.copy(), np.zeros_like(plan), list[Rectangle]()
    for rectangle in beside or ():
        near[_around(rectangle)] = True
    while (left & ~near).any():
        rectangle = best_rectangle(left)
        left[rectangle] = False
        if near[rectangle].mean() >= RAGGED:
            continue
        near[_around(rectangle)] = True
        for index, earlier in enumerate(found):
            if longer := _continued(earlier, rectangle):
                found[index] = longer
                break
        else:
            found.append(rectangle)
    return found


def _continued(first: Rectangle, second: Rectangle) -> Rectangle | None:
    """`first` made longer, if `second` only carries it on at a slightly different depth."""
    along = int(first[1].stop - first[1].start > first[0].stop - first[0].start)
    (a, b), (band, own) = (first[along], second[along]), (first[1 - along], second[1 - along])
    if own.start < band.start - 1 or own.stop > band.stop + 1 or b.start > a.stop or a.start > b.stop:
        return None
    length = slice(min(a.start, b.start), max(a.stop, b.stop))
    return (band, length) if along else (length, band)


def _within(mask: Mask, rectangle: Rectangle) -> Mask:
    part = np.zeros_like(mask)
    part[rectangle] = mask[rectangle]
    return part


def by_rectangles(mask: Mask) -> list[Mask]:
    """An L or a U becomes its arms."""
    plan = seen_along(mask, 2)
    found = [] if plan.mean() > 0.85 else rectangles(plan)
    return [_within(mask, rectangle) for rectangle in found] if len(found) > 1 else [mask]


def by_tiers(mask: Mask, first_layer: int, stride: float) -> list[Mask]:
    """Tall, low and hanging units apart, and each of those by its rectangles."""
    heights = (np.arange(mask.shape[2]) + first_layer + 0.5) * stride
    low, high = heights < BACKSPLASH[0], heights > BACKSPLASH[1]
    band = ~low & ~high
    if not low.any():
        return by_rectangles(mask)
    if not high.any() or not band.any():
        return [piece for part in by_rectangles(mask) for piece in _at_step(part, stride)]
    upper = seen_along(mask[..., high], 2)
    tall_plan = upper & (mask[..., band].mean(2) > 0.6)
    if tall_plan.sum() > 0.85 * mask.any(2).sum():
        return by_rectangles(mask)
    tall = [r for r in rectangles(tall_plan) if tall_plan[r].sum() * stride**2 > 0.15]
    rest = mask.copy()
    for rectangle in tall:
        rest[rectangle] = False
    standing, hanging = rest & (low | (band & ~upper[..., None])), rest & high
    parts = [_within(mask, rectangle) for rectangle in tall]
    for tier in (standing, hanging):
        parts += [_within(tier, rectangle) for rectangle in rectangles(seen_along(tier, 2), tall)]
    return parts if len(parts) > 1 else [mask]


def _cut(mask: Mask, axis: int, edges: list[int]) -> list[Mask]:
    strips = [slice(a, b) for a, b in pairwise(edges)]
    parts = [_within(mask, (slice(None), s) if axis else (s, slice(None))) for s in strips]
    return [part for part in parts if part.any()]


def _long_axis(mask: Mask) -> tuple[int, int, int, int]:
    """The longer axis in plan, its first index, its length and the other's."""
    x, y, _ = ndimage.find_objects(mask.view(np.uint8))[0]
    width, depth = x.stop - x.start, y.stop - y.start
    return (0, x.start, width, depth) if width >= depth else (1, y.start, depth, width)


def _at_step(mask: Mask, stride: float) -> list[Mask]:
    """A chest beside a television stand."""
    axis, first, length, _ = _long_axis(mask)
    least = round(NARROWEST / stride)
    if length < 2 * least:
        return [mask]
    tops = (seen_along(mask, 1 - axis)[first : first + length] * np.arange(1, mask.shape[2] + 1)).max(1)
    counts = np.arange(least, length - least + 1)
    before = tops.cumsum()[counts - 1]
    steps = np.abs(before / counts - (tops.sum() - before) / (length - counts))
    best = int((steps**2 * counts * (length - counts)).argmax())  # the least squares fit of two levels
    if steps[best] * stride < STEP:
        return [mask]
    return _cut(mask, axis, [first, first + int(counts[best]), first + length])


def _in_equal_parts(mask: Mask, count: int) -> list[Mask]:
    axis, first, length, _ = _long_axis(mask)
    return _cut(mask, axis, [first + round(i * length / count) for i in range(count + 1)])


def by_rows(mask: Mask, stride: float) -> list[Mask]:
    """Seats that stand side by side."""
    parts = []
    for part in by_rectangles(mask) if max(mask.shape[:2]) * stride > 1.05 else [mask]:
        _, _, length, breadth = _long_axis(part)
        is_row = length >= 1.6 * breadth and length * stride > 0.95
        count = round(length / max(breadth, (NARROWEST + 0.07) / stride))
        parts += _in_equal_parts(part, max(count, 2)) if is_row else [part]
    return parts


def to_size(mask: Mask, largest: tuple[float, float]) -> list[Mask]:
    """Cut what no model could cover. `largest` is the longest length and breadth there is, in voxels."""
    if max(mask.shape[:2]) <= largest[0] and min(mask.shape[:2]) <= largest[1]:
        return [mask]
    arms = by_rectangles(mask)
    return [part for arm in arms for part in _in_equal_parts(arm, int(_long_axis(arm)[2] / largest[0]) + 1)]
