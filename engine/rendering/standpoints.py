"""Cameras where a person or a robot could stand, and that see something."""

from collections.abc import Sequence
from math import atan2, degrees, dist, pi

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon

from engine.camera import Camera
from engine.props import floor_props
from engine.rendering.triangles import Triangles, pixel_rays
from engine.rules.walking import BODY_RADIUS, walkable_floor
from engine.scene import Scene

PERSON = (1.35, 1.7)  # metres from the floor to the eyes
UNDER_CEILING = 0.15
HEADROOM = 0.1  # over a camera
STEPS_OVER = 0.03  # the height of what is no obstacle, such as a rug
AIM = 1.05  # the height, over the room's centre, that cameras tilt towards
PITCHES = (-30.0, 15.0)
TURN, TILT = 40.0, 11.0  # degrees of chance. An import keeps cameras within 45° of facing the centre.
TRIES = 12
PROBE = (16, 12)  # the image by which a try is judged
NEAR = 0.6  # metres; what is nearer blocks the view
GOOD_SHARE, GOOD_COUNT = 0.15, 2  # of the image that furniture fills, and of the things in it
GOLDEN_ANGLE = pi * (3 - 5**0.5)


def free_floor(scene: Scene, height: float) -> Polygon:
    """Where the centre of a body can walk to, with nothing near it below a camera at `height` metres.

    It is within the room if any of it is: a kitchen niche has only the floor before it.
    """
    things = [*scene.pieces, *floor_props(scene), *(prop for prop in scene.props if prop.on_floor)]
    taken = [thing.polygon for thing in things if thing.top > STEPS_OVER and thing.bottom < height + HEADROOM]
    inside, taken = scene.room.polygon, shapely.union_all(taken)
    walked = walkable_floor(scene.room, scene.pieces) - taken.buffer(BODY_RADIUS, quad_segs=2)
    squeezed = (inside - taken).buffer(-BODY_RADIUS / 4)
    choices = walked & inside.buffer(-BODY_RADIUS), walked, squeezed
    return next((floor for floor in choices if floor.area > 1e-4), inside)


def points_on(floor: Polygon, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """[count, 2], evenly at random."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(floor))
    corners, areas = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3], shapely.area(triangles)
    chosen = corners[rng.choice(len(areas), count, p=areas / areas.sum())]
    return (chosen * rng.dirichlet((1, 1, 1), count)[..., None]).sum(1)


def sample_standpoints(
    scene: Scene,
    triangles: Triangles,
    is_content: NDArray[np.bool_],
    numbers: Sequence[int],
    seed: Sequence[int],
    fov: float,
    heights: tuple[float, float],
    aspect: float,
) -> list[Camera]:
    """Camera number n depends on no other, and consecutive ones go round the room.

    `is_content` tells the nodes that are worth seeing, with a last False for nothing.
    """
    room, cameras = scene.room, []
    low, high = (min(height, room.height - UNDER_CEILING) for height in heights)
    centre, rng = room.polygon.centroid.coords[0], np.random.default_rng(seed)
    places, start = points_on(free_floor(scene, high), 512, rng), rng.uniform(0, 2 * pi)
    away = places - centre
    probe = PROBE[0], min(max(round(PROBE[0] / aspect), 4), 2 * PROBE[0])
    for number in numbers:
        rng = np.random.default_rng([*seed, number])
        side = np.cos(np.arctan2(away[:, 1], away[:, 0]) - start - number * GOLDEN_ANGLE)
        odds = ((away**2).sum(1) + 0.05) * np.exp(2.5 * side)  # one sees more from the edge
        tried = {}
        for x, y in rng.choice(places, TRIES, p=odds / odds.sum()).tolist():
            z = rng.uniform(low, high)
            yaw = degrees(atan2(centre[1] - y, centre[0] - x)) + rng.uniform(-TURN, TURN)
            pitch = degrees(atan2(AIM - z, dist((x, y), centre) + 1)) + rng.uniform(-TILT, TILT)
            camera = Camera((x, y, z), yaw % 360, float(np.clip(pitch, *PITCHES)), fov)
            hits = triangles.cast(triangles.local(camera.position), pixel_rays(camera, probe).T)
            nodes, near = triangles.node[hits.triangle], hits.distance < min(NEAR, z)
            seen = nodes[is_content[nodes] & ~near]
            filled = min(len(seen) / len(nodes) / GOOD_SHARE, 1) + min(len(set(seen)) / GOOD_COUNT, 1)
            tried[camera] = filled / 2 - 3 * max(near.mean() - 0.08, 0) - max((nodes < 0).mean() - 0.3, 0)
            if tried[camera] >= 1:
                break
        cameras.append(max(tried, key=tried.__getitem__))
    return cameras
