"""Put a job's models in order: equation 3 first, then what the room has to say."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from engine.catalogue.entry import Entry
from engine.geometry.footprints import distance_to_box
from engine.placement.jobs import Backing, Job, Option
from engine.placement.site import Placed, Site
from engine.retrieval.retrieve import Match
from engine.scene import Piece, Recipe
from engine.tables.classes import kind_name, rule_for
from engine.tables.room_types import room_type_for
from engine.tables.rule import Mount, Rule

Costs = NDArray[np.float32]
Stance = tuple[int, float, Backing | None, NDArray[np.bool_] | None]  # turn, cost, wall, entries it suits

# In voxels of Chamfer distance.
GENEROUS = 0.08  # times the log of its volume: of two sizes that voxelise alike, the larger
MISFIT = 0.1  # for each voxel beyond the first by which its plan differs from the blob's
NOT_AN_L = 0.3  # against a corner sofa for a blob that is a plain rectangle
HABIT = 0.25  # for the model that stood here a moment ago
TWIN = 0.35  # for a model that is already in the room
SET = 3.0  # for the model at the other side of the same bed, or at the same table
CLASH = 1.0  # against a second design of wardrobe, sofa or curtain, and a second copy of a picture
OTHER_FINISH = 0.45  # against a painted chest among wooden ones
STUB = 0.6  # against a model that is short for its kind
WISHED = 0.3  # for a kind that was asked for
PER_VOXEL_TOO_NARROW = 0.4  # for what it carries, or for what it is over
LEAST_STAND = 1.0  # metres wide, under a television
COMPANY = 0.6  # metres between two blobs that belong together

KEY_SIZE = 32  # numbers of the latent that break ties: one for each bit of a hash
SIZES_TRIED = 8
FEW_SIZES = 3  # where one size fits about as well as another


def tie_key_of(recipe: Recipe) -> list[float]:
    """The start of the recipe's latent, or the weighted mean of its latents, at unit length."""
    mean = np.sum([draw.weight * np.resize(draw.latent, KEY_SIZE) for draw in recipe.draws], 0)
    return (mean / max(np.linalg.norm(mean), 1e-9)).tolist()


def tie_break(designs: NDArray[np.uint64], key: Sequence[float]) -> Costs:
    """For each design's hash, a number that is uniform in 0..1 over normal latents.

    It is continuous in `taste`, so rounding on another device cannot reorder the designs, and a blend goes
    gradually from the order of one pin to that of the next. A hash of the volume would do neither.
    """
    mixed = designs * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = np.unpackbits((mixed >> np.uint64(32)).astype("<u4").view(np.uint8)).reshape(-1, KEY_SIZE)
    weights = np.array(key, np.float32)
    return ndtr(2 * (bits[:, : len(weights)] @ weights) - weights.sum())


def room_scores(
    match: Match,
    collision_weight: float,
    room_type: str,
    key: Sequence[float],
    before: Sequence[Piece],
    wanted: frozenset[str],
) -> Costs:
    """Equation 3 with near ties broken by `key`, and leaning to the pieces `before` that stood here."""
    stock, without = match.stock, room_type_for(room_type).placement.without
    bias = stock.rule.tie_margin * tie_break(stock.designs, key) - GENEROUS * stock.bulks
    if match.instance.mask.any(2).mean() > 0.85:
        bias += NOT_AN_L * stock.where("outlined", lambda entry, _: entry.footprint is not None)
    unwanted = stock.where(without, lambda entry, _: entry.kind in without)
    if not unwanted.all():
        bias[unwanted] = np.inf
    bias += STUB * stock.where("stub", lambda e, rule: max(e.size[:2]) < rule.stub and not e.made_to_measure)
    wished = stock.where(("wished", wanted), lambda entry, _: kind_name(entry.label, entry.kind) in wanted)
    bias -= WISHED * wished
    for kind, cost in room_type_for(room_type).placement.shuns.items():
        bias += cost * (stock.of_kind(kind) & ~wished)
    for piece in before:
        if piece.model in stock.row_of and distance_to_box(piece, match.instance.centre) < 0.2:
            bias[stock.row_of[piece.model]] -= HABIT
    box = np.subtract(match.instance.high[:2], match.instance.low[:2], dtype=np.float32)
    misfit = np.maximum(np.abs(stock.plans - box) - 1, 0).sum(2)
    misfit[stock.made_to_measure] = 0
    return match.scores(collision_weight) + bias[:, None] + np.float32(MISFIT) * misfit


def mounted(job: Job, mount: Mount) -> NDArray[np.bool_]:
    return job.match.stock.where(mount, lambda entry, _: entry.mount == mount)


def kinship(site: Site, job: Job, mount: Mount, host: Placed | None = None) -> Costs:
    """[entries]: what each model costs for the company that it would keep."""
    stock = job.match.stock
    costs = np.where(mounted(job, mount), np.float32(0), np.float32(np.inf))
    designs: dict[str, str] = {}
    if finish := next((p.entry.finish for p in site.placed if p.entry and p.entry.finish), None):
        costs[stock.where(("not", finish), lambda entry, _: entry.finish not in (None, finish))] += (
            OTHER_FINISH
        )
    twins: dict[int, float] = {}
    for other in site.placed:
        if other.entry is None:
            continue
        if other.rule.matches:
            designs.setdefault(other.rule.matches, other.entry.design)
        if job.rule.varies and (row := stock.row_of.get(other.entry.id)) is not None:
            costs[stock.designs == stock.designs[row]] += CLASH
        if job.rule.twins and (row := stock.row_of.get(other.entry.id)) is not None:
            if host and other.host and host.piece.label == other.host.piece.label:
                twins[row] = SET if host is other.host or host.rule.twins else TWIN
            elif not host and not other.host:
                twins[row] = TWIN
    for word, design in designs.items():
        costs[stock.where((word, design), partial(_clashes, word, design))] += CLASH
    for row, bonus in twins.items():
        alike = stock.designs == stock.designs[row]
        costs[alike] -= bonus / 2  # where the twin does not fit, a smaller one of its design may
        costs[row] -= bonus / 2
    return costs


def purpose(site: Site, job: Job) -> Costs:
    """[entries]: the cost of a dining table with no chairs near, or a stub of a chest under a television."""
    stock, instance = job.match.stock, job.instance
    near = [other.instance for other in site.waiting if instance.gap_to(other.instance.centre) < COMPANY]
    labels = {blob.label for blob in near}
    labels |= {
        p.piece.label for p in site.placed if not p.job and instance.gap_to(p.piece.position) < COMPANY
    }
    costs = stock.alone * ~stock.where(
        ("with", frozenset(labels)), lambda _, rule: not labels.isdisjoint(rule.company)
    )
    for blob in near:
        rule = rule_for(blob.label)
        carried = instance.label in rule.stands_on and instance.gap_to(blob.centre) < site.stride / 2
        if carried and rule.watched_from:
            costs = costs + wide_enough(job, max(blob.length, LEAST_STAND))
    return costs


def wide_enough(job: Job, metres: float) -> Costs:
    """[entries]: the cost of being narrower than that."""
    stock = job.match.stock
    lack = np.maximum(metres / stock.stride - stock.plans[:, 0, 0], 0)
    return np.float32(PER_VOXEL_TOO_NARROW) * lack * ~stock.made_to_measure


def _clashes(word: str, design: str, entry: Entry, rule: Rule) -> bool:
    return rule.matches == word and entry.design != design


def ranked(job: Job, costs: Costs, stances: Sequence[Stance], sizes: int = SIZES_TRIED) -> Iterator[Option]:
    """The best few sizes in each stance, cheapest first; then the smallest models, for a tight spot."""
    if not stances:
        return
    entries, sizes = job.match.stock.entries, sizes * job.latitude**2
    table = job.scores[:, [stance[0] for stance in stances]] + costs[:, None]
    for column, (_, cost, _, suits) in enumerate(stances):
        table[:, column] += cost if suits is None else np.where(suits, cost, np.inf)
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
    likely = order[flat[order] < flat[order[0]] + 1.5]
    bulk = job.match.stock.bulks[likely // len(stances)]
    yield from fresh(likely[bulk.argsort(kind="stable")], 1 + sizes // 5)
