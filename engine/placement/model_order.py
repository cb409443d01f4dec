"""Put a job's models in order: equation 3 first, then what the room has to say."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from engine.catalogue.entry import Entry
from engine.geometry.footprints import distance_to_box
from engine.placement import tuning
from engine.placement.jobs import Backing, Job, Option
from engine.placement.site import Placed, Site
from engine.retrieval.retrieve import Match
from engine.scene import Piece, Recipe
from engine.tables.classes import kind_name
from engine.tables.room_types import room_type_for
from engine.tables.rule import Mount, Rule
from engine.wishes import Wish

Costs = NDArray[np.float32]


class Stance(NamedTuple):
    """One way that a piece might face, and what that costs."""

    turn: int
    cost: float = 0.0
    backing: Backing | None = None
    suits: NDArray[np.bool_] | bool = True  # [entries]


def tie_key_of(recipe: Recipe) -> list[float]:
    """The start of the recipe's latent, or the weighted mean of its latents, at unit length."""
    mean = np.sum([draw.weight * np.resize(draw.latent, tuning.KEY_SIZE) for draw in recipe.draws], 0)
    return (mean / max(np.linalg.norm(mean), 1e-9)).tolist()


def scrambled(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each, whose high bits are well mixed."""
    mixed = numbers * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


def tie_break(designs: NDArray[np.uint64], key: Sequence[float]) -> Costs:
    """For each design's hash, a number that is uniform in 0..1 over normal latents.

    It is continuous in `key`, so rounding on another device cannot reorder the designs, and a blend goes
    gradually from the order of one pin to that of the next. A hash of the volume would do neither.
    """
    hashes = (scrambled(designs) >> np.uint64(32)).astype("<u4")
    bits = np.unpackbits(hashes.view(np.uint8)).reshape(-1, tuning.KEY_SIZE)
    weights = np.array(key, np.float32)
    return ndtr(2 * (bits[:, : len(weights)] @ weights) - weights.sum())


def room_scores(
    match: Match,
    collision_weight: float,
    room_type: str,
    key: Sequence[float],
    before: Sequence[Piece],
    wishes: Sequence[Wish],
) -> Costs:
    """Equation 3 with near ties broken by `key`, and leaning to the pieces `before` that stood here."""
    stock, without = match.stock, room_type_for(room_type).placement.without
    bias = stock.rule.tie_margin * tie_break(stock.designs, key) - tuning.GENEROUS * stock.bulks
    if match.instance.mask.any(2).mean() > tuning.RECTANGULAR:
        bias += tuning.NOT_AN_L * stock.where("outlined", lambda entry, _: entry.footprint is not None)
    wanted = frozenset(wish.name for wish in wishes if wish.least)
    barred = frozenset(wish.name for wish in wishes if wish.most == 0)
    unwanted = stock.where(
        (without, barred),
        lambda entry, _: entry.kind in without or kind_name(entry.label, entry.kind) in barred,
    )
    if not unwanted[match.suits].all():
        bias[unwanted] = np.inf
    bias += tuning.STUB * (
        stock.where("stub", lambda e, rule: max(e.size[:2]) < rule.stub) & ~stock.made_to_measure
    )
    wished = stock.where(("wished", wanted), lambda entry, _: kind_name(entry.label, entry.kind) in wanted)
    bias -= tuning.WISHED * wished
    for kind, cost in room_type_for(room_type).placement.shuns.items():
        bias += cost * (stock.of_kind(kind) & ~wished)
    for piece in before:
        if piece.model in stock.row_of and distance_to_box(piece, match.instance.centre) < tuning.STOOD_HERE:
            bias[stock.row_of[piece.model]] -= tuning.HABIT
    box = np.subtract(match.instance.high[:2], match.instance.low[:2], dtype=np.float32)
    misfit = np.maximum(np.abs(stock.plans - box) - 1, 0).sum(2)
    misfit[stock.made_to_measure] = 0
    return match.scores(collision_weight) + bias[:, None] + np.float32(tuning.MISFIT) * misfit


def kinship(site: Site, job: Job, mount: Mount, host: Placed | None = None) -> Costs:
    """[entries]: what each model costs for the company that it would keep."""
    stock = job.match.stock
    costs = np.where(stock.mounted(mount), np.float32(0), np.float32(np.inf))
    designs: dict[str, str] = {}
    if finish := next((p.entry.finish for p in site.placed if p.entry and p.entry.finish), None):
        others = stock.where(("not", finish), lambda entry, _: entry.finish not in (None, finish))
        costs[others] += tuning.OTHER_FINISH
    twins: dict[int, float] = {}
    for other in site.placed:
        if other.entry is None:
            continue
        if other.rule.matches:
            designs.setdefault(other.rule.matches, other.entry.design)
        if (row := stock.row_of.get(other.entry.id)) is None:
            continue
        if job.rule.varies:
            costs[stock.designs == stock.designs[row]] += tuning.CLASH
        if job.rule.twins:
            if host and other.host and host.piece.label == other.host.piece.label:
                twins[row] = tuning.SET if host is other.host or host.rule.twins else tuning.TWIN
            elif not host and not other.host:
                twins[row] = tuning.TWIN
    for word, design in designs.items():
        costs[stock.where((word, design), partial(_clashes, word, design))] += tuning.CLASH
    for row, bonus in twins.items():
        alike = stock.designs == stock.designs[row]
        costs[alike] -= bonus / 2  # where the twin does not fit, a smaller one of its design may
        costs[row] -= bonus / 2
    return costs


def purpose(site: Site, job: Job) -> Costs:
    """[entries]: the cost of a dining table with no chairs near, or a stub of a chest under a television."""
    stock, instance, reach = job.match.stock, job.instance, tuning.COMPANY
    near = [other.instance for other in site.waiting if instance.gap_to(other.instance.centre) < reach]
    kept = [p.piece for p in site.placed if not p.job and instance.gap_to(p.piece.position) < reach]
    labels = frozenset(blob.label for blob in near) | {piece.label for piece in kept}
    costs = stock.alone * stock.where(("alone", labels), lambda _, rule: labels.isdisjoint(rule.company))
    for blob in near:
        rule = blob.rule
        carried = instance.label in rule.stands_on and instance.gap_to(blob.centre) < site.stride / 2
        if carried and rule.watched_from:
            costs = costs + wide_enough(job, max(blob.length, tuning.LEAST_STAND))
    return costs


def wide_enough(job: Job, metres: float) -> Costs:
    """[entries]: the cost of being narrower than that."""
    stock = job.match.stock
    lack = np.maximum(metres / stock.stride - stock.plans[:, 0, 0], 0)
    return np.float32(tuning.PER_VOXEL_TOO_NARROW) * lack * ~stock.made_to_measure


def _clashes(word: str, design: str, entry: Entry, rule: Rule) -> bool:
    return rule.matches == word and entry.design != design


def ranked(
    job: Job, costs: Costs, stances: Sequence[Stance], sizes: int = tuning.SIZES_TRIED
) -> Iterator[Option]:
    """The best few sizes in each stance, cheapest first; then the smallest models, for a tight spot."""
    if not stances:
        return
    entries, sizes = job.match.stock.entries, sizes * job.latitude**2
    table = job.scores[:, [stance.turn for stance in stances]] + costs[:, None]
    for column, (_, cost, _, suits) in enumerate(stances):
        table[:, column] += cost if suits is True else np.where(suits, cost, np.inf)
    flat = table.ravel()
    tried: set[tuple[object, ...]] = set()

    def fresh(indices: NDArray[np.intp], most: int) -> Iterator[Option]:
        most += len(tried)
        for index in indices:
            if flat[index] == np.inf or len(tried) >= most:
                return
            row, column = divmod(int(index), len(stances))
            entry, (turn, _, backing, _) = entries[row], stances[column]
            key = (column, entry.kind, entry.footprint, *(round(side * 12) for side in entry.size))
            if key not in tried:
                tried.add(key)
                yield Option(entry, turn, float(flat[index]), backing)

    order = flat.argsort(kind="stable")
    yield from fresh(order, sizes)
    likely = order[flat[order] < flat[order[0]] + tuning.STILL_LIKELY]
    bulk = job.match.stock.bulks[likely // len(stances)]
    yield from fresh(likely[bulk.argsort(kind="stable")], 1 + sizes // 5)
