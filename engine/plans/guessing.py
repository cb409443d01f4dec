"""A room's type, from its name, from what stands in it, or from its size and its doors."""

from collections.abc import Collection, Mapping, Sequence

import shapely

from engine.geometry.neighbours import shared_openings
from engine.home import Home
from engine.plans.names import meanings
from engine.room import Room
from engine.scene import Piece, Scene
from engine.tables.room_types import name_meant, room_types

OUTDOORS = "outdoors"  # a garden or a roof, which is no room at all
LARGEST_KITCHEN = 22.0  # square metres


def type_named(name: str) -> str | None:
    """The type that a room's name gives, which may have no model; None if it gives none."""
    if name_meant(name) in room_types():
        return name_meant(name)
    found = meanings(name, "plan_rooms")
    if "living_room" in found and not {"balcony", OUTDOORS, "storeroom"} & {*found}:
        return "studio" if "bedroom" in found else "living_room"
    # A "bedroom closet" is a closet, and a "kitchen diner" a kitchen.
    first = (OUTDOORS, "balcony", "closet", "bathroom", "storeroom", "hall", "kitchen")
    return next((each for each in (*first, *found) if each in found), None)


def type_furnished(pieces: Sequence[Piece], area: float) -> str | None:
    """The type that the fixtures and furniture of a room of so many square metres give, if they do."""
    names = {name for piece in pieces for name in piece.names}
    washes = bool(names & {"toilet", "bathtub", "shower"})
    cooks = bool(names & {"stove", "dishwasher", "hood", "kitchen_base", "kitchen_wall", "kitchen_island"})
    cooks |= any(piece.label == "sink" and piece.kind == "sink" for piece in pieces)
    worktops = (p for p in pieces if p.label == "cabinet" and not p.kind and 0.85 <= p.top <= 0.95)
    cooks |= sum(piece.polygon.area for piece in worktops) > 0.7
    if "bed" in names:
        return "studio" if cooks or ("sofa" in names and area > 25) else "bedroom"
    if washes:
        return "bathroom"
    if cooks:
        return "living_room" if "sofa" in names or area > LARGEST_KITCHEN else "kitchen"
    if "sofa" in names:
        return "office" if "desk" in names and area < 14 else "living_room"
    if "sink" in names and area < 8:
        return "bathroom"
    if "washing_machine" in names and area < 18:
        return "laundry"
    if sum(piece.polygon.area for piece in pieces if piece.label == "stairs") > area / 3:
        return "stairs"
    if "desk" in names and area < 20:
        return "office"
    if "dining_table" in names and sum(piece.label == "chair" for piece in pieces) > 2:
        return "dining_room" if area < LARGEST_KITCHEN else "living_room"
    return "living_room" if "armchair" in names and names & {"piano", "fireplace", "television"} else None


def guessed_types(scenes: Mapping[str, Scene], level: str = "") -> dict[str, str]:
    """For the rooms whose type is "". Each is judged among the others: a home has one living room.

    On a `level` that is called a cellar or an attic, an empty room is a storeroom.
    """
    open_ = {name: scene for name, scene in scenes.items() if not scene.room.type}
    types = {name: type_furnished(scene.pieces, scene.room.polygon.area) for name, scene in open_.items()}
    guesses = {name: found for name, found in types.items() if found}
    rooms = {name: scene.room for name, scene in scenes.items()}
    shared = shared_openings(Home.empty(rooms))
    inner = {side for pair in shared for side in (pair[:2], pair[2:])}
    glazed = {name for name, opening in inner if opening.kind == "window" or opening.swing == "slide"}
    lit = {name for name, room in rooms.items() if any((name, each) not in inner for each in room.windows)}
    known = {*guesses.values(), *(room.type for room in rooms.values())}
    for name in sorted(open_.keys() - guesses.keys(), key=lambda name: (-rooms[name].polygon.area, name)):
        room = rooms[name]
        beyond = [b if a == name else a for a, _, b, _ in shared if name in (a, b)]
        # Other rooms look onto a balcony, and it has no windows of its own.
        if name in glazed - lit and all(rooms[each].polygon.area > room.polygon.area for each in beyond):
            shaped = "balcony"
        elif len(rooms) == 1:
            shaped = _type_alone(room)
        else:
            shaped = _type_shaped(room, name in lit | glazed or not lit, known)
        guesses[name] = "storeroom" if type_named(level) == "storeroom" and shaped != "hall" else shaped
        known.add(guesses[name])
    return guesses


def _width(room: Room) -> float:
    """Of the largest circle in it."""
    return 2 * shapely.maximum_inscribed_circle(room.polygon, 0.02).length


def _type_alone(room: Room) -> str:
    if _width(room) > 2.2:
        return "living_room" if room.polygon.area > 18 else "bedroom"
    return "hall" if len(room.entrances) > 1 else "bathroom"


def _type_shaped(room: Room, has_daylight: bool, known: Collection[str]) -> str:
    """`known` are the types of the larger rooms, and of those that are named or furnished."""
    area, width, ways = room.polygon.area, _width(room), len(room.entrances)
    if area > 15 and width > 2.6 and has_daylight and not {"living_room", "studio"} & {*known}:
        return "living_room"
    if (
        "kitchen" not in known
        and room.passages
        and not room.doors
        and 3 < area < LARGEST_KITCHEN
        and width > 1.5
    ):
        return "kitchen"
    if ways > 1 and (not has_daylight or width < 1.6 or (ways > 3 and width < 2.6)):
        return "hall"
    if area < 1.2 or not ways:
        return "storeroom"
    if "kitchen" not in known and has_daylight and 5 < area < 14 and width < 2.6:
        return "kitchen"
    if area < 7 or width < 2.0:
        return "storeroom" if "bathroom" in known and area < 2.8 else "bathroom"
    return "dining_room" if room.passages and not room.doors else "bedroom"
