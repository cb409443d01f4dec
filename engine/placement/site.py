"""A room while it is being furnished."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle, islice
from math import inf

from shapely import contains_xy

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.geometry.footprints import boxes_meet, corners_of, distance_to_box, plans_overlap
from engine.placement.jobs import Job, Option
from engine.room import Opening, Point2, Point3, Room, Wall
from engine.rules.faults import own_faults
from engine.rules.relations import relations_of
from engine.scene import Piece
from engine.tables.rule import Rule

STRETCH = 0.15  # the most that a model is stretched or squeezed along an axis
SQUEEZE = 1 - STRETCH + 0.001  # a hair inside the limit, which rounding must not cross
MOST_SHIFT = 1.3  # metres that a piece may be from its blob
FOOTHOLD = 0.22
FACET, BULGE = 0.9, 0.19  # the longest facet of a curve, and how far the curve may fall behind a chord

# Costs, in voxels of Chamfer distance.
PER_VOXEL_SHIFTED = 0.3
PER_SQUEEZE = 3.0  # times the share taken off
CRAMPED = 0.9  # no room to use it, or none left for a neighbour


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
    def corners(self) -> list[Point2]:
        return corners_of(self.piece)

    @cached_property
    def front_zone(self) -> list[Point2]:
        """The floor that it likes to have before it."""
        return self._floor_before(self.rule.clearance)

    @cached_property
    def aisle(self) -> list[Point2]:
        return self._floor_before(max(self.rule.aisle, self.rule.clearance))

    def _floor_before(self, depth: float) -> list[Point2]:
        x, y = self.piece.size[0] / 2 - 0.05, -self.piece.size[1] / 2
        return [self.piece.to_room(*at) for at in ((-x, y - depth), (x, y - depth), (x, y), (-x, y))]

    @cached_property
    def foothold(self) -> Point2 | None:
        """A spot just before its front, without which it cannot be used."""
        needs_one = (
            self.rule.used and self.rule.clearance and not self.piece.bottom and not self.piece.footprint
        )
        return self.piece.to_room(0, -self.piece.size[1] / 2 - FOOTHOLD) if needs_one else None

    @cached_property
    def given_front(self) -> Piece | None:
        """The floor before the user's own wardrobe or fireplace, which nothing may take."""
        piece, depth = self.piece, max(self.rule.aisle, self.rule.clearance)
        if not (piece.stays and self.foothold) or self.rule.in_run:
            return None
        position = (*piece.to_room(0, -(piece.size[1] + depth) / 2), 0.0)
        return replace(piece, position=position, size=(piece.size[0] - 0.1, depth, piece.size[2]))

    def bars(self, other: "Placed") -> bool:
        if (
            other.foothold is None
            or self.piece.bottom
            or self.host is other
            or self.piece.label in other.rule.needs
        ):
            return False
        if other.given_front and plans_overlap(self.piece, other.given_front):
            return True
        if distance_to_box(self.piece, other.foothold) > 0:
            return False
        return not self.piece.footprint or bool(contains_xy(self.piece.polygon, *other.foothold))


def make_piece(entry: Entry, position: Point3, size: Point3, yaw: float, name: str = "") -> Piece:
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
    return Placed(piece, entry, job, option.turn, option.cost + PER_SQUEEZE * squeeze + extra, wall, host)


def straight_walls(room: Room) -> tuple[Wall, ...]:
    """The room's walls, with those that are in line joined."""
    corners = room.polygon.simplify(0.002).exterior.coords[:-1]
    return room.walls if len(corners) == len(room.walls) else replace(room, outline=tuple(corners)).walls


def chords(walls: Sequence[Wall]) -> Iterator[Wall]:
    """Lines across the short facets of a curved wall, for standing pieces to back onto."""
    for first, wall in enumerate(walls):
        corners = [wall.start]
        for facet in islice(cycle(walls), first, first + len(walls) - 1):
            chord = Wall(wall.start, facet.end)
            if facet.length > FACET or not all(-BULGE <= chord.locate(at)[1] < 1e-6 for at in corners):
                break
            corners.append(facet.end)
        if len(corners) > 3:
            yield Wall(wall.start, corners[-1])


@dataclass(eq=False)
class Site:
    room: Room
    walls: tuple[Wall, ...]
    catalogue: Catalogue
    stride: float
    adds_windows: bool
    placed: list[Placed] = field(default_factory=list)
    waiting: list[Job] = field(default_factory=list)  # in the order of their turns
    merged: set[int] = field(default_factory=set)  # jobs that proved to be fragments of a placed piece
    to_beat: float = inf  # while `cheapest` runs: a fit need not look for a proposal that costs more

    @property
    def pieces(self) -> list[Piece]:
        return [placed.piece for placed in self.placed]

    def labelled(self, labels: Sequence[str]) -> list[Placed]:
        return [placed for placed in self.placed if placed.piece.label in labels]

    def open(self, opening: Opening) -> None:
        self.room = replace(self.room, openings=(*(self.room.openings or ()), opening))

    def shift_cost(self, metres: float) -> float:
        return PER_VOXEL_SHIFTED * metres / self.stride

    def admits(self, proposal: Placed) -> bool:
        """Whether it meets nothing but its host, has no fault of its own, and stands rightly to the rest."""
        piece = proposal.piece
        if any(other is not proposal.host and boxes_meet(piece, other.piece) for other in self.placed):
            return False
        if any(other.bars(proposal) or proposal.bars(other) for other in self.placed):
            return False
        if any(own_faults(piece, self.room)):
            return False
        # What a piece needs (a desk its chair) comes later, so is checked at the end.
        return bool(proposal.rule.needs) or all(r.holds for r in relations_of(piece, self.pieces, self.room))

    def cheapest(self, options: Iterable[Option], fit: Callable[[Option], Iterable[Placed]]) -> Placed | None:
        """The best admitted proposal. Options come cheapest first, and fitting only adds to a cost."""
        best, self.to_beat = None, inf
        for option in options:
            if best and option.cost >= best.cost - 0.05:
                break
            for proposal in fit(option):
                if proposal.cost < self.to_beat and self.admits(proposal):
                    best, self.to_beat = proposal, proposal.cost
                    if best.cost - option.cost < 0.2:
                        break
        return best

    def remove(self, gone: Placed) -> None:
        """Take a piece out, with whatever it is host to."""
        self.placed.remove(gone)
        for guest in [placed for placed in self.placed if placed.host is gone]:
            self.remove(guest)

    def exchange(self, old: Placed, new: Placed) -> bool:
        """Put `new` in the place of `old` if it is admitted there."""
        index = self.placed.index(old)
        del self.placed[index]
        admitted = self.admits(new)
        self.placed.insert(index, new if admitted else old)
        return admitted
