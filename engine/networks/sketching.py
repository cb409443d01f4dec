"""From a latent to a sketch, one box at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import pi, tau
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.networks.conditions import Box, Brief, Need, Placed, Plan
from engine.networks.kind_facts import OPENING_BITS
from engine.networks.lifting import LONGEST, NONE
from engine.networks.planner import Planner, RoomMap, box_faces, heights_between, spans_between
from engine.networks.quantiles import NUMBERS, at_quantile, quantiles_for, sharpened
from engine.voxels.volume import GRID, INSIDE

MOST_ADDED, MOST_ALIKE = 40, 10  # in a sketch; and of one kind, unless more are asked for
# Powers that sharpen the planner's odds, and shares of the best odds under which a choice is left out.
COUNT_POWER, PLACE_POWER, MAIN_PLACE_POWER, SIZE_POWER, HEIGHT_POWER = 1.5, 1.5, 0.5, 1.2, 3.0
RARE_PIECE, RARE_FURTHER_PIECE, RARE_PLACE, RARE_SIZE = 0.03, 0.3, 0.03, 0.04
GAIN, FURTHER_GAIN = 1.8, 0.9  # on the odds of a kind's first piece, which training leaves low, and of others
RARE_MAIN_PLACE = 0.01
BOLD = (0.3, 0.0003)  # in place of the main pieces' power and rarest place
MOST_RETRIES = 6
MOST_PLACES = 96
LAST_RESORT = (256, 1e-5)  # the most places, and the rarest, for a piece that must be there
PULL_REACH, UNPULLED = 0.25, 1e-6  # voxels about the faces that a blend leans to; the weight of any other box
SURPRISE = 0.003  # of a piece that no pin of a blend has, or of the lack of one that all have
SIDES = np.arange(1, LONGEST + 1)
BY_AREA = np.argsort((SIDES[:, None] * SIDES).ravel(), kind="stable")
BY_HEIGHT = np.arange(GRID[2] ** 2)


class Sketcher:
    """A planner in one room, with one brief."""

    def __init__(self, planner: Planner, plan: NDArray[np.uint8], layers: int, brief: Brief) -> None:
        self.planner, self.brief, self.device = planner, brief, planner.kind_odds.device
        self.facts = {name: value.cpu().numpy() for name, value in planner.facts.named_buffers()}
        self.facts["clashes"] = self.facts["clashes"].copy()
        self.facts["clashes"][np.ix_(brief.solid, brief.solid)] = True
        ceiling = torch.tensor([layers], device=self.device)
        self.start = planner.empty(torch.tensor(plan, device=self.device)[None], ceiling)
        marks = self.facts["clashes"][:, -len(OPENING_BITS) :] @ np.array(OPENING_BITS)
        self.blocked = (plan & marks[:, None, None] > 0) | (plan & INSIDE == 0)
        usual = planner.facts.usual_layers(ceiling)[0].cpu().numpy()
        for kind, (x0, y0, z0, x1, y1, z1) in brief.given:
            self.blocked[
                usual[:, z0:z1].any(1) if kind == NONE else self.facts["clashes"][:, kind], x0:x1, y0:y1
            ] = True
            if kind != NONE:
                self.start = planner.with_boxes(
                    self.start, *self._tensors([kind], [(x0, y0, z0, x1, y1, z1)])
                )

    def sketch(self, numbers: NDArray[np.float64], orientation: int = 0) -> list[Placed]:
        """The given boxes, and then new ones. A need that fits nowhere stays unmet.

        A need for any of several kinds is left to chance at first. If that fails, the sketch is made again
        with the likeliest of them.
        """
        table, bearings, start = numbers.reshape(-1, *NUMBERS), self._bearings(orientation), self._begun()
        forced = [need for need in self.brief.needs if len(need.kinds) == 1]
        loose = [need for need in self.brief.needs if len(need.kinds) > 1]
        for _ in range(min(len(loose), MOST_RETRIES) + 1):
            added, odds = self._once(start, table, bearings, forced)
            # One piece may meet different needs, as a closet does those for coats and for shoes.
            left = {need.kinds: [kind for kind, _ in added] for need in loose}
            unmet = [need for need in loose if not _take(left[need.kinds], need.kinds)]
            if not unmet or not odds[list(unmet[0].kinds)].any():
                break
            kind = max(unmet[0].kinds, key=lambda kind: odds[kind])
            by_chance = sum(other == kind for other, _ in added) - sum(
                need.kinds == (kind,) for need in forced
            )
            lacking = sum(need.kinds == unmet[0].kinds for need in unmet)
            forced += [Need((kind,), unmet[0].sizes)] * (by_chance + (lacking + 1) // 2)
        return [*(placed for placed in self.brief.given if placed[0] != NONE), *added]

    def odds_of(self, need: Need) -> NDArray[np.float64]:
        """[X, Y]: those of each centre at which it fits among the given boxes."""
        (kind,), room = need.kinds, self._begun()
        odds = self._places(kind, need, room).astype(float)
        fitting = _fitting(room.blocked[kind], *np.indices(odds.shape).reshape(2, -1))
        return odds * (fitting & (True if need.sizes is None else need.sizes)).any((1, 2)).reshape(odds.shape)

    def _once(
        self, room: "_Progress", table: NDArray, bearings: NDArray, forced: list[Need]
    ) -> tuple[Sequence[Placed], NDArray]:
        """The new boxes, and the odds that each kind had of one more."""
        brief, left_odds = self.brief, np.zeros(len(table))
        there = {*(need.kinds[0] for need in forced), *(kind for kind, _ in brief.given)}
        implied = self.facts["implies"][[need.kinds[0] for need in forced if need.bounds is None]].any(0)
        forced = [*forced, *(Need((kind,)) for kind in np.flatnonzero(implied).tolist() if kind not in there)]
        for kind in self._order():
            needs: list[Need | None] = [need for need in forced if need.kinds == (kind,)]
            had = sum(other == kind for other, _ in brief.given)
            for turn, need in enumerate(needs + [None] * (MOST_ALIKE - len(needs)), had):
                if not self._has_space_for(kind, room.added):
                    break
                presence, place, size = quantiles_for(table[kind], turn)
                places = self._places(kind, need, room)
                left_odds[kind] = places.sum() * self._lean(kind, turn)
                if not (need or _is_there(left_odds[kind], presence, turn)):
                    break  # spares the sizes, which can only lower the odds
                if not (options := room.options.get((kind, need))):
                    options = room.options[kind, need] = self._options(kind, need, room, places)
                left_odds[kind] *= options.fitting
                if left_odds[kind] and (need or _is_there(left_odds[kind], presence, turn)):
                    room = room.adding(kind, self._chosen(kind, need, options, bearings, place, size))
                elif not need:
                    break
        return room.added, left_odds

    def _order(self) -> list[int]:
        is_added = self.facts["longest"][:, 0] > 0 if self.brief.adds_fixtures else self.facts["added"]
        return [kind for kind in np.argsort(self.facts["rank"]).tolist() if is_added[kind]]

    def _begun(self) -> "_Progress":
        return _Progress(self.planner, self.facts["clashes"], self.start, self.blocked)

    def _has_space_for(self, kind: int, added: Sequence[Placed]) -> bool:
        limits = ((kinds, most) for kinds, most in self.brief.limits if kind in kinds)
        return len(added) < MOST_ADDED and all(
            sum(k in kinds for k, _ in added) < most for kinds, most in limits
        )

    def _lean(self, kind: int, turn: int) -> float:
        """The factor on the odds of a kind's piece number `turn`, by how many of a blend's pins have it."""
        weights = [weight for other, _, weight in self.brief.leanings if other == kind]
        share = min(max(sum(weights) - turn, 0), 1)
        return (share + SURPRISE) / (1 - share + SURPRISE) if weights else 1.0

    def _freedom(self, kind: int) -> tuple[float, float]:
        if kind not in self.brief.main:
            return PLACE_POWER, RARE_PLACE
        return BOLD if self.brief.is_bold else (MAIN_PLACE_POWER, RARE_MAIN_PLACE)

    def _places(self, kind: int, need: Need | None, room: "_Progress") -> NDArray:
        """[X, Y]: the odds of each centre."""
        odds = room.reading[1][..., kind]
        if need and need.bounds is not None:  # it was seen, so it is there whatever else is
            along_x, along_y = self._spans(need.bounds)
            return (odds + 1e-9) * np.outer(along_x.any(1), along_y.any(1))
        free = ~room.blocked[kind]
        if kind in self.brief.supports:  # views often show a lamp but not what it stands on
            held = np.zeros_like(free)
            for other, (x0, y0, _, x1, y1, _) in (*self.brief.given, *room.added):
                held[x0:x1, y0:y1] |= other in self.brief.supports[kind]
            free &= held
        return odds * (free if self.brief.seen_empty is None else free & ~self.brief.seen_empty[kind])

    def _spans(self, bounds: Tensor) -> list[NDArray[np.bool_]]:
        return [spans_between(bounds[None], *axis)[0].numpy() for axis in enumerate(self.blocked.shape[1:])]

    def _options(self, kind: int, need: Need | None, room: "_Progress", odds: NDArray) -> "_Options":
        """The sizes that fit at the centres with the best `odds`. For a need, unlikely ones count too."""
        leanings = [row[1:] for row in self.brief.leanings if row[0] == kind]
        most, rare = LAST_RESORT if need else (MOST_PLACES, self._freedom(kind)[1] / 3)
        most //= 8 if leanings else 1
        cells = np.argsort(-odds, None, "stable")[:most]
        chosen = np.zeros(odds.shape, bool)
        chosen.flat[cells[: max(1, (odds.flat[cells] > rare * odds.max()).sum())]] = True
        for plan, _ in leanings:
            x0, y0 = (max(round(plan[axis] + plan[2 + axis]) // 2 - 1, 0) for axis in (0, 1))
            chosen[x0 : x0 + 3, y0 : y0 + 3] = True
        x, y = chosen.nonzero()
        whole, allowed = max(float(odds[x, y].sum()), 1e-300), self._allowed(kind, need, room, x, y)
        rows = np.flatnonzero(allowed.any(1))  # the others need no sizes
        x, y, allowed = x[rows], y[rows], allowed[rows]
        at, kinds = self._tensors(x * odds.shape[1] + y, [kind])
        features, walls = (t.flatten(0, -2).index_select(0, at) for t in (room.reading[0], self.start.walls))
        logits, hidden = self.planner.size_logits(features, walls, kinds)
        chances = logits.cpu().double().exp().numpy()
        if not need or (need.bounds is None and need.sizes is None):
            chances *= np.ravel(self.brief.sizes.get(kind, True))
            chances *= chances > RARE_SIZE * (not leanings) * chances.max(1, keepdims=True)
        left = odds[x, y, None] * chances * allowed
        fitting = left.sum() / whole
        return _Options(left**0.5 * _pull(x, y, leanings) if leanings else left, x, y, hidden, fitting)

    def _allowed(self, kind: int, need: Need | None, room: "_Progress", x: NDArray, y: NDArray) -> NDArray:
        """[N, 256]: the sizes that a box may have at each of those centres."""
        if need and need.bounds is not None:
            along_x, along_y = self._spans(need.bounds)
            return (along_x[x, :, None] & along_y[y, None]).reshape(len(x), -1)
        sizes = True if not need or need.sizes is None else need.sizes
        return (_fitting(room.blocked[kind], x, y) & sizes).reshape(len(x), -1)

    def _chosen(
        self, kind: int, need: Need | None, options: "_Options", bearings: NDArray, place: float, size: float
    ) -> Box:
        odds, x, y, hidden, _ = options
        places = sharpened(odds.sum(1), *self._freedom(kind))
        row = at_quantile(places, np.argsort(bearings[x, y], kind="stable"), place)
        chosen = at_quantile(sharpened(odds[row], SIZE_POWER, RARE_SIZE), BY_AREA, size)
        kinds, sizes = self._tensors([kind], [chosen])
        logits = self.planner.height_logits(hidden[row : row + 1], kinds, sizes, self.start.layers).cpu()
        if need and need.bounds is not None:
            logits = logits.masked_fill(~heights_between(need.bounds[None]), -1e5)
        heights = sharpened(logits[0].softmax(0).numpy(), HEIGHT_POWER, RARE_SIZE)
        return box_faces(int(x[row]), int(y[row]), chosen, at_quantile(heights, BY_HEIGHT, size))

    def _bearings(self, orientation: int) -> NDArray[np.float64]:
        """[X, Y]: how far round the room each cell is. An orientation turns and mirrors that order."""
        nx, ny = self.blocked.shape[1:]
        x, y = np.indices((nx, ny)) + 0.5 - np.array([nx, ny]).reshape(2, 1, 1) / 2
        angles = np.arctan2(y / ny, x / nx) - orientation % 4 * pi / 2
        return ((pi - angles if orientation >= 4 else angles) + 1e-6) % tau

    def _tensors(self, *values: object) -> tuple[Tensor, ...]:
        return tuple(torch.from_numpy(np.asarray(value)).to(self.device) for value in values)


@dataclass
class _Progress:
    """A sketch so far. It remembers what followed, since another attempt starts the same way."""

    planner: Planner
    clashes: NDArray[np.bool_]
    layout: RoomMap
    blocked: NDArray[np.bool_]  # [K, X, Y]
    added: tuple[Placed, ...] = ()
    options: "dict[tuple[int, Need | None], _Options]" = field(default_factory=dict, init=False)
    _next: "dict[Placed, _Progress]" = field(default_factory=dict, init=False)

    def adding(self, kind: int, box: Box) -> "_Progress":
        if (placed := (kind, box)) not in self._next:
            blocked, row = self.blocked.copy(), self.layout.layers.new_tensor([(kind, *box)])
            blocked[self.clashes[:, kind], box[0] : box[3], box[1] : box[4]] = True
            layout = self.planner.with_boxes(self.layout, row[:, 0], row[:, 1:])
            self._next[placed] = replace(self, layout=layout, blocked=blocked, added=(*self.added, placed))
        return self._next[placed]

    @cached_property
    def reading(self) -> tuple[Tensor, NDArray[np.float32]]:
        """Features [X, Y, width] and odds [X, Y, K]."""
        features, logits = self.planner.read(self.layout.cells[0])
        return features, logits.exp().cpu().numpy()


class _Options(NamedTuple):
    odds: NDArray[np.float64]  # [N, 256], by centre and size
    x: NDArray[np.intp]
    y: NDArray[np.intp]
    hidden: Tensor
    fitting: float  # the share of those centres' odds that is left


def _take(kinds: list[int], any_of: tuple[int, ...]) -> bool:
    """Remove one of these from the list, if it holds one."""
    found = next((kind for kind in kinds if kind in any_of), None)
    if found is not None:
        kinds.remove(found)
    return found is not None


def _is_there(odds: float, quantile: float, turn: int) -> bool:
    """A piece that is seen in two fragments teaches a second one, so further pieces need better odds."""
    raised = float((FURTHER_GAIN if turn else GAIN) * odds) ** COUNT_POWER
    return odds > (RARE_FURTHER_PIECE if turn else RARE_PIECE) and quantile < raised / (1 + raised)


def _pull(x: NDArray[np.intp], y: NDArray[np.intp], leanings: Sequence[tuple[Plan, float]]) -> NDArray:
    """[N, 256]: how near a box of each size, centred on each of N cells, is to some weighted ones."""
    plans, weights = (np.array(column) for column in zip(*leanings, strict=True))
    near = []
    for axis, centres in enumerate((x, y)):
        low, (to_low, to_high) = centres[:, None, None] - SIDES[:, None] // 2, plans.T[axis::2]
        near.append(np.exp(-np.hypot(low - to_low, low + SIDES[:, None] - to_high) / PULL_REACH))
    return (near[0] * weights @ near[1].transpose(0, 2, 1)).reshape(len(x), LONGEST**2) + UNPULLED


def _fitting(blocked: NDArray[np.bool_], x: NDArray[np.intp], y: NDArray[np.intp]) -> NDArray[np.bool_]:
    """[N, LONGEST, LONGEST]: whether a box of each size, centred on each of N cells, is on free cells."""
    nx, ny = blocked.shape
    along_x = _covering(nx) @ blocked.astype(np.float32)
    return along_x[x] @ _covering(ny)[y].mT + _beyond(nx)[x, :, None] + _beyond(ny)[y, None] == 0


@cache
def _covering(length: int) -> NDArray[np.float32]:
    """[length, LONGEST, length]: for each centre and size along an axis, the cells that it covers."""
    from_low = np.arange(length) - np.arange(length)[:, None, None] + SIDES[:, None] // 2
    return ((from_low >= 0) & (SIDES[:, None] > from_low)).astype(np.float32)


@cache
def _beyond(length: int) -> NDArray[np.float32]:
    """[length, LONGEST]: how many of those cells lie off the grid."""
    return SIDES.astype(np.float32) - _covering(length).sum(2)
