"""Daylight and lamps, as Mitsuba describes them. Radiance is scaled so that a white wall gives about 1."""

from collections.abc import Iterator, Mapping, Sequence
from math import atan2, copysign, degrees
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from engine.building.shell import SLAB
from engine.building.structure import structure_of, structures_of
from engine.camera import Camera
from engine.geometry.gaps import gap_of
from engine.geometry.mesh import Material
from engine.geometry.neighbours import THICKEST_WALL, shared_openings
from engine.home import Home, scenes_of
from engine.room import Opening, Room
from engine.scene import Scene
from engine.tables.household import is_outdoors

Plugin = dict[str, Any]

SKY, SUN, LAMP = (0.88, 0.95, 1.0), (1.0, 0.86, 0.66), (1.0, 0.66, 0.36)
SUN_ELEVATION, SUN_SKEW = 31.0, 30.0  # degrees: over the horizon, and at most from square to its window
SUN_INDOORS, SUN_OUTDOORS, OPEN_SKY = 17.0, 3.6, 1.6
ABSORBED = 0.42  # the share of light that a room's surfaces take at each bounce
BRIGHTEST_WINDOW = 45.0
SHADE_GLOW, BULB_GLOW = 2.6, 34.0  # radiance by day
LAMP_SHARE = 0.35  # of the samples of a room that has daylight
SELDOM = 0.03  # how often a room's lamps are sampled in the open air
GROUND = (0.78, 0.77, 0.75)
BEYOND_WALL = 0.03
NEIGHBOUR = 0.3  # how often the lights of a room seen through a doorway are sampled


def rgb(colour: ArrayLike, scale: float = 1.0) -> Plugin:
    """A linear colour."""
    return {"type": "rgb", "value": (np.asarray(colour, float) * scale).tolist()}


def linear(colour: ArrayLike) -> NDArray[np.float64]:
    """From sRGB, 0 to 1."""
    colour = np.asarray(colour, float)
    return np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)


def room_around(subject: Scene | Home, camera: Camera) -> str | None:
    """The name of the room that the camera is in, or in a doorway of. None for a view from outside."""
    place, scenes = shapely.Point(camera.position[:2]), scenes_of(subject)
    name = min(scenes, key=lambda name: scenes[name].room.polygon.distance(place))
    reach = THICKEST_WALL / 2 if isinstance(subject, Home) else 0.0
    room = scenes[name].room
    within = room.polygon.distance(place) <= reach and 0 < camera.position[2] < room.height
    return name if within and not (isinstance(subject, Home) and is_outdoors(room.type)) else None


def needed_power(room: Room) -> float:
    """Radiance times area that lights it to about 1."""
    return ABSORBED * (2 * room.polygon.area + room.polygon.length * room.height)


def lit_rooms(subject: Scene | Home, own: str) -> dict[str, float]:
    """That room and those that passages lead to, each with how often to sample its lights. Doors are shut."""
    pairs = shared_openings(subject) if isinstance(subject, Home) else ()
    links = [{pair.room, pair.other} for pair in pairs if pair.opening.kind == "passage"]
    rooms, weight = {own: 1.0}, NEIGHBOUR
    while beyond := {name for link in links if link & rooms.keys() for name in link} - rooms.keys():
        rooms, weight = rooms | dict.fromkeys(sorted(beyond), weight), weight * NEIGHBOUR
    return rooms


def daylight_openings(subject: Scene | Home, name: str) -> list[tuple[Opening, float]]:
    """Its windows, its glazed doors and its passages to nowhere, each with the depth of its wall."""
    room, pairs = scenes_of(subject)[name].room, shared_openings(subject) if isinstance(subject, Home) else ()
    structure = structures_of(subject)[name] if isinstance(subject, Home) else structure_of(room)
    indoors = [
        each
        for pair in pairs
        if not any(is_outdoors(scenes_of(subject)[side].room.type) for side in (pair.room, pair.other))
        for each in (pair.opening, pair.twin)
    ]
    glazed = [
        (f.opening, f.frame_depth) for f in structure.fittings if f.glazed or f.opening.kind == "window"
    ]
    return [each for each in (*glazed, *((way, 0.0) for way in room.passages)) if each[0] not in indoors]


def has_outlook(subject: Scene | Home, camera: Camera) -> bool:
    """Whether the camera is indoors, and could see out only through glass."""
    own = room_around(subject, camera)
    rooms = () if own is None else lit_rooms(subject, own)
    return {each.kind == "passage" for name in rooms for each, _ in daylight_openings(subject, name)} == {
        False
    }


def lamps(areas: Mapping[Material, float], weight: float, alone: Room | None) -> dict[Material, Plugin]:
    """The emitter of each glowing material of a room, from its area. `alone`: a room that has no other light.

    Beside daylight they are warm. Alone they are brighter, and the eye takes their colour for white.
    """
    glow = {each: BULB_GLOW if each.name == "bulb" else SHADE_GLOW for each in areas}
    radiance = {
        each: np.sqrt(linear(each.emissive)) * ((1, 1, 1) if alone else LAMP) * glow[each] for each in areas
    }
    power = {each: area * radiance[each].mean() for each, area in areas.items()}
    total = sum(power.values())
    return {
        each: {
            "type": "area",
            "radiance": rgb(radiance[each], needed_power(alone) / total if alone else 1),
            "sampling_weight": weight * power[each] / total * (1 if alone else LAMP_SHARE),
        }
        for each in areas
    }


def sky_panels(
    room: Room, openings: Sequence[tuple[Opening, float]], weight: float, origin: NDArray[np.float64]
) -> Iterator[Plugin]:
    """A clear, glowing sheet outside each opening: paths would seldom find the sky through a window."""
    areas = [each.width * (min(each.top, room.height) - each.bottom) for each, _ in openings]
    radiance = min(needed_power(room) / max(sum(areas), 1e-3), BRIGHTEST_WINDOW)
    for (opening, thickness), area in zip(openings, areas, strict=True):
        gap, half = gap_of(room, opening), area / opening.width / 2
        sill, out = gap.sill, min(gap.bulge) - thickness - BEYOND_WALL
        centre = (*sill.point(sill.length / 2, out), opening.bottom + half) - origin
        axes = (0, 0, half), (*np.multiply(sill.direction, sill.length / 2), 0), (*sill.inward, 0)
        yield {
            "type": "rectangle",
            "to_world": np.vstack([np.array([*axes, centre]).T, (0, 0, 0, 1)]),
            "bsdf": {"type": "null"},
            "emitter": {
                "type": "area",
                "radiance": rgb(SKY if thickness else (1, 0.98, 0.95), radiance),
                "sampling_weight": weight * area / sum(areas),
            },
        }


def sun_through(room: Room, openings: Sequence[Opening], camera: Camera) -> Plugin:
    """A sun that falls through the widest opening on what the camera looks at."""
    sill = gap_of(room, max(openings, key=lambda opening: opening.width)).sill
    x, y = room.polygon.centroid.coords[0] + camera.pose[:2, 2] * 0.5
    along, out = sill.locate((x, y))
    skew = degrees(atan2(sill.length / 2 - along, out))
    skew = copysign(min(max(abs(skew), SUN_SKEW / 2), SUN_SKEW), skew)  # square light is dull
    return _sun(degrees(atan2(sill.inward[1], sill.inward[0])) + skew, SUN_ELEVATION, SUN_INDOORS)


def _sun(bearing: float, elevation: float, irradiance: float) -> Plugin:
    direction = Camera((0, 0, 0), bearing, -elevation).pose[:3, 2]
    colour = rgb(SUN, irradiance)
    return {"type": "directional", "direction": direction, "irradiance": colour, "sampling_weight": 0.4}


def bare_bulb(room: Room, weight: float, origin: NDArray[np.float64]) -> Plugin:
    """Unseen, for a room that has neither a window nor a lamp."""
    position = (*room.polygon.point_on_surface().coords[0], room.height * 0.8) - origin
    intensity = rgb((1, 0.95, 0.88), needed_power(room) / 4)
    return {"type": "point", "position": position, "intensity": intensity, "sampling_weight": weight}


def open_air(camera: Camera) -> dict[str, Plugin]:
    """For a cut-away view: an even sky, a high sun over the camera's shoulder, and the ground."""
    level = np.array([[1e3, 0, 0, 0], [0, 1e3, 0, 0], [0, 0, 1, -SLAB - 0.002], [0, 0, 0, 1]])
    paint = {"type": "diffuse", "reflectance": rgb(GROUND)}
    return {
        "sky": {"type": "constant", "radiance": rgb(SKY, OPEN_SKY)},
        "sun": _sun(camera.yaw - 45, 52, SUN_OUTDOORS),
        "ground": {"type": "rectangle", "to_world": level, "bsdf": paint},
    }
