"""A built-in model at one size, with its insides, joints, shelves and colliders."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.catalogue.blueprint import Block, Blueprint, Shelf, Solid
from engine.catalogue.colliders import solid_colliders
from engine.catalogue.meshing import Fit, dress, mesh_solids
from engine.catalogue.surface import Surface
from engine.geometry.mesh import Collider, Joint, Part
from engine.room import Point3

MOST_SKEWED = 1.6  # stretched in depth by more than this times its width or height, its doors would jam
NARROWEST = 0.2  # metres; a narrower unit is a mere panel


class HollowModel:
    """`drawn` is the size that the design is drawn at, and `fit` takes it to the piece's exact size."""

    def __init__(self, blueprint: Blueprint, drawn: Point3, fit: Fit) -> None:
        opens = drawn[0] >= NARROWEST and fit.scale[1] <= MOST_SKEWED * fit.scale.min()
        sketch = blueprint.sketch(drawn, opening=bool(opens))
        fitted = {joint: _fitted_joint(joint, blocks, fit) for joint, blocks in sketch.joints.items()}
        self._fit = fit
        self._bodies: dict[Joint | None, list[Solid]] = {joint: [] for joint in (None, *fitted.values())}
        for solid in sketch.solids:
            self._bodies[solid.joint and fitted[solid.joint]].append(solid)
        self._parts: dict[str | None, tuple[Part, ...]] = {}
        self.joints = tuple(fitted.values())
        self.shelves = tuple(_fitted_shelf(shelf, fit) for shelf in sketch.shelves)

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
            for collider in solid_colliders(solids, self._fit)
        )

    @cached_property
    def _surfaces(self) -> dict[Joint | None, dict[str, Surface]]:
        return {joint: self._fit.surfaces(mesh_solids(solids)) for joint, solids in self._bodies.items()}


def _fitted_joint(joint: Joint, confined: list[Block], fit: Fit) -> Joint:
    x, y, z = fit.points(joint.origin).tolist()
    limit = joint.limit
    if joint.kind == "slide":
        limit *= np.abs(joint.axis) @ fit.scale
    elif confined:
        # Its handle stops in line with its hinge, clear of a wall or of another open door there.
        corners = fit.points(np.reshape(confined, (-1, 2, 3)))
        along, proud = np.abs(corners[..., 0] - x).min(1), y - corners[:, 0, 1]
        limit = np.arctan2(along, proud)[proud > 1e-4].min(initial=limit)
    return replace(joint, origin=(x, y, z), limit=float(limit))


def _fitted_shelf(shelf: Shelf, fit: Fit) -> Shelf:
    xs, ys, zs = fit.points(
        np.transpose([shelf.xs, shelf.ys, (shelf.z, shelf.z + shelf.headroom)])
    ).T.tolist()
    return shelf._replace(xs=tuple(xs), ys=tuple(ys), z=zs[0], headroom=zs[1] - zs[0])
