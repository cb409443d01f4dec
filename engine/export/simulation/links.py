"""A node as rigid links: what stands still, and each door or drawer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.hulls import CORNERS
from engine.catalogue.masses import FILL, masses_of
from engine.export.common import moved
from engine.geometry.mesh import Collider, Joint, Node, Part

GRAVITY = 9.81
RUNNERS = 0.08  # a joint's dry friction, as a share of the weight that it bears
HOLD = 1.15  # times the most that its own weight pulls a joint open or shut
DAMPING = 3.0  # a second: how quickly a door that was let go slows down, besides friction
_RING = np.exp(2j * np.pi * (np.arange(24) + 0.5) / 24) / np.cos(np.pi / 24)
_PRISM = np.array([(way.real, way.imag, end) for way in _RING for end in (-1, 1)])


class Inertia(NamedTuple):
    """Kilograms, the centre of mass [3], and the tensor [3, 3] about it, in a link's frame."""

    mass: float
    centre: NDArray[np.float64]
    tensor: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Link:
    """Its frame is its node's, moved to its joint's origin. `link_vertices` gives a part in that frame."""

    joint: Joint | None
    parts: tuple[Part, ...]
    colliders: tuple[Collider, ...]
    mass: float  # kilograms

    @cached_property
    def inertia(self) -> Inertia:
        """Of its colliders, evenly filled; it must have some. A hull counts as its box."""
        squares = np.square([each.half for each in self.colliders])
        masses = np.sqrt(squares.prod(1)) * [FILL[each.shape] for each in self.colliders]
        masses *= self.mass / masses.sum()
        spreads = squares / [(4, 4, 3) if each.shape == "cylinder" else (3, 3, 3) for each in self.colliders]
        matrices = np.array([each.matrix for each in self.colliders])
        turns, centre = matrices[:, :3, :3], masses @ matrices[:, :3, 3] / self.mass
        offsets = matrices[:, :3, 3] - centre
        moments = np.einsum("n,nij,nj,nkj->ik", masses, turns, spreads, turns) + offsets.T * masses @ offsets
        return Inertia(self.mass, centre, np.trace(moments) * np.eye(3) - moments)

    def resistance(self) -> tuple[float, float]:
        """Its joint's dry friction (N or N m), which holds it in any position, and its damping."""
        assert self.joint
        axis, (mass, centre, tensor) = np.array(self.joint.axis), self.inertia
        if self.joint.kind == "slide":
            return mass * GRAVITY * (RUNNERS + HOLD * abs(axis[2])), mass * DAMPING
        arm = float(np.linalg.norm(np.cross(axis, centre)))
        friction = mass * GRAVITY * arm * (RUNNERS / 5 + HOLD * np.hypot(*axis[:2]))
        return friction, (axis @ tensor @ axis + mass * arm**2) * DAMPING


def links_of(node: Node) -> tuple[Link, ...]:
    """First the one with no joint, which may be empty."""
    parts: defaultdict[Joint | None, list[Part]] = defaultdict(list, {None: []})
    for part in node.parts:
        if len(part.faces):
            parts[part.joint].append(part)
    masses: Mapping[Joint | None, float]
    masses = {None: node.mass} if node.mass else masses_of(node.colliders, node.label)
    return tuple(
        Link(joint, tuple(own), _colliders(node.colliders, joint), masses.get(joint, 0.0))
        for joint, own in parts.items()
    )


def _colliders(colliders: Sequence[Collider], joint: Joint | None) -> tuple[Collider, ...]:
    own = tuple(each for each in colliders if each.joint == joint)
    if not joint:
        return own
    shift = np.zeros((4, 4))
    shift[:3, 3] = joint.origin
    return tuple(replace(each, matrix=each.matrix - shift) for each in own)


def link_vertices(part: Part) -> NDArray[np.float32]:
    """[N, 3], in the frame of its link."""
    return part.vertices - np.array(part.joint.origin, np.float32) if part.joint else part.vertices


def own_corners(collider: Collider) -> NDArray[np.float64]:
    """[N, 3] in its own frame. A cylinder gives a prism round it."""
    if collider.points is not None:
        return collider.points
    return (_PRISM if collider.shape == "cylinder" else CORNERS) * collider.half


def corners_of(collider: Collider, node: Node, opened: bool = False) -> NDArray[np.float64]:
    """[N, 3] in the scene's coordinates."""
    matrix = collider.joint.pose(1) @ collider.matrix if opened and collider.joint else collider.matrix
    return moved(own_corners(collider), node.matrix @ matrix)
