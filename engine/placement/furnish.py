"""From a retrieval to the pieces of a room. Placement nudges, fits and drops; it adds no furniture."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import dist, inf

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.geometry.footprints import covers, distance_to_box, wall_behind
from engine.geometry.spans import overlap, widened
from engine.geometry.walls import straight_runs
from engine.placement import added_openings, tuning
from engine.placement.access import clear_the_way
from engine.placement.companions import close_up
from engine.placement.jobs import Job
from engine.placement.model_order import room_scores
from engine.placement.owned import as_placed, further_lines, instances_for, match_owned
from engine.placement.placing import part_of, place
from engine.placement.runs import close_gaps, place_corners
from engine.placement.site import Placed, Site, chords
from engine.retrieval.retrieve import Retrieval
from engine.room import Opening, Room
from engine.rules.faults import missing_labels
from engine.rules.relations import relations_of
from engine.rules.supports import pieces_to_place
from engine.rules.walking import is_obstacle, walkable_floor
from engine.scene import Piece, free_name
from engine.tables.room_types import room_type_for
from engine.wishes import Wish


@dataclass(frozen=True)
class Alternative:
    """A model for a piece's blob, with both terms of equation 3 at the piece's turn."""

    entry: Entry
    chamfer: float
    collision: float

    def score(self, collision_weight: float) -> float:
        """Equation 3, for that λ."""
        return self.chamfer + collision_weight * self.collision


@dataclass(frozen=True, eq=False)
class Furnishing:
    """Instances are named by their index in the retrieval."""

    room: Room  # with its openings filled in
    pieces: tuple[Piece, ...]  # the kept ones first, in their order, less the owned ones that found no place
    instance_of: Mapping[str, int]
    alternatives: Mapping[str, tuple[Alternative, ...]]  # the piece's own model, then the runners-up
    dropped: tuple[int, ...]  # instances for which no good place was found
    merged: tuple[int, ...]  # fragments of another instance's piece

    def without(self, name: str) -> "Furnishing":
        """With the instance of that piece dropped."""
        return replace(
            self,
            pieces=tuple(piece for piece in self.pieces if piece.name != name),
            instance_of={key: index for key, index in self.instance_of.items() if key != name},
            alternatives={key: found for key, found in self.alternatives.items() if key != name},
            dropped=tuple(sorted((*self.dropped, self.instance_of[name]))),
        )


def furnish(
    retrieval: Retrieval,
    room: Room,
    catalogue: Catalogue,
    *,
    collision_weight: float = 1.0,
    keep: Sequence[Piece] = (),
    adds: bool = True,
    skip: Collection[int] = (),
    reserved: Collection[str] = (),
    previous: Furnishing | None = None,
    wishes: Sequence[Wish] = (),
    tie_key: Sequence[float] = (),
) -> Furnishing:
    """`keep` never moves and `skip` instances stay unfurnished.

    An owned piece in `keep` that is not locked or fixed takes an instance's place, or is absent. Unless it
    `adds`, no other instance is furnished. No new piece takes a `reserved` name.
    Choices lean to those of `previous`, and to the kinds that `wishes` ask for. `tie_key`, from
    `tie_key_of`, breaks near ties between models.
    """
    before, type_rules = previous.pieces if previous else (), room_type_for(room.type).placement
    runs = straight_runs(room, tuning.FLUSH)
    walls, frame = tuple(sorted(runs, key=runs.__getitem__)), retrieval.frame
    seeking = pieces_to_place(keep, room)
    standing = [piece for piece in keep if piece not in seeking]
    stood_for, replaced = _claims(retrieval, standing, skip)
    owners = instances_for(seeking, retrieval, {*skip, *stood_for.values()})
    jobs, lines = [], (*walls, *chords(walls))
    for index, found in enumerate(retrieval.matches):
        is_free = adds and index not in skip and index not in replaced
        for owned in owners.get(index, [None] * is_free):
            match = match_owned(owned, found, catalogue) if owned else found
            scores = room_scores(match, collision_weight, room.type, tie_key, before, wishes)
            backs = lines if match.instance.mounts[0] == "floor" else walls
            if owned and backs is lines:
                backs = (*lines, *further_lines(owned, walls, standing))
            latitude = 2 if owned and (owned.rule.fills or not adds) else 1
            jobs.append(Job(index, match, scores, frame, backs, latitude, owned))
    jobs.sort(key=_precedence)
    kept = [
        Placed(piece, catalogue.entry_of(piece, room.type), wall=wall_behind(piece, walls))
        for piece in standing
    ]

    old_door = next(iter(previous.room.doors), None) if previous else None

    def laid_out(order: Sequence[Job], shell: Room = room) -> Site:
        site = Site(shell, walls, catalogue, frame.stride, room.openings is None, list(kept), list(order))
        site.by_kind, site.adds = retrieval.by_kind, adds
        if door := _lay_out(site, old_door):
            return laid_out(order, room.with_opening(door))
        return site

    site = laid_out(jobs)
    # A piece that the room cannot do without, and that found no place, gets the first and a wider choice.
    lacking, done = missing_labels(room.type, site.pieces), [placed.job for placed in site.placed]
    urgent = [j for j in jobs if j.instance.label in lacking or (_leads(j) and j not in done)]
    if urgent := [job for job in urgent if _is_early(job)]:
        again = laid_out([replace(job, latitude=2) for job in urgent] + [j for j in jobs if j not in urgent])
        site = min(site, again, key=_shortfall)
    _fit_out(site)
    if site.adds_windows and not site.room.windows and room.polygon.area > type_rules.window_over:
        site.open(added_openings.window_on_a_free_wall(site))

    instance_of, alternatives, now = dict(stood_for), {}, {piece: piece for piece in standing}
    for placed in site.placed:
        if placed.job and (owned := placed.job.owned):
            now[owned], instance_of[owned.name] = as_placed(owned, placed.piece, catalogue), placed.job.id
    pieces = [now[piece] for piece in keep if piece in now]
    # Numbered in the order of their instances, so that a new λ renames nothing.
    made = [(placed.job, placed) for placed in site.placed if placed.job and not placed.job.owned]
    for job, placed in sorted(made, key=lambda pair: (pair[0].rule.order, pair[0].id)):
        name = free_name(placed.piece.label, {*reserved, *(piece.name for piece in (*keep, *pieces))})
        pieces.append(replace(placed.piece, name=name))
        instance_of[name] = job.id
        alternatives[name] = _alternatives(placed, collision_weight)
    unfurnished = {job.id for job in jobs} - set(instance_of.values())
    dropped, fragments = tuple(sorted(unfurnished - site.merged)), tuple(sorted(unfurnished & site.merged))
    opened = replace(site.room, openings=site.room.openings or ())
    return Furnishing(opened, tuple(pieces), instance_of, alternatives, dropped, fragments)


def _precedence(job: Job) -> tuple[int, ...]:
    early, hung = _is_early(job), job.mount == "wall"
    return not early, not _leads(job), job.rule.order, not job.owned, hung, -job.instance.count


def _leads(job: Job) -> bool:
    """Whether it is for an owned piece that need not wait for a bed, a table or the like."""
    rule = job.rule
    return bool(job.owned) and job.mount == "floor" and not (rule.beside or rule.sits_at)


def _shortfall(site: Site) -> int:
    """Greater for each class that the room lacks, and less for each owned piece that it holds."""
    return len(missing_labels(site.room.type, site.pieces)) - sum(piece.owned for piece in site.pieces)


def _is_early(job: Job) -> bool:
    return job.mount == "floor" or (job.rule.order < tuning.FITTINGS and job.mount == "wall")


def _place_next(site: Site) -> None:
    job = site.waiting.pop(0)
    fragment = part_of(site, job)
    if fragment is None or fragment.rule.in_run:
        place(site, job)
    if fragment:
        site.merged.add(job.id)


def _lay_out(site: Site, old_door: Opening | None) -> Opening | None:
    """Place what stands on the floor, and find the openings. Returns a door only if no wall was free."""
    given, kinds = site.room, room_type_for(site.room.type).placement.run
    if kinds:
        place_corners(site, kinds)
    while site.waiting and _is_early(site.waiting[0]):
        _place_next(site)
    if kinds:
        close_gaps(site, kinds)
    if site.by_kind:
        close_up(site)
    _drop_the_unrelated(site)
    if site.adds_windows:
        added_openings.open_windows_for_curtains(site)
    floor = walkable_floor(site.room, site.pieces)
    if not site.room.entrances:
        if door := added_openings.find_door(site, floor, old_door):
            site.open(door)
        elif door := added_openings.least_harmful_door(replace(site, room=given), floor):
            return door
    clear_the_way(site, floor)
    return None


def _fit_out(site: Site) -> None:
    settled = set(site.placed)
    while site.waiting:
        _place_next(site)
    if site.by_kind:
        close_up(site)
    if any(is_obstacle(p.piece) and not p.host and p not in settled for p in site.placed):
        clear_the_way(site)
    _drop_the_unrelated(site)


def _drop_the_unrelated(site: Site) -> None:
    """A desk that got no chair, or a television whose seat had to go."""
    for placed in [p for p in site.placed if p.job and (p.rule.needs or p.rule.watched_from)]:
        holds = all(relation.holds for relation in relations_of(placed.piece, site.pieces, site.room))
        if not holds and placed in site.placed:
            site.remove(placed)


def _claims(
    retrieval: Retrieval, keep: Sequence[Piece], skip: Collection[int]
) -> tuple[dict[str, int], set[int]]:
    """The instance that each kept piece stands for, and every instance that kept pieces make needless."""
    stood_for, replaced = {}, set()
    for piece in keep:
        kin = {i: blob for i, blob in enumerate(retrieval.instances) if blob.label == piece.label}
        heights = widened((piece.bottom, piece.top), tuning.KEPT_LEVEL)
        level = [
            i for i, blob in kin.items() if i not in skip and overlap((blob.bottom, blob.top), heights) > 0
        ]
        gaps = {i: dist(kin[i].centre[:2], piece.position[:2]) for i in level}
        within = [i for i in level if distance_to_box(piece, kin[i].centre) < tuning.KEPT_NEAR]
        if within:
            stood_for[piece.name] = own = min(within, key=gaps.__getitem__)
            replaced |= {own} | {i for i in within if covers(piece, kin[i].centre)}
        in_its_place = (within and gaps[own] < tuning.KEPT_IN_PLACE) or any(i in skip for i in kin)
        if piece.rule.sole and not in_its_place:
            replaced |= kin.keys()
    return stood_for, replaced


def _alternatives(placed: Placed, collision_weight: float) -> tuple[Alternative, ...]:
    job, entry = placed.job, placed.entry
    assert job and entry
    match, stock = job.match, job.match.stock
    chamfer, collision = match.chamfer[:, placed.turn], match.collision[:, placed.turn]
    if placed.rule.in_run:  # only its like fits into a run
        suits = stock.of_kind(entry.kind)
    else:
        suits = stock.mounted(entry.mount) & (job.scores[:, 0] < inf)
    order = (chamfer + collision_weight * collision).argsort(kind="stable")
    own = stock.row_of[entry.id]
    rows = [own, *order[suits[order] & (order != own)][: tuning.RUNNERS_UP]]
    return tuple(Alternative(stock.entries[row], float(chamfer[row]), float(collision[row])) for row in rows)
