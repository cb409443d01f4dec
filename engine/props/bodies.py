"""Props for physics."""

from math import prod

from engine.geometry.mesh import Collider, placement
from engine.scene import Prop

DENSITY = 20.0  # kilograms a cubic metre of its box


def prop_colliders(prop: Prop) -> tuple[Collider, ...]:
    """In its own frame, with a flat base at Z = 0. A rug has none."""
    x, y, z = (side / 2 for side in prop.size)
    if prop.label == "plant":
        return (Collider("cylinder", placement((0, 0, z / 4), 0), (x * 0.4, x * 0.4, z / 4)),)
    return () if prop.label == "rug" else (Collider("box", placement((0, 0, z), 0), (x, y, z)),)


def prop_mass(prop: Prop) -> float | None:
    """Kilograms; None for a rug, which lies fast."""
    return None if prop.label == "rug" else DENSITY * prod(prop.size)
