"""All the triangles of some nodes in one frame, and where rays meet them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.camera import Camera, focal_length
from engine.errors import InputError
from engine.geometry.mesh import Node
from engine.rendering.materials import MaterialTable

Floats = NDArray[np.float32]
Size = tuple[int, int]  # width and height in pixels

PAST = 2e-4  # metres that a ray skips when it goes on from a surface
FAR = 1e4  # metres to what a ray meets when it meets nothing
MOST_HOLES = 8  # that one ray passes through


class Hits(NamedTuple):
    """What N rays met."""

    triangle: NDArray[np.intp]  # [N]; -1 for nothing
    distance: Floats  # [N], in lengths of each ray's direction
    u: Floats  # [N], the weight of the triangle's second corner
    v: Floats  # and of its third


class Triangles:
    """Coordinates are metres from `origin`, as single precision cannot hold a far-off room.

    Each table by triangle has one more row, which stands for nothing, so that -1 can look it up.
    """

    def __init__(self, nodes: Sequence[Node]) -> None:
        try:
            from embreex.mesh_construction import TriangleMesh
            from embreex.rtcore_scene import EmbreeScene
        except ModuleNotFoundError as error:
            raise InputError("Rendering needs embreex, which has no build for Linux on ARM.") from error

        self.origin = nodes[0].matrix[:3, 3] * (1, 1, 0)
        placed = [(number, node, part) for number, node in enumerate(nodes) for part in node.parts]
        starts = np.cumsum([0, *(len(part.vertices) for _, _, part in placed)]).tolist()
        points, self._corners = np.empty((starts[-1], 3), np.float32), np.zeros((5, starts[-1]), np.float32)
        faces = []
        for (_, node, part), start, end in zip(placed, starts, starts[1:], strict=False):
            turn = node.matrix[:3, :3].T.astype(np.float32)
            points[start:end] = part.vertices @ turn + (node.matrix[:3, 3] - self.origin).astype(np.float32)
            self._corners[:3, start:end] = (part.normals @ turn).T
            if part.uv is not None:
                self._corners[3:, start:end] = part.uv.T
            faces.append(part.faces + start)
        counts = [*map(len, faces), 1]
        self._faces = np.concatenate([*faces, [[0, 0, 0]]]).T.copy()
        self.materials = MaterialTable([part for _, _, part in placed])
        self.part = np.repeat(np.arange(len(counts)), counts)  # a row of `materials`
        self.node = np.repeat([*(number for number, _, _ in placed), -1], counts)
        self._scene = EmbreeScene(robust=True)  # no ray slips between two triangles
        TriangleMesh(self._scene, points, np.concatenate(faces, dtype=np.int32))

    def local(self, points: ArrayLike) -> Floats:
        """[..., 3] from the scene's coordinates."""
        return np.subtract(points, self.origin).astype(np.float32)

    def cast(self, origins: Floats, directions: Floats) -> Hits:
        """The first surface of each ray [N, 3], from either side. Glass counts; a texture's holes do not."""
        origins = np.broadcast_to(origins, directions.shape)
        hits = self._first(origins, directions)
        if not self.materials.has_holes.any():
            return hits
        rays = np.flatnonzero(self.materials.has_holes[self.part[hits.triangle]])
        for _ in range(MOST_HOLES):
            if not len(rays):
                break
            some = Hits(hits.triangle[rays], hits.distance[rays], hits.u[rays], hits.v[rays])
            rays = rays[self.materials.is_hole(self.part[some.triangle], self.surface(some)[3:])]
            gone = hits.distance[rays] + np.float32(PAST)
            further = self._first(origins[rays] + gone[:, None] * directions[rays], directions[rays])
            hits.triangle[rays], hits.distance[rays], hits.u[rays], hits.v[rays] = further
            hits.distance[rays] += gone
        return hits

    def _first(self, origins: Floats, directions: Floats) -> Hits:
        found = self._scene.run(origins, directions, output=1)
        hits = Hits(found["primID"].astype(np.intp), found["tfar"], found["u"], found["v"])
        missed = np.flatnonzero(found["geomID"] < 0)
        hits.triangle[missed], hits.distance[missed], hits.u[missed], hits.v[missed] = -1, FAR, 0, 0
        return hits

    def surface(self, hits: Hits) -> Floats:
        """[5, N]: the normal's X, Y and Z, nearly of unit length, and the texture's U and V."""
        mixed = np.zeros((5, len(hits.u)), np.float32)
        for corner, weight in zip(self._faces, (1 - hits.u - hits.v, hits.u, hits.v), strict=True):
            vertices = corner.take(hits.triangle)
            for total, values in zip(mixed, self._corners, strict=True):
                total += values.take(vertices) * weight
        return mixed


def pixel_rays(camera: Camera, size: Size) -> Floats:
    """[3, H * W] through the pixels' centres, row by row. Each is 1 long along the optical axis."""
    right, down, forward = camera.pose[:3, :3].T[:, :, None, None]
    xs, ys = ((np.arange(side) + 0.5 - side / 2) / focal_length(camera.fov, size[0]) for side in size)
    return ((forward + right * xs).astype(np.float32) + (down * ys[:, None]).astype(np.float32)).reshape(
        3, -1
    )
