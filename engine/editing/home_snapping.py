"""Where a room that is drawn or dragged comes to rest: in line with others, or a wall's thickness from them.

Metres. `reach` is how far a line pulls, and `grid` is the step where none does.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import dist
from typing import NamedTuple

import numpy as np
from shapely import LinearRing

from engine.editing.outline import snapped_shift
from engine.editing.party_walls import crossing, joined_lines
from engine.editing.wall_matching import on_grid, tidy
from engine.geometry.footprints import distance_to_wall, dot
from engine.geometry.neighbours import party_walls
from engine.geometry.spans import overlap
from engine.home import Home
from engine.room import TOUCH, Point2, Room, Wall

PARTITION = 0.1  # the thickness of a new wall between rooms
PARALLEL = 0.9995  # the cosine between walls that snap to each other


class Snapped(NamedTuple):
    """Points, and the lines that they were pulled to, for showing."""

    points: tuple[Point2, ...]
    guides: tuple[Wall, ...] = ()


class Pull(NamedTuple):
    """Metres by which a wall should move into its room, and the line that it then lies on."""

    inward: float
    guide: Wall


def _offset(wall: Wall, inward: float) -> Wall:
    return Wall(wall.point(0, inward), wall.point(wall.length, inward))


def pull_on(wall: Wall, rooms: Iterable[Room], reach: float) -> Pull | None:
    """A room that lies right behind the wall wins over those that are only in line with it."""
    choices = []
    for other in (each for room in rooms for each in room.walls):
        if abs(cosine := dot(wall.direction, other.direction)) < PARALLEL:
            continue
        low, high = sorted(wall.locate(end)[0] for end in (other.start, other.end))
        inward = wall.locate(other.point(other.nearest(wall.point(wall.length / 2))))[1]
        inward += PARTITION * (cosine < 0)
        shared = overlap((low, high), (0, wall.length))
        behind = cosine < 0 and shared > PARTITION
        # People draw up to the neighbour's floor, so that pulls as well.
        if -reach <= inward <= reach + PARTITION * behind:
            guide = Wall(wall.point(min(low, 0), inward), wall.point(max(high, wall.length), inward))
            choices.append(((not behind, round(abs(inward), 3), -shared), Pull(inward, guide)))
    return min(choices, key=lambda choice: choice[0])[1] if choices else None


def snapped_rectangle(
    rooms: Sequence[Room], start: Point2, end: Point2, grid: float, reach: float
) -> Snapped:
    """Its corners, counter-clockwise; none while it has no floor. Sides that are free get round lengths."""
    low, high = np.minimum(start, end).tolist(), np.maximum(start, end).tolist()
    if min(np.subtract(high, low)) < grid:
        return Snapped(())
    bottom, right, top, left = Room("", _corners(low, high)).walls
    guides = []
    for axis, sides in enumerate(((left, right), (bottom, top))):
        way = 1 if start[axis] < end[axis] else -1
        near, far = (pull_on(side, rooms, reach) for side in sides[::way])
        first = start[axis] + way * near.inward if near else on_grid(start[axis], grid)
        last = end[axis] - way * far.inward if far else first + on_grid(end[axis] - first, grid)
        if (last - first) * way < grid:
            return Snapped(())
        low[axis], high[axis] = sorted((first, last))
        guides += [pull.guide for pull in (near, far) if pull]
    return Snapped(tuple(map(tidy, _corners(low, high))), tuple(guides))


def _corners(low: Sequence[float], high: Sequence[float]) -> tuple[Point2, ...]:
    return (low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])


def snapped_corner(
    rooms: Sequence[Room], earlier: Sequence[Point2], point: Point2, grid: float, reach: float
) -> Snapped:
    """The next corner of a polygon. It also keeps square to the first corner and the last."""
    own = [Wall((x, y), to) for x, y in (*earlier[-1:], *earlier[:1]) for to in ((x + 1, y), (x, y + 1))]
    others = sorted(_lines_near(rooms, point, reach), key=lambda line: abs(line.locate(point)[1]))
    near = [line for line in (*own, *others) if abs(line.locate(point)[1]) <= reach]
    origin = earlier[-1] if earlier else (0.0, 0.0)
    rounded = tidy(origin[axis] + on_grid(point[axis] - origin[axis], grid) for axis in (0, 1))
    if not near:
        return Snapped((rounded,))
    meetings = (
        (at, line) for line in near if (at := crossing(near[0], line)) and dist(at, point) < 2 * reach
    )
    corner, second = next(meetings, (near[0].point(near[0].locate(rounded)[0]), near[0]))
    guides = (Wall(line.start, corner) for line in {near[0], second})
    return Snapped((tidy(corner),), tuple(guide for guide in guides if guide.length))


def _lines_near(rooms: Iterable[Room], point: Point2, reach: float) -> Iterator[Wall]:
    """The back of each wall that the point is beside, and the face of every other."""
    for wall in (each for room in rooms for each in room.walls):
        if distance_to_wall(back := _offset(wall, -PARTITION), point) <= reach + PARTITION:
            yield back
        if not reach < wall.locate(point)[0] < wall.length - reach:
            yield wall


def snapped_polygon(rooms: Sequence[Room], corners: Sequence[Point2], reach: float) -> list[Point2]:
    """Once it is closed, each wall knows which side its room is on, and so what to snap to."""
    if len(set(corners)) < 3 or not LinearRing(corners).is_simple:
        return list(corners)
    pulls = ((wall, pull_on(wall, rooms, reach)) for wall in Room("", tuple(corners)).walls)
    return joined_lines([_offset(wall, pull.inward) if pull else wall for wall, pull in pulls])


def snapped_move(rooms: Sequence[Room], room: Room, shift: Point2, grid: float, reach: float) -> Snapped:
    """The one point is the shift that `room` takes among the others."""
    shift = tidy(on_grid(value, grid) for value in shift)
    walls = (Wall(tidy(np.add(wall.start, shift)), tidy(np.add(wall.end, shift))) for wall in room.walls)
    pulls = [(wall.inward, pull) for wall in walls if (pull := pull_on(wall, rooms, reach))]
    chosen: list[tuple[Point2, Pull]] = []
    for normal, pull in sorted(pulls, key=lambda each: (each[1].inward <= reach, abs(each[1].inward))):
        if len(chosen) < 2 and all(abs(dot(normal, other)) < 0.75 for other, _ in chosen):
            chosen.append((normal, pull))
    normals = np.reshape([normal for normal, _ in chosen], (-1, 2))
    more = np.linalg.pinv(normals) @ [pull.inward for _, pull in chosen]
    return Snapped((tidy(shift + more),), tuple(pull.guide for _, pull in chosen))


def snapped_wall(home: Home, name: str, index: int, inward: float, grid: float, reach: float) -> float:
    """Metres into its room that a dragged wall goes. The rooms that follow it do not pull."""
    room, following = home.rooms[name].room, {p.other for p in party_walls(home)[name] if p.wall == index}
    others = (each for other, each in home.plan if other != name and other not in following)
    pull = pull_on(_offset(room.walls[index], inward), others, reach)
    if pull and abs(inward + pull.inward) > 2 * TOUCH:  # or a small move would be impossible
        return inward + pull.inward
    return snapped_shift(room, index, inward, grid, reach)
