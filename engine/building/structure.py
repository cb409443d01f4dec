"""The building as one solid, shared out among its rooms and their walls.

Each cell of the plan is solid between certain heights. A face is wherever a cell is solid and its
neighbour is not, so none is doubled and none is missing, however the walls meet.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import shapely
from shapely import Geometry, LineString

from engine.building.cells import Cells
from engine.building.leaves import Fitting
from engine.building.site import BuildingSite, Hole, WallKey, site_of_home, site_of_room
from engine.geometry.footprints import distance_to_wall
from engine.geometry.neighbours import Plan, shared_openings
from engine.geometry.spans import Span, free_spans
from engine.geometry.walls import REMEMBERED_ROOMS, Stretch, is_wall_less, straight_runs
from engine.home import Home
from engine.room import Point2, Room, Wall
from engine.tables.household import is_outdoors

Facing = Literal["room", "outside", "reveal", "joint"]  # a joint is hidden against another wall


class WallFace(NamedTuple):
    """An upright face over the line from `a` to `b`, looking to its right."""

    facing: Facing
    a: Point2
    b: Point2
    bottom: float
    top: float


class WallBlock(NamedTuple):
    """A wall's plan where it is solid between the same heights. `bearing` leaves out doors' pockets."""

    plan: Geometry
    heights: tuple[Span, ...]
    bearing: tuple[Span, ...]


@dataclass(frozen=True)
class Structure:
    """A room's share of the building. It stays equal unless that room or one beside it changes."""

    room: Room
    alone: bool  # in no home; its walls may be taken away singly, so each is closed all round
    sides: tuple[tuple[WallFace, ...], ...]  # for each of `Room.walls`
    blocks: tuple[tuple[WallBlock, ...], ...]  # likewise
    floor: Geometry  # the outline, and what runs on from it where there is no wall
    ceiling: Geometry
    slab: Geometry  # under its floor and its walls
    slab_edges: tuple[tuple[Point2, Point2], ...]
    thresholds: Geometry
    footings: Geometry  # the rest of the slab's top that can be seen
    fittings: tuple[Fitting, ...]
    railings: tuple[Stretch, ...]
    boards: Wall | None  # the line that the floor is laid from, if that runs on into other rooms

    @cached_property
    def _hash(self) -> int:
        return hash((self.room, self.sides, self.boards))

    def __hash__(self) -> int:
        return self._hash


@lru_cache(maxsize=16)
def structure_of(room: Room) -> Structure:
    """Of a room that stands alone."""
    return _share_out(site_of_room(room), {}, alone=True)[""]


def structures_of(home: Home) -> Mapping[str, Structure]:
    """By room. Its furniture plays no part."""
    return _structures(home.plan)


@lru_cache(maxsize=4)
def _structures(plan: Plan) -> dict[str, Structure]:
    if not plan:
        return {}
    home = Home.empty(dict(plan))
    shares = _share_out(site_of_home(home), _boards(home), alone=False)
    return {name: _first_of(structure) for name, structure in shares.items()}


@lru_cache(maxsize=REMEMBERED_ROOMS)
def _first_of(structure: Structure) -> Structure:
    """An earlier equal, if there is one: a cache finds the very same object far more quickly."""
    return structure


def open_plans(home: Home) -> dict[str, frozenset[str]]:
    """For each room, all those that no wall parts it from, itself included."""
    groups = {name: frozenset([name]) for name in home.rooms}
    for name, opening, other, twin in shared_openings(home):
        if is_wall_less(home.rooms[name].room, opening) and is_wall_less(home.rooms[other].room, twin):
            group = groups[name] | groups[other]
            groups |= dict.fromkeys(group, group)
    return groups


def _boards(home: Home) -> dict[str, Wall]:
    return {
        name: max(
            (line for each in sorted(group) for line in straight_runs(home.rooms[each].room)),
            key=lambda line: line.length,
        )
        for name, group in open_plans(home).items()
        if len(group) > 1
    }


class _Cell(NamedTuple):
    room: str | None = None  # whose outline it lies in
    wall: WallKey | None = None  # that it is part of, whatever its holes
    heights: tuple[Span, ...] = ()
    bearing: tuple[Span, ...] = ()
    holes: tuple[Hole, ...] = ()
    ground: str | None = None  # the room whose slab lies under it


def _classify(site: BuildingSite, cells: Cells) -> Iterator[_Cell]:
    names = list(site.rooms)
    walls = [((name, i), wall) for name, room in site.rooms.items() for i, wall in enumerate(room.walls)]
    roofed = [each for each in walls if not is_outdoors(site.rooms[each[0][0]].type)] or walls
    any_wall, roofed_wall = (
        shapely.STRtree([LineString([wall.start, wall.end]) for _, wall in group])
        for group in (walls, roofed)
    )
    found = zip(*map(cells.within, _shapes(site)), cells.points, strict=True)
    for in_rooms, in_masonry, in_slab, in_claims, in_holes, point in found:
        room = names[in_rooms[0]] if in_rooms else None
        claims = [site.claims[i] for i in in_claims if room is None or site.claims[i].is_skin]
        if not (claims if in_rooms else in_masonry):
            ground = room if in_rooms or not in_slab else walls[_nearest(any_wall, point)][0][0]
            yield _Cell(room, ground=ground)
            continue
        wall = claims[0].wall if claims else roofed[_nearest(roofed_wall, point)][0]
        holes = tuple(site.holes[i] for i in in_holes if wall[1] in (site.holes[i].walls or [wall[1]]))
        whole = 0.0, site.rooms[wall[0]].height
        heights = free_spans(whole, (hole.heights for hole in holes if hole.kind != "pocket"))
        bearing = free_spans(whole, (hole.heights for hole in holes))
        ground = room if in_rooms else next((hole.room for hole in holes if hole.kind == "open"), wall[0])
        yield _Cell(room, wall, tuple(heights), tuple(bearing), holes, ground if in_slab else None)


def _nearest(tree: shapely.STRtree, point: Geometry) -> int:
    """The first of equals, so that the answer does not depend on what lies far away."""
    return int(tree.query_nearest(point).min())


def _shapes(site: BuildingSite) -> tuple[list[Geometry], ...]:
    floors = [room.polygon for room in site.rooms.values()]
    # In parts, so that a point is not compared with the whole of a large building.
    masonry, slab = (list(shapely.get_parts(shapes)) for shapes in (site.masonry, site.slab))
    return floors, masonry, slab, [each.plan for each in site.claims], [each.plan for each in site.holes]


def _sides(
    site: BuildingSite, here: _Cell, there: _Cell, a: Point2, b: Point2
) -> Iterator[tuple[WallKey, WallFace]]:
    """The faces that a solid cell turns to its neighbour, each with the wall that it is part of."""
    assert here.wall
    wall = here.wall
    facing: Facing = "outside"
    is_open = any(hole.kind == "open" for hole in there.holes)
    if (name := there.ground if is_open else there.room) is not None and (is_open or not there.wall):
        room = site.rooms[name]
        if not name or not is_outdoors(room.type):
            middle, facing = ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), "room"
            if wall[0] != name or distance_to_wall(room.walls[wall[1]], middle) > 0.01:
                offs = [distance_to_wall(each, middle) for each in room.walls]
                wall = wall if is_open else (name, offs.index(min(offs)))
    top = site.rooms[there.wall[0]].height if there.wall and not is_open else 0.0
    for span in here.heights:
        seen = free_spans(span, there.heights)
        for low, high in seen:
            yield wall, WallFace("reveal" if low < top else facing, a, b, low, high)
        if there.wall != here.wall:
            yield from ((here.wall, WallFace("joint", a, b, *each)) for each in free_spans(span, seen))


def _top_of_slab(cell: _Cell, room: Room, alone: bool) -> str | None:
    """The field of `Structure` that it is part of; None if a wall hides it for good."""
    kinds = {hole.kind for hole in cell.holes}
    if cell.heights and cell.heights[0][0] == 0 and not alone:
        return None
    if cell.room is not None or (not alone and ("open" in kinds or not cell.wall)):
        return "floor"
    is_open = not cell.wall and any(is_wall_less(room, each) for each in room.passages)
    return "thresholds" if is_open or "way" in kinds else "footings"


def _share_out(site: BuildingSite, boards: Mapping[str, Wall], *, alone: bool) -> dict[str, Structure]:
    cells = Cells(*_shapes(site))
    found = list(_classify(site, cells))
    sides, edges = defaultdict(list), defaultdict(list)
    for a, b, left, right in cells.edges():
        here, there = found[left], _Cell() if right is None else found[right]
        if here.heights and (here.wall, here.heights) != (there.wall, there.heights):
            for wall, side in _sides(site, here, there, a, b):
                sides[wall].append(side)
        if here.ground is not None and there.ground is None:
            edges[here.ground].append((a, b))
    areas = defaultdict(list)
    blocks: dict[WallKey | None, dict[tuple[tuple[Span, ...], ...], list[int]]] = defaultdict(dict)
    for index, cell in enumerate(found):
        if cell.heights:
            blocks[cell.wall].setdefault((cell.heights, cell.bearing), []).append(index)
        if cell.ground is not None:
            top = _top_of_slab(cell, site.rooms[cell.ground], alone)
            is_ceiled = top == "floor" and not cell.heights and (cell.room is not None or cell.wall)
            for field in ("slab", top, "ceiling" if is_ceiled else None):
                areas[cell.ground, field].append(index)

    def area(name: str, field: str) -> Geometry:
        return cells.joined(areas[name, field]).simplify(3e-6)

    return {
        name: Structure(
            room,
            alone,
            tuple(tuple(sorted(sides[name, i])) for i in range(len(room.walls))),
            tuple(
                tuple(WallBlock(cells.joined(group), *key) for key, group in sorted(blocks[name, i].items()))
                for i in range(len(room.walls))
            ),
            room.polygon if alone else area(name, "floor"),
            room.polygon if alone else area(name, "ceiling"),
            area(name, "slab"),
            tuple(sorted(edges[name])),
            area(name, "thresholds"),
            area(name, "footings"),
            site.fittings[name],
            site.railings.get(name, ()),
            boards.get(name),
        )
        for name, room in site.rooms.items()
    }
