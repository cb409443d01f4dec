"""Give each of the user's own pieces an instance, and match it with a model of just its size."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import dist, inf, log

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.geometry.footprints import AT_WALL
from engine.geometry.spans import widened
from engine.geometry.walls import turn_between
from engine.placement import tuning
from engine.retrieval.instances import Instance
from engine.retrieval.retrieve import Match, Retrieval
from engine.retrieval.stock import SOLID, Stock
from engine.room import Wall
from engine.rules.use import LOW
from engine.scene import Piece


def instances_for(
    pieces: Sequence[Piece], retrieval: Retrieval, taken: Collection[int]
) -> dict[int, Sequence[Piece | None]]:
    """The pieces for each instance that gets any, such that together they fit best.

    An instance takes one piece, but a kitchen run as many units as it is long.
    """
    free = [index for index in range(len(retrieval.matches)) if index not in taken]
    units = sorted((piece for piece in pieces if piece.rule.fills), key=lambda unit: -unit.size[0])
    others, instances = [piece for piece in pieces if piece not in units], retrieval.instances
    found: dict[int, list[Piece | None]] = {}
    misfits = np.array([[_misfit(piece, instances[index]) for index in free] for piece in others])
    if misfits.size:
        from scipy.optimize import linear_sum_assignment  # slow to import

        pairs = zip(*linear_sum_assignment(np.minimum(misfits, 1e6)), strict=True)
        found = {free[column]: [others[row]] for row, column in pairs if misfits[row, column] < inf}
    left = {index: instances[index].length for index in free if index not in found}
    for unit in units:
        runs = [
            i for i in left if _misfit(unit, instances[i]) < inf and instances[i].kind in (None, unit.kind)
        ]
        if runs:
            found.setdefault(longest := max(runs, key=left.__getitem__), []).append(unit)
            left[longest] -= unit.size[0]
    return {**found}


def _misfit(piece: Piece, instance: Instance) -> float:
    """Metres by which their boxes differ, and more for another kind; infinite if it cannot be that piece."""
    if piece.label != instance.label or set(piece.rule.mounts).isdisjoint(instance.mounts):
        return inf
    sides = sorted(dist(*instance.corners[first : first + 2]) for first in (0, 1))
    gaps = np.subtract((*sides, instance.top - instance.bottom), (*sorted(piece.size[:2]), piece.size[2]))
    other_kind = bool(piece.kind and instance.kind and piece.kind != instance.kind)
    return float(np.abs(gaps).sum()) + tuning.OTHER_KIND * other_kind


def match_owned(piece: Piece, match: Match, catalogue: Catalogue) -> Match:
    """The instance against one model alone: the piece's own, or the nearest, at exactly the piece's size."""
    model = catalogue.entry(piece.model) or _nearest_model(piece, match)
    shape = catalogue.shapes([model])[0] if catalogue.entry(model.id) else SOLID
    kind = piece.kind or model.kind
    entry = replace(
        model, label=piece.label, kind=kind, size=piece.size, made_to_measure=False, footprint=piece.footprint
    )
    if model.footprint and not piece.footprint:
        x, y = (piece.size[axis] / model.size[axis] for axis in (0, 1))
        entry = replace(entry, footprint=tuple((a * x, b * y) for a, b in model.footprint))
    instance = replace(match.instance, kind=kind, mounts=(entry.mount,))
    stock = Stock([entry], [shape], match.stock.stride, match.stock.method)
    return Match(instance, stock, *stock.match(instance, np.zeros((1, 1, 1), bool)))


def _nearest_model(piece: Piece, match: Match) -> Entry:
    def remoteness(entry: Entry) -> tuple[bool, bool, bool, float]:
        stretches = [abs(log(a / b)) for a, b in zip(piece.size, entry.size, strict=True)]
        return (
            entry.mount not in match.instance.mounts,
            bool(piece.kind) and entry.kind not in (piece.kind, piece.label),
            bool(entry.footprint) != bool(piece.footprint) and not piece.kind,
            sum(stretches[entry.made_to_measure :]),
        )

    return min(match.stock.entries, key=remoteness)


def further_lines(piece: Piece, walls: Sequence[Wall], standing: Sequence[Piece]) -> Iterator[Wall]:
    """Where people also put the back of a piece of theirs: on a narrow chimney breast, or at a radiator."""
    width, radiators = piece.size[0], [other for other in standing if other.rule.warms]
    for before, wall, after in zip((walls[-1], *walls), walls, (*walls[1:], walls[0]), strict=False):
        juts_out = max(turn_between(before, wall), turn_between(wall, after)) < 0
        if juts_out and tuning.BACKED * width <= wall.length < width:
            yield Wall(*map(wall.point, widened((wall.length / 2,) * 2, width / 2 + 1e-6)))
        for radiator in radiators if piece.size[2] <= LOW else ():
            alongs, outs = zip(*map(wall.locate, radiator.corners), strict=True)
            low, high = widened((min(alongs), max(alongs)), tuning.BACKED * width)
            if (
                min(outs) > -AT_WALL
                and (out := max(outs) + 1e-3) < AT_WALL
                and low < wall.length
                and high > 0
            ):
                yield Wall(wall.point(max(low, 0), out), wall.point(min(high, wall.length), out))


def as_placed(owned: Piece, found: Piece, catalogue: Catalogue) -> Piece:
    """The user's piece where placement put it. One with an outline of its own takes no other's model."""
    model = found.model if catalogue.entry(found.model) and not owned.footprint else ""
    return replace(
        owned,
        model=owned.model or model,
        kind=found.kind,
        position=found.position,
        yaw=found.yaw,
        footprint=owned.footprint or found.footprint,
        generated=None,
    )
