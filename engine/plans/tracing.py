"""Floors from the lines of walls."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

import numpy as np
import shapely
from shapely import Geometry, Polygon

from engine.errors import InputError
from engine.plans.survey import WallLine
from engine.room import Point2, Wall
from engine.rules.room_check import MAX_COORDINATE, MAX_CORNERS

MAX_WALLS = 5000  # straight lengths, on one level
MAX_CROSSINGS = 50_000  # pairs of them that meet
MAX_FLOOR_CORNERS = 10_000
NARROWEST = 0.5  # a space that is nowhere wider is a wall's inside or a duct, and no room
SLIT = 0.02  # a wall that stops no farther short of another meets it
STRAIGHT = 0.002  # a corner that strays no more from a line is none


def bodies(walls: Sequence[WallLine], margin: float = 0.0) -> np.ndarray:
    """Each wall's rectangle, grown by `margin`. Raises InputError for too many, or for absurd ones."""
    if len(walls) > MAX_WALLS:
        raise InputError(f"It has {len(walls):,} lengths of wall on a level; the most is {MAX_WALLS:,}.")
    rows = np.array([(*wall.start, *wall.end, wall.thickness) for wall in walls], float).reshape(-1, 5)
    if not (np.abs(rows) <= MAX_COORDINATE).all():
        raise InputError(f"Its walls must lie within ±{MAX_COORDINATE:,.0f} m.")
    rows = rows[np.hypot(*(rows[:, 2:4] - rows[:, :2]).T) > 1e-4]
    start, end, half = rows[:, :2], rows[:, 2:4], np.maximum(rows[:, 4:] / 2 + margin, 1e-5)
    along = (end - start) / np.hypot(*(end - start).T)[:, None]
    across, start, end = along[:, ::-1] * (-1, 1) * half, start - along * margin, end + along * margin
    return shapely.polygons(np.stack([start - across, end - across, end + across, start + across], 1))


def check_crossings(shapes: np.ndarray, name: str) -> None:
    """Raises InputError for a scribble, whose faces would take minutes to work out."""
    tree, meetings = shapely.STRtree(shapes), 0
    for first in range(0, len(shapes), 100):
        meetings += tree.query(shapes[first : first + 100], "intersects").shape[1]
        if meetings > 2 * MAX_CROSSINGS:
            raise InputError(f"Its {name} cross each other more than {MAX_CROSSINGS:,} times.")


def check_outlines(outlines: Sequence[Sequence[Point2]]) -> None:
    """Raises InputError for floors that have too many corners, or too tangled edges."""
    if (count := sum(map(len, outlines))) > MAX_FLOOR_CORNERS:
        raise InputError(f"Its floors have {count:,} corners; the most is {MAX_FLOOR_CORNERS:,}.")
    edges = [edge for corners in outlines for edge in pairwise([*corners, *corners[:1]])]
    check_crossings(shapely.linestrings(np.reshape(edges, (-1, 2, 2))), "floors' edges")


def masonry(walls: Sequence[WallLine]) -> Geometry:
    """The walls seen from above, with mitred joints and without slits."""
    shrunk = _grown(walls).buffer(1e-5 - SLIT / 2, join_style="mitre")
    return shapely.union_all([shrunk, *bodies(walls, 1e-5)])  # shrinking may lose a wall with no thickness


def _grown(walls: Sequence[WallLine]) -> Geometry:
    """The walls as one shape, thicker by a slit."""
    grown = bodies(walls, SLIT / 2)
    check_crossings(grown, "walls")
    return shapely.union_all([Polygon(), *grown, *_mitres(walls)])


def _mitres(walls: Sequence[WallLine]) -> list[Geometry]:
    """The outside of each corner at which just two thick walls end."""
    ends: dict[tuple[float, float], list[tuple[WallLine, Wall]]] = {}
    for wall in walls:
        if wall.thickness and dist(wall.start, wall.end) > 1e-4:
            for near, far in ((wall.start, wall.end), (wall.end, wall.start)):
                ends.setdefault((round(near[0], 3), round(near[1], 3)), []).append((wall, Wall(near, far)))
    wedges = []
    for (first, a), (second, b) in (pair for pair in ends.values() if len(pair) == 2):
        sine = a.direction[0] * b.direction[1] - a.direction[1] * b.direction[0]
        if abs(sine) > 0.01:
            side = 1 if sine > 0 else -1
            p, q = first.thickness / 2 + SLIT / 2, second.thickness / 2 + SLIT / 2
            tip = a.start - (q * np.array(a.direction) + p * np.array(b.direction)) / abs(sine)
            tips = [tip] * bool(dist(tip, a.start) < 3 * max(p, q))
            corners = [a.point(SLIT), b.point(SLIT), a.point(0, -side * p), b.point(0, side * q), *tips]
            wedges.append(shapely.multipoints(corners).convex_hull)
    return wedges


def traced_floors(walls: Sequence[WallLine]) -> list[Polygon]:
    """The spaces that the walls enclose, the largest first. What stands free in one is a hole in it."""
    solid = _grown(walls)
    filled = shapely.union_all([Polygon(part.exterior) for part in shapely.get_parts(solid)])
    spaces = shapely.buffer(shapely.get_parts(filled - solid), SLIT / 2, join_style="mitre")
    return sorted(
        (floor for space in spaces for floor in room_outlines(space)), key=lambda floor: -floor.area
    )


def room_outlines(area: Geometry) -> list[Polygon]:
    """The parts that are wide enough for a room, the largest first, without slivers or needless corners."""
    found = []
    opened = area.buffer(-SLIT, join_style="mitre").buffer(SLIT, join_style="mitre")
    for part in shapely.get_parts(opened):
        if part.buffer(-NARROWEST / 2).is_empty:
            continue
        part, error = part.buffer(0.001, join_style="mitre").buffer(-0.001, join_style="mitre"), STRAIGHT
        part = max(shapely.get_parts(part), key=lambda each: each.area)
        while len((simple := part.simplify(error)).exterior.coords) > MAX_CORNERS:
            error *= 2
        rounded = shapely.get_parts(shapely.set_precision(simple, 1e-4))
        found += [shapely.orient_polygons(shapely.set_precision(each, 0)) for each in rounded]
    return sorted((each for each in found if each.area > NARROWEST**2), key=lambda each: -each.area)


def bridges(walls: Sequence[WallLine], longest: float) -> list[WallLine]:
    """Lines that carry each loose end straight on to the next wall, if that is within `longest` metres.

    Two loose ends that face each other get one line.
    """
    walls = [wall for wall in walls if dist(wall.start, wall.end) > 1e-4]
    solids = bodies(walls, SLIT / 2)
    check_crossings(solids, "walls")
    tree, found = shapely.STRtree(solids), list[WallLine]()
    for index, wall in enumerate(walls):
        for far, end in ((wall.start, wall.end), (wall.end, wall.start)):
            if len(tree.query(shapely.Point(end), "dwithin", SLIT)) > 1:
                continue
            line = Wall(far, end)
            ray = shapely.linestrings([end, line.point(line.length + longest)])
            hits = [other for other in tree.query(ray, "intersects") if other != index]
            if hits:
                reach = shapely.distance(shapely.Point(end), shapely.intersection(ray, solids[hits])).min()
                to = line.point(line.length + float(reach) + SLIT / 2)
                if not any(dist(to, b.start) < 2 * SLIT and dist(end, b.end) < 2 * SLIT for b in found):
                    found.append(wall._replace(start=end, end=to))
    return found
