"""Which rooms of a home lie across a wall from each other, and the openings that they share."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import shapely

from engine.geometry.footprints import dot
from engine.geometry.gaps import ON_WALL, gap_of
from engine.geometry.spans import Span, overlap, span_within
from engine.home import Home
from engine.room import Opening, Room, Wall

THICKEST_WALL = 0.6  # rooms that are farther apart each have a wall of their own
PARALLEL = 0.9  # the cosine of the widest angle between the two faces of a wall
LEAST_SHARED = 0.05

Plan = tuple[tuple[str, Room], ...]


class PartyWall(NamedTuple):
    """A stretch of one of `Room.walls`, in metres along it, with the room `other` behind it."""

    wall: int
    span: Span
    other: str
    thickness: float


class SharedOpening(NamedTuple):
    """An opening of one room, and the same hole as the `other` room has it."""

    room: str
    opening: Opening
    other: str
    twin: Opening


def party_walls(home: Home) -> Mapping[str, tuple[PartyWall, ...]]:
    """For every room. Each wall is listed from both sides."""
    return _party_walls(home.plan)


def shared_openings(home: Home) -> tuple[SharedOpening, ...]:
    """Each pair once, with the earlier room first. A wide opening may have several twins."""
    return tuple(
        SharedOpening(name, opening, other, twin)
        for (name, room), (other, beyond) in _near(home.plan)
        for opening, twin in product(room.openings or (), beyond.openings or ())
        if (opening.kind == "window") == (twin.kind == "window")
        and (span := facing(gap_of(room, opening).sill, gap_of(beyond, twin).sill))
        and span[1] - span[0] > min(opening.width, twin.width) / 2
    )


def facing(wall: Wall, other: Wall) -> Span | None:
    """The stretch of `wall` that has `other` behind it, back to back."""
    if dot(wall.direction, other.direction) > -PARALLEL:
        return None
    span = span_within((other.start, other.end), wall, -THICKEST_WALL, ON_WALL)
    if not span or overlap(span, (0, wall.length)) < LEAST_SHARED:
        return None
    return max(span[0], 0.0), min(span[1], wall.length)


def _near(plan: Plan) -> Iterator[tuple[tuple[str, Room], tuple[str, Room]]]:
    floors = [room.polygon for _, room in plan]
    pairs = shapely.STRtree(floors).query(floors, "dwithin", THICKEST_WALL).T.tolist() if floors else []
    return ((plan[a], plan[b]) for a, b in sorted(pairs) if a < b)


@lru_cache(maxsize=8)
def _party_walls(plan: Plan) -> dict[str, tuple[PartyWall, ...]]:
    found: dict[str, list[PartyWall]] = {name: [] for name, _ in plan}
    for pair in _near(plan):
        for (name, room), (other, beyond) in (pair, pair[::-1]):
            for (index, wall), behind in product(enumerate(room.walls), beyond.walls):
                if span := facing(wall, behind):
                    thickness = max(0.0, -behind.locate(wall.point(sum(span) / 2))[1])
                    found[name].append(PartyWall(index, span, other, thickness))
    return {name: tuple(sorted(walls)) for name, walls in found.items()}
