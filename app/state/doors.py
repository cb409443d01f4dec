"""Doors and drawers that the user has opened. That is a way of looking, so no scene or file holds it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from app.render.opened import joints_of, opened, showing_shares
from app.state.camera import Ray, first_hit
from engine.geometry.mesh import Joint, Node, Part
from engine.home import Home, scenes_of
from engine.props import props_of
from engine.scene import Piece, Scene

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue

SECONDS = 0.5  # from shut to open


def opening_nodes(subject: Scene | Home, nodes: Iterable[Node], catalogue: Catalogue) -> frozenset[str]:
    """The names of the room doors, and of the pieces that have doors or drawers."""
    jointed = {
        (name, piece.name)
        for name, scene in scenes_of(subject).items()
        for piece in scene.pieces
        if catalogue.joints(piece, scene.room.type)
    }
    return frozenset(
        node.name
        for node in nodes
        if (node.role == "piece" and (node.room, node.own_name) in jointed)
        or (node.role == "door" and not node.own_name.startswith("doorway"))
    )


def jointed_parts(subject: Scene | Home, node: Node, catalogue: Catalogue) -> tuple[Part, ...]:
    """Of one of `opening_nodes`: shut and hollow, with their joints. It may have to mesh them."""
    from engine.building.assembly import parts_of
    from engine.building.joinery import fitting_node
    from engine.building.structure import structures_of

    scene = scenes_of(subject)[node.room]
    if piece := _piece_of(scene, node):
        return parts_of(piece, scene, catalogue, opening=True)
    if joints_of(node) or not isinstance(subject, Home):
        return node.parts
    fitting = next(each for each in structures_of(subject)[node.room].fittings if each.name == node.own_name)
    return fitting_node(scene.room, fitting, scene.style).parts  # a home's inner doors are drawn open


def identity_of(subject: Scene | Home, node: Node) -> object:
    """Equal for as long as it is the same thing, though it be moved or painted, in hand or in its home."""
    scene = scenes_of(subject)[node.room]
    if piece := _piece_of(scene, node):
        return scene.room.outline, piece.name, piece.model, piece.size, scene.recipe and scene.recipe.draws
    return scene.room, node.name


def _piece_of(scene: Scene, node: Node) -> Piece | None:
    return next((p for p in scene.pieces if p.name == node.own_name), None) if node.role == "piece" else None


@dataclass(frozen=True, eq=False)
class Ajar:
    """A piece or a room door that is not as it is drawn by default. Shares go by joint, and 0 is shut."""

    identity: object
    parts: tuple[Part, ...]  # from `jointed_parts`
    usual: float  # the share at which it is drawn by default
    goals: Mapping[str, float]
    starts: Mapping[str, float]
    progress: float = 1.0  # from `starts` to `goals`

    @classmethod
    def untouched(cls, identity: object, node: Node, parts: tuple[Part, ...]) -> Ajar:
        usual = float(node.role == "door" and not joints_of(node))
        shares = {part.joint.name: usual for part in parts if part.joint}
        return cls(identity, parts, usual, shares, shares)

    @property
    def shares(self) -> dict[str, float]:
        eased = self.progress**2 * (3 - 2 * self.progress)
        return {name: start + (self.goals[name] - start) * eased for name, start in self.starts.items()}

    @property
    def is_usual(self) -> bool:
        return self.progress == 1 and all(goal == self.usual for goal in self.goals.values())

    def advanced(self, seconds: float) -> Ajar:
        return replace(self, progress=min(self.progress + seconds / SECONDS, 1.0))

    def toggled(self, node: Node, ray: Ray | None) -> Ajar:
        """The door or drawer that the ray meets, as it is or as it would be if shut; else all of them."""
        whole = replace(node, parts=self.parts)
        hit = ray and first_hit((*opened(whole, self.shares), *opened(whole, {})), ray)
        if hit and (joint := hit[0].parts[0].joint):
            goals = {**self.goals, joint.name: float(not self.goals[joint.name])}
        elif any(self.goals.values()):
            goals = dict.fromkeys(self.goals, 0.0)
        else:
            goals = showing_shares(joints_of(whole))
        return replace(self, goals=goals, starts=self.shares, progress=0.0)

    def nodes(self, node: Node) -> tuple[Node, ...]:
        """In place of `node`: its body, then its doors and drawers."""
        return opened(replace(node, parts=self.parts), self.shares)

    def riders(self, node: Node, scene: Scene, others: Iterable[Node]) -> Iterator[Node]:
        """Those of `others` that lie in its open drawers, where the drawers have taken them."""
        shares, drawers = self.shares, dict[str | None, Joint]()
        drawers.update((p.joint.name, p.joint) for p in self.parts if p.joint and shares[p.joint.name])
        lying = {
            f"decor_{prop.name}": drawers[prop.inside]
            for prop in props_of(scene)
            if prop.host == node.own_name and prop.inside in drawers
        }
        for other in others:
            if other.room == node.room and (drawer := lying.get(other.own_name)):
                carry = node.matrix @ drawer.pose(shares[drawer.name]) @ np.linalg.inv(node.matrix)
                yield replace(other, matrix=carry @ other.matrix)
