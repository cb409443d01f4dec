"""Where walls stand and what is cut out of them, as overlapping shapes in plan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

import shapely
from shapely import Geometry, LineString, Polygon

from engine.building.glazing import glazed_doors
from engine.building.leaves import Fitting, hung, pocket_of
from engine.geometry.gaps import gap_of
from engine.geometry.home_walls import home_walls
from engine.geometry.neighbours import PartyWall, facing, party_walls, shared_openings
from engine.geometry.spans import Span, free_spans, overlap
from engine.geometry.walls import (
    ROUNDING,
    SHARP,
    Stretch,
    band,
    fittings,
    is_wall_less,
    stretches,
    turn_between,
    wall_plan,
)
from engine.home import Home
from engine.room import WIDEST_LEAF, Opening, Room
from engine.tables.household import is_outdoors

WALL_THICKNESS = 0.12  # where no room lies behind a wall
SKIN = 0.003  # where outlines touch, the wall between them takes this much of each room
_TOUCHING = 0.012
_PAST = 0.004  # a hole reaches this far past a wall's face, and so through a skin
_THROUGH = 2.2 * WALL_THICKNESS  # a hole this deep gets through a wall at any slant that a room may have

WallKey = tuple[str, int]  # a room's name, and an index into its `Room.walls`


class Claim(NamedTuple):
    """The masonry in `plan` is part of `wall`, unless an earlier claim has it. A skin may be in a room."""

    wall: WallKey
    plan: Geometry
    is_skin: bool = False


class Hole(NamedTuple):
    """A `way` has a threshold, the floor runs on through an `open` one, and a `pocket` is not seen."""

    kind: Literal["way", "window", "open", "pocket"]
    room: str
    plan: Geometry
    heights: Span
    walls: frozenset[int] | None = None  # if it is cut from these alone


@dataclass
class BuildingSite:
    """Rooms and holes win over `masonry`."""

    rooms: dict[str, Room]
    masonry: Sequence[Geometry]
    slab: Geometry
    claims: list[Claim]
    holes: list[Hole] = field(default_factory=list)
    fittings: dict[str, tuple[Fitting, ...]] = field(default_factory=dict)
    railings: dict[str, tuple[Stretch, ...]] = field(default_factory=dict)


def site_of_room(room: Room) -> BuildingSite:
    """Under the name ""."""
    claims = [Claim(("", each.number), _layer(room, each, -WALL_THICKNESS)) for each in stretches(room)]
    if room.polygon.area < 0.999 * room.polygon.convex_hull.area:  # two walls may share a thin partition
        claims = [*(Claim(("", s.number), _layer(room, s, -ROUNDING)) for s in _partitions(room)), *claims]
    slab = room.polygon.buffer(WALL_THICKNESS, join_style="mitre", mitre_limit=2.7)
    site = BuildingSite({"": room}, [claim.plan for claim in claims], slab, claims)
    walls = wall_plan(room, WALL_THICKNESS)
    site.fittings[""] = tuple(
        hung(room, Fitting(name, each, WALL_THICKNESS, each in glazed_doors(room)), walls)
        for name, each in fittings(room).items()
    )
    for fitting in site.fittings[""]:
        cut = walls_beside(room, fitting.opening)
        site.holes += (hole._replace(walls=cut) for hole in _holes("", room, fitting, _THROUGH))
    return site


def site_of_home(home: Home) -> BuildingSite:
    """Its furniture plays no part."""
    rooms, party, plan = dict(home.plan), party_walls(home), home_walls(home, WALL_THICKNESS)
    roofed = {name for name, room in rooms.items() if not is_outdoors(room.type)}
    found = [each for name in rooms if name in roofed for each in _claims(name, rooms, party[name])]
    claims = [claim for _, claim in sorted(found, key=lambda pair: pair[0])]
    unroofed = shapely.union_all([Polygon(), *(rooms[name].polygon for name in rooms if name not in roofed)])
    site = BuildingSite(
        rooms, [building := plan.building - _fins(plan.building - unroofed)], plan.footprint, claims
    )
    depths = {(name, opening): thickness for name, opening, thickness in plan.openings}
    beyond = _join(site, home)
    for name, room in rooms.items():
        for each in room.passages:
            if is_wall_less(room, each) and (name, each) in depths:
                gap, other = gap_of(room, each), beyond.get((name, each), room)
                hole = band(room, gap, _PAST, -depths[name, each] - _PAST)
                site.holes.append(Hole("open", name, hole, (0, _headroom(room, other))))
    walls = _without_posts(site, building)
    for name, room in rooms.items():
        made = []
        for own, opening in fittings(room).items():
            if fitting := _fitting(
                room, own, opening, depths.get((name, opening)), beyond.get((name, opening))
            ):
                made.append(fitting := hung(room, fitting, walls))
                slack = ROUNDING if fitting.is_shared else _THROUGH - WALL_THICKNESS
                site.holes += _holes(name, room, fitting, fitting.depth + slack) if fitting.leads else ()
        site.fittings[name] = tuple(made)
        site.railings[name] = () if name in roofed else tuple(_railings(room, plan.parapets))
    return site


def _fins(area: Geometry) -> Geometry:
    """Its hairlines, which outlines leave that are not quite straight."""
    return area - area.buffer(-SKIN, join_style="mitre").buffer(_PAST, join_style="mitre")


def _layer(room: Room, stretch: Stretch, out: float) -> Geometry:
    corners = [room.walls[stretch.number].point(*corner) for corner in stretch.corners(out)]
    return shapely.polygons(corners).buffer(0)


def _partitions(room: Room) -> Iterator[Stretch]:
    """The stretches that have their own room close behind them."""
    for each in stretches(room):
        behind = room.walls[each.number].point((each.low + each.high) / 2, -2 * WALL_THICKNESS)
        if shapely.contains_xy(room.polygon, *behind):
            yield each


def walls_beside(room: Room, opening: Opening) -> frozenset[int]:
    """Those that it crosses. Near a slight or a jutting corner it also takes from the next wall's mitre."""
    count = len(room.walls)
    return frozenset(
        (index + step) % count
        for index in gap_of(room, opening).spans
        for step in (-1, 0, 1)
        if step * turn_between(room.walls[index], room.walls[(index + step) % count]) < SHARP
    )


def _holes(name: str, room: Room, fitting: Fitting, depth: float) -> Iterator[Hole]:
    opening = fitting.opening
    is_way = opening.kind == "door" or (opening.kind == "passage" and opening.bottom <= ROUNDING)
    heights = opening.bottom, opening.top if opening.top < room.height or fitting.is_shared else inf
    yield Hole("way" if is_way else "window", name, band(room, gap_of(room, opening), _PAST, -depth), heights)
    if pocket := pocket_of(room, fitting):
        yield Hole("pocket", name, pocket, heights)


def _claims(name: str, rooms: dict[str, Room], party: Sequence[PartyWall]) -> Iterator[tuple[float, Claim]]:
    """Each with its rank: the shallower wins. A room has half of a wall, or all of its balcony's.

    They overlap a little, as slivers would be left between outlines that are not quite square.
    """
    room, count = rooms[name], len(rooms[name].walls)
    for stretch in stretches(room):
        key, whole = (name, stretch.number), (stretch.low, stretch.high)
        shared = [each for each in party if each.wall == stretch.number and overlap(each.span, whole) > 0]
        for _, span, other, thickness in shared:
            # It ends square in a corner, which is left to the wall that it runs into.
            before, after = (min(turn or 0, 0) for turn in (stretch.before, stretch.after))
            part = stretch._replace(before=before, after=after).part(span)
            if thickness < _TOUCHING:
                yield 0, Claim(key, _layer(room, part, SKIN), is_skin=True)
            depth = max(thickness / (1 if is_outdoors(rooms[other].type) else 2), SKIN)
            longer = part._replace(low=part.low - _PAST * (not before), high=part.high + _PAST * (not after))
            yield depth, Claim(key, _layer(room, longer, -depth - _PAST))
        for span in free_spans(whole, (each.span for each in shared)):
            yield WALL_THICKNESS, Claim(key, _layer(room, stretch.part(span), -WALL_THICKNESS - ROUNDING))
            # It runs on across the end of a partition, so that it is whole when that is cut down.
            for end, step, turn in zip(span, (-1, 1), (stretch.before, stretch.after), strict=True):
                met = [each.thickness for each in party if each.wall == (stretch.number + step) % count]
                if met and end in whole and turn and turn > SHARP:
                    low, high = sorted((end - step * ROUNDING, end + step * (min(met) + ROUNDING)))
                    past = _layer(
                        room, Stretch(stretch.number, low, high, None, None), -WALL_THICKNESS - ROUNDING
                    )
                    yield WALL_THICKNESS - SKIN, Claim(key, past)


def _headroom(room: Room, other: Room) -> float:
    return min(room.height, other.height) if abs(room.height - other.height) > ROUNDING else inf


def _join(site: BuildingSite, home: Home) -> dict[tuple[str, Opening], Room]:
    """Open the floor between wall-less passages, and give the room beyond each shared opening."""
    beyond = {}
    for name, opening, other, twin in shared_openings(home):
        sides = (name, site.rooms[name], opening), (other, site.rooms[other], twin)
        beyond[name, opening], beyond[other, twin] = site.rooms[other], site.rooms[name]
        if not all(is_wall_less(room, each) for _, room, each in sides):
            continue
        gaps = [gap_of(room, each) for _, room, each in sides]
        lines = [
            [a.sill.point(along, _PAST) for along in facing(a.sill, b.sill) or ()]
            for a, b in (gaps, gaps[::-1])
        ]
        between = shapely.multipoints([*lines[0], *lines[1]]).convex_hull
        headroom = _headroom(site.rooms[name], site.rooms[other])
        site.holes.append(Hole("open", name, between, (0, headroom)))
        if headroom < inf:  # the higher room has a strip of wall over it
            higher = int(site.rooms[other].height > headroom)
            site.claims.insert(0, Claim((sides[higher][0], gaps[higher].main_wall), between, is_skin=True))
    return beyond


def _without_posts(site: BuildingSite, building: Geometry) -> Geometry:
    """The walls in plan. What is left over where passages meet, with no face in any room, becomes floor."""
    floors = [room.polygon for room in site.rooms.values()]
    walls = shapely.get_parts(building - shapely.union_all([*floors, *(hole.plan for hole in site.holes)]))
    walls = walls[shapely.area(walls) > 0]
    faces = [
        LineString([room.walls[each.number].point(along) for along in (each.low, each.high)])
        for room in site.rooms.values()
        for each in stretches(room)
    ]
    has_face = set(shapely.STRtree(faces).query(walls, "dwithin", _PAST)[0].tolist())
    for index, post in enumerate(walls):
        if index not in has_face:
            nearest = list(site.rooms)[shapely.distance(floors, post).argmin()]
            site.holes.append(Hole("open", nearest, post, (0, inf)))
    return shapely.MultiPolygon([walls[index] for index in sorted(has_face)])


def _fitting(
    room: Room, name: str, opening: Opening, depth: float | None, other: Room | None
) -> Fitting | None:
    """`depth` is None where the room beyond draws it. A balcony's railing has no doors or windows."""
    if is_outdoors(room.type) and (other is None or depth is None):
        return None
    if other is None:  # a narrow one may be the way in
        glazed = opening in glazed_doors(room) and opening.width > WIDEST_LEAF
    else:
        glazed = opening.kind == "door" and is_outdoors(room.type) != is_outdoors(other.type)
    return Fitting(name, opening, round(depth or 0.0, 4), glazed, other is not None, depth is not None)


def _railings(room: Room, parapets: Geometry) -> Iterator[Stretch]:
    """The stretches that have open air behind them, without the ways out."""
    ways = [gap_of(room, each).spans for each in room.entrances]
    for index, wall in enumerate(room.walls):
        behind = LineString([wall.point(along, -ROUNDING) for along in (0, wall.length)]) & parapets
        for line in shapely.get_parts(shapely.line_merge(behind)):
            low, *_, high = sorted(round(wall.locate(point)[0], 4) for point in line.coords)
            spans = free_spans((low, high), (way[index] for way in ways if index in way))
            yield from (Stretch(index, a, b, None, None) for a, b in spans if b - a > ROUNDING)
