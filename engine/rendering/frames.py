"""Colour, depth and masks of a room or a home, all from one ray through each pixel's centre."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from shapely import Point

from engine.building.assembly import assemble
from engine.camera import Camera, focal_length
from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.home import Home, scenes_of
from engine.rendering.instances import class_names, instances_of
from engine.rendering.shading import colour_of_rays, light_points
from engine.rendering.standpoints import PERSON, sample_standpoints
from engine.rendering.triangles import Size, Triangles, pixel_rays
from engine.scene import Scene

SIZE = (320, 240)
FOV = 90.0
SIDES = (18, 4096)  # pixels; an import takes no smaller frame
FOVS = (10.0, 150.0)
MOST_IDS = 65535


@dataclass(frozen=True, eq=False)
class RenderedFrame:
    """Images [H, W], with rows from the top. Each is 0 where a ray leaves the building."""

    camera: Camera
    depth: NDArray[np.float32]  # metres along the optical axis
    labels: NDArray[np.uint16]  # i is `Renderer.classes[i - 1]`
    instances: NDArray[np.uint16]  # i is `Renderer.instances[i - 1]`
    colour: NDArray[np.uint8] | None  # [H, W, 3] sRGB

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """[3, 3] in pixels. The centre of the top left pixel is (0, 0)."""
        height, width = self.depth.shape
        focal = focal_length(self.camera.fov, width)
        return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])


def check_image_size(size: Size) -> None:
    """Raises InputError unless both sides are whole numbers within `SIDES`."""
    if len(size) != 2 or not all(isinstance(side, int) and SIDES[0] <= side <= SIDES[1] for side in size):
        asked = "x".join(map(str, size))
        raise InputError(f"An image's sides must be {SIDES[0]} to {SIDES[1]} pixels, not {asked}.")


def check_fov(fov: float) -> None:
    """Raises InputError unless it is within `FOVS`."""
    if not FOVS[0] <= fov <= FOVS[1]:
        raise InputError(f"The field of view must be {FOVS[0]:g}° to {FOVS[1]:g}°, not {fov:g}°.")


def check_room_name(subject: Scene | Home, room: str) -> None:
    """Raises InputError unless it has a room of that name."""
    if room not in scenes_of(subject):
        choice = f"choose from {', '.join(subject.rooms)}" if isinstance(subject, Home) else "it is no home"
        raise InputError(f"There is no room {room!r}: {choice}.")


class Renderer:
    """Meshes a scene or a home once, for any number of frames. `classes` come first in its own."""

    def __init__(
        self, subject: Scene | Home, catalogue: Catalogue | None = None, classes: Sequence[str] = ()
    ) -> None:
        catalogue, self._subject, self.scenes = catalogue or Catalogue(), subject, scenes_of(subject)
        if not (nodes := assemble(subject, catalogue, ceiling=True)):
            raise InputError("It has no rooms.")
        self.instances = instances_of(nodes, subject, catalogue)
        self.classes = class_names(subject, classes)
        if max(len(nodes), len(self.classes)) > MOST_IDS:
            raise InputError(f"It has more things or classes than the {MOST_IDS:,} that a mask can number.")
        numbers = {name: number for number, name in enumerate(self.classes, 1)}
        self._labels = np.array([0, *(numbers[each.label] for each in self.instances)], np.uint16)
        self.triangles = Triangles(nodes)
        self._lights = cache(lambda room: self.triangles.local(light_points(self.scenes[room])))

    def cameras(
        self,
        numbers: int | Sequence[int],
        *,
        seed: int = 0,
        room: str | None = None,
        fov: float = FOV,
        eye_height: tuple[float, float] = PERSON,
        size: Size = SIZE,
    ) -> list[Camera]:
        """That many, or those with these numbers, in each room or in the one named."""
        if room is not None:
            check_room_name(self._subject, room)
        numbers, cameras = range(numbers) if isinstance(numbers, int) else numbers, []
        for name, scene in self.scenes.items():
            if room in (None, name):
                content = [each.role != "shell" and (each.room or "") == name for each in self.instances]
                # Two designs of one room get different cameras.
                plan = [*scene.room.outline, *(piece.position[:2] for piece in scene.pieces)]
                key = seed, zlib.crc32(np.array(plan, float).tobytes())
                is_content, aspect = np.array([*content, False]), size[0] / size[1]
                cameras += sample_standpoints(
                    scene, self.triangles, is_content, numbers, key, fov, eye_height, aspect
                )
        return cameras

    def frame(self, camera: Camera, size: Size = SIZE, *, colour: bool = True) -> RenderedFrame:
        """What `camera` sees on an image of that width and height."""
        check_image_size(size)
        triangles, shape = self.triangles, size[::-1]
        eye, rays = triangles.local(camera.position), pixel_rays(camera, size)
        hits = triangles.cast(eye, rays.T)
        instances = (triangles.node.take(hits.triangle) + 1).reshape(shape)
        depth, picture = hits.distance.reshape(shape) * (instances > 0), None
        if colour:
            lights, focal = self._lights(self._room_at(camera)), focal_length(camera.fov, size[0])
            picture = colour_of_rays(triangles, lights, eye, rays, hits, size, focal)
        return RenderedFrame(
            camera, depth, self._labels.take(instances), instances.astype(np.uint16), picture
        )

    def _room_at(self, camera: Camera) -> str:
        place = Point(camera.position[:2])
        return min(self.scenes, key=lambda name: self.scenes[name].room.polygon.distance(place))
