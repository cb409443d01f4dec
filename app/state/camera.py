"""Cameras, and what lies under the pointer. Degrees and metres, in the room's coordinates."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import ceil, dist, hypot, inf, radians, tan

import numpy as np
from shapely import LineString, Point, shortest_line

from app.render.boxes import box_of
from app.render.views import (
    ELEVATION,
    RenderCamera,
    Vector,
    axes,
    best_azimuth,
    heading,
    orbit_view,
    vertical_fov,
)
from app.state.walking import FROM_WALL, room_at, walkable
from engine.geometry.mesh import Node
from engine.geometry.neighbours import Plan
from engine.home import Home
from engine.room import Point2, Point3, Room, Wall
from engine.scene import Scene

MARGIN = 1.07
EYE_HEIGHT = 1.5
EYE_FOV = 92.0  # horizontal


@dataclass(frozen=True, eq=False)
class Ray:
    origin: Vector
    direction: Vector

    def at_height(self, z: float) -> Point2 | None:
        reach = (z - self.origin[2]) / self.direction[2] if abs(self.direction[2]) > 1e-3 else -1.0
        x, y, _ = (self.origin + reach * self.direction).tolist()
        return (x, y) if reach > 0 else None

    def reach(self, point: Vector) -> float:
        """Metres along it."""
        return float((point - self.origin) @ self.direction)

    def on_walls(self, walls: Iterable[Wall], out: float) -> tuple[Wall, float, float] | None:
        """Of the walls that face it, moved `out` metres in: the one it meets, and how far along and up."""
        hits = []
        for wall in walls:
            approach = -float(self.direction[:2] @ wall.inward)
            away = wall.locate((self.origin[0], self.origin[1]))[1] - out
            if approach > 1e-3 and away > 0:
                x, y, z = (self.origin + away / approach * self.direction).tolist()
                along = wall.locate((x, y))[0]
                hits.append(((max(-along, along - wall.length, 0), away / approach), (wall, along, z)))
        return min(hits, key=lambda hit: hit[0])[1] if hits else None


@dataclass(frozen=True, eq=False)
class Lens:
    """A camera on a picture, whose coordinates run 0..1 from the top left, so pixels never matter."""

    position: Vector
    focus: Vector
    fov: float  # vertical
    aspect: float

    @cached_property
    def _axes(self) -> Vector:
        forward, half = self.focus - self.position, tan(radians(self.fov) / 2)
        return axes(forward / np.linalg.norm(forward)) * np.array([[half * self.aspect], [half], [1.0]])

    @property
    def view(self) -> RenderCamera:
        return RenderCamera(tuple(self.position.tolist()), tuple(self.focus.tolist()), self.fov)

    def ray(self, x: float, y: float) -> Ray:
        direction = np.array([2 * x - 1, 1 - 2 * y, 1.0]) @ self._axes
        return Ray(self.position, direction / np.linalg.norm(direction))


@dataclass(frozen=True)
class Orbit:
    """Relative to the room, so that it stays framed as the room or the window changes."""

    turn: float = 0.0
    elevation: float = ELEVATION
    zoom: float = 1.0
    shift: Point2 = (0.0, 0.0)  # right and up, in picture heights at zoom 1

    def turned(self, left: float, up: float) -> "Orbit":
        return replace(self, turn=self.turn + left, elevation=min(max(self.elevation + up, 4.0), 89.0))

    def zoomed(self, factor: float) -> "Orbit":
        return replace(self, zoom=min(max(self.zoom * factor, 0.5), 6.0))

    def panned(self, right: float, up: float) -> "Orbit":
        x, y = np.clip(np.add(self.shift, np.divide((right, up), self.zoom)), -1, 1).tolist()
        return replace(self, shift=(x, y))

    def lens(self, place: Room | Home, aspect: float, azimuth: float) -> Lens:
        """Fitted from `azimuth` alone, so that the size does not pump as the camera turns from there."""
        view = _fitted(place.plan if isinstance(place, Home) else place, aspect, azimuth)
        distance, away = (
            MARGIN * dist(view.position, view.focus),
            heading(azimuth + self.turn, self.elevation),
        )
        centre = view.focus + self.shift @ axes(-away)[:2] * 2 * tan(radians(view.fov) / 2) * distance
        return Lens(centre + away * distance / self.zoom, centre, view.fov, aspect)


def azimuth_of(home: Home) -> float:
    """By its walls alone, so that all designs of a home are seen from one side."""
    return best_azimuth(Home.empty(dict(home.plan)))


@lru_cache(maxsize=4)  # every move of the pointer asks
def _fitted(place: Room | Plan, aspect: float, azimuth: float) -> RenderCamera:
    empty = Scene(place, ()) if isinstance(place, Room) else Home.empty(dict(place))
    return orbit_view(empty, aspect, azimuth=azimuth)


@dataclass(frozen=True)
class Eye:
    """A person standing in the room. At `yaw` 0 they look along +X."""

    place: Point2
    yaw: float
    pitch: float = -12.0

    def turned(self, left: float, up: float) -> "Eye":
        return replace(self, yaw=(self.yaw + left) % 360, pitch=min(max(self.pitch + up, -70.0), 60.0))

    def placed(self, place: Room | Home, point: Point2) -> "Eye":
        """As near to `point` as the walls allow."""
        x, y = shortest_line(walkable(place), Point(point)).coords[0]
        return replace(self, place=(x, y))

    def walked(self, place: Room | Home, ahead: float, left: float = 0.0) -> "Eye":
        """In steps too short to cross a wall, along which one slides."""
        eye, steps = self, max(ceil(1.5 * hypot(ahead, left) / FROM_WALL), 1)
        x, y, _ = (heading(self.yaw, 0) * ahead + heading(self.yaw + 90, 0) * left) / steps
        for _ in range(steps):
            eye = eye.placed(place, (eye.place[0] + x, eye.place[1] + y))
        return eye

    def position(self, place: Room | Home) -> Point3:
        rooms = [room for _, room in place.plan] if isinstance(place, Home) else [place]
        return *self.place, min([EYE_HEIGHT, *(room.height - 0.2 for room in rooms)])

    def lens(self, place: Room | Home, aspect: float) -> Lens:
        position = np.array(self.position(place))
        fov = min(vertical_fov(EYE_FOV, aspect), 80.0)
        return Lens(position, position + heading(self.yaw, self.pitch), fov, aspect)


def room_on(home: Home, nodes: Iterable[Node], ray: Ray) -> str | None:
    """The room whose furniture or floor the ray meets."""
    if not (foot := ray.at_height(0.0)):
        return None
    top = ray.at_height(max(room.height for _, room in home.plan)) or ray.origin[:2]
    track = LineString([top, foot])
    crossed = {name for name, room in home.plan if room.polygon.intersects(track)}
    hit = first_hit((node for node in nodes if node.role == "piece" and node.room in crossed), ray)
    return hit[0].room if hit else room_at(home, foot)


def pick(nodes: Iterable[Node], ray: Ray, apart: Container[str] = ()) -> tuple[str, Vector] | None:
    """The nearest piece that the ray meets, and where. A prop not named in `apart` counts as its host."""
    if not (hit := first_hit((n for n in nodes if n.role == "piece" or (n.role == "decor" and n.host)), ray)):
        return None
    node, point = hit
    is_apart = node.role == "decor" and node.name.removeprefix("decor_") in apart
    return node.name.removeprefix("decor_") if is_apart else node.host or node.name, point


def first_hit(nodes: Iterable[Node], ray: Ray, within: float = inf) -> tuple[Node, Vector] | None:
    """The nearest node that the ray meets `within` so many metres, and where."""
    nearest, found = within, None
    for node in nodes:
        rotation = node.matrix[:3, :3]
        origin, direction = (ray.origin - node.matrix[:3, 3]) @ rotation, ray.direction @ rotation
        near, far = np.sort((box_of(node) - origin) / np.where(direction, direction, 1e-12), 0)
        if near.max() > min(far.min() + 1e-6, nearest):
            continue
        # Seen along the ray, it is the point (0, 0), and a triangle is hit if it covers that point.
        side = np.cross(direction, np.eye(3)[np.abs(direction).argmin()])
        basis = np.array([side, np.cross(direction, side), direction]).T
        for part in node.parts:
            seen = (part.vertices - origin) @ basis
            if (seen[:, :2].min(0) > 0).any() or (seen[:, :2].max(0) < 0).any():
                continue
            x, y, depth = seen[part.faces].transpose(2, 0, 1)
            shares = np.roll(x, -1, 1) * np.roll(y, 1, 1) - np.roll(x, 1, 1) * np.roll(y, -1, 1)
            area = shares.sum(1)
            hit = (shares * area[:, None] >= 0).all(1) & (np.abs(area) > 1e-12)
            reaches = (shares[hit] * depth[hit]).sum(1) / area[hit]
            if (reach := reaches[reaches > 0].min(initial=inf)) < nearest:
                nearest, found = reach, node
    return (found, ray.origin + nearest * ray.direction) if found else None
