"""A built-in model at one size, with its insides, joints, shelves and colliders."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.catalogue.blueprint import Block, Blueprint, Shelf, Solid
from engine.catalogue.colliders import solid_colliders
from engine.catalogue.meshing import Scaling, dress, mesh_solids
from engine.catalogue.surface import Surface
from engine.geometry.mesh import Collider, Joint, Part
from engine.room import Point3

MOST_SKEWED = 1.6  # stretched in depth by more than this times its width or height, its doors would jam
NARROWEST = 0.2  # metres; a narrower unit is a mere panel


class HollowModel:
    """`drawn` is the size that the design is drawn at, and `scaling` takes it to the piece's exact size."""

    def __init__(self, blueprint: Blueprint, drawn: Point3, scaling: Scaling) -> None:
        opens = drawn[0] >= NARROWEST and scaling.scale[1] <= MOST_SKEWED * scaling.scale.min()
        sketch = blueprint.sketch(drawn, opening=bool(opens))
        scaled = {joint: _scaled_joint(joint, blocks, scaling) for joint, blocks in sketch.joints.items()}
        self._scaling = scaling
        self._bodies: dict[Joint | None, list[Solid]] = {joint: [] for joint in (None, *scaled.values())}
        for solid in sketch.solids:
            self._bodies[solid.joint and scaled[solid.joint]].append(solid)
        self._parts: dict[str | None, tuple[Part, ...]] = {}
        self.joints = tuple(scaled.values())
        self.shelves = tuple(_scaled_shelf(shelf, scaling) for shelf in sketch.shelves)

    def parts(self, style: str | None) -> tuple[Part, ...]:
        """One for each finish of the body, then of each joint."""
        if style not in self._parts:
            self._parts[style] = tuple(
                replace(part, joint=joint)
                for joint, surfaces in self._surfaces.items()
                for part in dress(surfaces, style)
            )
        return self._parts[style]

    @cached_property
    def colliders(self) -> tuple[Collider, ...]:
        """The body's, then each joint's."""
        return tuple(
            replace(collider, joint=joint)
            for joint, solids in self._bodies.items()
            for collider in solid_colliders(solids, self._scaling)
        )

    @cached_property
    def _surfaces(self) -> dict[Joint | None, dict[str, Surface]]:
        return {joint: self._scaling.surfaces(mesh_solids(solids)) for joint, solids in self._bodies.items()}


def _scaled_joint(joint: Joint, confined: list[Block], scaling: Scaling) -> Joint:
    x, y, z = scaling.points(joint.origin).tolist()
    limit = joint.limit
    if joint.kind == "slide":
        limit *= float(np.abs(joint.axis) @ scaling.scale)
    elif confined:
        # Its handle stops in line with its hinge, clear of a wall or of another open door there.
        corners = scaling.points(np.reshape(confined, (-1, 2, 3)))
        along, proud = np.abs(corners[..., 0] - x).min(1), y - corners[:, 0, 1]
        limit = np.arctan2(along, proud)[proud > 1e-4].min(initial=limit)
    return replace(joint, origin=(x, y, z), limit=float(limit))


def _scaled_shelf(shelf: Shelf, scaling: Scaling) -> Shelf:
    xs, ys, zs = scaling.points(
        np.transpose([shelf.xs, shelf.ys, (shelf.z, shelf.z + shelf.headroom)])
    ).T.tolist()
    return shelf._replace(xs=tuple(xs), ys=tuple(ys), z=zs[0], headroom=zs[1] - zs[0])
