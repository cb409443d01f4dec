"""A room while it is being furnished, and the proposals for its pieces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle, islice
from math import dist, inf

from shapely import contains_xy

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.geometry.footprints import aisle_of, boxes_meet, covers, is_near, plans_overlap
from engine.placement import tuning
from engine.placement.jobs import Job, Option
from engine.room import Opening, Point2, Point3, Room, Wall
from engine.rules.faults import own_faults, takes_standing_room
from engine.rules.relations import is_at_table, relations_of
from engine.rules.spacing import GLARING
from engine.rules.use import hinders, narrows_corridor
from engine.scene import Piece
from engine.tables.rule import Rule


@dataclass(frozen=True, eq=False)
class Placed:
    """A piece in the room, or a proposal for one."""

    piece: Piece
    entry: Entry | None  # None for a kept piece whose model is unknown
    job: Job | None = None  # None for a kept piece
    turn: int = 0
    cost: float = 0.0
    wall: Wall | None = None  # that it backs onto
    host: "Placed | None" = None  # that it stands on, or is drawn up to

    @cached_property
    def rule(self) -> Rule:
        return self.piece.rule

    @cached_property
    def front_zone(self) -> Piece:
        """The floor that it likes to have before it."""
        return aisle_of(self.piece, self.rule.clearance)

    @cached_property
    def aisle(self) -> Piece:
        """The floor with which it is used in comfort."""
        return aisle_of(self.piece, max(self.rule.aisle, self.rule.clearance))

    @cached_property
    def foothold(self) -> Point2 | None:
        """A spot just before its front, without which it cannot be used."""
        piece = self.piece
        needs_one = self.rule.used and self.rule.clearance and piece.on_floor and not piece.footprint
        return piece.to_room(0, -piece.size[1] / 2 - tuning.FOOTHOLD) if needs_one else None

    def bars(self, other: "Placed") -> bool:
        """Whether it takes the other's foothold, or the aisle of a user's own wardrobe or fireplace."""
        piece = self.piece
        if takes_standing_room(piece, other.piece):
            return True
        if not (other.foothold and piece.on_floor) or self.host is other or piece.label in other.rule.needs:
            return False
        if other.piece.stays and not other.rule.in_run and plans_overlap(piece, other.aisle):
            return True
        return covers(piece, other.foothold) and (
            not piece.footprint or contains_xy(piece.polygon, *other.foothold)
        )


def make_piece(entry: Entry, position: Point3, size: Point3, yaw: float, name: str = "") -> Piece:
    """A piece of that model, with its footprint scaled to `size`."""
    x, y = size[0] / entry.size[0], size[1] / entry.size[1]
    footprint = tuple((a * x, b * y) for a, b in entry.footprint) if entry.footprint else None
    return Piece(name, entry.label, entry.id, position, size, yaw % 360, footprint, entry.kind)


def propose(
    job: Job,
    option: Option,
    position: Point3,
    size: Point3,
    yaw: float,
    *,
    extra: float = 0.0,
    wall: Wall | None = None,
    host: Placed | None = None,
) -> Placed:
    """A piece for a job, at the option's cost plus that of squeezing it, plus `extra`."""
    entry = option.entry
    axes = (1,) if entry.made_to_measure else (0, 1, 2)
    squeeze = sum(max(1 - size[axis] / entry.size[axis], 0) for axis in axes)
    piece = make_piece(entry, position, size, yaw, f"{entry.label} {job.id}")
    piece = replace(piece, owned=True) if job.owned else piece
    return Placed(
        piece, entry, job, option.turn, option.cost + tuning.PER_SQUEEZE * squeeze + extra, wall, host
    )


def chords(walls: Sequence[Wall]) -> Iterator[Wall]:
    """Lines across the short facets of a curved wall, for standing pieces to back onto."""
    for first, wall in enumerate(walls):
        corners = [wall.start]
        for facet in islice(cycle(walls), first, first + len(walls) - 1):
            chord = Wall(wall.start, facet.end)
            if facet.length > tuning.FACET or not all(
                -tuning.BULGE <= chord.locate(at)[1] < 1e-6 for at in corners
            ):
                break
            corners.append(facet.end)
        if len(corners) > 3:
            yield Wall(wall.start, corners[-1])


@dataclass(eq=False)
class Site:
    """The room so far. `walls` are its straight runs, and `stride` is a voxel's side in metres."""

    room: Room
    walls: tuple[Wall, ...]
    catalogue: Catalogue
    stride: float
    adds_windows: bool
    placed: list[Placed] = field(default_factory=list)
    waiting: list[Job] = field(default_factory=list)  # in the order of their turns
    merged: set[int] = field(default_factory=set)  # jobs that proved to be fragments of a placed piece
    by_kind: bool = False  # the blobs' kinds are known, and so what each belongs with
    adds: bool = True  # it holds generated pieces too
    to_beat: float = inf  # while `cheapest` runs: a fit need not look for a proposal that costs more

    @property
    def pieces(self) -> list[Piece]:
        return [placed.piece for placed in self.placed]

    def labelled(self, labels: Sequence[str]) -> list[Placed]:
        return [placed for placed in self.placed if placed.piece.label in labels]

    def guests_of(self, host: Placed) -> list[Placed]:
        """What stands on it, by it or over it, or is drawn up to it."""
        return [placed for placed in self.placed if placed.host is host]

    def open(self, opening: Opening | None) -> None:
        """Add an opening, if one was found."""
        self.room = self.room.with_opening(opening) if opening else self.room

    def shift_cost(self, metres: float) -> float:
        """The cost of standing that far from the blob."""
        return tuning.PER_VOXEL_SHIFTED * metres / self.stride

    def admits(self, proposal: Placed) -> bool:
        """Whether it meets nothing but its host, has no fault of its own, and stands rightly to the rest."""
        piece, owned = proposal.piece, proposal.job and proposal.job.owned
        if owned and dist(piece.size, owned.size) > 1e-6:
            return False
        if any(other is not proposal.host and boxes_meet(piece, other.piece) for other in self.placed):
            return False
        if any(other.bars(proposal) or proposal.bars(other) for other in self.placed):
            return False
        if any(own_faults(piece, self.room)) or (
            not owned and narrows_corridor(piece, self.pieces, self.room)
        ):
            return False
        # What a piece needs (a desk its chair) comes later, so is checked at the end.
        return bool(proposal.rule.needs) or all(r.holds for r in relations_of(piece, self.pieces, self.room))

    def _unsightliness(self, proposal: Placed) -> float:
        """The cost of the flaws that it would bring by being a stub, or too near to what is there."""
        piece = proposal.piece
        cost = GLARING * (max(piece.size[:2]) < proposal.rule.stub)
        for other in self.pieces:
            if proposal.rule.sits_at and not proposal.host and other.rule.seats and is_at_table(piece, other):
                cost += GLARING
            for a, b in ((piece, other), (other, piece)):
                cost += GLARING * hinders(a, b)
                cost += sum(
                    flaw
                    for names, metres, flaw in a.rule.apart
                    if not b.names.isdisjoint(names) and is_near(a, b, metres)
                )
        return cost

    def cheapest(self, options: Iterable[Option], fit: Callable[[Option], Iterable[Placed]]) -> Placed | None:
        """The best admitted proposal. Options come cheapest first, and fitting only adds to a cost."""
        best, self.to_beat = None, inf
        for option in options:
            if best and option.cost >= best.cost - tuning.WORTH_TRYING:
                break
            for fitted in fit(option):
                proposal = fitted
                if self.by_kind and fitted.cost < self.to_beat:
                    proposal = replace(fitted, cost=fitted.cost + self._unsightliness(fitted))
                if proposal.cost < self.to_beat and self.admits(proposal):
                    best, self.to_beat = proposal, proposal.cost
                    if best.cost - option.cost < tuning.GOOD_FIT:
                        break
        return best

    def remove(self, gone: Placed) -> None:
        """Take a piece out, with whatever it is host to."""
        self.placed.remove(gone)
        for guest in self.guests_of(gone):
            self.remove(guest)

    def exchange(self, old: Placed, new: Placed) -> bool:
        """Put `new` in the place of `old` if it is admitted there."""
        index = self.placed.index(old)
        del self.placed[index]
        admitted = self.admits(new)
        self.placed.insert(index, new if admitted else old)
        return admitted
