"""From a model's box, in its file's units, to its kind and its size in metres.

Names have already said what a model may be. A pack's scale comes from all its models together, and each
model is then brought into the range of its kind. Costs are natural logarithms of size ratios.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.io.lengths import FOOT
from engine.libraries.kinds import suits_elevation
from engine.libraries.listing import Model
from engine.room import Point3
from engine.tables.library_kind import LibraryKind

Floats = NDArray[np.float64]
Boxed = tuple[Model, Point3]  # with its extent in the file's units

_MOST_RESIZE = 2.05  # at its pack's scale a model may be made this much larger or smaller,
_MOST_STRETCH = 1.55  # and one of its sides this much more than another: game assets are chunky
_UNUSUAL = 0.15  # the cost of not being what a word usually means, as a coffee table named "table"
_OTHER_UNIT = 0.45  # of being in another unit than its pack
_OTHER_NOUN = 0.5  # of being what its name mentions only in passing
_OTHER_SCALE = 0.9  # of having a scale of its own

_QUORUM = 3  # fewer models do not overrule their format's unit
_AGREEMENT = 0.75  # a scale at which this share of the models is in range is the pack's
_OUTLIER = 2.0  # the most that one model weighs against a scale
_ACCESSORY = 0.4  # the weight of a lamp or a picture: they come in any size
_NEAR = 0.12  # an estimate this near to a unit is that unit
_SAMPLE = 200  # models that a scale is estimated from


class Reading(NamedTuple):
    """What a model is taken to be, and its size in metres."""

    kind: LibraryKind
    size: Point3
    scale: float | None = None  # metres in a unit of its file; None if its size is stated or just typical
    resized: bool = False  # to bring it into its kind's range


def pack_scales(boxed: Sequence[Boxed]) -> list[float]:
    """For each model, the metres in a unit of its file. Packs in one library share a scale if it suits."""
    scales = [model.units[0] if model.units else 1.0 for model, _ in boxed]
    counts = Counter((model.units, model.pack) for model, _ in boxed)
    formats: defaultdict[tuple[float, ...], defaultdict[str, list[int]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row, (model, _) in enumerate(boxed):
        if model.pack is not None:  # models that have a folder each are one pack
            formats[model.units][model.pack if counts[model.units, model.pack] >= _QUORUM else ""].append(row)
    for units, packs in formats.items():
        overall = _estimate([boxed[row] for rows in packs.values() for row in rows], units)
        for rows in packs.values():
            pack = [boxed[row] for row in rows]
            if len(pack) < _QUORUM:
                scale = (overall, units[0])[np.argmin(_pack_costs(pack, np.log([overall, units[0]])))]
            else:
                scale = _estimate(pack, (overall, *units)) if len(packs) > 1 else overall
            for row in rows:
                scales[row] = scale
    return scales


def _estimate(boxed: Sequence[Boxed], likely: Sequence[float]) -> float:
    """One of the `likely` scales if it suits, else that at which the models are most typical."""
    if len(boxed) < _QUORUM:
        return likely[0]
    sample = boxed[:: -(-len(boxed) // _SAMPLE)]
    for scale in likely:
        held = sum(
            any(kind.holds(_scaled(extent, scale)) for kind in model.kinds) for model, extent in sample
        )
        if held >= _AGREEMENT * len(sample):
            return scale
    natural = np.log([kind.natural_scale(extent) for model, extent in sample for kind in model.kinds])
    tried = np.unique(np.round(natural[:, None] + np.linspace(-0.3, 0.3, 61), 2))
    best = float(tried[np.argmin(_pack_costs(sample, tried))])
    return next((scale for scale in likely if abs(log(scale) - best) < _NEAR), float(f"{np.exp(best):.3g}"))


def _pack_costs(boxed: Sequence[Boxed], log_scales: Floats) -> Floats:
    return np.sum([_scale_costs(model.kinds, extent, log_scales) for model, extent in boxed], axis=0)


def _scale_costs(kinds: tuple[LibraryKind, ...], extent: Point3, log_scales: Floats) -> Floats:
    """[S]: how badly one model suits each of S scales, as the best of its kinds."""
    least, typical, most = np.log([kind.ranges for kind in kinds]).transpose(2, 0, 1)  # [K, 3]
    offset = (log_scales[:, None] + np.log(extent))[:, None] - typical  # [S, K, 3]
    oddness = np.square(
        offset / np.where(offset < 0, typical - least, most - typical).clip(0.05)
    )  # 1 at a bound
    costs = np.log1p(oddness).mean(2) + [2 * _unusual(kind, kinds) for kind in kinds]
    return np.minimum(costs.min(1), _OUTLIER) * (_ACCESSORY if kinds[0].block else 1)


def read_size(model: Model, extent: Point3, scale: float) -> Reading:
    """What a model is, and how large. Raises InputError if it cannot be any kind that its name allows."""
    size = model.size or _scaled(extent, scale)
    kinds, others = (
        tuple(kind for kind in group if model.elevation is None or suits_elevation(kind, model.elevation))
        for group in (model.kinds, model.other_kinds)
    )
    kinds = kinds or model.kinds
    label = kinds[0].label.replace("_", " ")
    if model.size or model.units:
        for group in (kinds, others) if model.size else (kinds,):
            if possible := [kind for kind in group if kind.holds(size)]:
                return Reading(
                    min(possible, key=lambda kind: kind.oddness(size)), size, None if model.size else scale
                )
    if not model.size and (reading := _nearest(model, extent, scale)):
        return reading
    if model.rescale and not model.size:
        sides = " : ".join(f"{side / max(extent):.2f}" for side in extent)
        raise InputError(f"Width : depth : height of {sides} suits no {label}; is it turned or on its side?")
    raise InputError(f"A size of {' x '.join(f'{side:.2f}' for side in size)} m suits no {label}.")


def _nearest(model: Model, extent: Point3, scale: float) -> Reading | None:
    """The reading that departs least from the model's name, its pack's scale and its own proportions."""
    best, found = (inf, inf), None
    # In a pack that keeps to no unit, a model that would suit feet does so by chance.
    other_units = [unit for unit in model.units if scale in model.units or unit != FOOT]
    for kind in (*model.kinds, *model.other_kinds):
        doubt = _OTHER_NOUN * (kind not in model.kinds)
        unusual = _unusual(kind, model.kinds)
        trials = [(scale, unusual)] if model.units else []
        if model.rescale:
            units = [unit for unit in other_units if kind.holds(_scaled(extent, unit))]
            trials += [(unit, _OTHER_UNIT + unusual) for unit in units]
            trials.append((kind.natural_scale(extent), _OTHER_SCALE))
        for factor, cost in trials:
            drawn = _scaled(extent, factor)
            if min(drawn) <= 0:
                continue
            size = _into_range(kind, drawn)
            changes = [new / old for new, old in zip(size, drawn, strict=True)]
            resize, stretch = abs(log(sorted(changes)[1])), max(changes) / min(changes)
            if resize > log(_MOST_RESIZE) or stretch > (_MOST_STRETCH if model.units else 1.01):
                continue
            rank = round(doubt + cost + resize + log(stretch), 2), kind.oddness(size)
            if rank < best:
                resized = bool(model.units) and (size != drawn or cost == _OTHER_SCALE)
                best, found = rank, Reading(kind, size, factor if cost < _OTHER_SCALE else None, resized)
    return found


def _into_range(kind: LibraryKind, size: Point3) -> Point3:
    """Scaled as a whole where that is enough, and otherwise with as little stretch as will do."""
    least, typical, most = zip(*kind.ranges, strict=True)
    grow = max(bound / side for bound, side in zip(least, size, strict=True))
    shrink = min(bound / side for bound, side in zip(most, size, strict=True))
    factor = sorted((grow, shrink, 1.0))[1]
    if kind.series and grow > shrink:  # units of one run keep their common height, and get one depth
        size, factor = (size[0], typical[1], size[2]), 1.0
    width, depth, height = (
        round(min(max(side * factor, low), high), 4)
        for side, low, high in zip(size, least, most, strict=True)
    )
    return width, depth, height


def _unusual(kind: LibraryKind, kinds: tuple[LibraryKind, ...]) -> float:
    return _UNUSUAL * (not kind.usual and any(other.usual for other in kinds))


def _scaled(extent: Point3, factor: float) -> Point3:
    return round(extent[0] * factor, 4), round(extent[1] * factor, 4), round(extent[2] * factor, 4)
