"""Pieces and room doors with their doors and drawers open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.geometry.mesh import Joint, Node

TOP_DRAWER = 0.4  # of its range, where the lowest comes out all the way


def joints_of(node: Node) -> tuple[Joint, ...]:
    """Only a node that was assembled as `physical` has any."""
    return tuple(dict.fromkeys(part.joint for part in node.parts if part.joint))


def opened(node: Node, shares: Mapping[str, float]) -> tuple[Node, ...]:
    """Its body, then a node `<name>/<joint>` for each joint, open by its share (0 to 1; 0 if not given).

    Only their matrices depend on `shares`, so the stage moves its actors and makes no new ones.
    """

    def body(joint: Joint | None) -> Node:
        parts = tuple(part for part in node.parts if part.joint == joint)
        if joint is None:
            return replace(node, parts=parts)
        return replace(
            node,
            name=f"{node.name}/{joint.name}",
            parts=parts,
            matrix=node.matrix @ joint.pose(min(max(shares.get(joint.name, 0.0), 0.0), 1.0)),
            host=node.host or node.own_name,
        )

    return tuple(each for each in map(body, (None, *joints_of(node))) if each.parts)


def showing_shares(joints: Sequence[Joint]) -> dict[str, float]:
    """The shares, by name, that show most of a piece's inside.

    Drawers come out in steps, and not at all under an oven's door. Of sliding doors on two tracks only one
    track's move, or they would just change places.
    """
    shares = {joint.name: 1.0 for joint in joints}
    drawers = [joint for joint in joints if joint.name.startswith("drawer")]
    levels = sorted({round(joint.origin[2], 2) for joint in drawers})
    covered = any(joint.kind == "hinge" and joint.axis[2] == 0 for joint in joints)
    for joint in drawers:
        rank = levels.index(round(joint.origin[2], 2)) / max(len(levels) - 1, 1)
        shares[joint.name] = 0.0 if covered else 1 - (1 - TOP_DRAWER) * rank
    if sliders := [joint for joint in joints if joint.kind == "slide" and joint not in drawers]:
        widest = max(sliders, key=lambda joint: round(joint.limit, 3))
        for joint in sliders:
            aside = np.cross(np.subtract(joint.origin, widest.origin), widest.axis)[2]
            shares[joint.name] = float(abs(aside) < 0.005)
    return shares
