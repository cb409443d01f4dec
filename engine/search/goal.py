"""A request as costs on volumes and verdicts on furnished rooms."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.design import Design, Request
from engine.faults import find_faults
from engine.labels import room_rule, rule_for
from engine.scene import Draw, Scene
from engine.search import terms
from engine.search.drawing import Canvas
from engine.search.verdict import Verdict, complete_count, judge, missed_names
from engine.tables import RoomType, plain_name, room_types
from engine.volume import Volume
from engine.wishes import Wish, kind_name

PRESSURE = 1.6  # how much harder each failed round presses for what was missing


# For each name that can be wished for: its class, and the cells of plan that one such piece usually covers.
Vocabulary = dict[str, tuple[str, float]]


def vocabulary(room_type: RoomType, catalogue: Catalogue) -> Vocabulary:
    unused = room_rule(room_type.name).without
    labels: Vocabulary = {}
    kinds: defaultdict[str, list[Entry]] = defaultdict(list)
    for label in room_type.classes:
        entries = [entry for entry in catalogue.entries(label) if entry.kind not in unused]
        labels[plain_name(label)] = label, _typical_cells(entries, room_type.stride)
        for entry in entries:
            kinds[kind_name(label, entry.kind)].append(entry)
    finer = sorted(kinds.keys() - labels.keys())
    return labels | {
        name: (kinds[name][0].label, _typical_cells(kinds[name], room_type.stride)) for name in finer
    }


def with_implied(request: Request) -> tuple[Wish, ...]:
    """The request's wishes, and no second bed, stove and so on beside a kept one."""
    kept = Counter(piece.label for piece in request.keep)
    named = {wish.name for wish in request.wishes}
    singles = (label for label in kept if rule_for(label).sole and label not in named)
    return *request.wishes, *(Wish(label, 0, kept[label]) for label in singles)


def _typical_cells(entries: Sequence[Entry], stride: float) -> float:
    sides = np.array([entry.size[:2] for entry in entries] or [(0.6, 0.6)]) / stride
    return float(np.median(sides.round().clip(1).prod(1)))


class RequestGoal:
    def __init__(
        self,
        request: Request,
        canvas: Canvas,
        cells: Vocabulary,
        finish: Callable[[Draw, Volume], Design],
    ) -> None:
        self._finish, self._cells, self._classes = finish, cells, canvas.model.card.classes
        self.wishes = with_implied(request)
        room, kept = request.room, request.keep
        # Nothing that is generated can mend a kept piece that stands in a doorway.
        self.excused = {fault for fault in find_faults(Scene(room, kept)) if fault.pieces} if kept else set()

        essential = room_types()[room.type].essential if room.type in room_types() else ()
        needs = (*(Wish(label) for label in essential), *self.wishes)
        self._needs = [wish for wish in needs if wish.name in cells]
        self._kept = {wish: wish.count(kept) for wish in self._needs}
        self._pressure = dict.fromkeys(self._needs, 1.0)

        self._units = torch.tensor(
            [cells[plain_name(c)][1] for c in self._classes], device=canvas.model.device
        )
        self._kept_labels = {piece.label for piece in kept}
        self._terms: list[terms.Term] = [terms.tidiness, terms.fullness(self._units, complete_count(room))]
        for label, weight in missed_names(room.type, self.wishes).items():
            if label in self._classes and not Wish(label).count(kept):
                self._terms.append(terms.some(self._classes.index(label) + 1, cells[label][1] / 2, weight))
        self._terms += [terms.around(piece, canvas) for piece in kept]
        if room.doors:
            self._terms.append(terms.clear_doors(canvas))
        if room.doors or room.windows:
            self._terms.append(terms.clear_windows(canvas))
        if request.view:
            self._terms.append(terms.agreement(request.view, canvas))
        for wish in self._needs:
            if wish.most and wish.most == self._kept[wish] and wish.name in self._classes:
                self._terms.append(
                    terms.nowhere_else(wish.name, [p for p in kept if p.label == wish.name], canvas)
                )

    def lean_towards(self, first: terms.Drawn) -> None:
        """Like the inventory of the series' first volume, in the classes that nothing else speaks of.

        That volume is an unranked sample, so over many seeds each class stays about as common as the model
        draws it. Otherwise those that are hard to draw tidily, such as desks, would all but vanish, and
        every seed would list the same furniture.
        """
        asked = {self._cells[wish.name][0] for wish in self._needs} | self._kept_labels
        free = [label not in asked for label in self._classes]
        self._terms.append(terms.inventory(first, self._units, self._units.new_tensor(free)))

    def cost(self, drawn: terms.Drawn) -> Tensor:
        return torch.stack([term(drawn) for term in self._terms + self._counting_terms()]).sum(0)

    def _counting_terms(self) -> list[terms.Term]:
        found = []
        for wish, pressure in self._pressure.items():
            label, unit = self._cells[wish.name]
            channel = self._classes.index(label) + 1
            if wish.least > self._kept[wish]:
                area = unit * (wish.least - 0.5) * pressure**0.5
                found.append(terms.at_least(channel, area, wish.least**0.5 * 2 * pressure))
                if wish.least > 1:
                    found.append(terms.apart(channel, wish.least, 3 * pressure))
            # A volume knows no kinds, so "no wardrobe" is left to the furnishing.
            if wish.most is not None and wish.name == label and not self._kept[wish]:
                found.append(terms.at_most(channel, unit * wish.most, unit, 2 * pressure))
        return found

    def judge(self, draw: Draw, volume: Volume) -> Verdict:
        return judge(self._finish(draw, volume), self.wishes, self.excused)

    def learn(self, verdicts: Sequence[Verdict]) -> None:
        for wish in self._pressure:
            missed = sum(wish.miss(wish.count(verdict.design.scene.pieces)) > 0 for verdict in verdicts)
            if 2 * missed > len(verdicts):
                self._pressure[wish] *= PRESSURE
