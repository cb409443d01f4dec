"""Sweet Home 3D's .sh3d. Its plan is in centimetres with Y down the page; angles are radians, clockwise."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import ceil, cos, inf, radians, sin, tan, tau
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

import shapely
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring
from shapely import Polygon

from engine.catalogue.styles import style_names
from engine.errors import InputError
from engine.export.sweet_home_notes import notes_of, plan_checksum
from engine.io.archives import open_zip, read_member
from engine.io.json_input import parse_json
from engine.plans.floors import clear_of_walls, walled_share
from engine.plans.guessing import OUTDOORS, type_named
from engine.plans.names import tidy, unique
from engine.plans.plan import Plan, chosen_level
from engine.plans.rooms import check_room_count, plan_of
from engine.plans.serialised_home import MAX_STREAM_BYTES, home_element
from engine.plans.survey import Floor, Label, Survey, WallLine
from engine.plans.sweet_home_items import furniture, is_opening, metres, number, opening, point
from engine.plans.tracing import MAX_WALLS, check_outlines, masonry, room_outlines, traced_floors
from engine.room import Room, Wall
from engine.rules.room_check import check_room
from engine.scene_file import scene_from_dict

MAX_XML_BYTES = 20_000_000
MAX_ELEMENTS = 200_000
MAX_LEVELS = 30
MAX_OPENINGS = 2000
FACET = radians(7.5)  # of a round wall
KERB = 0.4  # a wall that rises no higher above a floor is none
SAME_LEVEL = 0.3


class _Level(NamedTuple):
    id: str | None
    elevation: float
    height: float


def read(path: Path, level: str | None) -> Plan:
    """From `Home.xml`; in a file from before release 5.3, from `Home`."""
    root = _home(path)
    levels = _levels(root)
    check_outlines([list(map(point, room.iterfind("point"))) for room in root.iterfind("room")])
    if sum(map(is_opening, root.iter())) > MAX_OPENINGS:
        raise InputError(f"It has more than {MAX_OPENINGS:,} doors and windows.")
    walls = [(e.get("level"), line) for e, line in _walls(root)]
    standing = {name: _standing(walls, own, levels.values()) for name, own in levels.items()}
    is_unedited = "plan" in (noted := notes_of(root)) and noted["plan"] == plan_checksum(root)
    floors = {name: _floors(root, own, standing[name], is_unedited) for name, own in levels.items()}
    counts = {name: sum((f.type or type_named(f.name)) != OUTDOORS for f in floors[name]) for name in levels}
    if not (counts := {name: count for name, count in counts.items() if count}):
        raise InputError("It has no rooms, and its walls enclose none: close the walls, or draw rooms.")
    name = chosen_level(counts, level)
    own, elevations = levels[name], {each.id: each.elevation for each in levels.values()}
    # People also use levels at one height as layers.
    layers = {own.id} | {
        each.id
        for n, each in levels.items()
        if n not in counts and abs(each.elevation - own.elevation) < SAME_LEVEL
    }
    items = [e for e in root if e.get("level") in layers]
    pieces, left_out = furniture(items)
    holes = (
        opening(e, elevations[top.get("level")] - own.elevation)
        for top in root
        if top.get("level") in elevations
        for e in top.iter()
        if is_opening(e)
    )
    style = noted.get("style")
    survey = Survey(
        tuple(floors[name]),
        tuple(standing[name]),
        tuple(each for each in holes if -KERB < (each.bottom or 0) < min(own.height, 20) - 0.2),
        tuple(pieces),
        tuple(Label(e.findtext("text") or "", point(e)) for e in items if e.tag == "label"),
        own.height if own.height < inf else metres(root, "wallHeight", 250),
        tuple(left_out),
        style=style if style in style_names() else None,
    )
    return plan_of(survey, list(counts), name)


def _home(path: Path) -> Element:
    try:
        archive = open_zip(path)
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from error
    with archive:
        members = {member.filename: member for member in archive.infolist()}
        if "Home.xml" not in members:
            if "Home" not in members:
                raise InputError("It is a zip archive, but no Sweet Home 3D home: it has no Home.xml.")
            return home_element(read_member(archive, members["Home"], MAX_STREAM_BYTES))
        text = read_member(archive, members["Home.xml"], MAX_XML_BYTES)
    if text.count(b"<") - text.count(b"</") > MAX_ELEMENTS:
        raise InputError(f"Its Home.xml has more than {MAX_ELEMENTS:,} elements.")
    try:
        return fromstring(text)
    except DefusedXmlException as error:
        raise InputError("Its Home.xml declares entities, which Sweet Home 3D never writes.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"Its Home.xml is damaged: {error}.") from error


def _levels(root: Element) -> dict[str, _Level]:
    """From the lowest. The top one's ceiling is wherever its walls end."""
    found = root.findall("level")
    if len(found) > MAX_LEVELS:
        raise InputError(f"It has {len(found)} levels; the most is {MAX_LEVELS}.")
    levels: dict[str, _Level] = {}
    found = [e for e in found if e.get("viewable") != "false"] or found
    for element in sorted(found, key=lambda e: number(e, "elevation", 0)):
        name = unique(tidy(element.get("name", "")) or "Level", levels)
        levels[name] = _Level(
            element.get("id"), metres(element, "elevation", 0), metres(element, "height", 250)
        )
    return levels or {"": _Level(None, 0.0, inf)}


def _walls(root: Element) -> Iterator[tuple[Element, WallLine]]:
    """Round ones come in straight lengths."""
    count = 0
    for element in root.iterfind("wall"):
        chord = Wall(point(element, "Start"), point(element, "End"))
        height = metres(element, "height", number(root, "wallHeight", 250))
        height = max(height, metres(element, "heightAtEnd", 0))
        corners, turn = [chord.start, chord.end], number(element, "arcExtent", 0)
        if 0.01 < abs(turn) < tau - 0.01 and chord.length:
            # It bulges to the left of its chord if the angle is positive.
            steps, radius = ceil(abs(turn) / FACET), chord.length / 2 / sin(turn / 2)
            angles = (turn * (step / steps - 0.5) for step in range(1, steps))
            sag = chord.length / 2 / tan(turn / 2)
            corners[1:1] = [
                chord.point(chord.length / 2 + radius * sin(a), radius * cos(a) - sag) for a in angles
            ]
        if (count := count + len(corners) - 1) > MAX_WALLS:
            raise InputError(f"It has more than {MAX_WALLS:,} lengths of wall.")
        thickness = max(metres(element, "thickness"), 0.0)
        yield from ((element, WallLine(a, b, thickness, height)) for a, b in pairwise(corners))


def _standing(
    walls: Sequence[tuple[str | None, WallLine]], level: _Level, levels: Iterable[_Level]
) -> list[WallLine]:
    """Its own walls, and those that rise through it from below, with their heights above its floor."""
    below = {each.id: level.elevation - each.elevation for each in levels}
    found = []
    for own, wall in walls:
        if own in below and below[own] > -SAME_LEVEL and (height := (wall.height or 0) - below[own]) > KERB:
            found.append(wall._replace(height=min(height, level.height)))
    return found


def _floors(root: Element, level: _Level, walls: Sequence[WallLine], is_unedited: bool) -> list[Floor]:
    """The rooms that were drawn, and the spaces with a door that walls enclose besides.

    While the plan of our own export `is_unedited`, its rooms are as it noted them.
    """
    elements = [e for e in root.iterfind("room") if e.get("level") == level.id]
    check_room_count(len(elements))
    drawn, exact, solid = [], [], masonry(walls)
    for element in elements:
        corners, name, own = (
            list(map(point, element.iterfind("point"))),
            element.get("name", ""),
            notes_of(element),
        )
        # One with neither a floor nor a name was drawn for its ceiling.
        if len(corners) > 2 and (name or element.get("floorVisible") != "false"):
            floor, room = Floor(Polygon(corners), name), _noted_room(own.get("room", ""))
            if room:
                exact.append(Floor(room.polygon, name, room.height, room.type, room.openings or ()))
                if own.get("name") != name:  # it was renamed, perhaps for another use
                    exact[-1] = replace(exact[-1], type=type_named(name) or room.type)
                floor = replace(exact[-1], outline=floor.outline, openings=None)
            drawn.append(floor)
    if is_unedited and exact and len(exact) == len(drawn):
        return exact
    floors = clear_of_walls(drawn, solid)
    covered = shapely.union_all([solid, *(floor.outline for floor in floors)])
    ways = [
        opening(e, 0) for top in root if top.get("level") == level.id for e in top.iter() if is_opening(e)
    ]
    doors = shapely.MultiLineString([(way.start, way.end) for way in ways if way.kind != "window"])
    has_own_walls = any(e.get("level") == level.id for e in root.iterfind("wall"))
    if has_own_walls and not (floors and notes_of(root)):
        is_bare = not floors and not ways and len(root.findall("level")) < 2
        for space in traced_floors(walls):
            rest = (space - covered).buffer(-0.3, join_style="mitre").buffer(0.3, join_style="mitre") & space
            parts = room_outlines(rest if floors and space.intersection(covered).area > 0.1 else space)
            floors += [Floor(part) for part in parts if is_bare or part.dwithin(doors, 0.4)]
    return [_outdoors(floor, floors, solid, doors) for floor in floors] if walls else floors


def _noted_room(text: str) -> Room | None:
    with suppress(InputError):
        check_room(room := scene_from_dict({"room": parse_json(text)}).room)
        return room
    return None


def _outdoors(
    floor: Floor, floors: Sequence[Floor], solid: shapely.Geometry, doors: shapely.Geometry
) -> Floor:
    """A floor with no telling name, and with much of its edge bare, is a balcony if a door leads to it."""
    if floor.type or type_named(floor.name):
        return floor
    near = [
        other.outline for other in floors if other is not floor and other.outline.dwithin(floor.outline, 0.1)
    ]
    if walled_share(floor.outline, shapely.union_all([solid, *near])) > 0.65 or len(floors) == 1:
        return floor
    if floor.outline.dwithin(doors, 0.4):
        return replace(floor, type="balcony")
    return replace(floor, name=floor.name or "unwalled floor", type=OUTDOORS)
