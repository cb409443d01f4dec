"""Plausible masses, from the size of a piece's colliders."""

from collections import defaultdict
from collections.abc import Iterable
from math import pi

from engine.geometry.mesh import Collider, Joint

WALL = 0.009  # metres; anything over twice as thick is taken to be hollow
FILL = {"box": 1.0, "cylinder": pi / 4, "hull": 0.5}  # of its own box
TIMBER = 600.0  # kg/m³
DENSITIES = {  # of labels that are mostly cloth and air, or steel and china
    **dict.fromkeys(("pillow", "curtain"), 100.0),
    **dict.fromkeys(("bed", "sofa", "lamp"), 350.0),
    **dict.fromkeys(("toilet", "radiator", "fireplace", "plant"), 1500.0),
    "washing_machine": 1200.0,
}


def masses_of(colliders: Iterable[Collider], label: str) -> dict[Joint | None, float]:
    """Kilograms of what moves with each joint, and under None of the rest."""
    masses: defaultdict[Joint | None, float] = defaultdict(float)
    for collider in colliders:
        x, y, z = collider.half
        volume = min(8 * x * y * z, 8 * (x * y + y * z + z * x) * WALL) * FILL[collider.shape]
        masses[collider.joint] += volume * DENSITIES.get(label, TIMBER)
    return dict(masses)
