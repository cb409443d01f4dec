"""Where a photographer would stand in a room."""

from math import atan2, degrees, sqrt

import numpy as np
import shapely

from engine.camera import Camera
from engine.home import Home, scenes_of
from engine.rendering.frames import Renderer
from engine.rendering.standpoints import free_floor, points_on
from engine.rendering.triangles import Size, pixel_rays
from engine.room import Point2
from engine.scene import Scene
from engine.tables.room_types import room_type_for

HEIGHT = 1.3  # metres: lower than an eye, as interiors are usually taken
FROM_WALL, FROM_FURNITURE = 0.12, 0.2
PLACES, TURNS = 60, (-30, -20, -10, 0, 10, 20, 30)  # degrees from facing the middle of the furniture
PROBE_WIDTH = 24
NEAR = 1.1  # metres; what is nearer looms


def main_room(subject: Scene | Home) -> str:
    """The name of the room that has the most furniture."""
    scenes = scenes_of(subject)
    return max(scenes, key=lambda name: sum(sqrt(p.polygon.area) for p in scenes[name].pieces), default="")


def best_camera(renderer: Renderer, room: str, size: Size, fov: float | None = None) -> Camera:
    """The view that shows the most of the furniture from its front, with a window, and nothing in the way."""
    scene, triangles = renderer.scenes[room], renderer.triangles
    floor, probe = scene.room.polygon, (PROBE_WIDTH, max(4, round(PROBE_WIDTH * size[1] / size[0])))
    probe = probe[0], min(probe[1], 3 * PROBE_WIDTH)
    longer = float(np.interp(floor.area, (3, 8, 20), (96, 84, 76)))  # a small room needs a wide lens
    fov = fov or 2 * degrees(atan2(np.tan(np.radians(longer / 2)), max(1, size[1] / size[0])))
    height, pitch = min(HEIGHT, scene.room.height / 2), float(np.interp(floor.area, (3, 14), (-13, -6.5)))

    pieces, main = {piece.name: piece for piece in scene.pieces}, {*room_type_for(scene.room.type).main}
    worth, fronts = np.zeros(len(renderer.instances) + 1), np.zeros((len(renderer.instances) + 1, 2))
    is_main = np.zeros(len(worth), bool)
    for number, instance in enumerate(renderer.instances):
        if (instance.room or "") != room:
            continue
        if piece := pieces.get(instance.name) if instance.role == "piece" else None:
            is_main[number] = bool(piece.names & main) and piece.kind != "wardrobe"
            worth[number] = 3.0 if is_main[number] else 0.6 if piece.top > 1.8 and piece.on_floor else 1.0
            fronts[number] = piece.front if piece.rule.has_front else (0, 0)
        else:
            worth[number] = {"window": 1.6, "plant": 0.8, "door": -0.3}.get(instance.label, 0.0)

    def merit(camera: Camera) -> float:
        hits = triangles.cast(triangles.local(camera.position), pixel_rays(camera, probe).T)
        nodes = (triangles.node[hits.triangle] % len(worth)).reshape(probe[::-1])
        shares = np.bincount(nodes.ravel(), minlength=len(worth)) / nodes.size
        cropped = np.isin(np.arange(len(worth)), np.r_[nodes[:, 0], nodes[:, -1], nodes[-1]])
        facing = 1 - 0.5 * fronts @ camera.pose[:2, 2] - 0.5 * fronts.any(1)
        shown = worth * facing * np.sqrt(shares.clip(max=0.12)) * np.where(cropped, 0.55, 1)
        looming = (1 - hits.distance / NEAR).clip(0).mean()
        depth = np.log(hits.distance[hits.triangle >= 0].clip(0.1, 6)).sum() / nodes.size
        return float(shown.sum() + 0.8 * depth - 9 * looming - 3 * shares[-1])

    middle = np.mean([piece.position[:2] for piece in scene.pieces] or floor.centroid.coords, 0)
    cameras = [
        Camera((x, y, height), (degrees(atan2(middle[1] - y, middle[0] - x)) + turn) % 360, pitch, fov)
        for x, y in _places(scene, height)
        for turn in TURNS
    ]
    return max(cameras, key=merit)


def _places(scene: Scene, height: float) -> list[Point2]:
    """A tripod fits where a person does not, such as over the corner of a table."""
    tall = [
        piece.polygon for piece in scene.pieces if piece.top > height - 0.4 and piece.bottom < height + 0.3
    ]
    floor = scene.room.polygon.buffer(-FROM_WALL, join_style="mitre")
    floor -= shapely.union_all(tall).buffer(FROM_FURNITURE, quad_segs=1)
    edge = (
        shapely.line_interpolate_point(floor.boundary, np.arange(PLACES) / PLACES, normalized=True)
        if floor.area
        else []
    )
    others = points_on(free_floor(scene, height), PLACES // 5, np.random.default_rng(0))
    places = [*shapely.get_coordinates(edge).tolist(), *others.tolist()]
    # A niche is seen from the room that it opens on.
    for way in scene.room.passages:
        outside = (way.sill.point(way.width * along, out) for along in (0.2, 0.5, 0.8) for out in (-2.4, 2.4))
        places += [place for place in outside if floor.area < 0.3 * way.width]
    return [(x, y) for x, y in places]
