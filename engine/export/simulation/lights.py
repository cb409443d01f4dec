"""Point lights for the lamps of a room, and for a room that has none overhead."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from shapely.ops import polylabel

from engine.export.common import moved
from engine.geometry.mesh import Colour, Node
from engine.home import Home, scenes_of
from engine.room import Point3
from engine.scene import Scene
from engine.tables.household import is_outdoors

WARM: Colour = (1.0, 0.86, 0.7)  # linear
OVERHEAD = 200.0  # lumens for each square metre of floor
LAMP = 250.0  # lumens of a lamp that stands, or hangs on a wall
OFF_SHADE = 0.08  # a light within a shade would only cast its shadow
UNDER_CEILING = 0.5


class PointLight(NamedTuple):
    """It shines evenly, in the colour `WARM`."""

    position: Point3  # in the scene's coordinates
    lumens: float
    room: str
    lamp: Node | None = None


def lights_of(nodes: Sequence[Node], subject: Scene | Home) -> list[PointLight]:
    """The brightest first, as some renderers show only a few."""
    lamps = [node for node in nodes if node.label == "lamp" and node.parts]
    lights = (
        light
        for name, scene in scenes_of(subject).items()
        for light in _room_lights(name, scene, [lamp for lamp in lamps if lamp.room == name])
    )
    return sorted(lights, key=lambda light: -light.lumens)


def _room_lights(name: str, scene: Scene, lamps: Sequence[Node]) -> Iterator[PointLight]:
    room, overhead = scene.room, sum(lamp.overhead for lamp in lamps)
    lumens = OVERHEAD * room.polygon.area
    for lamp in lamps:
        glowing = [part for part in lamp.parts if any(part.material.emissive)] or lamp.parts
        points = moved(np.concatenate([part.vertices for part in glowing]), lamp.matrix)
        low, high = points.min(0), points.max(0)
        x, y, _ = ((low + high) / 2).tolist()
        hangs = lamp.overhead or high[2] + 2 * OFF_SHADE > room.height
        z = float(low[2] - OFF_SHADE if hangs else high[2] + OFF_SHADE)
        yield PointLight((x, y, z), lumens / overhead if lamp.overhead else LAMP, name, lamp)
    if not (overhead or is_outdoors(room.type)):
        middle = polylabel(room.polygon, 0.1)
        yield PointLight((middle.x, middle.y, room.height - UNDER_CEILING), lumens, name)
