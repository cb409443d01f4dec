"""The rooms that the benchmarks design for, and the outside judge."""

import importlib.util
import json
import sys
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import cos, radians, sin
from pathlib import Path
from typing import Any, TypeVar

import shapely

from engine.errors import RoomsmithError
from engine.home import Home
from engine.room import Opening, Point2, Room, Wall
from engine.rules.room_check import check_room
from engine.scene import Scene
from engine.scene_file import scene_from_dict, scene_from_text, scene_to_dict
from engine.scene_file.homes import home_from_dict
from engine.tables.room_types import room_types
from trainer.importing.classes import choose_table
from trainer.importing.preparation import drawable

T = TypeVar("T")
SHARED = Path(__file__).parents[2] / "shared"
TAKEN_FROM = {"office": "bedroom", "dining_room": "bedroom"}  # the flats have none of these
DOOR_WIDTH, DOOR_TOP = 0.85, 2.03


def shared_script(name: str) -> Any:
    """A script of the reference material in ../shared, which is not part of the project."""
    path = SHARED / f"{name}.py"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        sys.exit(f"This benchmark needs {path}.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def outside_judge() -> Callable[[Scene], list[tuple[str, str]]]:
    faults = shared_script("check_scenes").faults
    return lambda scene: list(faults(scene_to_dict(scene)))


def usual_room(room_type: str) -> Room:
    return Room.rectangle(room_type, *room_types()[room_type].default_size)


def measured_rooms(room_type: str) -> dict[str, Room]:
    table = tomllib.loads(Path(__file__).with_name("measured_rooms.toml").read_text(encoding="utf-8"))
    return {name: _measured_room(room_type, row) for name, row in table.get(room_type, {}).items()}


def _measured_room(room_type: str, row: dict[str, Any]) -> Room:
    turn, (x0, y0) = radians(row.get("turn", 0)), row.get("at", (0, 0))

    def placed(point: Point2) -> Point2:
        x, y = point
        return round(x0 + x * cos(turn) - y * sin(turn), 3), round(y0 + x * sin(turn) + y * cos(turn), 3)

    corners = row.get("outline") or Room.rectangle(room_type, *row["size"]).outline
    walls = [Wall(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    spans: list[Any] = [("door", *door, 0.0, DOOR_TOP) for door in row["doors"]]
    spans += [("window", *window) for window in row.get("windows", ())]
    openings = tuple(
        Opening(kind, placed(walls[wall].point(start)), placed(walls[wall].point(start + width)), bottom, top)
        for kind, wall, start, width, bottom, top in spans
    )
    return Room(room_type, tuple(map(placed, corners)), row["height"], openings)


def _scenes_in(pattern: str, room_type: str) -> Iterator[tuple[str, Scene]]:
    for path in sorted(SHARED.glob(pattern)):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if (scene := scene_from_text(line)).room.type == room_type:
                yield f"{path.stem}:{number}", scene


def simulator_rooms(room_type: str) -> Iterator[tuple[str, Room]]:
    """The iTHOR and RoboCasa rooms of a type, whatever their size. They have windows but no doors."""
    return ((name, scene.room) for name, scene in _scenes_in("rooms/*.jsonl", room_type))


def human_made_scenes(room_type: str) -> Iterator[Scene]:
    """Sweet Home 3D's and the simulators' furnished rooms, each with a way in, and pieces told by kind."""
    table = choose_table(None, "layouts", room_type)
    for pattern in ("homes/furnished_rooms.jsonl", "rooms/*.jsonl"):
        for _, scene in _scenes_in(pattern, room_type):
            yield Scene(
                scene.room if scene.room.entrances else with_door(scene.room),
                drawable(scene.pieces, table, scene.room.height),
            )


def furnished_by_people() -> dict[str, Scene]:
    """Sweet Home 3D's example rooms, by their lines in the file, each with a way in."""
    return {
        str(number): scene if scene.room.entrances else replace(scene, room=with_door(scene.room))
        for number, scene in enumerate(map(scene_from_dict, home_records("furnished_rooms")), 1)
    }


def home_records(name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (SHARED / f"homes/{name}.jsonl").read_text(encoding="utf-8").splitlines()))


def flat_scenes(room_type: str) -> dict[str, Scene]:
    """The rooms of a type in real flats, with their openings, and the fixtures that their plans show."""
    return {
        f"{number} {each['name']}": scene_from_dict(
            {"room": each["room"] | {"type": room_type}, "objects": each.get("objects", [])}
        )
        for number, flat in enumerate(home_records("flats"), 1)
        for each in flat["rooms"]
        if each["room"]["type"] == TAKEN_FROM.get(room_type, room_type)
    }


def real_flats() -> dict[str, Home]:
    """The 52 flats, with their given objects left out."""
    return {
        each["source"].partition("/")[2]: home_from_dict(
            {"rooms": [room | {"objects": []} for room in each["rooms"]]}
        )
        for each in home_records("flats")
    }


def spread(rooms: Mapping[str, T], count: int) -> dict[str, T]:
    """At most `count` of them, at even steps."""
    return dict(list(rooms.items())[:: max(1, len(rooms) // count)][:count])


def in_range(room: Room) -> bool:
    try:
        check_room(room, room_types()[room.type])
    except RoomsmithError:
        return False
    return True


def with_door(room: Room) -> Room:
    """Add a door by a corner, as far from the windows as can be. No layout has a say in it."""
    sills = shapely.MultiLineString([(window.start, window.end) for window in room.windows])
    places = [
        (wall.point(start), wall.point(start + DOOR_WIDTH))
        for wall in room.walls
        for start in (0.15, wall.length - 0.15 - DOOR_WIDTH)
    ]
    start, end = max(places, key=lambda ends: sills.distance(shapely.LineString(ends)) if room.windows else 0)
    return replace(room, openings=(*room.windows, Opening("door", start, end, 0.0, DOOR_TOP)))
