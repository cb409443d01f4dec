"""A request as the planner takes it: pieces that are there, that must be, and that must not."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.flaws import wanted_in
from engine.networks.conditions import Box, Brief, Need, Sizes
from engine.networks.drawing import RoomSampler
from engine.networks.kind_facts import SKETCHED
from engine.networks.lifting import LONGEST, NONE
from engine.networks.planner import Planner
from engine.placement.belongings import Belongings
from engine.rules.room_check import side_lengths
from engine.rules.supports import pieces_to_place
from engine.scene import Piece
from engine.search.seen import SeenRoom
from engine.search.vocabulary import can_stand_in
from engine.tables.classes import kind_name, label_and_kind, rule_for
from engine.tables.reading import plain_name
from engine.tables.room_types import room_type_for
from engine.voxels.volume import Frame
from engine.wishes import Wish

OBSTACLE = "column"  # what the planner is told of a standing piece whose class it does not know


def with_implied(wishes: Sequence[Wish], keep: Sequence[Piece]) -> tuple[Wish, ...]:
    """The wishes, and no second bed, stove and so on beside a kept one."""
    kept, named = Counter(piece.label for piece in keep), {wish.name for wish in wishes}
    singles = (label for label in kept if rule_for(label).sole and label not in named)
    return *wishes, *(Wish(label, 0, kept[label]) for label in singles)


def brief_for(
    sampler: RoomSampler,
    catalogue: Catalogue,
    keep: Sequence[Piece] = (),
    wishes: Sequence[Wish] = (),
    seen: SeenRoom | None = None,
    *,
    adds: bool = True,
) -> Brief:
    """Empty for a model with no planner, whose designs only the search can steer.

    `keep` are the stand-ins of `Belongings`. Unless it `adds`, a sketch holds nothing else.
    """
    if not (planner := sampler.model.generator.planner):
        return Brief()
    kinds, room_type = _Kinds(sampler, planner, catalogue), room_type_for(sampler.room.type)
    unplaced = pieces_to_place(keep, sampler.room)
    given = [(kinds.of_piece(piece), box_of(piece, sampler.frame)) for piece in keep if piece not in unplaced]
    needs, seen_empty = seen.pieces(planner) if seen else ([], None)
    owned = [Need((kind,), kinds.sizes([p.size])) for p in unplaced if (kind := kinds.of_piece(p)) != NONE]
    leading = room_type.leading if room_type.aims.rare_places else ()
    main = tuple(kind for name in leading for kind in kinds.named(name))
    if not adds:
        counts = [((kind,), sum(need.kinds == (kind,) for need in owned)) for kind in kinds.names]
        return Brief(
            given, owned, counts, main=main, is_bold=True, supports=kinds.supports(), solid=kinds.solid()
        )
    limits: list[tuple[tuple[int, ...], int]] = [
        ((kind,), sum(need.kinds == (kind,) for need in owned))
        for kind, name in kinds.names.items()
        if label_and_kind(name)[1] in room_type.placement.without
    ]
    sizes: dict[int, Sizes] = {}
    for wish in wishes:
        some, own = kinds.named(wish.name), kinds.sizes_named(wish.name)
        if own is not None and wish.most == 0:
            sizes |= dict.fromkeys(some, kinds.sizes_left(wish.name, wishes))
        elif own is None and wish.most is not None:
            limits.append((some, wish.most - wish.count(piece for piece in keep if piece not in unplaced)))
            limits += [(kinds.helpless_without(some), 0)] * (wish.most == 0)
    wanted = [
        (kinds.standing_in(wish.name), wish.least - wish.count(keep), kinds.sizes_named(wish.name))
        for wish in wishes
        if not kinds.is_unplanned(wish.name)
    ]
    # What no wish speaks of: the essential pieces, a ceiling light, and seats for a kept desk or table.
    usual = [*([label] for label in room_type.essential), room_type.aims.lights]
    usual += [each.any for each in wanted_in(sampler.room, wishes)]
    for names in usual:
        if not (any(piece.names & set(names) for piece in keep) or any(map(kinds.is_unplanned, names))):
            wanted.append((tuple(kind for name in names for kind in kinds.named(name)), 1, None))
    if reach := room_type.aims.light_every:
        light, count = room_type.aims.lights[0], ceil(max(side_lengths(sampler.room)) / reach)
        wanted.append((kinds.named(light), count - Wish(light).count(keep), None))
    for table in (piece for piece in keep if piece.rule.seats):
        for label in (*table.rule.needs, *table.rule.company):
            seats = kinds.named(kind_name(label, table.rule.seats[0]))
            wanted.append((seats, (1 if table.rule.needs else 2) - Wish(label).count(keep), None))
    for some, count, own in wanted:
        have = sum(
            set(need.kinds) <= set(some) and (own is None or need.bounds is not None) for need in needs
        )
        needs += [Need(some, own)] * (count - have) * bool(some)
    return Brief(given, [*owned, *needs], limits, sizes, seen_empty, main, kinds.supports(), kinds.solid())


def suitability(sampler: RoomSampler, own: Belongings) -> NDArray[np.float64] | None:
    """[X, Y], 0 to 1: how gladly the planner would centre the one moving piece on each cell."""
    sampler.brief = brief_for(sampler, own.catalogue, own.stand_ins, adds=False)
    return sampler.odds_of(sampler.brief.needs[0]) if sampler.brief.needs else None


def box_of(piece: Piece, frame: Frame) -> Box:
    """Its voxels: at least one, and within the grid."""
    corners = frame.to_grid([(x, y, z) for x, y in piece.corners for z in (piece.bottom, piece.top)])
    sizes = np.rint(np.ptp(corners, axis=0)).clip(1, frame.shape)
    low = np.rint((corners.min(0) + corners.max(0) - sizes) / 2).clip(0, frame.shape - sizes)
    low[2] *= not piece.on_floor
    x0, y0, z0, x1, y1, z1 = np.concatenate([low, low + sizes]).astype(int).tolist()
    return x0, y0, z0, x1, y1, z1


class _Kinds:
    """The planner's kinds, by their indices, for names and pieces."""

    def __init__(self, sampler: RoomSampler, planner: Planner, catalogue: Catalogue) -> None:
        self.catalogue, self.frame, self.facts = catalogue, sampler.frame, planner.facts
        self.room_type = sampler.room.type
        channels = zip(sampler.model.card.classes, planner.facts.channel.tolist(), strict=True)
        self.unplanned = [name for name, channel in channels if channel != SKETCHED]
        is_known = planner.facts.longest[:, 0].tolist()
        self.names = {k: name for k, name in enumerate(sampler.model.card.classes) if is_known[k]}

    def is_unplanned(self, name: str) -> bool:
        """Whether the generator draws such pieces by itself, as it does a kitchen's units."""
        return any(name in (known, label_and_kind(known)[0]) for known in self.unplanned)

    def named(self, name: str) -> tuple[int, ...]:
        """Its own kind, those of its class, or the whole class that it is a kind of."""
        own = [k for k, known in self.names.items() if name in (plain_name(known), label_and_kind(known)[0])]
        return tuple(own or (k for k, known in self.names.items() if known == label_and_kind(name)[0]))

    def standing_in(self, name: str) -> tuple[int, ...]:
        """`named`; or, for a kind that the planner lacks, the one of its class that is nearest in size."""
        label, kind = label_and_kind(name)
        others = [k for k in self.named(label) if can_stand_in(self.names[k], name)]
        sizes = [sorted(e.size[:2], reverse=True) for e in self.catalogue.entries(label) if e.kind == kind]
        if self.named(name) or not (others and sizes):
            return self.named(name)
        away = np.abs(
            np.log(self.facts.usual[others].cpu().numpy() * self.frame.stride / np.median(sizes, 0))
        )
        return (others[away.sum(1).argmin()],)

    def sizes_named(self, name: str) -> Sizes | None:
        """The sizes that tell a kind, such as a double bed, from others of a class that is planned whole."""
        label, kind = label_and_kind(name)
        if kind is None or name in self.names.values():
            return None
        return self.sizes(entry.size for entry in self.catalogue.entries(label) if entry.kind == kind)

    def sizes_left(self, name: str, wishes: Sequence[Wish]) -> Sizes:
        """Those of its class's kinds that no wish forbids."""
        label, forbidden = label_and_kind(name)[0], {wish.name for wish in wishes if wish.most == 0}
        entries = self.catalogue.entries(label)
        return self.sizes(entry.size for entry in entries if kind_name(label, entry.kind) not in forbidden)

    def sizes(self, metres: Iterable[Sequence[float]]) -> Sizes:
        """Boxes for pieces of these sizes, either way round."""
        plans, allowed = (
            np.array([size[:2] for size in metres]).reshape(-1, 2),
            np.zeros((LONGEST,) * 2, bool),
        )
        cells = np.rint(np.concatenate([plans, plans[:, ::-1]]) / self.frame.pitch[:2]).clip(1, LONGEST)
        allowed[*(cells.astype(int) - 1).T] = True
        return allowed

    def of_piece(self, piece: Piece) -> int:
        entry = self.catalogue.entry_of(piece, self.room_type)
        found = self.named(kind_name(piece.label, piece.kind or (entry.kind if entry else None)))
        if not found and not piece.rule.in_run:
            found = self.named(piece.label) or (
                self.named(OBSTACLE) if piece.on_floor and not piece.seeks_place else ()
            )
        at = np.arange(self.facts.layers.shape[1])
        own = (at + 0.5 > piece.bottom / self.frame.stride) & (at + 0.5 < piece.top / self.frame.stride)
        usual = self.facts.usual_layers(self.facts.rank.new_tensor(self.frame.shape[2:]))[0].cpu().numpy()
        return min(found, key=lambda kind: (usual[kind] != own).sum(), default=NONE)

    def supports(self) -> dict[int, tuple[int, ...]]:
        """For each kind that can only stand on furniture, the planned kinds that may hold it."""
        rules = {kind: rule_for(*label_and_kind(name)) for kind, name in self.names.items()}
        return {
            kind: tuple(other for label in rule.stands_on for other in self.named(label))
            for kind, rule in rules.items()
            if rule.mounts == ("surface",) and not any(map(self.is_unplanned, rule.stands_on))
        }

    def solid(self) -> tuple[int, ...]:
        """Those that stand on the floor, fill their boxes and enter no other piece."""
        found = []
        for index, (label, kind) in ((index, label_and_kind(name)) for index, name in self.names.items()):
            rule, notched = rule_for(label, kind), any(e.footprint for e in self.catalogue.entries(label))
            if rule.mounts == ("floor",) and not (rule.nests_in or rule.tucks_under or notched):
                found.append(index)
        return tuple(found)

    def helpless_without(self, kinds: tuple[int, ...]) -> tuple[int, ...]:
        """Such as the desk, without its chair."""
        implied = self.facts.implies[list(kinds)].any(0).tolist()
        forbidden = [label_and_kind(self.names[kind]) for kind in kinds]
        rules = {kind: rule_for(*label_and_kind(name)) for kind, name in self.names.items()}
        return tuple(
            index
            for index, rule in rules.items()
            if implied[index]
            and any(label in rule.needs and kind in (None, *rule.seats) for label, kind in forbidden)
        )
