"""From what a reader found to a room or a home."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import atan2, degrees

import numpy as np
import shapely
from shapely import Polygon

from engine.errors import InputError
from engine.home import MAX_ROOMS, Home
from engine.io.json_input import naming
from engine.joining import joined
from engine.plans.contents import seated, shared_out
from engine.plans.floors import around_islands, by_labels
from engine.plans.guessing import OUTDOORS, guessed_types, type_named
from engine.plans.names import tidy, unique
from engine.plans.openings import fitted_openings, open_edges
from engine.plans.plan import Plan
from engine.plans.survey import Floor, LooseOpening, Survey
from engine.plans.tracing import bodies, masonry
from engine.room import Room, Wall
from engine.rules.home_check import check_home
from engine.rules.room_check import check_room
from engine.scene import Piece, Scene, free_name
from engine.tables.household import is_outdoors
from engine.tables.room_types import DEFAULT_HEIGHT

MOST_NAMED = 30  # different things in one note
LOWEST_CEILING = 1.8  # a lower wall is a parapet or a counter


def plan_of(survey: Survey, levels: Sequence[str] = (), level: str | None = None) -> Plan:
    """A scene if the survey has one room, else a home. Raises InputError if it has none."""
    check_room_count(len(survey.floors))
    floors = [part for floor in survey.floors for part in by_labels(floor, survey.labels, survey.pieces)]
    floors = [part for floor in floors for part in around_islands(floor, floors)]
    check_room_count(len(floors))
    outside = [floor for floor in floors if (floor.type or type_named(floor.name)) == OUTDOORS]
    by_key = {str(n): floor for n, floor in enumerate(floors) if floor not in outside}
    if not by_key:
        raise InputError("Its walls enclose no room.")
    rooms = _rooms(by_key, survey)
    astray: list[LooseOpening] = []
    if all(floor.openings is None for floor in by_key.values()):
        rooms, astray = fitted_openings(rooms, _without_railings(rooms, survey))
        rooms, _ = fitted_openings(rooms, _passages(rooms, survey))
    held, dropped = shared_out(rooms, survey.pieces)
    guesses = guessed_types({key: Scene(room, tuple(held[key])) for key, room in rooms.items()}, level or "")
    given = {tidy(floor.name) for floor in by_key.values()}
    scenes, guessed = dict[str, Scene](), []
    for key, floor in by_key.items():
        room, name = replace(rooms[key], type=guesses.get(key, rooms[key].type)), tidy(floor.name)
        name = unique(name, scenes) if name else free_name(room.type, {*given, *scenes})
        pieces, more = seated(room, [*held[key], *_columns(floor.outline, room.height)])
        scenes[name] = Scene(room, pieces, survey.style)
        dropped += more
        guessed += [name] * (key in guesses)
    choice = tuple(levels) if len(levels) > 1 else ()
    others = ", ".join(repr(each) for each in choice if each != level)
    notes = (
        *[f"Opened the level {level!r}. It also has {others}."] * bool(choice),
        *survey.notes,
        *_listed("Types were guessed", (f"{name} ({scenes[name].room.type})" for name in guessed)),
        *_listed("Left out, as they are no rooms", (tidy(floor.name) for floor in outside)),
        *_listed("Left out, as they are in no room's wall", (opening.kind for opening in astray)),
        *_listed("Left out, as they do not fit in a room", (piece.name for piece in dropped)),
        *_listed("Left out, as they are small or no furniture", map(tidy, survey.left_out)),
    )
    level = level if choice else None
    if len(scenes) == 1:
        scene = replace(next(iter(scenes.values())), notes=notes)
        return Plan(scene, choice, level, ("",) * len(guessed), notes, imported=True)
    check_home(home := Home(scenes, notes))
    return Plan(joined(home), choice, level, tuple(guessed), notes, imported=True)


def check_room_count(count: int) -> None:
    """Raises InputError for more rooms than a home may have."""
    if count > MAX_ROOMS:
        raise InputError(f"It has {count:,} rooms on a level; the most is {MAX_ROOMS}.")


def _listed(title: str, names: Iterable[str]) -> list[str]:
    counts = Counter(name or "unnamed" for name in names)
    named = [name + f" × {count}" * (count > 1) for name, count in counts.most_common(MOST_NAMED)]
    more = f" and {len(counts) - MOST_NAMED} more" * (len(counts) > MOST_NAMED)
    return [f"{title}: {', '.join(named)}{more}."] * bool(named)


def _rooms(floors: Mapping[str, Floor], survey: Survey) -> dict[str, Room]:
    """Without openings, and with "" for a type that is not known. Most of its walls reach its ceiling."""
    tall = [
        w for w in survey.walls if (w.height or 0) >= LOWEST_CEILING and Wall(w.start, w.end).length > 1e-3
    ]
    solids, heights, rooms = bodies(tall, 0.1), np.array([wall.height for wall in tall], float), {}
    for key, floor in floors.items():
        height, ring = floor.height or survey.height or DEFAULT_HEIGHT, floor.outline.exterior
        lengths = shapely.length(shapely.intersection(solids, ring))
        if not floor.height and lengths.any():
            height = float(np.quantile(heights, 0.5, weights=lengths, method="inverted_cdf"))
        rooms[key] = Room(
            floor.type or type_named(floor.name) or "",
            tuple(ring.coords)[:-1],
            floor.height or round(height, 3),
            floor.openings,
        )
        with naming(f"Room {tidy(floor.name) or int(key) + 1!r}"):
            check_room(rooms[key])
    return rooms


def _without_railings(rooms: Mapping[str, Room], survey: Survey) -> list[LooseOpening]:
    """People fence a balcony with panes of glass, which are no windows."""
    balconies = shapely.MultiPolygon([room.polygon for room in rooms.values() if is_outdoors(room.type)])
    walls = shapely.STRtree(bodies(survey.walls, 0.05))
    return [
        each
        for each in survey.openings
        if not (survey.walls and each.kind == "window")
        or not (middle := shapely.LineString([each.start, each.end]).centroid).dwithin(balconies, 0.3)
        or len(walls.query(middle, "intersects"))
    ]


def _passages(rooms: Mapping[str, Room], survey: Survey) -> list[LooseOpening]:
    """Where there is no wall. The edge of a balcony is none, as it has a parapet."""
    if survey.walls:
        solid = masonry(survey.walls)
        return [
            way for room in rooms.values() if not is_outdoors(room.type) for way in open_edges(room, solid)
        ]
    # With no walls to go by, only floors that touch are open to each other.
    tree = shapely.STRtree([room.polygon for room in rooms.values()])
    pairs = tree.geometries[tree.query(tree.geometries, "dwithin", 0.01)].T
    shared = [
        shapely.line_merge(a.exterior & b.buffer(0.01, join_style="mitre")) for a, b in pairs if a is not b
    ]
    lines = [list(part.simplify(0.01).coords) for part in shapely.get_parts(shared) if part.length]
    return [LooseOpening("passage", a, b) for line in lines for a, b in pairwise(line)]


def _columns(outline: Polygon, height: float) -> list[Piece]:
    """What stands free in a room: columns, ducts and lengths of wall."""
    found = []
    for ring in outline.interiors:
        a, b, c = shapely.oriented_envelope(ring).exterior.coords[:3]
        size, (x, y) = (Wall(a, b).length, Wall(b, c).length, height), Wall(a, b).direction
        position = (a[0] + c[0]) / 2, (a[1] + c[1]) / 2, 0.0
        found.append(Piece("Column", "column", "", position, size, degrees(atan2(y, x)), fixed=True))
    return found
