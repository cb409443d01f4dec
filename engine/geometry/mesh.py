"""Triangles and materials, as the renderer and the exporters take them. Metres, Z up."""

from dataclasses import dataclass
from math import cos, radians, sin
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

Colour = tuple[float, float, float]  # sRGB, 0..1
Role = Literal["piece", "floor", "wall", "ceiling", "door", "window", "decor"]
CUT_HEIGHT = 1.1  # metres: a doll's house shows no more of the walls that would hide its rooms
GLASS_CLARITY = 0.7  # the opacity that full transmission takes away; the rest stands for reflections


@dataclass(frozen=True, eq=False)
class Material:
    """Compared by identity: one object is one material in an export. `colour` multiplies `texture`."""

    name: str
    colour: Colour
    roughness: float = 0.7
    metallic: float = 0.0
    opacity: float = 1.0
    emissive: Colour = (0.0, 0.0, 0.0)
    texture: Image | None = None
    two_sided: bool = False  # its faces show from behind too
    cutoff: float | None = 0.5  # texels with less alpha are holes; with None, their alpha blends
    transmission: float = 0.0  # how far it is glass; `opacity` already allows for that


@dataclass(frozen=True)
class Joint:
    """How a door or a drawer moves, in the frame of its node's parts. Meshes show it shut, which is 0."""

    name: str  # unique in its node, such as "drawer_2"
    kind: Literal["hinge", "slide"]
    origin: tuple[float, float, float]  # a point of a hinge's axis; the middle of a drawer's front
    axis: tuple[float, float, float]  # unit; it opens anticlockwise about it, or along it
    limit: float  # radians or metres, fully open; above 0

    def pose(self, share: float) -> NDArray[np.float64]:
        """[4, 4]: from shut to open by that share of its range."""
        matrix, amount, axis = np.eye(4), share * self.limit, np.array(self.axis, float)
        if self.kind == "slide":
            matrix[:3, 3] = amount * axis
        else:
            cross = np.cross(np.eye(3), axis)
            matrix[:3, :3] += sin(amount) * cross + (1 - cos(amount)) * cross @ cross
            matrix[:3, 3] = self.origin - matrix[:3, :3] @ self.origin
        return matrix


@dataclass(frozen=True, eq=False)
class Collider:
    """A convex solid for physics, in the frame of its node's parts."""

    shape: Literal["box", "cylinder", "hull"]  # a cylinder stands along its own Z
    matrix: NDArray[np.float64]  # [4, 4], rigid: from its own frame, which is about its centre
    half: tuple[float, float, float]  # half of its size in its own frame
    points: NDArray[np.float64] | None = None  # [N, 3] in its own frame: a hull's corners
    joint: Joint | None = None  # that it moves with


@dataclass(frozen=True, eq=False)
class Part:
    """Counter-clockwise triangles of one material. `uv` has v = 0 at the image's bottom, and repeats."""

    vertices: NDArray[np.float32]  # [N, 3]
    faces: NDArray[np.int32]  # [M, 3]
    normals: NDArray[np.float32]  # [N, 3], unit
    material: Material
    uv: NDArray[np.float32] | None = None  # [N, 2]
    joint: Joint | None = None  # that it moves with


@dataclass(frozen=True, eq=False)
class Node:
    """A named thing in a room. Twins share the same `Part` objects, so they can be instanced."""

    name: str
    role: Role
    parts: tuple[Part, ...]
    matrix: NDArray[np.float64]  # [4, 4], rigid: the parts' frame to the room's
    wall: int | None = None  # index into `Room.walls` of the wall that it is part of, or hangs on
    host: str | None = None  # name of the prop that this decor is, or of the piece that it lies on
    overhead: bool = False  # it hangs from the ceiling
    extras: dict[str, object] | None = None  # facts of the scene file that a mesh cannot show
    room: str = ""  # in a home, the name of the room that it belongs to; `wall` and `host` are that room's
    label: str = ""  # the class of a piece or a prop
    colliders: tuple[Collider, ...] = ()  # only where they were asked for
    mass: float | None = None  # kilograms, of a thing that lies loose; None for one that stands fast
    # Of a wall in a home: faces within it, which show only if it or its neighbours are cut at `CUT_HEIGHT`.
    section: tuple[Part, ...] = ()
    own_name: str = ""  # its name within its room; in a single room, that is `name`

    def __post_init__(self) -> None:
        object.__setattr__(self, "own_name", self.own_name or self.name)


def placement(position: tuple[float, float, float], yaw: float) -> NDArray[np.float64]:
    """The matrix that turns by `yaw` degrees about Z, then moves to `position`."""
    c, s, (x, y, z) = cos(radians(yaw)), sin(radians(yaw)), position
    return np.array([[c, -s, 0, x], [s, c, 0, y], [0, 0, 1, z], [0, 0, 0, 1]])
