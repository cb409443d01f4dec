"""A request as costs on volumes and verdicts on furnished rooms."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from engine.design import Design, Request
from engine.flaws import expected, usual_counts
from engine.networks.drawing import RoomSampler
from engine.rules.faults import find_faults, missing_labels
from engine.scene import Draw, Scene
from engine.search import terms
from engine.search.verdict import Verdict, complete, judge
from engine.search.vocabulary import Vocabulary
from engine.tables.classes import rule_for
from engine.tables.reading import plain_name
from engine.tables.room_types import room_type_for
from engine.voxels.volume import Volume
from engine.wishes import Wish

LOST = 0.5  # the blemish of lacking a class that the seed's first volume has
CLEARLY_DRAWN = 0.6  # of a piece
WEIGHT_GROWTH = 1.6  # of a wish's terms, with each round that mostly missed it


def with_implied(request: Request) -> tuple[Wish, ...]:
    """The request's wishes, and no second bed, stove and so on beside a kept one."""
    kept = Counter(piece.label for piece in request.keep)
    named = {wish.name for wish in request.wishes}
    singles = (label for label in kept if rule_for(label).sole and label not in named)
    return *request.wishes, *(Wish(label, 0, kept[label]) for label in singles)


def _extras(request: Request) -> set[str]:
    """The classes of which a plain seed would like one more piece than its first volume holds."""
    if request.like or request.view or request.keep:
        return set()
    rng, aim = np.random.default_rng([request.seed, 3]), room_type_for(request.room.type).aims
    roomy = request.room.polygon.area >= aim.roomy
    labels = {label for label, share in aim.extras.items() if roomy and rng.random() < share}
    return labels.union(*(rule_for(label).needs for label in labels))


class RequestGoal:
    """The `Goal` of one request. It changes as the search goes on, so it serves one search."""

    def __init__(
        self,
        request: Request,
        sampler: RoomSampler,
        names: Vocabulary,
        furnish: Callable[[Draw, Volume], Design],
    ) -> None:
        self._furnish, self._names, self._classes = furnish, names, sampler.model.card.classes
        self.wishes = with_implied(request)
        room, kept = request.room, request.keep
        # Nothing that is generated can mend a kept piece that stands in a doorway.
        self.excused = {fault for fault in find_faults(Scene(room, kept)) if fault.pieces} if kept else set()

        needs = (*map(Wish, missing_labels(room.type, ())), *self.wishes)
        self._needs = [wish for wish in needs if wish.name in names]
        self._keep, self._kept = kept, {wish: wish.count(kept) for wish in self._needs}
        self._extras, self._preferred = _extras(request), list[str]()
        self._weights = dict.fromkeys(self._needs, 1.0)

        labels, usual = list(map(plain_name, self._classes)), usual_counts(room, self.wishes)
        self._units = torch.tensor([names[label].cells for label in labels], device=sampler.model.device)
        self._usual = self._units.new_tensor([usual.get(label, torch.inf) for label in labels])
        self._terms: list[terms.Term] = [
            terms.tidiness,
            terms.fullness(self._units, self._usual, complete(room, "pieces")),
        ]
        for name, weight in expected(room, self.wishes).items():
            if name in names and not Wish(name).count(kept):
                label, cells, layer = names[name]
                if layer or name in labels:  # a volume shows no other kinds
                    self._terms.append(terms.some(self._channel(label), cells * 0.6, 2 * weight, layer))
        self._terms += [terms.around(piece, sampler) for piece in kept]
        if room.doorways:
            self._terms.append(terms.clear_doors(sampler))
        if room.openings:
            self._terms.append(terms.clear_windows(sampler))
        if request.view:
            self._terms.append(terms.agreement(request.view, sampler))
        for wish in self._needs:
            if wish.most and wish.most == self._kept[wish] and wish.name in self._classes:
                own = [piece for piece in kept if piece.label == wish.name]
                self._terms.append(terms.nowhere_else(wish.name, own, sampler))

    def prefer_inventory(self, first: terms.Drawn) -> None:
        """Prefer the inventory of the series' first volume, in the classes that nothing else speaks of.

        That volume is an unranked sample, so over many seeds each class stays about as common as the model
        draws it. Otherwise those that are hard to draw tidily, such as desks, would all but vanish, and
        every seed would list the same furniture.
        """
        asked = {self._names[wish.name].label for wish in self._needs} | {p.label for p in self._keep}
        free = [label not in asked for label in self._classes]
        extras = self._units.new_tensor([label in self._extras for label in self._classes])
        wanted = first.pieces(self._units)[0] + extras
        self._terms.append(terms.inventory(wanted, self._units, self._usual, self._units.new_tensor(free)))
        drawn = zip(self._classes, free, wanted.tolist(), strict=True)
        self._preferred = [label for label, is_free, pieces in drawn if is_free and pieces > CLEARLY_DRAWN]

    def cost(self, drawn: terms.Drawn) -> Tensor:
        return torch.stack([term(drawn) for term in self._terms + self._counting_terms()]).sum(0)

    def _channel(self, label: str) -> int:
        return self._classes.index(label) + 1

    def _counting_terms(self) -> list[terms.Term]:
        found = []
        for wish, weight in self._weights.items():
            label, unit, layer = self._names[wish.name]
            channel = self._channel(label)
            if wish.least > self._kept[wish]:
                area = unit * (wish.least - 0.5) * weight**0.5
                found.append(terms.at_least(channel, area, wish.least**0.5 * 2 * weight, layer))
                if wish.least > 1:
                    found.append(terms.apart(channel, wish.least, 3 * weight))
            # A volume knows no kinds, so "no wardrobe" is left to the furnishing.
            if wish.most is not None and wish.name == plain_name(label) and not self._kept[wish]:
                found.append(terms.at_most(channel, unit * wish.most, unit, 2 * weight))
        return found

    def judge(self, draw: Draw, volume: Volume) -> Verdict:
        verdict = judge(self._furnish(draw, volume), self.wishes, self.excused, self._keep)
        present = {piece.label for piece in verdict.design.scene.pieces}
        lost = {f"lost its {label}": LOST for label in self._preferred if label not in present}
        return replace(verdict, blemishes={**verdict.blemishes, **lost})

    def learn(self, verdicts: Sequence[Verdict]) -> None:
        for wish in self._weights:
            missed = sum(wish.miss(wish.count(verdict.design.scene.pieces)) > 0 for verdict in verdicts)
            if 2 * missed > len(verdicts):
                self._weights[wish] *= WEIGHT_GROWTH
