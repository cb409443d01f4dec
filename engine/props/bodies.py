"""Props for physics."""

from math import prod

from engine.geometry.mesh import Collider, placement
from engine.props.models.sort import BLOCK, Lump, stemmed
from engine.props.sorts import sort_of
from engine.room import Point3
from engine.scene import Prop

DENSITY = 20.0  # kilograms a cubic metre of its box, for a house plant and for what is of no known sort
_BODIES = {"rug": (), "plant": stemmed(0.4, 0.24)}


def prop_colliders(prop: Prop) -> tuple[Collider, ...]:
    """Boxes and upright cylinders in its own frame, with a flat base at Z = 0. A rug has none."""
    sort = sort_of(prop)
    return tuple(
        _collider(lump, prop.size) for lump in (sort.body if sort else _BODIES.get(prop.label, BLOCK))
    )


def prop_mass(prop: Prop) -> float | None:
    """Kilograms; None for a rug, which lies fast."""
    sort = sort_of(prop)
    density = sort.mass / prod(sort.sizes[0]) if sort else DENSITY
    return None if prop.label == "rug" else density * prod(prop.size)


def _collider(lump: Lump, size: Point3) -> Collider:
    spans = tuple(zip((lump.xs, lump.ys, lump.zs), (size[0] / 2, size[1] / 2, size[2]), strict=True))
    x, y, z = ((low + high) / 2 * unit for (low, high), unit in spans)
    a, b, c = ((high - low) / 2 * unit for (low, high), unit in spans)
    half = (min(a, b), min(a, b), c) if lump.shape == "cylinder" else (a, b, c)
    return Collider(lump.shape, placement((x, y, z), 0), half)
