"""When a room's wall moves, the rest of that wall moves too: its other face, and the rooms along it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import dist, inf
from typing import NamedTuple

from engine.editing.outline import LEAST_SLOPE
from engine.editing.wall_matching import successor, tidy
from engine.geometry.footprints import dot
from engine.geometry.neighbours import party_walls
from engine.geometry.spans import Span, overlap, widened
from engine.home import Home
from engine.room import Point2, Room, Wall

STILL = 1e-4  # metres that are no move
STUB = 0.1  # no shorter piece of a wall is left behind


class Move(NamedTuple):
    """The line `old` has become `new`, between two places along `old`."""

    old: Wall
    new: Wall
    span: Span

    def of(self, point: Point2) -> Point2:
        """Where a point goes that keeps its distance from the line."""
        along, out = self.old.locate(point)
        return self.old.point(along, out + (out - self.new.locate(point)[1]) / self.slant)

    @property
    def slant(self) -> float:
        return dot(self.old.direction, self.new.direction)


def following_outlines(home: Home, name: str, room: Room) -> dict[str, list[Point2]]:
    """The new outlines of the other rooms, if that one becomes `room`. They may be no valid outlines."""
    before, moves = home.rooms[name].room, defaultdict[str, dict[int, Move]](dict)
    for index in {party.wall for party in party_walls(home)[name]}:
        wall = before.walls[index]
        new = successor(wall, wall.point(wall.length / 2), before, room)
        if new and not _is_part_of(room, wall) and not _is_part_of(before, new):
            move = Move(wall, new, _moving_span(before, room, index))
            for other, face, own in _faces(home, name, index, move):
                moves[other][face] = own
    return {other: joined_lines(list(_lines(home.rooms[other].room, own))) for other, own in moves.items()}


def _is_part_of(room: Room, wall: Wall) -> bool:
    """Whether some length of that wall is a wall of the room."""
    for own in room.walls:
        (start, near), (end, far) = own.locate(wall.start), own.locate(wall.end)
        if max(abs(near), abs(far)) < STILL and overlap((start, end), (0, own.length)) > STILL:
            return True
    return False


def _moving_span(before: Room, after: Room, index: int) -> Span:
    """The whole line moves, but not past a corner where the room's own wall runs straight on and stays."""
    wall = before.walls[index]

    def ends_at(beside: Wall) -> bool:
        runs_on = abs(dot(beside.direction, wall.inward)) <= LEAST_SLOPE
        return runs_on and _is_part_of(after, beside)

    previous, following = before.walls[index - 1], before.walls[(index + 1) % len(before.walls)]
    return 0.0 if ends_at(previous) else -inf, wall.length if ends_at(following) else inf


def _faces(home: Home, name: str, index: int, move: Move) -> Iterator[tuple[str, int, Move]]:
    """The other rooms' walls that are faces of the same wall: (room, index, its move)."""
    parties, found = party_walls(home), [(name, index)]
    advances = move.new.locate(move.old.point(move.old.length / 2))[1] > 0
    for own, number in found:
        wall = home.rooms[own].room.walls[number]
        for party in (each for each in parties[own] if each.wall == number and each.other != name):
            span = sorted(move.old.locate(wall.point(along))[0] for along in party.span)
            if overlap((span[0], span[1]), move.span) < STUB:
                continue
            walls, middle = home.rooms[party.other].room.walls, wall.point(sum(party.span) / 2)
            behind = (p.wall for p in parties[party.other] if p.other == own)
            face = min(
                behind, key=lambda i: dist(walls[i].point(walls[i].nearest(middle)), middle), default=-1
            )
            if face >= 0 and (party.other, face) not in found:
                found.append((party.other, face))
                # The sides of a step are walls as well.
                margin = party.thickness if advances else -party.thickness
                yield party.other, face, move._replace(span=widened(move.span, margin))


def _lines(room: Room, moves: dict[int, Move]) -> Iterator[Wall]:
    """Its walls, each moved or cut into the parts that move and stay."""
    for index, wall in enumerate(room.walls):
        if not (move := moves.get(index)):
            yield wall
            continue
        ends = [move.old.locate(end)[0] for end in (wall.start, wall.end)]
        low, high = sorted((along - ends[0]) / (ends[1] - ends[0]) * wall.length for along in move.span)
        start = wall.point(low) if low >= STUB else wall.start
        end = wall.point(high) if high <= wall.length - STUB else wall.end
        parts = Wall(wall.start, start), Wall(move.of(start), move.of(end)), Wall(end, wall.end)
        yield from (part for part in parts if part.length)


def crossing(first: Wall, second: Wall) -> Point2 | None:
    """Where their lines meet; None if they are nearly parallel."""
    slope = dot(first.direction, second.inward)
    return first.point(-second.locate(first.start)[1] / slope) if abs(slope) > LEAST_SLOPE else None


def joined_lines(lines: Sequence[Wall]) -> list[Point2]:
    """The outline whose walls lie on these lines, with a step between any two that are nearly parallel."""
    corners: list[Point2] = []
    for before, after in zip([lines[-1], *lines], lines, strict=False):
        corner = crossing(before, after)
        corners += map(tidy, [corner] if corner else [before.end, after.start])
    return [corner for i, corner in enumerate(corners) if dist(corner, corners[i - 1]) > STILL]
