"""The one description of bodies, lights and cameras that MJCF, USD and GLB are written from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import radians, tan

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.camera import Camera
from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.export.simulation.door_stops import with_door_stops
from engine.export.simulation.lights import PointLight, lights_of
from engine.export.simulation.links import Link, links_of
from engine.export.simulation.navigation import Navigation, navigation_of
from engine.export.simulation.squeezing import squeezed
from engine.geometry.mesh import Node
from engine.home import Home, scenes_of
from engine.props import props_of
from engine.rendering.instances import instances_of
from engine.scene import Scene

FRICTION, GRIP = 0.6, 0.9  # coefficients: of most things, and of those in `GRIPPING`
GRIPPING = ("floor", "bed", "sofa", "pillow")
EYES, FIELD_OF_VIEW = 1.45, 60.0  # metres, and degrees across a square picture


@dataclass(frozen=True, eq=False)
class RigidBody:
    """A piece, a prop or a part of the shell. It is free if its node has a mass, and static otherwise."""

    name: str  # the scene file's; in a home, `<room>_<name>`. `World.names` makes it unique.
    node: Node
    facts: dict[str, str]  # label and role ("piece", "prop" or "shell"); kind, room, host and inside, if any
    host: Node | None = None

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return links_of(self.node)

    @property
    def friction(self) -> float:
        return GRIP if self.facts["label"] in GRIPPING else FRICTION


@dataclass(frozen=True)
class World:
    """Metres, Z up, in the scene's coordinates."""

    bodies: tuple[RigidBody, ...]
    lights: tuple[PointLight, ...]
    navigation: Navigation
    cameras: dict[str, Camera]

    def names(self, allowed: Callable[[str], str], reserved: Sequence[str] = ()) -> dict[Node, str]:
        """Unique, and as a format has them `allowed`. Pieces and props that need no change keep theirs."""
        taken = set(reserved)
        order = sorted(self.bodies, key=lambda b: (allowed(b.name) != b.name, b.facts["role"] == "shell"))
        names = {body.node: name for body in order if _claims(name := allowed(body.name), taken)}
        return names | {b.node: numbered(allowed(b.name), taken) for b in order if b.node not in names}


def _claims(name: str, taken: set[str]) -> bool:
    is_free = name not in taken
    taken.add(name)
    return is_free


def numbered(name: str, taken: set[str]) -> str:
    """`name`, with a number if it is in `taken`, which it joins. Letter case counts."""
    result, number = name, 1
    while not _claims(result, taken):
        number += 1
        result = f"{name}_{number}"
    return result


def world_of(nodes: Sequence[Node], subject: Scene | Home, catalogue: Catalogue) -> World:
    """`nodes` are those that `assemble` gives with `physical`. Raises InputError for a home with no rooms."""
    if not (scenes := scenes_of(subject)):
        raise InputError("There are no rooms to export.")
    nodes = squeezed(with_door_stops(nodes, subject) if isinstance(subject, Home) else nodes)
    inside = {(room, prop.name): prop.inside for room, scene in scenes.items() for prop in props_of(scene)}
    pieces = {(node.room, node.own_name): node for node in nodes if node.role == "piece"}
    bodies = []
    for node, each in zip(nodes, instances_of(nodes, subject, catalogue), strict=True):
        name, host = node.name, pieces.get((node.room, each.host or ""))
        facts = {"label": each.label, "role": each.role, "kind": each.kind, "room": each.room}
        if each.role == "prop":
            name = f"{node.room}_{each.name}" if node.room else each.name
            facts |= {"host": host.name if host else None, "inside": inside[node.room, each.name]}
        bodies.append(RigidBody(name, node, {key: text for key, text in facts.items() if text}, host))
    navigation = navigation_of(nodes, subject)
    return World(tuple(bodies), tuple(lights_of(nodes, subject)), navigation, _cameras(subject, navigation))


def _cameras(subject: Scene | Home, navigation: Navigation) -> dict[str, Camera]:
    rooms = [scene.room for scene in scenes_of(subject).values()]
    left, front, right, back = shapely.bounds(navigation.floor).tolist()
    x, y = (left + right) / 2, (front + back) / 2
    away = max(right - left, back - front) / 2 / tan(radians(FIELD_OF_VIEW / 2))
    overview = Camera((x, y, max(room.height for room in rooms) + away), 90, -90, FIELD_OF_VIEW)
    spawn = shapely.Point(navigation.spawn)
    middle = min(rooms, key=lambda room: room.polygon.distance(spawn)).polygon.centroid
    entrance = Camera((*navigation.spawn, EYES), navigation.yaw, -15, FIELD_OF_VIEW)
    if middle.distance(spawn) > 1:
        entrance = Camera.looking_at(entrance.position, (middle.x, middle.y, EYES - 0.45), FIELD_OF_VIEW)
    return {"entrance": entrance, "overview": overview}


def view_matrix(camera: Camera) -> NDArray[np.float64]:
    """[4, 4], camera to scene, for one that looks along its -Z with Y up, as in MuJoCo, USD and glTF."""
    return camera.pose * (1, -1, -1, 1)
