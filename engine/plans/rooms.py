"""From what a reader found to a room or a home."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from engine.errors import InputError
from engine.home import MAX_ROOMS, Home
from engine.joining import joined
from engine.plans.guessing import guessed_types, type_named
from engine.plans.openings import open_edges, with_openings
from engine.plans.plan import Plan
from engine.plans.survey import Floor, Survey
from engine.plans.tracing import masonry
from engine.room import Room
from engine.rules.room_check import check_room
from engine.scene import Scene, free_name
from engine.tables.room_types import DEFAULT_HEIGHT


def plan_of(survey: Survey, levels: Sequence[str] = (), level: str | None = None) -> Plan:
    """A scene if the survey has one floor, else a home. Raises InputError if it has none."""
    if not survey.floors:
        raise InputError("Its walls enclose no room.")
    if len(survey.floors) > MAX_ROOMS:
        raise InputError(f"It has {len(survey.floors):,} rooms on a level; the most is {MAX_ROOMS}.")
    floors = {str(n): _labelled(floor, survey) for n, floor in enumerate(survey.floors)}
    rooms = {
        key: Room(
            floor.type or type_named(floor.name) or "",
            tuple(floor.outline.exterior.coords)[:-1],
            floor.height or survey.height or DEFAULT_HEIGHT,
        )
        for key, floor in floors.items()
    }
    for room in rooms.values():
        check_room(room)
    solids = masonry(survey.walls)
    edges = [edge for room in rooms.values() for edge in open_edges(room, solids)] if survey.walls else []
    rooms, _ = with_openings(rooms, [*survey.openings, *edges])
    scenes = {key: Scene(room, ()) for key, room in rooms.items()}
    guesses, named, guessed = guessed_types(scenes), dict[str, Scene](), []
    for key, scene in scenes.items():
        room = replace(scene.room, type=guesses.get(key, scene.room.type))
        name = floors[key].name
        name = name if name and name not in named else free_name(name or room.type, named)
        named[name] = replace(scene, room=room)
        guessed += [name] * (key in guesses)
    notes, levels = survey.notes, tuple(levels) * (len(levels) > 1)
    if len(named) == 1:
        scene = replace(*named.values(), notes=notes)
        return Plan(scene, levels, level, ("",) * len(guessed), notes, imported=True)
    return Plan(
        replace(joined(Home(named)), notes=notes), levels, level, tuple(guessed), notes, imported=True
    )


def _labelled(floor: Floor, survey: Survey) -> Floor:
    inside = (text for text, at in survey.labels if shapely.contains_xy(floor.outline, *at))
    return replace(floor, name=floor.name or next(filter(type_named, inside), ""))
